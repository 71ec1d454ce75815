//! The grammar that damage and measures share. They differ only in the [`Label`] that may follow a value.
//!
//! ```text
//! terms   = term (("+" | "-") term)*
//! term    = product [scaling] [cap]          a label may follow any factor, the scaling or the cap
//! product = factor (("*" | "/") factor)*
//! factor  = pool | number | "(" terms ")"
//! scaling = ("per" | "/" | "for every") [number] "level" ["after" ordinal]
//! cap     = "(max" (["+"] sum | "level" number) ")"
//! ```

use super::{
    cursor::{Cursor, MINUSES},
    pool::pool,
};
use crate::dice::{
    error::{DiceError, excerpt},
    tree::{
        limits::{MAX_BRACKETS, MAX_LEVEL},
        scaling::{Cap, Scaling},
        sum::{Operator, Sign, Sum, Term, Value},
    },
};

/// What the books count by level. After digits no other noun is passed over, as it could be a slip for a label.
const COUNTED: &[&str] = &[
    "missile",
    "missiles",
    "dart",
    "darts",
    "ray",
    "rays",
    "bolt",
    "bolts",
    "ball",
    "balls",
    "creature",
    "creatures",
    "target",
    "targets",
];
const LEVEL: &[&str] = &["level", "levels", "lvl", "lvls", "cl"];

/// What a value is an amount of: a damage type or a unit.
pub trait Label: Copy + PartialEq {
    fn read(cursor: &mut Cursor) -> Option<Self>;

    /// The refusal for a word that is no label.
    fn unknown(word: &str) -> DiceError;

    /// Reads a label that needs no number before it: `10-ft cube` means one cube.
    fn read_alone(_: &mut Cursor) -> Option<Self> {
        None
    }

    /// Skips the noun after a spelt-out number, such as the `missile` of `one missile per level`.
    fn skip_noun(_: &mut Cursor) {}
}

/// A term as it was typed, before its label reaches its neighbours and its cap becomes a number of steps.
pub struct ParsedTerm<L> {
    pub term: Term,
    pub label: Option<L>,
    pub cap: Option<Cap>,
    pub cap_label: Option<L>,
}

/// Reads as many terms as there are.
pub fn terms<L: Label>(cursor: &mut Cursor, depth: u64) -> Result<Vec<ParsedTerm<L>>, DiceError> {
    let mut terms = vec![term(cursor, depth)?];
    while at_sign(*cursor) {
        terms.push(term(cursor, depth)?);
    }
    Ok(terms)
}

/// Makes a sum of the terms, ignoring their labels, and turns each cap into a number of steps.
pub fn into_sum<L>(parsed: impl IntoIterator<Item = ParsedTerm<L>>) -> Result<Sum, DiceError> {
    let (terms, caps): (_, Vec<_>) = parsed.into_iter().map(|parsed| (parsed.term, parsed.cap)).unzip();
    let mut sum = Sum { terms };
    sum.size().check()?;
    for (index, cap) in caps.iter().enumerate() {
        let Some(cap) = cap else { continue };
        let most = cap.steps(&sum.terms[index], &sum.terms[..index]).ok_or(DiceError::BadCap)?;
        if let Some(scaling) = &mut sum.terms[index].scaling {
            scaling.max_steps = Some(most);
        }
    }
    Ok(sum)
}

fn term<L: Label>(cursor: &mut Cursor, depth: u64) -> Result<ParsedTerm<L>, DiceError> {
    let sign = signs(cursor);
    let (mut label, mut cap_label, mut cap) = (None, None, None);
    let value = product(cursor, depth, &mut label)?;
    let scaling = scaling(cursor)?;
    if scaling.is_some() {
        set_label(&mut label, L::read(cursor))?;
        cap = self::cap(cursor, depth, &mut cap_label)?;
        set_label(&mut label, L::read(cursor))?;
    }
    Ok(ParsedTerm { term: Term { sign, value, scaling }, label: label.or(cap_label), cap, cap_label })
}

fn product<L: Label>(cursor: &mut Cursor, depth: u64, label: &mut Option<L>) -> Result<Value, DiceError> {
    let first = factor(cursor, depth, label)?;
    let mut rest = Vec::new();
    while let Some(operator) = operator(cursor) {
        let sign = signs(cursor);
        let value = factor(cursor, depth, label)?;
        let negated = |value| Value::Bracket(Term { sign, value, scaling: None }.into());
        rest.push((operator, if sign == Sign::Minus { negated(value) } else { value }));
    }
    Ok(if rest.is_empty() { first } else { Value::Product(Box::new(first), rest) })
}

fn factor<L: Label>(cursor: &mut Cursor, depth: u64, label: &mut Option<L>) -> Result<Value, DiceError> {
    let value = if let Some(alone) = L::read_alone(cursor) {
        set_label(label, Some(alone))?;
        Value::Number(1)
    } else if let Some(pool) = pool(cursor)? {
        Value::Pool(pool)
    } else if let Some(number) = cursor.digits() {
        cursor.attempt(|ahead| ahead.keyword(COUNTED).filter(|()| at_sign(*ahead) || rate(&mut { *ahead }).is_some()));
        Value::Number(number.into())
    } else if let Some(number) = cursor.number_word() {
        L::skip_noun(cursor);
        Value::Number(number.into())
    } else if cursor.symbol(&['(']).is_some() {
        bracket(cursor, depth + 1, label)?
    } else if cursor.rest().is_empty() {
        return Err(DiceError::Unfinished);
    } else {
        return Err(DiceError::ExpectedValue(excerpt(cursor.rest())));
    };
    set_label(label, L::read(cursor))?;
    Ok(value)
}

