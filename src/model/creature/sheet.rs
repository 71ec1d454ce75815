//! A creature's numbers, apart from anything that happens to it in a fight.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use strum::{Display, EnumIter, EnumString};

use super::digest::Digests;
use crate::{
    dice::Expr,
    games::Tag,
    lists::{Lean, ListMap},
    model::{
        Action, Build, Condition, Health, Name, Portrait, Save, Skill, Tactics, Traits, Unreadable, bounded,
        effect::Effect, is_default, key,
    },
};

pub const MAX_HP: u32 = 99_999;
/// What a sheet's routine of attacks is called.
pub const MULTIATTACK: &str = "Multiattack";

/// A creature's numbers and abilities. Like monsters share one, so wounds and spent uses are kept elsewhere.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sheet {
    /// The maximum. Without it, damage is reported and drops nobody.
    pub hp: Option<u32>,
    /// What a monster rolls for its hit points, in place of the average.
    pub hit_dice: Option<Expr>,
    pub ac: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub saves: ListMap<Save, i32>,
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
    pub actions: Vec<Arc<Action>>,
    /// The names of the actions in one routine.
    #[serde(skip_serializing_if = "is_default")]
    pub multiattack: Vec<String>,
    /// Spells to offer first. Anyone may cast any spell.
    #[serde(skip_serializing_if = "is_default")]
    pub spells: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub abilities: ListMap<Save, u8>,
    /// Whole bonuses. Any other skill goes by its ability.
    #[serde(skip_serializing_if = "is_default")]
    pub skills: ListMap<Skill, i32>,
    /// In feet: `30, fly 60`.
    pub speed: Option<String>,
    /// The challenge rating, and the experience for defeating it.
    pub cr: Option<f32>,
    pub xp: Option<u32>,
    pub armor: Option<ArmorWeight>,
    #[serde(skip_serializing_if = "is_default")]
    pub shield: bool,
    /// The level and the number of the slots that a short rest brings back, where that is not all of them.
    #[serde(rename = "pact_slots")]
    pub short_rest_slots: Option<(u8, u8)>,
    /// Features of its own, beside those of the game that its traits name.
    #[serde(skip_serializing_if = "is_default")]
    pub features: Vec<Effect>,
    /// Rules that change a fight and are left to the GM, by name.
    #[serde(skip_serializing_if = "is_default")]
    pub manual: ListMap<String, String>,
    /// Traits that have no effect here.
    #[serde(skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
    /// Without them, it goes by its Intelligence.
    pub tactics: Option<Tactics>,
    pub portrait: Option<Portrait>,
    /// What the sheet was worked out from, if it was.
    pub build: Option<Box<Build>>,
    /// While this is a form that a creature has taken: what lies under it.
    pub beneath: Option<Box<Beneath>>,
    #[serde(skip)]
    pub digests: Digests,
}

/// No rating is NaN. With this, two references to one sheet are equal at once.
impl Eq for Sheet {}

