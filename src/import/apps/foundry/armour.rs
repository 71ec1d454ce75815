//! Armour class, by whichever methods the actor names.

use serde_json::Value;

use super::{Actor, Json, data};
use crate::lists::Lean;

const SUITS: [&str; 4] = ["light", "medium", "heavy", "natural"];

/// A formula, and whether it needs a suit and a shield to be worn or not to be.
type Method = (String, Option<bool>, Option<bool>);

pub fn class(actor: &Actor) -> Option<i32> {
    let (stored, calc) = (actor.data.at("attributes.ac"), actor.word("attributes.ac.calc"));
    let flat = actor.number("attributes.ac.flat").filter(|flat| *flat > 0);
    let is_version_6 = ["calcs", "formulas", "override"].iter().any(|field| stored.get(field).is_some());
    match (&*calc, actor.number("attributes.ac.override")?) {
        (_, overridden @ 1..) => return Some(overridden),
        ("flat", _) => return flat,
        ("", _) if !is_version_6 => return stored.int("value").or(flat),
        _ => {}
    }
    let (suit, shield) = (worn(actor, &SUITS).map(data), worn(actor, &["shield"]).map(data));
    let dex = actor.modifier("dex")?;
    let (armour, dex) = match suit {
        Some(suit) if sort(suit) == "heavy" => (rating(suit)?, 0),
        Some(suit) => (rating(suit)?, dex.min(suit.small("armor.dex").unwrap_or(dex))),
        None => (10, dex),
    };
    let local = [("armor", armour), ("base", armour), ("dex", dex), ("clamped.dex", dex)].into_iter();
    let local = local.chain(flat.map(|it| ("flat", it))).map(|(it, n)| (format!("attributes.ac.{it}"), n)).gather();
    let local: Vec<_> = local.iter().map(|(name, number)| (name.as_str(), *number)).collect();
    let value = |formula: &str| actor.constant(formula, &local).filter(|_| !formula.is_empty());
    let base = if is_version_6 {
        // The best of those that fit what is worn.
        let fits = |(_, armoured, shielded): &Method| {
            armoured.is_none_or(|it| it == suit.is_some()) && shielded.is_none_or(|it| it == shield.is_some())
        };
        let values = methods(actor, &calc)?.into_iter().filter(fits).map(|(formula, ..)| value(&formula));
        values.collect::<Option<Vec<_>>>()?.into_iter().max().or(flat)?
    } else {
        value(&method(actor, &calc)?.0)?
    };
    let class = base + shield.map_or(Some(0), rating)? + actor.number("attributes.ac.bonus")?;
    Some(class.max(actor.number("attributes.ac.min")?))
}

fn methods(actor: &Actor, calc: &str) -> Option<Vec<Method>> {
    let mut names = actor.words("attributes.ac.calcs");
    if !actor.data.at("attributes.ac.calcs").is_array() {
        names.push("default".into());
    }
    names.extend((!calc.is_empty()).then(|| calc.to_owned()));
    let own = |it: &Value| (it.first(&["formula", ""]).written(""), it["armored"].as_bool(), it["shielded"].as_bool());
    let added = actor.changes.to("attributes.ac.formulas").map(|change| &change["value"]);
    let formulas = actor.data.list("attributes.ac.formulas").iter().take(20).chain(added).map(own);
    names.iter().map(|name| method(actor, name)).chain(formulas.filter(|it| !it.0.is_empty()).map(Some)).collect()
}

fn method(actor: &Actor, name: &str) -> Option<Method> {
    let unarmoured = |more: &str| format!("10 + @abilities.dex.mod + {more}");
    Some(match name {
        "natural" => ("@attributes.ac.flat".into(), None, None),
        "default" => ("@attributes.ac.armor + @attributes.ac.dex".into(), None, None),
        "armored" => ("@attributes.ac.armor + @attributes.ac.dex".into(), Some(true), None),
        "unarmored" => (unarmoured("0"), Some(false), None),
        "mage" | "draconic" => (unarmoured("3"), Some(false), None),
        "unarmoredMonk" => (unarmoured("@abilities.wis.mod"), Some(false), Some(false)),
        "unarmoredBarb" => (unarmoured("@abilities.con.mod"), Some(false), None),
        "unarmoredBard" => (unarmoured("@abilities.cha.mod"), Some(false), Some(false)),
        "custom" => (actor.word("attributes.ac.formula"), None, None),
        _ => return None,
    })
}

pub fn worn<'a>(actor: &Actor<'a>, sorts: &[&str]) -> Option<&'a Value> {
    let equipment = actor.items.iter().filter(|item| item.text("type") == "equipment");
    equipment.filter(|item| data(item).is("equipped")).find(|item| sorts.contains(&sort(data(item))))
}

pub fn sort(item: &Value) -> &str {
    Some(item.text("type.value")).filter(|sort| !sort.is_empty()).unwrap_or(item.text("armor.type"))
}

fn rating(item: &Value) -> Option<i32> {
    let magic = item.small("armor.magicalBonus").filter(|_| !super::effects::lacks_attunement(item));
    Some(item.small("armor.value")? + magic.unwrap_or(0))
}
