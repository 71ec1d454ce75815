//! What has happened to a map in play. It is kept apart from the map so that each undo step stays small.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Barrier, Door, Map};
use crate::{grid::Segment, lists::Lean};

/// The differences from a [`Map`]. Changing something back leaves no trace.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Alterations {
    toggled: BTreeSet<Barrier>,
    added: BTreeSet<Barrier>,
    removed: BTreeSet<Barrier>,
    pub(crate) force: Vec<Segment>,
}

impl Alterations {
    pub fn count(&self) -> usize {
        self.toggled.len() + self.added.len() + self.removed.len()
    }

    /// Opens a closed door, or closes an open one.
    pub fn toggle(&mut self, door: Door) {
        if !self.toggled.remove(&door.barrier) {
            self.toggled.insert(door.barrier);
        }
    }

    pub fn add_wall(&mut self, map: &Map, wall: Barrier) {
        self.removed.remove(&wall);
        if !walls_of(map).any(|original| original == wall) {
            self.added.insert(wall);
        }
    }

    pub fn remove_wall(&mut self, map: &Map, wall: Barrier) {
        self.added.remove(&wall);
        if walls_of(map).any(|original| original == wall) {
            self.removed.insert(wall);
        }
    }

    /// Raises a wall of force, which blocks as any wall does but is listed apart for drawing.
    pub fn add_force(&mut self, wall: Segment) {
        self.force.push(wall);
    }

    pub(crate) fn walls(&self, map: &Map) -> Vec<Barrier> {
        walls_of(map).filter(|wall| !self.removed.contains(wall)).chain(self.added.iter().copied()).gather()
    }

    pub(crate) fn doors(&self, map: &Map) -> Vec<Door> {
        map.doors.iter().map(|&door| Door { open: door.open != self.toggled.contains(&door.barrier), ..door }).collect()
    }
}

fn walls_of(map: &Map) -> impl Iterator<Item = Barrier> {
    map.wall_squares.iter().copied().map(Barrier::Square).chain(map.walls.iter().copied().map(Barrier::Segment))
}
