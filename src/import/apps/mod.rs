//! The files that other programs export. Each becomes a JSON tree, from which a short reader fills a draft.

mod beyond;
mod fight_club;
mod five_tools;
mod foundry;
mod improved;
mod json;
mod obsidian;
mod open5e;
mod outline;
mod tetra_cube;
mod weapon;

pub use fight_club::read as read_xml;
use itertools::Itertools;
use json::Json;
pub use obsidian::read as read_notes;
pub use outline::{Outline, tree};
use serde_json::Value;

use super::{ImportError, Intake, abilities, clipped, draft::Draft, library};
use crate::{engine::Game, lists::Lean};

/// Whether a record is one program's.
type Test = fn(&Value) -> bool;
/// Turns one program's record into a creature.
type Reader = fn(&Value, &dyn Game) -> Draft;

pub fn read(text: &str, intake: &mut Intake) -> Result<(), ImportError> {
    let file = Outline::of(text)?;
    match file.field("format")?.text("") {
        library::FORMAT => return library::read(&file, intake),
        "tussle-fight" => return Err(ImportError::Fight),
        _ => {}
    }
    let backup = improved::backup(&file, intake)?;
    let (monsters, is_homebrew) = (file.list("monster")?, file.field("_meta")?.is_object());
    let listed = ["results", "monsters", "actors"].iter().find_map(|name| file.list(name).transpose()).transpose()?;
    let records: Vec<&str> = if !backup.is_empty() {
        backup.iter().map(String::as_str).collect()
    } else if monsters.is_some() || is_homebrew {
        five_tools::report_other_lists(&file, intake);
        monsters.unwrap_or_default()
    } else if let Some(listed) = listed {
        if file.field("next")?.is_string() {
            intake.problem("The rest of the list", "The file is one page of it, so import the next page too.");
        }
        listed
    } else if file.fields.is_empty() {
        file.items
    } else {
        vec![text]
    };
    intake.reserve(records.len())?;
    let trees = || records.iter().map(|record| tree(record));
    if !is_homebrew && !trees().process_results(|mut trees| trees.any(|record| reader(&record).is_some()))? {
        return Err(ImportError::UnknownKind);
    }
    need_5e(intake)?;
    let mut originals = five_tools::Originals::among(&records);
    for (record, number) in trees().zip(1..) {
        let (place, record) = (format!("Entry {number}"), originals.filled_in(record?)?);
        match reader(&record) {
            Some((read, record)) => intake.creature(&place, read(record, intake.game)),
            None => intake.problem(format!("{place} was skipped"), "It is not a character or a monster."),
        }
    }
    Ok(())
}

fn need_5e(intake: &Intake) -> Result<(), ImportError> {
    match abilities::are_used_by(intake.game) {
        true => Ok(()),
        false => Err(ImportError::OtherGame { file: "D&D 5e".into(), game: intake.game.vocabulary().title }),
    }
}

/// Who wrote a record, told by its keys, and the record without its wrapper.
fn reader(record: &Value) -> Option<(Reader, &Value)> {
    let formats: [(Test, Reader); 6] = [
        (foundry::wrote, foundry::read),
        (beyond::wrote, beyond::read),
        (improved::wrote, improved::read),
        (five_tools::wrote, five_tools::read),
        (open5e::wrote, open5e::read),
        (tetra_cube::wrote, tetra_cube::read),
    ];
    let mut unwrapped = ["", "data", "character", "actor"].into_iter().map(|wrapper| record.at(wrapper));
    unwrapped.find_map(|inner| formats.iter().find(|(wrote, _)| wrote(inner)).map(|(_, read)| (*read, inner)))
}

/// The warning for a file from a later version of its program than the `newest` known, whose numbers may have moved.
fn version_warning(program: &str, version: &str, newest: &[u32]) -> Option<String> {
    let parts = version.split('.').map_while(|part| part.parse::<u32>().ok()).take(newest.len()).gather();
    (parts[..] > *newest).then(|| {
        let (version, newest) = (clipped(version, 20), newest.iter().joined("."));
        format!("It is from {program} {version}, and I know only up to {newest}, so check its numbers.")
    })
}
