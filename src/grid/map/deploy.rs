//! Where everyone stands when a map is attached.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::{
    grid::{
        Compass, Field, Point, Segment, Space, Square,
        geometry::{
            plane::{Rect, SQUARE},
            square::Layer,
        },
    },
    lists::{Lean, Sorting, sort_on},
};

/// A creature to be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// Of its space, in squares.
    pub side: u8,
    /// Its side of the battle. Team 0 is kept in one room.
    pub team: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the map has too little open floor for everyone")]
pub struct NoRoom;

/// How many first squares a group tries before it is taken not to fit.
const ATTEMPTS: usize = 24;

impl Field {
    /// A space for each recruit, in the order given, clear of those `taken` already.
    ///
    /// Everyone starts in the likeliest room. A group stands together, enemies face to face, and groups stand 15 feet
    /// apart. Where that cannot be, they stand 10 feet apart, then use other rooms, then touch, and last of all split.
    /// Team 0 stays in sight of its first member, or of the first space that is taken, unless nothing else fits.
    pub fn deploy(&self, groups: &[Vec<Footprint>], taken: &[Space]) -> Result<Vec<Vec<Space>>, NoRoom> {
        let needed = groups.iter().flatten().map(|recruit| usize::from(recruit.side.max(1)).pow(2)).sum();
        let indoors = self.indoors();
        let rooms = self.rooms(needed, taken, &indoors);
        let first = rooms.len().min(1);
        let attempt = |rooms: &[Vec<Square>], gap, groups: &[Vec<Footprint>], together| {
            Muster::new(self, rooms, &indoors, gap, taken).place_all(groups, together, taken.first().copied())
        };
        let plans = [(first, 2), (first, 1), (rooms.len(), 2), (rooms.len(), 1), (first, 0), (rooms.len(), 0)];
        let mut plans = [true, false].into_iter().cartesian_product(plans);
        if let Some(placed) = plans.find_map(|(together, (count, gap))| attempt(&rooms[..count], gap, groups, together))
        {
            return Ok(placed);
        }
        let singly = groups.iter().flatten().map(|&recruit| vec![recruit]).gather();
        let mut spaces = attempt(&rooms, 0, &singly, false).ok_or(NoRoom)?.into_iter().flatten();
        Ok(groups.iter().map(|group| spaces.by_ref().take(group.len()).gather()).collect())
    }

    /// The connected stretches of floor, likeliest first. A map does not say which side of a wall is rock, but the
    /// void round a dungeon reaches the map's edge, and a block of rock within it has no door.
    fn rooms(&self, needed: usize, taken: &[Space], indoors: &Layer<bool>) -> Vec<Vec<Square>> {
        let patch = self.size().patch();
        let (mut seen, mut by_door) = (Layer::filled(patch, false), Layer::filled(patch, false));
        for door in self.doors() {
            by_door.fill(self.size().under(door.barrier.square().rect().grown(1)), true);
        }
        let mut rooms = Vec::new();
        for start in patch.squares().filter(|&square| self.tile(square).is_some()) {
            let (mut room, mut frontier) = (Vec::new(), vec![start]);
            while let Some(square) = frontier.pop() {
                if seen.get(square) == Some(false) {
                    seen.set(square, true);
                    room.push(square);
                    let exits = Compass::ALL.into_iter().zip(self.exits(square)).filter(|&(_, open)| open);
                    frontier.extend(exits.map(|(way, _)| square.step(way.step())));
                }
            }
            rooms.extend((!room.is_empty()).then_some(room));
        }
        sort_on(&mut rooms, |room| {
            let count = |layer: &Layer<bool>| room.iter().filter(|&&square| layer.get(square) == Some(true)).count();
            let occupied = taken.first().is_some_and(|space| room.contains(&space.square()));
            let (roomy, sheltered) = (room.len() >= 2 * needed, count(indoors));
            let enclosed = sheltered == room.len();
            Reverse((occupied, roomy && sheltered > 0, enclosed && count(&by_door) > 0, sheltered, room.len()))
        });
        rooms
    }

    /// The squares from which a walk north, east, south or west meets a wall before the map's edge.
    fn indoors(&self) -> Layer<bool> {
        let size = self.size();
        let mut indoors = Layer::filled(size.patch(), true);
        for (way, start) in itertools::iproduct!(Compass::ALL.into_iter().step_by(2), size.patch().squares()) {
            let behind = start.step(way.step() * -1);
            let edge = Segment(start.centre(), start.centre() - way.step() * (SQUARE / 2 + 1));
            if !size.contains(behind) && self.blockers.clear(edge) {
                let walk =
                    std::iter::successors(Some(start), |&at| self.exits(at)[way as usize].then(|| at.step(way.step())));
                walk.for_each(|square| indoors.set(square, false));
            }
        }
        indoors
    }
}

/// One attempt to place everyone, with `gap` empty squares between groups.
struct Muster<'a> {
    field: &'a Field,
    /// The squares in the order that a mixed group, an even team and an odd team would like them.
    orders: [Vec<Square>; 3],
    free: Layer<bool>,
    gap: i64,
}

