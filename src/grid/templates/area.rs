//! A figure among walls: how the effect travels from its origin, and where it arrives.

use super::solid::Solid;
use crate::{
    grid::{
        Cover, CoverRule, Diagonals, Feet, Placement, Space, Square, TemplateCast, TemplateShape,
        geometry::{
            plane::{HALF, Rect, SQUARE, Span, units, whole_squares},
            square::Layer,
        },
        map::{
            cover::screens,
            flood::Flood,
            sight::{Eye, Hints},
        },
    },
    lists::Lean,
};

/// One placed piece.
#[derive(Clone, Debug)]
pub(crate) struct Reached {
    pub figure: Solid,
    pub travel: Travel,
    /// Where a flood starts.
    pub seeds: Vec<Square>,
    /// Where straight lines start. There are none when only a flood counts.
    eyes: Vec<Eye>,
    source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Travel {
    Straight,
    /// By a path that costs no more than this, in a flood's half squares.
    Path(usize),
    /// By any path that stays inside the figure.
    Within,
    /// To this many squares, nearest first.
    Volume(usize),
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Point(Rect, Span),
    Body(Space),
}

impl Reached {
    pub fn new(casting: &TemplateCast, placement: &Placement) -> Option<Self> {
        let (field, pose, figure) = (casting.field, casting.pose(placement)?, casting.figure(placement)?);
        let body = casting.surrounded(pose);
        let travel = casting.travel(body.is_some(), figure.bounds);
        let mut eyes = match body {
            Some(body) => field.spots_of(body).into_iter().map(Eye::free).collect(),
            None => vec![casting.eye(pose)],
        };
        let seeds = match (travel, body, eyes.first()) {
            (Travel::Straight, ..) | (.., None) => Vec::new(),
            (_, Some(body), _) => field.squares_of(body).filter(|&square| field.tile(square).is_some()).gather(),
            (_, None, Some(eye)) => {
                let in_sight = field.floor_round(eye.point).filter(|(_, tile)| eye.sees(&field.blockers, tile.anchor));
                in_sight.map(|(square, _)| square).gather()
            }
        };
        // A straight line is a path too, and gets through gaps that steps from square to square miss. But it would
        // also get through solid squares, and past a corner that 5-10-5 makes a path walk round.
        let only_flood = match travel {
            Travel::Straight => false,
            Travel::Path(_) if casting.conventions.diagonals == Diagonals::Alternating => true,
            Travel::Path(_) | Travel::Within => !casting.template.solid.is_empty(),
            Travel::Volume(_) => true,
        };
        eyes.retain(|_| !only_flood);
        let source = body.map_or(Source::Point(Rect::at(pose.point), Span::at(pose.height)), Source::Body);
        Some(Self { figure, travel, seeds, eyes, source })
    }

    pub fn reach<'a>(&'a self, casting: &'a TemplateCast<'a>) -> Reach<'a> {
        let flood = casting.flood(self.figure.bounds.grown(SQUARE), self.travel);
        let flooded = match self.travel {
            Travel::Straight => None,
            Travel::Path(_) | Travel::Volume(_) => Some(flood.run(&self.seeds, |_| true)),
            Travel::Within => Some(flood.run(&self.seeds, |square| self.figure.holds(square, None))),
        };
        Reach { area: self, casting, flooded }
    }

    /// Whether a straight line carries the effect to a square.
    pub fn sees(&self, casting: &TemplateCast, square: Square, hints: &mut Hints) -> bool {
        self.eyes.iter().any(|eye| eye.sees_square(casting.field, square, hints))
    }

    pub fn distance(&self, casting: &TemplateCast, target: Space) -> Feet {
        match self.source {
            Source::Body(body) => casting.conventions.distance(body, target),
            Source::Point(point, height) => {
                let rise = height.gap(target.span());
                casting.conventions.diagonals.feet(point.gap(target.core().0), rise + rise.min(HALF))
            }
        }
    }

    pub fn cover(&self, casting: &TemplateCast, target: Space, others: &[Space]) -> Cover {
        let rule = casting.conventions.cover;
        let others = if rule == CoverRule::Graded { others } else { &[] };
        match self.source {
            _ if casting.fills() => Cover::None,
            Source::Body(body) if body == target => Cover::None,
            Source::Body(body) => {
                casting.field.cover(casting.conventions, body, target, others).min(Cover::ThreeQuarters)
            }
            Source::Point(point, _) => {
                casting.field.cover_from(rule, &self.eyes, target, &screens(point, target, others))
            }
        }
    }
}

impl<'a> TemplateCast<'a> {
    /// Whether the effect flows, instead of going only in straight lines.
    pub(crate) fn fills(&self) -> bool {
        let is_cylinder = matches!(self.template.shape, TemplateShape::Cylinder { .. });
        self.template.flows()
            || matches!(self.template.shape, TemplateShape::ArrangedCubes { .. })
            || (is_cylinder && self.conventions.cylinders_fill)
    }

    /// The longest path, for a round shape that goes round corners.
    pub(crate) fn path_radius(&self) -> Option<Feet> {
        self.template.shape.radius().filter(|_| self.template.flows())
    }

    fn travel(&self, from_body: bool, bounds: Rect) -> Travel {
        let is_open = || self.template.solid.is_empty() && self.field.blockers.none_in(bounds);
        match (self.volume(), self.path_radius()) {
            (Some(squares), _) => Travel::Volume(squares),
            _ if !self.fills() || is_open() => Travel::Straight,
            (None, None) => Travel::Within,
            (None, Some(radius)) => {
                let alternating = self.conventions.diagonals == Diagonals::Alternating;
                let squares = if alternating { units(radius) / SQUARE } else { whole_squares(units(radius)) };
                // From an intersection, entering the first square is a diagonal step.
                let first = if from_body { 0 } else { self.diagonal_cost() };
                Travel::Path((2 * squares as usize + 1).saturating_sub(first))
            }
        }
    }

    fn diagonal_cost(&self) -> usize {
        if self.conventions.diagonals == Diagonals::Alternating { 3 } else { 2 }
    }

    pub(crate) fn flood(&self, bounds: Rect, travel: Travel) -> Flood<'a> {
        let (diagonal, budget, quota) = match travel {
            Travel::Path(budget) => (self.diagonal_cost(), budget, usize::MAX),
            Travel::Volume(quota) => (3, usize::MAX, quota),
            Travel::Straight | Travel::Within => (2, usize::MAX, usize::MAX),
        };
        Flood { field: self.field, solid: &self.template.solid, bounds, diagonal, budget, quota }
    }
}

/// An area whose flood, if it has one, has run.
pub(crate) struct Reach<'a> {
    area: &'a Reached,
    casting: &'a TemplateCast<'a>,
    flooded: Option<Layer<bool>>,
}

impl Reach<'_> {
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        self.casting.field.size().under(self.area.figure.bounds).squares().filter(|&square| self.takes(square, None))
    }

    pub fn caught(&self, spaces: &[Space]) -> Vec<usize> {
        (0..spaces.len()).filter(|&index| self.catches(spaces[index])).gather()
    }

    pub fn catches(&self, space: Space) -> bool {
        self.area.figure.bounds.overlaps(space.rect())
            && self.casting.field.squares_of(space).any(|square| self.takes(square, Some(space)))
    }

    fn takes(&self, square: Square, occupant: Option<Space>) -> bool {
        let flooded = || self.flooded.as_ref().is_some_and(|layer| layer.get(square) == Some(true));
        self.area.figure.holds(square, occupant)
            && (flooded() || self.area.sees(self.casting, square, &mut Hints::default()))
    }
}
