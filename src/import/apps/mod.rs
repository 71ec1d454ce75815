//! The JSON that other programs export.

mod beyond;
mod five_tools;
mod foundry;
mod improved;
mod json;
mod weapon;

use json::Json;
use serde_json::Value;

use super::{ImportError, Intake, abilities, draft::Draft, library};

/// Whether a record is one program's.
type Test = fn(&Value) -> bool;
/// Turns one program's record into a creature.
type Reader = fn(&Value) -> Draft;

pub fn read(text: &str, intake: &mut Intake) -> Result<(), ImportError> {
    let file: Value = serde_json::from_str(text).map_err(|why| ImportError::Json(why.to_string()))?;
    match file.text("format") {
        library::FORMAT => return library::read(&file, intake),
        "tussle-fight" => return Err(ImportError::Fight),
        _ => {}
    }
    let backup = improved::backup(&file, intake)?;
    let records: Vec<&Value> = match &file {
        _ if !backup.is_empty() => backup.iter().collect(),
        Value::Array(records) => records.iter().collect(),
        _ if file["monster"].is_array() || file["_meta"].is_object() => five_tools::monsters(&file, intake),
        _ => vec![&file],
    };
    intake.reserve(records.len())?;
    if !records.iter().any(|record| reader(record).is_some()) && !file["_meta"].is_object() {
        return Err(ImportError::UnknownKind);
    }
    if !abilities::are_used_by(intake.system) {
        return Err(ImportError::OtherGame { file: "D&D 5e".into(), game: intake.system.words().title });
    }
    for (record, number) in records.into_iter().zip(1..) {
        let place = format!("Entry {number}");
        match reader(record) {
            Some((read, record)) => intake.creature(&place, read(record)),
            None => intake.problem(format!("{place} was skipped"), "It is not a character or a monster."),
        }
    }
    Ok(())
}

/// Who wrote a record, told by its keys, and the record without its wrapper.
fn reader(record: &Value) -> Option<(Reader, &Value)> {
    let formats: [(Test, Reader); 4] = [
        (foundry::wrote, foundry::read),
        (beyond::wrote, beyond::read),
        (improved::wrote, improved::read),
        (five_tools::wrote, five_tools::read),
    ];
    let unwrapped = [record, &record["data"], &record["character"], &record["StatBlock"]];
    unwrapped
        .into_iter()
        .find_map(|inner| formats.iter().find(|(wrote, _)| wrote(inner)).map(|(_, read)| (*read, inner)))
}
