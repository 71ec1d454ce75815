//! The odds of one pool of dice.

use std::collections::BTreeMap;

use super::{
    budget::Budget,
    distribution::{Distribution, MIN_CHANCE, convolve, raise_to_min_chance},
    keep,
};
use crate::dice::{
    DiceError,
    tree::{
        die::Die,
        pool::{End, Pool},
    },
};

pub fn odds(pool: Pool, budget: &mut Budget) -> Result<Distribution, DiceError> {
    let (count, kept) = (pool.count as usize, pool.kept().0 as usize);
    let (lowest, mut die) = one_die(pool.die, budget)?;
    let chances = if kept == count && pool.die.is_plain() {
        fair_sum(die.len(), count, budget)?
    } else if kept == count {
        weighted_sum(&die, count, budget)?
    } else if keeps_high_scores(pool)? {
        keep::highest(&die, count, kept, budget)?
    } else {
        die.reverse();
        let mut mirrored = keep::highest(&die, count, kept, budget)?;
        mirrored.reverse();
        mirrored
    };
    Ok(Distribution::new(kept as i64 * lowest, chances))
}

/// Dice are kept by their faces, and when low faces are the successes, the lowest dice score the most.
fn keeps_high_scores(pool: Pool) -> Result<bool, DiceError> {
    let scores = (1..=pool.die.sides).map(|face| pool.die.score(face));
    match pool.kept().1 {
        end if scores.clone().is_sorted() => Ok(end == End::High),
        end if scores.rev().is_sorted() => Ok(end == End::Low),
        _ => Err(DiceError::NoExactOdds),
    }
}

/// The lowest total of one die, and the chance of each total from there up to the highest.
fn one_die(die: Die, budget: &mut Budget) -> Result<(i64, Vec<f64>), DiceError> {
    const STEPS_PER_EXPLOSION: usize = 40;
    let (lowest, highest) = die.totals().into_inner();
    let mut chances = budget.table((highest - lowest + 1) as usize)?;
    let fair = 1.0 / f64::from(die.sides);
    if die.is_plain() {
        chances.fill(fair);
        return Ok((lowest, chances));
    }
    let exploding_faces = die.explode.map_or(0, |explode| explode.on.count(die.sides)) as usize;
    // The chance of each total so far, among the dice that have another throw to come.
    let mut unfinished = BTreeMap::from([(0, 1.0)]);
    for explosions in 0..=die.max_explosions() {
        budget.spend([unfinished.len(), die.sides as usize])?;
        budget.spend([unfinished.len(), exploding_faces, STEPS_PER_EXPLOSION])?;
        for (so_far, reached) in std::mem::take(&mut unfinished) {
            for face in 1..=die.sides {
                let chance = reached * if explosions == 0 { first_throw(die, face) } else { fair };
                let total = so_far + die.score_after(explosions, face);
                if die.explodes(face) && explosions < die.max_explosions() {
                    *unfinished.entry(total).or_default() += chance;
                } else {
                    chances[(total - lowest) as usize] += chance;
                }
            }
        }
    }
    while chances.pop_if(|chance| *chance == 0.0).is_some() {}
    let impossible = chances.iter().take_while(|chance| **chance == 0.0).count();
    chances.drain(..impossible);
    Ok((lowest + impossible as i64, chances))
}

/// The chance that a die shows `face` after any reroll.
fn first_throw(die: Die, face: u32) -> f64 {
    let sides = f64::from(die.sides);
    let Some(reroll) = die.reroll else { return 1.0 / sides };
    let (rerolled, stands) = (f64::from(reroll.on.count(die.sides)), f64::from(!die.rerolls(face)));
    if reroll.once { (stands + rerolled / sides) / sides } else { stands / (sides - rerolled) }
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
            after[total] = (window * fair).max(MIN_CHANCE);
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
        raise_to_min_chance(sum);
        std::mem::swap(&mut before, &mut after);
    }
    Ok(before)
}
