//! The rules, storage and sandbox behind the `tussle` program.
//!
//! This library serves that program, its tests and its benchmarks. It is no API for others: anything in it may change
//! in any release.

#[doc(hidden)]
pub mod dice;
#[doc(hidden)]
pub mod grid;
#[doc(hidden)]
pub mod sandbox;
