//! What each game calls things, and checking what users type against that.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Situation, Stat, Tag};
use crate::{
    data::GameId,
    engine::CastValues,
    lists::{Lean, ListMap},
    model::{
        Action, Condition, Feature, Guard, Name, OnSave, Refusal, Save, Trait, effect::EffectTable, key, nearest,
        parse_saves,
    },
    refuse,
};

/// A game's vocabulary, for autocomplete, help and errors.
pub struct Vocabulary {
    pub title: &'static str,
    /// Whose conditions and features it has. The editions of a game differ in their rules, not in their names.
    pub game: GameId,
    pub saves: &'static [Save],
    pub situations: &'static [&'static str],

    /// An example of each trait that takes a value.
    pub stats: &'static [&'static str],
    /// An example of each tag that this game reads on a spell, beyond [`Vocabulary::COMMON_TAGS`]. Here and in
    /// `situations`, a number stands for any number, and what follows a colon for any value.
    pub tags: &'static [&'static str],

    /// What to type and what it does, for the help card.
    pub help: &'static [(&'static str, &'static str)],
    /// What it calls hit points.
    pub health: &'static str,

    /// Whether spells are cast from slots, which may be higher than their own level.
    pub slots: bool,

    /// Whether rolls are made with advantage and disadvantage.
    pub advantage: bool,
    /// Whether attacks are rolled against an AC, and saves on a d20.
    pub d20: bool,
    /// Whether a saving throw needs a DC.
    pub dc: bool,
}

impl Vocabulary {
    /// The tags that work in every game.
    pub const COMMON_TAGS: &[&str] = &[
        "around first 30 ft",
        "choose fire/cold",
        "drains half",
        "by hand",
        "hostile",
        "revives",
        "ring",
        "solid",
        "stabilises",
        "split",
    ];

    pub fn features(&self) -> impl Iterator<Item = Feature> + use<> {
        EffectTable::of(self.game).traits()
    }

    pub fn has_feature(&self, feature: Feature) -> bool {
        EffectTable::of(self.game).feature(feature.id).is_some()
    }

    pub fn conditions(&self) -> impl Iterator<Item = Condition> + use<> {
        EffectTable::of(self.game).conditions().map(|(condition, _)| condition)
    }

    pub fn all_tags(&self) -> impl Iterator<Item = &'static str> {
        self.tags.iter().chain(Self::COMMON_TAGS).copied()
    }

    /// Checks a spell's numbers, its save and its tags, and gives the tags their usual spelling.
    pub fn spell(&self, mut action: Action) -> Result<Action, Refusal> {
        action.check()?;
        action.save.map(|save| self.save(save)).transpose()?;
        action.tags = action.tags.iter().map(|tag| self.tag(tag)).try_collect()?;
        Ok(action)
    }

    fn tag(&self, typed: &Tag) -> Result<Tag, Refusal> {
        let tag = key(&typed.to_string());
        if tag.starts_with("choose ") {
            return Tag::read(&tag).map_err(Refusal::Because);
        }
        match like(&tag, self.all_tags())? {
            Some(_) if !matches!(typed, Tag::Unknown(_)) => Ok(typed.clone()),
            Some(tag) => Tag::read(&tag).map_err(Refusal::Because),
            None => refuse!("“{tag}” is no spell tag in {}. Use: {}.", self.title, self.all_tags().joined(", ")),
        }
    }

    pub fn save(&self, save: Save) -> Result<Save, Refusal> {
        if !self.saves.contains(&save) {
            refuse!("{} has no {save} save. Use one of: {}.", self.title, self.save_names());
        }
        Ok(save)
    }

    /// Reads the name of one of this game's saves.
    pub fn read_save(&self, text: &str) -> Result<Save, Refusal> {
        match Save::read(text) {
            Ok(save) => self.save(save),
            Err(_) => refuse!("“{}” is not a save in {}. Use one of: {}.", text.trim(), self.title, self.save_names()),
        }
    }

    /// Reads a list of this game's saves, each with its number.
    pub fn read_saves(&self, text: &str) -> Result<ListMap<Save, i32>, Refusal> {
        let Ok(saves) = parse_saves(text) else {
            let example =
                self.saves.iter().zip([2, 3]).map(|(save, n)| format!("{save} +{n}").to_lowercase()).joined(", ");
            refuse!(
                "Write saves like this: {example}, each from -99 to 99. {} has: {}.",
                self.title,
                self.save_names()
            );
        };
        saves.into_iter().map(|(save, bonus)| Ok((self.save(save)?, bonus))).collect()
    }

    fn save_names(&self) -> String {
        self.saves.iter().joined(", ").to_lowercase()
    }

    /// Accepts a trait that is not a stat, in a game where resistance takes off a number.
    pub(crate) fn plain_trait(&self, given: Trait) -> Result<Trait, Refusal> {
        match &given {
            Trait::Defence(defence)
                if (defence.guard == Guard::Resist) != defence.points.is_some() || defence.guard == Guard::Absorb =>
            {
                refuse!(
                    "In {}, resistance takes off a number and nothing else has one: resist fire 10, immune cold, vulnerable acid.",
                    self.title
                )
            }
            Trait::Feature(feature) if !self.has_feature(*feature) => Err(self.unknown(&given)),
            Trait::Stat(_) => Err(self.unknown(&given)),
            _ => Ok(given),
        }
    }

    /// Reads a comma-separated list of circumstances. A number in an example stands for any number.
    pub fn situation(&self, text: &str) -> Result<Vec<Situation>, Refusal> {
        let mut situation = Vec::new();
        for typed in text.split(',').filter(|item| !key(item).is_empty()) {
            let item = signed_adjustment(typed).unwrap_or_else(|| key(typed));
            let Some(item) = like(&item, self.situations.iter().copied())? else {
                let (typed, known) = (typed.trim().to_lowercase(), self.situations.join(", "));
                refuse!("“{typed}” is no circumstance in {}. Use: {known}.", self.title);
            };
            let read = Situation::read(&item).map_err(Refusal::Because)?;
            // Two bonuses add up, where anything else is merely said twice.
            if matches!(read, Situation::Bonus(_) | Situation::Penalty(_)) || !situation.contains(&read) {
                situation.push(read);
            }
        }
        Ok(situation)
    }

    /// The refusal for a trait that the game doesn't have.
    pub fn unknown(&self, given: &Trait) -> Refusal {
        let features: Vec<String> = self.features().map(|feature| feature.to_string()).gather();
        let given = given.to_string();
        let hint = match nearest(&given, features.iter().map(String::as_str).chain(self.stats.iter().copied())) {
            Some(near) => format!("Did you mean “{near}”?"),
            None => format!("Try: {}. Autocomplete lists the rest.", self.stats[..self.stats.len().min(3)].join(", ")),
        };
        Refusal::Because(format!("“{given}” is not a trait in {}. {hint}", self.title))
    }
}

