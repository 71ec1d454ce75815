//! Why dice were refused, in sentences for the player who typed them.

use super::{
    DamageType,
    tree::{
        limits::{MAX_BRACKETS, MAX_LEVEL, MAX_OPERANDS, MAX_REPEATS, MAX_SIDES},
        mode::Mode,
    },
};

/// A refusal that names its cause and what to type instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiceError {
    #[error("There is nothing to read here; type a number such as “20” or dice such as “2d6+3”.")]
    Empty,
    #[error("Something is missing at the end; finish with a number or dice, as in “2d6 + 3”.")]
    Unfinished,
    #[error("I expected a number or dice at “{0}”; type something like “2d6 + 3”.")]
    ExpectedValue(String),
    #[error("I can't read “{0}” there; join dice and whole numbers with “+”, “-”, “*” or “/”, as in “2d6 + 3”.")]
    Unexpected(String),
    #[error("A bracket is never closed; add a “)”, as in “(1d8+2)*2”.")]
    UnclosedBracket,
    #[error("“{word}” is not a damage type; if you meant {meant}, type “{meant}”.")]
    MisspeltType { word: String, meant: DamageType },
    #[error("“{0}” is not a damage type; leave it out, or use one such as “fire” or “slashing”.")]
    UnknownType(String),
    #[error("“{0}” is not a unit I know; use “ft”, “yards”, “miles”, “cubic feet” or “10-ft cubes”.")]
    UnknownUnit(String),
    #[error("One term can't have two damage types or units; give each its own, as in “2d6*2 fire + 1d8*2 cold”.")]
    MixedLabels,
    #[error("Lengths, volumes and cubes can't be added together; use one kind, as in “25 ft + 5 ft per level”.")]
    MixedUnits,
    #[error("A range or size can't be negative; type something like “20 ft”.")]
    NegativeMeasure,
    #[error("A die needs its number of sides straight after the “d”, as in “2d6”.")]
    MissingSides,
    #[error("A die has from 1 to {MAX_SIDES} sides; type something like “1d6”.")]
    BadSides,
    #[error("That rolls no dice; roll at least one, as in “1d6”.")]
    NoDice,
    #[error(
        "“d{number}” could add a die or drop some; type “{pool} + d{number}” to add, or “{pool}dl{number}” to drop."
    )]
    DropOrAdd { pool: String, number: u32 },
    #[error(
        "“{sign}d{sides}” means different things in different bots; type “{sign}1d{sides}” for one die, or “1d{sides} adv” or “1d{sides} dis”."
    )]
    SignedDie { sign: String, sides: u32 },
    #[error(
        "“x{0}” could repeat the roll or multiply it; put “{0}x” first to repeat, or use “*”, as in “(1d8+2)*{0}”."
    )]
    RepeatOrMultiply(String),
    #[error("Repeat a roll from 1 to {MAX_REPEATS} times, as in “6x 4d6kh3”.")]
    BadRepeats,
    #[error(
        "Advantage and disadvantage need one die to roll twice, as in “1d20+5 adv”; for others, say which to keep, as in “2d20kh1” or “3d6kl2”."
    )]
    BadAdvantage,
    #[error(
        "“crit” doubles damage dice, as in “2d6+3 crit”; leave it out of a d20 roll, and use it without “adv” or “dis”."
    )]
    BadCritical,
    #[error(
        "I can't tell whether “{0}” should change the roll; put it straight after the dice if so, or else leave it out."
    )]
    ModeInComment(String),
    #[error(
        "“{0}” works in /roll and /odds, but not here; type the dice themselves, such as “2d20kh1” for advantage or “4d6” for a critical 2d6."
    )]
    ModeOutsideRoll(String),
    #[error(
        "“{0}” looks like part of the roll, but I can't apply it there; write it with the dice, as in “4d6kh3+2”, or put “#” before a comment."
    )]
    DiceInComment(String),
    #[error(
        "I don't roll “{0}”; dice can be kept (“kh3”), dropped (“dl1”), rerolled (“ro1”), exploded (“!”), raised (“mi2”) or counted (“cs>=8”)."
    )]
    UnknownModifier(String),
    #[error(
        "“<”, “>” and “=” count successes when they touch the dice, as in “10d10>=7”; to compare a total, leave them out, or use /odds with at_least."
    )]
    Comparison,
    #[error(
        "On one die, “cs” marks a critical hit in Roll20 and counts successes elsewhere; leave it out for the total, or type “cs>=19” to count."
    )]
    CriticalRange,
    #[error("On one die, “cf” only colours a fumble in Roll20; leave it out, as the card shows the die's face.")]
    FumbleRange,
    #[error(
        "In Avrae, “ra” adds one die at most to the whole pool, which I can't do; “!o” adds one for each die that explodes."
    )]
    AddsOneToPool,
    #[error(
        "Successes are counted die by die, on faces that the die has, as in “10d10>=7” or “6d10 t7 f1”; to compare a total, use /odds with at_least."
    )]
    BadSuccesses,
    #[error(
        "Each explosion counts as a die of its own among successes, so it can't be compounded, kept or dropped; type something like “5d10!cs>=8”."
    )]
    CountsWholeExplosions,
    #[error("Fate dice take no rerolls, explosions or targets; type something like “4dF+2”.")]
    BadFate,
    #[error("A die's minimum and maximum are faces that it has, with the minimum the lower, as in “8d6mi2”.")]
    BadMinMax,
    #[error("A die explodes on faces that it has, as in “3d6!” or “3d6!>=5”.")]
    BadExplosion,
    #[error(
        "I have no exact odds for keeping some dice and counting a face in the middle; count from one end, as in “5d10kh3cs>=7”."
    )]
    NoExactOdds,
    #[error("“x{0}” could mark a critical hit, or multiply; leave it out, or use “*”, as in “(1d8+2)*{0}”.")]
    CriticalMark(char),
    #[error("No usual dice give the range “{typed}”; type the dice that you mean, such as “{dice}”.")]
    OddRange { typed: String, dice: String },
    #[error(
        "“{typed}” could be a range or a subtraction; type “{dice}” for the range, or “{low} - {high}” to subtract."
    )]
    RangeOrSubtraction { typed: String, dice: String, low: i64, high: i64 },
    #[error(
        "A slash there lists more than one damage. Which is it: “{}”? Give one at a time, or divide with “÷”.",
        .0.join("” or “")
    )]
    TwoDamages(Vec<String>),
    #[error("“{0}” never comes to more than 0; type an amount that can, such as “1d6” or “3”.")]
    NeverPositive(String),
    #[error("Keep at least one die and no more than you roll, as in “4d6kh3” or “4d6dl1”.")]
    BadKeep,
    #[error(
        "A reroll names some of the faces that the die has, as in “2d6ro1” for once or “2d6rr<3” for as often as it takes."
    )]
    BadReroll,
    #[error("That die would explode for ever; leave it a face that stops, as in “1d6!”.")]
    EndlessExplosion,
    #[error("Dice take at most one rule of each kind, such as one reroll and one keep or drop, as in “4d6ro1kh3”.")]
    RepeatedModifier,
    #[error("Write scaling as “per level”, “per 2 levels” or “per level after 10th”, with levels up to {MAX_LEVEL}.")]
    BadScaling,
    #[error(
        "That maximum is not reached in whole steps; write one that is, as in “1d6 per level (max 10d6)”, or name the \
         last level that counts, as in “(max level 10)”."
    )]
    BadCap,
    #[error("A maximum goes in brackets straight after the scaling, as in “1d6 per level (max 10d6)”.")]
    StrayCap,
    #[error("These dice grow with caster level, and no level was given; type the dice for one level, such as “5d6”.")]
    NeedsLevel,
    #[error("That can divide by zero; divide by something that is never 0, as in “8d6/2”.")]
    DivisionByZero,
    #[error("That is too many dice; roll 1,000 or fewer at once.")]
    TooManyDice,
    #[error("Those brackets go too deep; nest {MAX_BRACKETS} or fewer.")]
    TooDeep,
    #[error("That has too many terms; use {MAX_OPERANDS} or fewer.")]
    TooLong,
    #[error("That could come to more than a billion; use smaller numbers.")]
    TooBig,
    #[error("That is too large for exact odds; try fewer dice, or dice with fewer sides.")]
    TooLargeForOdds,
}

impl DiceError {
    pub(super) fn unknown_type(word: &str) -> Self {
        match DamageType::resembling(word) {
            _ if Mode::named(word).is_some() => Self::ModeOutsideRoll(word.to_owned()),
            Some(meant) => Self::MisspeltType { word: excerpt(word), meant },
            None => Self::UnknownType(excerpt(word)),
        }
    }
}

/// The start of what a player typed, made safe to quote between backticks.
pub(super) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 24;
    let mut letters = text.trim().chars().map(|c| if c == '`' { '\'' } else { c }).filter(|c| !c.is_control());
    let mut start: String = letters.by_ref().take(LENGTH).collect();
    start.extend(letters.next().map(|_| '…'));
    start
}
