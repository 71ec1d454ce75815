//! Dice that remember, so that resolving an attempt again keeps its rolls.

use serde::{Deserialize, Serialize};
use serde_with::{Map, serde_as};
use smallvec::SmallVec;
use smol_str::{SmolStr, format_smolstr};

use crate::{dice::Roller, engine::D20Roll, model::is_default};

/// The engine's dice. They remember how they fell for a result, so that an amendment can use the same faces.
pub struct Dice {
    fresh: Box<dyn Roller + Send>,
    rolled: bool,
    is_watched: bool,
    tape: Option<Tape>,
    /// How many faces of each row of the tape have been handed out.
    played: SmallVec<[usize; 4]>,
    purpose: &'static str,
    /// The follow-up that the dice are for, if they are not the attempt's own.
    scope: String,
}

/// One attempt's dice, in a row for each purpose and size, so that an extra die for one roll disturbs no other.
#[serde_as]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tape {
    #[serde_as(as = "Map<_, _>")]
    faces: Vec<(SmolStr, SmallVec<[u32; 4]>)>,
    #[serde_as(as = "Map<_, _>")]
    #[serde(skip_serializing_if = "is_default")]
    tests: Vec<(SmolStr, D20Roll)>,
}

impl Tape {
    /// Whether each of its tests stands the same on another tape.
    pub(crate) fn agrees_with(&self, other: &Tape) -> bool {
        self.tests.iter().all(|test| other.tests.contains(test))
    }

    /// Has the bonuses and advantages worked out anew. The faces stay.
    pub(crate) fn forget_tests(&mut self) {
        self.tests.clear();
    }
}

impl Dice {
    pub fn new(fresh: impl Roller + Send + 'static) -> Dice {
        Dice {
            fresh: Box::new(fresh),
            rolled: false,
            is_watched: true,
            tape: None,
            played: SmallVec::new(),
            purpose: "",
            scope: String::new(),
        }
    }

    /// The same dice, for rolls whose arithmetic nobody will read.
    pub fn unwatched(self) -> Dice {
        Dice { is_watched: false, ..self }
    }

    /// Whether any die was rolled that had not been before.
    pub fn rolled(&self) -> bool {
        self.rolled
    }

    /// Says what the next dice are for.
    pub fn on(&mut self, purpose: &'static str) -> &mut Dice {
        self.purpose = purpose;
        self
    }

    /// A test as it stood when the attempt was first resolved, since a bonus may have come or gone by now.
    pub fn keep(&mut self, purpose: &'static str, now: impl FnOnce() -> D20Roll) -> D20Roll {
        self.purpose = purpose;
        let Some(tape) = &mut self.tape else { return now() };
        let label = if self.scope.is_empty() {
            SmolStr::new_static(purpose)
        } else {
            format_smolstr!("{}{purpose}", self.scope)
        };
        let at = row(&mut tape.tests, label, now);
        tape.tests[at].1.clone()
    }

    /// Keeps the next dice apart from those of the attempt, and returns the scope to go back to.
    pub(crate) fn enter(&mut self, scope: String) -> String {
        std::mem::replace(&mut self.scope, scope)
    }

    pub(crate) fn load(&mut self, tape: Tape) {
        self.tape = Some(tape);
        self.played.clear();
    }

    #[inline]
    pub(crate) fn eject(&mut self) -> Tape {
        self.tape.take().unwrap_or_default()
    }
}

impl Roller for Dice {
    fn die(&mut self, sides: u32) -> u32 {
        let mut fresh = || {
            self.rolled = true;
            self.fresh.die(sides)
        };
        let Some(tape) = &mut self.tape else { return fresh() };
        let at = row(&mut tape.faces, format_smolstr!("{}{} d{sides}", self.scope, self.purpose), SmallVec::new);
        self.played.resize(tape.faces.len(), 0);
        let (played, faces) = (&mut self.played[at], &mut tape.faces[at].1);
        if *played == faces.len() {
            faces.push(fresh());
        }
        *played += 1;
        faces[*played - 1]
    }

    fn is_watched(&self) -> bool {
        self.is_watched
    }
}

/// The place of a row, which is added if it is not there yet.
fn row<T>(rows: &mut Vec<(SmolStr, T)>, label: SmolStr, new: impl FnOnce() -> T) -> usize {
    rows.iter().position(|(own, _)| *own == label).unwrap_or_else(|| {
        rows.push((label, new()));
        rows.len() - 1
    })
}
