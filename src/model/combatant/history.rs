//! What has passed between a combatant and the others in this fight, as far as tactics and morale go by it.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{
    dice::DamageType,
    lists::{ListMap, ListSet},
    model::{Combatant, CombatantId, Condition, FeatureId, Side, Tactics, effect::Property, is_default},
};

const TURNS_REMEMBERED: usize = 3;

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    pub last_attacked: Option<CombatantId>,
    pub last_hurt_by: Option<CombatantId>,
    /// The last whose hold the bot has got it out of.
    pub escaped_from: Option<CombatantId>,
    /// Everyone has seen how it takes these, and that it can't be given those.
    #[serde(skip_serializing_if = "is_default")]
    pub damage_met: Vec<DamageType>,
    #[serde(skip_serializing_if = "is_default")]
    pub conditions_met: Vec<Condition>,
    /// The spells that the bot has cast for it with no slot to count them by.
    #[serde(skip_serializing_if = "is_default")]
    pub spells_cast: Vec<String>,
    /// What it has checked its morale for.
    #[serde(skip_serializing_if = "is_default")]
    pub shocks: ListSet<Shock>,
    #[serde(skip_serializing_if = "is_default")]
    pub nerve: Nerve,
    /// The last turns in which it used anything that it has once a turn, for the answers that come late.
    #[serde(skip_serializing_if = "is_default")]
    pub past_turns: Vec<PastTurn>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PastTurn {
    /// The latest id that had been given out when it ended.
    pub ended_after: u32,
    pub uses: ListMap<FeatureId, u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shock {
    Bloodied,
    HalfTheSideDown,
    StrongestDown,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nerve {
    #[default]
    Holds,
    Fled,
    Surrendered,
}

impl Combatant {
    /// None unless it remembers that turn.
    pub fn uses_in_turn(&self, ended_after: u32) -> Option<&ListMap<FeatureId, u8>> {
        self.history.past_turns.iter().find(|past| past.ended_after == ended_after).map(|past| &past.uses)
    }

    /// Puts a past turn's once-a-turn uses in the place of the present turn's, and returns those.
    pub fn go_back_to_turn(&mut self, ended_after: u32) -> ListMap<FeatureId, u8> {
        let (present, past) = (self.take_turn_uses(), self.uses_in_turn(ended_after).cloned());
        self.spent.uses.extend(past.unwrap_or_default());
        present
    }

    /// Gets its once-a-turn uses back, and remembers that it spent them in a turn.
    pub fn leave_turn(&mut self, ended_after: u32) {
        let (uses, turns) = (self.take_turn_uses(), &mut self.history.past_turns);
        turns.retain(|past| past.ended_after != ended_after);
        turns.push(PastTurn { ended_after, uses });
        turns.drain(..turns.len().saturating_sub(TURNS_REMEMBERED));
    }

    /// Who has killed it or, as by petrifying, put it out of the fight.
    pub fn taken_out_by(&self) -> Option<CombatantId> {
        match self.conditions().find(|it| it.effect.has(Property::OutOfTheFight)) {
            Some(fate) => fate.condition()?.source,
            None => self.history.last_hurt_by.filter(|_| self.is_dead()),
        }
    }

    pub fn tactics(&self) -> &Tactics {
        let usual = || if self.is_hero() { &Tactics::Cunning } else { Tactics::by_intelligence(&self.sheet) };
        self.true_sheet().tactics.as_ref().unwrap_or_else(usual)
    }

    /// Whether `monsters:auto` plays it. One of the party is the GM's to play, until it is given tactics.
    pub fn runs_itself(&self) -> bool {
        !self.hidden && self.runs_itself_in_sight()
    }

    pub fn runs_itself_in_sight(&self) -> bool {
        let given = self.true_sheet().tactics.as_ref();
        self.player.is_none()
            && !self.is(Property::Obeys)
            && given.map_or(self.side != Side::Party, |it| *it != Tactics::Manual)
    }
}
