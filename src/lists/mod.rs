//! Tools for the short lists of a fight. Beside the standard ones they are quicker to copy, and far quicker to compile.

mod distinct;
mod lean;
mod map;
mod set;
mod sorting;

pub(crate) use distinct::Distinct;
pub(crate) use lean::Lean;
pub use map::ListMap;
pub use set::ListSet;
pub(crate) use sorting::{Sorting, sort, sort_on};
