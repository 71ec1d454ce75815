//! Changes that reach into later casts, as when a blow made a hold that its holder's next blows needed.

use super::{Amendment, ended_since};
use crate::{
    engine::{Cast, Engine, Stage, TargetResult},
    model::{Combatant, CombatantId, Life, Refusal},
};

impl Cast {
    /// The holder and its captive, if this result made a hold.
    pub fn hold_made_by(&self, at: usize) -> Option<(CombatantId, CombatantId)> {
        let result = self.resolution()?.results.get(at).filter(|it| it.action(self).escape.is_some())?;
        result.outcome.as_ref().filter(|it| it.takes_hold)?;
        Some((result.actor.as_ref()?.id, result.target.id))
    }
}

impl Engine {
    pub(in crate::engine) fn amend_each(
        &mut self,
        later: &mut [Cast],
        cast: &mut Cast,
        results: &[usize],
        amendment: &Amendment,
    ) -> Result<(), Refusal> {
        for (earlier, &at) in results.iter().enumerate() {
            // A save that drops its target takes the rest of a volley with it.
            let result = cast.resolution().and_then(|done| done.results.get(at));
            if earlier == 0 || result.is_none_or(|result| result.outcome.is_some()) {
                self.amend_before(later, cast, at, amendment.clone())?;
            }
        }
        Ok(())
    }

    /// Takes back the holder's later blows on its captive, makes the amendment, and resolves them again with their dice.
    fn amend_before(
        &mut self,
        later: &mut [Cast],
        cast: &mut Cast,
        at: usize,
        amendment: Amendment,
    ) -> Result<(), Refusal> {
        // A holder who has fallen since could make none of them again.
        let hold = cast.hold_made_by(at).filter(|(holder, _)| self.fight.find(*holder).is_some_and(Combatant::is_able));
        let Some((holder, captive)) = hold else { return self.amend(cast, at, amendment) };
        let follows = |it: &TargetResult| it.actor.as_ref().is_some_and(|actor| actor.id == holder);
        self.before_later_results(later, captive, follows, |engine| engine.amend(cast, at, amendment))
    }

    /// Takes back some later results on one target, acts, and resolves them again in order, with their dice.
    pub(super) fn before_later_results(
        &mut self,
        later: &mut [Cast],
        target: CombatantId,
        is_meant: impl Fn(&TargetResult) -> bool,
        act: impl FnOnce(&mut Engine) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let is_meant = |it: &TargetResult| it.target.id == target && it.outcome.is_some() && is_meant(it);
        let mut taken_back = Vec::new();
        for (which, later) in later.iter_mut().enumerate().rev() {
            if let Stage::Resolved(resolution) = &mut later.stage {
                for (at, result) in resolution.results.iter_mut().enumerate().rev().filter(|(_, it)| is_meant(it)) {
                    let ended = ended_since(&self.fight, std::slice::from_ref(result), self.fight.get(target)?);
                    let gained = self.gained_since(std::slice::from_ref(result));
                    taken_back.push((which, at, ended, gained, self.take_back(result)));
                }
            }
        }
        self.settle();
        let stood = self.fight.get(target)?.health.life == Life::Up;
        act(self)?;
        for (which, at, ended, gained, check) in taken_back.into_iter().rev() {
            let later = &mut later[which];
            let mut resolution = later.amendable()?.clone();
            if self.still_happens(later, &mut resolution, at, stood)? {
                self.without_conditions(&gained, |engine| {
                    engine.resolve_again(later, &mut resolution, at, &ended.all)
                })?;
                check.map_or(Ok(()), |made| self.reuse_concentration_roll(made, &mut resolution.results[at]))?;
                self.keep_ended(&ended.given, &mut resolution.results[at])?;
            } else {
                (resolution.results[at].outcome, resolution.results[at].events) = (None, Vec::new());
            }
            later.stage = Stage::Resolved(Box::new(resolution));
        }
        Ok(())
    }
}
