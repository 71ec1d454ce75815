//! Armour class, by whichever method the actor names.

use serde_json::Value;

use super::{Actor, Json, data};

pub fn class(actor: &Actor) -> Option<i32> {
    let dex = actor.modifier("dex");
    let flat = || actor.data.int("attributes.ac.flat").and(actor.number("attributes.ac.flat"));
    let suit = worn(actor, &["light", "medium", "heavy", "natural"]);
    let (armour, allowed_dex) = match suit {
        Some(suit) if sort(suit) == "heavy" => (rating(suit), Some(0)),
        Some(suit) => (rating(suit), dex.map(|dex| dex.min(suit.small("armor.dex").unwrap_or(dex)))),
        None => (Some(10), dex),
    };
    let base = match actor.word("attributes.ac.calc").as_str() {
        "flat" => return flat(),
        "" => return actor.data.int("attributes.ac.value").or_else(flat),
        "natural" => flat()?,
        "default" => armour? + allowed_dex?,
        "mage" | "draconic" => 13 + dex?,
        "unarmoredMonk" => 10 + dex? + actor.modifier("wis")?,
        "unarmoredBarb" => 10 + dex? + actor.modifier("con")?,
        "unarmoredBard" => 10 + dex? + actor.modifier("cha")?,
        "custom" => {
            let local = [
                ("attributes.ac.armor", armour?),
                ("attributes.ac.base", armour?),
                ("attributes.ac.dex", allowed_dex?),
            ];
            actor.dice(&actor.word("attributes.ac.formula"), &local)?.constant()?.clamp(-999, 999) as i32
        }
        _ => return None,
    };
    let shield = worn(actor, &["shield"]).map_or(Some(0), rating)?;
    Some(base + shield + actor.number("attributes.ac.bonus")?)
}

fn worn<'a>(actor: &Actor<'a>, sorts: &[&str]) -> Option<&'a Value> {
    let equipment = actor.items.iter().filter(|item| item.text("type") == "equipment").map(data);
    equipment.filter(|item| item.is("equipped")).find(|item| sorts.contains(&sort(item)))
}

fn sort(item: &Value) -> &str {
    Some(item.text("type.value")).filter(|sort| !sort.is_empty()).unwrap_or(item.text("armor.type"))
}

fn rating(item: &Value) -> Option<i32> {
    Some(item.small("armor.value")? + item.small("armor.magicalBonus").unwrap_or(0))
}
