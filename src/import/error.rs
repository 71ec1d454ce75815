//! Why a whole file was refused.

use super::{MAX_BYTES, MAX_ENTRIES, Problem, library::MAX_EXPORTED};
use crate::lists::Lean;

/// The kinds of file that can be imported, to end a sentence.
pub const KINDS: &str = "a spreadsheet (CSV, TSV or xlsx) with a Name column; JSON from D&D Beyond, Foundry's dnd5e, \
    Improved Initiative, 5etools, Open5e or Tetra-cube; Fight Club XML; a stat block as text, Homebrewery Markdown or an \
    Obsidian note; or a library export";

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ImportError {
    #[error("That is not a kind of file that I can import. These work: {KINDS}.")]
    UnknownKind,
    #[error("That file is empty. Save or export it again.")]
    Empty,
    #[error("That file is not UTF-8 text. Save it again as “CSV UTF-8” or xlsx, or from an editor as UTF-8.")]
    Encoding,
    #[error("That file is over {} MB. Split it, or leave out its pictures.", MAX_BYTES >> 20)]
    TooBig,
    #[error("That file has more than {MAX_ENTRIES} entries. Split it into smaller files.")]
    TooMany,
    #[error("An entry in that file is too large to read. Leave out what a fight doesn't need, such as its inventory.")]
    EntryTooBig,
    #[error("That export has more than {MAX_EXPORTED} entries, which no library holds. Split it into smaller files.")]
    TooManyExported,
    #[error("That spreadsheet is too large once opened. Copy just the table into a new file, or save it as CSV.")]
    Sprawling,
    #[error("That workbook is damaged or locked. Save it again as xlsx or CSV, without a password.")]
    Workbook,
    #[error("That table has no Name column. Put “Name” above the names.")]
    NoNameColumn,
    #[error("Row {0} opens a quotation mark that is never closed. Close it, or save the file from a spreadsheet.")]
    OpenQuote(usize),
    #[error("That {0} is broken: {1}. Export it again, or mend it there.")]
    Broken(&'static str, String),
    #[error("That file is for {file}, and this is {game}. Import it in a fight with those rules.")]
    OtherGame { file: String, game: &'static str },
    #[error("That is an exported fight. Load it with /fight import.")]
    Fight,
    #[error("That library export has a version that I can't read. Update the bot, or export it as CSV.")]
    Version,
    #[error("Nothing in that file could be imported. {}", reasons(.0))]
    Nothing(Vec<Problem>),
}

fn reasons(problems: &[Problem]) -> String {
    if problems.is_empty() { "It lists no creatures or spells.".into() } else { problems.iter().take(5).joined("\n") }
}
