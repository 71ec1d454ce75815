//! Line of effect: from a point, and between spaces.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::walls::{Hint, Walls};
use crate::{
    grid::{Conventions, Diagonals, Feet, Field, Point, Segment, Space, Square},
    lists::Lean,
};

impl Field {
    /// Whether any straight line joins two spaces. Without one, each has total cover from the other.
    pub fn line_of_effect(&self, a: Space, b: Space) -> bool {
        // The first line that would be tried is usually clear.
        let first = self.tile(a.square()).zip(self.tile(b.square()));
        if first.is_some_and(|(from, to)| self.blockers.clear(Segment(from.anchor, to.anchor))) {
            return true;
        }
        let targets = self.spots_of(b);
        self.spots_of(a).into_iter().any(|from| targets.iter().any(|&to| self.blockers.clear(Segment(from, to))))
    }

    /// Whether two spaces are within `reach`, with no wall between. Up to 10 feet, a diagonal is never the longer way.
    pub fn within_reach(&self, conventions: &Conventions, a: Space, b: Space, reach: Feet) -> bool {
        let diagonals = if reach <= 10 { Diagonals::Equal } else { conventions.diagonals };
        diagonals.between(a, b) <= reach && self.line_of_effect(a, b)
    }

    /// Where lines to and from a space end: the centre of each square along its outline, then its four corners.
    pub(crate) fn spots_of(&self, space: Space) -> SmallVec<[Point; 8]> {
        if let (1, Some(tile)) = (space.side(), self.tile(space.square())) {
            return tile.spots(space.square()).collect();
        }
        let (inner, _) = space.core();
        let on_outline = |point: Point| [inner.min, inner.max].iter().any(|edge| (point - *edge).is_orthogonal());
        let outermost = |spot: &Point| {
            let beyond = *spot - inner.nearest_to(*spot);
            !beyond.is_orthogonal()
        };
        let tiles = self.squares_of(space).filter(|square| on_outline(square.centre()));
        let tiles = tiles.filter_map(|square| Some((square, self.tile(square)?)));
        let corners = tiles.clone().flat_map(|(square, tile)| tile.spots(square).skip(1).filter(outermost));
        tiles.map(|(_, tile)| tile.anchor).chain(corners).collect()
    }
}

/// A point that lines start from. One that lies on a wall is on just one side of it.
#[derive(Clone, Debug)]
pub(crate) struct Eye {
    pub point: Point,
    /// A direction that is on its side.
    side: Point,
    /// The directions in which walls leave it.
    fences: Vec<Point>,
}

/// A hint for each spot of one square.
pub(crate) type Hints = [Hint; 5];

impl Eye {
    /// At `point`, on the same side of any wall through it as `side` is.
    pub fn new(walls: &Walls, point: Point, side: Point) -> Self {
        let ends = walls.through(point).into_iter().flat_map(|wall| [wall.0, wall.1]);
        Self { point, side: side - point, fences: ends.filter(|&end| end != point).map(|end| end - point).gather() }
    }

    /// At a point of a creature's space, or at the creature itself where a wall cuts that point off from it.
    pub fn of(field: &Field, space: Space, point: Point) -> Self {
        let spots = field.spots_of(space);
        match spots.iter().find(|&&spot| field.blockers.clear(Segment(spot, point))) {
            Some(&spot) => Self::new(&field.blockers, point, spot),
            None => Self::free(spots.first().copied().unwrap_or(space.centre())),
        }
    }

    /// At a point that is known to lie on no wall.
    pub fn free(point: Point) -> Self {
        Self { point, side: Point::ZERO, fences: Vec::new() }
    }

    pub fn sees(&self, walls: &Walls, point: Point) -> bool {
        self.faces(point) && walls.clear(Segment(self.point, point))
    }

    pub fn sees_square(&self, field: &Field, square: Square, hints: &mut Hints) -> bool {
        field.tile(square).is_some_and(|tile| {
            let mut spots = tile.spots(square).zip(hints);
            spots.any(|(spot, hint)| self.faces(spot) && field.blockers.clear_with(Segment(spot, self.point), hint))
        })
    }

    /// Whether it can turn from its own side to a point, one way round or the other, without passing a fence.
    fn faces(&self, point: Point) -> bool {
        let direction = point - self.point;
        let past_half_turn = |way: Point| (self.side.cross(way), self.side.dot(way)) < (0, 0);
        let clockwise =
            |fence: Point| past_half_turn(fence).cmp(&past_half_turn(direction)).then(direction.cross(fence).cmp(&0));
        let passes = |order: Ordering| self.fences.iter().any(|&fence| clockwise(fence) == order);
        direction == Point::ZERO || !(passes(Ordering::Less) && passes(Ordering::Greater))
    }
}
