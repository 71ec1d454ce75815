//! What combatants are called: finding them by name, numbering them, and the letters on their tokens.

pub mod monograms;
pub mod names;
pub mod numbering;
