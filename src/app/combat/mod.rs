//! The commands of a round. Each reads what was typed into a move.

pub(crate) mod action_buttons;
pub(crate) mod amending;
pub mod attacks;
pub mod autopilot;
pub mod casting;
pub mod checks;
pub(crate) mod entering;
pub mod features;
pub mod groups;
pub mod reactions;
pub(crate) mod resuming;
pub mod turns;
pub mod upkeep;
