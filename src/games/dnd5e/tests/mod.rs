//! The rules played out in small scenes, with the dice written down.

mod abilities;
mod aiming;
mod amendments;
mod damage;
mod names;
mod odds;
mod ranks;
mod restoring;
mod turns;

use crate::engine::test_fight::*;
