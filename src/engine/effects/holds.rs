//! What becomes of a grapple when its holder or its captive moves.

use crate::{
    engine::{Engine, Targeting, map::threat_range},
    model::{CombatantId, Refusal},
};

/// A grapple on a map, and by how many feet its captive is beyond its holder's reach.
pub(crate) struct Stretch {
    holder: CombatantId,
    captive: CombatantId,
    feet: u32,
}

impl Engine {
    /// Without a map, ends the grapples of those who have moved, unless the two are in one group.
    pub(crate) fn break_parted_holds(&mut self, movers: &[CombatantId]) {
        let group = |id| self.fight.find(id)?.group;
        let is_broken = |(holder, captive): &(CombatantId, CombatantId)| {
            let is_apart = group(*holder).is_none() || group(*holder) != group(*captive);
            !self.fight.has_map() && is_apart && (movers.contains(holder) || movers.contains(captive))
        };
        for (holder, captive) in Vec::from_iter(self.fight.grapples().filter(is_broken)) {
            self.let_go(holder, captive);
        }
    }

    /// On a map, ends the grapples that a move has stretched further than they were.
    pub(crate) fn break_stretched_holds(&mut self, before: Vec<Stretch>) {
        for Stretch { holder, captive, feet } in before {
            if self.targeting().beyond_reach(holder, captive) > feet {
                self.let_go(holder, captive);
            }
        }
    }

    /// Puts back together the holders and captives who have left a group at the same time.
    pub(crate) fn keep_holds_together(&mut self, leavers: &[CombatantId]) -> Result<(), Refusal> {
        let have_left = |pair: &(CombatantId, CombatantId)| leavers.contains(&pair.0) && leavers.contains(&pair.1);
        for (holder, captive) in Vec::from_iter(self.fight.grapples().filter(have_left)) {
            self.fight.engage(&[captive], holder, &mut self.events)?;
        }
        Ok(())
    }

    fn let_go(&mut self, holder: CombatantId, captive: CombatantId) {
        self.end_conditions(captive, |active| active.grip == Some(holder) && active.level.is_none());
    }
}

impl Targeting<'_> {
    pub(crate) fn stretches(self) -> Vec<Stretch> {
        let stretch = |(holder, captive)| Stretch { holder, captive, feet: self.beyond_reach(holder, captive) };
        self.fight.grapples().map(stretch).collect()
    }

    fn beyond_reach(self, holder: CombatantId, captive: CombatantId) -> u32 {
        let measure = || {
            let (holder, captive) = (self.fight.find(holder)?, self.fight.find(captive)?);
            Some(self.conventions().distance(holder.space()?, captive.space()?).saturating_sub(threat_range(holder)))
        };
        measure().unwrap_or(0)
    }
}
