//! The templates, and the library as a spreadsheet.

use std::fmt::Display;

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::{guard::guarded, other};
use crate::{
    engine::Game,
    import::{Entry, SpellField, SpellForm, draft::has_armour_class},
    lists::Lean,
    model::{Action, Sheet, effect::Effect},
};

/// Without it, Excel garbles accents.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Each cell with its heading.
type Cells = Vec<(String, String)>;

/// A roster to fill in, with an example row.
pub fn creature_template(game: &dyn Game) -> String {
    let words = game.vocabulary();
    let sheet = Sheet {
        hp: Some(10),
        ac: Some(10),
        saves: words.saves.iter().filter(|_| words.dc).map(|save| (*save, 2)).collect(),
        traits: words.stats.first().and_then(|example| example.parse().ok()).unwrap_or_default(),
        ..Sheet::default()
    };
    let is_d20 =
        |heading: &str| matches!(heading, "AC" | "DC" | "Spell attack" | "Level") || heading.ends_with(" save");
    let wanted = |(heading, _): &(String, String)| {
        !matches!(heading.as_str(), "Multiattack" | "HP dice") && (has_armour_class(game) || !is_d20(heading))
    };
    let mut cells = vec![("Name".into(), "Example".into()), ("Kind".into(), "monster".into())];
    cells.extend(creature(&sheet, game).into_iter().filter(wanted));
    cells.extend(["Weapon", "To hit", "Damage", "Range"].map(|heading| (heading.into(), String::new())));
    csv(&[cells])
}

/// A table of spells to fill in, with two of the game's own as examples.
pub fn spell_template(game: &dyn Game) -> String {
    let spells = || game.book().spells().iter().map(|(_, spell)| spell);
    let best = |area: bool| {
        let alike = spells().filter(|spell| spell.area.is_some() == area && spell.is_aimed());
        alike.min_by_key(|spell| (spell.name != "Fireball", spell.damage.is_none(), spell.gm.is_some()))
    };
    let examples = [true, false].into_iter().filter_map(best);
    // Under their own names, examples left in the file would replace the real spells.
    let rows = examples.map(|example| spell(&Action { name: format!("Example {}", example.name), ..example.clone() }));
    let blank = SpellField::iter().map(|field| (heading(field), String::new())).collect();
    csv(&std::iter::once(blank).chain(rows).gather())
}

/// The first line of an exported library.
pub fn csv_header(game: &dyn Game) -> String {
    format!("{BYTE_ORDER_MARK}{}", records([export_headings(game)]))
}

/// An entry's row in an exported library, and then a row for each of its actions.
pub fn csv_rows(entry: &Entry, mine: bool, game: &dyn Game) -> String {
    let lead = |name: &str, kind: &str| vec![("Name".to_owned(), guarded(name)), ("Kind".to_owned(), kind.to_owned())];
    let own = match entry {
        Entry::Spell(own) => whole_spell(own, game),
        Entry::Feature(feature) => vec![(other::HEADING.into(), other::lacking(&Effect::default(), feature))],
        Entry::Character(_, sheet) | Entry::Monster(_, sheet) | Entry::Creature(_, sheet) => {
            whole_creature(sheet, game)
        }
    };
    let mine = Vec::from_iter(mine.then(|| ("Mine".into(), "yes".into())));
    let of = || vec![("Of".into(), guarded(entry.name()))];
    let actions = entry.sheet().into_iter().flat_map(|sheet| &sheet.actions);
    let actions = actions.map(|action| [lead(&action.name, "action"), of(), whole_spell(action, game)].concat());
    let rows = std::iter::once([lead(entry.name(), entry.kind()), mine, own].concat()).chain(actions);
    let headings = export_headings(game);
    records(rows.map(|row| in_order(&row, &headings)))
}

fn export_headings(game: &dyn Game) -> Vec<String> {
    let of_creatures = creature(&Sheet::default(), game).into_iter().map(|(heading, _)| heading);
    let headings = ["Name", "Kind", "Mine"].map(str::to_owned).into_iter().chain(of_creatures).chain(["Of".to_owned()]);
    headings.chain(SpellField::iter().map(heading)).chain([other::HEADING.to_owned()]).unique().gather()
}

fn whole_creature(sheet: &Sheet, game: &dyn Game) -> Cells {
    let Sheet { hp, hit_dice, ac, saves, init, dc, attack, level, size, traits, actions, multiattack, spells, .. } =
        sheet.clone();
    let numbers = Sheet { hp, hit_dice, ac, saves, init, dc, attack, level, size, ..Sheet::default() };
    let in_columns = Sheet { traits, actions, multiattack, spells, ..numbers };
    [creature(sheet, game), vec![(other::HEADING.into(), other::lacking(&in_columns, sheet))]].concat()
}

fn whole_spell(whole: &Action, game: &dyn Game) -> Cells {
    let (cells, in_columns) = match SpellForm::from(whole).build(game) {
        Ok(in_columns) => (spell(whole), in_columns),
        Err(_) => {
            let bare = Action { name: whole.name.clone(), ..Action::default() };
            (spell(&bare), bare)
        }
    };
    [cells, vec![(other::HEADING.into(), other::lacking(&in_columns, whole))]].concat()
}

fn creature(sheet: &Sheet, game: &dyn Game) -> Cells {
    fn cell(heading: &str, value: Option<impl Display>) -> (String, String) {
        (heading.to_owned(), value.map(|value| value.to_string()).unwrap_or_default())
    }
    let quoted = |name: &String| {
        if name.contains([',', ';', '"']) { format!("\"{}\"", name.replace('"', "\"\"")) } else { name.clone() }
    };
    let names = |names: &[String]| Some(guarded(&names.iter().map(quoted).joined(", ")));
    let hit_dice = sheet.hit_dice.as_ref().map(|dice| guarded(&dice.to_string()));
    let mut cells =
        vec![cell("HP", sheet.hp), cell("HP dice", hit_dice), cell("AC", sheet.ac), cell("Init", sheet.init)];
    cells.extend(game.vocabulary().saves.iter().map(|save| cell(&format!("{save} save"), sheet.saves.get(save))));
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

fn spell(spell: &Action) -> Cells {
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
    let headings = rows.iter().flatten().map(|(heading, _)| heading.clone()).unique().gather();
    let filled = rows.iter().filter(|row| row.iter().any(|(_, text)| !text.is_empty()));
    let lines = std::iter::once(headings.clone()).chain(filled.map(|row| in_order(row, &headings)));
    format!("{BYTE_ORDER_MARK}{}", records(lines))
}

fn in_order(row: &Cells, headings: &[String]) -> Vec<String> {
    let cell = |heading: &String| row.iter().find(|(own, _)| own == heading).map(|(_, text)| text.clone());
    headings.iter().map(|heading| cell(heading).unwrap_or_default()).collect()
}

fn records(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("rows of one length can be written to memory");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory can be flushed")).into_owned()
}
