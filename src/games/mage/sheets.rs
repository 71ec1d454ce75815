//! Shorthands for typing a sheet, and the numbers that follow from it.

use super::{
    VOCABULARY,
    points::{MANA, WILLPOWER},
    stats, weapons,
};
use crate::{
    engine::TypedWeapon,
    games::{
        StatName,
        derived::{derived, unused_numbers},
    },
    lists::Lean,
    model::{Action, AttackKind, Feature, FeatureId, Refusal, Sheet, Trait},
    refuse,
};

/// By Gnosis, from 1.
const MOST_MANA: [u8; 10] = [10, 11, 12, 13, 14, 15, 20, 30, 50, 100];

/// `str 3` and `forces •••`.
pub fn expand(typed: &str) -> Result<Option<Vec<String>>, Refusal> {
    let Some((name, value)) = typed.rsplit_once([' ', ':']) else { return Ok(None) };
    let name = name.trim_end_matches([' ', ':']);
    if name == "health" {
        refuse!("Give Health as hp:, or leave it to follow from stamina.");
    }
    Ok(stats::dots_named(name).map(|name| vec![format!("{name} {}", count_dots(value))]))
}

/// `•••` as `3`, and anything else as it is.
pub fn count_dots(value: &str) -> String {
    let is_dots = !value.is_empty() && value.chars().all(|c| matches!(c, '•' | '●'));
    if is_dots { value.chars().count().to_string() } else { value.to_owned() }
}

pub fn complete(old: &Sheet, sheet: &mut Sheet) -> Vec<String> {
    let health = |it: &Sheet| u32::try_from(stats::rating(it, StatName::Stamina)? + stats::size(it)).ok();
    sheet.hp = derived(old, sheet, |it| it.hp, health).or(sheet.hp);
    count(old, sheet, WILLPOWER, |it| {
        u8::try_from(stats::rating(it, StatName::Resolve)? + stats::rating(it, StatName::Composure)?).ok()
    });
    count(old, sheet, MANA, |it| {
        MOST_MANA.get(usize::try_from(it.traits.number(StatName::Gnosis)? - 1).ok()?).copied()
    });
    let has_strength = |it: &Sheet| it.traits.number(StatName::Strength).is_some();
    if has_strength(sheet) && !has_strength(old) && sheet.weapons().all(|it| it.attack != Some(AttackKind::Melee)) {
        let punch = Action { name: "Punch".into(), ..Action::default() };
        weapons::complete(punch, &TypedWeapon::default()).into_iter().for_each(|punch| sheet.learn(punch));
    }

    let notes = [
        (old.level != sheet.level, "level: is not applied. Spells go by gnosis, in stats:."),
        (old.size != sheet.size, "size: sets only its squares on a map. For Health, give Size in stats:, as size 6."),
    ];
    let notes = notes.into_iter().filter(|(is_new, _)| *is_new).map(|(_, note)| note.to_owned());
    unused_numbers(old, sheet, VOCABULARY.title).into_iter().chain(notes).gather()
}

/// Gives the sheet a feature whose number is its uses.
fn count(old: &Sheet, sheet: &mut Sheet, feature: &str, formula: impl Fn(&Sheet) -> Option<u8>) {
    let id = FeatureId::of(feature);
    let stated = |it: &Sheet| it.traits.features().find(|own| own.id == id)?.number;
    if let number @ Some(_) = derived(old, sheet, stated, formula) {
        sheet.traits.insert(Trait::Feature(Feature { id, number }));
    }
}
