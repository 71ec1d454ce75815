//! Writing a library as files that can each be imported. It keeps nothing in memory but the files.

use serde::Serialize;
use serde_json::json;
use serde_with::skip_serializing_none;
use strum::{Display, EnumIter, EnumString};

use super::{
    Entry, MAX_ENTRIES, Wounds,
    intake::MAX_PARTS,
    library::{FORMAT, MAX_EXPORTED, VERSION},
    table,
};
use crate::{
    engine::Game,
    lists::Lean,
    model::{Action, Sheet, effect::Effect},
};

/// Under Discord's 10 MiB, with room for the rest of the message.
const MAX_FILE_BYTES: usize = 10_000_000;
const JSON_END: &str = "\n]}\n";

#[derive(Debug, Clone, Copy, Default, PartialEq, Display, EnumString, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    #[default]
    Json,
    Csv,
}

pub struct Export {
    format: Format,
    system: &'static dyn Game,
    /// What each file starts with.
    head: String,
    files: Vec<String>,
    in_last_file: usize,
    parts_in_last_file: usize,
    pub entries: usize,
    /// The names of those that no file could hold.
    pub too_large: Vec<String>,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct Record<'a> {
    kind: &'a str,
    name: Option<&'a str>,
    sheet: Option<&'a Sheet>,
    wounds: Option<&'a Wounds>,
    spell: Option<&'a Action>,
    feature: Option<&'a Effect>,
}

impl Export {
    pub fn new(format: Format, system: &'static dyn Game) -> Export {
        let game = json!(system.vocabulary().title);
        let head = match format {
            Format::Json => {
                format!("{{\"format\": \"{FORMAT}\", \"version\": {VERSION}, \"game\": {game}, \"entries\": [\n")
            }
            Format::Csv => table::csv_header(system),
        };
        Export {
            format,
            system,
            head,
            files: Vec::new(),
            in_last_file: 0,
            parts_in_last_file: 0,
            entries: 0,
            too_large: Vec::new(),
        }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// `wounds` marks it as one of the user's own characters.
    pub fn add(&mut self, entry: &Entry, wounds: Option<&Wounds>) {
        let (kind, name, sheet) = (entry.kind(), entry.name(), entry.sheet());
        let (spell, feature) = match entry {
            Entry::Spell(spell) => (Some(&**spell), None),
            Entry::Feature(feature) => (None, Some(&**feature)),
            _ => (None, None),
        };
        let fields = Record { kind, name: sheet.map(|_| name), sheet, wounds, spell, feature };
        let record = match self.format {
            Format::Csv => table::csv_rows(entry, wounds.is_some(), self.system),
            Format::Json => serde_json::to_string(&fields).expect("a record has only text for keys"),
        };
        self.push(name, &record, entry.parts());
    }

    /// `fight` is JSON already, and the export must be too.
    pub fn add_encounter(&mut self, name: &str, shared: bool, fight: &str) {
        self.push(
            name,
            &format!(r#"{{"kind":"encounter","name":{},"shared":{shared},"fight":{fight}}}"#, json!(name)),
            0,
        );
    }

    /// The files, each with its name: `library.json`, or `library-1.json` and on.
    pub fn finish(self, stem: &str) -> Vec<(String, Vec<u8>)> {
        let (format, several) = (self.format, self.files.len() > 1);
        let finished = self.files.into_iter().zip(1..).map(|(mut text, number)| {
            text.push_str(if format == Format::Json { JSON_END } else { "" });
            text.shrink_to_fit();
            (if several { format!("{stem}-{number}.{format}") } else { format!("{stem}.{format}") }, text.into_bytes())
        });
        finished.gather()
    }

    fn push(&mut self, name: &str, record: &str, parts: usize) {
        // One entry a line is easy to search.
        let (between, most) = if self.format == Format::Json { (",\n", MAX_EXPORTED) } else { ("", MAX_ENTRIES) };
        let fits_after = |text: &str| text.len() + between.len() + record.len() + JSON_END.len() <= MAX_FILE_BYTES;
        let has_room = self.in_last_file < most && self.parts_in_last_file + parts <= MAX_PARTS;
        match self.files.last_mut() {
            Some(file) if has_room && fits_after(file) => file.extend([between, record]),
            _ if !fits_after(&self.head) => return self.too_large.push(name.to_owned()),
            full => {
                full.into_iter().for_each(|file| file.shrink_to(file.len() + JSON_END.len()));
                self.files.push(format!("{}{record}", self.head));
                (self.in_last_file, self.parts_in_last_file) = (0, 0);
            }
        }
        self.in_last_file += 1;
        self.parts_in_last_file += parts;
        self.entries += 1;
    }
}
