//! Sending the attacks that were left over, when their target fell, at someone else.

use std::sync::Arc;

use itertools::Itertools;

use super::{Authority, Played};
use crate::{
    engine::{
        Cast, CastValues, Engine, LeftOver, Occasion, Resolution, RollContext, SingleAttack, Stage, TargetResult,
        Targeting,
    },
    games::Situation,
    lists::Lean,
    model::{Action, Combatant, CombatantId, FeatureId, Fight, Life, Refusal, Rolls, Viewer},
};

/// Some of a cast's results, and an enemy whom their attacks could go to.
#[derive(Debug, Clone, PartialEq)]
pub struct Redirection {
    pub results: Vec<usize>,
    pub to: CombatantId,
}

/// For each enemy who stands, all the attacks that are left over and would reach them.
pub fn legal_redirections(fight: &Fight, cast: &Cast) -> Vec<Redirection> {
    let results = cast.results_that_stand();
    if !results.iter().any(TargetResult::is_left_over) {
        return Vec::new();
    }
    let at = |target: &Combatant| Redirection {
        results: results.iter().positions(|result| can_go_to(fight, cast, result, target)).gather(),
        to: target.id,
    };
    fight.seen_by(Viewer::Table).map(at).filter(|it| !it.results.is_empty()).gather()
}

fn can_go_to(fight: &Fight, cast: &Cast, result: &TargetResult, target: &Combatant) -> bool {
    let (targeting, action) = (Targeting { fight }, result.action(cast));
    let is_ready = |actor: &Combatant| match cast.occasion {
        Occasion::Attack if is_paid_for(cast) => actor.can_take_turn(),
        Occasion::Attack => actor.obstacle_to(action, None).is_none() && !actor.has_made_its_extra_attack(action),
        _ => actor.can_take_turn() && targeting.can_target(action, Some(actor), target),
    };
    let reaches = |actor: &Combatant| {
        let context =
            RollContext { action: Some(action), actor: Some(actor), target: Some(target), ..RollContext::plain(fight) };
        actor.side.opposes(target.side)
            && is_ready(actor)
            && context.action_allows(&action.requires)
            && targeting.game().may_turn_to(&context, &cast.values)
            && targeting.check_attempt(action, &cast.values, actor, target).is_ok()
    };
    result.is_left_over()
        && target.health.life == Life::Up
        && fight.end_of_turn_with(cast.id).is_none()
        && result.actor.as_ref().and_then(|actor| fight.find(actor.id)).is_some_and(reaches)
}

/// With real dice all of a command's attacks are paid for at once, before any is known to be left over.
fn is_paid_for(cast: &Cast) -> bool {
    cast.resolution().is_some_and(|done| done.unrolled)
}

/// What was said of the first target, such as its cover, is not true of the next.
fn situation_of(cast: &Cast) -> Vec<Situation> {
    cast.values.situation.iter().filter(|it| it.goes_with_the_attacker()).cloned().gather()
}

impl Engine {
    /// The attacks are a cast of their own. The one that they came from is returned too, as it no longer has them.
    pub(super) fn redirect(
        &mut self,
        mut cast: Cast,
        Redirection { results, to }: Redirection,
        by: Authority,
    ) -> Result<Played, Refusal> {
        let (all, target) = (cast.results_that_stand(), self.fight.get(to)?);
        let fitting = |at: &usize| all.get(*at).filter(|it| can_go_to(&self.fight, &cast, it, target));
        let left_over = results.iter().map(fitting).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty());
        let left_over = left_over.ok_or(Refusal::NoAttacksLeftOver)?;
        let made = match cast.occasion {
            Occasion::Attack => {
                let single = |it: &&TargetResult| {
                    let (attacker, weapon) = (it.actor.as_ref()?.id, it.weapon.clone()?);
                    let extra = it.adjustments.extra.first().cloned();
                    Some(SingleAttack { attacker, target: to, weapon, extra, is_paid_for: is_paid_for(&cast) })
                };
                self.attack(by.user, left_over.iter().filter_map(single).gather(), situation_of(&cast))?
            }
            _ => self.shoot_again(&cast, left_over.len(), to, by)?,
        };
        if let Stage::Resolved(done) = &mut cast.stage {
            results.iter().for_each(|at| done.results[*at].adjustments.left_over = Some(LeftOver::Redirected));
        }
        Ok(Played { cast: Some(made), later: vec![cast], ..Played::default() })
    }

    /// So many of a spell's rays or beams, which are paid for already.
    fn shoot_again(
        &mut self,
        first: &Cast,
        shots: usize,
        to: CombatantId,
        by: Authority,
    ) -> Result<Box<Cast>, Refusal> {
        let action = Arc::new(Action { darts: Some((shots as i64).into()), ..Action::clone(&first.action) });
        let values =
            CastValues { repeats: Some(first.origin()), situation: situation_of(first), ..first.values.clone() };
        let mut cast = Cast { caster: first.caster.clone(), ..self.unaimed(by.user, Occasion::Cast, action, values) };
        cast.caster_id().map_or(Ok(()), |caster| self.close_in(caster, to, &cast.action))?;
        let unrolled = self.fight.scene.settings.rolls == Rolls::Table;
        let mut resolution = Resolution { results: self.results(&cast, &[to])?, unrolled, ..Resolution::default() };
        if !unrolled {
            // What a caster adds once to each spell went with the ray that felled the first target.
            let caster = cast.caster_id().ok_or(Refusal::Gone)?;
            let once = self
                .fight
                .get(caster)?
                .features()
                .filter(|it| it.effect.is_once_a_casting())
                .map(|it| it.id())
                .gather();
            self.count_as_used(caster, &once, 1)?;
            self.resolve_all(&cast, &mut resolution)?;
            self.count_as_used(caster, &once, -1)?;
        }
        cast.stage = Stage::Resolved(Box::new(resolution));
        Ok(Box::new(cast))
    }

    fn count_as_used(&mut self, id: CombatantId, features: &[FeatureId], uses: i32) -> Result<(), Refusal> {
        features.iter().try_for_each(|feature| self.fight.get_mut(id).map(|owner| owner.spent.add_uses(*feature, uses)))
    }
}
