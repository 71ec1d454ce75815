//! The games, and their files in `data/`, which are built into the program.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumIter, EnumString, IntoEnumIterator};

/// The game that a fight is played by.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumCount, EnumString, EnumIter,
)]
pub enum GameId {
    #[default]
    #[serde(rename = "5e")]
    #[strum(to_string = "5e")]
    Dnd5e,
    #[serde(rename = "5e-2024")]
    #[strum(to_string = "5e-2024")]
    Dnd2024,
    #[serde(rename = "3.5")]
    #[strum(to_string = "3.5")]
    Dnd35,
    #[serde(rename = "adnd")]
    #[strum(to_string = "adnd")]
    Adnd,
    #[serde(rename = "mage")]
    #[strum(to_string = "mage")]
    Mage,
    #[serde(rename = "marvel")]
    #[strum(to_string = "marvel")]
    Marvel,
}

/// A file in `data/`. The library's tests read it from disk, so that a change to it needs no new build.
#[derive(Debug, Clone, Copy)]
pub struct DataFile {
    path: &'static str,
    #[cfg(not(test))]
    text: &'static str,
}

macro_rules! file {
    ($($path:expr),+) => {
        DataFile {
            path: concat!("data/", $($path),+, ".toml"),
            #[cfg(not(test))]
            text: include_str!(concat!("../data/", $($path),+, ".toml")),
        }
    };
}

macro_rules! files {
    ($($path:literal),*) => { &[$(file!($path)),*] };
}

macro_rules! hero_files {
    ($game:literal) => {
        hero_files!($game, "barbarian" "bard" "cleric" "druid" "fighter" "monk" "paladin" "ranger" "rogue" "sorcerer"
            "warlock" "wizard")
    };
    ($game:literal, $($class:literal)*) => {
        &[file!($game, "/gear"), file!($game, "/origins"), $(file!($game, "/classes/", $class)),*]
    };
}

pub const WEAPON_WORDS: DataFile = file!("weapons");
pub const WEAPONS_35: DataFile = file!("3.5/weapons");
pub const WEAPONS_ADND: DataFile = file!("adnd/weapons");
pub const HELP: DataFile = file!("help");
pub const READY_MADE: DataFile = file!("ready-made");

impl DataFile {
    pub fn parse<T: serde::de::DeserializeOwned>(self) -> T {
        // Read directly, a mistake is told with its line.
        #[cfg(test)]
        let table = toml::from_str(&self.text());
        #[cfg(not(test))]
        let table = crate::json::from_toml(self.text);
        table.unwrap_or_else(|error| panic!("{}: {error}", self.path))
    }

    #[cfg(test)]
    fn text(self) -> String {
        std::fs::read_to_string(self.path).expect("tests run in the package's folder")
    }
}

impl GameId {
    /// From the most general to the most particular.
    pub fn effect_files(self) -> impl Iterator<Item = DataFile> {
        static COMMON: &[DataFile] = files!["effects"];
        static OF_5E: &[DataFile] = files!["5e/effects", "5e/spell-effects"];
        let (inherited, own): (&[DataFile], &[DataFile]) = match self {
            GameId::Dnd5e => (OF_5E, files!["5e/monster-effects"]),
            GameId::Dnd2024 => (OF_5E, files!["5e-2024/effects", "5e-2024/spell-effects", "5e-2024/monster-effects"]),
            GameId::Dnd35 => (&[], files!["3.5/effects"]),
            GameId::Adnd => (&[], files!["adnd/effects"]),
            GameId::Mage => (&[], files!["mage/effects"]),
            GameId::Marvel => (&[], files!["marvel/effects"]),
        };
        [COMMON, inherited, own, self.hero_files()].into_iter().flatten().copied()
    }

    /// Gear, species and classes, with their features.
    pub fn hero_files(self) -> &'static [DataFile] {
        match self {
            GameId::Dnd5e => hero_files!("5e"),
            GameId::Dnd2024 => hero_files!("5e-2024"),
            GameId::Dnd35 | GameId::Adnd | GameId::Mage | GameId::Marvel => &[],
        }
    }

    pub const fn spells(self) -> DataFile {
        match self {
            GameId::Dnd5e => file!("5e/spells"),
            GameId::Dnd2024 => file!("5e-2024/spells"),
            GameId::Dnd35 => file!("3.5/spells"),
            GameId::Adnd => file!("adnd/spells"),
            GameId::Mage => file!("mage/spells"),
            GameId::Marvel => file!("marvel/spells"),
        }
    }

    /// The weapons that a name alone brings, in the games that have no classes to hand them out.
    pub const fn weapons(self) -> Option<DataFile> {
        match self {
            GameId::Mage => Some(file!("mage/weapons")),
            GameId::Marvel => Some(file!("marvel/weapons")),
            GameId::Dnd5e | GameId::Dnd2024 | GameId::Dnd35 | GameId::Adnd => None,
        }
    }

    /// What else its spells and monsters are called.
    pub const fn other_names(self) -> Option<DataFile> {
        match self {
            GameId::Adnd => Some(file!("adnd/names")),
            GameId::Dnd5e | GameId::Dnd2024 | GameId::Dnd35 | GameId::Mage | GameId::Marvel => None,
        }
    }

    pub const fn monsters(self) -> DataFile {
        match self {
            GameId::Dnd5e => file!("5e/monsters"),
            GameId::Dnd2024 => file!("5e-2024/monsters"),
            GameId::Dnd35 => file!("3.5/monsters"),
            GameId::Adnd => file!("adnd/monsters"),
            GameId::Mage => file!("mage/monsters"),
            GameId::Marvel => file!("marvel/monsters"),
        }
    }
}

pub fn all_effect_files() -> impl Iterator<Item = DataFile> {
    GameId::iter().flat_map(GameId::effect_files).unique_by(|file| file.path)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::{
        json::from_toml,
        model::{Action, Sheet},
    };

    #[test]
    fn the_program_reads_each_table_as_the_tests_do() {
        for (spells, monsters) in GameId::iter().map(|game| (game.spells(), game.monsters())) {
            assert!(from_toml::<BTreeMap<String, Action>>(&spells.text()).unwrap() == spells.parse(), "{spells:?}");
            assert!(
                from_toml::<BTreeMap<String, Sheet>>(&monsters.text()).unwrap() == monsters.parse(),
                "{monsters:?}"
            );
        }
    }
}
