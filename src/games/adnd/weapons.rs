//! What a weapon's name, and the damage typed for it, say of it.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_with::{DisplayFromStr, serde_as};

use super::{Rate, Routine};
use crate::{
    dice::Expr,
    engine::TypedWeapon,
    games::Tag,
    lists::{Lean, ListMap},
    model::{Action, AttackKind, Refusal, key},
    refuse,
};

#[serde_as]
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listed {
    damage: Expr,
    /// Against what is larger than a man, where that differs.
    large: Option<Expr>,
    /// In feet.
    range: Option<u32>,
    /// Of fire.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[serde(default)]
    rate: Option<Rate>,
    #[serde(default)]
    also: Vec<String>,
}

static TABLE: LazyLock<ListMap<String, Listed>> = LazyLock::new(|| crate::data::WEAPONS_ADND.parse());

/// The weapon whose name is the longest to end a name's first words: a Silver Long Sword +1 of Doom is a long sword.
fn listed(name: &str) -> Option<&'static Listed> {
    let name = key(name).replace('+', " +");
    let words = name.split(' ').take_while(|word| *word != "of");
    let words: Vec<&str> = words.filter(|word| word.starts_with(char::is_alphabetic)).gather();
    let is_called = |own: &String, wanted: &str| key(own).replace(' ', "") == wanted;
    (0..words.len()).map(|from| words[from..].concat()).find_map(|wanted| {
        let mut all = TABLE.iter();
        let found = all.find(|(own, it)| is_called(own, &wanted) || it.also.iter().any(|own| is_called(own, &wanted)));
        found.map(|(_, weapon)| weapon)
    })
}

/// The 2 of `Long Sword +2`.
pub fn plus_in(name: &str) -> Option<i32> {
    pattern!(r"\+ ?([1-9])\b").captures(name)?[1].parse().ok()
}

/// Fills in a weapon that is known by its name alone.
pub fn complete(mut weapon: Action) -> Result<Action, Refusal> {
    weapon.to_hit = plus_in(&weapon.name);
    let Some(listed) = listed(&weapon.name) else { return Ok(weapon) };
    let enchanted = |damage: &Expr| weapon.to_hit.map_or(Ok(damage.clone()), |plus| with_bonus(damage, plus.into()));
    let (damage, large) = (enchanted(&listed.damage)?, listed.large.as_ref().map(enchanted).transpose()?);
    weapon.damage = Some(damage);
    weapon.tags.extend(large.map(Tag::LargeTake).into_iter().chain(listed.rate.map(Tag::Rate)));
    if let Some(feet) = listed.range {
        (weapon.attack, weapon.reach, weapon.range) = (Some(AttackKind::Ranged), None, Some(feet.into()));
    }
    Ok(weapon)
}

/// Reads one damage, two by the target's size, or a routine.
pub fn read_damage(name: Option<&str>, text: &str, typed: &mut TypedWeapon) -> Result<(), Refusal> {
    let (listed, text) = (name.and_then(listed), text.to_lowercase());
    let of_its_type = |damage: &Expr| match listed.and_then(|it| it.damage.types().first().copied()) {
        Some(kind) => damage.or_type(kind),
        None => damage.clone(),
    };
    let by_size = pattern!(r"^(.*/.*?)\s*\(?(?:\b(?:vs\.?|against)\s+)?\b(?:l|large)\)?\s*$").captures(&text);
    let damages = match by_size.as_ref().map_or(&*text, |found| &found[1]) {
        one if pattern!(r"/\s*[0-9]*\s*(caster )?(level|lvl)").is_match(one) => vec![Expr::parse_damage(one)?],
        several => several.parse::<Routine>()?.0,
    };
    let names_several = name.is_some_and(|name| name.contains('/') || listed.is_none() && name.ends_with('s'));
    let large = match &damages[..] {
        [_, large] if by_size.is_some() || listed.is_some() && !names_several => Some(of_its_type(large)),
        _ if by_size.is_some() => refuse!("Damage by size has two parts, as in 1d8/1d12 L."),
        [only] => listed.map(|listed| large_damage(listed, only)).transpose()?.flatten(),
        [first, second] if first != second && !names_several => refuse!(
            "Is that two attacks, or damage by size? For two, name both: with:claw/bite. For size, write damage:{first}/{second} L."
        ),
        _ => {
            typed.tags.push(Tag::Routine(Routine(damages.iter().map(of_its_type).collect())));
            // With both its numbers, it is a weapon of its own, and no change to those on the sheet.
            typed.to_hit.get_or_insert(0);
            None
        }
    };
    typed.tags.extend(large.map(Tag::LargeTake));
    typed.damage = damages.first().map(of_its_type);
    Ok(())
}

/// If the damage is the weapon's own dice with a bonus, the same bonus goes on its dice against the large.
fn large_damage(listed: &Listed, typed: &Expr) -> Result<Option<Expr>, Refusal> {
    let (Some(large), Ok(own), Ok(given)) = (&listed.large, listed.damage.odds(), typed.odds()) else {
        return Ok(None);
    };
    let bonus = given.min() - own.min();
    let has_its_dice = given.max() - own.max() == bonus && typed.first_die() == listed.damage.first_die();
    has_its_dice.then(|| with_bonus(large, bonus)).transpose()
}

pub fn with_bonus(damage: &Expr, bonus: i64) -> Result<Expr, Refusal> {
    let bonus = Expr::from(bonus);
    Ok(match damage.types().first() {
        _ if bonus.constant() == Some(0) => damage.clone(),
        Some(kind) => damage.plus(&bonus.or_type(*kind))?,
        None => damage.plus(&bonus)?,
    })
}
