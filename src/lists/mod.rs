//! Tools for the short lists of a fight. Beside the standard ones they are quicker to copy, and far quicker to compile.

mod distinct;
mod map;
mod set;
mod sorting;
mod stepwise;

pub(crate) use distinct::Distinct;
pub use map::ListMap;
pub use set::ListSet;
pub(crate) use sorting::{Sorting, sort, sort_on};
pub(crate) use stepwise::Stepwise;
