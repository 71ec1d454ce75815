//! The effects that are in force: which modifiers bear on a roll, which triggers fire, and what features cost.

mod boosts;
mod conditions;
mod consequences;
mod creatures;
mod features;
mod filters;
mod holds;
mod modifiers;
mod offers;
mod triggers;
pub mod zones;

pub use modifiers::{Applied, RollContext};
pub use offers::RollAnswer;
pub(crate) use triggers::Firing;
pub use triggers::Happening;
