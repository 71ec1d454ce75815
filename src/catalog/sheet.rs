//! A creature's numbers, apart from anything that happens to it in a fight.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use strum::{Display, EnumIter, EnumString};

use super::{Save, Spell, Traits, Unreadable, bounded, is_default, key};

pub const MAX_HP: u32 = 99_999;

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sheet {
    /// The maximum. Without it, damage is reported and drops nobody.
    pub hp: Option<u32>,
    pub ac: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub saves: BTreeMap<Save, i32>,
    pub init: Option<i32>,
    pub dc: Option<i32>,
    /// The spell attack bonus.
    pub attack: Option<i32>,
    pub level: Option<u32>,
    pub size: Option<Size>,
    #[serde(skip_serializing_if = "is_default")]
    pub traits: Traits,
    /// Weapons, breaths and the like.
    #[serde(skip_serializing_if = "is_default")]
    pub actions: Vec<Spell>,
    /// The names of the actions in one routine.
    #[serde(skip_serializing_if = "is_default")]
    pub multiattack: Vec<String>,
    /// Spells to offer first. Anyone may cast any spell.
    #[serde(skip_serializing_if = "is_default")]
    pub spells: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Size {
    Tiny,
    Small,
    Medium,
    Large,
    Huge,
    Gargantuan,
    Colossal,
}

impl Sheet {
    pub const MAX_ACTIONS: usize = 40;

    pub fn save(&self, save: Save) -> i32 {
        self.saves.get(&save).copied().unwrap_or(0)
    }

    pub fn action(&self, name: &str) -> Option<&Spell> {
        let wanted = key(name);
        self.actions.iter().find(|action| key(&action.name) == wanted)
    }

    pub fn weapons(&self) -> impl Iterator<Item = &Spell> {
        self.actions.iter().filter(|action| action.attack.is_some())
    }

    /// Remembers an action, in place of one with the same name or, on a full sheet, the oldest.
    pub fn learn(&mut self, action: Spell) {
        match self.actions.iter_mut().find(|old| key(&old.name) == key(&action.name)) {
            Some(old) => *old = action,
            None => self.actions.push(action),
        }
        self.actions.drain(..self.actions.len().saturating_sub(Self::MAX_ACTIONS));
    }

    /// Checks numbers that came from outside.
    pub fn check(&self) -> Result<(), Unreadable> {
        bounded("Hit points", self.hp, 1, MAX_HP.into())?;
        bounded("Level", self.level, 0, 99)?;
        bounded("The number of actions", Some(self.actions.len() as i64), 0, Self::MAX_ACTIONS as i64)?;
        bounded("The number of attacks in a Multiattack", Some(self.multiattack.len() as i64), 0, 20)?;
        for (what, value) in
            [("AC", self.ac), ("Initiative", self.init), ("A DC", self.dc), ("An attack bonus", self.attack)]
        {
            bounded(what, value, -99, 99)?;
        }
        self.saves.values().try_for_each(|bonus| bounded("A save", Some(*bonus), -99, 99))?;
        self.actions.iter().try_for_each(Spell::check)
    }
}
