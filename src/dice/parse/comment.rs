//! Telling a comment after the dice from dice that went wrong.

use super::cursor::Cursor;
use super::grammar::at_sign;
use super::pool::starts_like_dice;
use super::{damage, finish};
use crate::dice::{DamageType, DiceError, Expr};

impl Expr {
    /// Reads dice and whatever words follow them, as in `1d20+5 to pick the lock`. A `#` always starts the comment.
    pub fn with_comment(text: &str) -> Result<(Self, Option<String>), DiceError> {
        let mut cursor = Cursor::new(text);
        let expr = damage(&mut cursor)?;
        if cursor.symbol(&['#']).is_none() && !is_comment(cursor) {
            finish::<DamageType>(cursor)?;
        }
        let comment = cursor.rest().trim_end();
        Ok((expr, (!comment.is_empty()).then(|| comment.to_owned())))
    }
}

/// To take broken dice for a comment would roll something that the player did not ask for.
fn is_comment(mut cursor: Cursor) -> bool {
    if cursor.touches_more() || cursor.symbol(&[')', ']', '!', '%', '<', '>', '=', '^', '.', ',']).is_some() {
        return false;
    }
    cursor.symbol(&['(', '[']);
    if starts_like_dice(cursor) || at_sign(cursor) || cursor.keyword(&["per"]).is_some() || at_cap(cursor) {
        return false;
    }
    // In `2d6 fier + 1d8` and `1d6 fier per level` the dice go on after one stray word.
    cursor.word();
    cursor.symbol(&[')', ']']);
    let scales = { cursor }.keyword(&["per"]).and_then(|()| cursor.rest().find("level")).is_some();
    !(scales || cursor.symbol(&['+', '-', '−', '*', '×', '/']).is_some() && starts_like_dice(cursor))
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
            ["2d6 +", "2d", "2d six", "2 d6", "2d6 3", "2d6 1d8", "4d6 kh3", "2d6q", "2d6 )", "2d6 (1d4)", "1.5"];
        let interrupted =
            ["2d6 fier + 1d8", "1d20 [dex] + 3", "1d20 + dex", "1d6 per levl", "1d6 (max 5)", "1d6 fier per level"];
        for text in broken.into_iter().chain(interrupted) {
            assert!(Expr::with_comment(text).is_err(), "{text}");
        }
    }
}