impl<'a> Muster<'a> {
    fn new(field: &'a Field, rooms: &[Vec<Square>], indoors: &Layer<bool>, gap: i64, taken: &[Space]) -> Self {
        let is_outdoors = |square: &Square| indoors.get(*square) != Some(true);
        let orders = [0, -3, 3].map(|east| {
            let in_order = rooms.iter().flat_map(|room| {
                let heart = room.iter().min_set_by_key(|square| is_outdoors(square));
                let middle = heart.iter().fold(Point::ZERO, |sum, square| sum + square.centre()) / heart.len() as i64;
                // The middle of a bent room may lie outside it.
                let from = |point: Point| move |square: &&Square| (square.centre() - point).length_squared();
                let middle = heart.into_iter().min_by_key(from(middle)).map_or(middle, |square| square.centre());
                let rally = from(middle + Point::new(east * SQUARE, 0));
                room.iter().in_order_of(move |square| (is_outdoors(square), rally(square))).copied()
            });
            in_order.gather()
        });
        let mut free = Layer::filled(field.size().patch(), false);
        rooms.iter().flatten().for_each(|&square| free.set(square, true));
        let mut muster = Self { field, orders, free, gap };
        muster.reserve(taken);
        muster
    }

    fn place_all(
        mut self,
        groups: &[Vec<Footprint>],
        together: bool,
        mut rally: Option<Space>,
    ) -> Option<Vec<Vec<Space>>> {
        let mut placed = vec![Vec::new(); groups.len()];
        let stays = |group: &[Footprint]| together && group.iter().any(|recruit| recruit.team == 0);
        // The hardest to fit choose first.
        let bulk = |group: &[Footprint]| group.iter().map(|recruit| usize::from(recruit.side).pow(2)).sum::<usize>();
        for (index, group) in groups.iter().enumerate().in_order_of(|(_, group)| Reverse((stays(group), bulk(group)))) {
            let Some(leader) = group.iter().max_by_key(|recruit| recruit.side) else { continue };
            let mixed = !group.iter().map(|recruit| recruit.team).all_equal();
            let order = &self.orders[if mixed { 0 } else { 1 + usize::from(leader.team % 2) }];
            let watcher = rally.filter(|_| stays(group));
            let suits =
                |space: Space| self.is_free(space) && watcher.is_none_or(|it| self.field.line_of_effect(it, space));
            let firsts = order.iter().map(|&square| Space::new(square, leader.side)).filter(|&space| suits(space));
            let spaces = firsts
                .take(ATTEMPTS)
                .find_map(|first| self.gather(group, first, watcher.or(stays(group).then_some(first))))?;
            rally = rally.or(spaces.first().copied().filter(|_| stays(group)));
            self.reserve(&spaces);
            placed[index] = spaces;
        }
        Some(placed)
    }

    /// Puts the largest member at `first`, and each of the rest beside an enemy if possible, or else beside a friend.
    /// All must be in sight of `watcher`.
    fn gather(&self, group: &[Footprint], first: Space, watcher: Option<Space>) -> Option<Vec<Space>> {
        let mut waiting = (0..group.len()).in_order_of(|&member| group[member].side).collect_vec();
        let mut placed = vec![(waiting.pop()?, first)];
        while let Some(&(previous, _)) = placed.last().filter(|_| !waiting.is_empty()) {
            // Teams take turns, so that there is an enemy to stand beside.
            let turn = waiting.iter().rposition(|&member| group[member].team != group[previous].team);
            let member = waiting.remove(turn.unwrap_or(waiting.len() - 1));
            let Footprint { side, team } = group[member];
            let mut neighbours = placed.iter().in_order_of(|(other, _)| group[*other].team == team);
            let space = neighbours.find_map(|&(_, neighbour)| {
                let width = i64::from(side.max(1)) * SQUARE;
                let corners =
                    Rect { min: neighbour.rect().min - Point::new(width, width), ..neighbour.rect().grown(1) };
                let spaces = self.field.size().under(corners).squares().map(|square| Space::new(square, side));
                spaces
                    .filter(|&space| self.is_free(space) && !placed.iter().any(|(_, other)| other.overlaps(space)))
                    .filter(|&space| {
                        [neighbour].into_iter().chain(watcher).all(|it| self.field.line_of_effect(space, it))
                    })
                    .min_by_key(|space| (space.centre() - first.centre()).length_squared())
            })?;
            placed.push((member, space));
        }
        Some(placed.into_iter().in_order_of(|&(member, _)| member).map(|(_, space)| space).collect())
    }

    fn is_free(&self, space: Space) -> bool {
        self.field.squares_of(space).all(|square| self.free.get(square) == Some(true)) && self.field.fits(space)
    }

    fn reserve(&mut self, spaces: &[Space]) {
        for space in spaces {
            self.free.fill(self.field.size().under(space.rect().grown(self.gap * SQUARE)), false);
        }
    }
}
