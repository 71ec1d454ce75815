//! Exact odds for an expression, worked out without sampling.

mod budget;
mod distribution;
mod keep;
mod pool;

use self::budget::Budget;
pub use self::distribution::Distribution;
use super::tree::pool::Pool;
use super::tree::sum::{Sign, Sum, Term, Value};
use super::{DamageType, DiceError, Expr};

impl Expr {
    /// The chance of each total.
    pub fn odds(&self) -> Result<Distribution, DiceError> {
        let budget = &mut Budget::new();
        let parts = self.odds_of_parts(budget)?;
        added(parts.into_iter().map(|(_, odds)| odds), budget)
    }

    /// The average total.
    pub fn mean(&self) -> Result<f64, DiceError> {
        let of_term = |term: &Term| match term.value {
            Value::Number(number) => Some(term.sign.apply(number) as f64),
            Value::Pool(Pool { count, die, keep: None }) if die.is_plain() => {
                Some(term.sign.apply(i64::from(count) * i64::from(die.sides + 1)) as f64 / 2.0)
            }
            _ => None,
        };
        let terms = self.parts().iter().flat_map(|part| &part.sum.terms);
        match terms.map(of_term).sum::<Option<f64>>().filter(|_| !self.scales()) {
            Some(mean) => Ok(mean),
            None => Ok(self.odds()?.mean()),
        }
    }

    /// The odds of each damage type, in the order of a roll's parts. They are independent of each other.
    pub fn odds_by_type(&self) -> Result<Vec<(Option<DamageType>, Distribution)>, DiceError> {
        self.odds_of_parts(&mut Budget::new())
    }

    fn odds_of_parts(&self, budget: &mut Budget) -> Result<Vec<(Option<DamageType>, Distribution)>, DiceError> {
        if self.scales() {
            return Err(DiceError::NeedsLevel);
        }
        self.parts().iter().map(|part| Ok((part.kind, of_sum(&part.sum, budget)?))).collect()
    }
}

fn of_sum(sum: &Sum, budget: &mut Budget) -> Result<Distribution, DiceError> {
    let mut total: Option<Distribution> = None;
    for term in &sum.terms {
        total = Some(match (total, &term.value) {
            (Some(total), Value::Number(number)) => total.shifted(term.sign.apply(*number)),
            (total, value) => {
                let odds = of_value(value, budget)?;
                added(total.into_iter().chain([if term.sign == Sign::Minus { odds.negated() } else { odds }]), budget)?
            }
        });
    }
    Ok(total.unwrap_or_else(|| Distribution::certain(0)))
}

fn of_value(value: &Value, budget: &mut Budget) -> Result<Distribution, DiceError> {
    match value {
        Value::Number(number) => Ok(Distribution::certain(*number)),
        Value::Pool(dice) => pool::odds(*dice, budget),
        Value::Bracket(sum) => of_sum(sum, budget),
        Value::Product(first, rest) => rest.iter().try_fold(of_value(first, budget)?, |left, (operator, right)| {
            left.combined(*operator, &of_value(right, budget)?, budget)
        }),
    }
}

fn added(addends: impl IntoIterator<Item = Distribution>, budget: &mut Budget) -> Result<Distribution, DiceError> {
    let mut addends = addends.into_iter();
    let first = addends.next().unwrap_or_else(|| Distribution::certain(0));
    addends.try_fold(first, |total, next| total.plus(&next, budget))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn odds(text: &str) -> Result<Distribution, DiceError> {
        text.parse::<Expr>().unwrap().odds()
    }

    #[track_caller]
    fn check(text: &str, range: [i64; 2], mean: f64) {
        let odds = odds(text).unwrap();
        assert_eq!([odds.min(), odds.max()], range);
        assert!((odds.mean() - mean).abs() < 1e-6, "the mean is {}", odds.mean());
        assert!((odds.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-9);
    }

    #[test]
    fn known_means() {
        check("7", [7, 7], 7.0);
        check("8d6 fire + 1d4 cold", [9, 52], 30.5);
        check("1d4-1d6", [-5, 3], -1.0);
        check("2d20kh1", [1, 20], 13.825);
        check("2d20kl1", [1, 20], 7.175);
        check("4d6dl1", [3, 18], 15869.0 / 1296.0);
        check("2d6ro<3", [2, 12], 25.0 / 3.0);
        check("1d6!", [1, 126], 4.2);
        check("1d6!p", [1, 106], 4.0);
        check("1d6/2", [0, 3], 1.5);
        check("2d6rr<3", [6, 12], 9.0);
        check("8d6mi2", [16, 48], 88.0 / 3.0);
        check("10d10>7", [0, 10], 4.0);
        check("6d10 t7 f1", [-6, 6], 1.8);
        check("3d10 t8 ie10", [0, 63], 1.0);
        check("4dF", [-4, 4], 0.0);
    }

    #[test]
    fn the_rarest_totals_are_not_lost() {
        check("1000d6", [1000, 6000], 3500.0);
        check("1000d6*2", [2000, 12000], 7000.0);
        check("1000d6kh3", [3, 18], 18.0);
        check("1000d2dl1", [999, 1998], 1499.0);
        assert!((odds("100d6").unwrap().at_least(600) * 6f64.powi(100) - 1.0).abs() < 1e-9);
    }

    #[test]
    fn reaching_a_number() {
        let d4 = odds("1d4").unwrap();
        assert_eq!([i64::MIN, 1, 2, 4, 5, i64::MAX].map(|mark| d4.at_least(mark)), [1.0, 1.0, 0.75, 0.25, 0.0, 0.0]);
    }

    #[test]
    fn impossible_totals_are_left_out() {
        assert_eq!(odds("1d2*10").unwrap().iter().collect::<Vec<_>>(), [(10, 0.5), (20, 0.5)]);
        check("6/(1d2*2-3)", [-6, 6], 0.0);
    }

    #[test]
    fn types_are_apart() {
        let parts = "2d6 fire + 3".parse::<Expr>().unwrap().odds_by_type().unwrap();
        assert_eq!(parts, [(Some(DamageType::Fire), odds("2d6").unwrap()), (None, odds("3").unwrap())]);
    }

    #[test]
    fn refusals() {
        for text in ["1000d1000", "500d100kh250", "1000d100!", "1d1000000!", "1d30000*1d30000", "2d1000000kh1"] {
            assert_eq!(odds(text), Err(DiceError::TooLargeForOdds), "{text}");
        }
        assert_eq!(odds("5d10kh3cs=5"), Err(DiceError::NoExactOdds));
        assert_eq!(odds("1d6 per level"), Err(DiceError::NeedsLevel));
        assert_eq!(odds("6/(1d2-1)"), Err(DiceError::DivisionByZero));
    }
}
