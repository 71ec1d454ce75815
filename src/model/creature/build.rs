//! What a player has said of a hero. The rest of the sheet is worked out from it, anew at each change.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{sheet::Sheet, skill::Skill};
use crate::{
    lists::{Lean, ListMap},
    model::is_default,
};

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Build {
    /// The first is the one that the hero began in.
    pub classes: Vec<ClassLevel>,
    pub species: Option<String>,
    /// Without them, the class's usual ones.
    pub skills: Option<ListMap<Skill, Training>>,
    pub gear: Option<Vec<String>>,
    /// The numbers and traits that were typed, which win over those that are worked out.
    #[serde(skip_serializing_if = "is_default")]
    pub typed: Sheet,
    /// The traits that the hero would have, and their player took away.
    #[serde(skip_serializing_if = "is_default")]
    pub without: Vec<String>,
    /// It came from a whole character sheet, so no species, choice or spell is assumed, and any class will do.
    #[serde(skip_serializing_if = "is_default")]
    pub imported: bool,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClassLevel {
    pub name: String,
    pub level: u8,
    pub hit_die: u8,
    /// One that the books here don't have. It takes the place of the usual one, and brings no features.
    pub other_subclass: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Training {
    Proficient,
    Expert,
}

impl Build {
    /// The sides of each hit die, largest first.
    pub fn hit_dice(&self) -> Vec<u8> {
        let mut dice: Vec<u8> = self.classes.iter().flat_map(|class| vec![class.hit_die; class.level.into()]).gather();
        crate::lists::sort(&mut dice);
        dice.reverse();
        dice
    }
}
