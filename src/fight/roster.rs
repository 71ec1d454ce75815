//! Bringing combatants into a fight and taking them out.

use std::sync::Arc;

use super::{Combatant, Fight, Id, MAX_COMBATANTS, Refusal, Side};
use crate::catalog::{Name, Sheet, key};

/// Some number of like creatures, about to be added.
#[derive(Debug, Clone)]
pub struct Recruit {
    pub name: Name,
    pub count: usize,
    pub side: Side,
    pub sheet: Arc<Sheet>,
}

impl Fight {
    /// Adds creatures, numbered if the fight has or had others of that name. Nobody is ever renumbered.
    pub fn recruit(&mut self, Recruit { name, count, side, sheet }: Recruit) -> Result<Vec<Id>, Refusal> {
        if count > MAX_COMBATANTS - self.combatants.len() {
            return Err(Refusal::Full);
        }
        // The stem is what survives numbering, which may cut a long name short.
        let stem = key(name.numbered(100).split_number().0);
        let kin = self.all().filter_map(|c| match c.name.split_number() {
            _ if c.name.key() == name.key() => Some(1),
            (own, number) => number.filter(|_| key(own) == name.key()),
        });
        let mut last = kin.chain(self.scene.numbered.get(&stem).copied()).max().unwrap_or(0);
        let plain = count == 1 && last == 0;
        let mut ids = Vec::new();
        while ids.len() < count {
            let called = if plain {
                name.clone()
            } else {
                last = last.checked_add(1).ok_or_else(|| Refusal::NameTaken(name.clone()))?;
                self.scene.numbered.insert(stem.clone(), last);
                name.numbered(last)
            };
            if self.named(&called).is_none() {
                let id = self.next_id();
                self.put(id, Some(Arc::new(Combatant::new(id, called, side, sheet.clone()))));
                ids.push(id);
            }
        }
        Ok(ids)
    }

    pub fn named(&self, name: &str) -> Option<&Combatant> {
        let wanted = key(name);
        self.all().find(|combatant| combatant.name.key() == wanted)
    }

    /// Frees a name for `claimant`. A hidden namesake gives way, since a refusal would betray it.
    pub fn claim_name(&mut self, name: &Name, claimant: Option<Id>) -> Result<(), Refusal> {
        match self.named(name).filter(|holder| Some(holder.id) != claimant) {
            Some(holder) if holder.hidden => {
                let (id, free) = (holder.id, (2..).map(|n| name.numbered(n)).find(|name| self.named(name).is_none()));
                self.get_mut(id)?.name = free.ok_or_else(|| Refusal::NameTaken(name.clone()))?;
                Ok(())
            }
            Some(holder) => Err(Refusal::NameTaken(holder.name.clone())),
            None => Ok(()),
        }
    }

    /// Takes someone out of the fight. Whatever was timed by their turns is timed by its bearer's or, for an
    /// area, by the next in the order.
    pub fn dismiss(&mut self, id: Id) {
        self.put(id, None);
        for bearer in self.each_mut(|c| c.effects.iter().any(|effect| effect.timer.is_some_and(|timer| timer.of == id)))
        {
            let timers = bearer.effects.iter_mut().filter_map(|effect| effect.timer.as_mut());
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
