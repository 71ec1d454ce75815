//! The engine's events, refusals and actions, in words.

pub mod detail;
mod game_refusal;
pub mod news;
pub mod refusal;
pub mod spell;
mod unreadable;
