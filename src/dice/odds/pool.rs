//! The odds of one pool of dice.

use super::budget::Budget;
use super::distribution::{Distribution, RAREST, convolve, lift_rarest};
use super::keep;
use crate::dice::DiceError;
use crate::dice::pool::{Die, End, Pool};

pub fn odds(pool: Pool, budget: &mut Budget) -> Result<Distribution, DiceError> {
    let (kept, end) = pool.kept();
    let (count, kept) = (pool.count as usize, kept as usize);
    let mut die = one_die(pool.die, budget)?;
    let chances = match end {
        _ if kept == count && pool.die.reroll.is_none() && !pool.die.explodes => fair_sum(die.len(), count, budget)?,
        _ if kept == count => weighted_sum(&die, count, budget)?,
        End::High => keep::highest(&die, count, kept, budget)?,
        End::Low => {
            die.reverse();
            let mut mirrored = keep::highest(&die, count, kept, budget)?;
            mirrored.reverse();
            mirrored
        }
    };
    Ok(Distribution::new(kept as i64, chances))
}

/// The chance of each total of one die, from 1 up.
fn one_die(die: Die, budget: &mut Budget) -> Result<Vec<f64>, DiceError> {
    let mut chances = budget.table(die.highest() as usize)?;
    let (sides, fair) = (die.sides as usize, 1.0 / f64::from(die.sides));
    let rerolled = (1..=die.sides).filter(|&face| die.rerolls(face)).count() as f64 * fair;
    for (face, chance) in (1..=die.sides).zip(&mut chances) {
        *chance = rerolled * fair + if die.rerolls(face) { 0.0 } else { fair };
    }
    // Each explosion spreads the chance of the top face over the next run of totals.
    for start in (sides..chances.len()).step_by(sides) {
        let exploding = std::mem::take(&mut chances[start - 1]);
        chances[start..start + sides].fill(exploding * fair);
    }
    Ok(chances)
}

/// Adds fair dice one at a time, with a sliding window in place of a convolution.
///
/// Only the rising half is worked out, then mirrored: on the way down, subtraction would cancel the tail's digits.
fn fair_sum(sides: usize, count: usize, budget: &mut Budget) -> Result<Vec<f64>, DiceError> {
    let width = |dice: usize| dice * (sides - 1) + 1;
    budget.spend([count, width(count)])?;
    let (mut before, mut after) = (budget.table(width(count))?, budget.table(width(count))?);
    let fair = 1.0 / sides as f64;
    before[0] = 1.0;
    for last in (1..=count).map(|dice| width(dice) - 1) {
        let mut window = 0.0;
        for total in 0..=last / 2 {
            window += before[total] - total.checked_sub(sides).map_or(0.0, |leaving| before[leaving]);
            after[total] = (window * fair).max(RAREST);
            after[last - total] = after[total];
        }
        std::mem::swap(&mut before, &mut after);
    }
    Ok(before)
}

fn weighted_sum(die: &[f64], count: usize, budget: &mut Budget) -> Result<Vec<f64>, DiceError> {
    let width = |dice: usize| dice * (die.len() - 1) + 1;
    budget.spend([count, width(count - 1).div_ceil(2), die.len()])?;
    let (mut before, mut after) = (budget.table(width(count))?, budget.table(width(count))?);
    before[0] = 1.0;
    for dice in 1..=count {
        let sum = &mut after[..width(dice)];
        sum.fill(0.0);
        convolve(&before[..width(dice - 1)], die, sum);
        lift_rarest(sum);
        std::mem::swap(&mut before, &mut after);
    }
    Ok(before)
}
