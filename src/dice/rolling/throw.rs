//! Throwing one pool, and showing its faces.

use std::{
    cmp::Reverse,
    fmt::{self, Display, Write},
    ops::Range,
};

use itertools::Itertools;
use smallvec::SmallVec;

use crate::{
    dice::{
        Roller,
        tree::{
            die::{Again, Die, Scoring},
            pool::{End, Pool},
        },
    },
    lists::sort_on,
};

/// A pool with more dice than this shows only its total.
const MAX_DICE_SHOWN: u32 = 40;

/// How a pool fell. It prints as `4d6kh3 (6 5 3, dropped 1)`.
pub struct ThrownPool {
    pool: Pool,
    dice: SmallVec<[ThrownDie; 8]>,
    /// The faces of all the dice, in one list to save an allocation for each.
    faces: Faces,
}

type Faces = SmallVec<[u32; 8]>;

struct ThrownDie {
    /// Where its face and its explosions are in the pool's list.
    faces: Range<usize>,
    /// The face that a reroll replaced.
    rerolled: Option<u32>,
    dropped: bool,
}

impl ThrownPool {
    pub fn new(pool: Pool, roller: &mut dyn Roller) -> Self {
        let mut faces = Faces::with_capacity(pool.count as usize);
        let mut dice: SmallVec<_> = (0..pool.count).map(|_| throw(pool.die, roller, &mut faces)).collect();
        let (kept, end) = pool.kept();
        if kept < pool.count {
            let height = |die: &ThrownDie| total(Die { scoring: Scoring::Face, ..pool.die }, &faces[die.faces.clone()]);
            let mut best_first = dice.iter_mut().collect_vec();
            match end {
                End::High => sort_on(&mut best_first, |die| Reverse(height(die))),
                End::Low => sort_on(&mut best_first, |die| height(die)),
            }
            best_first.into_iter().skip(kept as usize).for_each(|die| die.dropped = true);
        }
        Self { pool, dice, faces }
    }

    pub fn total(&self) -> i64 {
        self.faces_of(false).map(|faces| total(self.pool.die, faces)).sum()
    }

    /// The faces of each die that was dropped, or of each that was kept.
    fn faces_of(&self, dropped: bool) -> impl Iterator<Item = &[u32]> {
        self.dice.iter().filter(move |die| die.dropped == dropped).map(|die| &self.faces[die.faces.clone()])
    }

    /// Lists dice under `heading`, if there are any. One that exploded is spelt out as `6+6+2`.
    fn write_dice(&self, f: &mut fmt::Formatter, heading: &str, dropped: bool) -> fmt::Result {
        for (index, faces) in self.faces_of(dropped).enumerate() {
            let mut separator = if index == 0 { heading } else { " " };
            for &face in faces {
                f.write_str(separator)?;
                write_face(f, self.pool.die, face)?;
                if self.pool.die.penetrates && separator == "+" {
                    f.write_str("-1")?;
                }
                separator = "+";
            }
        }
        Ok(())
    }
}

/// Of one die's first throw and its explosions.
fn total(die: Die, faces: &[u32]) -> i64 {
    (0..).zip(faces).map(|(explosions, &face)| die.score_after(explosions, face)).sum()
}

fn throw(die: Die, roller: &mut dyn Roller, faces: &mut Faces) -> ThrownDie {
    let first = roller.die(die.sides);
    let reroll = die.reroll.filter(|reroll| reroll.on.contains(first));
    let mut face = reroll.map_or(first, |reroll| throw_again(die.sides, reroll, roller));
    let start = faces.len();
    faces.push(face);
    for _ in 0..die.max_explosions() {
        if !die.explodes(face) {
            break;
        }
        face = roller.die(die.sides);
        faces.push(face);
    }
    ThrownDie { faces: start..faces.len(), rerolled: reroll.map(|_| first), dropped: false }
}

/// Rerolling until some other face comes up is one fair throw among the other faces, which bounds the work.
fn throw_again(sides: u32, reroll: Again, roller: &mut dyn Roller) -> u32 {
    if reroll.once {
        return roller.die(sides);
    }
    let skipped = reroll.on.count(sides);
    let face = roller.die(sides - skipped);
    if face < *reroll.on.on_die(sides).start() { face } else { face + skipped }
}

impl Display for ThrownPool {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.pool)?;
        if self.pool.count > MAX_DICE_SHOWN {
            return write!(f, " (… {})", self.total());
        }
        self.write_dice(f, " (", false)?;
        self.write_dice(f, ", dropped ", true)?;
        for (index, face) in self.dice.iter().filter_map(|die| die.rerolled).enumerate() {
            write!(f, "{}{face}", if index == 0 { ", rerolled " } else { " " })?;
        }
        f.write_char(')')
    }
}

fn write_face(f: &mut fmt::Formatter, die: Die, face: u32) -> fmt::Result {
    match char::from_digit(face, 10) {
        _ if die.scoring == Scoring::Fate => write!(f, "{}", die.score(face)),
        _ if die.clamped(face) != face => write!(f, "{face}→{}", die.clamped(face)),
        // Most faces are one digit, and formatting one costs more than rolling it.
        Some(digit) => f.write_char(digit),
        None => write!(f, "{face}"),
    }
}
