//! Doing what a trigger says.

use crate::{
    dice::{Expr, Roll},
    engine::{
        Adjustments, CastValues, D20Roll, DamageSource, Engine, Firing, Happening, Occasion, RollContext, TargetResult,
        Verdict, parts, points,
    },
    lists::Lean,
    model::{
        Action, ActiveCondition, Cause, CombatantId, Condition, Detail, EventKind, Fight, Health, Life, Refusal,
        RollDetail, RollPurpose, Rolls, Test, Timer,
        effect::{Amount, Consequence, Damage, Lasts, Property},
    },
};

/// Two creatures that hurt whoever hurts them would otherwise go on for ever.
const DEEPEST: u8 = 3;

impl Engine {
    pub(in crate::engine) fn perform(&mut self, firings: Vec<Firing>, happening: &Happening) -> Result<(), Refusal> {
        if firings.is_empty() || self.depth >= DEEPEST {
            return Ok(());
        }
        self.depth += 1;
        let done = firings.iter().try_for_each(|firing| {
            firing.effects.iter().try_for_each(|(what, whom)| self.bring_about(firing, what, whom, happening))?;
            firing.spends.map_or(Ok(()), |feature| self.spend_uses(firing.owner, feature, 1))
        });
        self.depth -= 1;
        done
    }

    fn bring_about(
        &mut self,
        firing: &Firing,
        what: &Consequence,
        whom: &[CombatantId],
        happening: &Happening,
    ) -> Result<(), Refusal> {
        let living = whom.iter().copied().filter(|id| self.fight.find(*id).is_some_and(|c| !c.is_dead())).gather();
        if let (Consequence::SufferAction, Some(action)) = (what, &firing.action) {
            return self.follow_up(firing, action, &living, happening);
        }
        living.into_iter().try_for_each(|id| self.do_to(id, firing, what, happening))
    }

