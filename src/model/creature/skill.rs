//! Skills, and the rolls that a creature can be asked for.

use std::{fmt, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

use super::save::Save;
use crate::{
    lists::Lean,
    model::{Unreadable, key, nearest},
};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    EnumIter,
    SerializeDisplay,
    DeserializeFromStr,
)]
#[strum(ascii_case_insensitive)]
pub enum Skill {
    Acrobatics,
    #[strum(to_string = "Animal Handling")]
    AnimalHandling,
    Arcana,
    Athletics,
    Deception,
    History,
    Insight,
    Intimidation,
    Investigation,
    Medicine,
    Nature,
    Perception,
    Performance,
    Persuasion,
    Religion,
    #[strum(to_string = "Sleight of Hand")]
    SleightOfHand,
    Stealth,
    Survival,
}

/// `athletics`, `int check` or `dex save`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub enum Test {
    Skill(Skill),
    Check(Save),
    Save(Save),
}

impl Skill {
    pub fn ability(self) -> Save {
        use Skill::*;
        match self {
            Athletics => Save::Str,
            Acrobatics | SleightOfHand | Stealth => Save::Dex,
            Arcana | History | Investigation | Nature | Religion => Save::Int,
            AnimalHandling | Insight | Medicine | Perception | Survival => Save::Wis,
            Deception | Intimidation | Performance | Persuasion => Save::Cha,
        }
    }

    /// By its name, or by a start that no other shares.
    pub fn read(text: &str) -> Result<Skill, Unreadable> {
        let typed = key(text);
        let starting: Vec<Skill> = Skill::iter().filter(|skill| key(&skill.to_string()).starts_with(&typed)).gather();
        let names: Vec<String> = Skill::iter().map(|skill| skill.to_string()).collect();
        let near = match starting[..] {
            [only] => return Ok(only),
            [first, second, ..] if !typed.is_empty() => Some(format!("{first} or {second}")),
            _ => nearest(text, names.iter().map(String::as_str)).map(str::to_owned),
        };
        Err(Unreadable::Skill(text.trim().to_owned(), near.unwrap_or("one such as Athletics or Stealth".to_owned())))
    }
}

impl Test {
    pub fn ability(self) -> Save {
        match self {
            Test::Skill(skill) => skill.ability(),
            Test::Check(ability) | Test::Save(ability) => ability,
        }
    }

    pub fn is_a_check(self) -> bool {
        !matches!(self, Test::Save(_))
    }
}

impl FromStr for Test {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Test, Unreadable> {
        let text = key(text);
        let ability = |word: &str| word.parse().ok().filter(|ability| Save::ABILITIES.contains(ability));
        let (name, make): (_, fn(Save) -> Test) = match text.strip_suffix(" save") {
            Some(name) => (name, Test::Save),
            None => (text.trim_end_matches(" check"), Test::Check),
        };
        ability(name).map(make).map_or_else(|| Skill::read(name).map(Test::Skill), Ok)
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Test::Skill(skill) => write!(f, "{skill}"),
            Test::Check(ability) => write!(f, "{ability} check"),
            Test::Save(ability) => write!(f, "{ability} save"),
        }
    }
}
