//! The weapons that a game knows by name.

use std::sync::OnceLock;

use serde::Deserialize;

use crate::{
    data::{DataFile, GameId},
    lists::{Lean, ListMap},
    model::{Action, key},
};

/// One game's weapons, parsed when they are first needed.
pub struct Armoury {
    game: GameId,
    by_words: OnceLock<ListMap<String, Action>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    weapons: ListMap<String, Action>,
    /// Each weapon's other names.
    also: ListMap<String, Vec<String>>,
}

impl Armoury {
    /// No listed name has more.
    const MOST_WORDS: usize = 3;

    pub const fn new(game: GameId) -> Armoury {
        Armoury { game, by_words: OnceLock::new() }
    }

    /// The weapon that a name ends with, before any “of”: a Rusty Heavy Pistol is a heavy pistol.
    pub fn find(&self, name: &str) -> Option<&Action> {
        let (known, words) = (self.all(), words(name));
        let words = words.iter().take_while(|word| *word != "of").gather();
        let mut runs =
            (1..=words.len()).rev().flat_map(|end| (end.saturating_sub(Self::MOST_WORDS)..end).map(move |at| at..end));
        runs.find_map(|run| {
            let run = words[run].iter().joined(" ");
            known.get(&run).or_else(|| known.get(run.strip_suffix('s')?))
        })
    }

    pub fn all(&self) -> &ListMap<String, Action> {
        self.by_words.get_or_init(|| {
            let File { weapons, also } = self.game.weapons().map(DataFile::parse).unwrap_or_default();
            let names = weapons.keys().map(|name| (name, name));
            let others = also.iter().flat_map(|(name, others)| others.iter().map(move |other| (other, name)));
            let listed = |name: &String| Action { name: name.clone(), ..weapons[name].clone() };
            names.chain(others).map(|(spelling, name)| (words(spelling).join(" "), listed(name))).collect()
        })
    }
}

fn words(name: &str) -> Vec<String> {
    key(name).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).gather()
}
