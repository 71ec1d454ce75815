//! Reactions and late rolls: take a result back, change one thing, and resolve it again with the same dice.

mod as_it_was;
mod countering;
mod fitting;
mod later_casts;

use std::sync::Arc;

use self::as_it_was::conditions_after;
use super::{
    Advantage, Cast, Dice, Engine, LeftOver, Occasion, Resolution, Ruling, Stage, TargetResult,
    resolution::attack::is_needless,
};
use crate::{
    dice::{Expr, Middling},
    engine::RollAnswer,
    lists::Lean,
    model::{
        ActiveCondition, CastId, Cause, Combatant, CombatantId, Condition, Detail, Event, EventKind, Fight, Life,
        PendingRoll, Refusal, RollDetail, Timer,
        effect::{FeatureUse, Modifier},
    },
};

#[derive(Debug, Clone, PartialEq)]
pub enum Amendment {
    /// The save that the result was waiting for.
    Roll {
        advantage: Advantage,
        bonus: i32,
        total: Option<i32>,
    },
    /// An offered feature. Without `by` it is the target's.
    React {
        by: Option<CombatantId>,
        with: FeatureUse,
    },
    /// A lasting reaction of the target's to an earlier cast, which has been paid for and holds for this one too.
    StillHolds(RollAnswer),
    Halve,
    AddToSave(i32),
    AddToAttack(i32),
    Rule(Ruling),
    Extra(Expr),
}

/// The concentration check that a player rolled for a result.
enum RolledCheck {
    Passed(PendingRoll),
    /// With this total.
    Failed(i32),
}

/// The conditions that some results left their target with, and that it no longer has.
struct Ended {
    all: Vec<ActiveCondition>,
    /// Those that the results gave or renewed.
    given: Vec<ActiveCondition>,
}

fn ended_since(fight: &Fight, results: &[TargetResult], target: &Combatant) -> Ended {
    let mut all = conditions_after(fight, results, target.id);
    all.retain(|left| left.cause != Cause::Wounds && !target.conditions.iter().any(|own| own.is(left)));
    let mut gained = Vec::new();
    results.iter().for_each(|result| result.receipt.change_conditions(target.id, &mut gained));
    let was_given = |it: &&ActiveCondition| {
        let tells_of_it =
            |event: &Event| event.who.id == target.id && event.what == EventKind::Gained(it.condition.clone());
        gained.iter().any(|own| own.is(it)) || results.iter().flat_map(|result| &result.events).any(tells_of_it)
    };
    Ended { given: all.iter().filter(was_given).cloned().gather(), all }
}

