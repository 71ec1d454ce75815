//! Excel's xlsx.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::{MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Row, guard};
use crate::{
    import::{ImportError, MAX_BYTES},
    lists::Lean,
};

const MAX_UNPACKED: u64 = 40 * 1024 * 1024;
const MAX_PARTS: usize = 1_000;
const MAX_SHEETS: usize = 50;

/// The name and rows of each sheet that is visible and not empty.
pub fn sheets(bytes: &[u8]) -> Result<Vec<(String, Vec<Row>)>, ImportError> {
    weigh(bytes)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(|_| ImportError::Workbook)?;
    let shown =
        book.sheets_metadata().iter().filter(|s| s.visible == SheetVisible::Visible && s.typ == SheetType::WorkSheet);
    let names: Vec<String> = shown.map(|sheet| sheet.name.clone()).gather();
    if names.len() > MAX_SHEETS {
        return Err(ImportError::Sprawling);
    }
    let (mut sheets, mut cells, mut letters) = (Vec::new(), 0, 0);
    for name in names {
        // Cell by cell, because a range would fill the whole rectangle between the furthest two.
        let mut reader = book.worksheet_cells_reader(&name).map_err(|_| ImportError::Workbook)?;
        let mut rows: Vec<Row> = Vec::new();
        while let Some(cell) = reader.next_cell().map_err(|_| ImportError::Workbook)? {
            let (row, column) = cell.get_position();
            let (number, column, text) = (row as usize + 1, column as usize, text(cell.get_value()));
            // Many cells can point to one long string, so the text is weighed again.
            (cells, letters) = (cells + 1, letters + text.len());
            let text = guard::lifted(text.trim());
            if cells > MAX_CELLS
                || letters > MAX_BYTES
                || !text.is_empty() && (number > MAX_ROWS || column >= MAX_COLUMNS)
            {
                return Err(ImportError::Sprawling);
            }
            match rows.last_mut() {
                _ if text.is_empty() => {}
                Some(last) if last.number == number && last.cells.last_column() < Some(column) => {
                    last.cells.push(column, text);
                }
                Some(last) if last.number >= number => return Err(ImportError::Workbook),
                _ => rows.push(Row { number, cells: [(column, text)].into_iter().collect() }),
            }
        }
        if !rows.is_empty() {
            sheets.push((name, rows));
        }
    }
    Ok(sheets)
}

/// Refuses a zip that is no workbook, or that unpacks to too much. The sizes that it declares may be false.
fn weigh(bytes: &[u8]) -> Result<(), ImportError> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| ImportError::Workbook)?;
    if zip.index_for_name("xl/workbook.xml").is_none() {
        return Err(ImportError::UnknownKind);
    }
    if zip.len() > MAX_PARTS {
        return Err(ImportError::Sprawling);
    }
    let mut room = MAX_UNPACKED;
    for index in 0..zip.len() {
        let part = zip.by_index(index).map_err(|_| ImportError::Workbook)?;
        if part.size() > room {
            return Err(ImportError::Sprawling);
        }
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(|_| ImportError::Workbook)?;
        room = room.checked_sub(size).ok_or(ImportError::Sprawling)?;
    }
    Ok(())
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::String(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(yes) => yes.to_string(),
        // Excel turns 4/3/2 into a date, whose serial number must not pass for what was typed.
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => "a date".into(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}
