//! The rules of Mage in small scenes, with the dice written down.

mod dice;
mod spells;

use crate::systems::trial::*;
