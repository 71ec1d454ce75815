//! Tests that drive the real binary through the loopback sandbox.

#![allow(clippy::unwrap_used)]

mod adding;
mod bounds;
mod characters;
mod connection;
mod durability;
mod erasing;
mod faults;
mod fog;
mod formats;
mod harness;
mod heavy_work;
mod holds;
mod intent;
mod lateness;
mod library;
mod newcomers;
mod permissions;
mod random_player;
mod reference;
mod shared_turns;
mod simulating;
mod starting;
mod suggestions;
mod table;
mod tracker;
mod transcripts;
mod twins;
mod uploads;
