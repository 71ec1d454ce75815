//! One file for each card that users see.

pub mod actions;
pub mod autopilot;
pub mod casts;
pub mod forecast;
pub mod help;
pub mod marks;
pub mod odds;
pub mod rolls;
pub mod sheet;
pub mod status;
pub mod summary;
pub mod turn;
