//! Bringing combatants into a fight and taking them out.

use std::sync::Arc;

use super::{Fight, MAX_COMBATANTS};
use crate::model::{Combatant, CombatantId, Name, Progress, Refusal, Sheet, Side, UserId, key};

/// Some number of like creatures, about to be added.
#[derive(Debug, Clone)]
pub struct Recruit {
    pub name: Name,
    pub count: usize,
    pub side: Side,
    pub sheet: Arc<Sheet>,
}

impl Fight {
    /// Adds creatures, numbered if the players know of others of that name, or did.
    pub fn recruit(&mut self, recruit: Recruit) -> Result<Vec<CombatantId>, Refusal> {
        self.recruit_as(recruit, false)
    }

    /// The same, hidden or in sight.
    pub fn recruit_as(&mut self, recruit: Recruit, hidden: bool) -> Result<Vec<CombatantId>, Refusal> {
        let Recruit { name, count, side, sheet } = recruit;
        let new = Combatant { hidden, ..Combatant::new(CombatantId::default(), name.clone(), side, sheet) };
        let ids: Vec<CombatantId> = (0..count).map(|_| self.admit(new.clone())).collect::<Result<_, _>>()?;
        self.number(&ids, &name)?;
        Ok(ids)
    }

    /// Adds one combatant under a new id. The caller sees to it that its name is free.
    pub fn admit(&mut self, mut combatant: Combatant) -> Result<CombatantId, Refusal> {
        if self.combatants.len() >= MAX_COMBATANTS {
            return Err(Refusal::Full);
        }
        let id = self.next_id();
        combatant.conditions.iter_mut().flat_map(|active| &mut active.timer).for_each(|timer| timer.of = id);
        self.put(id, Some(Arc::new(Combatant { id, ..combatant })));
        Ok(id)
    }

    /// Makes one of a player's combatants the one that their commands mean.
    pub fn make_main(&mut self, player: UserId, id: CombatantId) {
        self.each_mut(|c| c.player == Some(player) && c.main != (c.id == id)).for_each(|c| c.main = c.id == id);
    }

    pub fn named(&self, name: &str) -> Option<&Combatant> {
        let wanted = key(name);
        self.all().find(|combatant| combatant.name.key() == wanted)
    }

    /// Takes out the characters who were played here only once the fight had ended, after the id `ended_at`.
    pub fn dismiss_guests(&mut self, ended_at: Option<u32>) {
        let guests = self.ids().into_iter().filter(|id| ended_at.is_some_and(|end| id.0 > end));
        guests.for_each(|id| self.dismiss(id));
    }

    /// Takes someone out of the fight. Whatever was timed by their turns is timed by its bearer's or, for an
    /// area, by the next in the order.
    pub fn dismiss(&mut self, id: CombatantId) {
        let has_acted =
            self.scene.order.turn_of(id).is_some_and(|turn| matches!(turn.progress, Progress::Begun | Progress::Over));
        let character = self.find(id).and_then(|c| c.saved.clone());
        let order = &mut self.scene.order;
        order.departed.extend(character.filter(|it| has_acted && !order.departed.contains(it)));
        self.put(id, None);
        for bearer in
            self.each_mut(|c| c.conditions.iter().any(|active| active.timer.is_some_and(|timer| timer.of == id)))
        {
            let timers = bearer.conditions.iter_mut().filter_map(|active| active.timer.as_mut());
            timers.filter(|timer| timer.of == id).for_each(|timer| timer.of = bearer.id);
        }
        let order = self.scene.order.turns.iter().flat_map(|turn| turn.members.iter().copied());
        let heir = order.skip_while(|member| *member != id).nth(1).or(self.all().map(|c| c.id).next());
        self.scene.order.remove(id);
        self.scene.clumps_spent.remove(&id);
        for zone in &mut self.scene.zones {
            zone.inside.remove(&id);
            zone.timer.iter_mut().filter(|timer| timer.of == id).for_each(|timer| timer.of = heir.unwrap_or(id));
        }
        self.tidy_groups();
    }
}
