//! The exact odds of one attempt.

use super::{
    attack,
    rolls::{self, Rolls},
};
use crate::{
    engine::{Branch, DamageOdds, TargetOdds},
    games::{Tag, classic::Resistance},
};

/// One way in which an attempt that lands can go on.
struct Way {
    chance: f64,
    passed: bool,
    multiplier: u32,
}

impl Rolls<'_> {
    /// None where the answer depends on who else is a target, or on more than one roll of damage.
    pub fn target_odds(&self, listed: &DamageOdds) -> Option<TargetOdds> {
        let attempt = self.plan.attempt;
        let (action, target) = (attempt.action, attempt.target);
        if self.plan.barred.is_some() || !action.can_affect(target) || rolls::mends(attempt) {
            return Some(TargetOdds::over(target, &[]));
        }
        let is_entangled = action.darts.is_some() || action.pool.is_some() || action.is_chain();
        let has_limits = action.tags.iter().any(|tag| matches!(tag, Tag::Tier(_) | Tag::LeavesOneHp));
        if is_entangled || has_limits || action.rider.is_some() {
            return None;
        }
        let mut all = TargetOdds::over(target, &[]);
        for Way { chance, passed, multiplier } in self.ways().filter(|way| way.chance > 0.0) {
            let odds = match self.damage.dice(passed, multiplier).ok()? {
                _ if action.tagged(Tag::Slays) && !passed => {
                    let left = f64::from(target.health.current());
                    TargetOdds { fails: 1.0, drops: Some(1.0), damage: left, damage_felt: left }
                }
                dice => {
                    let own = dice.as_ref().filter(|dice| Some(*dice) != action.damage.as_ref());
                    let own = own.map(|dice| dice.odds_by_type()).transpose().ok()?;
                    let (steps, damage) = (self.damage.steps(passed), own.as_ref().unwrap_or(listed));
                    let taken = |kind, amount| steps.taken(kind, self.damage.at_least_one(kind, amount));
                    TargetOdds::over(target, &[Branch { chance: 1.0, fails: !passed, damage, taken: &taken }])
                }
            };
            all.fails += chance * odds.fails;
            all.damage += chance * odds.damage;
            all.damage_felt += chance * odds.damage_felt;
            all.drops = all.drops.map(|drops| drops + chance * odds.drops.unwrap_or(0.0));
        }
        Some(all)
    }

    fn ways(&self) -> impl Iterator<Item = Way> {
        let plan = &self.plan;
        let unhindered: f64 = self.miss_chances.iter().map(|(percent, _)| f64::from(100 - percent) / 100.0).product();
        let arrives = plan.resistance.as_ref().map_or(1.0, Resistance::chance_to_overcome) * unhindered
            / f64::from(self.decoys + 1);
        let test = plan.attack.as_ref().map(|attack| &attack.test);
        let hits = test.map_or(1.0, |test| test.chance());
        let critical = attack::critical(plan.attempt).zip(test.filter(|test| test.certain.is_none()));
        let (crits, multiplier) = critical.map_or((0.0, 1), |(critical, test)| {
            let threatens: f64 = (critical.threatens_from..=20).map(|face| test.chance_on(face)).sum();
            (threatens * hits, critical.multiplier)
        });
        let passes = plan.save.as_ref().map_or(0.0, |save| save.test.chance());
        [(hits - crits, 1), (crits, multiplier)].into_iter().flat_map(move |(lands, multiplier)| {
            [(1.0 - passes, false), (passes, true)].map(|(share, passed)| Way {
                chance: arrives * lands * share,
                passed,
                multiplier,
            })
        })
    }
}
