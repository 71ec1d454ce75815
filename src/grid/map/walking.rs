//! How far it is on foot.

use std::collections::VecDeque;

use crate::{
    grid::{Compass, Conventions, Feet, Field, Space, Square, geometry::square::Layer},
    lists::Lean,
};

impl Field {
    /// The distance in a straight line where there is one, and else at 5 feet a step round the walls, if there is a
    /// way. A way round the walls keeps to the squares that are `allowed`.
    pub fn walk_within(
        &self,
        conventions: &Conventions,
        from: Square,
        to: Square,
        allowed: impl Fn(Square) -> bool,
    ) -> Option<Feet> {
        let straight = conventions.distance(from.into(), to.into());
        // Someone who was put inside a wall may always step out of it.
        let Some((start, end)) = self.tile(from).zip(self.tile(to)) else { return Some(straight) };
        if self.blockers.clear(crate::grid::Segment(start.anchor, end.anchor)) {
            return Some(straight);
        }
        let mut seen = Layer::filled(self.size().patch(), false);
        let mut queue = VecDeque::from([(from, 0)]);
        while let Some((square, feet)) = queue.pop_front() {
            if square == to {
                return Some(straight.max(feet));
            }
            for (way, _) in Compass::ALL.into_iter().zip(self.exits(square)).filter(|(_, open)| *open) {
                let next = square.step(way.step());
                if seen.get(next) == Some(false) && allowed(next) {
                    seen.set(next, true);
                    queue.push_back((next, feet + 5));
                }
            }
        }
        None
    }

    /// The shortest way on foot to the first square that `arrives`, without the start. It goes round walls, and takes
    /// no step from one space to another that `blocks`.
    pub fn way_to(
        &self,
        from: Space,
        blocks: &dyn Fn(Space, Space) -> bool,
        arrives: &dyn Fn(Space) -> bool,
    ) -> Option<Vec<Square>> {
        let mut came_from = Layer::filled(self.size().patch(), None);
        let mut queue = VecDeque::from([from.square()]);
        let space = |square| Space::new(square, from.side()).at_height(from.height());
        while let Some(square) = queue.pop_front() {
            if arrives(space(square)) {
                let back = std::iter::successors(Some(square), |square| came_from.get(*square).flatten());
                let mut way: Vec<Square> = back.take_while(|square| *square != from.square()).gather();
                way.reverse();
                return Some(way);
            }
            let exits = self.exits(square);
            // Straight steps come first, so that a way doesn't zigzag.
            for way in [0, 2, 4, 6, 1, 3, 5, 7].into_iter().filter(|way| exits[*way]) {
                let next = square.step(Compass::ALL[way].step());
                let is_new = next != from.square() && came_from.get(next) == Some(None);
                if is_new && self.fits(space(next)) && !blocks(space(square), space(next)) {
                    came_from.set(next, Some(square));
                    queue.push_back(next);
                }
            }
        }
        None
    }
}

impl Conventions {
    /// The furthest square that way which is no more than `feet` off. It may lie off the map.
    pub fn step_off(&self, from: Square, way: Compass, feet: Feet) -> Square {
        let path = std::iter::successors(Some(from), |square| Some(square.step(way.step()))).take(400);
        let near = |square: &Square| {
            square.row.max(square.column) < 1000 && self.distance(from.into(), (*square).into()) <= feet
        };
        path.take_while(near).last().unwrap_or(from)
    }
}
