//! The squares that something reaches by flowing round obstacles.

use std::collections::BTreeSet;

use crate::{
    grid::{
        Compass, Field, Square,
        geometry::{plane::Rect, square::Layer},
    },
    lists::Lean,
};

/// A flow over open floor, nearest squares first.
///
/// Costs are in half squares: a straight step is 2. With a diagonal of 3, halving and rounding down gives 5-10-5.
pub(crate) struct Flood<'a> {
    pub field: &'a Field,
    pub solid: &'a BTreeSet<Square>,
    pub bounds: Rect,
    pub diagonal: usize,
    pub budget: usize,
    /// It stops after this many squares.
    pub quota: usize,
}

impl Flood<'_> {
    /// Which squares it reaches from the seeds, stepping only into those that `allowed` accepts.
    pub fn run(&self, seeds: &[Square], allowed: impl Fn(Square) -> bool) -> Layer<bool> {
        let patch = self.field.size().under(self.bounds);
        let (mut reached, mut costs) = (Layer::filled(patch, false), Layer::filled(patch, u32::MAX));
        let is_open = |square: Square| !self.solid.contains(&square);
        // No step costs more than 3, so four buckets in rotation are a priority queue.
        let mut queue = [seeds.iter().copied().filter(|&seed| is_open(seed)).gather(), vec![], vec![], vec![]];
        let mut left = self.quota;
        for cost in 0..=self.budget {
            let mut nearest: Vec<Square> = std::mem::take(&mut queue[cost % 4]);
            for square in nearest.drain(..) {
                if left == 0 || reached.get(square) != Some(false) {
                    continue;
                }
                reached.set(square, true);
                left -= 1;
                if cost + 2 > self.budget {
                    continue;
                }
                for (way, exit) in Compass::ALL.into_iter().zip(self.field.exits(square)) {
                    let next = square.step(way.step());
                    let total = cost + if way.step().is_orthogonal() { 2 } else { self.diagonal };
                    let passed = [next, Square { row: square.row, ..next }, Square { column: square.column, ..next }];
                    let shorter = exit && costs.get(next).is_some_and(|known| (total as u32) < known);
                    if shorter && passed.into_iter().all(is_open) && allowed(next) {
                        costs.set(next, total as u32);
                        queue[total % 4].push(next);
                    }
                }
            }
            queue[cost % 4] = nearest;
            if queue.iter().all(Vec::is_empty) {
                break;
            }
        }
        reached
    }
}
