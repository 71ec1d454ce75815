//! From what a user typed to a placement.

use itertools::Itertools;

use super::{
    legality::Lookout,
    placement::{Anchor, Heading, Site},
};
use crate::{
    grid::{
        AimError, Centring, Compass, Feet, Placement, Point, Space, Square, TemplateCast, TemplateShape,
        geometry::plane::{Rect, SQUARE, units},
    },
    lists::Sorting,
};

/// Where a user asked for an area to go.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TypedAim {
    /// No origin, one, or one for each piece.
    pub at: Vec<At>,
    /// Of every origin. By default it is on the floor, or level with the creature named.
    pub height: Option<Feet>,
    pub toward: Option<Toward>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum At {
    /// The square's top-left corner.
    Square(Square),
    /// The legal intersection nearest the middle of a creature.
    Space(Space),
    /// This far from the caster.
    Offset(Compass, Feet),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toward {
    Compass(Compass),
    Square(Square),
    Space(Space),
}

impl TemplateCast<'_> {
    /// Given only `at`, a cone, line or cube that must start from the caster points there, and a cone or line that may
    /// start elsewhere runs on away from the caster.
    pub fn place(&self, aim: &TypedAim) -> Result<Placement, AimError> {
        let shape = self.template.shape;
        self.check_count(aim.at.len())?;
        let directed = shape.needs_direction() || shape.is_block();
        let heading = aim.toward.filter(|_| directed).map(|toward| match toward {
            Toward::Compass(point) => Heading::Compass(point),
            Toward::Square(square) => Heading::Toward(square.into()),
            Toward::Space(space) => Heading::Toward(space),
        });
        let placement = match (self.caster, &aim.at[..]) {
            (Some(caster), [] | [_]) if self.is_tied() => self.place_on(caster, aim.at.first().copied(), heading)?,
            (Some(caster), []) if shape.is_shot() => self.place_on(caster, None, heading)?,
            (_, &[At::Space(space)]) if self.surrounds_creatures() => Placement::new(Anchor::Around(space), None),
            _ => self.place_at(aim, heading)?,
        };
        self.check(&placement).map(|()| placement)
    }

    /// Whether the area must start from the caster.
    pub(crate) fn is_tied(&self) -> bool {
        let arranged = matches!(self.template.shape, TemplateShape::ArrangedCubes { .. });
        self.caster.is_some() && self.template.range.is_none() && !arranged
    }

    fn surrounds_creatures(&self) -> bool {
        matches!(self.template.shape, TemplateShape::Emanation { .. }) && self.conventions.centring != Centring::Corner
    }

    fn place_on(&self, caster: Space, at: Option<At>, heading: Option<Heading>) -> Result<Placement, AimError> {
        let directed = self.template.shape.radius().is_none();
        let (start, heading) = match (at.filter(|&at| at != At::Space(caster)), heading) {
            (None, heading) => (None, heading),
            (Some(At::Square(square)), None) if directed => (None, Some(Heading::Toward(square.into()))),
            (Some(At::Space(space)), None) if directed => (None, Some(Heading::Toward(space))),
            (Some(At::Offset(point, _)), None) if directed => (None, Some(Heading::Compass(point))),
            (Some(at), heading) => (Some(self.site_for(at, Some(caster.height()))?.square.corner()), heading),
        };
        let heading = heading.map(|heading| if start.is_none() { straighten(caster, heading, true) } else { heading });
        let start = start.or_else(|| self.starts(caster, heading).first().copied()).ok_or(AimError::NeedsDirection)?;
        Ok(Placement::new(Anchor::Caster(start - caster.rect().min), heading))
    }

    fn place_at(&self, aim: &TypedAim, heading: Option<Heading>) -> Result<Placement, AimError> {
        let sites: Vec<Site> = aim.at.iter().map(|&at| self.site_for(at, aim.height)).try_collect()?;
        let (&first, more) = sites.split_first().ok_or(AimError::NeedsOrigin)?;
        let heading = match (heading, self.template.shape) {
            (None, shape) if shape.is_shot() => self.caster.map(|caster| {
                match straighten(caster, Heading::Toward(Space::from(first.square).at_height(caster.height())), false) {
                    Heading::Toward(_) => Heading::Away(caster),
                    straight => straight,
                }
            }),
            (None, _) | (_, TemplateShape::Wall { .. }) => heading,
            (Some(heading), _) => Some(straighten(Space::from(first.square).at_height(first.height), heading, false)),
        };
        Ok(Placement { more: more.to_vec(), ..Placement::new(Anchor::At(first), heading) })
    }

    /// The intersection that `at` means. Line of effect is left to `check`, since a later cube needs none.
    fn site_for(&self, at: At, height: Option<Feet>) -> Result<Site, AimError> {
        let size = self.field.size();
        let (squares, height) = match at {
            At::Square(square) => (vec![square], height.unwrap_or(0)),
            At::Space(space) => {
                let corners = size.intersections().under(Rect::square(space.rect().min, space.width() + SQUARE));
                let from_middle = |square: &Square| (square.corner() - space.centre()).length_squared();
                (corners.squares().in_order_of(from_middle).collect(), height.unwrap_or(space.height()))
            }
            At::Offset(way, distance) => {
                let caster = self.caster.ok_or(AimError::NeedsCaster)?;
                let fits = |steps: &i64| {
                    let offset = Rect::at(Point::ZERO).gap(Rect::at(way.step() * *steps * SQUARE));
                    self.conventions.diagonals.feet(offset, 0) <= distance
                };
                let steps = (0..=units(distance) / SQUARE).take_while(fits).last().unwrap_or(0);
                let edge = caster.rect().nearest_to(caster.centre() + way.step() * caster.width());
                (Vec::from_iter(Square::holding(edge + way.step() * steps * SQUARE)), height.unwrap_or(0))
            }
        };
        let mut lookout = Lookout::new(self);
        let legal = squares.iter().find_map(|&square| lookout.site(square, height).ok());
        let unseen = squares.first().map(|&square| Site { square, height, side: square.centre() });
        legal.or(unseen).filter(|site| size.intersections().contains(site.square)).ok_or(AimError::OffMap(size))
    }
}

/// A target that is level and dead ahead becomes a compass point, so that the area runs true along the grid.
fn straighten(from: Space, heading: Heading, diagonals_too: bool) -> Heading {
    let Heading::Toward(target) = heading else { return heading };
    let offset = target.centre() - from.centre();
    let aligned = offset.is_orthogonal() || (diagonals_too && offset.x.abs() == offset.y.abs());
    Compass::nearest(offset).filter(|_| aligned && target.height() == from.height()).map_or(heading, Heading::Compass)
}
