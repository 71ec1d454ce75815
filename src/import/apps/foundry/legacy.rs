//! Items from before version 4, which had no activities.

use serde_json::{Value, json};

use super::Json;
use crate::lists::Lean;

/// The item's attack and its save, laid out as activities.
pub fn old_activities(item: &Value) -> Vec<Value> {
    let sort = item.text("actionType");
    let attacks = matches!(sort, "mwak" | "rwak" | "msak" | "rsak");
    let attack = attacks.then(|| {
        let way = json!({
            "value": if sort.starts_with('r') { "ranged" } else { "melee" },
            "classification": if sort.ends_with("sak") { "spell" } else { "weapon" },
        });
        let bonus = item.get("attackBonus").unwrap_or(item.at("attack.bonus"));
        json!({
            "type": "attack",
            "attack": { "ability": item["ability"], "bonus": bonus, "flat": item.at("attack.flat"), "type": way },
            "damage": { "parts": item.at("damage.parts") },
        })
    });
    let save = (!item.text("save.ability").is_empty()).then(|| {
        // An attack keeps the damage that its save is against in its "other formula".
        let parts = if attacks { json!([[item["formula"], ""]]) } else { item.at("damage.parts").clone() };
        let halves = item.text("description.value").contains("half as much");
        let target = &item["target"];
        json!({
            "type": "save",
            "ability": item["ability"],
            "save": { "ability": item.at("save.ability"), "dc": { "calculation": item.at("save.scaling"), "formula": item.at("save.dc") } },
            "damage": { "parts": parts, "onSave": if halves { "half" } else { "none" } },
            "target": { "template": { "type": target["type"], "size": target["value"], "width": target["width"] } },
            "range": item["range"],
        })
    });
    attack.into_iter().chain(save).gather()
}
