//! Conditions and features as data: what each does to rolls, and what it sets off.
//!
//! The entries are in `data/`, and `docs/effects.md` describes their keys and their wording.

mod amount;
mod filter;
mod modifier;
mod names;
mod pitfall;
mod property;
mod rule;
mod state;
mod strike;
mod table;
mod topics;
mod trigger;
mod uses;

pub use amount::value::Value;
pub use amount::{Amount, Damage, Variable};
pub use filter::{Filter, Filters};
pub use modifier::{BonusType, Modifier, Protects, Quantity};
pub use names::{Condition, Feature, FeatureId, Title};
pub use pitfall::Pitfall;
pub use property::Property;
pub use rule::{Rule, RuleKind, RuleList, Scope, UnreadableRule};
pub use state::State;
pub use strike::Strike;
pub use table::EffectTable;
pub use topics::Topics;
pub use trigger::{Consequence, Lasts, Occurrence, TriggerEffect, Whom};
pub use uses::{Cost, Costs, FeatureUse, Refill, Spends, Uses};

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{
    lists::Lean,
    model::{Action, Until, is_default},
};

/// What a condition or a feature does in one game.
///
/// A condition comes and goes in a fight. A feature is on a sheet.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    /// In a data file, its key.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Title,
    /// The class whose level its amounts go by.
    #[serde(skip)]
    pub class: Option<String>,
    /// Other spellings that users type, or that older versions stored.
    #[serde(skip_serializing_if = "is_default")]
    pub also: Vec<String>,
    /// Effects that count as the same thing don't stack, and cards call them by this name.
    pub counts_as: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub rules: RuleList,
    /// What is left to the table.
    pub manual: Option<String>,
    /// For a feature that is given with a number, which its rules call N: a typical one.
    pub example: Option<u8>,
    /// N, where no number was given. It passes to the conditions that the effect gives.
    pub amount: Option<Amount>,

    /// For a condition that outlasts its cause: the label of the button by which its bearer ends it.
    pub ended_by: Option<String>,
    /// Gaining the condition again adds 1 to its N.
    #[serde(skip_serializing_if = "is_default")]
    pub stacks: bool,
    /// For one that stacks and is named by a noun: the word for whoever has it.
    pub adjective: Option<String>,

    #[serde(skip_serializing_if = "is_default")]
    pub everyone: bool,
    /// Although everyone has it, it is a button and not in the menu.
    #[serde(skip_serializing_if = "is_default")]
    pub prominent: bool,
    /// Whoever has the spell of this name has the feature.
    #[serde(skip_serializing_if = "is_default")]
    pub spell: bool,

    pub uses: Option<Uses>,
    pub spends: Option<Spends>,
    /// Once used, it returns on a d6 of this or more at the start of a turn.
    pub recharge: Option<u8>,
    /// Its user says how many uses to spend at once.
    #[serde(skip_serializing_if = "is_default")]
    pub points: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub costs_slot: bool,
    /// The lowest slot that it can take, or the level that it casts at.
    pub slot: Option<u8>,
    pub cost: Option<Cost>,
    #[serde(skip_serializing_if = "is_default")]
    pub requires: Filters,
    /// It is used after a roll is seen, and its rules apply to that roll alone.
    #[serde(skip_serializing_if = "is_default")]
    pub offered: bool,
    /// It is offered only for a roll on which this other feature was used.
    pub builds_on: Option<Title>,

    /// The condition that using it gives its owner.
    pub gives: Option<Condition>,
    /// How long that condition lasts or, without one, how long its own rules hold.
    pub rounds: Option<u32>,
    pub until: Option<Until>,
    #[serde(skip_serializing_if = "is_default")]
    pub concentration: bool,
    /// Using it again switches it off.
    #[serde(skip_serializing_if = "is_default")]
    pub toggle: bool,
    /// Its note says when it may be used, so the bot leaves it alone.
    #[serde(skip_serializing_if = "is_default")]
    pub by_hand: bool,

    pub action: Option<Box<Action>>,
    // The action's numbers, where they depend on its user.
    pub damage: Option<Damage>,
    pub heal: Option<Amount>,
    pub temp: Option<Amount>,
    pub dc: Option<Amount>,
    pub to_hit: Option<Amount>,
    /// The attacks that using it makes.
    #[serde(skip_serializing_if = "is_default")]
    pub strikes: Vec<Strike>,
    /// The spells that it casts for no slot.
    #[serde(skip_serializing_if = "is_default")]
    pub casts: Vec<String>,
}

impl Effect {
    /// What a card calls it, beside a roll that it changed.
    pub fn label(&self) -> &str {
        self.counts_as.as_deref().unwrap_or(&self.name)
    }

