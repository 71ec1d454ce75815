//! Reading one pool of dice, such as `4d6ro1kh3`.

use super::{cursor::Cursor, modifiers::with_modifiers};
use crate::dice::{
    DiceError,
    tree::{die::Die, pool::Pool},
};

/// Reads a pool, if one starts here.
pub fn pool(cursor: &mut Cursor) -> Result<Option<Pool>, DiceError> {
    let mut ahead = *cursor;
    let count = ahead.digits();
    if count.is_some() && !ahead.touches_more() {
        return Ok(None);
    }
    let die = if ahead.keyword(&["d"]).is_some() {
        let sides = ahead.touching_digits().or_else(|| ahead.symbol(&['%']).map(|()| 100));
        Die::plain(sides.ok_or(DiceError::MissingSides)?)
    } else if ahead.keyword(&["df"]).is_some() {
        Die::FATE
    } else {
        return Ok(None);
    };
    *cursor = ahead;
    with_modifiers(cursor, Pool { count: count.unwrap_or(1), die, keep: None })?.checked().map(Some)
}

/// Whether the text starts with a number or with a piece of a pool, such as `2d`, `d6` or `kh3`.
pub fn starts_like_dice(mut cursor: Cursor) -> bool {
    let is_number = cursor.digits().is_some() && !(cursor.touches_more() && { cursor }.word().is_some());
    is_number || cursor.keyword(&["d", "df", "k", "kh", "kl", "dh", "dl", "ro"]).is_some()
}
