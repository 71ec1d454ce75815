//! Spreadsheets of creatures and spells.

mod cells;
mod columns;
mod creature;
mod delimited;
mod guard;
mod other;
mod workbook;
mod write;

use std::collections::HashMap;

use cells::Cells;
use columns::{Column, Header};
use strum::IntoEnumIterator;
pub use write::{creature_template, csv_header, csv_rows, spell_template};

use super::{
    ImportError, Intake, SpellField, SpellForm, clipped,
    draft::{CreatureRole, Draft},
    number,
};
use crate::{
    lists::Lean,
    model::{Action, CreatureType, Refusal, Sheet, key},
};

const MAX_ROWS: usize = 100_000;
const MAX_COLUMNS: usize = 500;
const MAX_CELLS: usize = 3_000_000;

/// A row with something in it.
struct Row {
    /// As a spreadsheet would number it.
    number: usize,
    cells: Cells,
}

pub fn read_text(text: &str, intake: &mut Intake) -> Result<(), ImportError> {
    read_rows("Row", &delimited::rows(text, intake.game)?, intake)
}

pub fn read_workbook(bytes: &[u8], intake: &mut Intake) -> Result<(), ImportError> {
    let sheets = workbook::sheets(bytes)?;
    for (name, rows) in &sheets {
        let name = format!("Sheet “{}”", clipped(name, 40));
        let label = if sheets.len() > 1 { format!("{name}, row") } else { "Row".into() };
        match read_rows(&label, rows, intake) {
            Err(ImportError::UnknownKind | ImportError::NoNameColumn) => {
                intake
                    .problem(name, "It has no header with Name and a column such as HP or Damage, so it was skipped.");
            }
            read => read?,
        }
    }
    Ok(())
}

/// What one row describes.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Creature(CreatureRole),
    Spell,
    /// One of a creature's actions.
    Action,
    Feature,
}

fn read_rows(label: &str, rows: &[Row], intake: &mut Intake) -> Result<(), ImportError> {
    let (header, rows) = Header::find(rows, intake.game)?;
    let scale = creature::Scale::of(&header, rows);
    let mut drafts: Vec<(String, Draft)> = Vec::new();
    let mut by_name = HashMap::new();
    let mut actions = Vec::new();
    for row in rows {
        let place = format!("{label} {}", row.number);
        let name = header.cell(row, Column::Name);
        let sort = sort(&header, row);
        if let Some(why) = header.fault(row) {
            intake.problem(format!("{place} was skipped"), why);
            continue;
        }
        match sort {
            Sort::Creature(role) => {
                intake.reserve(1)?;
                if creature::is_yes(header.cell(row, Column::Mine)) {
                    intake.own.insert(key(name), None);
                }
                by_name.insert(key(name), drafts.len());
                let mut draft = creature::read(&header, row, role, scale, intake.game);
                let kind = header.cell(row, Column::Kind);
                if named_sort(kind).is_none() && role == CreatureRole::Monster && !number::is_blank(kind) {
                    let kind = clipped(kind, 40);
                    draft.fault("Kind", format!("“{kind}” is not character or monster, so it is kept as a monster."));
                }
                drafts.push((place, draft));
            }
            Sort::Spell => {
                intake.reserve(1)?;
                let spell = spell(&header, row, &place, sort, intake);
                intake.spell(&place, spell);
            }
            Sort::Feature => {
                intake.reserve(1)?;
                match other::completed(&serde_json::json!({ "name": name }), header.other_rules(row).unwrap_or("{}"))
                    .and_then(|tree| crate::json::from_tree(&tree))
                {
                    Ok(feature) => intake.feature(&place, feature),
                    Err(why) => intake.problem(format!("{place} was skipped"), why),
                }
            }
            Sort::Action => {
                // Two creatures may share a name, so the one above comes first.
                let owner = key(header.cell(row, Column::Of));
                let above = if owner.is_empty() { drafts.len().checked_sub(1) } else { by_name.get(&owner).copied() };
                actions.push((place, row, owner, above));
            }
        }
    }
    for (place, row, owner, above) in actions {
        let owner = above.or(by_name.get(&owner).copied()).and_then(|index| drafts.get_mut(index));
        let is_full = |draft: &Draft| draft.sheet.actions.len() >= Sheet::MAX_ACTIONS;
        if owner.as_ref().is_some_and(|(_, draft)| is_full(draft)) {
            intake.problem(
                format!("{place} was skipped"),
                format!("A creature has at most {} actions.", Sheet::MAX_ACTIONS),
            );
            continue;
        }
        match (owner, spell(&header, row, &place, Sort::Action, intake)) {
            (Some((_, draft)), Ok(action)) => draft.action(action),
            (None, _) => {
                intake.problem(format!("{place} was skipped"), "Its Of column names no creature in the table.")
            }
            (_, Err(why)) => intake.problem(format!("{place} was skipped"), why),
        }
    }
    for (place, draft) in drafts {
        intake.creature(&place, draft);
    }
    let unread = header.unread(rows).iter().joined(", ");
    if !unread.is_empty() {
        intake.problem(format!("{label} {}, columns not read", header.number), format!("{unread}."));
    }
    Ok(())
}

