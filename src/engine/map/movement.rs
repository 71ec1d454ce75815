//! Placing and moving combatants, and the groups that follow from where they stand.

use std::sync::Arc;

use itertools::Itertools;

use super::reach::{ARMS_LENGTH, threat_range};
use crate::{
    engine::{Engine, Targeting},
    grid::{self, Map, Space, Square},
    lists::{Lean, Sorting},
    model::{Board, Combatant, CombatantId, EventKind, Layout, Refusal, Side, Spot, Standing, Viewer},
};

/// How far a creature must move to be charging.
const CHARGE: u32 = 20;

impl Engine {
    /// Puts everyone on a new map, with their groups together.
    pub(crate) fn attach(&mut self, id: u32, map: Arc<Map>) -> Result<(), Refusal> {
        let Board { options, explored, .. } = self.fight.scene.board.take().unwrap_or_default();
        let explored = explored.map(|_| Default::default());
        self.detach();
        self.fight.scene.board = Some(Board { map: id, options, explored, ..Board::default() });
        self.fight.lay(Some(map));
        self.deploy()
    }

    /// The groups stay as the positions left them.
    pub(in crate::engine) fn detach(&mut self) {
        self.fight.scene.board = None;
        self.fight.each_mut(|c| c.at.is_some()).for_each(|c| c.at = None);
        self.fight.scene.zones.iter_mut().for_each(|zone| (zone.placement, zone.barrier) = (None, None));
        self.fight.lay(None);
    }

    /// Draws the map's conclusions: newcomers get a square, ranks go, the fog moves, and groups follow from reach.
    pub(in crate::engine) fn settle_map(&mut self) -> Result<(), Refusal> {
        self.fight.lay(None);
        if self.fight.has_map() {
            self.deploy()?;
        }
        self.settle_fog()?;
        if self.fight.has_map() {
            self.fight.each_mut(|c| c.standing != Standing::default()).for_each(|c| c.standing = Standing::default());
            let melees = self.targeting().melees();
            if !self.fight.is_arranged_as(&melees) {
                self.fight.arrange(melees, &mut self.events)?;
            }
            self.refill_zones();
        }
        Ok(())
    }

    /// Moves everyone at once. Without `decree`, each must end on open floor that nobody else holds.
    pub(in crate::engine) fn walk(&mut self, moves: &[(CombatantId, Spot)], decree: bool) -> Result<(), Refusal> {
        let (field, conventions) = (self.fight.field().ok_or(Refusal::NoMap)?.clone(), self.targeting().conventions());
        let movers = moves.iter().map(|(id, _)| *id).collect_vec();
        let (mut paths, stretches) = (Vec::new(), self.targeting().stretches());
        for &(id, spot) in moves {
            let mover = self.fight.get(id)?;
            let (from, to) = (mover.space(), mover.space_at(spot));
            if !to.is_within(field.size()) {
                return Err(Refusal::OffMap {
                    mover: mover.name.clone(),
                    square: spot.square,
                    last: field.size().last(),
                });
            }
            let is_known = |square| decree || self.fight.shows_square(square, Viewer::Table);
            if !field.squares_of(to).all(is_known) {
                return Err(Refusal::Unexplored(spot.square));
            }
            if !decree && !field.fits(to) {
                return Err(Refusal::NotOpenFloor(mover.name.clone(), spot.square));
            }
            let staying = self.targeting().placed(Viewer::Gm).into_iter().filter(|(c, _)| !movers.contains(&c.id));
            let left = staying.filter(|(c, space)| {
                let reaches = |target| field.within_reach(&conventions, *space, target, threat_range(c));
                c.side.opposes(mover.side) && c.is_able() && from.is_some_and(reaches) && !reaches(to)
            });
            let threats = left.map(|(threat, _)| threat.id).filter(|_| !self.fight.is_dragged_by(id, &movers)).gather();
            let start = from.map_or(spot.square, Space::square);
            let feet = match field.walk_within(&conventions, start, spot.square, is_known) {
                Some(feet) => feet,
                None if decree => conventions.distance(start.into(), spot.square.into()),
                None => return Err(Refusal::NoWayThrough(spot.square)),
            };
            let climbed = from.map_or(0, |from| from.height().abs_diff(to.height()));
            self.tell(id, EventKind::Moved { to: spot, feet: feet.max(climbed) });
            self.fight.provoke(id, &threats, &mut self.events);
            let (is_its_turn, turn) = (self.fight.is_turn_of(id), &mut self.fight.get_mut(id)?.turn);
            turn.charged |= feet >= CHARGE;
            if is_its_turn {
                turn.add_movement(feet);
            }
            paths.extend(from.map(|from| (id, from, to)));
            self.fight.get_mut(id)?.at = Some(spot);
        }
        for &(id, _, to) in paths.iter().filter(|_| !decree) {
            if let Some((other, _)) = self
                .targeting()
                .placed(Viewer::Table)
                .iter()
                .find(|(c, at)| c.id != id && c.carrier().is_none() && at.overlaps(to))
            {
                return Err(Refusal::Occupied(other.name.clone(), to.square()));
            }
        }
        self.break_stretched_holds(stretches);
        self.crossed(&paths)?;
        self.moved(&movers)
    }

    /// The visible are placed first, and without regard to the hidden, or their squares would tell of them.
    fn deploy(&mut self) -> Result<(), Refusal> {
        self.deploy_seen_by(Viewer::Table)?;
        self.deploy_seen_by(Viewer::Gm)
    }

