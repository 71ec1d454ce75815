//! Where an area lies and which way it points.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Compass, Feet, Point, Space, Square};

/// A template's position, from [`Casting::place`](super::Casting::place) or from a search. One that starts from the
/// caster moves with the caster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    pub(super) origin: Origin,
    /// The origins of the pieces after the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) more: Vec<Site>,
    pub(super) heading: Option<Heading>,
    /// Settles what cannot be centred on its start. A cube slides this many squares to the right; a line or a row of
    /// tokens leans left at 0 and right at 1.
    pub(super) shift: i16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Origin {
    /// A point of the caster's space, measured from its top-left corner.
    Caster(Point),
    /// The whole of some creature's space.
    Around(Space),
    At(Site),
}

/// An intersection that is an origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Site {
    /// The square whose top-left corner it is. At the map's far edges that square is off the map.
    pub square: Square,
    pub height: Feet,
    /// A point from which it is in sight, which tells the side of a wall that it lies on.
    pub side: Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Heading {
    Compass(Compass),
    Toward(Space),
    /// Straight away from where the caster stood.
    Away(Space),
}

impl Placement {
    pub(super) fn new(origin: Origin, heading: Option<Heading>) -> Self {
        Self { origin, more: Vec::new(), heading, shift: 0 }
    }

    pub(super) fn sites(&self) -> impl Iterator<Item = Site> {
        let first = match self.origin {
            Origin::At(site) => Some(site),
            Origin::Caster(_) | Origin::Around(_) => None,
        };
        first.into_iter().chain(self.more.iter().copied())
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.origin, self.heading) {
            (Origin::Caster(_), None) => f.write_str("around the caster"),
            (Origin::Caster(_), Some(Heading::Compass(point))) => write!(f, "{point}"),
            (Origin::Caster(_), Some(heading)) => write!(f, "{heading}"),
            (Origin::Around(space), _) => write!(f, "around {}", space.square()),
            (Origin::At(_), None) => write!(f, "at {}", self.sites().format(", ")),
            (Origin::At(_), Some(heading)) => write!(f, "at {} {heading}", self.sites().format(", ")),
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
