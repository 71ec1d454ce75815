//! Looking into JSON whose layout changes from version to version.

use itertools::Itertools;
use serde_json::Value;

use crate::{
    import::{draft::Draft, number, prose},
    lists::Lean,
};

/// A value may be read once for each weapon, so copying it must be cheap.
const MAX_TEXT: usize = 8_000;
const MAX_LISTED: usize = 60;

/// Each method takes a path with dots, such as `hp.max`, or an empty one for the value itself.
pub trait Json {
    fn at(&self, path: &str) -> &Value;

    /// The first of these that is there.
    fn first(&self, paths: &[&str]) -> &Value {
        paths.iter().map(|path| self.at(path)).find(|value| !value.is_null()).unwrap_or(&Value::Null)
    }

    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default().trim()
    }

    fn list(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    /// The items of a list, or the values of an object.
    fn members(&self, path: &str) -> impl Iterator<Item = &Value> {
        self.list(path)
            .iter()
            .chain(self.at(path).as_object().into_iter().flat_map(|object| object.values()))
            .stepwise()
    }

    fn words(&self, path: &str) -> impl Iterator<Item = &str> {
        self.list(path).iter().filter_map(Value::as_str)
    }

    /// A string or a number, as text.
    fn written(&self, path: &str) -> String {
        match self.at(path) {
            Value::Null => String::new(),
            Value::String(text) => format!("{text:.MAX_TEXT$}").trim().to_owned(),
            Value::Array(_) | Value::Object(_) => "[…]".into(),
            other => other.to_string(),
        }
    }

    /// Any value as a stat block would print it: `fire, cold`, or `dex 5, wis 2`.
    fn listed(&self, path: &str) -> String {
        let value = self.at(path);
        match value {
            Value::Array(items) => {
                let is_phrase = |item: &Value| item.text("").contains(" from ");
                let separator = if items.iter().any(is_phrase) { "; " } else { ", " };
                items.iter().take(MAX_LISTED).map(|item| item.listed("")).join(separator)
            }
            Value::Object(fields) if fields.contains_key("name") => {
                format!("{} {}", value.written("name"), value.written("desc")).trim().to_owned()
            }
            Value::Object(fields) => {
                let given = fields.iter().filter(|(_, own)| !own.is_null()).take(MAX_LISTED);
                given.map(|(name, own)| format!("{} {}", name.replace('_', " "), own.listed(""))).joined(", ")
            }
            _ => value.written(""),
        }
    }

    /// Reports the dice, DCs and attacks in the fields that no reader looks at.
    fn report_all_but(&self, read: &[&str], draft: &mut Draft) {
        let fields = self.at("").as_object().into_iter().flatten();
        for (name, value) in fields.filter(|(name, _)| !read.contains(&name.as_str())) {
            texts(value, &mut |text| {
                let text = &text[..text.floor_char_boundary(MAX_TEXT)];
                if prose::has_figures(text) && text.contains(' ') {
                    prose::list_figures(&format!("its field “{name:.30}”"), &prose::unmarked(text), draft);
                }
            });
        }
    }

    fn int(&self, path: &str) -> Option<i32> {
        match self.at(path) {
            Value::String(text) => number::whole(text),
            other => other.as_f64().filter(|number| number.fract() == 0.0 && number.abs() <= 1e6).map(|n| n as i32),
        }
    }

    /// A number small enough to add to and multiply without a care.
    fn small(&self, path: &str) -> Option<i32> {
        self.int(path).filter(|number| number.abs() < 1_000)
    }

    fn feet(&self, path: &str) -> Option<u32> {
        self.int(path).and_then(|feet| feet.try_into().ok()).filter(|feet| *feet > 0)
    }

    fn is(&self, path: &str) -> bool {
        self.at(path) == true || self.int(path).is_some_and(|number| number > 0)
    }
}

fn texts(value: &Value, take: &mut dyn FnMut(&str)) {
    value.as_str().into_iter().for_each(&mut *take);
    value.members("").for_each(|inner| texts(inner, take));
}

impl Json for Value {
    fn at(&self, path: &str) -> &Value {
        path.split('.').filter(|step| !step.is_empty()).fold(self, |value, step| match step.parse::<usize>() {
            Ok(index) if value.is_array() => &value[index],
            _ => &value[step],
        })
    }
}
