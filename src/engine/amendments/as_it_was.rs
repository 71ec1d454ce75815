//! An amendment belongs to the moment of its roll: to that turn's uses, and to the shapes and conditions of then.

use std::sync::Arc;

use crate::{
    engine::{Cast, Engine, Resolution, TargetResult},
    lists::Lean,
    model::{
        ActiveCondition, Cause, Combatant, CombatantId, Fight, Health, Life, Moment, Refusal, Sheet,
        effect::{Quantity, Refill},
    },
};

/// Conditions, each with its bearer.
type Borne = Vec<(CombatantId, ActiveCondition)>;

/// A form with hit points of its own, set aside.
struct LaterForm {
    of: CombatantId,
    sheet: Arc<Sheet>,
    health: Health,
}

impl Engine {
    /// Acts with the once-a-turn uses of a cast's turn, and with its targets out of any forms that they have taken since.
    pub(in crate::engine) fn at_the_time_of(
        &mut self,
        mut cast: Box<Cast>,
        act: impl FnOnce(&mut Engine, &mut Cast) -> Result<(), Refusal>,
    ) -> Result<Box<Cast>, Refusal> {
        let forms = self.set_later_forms_aside(cast.resolution().map_or(&[], |done| &done.results))?;
        let ended_after = self.fight.end_of_turn_with(cast.id);
        let has_uses =
            |c: &Combatant| ended_after.is_some_and(|it| c.awaits(Refill::Turn) || c.uses_in_turn(it).is_some());
        let turn = ended_after.unwrap_or_default();
        let present_uses = self.fight.each_mut(has_uses).map(|c| (c.id, c.go_back_to_turn(turn))).gather();
        act(self, &mut cast)?;
        self.fight.each_mut(has_uses).for_each(|c| c.leave_turn(turn));
        for (id, uses) in present_uses {
            self.fight.get_mut(id)?.spent.uses.extend(uses);
        }
        forms.into_iter().try_for_each(|form| self.put_form_back(form)).map(|()| cast)
    }

    fn set_later_forms_aside(&mut self, results: &[TargetResult]) -> Result<Vec<LaterForm>, Refusal> {
        let mut forms = Vec::new();
        let is_a_target = |c: &Combatant| results.iter().any(|it| it.target.id == c.id);
        for of in self.ids_where(|c| c.sheet.beneath.as_ref().is_some_and(|it| it.health.is_some()) && is_a_target(c)) {
            let own = results.iter().filter(|it| it.target.id == of).cloned().gather();
            let (left, shaped) = (conditions_after(&self.fight, &own, of), self.fight.get_mut(of)?);
            let was_held = shaped.sheet.beneath.iter().any(|form| left.iter().any(|it| it.condition == form.condition));
            if own.first().is_some_and(|it| it.adjustments.then.is_some()) && !was_held && !shaped.is_dead() {
                forms.push(LaterForm { of, sheet: shaped.sheet.clone(), health: shaped.health });
                shaped.drop_form();
            }
        }
        Ok(forms)
    }

    /// The form ends if its owner would now have been down before taking it.
    fn put_form_back(&mut self, LaterForm { of, mut sheet, health }: LaterForm) -> Result<(), Refusal> {
        let own = self.fight.get_mut(of)?;
        let Some(beneath) = &mut Sheet::edit(&mut sheet).beneath else { return Ok(()) };
        if own.health.life != Life::Up {
            self.end_conditions(of, |active| active.condition == beneath.condition);
        } else {
            // The amendment may have saved an earlier form, which this one then replaced.
            own.drop_form();
            (beneath.sheet, beneath.health) = (own.sheet.clone(), Some(own.health));
            (own.sheet, own.health) = (sheet, Health { temp: own.health.temp, ..health });
        }
        Ok(())
    }