impl Engine {
    pub(crate) fn amend(&mut self, cast: &mut Cast, at: usize, amendment: Amendment) -> Result<(), Refusal> {
        cast.check_amendment(&self.fight, at, &amendment)?;
        let Stage::Resolved(mut resolution) = std::mem::replace(&mut cast.stage, Stage::Cancelled) else {
            return Err(Refusal::NothingToAmend);
        };
        resolution.results.iter_mut().for_each(|result| self.adopt_old_reactions(result));
        let result = &resolution.results[at];
        let target = result.target.id;
        let amendment = match amendment {
            Amendment::Rule(ruling) => Amendment::Rule(cast.ruling_on(result, ruling)),
            other => other,
        };
        let answer = match amendment {
            Amendment::React { by, with } => Some(self.answer_with(cast.id, by.unwrap_or(target), with)?),
            Amendment::StillHolds(ref answer) => Some(answer.clone()),
            _ => None,
        };
        let passes_save =
            answer.as_ref().is_some_and(|it| it.effect.modifiers().any(|it| *it == Modifier::PassFailedSave));

        // A reaction that lasts holds for the rest of a volley, and for all the missiles that hit together.
        let lasts = answer.as_ref().is_some_and(|it| it.by == target && it.lasts());
        let first = if lasts && result.action(cast).attack.is_none() { 0 } else { at };
        let again: Vec<usize> =
            (first..resolution.results.len()).filter(|at| resolution.results[*at].target.id == target).gather();
        for &at in if lasts { &again } else { &again[..1] } {
            let adjustments = &mut resolution.results[at].adjustments;
            match &amendment {
                Amendment::Roll { advantage, bonus, total } => {
                    (adjustments.waiting, adjustments.advantage, adjustments.total) = (false, *advantage, *total);
                    adjustments.save += bonus;
                }
                Amendment::React { with, .. } if passes_save => adjustments.ruling = Some(Ruling::Feature(with.id)),
                Amendment::React { .. } | Amendment::StillHolds(_) => adjustments.answers.extend(answer.clone()),
                Amendment::Halve => adjustments.halved = true,
                Amendment::AddToSave(bonus) => adjustments.save += bonus,
                Amendment::AddToAttack(bonus) => adjustments.attack += bonus,
                Amendment::Extra(dice) => adjustments.extra.push(dice.clone()),
                Amendment::Rule(ruling) => self.refund(target, adjustments.ruling.replace(*ruling)),
            }
        }
        let is_new = matches!(amendment, Amendment::React { .. });
        answer.iter().filter(|_| is_new).try_for_each(|answer| self.concentrate_on(answer.by, &answer.effect))?;
        let has_triggers = answer.as_ref().is_some_and(RollAnswer::has_triggers);
        self.replay(cast, &mut resolution, &again, has_triggers)?;
        if let (Some(answer), Amendment::React { with, .. }) = (answer, amendment) {
            // Taking the result back may have taken the feature with it, as when its owner's form has ended.
            if self.fight.get(answer.by)?.feature(with.id).is_some() {
                self.pay_for_answer(&answer, with, cast.id)?;
            }
            self.strike_in_answer(&answer, &resolution.results[at], cast.by)?;
        }
        cast.stage = Stage::Resolved(resolution);
        Ok(())
    }

    /// If its owner's turn has begun since the cast, the reaction is back, and what lasts until then is over.
    fn pay_for_answer(&mut self, answer: &RollAnswer, with: FeatureUse, to: CastId) -> Result<(), Refusal> {
        let (id, mark, before) = (answer.by, self.events.len(), self.fight.get(answer.by)?.turn);
        self.use_feature(id, with)?;
        if self.fight.has_had_a_turn_since(id, to) {
            *self.fight.turn_mut(id)? = before;
            let is_over = |it: &ActiveCondition| {
                Some(&it.condition) == answer.effect.active_condition() && it.timer == Some(Timer::rounds(id, 1))
            };
            if self.fight.get_mut(id)?.conditions.extract_if(.., |it| is_over(it)).count() > 0 {
                let told = self.events.split_off(mark).into_iter();
                self.events.extend(told.filter(
                    |it| !matches!(&it.what, EventKind::Gained(own) if Some(own) == answer.effect.active_condition()),
                ));
            }
        }
        Ok(())
    }

    fn adopt_old_reactions(&self, result: &mut TargetResult) {
        let (target, adjustments) = (result.target.id, &mut result.adjustments);
        let effects =
            std::mem::take(&mut adjustments.reactions).into_keys().filter_map(|id| self.effect_table().feature(id));
        adjustments.answers.extend(effects.map(|effect| RollAnswer {
            by: target,
            effect: Arc::new(effect.clone()),
            casting: None,
        }));
    }

    /// Gives back the use that paid for a pass which no longer matters.
    fn refund(&mut self, target: CombatantId, ruling: Option<Ruling>) {
        if let (Some(Ruling::Feature(feature)), Ok(target)) = (ruling, self.fight.get_mut(target)) {
            target.spent.add_uses(feature, -1);
        }
    }

    /// Resolves one target's results again at the hit points that it had then, and adds what has happened since.
    fn replay(
        &mut self,
        cast: &Cast,
        resolution: &mut Resolution,
        again: &[usize],
        has_new_triggers: bool,
    ) -> Result<(), Refusal> {
        let old: Vec<TargetResult> = again.iter().map(|at| resolution.results[*at].clone()).collect();
        let (later, were_made) = (self.gained_since(&old), old.iter().map(|it| it.outcome.is_some()).gather());
        self.without_conditions(&later, |engine| {
            engine.replace_results(cast, resolution, again, old, has_new_triggers)
        })?;
        for (at, was_made) in again.iter().zip(were_made) {
            if resolution.results[*at].outcome.is_some() != was_made {
                self.recount_attack(cast, &mut resolution.results[*at])?;
            }
        }
        Ok(())
    }

