//! The traits that carry a value: `slots 4/3/2`, `gnosis 3`, `psyche good`.

use std::fmt;

use itertools::Itertools;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString};

use crate::{
    games::{
        adnd::Rate,
        classic::HitDice,
        dnd35::{Bypass, Class},
        marvel::PowerRank,
    },
    lists::Lean,
};

#[derive(Debug, Clone, PartialEq)]
pub enum Stat {
    Number(StatName, i32),
    /// By spell level, from 1.
    Slots(Vec<u8>),
    HitDice(HitDice),
    Bypass(Bypass),
    CastsAs(Class),
    /// The five numbers that AD&D's saves must reach.
    Saves([i32; 5]),
    Rate(Rate),
    /// Mage's general and ballistic ratings.
    Armor([i32; 2]),
    School(String),
    WeakTo(String),
    Ranked(StatName, PowerRank),
    /// A caster's rank in the spell of this name.
    SpellRank(String, PowerRank),
    /// As it was typed. A game may know it under another spelling; in play it does nothing.
    Unknown(String, String),
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, strum::IntoStaticStr, SerializeDisplay, DeserializeFromStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum StatName {
    Modifier,
    #[strum(to_string = "caster level")]
    CasterLevel,

    // 3.5.
    #[strum(to_string = "sr")]
    SpellResistance,
    #[strum(to_string = "touch")]
    TouchAc,
    #[strum(to_string = "flat-footed")]
    FlatFootedAc,
    #[strum(to_string = "armor bonus")]
    ArmorBonus,
    #[strum(to_string = "shield bonus")]
    ShieldBonus,
    #[strum(to_string = "deflection bonus")]
    DeflectionBonus,
    #[strum(to_string = "cha")]
    Charisma,
    #[strum(to_string = "turning level")]
    TurningLevel,
    #[strum(to_string = "turn resistance")]
    TurnResistance,

    // AD&D.
    Warrior,
    Priest,
    Wizard,
    Rogue,
    Bard,
    Thac0,
    Morale,
    #[strum(to_string = "mr")]
    MagicResistance,
    #[strum(to_string = "dexterity bonus")]
    DexterityBonus,
    Shield,
    Protection,
    #[strum(to_string = "needs plus")]
    NeedsPlus,
    #[strum(to_string = "turned as")]
    TurnedAs,

    // Mage.
    Gnosis,
    Death,
    Fate,
    Forces,
    Life,
    Matter,
    Mind,
    Prime,
    Space,
    Spirit,
    Time,
    Stamina,
    Resolve,
    Composure,
    Strength,
    Dexterity,
    Wits,
    Brawl,
    Weaponry,
    Firearms,
    Defense,
    Size,
    Intelligence,
    Presence,
    Manipulation,
    Academics,
    Computer,
    Crafts,
    Investigation,
    Medicine,
    Occult,
    Politics,
    Science,
    Athletics,
    Drive,
    Larceny,
    Stealth,
    Survival,
    #[strum(to_string = "animal ken")]
    AnimalKen,
    Empathy,
    Expression,
    Intimidation,
    Persuasion,
    Socialize,
    Streetwise,
    Subterfuge,

    // Marvel, with Strength.
    Fighting,
    Agility,
    Endurance,
    Reason,
    Intuition,
    Psyche,
    Magic,
    Height,
    Karma,
    #[strum(to_string = "body armor")]
    BodyArmor,
    #[strum(to_string = "force field")]
    ForceField,
}

impl StatName {
    /// `Animal Ken`.
    pub fn title(self) -> String {
        crate::games::vocabulary::title_case(&self.to_string())
    }
}

impl Stat {
    /// With these, “resistance” names a number and no defence, as in `spell resistance 18`.
    pub const RESISTANCES: [&str; 4] = ["legendary", "spell", "magic", "turn"];

    /// A sheet is read before its game is known, so this goes by the name and the form of the value.
    pub fn read(name: &str, value: &str) -> Stat {
        fn list<T: std::str::FromStr>(value: &str) -> Option<Vec<T>> {
            value.split('/').map(|item| item.parse().ok()).collect()
        }
        let small = || list::<u8>(value).map(|numbers| numbers.into_iter().map(i32::from));
        let special = match name {
            "slots" => list(value).map(Stat::Slots),
            "hd" => value.parse().ok().map(Stat::HitDice),
            "attacks" => value.parse().ok().map(Stat::Rate),
            "saves" => small().and_then(Itertools::collect_array).map(Stat::Saves),
            "armor" => small().and_then(Itertools::collect_array).map(Stat::Armor),
            "school" => Some(Stat::School(value.to_owned())),
            "casts as" => value.parse().ok().map(Stat::CastsAs),
            "weak to" => Some(Stat::WeakTo(value.to_owned())),
            _ => None,
        };
        special.unwrap_or_else(|| match (name.parse(), value.parse::<i32>(), value.parse()) {
            (Ok(name), Ok(number @ -99_999..=99_999), _) => Stat::Number(name, number),
            (Ok(name), Err(_), Ok(rank)) => Stat::Ranked(name, rank),
            (Err(_), Err(_), Ok(rank)) => Stat::SpellRank(name.to_owned(), rank),
            _ => Stat::Unknown(name.to_owned(), value.to_owned()),
        })
    }

    pub fn name(&self) -> &str {
        match self {
            Stat::Number(name, _) | Stat::Ranked(name, _) => name.into(),
            Stat::Slots(_) => "slots",
            Stat::HitDice(_) => "hd",
            Stat::Bypass(it) => it.name(),
            Stat::CastsAs(_) => "casts as",
            Stat::Saves(_) => "saves",
            Stat::Rate(_) => "attacks",
            Stat::Armor(_) => "armor",
            Stat::School(_) => "school",
            Stat::WeakTo(_) => "weak to",
            Stat::SpellRank(name, _) | Stat::Unknown(name, _) => name,
        }
    }

    /// One word, but for a [`Bypass`], as that is how it is told from the name.
    pub fn value(&self) -> String {
        match self {
            Stat::Number(_, number) => number.to_string(),
            Stat::Slots(slots) => slots.iter().joined("/"),
            Stat::HitDice(dice) => dice.to_string(),
            Stat::Bypass(it) => it.value(),
            Stat::CastsAs(class) => class.to_string(),
            Stat::Rate(rate) => rate.to_string(),
            Stat::Saves(numbers) => numbers.iter().joined("/"),
            Stat::Armor(ratings) => ratings.iter().joined("/"),
            Stat::Ranked(_, rank) | Stat::SpellRank(_, rank) => rank.to_string().to_lowercase().replace(' ', "-"),
            Stat::School(word) | Stat::WeakTo(word) | Stat::Unknown(_, word) => word.clone(),
        }
    }
}

impl fmt::Display for Stat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name(), self.value())
    }
}
