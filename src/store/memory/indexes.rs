//! The names on each server's shared shelves, kept in memory: every cast and every keystroke looks at them.

use std::sync::Arc;

use itertools::Itertools;
use quick_cache::{Weighter, sync::Cache};
use strum::IntoEnumIterator;

use crate::{
    data::GameId,
    model::GuildId,
    store::{EntryKind, Place, StoreError},
    workload::MIB,
};

/// The bytes of names that are kept.
const CAPACITY: usize = 4 * MIB;

/// Keys with their names, in order of key.
#[derive(Clone, Default)]
pub struct Index(Arc<[(String, String)]>);

pub struct Indexes(Cache<Shelf, Index, ByMemory>);

type Shelf = (GuildId, &'static str, EntryKind);

#[derive(Clone)]
struct ByMemory;

impl Index {
    pub fn new(rows: Vec<(String, String)>) -> Index {
        Index(rows.into())
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.binary_search_by_key(&key, |(key, _)| key).is_ok()
    }

    /// Each key with its name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, name)| (key.as_str(), name.as_str()))
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|(_, name)| name.clone()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Indexes {
    pub async fn get_or(
        &self,
        place: Place,
        read: impl Future<Output = Result<Index, StoreError>>,
    ) -> Result<Index, StoreError> {
        self.0.get_or_insert_async(&shelf(place), read).await
    }

    /// Removing each key also keeps out whatever a read that is still under way brings.
    pub fn forget(&self, guild: GuildId) {
        for (rules, kind) in GameId::iter().cartesian_product(EntryKind::iter()) {
            self.0.remove(&shelf(Place { guild, rules, kind, owner: None }));
        }
    }
}

fn shelf(place: Place) -> Shelf {
    (place.guild, place.game(), place.kind)
}

impl Default for Indexes {
    fn default() -> Indexes {
        Indexes(crate::store::weighted_cache(CAPACITY, ByMemory))
    }
}

impl Weighter<Shelf, Index> for ByMemory {
    fn weight(&self, _: &Shelf, index: &Index) -> u64 {
        const OVERHEAD: usize = 128;
        (OVERHEAD + index.iter().map(|(key, name)| OVERHEAD / 2 + key.len() + name.len()).sum::<usize>()) as u64
    }
}
