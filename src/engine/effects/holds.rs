//! What becomes of a grapple, or of a creature that clings, when its holder or its captive moves.

use crate::{
    engine::{Engine, Targeting, map::threat_range},
    lists::Lean,
    model::{CombatantId, EventKind, Refusal},
};

/// A grapple on a map, and by how many feet its captive is beyond its holder's reach.
pub(crate) struct Stretch {
    holder: CombatantId,
    captive: CombatantId,
    feet: u32,
}

impl Engine {
    /// Without a map, ends the grapples of those who have moved, unless the two are in one group.
    pub(in crate::engine) fn break_parted_holds(&mut self, movers: &[CombatantId]) {
        let is_broken = |(holder, captive): &(CombatantId, CombatantId)| {
            let has_moved = movers.contains(holder) || movers.contains(captive);
            !self.fight.has_map() && has_moved && self.targeting().are_apart(*holder, *captive)
        };
        for (holder, captive) in Vec::from_iter(self.fight.grapples().filter(is_broken)) {
            self.let_go(holder, captive);
        }
    }

    /// On a map, ends the grapples that a move has stretched further than they were.
    pub(in crate::engine) fn break_stretched_holds(&mut self, before: Vec<Stretch>) {
        for Stretch { holder, captive, feet } in before {
            if self.targeting().beyond_reach(holder, captive) > feet {
                self.let_go(holder, captive);
            }
        }
    }

    /// Puts back together the holders and captives who have left a group at the same time.
    pub(in crate::engine) fn keep_holds_together(&mut self, leavers: &[CombatantId]) -> Result<(), Refusal> {
        let have_left = |pair: &(CombatantId, CombatantId)| leavers.contains(&pair.0) && leavers.contains(&pair.1);
        for (holder, captive) in Vec::from_iter(self.fight.grapples().filter(have_left)) {
            self.fight.engage(&[captive], holder, &mut self.events)?;
        }
        Ok(())
    }

    /// Brings along whoever clings to those who have moved, and returns them. One that has itself moved off lets go.
    pub(in crate::engine) fn carry_clingers(&mut self, movers: &[CombatantId]) -> Result<Vec<CombatantId>, Refusal> {
        let hosts = self.fight.those(|host| !host.is_dead() && host.is_gripped());
        let pairs = hosts.flat_map(|host| host.clingers().map(|clinger| (clinger, host.id)));
        let mut carried = Vec::new();
        for (clinger, host) in
            Vec::from_iter(pairs.filter(|(clinger, host)| self.targeting().are_apart(*clinger, *host)))
        {
            if movers.contains(&clinger) {
                self.let_go(clinger, host);
            } else if movers.contains(&host) && !carried.contains(&clinger) {
                self.carry(clinger, host)?;
                carried.push(clinger);
            }
        }
        Ok(carried)
    }

    /// The clinger makes no move of its own, so it provokes nothing.
    fn carry(&mut self, clinger: CombatantId, host: CombatantId) -> Result<(), Refusal> {
        let (clinging, moved) = (self.fight.get(clinger)?, self.fight.get(host)?);
        let Some(hosts_spot) = moved.at else {
            self.fight.get_mut(clinger)?.group = None;
            return self.fight.engage(&[clinger], host, &mut self.events).map(drop);
        };
        let to = self.targeting().beside(clinging, moved, &[]).unwrap_or(hosts_spot);
        let feet =
            clinging.space().map_or(0, |from| self.targeting().conventions().distance(from, clinging.space_at(to)));
        self.fight.get_mut(clinger)?.at = Some(to);
        self.tell(clinger, EventKind::Moved { to, feet });
        Ok(())
    }

    fn let_go(&mut self, holder: CombatantId, captive: CombatantId) {
        self.end_conditions(captive, |active| active.grip == Some(holder) && active.level.is_none());
    }
}

impl Targeting<'_> {
    pub(crate) fn stretches(self) -> Vec<Stretch> {
        let stretch = |(holder, captive)| Stretch { holder, captive, feet: self.beyond_reach(holder, captive) };
        self.fight.grapples().map(stretch).gather()
    }

    fn are_apart(self, holder: CombatantId, captive: CombatantId) -> bool {
        match self.fight.has_map() {
            true => self.beyond_reach(holder, captive) > 0,
            false => {
                self.fight.find(holder).zip(self.fight.find(captive)).is_none_or(|(a, b)| !a.shares_a_group_with(b))
            }
        }
    }

    fn beyond_reach(self, holder: CombatantId, captive: CombatantId) -> u32 {
        let measure = || {
            let (holder, captive) = (self.fight.find(holder)?, self.fight.find(captive)?);
            Some(self.conventions().distance(holder.space()?, captive.space()?).saturating_sub(threat_range(holder)))
        };
        measure().unwrap_or(0)
    }
}
