//! Where the faces come from: a seeded generator in play, a script in tests.

use std::collections::VecDeque;

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// A source of die faces.
pub trait Roller {
    /// Throws one die, for a face from 1 to `sides`.
    fn die(&mut self, sides: u32) -> u32;

    /// Whether anyone will read how the dice fell. If not, a roll keeps only its totals.
    fn is_watched(&self) -> bool {
        true
    }
}

/// Fair dice, which fall the same way again from the same seed.
#[derive(Debug)]
pub struct Seeded(ChaCha8Rng);

impl Seeded {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// One of many sets of dice from the same seed. The first is that of [`Seeded::new`].
    pub fn stream(seed: u64, number: u64) -> Self {
        let mut dice = Self::new(seed);
        dice.0.set_stream(number);
        dice
    }

    /// Dice that nobody can predict.
    pub fn random() -> Self {
        Self(rand::make_rng())
    }
}

impl Roller for Seeded {
    fn die(&mut self, sides: u32) -> u32 {
        self.0.random_range(1..=sides.max(1))
    }
}

/// Dice for trying something out. The real ones can't be used, or the trial would tell how they fall.
pub struct Middling;

impl Roller for Middling {
    fn die(&mut self, sides: u32) -> u32 {
        sides.div_ceil(2)
    }
}

/// Dice that fall as a test says. A throw panics if the script has run out or names a face that the die lacks.
#[derive(Clone, Debug)]
pub struct Scripted(VecDeque<u32>);

impl Scripted {
    pub fn new(faces: impl IntoIterator<Item = u32>) -> Self {
        Self(faces.into_iter().collect())
    }

    /// How many faces have not been thrown yet.
    pub fn left(&self) -> usize {
        self.0.len()
    }
}

impl Roller for Scripted {
    fn die(&mut self, sides: u32) -> u32 {
        let Some(face) = self.0.pop_front() else { panic!("the script has no face left for a d{sides}") };
        assert!((1..=sides).contains(&face), "the script has {face} for a d{sides}");
        face
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_decides_the_faces() {
        let faces = |mut dice: Seeded| [(); 20].map(|()| dice.die(20));
        assert_eq!(faces(Seeded::new(1)), faces(Seeded::new(1)));
        assert_ne!(faces(Seeded::new(1)), faces(Seeded::new(2)));
    }

    #[test]
    #[should_panic(expected = "7 for a d6")]
    fn a_script_must_fit_the_die() {
        Scripted::new([7]).die(6);
    }
}
