//! What is said of text that could not be read.

use std::fmt;

use crate::model::{Name, Unreadable};

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Unreadable::BlankName => f.write_str("A name can't be blank. Type at least one character."),
            Unreadable::Tactics(text) => write!(
                f,
                "“{text}” is no kind of tactics. Use brute, soldier, cunning, skirmisher, ruthless, hates NAME, manual or auto."
            ),
            Unreadable::LongName(length) => {
                write!(f, "That name has {length} characters. Shorten it to {}.", Name::MAX)
            }
            Unreadable::Save(text) => {
                write!(f, "“{text}” is not a saving throw. Write saves like this: dex +5, con +2.")
            }
            Unreadable::SaveBonus(text) => {
                write!(f, "“{text}” needs one whole number from -99 to 99, like this: dex +5, con +2.")
            }
            Unreadable::Defence(text) => write!(
                f,
                "“{text}” is not a damage type or a condition. Try: resist fire, immune poison, immune charmed."
            ),
            Unreadable::Trait(text) => write!(
                f,
                "“{text}” is not a trait. Try: evasion, sculpt spells, resist fire. Autocomplete lists the rest."
            ),
            Unreadable::Skill(text, nearest) => write!(f, "“{text}” is not a skill. Did you mean {nearest}?"),
            Unreadable::OutOfBounds { what, min, max, got } => {
                write!(f, "{what} must be from {min} to {max}, not {got}.")
            }
        }
    }
}
