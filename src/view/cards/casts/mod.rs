//! The cards of one cast: from its aim to its result, and what may change that.

pub mod aim;
pub mod amend;
pub mod entering;
pub mod placing;
pub mod result;
