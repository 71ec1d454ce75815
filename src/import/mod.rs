//! Users' files, turned into records and a list of problems.
//!
//! Each format's reader fills a `Draft` for every creature. `Intake` finishes the drafts, so that all formats are held
//! to the same rules. `docs/import.md` describes the formats.

mod abilities;
mod apps;
mod block;
mod draft;
mod error;
mod export;
mod form;
mod game_block;
mod intake;
mod library;
mod number;
mod prose;
mod table;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, sync::LazyLock};

use intake::Intake;
use regex::bytes;

use crate::{
    engine::Game,
    model::{Action, Name, Sheet, effect::Effect},
    workload::MIB,
};

pub(crate) use apps::{Outline, tree};
pub use error::{ImportError, KINDS};
pub use export::{Export, Format};
pub use form::{SpellField, SpellForm};
pub use intake::Problem;
pub use library::{Encounter, Wounds};
pub use table::{creature_template, spell_template};

pub const MAX_BYTES: usize = 10 * 1024 * 1024;
pub const MAX_ENTRIES: usize = 2_000;
/// How a workbook begins.
const ZIP: &[u8] = b"PK\x03\x04";

/// What a file held: at least one entry or encounter, and whatever could not be read.
#[derive(Debug, Clone, PartialEq)]
pub struct Import {
    pub entries: Vec<Entry>,
    pub problems: Vec<Problem>,
    /// The keys of the characters that an export took from its user's own shelf, with their wounds if it has those.
    pub own: HashMap<String, Option<Wounds>>,
    pub encounters: Vec<Encounter>,
    /// By key: what other programs' files say that a character has lost and spent.
    pub wounds: HashMap<String, Wounds>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    Character(Name, Sheet),
    Monster(Name, Sheet),
    /// The file doesn't say which of the two it is.
    Creature(Name, Sheet),
    Spell(Box<Action>),
    Feature(Box<Effect>),
}

impl Entry {
    pub fn name(&self) -> &str {
        match self {
            Entry::Character(name, _) | Entry::Monster(name, _) | Entry::Creature(name, _) => name,
            Entry::Spell(spell) => &spell.name,
            Entry::Feature(feature) => &feature.name,
        }
    }

    pub fn sheet(&self) -> Option<&Sheet> {
        match self {
            Entry::Character(_, sheet) | Entry::Monster(_, sheet) | Entry::Creature(_, sheet) => Some(sheet),
            Entry::Spell(_) | Entry::Feature(_) => None,
        }
    }

    /// How many actions and features it has, if it is a creature.
    fn parts(&self) -> usize {
        self.sheet().map_or(0, |sheet| sheet.actions.len() + sheet.features.len())
    }

    /// The word for it in an export.
    pub fn kind(&self) -> &'static str {
        match self {
            Entry::Character(..) => "character",
            Entry::Monster(..) => "monster",
            Entry::Creature(..) => "creature",
            Entry::Spell(_) => "spell",
            Entry::Feature(_) => "feature",
        }
    }
}

/// The most bytes that reading and storing a file can take. `docs/performance.md` has the measurements.
pub fn memory(bytes: &[u8]) -> usize {
    const MOST: usize = 170 * MIB;
    // A copy of a monster takes a few bytes to ask for.
    static COPIES: LazyLock<bytes::Regex> =
        LazyLock::new(|| bytes::Regex::new("_copy|statblock").expect("the pattern is valid"));
    let size = bytes.len() * if COPIES.is_match(bytes) { 10 } else { 1 };
    if bytes.starts_with(ZIP) { MOST } else { (8 * MIB + 120 * size).min(MOST) }
}

/// Reads a file. Its content tells the format; its name only chooses the advice for one that is not text.
pub fn read(file_name: &str, bytes: &[u8], game: &dyn Game) -> Result<Import, ImportError> {
    if bytes.len() > MAX_BYTES {
        return Err(ImportError::TooBig);
    }
    if bytes.starts_with(ZIP) {
        let mut intake = Intake::new(game);
        table::read_workbook(bytes, &mut intake)?;
        return intake.finish();
    }
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => read_decoded(&text, game),
        _ if pattern!(r"\.(csv|tsv|txt|md|json|xml|monster)$").is_match(&file_name.to_lowercase()) => {
            Err(ImportError::Encoding)
        }
        _ => Err(ImportError::UnknownKind),
    }
}

/// Reads a pasted stat block, or any other format that is text.
pub fn read_text(text: &str, game: &dyn Game) -> Result<Import, ImportError> {
    if text.len() > MAX_BYTES { Err(ImportError::TooBig) } else { read_decoded(text, game) }
}

fn read_decoded(text: &str, game: &dyn Game) -> Result<Import, ImportError> {
    let text = pattern!(r"\r\n?").replace_all(text, "\n");
    let mut intake = Intake::new(game);
    // Homebrewery opens with `{{`, and Markdown may open with a link.
    let is_json = |text: &str| pattern!(r#"^\s*(//.*\s*)*(\{{\s*([^{{\s]|$)|\[\s*[\[{{"\]])"#).is_match(text);
    if !is_json(&text) && apps::read_notes(&text, &mut intake)? {
        return intake.finish();
    }
    let text = unfenced(&text);
    if text.trim().is_empty() {
        return Err(ImportError::Empty);
    }
    if is_json(text) {
        apps::read(text, &mut intake)?;
    } else if pattern!(r"^\s*<(?:\?xml|compendium)").is_match(text) {
        apps::read_xml(text, &mut intake)?;
    } else {
        match table::read_text(text, &mut intake) {
            Err(why @ (ImportError::UnknownKind | ImportError::NoNameColumn)) => {
                if !game_block::read(text, &mut intake)? && !block::read(text, &mut intake)? {
                    return Err(why);
                }
            }
            read => read?,
        }
    }
    intake.finish()
}

/// Text copied from a chat brings its code fence along.
fn unfenced(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    inside.map_or(text, |(_language, inside)| inside)
}

/// Users' text, cut to one line of at most `most` characters.
fn clipped(text: &str, most: usize) -> String {
    let mut letters = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut kept: String = letters.by_ref().take(most).collect();
    if letters.next().is_some() {
        kept.pop();
        kept.push('…');
    }
    kept
}
