//! How far a combatant has come with its Attack action.

use crate::{
    engine::{Cast, Engine, Occasion, TargetResult},
    model::{Action, CombatantId, Refusal, effect::Cost},
};

impl Engine {
    /// A blow that was not made, as its target had fallen, is left for another.
    pub(in crate::engine) fn count_blows(&mut self, cast: &Cast) -> Result<(), Refusal> {
        let Some(done) = cast.resolution() else { return Ok(()) };
        let counts = |it: &&TargetResult| it.action(cast).cost.is_none() && (done.unrolled || it.outcome.is_some());
        for own in done.results.chunk_by(|a, b| a.actor == b.actor) {
            if let Some(attacker) = &own[0].actor {
                let made = own.iter().filter(counts).count() as u32;
                self.count_attacks(attacker.id, own[0].action(cast), |so_far, _| so_far + made)?;
            }
        }
        Ok(())
    }

    /// For what takes the place of one attack, as a shove does.
    pub(in crate::engine) fn count_one_attack(&mut self, id: CombatantId) -> Result<(), Refusal> {
        let weapon = self.fight.get(id)?.melee_weapon().cloned();
        weapon.map_or(Ok(()), |weapon| self.count_attacks(id, &weapon, |so_far, _| so_far + 1))
    }

    /// For a blow of this turn that an amendment has had made after all, or no longer made.
    pub(in crate::engine) fn recount_attack(&mut self, cast: &Cast, blow: &TargetResult) -> Result<(), Refusal> {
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
