//! A cast as it is stored: being aimed, then resolved, with all that a reaction needs to resolve it again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::dice_tape::Tape;
use crate::{
    aim::{Aim, Tally},
    dice::{DamageType, Roll},
    engine::{Adjustments, Happening, LeftOver, Outcome, Sightline, Verdict},
    games::Situation,
    grid::Placement,
    lists::ListMap,
    model::{
        Action, Arrival, Assumption, AttackKind, CastId, CombatantId, Detail, Event, EventKind, FeatureId, GroupLabel,
        Participant, Receipt, RollDetail, Save, Spacing, UserId, is_default,
    },
};

/// One use of an action on its targets. A sword's blows and a bare saving throw are casts too.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cast {
    pub id: CastId,
    pub by: UserId,
    pub occasion: Occasion,
    pub caster: Option<Participant>,
    /// As it is cast.
    #[serde(rename = "spell")]
    pub action: Arc<Action>,
    #[serde(rename = "terms")]
    pub values: CastValues,
    pub tally: Option<Tally>,
    pub stage: Stage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Occasion {
    Cast,
    Attack,
    /// A bare saving throw or check.
    Save,
    /// A lasting area, an aura or a gaze acts.
    Zone,
    /// A condition deals its damage for another round. The action has its name.
    Burning,
}

/// What a caster asks for.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Intent {
    /// As it is listed.
    #[serde(rename = "spell")]
    pub action: Arc<Action>,
    pub caster: Option<CombatantId>,
    /// Zero spends none.
    pub slot: Option<u8>,
    pub level: Option<u32>,
    pub dc: Option<i32>,
    pub situation: Vec<Situation>,
    pub spacing: Option<Spacing>,
    pub count: Option<u32>,
    /// Without it, a caster who protects for free protects the friends hit.
    pub protect: Option<Vec<CombatantId>>,
    /// For a spell that offers a choice.
    pub damage_type: Option<DamageType>,
    /// For one that offers a choice of condition, form or creature.
    pub choice: Option<String>,
    pub arrival: Option<Arrival>,
}

/// The numbers that hold for every target.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CastValues {
    pub slot: Option<u8>,
    pub level: u32,
    pub dc: Option<i32>,
    /// How the DC was worked out.
    pub basis: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub assumed: Vec<Assumption>,
    #[serde(skip_serializing_if = "is_default")]
    pub situation: Vec<Situation>,
    /// The earlier cast that this one only uses again.
    pub repeats: Option<CastId>,
    /// A feature pays for it, in place of a slot.
    #[serde(skip_serializing_if = "is_default")]
    pub free: bool,
    /// The caster's effects that changed it, and those of them that it takes a use of.
    #[serde(skip_serializing_if = "is_default")]
    pub boosts: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub spends: Vec<FeatureId>,
    /// The form or the creature that was asked for.
    pub choice: Option<String>,
    pub arrival: Option<Arrival>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Aiming(Box<Aiming>),
    Resolved(Box<Resolution>),
    Cancelled,
}

/// A cast that waits for its targets, with the aims that its card has offered.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Aiming {
    pub intent: Intent,
    /// Typed, or picked from the menu.
    pub named: Vec<CombatantId>,
    /// Every aim that the card has offered. It only grows, so a button always means what its label said.
    pub offers: Vec<Aim>,
    /// The card is for its caster's eyes alone, and shows whom they can see.
    pub private: bool,
    /// On a map, the same as `offers`.
    #[serde(skip_serializing_if = "is_default")]
    pub places: Vec<OfferedPlacement>,
    /// The placement that was typed or, as it is cast, chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub placed: Option<Placement>,
    /// Where that placement finds each target.
    #[serde(skip)]
    pub sightlines: ListMap<CombatantId, Sightline>,
}

/// A placement, whom it promised to hit, and the stored map that it was on. Older rows lack the map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OfferedPlacement(pub Placement, pub Vec<CombatantId>, #[serde(default)] pub u32);

/// What came of a cast: the rolls that its targets share, and a result for each.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resolution {
    /// Rolled once for all.
    pub damage: Option<Roll>,
    /// Healing, temporary hit points or a pool, rolled once for all.
    pub amount: Option<Roll>,
    #[serde(rename = "strikes")]
    pub results: Vec<TargetResult>,
    #[serde(skip_serializing_if = "is_default")]
    pub spared: Vec<(GroupLabel, Vec<Participant>)>,
    /// What followed from the casting itself.
    pub events: Vec<Event>,
    pub receipt: Receipt,
    /// The level of the slot that it took.
    pub slot_spent: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub countered: bool,
    /// The table rolls its own dice, so nothing was applied.
    #[serde(skip_serializing_if = "is_default")]
    pub unrolled: bool,
}

/// What one attack or spell did to one target.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TargetResult {
    pub actor: Option<Participant>,
    pub target: Participant,
    /// In place of the cast's own spell.
    pub weapon: Option<Arc<Action>>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "tweaks")]
    pub adjustments: Adjustments,
    pub tape: Tape,
    /// None where nothing was rolled.
    pub outcome: Option<Outcome>,
    pub events: Vec<Event>,
    pub receipt: Receipt,
}

