//! Abilities and spell ranks, as read from a sheet.

use super::{WORDS, rank::Rank};
use crate::{
    catalog::{Save, Sheet, Spell, Trait, key, nearest},
    fight::Refusal,
    refuse,
    systems::{Terms, words::stat},
};

const ABILITIES: [&str; 7] = ["fighting", "agility", "strength", "endurance", "reason", "intuition", "psyche"];

/// Any name may have a rank, since any name may be a spell's.
pub fn vet(given: Trait) -> Result<Trait, Refusal> {
    let Trait::Stat { name, value } = &given else { return WORDS.plain_trait(given) };
    // A stat's value is its last word, which cuts `shift x` and `class 1000` in two.
    let (name, value) = match name.rsplit_once(' ') {
        Some((name, lead @ ("shift" | "class"))) => (name, format!("{lead}-{value}")),
        _ => (name.as_str(), value.clone()),
    };
    let is_ability = ABILITIES.contains(&name);
    let is_number = value.parse::<u16>().is_ok();
    let value = match (name, nearest(name, ABILITIES)) {
        _ if name.len() + value.len() > 80 => return Err(WORDS.unknown(&given)),
        ("school" | "weak to", _) => value,
        ("height", _) => return stat(name, &value, 0..=9999),
        _ if is_ability && is_number => value,
        (_, Some(ability)) if !is_ability => refuse!("“{name}” is not an ability. Did you mean “{ability}”?"),
        _ if is_ability => value.parse::<Rank>()?.to_string().to_lowercase().replace(' ', "-"),
        _ => match value.parse::<Rank>() {
            Ok(rank) if !is_number => rank.to_string().to_lowercase().replace(' ', "-"),
            _ => refuse!(
                "“{given}” is not a trait in {}. Give an ability or a spell with its rank: psyche good, eldritch bolt remarkable.",
                WORDS.title
            ),
        },
    };
    Ok(Trait::Stat { name: name.to_owned(), value })
}

pub fn ability_name(save: Save) -> String {
    if save == Save::Str { "Strength".to_owned() } else { save.to_string() }
}

/// Typical where the sheet is silent.
pub fn ability(sheet: &Sheet, save: Save) -> Rank {
    Rank::of_number(number(sheet, save))
}

/// The ability's own number, or else its rank's.
pub fn number(sheet: &Sheet, save: Save) -> u32 {
    let given = sheet.traits.stat(&ability_name(save).to_lowercase());
    let stated = given.and_then(|given| given.parse::<u16>().map(u32::from).or(given.parse().map(Rank::number)).ok());
    let saved = sheet.saves.get(&save).map(|number| number.max(&0).unsigned_abs());
    stated.or(saved).unwrap_or(Rank::TYPICAL.number())
}

/// The rank that a spell starts from: as said for this casting, the spell's own, the caster's in it, or in all magic.
pub fn spell_rank(sheet: Option<&Sheet>, spell: &Spell, terms: &Terms) -> Result<Option<Rank>, Refusal> {
    let wanted = key(&spell.name);
    let own = sheet.into_iter().flat_map(|sheet| sheet.traits.iter()).find_map(|own| match own {
        Trait::Stat { name, value } if key(name) == wanted => Some(value.as_str()),
        _ => None,
    });
    let general = sheet.and_then(|sheet| sheet.traits.stat("magic"));
    terms.detail("rank").or(spell.tag("rank")).or(own).or(general).map(str::parse).transpose()
}

pub fn initiative_modifier(sheet: &Sheet) -> i32 {
    let by_intuition = match number(sheet, Save::Intuition) {
        number @ ..=50 => number.saturating_sub(1) as i32 / 10,
        51..=75 => 5,
        _ => 6,
    };
    sheet.init.unwrap_or(by_intuition)
}
