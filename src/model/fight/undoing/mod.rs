//! The two ways back: a whole step by its change, and one result by its receipt.

pub mod change;
pub mod receipt;
