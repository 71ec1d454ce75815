//! Distance in feet, and the rules about how far apart targets may be.

use itertools::Itertools;

use super::plane::{FOOT, SQUARE, whole_squares};
use crate::grid::{Conventions, Feet, Point, Space};

/// What a diagonal step costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagonals {
    /// 5-5-5.
    Equal,
    /// 5-10-5.
    Alternating,
    /// Its true length.
    Euclidean,
}

impl Diagonals {
    /// The length of an offset along the floor and up, rounded up so that comparing it with a limit is exact.
    pub(crate) fn feet(self, offset: Point, rise: i64) -> Feet {
        let axes = [offset.x, offset.y, rise];
        let length = match self {
            Self::Equal => whole_squares(offset.x.max(offset.y).max(rise)) * SQUARE,
            Self::Alternating => alternating(axes.map(whole_squares)) * SQUARE,
            Self::Euclidean => {
                let squared = offset.length_squared() + rise * rise;
                squared.isqrt() + i64::from(squared.isqrt().pow(2) < squared)
            }
        };
        ((length + FOOT - 1) / FOOT) as Feet
    }

    pub(crate) fn between(self, a: Space, b: Space) -> Feet {
        let ((a_rect, a_span), (b_rect, b_span)) = (a.core(), b.core());
        self.feet(a_rect.gap(b_rect), a_span.gap(b_span))
    }
}

/// Steps by the 5-10-5 rule. A step along all three axes is one diagonal, so the shortest axis is free.
pub(crate) fn alternating([x, y, z]: [i64; 3]) -> i64 {
    let (longest, shortest) = (x.max(y).max(z), x.min(y).min(z));
    longest + (x + y + z - longest - shortest) / 2
}

impl Conventions {
    /// Between the nearest 5-foot cubes of two spaces, through any walls. Side by side is 5 feet.
    pub fn distance(&self, a: Space, b: Space) -> Feet {
        self.diagonals.between(a, b)
    }

    /// Whether no two of the spaces are more than `limit` apart.
    pub fn all_within(&self, spaces: &[Space], limit: Feet) -> bool {
        spaces.iter().tuple_combinations().all(|(&a, &b)| self.distance(a, b) <= limit)
    }

    /// Whether the spaces form one chain with no link longer than `gap`.
    #[cfg(test)]
    pub fn chained(&self, spaces: &[Space], gap: Feet) -> bool {
        all_linked(spaces, |&a, &b| self.distance(a, b) <= gap)
    }
}

pub(crate) fn all_linked<T>(items: &[T], linked: impl Fn(&T, &T) -> bool) -> bool {
    let mut loose: Vec<&T> = items.iter().collect();
    let mut frontier = Vec::from_iter(loose.pop());
    while let Some(item) = frontier.pop() {
        frontier.extend(loose.extract_if(.., |other| linked(item, other)));
    }
    loose.is_empty()
}
