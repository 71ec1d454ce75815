//! Growth with caster level, and the `(max …)` that stops it.
//!
//! Books state a maximum in several ways. All of them become a number of steps, which keeps its meaning when terms are
//! added beside it or its dice are doubled.

use itertools::Itertools;

use super::{
    die::Die,
    limits::MAX_LEVEL,
    pool::Pool,
    sum::{Sign, Sum, Term, Value},
};
use crate::lists::Lean;

/// A term counts once for `every` whole levels `after` some level, up to `max_steps` times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scaling {
    pub every: u32,
    pub after: u32,
    pub max_steps: Option<u32>,
}

/// A maximum as it is written.
#[derive(Clone, Debug)]
pub enum Cap {
    /// `(max 1d3+20)`: the term together with those before it.
    Total(Sum),
    /// `(max +20)`: the term alone.
    Added(Sum),
    /// `(max level 10)`.
    Level(u32),
}

impl Scaling {
    pub fn steps(self, level: u32) -> u32 {
        (level.saturating_sub(self.after) / self.every).min(self.max_steps.unwrap_or(u32::MAX))
    }
}

impl Cap {
    /// How many steps of `term` reach this maximum exactly, if any number does.
    pub fn steps(&self, term: &Term, earlier: &[Term]) -> Option<u32> {
        let steps = match self {
            Self::Level(level) => Scaling { max_steps: None, ..term.scaling? }.steps(*level),
            Self::Added(most) => steps_between(&[], most, &term.value)?,
            Self::Total(most) => steps_between(&base(term, earlier), most, &term.value)?,
        };
        (1..=MAX_LEVEL).contains(&steps).then_some(steps)
    }

    /// The plainest way to write the maximum of `term`, if it has one.
    pub fn of(term: &Term, earlier: &[Term]) -> Option<Self> {
        let Scaling { every, after, max_steps } = term.scaling?;
        let most = max_steps?;
        let total = Sum::from(term.value.clone())
            .repeated(most)
            .and_then(|added| Sum { terms: [base(term, earlier), added.terms].concat() }.merged());
        let total = total.ok().map(Self::Total).filter(|cap| cap.steps(term, earlier) == Some(most));
        Some(total.unwrap_or(Self::Level(after + most * every)))
    }
}

/// The earlier terms that count towards a `(max …)` total. None do if the scaled term is subtracted.
fn base(term: &Term, earlier: &[Term]) -> Vec<Term> {
    earlier.iter().filter(|other| term.sign == Sign::Plus && quantity(other).is_some()).cloned().gather()
}

fn steps_between(base: &[Term], most: &Sum, step: &Value) -> Option<u32> {
    let quantities = |sum: Sum| sum.merged().ok()?.terms.iter().map(quantity).collect::<Option<Vec<_>>>();
    let (most, step) = (quantities(most.clone())?, quantities(step.clone().into())?);
    let base = base.iter().filter_map(quantity).gather();

    let mut steps = Vec::new();
    for &(unit, _) in &most {
        let count =
            |of: &[Quantity]| of.iter().filter(|quantity| quantity.0 == unit).map(|quantity| quantity.1).sum::<i64>();
        match (count(&most) - count(&base), count(&step)) {
            (0, 0) => {}
            (room, stride) if stride != 0 && room % stride == 0 => steps.push(room / stride),
            _ => return None,
        }
    }
    steps.into_iter().all_equal_value().ok()?.try_into().ok()
}

/// A number of dice of one kind, or a plain number if there is no die.
type Quantity = (Option<Die>, i64);

fn quantity(term: &Term) -> Option<Quantity> {
    match term.value {
        _ if term.scaling.is_some() => None,
        Value::Pool(Pool { count, die, keep: None }) => Some((Some(die), term.sign.apply(count.into()))),
        _ => Some((None, term.constant()?)),
    }
}

#[cfg(test)]
mod tests {
    use crate::dice::{DiceError, Expr};

