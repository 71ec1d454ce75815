//! A handful of like dice, such as `4d6kh3`, with its rules for rerolling, exploding and keeping.

use super::DiceError;
use super::limits::{MAX_EXPLOSIONS, MAX_SIDES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pool {
    pub count: u32,
    pub die: Die,
    pub keep: Option<Keep>,
}

/// One die. Its first throw may be rerolled; then its explosions add to it, so it is kept or dropped whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Die {
    pub sides: u32,
    pub reroll: Option<Reroll>,
    pub explodes: bool,
}

/// The faces that are thrown again, once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reroll {
    Exactly(u32),
    Below(u32),
    Above(u32),
}

/// Which dice count towards the total, as the player put it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Highest(u32),
    Lowest(u32),
    AllButHighest(u32),
    AllButLowest(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    High,
    Low,
}

impl Pool {
    /// How many dice count, and from which end.
    pub fn kept(self) -> (u32, End) {
        match self.keep {
            None => (self.count, End::High),
            Some(Keep::Highest(kept)) => (kept, End::High),
            Some(Keep::Lowest(kept)) => (kept, End::Low),
            Some(Keep::AllButHighest(dropped)) => (self.count.saturating_sub(dropped), End::Low),
            Some(Keep::AllButLowest(dropped)) => (self.count.saturating_sub(dropped), End::High),
        }
    }

    /// This pool, if it can be rolled.
    pub fn checked(self) -> Result<Self, DiceError> {
        let Die { sides, reroll, explodes } = self.die;
        if self.count == 0 {
            Err(DiceError::NoDice)
        } else if !(1..=MAX_SIDES).contains(&sides) {
            Err(DiceError::BadSides)
        } else if !(1..=self.count).contains(&self.kept().0) {
            Err(DiceError::BadKeep)
        } else if reroll.is_some_and(|reroll| !reroll.fits(sides)) {
            Err(DiceError::BadReroll)
        } else if explodes && sides == 1 {
            Err(DiceError::EndlessExplosion)
        } else {
            Ok(self)
        }
    }
}

impl Die {
    pub fn highest(self) -> u32 {
        if self.explodes { self.sides * (MAX_EXPLOSIONS + 1) } else { self.sides }
    }

    pub fn rerolls(self, face: u32) -> bool {
        match self.reroll {
            None => false,
            Some(Reroll::Exactly(mark)) => face == mark,
            Some(Reroll::Below(mark)) => face < mark,
            Some(Reroll::Above(mark)) => face > mark,
        }
    }
}

impl Reroll {
    /// Whether this picks out faces of such a die, and no others.
    fn fits(self, sides: u32) -> bool {
        match self {
            Self::Exactly(mark) => (1..=sides).contains(&mark),
            Self::Below(mark) => (2..=sides + 1).contains(&mark),
            Self::Above(mark) => mark < sides,
        }
    }
}
