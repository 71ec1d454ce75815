//! Looking into JSON whose layout changes from version to version.

use serde_json::Value;

use crate::import::{draft::Draft, number};

/// A value may be read once for each weapon, so copying it must be cheap.
const MAX_TEXT: usize = 8_000;

/// Each method takes a path with dots, such as `hp.max`, or an empty one for the value itself.
pub trait Json {
    fn at(&self, path: &str) -> &Value;

    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default().trim()
    }

    fn list(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    /// The items of a list, or the values of an object.
    fn members(&self, path: &str) -> impl Iterator<Item = &Value> {
        self.list(path).iter().chain(self.at(path).as_object().into_iter().flat_map(|object| object.values()))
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

    /// A number that is reported if it is there and can't be read.
    fn stated(&self, path: &str, field: &str, draft: &mut Draft) -> Option<i32> {
        draft.number(field, &self.written(path))
    }
}

impl Json for Value {
    fn at(&self, path: &str) -> &Value {
        path.split('.').filter(|step| !step.is_empty()).fold(self, |value, step| match step.parse::<usize>() {
            Ok(index) if value.is_array() => &value[index],
            _ => &value[step],
        })
    }
}
