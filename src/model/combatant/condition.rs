//! Conditions on a combatant, what holds them there, and when they end.

use serde::{Deserialize, Serialize};
use serde_with::{FromInto, serde_as, skip_serializing_none};

use crate::{
    dice::Expr,
    model::{
        CastId, CombatantId, Condition, Escape, Save, Worsening,
        effect::{Effect, Title, Value},
        is_default,
    },
};

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ActiveCondition {
    #[serde(rename = "name")]
    pub condition: Condition,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Cause,
    pub timer: Option<Timer>,
    pub repeat: Option<RepeatedSave>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ends_on_damage: bool,
    /// Damage taken each time its timer counts a round.
    pub burns: Option<Expr>,
    /// It stands for a spell of its bearer's, cast at this level, which they may use again for nothing.
    pub slot: Option<u8>,
    /// It ends when this combatant's grapple does.
    pub grip: Option<CombatantId>,
    /// Whoever gave it.
    pub source: Option<CombatantId>,
    /// The N of its rules.
    pub amount: Option<Value>,
    /// The DC and the level of whatever gave it, if it has them.
    pub dc: Option<i32>,
    pub level: Option<u8>,
    pub escape: Option<Escape>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    /// It was given by hand or by a feature, and no cast keeps it up.
    #[default]
    #[serde(rename = "said")]
    Direct,
    /// It ends with the first hit point regained.
    Wounds,
    Cast(CastId),
    /// It ends with the caster's concentration.
    #[serde(rename = "held")]
    Concentration(CastId),
    /// It holds while its bearer is in a lasting area.
    Zone(CastId),
}

/// Runs out at the start or the end of a combatant's turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer {
    pub of: CombatantId,
    pub at: Moment,
    /// How many of that combatant's turns have yet to start.
    pub turns: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Moment {
    Start,
    End,
}

/// A save at the end of each of the bearer's turns, which ends the effect.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RepeatedSave {
    pub save: Save,
    pub dc: i32,
    pub magical: bool,
    pub damage: Option<Expr>,
    pub worsens: Option<Box<Worsening>>,
    /// The label that a pass earns, which makes its bearer proof against the same source.
    pub immunity: Option<Box<Condition>>,
}

#[serde_as]
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Concentration {
    pub cast: CastId,
    #[serde(rename = "spell")]
    #[serde_as(as = "FromInto<String>")]
    pub name: Title,
    pub slot: Option<u8>,
    pub timer: Option<Timer>,
}

/// A roll that follows from the rules rather than from a cast.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PendingRoll {
    Concentration {
        cast: CastId,
        dc: i32,
        /// Tells apart the checks that wait for a player, so that each can follow its own result.
        #[serde(default, skip_serializing_if = "is_default")]
        ticket: u32,
    },
    Repeat {
        condition: Condition,
        cause: Cause,
    },
    Death,
}

/// A save that a cast waits for. The cast holds the details; this is for the tracker.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WaitingSave {
    pub target: CombatantId,
    pub cast: CastId,
    /// The name of the spell or weapon.
    pub against: String,
}

impl ActiveCondition {
    pub fn new(condition: Condition, cause: Cause) -> ActiveCondition {
        ActiveCondition {
            condition,
            cause,
            timer: None,
            repeat: None,
            ends_on_damage: false,
            burns: None,
            slot: None,
            grip: None,
            source: None,
            amount: None,
            dc: None,
            level: None,
            escape: None,
        }
    }

    /// Its N, for a condition that counts levels or copies.
    pub fn level_of_stack(&self) -> i32 {
        self.amount.map_or(1, Value::number)
    }

    /// Whether it would still be there when the next fight starts, ten minutes on.
    pub fn outlasts_fight(&self, effect: Option<&Effect>) -> bool {
        let is_long = self.timer.map_or(effect.is_some_and(|effect| effect.stacks), |timer| timer.turns > 100);
        is_long && !matches!(self.cause, Cause::Concentration(_))
    }

    /// The same effect, whatever time it has left.
    pub fn is(&self, other: &ActiveCondition) -> bool {
        self.condition == other.condition && self.cause == other.cause
    }
}

impl PendingRoll {
    /// Whether having made this roll settles `other` too.
    pub fn covers(&self, other: &PendingRoll) -> bool {
        match (self, other) {
            (
                PendingRoll::Concentration { cast, dc, .. },
                PendingRoll::Concentration { cast: same, dc: no_harder, .. },
            ) => cast == same && dc >= no_harder,
            _ => false,
        }
    }
}

impl Timer {
    pub fn rounds(of: CombatantId, turns: u32) -> Timer {
        Timer { of, at: Moment::Start, turns }
    }

    pub fn ends_with_the_next_start(self) -> bool {
        self.at == Moment::Start && self.turns <= 1
    }

    /// Notes a moment of the turn that it counts, and returns whether time is up.
    pub fn tick(&mut self, moment: Moment) -> bool {
        if moment == Moment::Start {
            self.turns = self.turns.saturating_sub(1);
        }
        self.at == moment && self.turns == 0
    }
}
