//! The built-in tables, found by name.

use std::sync::OnceLock;

use itertools::Itertools;

use super::{Action, Sheet, key, singulars};
use crate::{
    data::{DataFile, GameId},
    lists::ListMap,
};

/// One game's tables, each parsed when it is first needed.
pub struct Book {
    game: GameId,
    spells: OnceLock<NameIndex<Action>>,
    monsters: OnceLock<NameIndex<Sheet>>,
}

/// By the name that each entry is listed under.
#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OtherNames {
    spells: ListMap<String, Vec<String>>,
    monsters: ListMap<String, Vec<String>>,
}

impl Book {
    pub const fn new(game: GameId) -> Book {
        Book { game, spells: OnceLock::new(), monsters: OnceLock::new() }
    }

    pub fn spells(&self) -> &NameIndex<Action> {
        self.spells.get_or_init(|| {
            let table: ListMap<String, Action> = self.game.spells().parse();
            let index: NameIndex<Action> =
                table.into_iter().map(|(name, spell)| (name.clone(), Action { name, ..spell })).collect();
            index.also_called(self.other_names().spells)
        })
    }

    pub fn monsters(&self) -> &NameIndex<Sheet> {
        self.monsters.get_or_init(|| {
            let table: ListMap<String, Sheet> = self.game.monsters().parse();
            NameIndex::from_iter(table).also_called(self.other_names().monsters)
        })
    }

    fn other_names(&self) -> OtherNames {
        self.game.other_names().map(DataFile::parse).unwrap_or_default()
    }
}

/// Named things, in the order of their keys.
pub struct NameIndex<T> {
    entries: ListMap<String, (String, T)>,
    /// From the key of another name to the entry's own.
    others: ListMap<String, String>,
}

impl<T> NameIndex<T> {
    fn also_called(self, names: ListMap<String, Vec<String>>) -> NameIndex<T> {
        let others = names.iter().flat_map(|(own, others)| others.iter().map(|other| (key(other), key(own))));
        NameIndex { others: others.collect(), ..self }
    }

    fn entry(&self, key: &str) -> Option<&(String, T)> {
        self.entries.get(key).or_else(|| self.entries.get(self.others.get(key)?))
    }
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.entries.values().map(|(name, entry)| (name.as_str(), entry))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(name, _)| name)
    }

    /// The name that an entry is listed under, from that or another of its names.
    pub fn listed_name(&self, name: &str) -> Option<&str> {
        self.entry(&key(name)).map(|(name, _)| name.as_str())
    }

    /// The entry with this full name, in the singular or the plural.
    pub fn get(&self, name: &str) -> Option<(&str, &T)> {
        let wanted = key(name);
        let found = self.entry(&wanted).or_else(|| singulars(&wanted).iter().find_map(|one| self.entry(one)));
        found.map(|(name, entry)| (name.as_str(), entry))
    }

    /// The entries that `typed` could be: those that start with it, then those with a word that does.
    pub fn matching(&self, typed: &str) -> impl Iterator<Item = &str> + use<'_, T> {
        let typed = key(typed);
        let (word, squeezed) = (format!(" {typed}"), typed.replace(' ', ""));
        let starts = move |key: &str| {
            let mut letters = key.bytes().filter(|c| *c != b' ');
            squeezed.bytes().all(|c| letters.next() == Some(c))
        };
        let keys = || self.entries.keys().chain(self.others.keys());
        let leading = starts.clone();
        let (first, later) =
            (keys().filter(move |key| leading(key)), keys().filter(move |key| key.contains(&word) && !starts(key)));
        first.chain(later).filter_map(|key| self.entry(key)).map(|(name, _)| name.as_str()).unique()
    }
}

impl<T> FromIterator<(String, T)> for NameIndex<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(entries: I) -> Self {
        let entries = entries.into_iter().map(|(name, entry)| (key(&name), (name, entry))).collect();
        NameIndex { entries, others: ListMap::new() }
    }
}
