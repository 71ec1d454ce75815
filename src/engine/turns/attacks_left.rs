//! How far a combatant has come with its Attack action.

use crate::{
    engine::{Cast, Engine, LeftOver, Occasion, Stage, TargetResult},
    model::{Action, CombatantId, Life, Refusal, effect::Cost},
};

impl Engine {
    /// A blow that was not made, as its target had fallen, stays in an unfinished action, and is not left over as well.
    pub(in crate::engine) fn count_blows(&mut self, cast: &mut Cast) -> Result<(), Refusal> {
        let Stage::Resolved(done) = &mut cast.stage else { return Ok(()) };
        let unrolled = done.unrolled;
        let counts = |it: &&TargetResult| {
            it.weapon.as_ref().is_some_and(|weapon| weapon.cost.is_none())
                && !it.adjustments.opportunity
                && (unrolled || it.outcome.is_some())
        };
        for own in done.results.chunk_by_mut(|a, b| a.actor == b.actor) {
            let Some((id, weapon)) = own[0].actor.as_ref().map(|it| it.id).zip(own[0].weapon.as_ref()) else {
                continue;
            };
            let made = own.iter().filter(counts).count() as u32;
            self.count_attacks(id, weapon, |so_far, _| so_far + made)?;
            if self.fight.get(id)?.turn.attacks > 0 {
                own.iter_mut().for_each(|blow| blow.adjustments.left_over = None);
            }
        }
        Ok(())
    }

    /// For what takes the place of one attack, as a shove does.
    pub(in crate::engine) fn count_one_attack(&mut self, id: CombatantId) -> Result<(), Refusal> {
        let weapon = self.fight.get(id)?.melee_weapon().cloned();
        weapon.map_or(Ok(()), |weapon| self.count_attacks(id, &weapon, |so_far, _| so_far + 1))
    }

    /// For a blow that an amendment has had made after all, or no longer made.
    pub(in crate::engine) fn recount_attack(&mut self, cast: &Cast, blow: &mut TargetResult) -> Result<(), Refusal> {
        self.recount_in_its_action(cast, blow)?;
        let attacker = blow.actor.as_ref().and_then(|it| self.fight.find(it.id));
        let has_fallen = self.fight.find(blow.target.id).is_some_and(|it| it.health.life != Life::Up);
        let is_left_over = blow.outcome.is_none() && has_fallen && attacker.is_some_and(|it| it.turn.attacks == 0);
        blow.adjustments.left_over = is_left_over.then_some(LeftOver::Free);
        Ok(())
    }

    fn recount_in_its_action(&mut self, cast: &Cast, blow: &TargetResult) -> Result<(), Refusal> {
        let is_of_this_turn = cast.occasion == Occasion::Attack && self.fight.end_of_turn_with(cast.id).is_none();
        let attacker = blow.actor.as_ref().and_then(|it| self.fight.find(it.id));
        let Some(attacker) = attacker.filter(|c| is_of_this_turn && c.turn.used.has(Cost::Action)) else {
            return Ok(());
        };
        self.count_attacks(attacker.id, blow.action(cast), |so_far, whole| match (so_far, blow.outcome.is_some()) {
            (0, true) => whole,
            (0, false) => whole - 1,
            (_, true) => so_far + 1,
            (_, false) => so_far - 1,
        })
    }

    /// `count` is given the attacks of an unfinished action, and those of a whole one, and says how many are now made.
    fn count_attacks(
        &mut self,
        id: CombatantId,
        weapon: &Action,
        count: impl FnOnce(u32, u32) -> u32,
    ) -> Result<(), Refusal> {
        let Some(attacker) = self.fight.find(id).filter(|_| weapon.cost.is_none() && self.fight.is_turn_of(id)) else {
            return Ok(());
        };
        let whole = self.targeting().attack_count(attacker, weapon);
        let made = count(attacker.turn.attacks.into(), whole);
        let unfinished = if made < whole { made as u8 } else { 0 };
        if unfinished != attacker.turn.attacks {
            self.fight.turn_mut(id)?.attacks = unfinished;
        }
        Ok(())
    }
}
