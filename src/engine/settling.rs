//! Restoring the invariants after a change: unconsciousness, concentration, grapples, lasting areas, owed rolls, groups
//! and ranks.

use crate::{
    engine::{Engine, Happening},
    lists::Lean,
    model::{ActiveCondition, CastId, Cause, Combatant, CombatantId, EventKind, Fight, Life, PendingRoll, Refusal},
};

/// What conditions do as they end may end others, but not for ever.
const MOST_PASSES: usize = 4;

impl Engine {
    /// Settles, and lets the conditions that have ended do what they do then.
    #[inline]
    pub(crate) fn settle_fully(&mut self) -> Result<(), Refusal> {
        self.settle();
        if self.waiting.is_empty() { Ok(()) } else { self.perform_last_words() }
    }

    #[inline]
    pub(crate) fn settle(&mut self) {
        if self.fight.is_unsettled() {
            self.settle_changes();
        }
    }

    fn perform_last_words(&mut self) -> Result<(), Refusal> {
        for _ in 0..MOST_PASSES {
            let waiting = std::mem::take(&mut self.waiting);
            self.perform(waiting, &Happening::default())?;
            self.settle();
        }
        self.waiting.clear();
        Ok(())
    }

    fn settle_changes(&mut self) {
        let mut changed = self.fight.take_changed();
        for &id in &changed {
            self.settle_wounds(id);
        }
        for &id in &changed {
            if self.fight.find(id).is_some_and(|c| c.concentration.is_some() && !c.is_able()) {
                self.end_concentration(id);
            }
        }
        let hangs_on_another = |active: &ActiveCondition| {
            active.grip.is_some() || matches!(active.cause, Cause::Zone(_)) || is_orphaned(&self.fight, active)
        };
        let has_ties = self.fight.all().any(|c| c.conditions.iter().any(hangs_on_another));
        if has_ties {
            self.loosen_grips();
            self.carry_the_swallowed();
            self.end_orphaned_conditions();
            changed = self.fight.all().map(|c| c.id).collect();
        }
        changed.iter().for_each(|id| self.settle_form(*id));
        let felled = changed.iter().filter(|id| self.settle_maximum(**id)).count();
        if has_ties || !self.fight.scene.zones.is_empty() {
            self.end_orphaned_zones();
            self.settle_zone_conditions();
        }
        self.excuse_rolls(&changed);
        self.fight.tidy_groups();
        self.fight.tidy_ranks(&mut self.events);
        self.fight.scene.order.tidy();
        if felled > 0 {
            self.settle();
        }
    }

    /// Makes a life, and the condition that comes of wounds, what the game says.
    fn settle_wounds(&mut self, id: CombatantId) {
        let (game, table) = (self.game(), self.effect_table());
        if let Some(hurt) = self.fight.get_mut_if(id, |c| game.life(c) != c.health.life) {
            hurt.health.life = game.life(hurt);
        }
        let Some(combatant) = self.fight.find(id) else { return };
        let (due, is_senseless) = match combatant.health.life {
            Life::Up => (game.hampered(combatant), false),
            Life::Dead => (None, false),
            Life::Dying { .. } | Life::Stable => (table.while_down.clone(), true),
        };
        let is_wound = |active: &ActiveCondition| active.cause == Cause::Wounds;
        let is_amiss =
            |c: &Combatant| due.as_ref() != c.conditions.iter().find(|it| is_wound(it)).map(|it| &it.condition);
        let Some(hurt) = self.fight.get_mut_if(id, is_amiss) else { return };
        hurt.conditions.retain(|active| !is_wound(active));
        hurt.conditions.extend(due.clone().map(|due| ActiveCondition::new(due, Cause::Wounds)));
        let fell = table.on_falling.clone().filter(|condition| is_senseless && !hurt.has(condition));
        hurt.conditions.extend(fell.map(|condition| ActiveCondition::new(condition, Cause::Direct)));
        if let Some(hampered) = due.filter(|_| !is_senseless) {
            self.tell(id, EventKind::Gained(hampered));
        }
    }

    /// Whoever is inside a creature is wherever it is.
    fn carry_the_swallowed(&mut self) {
        let carried = self.fight.living().filter_map(|c| Some((c.id, c.carrier()?))).gather();
        for (id, carrier) in carried {
            match self.fight.find(carrier).and_then(|it| it.at) {
                Some(at) => self.fight.each_mut(|c| c.id == id && c.at != Some(at)).for_each(|c| c.at = Some(at)),
                // It fails only for the dead, who hold nobody.
                None => _ = self.fight.engage(&[id], carrier, &mut self.events),
            }
        }
    }

    fn end_orphaned_conditions(&mut self) {
        let conditions = self.fight.all().flat_map(|c| &c.conditions);
        let lapsed: Vec<Cause> = conditions.filter(|it| is_orphaned(&self.fight, it)).map(|it| it.cause).gather();
        let orphaned = |active: &ActiveCondition| lapsed.contains(&active.cause);
        for id in self.ids_where(|c| c.conditions.iter().any(orphaned)) {
            self.end_conditions(id, orphaned);
        }
    }

    fn end_orphaned_zones(&mut self) {
        let mut zones = std::mem::take(&mut self.fight.scene.zones);
        zones.retain(|zone| match zone.caster {
            Some(_) if zone.action.concentration => is_held(&self.fight, zone.cast),
            Some(caster) if zone.follows_caster() => self.fight.check_living([&caster]).is_ok(),
            _ => true,
        });
        self.fight.scene.zones = zones;
    }

    /// Drops the rolls that nothing hangs on any more.
    fn excuse_rolls(&mut self, changed: &[CombatantId]) {
        for &id in changed {
            if let Some(debtor) = self.fight.get_mut_if(id, |c| !c.owed.iter().all(|owed| is_due(c, owed))) {
                debtor.owed = debtor.owed.iter().filter(|owed| is_due(debtor, owed)).cloned().gather();
            }
        }
        if !self.fight.scene.waiting_saves.is_empty() {
            let mut saves = std::mem::take(&mut self.fight.scene.waiting_saves);
            saves.retain(|save| self.fight.find(save.target).is_some_and(|target| !target.is_dead()));
            self.fight.scene.waiting_saves = saves;
        }
    }
}

fn is_held(fight: &Fight, cast: CastId) -> bool {
    fight.all().any(|c| c.concentration.as_ref().is_some_and(|held| held.cast == cast))
}

fn is_orphaned(fight: &Fight, active: &ActiveCondition) -> bool {
    matches!(active.cause, Cause::Concentration(cast) if !is_held(fight, cast))
}

fn is_due(debtor: &Combatant, owed: &PendingRoll) -> bool {
    match owed {
        _ if debtor.is_dead() => false,
        PendingRoll::Concentration { cast, .. } => debtor.concentration.as_ref().is_some_and(|held| held.cast == *cast),
        PendingRoll::Repeat { condition, cause } => {
            debtor.conditions.iter().any(|e| e.condition == *condition && e.cause == *cause)
        }
        PendingRoll::Death => debtor.is_dying(),
    }
}
