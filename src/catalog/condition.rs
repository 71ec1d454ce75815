//! States that a combatant can be in.

use std::{fmt, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{AsRefStr, EnumIter, IntoEnumIterator};

use super::{Name, Unreadable, key};

/// The rules give effect to the named ones; any other is a label.
#[derive(Debug, Clone, PartialEq, Eq, SerializeDisplay, DeserializeFromStr, AsRefStr, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Condition {
    Blinded,
    Charmed,
    Deafened,
    Exhaustion,
    Frightened,
    Grappled,
    Incapacitated,
    Invisible,
    Paralyzed,
    Petrified,
    Poisoned,
    Prone,
    Restrained,
    Stunned,
    Unconscious,

    Baned,
    Blessed,
    Blurred,
    Dodging,
    Guided,
    Hasted,
    Mocked,
    Outlined,
    Raging,
    Shielded,
    Slowed,
    Warded,

    #[strum(disabled)]
    Other(Name),
}

impl Condition {
    /// Whether it stops a creature from acting.
    pub fn disables(&self) -> bool {
        matches!(self, Self::Incapacitated | Self::Paralyzed | Self::Petrified | Self::Stunned | Self::Unconscious)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Other(label) => label,
            known => known.as_ref(),
        }
    }

    pub fn is_label(&self) -> bool {
        matches!(self, Self::Other(_))
    }
}

impl FromStr for Condition {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Self, Unreadable> {
        let typed = key(text);
        let word = match typed.as_str() {
            "paralysed" => "paralyzed",
            "blind" => "blinded",
            "deaf" => "deafened",
            "exhausted" => "exhaustion",
            "bless" => "blessed",
            "bane" => "baned",
            "dodge" => "dodging",
            "haste" => "hasted",
            "rage" => "raging",
            word => word,
        };
        Self::iter()
            .find(|known| known.as_ref() == word)
            .map_or_else(|| text.to_lowercase().parse().map(Self::Other), Ok)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
