//! CSV and TSV.

use std::borrow::Cow;

use super::{
    Cells, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Row,
    columns::{Header, MAX_TITLES},
    guard,
};
use crate::{engine::Game, import::ImportError, lists::Lean};

const HEAD_BYTES: usize = 32 * 1024;

/// The rows, cut at whichever separator gives the best header.
pub fn rows(text: &str, game: &dyn Game) -> Result<Vec<Row>, ImportError> {
    let head = text.split_at(text.floor_char_boundary(HEAD_BYTES)).0;
    let mut best = Err(ImportError::UnknownKind);
    for separator in [b',', b';', b'\t'] {
        let rows: Vec<Row> =
            records(&tightened(head, separator), separator).take(MAX_TITLES).map(|(row, _)| row).gather();
        match (Header::find(&rows, game), &best) {
            (Ok((header, _)), Ok((known, _))) if header.known() <= *known => {}
            (Ok((header, _)), _) => best = Ok((header.known(), separator)),
            (Err(why), Err(ImportError::UnknownKind)) => best = Err(why),
            (Err(_), _) => {}
        }
    }
    let (_, separator) = best?;
    let (mut rows, mut cells) = (Vec::new(), 0);
    for (row, unclosed) in records(&tightened(text, separator), separator) {
        cells += row.cells.count();
        if unclosed {
            return Err(ImportError::OpenQuote(row.number));
        } else if rows.len() >= MAX_ROWS {
            return Err(ImportError::TooMany);
        } else if cells > MAX_CELLS || row.cells.last_column() >= Some(MAX_COLUMNS) {
            return Err(ImportError::Sprawling);
        }
        rows.push(row);
    }
    Ok(rows)
}

/// Drops the space in `a, "b, c"`, after which the quotes would not count.
fn tightened(text: &str, separator: u8) -> Cow<'_, str> {
    let separator = char::from(separator);
    if !text.contains(&format!("{separator} \"")) {
        return text.into();
    }
    let (mut tight, mut quoted) = (String::with_capacity(text.len()), false);
    for piece in text.split_inclusive('"') {
        match piece.strip_suffix(" \"").filter(|lead| !quoted && lead.ends_with(separator)) {
            Some(lead) => tight.extend([lead, "\""]),
            None => tight.push_str(piece),
        }
        quoted = !quoted;
    }
    tight.into()
}

/// Each row with something in it, and whether a stray quote made it swallow the rows below.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (Row, bool)> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let (mut record, mut number) = (csv::StringRecord::new(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = reader.position().byte() as usize;
            reader.read_record(&mut record).ok().filter(|more| *more)?;
            let raw = text.get(start..reader.position().byte() as usize).unwrap_or_default();
            // The reader passes over empty lines, which a spreadsheet counts.
            number += 1 + raw.bytes().take_while(|byte| *byte == b'\n').count();
            let cells = record.iter().map(str::trim).enumerate().filter(|(_, cell)| !cell.is_empty());
            let cells: Cells = cells.take(MAX_COLUMNS + 1).map(|(at, cell)| (at, guard::lifted(cell))).collect();
            if cells.count() > 0 {
                let unclosed = raw.matches('"').count() % 2 == 1 && raw.trim().contains('\n');
                return Some((Row { number, cells }, unclosed));
            }
        }
    })
}
