//! The exact odds of one attempt.

use super::rolls::Rolls;
use crate::{
    engine::{Branch, DamageOdds, TargetOdds},
    games::{Tag, classic::Resistance},
};

impl Rolls<'_> {
    /// None where the answer depends on who else is a target, or on more than one roll of damage.
    pub fn target_odds(&self, listed: &DamageOdds) -> Option<TargetOdds> {
        let (plan, attempt) = (&self.plan, self.plan.attempt);
        let (action, target) = (attempt.action, attempt.target);
        if self.barred.is_some() || !action.can_affect(target) || !attempt.context().action_allows(&action.requires) {
            return Some(TargetOdds::over(target, &[]));
        }
        let is_entangled = action.darts.is_some() || action.pool.is_some() || action.is_chain();
        let has_steps = action.tags.iter().any(|tag| match tag {
            Tag::RiderOn(_) => self.slays || action.save.is_some(),
            tag => matches!(tag, Tag::Tier(_) | Tag::HpTier(_) | Tag::LeavesHp(_) | Tag::SavePenaltyByTargets(_)),
        });
        if is_entangled || has_steps || action.rider.is_some() || !action.one_of.is_empty() {
            return None;
        }
        let own = self.own_damage.as_ref().map(|dice| dice.odds_by_type()).transpose().ok()?;
        let nothing = DamageOdds::new();
        let damage = if self.deals_damage() { own.as_ref().unwrap_or(listed) } else { &nothing };

        let lands = self.ward.as_ref().map_or(1.0, |(_, save)| save.test.chance())
            * plan.resistance.as_ref().map_or(1.0, Resistance::chance_to_overcome)
            * plan.attack.as_ref().map_or(1.0, |attack| attack.test.chance())
            / f64::from(self.decoys + 1);
        let passes = plan.save.as_ref().map_or(0.0, |save| save.test.chance());
        let fails = lands * (1.0 - passes);
        let dies = if self.slays && self.spared.is_none() { fails } else { 0.0 };
        let [failed, passed] = [false, true].map(|passed| {
            let steps = self.steps_after(passed && plan.attack.is_none());
            move |kind, amount: u32| steps.taken(kind, amount.max(self.least()))
        });
        let branches = [
            Branch { chance: fails - dies, fails: true, damage, taken: &failed },
            Branch { chance: lands * passes, fails: false, damage, taken: &passed },
        ];
        let mut odds = TargetOdds::over(target, &branches);
        if dies > 0.0 {
            let lost = dies * f64::from(target.health.current());
            (odds.fails, odds.damage, odds.damage_felt) = (fails, odds.damage + lost, odds.damage_felt + lost);
            odds.drops = Some(odds.drops.unwrap_or(0.0) + dies);
        }
        Some(odds)
    }
}
