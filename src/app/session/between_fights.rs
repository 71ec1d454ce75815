//! Saved characters, played while their channel has no fight.
//!
//! They act in the fight that has ended, with its foes out of sight, so the same moves, cards and undo serve.

use std::sync::Arc;

use crate::{
    app::{Answer, Session, roster::characters},
    lists::Lean,
    model::{ActiveCondition, Cause, Combatant, CombatantId, FightId, Side, effect::EffectTable},
    store::{Creature, Listing},
};

impl Session {
    /// Brings in the last party and the user's own character, or the one that is `named`. In a fight it does nothing.
    pub(crate) async fn open_between_fights(&mut self, named: Option<&str>) -> Answer<()> {
        if self.in_fight() || self.fight().between_fights {
            return Ok(());
        }
        for hero in self.fight().all().filter(|c| c.saved.is_some()).cloned().gather() {
            let saved = characters::linked(self, &hero).await?;
            let present = self.engine.without_rules().get_mut(hero.id)?;
            match saved {
                Some(Listing { record, .. }) if record != Creature::of(&hero) => characters::refresh(present, record),
                Some(_) => {}
                None => present.saved = None,
            }
        }
        let user = self.call.user;
        let named = match named {
            Some(name) => characters::saved(self, user, Some(name)).await?,
            None => None,
        };
        for (Listing { name, record }, is_main) in characters::saved(self, user, None)
            .await?
            .map(|it| (it, true))
            .into_iter()
            .chain(named.map(|it| (it, false)))
        {
            let id = match characters::playing(self.fight(), user, &record) {
                Some(hero) => hero.id,
                None => {
                    let mut hero = Combatant {
                        player: Some(user),
                        ..Combatant::new(CombatantId::default(), name.parse()?, Side::Party, Arc::default())
                    };
                    characters::refresh(&mut hero, record);
                    self.engine.without_rules().admit(hero)?
                }
            };
            if is_main {
                self.engine.without_rules().make_main(user, id);
            }
        }
        if self.fight().all().all(|c| c.saved.is_none()) {
            *self.engine.without_rules() = self.before.as_deref().cloned().unwrap_or_default();
            return Ok(());
        }

        let fight = self.engine.without_rules();
        if fight.id == FightId::default() {
            (fight.id, fight.scene.ended) = (FightId(self.call.id), true);
        }
        fight.scene.ended_at = fight.scene.ended_at.or_else(|| Some(fight.clone().next_id()));
        fight.next_id::<u32>();
        self.baseline = Some(Arc::new(fight.clone()));

        fight.between_fights = true;
        let (table, ended_at) = (EffectTable::of(fight.scene.rules), fight.scene.ended_at);
        let lasts = |active: &ActiveCondition| {
            let is_since =
                matches!(active.cause, Cause::Cast(cast) | Cause::Concentration(cast) if Some(cast.0) > ended_at);
            is_since || active.cause == Cause::Wounds || active.outlasts_fight(table.condition(&active.condition))
        };
        for hero in fight.each_mut(|c| c.saved.is_some() && !c.conditions.iter().all(lasts)) {
            hero.conditions.retain(lasts);
        }
        let is_over = |c: &Combatant| c.concentration.as_ref().is_some_and(|held| Some(held.cast.0) <= ended_at);
        fight.each_mut(|c| c.saved.is_some() && is_over(c)).for_each(|c| c.concentration = None);
        Ok(())
    }
}
