//! Who is hit: counts, the one-spared-group rule, and the best aims. Knows nothing of what happens to them.

mod count;
mod crowd;
#[cfg(test)]
pub mod properties;
mod search;

pub use count::Tally;
pub use crowd::{Aim, Candidate, Crowd, Fault, Limit, Stake};
