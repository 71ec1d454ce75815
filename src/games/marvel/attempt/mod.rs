//! One attack or spell on one target: the FEATs, what shifts them, and what a blow does.

pub mod armour;
pub mod blows;
pub mod feats;
pub mod karma;
pub mod shifts;
