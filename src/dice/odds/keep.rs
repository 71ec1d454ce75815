//! The odds of keeping the highest few of many dice, in polynomial time.
//!
//! Call the lowest kept face the cut. Given the cut and how many dice beat it, those dice are independent, and every
//! other kept die shows the cut itself. So each case is a plain sum, and the cases are added up by their chances.

use super::{
    budget::Budget,
    distribution::{MIN_CHANCE, convolve, raise_to_min_chance},
};
use crate::{dice::DiceError, lists::Lean};

/// The chance of each total of the best `kept` of `count` dice, from the lowest total up.
pub fn highest(die: &[f64], count: usize, kept: usize, budget: &mut Budget) -> Result<Vec<f64>, DiceError> {
    const STEPS_PER_WEIGHT: usize = 20;
    let sides = die.len();
    budget.spend([sides, kept, count - kept + 2, STEPS_PER_WEIGHT])?;
    budget.spend([sides, sides, 4 + sides * kept * (kept - 1) / 6])?;
    let mut chances = budget.table(kept * (sides - 1) + 1)?;
    let binomial = Binomial::up_to(count);

    for (cut, &on) in die.iter().enumerate().filter(|&(_, &on)| on > 0.0) {
        let (under, over) = (die[..cut].iter().sum::<f64>(), die[cut + 1..].iter().sum::<f64>());
        let (beats, trails) = (Trial::new(over, under + on), Trial::new(under, on));
        // The chance that exactly this many dice beat the cut, and no more fall under it than are dropped.
        let weight = |beating: usize| {
            let few_under: f64 = (0..=count - kept).map(|n| binomial.chance(n, count - beating, trails)).sum();
            (binomial.chance(beating, count, beats) * few_under).max(MIN_CHANCE)
        };
        let excess: Vec<f64> = die[cut + 1..].iter().map(|chance| chance / over).collect();

        // Horner's rule, with convolution for multiplication. No die can beat the top face.
        let most_beating = if excess.is_empty() { 0 } else { kept - 1 };
        let mut above_cut = vec![weight(most_beating)];
        for beating in (0..most_beating).rev() {
            let mut next = vec![0.0; above_cut.len() + excess.len()];
            next[0] = weight(beating);
            convolve(&above_cut, &excess, &mut next[1..]);
            raise_to_min_chance(&mut next);
            above_cut = next;
        }
        chances[kept * cut..].iter_mut().zip(above_cut).for_each(|(total, chance)| *total += chance);
    }
    Ok(chances)
}

/// The logarithms of the chances that one trial succeeds and fails.
#[derive(Clone, Copy)]
struct Trial {
    success: f64,
    failure: f64,
}

impl Trial {
    fn new(odds_for: f64, odds_against: f64) -> Self {
        let log_share = |odds: f64| (odds / (odds_for + odds_against)).max(MIN_CHANCE).ln();
        Self { success: log_share(odds_for), failure: log_share(odds_against) }
    }
}

/// Binomial chances by way of logarithms, since the factorial of a thousand dice is far beyond `f64`.
struct Binomial {
    log_factorials: Vec<f64>,
}

impl Binomial {
    fn up_to(trials: usize) -> Self {
        let logs = (0..=trials).scan(0.0, |log, n| {
            *log += (n.max(1) as f64).ln();
            Some(*log)
        });
        Self { log_factorials: logs.gather() }
    }

    fn chance(&self, successes: usize, trials: usize, trial: Trial) -> f64 {
        let failures = trials - successes;
        let ways = self.log_factorials[trials] - self.log_factorials[successes] - self.log_factorials[failures];
        (ways + successes as f64 * trial.success + failures as f64 * trial.failure).exp()
    }
}
