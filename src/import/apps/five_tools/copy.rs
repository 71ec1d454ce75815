//! `_copy`: a monster that is another with changes. The other is in the same file, or else in the SRD.

use std::collections::HashMap;

use regex::{Regex, RegexBuilder};
use serde::Deserialize;
use serde_json::Value;

use super::{
    Json, LISTS,
    tags::{entries, untagged},
};
use crate::{
    import::{ImportError, MAX_BYTES, apps::tree, clipped, draft::Draft, prose},
    lists::Lean,
    model::key,
};

const MAX_CHAIN: usize = 6;
const MAX_CHANGES: usize = 60;
const MAX_TEXT: usize = 8_000;
/// Where a filled-in copy lists the changes that could not be made.
const UNMADE: &str = "_unmade";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Heading {
    name: String,
    source: String,
}

/// A file's monsters, by name and source.
pub struct Originals<'a> {
    records: &'a [&'a str],
    index: Option<HashMap<(String, String), &'a str>>,
    /// The text that may still be copied or searched. A short file can ask for a great deal.
    room: usize,
}

impl<'a> Originals<'a> {
    pub fn among(records: &'a [&'a str]) -> Self {
        Originals { records, index: None, room: 2 * MAX_BYTES }
    }

    /// A record with all that it takes from the file. It keeps its `_copy` if the original is elsewhere.
    pub fn filled_in(&mut self, record: Value) -> Result<Value, ImportError> {
        self.fill_in(record, 0)
    }

    fn fill_in(&mut self, mut record: Value, depth: usize) -> Result<Value, ImportError> {
        let named = |it: &Value| (key(it.text("name")), key(it.text("source")));
        if !record["_copy"].is_object() || depth > MAX_CHAIN || named(&record) == named(&record["_copy"]) {
            return Ok(record);
        }
        let index = self.index.get_or_insert_with(|| {
            let heading = |text: &&'a str| Some((serde_json::from_str::<Heading>(text).ok()?, *text));
            self.records.iter().filter_map(heading).map(|(it, text)| ((key(&it.name), key(&it.source)), text)).collect()
        });
        let Some(text) = index.get(&named(&record["_copy"])).copied() else { return Ok(record) };
        self.spend(text.len())?;
        let (mut whole, copy) = (self.fill_in(tree(text)?, depth + 1)?, record["_copy"].take());
        let (Some(fields), Value::Object(own)) = (whole.as_object_mut(), record) else { return Ok(Value::Null) };
        fields.extend(own.into_iter().filter(|(name, _)| name != "_copy"));
        let mut unmade = Vec::from_iter(templates(&copy));
        let size = whole.to_string().len();
        for (list, change) in changes(&copy) {
            self.spend(if change.text("mode") == "replaceTxt" { size / 4 } else { 0 })?;
            if make(&mut whole, list, change).is_none() {
                unmade.push(described(list, change));
            }
        }
        whole[UNMADE] = whole.words(UNMADE).map(str::to_owned).chain(unmade).collect();
        Ok(whole)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), ImportError> {
        self.room = self.room.checked_sub(bytes).ok_or(ImportError::TooMany)?;
        Ok(())
    }
}

/// Starts a draft from the SRD's monster if the record still has a `_copy`, and reports the changes that weren't made.
pub fn start_from_the_srd(monster: &Value, draft: &mut Draft) {
    let (copy, mut unmade) = (&monster["_copy"], monster.words(UNMADE).map(str::to_owned).gather());
    if copy.is_object() {
        if !draft.base_on(copy.text("name")) {
            let original = clipped(copy.text("name"), 60);
            draft.fault("_copy", format!("“{original}” is not in the file or the SRD, so export this one in full."));
        }
        unmade.extend(templates(copy));
        if monster.get("action").is_some() {
            draft.sheet.actions.retain(|action| action.spends.is_some() || action.cost.is_some());
            draft.sheet.features.retain(|feature| feature.strikes.is_empty());
            draft.sheet.multiattack.clear();
        }
        // These would replace a list, and the SRD's sheet doesn't say what came from which.
        let kept = ["trait", "legendary", "spellcasting", "resist", "immune", "vulnerable", "conditionImmune"];
        for list in kept.into_iter().filter(|list| monster.get(list).is_some()) {
            unmade.push(format!("taking away the original's “{list}”"));
        }
        for (list, change) in changes(copy) {
            if make_on_sheet(list, change, draft).is_none() {
                unmade.push(described(list, change));
            }
        }
    }
    unmade.iter().take(MAX_CHANGES).for_each(|change| draft.fault("_copy", format!("This was not done: {change}.")));
}

