//! Reading a [`RollCommand`]: what stands around the dice.

use std::{str::FromStr, sync::LazyLock};

use itertools::Itertools;
use regex::{Captures, Regex};

use super::{
    comment::{find_notation, refuse_notation},
    cursor::Cursor,
    expression,
    grammar::at_sign,
    modes::take_modes,
    range::{ranges_as_dice, regex},
};
use crate::{
    dice::{
        DamageType, DiceError, Expr, RollCommand,
        error::excerpt,
        tree::{limits::MAX_REPEATS, mode::Mode},
    },
    lists::Lean,
};

/// The command of another tool, pasted along with its dice.
static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i-u)^\s*[!/.$]?(roll|r|gmroll|gr|multiroll|rr|iterroll|rrr)(?:\s+|$)(?:(?:dice|message):)?")
});
/// `6x`, `6#`, `x6` or a bare `6`, before dice. `2 d6` is a slip for `2d6`, so a bare number needs a count after it.
static REPEATS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?x) ^ ([0-9]+) (?: [xX×]\s | \# | \s+times\s ) (.)
        | ^ ([0-9]+) \s* [xX×] \s* ( [(\[]* [0-9]* [dD] [0-9%fF] )
        | ^ [xX×] ([0-9]+) \s (.)
        | ^ ([0-9]+) \s+ ( [(\[]* [0-9]+ [dD] [0-9%fF] )",
    )
});
static CLOSING_TIMES: LazyLock<Regex> = LazyLock::new(|| regex(r"\s[xX×]([0-9]+)$"));
static BARE_RANGE: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*[0-9]+[-–][0-9]+\s*$"));
/// A label after a number or dice, such as the `[dex]` of `1d20+3[dex]`.
static LABEL: LazyLock<Regex> = LazyLock::new(|| regex(r"\[([^\[\]]*)\]"));

impl FromStr for RollCommand {
    type Err = DiceError;

    fn from_str(text: &str) -> Result<Self, DiceError> {
        let (name, text) = match PREFIX.captures(text) {
            Some(found) => (found[1].to_ascii_lowercase(), &text[found[0].len()..]),
            None => (String::new(), text),
        };
        let text = without_inline_brackets(text);
        let mut cursor = Cursor::new(&text);
        let mut modes = std::iter::from_fn(|| cursor.attempt(|ahead| Mode::named(ahead.word()?))).gather();
        let (times, text) = match name.as_str() {
            "rr" | "multiroll" | "rrr" | "iterroll" => {
                (cursor.digits().filter(|_| !cursor.touches_more()).ok_or(DiceError::BadRepeats)?, cursor.rest())
            }
            _ => split_repeats(cursor.rest()),
        };
        let (text, labels) = take_labels(text);
        let text = take_modes(&text, &mut modes)?;
        let text = with_implied_d20(text.trim(), &mut modes, !name.is_empty())?;
        let text = if BARE_RANGE.is_match(&text) { ranges_as_dice(&text)? } else { text };

        let mut cursor = Cursor::new(&text);
        let dice = expression(&mut cursor)?;
        if let Some(found) = CLOSING_TIMES.captures(text[..text.len() - cursor.rest().len()].trim_end()) {
            return Err(DiceError::RepeatOrMultiply(excerpt(&found[1])));
        }
        let dc = if matches!(name.as_str(), "rrr" | "iterroll") { cursor.digits().map(i64::from) } else { None };
        let comment = cursor.comment()?;
        labels.iter().try_for_each(|label| refuse_notation(label))?;

        let (dice, mode_note) = dice.with_modes(&modes)?;
        if !(1..=MAX_REPEATS).contains(&times) {
            return Err(DiceError::BadRepeats);
        }
        dice.size().multiplied(times).check()?;
        let unrolled =
            comment.and_then(find_notation).map(|found| format!("“{found}” is in the comment, so it was not applied."));
        let notes = mode_note.map(String::from).into_iter().chain(dice.explanations()).chain(unrolled).gather();
        let comment = labels.iter().map(String::as_str).chain(comment).joined(", ");
        let private = matches!(name.as_str(), "gmroll" | "gr");
        Ok(Self { dice, times, dc, private, comment: (!comment.is_empty()).then_some(comment), notes })
    }
}

/// Roll20 and Avrae put `[[` and `]]` around a roll within a message.
fn without_inline_brackets(text: &str) -> String {
    let text = text.replace("]]]", "] ]]");
    let lone = text.trim_start().strip_prefix("[[").and_then(|rest| rest.split_once("]]"));
    match lone.filter(|(inside, after)| !inside.contains("[[") && !after.contains(['[', '*', '×', '/', '÷'])) {
        Some((inside, after)) => format!("{inside} {after}"),
        None => text.replace("[[", "(").replace("]]", ")"),
    }
}

fn split_repeats(text: &str) -> (u32, &str) {
    let split = REPEATS.captures(text).and_then(|found| {
        let (times, dice) = found.iter().skip(1).flatten().collect_tuple()?;
        Some((times.as_str().parse().unwrap_or(u32::MAX), &text[dice.start()..]))
    });
    split.unwrap_or((1, text))
}

/// Takes out the labels that are neither damage types nor modes. Those in a `#` comment stay where they are.
fn take_labels(text: &str) -> (String, Vec<String>) {
    let (dice, comment) = text.split_at(text.find('#').unwrap_or(text.len()));
    let mut labels = Vec::new();
    let dice = LABEL.replace_all(dice, |found: &Captures| match found[1].trim() {
        label if DamageType::named(label).is_some() => format!("[{label}]"),
        label if Mode::named(label).is_some() => format!(" {label} "),
        label => {
            labels.extend((!label.is_empty()).then(|| label.to_owned()));
            " ".to_owned()
        }
    });
    (dice.into_owned() + comment, labels)
}

/// `adv`, `adv +5` and a bare `!r` roll a d20, and Dice Maiden's `+d20` and `-d20` have advantage and disadvantage.
fn with_implied_d20(text: &str, modes: &mut Vec<Mode>, has_prefix: bool) -> Result<String, DiceError> {
    if let Some((sign, die)) = text.split_at_checked(1).filter(|(sign, _)| matches!(*sign, "+" | "-")) {
        let mut cursor = Cursor::new(die);
        match cursor.touches_more().then(|| cursor.keyword(&["d"])).flatten().map(|()| cursor.digits()) {
            Some(Some(20)) => {
                modes.push(if sign == "+" { Mode::Advantage } else { Mode::Disadvantage });
                return Ok(die.to_owned());
            }
            Some(sides) => return Err(DiceError::SignedDie { sign: sign.to_owned(), sides: sides.unwrap_or(100) }),
            None => {}
        }
    }
    let has_advantage = modes.iter().any(|mode| *mode != Mode::Critical);
    let is_bonus =
        at_sign(Cursor::new(text)) && Expr::with_comment(text).is_ok_and(|(sum, _)| sum.constant().is_some());
    let is_implied = if text.is_empty() { has_advantage || has_prefix } else { has_advantage && is_bonus };
    Ok(if is_implied { format!("1d20{text}") } else { text.to_owned() })
}
