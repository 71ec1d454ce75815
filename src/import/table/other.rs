//! The last column of an export: whatever no other column holds, as JSON.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

pub const HEADING: &str = "Other rules";

fn fields(record: &impl Serialize) -> Map<String, Value> {
    serde_json::to_string(record).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

/// What turns `partial` into `whole`. A null takes a field away.
pub fn lacking<T: Serialize>(partial: &T, whole: &T) -> String {
    let (partial, mut whole) = (fields(partial), fields(whole));
    for (name, value) in partial {
        match whole.get(&name) {
            Some(same) if *same == value => _ = whole.remove(&name),
            Some(_) => {}
            None => _ = whole.insert(name, Value::Null),
        }
    }
    if whole.is_empty() { String::new() } else { Value::Object(whole).to_string() }
}

pub fn completed<T: Serialize + DeserializeOwned>(partial: &T, cell: &str) -> serde_json::Result<T> {
    let mut whole = fields(partial);
    whole.extend(serde_json::from_str::<Map<String, Value>>(cell)?);
    whole.retain(|_, value| !value.is_null());
    crate::json::from_tree(&Value::Object(whole))
}
