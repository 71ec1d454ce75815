//! The arithmetic behind a result, piece by piece, so that each viewer is shown only the pieces that they may know.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{Save, is_default};
use crate::dice::{DamageType, Roll};

/// A piece of a roll's arithmetic, and whose secret it would give away.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RollDetail(pub Detail, pub Secret);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Secret {
    Nobody,
    Actor,
    Target,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    /// A d20 roll and its total.
    D20(D20Sum, i32),
    /// A d20 roll whose total follows as a piece of its own, which more people may know.
    D20Terms(D20Sum),
    Total(i32),
    Reasons(Vec<Reason>),
    AgainstAc {
        ac: i32,
        assumed: bool,
    },
    /// The save that follows a hit.
    ThenSave(Save, i32),
    /// The save and the DC of a roll that has no card of its own.
    Against(Save, i32),
    Dice(Box<Roll>),
    /// The effect that the dice before it come from.
    From(String),
    DamageSteps {
        rolled: u32,
        kind: Option<DamageType>,
        steps: Vec<DamageStep>,
        taken: u32,
    },
    RollOff {
        place: u32,
        of: u32,
    },
    /// A total that was rolled before an amendment, and stands.
    SameTotal(i32),
    Note(Note),
    /// An effect's name, arithmetic that only one game has, or anything that the first release stored.
    #[serde(untagged)]
    Words(String),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct D20Sum {
    /// The die that counts. None for a total that was rolled at home.
    pub natural: Option<u32>,
    /// Both dice, with advantage or disadvantage.
    #[serde(skip_serializing_if = "is_default")]
    pub pair: Option<(u32, u32)>,
    pub added: SmallVec<[i32; 4]>,
    /// The rolls that a reroll replaced.
    #[serde(skip_serializing_if = "is_default")]
    pub replaced: Vec<u32>,
}

/// Why a d20 roll is not the plain one. Each holds the name of its cause.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Advantage(String),
    Disadvantage(String),
    /// An advantage or disadvantage that comes from the target.
    OnTarget(Box<Reason>),
    Bonus(i32, String),
    /// Negative sides are subtracted.
    Dice {
        count: u8,
        sides: i32,
        cause: String,
    },
    Ac(i32, String),
    /// Any other effect on it, why there is no roll, or anything that the first release stored.
    #[serde(untagged)]
    Words(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DamageStep {
    None(ScaledBy),
    Half(ScaledBy),
    Double(ScaledBy),
    Immune,
    Resistance(u32),
    Reduction(u32),
    Vulnerable,
    /// The steps before it left this much alone.
    ExceptDivine(u32),
}

/// Why damage is halved, doubled or brought to nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScaledBy {
    Saved,
    /// An amendment.
    Halved,
    Resistance,
    /// An effect's name, or a cause that only one game has.
    #[serde(untagged)]
    Words(SmolStr),
}

/// A number that a cast needed, and that nobody gave.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Assumption {
    CasterLevel(u32),
    Dc(i32),
    ToHit(i32),
    Modifier(i32),
    /// A number that only one game has, or anything that the first release stored.
    #[serde(untagged)]
    Words(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    /// What follows is the damage.
    Damage,
    /// What follows is added to the damage.
    Plus,
    Ruling,
    Protected,
    Halved,
    WrongKindOfCreature,
    PoolSpent,
    TooManyHitPoints,
    NotItsTarget,
    /// What follows is the other side of a contest.
    Versus,
    PassedBefore,
    Decoy,
    Entered,
    NaturalOne,
}

impl RollDetail {
    pub fn open(detail: impl Into<Detail>) -> RollDetail {
        RollDetail(detail.into(), Secret::Nobody)
    }

    pub fn actor(detail: impl Into<Detail>) -> RollDetail {
        RollDetail(detail.into(), Secret::Actor)
    }

    pub fn target(detail: impl Into<Detail>) -> RollDetail {
        RollDetail(detail.into(), Secret::Target)
    }
}

impl From<&'static str> for ScaledBy {
    fn from(words: &'static str) -> ScaledBy {
        ScaledBy::Words(SmolStr::new_static(words))
    }
}

impl From<Note> for Detail {
    fn from(note: Note) -> Detail {
        Detail::Note(note)
    }
}

impl From<String> for Detail {
    fn from(words: String) -> Detail {
        Detail::Words(words)
    }
}

impl From<&str> for Detail {
    fn from(words: &str) -> Detail {
        Detail::Words(words.to_owned())
    }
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
    /// A save or a check with no number to reach.
    Rolled,
    Unaffected,
    Waiting,
}

impl Verdict {
    pub fn of_save(passed: bool) -> Verdict {
        if passed { Verdict::Passed } else { Verdict::Failed }
    }
}
