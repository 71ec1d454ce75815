//! The classes, species and gear of one edition, as `data/` has them.

use itertools::Itertools;
use serde::Deserialize;

use crate::{
    data::GameId,
    dice::Expr,
    engine::HeroWords,
    lists::{Lean, ListMap},
    model::{
        ArmorWeight, ClassLevel, FeatureId, Refusal, Save, Size, Skill, Trait, Traits, WeaponProperty, key, nearest,
    },
};

#[derive(Default)]
pub struct Tables {
    pub edition: GameId,
    pub classes: Vec<Class>,
    /// Stands for a class that the books here don't have. It brings nothing.
    pub other_class: Class,
    pub species: ListMap<String, Species>,
    pub weapons: ListMap<String, Weapon>,
    pub armor: ListMap<String, Armor>,
}

/// The same files have features and conditions, which the effect table reads.
#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    class: Option<Class>,
    species: ListMap<String, Species>,
    weapons: ListMap<String, Weapon>,
    armor: ListMap<String, Armor>,
}

/// What comes at each level.
pub type ByLevel<T> = ListMap<u8, T>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Class {
    pub name: String,
    pub hit_die: u8,
    pub saves: Vec<Save>,
    pub weapons: Vec<String>,
    pub casting: Option<Casting>,
    /// Best first.
    pub abilities: Vec<Save>,
    pub improvements: Vec<u8>,
    pub skills: Vec<Skill>,
    pub expertise: ByLevel<usize>,
    pub gear: String,
    pub features: ByLevel<Traits>,
    pub subclass: Subclass,
    pub choices: Vec<Choice>,
    pub spells: ByLevel<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Subclass {
    pub name: String,
    pub also: Vec<String>,
    pub features: ByLevel<Traits>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Casting {
    pub ability: Save,
    pub slots: Progression,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Progression {
    Full,
    Half,
    #[serde(rename = "half up")]
    HalfUp,
    Pact,
}

#[serde_with::serde_as]
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub level: u8,
    pub pick: usize,
    #[serde_as(as = "Vec<serde_with::DisplayFromStr>")]
    pub from: Vec<Trait>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Species {
    pub also: Vec<String>,
    pub size: Option<Size>,
    pub speed: u32,
    pub bonus: ListMap<Save, u8>,
    pub skills: Vec<Skill>,
    pub weapons: Vec<String>,
    pub features: ByLevel<Traits>,
    pub choices: Vec<Choice>,
    pub spells: ByLevel<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    #[serde(default)]
    pub also: Vec<String>,
    #[serde(default)]
    pub martial: bool,
    pub damage: Expr,
    pub versatile: Option<Expr>,
    #[serde(default)]
    pub properties: Vec<WeaponProperty>,
    pub range: Option<(u32, u32)>,
    pub mastery: Option<FeatureId>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Armor {
    #[serde(default)]
    pub also: Vec<String>,
    pub weight: ArmorWeight,
    pub ac: i32,
    #[serde(default)]
    pub noisy: bool,
}

impl Subclass {
    pub fn is_called(&self, wanted: &str) -> bool {
        [&self.name].into_iter().chain(&self.also).any(|name| key(name) == wanted)
    }
}

impl Tables {
    pub fn read(edition: GameId) -> Tables {
        let mut tables = Tables { edition, ..Tables::default() };
        for file in edition.hero_files().iter().map(|file| file.parse::<File>()) {
            tables.classes.extend(file.class);
            tables.species.extend(file.species);
            tables.weapons.extend(file.weapons);
            tables.armor.extend(file.armor);
        }
        tables
    }

    pub fn words(&self) -> HeroWords {
        HeroWords {
            classes: self.classes.iter().map(|class| class.name.clone()).collect(),
            species: self.species.keys().cloned().collect(),
            gear: self.armor.keys().chain(self.weapons.keys()).cloned().gather(),
        }
    }

    /// Reads `fighter`, `champion`, `wiz` or `battle master fighter`, and gives the class its usual name.
    pub fn class(&self, typed: &mut ClassLevel) -> Result<&Class, Refusal> {
        let text = key(&typed.name.replace(['(', ')'], " "));

        let named = |word: &str| {
            self.classes.iter().filter(|class| word.len() >= 3 && key(&class.name).starts_with(word)).exactly_one().ok()
        };
        let whole =
            text.split(' ').find_map(|word| Some((self.classes.iter().find(|class| key(&class.name) == word)?, word)));
        let by_subclass =
            || self.classes.iter().find(|class| class.subclass.is_called(&text)).map(|class| (class, &*text));
        let Some((class, word)) = whole.or_else(by_subclass).or_else(|| Some((named(&text)?, &*text))) else {
            return Err(unknown("class", &typed.name, self.classes.iter().map(|class| &*class.name)));
        };
        let rest = key(&text.replacen(word, "", 1));
        let other = Some(rest).filter(|rest| !rest.is_empty() && !class.subclass.is_called(rest));
        *typed = ClassLevel {
            name: class.name.clone(),
            hit_die: class.hit_die,
            other_subclass: typed.other_subclass.take().or(other),
            ..*typed
        };
        Ok(class)
    }

    pub fn species(&self, typed: &str) -> Result<(&str, &Species), Refusal> {
        find(&self.species, typed, |it| &it.also)
            .ok_or_else(|| unknown("species", typed, self.species.keys().map(String::as_str)))
    }
}

/// By its name or another spelling, in the singular or the plural.
pub fn find<'a, T>(
    table: &'a ListMap<String, T>,
    typed: &str,
    also: fn(&T) -> &Vec<String>,
) -> Option<(&'a str, &'a T)> {
    let called = |wanted: &str| {
        let by_name = table.iter().find(|(name, _)| key(name) == wanted);
        by_name.or_else(|| table.iter().find(|(_, entry)| also(entry).iter().any(|name| key(name) == wanted)))
    };
    let typed = key(typed);
    called(&typed).or_else(|| called(typed.strip_suffix('s')?)).map(|(name, entry)| (&**name, entry))
}

fn unknown<'a>(what: &str, typed: &str, names: impl Iterator<Item = &'a str> + Clone) -> Refusal {
    let hint = match nearest(typed, names.clone()) {
        Some(near) => format!("Did you mean {near}?"),
        None => format!(
            "Use one of: {}. For another, leave it out and give its features with /feature define.",
            names.take(14).joined(", ")
        ),
    };
    Refusal::Because(format!("“{}” is no {what} of the SRD. {hint}", typed.trim()))
}
