//! Exact odds for one target, before anything is rolled.

use std::collections::BTreeMap;

use super::blow::points;
use crate::{
    dice::{DamageType, Distribution},
    fight::Combatant,
};

/// The odds of a damage roll, for each type of damage.
pub type Spread = Vec<(Option<DamageType>, Distribution)>;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Forecast {
    /// The chance that it fails its save, or is hit.
    pub fails: f64,
    pub drops: Option<f64>,
    pub damage: f64,
}

/// One way that a blow can go.
pub struct Branch<'a> {
    pub chance: f64,
    pub fails: bool,
    pub damage: &'a Spread,
    /// What the target takes of each type.
    pub taken: &'a dyn Fn(Option<DamageType>, u32) -> u32,
}

impl Forecast {
    pub fn over(target: &Combatant, branches: &[Branch]) -> Forecast {
        let needed = target.sheet.hp.map(|_| target.health.current() + target.health.temp).filter(|needed| *needed > 0);
        let mut forecast = Forecast { drops: needed.map(|_| 0.0), ..Forecast::default() };
        for branch in branches.iter().filter(|branch| branch.chance > 0.0) {
            let (mean, short) = branch.weigh(needed.unwrap_or(0));
            forecast.fails += if branch.fails { branch.chance } else { 0.0 };
            forecast.damage += branch.chance * mean;
            forecast.drops = forecast.drops.map(|drops| drops + branch.chance * (1.0 - short).max(0.0));
        }
        forecast
    }
}

impl Branch<'_> {
    /// The mean damage, and the chance that it falls short of `needed`.
    fn weigh(&self, needed: u32) -> (f64, f64) {
        let mut mean = 0.0;
        let mut short = BTreeMap::from([(0, 1.0)]);
        for (kind, odds) in self.damage {
            let mut sums = BTreeMap::new();
            for (rolled, chance) in odds.iter() {
                let taken = (self.taken)(*kind, points(rolled));
                mean += chance * f64::from(taken);
                for (sum, so_far) in short.range(..needed.saturating_sub(taken)) {
                    *sums.entry(sum + taken).or_insert(0.0) += so_far * chance;
                }
            }
            short = sums;
        }
        (mean, short.values().sum())
    }
}
