//! One die, and the rules that apply to it alone: rerolls, explosions, limits on its face, and counting successes.

use std::ops::RangeInclusive;

use super::limits::{MAX_EXPLOSIONS, MAX_SIDES};
use crate::dice::DiceError;

/// The first throw may be rerolled. Then each explosion adds a throw, and each throw is scored by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Die {
    pub sides: u32,
    pub reroll: Option<Again>,
    pub explode: Option<Again>,
    /// Each throw that an explosion adds counts 1 less.
    pub penetrates: bool,
    /// A lower face counts as this one.
    pub min: Option<u32>,
    /// A higher face counts as this one.
    pub max: Option<u32>,
    pub scoring: Scoring,
}

/// When a die is thrown again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Again {
    pub on: Faces,
    pub once: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faces {
    Exactly(u32),
    AtMost(u32),
    AtLeast(u32),
}

/// What a throw adds to the total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    Face,
    /// -1, 0 or 1, on three sides.
    Fate,
    /// 1 for a success, and -1 for a failure.
    Successes {
        success: Faces,
        failure: Option<Faces>,
    },
}

/// What a feature does to every die of a roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DieChange {
    /// Once, and the new face stands.
    RerollUpTo(u8),
    AtLeast(u8),
    Maximum,
    Explode,
}

impl Die {
    pub fn changed(self, change: DieChange) -> Die {
        match change {
            DieChange::RerollUpTo(face) => {
                Die { reroll: Some(Again { on: Faces::AtMost(face.into()), once: true }), ..self }
            }
            DieChange::AtLeast(face) => Die { min: self.min.max(Some(face.into())), ..self },
            DieChange::Maximum => Die { min: Some(self.sides), ..self },
            DieChange::Explode => Die { explode: Some(self.usual_explosion()), ..self },
        }
    }
    pub const FATE: Self = Self { scoring: Scoring::Fate, ..Self::plain(3) };

    pub const fn plain(sides: u32) -> Self {
        Self { sides, reroll: None, explode: None, penetrates: false, min: None, max: None, scoring: Scoring::Face }
    }

    pub fn is_plain(self) -> bool {
        self == Self::plain(self.sides)
    }

    /// The explosion of a bare `!`: on the top face, as often as it comes up.
    pub fn usual_explosion(self) -> Again {
        Again { on: Faces::Exactly(self.sides), once: false }
    }

    pub fn rerolls(self, face: u32) -> bool {
        self.reroll.is_some_and(|reroll| reroll.on.contains(face))
    }

    pub fn explodes(self, face: u32) -> bool {
        self.explode.is_some_and(|explode| explode.on.contains(face))
    }

    pub fn max_explosions(self) -> u32 {
        self.explode.map_or(0, |explode| if explode.once { 1 } else { MAX_EXPLOSIONS })
    }

    pub fn clamped(self, face: u32) -> u32 {
        face.max(self.min.unwrap_or(face)).min(self.max.unwrap_or(u32::MAX))
    }

    pub fn score(self, face: u32) -> i64 {
        let face = self.clamped(face);
        match self.scoring {
            Scoring::Face => face.into(),
            Scoring::Fate => i64::from(face) - 2,
            Scoring::Successes { success, failure } => {
                i64::from(success.contains(face)) - i64::from(failure.is_some_and(|failure| failure.contains(face)))
            }
        }
    }

    /// What a throw adds, after so many explosions.
    pub fn score_after(self, explosions: u32, face: u32) -> i64 {
        self.score(face) - i64::from(self.penetrates && explosions > 0)
    }

    /// No total of this die, explosions included, falls outside these.
    pub fn totals(self) -> RangeInclusive<i64> {
        let throws = i64::from(self.max_explosions() + 1);
        match self.scoring {
            Scoring::Face | Scoring::Fate => self.score(1)..=self.score(self.sides) * throws,
            Scoring::Successes { failure: None, .. } => 0..=throws,
            Scoring::Successes { .. } => -throws..=throws,
        }
    }

    pub fn check(self) -> Result<(), DiceError> {
        let sides = self.sides;
        let fits = |faces: Faces| (1..=sides).contains(&faces.mark());
        let never_ends = |again: Again| !again.once && again.on.count(sides) == sides;
        let (min, max) = (self.min.unwrap_or(1), self.max.unwrap_or(sides));
        let counts_badly = match self.scoring {
            Scoring::Face | Scoring::Fate => false,
            Scoring::Successes { success, failure } => {
                self.penetrates || !fits(success) || failure.is_some_and(|failure| !fits(failure))
            }
        };
        if !(1..=MAX_SIDES).contains(&sides) {
            Err(DiceError::BadSides)
        } else if self.scoring == Scoring::Fate && self != Self::FATE {
            Err(DiceError::BadFate)
        } else if self.reroll.is_some_and(|reroll| !fits(reroll.on) || never_ends(reroll)) {
            Err(DiceError::BadReroll)
        } else if self.explode.is_some_and(|explode| !fits(explode.on)) {
            Err(DiceError::BadExplosion)
        } else if self.explode.is_some_and(never_ends) {
            Err(DiceError::EndlessExplosion)
        } else if !(1 <= min && min <= max && max <= sides) {
            Err(DiceError::BadMinMax)
        } else if counts_badly {
            Err(DiceError::BadSuccesses)
        } else {
            Ok(())
        }
    }
}

impl Faces {
    pub fn contains(self, face: u32) -> bool {
        self.on_die(u32::MAX).contains(&face)
    }

    pub fn on_die(self, sides: u32) -> RangeInclusive<u32> {
        match self {
            Self::Exactly(mark) => mark..=mark,
            Self::AtMost(mark) => 1..=mark,
            Self::AtLeast(mark) => mark..=sides,
        }
    }

    /// How many faces these are. They must be faces that the die has.
    pub fn count(self, sides: u32) -> u32 {
        let (first, last) = self.on_die(sides).into_inner();
        last - first + 1
    }

    fn mark(self) -> u32 {
        let (Self::Exactly(mark) | Self::AtMost(mark) | Self::AtLeast(mark)) = self;
        mark
    }
}
