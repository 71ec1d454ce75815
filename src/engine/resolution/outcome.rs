//! What a game's rolls decided for one target, with its damage by type.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use smallvec::SmallVec;

use crate::{
    dice::{DamageType, Expr, Roll},
    engine::{Advantage, Verdict},
    games::StatName,
    model::{CombatantId, Condition, FeatureId, Note, RollDetail, is_default},
};

/// What a game's rolls decided for one target. The engine then applies it.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub verdict: Verdict,
    pub working: Vec<RollDetail>,
    /// After every save and defence.
    pub damage: Option<u32>,
    /// The types of which some was taken.
    #[serde(skip_serializing_if = "is_default")]
    pub damage_types: SmallVec<[DamageType; 8]>,
    /// How much of each, if there were several.
    #[serde(skip_serializing_if = "is_default")]
    pub damage_parts: Parts,
    /// The target's features that it took a use of.
    #[serde(skip_serializing_if = "is_default")]
    pub target_used: Vec<FeatureId>,
    /// The actor's features that it took a use of.
    #[serde(skip_serializing_if = "is_default")]
    pub used: Vec<FeatureId>,
    /// The spell's conditions, healing and the like take hold.
    #[serde(skip_serializing_if = "is_default")]
    #[serde(rename = "afflicts")]
    pub takes_hold: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub critical: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub kills: bool,
    /// It heals by this much, as it absorbs the damage.
    #[serde(skip_serializing_if = "is_default")]
    pub absorbed: u32,
    /// The attack destroyed one of the target's decoys.
    #[serde(skip_serializing_if = "is_default")]
    pub decoy: bool,
    /// Of the attack roll.
    #[serde(skip_serializing_if = "is_default")]
    pub advantage: Advantage,
    /// It wore down the target's defence until its next turn.
    #[serde(skip_serializing_if = "is_default")]
    pub defended: bool,
    /// How long the spell's conditions last, where that is rolled.
    pub rounds: Option<u32>,
    /// The N of those conditions, where the game works that out.
    pub amount: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Vec<ExtraCondition>,
    /// It knocks the target out of its mêlée group.
    #[serde(skip_serializing_if = "is_default")]
    pub repels: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub payments: Vec<Payment>,
}

/// Points that a roll took from a stat on someone's sheet. Unlike uses, no rest brings them back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Payment {
    pub by: CombatantId,
    pub stat: StatName,
    pub points: i32,
}

/// A condition that depends on the roll or on the target, so that the spell's own list can't hold it.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExtraCondition {
    pub condition: Condition,
    /// In place of the spell's own duration.
    pub rounds: Option<u32>,
    /// Damage for each of those rounds.
    pub burns: Option<Expr>,
}

/// Damage by type.
pub type Parts = SmallVec<[(Option<DamageType>, u32); 2]>;

impl Outcome {
    /// Records whether a save was passed, or else that it waits for its player.
    pub fn saved(&mut self, passed: Option<bool>) {
        (self.verdict, self.takes_hold) = (passed.map_or(Verdict::Waiting, Verdict::of_save), passed == Some(false));
    }

    pub fn struck(&mut self, hit: bool) {
        (self.verdict, self.takes_hold) = (if hit { Verdict::Hit } else { Verdict::Missed }, hit);
    }

    /// Whether nothing was rolled, as what the action `requires` did not hold.
    pub fn was_not_for_its_target(&self) -> bool {
        self.working.first().is_some_and(|why| *why == RollDetail::open(Note::NotItsTarget))
    }

    pub fn unaffected(why: RollDetail) -> Outcome {
        Outcome { verdict: Verdict::Unaffected, working: vec![why], ..Outcome::default() }
    }
}

/// A rolled amount as hit points: never negative, and small enough to double and sum.
pub fn points(amount: i64) -> u32 {
    amount.clamp(0, 10_000_000) as u32
}

/// The sum of each type, in the order of the types.
pub fn by_type(dealt: &Parts) -> Parts {
    let mut sums = Parts::new();
    for &(kind, amount) in dealt {
        match sums.binary_search_by_key(&kind, |(own, _)| *own) {
            Ok(at) => sums[at].1 += amount,
            Err(at) => sums.insert(at, (kind, amount)),
        }
    }
    sums
}

pub fn parts(roll: &Roll) -> Parts {
    roll.parts().iter().map(|(kind, amount)| (*kind, points(*amount))).collect()
}
