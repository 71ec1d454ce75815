//! The largest files that the bot accepts, in each format that it reads.

use std::io::{Cursor, Write};

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};
use tussle::import::MAX_BYTES;

const ENTRIES: usize = 2_000;
/// As many as a server may share.
const ENTRIES_IN_A_LIBRARY: usize = 10_000;
/// About as many as one entry may hold before it is refused as too large.
const MOST_ITEMS: usize = 10_000;

/// The name of each file to import, and its content.
pub fn imports() -> Result<[(&'static str, Vec<u8>); 8]> {
    Ok([
        ("5etools.json", filled(|size| json!({ "monster": each(|name| five_tools(name, size)) }).to_string())),
        ("foundry.json", filled(|size| json!(each(|name| foundry(name, size))).to_string())),
        ("whole-library.json", filled(|size| library(ENTRIES_IN_A_LIBRARY, size))),
        ("table.csv", filled(|size| table(size).iter().map(|row| row.join(",")).join("\n"))),
        ("blocks.txt", filled(|size| each(|name| stat_block(name, size)).concat())),
        ("table.xlsx", workbook(&table(39))?),
        ("library.json", filled(|size| library(ENTRIES, size))),
        ("one-actor.json", foundry("Hoarder", MOST_ITEMS).to_string().into_bytes()),
    ])
}

/// A PNG for the largest map, as fine as a stored background can be.
pub fn map_picture() -> Result<Vec<u8>> {
    let art = image::RgbImage::from_fn(3200, 3200, |x, y| image::Rgb([(x ^ y) / 4, x, y].map(|shade| shade as u8)));
    let mut file = Cursor::new(Vec::new());
    art.write_to(&mut file, image::ImageFormat::Png)?;
    Ok(file.into_inner())
}

/// The file for the largest `size` that fits the limit, padded to reach it.
fn filled(file: impl Fn(usize) -> String) -> Vec<u8> {
    let sizes = (1..=40).collect_vec();
    let mut bytes = file(sizes.partition_point(|size| file(*size).len() <= MAX_BYTES)).into_bytes();
    bytes.resize(MAX_BYTES, b'\n');
    bytes
}

fn each<T>(entry: impl Fn(&str) -> T) -> Vec<T> {
    (0..ENTRIES).map(|number| entry(&format!("Beast {number}x"))).collect()
}

fn five_tools(name: &str, actions: usize) -> Value {
    let text = "{@atk mw} {@hit 6} to hit, reach 5 ft., one target. {@h}10 ({@damage 2d6 + 3}) slashing damage.";
    let actions = (0..actions).map(|at| json!({ "name": format!("Claw {at}"), "entries": [text] })).collect_vec();
    json!({ "name": name, "size": ["M"], "ac": [12], "hp": { "average": 30 }, "dex": 12, "action": actions })
}

fn foundry(name: &str, items: usize) -> Value {
    let item = json!({ "name": "Rope", "type": "loot", "effects": [], "flags": {}, "system": {
        "description": { "value": "Fifty feet of hempen rope, which has 2 hit points and can be burst with a DC 17 check." },
        "price": { "value": 1, "denomination": "gp" }, "weight": { "value": 10, "units": "lb" }, "quantity": 1,
    }});
    let game = json!({ "abilities": { "dex": { "value": 12 } }, "attributes": { "hp": { "max": 30 } } });
    json!({ "name": name, "type": "npc", "system": game, "items": vec![item; items] })
}

fn library(entries: usize, actions: usize) -> String {
    let action =
        |at| json!({ "name": format!("Claw {at}"), "attack": "melee", "to_hit": 6, "damage": "2d6+3 slashing" });
    let sheet = json!({ "hp": 30, "ac": 12, "actions": (0..actions).map(action).collect_vec() });
    let entry = |number| json!({ "kind": "monster", "name": format!("Beast {number}x"), "sheet": sheet });
    let entries = (0..entries).map(entry).collect_vec();
    json!({ "format": "tussle-library", "version": 1, "entries": entries }).to_string()
}

fn stat_block(name: &str, actions: usize) -> String {
    let text = "Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit: 10 (2d6 + 3) slashing damage.";
    let actions = (0..actions).map(|at| format!("Claw {at}. {text}\n")).join("");
    format!("{name}\nMedium beast, unaligned\nArmor Class 12\nHit Points 30\nActions\n{actions}\n")
}

/// A row for each creature, and below it a row for each of its actions.
fn table(actions: usize) -> Vec<[String; 6]> {
    let notes = "It rakes with one claw and then with the other and roars as it does so for all to hear";
    let action = |at| [&format!("Claw {at}"), "action", "", "", "2d6+3 slashing", notes].map(String::from);
    let creatures = each(|name| [name, "monster", "30", "12", "", ""].map(String::from));
    let rows = creatures.into_iter().flat_map(|creature| [creature].into_iter().chain((0..actions).map(action)));
    [["Name", "Kind", "HP", "AC", "Damage", "Notes"].map(String::from)].into_iter().chain(rows).collect()
}

fn workbook(rows: &[[String; 6]]) -> Result<Vec<u8>> {
    let cell = |text: &String| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
    let rows = rows.iter().map(|row| format!("<row>{}</row>", row.iter().map(cell).join(""))).join("");
    let link = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="a" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    let parts = [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            r#"<workbook xmlns:r="r"><sheets><sheet name="Beasts" r:id="a"/></sheets></workbook>"#.to_owned(),
        ),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml")),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ];
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
