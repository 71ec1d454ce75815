//! What a blow is made of, and what that lets it through: silver, cold iron, magic, an alignment, an edge.

use std::{fmt, str::FromStr, sync::LazyLock};

use itertools::Itertools;
use serde_with::DeserializeFromStr;
use strum::{Display, EnumString};

use crate::{
    dice::{DamageType, Expr},
    engine::Attempt,
    games::{Stat, Tag, named},
    lists::{Lean, ListMap},
    model::{
        Action, Combatant, FeatureId,
        effect::{RuleKind, Topics},
        key,
    },
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Material {
    #[strum(to_string = "magic", serialize = "magical")]
    Magic,
    Epic,
    #[strum(to_string = "silver", serialize = "silvered")]
    Silver,
    Adamantine,
    #[strum(to_string = "cold iron")]
    ColdIron,
    #[strum(to_string = "ghost touch")]
    GhostTouch,
    Good,
    Evil,
    #[strum(to_string = "lawful", serialize = "law")]
    Lawful,
    #[strum(to_string = "chaotic", serialize = "chaos")]
    Chaotic,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, DeserializeFromStr)]
pub enum Quality {
    Material(Material),
    Damage(DamageType),
}

/// `cold iron and good`, `fire or acid`, or a dash for nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Qualities {
    listed: Vec<Quality>,
    needs_all: bool,
}

/// A stat that names qualities.
#[derive(Debug, Clone, PartialEq)]
pub enum Bypass {
    /// `dr 10/silver`.
    Reduction(u32, Qualities),
    /// What regeneration can't undo.
    WoundedBy(Qualities),
    /// What all its attacks count as.
    StrikesAs(Qualities),
}

/// The lowest enhancement bonus that makes a weapon epic.
const EPIC: u32 = 6;

static WEAPON_WORDS: LazyLock<ListMap<String, Vec<Quality>>> = LazyLock::new(|| crate::data::WEAPONS_35.parse());

impl Qualities {
    fn all(listed: Vec<Quality>) -> Qualities {
        Qualities { needs_all: listed.len() > 1, listed }
    }

    pub fn any(listed: Vec<Quality>) -> Qualities {
        Qualities { listed, needs_all: false }
    }

    /// In “fire and acid”, either will do.
    fn loosened(self) -> Qualities {
        let are_damage = self.iter().all(|it| matches!(it, Quality::Damage(_)));
        if are_damage { Qualities::any(self.listed) } else { self }
    }

    pub fn iter(&self) -> impl Iterator<Item = Quality> {
        self.listed.iter().copied()
    }

    pub fn are_among(&self, blow: &[Quality]) -> bool {
        let has = |wanted: Quality| blow.iter().any(|own| own.is(wanted));
        if self.needs_all { self.iter().all(has) } else { self.iter().any(has) }
    }
}

impl Material {
    /// The feature that creatures of this alignment have, if it is one.
    pub fn feature(self) -> Option<FeatureId> {
        match self {
            Material::Good => Some(named!(FeatureId, "Good")),
            Material::Evil => Some(named!(FeatureId, "Evil")),
            Material::Lawful => Some(named!(FeatureId, "Lawful")),
            Material::Chaotic => Some(named!(FeatureId, "Chaotic")),
            _ => None,
        }
    }
}

impl Quality {
    pub const MAGIC: Quality = Quality::Material(Material::Magic);

    fn is(self, other: Quality) -> bool {
        match (self, other) {
            (Quality::Damage(own), Quality::Damage(other)) => own.is(other),
            _ => self == other,
        }
    }

    /// What the words in a weapon's name say of it. Its usual type of damage is the first.
    pub fn of_name(name: &str) -> Vec<Quality> {
        let name = key(name).replace('+', " +").replace(|c: char| !c.is_alphanumeric() && c != '+', " ");
        let words = name.split_whitespace().gather();
        let pairs = words.windows(2).map(|pair| pair.join(" "));
        let listed = |word: String| WEAPON_WORDS.get(&word).or_else(|| WEAPON_WORDS.get(word.strip_suffix('s')?));
        let named = pairs.chain(words.iter().rev().map(ToString::to_string)).filter_map(listed).flatten().copied();
        let plus = words.iter().find_map(|word| word.strip_prefix('+')?.parse().ok()).unwrap_or(0);
        let enhanced = [(1, Material::Magic), (EPIC, Material::Epic)].into_iter().filter(|(least, _)| plus >= *least);
        named.chain(enhanced.map(|(_, material)| Quality::Material(material))).gather()
    }