/// A creature as it is when its form ends.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Beneath {
    pub sheet: Arc<Sheet>,
    /// Set aside, if the form has hit points of its own.
    pub health: Option<Health>,
    /// The name of the form, and the condition that holds it.
    pub form: String,
    pub condition: Condition,
    /// It ends with the temporary hit points.
    pub needs_temp_hp: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ArmorWeight {
    Light,
    Medium,
    Heavy,
    Shield,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, EnumString, EnumIter)]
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
    pub const MAX_FEATURES: usize = 40;

    /// The sheet, to be changed. If it is shared, it is copied first.
    pub fn edit(shared: &mut Arc<Sheet>) -> &mut Sheet {
        let sheet = Arc::make_mut(shared);
        sheet.digests = Digests::default();
        sheet
    }

    /// It stays shared if that is its maximum already.
    pub fn with_maximum(mut shared: Arc<Sheet>, maximum: Option<u32>) -> Arc<Sheet> {
        if shared.hp != maximum {
            Sheet::edit(&mut shared).hp = maximum;
        }
        shared
    }

    pub fn save(&self, save: Save) -> i32 {
        self.saves.get(&save).copied().unwrap_or(0)
    }

    pub fn action(&self, name: &str) -> Option<&Arc<Action>> {
        let as_typed = || {
            let wanted = key(name);
            self.actions.iter().find(|action| key(&action.name) == wanted)
        };
        self.actions.iter().find(|action| action.name == name).or_else(as_typed)
    }

    /// Bare hands come last.
    pub fn weapons(&self) -> impl Iterator<Item = &Arc<Action>> {
        let those =
            |bare| self.actions.iter().filter(move |it| it.attack.is_some() && it.tagged(Tag::BareHands) == bare);
        those(false).chain(those(true)).stepwise()
    }

    pub fn multiattack_weapons(&self) -> impl Iterator<Item = &Arc<Action>> {
        self.multiattack.iter().filter_map(|name| self.action(name)).filter(|action| action.is_a_strike()).stepwise()
    }

    /// Remembers an action, in place of one with the same name or, on a full sheet, the oldest.
    pub fn learn(&mut self, action: impl Into<Arc<Action>>) {
        let action = action.into();
        match self.actions.iter_mut().find(|old| key(&old.name) == key(&action.name)) {
            Some(old) => *old = action,
            None => self.actions.push(action),
        }
        self.actions.drain(..self.actions.len().saturating_sub(Self::MAX_ACTIONS));
    }

    /// Adds a feature of its own, in place of one with the same name.
    pub fn define(&mut self, feature: Effect) {
        self.notes.retain(|note| key(note) != key(&feature.name));
        self.features.retain(|old| old.name.id != feature.name.id);
        self.features.push(feature);
    }

    /// Makes the changes that turned `old` into `new`, and keeps whatever else has been changed here meanwhile.
    pub fn merge(&mut self, old: &Sheet, new: &Sheet) {
        let Sheet {
            hp,
            hit_dice,
            ac,
            saves,
            init,
            dc,
            attack,
            level,
            size,
            traits,
            actions,
            multiattack,
            spells,
            abilities,
            skills,
            speed,
            cr,
            xp,
            armor,
            shield,
            short_rest_slots,
            features,
            manual,
            notes,
            tactics,
            portrait,
            build,
            beneath,
            digests,
        } = self;
        *digests = Digests::default();
        merge_field(abilities, &old.abilities, &new.abilities);
        merge_field(skills, &old.skills, &new.skills);
        merge_field(speed, &old.speed, &new.speed);
        merge_field(cr, &old.cr, &new.cr);
        merge_field(xp, &old.xp, &new.xp);
        merge_field(armor, &old.armor, &new.armor);
        merge_field(shield, &old.shield, &new.shield);
        merge_field(short_rest_slots, &old.short_rest_slots, &new.short_rest_slots);
        merge_field(manual, &old.manual, &new.manual);
        merge_field(build, &old.build, &new.build);
        merge_field(tactics, &old.tactics, &new.tactics);
        merge_field(portrait, &old.portrait, &new.portrait);
        merge_field(beneath, &old.beneath, &new.beneath);
        merge_list(features, &old.features, &new.features, |feature| key(&feature.name));
        merge_list(notes, &old.notes, &new.notes, |note| key(note));
        merge_field(hp, &old.hp, &new.hp);
        merge_field(hit_dice, &old.hit_dice, &new.hit_dice);
        merge_field(ac, &old.ac, &new.ac);
        merge_field(init, &old.init, &new.init);
        merge_field(dc, &old.dc, &new.dc);
        merge_field(attack, &old.attack, &new.attack);
        merge_field(level, &old.level, &new.level);
        merge_field(size, &old.size, &new.size);
        merge_field(multiattack, &old.multiattack, &new.multiattack);

        saves.retain(|save, _| new.saves.contains_key(save) || !old.saves.contains_key(save));
        saves.extend(new.saves.iter().filter(|(save, bonus)| old.saves.get(save) != Some(bonus)));
        merge_list(actions, &old.actions, &new.actions, |action| key(&action.name));
        actions.drain(..actions.len().saturating_sub(Self::MAX_ACTIONS));
        merge_list(spells, &old.spells, &new.spells, |spell| key(spell));

        let listed = |traits: &Traits| traits.iter().cloned().collect::<Vec<_>>();
        let mut merged = listed(&std::mem::take(traits));
        merge_list(&mut merged, &listed(&old.traits), &listed(&new.traits), ToString::to_string);
        merged.into_iter().for_each(|kept| traits.insert(kept));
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
        bounded("The number of its own features", Some(self.features.len() as i64), 0, Self::MAX_FEATURES as i64)?;
        bounded("The number of notes", Some(self.notes.len().max(self.manual.len()) as i64), 0, 60)?;
        self.abilities.values().try_for_each(|score| bounded("An ability score", Some(*score), 1, 99))?;
        self.skills.values().try_for_each(|bonus| bounded("A skill's bonus", Some(*bonus), -99, 99))?;
        self.features.iter().try_for_each(|feature| {
            feature.name.parse::<Name>().and(feature.action.as_deref().map_or(Ok(()), Action::check_numbers))
        })?;
        self.build.iter().try_for_each(|build| build.typed.check())?;
        self.beneath.iter().try_for_each(|beneath| beneath.sheet.check())?;
        self.saves.values().try_for_each(|bonus| bounded("A save", Some(*bonus), -99, 99))?;
        self.actions.iter().try_for_each(|action| action.check())
    }
}

fn merge_field<T: Clone + PartialEq>(own: &mut T, old: &T, new: &T) {
    if old != new {
        own.clone_from(new);
    }
}

/// Items with the same `name` are versions of one thing.
fn merge_list<T: Clone + PartialEq>(own: &mut Vec<T>, old: &[T], new: &[T], name: impl Fn(&T) -> String) {
    if own == old {
        return new.clone_into(own);
    }
    let removed = old.iter().filter(|item| !new.contains(item));
    let added = new.iter().filter(|item| !old.contains(item));
    let changed: Vec<String> = removed.chain(added.clone()).map(&name).gather();
    own.retain(|item| !changed.contains(&name(item)));
    own.extend(added.cloned());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sheet(text: &str) -> Sheet {
        toml::from_str(text).unwrap()
    }

    #[test]
    fn a_merge_keeps_the_changes_of_both_sides() {
        let old = sheet("hp = 30\nac = 12\nsaves = { dex = 1, wis = 1 }\ntraits = 'evasion'\nspells = ['Bless']");
        let new = sheet("hp = 30\nac = 15\nsaves = { dex = 4 }\ntraits = 'resist fire'\nspells = ['Bless', 'Web']");
        let mut own = sheet(
            "hp = 44\nac = 12\nsaves = { dex = 1, con = 2, wis = 1 }\ntraits = 'evasion, slots 4/3'
             spells = ['Bless', 'Fly']\nactions = [{ name = 'Axe' }]",
        );
        own.merge(&old, &new);
        let both = sheet(
            "hp = 44\nac = 15\nsaves = { dex = 4, con = 2 }\ntraits = 'slots 4/3, resist fire'
             spells = ['Bless', 'Fly', 'Web']\nactions = [{ name = 'Axe' }]",
        );
        assert_eq!(own, both);
    }
}
