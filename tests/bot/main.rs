//! Tests that drive the real binary through the loopback sandbox.

#![allow(clippy::unwrap_used)]

mod formats;
mod harness;
mod hosting;
mod playing;
mod random_player;
mod reference;
mod saving;
mod secrets;
mod transcripts;