impl CastValues {
    pub fn situated(&self, circumstance: Situation) -> bool {
        self.situation.contains(&circumstance)
    }

    /// The GM's own `bonus 2` and `penalty 1`, taken together.
    pub fn adjustment(&self) -> i32 {
        let signed = |it: &Situation| match it {
            Situation::Bonus(amount) => *amount,
            Situation::Penalty(amount) => -amount,
            _ => 0,
        };
        self.situation.iter().map(signed).fold(0, i32::saturating_add).clamp(-99, 99)
    }
}

impl Cast {
    pub fn caster_id(&self) -> Option<CombatantId> {
        self.caster.as_ref().map(|caster| caster.id)
    }

    /// The cast that its conditions and its lasting area belong to.
    pub fn origin(&self) -> CastId {
        self.values.repeats.unwrap_or(self.id)
    }

    pub fn aiming(&self) -> Option<&Aiming> {
        if let Stage::Aiming(aiming) = &self.stage { Some(aiming) } else { None }
    }

    pub fn resolution(&self) -> Option<&Resolution> {
        if let Stage::Resolved(resolution) = &self.stage { Some(resolution) } else { None }
    }

    /// The results whose saves their players have yet to roll, each with its place.
    pub fn waiting_results(&self) -> impl Iterator<Item = (usize, &TargetResult)> {
        self.results_that_stand().iter().enumerate().filter(|(_, result)| result.is_waiting())
    }

    /// None if it is still to be aimed, or has been countered.
    pub fn results_that_stand(&self) -> &[TargetResult] {
        self.resolution().filter(|done| !done.countered).map_or(&[], |done| &done.results)
    }

    /// The level of the slot that resolving it takes.
    pub fn cost(&self) -> Option<u8> {
        let free = self.values.free
            || self.values.repeats.is_some()
            || self.aiming().is_some_and(|aiming| aiming.intent.slot == Some(0));
        self.values.slot.filter(|_| !free)
    }
}

impl TargetResult {
    pub fn new(actor: Option<Participant>, target: Participant, adjustments: Adjustments) -> TargetResult {
        let (tape, receipt) = Default::default();
        TargetResult { actor, target, weapon: None, adjustments, tape, outcome: None, events: Vec::new(), receipt }
    }

    pub fn action<'a>(&'a self, cast: &'a Cast) -> &'a Action {
        self.weapon.as_deref().unwrap_or(&cast.action)
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.outcome.as_ref().map(|outcome| outcome.verdict)
    }

    pub fn is_hit(&self, cast: &Cast) -> bool {
        self.action(cast).attack.is_some()
            && self.verdict().is_some_and(|it| !matches!(it, Verdict::Missed | Verdict::Unaffected))
    }

    /// The save that its target failed, or rolled against no DC: the action's own, or one that followed.
    pub fn failed_save(&self, cast: &Cast) -> Option<Save> {
        let action = self.action(cast);
        let own = action
            .save
            .filter(|_| matches!(self.verdict(), Some(Verdict::Failed | Verdict::Rolled)) && !action.asks_for_check());
        own.or_else(|| self.follow_ups().find_map(|(save, verdict)| (verdict == Verdict::Failed).then_some(save)))
    }

    /// The saves that effects had its target make.
    pub fn follow_ups(&self) -> impl Iterator<Item = (Save, Verdict)> {
        self.events.iter().filter(|event| event.who.id == self.target.id).filter_map(|event| match &event.what {
            EventKind::FollowUp { verdict, working, .. }
                if let Some(RollDetail(Detail::Against(save, _), _)) = working.first() =>
            {
                Some((*save, *verdict))
            }
            _ => None,
        })
    }

    /// The result, as triggers see it.
    pub fn happening<'a>(&'a self, cast: &'a Cast) -> Happening<'a> {
        let (action, outcome) = (self.action(cast), self.outcome.as_ref());
        Happening {
            action: Some(action),
            actor: self.actor.as_ref().map(|actor| actor.id),
            target: Some(self.target.id),
            slot: cast.values.slot,
            points: None,
            magical: action.is_magical(),
            adjacent: self
                .adjustments
                .sightline
                .map_or(action.attack == Some(AttackKind::Melee) && action.reach.is_some(), |it| it.adjacent),
            advantage: outcome.map(|it| it.advantage).unwrap_or_default(),
            critical: outcome.is_some_and(|it| it.critical),
            damage: outcome.and_then(|it| it.damage),
            damage_parts: outcome.map_or(&[], |it| &it.damage_parts),
            damage_types: outcome.map_or(&[], |it| &it.damage_types),
            adjustments: Some(&self.adjustments),
        }
    }

    /// Neither of the two was hidden.
    pub fn is_public(&self) -> bool {
        !self.target.hidden && self.actor.as_ref().is_none_or(|actor| !actor.hidden)
    }

    pub fn is_left_over(&self) -> bool {
        self.outcome.is_none() && self.adjustments.left_over == Some(LeftOver::Free)
    }

    pub fn is_waiting(&self) -> bool {
        self.verdict() == Some(Verdict::Waiting)
    }
}
