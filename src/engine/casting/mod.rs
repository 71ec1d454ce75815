//! The steps of a cast round its rolls: working out its numbers, paying for it, and completing it.

mod completing;
mod costs;
mod preparing;
