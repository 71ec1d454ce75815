//! The shape and size of an area, before anyone aims it.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use strum::{Display, EnumIter, EnumString};

use crate::{
    dice::{Expr, Measure},
    model::is_default,
};

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Area {
    pub shape: Shape,
    /// A radius, a side or a length, as the shape has it. A wall's panels are laid end to end.
    pub size: Measure,
    /// A line's or wall's width, or a cone's at its far end.
    pub width: Option<Measure>,
    /// In feet.
    pub height: Option<u32>,
    /// How many of the shape make up the area.
    pub pieces: Option<Expr>,
    /// The pieces land apart, so each is an aim of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub apart: bool,
    /// It affects only creatures of the caster's choice.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chosen: bool,
    /// It goes round corners.
    #[serde(default, skip_serializing_if = "is_default")]
    pub corners: bool,
}

impl Area {
    pub fn new(shape: Shape, size: Measure) -> Area {
        Area { shape, size, width: None, height: None, pieces: None, apart: false, chosen: false, corners: false }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Shape {
    Sphere,
    Cylinder,
    Cube,
    Square,
    Cone,
    Line,
    Wall,
    Emanation,
    Burst,
    Spread,
    Ray,
    Circle,
}

impl Shape {
    /// Whether it is the same in every direction.
    pub fn is_round(self) -> bool {
        use Shape::*;
        matches!(self, Sphere | Cylinder | Emanation | Burst | Spread | Circle)
    }

    pub fn has_width(self) -> bool {
        matches!(self, Shape::Cone | Shape::Line | Shape::Wall)
    }
}

impl super::Action {
    /// The type that it is known by, and drawn in.
    pub fn main_damage_type(&self) -> Option<crate::dice::DamageType> {
        self.damage.as_ref()?.types().into_iter().next()
    }
}
