//! The chance of each total, and arithmetic on independent totals.

use itertools::Itertools;

use super::budget::Budget;
use crate::dice::{DiceError, tree::sum::Operator};

/// No possible total gets a smaller chance than this. The product of two is still a normal `f64`, so the rarest totals
/// of `1000d6` neither vanish nor slow the arithmetic down.
pub const MIN_CHANCE: f64 = 1e-150;

/// The exact odds of a roll, to the precision of `f64`.
///
/// A die explodes at most 20 times, here as when it is rolled.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    min: i64,
    /// The chance of `min`, of `min + 1`, and so on. The first and the last are never zero.
    chances: Vec<f64>,
}

impl Distribution {
    pub fn min(&self) -> i64 {
        self.min
    }

    pub fn max(&self) -> i64 {
        self.min + self.chances.len() as i64 - 1
    }

    pub fn mean(&self) -> f64 {
        self.iter().map(|(total, chance)| total as f64 * chance).sum()
    }

    /// The chance of `total` or more.
    pub fn at_least(&self, total: i64) -> f64 {
        if total <= self.min {
            return 1.0;
        }
        let below = usize::try_from(total.abs_diff(self.min)).unwrap_or(usize::MAX);
        self.chances.iter().skip(below).fold(0.0, |sum, chance| sum + chance).min(1.0)
    }

    /// Each possible total with its chance, from the lowest up.
    pub fn iter(&self) -> impl Iterator<Item = (i64, f64)> {
        (self.min..).zip(self.chances.iter().copied()).filter(|&(_, chance)| chance > 0.0)
    }

    pub(super) fn new(min: i64, mut chances: Vec<f64>) -> Self {
        raise_to_min_chance(&mut chances);
        Self { min, chances }
    }

    pub(super) fn certain(total: i64) -> Self {
        Self { min: total, chances: vec![1.0] }
    }

    pub(super) fn shifted(self, by: i64) -> Self {
        Self { min: self.min + by, ..self }
    }

    pub(super) fn negated(mut self) -> Self {
        self.chances.reverse();
        Self { min: -self.max(), ..self }
    }

    pub(super) fn plus(&self, other: &Self, budget: &mut Budget) -> Result<Self, DiceError> {
        budget.spend([self.chances.len(), other.chances.len()])?;
        let mut chances = budget.table(self.chances.len() + other.chances.len() - 1)?;
        convolve(&self.chances, &other.chances, &mut chances);
        Ok(Self::new(self.min + other.min, chances))
    }

    pub(super) fn combined(&self, operator: Operator, other: &Self, budget: &mut Budget) -> Result<Self, DiceError> {
        const STEPS_PER_PAIR: usize = 10;
        budget.spend([self.chances.len(), other.chances.len(), STEPS_PER_PAIR])?;
        // For any one right-hand side the result only rises or only falls, so its extremes are at the ends.
        let (mut min, mut max) = (i64::MAX, i64::MIN);
        for ((right, _), left) in other.iter().cartesian_product([self.min, self.max()]) {
            let total = operator.apply(left, right)?;
            (min, max) = (min.min(total), max.max(total));
        }
        let mut chances = budget.table((max - min + 1) as usize)?;
        for (left, left_chance) in self.iter() {
            for (right, right_chance) in other.iter() {
                chances[(operator.apply(left, right)? - min) as usize] += left_chance * right_chance;
            }
        }
        Ok(Self::new(min, chances))
    }
}

/// Adds to `sum` the chances of the sum of two independent totals.
pub fn convolve(a: &[f64], b: &[f64], sum: &mut [f64]) {
    // The long one goes in the inner loop, which the compiler vectorises.
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    for (offset, &weight) in short.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
        for (slot, chance) in sum[offset..].iter_mut().zip(long) {
            *slot += weight * chance;
        }
    }
}

/// Keeps a possible total from being rounded down to an impossible one.
pub fn raise_to_min_chance(chances: &mut [f64]) {
    for chance in chances {
        *chance = if *chance > 0.0 { chance.max(MIN_CHANCE) } else { 0.0 };
    }
}
