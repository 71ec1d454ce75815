//! Exact geometry on a grid of 5-foot squares: walls, line of effect, cover, and who stands in an area.
//!
//! A stored [`Map`] and its [`Alterations`] make a [`Field`], which answers questions about [`Space`]s. A [`Casting`]
//! lays a [`Template`] on a field: it turns an [`Aim`] into a [`Placement`], says whom that catches, and searches for
//! the placements worth offering. Games differ only in their [`Conventions`].
//!
//! Everything is computed in integers, because the cases that lie exactly on a boundary are game rules.

mod aim;
mod alterations;
mod area;
mod beam;
mod casting;
mod compass;
mod conventions;
mod cover;
mod deploy;
mod distance;
mod field;
mod figure;
mod flood;
mod layout;
mod legality;
mod map;
mod pieces;
mod placement;
mod plane;
mod pose;
mod search;
mod sight;
mod space;
mod square;
mod start;
mod sweep;
mod template;
#[cfg(test)]
mod tests;
mod walking;
mod walls;

pub use aim::{Aim, At, Toward};
pub use alterations::Alterations;
pub use casting::{Casting, Hit, Outcome};
pub use compass::{Compass, ParseCompassError};
pub use conventions::{Centring, Cones, Conventions, CoverRule, Cubes, Fit, Lines, Method};
pub use cover::Cover;
pub use deploy::{NoRoom, Recruit};
pub use distance::Diagonals;
pub use field::Field;
pub use legality::AimError;
pub use map::{Barrier, Door, Map, MapError, Portal};
pub use placement::Placement;
pub use plane::{Feet, Point, Segment};
pub use search::Choice;
pub use space::Space;
pub use square::{ParseSquareError, Size, Square};
pub use template::{Shape, Template};
