//! An export as a person leaves it: in any letter case, and with `1.0` or `"1"` for a number.

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::file::UsesLeft;
use crate::{
    data::GameId,
    grid::Square,
    import::{ImportError, Outline, tree},
    json,
    lists::{Lean, ListMap},
    model::{ActiveCondition, GroupLabel, MAX_COMBATANTS, Name, Rank, Refusal, Save, Side},
    refuse,
};

/// A key that may be edited, with what it must hold.
struct Field {
    key: &'static str,
    tidy: fn(Value) -> Value,
    fits: fn(&Value) -> bool,
    wanted: &'static str,
}

const fn field<T: DeserializeOwned>(key: &'static str, tidy: fn(Value) -> Value, wanted: &'static str) -> Field {
    Field { key, tidy, fits: |value| json::from_tree::<T>(value).is_ok(), wanted }
}

const COUNT: &str = "a whole number, 0 or more";

const OF_THE_FIGHT: [Field; 5] = [
    field::<String>("format", word, "tussle-fight"),
    field::<u32>("version", numbers, COUNT),
    field::<GameId>("rules", word, "5e, 5e-2024, 3.5, adnd, mage or marvel"),
    field::<u32>("round", numbers, COUNT),
    field::<Option<Name>>("turn", text, "a combatant's name, or null"),
];