    fn replace_results(
        &mut self,
        cast: &Cast,
        resolution: &mut Resolution,
        again: &[usize],
        old: Vec<TargetResult>,
        has_new_triggers: bool,
    ) -> Result<(), Refusal> {
        let id = resolution.results[again[0]].target.id;
        let (present, mark) = (self.fight.clone(), self.events.len());
        let then = old.iter().rev().find_map(|result| result.receipt.health_of(id, &present));
        let ended = ended_since(&present, &old, present.get(id)?);
        let target = self.fight.get_mut(id)?;
        target.health = then.unwrap_or(target.health);
        let made: Vec<_> = again.iter().rev().map(|at| (*at, self.take_back(&mut resolution.results[*at]))).collect();
        self.settle();

        // The target as each result first met it.
        let mut met = self.fight.get(id)?.clone();
        let stood = met.health.life == Life::Up;
        for (&at, old) in again.iter().zip(&old) {
            let target = self.fight.get(id)?;
            // A blow that now stuns, or no longer wounds, changes the next.
            let differs = met.health.vigour(met.sheet.hp) != target.health.vigour(target.sheet.hp)
                || !met.conditions.iter().map(|it| &it.condition).eq(target.conditions.iter().map(|it| &it.condition));
            if differs && self.would_roll_the_same(cast, resolution, at, &met) {
                resolution.results[at].tape.forget_tests();
                resolution.results[at].adjustments.was_unable = !target.is_able();
            }
            old.receipt.change_conditions(id, &mut met.conditions);
            met.health = old.receipt.health_of(id, &present).unwrap_or(met.health);
            if at == again[0] || self.still_happens(cast, resolution, at, stood)? {
                self.resolve_again(cast, resolution, at, &ended.all)?;
            } else {
                (resolution.results[at].outcome, resolution.results[at].events) = (None, Vec::new());
            }
        }

        let effect = |result: &TargetResult| {
            let outcome = result.outcome.as_ref().map(|o| (o.damage, o.takes_hold, o.critical, o.kills, o.decoy));
            let besides = result.outcome.as_ref().map(|o| (o.repels, o.payments.clone(), o.marks.clone()));
            (outcome, besides, result.is_hit(cast), result.follow_ups().gather())
        };
        if !has_new_triggers && again.iter().zip(&old).all(|(at, old)| effect(&resolution.results[*at]) == effect(old))
        {
            // Landing it afresh would knock down someone who has since got up, or restart a timer.
            self.fight = present;
            self.events.truncate(mark);
            for (&at, old) in again.iter().zip(old) {
                (resolution.results[at].events, resolution.results[at].receipt) = (old.events, old.receipt);
            }
            return Ok(());
        }
        let (was, healing, target) = (present.get(id)?, self.game().healing(), self.fight.get_mut(id)?);
        if let Some(then) = then {
            target.health = was.health_if_result_were(target.health, then, healing);
        }
        for (at, made) in made.into_iter().rev() {
            made.map_or(Ok(()), |made| self.reuse_concentration_roll(made, &mut resolution.results[at]))?;
            self.keep_ended(&ended.given, &mut resolution.results[at])?;
        }
        self.catch_up_timers(cast, &present)?;
        self.settle();
        Ok(())
    }

    /// Whether nothing that bears on a result has changed since it was rolled, apart from its target's wounds and conditions.
    fn would_roll_the_same(&self, cast: &Cast, done: &Resolution, at: usize, met: &Combatant) -> bool {
        let (mut trial, mut again) = (Engine::new(self.fight.clone(), Dice::new(Middling)), done.clone());
        let Ok(target) = trial.fight.get_mut(done.results[at].target.id) else { return false };
        (target.conditions, target.health) = (met.conditions.clone(), met.health);
        again.results[at].tape.forget_tests();
        trial.roll_outcome(cast, &mut again, at).is_ok() && again.results[at].tape.agrees_with(&done.results[at].tape)
    }