    fn deploy_seen_by(&mut self, viewer: Viewer) -> Result<(), Refusal> {
        let Some(field) = self.fight.field().cloned() else { return Ok(()) };
        let lacks_square =
            |c: &&Combatant| !c.is_dead() && c.space().is_none_or(|space| !space.is_within(field.size()));
        let lacking = self.fight.seen_by(viewer).filter(lacks_square);
        // Those who stand alone keep to their own side, or to themselves if hidden.
        let lot = |c: &&Combatant| self.fight.group_seen(c, viewer).ok_or((c.side, c.hidden.then_some(c.id)));
        let lots = lacking.in_order_of(lot).chunk_by(lot).into_iter().map(|(_, lot)| lot.gather()).collect_vec();
        if lots.is_empty() {
            return Ok(());
        }
        let recruit = |c: &&Combatant| grid::Footprint { side: c.squares_wide(), team: c.side as u8 };
        let recruits = lots.iter().map(|lot| lot.iter().map(recruit).collect()).collect_vec();
        let party_first = self.targeting().placed(viewer).into_iter().in_order_of(|(c, _)| c.side);
        let has_entered = self.fight.seen_by(viewer).any(|c| c.side == Side::Party && c.at.is_some());
        let entrance = self.fight.scene.board.as_ref().and_then(|board| board.entrance).filter(|_| !has_entered);
        let taken = entrance.map(Space::from).into_iter().chain(party_first.map(|(_, space)| space));
        let taken = taken.filter(|at| at.is_within(field.size()));
        let spaces = field.deploy(&recruits, &taken.gather()).map_err(|_| Refusal::MapTooSmall)?;
        let ids = lots.concat().into_iter().map(|c| c.id).collect_vec();
        for (id, space) in ids.into_iter().zip(spaces.concat()) {
            self.fight.get_mut(id)?.at = Some(space.into());
        }
        Ok(())
    }
}

impl Targeting<'_> {
    /// The nearest free place for `mover` at arm's length from `target`, apart from those `taken`.
    pub fn beside(self, mover: &Combatant, target: &Combatant, taken: &[Space]) -> Result<Spot, Refusal> {
        let (field, goal) = self.fight.field().zip(target.space()).ok_or(Refusal::NoMap)?;
        let (conventions, others) = (self.conventions(), self.placed(Viewer::Table));
        let from = mover.space().unwrap_or(goal).square();
        let ring = |at: u16| at.saturating_sub(mover.squares_wide().into())..=at + u16::from(goal.side());
        let squares = ring(goal.square().column).cartesian_product(ring(goal.square().row));
        let spots = squares.map(|(column, row)| Spot { square: Square::new(column, row), height: goal.height() });
        let mut held = others.iter().filter(|(c, _)| c.id != mover.id).map(|(_, space)| *space).gather();
        held.extend(taken);
        let suits = |spot: &Spot| {
            let space = mover.space_at(*spot);
            let is_free = field.fits(space)
                && self.fight.shows_square(spot.square, Viewer::Table)
                && held.iter().all(|other| !other.overlaps(space));
            is_free && field.within_reach(&conventions, space, goal, ARMS_LENGTH)
        };
        let apart = |a: u16, b: u16| u32::from(a.abs_diff(b)).pow(2);
        match spots
            .filter(suits)
            .min_by_key(|spot| apart(spot.square.column, from.column) + apart(spot.square.row, from.row))
        {
            Some(spot) => Ok(spot),
            None => Err(Refusal::NoRoomBeside { mover: mover.name.clone(), target: target.name.clone() }),
        }
    }

    /// The free place that is the shortest walk from a square, for one of several who go there together.
    pub fn around(self, mover: &Combatant, square: Square, held: &[Space], viewer: Viewer) -> Result<Spot, Refusal> {
        let field = self.fight.field().ok_or(Refusal::NoMap)?;
        let spot = |square| Spot { square, height: mover.at.map_or(0, |at| at.height) };
        let is_unknown = |space: Space| !field.squares_of(space).all(|it| self.fight.shows_square(it, viewer));
        let goal = mover.space_at(spot(square));
        // Whatever is wrong with the square itself is refused by the move.
        if !field.fits(square.into()) || is_unknown(square.into()) {
            return Ok(spot(square));
        }
        let is_free = |space: Space| field.fits(space) && held.iter().all(|other| !other.overlaps(space));
        let way = field
            .way_to(goal, &|_, next| is_unknown(next), &is_free)
            .ok_or_else(|| Refusal::NotOpenFloor(mover.name.clone(), square))?;
        Ok(spot(way.last().copied().unwrap_or(square)))
    }

    /// A group is everyone linked by being within reach of an enemy. The hidden link nobody, or they would show.
    fn melees(self) -> Layout {
        let (Some(field), conventions) = (self.fight.field(), self.conventions()) else { return Vec::new() };
        let mut loose =
            self.placed(Viewer::Table).into_iter().map(|(c, at)| (c, at, threat_range(c))).rev().collect_vec();
        let mut layout = Vec::new();
        while let Some(first) = loose.pop() {
            let (mut members, mut frontier) = (Vec::new(), vec![first]);
            while let Some((member, at, reach)) = frontier.pop() {
                members.push(member.id);
                frontier.extend(loose.extract_if(.., |(other, there, theirs)| {
                    other.side.opposes(member.side) && field.within_reach(&conventions, at, *there, reach.max(*theirs))
                }));
            }
            layout.push((None, members));
        }
        layout
    }
}
