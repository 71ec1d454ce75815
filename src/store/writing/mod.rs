//! A commit on its way to disk: what it may hold, the limits on it, and the connection that writes it.

pub mod quota;
pub mod write;
pub mod writer;