const OF_A_COMBATANT: [Field; 13] = [
    field::<Name>("name", text, "a name"),
    field::<Side>("side", word, "party, foes or neutral"),
    field::<Option<u32>>("hp", numbers, COUNT),
    field::<Option<u32>>("max_hp", numbers, COUNT),
    field::<u32>("temp_hp", numbers, COUNT),
    field::<Option<i32>>("ac", numbers, "a whole number"),
    field::<ListMap<Save, i32>>("saves", numbers, r#"like {"dex": 3, "con": -1}"#),
    field::<Rank>("rank", word, "front, middle or back"),
    field::<Option<GroupLabel>>("group", capitals, "a letter such as A, or null"),
    field::<Option<Square>>("at", capitals, "a square such as C4, or null"),
    field::<Vec<ActiveCondition>>("conditions", conditions, r#"like [{"name": "prone"}]"#),
    field::<Vec<u8>>("slots", numbers, "like [4, 3, 0]"),
    field::<ListMap<String, UsesLeft>>("uses", uses, r#"like {"Rage": {"left": 2}}"#),
];

/// The members of an object, each as JSON text.
type Members = ListMap<String, String>;

/// The same file as the bot would have written it, or the first field that is wrong.
pub fn tidied(file: &Outline) -> Result<String, Refusal> {
    let mut members = members(file, &OF_THE_FIGHT, &["combatants", "scene", "map"], "The fight")?;
    let Some(list) = members.get("combatants").filter(|list| list.starts_with('[')) else {
        refuse!("The file has no list of combatants.");
    };
    let rows = Outline::of(list).map_err(broken)?.items;
    if rows.len() > MAX_COMBATANTS {
        return Err(Refusal::Full);
    }
    let rows: Vec<String> = rows.iter().zip(1..).map(|(row, number)| combatant(row, number)).try_collect()?;
    members.insert("combatants".into(), format!("[{}]", rows.join(",")));
    match members.contains_key("rules") {
        true => Ok(object(&members)),
        false => refuse!(r#"The file doesn't say which rules it is for. Add "rules": "5e", or another game."#),
    }
}

/// The tidy value of one of the fight's own keys, however the key is written.
pub fn value_of(file: &Outline, wanted: &str) -> Value {
    numbers(word(member(file, wanted)))
}

/// Null if it is missing or broken.
fn member(object: &Outline, wanted: &str) -> Value {
    let found = object.fields.iter().find(|(typed, _)| plain(typed) == wanted);
    found.and_then(|(_, text)| tree(text).ok()).unwrap_or_default()
}

fn combatant(row: &str, number: u32) -> Result<String, Refusal> {
    let row = Outline::of(row).unwrap_or_default();
    let Ok(name) = json::from_tree::<Name>(&text(member(&row, "name"))) else {
        refuse!("Combatant {number} in the file needs a name, of up to {} characters.", Name::MAX);
    };
    Ok(object(&members(&row, &OF_A_COMBATANT, &["more"], &name)?))
}

/// The `others` are the bot's own, and pass as they are.
fn members(object: &Outline, fields: &[Field], others: &[&str], owner: &str) -> Result<Members, Refusal> {
    let mut members = Members::new();
    for (typed, written) in &object.fields {
        let key = plain(typed);
        let tidy = match fields.iter().find(|field| field.key == key) {
            Some(field) => match (field.tidy)(tree(written).map_err(broken)?) {
                value if (field.fits)(&value) => value.to_string(),
                _ => refuse!("{owner}: {key} is {written:.40}, and must be {}.", field.wanted),
            },
            None if others.contains(&key.as_str()) => (*written).to_owned(),
            None => {
                let keys = fields.iter().map(|field| field.key).joined(", ");
                refuse!("{owner}: “{typed:.40}” is no key of an export. The keys are {keys}.")
            }
        };
        if members.insert(key, tidy).is_some() {
            refuse!("{owner}: {} is given twice. Keep one.", plain(typed));
        }
    }
    Ok(members)
}

fn object(members: &Members) -> String {
    format!("{{{}}}", members.iter().map(|(key, value)| format!(r#""{key}":{value}"#)).format(","))
}

fn broken(why: ImportError) -> Refusal {
    Refusal::Because(why.to_string())
}

fn plain(key: &str) -> String {
    key.trim().to_lowercase().replace([' ', '-'], "_")
}

/// A name or a game may look like a number: 3.5.
fn text(value: Value) -> Value {
    if value.is_number() { value.to_string().into() } else { value }
}

fn word(value: Value) -> Value {
    let value = text(value);
    value.as_str().map(|it| it.trim().to_lowercase().into()).unwrap_or(value)
}

fn capitals(value: Value) -> Value {
    value.as_str().map(|it| it.trim().to_uppercase().into()).unwrap_or(value)
}

fn numbers(value: Value) -> Value {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    match (value, number) {
        (Value::Array(items), _) => items.into_iter().map(numbers).collect(),
        (Value::Object(members), _) => members.into_iter().map(|(key, it)| (plain(&key), numbers(it))).collect(),
        (_, Some(number)) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        (value, _) => value,
    }
}

fn uses(value: Value) -> Value {
    match value {
        Value::Object(features) => features.into_iter().map(|(name, left)| (name, numbers(left))).collect(),
        value => value,
    }
}

fn conditions(value: Value) -> Value {
    let member = |(key, value): (String, Value)| match plain(&key) {
        key if ["dc", "level"].contains(&key.as_str()) => (key, numbers(value)),
        key => (key, value),
    };
    let condition = |item| match item {
        Value::Object(members) => members.into_iter().map(member).collect(),
        name => json!({ "name": name }),
    };
    match value {
        Value::Array(items) => items.into_iter().map(condition).collect(),
        value => value,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tidy(row: &str) -> Result<Value, String> {
        let file = format!(r#"{{"Format": "Tussle-Fight", "version": 1.0, "RULES": 3.5, "combatants": [{row}]}}"#);
        let tidy = tidied(&Outline::of(&file).unwrap()).map_err(|why| why.to_string())?;
        Ok(serde_json::from_str(&tidy).unwrap())
    }

    #[test]
    fn any_case_and_any_spelling_of_a_number_is_read() {
        let row = r#"{"Name": "Tam", "HP": "5", "Max HP": 9.0, "rank": "Front", "saves": {"Ref": "+2"}, "group": "a",
            "conditions": ["prone"]}"#;
        let clean = json!({"name": "Tam", "hp": 5, "max_hp": 9, "rank": "front", "saves": {"ref": 2}, "group": "A",
            "conditions": [{"name": "prone"}]});
        let file = json!({"format": "tussle-fight", "version": 1, "rules": "3.5", "combatants": [clean]});
        assert_eq!(tidy(row), Ok(file));
    }

    #[test]
    fn a_fault_names_its_combatant_and_field() {
        for (row, why) in [
            (r#"{"name": "Tam", "hp": 1.5}"#, "Tam: hp is 1.5, and must be a whole number"),
            (r#"{"name": "Tam", "rank": "rear"}"#, r#"Tam: rank is "rear", and must be front, middle or back"#),
            (r#"{"name": "Tam", "hpp": 3}"#, "Tam: “hpp” is no key"),
            (r#"{"name": "Tam", "hp": 3, "HP": 4}"#, "Tam: hp is given twice"),
            (r#"{"name": "Tam"}, {"hp": 3}"#, "Combatant 2 in the file needs a name"),
        ] {
            assert!(tidy(row).unwrap_err().starts_with(why), "{:?}", tidy(row));
        }
    }
}
