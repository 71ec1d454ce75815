//! One attack or spell on one target: what is rolled, what comes of it, and its odds.

pub mod attack;
pub mod immunity;
pub mod odds;
pub mod outcome;
pub mod rolls;
