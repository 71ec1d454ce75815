//! An amendment belongs to the moment of its roll: to that turn's uses, and to the conditions that held then.

use crate::{
    engine::{Engine, TargetResult},
    lists::Lean,
    model::{
        ActiveCondition, CastId, Cause, Combatant, CombatantId, PastTurn, Refusal,
        effect::{Quantity, Refill},
    },
};

/// Conditions, each with its bearer.
pub(super) type Borne = Vec<(CombatantId, ActiveCondition)>;

impl Engine {
    /// Acts with the once-a-turn uses of a cast's turn, and leaves those of the present turn as they are.
    pub(in crate::engine) fn in_turn_of<T>(
        &mut self,
        cast: CastId,
        act: impl FnOnce(&mut Engine) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let Some(ended_after) = self.fight.end_of_turn_with(cast) else { return act(self) };
        let has_uses = |c: &Combatant| c.awaits(Refill::Turn) || c.uses_in_turn(ended_after).is_some();
        let present = self.fight.each_mut(has_uses).map(|c| (c.id, c.go_back_to_turn(ended_after))).gather();
        let done = act(self)?;
        for spender in self.fight.each_mut(has_uses) {
            spender.history.past_turn = Some(Box::new(PastTurn { ended_after, uses: spender.refill(Refill::Turn) }));
        }
        for (id, uses) in present {
            self.fight.get_mut(id)?.spent.uses.extend(uses);
        }
        Ok(done)
    }

    /// Those that the two sides of some results, all on one target, have gained since and from something else.
    pub(super) fn gained_since(&self, results: &[TargetResult]) -> Borne {
        // A save that waits has not been rolled yet.
        if results.first().is_none_or(|it| it.is_waiting() || it.adjustments.conditions_then.is_none()) {
            return Vec::new();
        }
        let sides = results.iter().flat_map(|it| it.actor.iter().chain([&it.target])).map(|it| it.id).gather();
        let mut gained = Vec::new();
        for bearer in self.fight.those(|c| sides.contains(&c.id)) {
            let left = left_by(results, bearer.id);
            let is_new = |it: &&ActiveCondition| !left.iter().any(|old| old.is(it)) && !holds_something_up(bearer, it);
            gained.extend(bearer.conditions.iter().filter(is_new).map(|it| (bearer.id, it.clone())));
        }
        gained
    }

    /// Acts as if some conditions were not there yet.
    pub(super) fn without_conditions<T>(
        &mut self,
        later: &Borne,
        act: impl FnOnce(&mut Engine) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut aside = Vec::new();
        for (id, active) in later {
            let conditions = &mut self.fight.get_mut(*id)?.conditions;
            aside.extend(conditions.iter().position(|own| own == active).map(|at| (*id, at, conditions.remove(at))));
        }
        let done = act(self)?;
        for (id, at, active) in aside.into_iter().rev() {
            let conditions = &mut self.fight.get_mut(id)?.conditions;
            conditions.retain(|own| !own.is(&active));
            conditions.insert(at.min(conditions.len()), active);
        }
        Ok(done)
    }
}

/// The conditions that some results, all on one target, left someone with.
pub(super) fn left_by(results: &[TargetResult], bearer: CombatantId) -> Vec<ActiveCondition> {
    let then = results.first().into_iter().flat_map(|it| it.adjustments.conditions_then.iter().flatten());
    let own = then.filter(|(id, ..)| *id == bearer);
    let mut left = own.map(|(_, condition, cause)| ActiveCondition::new(condition.clone(), *cause)).gather();
    results.iter().for_each(|result| result.receipt.change_conditions(bearer, &mut left));
    left
}

/// Whether the fight would be settled differently without it, even for a moment.
fn holds_something_up(bearer: &Combatant, active: &ActiveCondition) -> bool {
    let effect = bearer.effect_table().condition(&active.condition);
    let effect = effect
        .or_else(|| bearer.features().map(|it| it.effect).find(|it| it.active_condition() == Some(&active.condition)));
    matches!(active.cause, Cause::Wounds | Cause::Zone(_))
        || active.grip.is_some()
        || bearer.sheet.beneath.as_ref().is_some_and(|beneath| beneath.condition == active.condition)
        || effect.is_some_and(|it| it.stacks || it.topics().meets(Quantity::MaximumHp.into()))
}
