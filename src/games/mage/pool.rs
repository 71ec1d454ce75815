//! A pool of d10s: rolling it, and its exact odds.

use std::fmt;

use itertools::Itertools;

use crate::{dice::Roller, lists::Lean};

pub const MOST_DICE: i32 = 60;

/// Dice that explode could go on for ever. No pool gets this far but once in far more than 10^15 rolls.
const MOST_SUCCESSES: usize = 200;

const EXCEPTIONAL: u32 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct D10Pool {
    /// At zero or less it is a chance die.
    pub dice: i32,
    /// The lowest face that adds another die.
    pub again: u32,
    /// A rote action: each of the first dice that fails is thrown once more.
    pub rote: bool,
}

pub struct Thrown {
    pub successes: u32,
    pub dramatic: bool,
    first: Vec<u32>,
    rerolled: Vec<u32>,
    extra: Vec<u32>,
}

impl D10Pool {
    pub fn of(dice: i32) -> D10Pool {
        D10Pool { dice, again: 10, rote: false }
    }

    pub fn roll(self, dice: &mut dyn Roller) -> Thrown {
        let (target, again) = self.faces();
        let first = (0..self.count()).map(|_| dice.die(10)).collect_vec();
        let rerolled = first.iter().filter(|face| self.rerolls(**face)).map(|_| dice.die(10)).gather();
        let mut owed = first.iter().chain(&rerolled).filter(|face| **face >= again).count();
        let mut extra = Vec::new();
        while owed > 0 && extra.len() < MOST_SUCCESSES {
            let face = dice.die(10);
            owed -= usize::from(face < again);
            extra.push(face);
        }
        let successes = first.iter().chain(&rerolled).chain(&extra).filter(|face| **face >= target).count() as u32;
        Thrown { successes, dramatic: self.dice <= 0 && first == [1], first, rerolled, extra }
    }

    /// The chance of each number of successes, from none up.
    pub fn odds(self) -> Vec<f64> {
        let (target, again) = self.faces();
        let [fails, explodes] = [target - 1, 11 - again].map(|faces| f64::from(faces) / 10.0);
        let mut die = vec![fails, 1.0 - fails - explodes + explodes * fails];
        while let Some(next) = die.last().map(|last| last * explodes).filter(|next| *next > 1e-20) {
            die.push(next);
        }
        let rerolls = (1..=10).filter(|face| self.rerolls(*face)).count() as f64 / 10.0;
        die.iter_mut().for_each(|chance| *chance *= 1.0 + rerolls);
        die[0] -= rerolls;
        (0..self.count()).fold(vec![1.0], |so_far, _| {
            let mut sums = vec![0.0; (so_far.len() + die.len() - 1).min(MOST_SUCCESSES)];
            for (had, chance) in so_far.iter().enumerate() {
                sums.iter_mut().skip(had).zip(&die).for_each(|(sum, added)| *sum += chance * added);
            }
            sums
        })
    }

    fn count(self) -> i32 {
        self.dice.clamp(1, MOST_DICE)
    }

    /// The lowest faces that succeed and that explode.
    fn faces(self) -> (u32, u32) {
        if self.dice <= 0 { (10, 10) } else { (8, self.again) }
    }

    fn rerolls(self, face: u32) -> bool {
        self.rote && face < self.faces().0 && (self.dice > 0 || face > 1)
    }
}

impl Thrown {
    /// `(10 8 3 7, again 10 2)`.
    pub fn faces(&self) -> String {
        let rows = [("", &self.first), ("rerolled ", &self.rerolled), ("again ", &self.extra)];
        let rows = rows.iter().filter(|(_, row)| !row.is_empty());
        format!("({})", rows.map(|(lead, row)| format!("{lead}{}", row.iter().joined(" "))).joined(", "))
    }

    pub fn remark(&self) -> &'static str {
        match self.successes {
            _ if self.dramatic => ", a dramatic failure",
            EXCEPTIONAL.. => ", an exceptional success",
            _ => "",
        }
    }
}

impl fmt::Display for D10Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.dice {
            ..=0 => write!(f, "{}, so a chance die", self.dice),
            _ => write!(f, "pool {}", self.count()),
        }
    }
}
