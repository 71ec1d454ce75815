//! The commands of a fight in progress.

pub mod attack;
pub mod cast;
pub mod condition;
pub mod group;
pub mod turns;
pub mod upkeep;

use super::prelude;