/// `Animal Ken`.
pub fn title_case(words: &str) -> String {
    words.split(' ').map(capitalised).joined(" ")
}

pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Books print a name in capitals.
pub fn unshouted(name: &str) -> String {
    if name.contains(char::is_lowercase) { name.to_owned() } else { title_case(&name.to_lowercase()) }
}

/// `Dex DC 15 for half`.
pub fn describe_save(action: &Action, values: &CastValues) -> Option<String> {
    let (save, stake) = (action.save?, stake(action));
    Some(action.dc.or(values.dc).map_or(format!("{save} save{stake}"), |dc| format!("{save} DC {dc}{stake}")))
}

/// What a save does to the damage.
pub fn stake(action: &Action) -> &'static str {
    match action.on_save {
        _ if action.damage.is_none() => "",
        OnSave::Half => " for half",
        OnSave::None => " to avoid it",
        OnSave::Full => "",
    }
}

/// `+2`, `-1 die` or `+1CS`, as a bonus or a penalty.
fn signed_adjustment(typed: &str) -> Option<String> {
    let typed = typed.trim().to_lowercase();
    let (word, rest) = match typed.strip_prefix('+') {
        Some(rest) => ("bonus", rest),
        None => ("penalty", typed.strip_prefix(['-', '−', '–'])?),
    };
    let number = ["cs", "dice", "die"].iter().find_map(|unit| rest.strip_suffix(unit)).unwrap_or(rest).trim();
    number.parse::<u32>().ok().map(|number| format!("{word} {number}"))
}

/// The item in its usual spelling, if it is one of the examples but for its numbers or for what follows a colon.
fn like<'a>(item: &str, mut examples: impl Iterator<Item = &'a str>) -> Result<Option<String>, Refusal> {
    let item = key(&item.replace(':', " ").replace("armour", "armor").replace("favour", "favor"));
    if item.len() > Name::MAX {
        return Ok(None);
    }
    if item.split(|c: char| !c.is_ascii_digit()).any(|number| number.len() > 4) {
        refuse!("The number in “{}” is too large. Keep it under 10,000.", item.chars().take(40).collect::<String>());
    }
    let shape = |text: &str| -> String {
        let marked = key(text).replace(|c: char| c.is_ascii_digit(), "0");
        marked.chars().dedup_by(|a, b| (*a, *b) == ('0', '0')).collect()
    };
    let wanted = shape(&item);
    let fits = |example: &str| match example.split_once(':') {
        Some((lead, _)) => item.strip_prefix(lead).is_some_and(|rest| rest.starts_with(' ')),
        None => shape(example) == wanted,
    };
    Ok(examples.any(fits).then_some(item))
}

/// Accepts a stat whose value is a whole number within bounds.
pub fn stat(name: &str, value: &str, bounds: RangeInclusive<i32>) -> Result<Trait, Refusal> {
    match value.trim_end_matches('%').parse().ok().filter(|number| bounds.contains(number)) {
        Some(number) => Ok(Trait::Stat(Stat::read(name, &number.to_string()))),
        None => refuse!("“{name}” needs a whole number from {} to {}, not “{value}”.", bounds.start(), bounds.end()),
    }
}
