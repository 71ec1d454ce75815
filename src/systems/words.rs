//! What each game calls things, and checking what users type against that.

use itertools::Itertools;

use crate::{
    catalog::{Feature, Save, Spell, Trait, key, nearest},
    dice::DamageType,
    fight::Refusal,
    refuse,
};

/// A game's vocabulary, for autocomplete, help and errors.
pub struct Words {
    pub title: &'static str,
    pub saves: &'static [Save],
    pub situations: &'static [&'static str],
    pub features: &'static [Feature],
    /// An example of each trait that takes a value.
    pub stats: &'static [&'static str],
    /// An example of each tag that this game reads on a spell, beyond [`Words::COMMON_TAGS`].
    pub tags: &'static [&'static str],
    pub conditions: &'static [&'static str],
    /// What to type and what it does, for the help card.
    pub help: &'static [(&'static str, &'static str)],
    /// What it calls hit points.
    pub health: &'static str,
    /// Whether the game has the Shield reaction.
    pub shield: bool,
    /// Whether spells are cast from slots, which may be higher than their own level.
    pub slots: bool,
    /// Whether dodging is an action.
    pub dodge: bool,
}

impl Words {
    /// The tags that work in every game.
    pub const COMMON_TAGS: &[&str] = &["choose fire/cold", "drains half", "revives", "stabilises", "split"];

    pub fn all_tags(&self) -> impl Iterator<Item = &'static str> {
        self.tags.iter().chain(Self::COMMON_TAGS).copied()
    }

    /// Checks a spell's numbers, its save and its tags, and gives the tags their usual spelling.
    pub fn spell(&self, mut spell: Spell) -> Result<Spell, Refusal> {
        spell.check()?;
        spell.save.map(|save| self.save(save)).transpose()?;
        spell.tags = spell.tags.iter().map(|tag| self.tag(tag)).try_collect()?;
        Ok(spell)
    }

    fn tag(&self, typed: &str) -> Result<String, Refusal> {
        let tag = key(typed);
        if let Some(choices) = tag.strip_prefix("choose ") {
            let kinds: Vec<DamageType> = choices.split('/').map(str::parse).try_collect()?;
            return Ok(format!("choose {}", kinds.iter().unique().join("/")));
        }
        match like(&tag, self.all_tags())? {
            true => Ok(tag),
            false => refuse!("“{tag}” is no spell tag in {}. Use: {}.", self.title, self.all_tags().join(", ")),
        }
    }

    pub fn save(&self, save: Save) -> Result<Save, Refusal> {
        if !self.saves.contains(&save) {
            let known = self.saves.iter().map(|save| save.to_string().to_lowercase()).collect::<Vec<_>>().join(", ");
            refuse!("{} has no {save} save. Use one of: {known}.", self.title);
        }
        Ok(save)
    }

    /// Reads a comma-separated list of circumstances. A number in an example stands for any number.
    pub fn situation(&self, text: &str) -> Result<Vec<String>, Refusal> {
        let items = text.split(',').map(key).filter(|item| !item.is_empty()).unique();
        let known = |item: String| match like(&item, self.situations.iter().copied())? {
            true => Ok(item),
            false => refuse!("“{item}” is no circumstance in {}. Use: {}.", self.title, self.situations.join(", ")),
        };
        items.map(known).collect()
    }

    /// The refusal for a trait that the game doesn't have.
    pub fn unknown(&self, given: &Trait) -> Refusal {
        let features: Vec<String> = self.features.iter().map(Feature::to_string).collect();
        let given = given.to_string();
        let hint = match nearest(&given, features.iter().map(String::as_str).chain(self.stats.iter().copied())) {
            Some(near) => format!("Did you mean “{near}”?"),
            None => format!("Try: {}. Autocomplete lists the rest.", self.stats[..self.stats.len().min(3)].join(", ")),
        };
        Refusal::Because(format!("“{given}” is not a trait in {}. {hint}", self.title))
    }
}

/// Whether an item is one of the examples, but for its numbers.
fn like<'a>(item: &str, mut examples: impl Iterator<Item = &'a str>) -> Result<bool, Refusal> {
    if item.split(|c: char| !c.is_ascii_digit()).any(|number| number.len() > 4) {
        refuse!("The number in “{}” is too large. Keep it under 10,000.", item.chars().take(40).collect::<String>());
    }
    let shape = |text: &str| -> String {
        let marked = key(text).replace(|c: char| c.is_ascii_digit(), "0");
        marked.chars().dedup_by(|a, b| (*a, *b) == ('0', '0')).collect()
    };
    let wanted = shape(item);
    Ok(examples.any(|example| shape(example) == wanted))
}
