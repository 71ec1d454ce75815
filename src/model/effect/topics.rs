//! What some rules are about, as a set. Most questions about a creature are settled by it, without reading any rule.

use std::ops::BitOr;

use super::{Effect, Filter, Filters, Modifier, Occurrence, Property, Quantity, Rule, RuleKind, Scope, State};
use crate::model::Action;

/// A set of the subjects that rules are about, so that a roll can skip those that can't bear on it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Topics(u128);

/// Where each sort of topic starts in the set.
const OCCURRENCES: u32 = 75;
const MODIFIERS: u32 = 100;

impl Topics {
    pub const ALL: Topics = Topics(u128::MAX);
    pub const MODIFIERS: Topics = Topics(1 << 127);
    /// Rules that hold for others than their owner.
    pub const SHARED: Topics = Topics(1 << 126);
    pub const DEFENCES: Topics = Topics(1 << 125);
    pub const MORE_USES: Topics = Topics(1 << 124);
    /// Modifiers that keep an attempt from its target.
    pub const DIVERSIONS: Topics = Topics(1 << 123);
    /// Modifiers to the kind of harm that a blow does.
    pub const BLOWS: Topics = Topics(1 << 122);
    /// Modifiers to what a save for half damage leaves.
    pub const HALF_DAMAGE: Topics = Topics(1 << 121);
    pub const ENDURANCE: Topics = Topics(1 << 120);
    pub const PROTECTION: Topics = Topics(1 << 119);
    /// Modifiers that are worked into a spell before it is aimed.
    pub const BOOSTS: Topics = Topics(1 << 118);

    // The circumstances that rules go by, which odds must then be kept apart for.
    pub const HEALTH: Topics = Topics(1 << 117);
    pub const ROUND: Topics = Topics(1 << 116);
    pub const COMPANY: Topics = Topics(1 << 115);
    pub const USES_LEFT: Topics = Topics(1 << 114);
    pub const CIRCUMSTANCES: Topics = Topics(0b1111 << 114);
    /// Rules that ask about a critical hit.
    pub const CRITICALS: Topics = Topics(1 << 113);

    #[inline]
    pub fn meets(self, other: Topics) -> bool {
        self.0 & other.0 != 0
    }
}

impl From<Property> for Topics {
    #[inline]
    fn from(property: Property) -> Topics {
        Topics(1 << property as u32)
    }
}

impl From<Occurrence> for Topics {
    #[inline]
    fn from(occurrence: Occurrence) -> Topics {
        Topics(1 << (OCCURRENCES + occurrence as u32))
    }
}

impl From<Quantity> for Topics {
    /// The rarer quantities share one topic.
    #[inline(always)]
    fn from(quantity: Quantity) -> Topics {
        use Quantity::*;
        let place = match quantity {
            Attacks => 0,
            AttacksAgainst | Ac => 1,
            AttackCount => 2,
            Damage => 3,
            DamageAgainst => 4,
            DamageOnMiss => 5,
            DamageTaken => 6,
            MaximumHp => 7,
            Saves | Save(_) | Concentration | DeathSaves => 8,
            SavesAgainst => 9,
            Initiative => 10,
            HealingReceived => 11,
            SpellDamage | Healing | SpellDc | Targets => return Topics::BOOSTS,
            _ => 12,
        };
        Topics(1 << (MODIFIERS + place))
    }
}

impl From<&Modifier> for Topics {
    fn from(modifier: &Modifier) -> Topics {
        use Modifier::*;
        match modifier {
            Unaffected | Ward(_) | DecoysByD20 | DecoysByD6 => Topics::DIVERSIONS,
            HalfOnMiss | IgnoreResistance | CountsAsMagical | DealsType(_) => Topics::BLOWS,
            NoDamageOnPass(_) | HalfDamageOnFail(_) => Topics::HALF_DAMAGE,
            Endure { .. } => Topics::ENDURANCE,
            Protects(_) => Topics::PROTECTION,
            HalfOnPass => Topics::BOOSTS,
            _ => modifier.quantity().map(Topics::from).unwrap_or_default(),
        }
    }
}

impl From<&Rule> for Topics {
    fn from(rule: &Rule) -> Topics {
        let own = match &rule.kind {
            RuleKind::Modifier(modifier) => Topics::MODIFIERS | modifier.into(),
            RuleKind::Property(property) => (*property).into(),
            RuleKind::Defence(_) | RuleKind::Immunity(_) | RuleKind::Stat(_) => Topics::DEFENCES,
            RuleKind::MoreUses(..) => Topics::MORE_USES,
            RuleKind::Trigger(occurrence, _) => (*occurrence).into(),
        };
        let shared = if rule.scope == Scope::Own { Topics::default() } else { Topics::SHARED };
        own | shared | rule.filters.iter().collect()
    }
}

impl From<&Filter> for Topics {
    fn from(filter: &Filter) -> Topics {
        use State::*;
        match filter {
            Filter::Own(state) | Filter::Other(state) if matches!(state, Wounded | Bloodied | HpAtMost(_)) => {
                Topics::HEALTH
            }
            Filter::FirstRound | Filter::YetToAct => Topics::ROUND,
            Filter::AllyBesideTarget => Topics::COMPANY,
            Filter::Critical => Topics::CRITICALS,
            _ => Topics::default(),
        }
    }
}

impl Effect {
    pub fn topics(&self) -> Topics {
        let counts = self.points || (self.uses.is_some() || self.spends.is_some()) && self.modifiers().next().is_some();
        self.rules.topics() | if counts { Topics::USES_LEFT } else { Topics::default() }
    }
}

impl Action {
    pub(crate) fn circumstances(&self) -> Topics {
        let filters = self.instead.iter().map(|it| &it.filters).chain([&self.requires, &self.holds_if]);
        let special = self.special.as_ref().map_or(Topics::default(), |it| it.topics());
        let counted = if self.uses.is_some() || self.spends.is_some() || self.recharge.is_some() {
            Topics::USES_LEFT
        } else {
            Topics::default()
        };
        Topics(special.0 & Topics::CIRCUMSTANCES.0) | counted | filters.flat_map(Filters::iter).collect()
    }
}

impl BitOr for Topics {
    type Output = Topics;

    #[inline]
    fn bitor(self, other: Topics) -> Topics {
        Topics(self.0 | other.0)
    }
}

impl<T: Into<Topics>> FromIterator<T> for Topics {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Topics {
        let mut topics = Topics::default();
        for item in items {
            topics = topics | item.into();
        }
        topics
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn no_two_sorts_of_topic_overlap() {
        assert!(Property::iter().count() <= OCCURRENCES as usize);
        assert!(Occurrence::iter().count() <= (MODIFIERS - OCCURRENCES) as usize);
    }
}
