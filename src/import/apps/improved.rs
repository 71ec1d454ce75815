//! Improved Initiative's stat blocks and library backups.

use itertools::Itertools;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Json, Outline, version_warning};
use crate::{
    engine::Game,
    import::{
        ImportError, Intake, MAX_ENTRIES,
        abilities::ABILITIES,
        draft::{CreatureRole, Draft, Field},
        prose::Section,
    },
    lists::Lean,
    model::{Guard, Save},
};

pub fn wrote(record: &Value) -> bool {
    let block = record.first(&["StatBlock", ""]);
    !block["Name"].is_null() && (block["HP"].is_object() || block["Abilities"].is_object())
}

/// The stat blocks in a backup, or none if the file is not one.
pub fn backup(file: &Outline, intake: &mut Intake) -> Result<Vec<String>, ImportError> {
    let (mut records, mut others) = (Vec::new(), Vec::new());
    for (key, value) in &file.fields {
        match key.trim_start_matches("ImprovedInitiative.").split_once('.') {
            Some(("Creatures" | "PlayerCharacters" | "PersistentCharacters", _)) if records.len() >= MAX_ENTRIES => {
                return Err(ImportError::TooMany);
            }
            // Old backups hold JSON inside strings.
            Some(("Creatures" | "PlayerCharacters" | "PersistentCharacters", _)) => {
                let record = serde_json::from_str(value).unwrap_or_else(|_| (*value).to_owned());
                let is_json = serde_json::from_str::<IgnoredAny>(&record).is_ok();
                records.push(if is_json { record } else { Value::Null.to_string() });
            }
            Some((shelf @ ("Spells" | "SavedEncounters"), _)) => others.push(shelf),
            _ => {}
        }
    }
    for shelf in others.into_iter().unique() {
        intake.problem(shelf, "Only creatures are read from Improved Initiative.");
    }
    Ok(records)
}

pub fn read(record: &Value, game: &dyn Game) -> Draft {
    let block = record.first(&["StatBlock", ""]);
    let mut draft = Draft::monster(block.text("Name"), game);
    let warning = version_warning("Improved Initiative", block.text("Version"), &[3]);
    warning.into_iter().for_each(|warning| draft.fault("version", warning));
    if block.text("Player") == "player" {
        (draft.role, draft.hero.hp_left) = (CreatureRole::Character, record.int("CurrentHP"));
        draft.level(block.int("Challenge"));
    } else {
        draft.field(Field::Challenge, &block.written("Challenge"));
        draft.field(Field::SizeAndKind, block.text("Type"));
    }
    for (field, path) in [
        (Field::Hp, "HP.Value"),
        (Field::HitDice, "HP.Notes"),
        (Field::Ac, "AC.Value"),
        (Field::Speed, "Speed"),
        (Field::Senses, "Senses"),
    ] {
        draft.field(field, &block.listed(path));
    }
    draft.sheet.shield = block.text("AC.Notes").to_lowercase().contains("shield");
    for (field, list) in [(Field::Saves, "Saves"), (Field::Skills, "Skills")] {
        block
            .list(list)
            .iter()
            .for_each(|it| draft.field(field, &format!("{} {}", it.text("Name"), it.written("Modifier"))));
    }
    ABILITIES.into_iter().for_each(|ability| draft.score(ability, &block["Abilities"].written(&ability.to_string())));
    // The program adds this to the Dexterity modifier.
    let extra = draft.number("initiative", &block.written("InitiativeModifier"));
    draft.sheet.init = draft.modifiers.get(&Save::Dex).zip(extra).map(|(dex, extra)| dex + extra);
    if block.is("InitiativeAdvantage") {
        draft.unread("advantage on initiative");
    }
    for (guard, list) in [
        (Guard::Resist, "DamageResistances"),
        (Guard::Immune, "DamageImmunities"),
        (Guard::Vulnerable, "DamageVulnerabilities"),
        (Guard::Immune, "ConditionImmunities"),
    ] {
        // A phrase may have been split at its commas.
        draft.field(Field::Defence(guard), &block.words(list).joined(", "));
    }
    let lists = [
        ("Traits", Section::Trait),
        ("Actions", Section::Action),
        ("BonusActions", Section::Bonus),
        ("Reactions", Section::Reaction),
        ("LegendaryActions", Section::Legendary),
        ("MythicActions", Section::Other),
    ];
    for (power, section) in lists.iter().flat_map(|(list, section)| block.list(list).iter().map(|it| (it, *section))) {
        let name = match power.text("Usage").trim_matches(['(', ')']) {
            "" => power.text("Name").to_owned(),
            usage => format!("{} ({usage})", power.text("Name")),
        };
        draft.passage(section, &name, power.text("Content"));
    }
    block.report_all_but(&[&lists.map(|(list, _)| list)[..], &["HP"]].concat(), &mut draft);
    draft
}