    fn do_to(
        &mut self,
        id: CombatantId,
        firing: &Firing,
        what: &Consequence,
        happening: &Happening,
    ) -> Result<(), Refusal> {
        let (subject, fixed) = (self.fight.get(id)?, |amount: &Amount| amount.value(|_| None));
        match what {
            Consequence::Heal(_) if !subject.is_wounded() => {}
            Consequence::Recover(_) if subject.health.nonlethal == 0 => {}
            Consequence::Recover(amount) | Consequence::Heal(amount)
                if matches!(what, Consequence::Recover(_))
                    || fixed(amount).count == 0 && !subject.is(Property::CantHeal) =>
            {
                let (mut healed, game, subject) = (fixed(amount).most(), self.game(), self.fight.get_mut(id)?);
                if matches!(what, Consequence::Recover(_)) {
                    healed = healed.min(subject.health.nonlethal);
                    subject.health.nonlethal -= healed;
                } else {
                    subject.health.regain(healed, subject.sheet.hp, game.healing());
                }
                subject.health.life = game.life(subject);
                let what = EventKind::Regained {
                    by: firing.label.clone(),
                    healed,
                    health: subject.health,
                    max: subject.sheet.hp,
                };
                self.tell(id, what);
            }
            Consequence::Heal(amount) | Consequence::Recover(amount) => {
                let healed = points(self.roll_for(id, firing, fixed(amount).expr()?)?.total());
                self.heal(id, healed)?;
            }
            Consequence::TempHp(amount) => {
                let gained = points(self.roll_for(id, firing, fixed(amount).expr()?)?.total());
                self.give_temp_hp(id, gained)?;
            }
            Consequence::Take(Damage(amount, _)) if fixed(amount).most() == 0 => {}
            Consequence::Take(Damage(amount, kind)) => {
                let dice = fixed(amount).expr()?;
                let roll = self.roll_for(id, firing, kind.map_or(dice.clone(), |kind| dice.or_type(kind)))?;
                let dealer = firing.condition.as_ref().and_then(|active| active.source).filter(|_| id == firing.owner);
                self.take_damage(
                    id,
                    parts(&roll),
                    DamageSource::default(),
                    dealer.or(Some(firing.owner).filter(|owner| *owner != id)),
                )?;
            }
            Consequence::LoseMaximum(amount) => {
                let lost = points(fixed(amount).expr()?.roll(self.dice.on("trigger"))?.total());
                self.drain(id, lost)?;
            }
            Consequence::Die => self.kill(id, happening)?,
            Consequence::Drop if subject.health.life == Life::Up => {
                self.hurt(id, subject.health.current() + subject.health.temp, happening)?
            }
            Consequence::Drop => {}
            Consequence::Stabilise if subject.health.life != Life::Up => {
                self.roll_for(id, firing, 0.into())?;
                self.set_life(id, Life::Stable)?;
            }
            Consequence::Stabilise => {}
            Consequence::Vanish => {
                self.fight.get_mut(id)?.health = Health::fallen(Life::Dead);
                self.tell(id, EventKind::Vanished);
            }
            Consequence::Become(condition, lasts) => {
                let stacks = self.effect_table().condition(condition).is_some_and(|effect| effect.stacks);
                if lasts.is_some() || id != firing.owner || stacks || !subject.has(condition) {
                    self.give_condition(id, firing.condition_for(&self.fight, id, condition, *lasts))?;
                }
            }
            Consequence::StopBeing(condition) => {
                self.end_conditions(id, |active| active.condition == *condition && active.cause != Cause::Wounds);
            }
            Consequence::End => self.end_own_condition(firing),
            Consequence::SaveToEnd(save) => {
                let against = firing.condition.as_ref().map(|active| &active.condition);
                let magical = firing.condition.as_ref().is_some_and(|active| active.level.is_some());
                let context = RollContext { against, magical, ..RollContext::plain(&self.fight) };
                let test = self.game().test(&context, subject, Test::Save(*save), firing.dc);
                if self.roll_test(id, RollPurpose::SaveToEnd(*save, firing.label.clone()), &test) {
                    self.end_own_condition(firing);
                }
            }
            Consequence::LoseConcentration => self.end_concentration(id),
            Consequence::Regain(amount, of) => {
                let regained = points(fixed(amount).expr()?.roll(self.dice.on("trigger"))?.total());
                self.regain_uses(id, of.id, regained)?;
            }
            Consequence::RegainUpTo(amount, of) => {
                let left = subject.counter(of.id).map_or(0, |counter| counter.left);
                self.regain_uses(id, of.id, fixed(amount).most().saturating_sub(left))?;
            }
            Consequence::RegainSlots(amount) => self.regain_slots(id, fixed(amount).most())?,
            Consequence::RegainShortRestSlots => {
                self.fight.get_mut(id)?.regain_short_rest_slots();
                self.tell_slots(id)?;
            }
            Consequence::RegainAction => self.fight.get_mut(id)?.turn.gain_an_action(),
            // An action is rolled for all at once, and an answer's attacks get a card of their own.
            Consequence::SufferAction | Consequence::Strike | Consequence::StrikeAnother => {}
        }
        Ok(())
    }

    /// All that one cast gave ends together.
    fn end_own_condition(&mut self, firing: &Firing) {
        let goes_with = |own: &ActiveCondition, other: &ActiveCondition| {
            own.is(other) || own.cause == other.cause && own.cause != Cause::Direct
        };
        self.end_conditions(firing.owner, |active| firing.condition.as_ref().is_some_and(|own| goes_with(own, active)));
    }

    /// Rolls an effect's dice for someone, and says whose they are.
    fn roll_for(&mut self, id: CombatantId, firing: &Firing, dice: Expr) -> Result<Roll, Refusal> {
        let roll = dice.roll(self.dice.on("trigger"))?;
        let shown = dice.constant().is_none().then(|| RollDetail::actor(Detail::Dice(Box::new(roll.clone()))));
        let by = self.fight.find(firing.owner).map(|owner| self.fight.who(owner));
        self.tell(
            id,
            EventKind::FollowUp {
                purpose: RollPurpose::Effect(firing.label.clone()),
                by,
                verdict: Verdict::Touched,
                working: Vec::from_iter(shown),
            },
        );
        Ok(roll)
    }

    /// Makes a roll that needs no card of its own, and returns whether it was passed.
    pub(in crate::engine) fn roll_test(&mut self, id: CombatantId, purpose: RollPurpose, test: &D20Roll) -> bool {
        let (passed, working) = test.save(&Adjustments::default(), self.dice.on("test"));
        self.tell(id, EventKind::FollowUp { purpose, by: None, verdict: Verdict::of_save(passed), working });
        passed
    }

