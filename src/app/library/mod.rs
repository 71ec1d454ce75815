//! What a server and its players keep between fights.

pub mod access;
pub mod encounters;
pub mod entries;
pub mod export;
pub mod finding;
pub mod importing;
mod report;
pub mod spellbook;
pub mod stocking;
