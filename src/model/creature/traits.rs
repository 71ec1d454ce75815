//! What is special about a creature: `evasion, resist fire, slots 4/3/2`.

use std::{fmt, str::FromStr};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumIter, EnumString};

use crate::{
    dice::DamageType,
    games::{Bypass, Stat, StatName},
    lists::Lean,
    model::{Condition, Feature, Unreadable},
};

/// A creature's traits, with at most one of each sort.
#[derive(Debug, Clone, Default, PartialEq, SerializeDisplay, DeserializeFromStr)]
pub struct Traits(Vec<Trait>);

#[derive(Debug, Clone, PartialEq)]
pub enum Trait {
    Defence(Defence),
    /// Immunity to a condition.
    Proof(Condition),
    Feature(Feature),
    Kind(CreatureType),
    /// A value that a game reads, such as `gnosis 3`.
    Stat(Stat),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Defence {
    pub guard: Guard,
    pub against: Against,
    /// Whether it holds only against magic, or only against what is not.
    pub magical: Option<bool>,
    /// For games in which resistance takes off a number.
    pub points: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Guard {
    Resist,
    Immune,
    Vulnerable,
    /// It heals by the damage.
    Absorb,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Against {
    Type(DamageType),
    Spells,
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum CreatureType {
    Aberration,
    Beast,
    Celestial,
    Construct,
    Dragon,
    Elemental,
    Fey,
    Fiend,
    Giant,
    Humanoid,
    Monstrosity,
    Ooze,
    Plant,
    Undead,
}

impl Defence {
    pub fn covers(&self, kind: Option<DamageType>, magical: bool, spell: bool) -> bool {
        self.magical.is_none_or(|only| only == magical)
            && match self.against {
                Against::Type(guarded) => kind.is_some_and(|kind| kind.is(guarded)),
                Against::Spells => spell,
                Against::All => true,
            }
    }
}

impl Traits {
    pub fn iter(&self) -> impl Iterator<Item = &Trait> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn features(&self) -> impl Iterator<Item = Feature> {
        self.iter().filter_map(|t| if let Trait::Feature(feature) = t { Some(*feature) } else { None })
    }

    pub fn is_proof_against(&self, condition: &Condition) -> bool {
        self.iter().any(|t| matches!(t, Trait::Proof(proof) if proof == condition))
    }

    pub fn kinds(&self) -> impl Iterator<Item = CreatureType> {
        self.iter().filter_map(|t| if let Trait::Kind(kind) = t { Some(*kind) } else { None })
    }

    pub fn is(&self, kind: CreatureType) -> bool {
        self.0.contains(&Trait::Kind(kind))
    }

    pub fn stats(&self) -> impl Iterator<Item = &Stat> {
        self.iter().filter_map(|t| if let Trait::Stat(stat) = t { Some(stat) } else { None }).stepwise()
    }

    pub fn number(&self, wanted: StatName) -> Option<i32> {
        self.stats().find_map(|stat| match stat {
            Stat::Number(name, number) if *name == wanted => Some(*number),
            _ => None,
        })
    }

    /// Returns the stat's new number, if there is such a stat.
    pub fn add_to(&mut self, name: StatName, added: i32) -> Option<u32> {
        let number = self.number(name)?.saturating_add(added).max(0);
        self.insert(Trait::Stat(Stat::Number(name, number)));
        Some(number.unsigned_abs())
    }

    /// By spell level from 1, if the sheet counts them.
    pub fn slots(&self) -> Option<&[u8]> {
        self.stats().find_map(|stat| if let Stat::Slots(slots) = stat { Some(&slots[..]) } else { None })
    }

    pub fn defences(&self) -> impl Iterator<Item = Defence> {
        self.iter().filter_map(|t| if let Trait::Defence(defence) = t { Some(*defence) } else { None }).stepwise()
    }

    /// Adds a trait, in place of any other of its sort.
    pub fn insert(&mut self, new: Trait) {
        match self.0.iter_mut().find(|old| old.sort() == new.sort()) {
            Some(old) => *old = new,
            None => self.0.push(new),
        }
    }

    /// Takes away the trait that `words` names, with or without its value.
    pub fn remove(&mut self, words: &str) -> bool {
        let sort = words.parse::<Trait>().map(|t| t.sort()).ok();
        let before = self.0.len();
        self.0.retain(|t| t.sort() != words && Some(t.sort()) != sort);
        self.0.len() < before
    }

    /// Cuts a list into items, spelling out `resist fire, cold and acid`.
    pub fn split(text: &str) -> Vec<String> {
        // In `dr 10/cold iron and good`, the “and” is part of the value.
        let parted =
            |item: &str| if Bypass::read(item.trim()).is_some() { item.to_owned() } else { item.replace(" and ", ",") };
        let text = text.to_lowercase().split([',', ';', '\n']).map(parted).joined(",");
        let mut items: Vec<String> = Vec::new();
        for item in text.split(',').map(|item| item.split_whitespace().joined(" ")) {
            if let Some(last) =
                items.last_mut().filter(|last| last.starts_with("wounded by ") && DamageType::named(&item).is_some())
            {
                *last += &format!(" or {item}");
                continue;
            }
            let carried =
                items.last().and_then(|last| last.rsplit_once(' ')).filter(|_| DamageType::named(&item).is_some());
            match carried {
                Some((lead, _)) => items.push(format!("{lead} {item}")),
                None if item.is_empty() => {}
                None => items.push(item),
            }
        }
        items
    }
}

impl Trait {
    /// The trait without its value.
    fn sort(&self) -> String {
        match self {
            Trait::Defence(defence) => Trait::Defence(Defence { points: None, ..*defence }).to_string(),
            Trait::Stat(stat) => stat.name().to_owned(),
            Trait::Feature(feature) => feature.id.to_string(),
            other => other.to_string(),
        }
    }

    fn defence(text: &str) -> Option<Result<Trait, Unreadable>> {
        let (mut guard, mut magical, mut points, mut rest) = (None, None, None, Vec::new());
        for word in text.split(' ') {
            match word {
                "resist" | "resists" | "resistant" | "resistance" => guard = Some(Guard::Resist),
                "immune" | "immunity" => guard = Some(Guard::Immune),
                "vulnerable" | "vulnerability" => guard = Some(Guard::Vulnerable),
                "absorb" | "absorbs" => guard = Some(Guard::Absorb),
                "nonmagical" | "non-magical" => magical = Some(false),
                "magical" => magical = Some(true),
                "to" | "damage" => {}
                _ if Stat::RESISTANCES.contains(&word) => return None,
                _ => match word.parse::<u16>() {
                    Ok(number) => points = Some(number.into()),
                    Err(_) => rest.push(word),
                },
            }
        }
        let (guard, rest) = (guard?, rest.join(" "));
        let against = match (rest.as_str(), DamageType::named(&rest), rest.parse::<Condition>()) {
            ("spells", ..) => Against::Spells,
            ("all", ..) => Against::All,
            (_, Some(kind), _) => Against::Type(kind),
            (_, _, Ok(condition)) if guard == Guard::Immune && !condition.is_label() => {
                return Some(Ok(Trait::Proof(condition)));
            }
            _ => return Some(Err(Unreadable::Defence(if rest.is_empty() { text.to_owned() } else { rest }))),
        };
        Some(Ok(Trait::Defence(Defence { guard, against, magical, points })))
    }
}

impl FromStr for Trait {
    type Err = Unreadable;

    /// Reads one item of [`Traits::split`].
    fn from_str(text: &str) -> Result<Self, Unreadable> {
        if let Some(Ok(bypass)) = Bypass::read(text) {
            return Ok(Trait::Stat(Stat::Bypass(bypass)));
        }
        let stat = || {
            let (name, value) = text.rsplit_once(' ').ok_or_else(|| Unreadable::Trait(text.to_owned()))?;
            Ok(Trait::Stat(Stat::read(name.trim_end_matches(':'), value)))
        };
        let word = text.parse().map(Trait::Feature).or_else(|_| text.parse().map(Trait::Kind));
        word.or_else(|_| Self::defence(text).unwrap_or_else(stat))
    }
}

impl fmt::Display for Trait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Trait::Defence(Defence { guard, against, magical, points }) => {
                let source = magical.map_or("", |magical| if magical { "magical " } else { "nonmagical " });
                match against {
                    Against::Type(kind) => write!(f, "{guard} {source}{kind}")?,
                    Against::Spells => write!(f, "{guard} spells")?,
                    Against::All => write!(f, "{guard} {source}all")?,
                }
                points.map_or(Ok(()), |points| write!(f, " {points}"))
            }
            Trait::Proof(condition) => write!(f, "immune {condition}"),
            Trait::Feature(feature) => write!(f, "{feature}"),
            Trait::Kind(kind) => write!(f, "{kind}"),
            Trait::Stat(stat) => write!(f, "{stat}"),
        }
    }
}

impl FromStr for Traits {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Self, Unreadable> {
        Self::split(text).iter().map(|item| item.parse()).try_collect().map(Traits)
    }
}

impl fmt::Display for Traits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.iter().format(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn traits_as_people_type_them() {
        for (typed, read) in [
            ("Evasion, SCULPT", "evasion, sculpt spells"),
            ("resistance to fire, cold and acid", "resist fire, resist cold, resist acid"),
            ("poison immunity; immune paralysed", "immune poison, immune paralyzed"),
            ("resist non-magical slashing,piercing", "resist nonmagical slashing, resist nonmagical piercing"),
            ("magic resistance, legendary resistance 3,", "magic resistance, legendary resistance 3"),
            ("resist fire 10, undead", "resist fire 10, undead"),
        ] {
            assert_eq!(typed.parse::<Traits>().unwrap().to_string(), read);
        }
        assert_eq!("resist fier".parse::<Traits>(), Err(Unreadable::Defence("fier".into())));
        assert_eq!("sneaky".parse::<Traits>(), Err(Unreadable::Trait("sneaky".into())));
    }

    #[test]
    fn a_new_value_replaces_the_old() {
        let mut traits: Traits = "slots 2, evasion".parse().unwrap();
        traits.insert("slots 4/2".parse().unwrap());
        assert_eq!(traits.to_string(), "slots 4/2, evasion");
        assert!(traits.remove("slots") && !traits.remove("slots"));
    }
}
