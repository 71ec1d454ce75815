//! What can be seen of a map from where some creatures stand.

use super::{
    Barrier, Door,
    sight::{Eye, Hints},
};
use crate::{
    grid::{Compass, Field, Point, Region, Segment, Space, Square, geometry::plane::SQUARE},
    lists::Lean,
};

/// How far before a wall's face a line of sight ends.
const CLEARANCE: i64 = SQUARE / 50;

impl Field {
    /// Adds what is in sight now. Only the squares that border on the known ones are asked about.
    pub fn explore(&self, known: &mut Region, lookouts: &[Space]) {
        let mut lookouts = Lookouts::new(self, lookouts);
        let around = |square: Square| Compass::ALL.map(|way| square.step(way.step()));
        let mut frontier: Vec<Square> = known.squares().filter(|it| self.tile(*it).is_some()).flat_map(around).gather();
        frontier.extend(lookouts.eyes.iter().filter_map(|(eye, _)| Square::holding(eye.point)));
        let mut unseen = Region::default();
        while let Some(square) = frontier.pop() {
            if !self.size().contains(square) || known.contains(square) || unseen.contains(square) {
                continue;
            }
            if lookouts.see(square) {
                known.insert(square);
                frontier.extend(self.tile(square).map(|_| around(square)).into_iter().flatten());
            } else {
                unseen.insert(square);
            }
        }
    }

    /// Those of the squares that are in sight now.
    pub fn in_sight(&self, squares: impl Iterator<Item = Square>, lookouts: &[Space]) -> Region {
        let mut lookouts = Lookouts::new(self, lookouts);
        squares.filter(|square| lookouts.see(*square)).collect()
    }

    /// The doors within arm's reach, with nothing between.
    pub fn doors_beside(&self, space: Space) -> impl Iterator<Item = Door> {
        let is_near = move |door: &Door| {
            let mut centres = self.squares_of(space).map(Square::centre);
            centres.any(|centre| door.barrier.distance_squared(centre) <= (SQUARE * 3 / 2).pow(2))
        };
        self.doors().iter().copied().filter(move |door| is_near(door) && self.shows(door.barrier, &[space]))
    }

    /// Whether a face of a wall or a door is in sight.
    pub fn shows(&self, barrier: Barrier, lookouts: &[Space]) -> bool {
        Lookouts::new(self, lookouts).see_barrier(barrier)
    }
}

struct Lookouts<'a> {
    field: &'a Field,
    eyes: Vec<(Eye, Hints)>,
}

impl<'a> Lookouts<'a> {
    fn new(field: &'a Field, spaces: &[Space]) -> Lookouts<'a> {
        let tiles = spaces.iter().flat_map(|space| field.squares_of(*space)).filter_map(|square| field.tile(square));
        Lookouts { field, eyes: tiles.map(|tile| (Eye::free(tile.anchor), Hints::default())).gather() }
    }

    fn see(&mut self, square: Square) -> bool {
        match self.field.tile(square) {
            Some(_) => self.eyes.iter_mut().any(|(eye, hints)| eye.sees_square(self.field, square, hints)),
            None => self.see_barrier(Barrier::Square(square)),
        }
    }

    fn see_barrier(&mut self, barrier: Barrier) -> bool {
        let (middle, reach) = match barrier {
            Barrier::Square(square) => (square.centre(), SQUARE / 2 + CLEARANCE),
            Barrier::Segment(segment) => (segment.bounds().centre(), CLEARANCE),
        };
        let faces: [Point; 8] = Compass::ALL.map(|way| middle + way.step() * reach);
        let walls = &self.field.blockers;
        self.eyes
            .iter_mut()
            .any(|(eye, hints)| faces.iter().any(|face| walls.clear_with(Segment(*face, eye.point), &mut hints[0])))
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::grid::{Alterations, Map};

    fn seen(plan: &str, alterations: &Alterations, known: &mut Region, from: &str) -> String {
        let field = Field::new(&Map::from_text(plan).unwrap(), alterations);
        field.explore(known, &[from.parse::<Square>().unwrap().into()]);
        let shown = |row: u16, line: &str| -> String {
            (0..)
                .zip(line.chars())
                .map(|(column, c)| if known.contains(Square { column, row }) { c } else { '?' })
                .collect()
        };
        (0..).zip(plan.lines()).map(|(row, line)| shown(row, line)).join(" ")
    }

    #[test]
    fn a_room_shows_its_walls_and_a_door_shows_what_is_behind_it_once_it_opens() {
        let plan = "#########\n#..#....#\n#..+....#\n#..#....#\n####.####";
        let (mut alterations, known) = (Alterations::default(), &mut Region::default());
        assert_eq!(seen(plan, &alterations, known, "B3"), "####????? #..#????? #..+????? #..#????? ####?????");
        alterations.toggle(Map::from_text(plan).unwrap().doors[0]);
        let through_the_door = seen(plan, &alterations, known, "B3");
        assert!(through_the_door.contains("#..+....#") && through_the_door.contains(" ####??"), "{through_the_door}");
        assert!(seen(plan, &alterations, known, "E3").starts_with("######### #..#....# #..+....# #..#....# ####."));
    }

    #[test]
    fn a_door_is_beside_nobody_who_has_a_wall_between() {
        let door = crate::grid::Portal { ends: [[2.0, 0.0], [2.0, 1.0]], open: false };
        let map = Map::from_segments(4, 3, [[[0.0, 1.0], [4.0, 1.0]]], [door]).unwrap();
        let field = Field::new(&map, &Alterations::default());
        let doors = |at: &str| field.doors_beside(at.parse::<Square>().unwrap().into()).count();
        assert_eq!(["B1", "C1", "B2", "D3"].map(doors), [1, 1, 0, 0]);
    }
}
