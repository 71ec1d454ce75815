//! A pool that nobody opposes: `Resolve + Composure`, `7 9-again`.

use super::{
    attempts::{needed, successes},
    modifiers::again,
    points::{self, WILLPOWER_DICE},
    pool::{D10Pool, MOST_DICE},
    stats, track,
};
use crate::{
    engine::{Attempt, CastValues, Dice, GameCheck, Outcome},
    games::{GameRefusal, Situation, StatName, Tag, value_of},
    lists::Lean,
    model::{Action, Refusal, RollDetail, nearest},
    refuse,
};

pub const EXAMPLES: &[&str] = &[
    "Resolve + Composure",
    "Dexterity + Athletics - 2",
    "7 dice, 9-again",
    "Wits + Composure",
    "Stamina + Resolve, willpower",
    "Intelligence + Occult, rote",
    "chance die",
];

const MOST_WORDS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum Word<'a> {
    Plus,
    Minus,
    Number(i32),
    /// `7d10`.
    Dice(i32),
    Again,
    Rote,
    Willpower,
    Chance,
    Dots(StatName),
    /// It says that this is a pool, and no more.
    Filler,
    Other(&'a str),
}

impl Word<'_> {
    fn read(text: &str) -> Word<'_> {
        let number = |text: &str| text.parse::<u16>().ok().map(i32::from);
        match text {
            "+" => Word::Plus,
            "-" => Word::Minus,
            "again" => Word::Again,
            "rote" => Word::Rote,
            "willpower" | "wp" => Word::Willpower,
            "chance" => Word::Chance,
            "dice" | "die" | "pool" | "action" => Word::Filler,
            _ if let Some(number) = number(text) => Word::Number(number),
            _ if let Some(count) = text.strip_suffix("d10").and_then(number) => Word::Dice(count),
            _ => stats::dots_named(&text.replace('_', " ")).map_or(Word::Other(text), Word::Dots),
        }
    }
}

/// None for a text that is ordinary dice, or that has none of this game's words.
pub fn read(text: &str) -> Result<Option<GameCheck>, Refusal> {
    let spellings = [
        ("animal ken", "animal_ken"),
        ("perception", "wits + composure"),
        ("-again", "again"),
        ("again", " again"),
        ("−", "-"),
        ("-", " - "),
        ("+", " + "),
        (",", " "),
    ];
    let spaced = spellings.iter().fold(text.to_lowercase(), |text, (from, to)| text.replace(from, to));
    let words = spaced.split_whitespace().map(Word::read).gather();
    let is_ordinary = |word: &Word| match word {
        Word::Dice(_) => !words.contains(&Word::Again) && !words.contains(&Word::Rote),
        Word::Other(text) => !text.chars().all(char::is_alphabetic),
        _ => false,
    };
    let is_ours = |word: &Word| !matches!(word, Word::Plus | Word::Minus | Word::Number(_) | Word::Other(_));
    match words[..] {
        _ if words.len() > MOST_WORDS || words.iter().any(is_ordinary) => Ok(None),
        [Word::Number(_)] => build(&words).map(Some),
        _ => words.iter().any(is_ours).then(|| build(&words)).transpose(),
    }
}

