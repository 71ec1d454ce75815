//! One template, cast by one caster on one field: whom a placement of it catches.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{area::Reached, placement::Anchor};
use crate::{
    grid::{
        AimError, Conventions, Cover, Feet, Field, Placement, Segment, Space, Square, Template, TemplateShape,
        geometry::plane::Span,
    },
    lists::Lean,
};

/// Everything about a cast but where it goes. The verbs are [`place`](Self::place), [`search`](Self::search) and
/// [`cast`](Self::cast).
#[derive(Clone, Copy, Debug)]
pub struct TemplateCast<'a> {
    pub field: &'a Field,
    pub conventions: &'a Conventions,
    pub template: &'a Template,
    /// A trap has none. Leave it out, too, for an area that was placed earlier at a point, since that stays whatever
    /// the caster's range and line of effect have become.
    pub caster: Option<Space>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage {
    /// The squares that the area takes at any height, in reading order.
    pub squares: Vec<Square>,
    /// In the order of the spaces given.
    pub hits: Vec<Hit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// Which of the spaces given.
    pub index: usize,
    /// From the origin to the creature's nearest square.
    pub distance: Feet,
    /// Never total.
    pub cover: Cover,
}

impl TemplateCast<'_> {
    /// Checks the placement against the field and the caster as they are now, and finds what it covers.
    pub fn cast(&self, placement: &Placement, spaces: &[Space]) -> Result<Coverage, AimError> {
        self.cast_behind(placement, spaces, spaces)
    }

    /// The same, with only `screens` giving cover.
    pub fn cast_behind(
        &self,
        placement: &Placement,
        spaces: &[Space],
        screens: &[Space],
    ) -> Result<Coverage, AimError> {
        self.check(placement)?;
        let mut squares = Vec::new();
        let mut hits = BTreeMap::new();
        for area in self.areas(placement) {
            let reach = area.reach(self);
            squares.extend(reach.squares());
            for index in reach.caught(spaces) {
                let (distance, cover) = (area.distance(self, spaces[index]), area.cover(self, spaces[index], screens));
                let hit = hits.entry(index).or_insert(Hit { index, distance, cover });
                *hit = Hit { index, distance: distance.min(hit.distance), cover: cover.min(hit.cover) };
            }
        }
        Ok(Coverage { squares: squares.into_iter().sorted().dedup().gather(), hits: hits.into_values().collect() })
    }

    /// The line along which a wall stands, to draw or to raise as a wall of force. Other shapes have none.
    pub fn wall(&self, placement: &Placement) -> Option<Segment> {
        let is_wall = matches!(self.template.shape, TemplateShape::Wall { .. });
        Reached::new(self, placement).filter(|_| is_wall)?.figure.axis()
    }

    /// Whether a straight move passes through a wall, or ends in it.
    pub fn crosses(&self, placement: &Placement, from: Space, to: Space) -> bool {
        let path = Segment(from.centre(), to.centre());
        let swept = Span { low: from.span().low.min(to.span().low), high: from.span().high.max(to.span().high) };
        self.areas(placement).iter().any(|area| {
            let passes = |wall: Segment| {
                wall.separates(path) && (path.separates(wall) || path.contains(wall.0) || path.contains(wall.1))
            };
            (area.figure.axis().is_some_and(passes) && area.figure.heights().overlaps(swept))
                || area.reach(self).catches(to)
        })
    }

    /// One area for each piece, except that arranged cubes are a single area.
    pub(crate) fn areas(&self, placement: &Placement) -> Vec<Reached> {
        let separate =
            if matches!(self.template.shape, TemplateShape::ArrangedCubes { .. }) { &[] } else { &placement.more[..] };
        let rest = separate
            .iter()
            .filter_map(|&site| Reached::new(self, &Placement::new(Anchor::At(site), placement.heading)));
        Reached::new(self, placement).into_iter().chain(rest).gather()
    }
}
