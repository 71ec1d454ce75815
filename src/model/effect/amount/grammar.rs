//! How an amount is written. Spaces round the signs are optional.

use strum::IntoEnumIterator;
use winnow::{
    Parser,
    ascii::{alpha1, dec_uint, digit0, digit1, space0},
    combinator::{alt, delimited, not, opt, preceded, repeat, separated, separated_pair},
    error::EmptyError,
    token::one_of,
};

use super::{Amount, Factor, Rounding, Term, Value, Variable};
use crate::dice::DamageType;

type Parsed<T> = Result<T, EmptyError>;

const TIMES: [char; 3] = ['×', 'x', '*'];

/// The text must be in lower case.
pub fn read(text: &str) -> Option<Amount> {
    amount.parse(text.trim()).ok()
}

fn amount(text: &mut &str) -> Parsed<Amount> {
    let first = preceded(opt(token("+")), term).parse_next(text)?;
    let added = alt((preceded(token("+"), term), preceded(token("-"), term).map(negated)));
    let mut terms: Vec<Term> = repeat(0.., added).parse_next(text)?;
    terms.insert(0, first);
    let bound = |words| opt(delimited((token("("), token(words)), value, token(")")));
    let (least, most) = (bound("at least"), bound("at most")).parse_next(text)?;
    Ok(Amount { terms, least, most })
}

/// `5 × level`, `-1d4` or `level / 2 up`.
fn term(text: &mut &str) -> Parsed<Term> {
    let is_negative = opt(token("-")).parse_next(text)?.is_some();
    let factors = separated(1.., factor, (space0, one_of(TIMES), space0)).parse_next(text)?;
    let rounding = opt(token("up")).map(|up| up.map_or(Rounding::Down, |_| Rounding::Up));
    let halved = opt(preceded((token("/"), '2'), rounding)).parse_next(text)?;
    let term = Term { negative: false, factors, halved };
    Ok(if is_negative { negated(term) } else { term })
}

/// The sign of `-1d4+1` belongs to its dice alone.
fn negated(mut term: Term) -> Term {
    match &mut term.factors[..] {
        [Factor::Listed(only, later)] if later.is_empty() && term.halved.is_none() => {
            *only = if only.count == 0 { (-only.flat).into() } else { Value { count: -only.count, ..*only } };
        }
        _ => term.negative = !term.negative,
    }
    term
}

fn factor(text: &mut &str) -> Parsed<Factor> {
    let words = alt(((alpha1, ' ', alpha1).take().verify_map(variable), alpha1.verify_map(variable)));
    let listed = (value, opt(steps)).map(|(first, later)| Factor::Listed(first, later.unwrap_or_default()));
    alt((listed, words.map(Factor::Variable))).parse_next(text)
}

fn variable(name: &str) -> Option<Variable> {
    Variable::iter()
        .find(|variable| variable.as_ref().eq_ignore_ascii_case(name))
        .or_else(|| DamageType::named(name.strip_suffix(" damage")?).map(Variable::DamageOf))
        .or_else(|| name.parse().ok().map(Variable::AbilityModifier))
}

/// `(3 from level 9, 4 from level 16)`, in order of level.
fn steps(text: &mut &str) -> Parsed<Vec<(u32, Value)>> {
    let step = separated_pair(value, token("from level"), dec_uint).map(|(value, level)| (level, value));
    let steps = delimited(token("("), separated(1.., step, token(",")), token(")"));
    steps.verify(|steps: &Vec<(u32, Value)>| steps.is_sorted_by(|a, b| a.0 < b.0)).parse_next(text)
}

/// `3` or `1d10+5`. The 2 of `1d8+2d8` or `1d8+2×level` begins the next term.
fn value(text: &mut &str) -> Parsed<Value> {
    let bonus = (one_of(['+', '-']), digit1, not(one_of((TIMES, ['d', '/']))));
    let dice = (digit0, 'd', digit1, opt(bonus));
    (opt(one_of(['+', '-'])), alt((dice.void(), digit1.void()))).take().parse_to().parse_next(text)
}

fn token<'t>(word: &'static str) -> impl Parser<&'t str, &'t str, EmptyError> {
    delimited(space0, word, space0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaces_make_no_difference() {
        for (typed, meant) in [
            ("1d10+level", "1d10 + level"),
            ("1d8+2*level", "1d8 + 2 × level"),
            ("1d8+2d8", "1d8 + 2d8"),
            ("1d4+1 x slot", "1d4+1 × slot"),
            ("level/2 up-1", "level / 2 up - 1"),
            ("-1d4+1", "-1d4+1"),
            ("cha x 2", "cha × 2"),
            ("prof - -2", "prof + 2"),
            ("fire damage+character level", "fire damage + character level"),
            (
                "2(3 from level 9,4 from level 16)+cha(at least 1)",
                "2 (3 from level 9, 4 from level 16) + cha (at least 1)",
            ),
        ] {
            assert_eq!(read(typed).unwrap().to_string(), meant);
            assert_eq!(read(typed), read(meant), "{typed}");
        }
    }

    #[test]
    fn nothing_is_left_over() {
        for typed in ["", "1d", "2 3", "level +", "level / 3", "level / 20", "1d6 levels", "2 (at least)"] {
            assert_eq!(read(typed), None, "{typed}");
        }
    }
}
