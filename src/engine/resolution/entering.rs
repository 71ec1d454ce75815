//! Results that the table rolls with its own dice, or applies by hand.

use crate::{
    dice::Roll,
    engine::{
        Attempt, Cast, D20Roll, Engine, Entered, Game, LeftOver, Occasion, Outcome, Stage, TargetResult, Targeting,
    },
    model::{Action, AmendFault, Fight, Note, OnSave, Refusal, RollDetail, ZoneMoment, effect::Modifier},
};

impl Engine {
    /// Rolls an action's amounts, once for each dart, for a table that applies them by hand.
    pub fn roll_for_the_table(&mut self, action: &Action) -> Result<Vec<Roll>, Refusal> {
        let Action { damage, heal, temp, pool, darts, .. } = action;
        let times = darts.as_ref().and_then(|darts| darts.constant()).unwrap_or(1).clamp(1, 20) as usize;
        let dice = [damage, heal, temp, pool].into_iter().flatten().flat_map(|dice| std::iter::repeat_n(dice, times));
        Ok(dice.map(|dice| dice.roll(&mut self.dice)).collect::<Result<_, _>>()?)
    }

    /// Applies results that were left to the table, with each target's defences.
    pub(crate) fn enter_results(&mut self, cast: &mut Cast, entries: &[(usize, Entered)]) -> Result<(), Refusal> {
        let mut resolution =
            cast.resolution().filter(|done| done.unrolled && !done.countered).ok_or(Refusal::NothingToAmend)?.clone();
        let before = self.fight.clone();
        for (at, entered) in entries {
            let result = resolution.results.get_mut(*at).ok_or(Refusal::NothingToAmend)?;
            if result.outcome.is_some() || result.adjustments.left_over.is_some() {
                return Err(Refusal::CantAmend(result.target.name.clone(), AmendFault::AlreadyDone));
            }
            (result.adjustments.entered, result.adjustments.share) = (Some(*entered), entered.amount);
            self.roll_outcome(cast, &mut resolution, *at)?;
            self.apply_outcome(cast, &mut resolution, *at)?;
        }
        for result in resolution.results.iter_mut().filter(|it| it.outcome.is_none()) {
            let stops = |fight: &Fight| {
                fight.find(result.target.id).is_some_and(|target| result.action(cast).stops_at_fallen(target))
            };
            if stops(&self.fight) && !stops(&before) {
                result.adjustments.left_over.get_or_insert(LeftOver::Free);
            }
        }
        cast.stage = Stage::Resolved(Box::new(resolution));
        self.catch_up_timers(cast, &before)
    }
}

impl Cast {
    /// The results, from one on, that still wait for the table.
    pub fn unentered(&self, from: usize) -> impl Iterator<Item = (usize, &TargetResult)> {
        let is_acting = self.occasion != Occasion::Cast
            || self.action.lasting.as_ref().is_none_or(|it| it.on.contains(&ZoneMoment::Cast));
        let is_open = self.resolution().is_some_and(|done| done.unrolled) && is_acting && self.action.pool.is_none();
        let results = self.results_that_stand().iter().enumerate().skip(from);
        results.filter(move |(_, it)| is_open && it.outcome.is_none() && it.adjustments.left_over.is_none())
    }

    /// The attack roll that the table is to make for a result, as things stand.
    pub fn attack_roll(&self, fight: &Fight, result: &TargetResult) -> Option<D20Roll> {
        let attempt = self.attempt(fight, result).filter(|it| it.action.attack.is_some())?;
        Targeting { fight }.game().attack_roll(&attempt)
    }
}

impl Attempt<'_> {
    /// The damage is taken to be all of the action's first type.
    pub(super) fn as_entered(&self, game: &dyn Game, Entered { lands, amount }: Entered) -> Outcome {
        let action = self.action;
        let mut outcome =
            Outcome { takes_hold: lands, working: vec![RollDetail::open(Note::Entered)], ..Outcome::default() };
        match (action.attack, action.save) {
            // The save that follows a hit is the table's to roll, and its conditions the table's to give.
            (Some(_), save) => {
                outcome.struck(lands);
                outcome.takes_hold &= save.is_none();
            }
            (None, Some(_)) => outcome.saved(Some(!lands)),
            (None, None) => {}
        }
        let evades = |on_pass: bool| {
            self.half_damage_rules().iter().any(|it| matches!(it.modifier, Modifier::NoDamageOnPass(_)) == on_pass)
        };
        let dealt = amount.filter(|_| action.damage.is_some()).map(|amount| match action.on_save {
            _ if lands => {
                if evades(false) {
                    amount / 2
                } else {
                    amount
                }
            }
            _ if action.attack.is_some() => 0,
            OnSave::Full => amount,
            OnSave::Half if !evades(true) => amount / 2,
            OnSave::Half | OnSave::None => 0,
        });
        let kind = action.damage.as_ref().and_then(|damage| damage.types().first().copied());
        outcome.damage = dealt.map(|dealt| game.defend_against(self, kind, dealt));
        outcome.damage_types.extend(kind.filter(|_| outcome.damage > Some(0)));
        outcome
    }
}

impl Action {
    /// Whether anything in it has to be rolled.
    pub fn needs_dice(&self) -> bool {
        self.attack.is_some() || self.save.is_some() || self.has_rolled_amount() || self.pool.is_some()
    }

    pub fn has_rolled_amount(&self) -> bool {
        self.damage_by.is_some()
            || [&self.damage, &self.heal, &self.temp].into_iter().flatten().any(|dice| dice.constant().is_none())
    }
}
