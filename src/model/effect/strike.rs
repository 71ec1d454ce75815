//! One of the attacks that using a feature makes.

use std::fmt;

use serde::{Deserialize, Serialize};

const IN_HAND: &str = "weapon";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Strike {
    /// With the weapon in hand, or else the first that reaches.
    InHand,
    /// With one of its owner's actions.
    Named(String),
}

impl Strike {
    pub fn name(&self) -> Option<&str> {
        match self {
            Strike::InHand => None,
            Strike::Named(name) => Some(name),
        }
    }
}

impl From<String> for Strike {
    fn from(text: String) -> Strike {
        if text == IN_HAND { Strike::InHand } else { Strike::Named(text) }
    }
}

impl From<Strike> for String {
    fn from(strike: Strike) -> String {
        strike.to_string()
    }
}

impl fmt::Display for Strike {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name().unwrap_or(IN_HAND))
    }
}
