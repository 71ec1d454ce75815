use std::io::{Cursor, Write};

use super::*;

/// A workbook whose one sheet has these rows.
fn workbook(rows: &str) -> Vec<u8> {
    const SCHEMAS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |sort, to| {
        format!(r#"<Relationships><Relationship Id="r1" Type="{SCHEMAS}/{sort}" Target="{to}"/></Relationships>"#)
    };
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml")),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook xmlns:r="{SCHEMAS}"><sheets><sheet name="Foes" sheetId="1" r:id="r1"/></sheets></workbook>"#
            ),
        ),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ] {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn text(at: &str, text: &str) -> String {
    format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#)
}

fn roster() -> String {
    let (header, imp) = ([text("B3", "Name"), text("C3", "HP"), text("D3", "AC")].concat(), text("B5", "Imp"));
    format!(
        r#"<row r="3">{header}</row><row r="5">{imp}<c r="C5"><f>5*2</f><v>10</v></c><c r="D5" t="e"><v>#REF!</v></c></row>"#
    )
}

#[test]
fn a_workbook_gives_its_values() {
    let import = read("foes", &workbook(&roster()), game()).unwrap();
    assert_eq!(import.entries, [Entry::Creature(name("Imp"), sheet("hp = 10"))]);
    assert_eq!(problems(&import), ["Row 5 (Imp), AC: “#REF!” is not one plain whole number, so please give it."]);
}

#[test]
fn sprawling_and_damaged_workbooks_are_refused() {
    let sparse = format!(r#"{}<row r="1048576">{}</row>"#, roster(), text("XFD1048576", "x"));
    for rows in [sparse, " ".repeat(41 << 20)] {
        assert_eq!(read("foes.xlsx", &workbook(&rows), game()), Err(ImportError::Sprawling));
    }
    assert_eq!(read("foes.xlsx", &workbook(&roster())[..200], game()), Err(ImportError::Workbook));
}