    /// Those that the two sides of some results, all on one target, have gained since and from something else.
    pub(super) fn gained_since(&self, results: &[TargetResult]) -> Borne {
        let first = results.first().filter(|it| it.adjustments.then.is_some());
        let sides = first.into_iter().flat_map(|it| it.actor.iter().chain([&it.target])).map(|it| it.id).gather();
        let mut gained = Vec::new();
        for bearer in self.fight.those(|c| sides.contains(&c.id)) {
            let left = conditions_after(&self.fight, results, bearer.id);
            let is_new = |it: &&ActiveCondition| !left.iter().any(|old| old.is(it)) && !cant_be_set_aside(bearer, it);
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

    /// Resolves a result again. Of its target's conditions that have `ended`, those that it met count for the roll.
    pub(super) fn resolve_again(
        &mut self,
        cast: &Cast,
        resolution: &mut Resolution,
        at: usize,
        ended: &[ActiveCondition],
    ) -> Result<(), Refusal> {
        let result = &resolution.results[at];
        let (id, target) = (result.target.id, self.fight.get_mut(result.target.id)?);
        let is_over = |met: &&ActiveCondition| ended.iter().any(|it| it.is(met)) && !target.has(&met.condition);
        let (met, present) = (conditions_then(result, id).filter(is_over).cloned().gather(), target.conditions.len());
        target.conditions.extend(met);
        self.roll_outcome(cast, resolution, at)?;
        self.fight.get_mut(id)?.conditions.truncate(present);
        self.apply_outcome(cast, resolution, at)
    }

    /// Has the conditions that a late result or amendment gave run out as if they had been given with the cast.
    pub(in crate::engine) fn catch_up_timers(&mut self, cast: &Cast, before: &Fight) -> Result<(), Refusal> {
        if self.fight.end_of_turn_with(cast.id).is_none() {
            return Ok(());
        }
        let changed = before.differences(&self.fight).filter_map(|(old, new)| Some((old?, new?.id)));
        for (old, id) in changed.map(|(old, id)| (old.conditions.clone(), id)).gather() {
            let (mut conditions, mut over) = (self.fight.get(id)?.conditions.clone(), Vec::new());
            for active in conditions.iter_mut().filter(|active| !old.contains(active)) {
                match (old.iter().find(|it| it.is(active)), &mut active.timer) {
                    (Some(running), timer) => *timer = running.timer,
                    (None, Some(timer)) => {
                        let has_begun = self.fight.has_had_a_turn_since(timer.of, cast.id);
                        let has_ended = timer.turns == 0 || has_begun && timer.tick(Moment::Start);
                        if has_ended || timer.turns == 0 && !self.fight.is_turn_of(timer.of) {
                            over.push(active.clone());
                        }
                    }
                    (None, None) => {}
                }
            }
            self.fight.get_mut(id)?.conditions = conditions;
            self.end_conditions(id, |active| over.contains(active));
        }
        Ok(())
    }
}

fn conditions_then(result: &TargetResult, bearer: CombatantId) -> impl Iterator<Item = &ActiveCondition> {
    let all = result.adjustments.then.iter().flat_map(|then| &then.conditions);
    all.filter(move |(id, _)| *id == bearer).map(|(_, active)| active)
}

/// The conditions that some results, all on one target, left someone with, a failed concentration check included.
pub(super) fn conditions_after(fight: &Fight, results: &[TargetResult], bearer: CombatantId) -> Vec<ActiveCondition> {
    let mut left = results.first().into_iter().flat_map(|first| conditions_then(first, bearer)).cloned().gather();
    for TargetResult { target, receipt, .. } in results {
        receipt.change_conditions(bearer, &mut left);
        let failed = fight.find(target.id).and_then(|target| target.failed_check.as_ref());
        if let Some(failed) = failed.filter(|it| receipt.check_asked_of(target.id) == Some(&it.check)) {
            failed.receipt.change_conditions(bearer, &mut left);
        }
    }
    left
}

/// Whether a form, a maximum, a hold or the like hangs on it, and would end if it were gone even for a moment.
fn cant_be_set_aside(bearer: &Combatant, active: &ActiveCondition) -> bool {
    let switched_on =
        || bearer.features().map(|it| it.effect).find(|it| it.active_condition() == Some(&active.condition));
    let effect = bearer.effect_table().condition(&active.condition).or_else(switched_on);
    matches!(active.cause, Cause::Wounds | Cause::Zone(_))
        || active.grip.is_some()
        || bearer.sheet.beneath.as_ref().is_some_and(|beneath| beneath.condition == active.condition)
        || effect.is_some_and(|it| it.stacks || it.topics().meets(Quantity::MaximumHp.into()))
}
