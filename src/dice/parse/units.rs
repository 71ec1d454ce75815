//! Reading a [`Measure`]: its units, and turning them all into feet.

use std::str::FromStr;

use itertools::Itertools;

use super::{
    cursor::{Cursor, MINUSES},
    expect_end,
    grammar::{Label, ParsedTerm, into_sum},
    labelled_terms,
};
use crate::{
    dice::{
        Expr, Measure, Unit,
        error::{DiceError, excerpt},
        tree::{expr::Part, limits::MAX_NUMBER, scaling::Cap, sum::Term},
    },
    lists::Lean,
};

/// Words that say which dimension is meant, which the caller already knows.
const DIMENSIONS: &[&str] = &["radius", "side", "long", "high", "wide"];

impl FromStr for Measure {
    type Err = DiceError;

    fn from_str(text: &str) -> Result<Self, DiceError> {
        let mut cursor = Cursor::new(text);
        cursor.keyword(DIMENSIONS);
        let terms = labelled_terms::<TypedUnit>(&mut cursor)?;
        cursor.keyword(DIMENSIONS);
        expect_end::<TypedUnit>(cursor)?;

        // In `100 cubic feet + 10 per level` the last unit carries on.
        let last = terms.iter().rev().find_map(|parsed| parsed.label).unwrap_or(TypedUnit::FOOT);
        let labels = terms.iter().flat_map(|parsed| [parsed.label, parsed.cap_label]).flatten();
        if !labels.map(|label| label.unit).all_equal() {
            return Err(DiceError::MixedUnits);
        }
        let sum = into_sum(terms.into_iter().map(|parsed| converted(parsed, last)))?;
        if sum.constant().is_some_and(|amount| amount < 0) {
            return Err(DiceError::NegativeMeasure);
        }
        Ok(Self { amount: Expr::new([Part { kind: None, sum }])?, unit: last.unit })
    }
}

/// A unit as it was typed: a yard is three of [`Unit::Feet`].
#[derive(Clone, Copy, PartialEq)]
struct TypedUnit {
    factor: u32,
    unit: Unit,
}

impl TypedUnit {
    const FOOT: Self = Self { factor: 1, unit: Unit::Feet };

    fn convert(self, term: Term) -> Term {
        Term { value: term.value.multiplied(self.factor), ..term }
    }
}

fn converted(mut parsed: ParsedTerm<TypedUnit>, default: TypedUnit) -> ParsedTerm<TypedUnit> {
    let label = parsed.label.unwrap_or(default);
    if let Some(Cap::Total(most) | Cap::Added(most)) = &mut parsed.cap {
        let label = parsed.cap_label.unwrap_or(label);
        most.terms = most.terms.drain(..).map(|term| label.convert(term)).gather();
    }
    ParsedTerm { term: label.convert(parsed.term), ..parsed }
}

impl Label for TypedUnit {
    fn read(cursor: &mut Cursor) -> Option<Self> {
        Self::read_alone(cursor).or_else(|| cursor.attempt(volume)).or_else(|| {
            let factor = cursor.attempt(length)?;
            Some(Self { factor, unit: Unit::Feet })
        })
    }

    fn unknown(word: &str) -> DiceError {
        DiceError::UnknownUnit(excerpt(word))
    }

    fn read_alone(cursor: &mut Cursor) -> Option<Self> {
        cursor.attempt(|ahead| {
            let side = ahead.number()?.checked_mul(length(ahead)?).filter(|side| (1..=MAX_NUMBER).contains(side))?;
            ahead.keyword(&["cube", "cubes"])?;
            Some(Self { factor: 1, unit: Unit::Cubes { side } })
        })
    }
}

fn volume(cursor: &mut Cursor) -> Option<TypedUnit> {
    cursor.keyword(&["cubic", "cu"])?;
    cursor.symbol(&['.']);
    Some(TypedUnit { factor: length(cursor)?.checked_pow(3)?, unit: Unit::CubicFeet })
}

/// Reads a unit of length, as a number of feet.
fn length(cursor: &mut Cursor) -> Option<u32> {
    const UNITS: [(&[&str], u32); 3] =
        [(&["ft", "foot", "feet"], 1), (&["yd", "yds", "yard", "yards"], 3), (&["mi", "mile", "miles"], 5280)];
    if cursor.symbol(&['\'', '’', '′']).is_some() {
        return Some(1);
    }
    cursor.symbol(MINUSES);
    let (_, feet) = UNITS.into_iter().find(|(names, _)| cursor.keyword(names).is_some())?;
    cursor.symbol(&['.']);
    // The hyphen of `20-foot-radius` is no minus sign.
    cursor.attempt(|ahead| {
        ahead.symbol(MINUSES);
        ahead.keyword(DIMENSIONS)
    });
    Some(feet)
}
