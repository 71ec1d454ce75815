//! The order of turns.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::Fight;
use crate::{
    lists::{Lean, ListMap},
    model::{CastId, CharacterId, Combatant, CombatantId, Moment, Name, Timer, Until, Viewer, is_default},
};

/// The initiative order, and how far the round has got.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Order {
    /// Zero until initiative starts.
    pub round: u32,
    pub turns: Vec<Turn>,
    /// An index into `turns`.
    pub current: usize,
    /// Like monsters that were added together, and will share a turn.
    #[serde(skip_serializing_if = "is_default")]
    pub bands: Vec<Vec<CombatantId>>,
    /// How many attacks each has fended off since its last turn, in games where that wears a defence down.
    #[serde(skip_serializing_if = "is_default")]
    pub defended: ListMap<CombatantId, u8>,
    /// The saved characters who had a turn in this round and then left, so that coming back gives them no second one.
    #[serde(skip_serializing_if = "is_default")]
    pub departed: Vec<CharacterId>,
}

/// One place in the order: a combatant, a band of like monsters, or an entry such as a lair.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Turn {
    pub value: i32,
    /// Higher goes first; the game works it out from the value and its tie-breaks.
    pub priority: (i32, i32),
    pub members: Vec<CombatantId>,
    #[serde(skip_serializing_if = "is_default")]
    pub entry: Option<Name>,
    /// It keeps its value when initiative is rolled again.
    #[serde(skip_serializing_if = "is_default")]
    pub fixed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub progress: Progress,
    /// The latest id that had been given out when it last began. A cast with a higher one has come since.
    #[serde(skip_serializing_if = "is_default")]
    pub began_after: u32,
}

/// How far a turn has got in this round. It travels with the turn, so a change of initiative can't skip or repeat it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    #[default]
    Waiting,
    /// It is the current turn, or was until it delayed.
    Begun,
    Over,
    /// It joined the order above the current turn, and first acts next round.
    TooLate,
}

impl Order {
    pub fn is_running(&self) -> bool {
        self.round > 0
    }

    #[inline]
    pub fn now(&self) -> Option<&Turn> {
        self.turns.get(self.current).filter(|_| self.is_running())
    }

    pub fn turn_of(&self, id: CombatantId) -> Option<&Turn> {
        self.turns.iter().find(|turn| turn.members.contains(&id))
    }

    /// The index of someone's turn.
    pub fn place_of(&self, id: CombatantId) -> Option<usize> {
        self.turns.iter().position(|turn| turn.members.contains(&id))
    }

    /// Places a turn after all that it ties with, and leaves it the same combatant's turn.
    ///
    /// `progress` is that of the turn which it replaces; a newcomer has none.
    pub fn insert(&mut self, turn: Turn, progress: Option<Progress>) {
        let at = self.turns.iter().position(|other| other.priority < turn.priority).unwrap_or(self.turns.len());
        let is_above = self.now().is_some() && at <= self.current;
        let as_newcomer = if is_above { Progress::TooLate } else { Progress::Waiting };
        let progress = progress.filter(|progress| *progress != Progress::TooLate).unwrap_or(as_newcomer);
        self.current += usize::from(is_above);
        self.turns.insert(at, Turn { progress, ..turn });
    }

    /// Works out each turn's progress from its place, for an order that was stored or edited without it.
    pub fn infer_progress(&mut self) {
        if self.now().is_some_and(|now| now.progress != Progress::Begun) {
            for (at, turn) in self.turns.iter_mut().enumerate() {
                turn.progress = match at.cmp(&self.current) {
                    Ordering::Less => Progress::Over,
                    Ordering::Equal => Progress::Begun,
                    Ordering::Greater => Progress::Waiting,
                };
            }
        }
    }

    pub fn undo_defence(&mut self, defender: CombatantId) {
        if let Some(attacks @ 2..) = self.defended.remove(&defender) {
            self.defended.insert(defender, attacks - 1);
        }
    }

