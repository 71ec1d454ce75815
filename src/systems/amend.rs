//! Reactions and late rolls: take a strike back, change one thing, and resolve it again with the same dice.

use super::{Cast, Edge, Play, Resolution, Ruling, Stage, Verdict};
use crate::{
    catalog::Condition,
    dice::Expr,
    fight::{Cause, Effect, Refusal, Timer},
    refuse,
};

#[derive(Debug, Clone, PartialEq)]
pub enum Amendment {
    /// The save that the strike was waiting for.
    Roll {
        edge: Edge,
        bonus: i32,
        total: Option<i32>,
    },
    Shield,
    Halve,
    AddToSave(i32),
    AddToAttack(i32),
    Rule(Ruling),
    Extra(Expr),
}

impl Play {
    pub fn amend(&mut self, cast: &mut Cast, at: usize, amendment: Amendment) -> Result<(), Refusal> {
        let mut resolution = amendable(cast)?;
        let Some(strike) = resolution.strikes.get(at).filter(|strike| strike.outcome.is_some()) else {
            refuse!("Nothing was rolled for that target, so there is nothing to amend.")
        };
        let target = strike.target.id;
        // Shield stays up for the rest of the volley.
        let again: Vec<usize> = match amendment {
            Amendment::Shield => {
                let later = resolution.strikes.iter().enumerate().skip(at);
                later
                    .filter(|(_, strike)| strike.target.id == target && strike.outcome.is_some())
                    .map(|(at, _)| at)
                    .collect()
            }
            _ => vec![at],
        };
        self.check_amendment(cast, &resolution, at, &amendment)?;
        for &at in again.iter().rev() {
            std::mem::take(&mut resolution.strikes[at].receipt).take_back(&mut self.fight);
        }
        self.settle();
        for &at in &again {
            let tweaks = &mut resolution.strikes[at].tweaks;
            match &amendment {
                Amendment::Roll { edge, bonus, total } => {
                    (tweaks.waiting, tweaks.edge, tweaks.total) = (false, *edge, *total);
                    tweaks.save += bonus;
                }
                Amendment::Shield => tweaks.shield = true,
                Amendment::Halve => tweaks.halved = true,
                Amendment::AddToSave(bonus) => tweaks.save += bonus,
                Amendment::AddToAttack(bonus) => tweaks.attack += bonus,
                Amendment::Extra(dice) => tweaks.extra.push(dice.clone()),
                Amendment::Rule(ruling) => {
                    let refund = tweaks.ruling.replace(*ruling) == Some(Ruling::Legendary);
                    let spent = &mut self.fight.get_mut(target)?.spent.legendary;
                    *spent = spent.saturating_sub(refund.into()).saturating_add((*ruling == Ruling::Legendary).into());
                }
            }
            self.judge(cast, &mut resolution, at)?;
            self.land(cast, &mut resolution, at)?;
        }
        if amendment == Amendment::Shield {
            if let Some(level) = (1..=9).find(|level| self.fight.find(target).is_some_and(|c| c.has_slot(*level))) {
                self.spend_slot(target, level)?;
            }
            let timer = Some(Timer::rounds(target, 1));
            self.afflict(target, Effect { timer, ..Effect::new(Condition::Shielded, Cause::Said) })?;
        }
        cast.stage = Stage::Resolved(resolution);
        Ok(())
    }

    /// Takes back every effect. What the casting cost stays spent.
    pub fn counter(&mut self, cast: &mut Cast) -> Result<(), Refusal> {
        let mut resolution = amendable(cast)?;
        if !cast.can_be_countered() {
            refuse!("{} is not a spell being cast, so it can't be countered. The GM can undo it.", cast.spell.name);
        }
        for strike in resolution.strikes.iter_mut().rev() {
            std::mem::take(&mut strike.receipt).take_back(&mut self.fight);
        }
        std::mem::take(&mut resolution.receipt).take_back(&mut self.fight);
        resolution.countered = true;
        cast.stage = Stage::Resolved(resolution);
        Ok(())
    }

    /// Why an amendment doesn't fit a strike, if it doesn't.
    pub fn check_amendment(
        &self,
        cast: &Cast,
        resolution: &Resolution,
        at: usize,
        amendment: &Amendment,
    ) -> Result<(), Refusal> {
        let strike = &resolution.strikes[at];
        let (spell, tweaks, name) = (strike.spell(cast), &strike.tweaks, &strike.target.name);
        let target = self.fight.get(strike.target.id)?;
        let hurt = strike.outcome.as_ref().is_some_and(|outcome| outcome.damage.is_some_and(|damage| damage > 0));
        let saved = matches!(strike.verdict(), Some(Verdict::Passed | Verdict::Failed));
        let hit = spell.attack.is_some() && !matches!(strike.verdict(), Some(Verdict::Missed | Verdict::Unaffected));
        let shieldable = self.system().words().shield && (hit || spell.tagged("stopped by shield"));
        let why = match amendment {
            Amendment::Roll { .. } if !strike.is_waiting() => "has already rolled that save",
            Amendment::Shield if tweaks.shield || target.has(&Condition::Shielded) => "already has Shield up",
            Amendment::Shield if !shieldable => "was hit by nothing that Shield stops",
            Amendment::Shield if !(1..=9).any(|level| target.has_slot(level)) => "has no slot left for Shield",
            Amendment::Halve if tweaks.halved => "has already halved it",
            Amendment::Halve if !hurt => "took no damage to halve",
            Amendment::AddToSave(_) if !saved => "rolled no save to add to",
            Amendment::AddToAttack(_) if spell.attack.is_none() => "faced no attack roll",
            Amendment::Extra(_) if !hit => "was not hit",
            Amendment::Extra(_) if tweaks.extra.len() >= 5 => "has had extra damage five times from this hit",
            Amendment::Rule(ruling) if tweaks.ruling == Some(*ruling) => "already has that ruling",
            Amendment::Rule(_) if spell.save.is_none() && spell.attack.is_none() => "faced no roll to rule on",
            Amendment::Rule(Ruling::Legendary) if strike.verdict() != Some(Verdict::Failed) => "failed no save",
            Amendment::Rule(Ruling::Legendary) if target.legendary_resistances() < 1 => {
                "has no Legendary Resistance left"
            }
            _ => return Ok(()),
        };
        refuse!("{name} {why}. Nothing changed.")
    }
}

impl Cast {
    pub fn can_be_countered(&self) -> bool {
        self.spell.is_spell() && self.terms.repeats.is_none()
    }
}

fn amendable(cast: &Cast) -> Result<Box<Resolution>, Refusal> {
    match &cast.stage {
        Stage::Resolved(resolution) if resolution.countered => {
            refuse!("That spell was countered. Use /undo to bring it back.")
        }
        Stage::Resolved(resolution) if !resolution.unrolled => Ok(resolution.clone()),
        _ => refuse!("Nothing was applied by that cast, so there is nothing to amend."),
    }
}
