//! Exact geometry on a grid of 5-foot squares: walls, line of effect, cover, and who stands in an area.
//!
//! A stored [`Map`] and its [`Alterations`] make a [`Field`], which answers questions about [`Space`]s. A
//! [`TemplateCast`] lays a [`Template`] on a field: it turns a [`TypedAim`] into a [`Placement`], says whom that
//! catches, and searches for the placements worth offering. Games differ only in their [`Conventions`].
//!
//! Everything is computed in integers, because the cases that lie exactly on a boundary are game rules.

mod geometry;
mod map;
mod search;
mod templates;
#[cfg(test)]
mod tests;

pub use geometry::{
    compass::{Compass, ParseCompassError},
    conventions::{Centring, Cones, Conventions, CoverRule, Cubes, Fit, Lines, Method},
    distance::Diagonals,
    plane::{Feet, Point, Segment},
    region::Region,
    space::Space,
    square::{MapSize, ParseSquareError, Square},
};
pub use map::{
    Barrier, Door, Map, MapError, Portal,
    alterations::Alterations,
    cover::Cover,
    deploy::{Footprint, NoRoom},
    field::Field,
};
pub use search::FoundPlacement;
pub use templates::{
    aim::{At, Toward, TypedAim},
    casting::{Coverage, Hit, TemplateCast},
    legality::AimError,
    placement::Placement,
    template::{Template, TemplateShape},
};