    /// The first turn that has not been had this round.
    pub fn next_due(&self) -> Option<usize> {
        self.turns.iter().position(|turn| matches!(turn.progress, Progress::Waiting | Progress::Begun))
    }

    pub fn start_round(&mut self, round: u32) {
        (self.round, self.current) = (round, 0);
        self.departed.clear();
        self.turns.iter_mut().for_each(|turn| turn.progress = Progress::Waiting);
    }

    /// Everyone who has a place in the order.
    pub fn placed(&self) -> Vec<CombatantId> {
        self.turns.iter().flat_map(|turn| &turn.members).copied().gather()
    }

    pub fn remove(&mut self, id: CombatantId) {
        for members in self.turns.iter_mut().map(|turn| &mut turn.members).chain(&mut self.bands) {
            members.retain(|member| *member != id);
        }
        self.defended.remove(&id);
        self.bands.retain(|band| band.len() > 1);
    }

    /// Drops the turns that nobody is left in. The current one stays, to hold the place, until it has passed.
    pub fn tidy(&mut self) {
        for at in (0..self.turns.len()).rev() {
            let turn = &self.turns[at];
            if turn.members.is_empty() && turn.entry.is_none() && !(self.is_running() && at == self.current) {
                self.turns.remove(at);
                self.current -= usize::from(at < self.current);
            }
        }
    }
}

impl Fight {
    /// The living members of a turn that a viewer knows of.
    pub fn members(&self, turn: &Turn, viewer: Viewer) -> Vec<&Combatant> {
        let members = turn.members.iter().filter_map(|id| self.find(*id));
        members.filter(|c| !c.is_dead() && viewer.sees_combatant(c)).gather()
    }

    /// Whether a turn of someone's has begun since a cast was made.
    pub fn has_had_a_turn_since(&self, id: CombatantId, cast: CastId) -> bool {
        self.scene.order.turn_of(id).is_some_and(|turn| cast.0 <= turn.began_after)
    }

    /// The latest id that had been given out when a cast's turn ended, if it has.
    pub fn end_of_turn_with(&self, cast: CastId) -> Option<u32> {
        self.scene.order.turns.iter().map(|turn| turn.began_after).filter(|after| cast.0 <= *after).min()
    }

    /// Marks the current turn as begun, and returns whether it had not been. One that was delayed has.
    pub(crate) fn begin_current_turn(&mut self) -> bool {
        let order = &mut self.scene.order;
        let turn = order.turns.get_mut(order.current).filter(|turn| turn.progress != Progress::Begun);
        turn.map(|turn| (turn.progress, turn.began_after) = (Progress::Begun, self.ledger.last_id)).is_some()
    }

    /// `caster` is whoever gives the effect, and `target` whoever gets it.
    pub fn timer_until(&self, until: Until, caster: CombatantId, target: CombatantId) -> Timer {
        let acting = self.scene.order.now().and_then(|turn| turn.members.first().copied());
        let (of, at, turns) = match until {
            Until::CasterStart => (caster, Moment::Start, 1),
            Until::CasterEnd => (caster, Moment::End, 1),
            Until::TargetStart => (target, Moment::Start, 1),
            Until::TargetEnd => (target, Moment::End, 1),
            Until::TurnEnd => (acting.unwrap_or(caster), Moment::End, 0),
        };
        Timer { of, at, turns }
    }

    /// Whose turn it is.
    pub fn acting(&self, viewer: Viewer) -> Vec<&Combatant> {
        self.each_acting(viewer).gather()
    }

    pub fn each_acting(&self, viewer: Viewer) -> impl Iterator<Item = &Combatant> {
        let members = self.scene.order.now().map_or(&[][..], |turn| &turn.members);
        members
            .iter()
            .filter_map(|id| self.find(*id))
            .filter(move |c| !c.is_dead() && viewer.sees_combatant(c))
            .stepwise()
    }
}
