//! Where every reader hands in what it found.

use std::{
    collections::{HashMap, HashSet},
    fmt::{self, Display},
};

use super::{
    Encounter, Entry, Import, ImportError, MAX_ENTRIES, Wounds, clipped,
    draft::{Draft, Finished, LEFT_TO_THE_TABLE},
};
use crate::{
    engine::Game,
    model::{Action, Refusal, Sheet, effect::Effect, key},
};

const MAX_PROBLEMS: usize = 20_000;
/// Actions and features are what a file's creatures take room for, and a short text can ask for many.
pub(super) const MAX_PARTS: usize = MAX_ENTRIES * Sheet::MAX_ACTIONS;
/// Exports were once split by size alone. This is about what 10 MB of bare weapons holds, and what is reserved for it.
const MAX_EXPORTED_PARTS: usize = 120_000;

/// Something in a file that was not read.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    /// The row, the entry, the field, or several of them.
    pub place: String,
    pub what: String,
}

impl Problem {
    pub fn new(place: impl Display, what: impl Display) -> Problem {
        Problem { place: place.to_string(), what: clipped(&what.to_string(), 450) }
    }

    /// Whether it cost a whole entry.
    pub fn is_a_skip(&self) -> bool {
        self.place.ends_with("was skipped")
    }
    /// Whether it only names features that the bot has no rule for.
    pub fn is_minor(&self) -> bool {
        self.place.ends_with(LEFT_TO_THE_TABLE)
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.what)
    }
}

pub struct Intake<'a> {
    pub game: &'a dyn Game,
    pub own: HashMap<String, Option<Wounds>>,
    pub encounters: Vec<Encounter>,
    wounds: HashMap<String, Wounds>,
    parts: usize,
    entries: Vec<Entry>,
    problems: Vec<Problem>,
    names: HashSet<(&'static str, String)>,
    /// Counts the entries that failed too, so that a file of nonsense is also cut short.
    offered: usize,
}

impl<'a> Intake<'a> {
    pub fn new(game: &'a dyn Game) -> Self {
        Intake {
            game,
            own: HashMap::new(),
            encounters: Vec::new(),
            wounds: HashMap::new(),
            parts: 0,
            entries: Vec::new(),
            problems: Vec::new(),
            names: HashSet::new(),
            offered: 0,
        }
    }

    /// Claims room for entries, before the work of reading them.
    pub fn reserve(&mut self, entries: usize) -> Result<(), ImportError> {
        self.offered += entries;
        if self.offered > MAX_ENTRIES { Err(ImportError::TooMany) } else { Ok(()) }
    }

    pub fn problem(&mut self, place: impl Display, what: impl Display) {
        let problem = match self.problems.len() {
            ..MAX_PROBLEMS => Problem::new(place, what),
            MAX_PROBLEMS => Problem { place: "The rest".into(), what: "There are too many problems to list.".into() },
            _ => return,
        };
        self.problems.push(problem);
    }

    /// `place` finds it in the file: `Row 4`, or `Entry 2`.
    pub fn creature(&mut self, place: &str, draft: Draft) {
        if self.parts > if draft.complete { MAX_EXPORTED_PARTS } else { MAX_PARTS } {
            return self.problem(format!("{place} was skipped"), "The file has too many actions. Split it.");
        }
        let Finished { entry, faults, wounds } = match draft.finish() {
            Ok(finished) => finished,
            Err(why) => return self.problem(format!("{place} was skipped"), why),
        };
        self.parts += entry.parts();
        let (named, key) = (format!("{place} ({})", entry.name()), key(entry.name()));
        if self.add(&named, entry) {
            self.wounds.extend(wounds.map(|wounds| (key, wounds)));
            for (field, what) in faults {
                self.problem(format!("{named}, {field}"), what);
            }
        }
    }

    pub fn spell(&mut self, place: &str, spell: Result<Action, Refusal>) {
        match spell {
            Ok(spell) => _ = self.add(&format!("{place} ({})", spell.name), Entry::Spell(Box::new(spell))),
            Err(why) => self.problem(format!("{place} was skipped"), why),
        }
    }

    pub fn feature(&mut self, place: &str, feature: Box<Effect>) {
        let holder = Sheet { features: vec![(*feature).clone()], ..Sheet::default() };
        match holder.check() {
            Ok(()) => _ = self.add(place, Entry::Feature(feature)),
            Err(why) => self.problem(format!("{place} was skipped"), why),
        }
    }

    fn add(&mut self, place: &str, entry: Entry) -> bool {
        let new = self.names.insert((entry.kind(), key(entry.name())));
        match new {
            true => self.entries.push(entry),
            false => self.problem(format!("{place} was skipped"), "An earlier entry has that name, so rename one."),
        }
        new
    }

    pub fn finish(self) -> Result<Import, ImportError> {
        match self.entries.is_empty() && self.encounters.is_empty() {
            true => Err(ImportError::Nothing(self.problems)),
            false => Ok(Import {
                entries: self.entries,
                problems: self.problems,
                own: self.own,
                encounters: self.encounters,
                wounds: self.wounds,
            }),
        }
    }
}
