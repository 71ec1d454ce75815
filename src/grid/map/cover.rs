//! Cover, by lines drawn to the corners of the target's squares.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::sight::{Eye, Hints};
use crate::{
    grid::{Conventions, CoverRule, Field, Segment, Space, Square, geometry::plane::Rect},
    lists::Lean,
};

/// How much of a target is hidden, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cover {
    #[default]
    None,
    Half,
    ThreeQuarters,
    Total,
}

impl Field {
    /// The target's cover against the attacker's best corner. `others` may include the two themselves.
    pub fn cover(&self, conventions: &Conventions, attacker: Space, target: Space, others: &[Space]) -> Cover {
        if !self.line_of_effect(attacker, target) {
            return Cover::Total;
        }
        let screens = screens(attacker.rect(), target, others);
        let cover_from =
            |corner| self.cover_from(conventions.cover, &[Eye::of(self, attacker, corner)], target, &screens);
        least(attacker.rect().corners().into_iter().map(cover_from))
    }

    /// The least cover of any square from any eye, for a target that the effect is known to reach.
    pub(crate) fn cover_from(&self, rule: CoverRule, eyes: &[Eye], target: Space, screens: &[Rect]) -> Cover {
        let covers = itertools::iproduct!(eyes, self.squares_of(target))
            .filter(|&(eye, square)| eye.sees_square(self, square, &mut Hints::default()))
            .map(|(eye, square)| self.hidden_corners(eye, square, screens));
        match (least(covers), rule) {
            (cover, CoverRule::Graded) => cover,
            (cover, CoverRule::Flat) => cover.min(Cover::Half),
        }
    }

    fn hidden_corners(&self, eye: &Eye, square: Square, screens: &[Rect]) -> Cover {
        let Some(tile) = self.tile(square) else { return Cover::Total };
        let (mut by_walls, mut by_creatures) = (0, 0);
        for (corner, own) in square.rect().corners().into_iter().zip(tile.corners) {
            // A corner that is inside the wall at the target's back is no cover.
            let point = if own { corner } else { tile.anchor };
            if !eye.sees(&self.blockers, point) {
                by_walls += 1;
            } else if screens.iter().any(|&screen| Segment(eye.point, point).enters(screen)) {
                by_creatures += 1;
            }
        }
        match (by_walls, by_walls + by_creatures) {
            (_, 0) => Cover::None,
            (0, _) | (_, 1 | 2) => Cover::Half,
            _ => Cover::ThreeQuarters,
        }
    }
}

/// It stops at the first that is no cover at all, as in the open the very first is.
fn least(covers: impl Iterator<Item = Cover>) -> Cover {
    covers.take_while_inclusive(|cover| *cover > Cover::None).min().unwrap_or(Cover::ThreeQuarters)
}

/// The creatures that could hide a target: level with it, between it and the source, and sharing room with neither.
pub(crate) fn screens(source: Rect, target: Space, others: &[Space]) -> Vec<Rect> {
    let between = target.rect().union(source);
    let level = others.iter().filter(|other| other.span().overlaps(target.span())).map(|other| other.rect());
    level.filter(|rect| rect.overlaps(between) && !rect.overlaps(source) && !rect.overlaps(target.rect())).gather()
}
