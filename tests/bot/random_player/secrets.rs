//! Names and numbers that are easy to spot, and who may know them by now.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::Regex;

use super::{EVERYONE, GM, state::State};

/// A boss's stats. No die or other creature comes near them.
pub const BOSS: &str = "hp:75000 ac:37 init:43 attack:47";
pub const BOSS_SAVE: &str = "+41";

static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b7\d{4}\b|AC 37\b|\+4[137]\b").unwrap());
static LURKER: LazyLock<Regex> = LazyLock::new(|| Regex::new("Lurk[0-9]+x").unwrap());

#[derive(Default)]
pub struct Secrets {
    lurkers: u32,
    /// Each name that was given to a hidden combatant, with a user who has since been allowed to see it.
    told: BTreeSet<(String, &'static str)>,
    /// The GM has shown the foes' numbers in this fight.
    pub opened: bool,
}

impl Secrets {
    /// A name for a combatant that starts out hidden.
    pub fn lurker(&mut self) -> String {
        self.lurkers += 1;
        format!("Lurk{}x", self.lurkers)
    }

    pub fn learn(&mut self, state: &State) {
        self.opened |= state.0["scene"]["settings"]["foe_stats"] == "open";
        for row in state.rows() {
            let Some(name) = LURKER.find(row.name()) else { continue };
            let users = EVERYONE.into_iter().filter(|user| row.is_seen_by(user));
            self.told.extend(users.map(|user| (name.as_str().to_owned(), user)));
        }
    }

    /// A secret in a text that `reader` sees. What they `typed` themselves may be quoted back.
    pub fn leak<'t>(&self, text: &'t str, reader: &'static str, typed: &str) -> Option<&'t str> {
        let mut names = LURKER.find_iter(text).map(|name| name.as_str());
        let name = names.find(|name| !typed.contains(name) && !self.told.contains(&((*name).to_owned(), reader)));
        let number = NUMBER.find(text).filter(|_| !self.opened).map(|number| number.as_str());
        name.or(number).filter(|_| reader != GM)
    }
}
