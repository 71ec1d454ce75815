//! The closed list of things that a rule can depend on.

use std::{fmt, str::FromStr};

use itertools::Itertools;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{AsRefStr, EnumIter, IntoEnumIterator};

use super::{Condition, State, Title, UnreadableRule};
use crate::{
    dice::DamageType,
    games::Descriptor,
    lists::Lean,
    model::{Combatant, School, WeaponProperty},
};

/// `weapon, finesse or ranged, not disadvantage`: every clause must hold.
#[derive(Debug, Clone, Default, PartialEq, SerializeDisplay, DeserializeFromStr)]
pub struct Filters(Vec<Clause>);

#[derive(Debug, Clone, PartialEq)]
struct Clause {
    negated: bool,
    any_of: Vec<Filter>,
}

#[derive(Debug, Clone, PartialEq, AsRefStr, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Filter {
    // What is being used.
    Attack,
    Melee,
    Ranged,
    Weapon,
    Strength,
    Spell,
    Cantrip,
    Magical,
    Area,
    Fear,
    Healing,
    Skill,
    #[strum(disabled)]
    WeaponIs(WeaponProperty),
    #[strum(disabled)]
    SpellLevelAtMost(u8),
    SlotAtMost(u8),
    #[strum(disabled)]
    School(School),
    #[strum(disabled)]
    With(Title),
    #[strum(disabled)]
    Against(Condition),
    #[strum(disabled)]
    Damage(DamageType),
    #[strum(disabled)]
    Descriptor(Descriptor),

    // How the roll went.
    Advantage,
    Disadvantage,
    Critical,
    Proficient,
    Opportunity,
    #[strum(disabled)]
    DamageAtMost(u32),

    // Whoever has the effect.
    #[strum(disabled)]
    Own(State),
    #[strum(serialize = "its turn")]
    ItsTurn,
    #[strum(serialize = "first round")]
    FirstRound,
    #[strum(disabled)]
    GivenAtLeast(i32),
    #[strum(disabled)]
    LevelAtLeast(u32),
    Grappling,
    /// It holds somebody, but not the other creature. Those who are inside it, or down, don't count.
    #[strum(serialize = "grappling another")]
    GrapplingAnother,
    /// Somebody is inside it.
    Full,
    #[strum(serialize = "with an ally")]
    WithAnAlly,
    /// It is judged for an ally, and not for its owner.
    #[strum(serialize = "for another")]
    ForAnother,

    // The other creature in the roll.
    #[strum(disabled)]
    Other(State),
    #[strum(disabled)]
    OtherHasFromIt(Condition),
    #[strum(serialize = "other is an enemy")]
    Enemy,
    #[strum(serialize = "other is an ally")]
    Ally,
    #[strum(serialize = "other is yet to act")]
    YetToAct,
    #[strum(serialize = "other is at most one size larger")]
    NotMuchLarger,
    #[strum(serialize = "on another")]
    OnAnother,
    Adjacent,
    #[strum(serialize = "from its source")]
    FromSource,
    #[strum(serialize = "ally beside target")]
    AllyBesideTarget,
}

impl Filters {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Filter> {
        self.0.iter().flat_map(|clause| &clause.any_of).stepwise()
    }

    pub fn hold(&self, holds: impl Fn(&Filter) -> bool) -> bool {
        self.0.iter().all(|clause| clause.any_of.iter().any(&holds) != clause.negated)
    }

    /// Whether they could hold, going by the other creature's state alone.
    pub fn hold_of_other(&self, other: &Combatant) -> bool {
        let is_about_it = self.iter().all(|filter| matches!(filter, Filter::Other(_)));
        !is_about_it || self.hold(|filter| matches!(filter, Filter::Other(state) if state.holds(other)))
    }

    /// For filters that ask only about their owner's state.
    pub fn hold_for(&self, owner: &Combatant) -> bool {
        self.hold(|filter| matches!(filter, Filter::Own(state) if state.holds(owner)))
    }
}

impl Filter {
    /// Whether it asks about an action or a roll, which not every moment has.
    pub(super) fn needs_a_roll(&self) -> bool {
        use Filter::*;
        let is_about_other = matches!(
            self,
            Other(_) | OtherHasFromIt(_) | Enemy | Ally | YetToAct | NotMuchLarger | FromSource | GrapplingAnother
        );
        !is_about_other
            && !matches!(
                self,
                Own(_)
                    | ItsTurn
                    | FirstRound
                    | GivenAtLeast(_)
                    | LevelAtLeast(_)
                    | Grappling
                    | Full
                    | WithAnAlly
                    | ForAnother
            )
    }

