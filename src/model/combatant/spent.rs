//! What a combatant has used up: slots, uses, and the parts of its turn.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Combatant;
use crate::{
    lists::{Lean, ListMap, ListSet},
    model::{
        Action, FeatureId, InForce, MAX_HP, Sheet,
        effect::{Cost, Costs, Property, Refill, RuleKind, Spends, Topics, Uses},
        is_default,
    },
};

/// What has been used up since the last rest.
#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Spent {
    /// By spell level, from 1.
    #[serde(skip_serializing_if = "is_default")]
    pub slots: [u8; 9],
    #[serde(flatten)]
    pub uses: ListMap<FeatureId, u8>,
    /// Actions that wait for a recharge.
    #[serde(skip_serializing_if = "is_default")]
    pub actions: ListSet<String>,
    /// What the maximum on its sheet has lost until a long rest.
    #[serde(skip_serializing_if = "is_default")]
    pub drained: i32,
    /// What its effects have added to that maximum.
    #[serde(skip_serializing_if = "is_default")]
    pub raised: i32,
}

impl Spent {
    /// A maximum, with all that has raised or drained it.
    pub fn shifted(&self, maximum: Option<u32>) -> Option<u32> {
        maximum.map(|max| max.saturating_add_signed(self.raised.saturating_sub(self.drained)).clamp(1, MAX_HP))
    }

    /// The same without them.
    pub fn unshifted(&self, maximum: Option<u32>) -> Option<u32> {
        maximum.map(|max| max.saturating_add_signed(self.drained.saturating_sub(self.raised)).clamp(1, MAX_HP))
    }
}

/// What it has done since its turn last started. It is shown, and blocks nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnSoFar {
    #[serde(skip_serializing_if = "is_default")]
    pub used: Costs,
    /// The attacks that it has made of an Attack action that it has not finished.
    #[serde(skip_serializing_if = "is_default")]
    pub attacks: u8,
    /// It gained a second action before it had used its first.
    #[serde(skip_serializing_if = "is_default")]
    pub spare_action: bool,
    /// It has closed with someone.
    #[serde(skip_serializing_if = "is_default")]
    pub charged: bool,
    /// How much of its movement it has used: on a map, or to stand up.
    #[serde(skip_serializing_if = "is_default")]
    pub feet: u16,
    /// The bot was asked to play it, and has stopped for the players before it came to that.
    #[serde(skip_serializing_if = "is_default")]
    pub queued: bool,
    /// The bot has played it.
    #[serde(skip_serializing_if = "is_default")]
    pub played: bool,
    /// The bot has walked it, and has stopped there for an opportunity attack.
    #[serde(skip_serializing_if = "is_default")]
    pub walked: bool,
    /// The bot had spent a slot for it by then.
    #[serde(skip_serializing_if = "is_default")]
    pub spent_a_slot: bool,
}

impl TurnSoFar {
    pub fn add_movement(&mut self, feet: u32) {
        self.feet = self.feet.saturating_add(u16::try_from(feet).unwrap_or(u16::MAX));
    }

    pub fn take(&mut self, cost: Cost) {
        if cost != Cost::Action || !std::mem::take(&mut self.spare_action) {
            self.used.set(cost, true);
        }
    }

    pub fn gain_an_action(&mut self) {
        self.spare_action |= !self.used.has(Cost::Action);
        self.used.set(Cost::Action, false);
    }

    /// Whether the bot has yet to play the rest of it.
    pub fn is_paused(self) -> bool {
        self.walked && !self.played
    }

    /// Whether its action is unused, or an Attack action is unfinished.
    pub fn has_action_left(self) -> bool {
        !self.used.has(Cost::Action) || self.attacks > 0
    }
}

/// The damage that it has dealt and taken in this fight.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DamageTally {
    pub dealt: u32,
    pub taken: u32,
}

/// One thing that a combatant can use only so often.
#[derive(Debug, Clone, Copy)]
pub struct Counter<'a> {
    pub id: FeatureId,
    pub name: &'a str,
    pub left: u32,
    pub most: u32,
    pub refill: Refill,
}

impl Spent {
    /// A negative number gives uses back.
    pub fn add_uses(&mut self, feature: FeatureId, uses: i32) {
        let spent = self.uses.get_or_default(feature);
        *spent = (i32::from(*spent) + uses).clamp(0, u8::MAX.into()) as u8;
        self.uses.retain(|_, spent| *spent > 0);
    }

    pub fn of(&self, feature: FeatureId) -> u8 {
        self.uses.get(&feature).copied().unwrap_or(0)
    }
}

