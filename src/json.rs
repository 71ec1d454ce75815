//! Every record is read from compact JSON text and written to it, whatever form it comes or goes in.
//!
//! Serde compiles all of a record's code again for each reader and writer, and each costs the build about ten seconds.

use serde::{Deserializer, Serialize, de::DeserializeOwned};
use serde_json::{Error, Result, Value};

pub fn from_tree<T: DeserializeOwned>(tree: &Value) -> Result<T> {
    from_entry(&tree.to_string())
}

/// For text that is not a file of the user's, so that a line and a column would only mislead them.
pub fn from_entry<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(without_position)
}

pub fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    let table = toml::Deserializer::parse(text).map_err(serde::de::Error::custom)?;
    let json = transcribe(table, serde_json::Serializer::new)?;
    from_entry(str::from_utf8(&json).map_err(serde::de::Error::custom)?)
}

pub fn indented(record: &impl Serialize) -> Result<Vec<u8>> {
    let compact = serde_json::to_string(record)?;
    transcribe(&mut serde_json::Deserializer::from_str(&compact), serde_json::Serializer::pretty)
}

fn transcribe<'de, F: serde_json::ser::Formatter>(
    from: impl Deserializer<'de>,
    writer: fn(Vec<u8>) -> serde_json::Serializer<Vec<u8>, F>,
) -> Result<Vec<u8>> {
    let mut writer = writer(Vec::new());
    serde_transcode::transcode(from, &mut writer)?;
    Ok(writer.into_inner())
}

fn without_position(error: Error) -> Error {
    let (words, position) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
    serde::de::Error::custom(words.strip_suffix(&position).unwrap_or(&words))
}
