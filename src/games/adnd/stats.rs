//! The stats that users type, and what follows from them.

use itertools::Itertools;

use super::{Rate, Routine, VOCABULARY, routines};
use crate::{
    dice::Expr,
    games::{Stat, StatName, classic::HitDice, vocabulary::stat},
    lists::Lean,
    model::{Guard, MAX_HP, Refusal, Sheet, Trait},
    refuse,
};

/// A morale above this is a percentage, and not a score on 2d10.
pub const HIGHEST_MORALE_SCORE: i32 = 20;

/// The books' ways of saying a trait, as the traits that they stand for.
pub fn expand(typed: &str) -> Option<Vec<String>> {
    if let Some(needed) = weapon_needed(typed) {
        return Some(needed);
    }
    let (_, [name, value]) =
        pattern!(r"^(hd|hit dice|hp|damage|dmg|attacks|#at):?\s*([0-9d½¼].*)$").captures(typed)?.extract();
    let name = match name {
        "hit dice" => "hd",
        "dmg" => "damage",
        "attacks" | "#at" if value.contains(['-', '–', 'd']) => "damage",
        "#at" => "attacks",
        name => name,
    };
    Some(vec![format!("{name} {}", value.replace(' ', ""))])
}

/// `needs +1`, `+2 or better weapon to hit`, `silver or magic to hit`.
pub fn weapon_needed(typed: &str) -> Option<Vec<String>> {
    let (mut plus, mut metals, mut is_about_weapons) = (None, Vec::new(), false);
    for word in typed.replace("+ ", "+").split([' ', '/', '-']).filter(|word| !word.is_empty()) {
        match word {
            "silver" | "silvered" => metals.push("weak to silver".to_owned()),
            "iron" => metals.push("weak to iron".to_owned()),
            "magic" | "magical" => plus = plus.or(Some(1)),
            "needs" | "need" | "needed" | "requires" | "only" | "better" => is_about_weapons = true,
            "a" | "be" | "by" | "can" | "cold" | "hit" | "or" | "to" | "weapon" | "weapons" | "wrought" => {}
            _ => plus = Some(word.strip_prefix('+')?.parse::<u8>().ok()?),
        }
    }
    // A bare “+1 to hit” is as likely the creature's own bonus.
    let says_so = is_about_weapons || typed.contains("hit") && (typed.contains("weapon") || !metals.is_empty());
    (says_so && (plus.is_some() || !metals.is_empty()))
        .then(|| [format!("{} {}", StatName::NeedsPlus, plus.unwrap_or(1))].into_iter().chain(metals).gather())
}

pub fn check(given: Trait) -> Result<Trait, Refusal> {
    let typed = match &given {
        Trait::Stat(typed) => typed,
        Trait::Defence(defence) if defence.guard == Guard::Resist => return Ok(given),
        _ => return VOCABULARY.plain_trait(given),
    };
    let (name, value) = (typed.name(), &typed.value());
    match name {
        "warrior" | "fighter" | "paladin" | "ranger" => stat("warrior", value, 0..=99),
        "priest" | "cleric" | "druid" => stat("priest", value, 1..=99),
        "wizard" | "mage" | "magic-user" | "illusionist" => stat("wizard", value, 1..=99),
        "rogue" | "thief" | "assassin" => stat("rogue", value, 1..=99),
        "bard" | "caster level" => stat(name, value, 1..=99),
        "morale" | "ml" if value.ends_with('%') => stat("morale", value, HIGHEST_MORALE_SCORE + 1..=200),
        "morale" | "ml" => stat("morale", value, 2..=200),
        "thac0" | "thaco" => stat("thac0", value, -20..=30),
        "mr" | "magic resistance" => stat("mr", value, 0..=100),
        "dexterity bonus" | "dex bonus" => stat("dexterity bonus", value, -10..=10),
        "shield" | "protection" => stat(name, value, 0..=20),
        "needs plus" => stat(name, value, 1..=6),
        "turned as" => stat(name, value, 1..=13),
        "weak to" => Ok(given),
        "attacks" => Ok(Trait::Stat(Stat::Rate(value.parse::<Rate>()?))),
        "damage" => value.parse::<Routine>().map(|_| given),
        "hp" => hit_point_dice(value).map(|_| given),
        "hd" if value.contains('d') => {
            refuse!("Hit Dice are all d8s: hd 4+1 or hd 1/2. For other dice, write hp {value}.")
        }
        "hd" => match value.parse::<HitDice>()? {
            HitDice { dice, plus, .. } if plus < -(dice as i32) => {
                refuse!("“hd {value}” is a range. Give one number of Hit Dice: hd {dice}.")
            }
            dice => Ok(Trait::Stat(Stat::HitDice(dice))),
        },
        "saves" if matches!(typed, Stat::Saves(row) if row.iter().all(|number| (1..=20).contains(number))) => Ok(given),
        "saves" => refuse!(
            "Give five numbers from 1 to 20, for death, wand, petrification, breath and spell: saves 14/16/15/17/17."
        ),
        _ => Err(VOCABULARY.unknown(&given)),
    }
}