    /// All that an action counts as in someone's hands, but for the energy that it deals.
    pub fn of_blow(action: &Action, actor: Option<&Combatant>) -> Vec<Quality> {
        let lent = actor.into_iter().filter(|_| !action.is_spell()).flat_map(Bypass::of).filter_map(|own| match own {
            Bypass::StrikesAs(qualities) => Some(qualities),
            _ => None,
        });
        let tagged = action.tags.iter().filter_map(|tag| if let Tag::CountsAs(it) = tag { Some(it) } else { None });
        let edges = action.damage.iter().flat_map(Expr::types).filter(|kind| kind.is_physical()).map(Quality::Damage);
        let named = if action.is_spell() { &[] } else { action.qualities_by_name() }.iter().copied();
        lent.chain(tagged).flat_map(Qualities::iter).chain(edges).chain(named).gather()
    }

    pub fn of_attempt(attempt: &Attempt) -> Vec<Quality> {
        let mut blow = Quality::of_blow(attempt.action, attempt.actor);
        blow.extend(attempt.source().magical.then_some(Quality::MAGIC));
        blow
    }
}

impl Bypass {
    /// Those on a creature's sheet, and those that its effects give it.
    pub fn of(creature: &Combatant) -> impl Iterator<Item = &Bypass> {
        let rules = creature.in_force_about(Topics::DEFENCES).flat_map(|it| it.effect.rules.iter());
        let given = rules.filter_map(|rule| if let RuleKind::Stat(stat) = &rule.kind { Some(stat) } else { None });
        let stats = creature.sheet.traits.stats().chain(given);
        stats.filter_map(|stat| if let Stat::Bypass(bypass) = stat { Some(bypass) } else { None }).stepwise()
    }

    /// The best damage reduction that a blow doesn't overcome.
    pub fn reduction(target: &Combatant, blow: impl Fn() -> Vec<Quality>) -> Option<u32> {
        let holding = Bypass::of(target).filter_map(|own| match own {
            Bypass::Reduction(points, unless) if !unless.are_among(&blow()) => Some(*points),
            _ => None,
        });
        holding.max()
    }

    pub fn name(&self) -> &'static str {
        match self {
            Bypass::Reduction(..) => "dr",
            Bypass::WoundedBy(_) => "wounded by",
            Bypass::StrikesAs(_) => "strikes as",
        }
    }

    pub fn value(&self) -> String {
        match self {
            Bypass::Reduction(points, unless) => format!("{points}/{unless}"),
            Bypass::WoundedBy(qualities) | Bypass::StrikesAs(qualities) => qualities.to_string(),
        }
    }

    /// None if the text doesn't begin as one of these does.
    pub fn read(text: &str) -> Option<Result<Bypass, String>> {
        let after = |lead: &str| text.strip_prefix(lead).filter(|rest| rest.starts_with([' ', ':']));
        let after = |lead: &str| after(lead).map(|rest| rest.trim_start_matches([' ', ':']));
        let reduction =
            |value: &str| match value.split_once('/').map(|(points, unless)| (points.trim().parse(), unless)) {
                Some((Ok(points @ 1..=99), unless)) => Ok(Bypass::Reduction(points, unless.parse()?)),
                _ => Err(format!(
                    "“{text}” is not a damage reduction. Write dr 10/silver, or dr 5/- if nothing overcomes it."
                )),
            };
        (after("dr").or_else(|| after("damage reduction")).map(reduction))
            .or_else(|| {
                after("wounded by").map(|rest| rest.parse().map(|it: Qualities| Bypass::WoundedBy(it.loosened())))
            })
            .or_else(|| after("strikes as").map(|rest| rest.parse().map(Bypass::StrikesAs)))
    }
}

impl FromStr for Quality {
    type Err = String;

    fn from_str(text: &str) -> Result<Quality, String> {
        let word = key(text);
        let quality = word.parse().ok().map(Quality::Material).or(DamageType::named(&word).map(Quality::Damage));
        quality.ok_or_else(|| {
            format!(
                "“{:.40}” is nothing that a weapon can be. Use one such as magic, silver, cold iron, good or slashing.",
                text.trim()
            )
        })
    }
}

impl FromStr for Qualities {
    type Err = String;

    fn from_str(text: &str) -> Result<Qualities, String> {
        let listed = |word: &str| text.split(word).map(str::parse).try_collect();
        match text.trim() {
            "-" | "–" | "—" | "nothing" | "none" => Ok(Qualities::default()),
            text if text.contains(" or ") => listed(" or ").map(Qualities::any),
            _ => listed(" and ").map(Qualities::all),
        }
    }
}

impl fmt::Display for Quality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Quality::Material(material) => write!(f, "{material}"),
            Quality::Damage(kind) => write!(f, "{kind}"),
        }
    }
}

impl fmt::Display for Qualities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.listed[..] {
            [] => f.write_str("-"),
            _ => write!(f, "{}", self.iter().format(if self.needs_all { " and " } else { " or " })),
        }
    }
}
