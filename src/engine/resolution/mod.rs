//! From an aimed cast or an attack to its results: the rolls, the damage, and the record that is kept of both.

pub mod adjustments;
mod applying;
pub mod attack;
pub mod attempt;
pub mod cast;
pub mod d20;
pub mod damage_steps;
pub mod dice_tape;
mod entering;
pub mod outcome;
pub mod results;
pub mod wounds;