fn named_sort(kind: &str) -> Option<Sort> {
    let kind = key(&clipped(kind, 100));
    let kind = kind.trim_matches(|c: char| !c.is_alphabetic());
    Some(match kind.strip_suffix('s').unwrap_or(kind) {
        "character" | "pc" | "player" | "player character" | "hero" | "heroe" => {
            Sort::Creature(CreatureRole::Character)
        }
        "monster" | "npc" | "foe" | "enemy" | "enemie" => Sort::Creature(CreatureRole::Monster),
        "creature" => Sort::Creature(CreatureRole::Either),
        "spell" => Sort::Spell,
        "feature" => Sort::Feature,
        "action" => Sort::Action,
        _ => return None,
    })
}

/// Players can read any entry that is not a monster, so a creature whose Kind is in doubt is one.
fn sort(header: &Header, row: &Row) -> Sort {
    let (kind, monster) = (header.cell(row, Column::Kind), Sort::Creature(CreatureRole::Monster));
    let is_a_type = || key(kind).split([' ', ',', '(']).any(|word| word.parse::<CreatureType>().is_ok());
    let says_monster_elsewhere = || row.cells.iter().any(|(_, cell)| named_sort(cell) == Some(monster));
    match named_sort(kind) {
        Some(Sort::Action) if header.lists_spells() && !header.has(Column::Of) => Sort::Spell,
        Some(sort) => sort,
        None if header.lists_spells() => Sort::Spell,
        None if says_monster_elsewhere() || !number::is_blank(kind) && !is_a_type() => monster,
        None => Sort::Creature(CreatureRole::Either),
    }
}

fn spell(header: &Header, row: &Row, place: &str, sort: Sort, intake: &mut Intake) -> Result<Action, Refusal> {
    let mut form = SpellForm::default();
    for field in SpellField::iter() {
        let text = header.spell_cell(row, field);
        // `none` means something of its own as a level, and as what a passed save leaves.
        let meant = key(text) == "none" && matches!(field, SpellField::Level | SpellField::OnSave);
        if meant || !number::is_blank(text) || field == SpellField::Name {
            // Spreadsheets write 3 as 3.0.
            let whole =
                text.strip_suffix(".0").filter(|digits| digits.parse::<i32>().is_ok() && field != SpellField::Name);
            form.set(field, whole.unwrap_or(text).to_owned());
        }
    }
    if sort == Sort::Action {
        form.level.get_or_insert("none".into());
    }
    if creature::is_yes(header.cell(row, Column::Concentration)) {
        form.tags.get_or_insert_default().push_str(", concentration");
    }
    if let Some(notes) = form.notes.as_mut().filter(|notes| notes.chars().count() > SpellForm::MAX_NOTES) {
        *notes = clipped(notes, SpellForm::MAX_NOTES);
        intake.problem(format!("{place}, notes"), format!("They were cut to {} characters.", SpellForm::MAX_NOTES));
    }
    let spell = form.build(intake.game)?;
    let Some(rules) = header.other_rules(row) else { return Ok(spell) };
    let whole = other::completed(&spell, rules).map_err(|why| Refusal::Because(format!("other rules: {why}")))?;
    super::form::vetted(whole, intake.game)
}
