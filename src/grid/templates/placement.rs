//! Where an area lies and which way it points.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::grid::{Compass, Feet, Point, Space, Square};

/// A template's position, from [`crate::grid::TemplateCast::place`] or from a search. One that starts
/// from the caster moves with the caster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    pub(crate) origin: Anchor,
    /// The origins of the pieces after the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) more: Vec<Site>,
    pub(crate) heading: Option<Heading>,
    /// Settles what cannot be centred on its start. A cube slides this many squares to the right; a line or a row of
    /// tokens leans left at 0 and right at 1.
    pub(crate) shift: i16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Anchor {
    /// A point of the caster's space, measured from its top-left corner.
    Caster(Point),
    /// The whole of some creature's space.
    Around(Space),
    At(Site),
}

/// An intersection that is an origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Site {
    /// The square whose top-left corner it is. At the map's far edges that square is off the map.
    pub square: Square,
    pub height: Feet,
    /// A point from which it is in sight, which tells the side of a wall that it lies on.
    pub side: Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Heading {
    Compass(Compass),
    Toward(Space),
    /// Straight away from where the caster stood.
    Away(Space),
}

impl Placement {
    pub(crate) fn new(origin: Anchor, heading: Option<Heading>) -> Self {
        Self { origin, more: Vec::new(), heading, shift: 0 }
    }

    /// The points that its pieces start from.
    pub fn origins(&self, caster: Option<Space>) -> impl Iterator<Item = Point> {
        let own = match self.origin {
            Anchor::Caster(point) => caster.map(|caster| caster.square().corner() + point),
            Anchor::Around(space) => Some(space.centre()),
            Anchor::At(_) => None,
        };
        own.into_iter().chain(self.sites().map(|site| site.square.corner()))
    }

    pub(crate) fn sites(&self) -> impl Iterator<Item = Site> {
        let first = match self.origin {
            Anchor::At(site) => Some(site),
            Anchor::Caster(_) | Anchor::Around(_) => None,
        };
        first.into_iter().chain(self.more.iter().copied())
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.origin, self.heading) {
            (Anchor::Caster(_), None) => f.write_str("around the caster"),
            (Anchor::Caster(_), Some(Heading::Compass(point))) => write!(f, "{point}"),
            (Anchor::Caster(_), Some(heading)) => write!(f, "{heading}"),
            (Anchor::Around(space), _) => write!(f, "around {}", space.square()),
            (Anchor::At(_), None) => write!(f, "at {}", self.sites().format(", ")),
            (Anchor::At(_), Some(heading)) => write!(f, "at {} {heading}", self.sites().format(", ")),
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.height {
            0 => write!(f, "{}", self.square),
            height => write!(f, "{} ({height} ft up)", self.square),
        }
    }
}

impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compass(point) => write!(f, "toward {point}"),
            Self::Toward(space) => write!(f, "toward {}", space.square()),
            Self::Away(space) => write!(f, "away from {}", space.square()),
        }
    }
}