pub fn hit_point_dice(text: &str) -> Result<Expr, Refusal> {
    match Expr::parse_damage(text) {
        Ok(dice) if dice.types().is_empty() && !dice.scales() && average(&dice).is_some() => Ok(dice),
        _ => refuse!("“{text:.40}” is not a roll for hit points. Write hp 2d8 or hp 1-4."),
    }
}

pub fn average(dice: &Expr) -> Option<u32> {
    // The mean is a sum of fractions, and may fall a hair short of a whole number.
    Some((dice.odds().ok()?.mean() + 1e-6).clamp(1.0, MAX_HP.into()) as u32)
}

/// The dice that its hit points come from.
pub fn dice_of(sheet: &Sheet) -> Option<Expr> {
    sheet.hit_dice.clone().or_else(|| HitDice::given(sheet)?.in_d8s())
}

/// Works in the stats that stand for other parts of a sheet, and returns what the card should say.
pub fn complete(old: &Sheet, sheet: &mut Sheet) -> Vec<String> {
    if let Some(routine) = take(sheet, "damage").and_then(|text| text.parse().ok()) {
        routines::arm(sheet, &routine);
    }
    let typed_dice = take(sheet, "hp").and_then(|text| hit_point_dice(&text).ok());
    let hp_follows = sheet.hp == old.hp
        && (typed_dice.is_some() || old.hp.is_none() || old.hp == dice_of(old).as_ref().and_then(average));
    let has_new_dice = typed_dice.is_some() || HitDice::given(sheet) != HitDice::given(old);
    if has_new_dice && (typed_dice.is_some() || sheet.hit_dice == old.hit_dice) {
        sheet.hit_dice = typed_dice;
    }
    let mut remarks = Vec::new();
    if let Some(dice) = dice_of(sheet).filter(|_| has_new_dice && hp_follows) {
        sheet.hp = average(&dice);
        remarks.extend(dice.constant().is_none().then(|| format!("Its hit points are the average of {dice}.")));
    }
    remarks.extend(limits(old, sheet));
    remarks
}

fn take(sheet: &mut Sheet, name: &str) -> Option<String> {
    let value = sheet.traits.stats().find(|stat| stat.name() == name)?.value();
    sheet.traits.remove(name);
    Some(value)
}

/// What is newly on the sheet, and does less than one might think.
fn limits(old: &Sheet, sheet: &Sheet) -> impl Iterator<Item = String> {
    let is_new = |name: &StatName| sheet.traits.number(*name).is_some_and(|it| Some(it) != old.traits.number(*name));
    let parts =
        [StatName::DexterityBonus, StatName::Shield, StatName::Protection].into_iter().filter(is_new).joined(", ");
    let is_weak = |sheet: &Sheet| sheet.traits.iter().any(|it| it.to_string().starts_with("weak to "));
    let is_idly_weak = is_weak(sheet) && !is_weak(old) && sheet.traits.number(StatName::NeedsPlus).is_none();
    let has_new_rate = sheet.traits.stats().any(|it| matches!(it, Stat::Rate(_)) && !old.traits.stats().contains(it));
    [
        (!parts.is_empty(), format!("Only a touch goes by {parts}. Other attacks go by ac: alone.")),
        (is_new(&StatName::Morale), "Morale is checked while /fight set morale: is on.".to_owned()),
        (is_idly_weak, "“weak to” has no effect unless it needs a magic weapon: add needs +1.".to_owned()),
        (has_new_rate && !sheet.multiattack.is_empty(), "“attacks” has no effect on its routine.".to_owned()),
        (sheet.dc != old.dc, "dc: has no effect, as each target saves against its own number.".to_owned()),
        (
            sheet.attack != old.attack,
            "attack: has no effect. Give a thac0 in stats:, or to_hit: with /attack.".to_owned(),
        ),
    ]
    .into_iter()
    .filter_map(|(holds, remark)| holds.then_some(remark))
}
