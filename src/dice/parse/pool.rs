//! Reading one pool of dice, such as `4d6ro1kh3`. No space may fall inside it.

use super::cursor::Cursor;
use crate::dice::DiceError;
use crate::dice::pool::{Die, Keep, Pool, Reroll};

/// Reads a pool, if one starts here.
pub fn pool(cursor: &mut Cursor) -> Result<Option<Pool>, DiceError> {
    let Some(count) = cursor.attempt(|ahead| {
        let count = ahead.digits();
        if count.is_some() && !ahead.touches_more() {
            return None;
        }
        ahead.keyword(&["d"]).map(|()| count.unwrap_or(1))
    }) else {
        return Ok(None);
    };
    let sides = cursor.touching_digits().or_else(|| cursor.symbol(&['%']).map(|()| 100));
    let die = Die { sides: sides.ok_or(DiceError::MissingSides)?, reroll: None, explodes: false };
    let mut pool = Pool { count, die, keep: None };
    while cursor.touches_more() && modifier(cursor, &mut pool)? {}
    pool.checked().map(Some)
}

/// Whether the text starts with a number or with a piece of a pool, such as `2d`, `d6` or `kh3`.
pub fn starts_like_dice(mut cursor: Cursor) -> bool {
    let is_number = cursor.digits().is_some() && !(cursor.touches_more() && { cursor }.word().is_some());
    is_number || cursor.keyword(&["d", "df", "k", "kh", "kl", "dh", "dl", "ro"]).is_some()
}

/// Applies one modifier to `pool`, and says whether there was one.
fn modifier(cursor: &mut Cursor, pool: &mut Pool) -> Result<bool, DiceError> {
    let repeated = if cursor.symbol(&['!']).is_some() {
        std::mem::replace(&mut pool.die.explodes, true)
    } else if cursor.keyword(&["ro"]).is_some() {
        pool.die.reroll.replace(reroll(cursor).ok_or(DiceError::BadReroll)?).is_some()
    } else if let Some(keep) = keep(cursor) {
        pool.keep.replace(keep).is_some()
    } else if cursor.keyword(&["r", "rr"]).is_some() {
        return Err(DiceError::BadReroll);
    } else if let Some(letter) = ["k", "d"].into_iter().find(|letter| cursor.keyword(&[letter]).is_some()) {
        let count = cursor.touching_digits().unwrap_or(1);
        let spelt = |end| format!("{pool}{letter}{end}{count}");
        return Err(DiceError::Ambiguous { typed: spelt(""), high: spelt("h"), low: spelt("l") });
    } else {
        return Ok(false);
    };
    if repeated { Err(DiceError::RepeatedModifier) } else { Ok(true) }
}

fn keep(cursor: &mut Cursor) -> Option<Keep> {
    let rules = [
        ("kh", Keep::Highest as fn(u32) -> Keep),
        ("kl", Keep::Lowest),
        ("dh", Keep::AllButHighest),
        ("dl", Keep::AllButLowest),
    ];
    let (_, rule) = rules.into_iter().find(|(name, _)| cursor.keyword(&[name]).is_some())?;
    Some(rule(cursor.touching_digits().unwrap_or(1)))
}

fn reroll(cursor: &mut Cursor) -> Option<Reroll> {
    let side = ['<', '>'].into_iter().find(|&symbol| cursor.symbol(&[symbol]).is_some());
    let or_equal = u32::from(cursor.symbol(&['=']).is_some());
    let face = cursor.touching_digits()?;
    Some(match side {
        Some('<') => Reroll::Below(face + or_equal),
        Some(_) => Reroll::Above(face.checked_sub(or_equal)?),
        None => Reroll::Exactly(face),
    })
}