    /// Rolls an action as part of whatever set it off. Its dice and its consequences are that result's. As a turn starts
    /// or ends there is no such result, so a player's save can wait on a card of its own.
    fn follow_up(
        &mut self,
        firing: &Firing,
        action: &Action,
        targets: &[CombatantId],
        happening: &Happening,
    ) -> Result<(), Refusal> {
        let Some(owner) = self.fight.find(firing.owner).filter(|_| !targets.is_empty()) else { return Ok(()) };
        let (by, level) = (self.fight.who(owner), owner.sheet.level.unwrap_or(1));
        let mut action = action.at(happening.slot, level)?;
        let dc = action.dc.or(self.game().vocabulary().dc.then_some(firing.dc));
        let mut values = CastValues { dc, slot: happening.slot, level, ..CastValues::default() };
        self.game().apply_caster(&mut action, Some(owner), &mut values)?;
        let held = owner.concentration.as_ref().filter(|held| *held.name == action.name);
        (action.concentration, values.repeats) = (held.is_some(), held.map(|held| held.cast));
        let cast = self.unbidden(Occasion::Zone, Some(firing.owner), action, values);
        let players_roll = self.fight.scene.settings.rolls != Rolls::Auto;
        let is_asked = |id: &CombatantId| players_roll && self.fight.find(*id).is_some_and(|it| it.player.is_some());
        // Such a card would name what a hidden creature has.
        let may_wait = firing.occurrence.is_of_a_turn() && cast.action.save.is_some() && !by.hidden;
        if may_wait && targets.iter().any(is_asked) {
            return self.resolve_apart(cast, targets);
        }

        let outer = self.dice.enter(cast.action.name.clone());
        let mut roll = |dice: Option<&Expr>| dice.map(|dice| dice.roll(self.dice.on("shared"))).transpose();
        let shared = roll(cast.action.damage.as_ref().filter(|_| !cast.action.rolls_each_target()))?;
        let amount = roll(cast.action.heal.as_ref().or(cast.action.temp.as_ref()))?;
        for &id in targets {
            self.dice.enter(format!("{} on {}", cast.action.name, id.0));
            let inherited =
                happening.adjustments.filter(|_| happening.target == Some(id)).map(Adjustments::for_follow_up);
            let mut result =
                TargetResult::new(Some(by.clone()), self.fight.who(self.fight.get(id)?), inherited.unwrap_or_default());
            let outcome = self.judge(&cast, &mut result, shared.as_ref())?;
            if outcome.verdict != Verdict::Unaffected {
                let dice =
                    shared.iter().chain(&amount).map(|roll| RollDetail::actor(Detail::Dice(Box::new(roll.clone()))));
                let dc =
                    cast.action.save.zip(cast.values.dc).map(|(save, dc)| RollDetail::open(Detail::Against(save, dc)));
                let working = dc.into_iter().chain(outcome.working.iter().cloned()).chain(dice).gather();
                let (purpose, verdict) = (RollPurpose::Effect(cast.action.name.clone()), outcome.verdict);
                self.tell(id, EventKind::FollowUp { purpose, by: Some(by.clone()), verdict, working });
                result.outcome = Some(outcome);
                self.apply(&cast, &result, amount.as_ref().map_or(0, |roll| points(roll.total())))?;
            }
        }
        self.dice.enter(outer);
        Ok(())
    }
}

impl Firing {
    fn condition_for(
        &self,
        fight: &Fight,
        bearer: CombatantId,
        condition: &Condition,
        lasts: Option<Lasts>,
    ) -> ActiveCondition {
        let timer = lasts.map(|lasts| match lasts {
            Lasts::Until(until) => fight.timer_until(until, self.owner, bearer),
            Lasts::Rounds(rounds) => Timer::rounds(self.owner, rounds),
        });
        let source =
            if bearer == self.owner { self.condition.as_ref().and_then(|own| own.source) } else { Some(self.owner) };
        let cause = self.held_by.map_or(Cause::Direct, Cause::Concentration);
        ActiveCondition {
            timer,
            source,
            amount: self.amount,
            dc: Some(self.dc),
            ..ActiveCondition::new(condition.clone(), cause)
        }
    }
}
