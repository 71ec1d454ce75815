//! A creature's numbers and traits, apart from any fight.

pub mod build;
pub mod digest;
mod figures;
pub mod portrait;
pub mod save;
pub mod sheet;
pub mod skill;
pub mod speed;
pub mod tactics;
pub mod traits;