fn build(words: &[Word]) -> Result<GameCheck, Refusal> {
    let names = words.iter().filter_map(|word| if let Word::Dots(name) = word { Some(*name) } else { None });
    let names = names.gather();
    let (mut situation, mut base) = (Vec::new(), None);
    for (at, word) in words.iter().enumerate() {
        let before = at.checked_sub(1).map(|before| words[before]);
        match (before, *word, words.get(at + 1)) {
            (_, Word::Number(face), Some(Word::Again)) => situation.push(Situation::Again(face.unsigned_abs())),
            (Some(Word::Number(_)), Word::Again, _) => {}
            (_, Word::Again, _) => refuse!("Say which faces are rolled again: 9-again or 8-again."),
            (Some(Word::Minus), Word::Number(dice) | Word::Dice(dice), _) => situation.push(Situation::Penalty(dice)),
            (Some(Word::Plus), Word::Number(dice) | Word::Dice(dice), _) => situation.push(Situation::Bonus(dice)),
            (_, Word::Number(dice) | Word::Dice(dice), _) if names.is_empty() && base.is_none() => base = Some(dice),
            (_, Word::Number(dice) | Word::Dice(dice), _) => {
                refuse!("Put + or - before the {dice}, as in Wits + Composure - 2. Dots come from the sheet.")
            }
            (Some(Word::Minus), Word::Dots(name), _) => {
                refuse!("Only a number can be taken off a pool. Write the dots in place of {}.", name.title())
            }
            (_, Word::Chance, _) if names.is_empty() && base.is_none() => base = Some(0),
            (_, Word::Chance, _) => refuse!("A chance die is rolled by itself. Write: chance die."),
            (_, Word::Rote, _) => situation.push(Situation::RoteAction),
            (_, Word::Willpower, _) => situation.push(Situation::Willpower),
            (_, Word::Other(text), _) => {
                let near = nearest(text, stats::all_dots().map(<&str>::from));
                let hint = near.map_or(format!("Try: {}.", EXAMPLES[1]), |near| format!("Did you mean “{near}”?"));
                refuse!("“{text}” is no Attribute, Skill or Arcanum. {hint}")
            }
            (_, Word::Plus | Word::Minus | Word::Dots(_) | Word::Filler, _) => {}
        }
    }
    let name = match base {
        None if names.is_empty() => refuse!("Say what to roll: {}, or a number of dice.", EXAMPLES[0]),
        None => names.iter().map(|name| name.title()).joined(" + "),
        Some(dice) if dice > MOST_DICE => return Err(GameRefusal::PoolTooLarge(MOST_DICE).into()),
        Some(0) => "Chance die".to_owned(),
        Some(_) => "Dice pool".to_owned(),
    };
    again(&CastValues { situation: situation.clone(), ..CastValues::default() })?;
    let tags = [Tag::Check].into_iter().chain(base.map(Tag::Pool)).chain(names.iter().copied().map(Tag::Dots));
    Ok(GameCheck {
        action: Action { name, tags: tags.gather(), ..Action::default() },
        reads_sheet: !names.is_empty(),
        spends: situation.contains(&Situation::Willpower),
        situation,
    })
}

pub fn resolve(attempt: &Attempt, dice: &mut Dice) -> Result<Outcome, Refusal> {
    let (values, adjustments) = (attempt.values, attempt.adjustments);
    let target_used = Vec::from_iter(points::willpower(Some(attempt.target), values)?);
    let (count, sum) = count_dice(attempt)?;
    if count > MOST_DICE {
        return Err(GameRefusal::PoolTooLarge(MOST_DICE).into());
    }
    let pool = D10Pool { dice: count, again: again(values)?, rote: attempt.situated(Situation::RoteAction) };
    let (how, scored) = match adjustments.total {
        _ if adjustments.waiting => (pool.to_string(), None),
        Some(given) => (format!("{pool}, rolled at home → {}", successes(given.max(0).unsigned_abs())), Some(given)),
        None => {
            let thrown = pool.roll(dice.on("save"));
            let told = format!("{pool} {} → {}{}", thrown.faces(), successes(thrown.successes), thrown.remark());
            (told, Some(thrown.successes.cast_signed()))
        }
    };
    let working = vec![RollDetail::target(sum.into_iter().chain([how]).joined(" = "))];
    let mut outcome = Outcome { working, target_used, ..Outcome::default() };
    outcome.saved(scored.map(|scored| scored >= needed(values).cast_signed()));
    Ok(outcome)
}

/// The pool, and the sum that gives it unless it is a bare number.
fn count_dice(attempt: &Attempt) -> Result<(i32, Option<String>), Refusal> {
    let (roller, base) = (attempt.target, value_of!(attempt.action.tags, Tag::Pool).copied());
    let (mut parts, mut unskilled) = (Vec::from_iter(base.map(|dice| (dice, dice.to_string()))), 0);
    for name in attempt.action.tags.iter().filter_map(|tag| if let Tag::Dots(name) = tag { Some(*name) } else { None })
    {
        let Some(dots) = stats::rating(&roller.sheet, name) else {
            refuse!("{} has no {} on their sheet. Add it with /edit stats:{name} 2.", roller.name, name.title());
        };
        unskilled += stats::unskilled(name, dots);
        parts.push((dots, format!("{} {dots}", name.title())));
    }
    let modifiers = [
        (-unskilled, "unskilled"),
        (if attempt.situated(Situation::Willpower) { WILLPOWER_DICE } else { 0 }, "Willpower"),
        (-track::penalty(roller.health, roller.sheet.hp), "wounds"),
        (attempt.values.adjustment() + attempt.adjustments.save, "circumstance"),
    ];
    let modifiers = modifiers.into_iter().filter(|(dice, _)| *dice != 0).gather();
    let signed =
        modifiers.iter().map(|(dice, why)| format!("{} {} {why}", if *dice < 0 { '−' } else { '+' }, dice.abs()));
    let sum = [parts.iter().map(|(_, part)| part).joined(" + ")].into_iter().chain(signed).joined(" ");
    let count = parts.iter().map(|(dice, _)| dice).chain(modifiers.iter().map(|(dice, _)| dice)).sum();
    Ok((count, (base.is_none() || !modifiers.is_empty()).then_some(sum)))
}