    /// A result that is resolved again does not bring back the conditions that have ended since it first was.
    fn keep_ended(&mut self, ended: &[ActiveCondition], result: &mut TargetResult) -> Result<(), Refusal> {
        let id = result.target.id;
        let target = self.fight.get_mut(id)?;
        target.conditions.retain(|active| !ended.iter().any(|it| it.is(active)));
        let is_over = |given: &Condition| ended.iter().any(|it| it.condition == *given) && !target.has(given);
        result
            .events
            .retain(|event| event.who.id != id || !matches!(&event.what, EventKind::Gained(given) if is_over(given)));
        Ok(())
    }

    /// Takes back all that followed from a result, even a concentration check that its target has failed since.
    fn take_back(&mut self, result: &mut TargetResult) -> Option<RolledCheck> {
        let (id, receipt, healing) = (result.target.id, std::mem::take(&mut result.receipt), self.game().healing());
        let made = receipt.check_asked_of(id).and_then(|check| {
            let target = self.fight.get_mut(id).ok().filter(|target| !target.owed.contains(check))?;
            let Some(failed_check) = target.failed_check.take_if(|failed_check| failed_check.check == *check) else {
                return Some(RolledCheck::Passed(check.clone()));
            };
            failed_check.receipt.take_back(&mut self.fight, healing);
            Some(RolledCheck::Failed(failed_check.total))
        });
        receipt.take_back(&mut self.fight, healing);
        made
    }

    /// A player is not asked twice for one result's concentration check, unless one that they passed has become harder.
    fn reuse_concentration_roll(&mut self, made: RolledCheck, result: &mut TargetResult) -> Result<(), Refusal> {
        let id = result.target.id;
        let target = self.fight.get_mut(id)?;
        let Some(check) = result.receipt.check_asked_of(id).filter(|check| target.owed.contains(check)).cloned() else {
            return Ok(());
        };
        match made {
            RolledCheck::Passed(old) if !old.covers(&check) => return Ok(()),
            RolledCheck::Passed(_) => target.owed.retain(|owed| *owed != check),
            RolledCheck::Failed(total) => {
                self.close_check(id, check.clone(), total, vec![RollDetail::target(Detail::SameTotal(total))])?
            }
        }
        result.events.retain(|event| event.what != EventKind::Owes(check.clone()));
        Ok(())
    }

    /// Whether a later result is still made. Attacks stop when either side falls, and go on if it no longer does.
    fn still_happens(
        &mut self,
        cast: &Cast,
        resolution: &mut Resolution,
        at: usize,
        stood: bool,
    ) -> Result<bool, Refusal> {
        let (earlier, rest) = resolution.results.split_at_mut(at);
        let result = &mut rest[0];
        let target = self.fight.get(result.target.id)?;
        let felled_the_actor = |blow: &TargetResult| {
            let left = result.actor.as_ref().and_then(|actor| blow.receipt.health_of(actor.id, &self.fight));
            left.is_some_and(|health| health.life != Life::Up)
        };
        match (&result.weapon, result.actor.as_ref().and_then(|actor| self.fight.find(actor.id))) {
            _ if result.adjustments.left_over == Some(LeftOver::Redirected) => Ok(false),
            _ if cast.occasion != Occasion::Attack => Ok(!(stood && cast.action.stops_at_fallen(target))),
            _ if target.is_dead() || stood && target.health.life != Life::Up => Ok(false),
            _ if earlier.iter().any(felled_the_actor) => Ok(false),
            _ if result.outcome.is_some() => Ok(true),
            (Some(weapon), Some(actor)) if is_needless(actor.id, weapon, target, earlier) => Ok(false),
            (Some(weapon), Some(actor))
                if actor.is_able() && self.targeting().check_reach(actor, target, weapon).is_ok() =>
            {
                let spent = |other: &TargetResult| {
                    other.actor == result.actor && other.outcome.is_some() && !other.adjustments.extra.is_empty()
                };
                if earlier.iter().any(spent) {
                    result.adjustments.extra.clear();
                }
                self.close_in(actor.id, target.id, weapon).map(|()| true)
            }
            _ => Ok(false),
        }
    }
}
