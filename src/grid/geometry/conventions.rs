//! Everything about the grid on which games disagree.

use crate::grid::Diagonals;

/// One game's way of measuring and of laying shapes on squares. Start from a constant, and set a table's options with
/// `Conventions { lines: Lines::Crossed, ..Conventions::DND_35 }`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conventions {
    pub diagonals: Diagonals,
    /// Which squares a round shape takes.
    pub circles: Fit,
    pub cones: Cones,
    pub lines: Lines,
    pub cubes: Cubes,
    /// Where a round shape with no range is measured from.
    pub centring: Centring,
    pub cover: CoverRule,
    /// Whatever lies beyond the range is lost.
    pub clip_at_range: bool,
    /// A cylinder fills all that is connected within it, instead of needing a line from its origin.
    pub cylinders_fill: bool,
    /// Arranged cubes may meet at an edge or a corner, and need not share a face.
    pub cubes_join_at_corners: bool,
    /// A sphere that goes round corners keeps its volume under a 10-foot ceiling.
    pub keep_volume: bool,
    /// A line that meets a wall comes back for the rest of its length.
    pub rebound: bool,
}

impl Conventions {
    pub const DND_5E: Self = Self::dnd_5e(Method::HalfSquare);

    /// Its options are [`Lines::Crossed`] and [`Cones::QuarterOrSeven`].
    pub const DND_35: Self = Self {
        diagonals: Diagonals::Alternating,
        circles: Fit::FarCorner,
        cones: Cones::Quarter,
        lines: Lines::Touched,
        centring: Centring::Corner,
        cover: CoverRule::Flat,
        clip_at_range: true,
        cylinders_fill: true,
        cubes_join_at_corners: true,
        ..Self::DND_5E
    };

    /// True geometry laid over the grid. AD&D adds `keep_volume` and `rebound`, each for one spell.
    pub const TRUE_SHAPES: Self = Self {
        diagonals: Diagonals::Euclidean,
        cubes: Cubes::Free,
        centring: Centring::Body,
        cubes_join_at_corners: true,
        ..Self::DND_5E
    };

    pub const fn dnd_5e(method: Method) -> Self {
        let (circles, cones, lines) = match method {
            Method::HalfSquare => (Fit::Centre, Cones::AnyPart, Lines::AnyPart),
            Method::AnyPart => (Fit::AnyPart, Cones::AnyPart, Lines::AnyPart),
            Method::Token => (Fit::Boxed, Cones::Rows, Lines::Centre),
            Method::Centre => (Fit::Centre, Cones::Centre, Lines::Centre),
        };
        Self {
            diagonals: Diagonals::Equal,
            circles,
            cones,
            lines,
            cubes: Cubes::Snapped,
            centring: Centring::Outline,
            cover: CoverRule::Graded,
            clip_at_range: false,
            cylinders_fill: false,
            cubes_join_at_corners: false,
            keep_volume: false,
            rebound: false,
        }
    }
}

/// The table setting for which squares a 5e shape takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "title_case", ascii_case_insensitive)]
pub enum Method {
    #[default]
    HalfSquare,
    AnyPart,
    Token,
    Centre,
}

/// When a square is within a radius.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Centre,
    AnyPart,
    /// The circle becomes a square as wide as its diameter.
    Boxed,
    /// Its far corner is within the radius, counting 5-10-5.
    FarCorner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cones {
    /// The squares that the true shape overlaps.
    AnyPart,
    /// The squares whose centres are in the true shape.
    Centre,
    /// Rows of 1, 2, 3… squares, toward a compass point.
    Rows,
    /// A quarter circle from an intersection, toward a compass point.
    Quarter,
    /// The same, but a straight 15-foot cone is rows of 1, 3 and 3 from the middle of an edge.
    QuarterOrSeven,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    /// The squares that the true strip overlaps.
    AnyPart,
    /// The squares whose centres are in the true strip.
    Centre,
    /// The squares that a line from an intersection crosses or touches.
    Touched,
    /// Only those it crosses. Along a grid line it takes one side.
    Crossed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cubes {
    /// Whole squares. One with no range shares an edge with the caster.
    Snapped,
    /// At any angle, taking the squares whose centres it holds. One with no range may surround the caster.
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Centring {
    /// Squares counted outward from the caster's space.
    Outline,
    /// An intersection of the caster's space.
    Corner,
    /// The middle of the caster's space.
    Body,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoverRule {
    /// One or two hidden corners are half cover, and more are three-quarters.
    Graded,
    /// Any hidden corner is half cover. Creatures give none against an area.
    Flat,
}