fn templates(copy: &Value) -> Option<String> {
    let names = copy.first(&["_templates", "_trait.name"]).listed("");
    (!names.is_empty()).then(|| format!("the template {}", clipped(&names, 60)))
}

/// Each change with the name of the list that it is to. Changes to all the text come last.
fn changes(copy: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let lists = copy["_mod"].as_object().into_iter().flatten();
    let (general, own): (Vec<_>, Vec<_>) = lists.partition(|(list, _)| matches!(list.as_str(), "*" | "_"));
    let all = own.into_iter().chain(general).flat_map(|(list, it)| each(it).iter().map(|it| (list.as_str(), it)));
    all.take(MAX_CHANGES)
}

/// One thing may stand for a list of one.
fn each(value: &Value) -> &[Value] {
    value.as_array().map_or(if value.is_null() { &[] } else { std::slice::from_ref(value) }, Vec::as_slice)
}

fn described(list: &str, change: &Value) -> String {
    format!("{} on “{}”", clipped(change.first(&["mode", ""]).text(""), 30), clipped(list, 30))
}

fn make(monster: &mut Value, list: &str, change: &Value) -> Option<()> {
    let mode = change.first(&["mode", ""]).text("");
    if mode == "replaceTxt" {
        let mut pattern = RegexBuilder::new(change.at("replace").as_str()?);
        let pattern = pattern.unicode(false).case_insensitive(change.text("flags").contains('i')).size_limit(1 << 16);
        let (pattern, with) = (pattern.build().ok()?, change.at("with").as_str().filter(|with| with.len() < 200)?);
        let lists = LISTS.iter().map(|(own, _)| *own).filter(|own| list == "*" || list == *own);
        for own in lists {
            monster.get_mut(own).into_iter().for_each(|powers| replace_text(powers, &pattern, with));
        }
        return Some(());
    }
    let mut items = monster.list(list).to_vec();
    let new = each(&change["items"]).iter().cloned();
    let is = |item: &Value, name: &Value| item == name || item["name"] == *name;
    let replaced = items.iter().position(|item| is(item, &change["replace"]));
    let replaced =
        replaced.or(change.int("replace.index").and_then(|at| at.try_into().ok())).filter(|at| *at < items.len());
    match (mode, replaced) {
        ("remove", _) => items.clear(),
        ("prependArr", _) => drop(items.splice(..0, new)),
        ("replaceArr" | "replaceOrAppendArr", Some(at)) => drop(items.splice(at..=at, new)),
        ("appendArr" | "appendIfNotExistsArr" | "insertArr" | "replaceOrAppendArr", _) => items.extend(new),
        ("removeArr", _) => {
            let names = each(change.first(&["names", "items"])).iter().take(MAX_CHANGES);
            items.retain(|item| !names.clone().any(|name| is(item, name)));
        }
        _ => return None,
    }
    monster[list] = items.into();
    Some(())
}

/// Names and the insides of tags stay as they are.
fn replace_text(value: &mut Value, pattern: &Regex, with: &str) {
    match value {
        Value::String(text) if text.len() < MAX_TEXT => {
            let outside = |found: &regex::Captures| match found[0].starts_with("{@") {
                true => found[0].to_owned(),
                false => pattern.replacen(&found[0], 20, with).into_owned(),
            };
            *text = pattern!(r"\{{@[^{{}}]*\}}|[^{{]+").replace_all(text, outside).into_owned();
        }
        Value::Array(items) => items.iter_mut().for_each(|item| replace_text(item, pattern, with)),
        Value::Object(fields) => {
            fields.iter_mut().filter(|(name, _)| *name != "name").for_each(|(_, it)| replace_text(it, pattern, with));
        }
        _ => {}
    }
}

fn make_on_sheet(list: &str, change: &Value, draft: &mut Draft) -> Option<()> {
    let mode = change.text("mode");
    if mode == "replaceTxt" {
        // Nearly all only rename the monster, and the sheet has no text to change.
        let words = format!("{} {}", change.text("replace"), change.text("with")).to_lowercase();
        let is_type = |word: &str| crate::dice::DamageType::named(word).is_some();
        return (!words.contains(|c: char| c.is_ascii_digit()) && !words.split(' ').any(is_type)).then_some(());
    }
    let (_, section) = LISTS.iter().find(|(own, _)| *own == list)?;
    let lost = each(change.first(&["names", "replace"])).iter().take(MAX_CHANGES);
    let has_lost_all = lost.filter(|name| !draft.forget(name.text(""))).count() == 0;
    for power in each(&change["items"]).iter().take(prose::MAX_PASSAGES) {
        draft.passage(*section, &untagged(power.text("name")), &untagged(&entries(&power["entries"])));
    }
    (mode.ends_with("Arr") && (has_lost_all || mode == "replaceOrAppendArr")).then_some(())
}