    /// Whether its own rules hold only while it is switched on.
    pub fn is_switched(&self) -> bool {
        self.gives.is_none()
            && !self.offered
            && (self.rounds.is_some() || self.until.is_some() || self.concentration || self.toggle)
    }

    /// Whether it makes attacks each turn that take no part of the turn.
    pub fn is_an_extra_attack(&self) -> bool {
        self.strikes_for_free() && self.uses.as_ref().is_some_and(|uses| uses.refill == Refill::Turn)
    }

    /// What its triggers do at one moment.
    pub fn effects_at(&self, moment: Occurrence) -> impl Iterator<Item = &TriggerEffect> {
        let rules = self.rules.iter().filter(move |rule| matches!(rule.kind, RuleKind::Trigger(on, _) if on == moment));
        rules.flat_map(Rule::trigger_effects)
    }

    /// Whether its use comes back after each spell, so that a spell has it only once.
    pub fn is_once_a_casting(&self) -> bool {
        self.effects_at(Occurrence::Casts).any(|it| it.regains(self.name.id))
    }

    /// Whether its attacks take its owner's action, as a second Multiattack's do.
    pub fn is_an_attack_action(&self) -> bool {
        self.strikes_for_free() && !self.is_an_extra_attack()
    }

    fn strikes_for_free(&self) -> bool {
        !self.strikes.is_empty() && self.cost.is_none() && self.spends.is_none()
    }

    /// The condition that its owner has while it is on.
    pub fn active_condition(&self) -> Option<&Condition> {
        self.gives.as_ref().or(self.name.as_condition().filter(|_| self.is_switched()))
    }

    /// Whether its owner chooses to use it, on their turn.
    pub fn is_button(&self) -> bool {
        let is_used = |rule: &Rule| matches!(rule.kind, RuleKind::Trigger(Occurrence::Used, _));
        let casts_at_a_price = !self.casts.is_empty() && self.spends.is_some();
        let does_something =
            self.active_condition().is_some() || !self.strikes.is_empty() || self.aimed_action().is_some();
        !self.offered && (self.cost.is_some() || does_something || casts_at_a_price || self.rules.iter().any(is_used))
    }

    /// For a condition that its bearer ends: whether that takes movement, as standing up does.
    pub fn takes_movement_to_end(&self) -> bool {
        self.requires.iter().any(|filter| *filter == Filter::Own(State::AbleToMove))
    }

    /// For a condition: whether its bearer can use it as if it were a feature. The cost of ending it is no such use.
    pub fn is_lent(&self) -> bool {
        self.offered || self.uses.is_some() || self.is_button() && self.ended_by.is_none()
    }

    /// Its action, unless that is one which its triggers roll.
    pub fn aimed_action(&self) -> Option<&Action> {
        self.action.as_deref().filter(|_| !self.does(&Consequence::SufferAction))
    }

    pub fn does(&self, what: &Consequence) -> bool {
        self.rules.iter().flat_map(Rule::trigger_effects).any(|effect| effect.what == *what)
    }

    /// Whether it is paid for without being asked, each time that it does something.
    pub fn pays_as_it_goes(&self) -> bool {
        (self.uses.is_some() || self.spends.is_some()) && !self.offered && !self.is_button() && self.casts.is_empty()
    }

    /// Whether it only counts uses, which its owner spends on whatever the table says.
    pub fn is_a_counter(&self) -> bool {
        let refills = |rule: &Rule| {
            !rule.trigger_effects().is_empty() && rule.trigger_effects().iter().all(|it| it.regains(self.name.id))
        };
        (self.uses.is_some() || self.spends.is_some()) && self.rules.iter().all(refills)
    }

    #[inline]
    pub fn has(&self, property: Property) -> bool {
        self.rules.topics().meets(property.into())
    }

    pub fn modifiers(&self) -> impl Iterator<Item = &Modifier> {
        self.rules.iter().filter_map(Rule::modifier)
    }

    pub fn depends_on(&self, variable: Variable) -> bool {
        self.clone().amounts_mut().iter().any(|amount| amount.depends_on(variable))
    }

    pub(crate) fn amounts_mut(&mut self) -> Vec<&mut Amount> {
        let own = [&mut self.amount, &mut self.heal, &mut self.temp, &mut self.dc, &mut self.to_hit];
        let damage = self.damage.as_mut().map(|damage| &mut damage.0);
        let uses = self.uses.as_mut().map(|uses| &mut uses.count);
        self.rules.amounts_mut().chain(own.into_iter().flatten()).chain(damage).chain(uses).gather()
    }
}
