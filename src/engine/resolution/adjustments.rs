//! All that sets one target's roll apart from the others: where it stands, how it rolls, and the answers since.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{
    dice::Expr,
    engine::{Advantage, Protection, RollAnswer},
    grid::Cover,
    lists::{Lean, ListMap},
    model::{
        ActiveCondition, CastId, CombatantId, FeatureId,
        effect::{Modifier, Quantity},
        is_default,
    },
};

/// What sets one target apart: how its player rolls, and any reactions since.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Adjustments {
    /// The save is the player's to roll, and they haven't yet.
    #[serde(skip_serializing_if = "is_default")]
    pub waiting: bool,
    pub protected: Option<Protection>,
    /// Its part of a pool that is shared out.
    pub share: Option<u32>,
    /// On the save.
    #[serde(skip_serializing_if = "is_default")]
    #[serde(rename = "edge")]
    pub advantage: Advantage,
    /// The save as rolled at home.
    pub total: Option<i32>,
    /// Added to the save.
    #[serde(skip_serializing_if = "is_default")]
    pub save: i32,
    /// Added to the attack roll.
    #[serde(skip_serializing_if = "is_default")]
    pub attack: i32,
    pub ruling: Option<Ruling>,
    #[serde(skip_serializing_if = "is_default")]
    pub answers: Vec<RollAnswer>,
    /// Whose answers were countered, and which. None of them can be tried on this result again.
    #[serde(skip_serializing_if = "is_default")]
    pub countered: Vec<(CombatantId, FeatureId)>,
    /// The target's answers as the first release stored them, each `"name": true`. Amending moves them to `answers`.
    #[serde(flatten)]
    pub reactions: ListMap<FeatureId, bool>,
    /// What the table rolled with its own dice.
    pub entered: Option<Entered>,
    /// It is an opportunity attack.
    #[serde(skip_serializing_if = "is_default")]
    pub opportunity: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub halved: bool,
    /// Damage added to a hit.
    #[serde(skip_serializing_if = "is_default")]
    pub extra: Vec<Expr>,
    /// Known only on a map.
    #[serde(rename = "bearing")]
    pub sightline: Option<Sightline>,
    #[serde(skip_serializing_if = "is_default")]
    pub place: TargetOrder,
    /// Whether it has shrugged off an earlier missile of the same casting, if there was one.
    pub resisted: Option<bool>,
    /// How many attacks it has defended against since its last turn.
    #[serde(skip_serializing_if = "is_default")]
    #[serde(rename = "met")]
    pub attacks_defended: u8,
    /// It could not act when this was first rolled, so it could cast nothing in answer.
    #[serde(skip_serializing_if = "is_default")]
    pub was_unable: bool,
    /// Its answers whose condition it had when this was first rolled, and which would count twice.
    #[serde(skip_serializing_if = "is_default")]
    pub were_up: Vec<FeatureId>,
    /// Older rows lack it.
    pub then: Option<Box<AsItWas>>,
    /// What the actor spent on earlier attacks of the same command, which an amendment may free for this one.
    #[serde(skip)]
    pub spent_earlier: Vec<FeatureId>,
    /// The actor was hidden, until an earlier attack of the same command gave them away.
    #[serde(skip_serializing_if = "is_default")]
    pub given_away: bool,
    /// Only for an attack that was not made, as its target had fallen.
    pub left_over: Option<LeftOver>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LeftOver {
    /// It may go to another enemy.
    Free,
    Redirected,
}

/// How things stood when a result was first rolled.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AsItWas {
    /// The actor's and the target's.
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Vec<(CombatantId, ActiveCondition)>,
    /// The target's.
    pub concentration: Option<CastId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entered {
    /// It hit, or the save was failed.
    pub lands: bool,
    /// The damage or the healing, before any save or defence.
    pub amount: Option<u32>,
}

impl Adjustments {
    /// What carries over to a save that follows from the result: whatever was done to help with saves.
    pub(crate) fn for_follow_up(&self) -> Adjustments {
        let ruling = self.ruling.filter(|ruling| matches!(ruling, Ruling::Feature(_)));
        let is_for_saves =
            |modifier: &Modifier| matches!(modifier.quantity(), Some(Quantity::Saves | Quantity::Save(_)));
        let answers =
            self.answers.iter().filter(|answer| answer.effect.modifiers().any(is_for_saves)).cloned().gather();
        Adjustments { ruling, save: self.save, answers, ..Adjustments::default() }
    }
}

/// Where a target comes among those of one casting.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TargetOrder {
    /// How many come before it.
    pub after: u32,
    /// How many there are besides it.
    pub others: u32,
}

/// Where a target stands, as seen from whoever acts on it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Sightline {
    pub feet: u32,
    pub cover: Cover,
    pub adjacent: bool,
    /// An enemy is adjacent to the actor.
    #[serde(rename = "pressed")]
    pub enemy_adjacent: bool,
}

/// The GM's word on a save or, where there is none, on an attack, from the target's side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ruling {
    Pass,
    Fail,
    /// These two are about an attack that has a save as well.
    Miss,
    Hit,
    /// A pass, bought with a use of this feature.
    #[serde(untagged)]
    Feature(FeatureId),
}
