//! What a host relies on: starting, the gateway, the disk, and Discord at its worst.

mod bounds;
mod connection;
mod durability;
mod faults;
mod heavy_work;
mod lateness;
mod permissions;
mod starting;
mod tracker;
mod uploads;
