//! A lock for each channel, and the fights that are kept in memory between commands.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use itertools::Itertools;
use quick_cache::Weighter;
use tokio::sync::OwnedMutexGuard;

use crate::{
    model::{ChannelId, Fight},
    workload::MIB,
};

/// The bytes of fights that are kept.
const CAPACITY: usize = 8 * MIB;

pub struct Cache {
    /// Only those that are held or waited for.
    locks: Mutex<HashMap<ChannelId, Arc<tokio::sync::Mutex<()>>>>,
    fights: quick_cache::sync::Cache<ChannelId, Stored, ByMemory>,
}

/// A channel's fight as it is on disk, if it has one.
type Stored = Option<Arc<Fight>>;

/// The sole right to change one channel's fight.
pub struct Hold {
    cache: Arc<Cache>,
    channel: ChannelId,
    /// None until it has been read, and while a commit is under way.
    stored: Option<Stored>,
    /// The cache is out of date.
    changed: bool,
    lock: Option<OwnedMutexGuard<()>>,
}

#[derive(Clone)]
struct ByMemory;

impl Cache {
    pub async fn hold(self: &Arc<Self>, channel: ChannelId) -> Hold {
        // Made before the wait, so that the lock is cleared away even if the caller gives up.
        let mut hold = Hold { cache: self.clone(), channel, stored: None, changed: false, lock: None };
        let lock = self.locks().entry(channel).or_default().clone();
        hold.lock = Some(lock.lock_owned().await);
        hold.stored = self.fights.get(&channel);
        hold
    }

    fn locks(&self) -> MutexGuard<'_, HashMap<ChannelId, Arc<tokio::sync::Mutex<()>>>> {
        self.locks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Cache {
    fn default() -> Cache {
        Cache { locks: Mutex::default(), fights: crate::store::weighted_cache(CAPACITY, ByMemory) }
    }
}

impl Hold {
    pub fn fight(&self) -> Option<Arc<Fight>> {
        self.stored.clone().flatten()
    }

    /// Keeps `fight` for the channel's next command. It must be what is on disk.
    pub fn set(&mut self, fight: Option<Arc<Fight>>) {
        (self.stored, self.changed) = (Some(fight), true);
    }

    pub fn is_loaded(&self) -> bool {
        self.stored.is_some()
    }

    pub fn forget(&mut self) {
        (self.stored, self.changed) = (None, true);
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        match self.stored.take() {
            _ if !self.changed => {}
            Some(stored) => self.cache.fights.insert(self.channel, stored),
            None => drop(self.cache.fights.remove(&self.channel)),
        }
        self.lock = None;
        let mut locks = self.cache.locks();
        if locks.get(&self.channel).is_some_and(|lock| Arc::strong_count(lock) == 1) {
            locks.remove(&self.channel);
        }
    }
}

impl Weighter<ChannelId, Stored> for ByMemory {
    fn weight(&self, _: &ChannelId, stored: &Stored) -> u64 {
        (256 + stored.as_deref().map_or(0, memory)) as u64
    }
}

/// A generous estimate in bytes. It is made after every commit, so it counts parts and measures no text.
fn memory(fight: &Fight) -> usize {
    const PART: usize = 1024;
    let combatants: usize = fight.all().map(|combatant| PART + combatant.conditions.len() * PART / 4).sum();
    let sheets = fight.all().map(|combatant| &combatant.sheet).dedup_by(|a, b| Arc::ptr_eq(a, b));
    let sheets: usize = sheets.map(|sheet| PART + sheet.actions.len() * 2 * PART + sheet.spells.len() * 64).sum();
    let scene = 2 * PART * (1 + fight.scene.zones.len());
    combatants + sheets + scene + fight.field().map_or(0, |field| field.memory())
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;
    use crate::{grid::Map, model::Board};

    fn hold(cache: &Arc<Cache>, channel: i64) -> Option<Hold> {
        cache.hold(ChannelId(channel)).now_or_never()
    }

    fn on_a_map(side: usize) -> Stored {
        let mut fight = Fight::default();
        fight.scene.board = Some(Board::default());
        fight.lay(Some(Arc::new(Map::empty(side, side).unwrap())));
        Some(Arc::new(fight))
    }

    #[test]
    fn fewer_fights_are_kept_the_larger_they_are() {
        let kept = |fight: Stored| {
            let cache = Arc::default();
            (0..100).for_each(|channel| hold(&cache, channel).unwrap().set(fight.clone()));
            (0..100).filter(|channel| hold(&cache, *channel).unwrap().is_loaded()).count()
        };
        assert_eq!(kept(on_a_map(20)), 100);
        assert!((1..15).contains(&kept(on_a_map(200))));
    }

    #[test]
    fn a_fight_too_large_to_keep_leaves_no_older_copy_behind() {
        let cache = Arc::new(Cache::default());
        hold(&cache, 1).unwrap().set(None);
        cache.fights.set_capacity(10_000);
        assert!(hold(&cache, 1).unwrap().is_loaded());
        hold(&cache, 1).unwrap().set(on_a_map(50));
        assert!(hold(&cache, 1).unwrap().stored.as_ref().is_none_or(Option::is_some));
    }

    #[test]
    fn a_lock_lasts_only_while_it_is_held_or_awaited() {
        let cache = Arc::default();
        let first = hold(&cache, 1);
        assert!(hold(&cache, 1).is_none() && hold(&cache, 1).is_none() && hold(&cache, 2).is_some());
        drop(first);
        assert!(cache.locks().is_empty());
    }
}
