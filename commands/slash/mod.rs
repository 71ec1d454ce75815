//! The slash commands. Each only gathers its options into a request for the app.

// A command has as many arguments as Discord shows options.
#![allow(clippy::too_many_arguments)]

mod combat;
mod dice;
mod erase;
mod fight;
mod hero;
mod history;
mod library;
mod map;
mod pick;
mod roster;
mod spell;

use combat::{attack, cast, condition, group, turns, upkeep};

use crate::bot::Command;

pub fn all() -> Vec<Command> {
    vec![
        fight::fight(),
        roster::join(),
        roster::add(),
        roster::summon(),
        roster::edit(),
        roster::remove(),
        group::group(),
        group::rank(),
        cast::cast(),
        cast::area(),
        attack::attack(),
        hero::use_feature(),
        hero::check(),
        hero::sheet(),
        hero::feature(),
        upkeep::save(),
        upkeep::hp(),
        condition::condition(),
        turns::initiative(),
        turns::next(),
        turns::auto(),
        history::undo(),
        history::redo(),
        upkeep::rest(),
        dice::roll(),
        dice::odds(),
        spell::spell(),
        erase::erase(),
        library::library(),
        library::import(),
        map::map(),
        map::move_to(),
        upkeep::help(),
    ]
}

/// What every file here needs.
mod prelude {
    pub use anyhow::Result;
    pub use poise::command;

    pub use super::pick::{Pick, picked};
    pub(crate) use crate::{
        answer::{answer, answer_when, answer_with},
        autocomplete,
        bot::Context,
        upload,
    };
}
