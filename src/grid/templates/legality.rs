//! Whether a placement is allowed, and if not, why.

use super::placement::{Anchor, Heading, Site};
use crate::{
    grid::{
        Feet, MapSize, Placement, Point, Segment, Square, TemplateCast, TemplateShape,
        geometry::{
            distance::all_linked,
            plane::{Rect, Span, units},
        },
        map::walls::Hint,
    },
    lists::Lean,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AimError {
    #[error("that is off the map, which runs from A1 to {}", .0.last())]
    OffMap(MapSize),
    /// The range is 0 for an area that must start from the caster.
    #[error("the origin is {distance} ft away, and the range is {range} ft")]
    OutOfRange { distance: Feet, range: Feet },
    #[error("there is no line of effect to {0}")]
    NoLineOfEffect(Square),
    #[error("the area needs a direction")]
    NeedsDirection,
    #[error("the area needs an origin")]
    NeedsOrigin,
    #[error("a direction and a distance need a caster to be measured from")]
    NeedsCaster,
    #[error("the cubes are not all connected")]
    NotConnected,
    #[error("that is {given} origins, and the most is {most}")]
    TooManyPieces { given: usize, most: usize },
}

impl TemplateCast<'_> {
    pub(crate) fn check(&self, placement: &Placement) -> Result<(), AimError> {
        let size = self.field.size();
        self.check_count(1 + placement.more.len())?;
        if matches!(placement.heading, Some(Heading::Toward(space)) if !size.intersections().contains(space.square())) {
            return Err(AimError::OffMap(size));
        }
        match (placement.origin, self.caster) {
            (Anchor::Caster(_), None) => return Err(AimError::NeedsOrigin),
            (Anchor::Caster(offset), Some(caster)) => {
                let start = Rect::at(caster.rect().min + offset);
                in_range(self.conventions.diagonals.feet(caster.rect().gap(start), 0), 0)?;
            }
            (Anchor::Around(space), Some(caster)) => {
                in_range(self.conventions.distance(caster, space), self.template.range.unwrap_or(0))?;
                if !self.field.line_of_effect(caster, space) {
                    return Err(AimError::NoLineOfEffect(space.square()));
                }
            }
            (Anchor::Around(_) | Anchor::At(_), _) => self.check_sites(placement)?,
        }
        self.figure(placement).map(drop).ok_or(AimError::NeedsDirection)
    }

    fn check_sites(&self, placement: &Placement) -> Result<(), AimError> {
        let mut lookout = Lookout::new(self);
        let TemplateShape::ArrangedCubes { side } = self.template.shape else {
            return placement.sites().try_for_each(|site| lookout.site(site.square, site.height).map(drop));
        };
        placement.sites().take(1).try_for_each(|site| lookout.site(site.square, site.height).map(drop))?;
        placement.more.iter().try_for_each(|site| lookout.in_range(site.square, site.height))?;
        let touch = |(a, a_span): &(Rect, Span), (b, b_span): &(Rect, Span)| {
            let shared = [
                a.min.x < b.max.x && b.min.x < a.max.x,
                a.min.y < b.max.y && b.min.y < a.max.y,
                a_span.overlaps(*b_span),
            ];
            let by_face = shared.into_iter().filter(|&axis| axis).count() >= 2;
            a.gap(*b) == Point::ZERO && a_span.gap(*b_span) == 0 && (by_face || self.conventions.cubes_join_at_corners)
        };
        let cubes = placement.sites().map(|site| site.cube(side)).gather();
        if all_linked(&cubes, touch) { Ok(()) } else { Err(AimError::NotConnected) }
    }

    pub(crate) fn check_count(&self, given: usize) -> Result<(), AimError> {
        let most = if self.is_tied() { 1 } else { self.template.most_pieces() };
        if given <= most { Ok(()) } else { Err(AimError::TooManyPieces { given, most }) }
    }
}

fn in_range(distance: Feet, range: Feet) -> Result<(), AimError> {
    if distance <= range { Ok(()) } else { Err(AimError::OutOfRange { distance, range }) }
}

/// Decides which intersections the caster may use as origins.
pub(crate) struct Lookout<'a> {
    casting: &'a TemplateCast<'a>,
    spots: Vec<(Point, Hint)>,
}

impl<'a> Lookout<'a> {
    pub fn new(casting: &'a TemplateCast<'a>) -> Self {
        let spots = casting.caster.into_iter().flat_map(|caster| casting.field.spots_of(caster));
        Self { casting, spots: spots.map(|spot| (spot, None)).gather() }
    }

    /// With no caster, an origin on a wall is on the side of the square that names it.
    pub fn site(&mut self, square: Square, height: Feet) -> Result<Site, AimError> {
        self.in_range(square, height)?;
        let (field, point) = (self.casting.field, square.corner());
        let side = if self.casting.caster.is_some() {
            let mut spots = self.spots.iter_mut();
            spots.find_map(|(spot, hint)| field.blockers.clear_with(Segment(point, *spot), hint).then_some(*spot))
        } else {
            field.floor_round(point).next().map(|(_, tile)| tile.anchor)
        };
        side.map(|side| Site { square, height, side }).ok_or(AimError::NoLineOfEffect(square))
    }

    pub fn in_range(&self, square: Square, height: Feet) -> Result<(), AimError> {
        let TemplateCast { field, conventions, template, caster } = self.casting;
        if !field.size().intersections().contains(square) {
            return Err(AimError::OffMap(field.size()));
        }
        let Some(caster) = caster else { return Ok(()) };
        let (offset, rise) = (caster.rect().gap(Rect::at(square.corner())), caster.span().gap(Span::at(units(height))));
        in_range(conventions.diagonals.feet(offset, rise), template.range.unwrap_or(0))
    }
}
