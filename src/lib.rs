//! The rules, storage and sandbox behind the `tussle` program.
//!
//! This library serves that program, its tests and its benchmarks. It is no API for others: anything in it may change
//! in any release.

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($($format:tt)*) => {{
        static PATTERN: std::sync::OnceLock<regex::Regex> = std::sync::OnceLock::new();
        $crate::compiled(&PATTERN, || format!($($format)*))
    }};
}

/// Apart from the macro, or this would be built again for each of some three hundred patterns.
fn compiled(pattern: &std::sync::OnceLock<regex::Regex>, source: fn() -> String) -> &regex::Regex {
    pattern.get_or_init(|| regex::Regex::new(&source()).expect("the pattern is valid"))
}

#[doc(hidden)]
pub mod aim;
#[doc(hidden)]
pub mod app;
#[doc(hidden)]
pub mod autopilot;
#[doc(hidden)]
pub mod data;
#[doc(hidden)]
pub mod dice;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod forecast;
#[doc(hidden)]
pub mod games;
#[doc(hidden)]
pub mod grid;
#[doc(hidden)]
pub mod import;
mod json;
#[doc(hidden)]
pub mod lists;
#[doc(hidden)]
pub mod mapfile;
#[doc(hidden)]
pub mod model;
mod raster;
#[cfg(feature = "sandbox")]
#[doc(hidden)]
pub mod sandbox;
#[doc(hidden)]
pub mod store;
#[doc(hidden)]
pub mod view;
#[doc(hidden)]
pub mod workload;
