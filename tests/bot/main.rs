//! Tests that drive the real binary through the loopback sandbox.

#![allow(clippy::unwrap_used)]

mod harness;
mod reference;
mod table;
mod transcripts;
