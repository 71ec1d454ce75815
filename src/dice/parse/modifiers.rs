//! Reading what follows `4d6`, in the spellings of Avrae, Roll20 and Dice Maiden.
//!
//! The tools disagree in three ways. `<3` leaves out the 3 in Avrae and takes it in in Roll20, so each modifier follows
//! the tool that it comes from. `r2`, `e5` and `f2` name one face in those two, but a threshold in Dice Maiden, which
//! alone puts a space before them. And `k3` keeps the threes in Avrae, which nobody wants, so it keeps the best three.

use super::cursor::Cursor;
use crate::dice::{
    error::{DiceError, excerpt},
    tree::{
        die::{Again, Faces, Scoring},
        pool::{Keep, Pool},
    },
};

enum Modifier {
    Reroll(Again),
    Explode(Again),
    /// Roll20's `!!`, which makes one die of a chain of explosions.
    Compound(Again),
    /// Roll20's `!p`.
    Penetrate(Again),
    Min(u32),
    Max(u32),
    Keep(Keep),
    Success(Faces),
    Failure(Faces),
}

/// Whether `<3` and `>3` take in the 3.
#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Inclusive,
    Exclusive,
}

/// Reads as many modifiers as there are, and applies them to `pool`.
pub fn with_modifiers(cursor: &mut Cursor, mut pool: Pool) -> Result<Pool, DiceError> {
    let (mut success, mut failure, mut compounds) = (None, None, false);
    loop {
        let mut ahead = *cursor;
        let Some(modifier) = modifier(&mut ahead, pool)? else { break };
        *cursor = ahead;
        compounds |= matches!(modifier, Modifier::Compound(_));
        let die = &mut pool.die;
        die.penetrates |= matches!(modifier, Modifier::Penetrate(_));
        let is_repeated = match modifier {
            Modifier::Reroll(reroll) => {
                die.reroll = Some(die.reroll.map_or(Ok(reroll), |earlier| joined(earlier, reroll))?);
                false
            }
            Modifier::Explode(explode) | Modifier::Compound(explode) | Modifier::Penetrate(explode) => {
                die.explode.replace(explode).is_some()
            }
            Modifier::Min(face) => die.min.replace(face).is_some(),
            Modifier::Max(face) => die.max.replace(face).is_some(),
            Modifier::Keep(keep) => pool.keep.replace(keep).is_some(),
            Modifier::Success(faces) => success.replace(faces).is_some(),
            Modifier::Failure(faces) => failure.replace(faces).is_some(),
        };
        if is_repeated {
            return Err(DiceError::RepeatedModifier);
        }
    }
    match success {
        None if failure.is_some() => return Err(DiceError::BadSuccesses),
        None => {}
        Some(_) if compounds => return Err(DiceError::CountsWholeExplosions),
        Some(_) if pool.die.scoring == Scoring::Fate => return Err(DiceError::BadFate),
        Some(success) => pool.die.scoring = Scoring::Successes { success, failure },
    }
    Ok(pool)
}

/// `r1r2` is one reroll of both faces.
fn joined(first: Again, second: Again) -> Result<Again, DiceError> {
    match (first.on, second.on) {
        (Faces::Exactly(last @ 1) | Faces::AtMost(last), Faces::Exactly(next))
            if next == last + 1 && first.once == second.once =>
        {
            Ok(Again { on: Faces::AtMost(next), ..first })
        }
        _ => Err(DiceError::RepeatedModifier),
    }
}

