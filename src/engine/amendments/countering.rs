//! Taking back a spell that has been countered.

use crate::{
    engine::{Cast, Engine, RollAnswer, Stage, TargetResult},
    lists::Lean,
    model::{CastId, CombatantId, EventKind, Refusal},
};

impl Engine {
    /// Takes back every effect of a cast's own spell, or of one that answered it. `later` holds the casts since, which
    /// may have used the spell again, or been changed by a lasting answer.
    pub(in crate::engine) fn counter(
        &mut self,
        cast: &mut Cast,
        spell: CastId,
        later: &mut [Cast],
    ) -> Result<(), Refusal> {
        if spell == cast.id {
            let mut repeats = later.iter_mut().rev().filter(|it| it.values.repeats == Some(spell));
            repeats.try_for_each(|repeat| self.void(repeat))?;
            return self.take_back_cast(cast);
        }
        cast.counterable(spell)?;
        let answer = cast.answers().find(|it| it.was_cast_as(spell)).cloned().ok_or(Refusal::Countered)?;
        self.tell(answer.by, EventKind::Countered(answer.effect.name.to_string()));
        self.end_conditions(answer.by, |active| Some(&active.condition) == answer.effect.active_condition());
        if self.fight.get(answer.by)?.concentration.as_ref().is_some_and(|held| held.name.id == answer.effect.name.id) {
            self.end_concentration(answer.by);
        }
        let covered = later.iter_mut().filter_map(|cast| withdraw(cast, spell)).count();
        self.before_later_results(
            later,
            answer.by,
            |_| covered > 0,
            |engine| engine.resolve_without(cast, spell, &answer),
        )?;
        self.return_slot(answer.by, answer.casting.filter(|it| it.took_a_slot).map(|it| it.level)).map(drop)
    }

    pub(crate) fn take_back_cast(&mut self, cast: &mut Cast) -> Result<(), Refusal> {
        cast.counterable(cast.id)?;
        self.void(cast)
    }

    fn void(&mut self, cast: &mut Cast) -> Result<(), Refusal> {
        let mut resolution = cast.amendable()?.clone();
        for result in resolution.results.iter_mut().rev() {
            self.take_back(result);
            self.refund(result.target.id, result.adjustments.ruling);
            if result.outcome.as_ref().is_some_and(|outcome| outcome.defended) {
                self.fight.scene.order.undo_defence(result.target.id);
            }
        }
        let healing = self.game().healing();
        std::mem::take(&mut resolution.receipt).take_back(&mut self.fight, healing);
        self.end_cast(cast.id);
        if let Some(caster) = cast.caster_id()
            && self.return_slot(caster, resolution.slot_spent)?
        {
            resolution.slot_spent = None;
        }
        self.settle();
        resolution.countered = true;
        cast.stage = Stage::Resolved(Box::new(resolution));
        cast.note_waiting_saves(&mut self.fight);
        Ok(())
    }

    /// Resolves again, without an answer, the results that had it and those that followed them on the same target.
    fn resolve_without(&mut self, cast: &mut Cast, spell: CastId, answer: &RollAnswer) -> Result<(), Refusal> {
        let first = withdraw(cast, spell).ok_or(Refusal::Countered)?;
        let mut resolution = cast.amendable()?.clone();
        let results = &resolution.results;
        let again = (first..results.len()).filter(|at| results[*at].target.id == results[first].target.id).gather();
        self.replay(cast, &mut resolution, &again, answer.has_triggers())?;
        cast.stage = Stage::Resolved(Box::new(resolution));
        Ok(())
    }

    /// What the casting cost stays spent, unless the game gives the slot back. Returns whether it has.
    fn return_slot(&mut self, caster: CombatantId, slot: Option<u8>) -> Result<bool, Refusal> {
        let returns = self.game().countered_slot_returns() && self.fight.find(caster).is_some();
        let Some(level @ 1..) = slot.filter(|_| returns) else { return Ok(false) };
        let spent = &mut self.fight.get_mut(caster)?.spent.slots[usize::from(level) - 1];
        *spent = spent.saturating_sub(1);
        self.tell_slots(caster).map(|()| true)
    }
}

/// Takes an answer off the results that have it, and returns the first of them.
fn withdraw(cast: &mut Cast, spell: CastId) -> Option<usize> {
    let (Stage::Resolved(resolution), mut first) = (&mut cast.stage, None) else { return None };
    for (at, TargetResult { adjustments, .. }) in resolution.results.iter_mut().enumerate() {
        for answer in adjustments.answers.extract_if(.., |it| it.was_cast_as(spell)) {
            adjustments.countered.push((answer.by, answer.effect.name.id));
            first = first.or(Some(at));
        }
    }
    first
}
