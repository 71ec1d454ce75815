//! Telling a comment after the dice from dice that went wrong.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    cursor::Cursor, expect_end, expression, grammar::at_sign, modes::first_mode, pool::starts_like_dice, range::regex,
};
use crate::dice::{DamageType, DiceError, Expr, error::excerpt};

/// What a player may have meant to change the roll. The first choice passes over the `+1` of `my +1 sword`.
static NOTATION: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?xi-u) \b(?:a|my|the|his|her|its|their|with)\ \+[0-9]\ [a-z]
        | (?<notation>
            \b[0-9]*d(?:[0-9]+|f\b|%)
          | \b(?:[kdp][hlm]?|r[orag]?|i[re]|m[ia]|min|max|c[sf]|[etfx])[<>=]*[0-9]+\b
          | \b(?:[0-9]+[-\ ]?again|(?:best|worst|highest|lowest|top)\ [0-9]+)\b
          | ^(?:(?:diff|difficulty|tn|target|threshold)\ ?[0-9]+\b|success(?:es)?\s*$)
          | ^(?:rote|double|max|maximum|min|minimum)\s*$
          | \b(?:[kd][hl]|[0-9]+x|[0-9]+\ times|twice|thrice|re-?roll(?:ing)?\ [0-9]+s?|explod(?:e|es|ing)|gwf)\b
          | \b(?:(?:dis+)?ad?v[ae]n?t[aei]?ge?s?|elven\ accuracy|crit(?:s|ted|ically))\b
          | \b(?:keep|drop)\ (?:the\ )?(?:high|low|best|worst|[0-9])[a-z]*
          | (?:[+*<>=]|(?:^|\s)[-/])\ ?[0-9]+
          | ^(?:half|halved|doubled|maximi[sz]ed|plus|minus|times|re-?roll)\b
        )",
    )
});

impl Expr {
    /// Reads dice and whatever words follow them, as in `1d20+5 to pick the lock`.
    pub fn with_comment(text: &str) -> Result<(Self, Option<String>), DiceError> {
        let mut cursor = Cursor::new(text);
        let expr = expression(&mut cursor)?;
        Ok((expr, cursor.comment()?.map(String::from)))
    }
}

impl<'a> Cursor<'a> {
    /// The rest of the text, as a comment. Only after `#` or `!` may it hold what looks like dice.
    pub fn comment(mut self) -> Result<Option<&'a str>, DiceError> {
        if let Some((word, _)) = first_mode(self.rest()) {
            return Err(DiceError::ModeInComment(word.as_str().to_owned()));
        }
        let is_marked = self.symbol(&['#']).or_else(|| self.attempt(exclamation_mark)).is_some();
        if !is_marked {
            if self.at_comparison() {
                return Err(DiceError::Comparison);
            }
            if continues_dice(self) {
                expect_end::<DamageType>(self)?;
            }
            refuse_notation(self.rest())?;
        }
        Ok(Some(self.rest().trim_end()).filter(|comment| !comment.is_empty()))
    }
}

/// The first piece of `comment` that looks like dice notation.
pub fn find_notation(comment: &str) -> Option<String> {
    let notation = NOTATION.captures_iter(comment).find_map(|found| found.name("notation"));
    notation.or_else(|| Some(first_mode(comment)?.0)).map(|found| excerpt(found.as_str()))
}

pub fn refuse_notation(comment: &str) -> Result<(), DiceError> {
    find_notation(comment).map_or(Ok(()), |found| Err(DiceError::DiceInComment(found)))
}

/// Dice Maiden's mark for a comment. With no words after it, it is an explosion in the wrong place.
fn exclamation_mark(cursor: &mut Cursor) -> Option<()> {
    cursor.symbol(&['!']).filter(|()| cursor.rest().contains(char::is_alphabetic))
}

/// Whether the text goes on from the dice, so that taking it for a comment would roll something else than was meant.
fn continues_dice(mut cursor: Cursor) -> bool {
    if cursor.touches_more() || cursor.symbol(&[')', ']', '!', '%', '^', '.', ',']).is_some() {
        return true;
    }
    cursor.symbol(&['(', '[']);
    if starts_like_dice(cursor) || at_sign(cursor) || cursor.keyword(&["per"]).is_some() || at_cap(cursor) {
        return true;
    }
    // In `2d6 fier + 1d8` and `1d6 fier per level` the dice go on after one stray word.
    cursor.word();
    cursor.symbol(&[')', ']']);
    let scales = { cursor }.keyword(&["per"]).and_then(|()| cursor.rest().find("level")).is_some();
    scales || cursor.symbol(&['+', '-', '−', '*', '×', '/']).is_some() && starts_like_dice(cursor)
}

fn at_cap(mut cursor: Cursor) -> bool {
    cursor.keyword(&["max", "maximum"]).is_some() && (at_sign(cursor) || starts_like_dice(cursor))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, dice: &str, comment: Option<&str>) {
        assert_eq!(Expr::with_comment(text), Ok((dice.parse().unwrap(), comment.map(String::from))));
    }

    #[test]
    fn comments() {
        check("1d20+5 ", "1d20+5", None);
        check("1d20+5 to pick the lock ", "1d20+5", Some("to pick the lock"));
        check("8d6 fire at the goblins", "8d6 fire", Some("at the goblins"));
        check("1d8 damage to the door", "1d8", Some("damage to the door"));
        check("d20 shot at target 2", "1d20", Some("shot at target 2"));
        check("d20 death save", "1d20", Some("death save"));
        check("d20 perception", "1d20", Some("perception"));
        check("d20 2nd attack with my +1 sword", "1d20", Some("2nd attack with my +1 sword"));
        check("d20 (stealth)", "1d20", Some("(stealth)"));
        check("d20 🎲", "1d20", Some("🎲"));
        check("d20# 2 + 2", "1d20", Some("2 + 2"));
    }

    #[test]
    fn broken_dice_are_no_comment() {
        let broken =
            ["2d6 +", "2d", "2d six", "2 d6", "2d6 3", "2d6 1d8", "4d6 k", "2d6q", "2d6 )", "2d6 (1d4)", "1.5"];
        let interrupted =
            ["2d6 fier + 1d8", "1d20 [dex] + 3", "1d20 + dex", "1d6 per levl", "1d6 (max 5)", "1d6 fier per level"];
        for text in broken.into_iter().chain(interrupted).chain(["8d10 diff 6", "8d10 TN 7", "6d10 successes"]) {
            assert!(Expr::with_comment(text).is_err(), "{text}");
        }
    }
}
