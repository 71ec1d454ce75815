//! Changing group, rank or square, and using a door.

use itertools::Itertools;

use super::{Authority, BoardMove, doors_in_reach};
use crate::{
    engine::{Engine, Targeting},
    grid::{Barrier, Door},
    lists::Lean,
    model::{BackRankReason, Combatant, CombatantId, Fight, Layout, Rank, Refusal, Spot, Viewer},
};

#[derive(Debug, Clone, PartialEq)]
pub enum Destination {
    /// The group of this combatant.
    With(CombatantId),
    /// Out of any group, and of any lasting area.
    Alone,
    /// A new group, of those who move.
    Together,
    Rank(Rank, Option<BackRankReason>),
    /// On a map, one for each who moves.
    Squares(Vec<Spot>),
}

impl Engine {
    pub(super) fn travel(&mut self, who: &[CombatantId], to: Destination, by: Authority) -> Result<(), Refusal> {
        check_free(&self.fight, who)?;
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
            Destination::Alone => {
                let mut left = fight.disengage(who, news)?;
                self.keep_holds_together(&left)?;
                let steps_out = |id: &&CombatantId| !left.contains(id) && self.fight.areas_round(**id).next().is_some();
                left.append(&mut who.iter().filter(steps_out).copied().gather());
                left
            }
            Destination::Together => {
                let first = *who.first().ok_or(Refusal::NobodyNamed)?;
                [fight.disengage(who, news)?, fight.engage(who, first, news)?].concat()
            }
            Destination::Rank(rank, because) => {
                let leaves_group =
                    |id: &CombatantId| rank == Rank::Back && fight.find(*id).is_some_and(|c| c.group.is_some());
                let leavers = who.iter().copied().filter(leaves_group).gather();
                fight.set_rank(who, rank, because, by.overrules, news)?;
                leavers
            }
        };
        self.moved(&moved)
    }

    pub(super) fn use_door(&mut self, who: CombatantId, door: Door) -> Result<(), Refusal> {
        let opener = self.fight.get(who)?;
        if !doors_in_reach(&self.fight, opener).contains(&door) {
            return Err(Refusal::DoorOutOfReach(opener.name.clone(), door.barrier.square()));
        }
        self.change_board(BoardMove::ToggleDoor(door))
    }

    pub(super) fn regroup(&mut self, layout: Layout) -> Result<(), Refusal> {
        if self.fight.has_map() {
            return Err(Refusal::NoGroupsOnMap);
        }
        let moved = self.fight.arrange(layout, &mut self.events)?;
        self.moved(&moved)
    }
}

/// A door can't be shut on someone. A hidden creature doesn't count, since the refusal would give it away.
pub(super) fn check_doorway(fight: &Fight, door: Door) -> Result<(), Refusal> {
    let Door { barrier: Barrier::Square(doorway), open: true } = door else { return Ok(()) };
    let placed = Targeting { fight }.placed(Viewer::Table);
    let inside = placed.iter().find(|(_, space)| space.overlaps(doorway.into()));
    inside.map_or(Ok(()), |(it, _)| Err(Refusal::InDoorway(it.name.clone(), doorway)))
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
    let is_there = |id: &CombatantId| *id == host.id || fight.find(*id).is_some_and(|c| c.shares_a_group_with(host));
    match host.standing.rank {
        Rank::Back if !by.overrules && host.player != Some(by.user) => Err(Refusal::JoinsBackRank(host.name.clone())),
        _ if who.iter().all(is_there) => Err(Refusal::AlreadyWith(host.name.clone())),
        _ => Ok(()),
    }
}
