//! The markup of 5etools' text.

use regex::Captures;
use serde_json::Value;

use super::Json;
use crate::lists::Lean;

/// Nested entries as lines of text.
pub fn entries(entry: &Value) -> String {
    match entry {
        Value::Array(list) => list.iter().map(entries).joined("\n"),
        Value::Object(_) => {
            let body = ["entry", "entries", "items", "rows"].map(|part| entries(&entry[part])).concat();
            match entry.text("name").trim_end_matches(['.', ':']) {
                "" => body,
                name => format!("{name}. {body}"),
            }
        }
        _ => entry.written(""),
    }
}

/// Text with each `{@tag …}` replaced by what the site shows for it.
pub fn untagged(text: &str) -> String {
    let tag = pattern!(r"\{{@([A-Za-z]+) ?([^{{}}]*)\}}");
    let shown = |found: &Captures| {
        let parts = found[2].split('|').gather();
        let first = parts.first().copied().unwrap_or_default();
        match &found[1] {
            "atk" | "atkr" => {
                let how = match (first.contains('m'), first.contains('r')) {
                    (true, true) => "Melee or Ranged",
                    (false, true) => "Ranged",
                    _ => "Melee",
                };
                format!("{how} {}Attack:", if first.contains('s') { "Spell " } else { "" })
            }
            "hit" if !first.starts_with(['+', '-']) => format!("+{first}"),
            "h" => "Hit: ".into(),
            "hom" => "Hit or Miss: ".into(),
            "actTrigger" => "Trigger:".into(),
            "actResponse" => "Response:".into(),
            "damage" | "dice" => first.into(),
            "dc" => format!("DC {first}"),
            "recharge" => format!("(Recharge {})", if first.is_empty() { "6" } else { first }),
            "actSave" => format!("{first} Saving Throw:"),
            "actSaveFail" if first.is_empty() || first == "1" => "Failure:".into(),
            "actSaveFail" => "Second Failure:".into(),
            "actSaveFailBy" => format!("Failure by {first} or More:"),
            "actSaveSuccess" => "Success:".into(),
            "actSaveSuccessOrFail" => "Failure or Success:".into(),
            _ => parts
                .get(2)
                .copied()
                .filter(|shown| !shown.is_empty())
                .unwrap_or(first)
                .replace(" [Area of Effect]", ""),
        }
    };
    // Twice, because one tag may hold another.
    tag.replace_all(&tag.replace_all(text, shown), shown).into_owned()
}
