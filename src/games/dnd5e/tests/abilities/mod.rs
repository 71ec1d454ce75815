//! Spells, features and monsters, as the data has them.

mod books;
mod effects;
mod features;
mod heroes;
mod zones;

use crate::engine::test_fight::*;
