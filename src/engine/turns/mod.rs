//! The order of turns, what happens as one starts or ends, and the rolls that are owed.

mod attacks_left;
pub mod initiative;
mod morale;
pub mod passing;
pub mod pending_rolls;
