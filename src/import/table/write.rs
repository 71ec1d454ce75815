//! The templates, and the library as a spreadsheet.

use std::fmt::Display;

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::guard::guarded;
use crate::{
    catalog::{Sheet, Spell},
    import::{Entry, SpellField, SpellForm, draft::has_armour_class},
    systems::System,
};

/// Each cell with its heading.
type Cells = Vec<(String, String)>;

/// A roster to fill in, with an example row.
pub fn creature_template(system: &dyn System) -> String {
    let words = system.words();
    let sheet = Sheet {
        hp: Some(10),
        ac: Some(10),
        saves: words.saves.iter().filter(|_| words.dc).map(|save| (*save, 2)).collect(),
        traits: words.stats.first().and_then(|example| example.parse().ok()).unwrap_or_default(),
        ..Sheet::default()
    };
    let is_d20 =
        |heading: &str| matches!(heading, "AC" | "DC" | "Spell attack" | "Level") || heading.ends_with(" save");
    let wanted =
        |(heading, _): &(String, String)| heading != "Multiattack" && (has_armour_class(system) || !is_d20(heading));
    let mut cells = vec![("Name".into(), "Example".into()), ("Kind".into(), "monster".into())];
    cells.extend(creature(&sheet, system).into_iter().filter(wanted));
    cells.extend(["Weapon", "To hit", "Damage", "Range"].map(|heading| (heading.into(), String::new())));
    csv(&[cells])
}

/// A table of spells to fill in, with two of the game's own as examples.
pub fn spell_template(system: &dyn System) -> String {
    let spells = || system.book().spells().iter().map(|(_, spell)| spell);
    let best = |area: bool| {
        let alike = spells().filter(|spell| spell.area.is_some() == area && spell.is_aimed());
        alike.min_by_key(|spell| (spell.name != "Fireball", spell.damage.is_none(), spell.gm.is_some()))
    };
    let examples = [true, false].into_iter().filter_map(best);
    // Under their own names, examples left in the file would replace the real spells.
    let rows = examples.map(|example| spell(&Spell { name: format!("Example {}", example.name), ..example.clone() }));
    let blank = SpellField::iter().map(|field| (heading(field), String::new())).collect();
    csv(&std::iter::once(blank).chain(rows).collect_vec())
}

/// One table, in which each creature is followed by a row for each of its actions.
pub fn library_csv(entries: &[Entry], system: &dyn System) -> String {
    let lead = |name: &str, kind: &str| vec![("Name".to_owned(), guarded(name)), ("Kind".to_owned(), kind.to_owned())];
    let mut rows = vec![lead("", "")];
    for entry in entries {
        let own = match entry {
            Entry::Spell(own) => spell(own),
            Entry::Character(_, sheet) | Entry::Monster(_, sheet) | Entry::Creature(_, sheet) => {
                creature(sheet, system)
            }
        };
        rows.push([lead(entry.name(), entry.kind()), own].concat());
        for action in entry.sheet().into_iter().flat_map(|sheet| &sheet.actions) {
            rows.push(
                [lead(&action.name, "action"), vec![("Of".into(), guarded(entry.name()))], spell(action)].concat(),
            );
        }
    }
    csv(&rows)
}

fn creature(sheet: &Sheet, system: &dyn System) -> Cells {
    fn cell(heading: &str, value: Option<impl Display>) -> (String, String) {
        (heading.to_owned(), value.map(|value| value.to_string()).unwrap_or_default())
    }
    let quoted = |name: &String| {
        if name.contains([',', ';', '"']) { format!("\"{}\"", name.replace('"', "\"\"")) } else { name.clone() }
    };
    let names = |names: &[String]| Some(guarded(&names.iter().map(quoted).join(", ")));
    let mut cells = vec![cell("HP", sheet.hp), cell("AC", sheet.ac), cell("Init", sheet.init)];
    cells.extend(system.words().saves.iter().map(|save| cell(&format!("{save} save"), sheet.saves.get(save))));
    cells.extend([
        cell("DC", sheet.dc),
        cell("Spell attack", sheet.attack),
        cell("Level", sheet.level),
        cell("Size", sheet.size),
        cell("Traits", Some(guarded(&sheet.traits.to_string()))),
        cell("Spells", names(&sheet.spells)),
        cell("Multiattack", names(&sheet.multiattack)),
    ]);
    cells
}

fn spell(spell: &Spell) -> Cells {
    let form = SpellForm::from(spell);
    let cell = |field| {
        let text = form.get(field).unwrap_or_default();
        let is_number = text.parse::<i32>().is_ok() && !matches!(field, SpellField::Name | SpellField::Notes);
        (heading(field), if is_number { text.to_owned() } else { guarded(text) })
    };
    SpellField::iter().map(cell).collect()
}

fn heading(field: SpellField) -> String {
    let mut heading = field.to_string().replace('_', " ");
    let capitals = if field == SpellField::Dc { 2 } else { 1 };
    heading[..capitals].make_ascii_uppercase();
    heading
}

/// The headings are those of all the rows. A row that is all blank only lends its headings.
fn csv(rows: &[Cells]) -> String {
    let headings = rows.iter().flatten().map(|(heading, _)| heading.as_str()).unique().collect_vec();
    // Without the byte-order mark, Excel garbles accents.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    let filled = rows.iter().filter(|row| row.iter().any(|(_, text)| !text.is_empty()));
    let records = filled.map(|row| {
        let cell = |heading: &&str| row.iter().find(|(own, _)| own == heading).map_or("", |(_, text)| text.as_str());
        headings.iter().map(cell).collect_vec()
    });
    for record in std::iter::once(headings.clone()).chain(records) {
        writer.write_record(record).expect("rows of one length can be written to memory");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory can be flushed")).into_owned()
}
