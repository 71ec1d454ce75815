//! Damage written as a range, as the oldest books do: `3-18` for 3d6.

use std::{
    fmt::{self, Display},
    sync::LazyLock,
};

use regex::Regex;

use crate::dice::error::{DiceError, excerpt};

/// Two numbers with a dash or `to` between them, at a place where a term can start.
static RANGE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?xi-u) (?<before> ^ | [+(/] | \bmax(?:imum)?[.:]?(?:\ of)? ) (?<gap> \s* )
          (?<range> (?<low> [0-9]{1,9} ) (?<dash> \s* (?u-i:[-−–—‐‑]) \s* | \s+to\s+ ) (?<high> [0-9]{1,9} ) )
          (?<more> [0-9] | d[0-9%f] )?",
    )
});
static DICE: LazyLock<Regex> = LazyLock::new(|| regex("[dD][0-9%]"));

pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// The text with each range replaced by its dice.
pub fn ranges_as_dice(text: &str) -> Result<String, DiceError> {
    let (mut rewritten, mut copied) = (String::new(), 0);
    let has_dice = DICE.is_match(text);
    for found in RANGE.captures_iter(text).filter(|found| found.name("more").is_none()) {
        let (Some(range), Ok(low), Ok(high)) = (found.name("range"), found["low"].parse(), found["high"].parse())
        else {
            continue;
        };
        // Among dice, `1d8 + 1 - 2` subtracts and `1d8 + 1-2` adds a d2. Without the spaces it could be either.
        let may_subtract = has_dice && &found["before"] == "+" && !found["dash"].contains(char::is_alphabetic);
        if low >= high || may_subtract && found["dash"].contains(' ') {
            continue;
        }
        let typed = excerpt(range.as_str());
        let natural = RangeDice::natural(low, high);
        let dice = natural.unwrap_or(RangeDice::single(low, high));
        if may_subtract && found["gap"].is_empty() {
            return Err(DiceError::RangeOrSubtraction { typed, dice: dice.to_string(), low, high });
        }
        if natural.is_none() {
            return Err(DiceError::OddRange { typed, dice: dice.to_string() });
        }
        rewritten += &text[copied..range.start()];
        rewritten += &if dice.bonus == 0 { format!(" {dice} ") } else { format!("({dice})") };
        copied = range.end();
    }
    Ok(rewritten + &text[copied..])
}

/// Dice whose lowest and highest totals are the ends of a range.
#[derive(Clone, Copy)]
struct RangeDice {
    count: i64,
    sides: i64,
    bonus: i64,
}

impl RangeDice {
    /// The dice that the books mean: real dice with no bonus, or else as few as will do, or else d2s and d3s.
    fn natural(low: i64, high: i64) -> Option<Self> {
        let with_sides = |sides: i64| {
            let count = (high - low) / (sides - 1);
            let fits = (high - low) % (sides - 1) == 0 && count <= low.max(1);
            fits.then_some(Self { count, sides, bonus: low - count })
        };
        let real = [100, 20, 12, 10, 8, 6, 4].into_iter().filter_map(with_sides);
        let mut halved = [3, 2].into_iter().filter_map(with_sides);
        real.min_by_key(|dice| (dice.bonus != 0, dice.count))
            .or_else(|| halved.find(|dice| dice.count == 1 || dice.sides == 3 && dice.bonus == 0))
    }

    /// One die, with as many sides as it takes.
    fn single(low: i64, high: i64) -> Self {
        Self { count: 1, sides: high - low + 1, bonus: low - 1 }
    }
}

impl Display for RangeDice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self { count, sides, bonus: 0 } => write!(f, "{count}d{sides}"),
            Self { count, sides, bonus } => write!(f, "{count}d{sides}{bonus:+}"),
        }
    }
}