/// Reads up to the closing bracket. A label inside belongs to the whole term.
fn bracket<L: Label>(cursor: &mut Cursor, depth: u64, label: &mut Option<L>) -> Result<Value, DiceError> {
    if depth > MAX_BRACKETS {
        return Err(DiceError::TooDeep);
    }
    let inside = terms(cursor, depth)?;
    close::<L>(cursor)?;
    for parsed in &inside {
        set_label(label, parsed.label)?;
        set_label(label, parsed.cap_label)?;
    }
    into_sum(inside).map(Value::Bracket)
}

fn close<L: Label>(cursor: &mut Cursor) -> Result<(), DiceError> {
    if cursor.rest().is_empty() {
        return Err(DiceError::UnclosedBracket);
    }
    cursor.symbol(&[')']).ok_or_else(|| cursor.unexpected(L::unknown))
}

fn scaling(cursor: &mut Cursor) -> Result<Option<Scaling>, DiceError> {
    let Some(every) = cursor.attempt(rate) else { return Ok(None) };
    let after = match cursor.keyword(&["after", "above", "beyond", "past", "over"]) {
        Some(()) => threshold(cursor).ok_or(DiceError::BadScaling)?,
        None => 0,
    };
    if every == 0 || every.max(after) > MAX_LEVEL {
        return Err(DiceError::BadScaling);
    }
    Ok(Some(Scaling { every, after, max_steps: None }))
}

/// `per 2 caster levels`, `/level` or `for every two levels of the caster`.
fn rate(cursor: &mut Cursor) -> Option<u32> {
    let for_every = |ahead: &mut Cursor| {
        ahead.keyword(&["for"]);
        ahead.keyword(&["every", "each"])
    };
    cursor.symbol(&['/']).or_else(|| cursor.keyword(&["per"])).or_else(|| cursor.attempt(for_every))?;
    let every = cursor.number().unwrap_or(1);
    cursor.keyword(&["caster"]);
    cursor.keyword(LEVEL)?;
    let of_whom = |ahead: &mut Cursor| {
        ahead.keyword(&["of"])?;
        ahead.keyword(&["the"]);
        ahead.keyword(&["caster", "experience"])
    };
    while cursor.attempt(of_whom).is_some() {}
    Some(every)
}

/// `10th`, `the 10th level` or `level 10`.
fn threshold(cursor: &mut Cursor) -> Option<u32> {
    cursor.keyword(&["the"]);
    cursor.keyword(LEVEL);
    let level = cursor.number().or_else(|| cursor.keyword(&["first"]).map(|()| 1))?;
    cursor.keyword(&["st", "nd", "rd", "th"]);
    cursor.keyword(LEVEL);
    Some(level)
}

fn cap<L: Label>(cursor: &mut Cursor, depth: u64, label: &mut Option<L>) -> Result<Option<Cap>, DiceError> {
    if cursor.attempt(|ahead| ahead.symbol(&['(']).and_then(|()| ahead.keyword(&["max", "maximum"]))).is_none() {
        return Ok(None);
    }
    cursor.symbol(&['.', ':']);
    cursor.keyword(&["of"]);
    let cap = if cursor.keyword(LEVEL).is_some() {
        Cap::Level(cursor.number().ok_or(DiceError::BadCap)?)
    } else {
        let form = if cursor.symbol(&['+']).is_some() { Cap::Added } else { Cap::Total };
        let mut terms = Vec::new();
        while terms.is_empty() || at_sign(*cursor) {
            terms.push(Term { sign: signs(cursor), value: product(cursor, depth, label)?, scaling: None });
        }
        cursor.keyword(&["cube", "cubes"]);
        form(Sum { terms })
    };
    close::<L>(cursor)?;
    Ok(Some(cap))
}

fn operator(cursor: &mut Cursor) -> Option<Operator> {
    if rate(&mut { *cursor }).is_some() {
        return None;
    }
    let times = cursor.symbol(&['*', '×']).or_else(|| cursor.keyword(&["x"]));
    times.map(|()| Operator::Times).or_else(|| cursor.symbol(&['/', '÷']).map(|()| Operator::Divide))
}

/// Reads any run of signs, so that `1d20 + -1` is `1d20-1`.
fn signs(cursor: &mut Cursor) -> Sign {
    std::iter::from_fn(|| sign(cursor)).fold(Sign::Plus, Sign::times)
}

fn sign(cursor: &mut Cursor) -> Option<Sign> {
    cursor.symbol(&['+']).map(|()| Sign::Plus).or_else(|| cursor.symbol(MINUSES).map(|()| Sign::Minus))
}

pub fn at_sign(mut cursor: Cursor) -> bool {
    sign(&mut cursor).is_some()
}

fn set_label<L: Label>(label: &mut Option<L>, found: Option<L>) -> Result<(), DiceError> {
    match found {
        Some(found) if *label.get_or_insert(found) != found => Err(DiceError::MixedLabels),
        _ => Ok(()),
    }
}
