//! What a cast costs its caster.

use std::sync::Arc;

use crate::{
    engine::{Cast, Engine},
    games::Tag,
    lists::Distinct,
    model::{
        Combatant, CombatantId, EventKind, Refusal,
        effect::{Cost, FeatureUse},
    },
};

impl Engine {
    /// What casting costs, whether or not it is countered: the slot, the recharge, any earlier concentration.
    pub(in crate::engine) fn spend(&mut self, cast: &Cast, id: CombatantId) -> Result<(), Refusal> {
        if let Some(level) = cast.cost() {
            self.spend_slot(id, level)?;
        }
        let (action, caster) = (&cast.action, self.fight.get(id)?);
        let feature = action.feature.and_then(|usage| caster.feature(usage.id));
        let is_out_of_turn =
            caster.is_out_of_turn(action.spends.as_deref().or(feature.and_then(|it| it.effect.spends.as_ref())));
        let is_an_attack = action.tagged(Tag::ReplacesAnAttack) && caster.turn.has_action_left();
        let has_own_cost = feature.is_some_and(|it| it.effect.cost.is_some() || !action.is_spell());
        self.note_cost(id, action.cost.or(Some(Cost::Action)).filter(|_| !is_out_of_turn && !has_own_cost))?;
        if is_an_attack {
            self.count_one_attack(id)?;
        }
        if action.concentration && cast.values.repeats.is_none() {
            self.end_concentration(id);
            self.settle_fully()?;
        }
        cast.values.spends.iter().distinct().try_for_each(|feature| self.spend_uses(id, *feature, 1))?;
        self.pay_for(id, action)
    }

    /// A feature that heals by the point, used with no number, gives what its targets lack as far as it can.
    pub(super) fn fit_points(&self, cast: &mut Cast, id: CombatantId, targets: &[CombatantId]) -> Result<(), Refusal> {
        let (caster, Some(usage)) = (self.fight.get(id)?, cast.action.feature.filter(|usage| usage.points.is_none()))
        else {
            return Ok(());
        };
        let Some(feature) = caster.feature(usage.id).filter(|it| it.effect.points && it.effect.heal.is_some()) else {
            return Ok(());
        };
        let lacks = |c: &Combatant| c.sheet.hp.unwrap_or(0).saturating_sub(c.health.current());
        let lacking: u32 = targets.iter().filter_map(|id| self.fight.find(*id)).map(lacks).sum();
        let can_pay =
            |points: &u8| caster.check_uses(feature.counter(), feature.effect.spends.as_ref(), *points).is_ok();
        let usage = FeatureUse { points: (1..=lacking.clamp(1, u8::MAX.into()) as u8).rev().find(can_pay), ..usage };
        let action = Arc::make_mut(&mut cast.action);
        (action.heal, action.feature) = (feature.action(usage.into())?.and_then(|action| action.heal), Some(usage));
        Ok(())
    }

    pub(in crate::engine) fn spend_slot(&mut self, id: CombatantId, level: u8) -> Result<(), Refusal> {
        if let Some(left @ 1..) = self.fight.get(id)?.slots_at(level) {
            self.fight.get_mut(id)?.spent.slots[usize::from(level) - 1] += 1;
            self.tell(id, EventKind::SlotsLeft { level, left: left - 1 });
        }
        Ok(())
    }
}
