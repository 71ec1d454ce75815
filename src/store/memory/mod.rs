//! What is kept in memory, so that a busy fight's commands read nothing.

pub mod cache;
pub mod indexes;
pub mod sheets;
