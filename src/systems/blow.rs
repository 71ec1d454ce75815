//! One attack or spell on one target: what a game system is asked, and what it answers.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{Dice, Edge, Protection, Terms};
use crate::{
    catalog::{Feature, Spell, is_default},
    dice::{DamageType, Expr, Roll},
    fight::{Combatant, Fight, Figure, Refusal},
};

#[derive(Clone, Copy)]
pub struct Blow<'a> {
    pub fight: &'a Fight,
    pub spell: &'a Spell,
    pub terms: &'a Terms,
    pub actor: Option<&'a Combatant>,
    pub target: &'a Combatant,
    /// The damage, where it is rolled once for all.
    pub shared: Option<&'a Roll>,
    pub tweaks: &'a Tweaks,
}

/// What sets one target apart: how its player rolls, and any reactions since.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tweaks {
    /// The save is the player's to roll, and they haven't yet.
    #[serde(skip_serializing_if = "is_default")]
    pub waiting: bool,
    pub protected: Option<Protection>,
    /// Its part of a pool that is shared out.
    pub share: Option<u32>,
    /// On the save.
    #[serde(skip_serializing_if = "is_default")]
    pub edge: Edge,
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
    pub shield: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub halved: bool,
    /// Damage added to a hit.
    #[serde(skip_serializing_if = "is_default")]
    pub extra: Vec<Expr>,
    /// Known only on a map.
    pub bearing: Option<Bearing>,
}

/// Where a target stands, as seen from whoever acts on it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bearing {
    pub feet: u32,
    pub cover: Cover,
    pub adjacent: bool,
    /// An enemy is adjacent to the actor.
    pub pressed: bool,
}

/// How much of a target is behind something. Each game has its own names and numbers for these.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cover {
    #[default]
    None,
    Half,
    ThreeQuarters,
    Total,
}

/// The GM's word on a save or, where there is none, on an attack, from the target's side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ruling {
    Pass,
    Fail,
    Legendary,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub verdict: Verdict,
    pub working: Vec<Figure>,
    /// After every save and defence.
    pub damage: Option<u32>,
    /// The spell's conditions, healing and the like take hold.
    #[serde(skip_serializing_if = "is_default")]
    pub afflicts: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub critical: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub kills: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// There was nothing to roll.
    #[default]
    Touched,
    Hit,
    Missed,
    Failed,
    Passed,
    Unaffected,
    Waiting,
}

/// What a save or a defence needs to know of where harm comes from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Source {
    pub magical: bool,
    pub spell: bool,
}

/// Damage by type.
pub type Parts = Vec<(Option<DamageType>, u32)>;

impl Blow<'_> {
    pub fn source(&self) -> Source {
        let enchanted =
            self.spell.attack.is_some() && self.actor.is_some_and(|a| a.sheet.traits.has(Feature::MagicWeapons));
        Source { magical: self.spell.is_magical() || enchanted, spell: self.spell.is_spell() }
    }

    pub fn situated(&self, circumstance: &str) -> bool {
        self.terms.situation.iter().any(|item| item == circumstance)
    }

    /// The shared damage, or else a roll of this blow's own, which goes into `working`.
    pub fn damage(&self, dice: &mut Dice, working: &mut Vec<Figure>) -> Result<Option<Parts>, Refusal> {
        Ok(match (self.shared, &self.spell.damage) {
            (Some(roll), _) => Some(parts(roll)),
            (None, Some(damage)) => Some(self.roll(damage, dice.on("damage"), working)?),
            (None, None) => None,
        })
    }

    pub fn roll(&self, damage: &Expr, dice: &mut Dice, working: &mut Vec<Figure>) -> Result<Parts, Refusal> {
        let roll = damage.roll(dice)?;
        working.push(Figure::actor(roll.to_string()));
        Ok(parts(&roll))
    }
}

impl Outcome {
    pub fn unaffected(why: Figure) -> Outcome {
        Outcome { verdict: Verdict::Unaffected, working: vec![why], ..Outcome::default() }
    }
}

/// A rolled amount as hit points: never negative, and small enough to double and sum.
pub fn points(amount: i64) -> u32 {
    amount.clamp(0, 10_000_000) as u32
}

pub fn parts(roll: &Roll) -> Parts {
    roll.parts().iter().map(|(kind, amount)| (*kind, points(*amount))).collect()
}

impl Verdict {
    pub fn of_save(passed: bool) -> Verdict {
        if passed { Verdict::Passed } else { Verdict::Failed }
    }
}