/// Reads one modifier. If there is none, the cursor is left in no useful place.
fn modifier(cursor: &mut Cursor, pool: Pool) -> Result<Option<Modifier>, DiceError> {
    use Bound::{Exclusive, Inclusive};
    use Faces::{AtLeast, AtMost, Exactly};

    let (typed, spaced) = (cursor.rest(), !cursor.touches_more());
    if !spaced && cursor.symbol(&['!']).is_some() {
        return exclamation(cursor, pool).map(Some);
    }
    if cursor.at_comparison() {
        // `2d6 > 7` asks about the total, as does any comparison that stands apart from the dice.
        let faces = faces(cursor, Inclusive, Exactly).filter(|_| !spaced);
        return faces.map(|faces| Some(Modifier::Success(faces))).ok_or(DiceError::Comparison);
    }
    let Some(name) = cursor.word().filter(|word| word.len() <= "keep".len()).map(str::to_ascii_lowercase) else {
        return Ok(None);
    };
    let has_operand = cursor.touches(|c| c.is_ascii_digit() || "<>=".contains(c));
    let is_threshold = spaced && cursor.touches(|c| c.is_ascii_digit());
    let (at_most, at_least) =
        if spaced { (AtMost as fn(_) -> _, AtLeast as fn(_) -> _) } else { (Exactly as _, Exactly as _) };
    let reroll = |on: Option<Faces>, once| Ok(Modifier::Reroll(Again { on: on.ok_or(DiceError::BadReroll)?, once }));
    let explode = |on: Option<Faces>, once| {
        let on = if has_operand { on.ok_or(DiceError::BadExplosion)? } else { Exactly(pool.die.sides) };
        Ok(Modifier::Explode(Again { on: top_as_exact(on, pool), once }))
    };
    let success = |faces: Option<Faces>| faces.map(Modifier::Success).ok_or(DiceError::BadSuccesses);
    let keep = |rule: fn(u32) -> Keep, count: Option<u32>| Ok(Modifier::Keep(rule(count.unwrap_or(1))));

    let modifier = match name.as_str() {
        "keep" | "drop" => return Ok(keep_in_words(cursor, name == "keep").map(Modifier::Keep)),
        "kh" => keep(Keep::Highest, cursor.touching_digits()),
        "kl" => keep(Keep::Lowest, cursor.touching_digits()),
        "dh" | "ph" => keep(Keep::DropHighest, cursor.touching_digits()),
        "dl" | "pl" => keep(Keep::DropLowest, cursor.touching_digits()),
        "e" => explode(faces(cursor, Exclusive, at_least), spaced),
        "ie" => explode(faces(cursor, Exclusive, AtLeast), false),
        "r" | "ro" | "rr" if !spaced && !has_operand => Err(DiceError::BadReroll),
        _ if !has_operand => return Ok(None),
        "k" if let Some(count) = cursor.touching_digits() => keep(Keep::Highest, Some(count)),
        "d" if let Some(count) = cursor.touching_digits() => {
            if spaced && (count >= pool.count || [4, 6, 8, 10, 12, 20].contains(&count)) {
                return Err(DiceError::DropOrAdd { pool: pool.to_string(), number: count });
            }
            keep(Keep::DropLowest, Some(count))
        }
        "ro" => reroll(faces(cursor, Exclusive, Exactly), true),
        "rr" => reroll(faces(cursor, Exclusive, Exactly), false),
        "r" => reroll(faces(cursor, Inclusive, at_most), is_threshold),
        "ir" => reroll(faces(cursor, Inclusive, AtMost), false),
        "mi" | "min" => cursor.touching_digits().map(Modifier::Min).ok_or(DiceError::BadMinMax),
        "ma" | "max" => cursor.touching_digits().map(Modifier::Max).ok_or(DiceError::BadMinMax),
        "t" => success(faces(cursor, Inclusive, AtLeast)),
        // On a single die, Roll20's `cs>19` only colours a critical hit.
        "cs" if pool.kept().0 == 1 && !has_equals(*cursor) => Err(DiceError::CriticalRange),
        "cs" => success(faces(cursor, Exclusive, Exactly)),
        "f" => faces(cursor, Inclusive, at_most).map(Modifier::Failure).ok_or(DiceError::BadSuccesses),
        "cf" if pool.kept().0 == 1 => Err(DiceError::FumbleRange),
        "ra" if pool.count == 1 => explode(faces(cursor, Exclusive, Exactly), true),
        "ra" => Err(DiceError::AddsOneToPool),
        "k" | "d" | "p" | "cf" | "b" => Err(DiceError::UnknownModifier(excerpt(typed))),
        _ => return Ok(None),
    };
    modifier.map(Some)
}

/// What follows a `!`: Roll20's second `!` or `p`, an `o` for once, and the faces.
fn exclamation(cursor: &mut Cursor, pool: Pool) -> Result<Modifier, DiceError> {
    let compounds = cursor.touches(|c| c == '!') && cursor.symbol(&['!']).is_some();
    let penetrates = !compounds && cursor.touches_more() && cursor.keyword(&["p"]).is_some();
    let once = !penetrates && cursor.touches_more() && cursor.keyword(&["o"]).is_some();
    let on = if cursor.touches(|c| c.is_ascii_digit() || "<>=".contains(c)) {
        faces(cursor, Bound::Inclusive, Faces::Exactly).ok_or(DiceError::BadExplosion)?
    } else {
        Faces::Exactly(pool.die.sides)
    };
    let again = Again { on: top_as_exact(on, pool), once };
    Ok(match (compounds, penetrates) {
        (true, _) => Modifier::Compound(again),
        (_, true) => Modifier::Penetrate(again),
        _ => Modifier::Explode(again),
    })
}

/// Gives the top face one spelling, so that `3d6 ie6` is `3d6!`.
fn top_as_exact(faces: Faces, pool: Pool) -> Faces {
    if faces == Faces::AtLeast(pool.die.sides) { Faces::Exactly(pool.die.sides) } else { faces }
}

/// `<3`, `>=5`, `=1`, or a bare number, which `bare` gives its meaning.
fn faces(cursor: &mut Cursor, bound: Bound, bare: fn(u32) -> Faces) -> Option<Faces> {
    if !cursor.touches_more() {
        return None;
    }
    let side = ['<', '>'].into_iter().find(|&symbol| cursor.symbol(&[symbol]).is_some());
    let has_equals = cursor.symbol(&['=']).is_some();
    let left_out = u32::from(bound == Bound::Exclusive && !has_equals);
    let face = cursor.touching_digits()?;
    Some(match side {
        Some('<') => Faces::AtMost(face.checked_sub(left_out)?),
        Some(_) => Faces::AtLeast(face + left_out),
        None if has_equals => Faces::Exactly(face),
        None => bare(face),
    })
}

fn has_equals(mut cursor: Cursor) -> bool {
    cursor.symbol(&['<', '>']);
    cursor.symbol(&['=']).is_some()
}

/// The rest of `drop the lowest` or `keep highest 3`.
fn keep_in_words(cursor: &mut Cursor, keeps: bool) -> Option<Keep> {
    cursor.keyword(&["the"]);
    let count = cursor.number();
    let high = cursor.keyword(&["highest", "best"]).is_some();
    if !high {
        cursor.keyword(&["lowest", "worst"])?;
    }
    let count = count.or_else(|| cursor.number()).unwrap_or(1);
    Some(match (keeps, high) {
        (true, true) => Keep::Highest(count),
        (true, false) => Keep::Lowest(count),
        (false, true) => Keep::DropHighest(count),
        (false, false) => Keep::DropLowest(count),
    })
}