    #[track_caller]
    fn check<const N: usize>(text: &str, levels: [u32; N], expected: [&str; N]) {
        let expr: Expr = text.parse().unwrap();
        assert_eq!(levels.map(|level| expr.at_level(level).unwrap().to_string()), expected);
        assert_eq!(expr.to_string().parse(), Ok(expr));
    }

    /// The rows that have units are tested with `Measure`.
    #[test]
    fn the_adnd_table() {
        check("1d4 per level (max 10d4)", [9, 18], ["9d4", "10d4"]);
        check("100 + 1d6 per level", [9, 18], ["100+9d6", "100+18d6"]);
        check("1d6 + 1 per level", [9, 18], ["1d6+9", "1d6+18"]);
        check("1d6 + 1d6 per 3 levels", [9, 18], ["4d6", "7d6"]);
        check("1d6 + 1d6 per level after 10th", [9, 18], ["1d6", "9d6"]);
        check("seven balls + 1 per level", [9, 18], ["16", "25"]);
    }

    #[test]
    fn there_are_no_partial_steps() {
        check("5 + 10 per two levels", [1, 2, 3, 4], ["5", "15", "15", "25"]);
        check("1d6 fire per 2 levels", [0, 1, 2], ["0 fire", "0 fire", "1d6 fire"]);
    }

    #[test]
    fn spellings() {
        for text in ["1d6/level", "1d6 / Level", "1d6/CL", "1d6 per caster level", "2d6/2 levels", "2d6/two levels"] {
            check(text, [4], ["4d6"]);
        }
        check("seven + 1 per level", [4], ["11"]);
        check("one missile per level", [4], ["4"]);
        check("1 missile per level", [4], ["4"]);
        check("5 + 10 for every two levels", [3, 4], ["15", "25"]);
        check("1d6 for each level of experience of the caster (max 3d6)", [2, 4], ["2d6", "3d6"]);
        check("1d6 per level beyond 3rd level", [4], ["1d6"]);
        check("1d6 points of fire damage per caster level (maximum 10d6)", [12], ["10d6 fire"]);
    }

    #[test]
    fn maximums() {
        check("1d3 + 2 per level (max +20)", [3, 15], ["1d3+6", "1d3+20"]);
        check("1d3 + 2 per level (max 1d3+20)", [3, 15], ["1d3+6", "1d3+20"]);
        check("1 + 1 per 2 levels after 1st (max 5)", [1, 2, 3, 9, 20], ["1", "1", "2", "5", "5"]);
        check("1 + 1 per level (max +5)", [20], ["6"]);
        check("2d6 + 1d6 per level (max 5d6)", [20], ["5d6"]);
        check("(1d4+1) per level (max 5d4+5)", [20], ["5d4+5"]);
        check("2d6kh1 per level (max level 2)", [20], ["2d6kh1+2d6kh1"]);
        check("20 - 1 per level (max 5)", [20], ["15"]);
    }

    #[test]
    fn brackets_and_types() {
        check("(1d4+1) per level", [10], ["10d4+10"]);
        check("(1d6 per level)/2", [5], ["5d6/2"]);
        check("1d6*10 per level", [5], ["5d6*10"]);
        check("1d6 fire per level (max 10d6)", [12], ["10d6 fire"]);
        check("1d6 per level (max 10d6) fire", [12], ["10d6 fire"]);
        check("1d6/level fire (max 10d6)", [12], ["10d6 fire"]);
        check("1d6 fire + 1d6 cold per level after 10th", [9, 11], ["1d6 fire", "1d6 fire + 1d6 cold"]);
    }

    #[test]
    fn a_level_cannot_break_the_limits() {
        let at = |text: &str, level| text.parse::<Expr>().unwrap().at_level(level);
        assert_eq!(at("1d6 per level", 1001), Err(DiceError::TooManyDice));
        assert_eq!(at("1000000 per level", u32::MAX), Err(DiceError::TooBig));
        assert_eq!(at("1/0 per level", 1_000_000), Err(DiceError::TooLong));
    }
}
