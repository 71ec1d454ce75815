//! Exact odds for one target, before anything is rolled.

use crate::{
    dice::{DamageType, Distribution},
    engine::resolution::outcome::points,
    model::Combatant,
};

/// The odds of a damage roll, for each type of damage.
pub type DamageOdds = Vec<(Option<DamageType>, Distribution)>;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct TargetOdds {
    /// The chance that it fails its save, or is hit.
    pub fails: f64,
    pub drops: Option<f64>,
    pub damage: f64,
    /// The same, less whatever goes past a drop.
    pub damage_felt: f64,
}

/// One way that an attempt can go.
pub struct Branch<'a> {
    pub chance: f64,
    pub fails: bool,
    pub damage: &'a DamageOdds,
    /// What the target takes of each type.
    pub taken: &'a dyn Fn(Option<DamageType>, u32) -> u32,
}

impl TargetOdds {
    pub fn over(target: &Combatant, branches: &[Branch]) -> TargetOdds {
        let needed = target.sheet.hp.map(|_| target.health.current() + target.health.temp).filter(|needed| *needed > 0);
        let mut target_odds = TargetOdds { drops: needed.map(|_| 0.0), ..TargetOdds::default() };
        for branch in branches.iter().filter(|branch| branch.chance > 0.0) {
            let (mean, short) = branch.weigh(needed.unwrap_or(0));
            let short_mean: f64 = short.iter().map(|(sum, chance)| f64::from(*sum) * chance).sum();
            let short: f64 = short.iter().map(|(_, chance)| chance).sum();
            let felt = needed.map_or(mean, |needed| short_mean + f64::from(needed) * (1.0 - short).max(0.0));
            target_odds.damage_felt += branch.chance * felt;
            target_odds.fails += if branch.fails { branch.chance } else { 0.0 };
            target_odds.damage += branch.chance * mean;
            target_odds.drops = target_odds.drops.map(|drops| drops + branch.chance * (1.0 - short).max(0.0));
        }
        target_odds
    }
}

impl Branch<'_> {
    /// The mean damage, and the chance of each total that falls short of `needed`, from the lowest up.
    fn weigh(&self, needed: u32) -> (f64, Vec<(u32, f64)>) {
        let (mut mean, mut short) = (0.0, vec![(0, 1.0)]);
        for (kind, odds) in self.damage {
            let mut sums: Vec<(u32, f64)> = Vec::with_capacity(32);
            for (rolled, chance) in odds.iter() {
                let taken = (self.taken)(*kind, points(rolled));
                mean += chance * f64::from(taken);
                for (sum, so_far) in short.iter().take_while(|(sum, _)| *sum < needed.saturating_sub(taken)) {
                    let (total, chance) = (sum + taken, so_far * chance);
                    let is_highest = sums.last().is_none_or(|(last, _)| *last < total);
                    match if is_highest { Err(sums.len()) } else { sums.binary_search_by_key(&total, |(own, _)| *own) }
                    {
                        Ok(at) => sums[at].1 += chance,
                        Err(at) => sums.insert(at, (total, chance)),
                    }
                }
            }
            short = sums;
        }
        (mean, short)
    }
}
