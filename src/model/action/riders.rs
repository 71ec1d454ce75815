//! The parts of an action that few have: escapes, worsening conditions, forms and summons.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{
    dice::Expr,
    grid::Square,
    model::{CombatantId, Condition, CreatureType, FeatureId, FormFault, Sheet, Test, effect::Filters},
};

/// An action by which the target ends the conditions. What is left out is filled in as they are given.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Escape {
    pub dc: Option<i32>,
    /// The target rolls its best of these.
    pub by: Vec<Test>,
    /// The holder's roll is the DC.
    pub contest: Option<Test>,
}

/// What the conditions turn into, once so many repeated saves have been failed.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Worsening {
    pub to: Vec<Condition>,
    pub after: u8,
    /// How many must be passed to end them, if more than one.
    pub passes: Option<u8>,
    pub rounds: Option<u32>,
}

/// Which monsters' sheets the target can take on. Levels are those of whoever uses the action.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shapes {
    pub usual: String,
    pub only: Vec<CreatureType>,
    /// Features that rule a monster out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lacking: Vec<FeatureId>,
    /// From each level on. Without any, the limit is the target's own level or rating.
    pub max_cr: Vec<(u32, f32)>,
    pub swims_from: Option<u32>,
    pub flies_from: Option<u32>,
    pub keeps_mind: bool,
    pub hp: FormHp,
    /// The level that the limits go by, where it is not the caster's whole level.
    pub level: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FormHp {
    /// A pool of its own. What it can't take carries over.
    #[default]
    Beast,
    Own,
    /// The monster's, as temporary hit points. The form ends with them.
    Temp,
    #[serde(rename = "lasting temp")]
    LastingTemp,
}

/// Other damage, for when some filters hold.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OtherDamage {
    #[serde(rename = "if")]
    pub filters: Filters,
    pub damage: Expr,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Summons {
    pub usual: String,
    pub only: Vec<CreatureType>,
    /// How many come, by the highest rating that each may have. Without any, one of the usual kind.
    pub counts: Vec<(f32, u32)>,
    /// A multiplier, from each slot level on.
    pub times: Vec<(u8, u32)>,
    /// In a game that lists who may come: how many, and of which monsters.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub among: Vec<(Expr, Vec<String>)>,
}

/// Where on a map a summoned creature appears.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arrival {
    On(Square),
    Beside(CombatantId),
}

fn is_of(only: &[CreatureType], monster: &Sheet) -> bool {
    only.is_empty() || monster.traits.kinds().any(|kind| only.contains(&kind))
}

impl Shapes {
    pub fn highest_cr(&self, level: u32, target: &Sheet) -> f32 {
        match self.max_cr.iter().rfind(|(from, _)| *from <= level).or(self.max_cr.first()) {
            Some((_, cr)) => *cr,
            None => target
                .level
                .filter(|_| target.cr.is_none() || target.has_class())
                .map(|level| level as f32)
                .or(target.cr)
                .unwrap_or(30.0),
        }
    }

    pub fn allows(&self, monster: &Sheet, level: u32, target: &Sheet) -> bool {
        self.fault(monster, level, target).is_none()
    }

    pub fn fault(&self, monster: &Sheet, level: u32, target: &Sheet) -> Option<FormFault> {
        let too_early = |way: &str, from: Option<u32>| {
            from.filter(|from| level < *from && monster.speed.as_ref().is_some_and(|speed| speed.contains(way)))
        };
        let (cr, most) = (monster.cr.unwrap_or(0.0), self.highest_cr(level, target));
        if !is_of(&self.only, monster) || monster.traits.features().any(|it| self.lacking.contains(&it.id)) {
            Some(FormFault::WrongKind)
        } else if cr > most {
            Some(FormFault::TooStrong { cr, most })
        } else {
            let swims = too_early("swim", self.swims_from).map(|from| FormFault::Swims { from });
            swims.or_else(|| too_early("fly", self.flies_from).map(|from| FormFault::Flies { from }))
        }
    }
}

impl Summons {
    /// How many of a listed monster come.
    pub fn listed(&self, name: &str) -> Option<&Expr> {
        self.among.iter().find(|(_, names)| names.iter().any(|own| own == name)).map(|(count, _)| count)
    }

    /// How many of this monster may come. None may if it is too strong, or of the wrong kind.
    pub fn most(&self, monster: &Sheet, slot: u8) -> u32 {
        let fitting =
            self.counts.iter().filter(|(cr, _)| monster.cr.unwrap_or(0.0) <= *cr).map(|(_, count)| *count).max();
        let times = self.times.iter().rfind(|(from, _)| *from <= slot).map_or(1, |(_, times)| *times);
        fitting
            .or(self.counts.is_empty().then_some(1))
            .filter(|_| is_of(&self.only, monster))
            .unwrap_or(0)
            .saturating_mul(times)
    }
}
