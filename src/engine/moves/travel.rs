//! Changing group, rank or square.

use itertools::Itertools;

use super::Authority;
use crate::{
    engine::{Engine, Targeting, map::threat_range},
    model::{BackRankReason, Combatant, CombatantId, Fight, Layout, Rank, Refusal, Spot},
};

#[derive(Debug, Clone, PartialEq)]
pub enum Destination {
    /// The group of this combatant.
    With(CombatantId),
    Alone,
    /// A new group, of those who move.
    Together,
    Rank(Rank, Option<BackRankReason>),
    /// On a map, one for each who moves.
    Squares(Vec<Spot>),
}

/// A grapple or the like, which breaks if a move takes the two further out of reach.
struct Hold {
    holder: CombatantId,
    held: CombatantId,
    gap: u32,
}

impl Engine {
    pub(super) fn travel(&mut self, who: &[CombatantId], to: Destination, by: Authority) -> Result<(), Refusal> {
        check_free(&self.fight, who)?;
        let holds = self.targeting().holds();
        self.go(who, to, by)?;
        for Hold { holder, held, gap } in holds {
            if self.targeting().gap(holder, held) > gap {
                self.end_conditions(held, |active| active.grip == Some(holder) && active.level.is_none());
            }
        }
        Ok(())
    }

    fn go(&mut self, who: &[CombatantId], to: Destination, by: Authority) -> Result<(), Refusal> {
        let (fight, news) = (&mut self.fight, &mut self.events);
        let moved = match to {
            Destination::Squares(spots) => {
                return self.walk(&who.iter().copied().zip(spots).collect_vec(), by.overrules);
            }
            _ if fight.has_map() => return Err(Refusal::NoGroupsOnMap),
            Destination::With(host) => {
                check_joining(fight, who, fight.get(host)?, by)?;
                let moved = fight.engage(who, host, news)?;
                fight.each_mut(|c| moved.contains(&c.id)).for_each(|c| c.turn.charged = true);
                moved
            }
            Destination::Alone => fight.disengage(who, news)?,
            Destination::Together => {
                let first = *who.first().ok_or(Refusal::NobodyNamed)?;
                [fight.disengage(who, news)?, fight.engage(who, first, news)?].concat()
            }
            Destination::Rank(rank, because) => {
                let leaves_group =
                    |id: &CombatantId| rank == Rank::Back && fight.find(*id).is_some_and(|c| c.group.is_some());
                let leavers = who.iter().copied().filter(leaves_group).collect();
                fight.set_rank(who, rank, because, by.overrules, news)?;
                leavers
            }
        };
        self.moved(&moved)
    }

    pub(super) fn regroup(&mut self, layout: Layout) -> Result<(), Refusal> {
        if self.fight.has_map() {
            return Err(Refusal::NoGroupsOnMap);
        }
        let moved = self.fight.arrange(layout, &mut self.events)?;
        self.moved(&moved)
    }
}

impl Targeting<'_> {
    /// A spell's hold is not in its caster's hands, and the swallowed are carried along.
    fn holds(self) -> Vec<Hold> {
        let outside = self.fight.living().filter(|c| c.carrier().is_none());
        let grips = outside.flat_map(|c| c.conditions.iter().filter(|it| it.level.is_none()).map(|it| (it.grip, c.id)));
        grips
            .filter_map(|(holder, held)| holder.map(|holder| Hold { holder, held, gap: self.gap(holder, held) }))
            .collect()
    }

    /// How far beyond its reach someone is: in feet on a map, and otherwise 1 if they are in no group together.
    fn gap(self, holder: CombatantId, held: CombatantId) -> u32 {
        let Some((holder, held)) = self.fight.find(holder).zip(self.fight.find(held)) else { return 0 };
        match holder.space().zip(held.space()) {
            Some((from, to)) => self.conventions().distance(from, to).saturating_sub(threat_range(holder)),
            None => (holder.group.is_none() || holder.group != held.group).into(),
        }
    }
}

/// Whoever is inside a creature goes nowhere without it.
pub(super) fn check_free(fight: &Fight, who: &[CombatantId]) -> Result<(), Refusal> {
    let is_carried = |c: &&Combatant| c.carrier().is_some_and(|carrier| !who.contains(&carrier));
    let carried = who.iter().filter_map(|id| fight.find(*id)).find(is_carried);
    carried.map_or(Ok(()), |it| Err(Refusal::Carried(it.name.clone())))
}

/// Nobody closes with someone in the back rank, unless that one's own player brings them together.
pub(super) fn check_joining(
    fight: &Fight,
    who: &[CombatantId],
    host: &Combatant,
    by: Authority,
) -> Result<(), Refusal> {
    let is_there = |id: &CombatantId| {
        *id == host.id || host.group.is_some() && fight.find(*id).is_some_and(|c| c.group == host.group)
    };
    match host.standing.rank {
        Rank::Back if !by.overrules && host.player != Some(by.user) => Err(Refusal::JoinsBackRank(host.name.clone())),
        _ if who.iter().all(is_there) => Err(Refusal::AlreadyWith(host.name.clone())),
        _ => Ok(()),
    }
}