    fn read(text: &str) -> Option<Filter> {
        let after = |lead: &str| text.strip_prefix(lead);
        let weapon = || WeaponProperty::iter().find(|property| property.to_string() == text.replace(' ', "-"));
        Filter::iter()
            .find(|filter| filter.as_ref() == text)
            .or_else(|| text.parse().ok().map(Filter::Own))
            .or_else(|| weapon().map(Filter::WeaponIs))
            .or_else(|| text.parse().ok().map(Filter::School))
            .or_else(|| DamageType::named(text.strip_suffix(" damage")?).map(Filter::Damage))
            .or_else(|| text.strip_suffix(" effect")?.parse().ok().map(Filter::Descriptor))
            .or_else(|| after("spell level at most ")?.parse().ok().map(Filter::SpellLevelAtMost))
            .or_else(|| after("slot at most ")?.parse().ok().map(Filter::SlotAtMost))
            .or_else(|| after("damage at most ")?.parse().ok().map(Filter::DamageAtMost))
            .or_else(|| after("n at least ")?.parse().ok().map(Filter::GivenAtLeast))
            .or_else(|| after("level at least ")?.parse().ok().map(Filter::LevelAtLeast))
            .or_else(|| after("with ")?.parse().ok().map(Filter::With))
            .or_else(|| Condition::known(after("against ")?).map(Filter::Against))
            .or_else(|| after("other is ")?.parse().ok().map(Filter::Other))
            .or_else(|| Condition::known(after("other is ")?.strip_suffix(" by it")?).map(Filter::OtherHasFromIt))
    }
}

impl FromStr for Clause {
    type Err = UnreadableRule;

    fn from_str(text: &str) -> Result<Clause, UnreadableRule> {
        let text = text.replacen("other is not ", "not other is ", 1);
        let (negated, text) = text.strip_prefix("not ").map_or((false, &*text), |rest| (true, rest));
        let mut is_about_other = false;
        let filter = |text: &str| {
            // In `other is undead or fiend`, both are about the other.
            let carried = is_about_other.then(|| Filter::read(&format!("other is {text}"))).flatten();
            is_about_other |= text.starts_with("other is ");
            carried.or_else(|| Filter::read(text)).ok_or_else(|| UnreadableRule::Filter(text.to_owned()))
        };
        Ok(Clause { negated, any_of: text.split(" or ").map(filter).try_collect()? })
    }
}

impl FromStr for Filters {
    type Err = UnreadableRule;

    fn from_str(text: &str) -> Result<Filters, UnreadableRule> {
        let text = text.to_lowercase();
        text.split(',').flat_map(|part| part.split(" and ")).map(|part| part.trim().parse()).try_collect().map(Filters)
    }
}

impl fmt::Display for Filters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clause = |clause: &Clause| {
            let choices = clause.any_of.iter().joined(" or ");
            match choices.strip_prefix("other is ") {
                Some(rest) => {
                    format!("other is {}{}", if clause.negated { "not " } else { "" }, rest.replace("other is ", ""))
                }
                None => format!("{}{choices}", if clause.negated { "not " } else { "" }),
            }
        };
        f.write_str(&self.0.iter().map(clause).joined(", "))
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Filter::WeaponIs(WeaponProperty::OffHand) => f.write_str("off hand"),
            Filter::WeaponIs(property) => write!(f, "{property}"),
            Filter::SpellLevelAtMost(level) => write!(f, "spell level at most {level}"),
            Filter::SlotAtMost(level) => write!(f, "slot at most {level}"),
            Filter::School(school) => write!(f, "{school}"),
            Filter::With(name) => write!(f, "with {name}"),
            Filter::Against(condition) => write!(f, "against {condition}"),
            Filter::Descriptor(descriptor) => write!(f, "{descriptor} effect"),
            Filter::Damage(kind) => write!(f, "{kind} damage"),
            Filter::DamageAtMost(most) => write!(f, "damage at most {most}"),
            Filter::Own(state) => write!(f, "{state}"),
            Filter::GivenAtLeast(least) => write!(f, "N at least {least}"),
            Filter::LevelAtLeast(least) => write!(f, "level at least {least}"),
            Filter::Other(state) => write!(f, "other is {state}"),
            Filter::OtherHasFromIt(condition) => write!(f, "other is {condition} by it"),
            plain => f.write_str(plain.as_ref()),
        }
    }
}
