//! The one shape that every reader fills: a creature on its way in, with what went wrong in reading it.
//!
//! A reader only says what its file holds, as fields, scores, passages and a hero's classes. `finish` works out the
//! rest.

mod fields;
mod hero;
mod talents;
mod validation;

use std::fmt::Display;

pub use fields::Field;
pub use hero::Hero;
use itertools::Itertools;
pub use talents::Talent;

use super::{
    Entry, Wounds,
    abilities::{self, save_field},
    clipped, number,
    prose::{self, Passage, Section},
};
use crate::{
    engine::Game,
    games::{Stat, game_of},
    lists::{Lean, ListMap},
    model::{
        Action, Feature, MAX_HP, Name, Refusal, Save, Sheet, Trait,
        effect::{Effect, EffectTable},
        key, parse_saves,
    },
};

/// Lists are searched as they grow, so each is bounded.
const MAX_LISTED: usize = 200;
const MAX_FAULTS: usize = 300;
const MAX_NOTES: usize = 60;
const MAX_TALENTS: usize = 1_000;
/// The length of the note that stands for a rule which is left to the table.
const MAX_NOTE: usize = 140;
/// The field under which the features without a rule are listed.
pub const LEFT_TO_THE_TABLE: &str = "left to the table";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CreatureRole {
    Character,
    Monster,
    Either,
}

/// A field, and what is wrong with it.
type Fault = (String, String);

pub struct Draft {
    pub game: &'static dyn Game,
    pub name: String,
    pub role: CreatureRole,
    pub sheet: Sheet,
    /// An export says all that is known, so a gap in it is no news.
    pub complete: bool,
    /// Its format gives all six abilities, so a save that can't be worked out is asked for.
    pub expects_saves: bool,
    pub modifiers: ListMap<Save, i32>,
    pub hero: Hero,
    passages: Vec<Passage>,
    faults: Vec<Fault>,
    unread: Vec<String>,
}

/// A draft that has been worked out and checked.
pub struct Finished {
    pub entry: Entry,
    pub faults: Vec<Fault>,
    pub wounds: Option<Wounds>,
}

impl Draft {
    pub fn new(name: &str, role: CreatureRole, game: &dyn Game) -> Draft {
        Draft {
            game: game_of(game.vocabulary().game),
            name: name.to_owned(),
            role,
            sheet: Sheet::default(),
            complete: false,
            expects_saves: false,
            modifiers: ListMap::new(),
            hero: Hero::default(),
            passages: Vec::new(),
            faults: Vec::new(),
            unread: Vec::new(),
        }
    }

    /// One from a format that holds whole 5e monsters.
    pub fn monster(name: &str, game: &dyn Game) -> Draft {
        Draft { expects_saves: true, ..Draft::new(name, CreatureRole::Monster, game) }
    }

    /// Starts from one of the game's own monsters, and says whether there is one of that name.
    pub fn base_on(&mut self, monster: &str) -> bool {
        let base = self.game.book().monsters().get(&clipped(monster, Name::MAX));
        base.map(|(_, sheet)| self.sheet = sheet.clone()).is_some()
    }

    /// Takes away a trait or an action that came with its base, and says whether it had one.
    pub fn forget(&mut self, name: &str) -> bool {
        let (wanted, sheet) = (key(prose::title(name)), &mut self.sheet);
        let is_it = |own: &str| key(prose::title(own)) == wanted;
        let had_routine = wanted == "multiattack" && !std::mem::take(&mut sheet.multiattack).is_empty();
        let lost = sheet.actions.extract_if(.., |own| is_it(&own.name)).count()
            + sheet.features.extract_if(.., |own| is_it(&own.name)).count()
            + sheet.notes.extract_if(.., |own| is_it(own)).count()
            + sheet.manual.keys().filter(|own| is_it(own)).count();
        sheet.manual.retain(|own, _| !is_it(own));
        let named = sheet.traits.features().find(|own| is_it(own.id.name()));
        named.is_some_and(|own| sheet.traits.remove(&own.to_string())) || had_routine || lost > 0
    }

