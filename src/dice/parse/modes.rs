//! Finding `adv`, `dis` and `crit` in a line. Wherever one stands, it is acted on or refused.

use std::sync::LazyLock;

use regex::Regex;

use super::{cursor::Cursor, expression, range::regex};
use crate::dice::{DiceError, tree::mode::Mode};

/// More than this many are no roll, and each costs a parse.
const MAX_MODES: usize = 8;
/// After one of these, the word is only being talked about, as in `no advantage` or `if crit`.
const HEDGES: &str = "no|not|non|never|without|o|if|unless|or|on|for|of|a|an|the|my|his|her|its|their|take|takes|taking|\
                      gain|get|give|grant|lose|lost|avoid|cancel|cancels|ignore|negate";

static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"[^\W\d_]+"));
/// What leads up to the word, and goes with it: `with advantage`, `, adv`, `-adv`.
static LEAD_IN: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i-u)(?:\s!)?[\s,+-]*(?:\b(?:with|at|and|w/)\s*)?$"));
/// What follows the word, and goes with it: `critical hit`, `adv!`.
static TAIL: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i-u)^(?: hit\b)?[!.,:]*"));

/// Adds the modes in `text` to `modes`, and returns the rest of it.
///
/// A word counts if it stands before, among or straight after the dice, or ends the line.
pub fn take_modes(text: &str, modes: &mut Vec<Mode>) -> Result<String, DiceError> {
    let mut text = text.to_owned();
    while let Some((word, mode)) = first_mode(&text) {
        let (before, after) = (&text[..word.start()], &text[word.end()..]);
        let (before, after) = (without_lead_in(before), &after[TAIL.find(after).map_or(0, |tail| tail.end())..]);
        let unbracketed = before.strip_suffix('(').map(str::trim_end).zip(after.strip_prefix(')'));
        let (before, after) = unbracketed.unwrap_or((before, after));

        let ends_line = !after.contains(|c: char| c.is_ascii_digit())
            && WORD.find_iter(after).all(|later| Mode::named(later.as_str()).is_some());
        let last_word = WORD.find_iter(before).last().map_or("", |last| last.as_str());
        let is_hedged = HEDGES.split('|').any(|hedge| hedge.eq_ignore_ascii_case(last_word));
        let counts = is_only_dice(before) || ends_line && !is_hedged;
        if !counts || modes.len() >= MAX_MODES {
            return Err(DiceError::ModeInComment(word.as_str().to_owned()));
        }
        modes.push(mode);
        text = format!("{before} {after}");
    }
    Ok(text)
}

pub fn first_mode(text: &str) -> Option<(regex::Match<'_>, Mode)> {
    WORD.find_iter(text).find_map(|word| Some((word, Mode::named(word.as_str())?)))
}

fn without_lead_in(text: &str) -> &str {
    &text[..LEAD_IN.find(text).map_or(text.len(), |lead_in| lead_in.start())]
}

fn is_only_dice(text: &str) -> bool {
    let mut cursor = Cursor::new(text);
    cursor.rest().is_empty() || expression(&mut cursor).is_ok() && cursor.rest().is_empty()
}
