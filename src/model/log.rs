//! Where events go as they happen.

use std::ops::{Deref, DerefMut};

use super::{CombatantId, Event, EventKind, Fight};

/// The events of one interaction or, in a simulation, nothing at all.
#[derive(Debug, Clone, Default)]
pub struct Log {
    events: Vec<Event>,
    discards: bool,
    /// It keeps events for now, only so that a result can be amended.
    is_briefly_kept: bool,
}

impl Log {
    /// A log that keeps nothing. With it the engine also keeps no receipts, dice or casts for amending.
    pub fn discarding() -> Log {
        Log { events: Vec::new(), discards: true, is_briefly_kept: false }
    }

    pub fn keeps(&self) -> bool {
        !self.discards
    }

    /// Whether anyone will read it.
    pub fn is_read(&self) -> bool {
        !self.discards && !self.is_briefly_kept
    }

    /// Has a log that keeps nothing keep everything, or go back to keeping nothing. Any other log stays as it is.
    pub fn keep_briefly(&mut self, keeps: bool) {
        if !self.is_read() {
            (self.discards, self.is_briefly_kept) = (!keeps, keeps);
            self.events.clear();
        }
    }

    /// Moves the events from `mark` on to the end of another list.
    #[inline]
    pub fn hand_over(&mut self, mark: usize, to: &mut Vec<Event>) {
        if self.events.len() > mark {
            to.extend(self.events.drain(mark..));
        }
    }

    /// Notes something about a combatant, unless it has left the fight.
    #[inline]
    pub fn tell(&mut self, fight: &Fight, id: CombatantId, what: EventKind) {
        if self.keeps() {
            self.events.extend(fight.event(id, what));
        }
    }
}

impl Deref for Log {
    type Target = Vec<Event>;

    fn deref(&self) -> &Vec<Event> {
        &self.events
    }
}

impl DerefMut for Log {
    fn deref_mut(&mut self) -> &mut Vec<Event> {
        &mut self.events
    }
}