    pub fn fault(&mut self, field: &str, what: impl Display) {
        let fault = (clipped(field, Name::MAX), what.to_string());
        match self.faults.len() {
            ..MAX_FAULTS if !self.faults.contains(&fault) => self.faults.push(fault),
            MAX_FAULTS => self.faults.push(("the rest".into(), "There are too many problems to list.".into())),
            _ => {}
        }
    }

    pub fn doubts(&self, field: &str) -> bool {
        self.faults.iter().any(|(faulty, _)| faulty == field)
    }

    /// Lists a feature that the bot has no rule for.
    pub fn unread(&mut self, name: &str) {
        match self.unread.len() {
            ..MAX_LISTED if !name.trim().is_empty() => self.unread.push(clipped(name, Name::MAX)),
            MAX_LISTED => self.unread.push("and more".into()),
            _ => {}
        }
    }

    /// Lists such a feature, and keeps it on the sheet: by name, or with a reminder for its turn card.
    pub fn leave(&mut self, name: &str, reminder: Option<&str>) {
        let (name, sheet) = (clipped(name, Name::MAX), &mut self.sheet);
        match reminder {
            _ if name.is_empty() || sheet.notes.contains(&name) => {}
            Some(text) if sheet.manual.len() < MAX_NOTES => drop(sheet.manual.insert(name.clone(), note(text))),
            _ if sheet.notes.len() < MAX_NOTES => sheet.notes.push(name.clone()),
            _ => {}
        }
        self.unread(&name);
    }

    /// Hands in a trait or an action, to be read once the rest is known.
    pub fn passage(&mut self, section: Section, name: &str, text: &str) {
        self.stated_passage(Passage::new(section, name, text));
    }

    /// Hands in text that has its headings inside it, if it has any.
    pub fn passage_of_text(&mut self, section: Section, text: &str) {
        if !text.trim().is_empty() {
            prose::passages_in(text, section).into_iter().for_each(|passage| self.stated_passage(passage));
        }
    }

    pub fn stated_passage(&mut self, passage: Passage) {
        if self.passages.len() < prose::MAX_PASSAGES {
            self.passages.push(passage);
        } else {
            self.fault("actions", format!("Only the first {} traits and actions were read.", prose::MAX_PASSAGES));
        }
    }

    /// Passes on a number that was worked out, or asks for it.
    pub fn worked_out<T>(&mut self, field: &str, number: Option<T>) -> Option<T> {
        if number.is_none() {
            self.fault(field, "It can't be worked out from the file, so please give it.");
        }
        number
    }

    pub fn number(&mut self, field: &str, text: &str) -> Option<i32> {
        let number = if field == "HP" { number::hit_points(text) } else { number::whole(text) };
        if number.is_none() && !number::is_blank(text) {
            self.fault(field, format!("“{}” is not one plain whole number, so please give it.", clipped(text, 40)));
        }
        number
    }

    pub fn hit_points(&mut self, hp: Option<i32>) {
        self.sheet.hp = self.within("HP", hp, 1, MAX_HP as i32).map(i32::unsigned_abs);
    }

    pub fn level(&mut self, level: Option<i32>) {
        self.sheet.level = self.within("level", level, 0, 99).map(i32::unsigned_abs);
    }

    pub fn save(&mut self, save: Save, text: &str) {
        let bonus = self.number(&save_field(save), text);
        self.sheet.saves.extend(bonus.map(|bonus| (save, bonus)));
    }

    /// Reads `Dex +5, Con +2`.
    pub fn saves(&mut self, text: &str) {
        match parse_saves(clipped(text, 200).trim_end_matches(['.', ',', ';'])) {
            _ if number::is_blank(text) => {}
            Ok(saves) => self.sheet.saves.extend(saves),
            Err(why) => self.fault("saves", why),
        }
    }

    pub fn add(&mut self, new: Trait) {
        if self.sheet.traits.iter().count() < MAX_LISTED {
            self.sheet.traits.insert(new);
        }
    }

