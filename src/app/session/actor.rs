//! Who acts, when a command doesn't say.

use super::Session;
use crate::{
    lists::Lean,
    model::{Combatant, CombatantId, Refusal, Viewer},
    refuse,
};

impl Session {
    /// The user's combatants that could be meant: one if there is a single answer.
    ///
    /// Those who `have` what the command names come first, then the current turn, then the main character.
    pub(crate) fn actors(&self, have: impl Fn(&Combatant) -> bool) -> Result<Vec<CombatantId>, Refusal> {
        let (fight, user) = (self.fight(), self.call.user);
        let mut pool: Vec<&Combatant> =
            fight.seen_by(Viewer::Gm).filter(|c| !c.is_dead() && fight.owns(user, c)).gather();
        if pool.is_empty() && !self.is_gm() {
            refuse!("You have no living character in this fight. Bring one with /join.");
        }
        let is_acting = |c: &Combatant| fight.scene.order.now().is_some_and(|turn| turn.members.contains(&c.id));
        let tests: [&dyn Fn(&Combatant) -> bool; 5] =
            [&have, &is_acting, &|c| c.main, &|c| !c.hidden, &|c| c.is_able()];
        for test in tests {
            if pool.iter().any(|c| test(c)) {
                pool.retain(|c| test(c));
            }
        }
        Ok(pool.iter().map(|c| c.id).collect())
    }

    /// The one combatant that a command names, who must be the user's to play.
    pub(crate) fn own_one(&mut self, text: &str) -> Result<CombatantId, Refusal> {
        let id = self.names().one(text)?;
        self.named.push(id);
        self.need_own(&[id]).map(|()| id)
    }

    /// A list that names exactly these, for a request that is played again.
    pub(crate) fn names_as_text(&self, ids: &[CombatantId]) -> Result<String, Refusal> {
        let names: Vec<&str> =
            ids.iter().map(|id| self.fight().get(*id).map(|c| &*c.name)).collect::<Result<_, _>>()?;
        Ok(names.join(", "))
    }
}
