//! A lock for each channel, which holds its fight while the channel is busy.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use tokio::sync::OwnedMutexGuard;

use crate::fight::{ChannelId, Fight};

/// So many of the latest channels are kept, and any more only while they are held or waited for.
const CHANNELS: usize = 200;

#[derive(Default)]
pub(super) struct Cache(Mutex<HashMap<ChannelId, (Instant, SharedSlot)>>);

type SharedSlot = Arc<tokio::sync::Mutex<Slot>>;

#[derive(Default)]
enum Slot {
    #[default]
    Unread,
    Read(Option<Arc<Fight>>),
}

/// The sole right to change one channel's fight.
pub struct Hold(OwnedMutexGuard<Slot>);

impl Cache {
    pub(super) async fn hold(&self, channel: ChannelId) -> Hold {
        let slot = {
            let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            // Now and then, so that thinning costs each new channel only its share.
            if slots.len() > CHANNELS && slots.len().is_multiple_of(CHANNELS / 4) && !slots.contains_key(&channel) {
                let mut used: Vec<Instant> = slots.values().map(|(used, _)| *used).collect();
                let oldest_kept = *used.select_nth_unstable(slots.len() - CHANNELS).1;
                slots.retain(|_, (used, slot)| *used >= oldest_kept || Arc::strong_count(slot) > 1);
            }
            let (used, slot) = slots.entry(channel).or_insert_with(|| (Instant::now(), Arc::default()));
            *used = Instant::now();
            slot.clone()
        };
        Hold(slot.lock_owned().await)
    }

    /// A fight may have a large map with it, which a quiet table has no need to keep in memory.
    pub(super) fn drop_idle(&self, idle: Duration) {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        slots.retain(|_, (used, slot)| used.elapsed() < idle || Arc::strong_count(slot) > 1);
    }
}

impl Hold {
    pub fn fight(&self) -> Option<Arc<Fight>> {
        if let Slot::Read(fight) = &*self.0 { fight.clone() } else { None }
    }

    pub(super) fn is_loaded(&self) -> bool {
        matches!(*self.0, Slot::Read(_))
    }

    pub(super) fn set(&mut self, fight: Option<Arc<Fight>>) {
        *self.0 = Slot::Read(fight);
    }

    pub(super) fn forget(&mut self) {
        *self.0 = Slot::Unread;
    }
}