    pub fn stat(&mut self, name: &str, value: impl Display) {
        let value = clipped(&value.to_string(), 40);
        let feature = format!("{name} {value}").parse().map(Trait::Feature);
        self.add(feature.unwrap_or(Trait::Stat(Stat::read(name, &value))));
    }

    /// Adds a feature by its name in the data.
    pub fn feature(&mut self, name: &str) {
        match name.parse() {
            Ok(feature) => self.add(Trait::Feature(feature)),
            Err(why) => self.fault(name, why.to_string()),
        }
    }

    /// The feature of this name in the fight's game, with its rules.
    pub fn known(&self, name: &str) -> Option<(Feature, &'static Effect)> {
        let feature: Feature = name.parse().ok()?;
        Some((feature, EffectTable::of(self.game.vocabulary().game).feature(feature.id)?))
    }

    /// Adds a feature of the creature's own.
    pub fn define(&mut self, feature: Effect) {
        if self.sheet.features.len() < Sheet::MAX_FEATURES {
            self.sheet.define(feature);
        } else {
            self.leave(&feature.name, None);
        }
    }

    pub fn action(&mut self, action: Action) {
        match self.sheet.action(&action.name) {
            Some(same) if **same == action => {}
            None if self.sheet.actions.len() < Sheet::MAX_ACTIONS => self.sheet.actions.push(action.into()),
            Some(_) => self.unread(&format!("a second {}", action.name)),
            None => self.unread(&action.name),
        }
    }

    /// Returns its name as the book spells it, which is what autocomplete offers.
    pub fn knows_spell(&mut self, name: &str) -> Option<String> {
        let name = name.parse::<Name>().ok()?;
        let name = self.listed_spell(&name).unwrap_or(&name).to_owned();
        if self.sheet.spells.len() < MAX_LISTED && !self.sheet.spells.iter().any(|it| it.eq_ignore_ascii_case(&name)) {
            self.sheet.spells.push(name.clone());
        }
        Some(name)
    }

    pub fn listed_spell(&self, name: &str) -> Option<&'static str> {
        let (listed, _) = self.game.book().spells().get(name)?;
        (key(listed) == key(name)).then_some(listed)
    }

    fn within(&mut self, field: &str, number: Option<i32>, min: i32, max: i32) -> Option<i32> {
        let number = number?;
        if !(min..=max).contains(&number) {
            self.fault(field, format!("{number} is not from {min} to {max}, so please give it again."));
            return None;
        }
        Some(number)
    }

    pub fn finish(mut self) -> Result<Finished, Refusal> {
        let name: Name = self.name.parse()?;
        if abilities::are_used_by(self.game) {
            self.fill_from_abilities();
        }
        prose::read(std::mem::take(&mut self.passages), &mut self);
        let origin = self.origin();
        let talents = std::mem::take(&mut self.hero.talents);
        let counted = talents.iter().take(MAX_TALENTS).filter_map(|it| Some((self.take_talent(it, &origin)?, it)));
        let counted = counted.filter(|(_, talent)| talent.uses.is_some()).gather();
        self.validate();
        self.build(origin);
        let wounds = self.wounds(counted);
        for names in &self.unread.iter().unique().chunks(6) {
            self.faults.push((LEFT_TO_THE_TABLE.into(), format!("{}.", names.format(", "))));
        }
        self.sheet.check()?;
        // These are large, and a file's creatures are all held at once.
        self.sheet.actions.shrink_to_fit();
        self.sheet.features.shrink_to_fit();
        let entry = match self.role {
            CreatureRole::Character => Entry::Character(name, self.sheet),
            CreatureRole::Monster => Entry::Monster(name, self.sheet),
            CreatureRole::Either => Entry::Creature(name, self.sheet),
        };
        Ok(Finished { entry, faults: self.faults, wounds })
    }
}

/// As much of a rule's text as fits on a card.
pub fn note(text: &str) -> String {
    clipped(text, MAX_NOTE)
}

/// The games that count Health have no armour class.
pub fn has_armour_class(game: &dyn Game) -> bool {
    !game.vocabulary().health.eq_ignore_ascii_case("health")
}