impl<'a> InForce<'a> {
    /// None if its uses aren't counted.
    pub fn counter(&self) -> Option<Counter<'a>> {
        let uses = self.effect.uses.as_ref()?;
        Some(self.owner.count(self.id(), &self.effect.name, self.value(&uses.count).most(), uses))
    }

    /// Whether it, or the feature that it draws on, has too little left to use it once.
    pub fn is_used_up(&self) -> bool {
        let pool_is_short =
            |spends: &Spends| self.owner.counter(spends.of.id).is_none_or(|pool| pool.left < spends.count.into());
        self.counter().is_some_and(|counter| counter.left == 0)
            || self.effect.spends.as_ref().is_some_and(pool_is_short)
    }
}

impl Combatant {
    /// Those of its features, then those of its actions.
    pub fn counters(&self) -> impl Iterator<Item = Counter<'_>> {
        let of_actions = self.sheet.actions.iter().filter_map(|action| self.counter_of(action));
        self.features().filter_map(|it| it.counter()).chain(of_actions).unique_by(|counter| counter.id).stepwise()
    }

    pub fn counter(&self, id: FeatureId) -> Option<Counter<'_>> {
        let of_action =
            || self.sheet.actions.iter().filter_map(|action| self.counter_of(action)).find(|counter| counter.id == id);
        self.feature(id).and_then(|feature| feature.counter()).or_else(of_action)
    }

    pub fn counter_of<'a>(&self, action: &'a Action) -> Option<Counter<'a>> {
        let uses = action.uses.as_ref()?;
        let most = uses.count.value(|variable| self.figure(variable, None)).most();
        Some(self.count(FeatureId::of(&action.name), &action.name, most, uses))
    }

    fn count<'a>(&self, id: FeatureId, name: &'a str, usual: u32, uses: &Uses) -> Counter<'a> {
        let more =
            self.in_force_about(Topics::MORE_USES).flat_map(|it| it.effect.rules.iter()).map(|rule| match &rule.kind {
                RuleKind::MoreUses(count, of) if of.id == id => u32::from(*count),
                _ => 0,
            });
        let most = (usual + more.sum::<u32>()).min(u8::MAX.into());
        Counter { id, name, left: most.saturating_sub(self.spent.of(id).into()), most, refill: uses.refill }
    }

    /// The counter of the first feature with this property.
    pub fn counter_that(&self, property: Property) -> Option<Counter<'_>> {
        self.own_features().find(|it| it.effect.has(property))?.counter()
    }

    /// Whether anything that it has spent would come back.
    #[inline]
    pub fn awaits(&self, refill: Refill) -> bool {
        !self.spent.uses.is_empty() && self.spent.uses.keys().any(|id| self.refill_of(*id) <= refill)
    }

    pub fn refill(&mut self, refill: Refill) {
        let mut uses = std::mem::take(&mut self.spent.uses);
        uses.retain(|id, _| self.refill_of(*id) > refill);
        self.spent.uses = uses;
    }

    /// Gives back its once-a-turn uses, and returns how many of each it had spent.
    pub(super) fn take_turn_uses(&mut self) -> ListMap<FeatureId, u8> {
        let mut back = self.spent.uses.clone();
        self.refill(Refill::Turn);
        back.retain(|id, _| !self.spent.uses.contains_key(id));
        back
    }

    /// A feature that is out of reach under another form still waits for its own rest.
    fn refill_of(&self, id: FeatureId) -> Refill {
        let on_sheet = |sheet: &Sheet| sheet.digest(self.game).refill_of(id);
        let of_game = || {
            self.effect_table()
                .feature(id)
                .or(self.feature(id).map(|it| it.effect))?
                .uses
                .as_ref()
                .map(|uses| uses.refill)
        };
        on_sheet(&self.sheet).or_else(|| on_sheet(self.true_sheet())).or_else(of_game).unwrap_or(Refill::LongRest)
    }

    /// Slots left at each spell level from 1, if the sheet counts them.
    pub fn slots(&self) -> Option<Vec<u8>> {
        let given = self.sheet.traits.slots()?.iter();
        Some(given.zip(self.spent.slots).map(|(given, spent)| given.saturating_sub(spent)).collect())
    }

    /// The same for one level.
    pub fn slots_at(&self, level: u8) -> Option<u8> {
        let (given, at) = (self.sheet.traits.slots()?, usize::from(level).checked_sub(1)?);
        Some(given.get(at).zip(self.spent.slots.get(at)).map_or(0, |(given, spent)| given.saturating_sub(*spent)))
    }

    /// False only if slots are counted and none of this level is left. A class without slots has none.
    pub fn has_slot(&self, level: u8) -> bool {
        level == 0 || self.slots_at(level).map_or(!self.sheet.has_class(), |left| left > 0)
    }

    /// Gives back the slots that a short rest does.
    pub fn regain_short_rest_slots(&mut self) {
        match self.sheet.short_rest_slots {
            Some((level, count)) => {
                let spent = self.spent.slots.get_mut(usize::from(level).wrapping_sub(1));
                spent.into_iter().for_each(|spent| *spent = spent.saturating_sub(count));
            }
            None => self.spent.slots = Default::default(),
        }
    }
}
