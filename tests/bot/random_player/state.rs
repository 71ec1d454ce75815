//! The fight as its export tells it.

use serde_json::Value;
use tussle::sandbox::user_id;

use super::GM;

#[derive(Clone, Default, PartialEq)]
pub struct State(pub Value);

#[derive(Clone, Copy)]
pub struct Row<'a>(pub &'a Value);

impl State {
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.0["combatants"].as_array().into_iter().flatten().map(Row)
    }

    pub fn has_map(&self) -> bool {
        !self.0["map"].is_null()
    }

    /// The first place where two exports differ.
    pub fn difference(&self, other: &State) -> Option<String> {
        fn find(path: String, a: &Value, b: &Value) -> Option<String> {
            match (a, b) {
                _ if a == b => None,
                (Value::Object(x), Value::Object(y)) => {
                    x.keys().chain(y.keys()).find_map(|key| find(format!("{path}.{key}"), &a[key], &b[key]))
                }
                (Value::Array(x), Value::Array(y)) if x.len() == y.len() => {
                    (0..x.len()).find_map(|at| find(format!("{path}[{at}]"), &x[at], &y[at]))
                }
                _ => Some(format!("{path}: {a} became {b}")),
            }
        }
        find(String::new(), &self.0, &other.0)
    }
}

impl<'a> Row<'a> {
    pub fn name(self) -> &'a str {
        self.0["name"].as_str().unwrap()
    }

    pub fn is_dead(self) -> bool {
        self.0["more"]["life"] == "dead"
    }

    pub fn is_up(self) -> bool {
        self.0["more"]["life"] == "up"
    }

    pub fn is_played_by(self, user: &str) -> bool {
        user == GM || self.0["more"]["player"] == user_id(user)
    }

    pub fn is_seen_by(self, user: &str) -> bool {
        self.0["more"]["hidden"] == false || self.is_played_by(user)
    }

    pub fn is_boss(self) -> bool {
        self.0["max_hp"].as_u64() > Some(10_000)
    }
}
