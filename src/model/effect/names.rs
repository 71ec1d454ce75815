//! The names of conditions and features, turned into numbers as they are read. They are stored as names.

use std::{collections::HashMap, fmt, str::FromStr, sync::LazyLock};

use serde::Deserialize;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{
    data::{self, DataFile},
    lists::ListMap,
    model::{Name, Unreadable, effect::UnreadableRule, is_invisible_control, key, name_mark},
};

/// A state that a combatant can be in.
#[derive(Debug, Clone, PartialEq, Eq, Hash, SerializeDisplay, DeserializeFromStr)]
pub enum Condition {
    /// One that some game has rules for.
    Known(ConditionId),
    Label(Name),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ConditionId(pub(super) u16);

/// A name, with what it stands for worked out once.
#[derive(Debug, Clone, Default, PartialEq, SerializeDisplay, DeserializeFromStr)]
pub struct Title {
    text: String,
    pub id: FeatureId,
    condition: Option<Condition>,
}

/// A feature as it stands on a sheet: `evasion`, or `regeneration 10`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Feature {
    pub id: FeatureId,
    pub number: Option<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr)]
pub enum FeatureId {
    /// One that some game has rules for.
    Known(u16),
    /// One sheet's own, by a hash of its name.
    Own(u32),
}

/// The names of one sort in every game's data. A sheet is read before its game is known.
#[derive(Default)]
struct Index {
    entries: Vec<Entry>,
    by_spelling: HashMap<String, u16>,
}

/// How a name may be written on a sheet, in any game.
#[derive(Default)]
struct Entry {
    name: String,
    with_number: bool,
    without_number: bool,
}

/// The part of an entry that can be read before the names are known.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Heading {
    also: Vec<String>,
    example: Option<u8>,
    amount: Option<String>,
    everyone: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Headings {
    conditions: ListMap<String, Heading>,
    features: ListMap<String, Heading>,
}

static CONDITIONS: LazyLock<Index> = LazyLock::new(|| Index::of(|file| file.conditions));
static FEATURES: LazyLock<Index> = LazyLock::new(|| Index::of(|file| file.features));

impl Index {
    fn of(section: fn(Headings) -> ListMap<String, Heading>) -> Index {
        let mut index = Index::default();
        let files = data::all_effect_files().map(DataFile::parse);
        for (name, heading) in files.flat_map(section) {
            let id = index.find(&name).unwrap_or(index.entries.len() as u16);
            index.by_spelling.extend(heading.also.iter().chain([&name]).map(|spelling| (key(spelling), id)));
            if usize::from(id) == index.entries.len() {
                index.entries.push(Entry { name, ..Entry::default() });
            }
            let entry = &mut index.entries[usize::from(id)];
            entry.with_number |= heading.example.is_some();
            entry.without_number |= !heading.everyone && (heading.example.is_none() || heading.amount.is_some());
        }
        index
    }

    fn find(&self, text: &str) -> Option<u16> {
        self.by_spelling.get(&key(text)).copied()
    }
}

impl Condition {
    pub fn known(text: &str) -> Option<Condition> {
        CONDITIONS.find(text).map(|id| Condition::Known(ConditionId(id)))
    }

    pub fn name(&self) -> &str {
        match self {
            Condition::Known(id) => &CONDITIONS.entries[usize::from(id.0)].name,
            Condition::Label(label) => label,
        }
    }

    pub fn is_label(&self) -> bool {
        matches!(self, Condition::Label(_))
    }
}

impl FeatureId {
    pub fn of(name: &str) -> FeatureId {
        FEATURES.find(name).map_or_else(|| FeatureId::Own(name_mark(&key(name))), FeatureId::Known)
    }

    /// As the books write it: `Pack Tactics`. Only its owner can name one that is a sheet's own.
    pub fn name(self) -> &'static str {
        match self {
            FeatureId::Known(id) => &FEATURES.entries[usize::from(id)].name,
            FeatureId::Own(_) => "that feature",
        }
    }
}

impl Default for FeatureId {
    fn default() -> FeatureId {
        FeatureId::Own(0)
    }
}

impl Title {
    /// The condition of the same name.
    pub fn as_condition(&self) -> Option<&Condition> {
        self.condition.as_ref()
    }
}

/// For a name that has been accepted already.
impl From<String> for Title {
    fn from(text: String) -> Title {
        Title { id: FeatureId::of(&text), condition: text.parse().ok(), text }
    }
}

impl From<Title> for String {
    fn from(title: Title) -> String {
        title.text
    }
}

impl FromStr for Title {
    type Err = UnreadableRule;

    fn from_str(text: &str) -> Result<Title, UnreadableRule> {
        let name: Name = text.parse().map_err(|_| UnreadableRule::Name(text.to_owned()))?;
        Ok(name.to_string().into())
    }
}

impl std::ops::Deref for Title {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Title {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl FromStr for Condition {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Condition, Unreadable> {
        let label = || text.to_lowercase().parse().map(Condition::Label);
        Condition::known(&text.replace(is_invisible_control, "")).map_or_else(label, Ok)
    }
}

impl FromStr for FeatureId {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<FeatureId, Unreadable> {
        let own = || text.strip_prefix('#')?.parse().ok().map(FeatureId::Own);
        FEATURES.find(text).map(FeatureId::Known).or_else(own).ok_or_else(|| Unreadable::Trait(text.to_owned()))
    }
}

impl FromStr for Feature {
    type Err = Unreadable;

    /// Only a feature that takes a number may have one, and it must unless it has an amount of its own.
    fn from_str(text: &str) -> Result<Feature, Unreadable> {
        let numbered = text
            .rsplit_once(' ')
            .and_then(|(name, number)| Some((name.trim_end_matches(':'), number.parse::<u8>().ok()?)));
        let (name, number) = numbered.map_or((text, None), |(name, number)| (name, Some(number)));
        let id = FEATURES.find(name).ok_or_else(|| Unreadable::Trait(text.to_owned()))?;
        let (entry, id) = (&FEATURES.entries[usize::from(id)], FeatureId::Known(id));
        let fits = if number.is_some() { entry.with_number } else { entry.without_number };
        fits.then_some(Feature { id, number }).ok_or_else(|| Unreadable::Trait(text.to_owned()))
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for FeatureId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FeatureId::Known(_) => f.write_str(&self.name().to_lowercase()),
            FeatureId::Own(mark) => write!(f, "#{mark}"),
        }
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.id)?;
        self.number.map_or(Ok(()), |number| write!(f, " {number}"))
    }
}
