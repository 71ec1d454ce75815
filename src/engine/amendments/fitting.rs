//! Which amendments fit a result.

use std::borrow::Cow;

use super::Amendment;
use crate::{
    engine::{Cast, Occasion, Resolution, RollAnswer, Ruling, TargetResult, Verdict},
    model::{
        AmendFault, CastId, Combatant, Fight, Refusal,
        effect::{Cost, Effect, FeatureUse, Property},
    },
};

impl Cast {
    /// The first result that a lasting reaction to an earlier cast would change, since it came before that ended.
    pub fn first_covered_by(&self, fight: &Fight, answer: &RollAnswer, earlier: CastId) -> Option<usize> {
        let has_ended =
            fight.has_had_a_turn_since(answer.by, earlier) && !fight.has_had_a_turn_since(answer.by, self.id);
        let feature = fight.find(answer.by).filter(|_| self.id > earlier && !has_ended)?.with_feature(&answer.effect);
        let is_covered = |result: &TargetResult| {
            let has_it = result.adjustments.answers.iter().any(|own| own.effect.name.id == answer.effect.name.id);
            result.target.id == answer.by && !has_it && self.is_answered_by(fight, result, feature)
        };
        self.amendable().ok()?.results.iter().position(is_covered)
    }

    /// Where an attack has a save as well, a ruling is about whichever of the two rolls it would change.
    pub(super) fn ruling_on(&self, result: &TargetResult, ruling: Ruling) -> Ruling {
        let action = result.action(self);
        match (ruling, result.verdict().filter(|_| action.attack.is_some() && action.save.is_some())) {
            (Ruling::Pass, Some(Verdict::Passed | Verdict::Hit | Verdict::Missed)) => Ruling::Miss,
            (Ruling::Fail, Some(Verdict::Missed)) => Ruling::Hit,
            _ => ruling,
        }
    }

    pub fn can_be_countered(&self) -> bool {
        self.occasion == Occasion::Cast && self.action.is_spell() && self.values.repeats.is_none()
    }

    pub fn amendable(&self) -> Result<&Resolution, Refusal> {
        match self.resolution() {
            Some(resolution) if resolution.countered => Err(Refusal::Countered),
            Some(resolution) if !resolution.unrolled => Ok(resolution),
            _ => Err(Refusal::NothingToAmend),
        }
    }

    fn fault_in_answer(
        &self,
        fight: &Fight,
        result: &TargetResult,
        owner: &Combatant,
        with: FeatureUse,
    ) -> Result<Option<AmendFault>, Refusal> {
        let adjustments = &result.adjustments;
        let is_it = |answer: &RollAnswer| answer.by == owner.id && answer.effect.name.id == with.id;
        if adjustments.answers.iter().any(is_it)
            || adjustments.countered.contains(&(owner.id, with.id))
            || owner.id == result.target.id
                && (adjustments.reactions.contains_key(&with.id) || adjustments.were_up.contains(&with.id))
        {
            return Ok(Some(AmendFault::AlreadyDone));
        }
        let feature = owner.usable_feature(with)?;
        let is_a_bonus_action = |effect: &Effect| effect.cost == Some(Cost::BonusAction);
        let has_had_one = adjustments.answers.iter().any(|it| it.by == owner.id && is_a_bonus_action(&it.effect));
        if has_had_one && is_a_bonus_action(feature.effect) {
            return Ok(Some(AmendFault::AlreadyDone));
        }
        let takes_effort = feature.effect.costs_slot || feature.effect.cost.is_some();
        let was_unable = if owner.id == result.target.id { adjustments.was_unable } else { !owner.is_able() };
        let cant_react = feature.effect.cost == Some(Cost::Reaction) && owner.is(Property::CantReact);
        Ok(match () {
            () if !feature.effect.offered || !self.is_answered_by(fight, result, feature) => {
                Some(AmendFault::NothingToReactTo)
            }
            () if takes_effort && was_unable || cant_react => Some(AmendFault::Unable),
            () => None,
        })
    }

    /// Why an amendment doesn't fit one of its results, if it doesn't.
    pub fn check_amendment(&self, fight: &Fight, at: usize, amendment: &Amendment) -> Result<(), Refusal> {
        let Some(result @ TargetResult { outcome: Some(outcome), .. }) = self.amendable()?.results.get(at) else {
            return Err(Refusal::NothingToAmend);
        };
        let (action, adjustments, target) = (result.action(self), &result.adjustments, fight.get(result.target.id)?);
        let hit = result.is_hit(self);
        let fault = match amendment {
            Amendment::Roll { .. } if !result.is_waiting() => AmendFault::AlreadyRolled,
            Amendment::React { by, with } => {
                let mut owner = Cow::Borrowed(by.map_or(Ok(target), |by| fight.get(by))?);
                if let Some(ended_after) = fight.end_of_turn_with(self.id) {
                    owner.to_mut().go_back_to_turn(ended_after);
                }
                let fault = self.fault_in_answer(fight, result, &owner, *with)?;
                return fault.map_or(Ok(()), |fault| Err(Refusal::CantAmend(owner.name.clone(), fault)));
            }
            Amendment::Halve if adjustments.halved => AmendFault::AlreadyDone,
            Amendment::Halve if outcome.damage.is_none_or(|damage| damage == 0) => AmendFault::NoDamage,
            Amendment::AddToSave(_)
                if !matches!(outcome.verdict, Verdict::Passed | Verdict::Failed | Verdict::Rolled)
                    && result.follow_ups().next().is_none() =>
            {
                AmendFault::NoSave
            }
            Amendment::AddToAttack(_) if action.attack.is_none() => AmendFault::NoAttack,
            Amendment::Extra(_) if !hit => AmendFault::NotHit,
            Amendment::Extra(_) if adjustments.extra.len() >= 5 => AmendFault::TooMuchExtra,
            Amendment::Rule(ruling) if adjustments.ruling == Some(self.ruling_on(result, *ruling)) => {
                AmendFault::AlreadyDone
            }
            Amendment::Rule(_) if action.save.is_none() && action.attack.is_none() => AmendFault::NoRoll,
            _ => return Ok(()),
        };
        Err(Refusal::CantAmend(result.target.name.clone(), fault))
    }
}
