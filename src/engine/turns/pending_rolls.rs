//! Rolls that the rules call for: concentration, repeated saves and death saves.

use crate::{
    engine::{Adjustments, D20Roll, DamageSource, Engine, RollContext, resolution::outcome::parts},
    model::{
        ActiveCondition, Cause, CombatantId, EventKind, FailedConcentration, PendingRoll, Receipt, Refusal, RollDetail,
        Rolls, Test, Timer,
    },
};

/// Enough for any round; it bounds what an absent player can pile up.
const MOST_OWED: usize = 20;

impl Engine {
    /// Rolls now, or leaves the roll to whoever the table's `rolls` setting says.
    pub(in crate::engine) fn owe(&mut self, id: CombatantId, mut owed: PendingRoll) -> Result<(), Refusal> {
        let rolls = self.fight.scene.settings.rolls;
        let debtor = self.fight.get(id)?;
        match rolls {
            // Only the bot counts death saves, so a table's own roll has to be entered.
            Rolls::Table if owed != PendingRoll::Death || debtor.player.is_none() => {
                self.tell(id, EventKind::Due(owed))
            }
            Rolls::Ask | Rolls::Table if debtor.player.is_some() && debtor.owed.len() < MOST_OWED => {
                if let PendingRoll::Concentration { ticket, .. } = &mut owed {
                    *ticket = self.fight.next_id();
                }
                self.fight.get_mut(id)?.owed.push(owed.clone());
                self.tell(id, EventKind::Owes(owed));
            }
            _ => self.roll_pending(id, owed, &Adjustments::default())?,
        }
        Ok(())
    }

    /// Makes the oldest roll that a combatant owes.
    pub(crate) fn roll_next_pending(&mut self, id: CombatantId, adjustments: &Adjustments) -> Result<(), Refusal> {
        let debtor = self.fight.get(id)?;
        match debtor.owed.first().cloned() {
            None => Err(Refusal::NothingOwed(debtor.name.clone())),
            Some(check @ PendingRoll::Concentration { dc, .. }) => {
                let test = self.game().concentration_save(&self.fight, debtor, dc);
                let tested = test.roll_with(adjustments, self.dice.on("owed"));
                self.close_check(id, check, tested.total, test.working(Some(&tested)))
            }
            Some(owed) => {
                self.fight.get_mut(id)?.owed.remove(0);
                self.roll_pending(id, owed, adjustments)
            }
        }
    }

    /// Settles a concentration check that was waiting. A failure gets a receipt, as the result's is already stored.
    pub(in crate::engine) fn close_check(
        &mut self,
        id: CombatantId,
        check: PendingRoll,
        total: i32,
        working: Vec<RollDetail>,
    ) -> Result<(), Refusal> {
        let before = self.fight.clone();
        let passed = matches!(check, PendingRoll::Concentration { dc, .. } if total >= dc);
        self.fight.get_mut(id)?.owed.retain(|owed| *owed != check);
        self.tell(id, EventKind::Rolled { owed: check.clone(), working, passed });
        if !passed {
            self.end_concentration(id);
            self.settle_fully()?;
            let receipt = Receipt::between(&before, &self.fight);
            self.fight.get_mut(id)?.failed_check = Some(Box::new(FailedConcentration { check, total, receipt }));
        }
        Ok(())
    }

    fn roll_pending(&mut self, id: CombatantId, owed: PendingRoll, adjustments: &Adjustments) -> Result<(), Refusal> {
        let (game, debtor) = (self.game(), self.fight.get(id)?);
        match &owed {
            PendingRoll::Concentration { dc, .. } => {
                let test = self.game().concentration_save(&self.fight, debtor, *dc);
                if !self.attempt(id, &owed, &test, adjustments) {
                    self.end_concentration(id);
                }
            }
            PendingRoll::Repeat { condition, cause } => {
                let active = debtor.conditions.iter().find(|e| e.condition == *condition && e.cause == *cause);
                let Some(repeat) = active.and_then(|active| active.repeat.clone()) else { return Ok(()) };
                let source = DamageSource { magical: repeat.magical, from_spell: repeat.magical };
                let context = RollContext {
                    magical: repeat.magical,
                    against: Some(condition),
                    ..RollContext::plain(&self.fight)
                };
                let (test, dealer) =
                    (game.test(&context, debtor, Test::Save(repeat.save), repeat.dc), active.and_then(|it| it.source));
                let goes_with_it = |active: &ActiveCondition| {
                    active.cause == *cause
                        && active.repeat.is_some()
                        && (*cause != Cause::Direct || active.condition == *condition)
                };
                if self.attempt(id, &owed, &test, adjustments) {
                    let passes_left = |active: &ActiveCondition| {
                        active.repeat.as_ref()?.worsens.as_ref()?.passes.filter(|left| *left > 1)
                    };
                    self.end_conditions(id, |active| goes_with_it(active) && passes_left(active).is_none());
                    let counting = self.fight.get_mut(id)?.conditions.iter_mut().filter(|active| goes_with_it(active));
                    counting
                        .filter_map(|active| active.repeat.as_mut()?.worsens.as_mut()?.passes.as_mut())
                        .for_each(|left| *left -= 1);
                    // It outlasts any concentration.
                    let cause = if let Cause::Concentration(cast) = *cause { Cause::Cast(cast) } else { *cause };
                    return self.give_immunity(id, repeat.immunity.map(|label| *label), dealer, cause);
                }
                if let Some(damage) = repeat.damage {
                    let roll = damage.roll(&mut self.dice)?;
                    self.take_damage(id, parts(&roll), source, dealer)?;
                }
                self.worsen(id, goes_with_it)?;
            }
            PendingRoll::Death => {
                if let Some((health, working, passed)) =
                    game.death_save(&self.fight, debtor, adjustments, &mut self.dice)
                {
                    self.tell(id, EventKind::Rolled { owed, working, passed });
                    self.set_health(id, health)?;
                }
            }
        }
        Ok(())
    }

    /// Counts a failed save against conditions that turn into worse ones.
    fn worsen(&mut self, id: CombatantId, is_it: impl Fn(&ActiveCondition) -> bool) -> Result<(), Refusal> {
        let mut turned = None;
        for active in self.fight.get_mut(id)?.conditions.iter_mut().filter(|active| is_it(active)) {
            if let Some(worsens) = active.repeat.as_mut().and_then(|repeat| repeat.worsens.as_mut()) {
                worsens.after = worsens.after.saturating_sub(1);
                turned = Some(worsens.clone()).filter(|it| it.after == 0).map(|it| (it, active.clone()));
            }
        }
        let Some((worsens, old)) = turned else { return Ok(()) };
        let conditions = &mut self.fight.get_mut(id)?.conditions;
        conditions.retain(|active| !is_it(active) || worsens.to.is_empty());
        conditions.iter_mut().filter(|active| is_it(active)).for_each(|active| active.repeat = None);
        let timer = worsens.rounds.map(|rounds| Timer::rounds(id, rounds));
        let worse = |condition| ActiveCondition { condition, timer, repeat: None, grip: None, ..old.clone() };
        worsens.to.into_iter().try_for_each(|condition| self.give_condition(id, worse(condition)))
    }

    fn attempt(&mut self, id: CombatantId, owed: &PendingRoll, test: &D20Roll, adjustments: &Adjustments) -> bool {
        let (passed, working) = test.save(adjustments, self.dice.on("owed"));
        self.tell(id, EventKind::Rolled { owed: owed.clone(), working, passed });
        passed
    }
}
