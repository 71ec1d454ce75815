//! What comes of one result: damage, healing, conditions, and the triggers that they set off.

use itertools::Itertools;

use crate::{
    dice::{DieChange, Expr},
    engine::{Attempt, Cast, Engine, ExtraCondition, Firing, Happening, Payment, TargetResult, Verdict, points},
    games::Tag,
    lists::{Distinct, Lean},
    model::{
        ActiveCondition, Cause, CombatantId, Condition, Escape, EventKind, Life, Refusal, RepeatedSave, RollValues,
        Skill, Test, TimeUnit, Timer,
        effect::{Modifier, Occurrence, Property, Quantity, Variable},
    },
};

/// An ability's name would tell the table what is hiding.
const UNNAMED_IMMUNITY: &str = "immune to something";

impl Engine {
    pub(in crate::engine) fn apply(&mut self, cast: &Cast, result: &TargetResult, amount: u32) -> Result<(), Refusal> {
        let Some(outcome) = &result.outcome else { return Ok(()) };
        let (action, id, happening) = (result.action(cast), result.target.id, result.happening(cast));
        let actor = happening.actor.filter(|actor| self.fight.find(*actor).is_some());
        let (hit, missed) = (result.is_hit(cast), outcome.verdict == Verdict::Missed);
        let has_rolled = matches!(outcome.verdict, Verdict::Passed | Verdict::Failed | Verdict::Rolled);

        // These are judged as things stood at the roll, and before anything that this result gives.
        let (mut before, mut after) = (Vec::new(), Vec::new());
        let judge = |list: &mut Vec<Firing>, owner: Option<CombatantId>, moments: &[(Occurrence, bool)]| {
            let Some(owner) = owner.and_then(|id| self.fight.find(id)) else { return };
            let came = moments.iter().filter(|(_, came)| *came).map(|(moment, _)| *moment);
            if happening.brings_rules() || owner.may_have(came.clone().collect()) {
                list.extend(came.flat_map(|moment| self.firings(owner.id, moment, &happening, |_| true)));
            }
        };
        let rolled = if action.asks_for_check() { Occurrence::Checks } else { Occurrence::Saves };
        judge(&mut before, actor, &[(Occurrence::Attacks, hit || missed)]);
        judge(&mut before, Some(id), &[(Occurrence::IsAttacked, hit || missed), (rolled, has_rolled)]);
        let by_actor = [
            (Occurrence::Hits, hit),
            (Occurrence::Misses, missed),
            (Occurrence::OtherFailsSave, outcome.verdict == Verdict::Failed && actor != Some(id)),
            (Occurrence::Targets, !matches!(outcome.verdict, Verdict::Unaffected | Verdict::Waiting)),
        ];
        judge(&mut after, actor, &by_actor);
        judge(&mut after, Some(id), &[(Occurrence::IsHit, hit), (Occurrence::IsMissed, missed)]);

        self.perform(before, &happening)?;
        for (owner, used) in [(actor, &outcome.used), (Some(id), &outcome.target_used)] {
            if let Some(owner) = owner.filter(|_| !used.is_empty()) {
                used.iter().distinct().try_for_each(|feature| self.spend_uses(owner, *feature, 1))?;
            }
        }
        outcome.payments.iter().try_for_each(|payment| self.take_payment(*payment))?;
        self.apply_harm(result, &happening)?;
        self.apply_effects(cast, result, amount)?;
        // It does not leave of its own will, so it provokes nothing.
        if outcome.repels && self.fight.get_mut(id)?.group.take().is_some() {
            self.moved(&[id])?;
        }
        self.perform(after, &happening)
    }

    fn take_payment(&mut self, Payment { by, stat, points }: Payment) -> Result<(), Refusal> {
        if let Some(left) = self.fight.get_mut(by)?.sheet_mut().traits.add_to(stat, -points) {
            self.tell(by, EventKind::UsesLeft { feature: stat.title(), left });
        }
        Ok(())
    }

    fn apply_harm(&mut self, result: &TargetResult, happening: &Happening) -> Result<(), Refusal> {
        let (Some(outcome), id) = (&result.outcome, result.target.id) else { return Ok(()) };
        if outcome.decoy {
            let table = self.effect_table();
            let is_decoy = |modifier: &Modifier| matches!(modifier, Modifier::DecoysByD20 | Modifier::DecoysByD6);
            self.wear_down(id, |active| {
                table.condition(&active.condition).is_some_and(|it| it.modifiers().any(is_decoy))
            })?;
        }
        if outcome.kills {
            return self.kill(id, happening);
        }
        if let Some(damage) = outcome.damage {
            self.reveal_defences(id, happening);
            self.hurt(id, damage, happening)?;
            let drains = happening.action.is_some_and(|action| action.tagged(Tag::DrainsHalf)) && damage > 1;
            if let Some(actor) = happening.actor.filter(|actor| drains && self.fight.find(*actor).is_some()) {
                self.heal(actor, damage / 2)?;
            }
        }
        if outcome.absorbed > 0 { self.heal(id, outcome.absorbed) } else { Ok(()) }
    }

    /// A resistance or an immunity is known to all once damage has met it.
    fn reveal_defences(&mut self, id: CombatantId, happening: &Happening) {
        let Some(target) = self.fight.get_mut_if(id, |c| c.sheet.traits.defences().next().is_some()) else { return };
        let dice = happening.action.iter().flat_map(|action| action.damage.iter().chain(&action.rider));
        for kind in dice.flat_map(Expr::part_types).flatten().chain(happening.damage_types.iter().copied()) {
            if !target.history.damage_met.contains(&kind) {
                target.history.damage_met.push(kind);
            }
        }
    }

    fn apply_effects(&mut self, cast: &Cast, result: &TargetResult, amount: u32) -> Result<(), Refusal> {
        let (Some(outcome), action, id) = (&result.outcome, result.action(cast), result.target.id) else {
            return Ok(());
        };
        let life = self.fight.get(id)?.health.life;
        for mark in outcome.marks.iter().filter(|_| life != Life::Dead) {
            let mut active = ActiveCondition {
                burns: mark.burns.clone(),
                ..self.condition_from(cast, result, &mark.condition, mark.rounds)
            };
            let is_worst = action.worsens.as_ref().is_some_and(|worsens| worsens.to.contains(&mark.condition));
            active.timer = active.timer.filter(|_| !is_worst);
            active.repeat = active.repeat.filter(|_| outcome.verdict != Verdict::Passed && !is_worst);
            self.give_condition(id, active)?;
        }
        if outcome.verdict == Verdict::Passed && life != Life::Dead {
            let source = result.actor.as_ref().map(|actor| actor.id);
            let cause = if action.concentration { Cause::Concentration(cast.origin()) } else { Cause::Cast(cast.id) };
            self.give_immunity(id, action.immunity().cloned(), source, cause)?;
        }
        if outcome.verdict == Verdict::Unaffected
            && let Some(needed) = action.tags.iter().find_map(Tag::works_through)
            && self.fight.get(id)?.is_immune_to(&needed)
        {
            self.reveal_immunity(id, &needed);
        }
        let is_worst =
            |mark: &ExtraCondition| action.worsens.as_ref().is_some_and(|worsens| worsens.to.contains(&mark.condition));
        if outcome.marks.iter().any(is_worst)
            || !outcome.takes_hold
            || life == Life::Dead && !action.tagged(Tag::Revives)
        {
            return Ok(());
        }
        match (&action.heal, &action.temp) {
            (Some(dice), _) => {
                self.heal(id, self.fullest_healing(id, dice, &result.happening(cast)).unwrap_or(amount))?
            }
            (None, Some(_)) => self.give_temp_hp(id, amount)?,
            _ if action.tagged(Tag::Stabilises) && matches!(life, Life::Dying { .. }) => {
                self.set_life(id, Life::Stable)?
            }
            _ => {}
        }
        if !action.cures.is_empty() {
            self.cure(id, &action.cures)?;
        }
        if action.tagged(Tag::Dispels) {
            self.dispel_from(cast.caster_id(), cast.values.slot.unwrap_or(0), id)?;
        }
        for (at, condition) in
            action.conditions.iter().enumerate().filter(|_| action.lasting.as_ref().is_none_or(|it| !it.while_inside))
        {
            self.give_condition(id, self.condition_from(cast, result, condition, outcome.rounds))?;
            // The others hang on the first, as a paralysis does on its poison.
            if at == 0 && !self.fight.get(id)?.has(condition) {
                break;
            }
        }
        self.change_form(cast, action, id)
    }

    /// A spell's other conditions go with its first, as flight does with fear.
    fn cure(&mut self, id: CombatantId, cures: &[Condition]) -> Result<(), Refusal> {
        let of_spells = self.fight.get(id)?.conditions.iter().filter(|it| it.level.is_some());
        let firsts = of_spells.dedup_by(|a, b| a.cause == b.cause);
        let lifted = firsts.filter(|it| cures.contains(&it.condition)).map(|it| it.cause).gather();
        let is_cured =
            |it: &ActiveCondition| cures.contains(&it.condition) || it.level.is_some() && lifted.contains(&it.cause);
        self.end_conditions(id, |active| is_cured(active) && active.cause != Cause::Wounds);
        Ok(())
    }

    pub(in crate::engine) fn give_immunity(
        &mut self,
        id: CombatantId,
        label: Option<Condition>,
        source: Option<CombatantId>,
        cause: Cause,
    ) -> Result<(), Refusal> {
        let is_hidden = source.and_then(|id| self.fight.find(id)).is_some_and(|c| c.hidden);
        let label = label.and_then(|own| if is_hidden { UNNAMED_IMMUNITY.parse().ok() } else { Some(own) });
        let Some(label) = label else { return Ok(()) };
        let timer = self.game().rounds_in(TimeUnit::Day).map(|rounds| Timer::rounds(id, rounds));
        self.give_condition(id, ActiveCondition { source, timer, ..ActiveCondition::new(label, cause) })
    }

    /// The most that the dice can heal, for a target who always gets that.
    fn fullest_healing(&self, id: CombatantId, dice: &Expr, happening: &Happening) -> Option<u32> {
        let is_fullest =
            |modifier: &Modifier| *modifier == Modifier::Dice(Quantity::HealingReceived, DieChange::Maximum);
        happening
            .context(&self.fight)
            .modifiers_about(self.fight.find(id)?, Quantity::HealingReceived.into(), is_fullest)
            .first()?;
        Some(points(dice.odds().ok()?.max()))
    }

    /// A condition as one result gives it: with its cause, its timer, its numbers and its ways out.
    fn condition_from(
        &self,
        cast: &Cast,
        result: &TargetResult,
        condition: &Condition,
        rounds: Option<u32>,
    ) -> ActiveCondition {
        let (table, action, target) = (self.effect_table(), result.action(cast), result.target.id);

        let giver = result.actor.as_ref().and_then(|actor| self.fight.find(actor.id));
        let (actor, held) = (giver.map_or(target, |giver| giver.id), action.concentration && result.actor.is_some());
        let timer = match action.until {
            Some(until) => Some(self.fight.timer_until(until, actor, target)),
            None => rounds.or(action.rounds.filter(|_| !held)).map(|rounds| Timer::rounds(actor, rounds)),
        };
        let dc = action.dc.filter(|_| result.weapon.is_some()).or(cast.values.dc);
        let repeat = action.save.filter(|_| action.repeat_save).map(|save| RepeatedSave {
            save,
            dc: dc.unwrap_or(0),
            magical: action.is_magical(),
            damage: action.repeat_damage.clone(),
            worsens: action.worsens.clone(),
            immunity: action.immunity().cloned().map(Box::new),
        });
        let escape = action.escape.as_deref().map(|escape| Escape {
            dc: escape.dc.or(dc),
            by: if escape.by.is_empty() {
                vec![Test::Skill(Skill::Athletics), Test::Skill(Skill::Acrobatics)]
            } else {
                escape.by.clone()
            },
            contest: action.contest,
        });
        let figures = RollValues {
            action: Some(action),
            slot: cast.values.slot,
            points: None,
            damage: result.outcome.as_ref().and_then(|it| it.damage),
            damage_parts: &[],
        };
        let figure = |variable| match (variable, giver) {
            (Variable::Slot, _) => cast.values.slot.map(|slot| i32::from(slot).into()),
            (_, Some(giver)) => figures.of(variable, giver).or_else(|| giver.figure(variable, None)),
            (_, None) => None,
        };
        let has =
            |condition: &Condition, property| table.condition(condition).is_some_and(|effect| effect.has(property));
        let is_hold = has(condition, Property::Held)
            || action.conditions.iter().any(|it| has(it, Property::Held))
                && (has(condition, Property::CantMove) || timer.is_none() && repeat.is_none());
        let source = (actor != target).then_some(actor);
        let cause = if held { Cause::Concentration(cast.origin()) } else { Cause::Cast(cast.origin()) };
        let given = ActiveCondition {
            timer,
            repeat,
            source,
            escape,
            grip: source.filter(|_| is_hold),
            ends_on_damage: action.ends_on_damage,
            amount: result
                .outcome
                .as_ref()
                .and_then(|it| it.amount)
                .map(Into::into)
                .or(action.amount.as_ref().map(|amount| amount.value(figure))),
            dc: dc.filter(|_| {
                table.condition(condition).is_some_and(|effect| {
                    effect.action.is_some() || effect.rules.iter().any(|rule| !rule.trigger_effects().is_empty())
                })
            }),
            level: action.level.map(|level| cast.values.slot.unwrap_or(level)),
            ..ActiveCondition::new(condition.clone(), cause)
        };
        // What its bearer has to end stays, however the spell ends.
        match table.condition(condition).is_some_and(|effect| effect.ended_by.is_some()) && !action.repeat_save {
            true => ActiveCondition {
                amount: given.amount,
                dc: given.dc,
                source: given.amount.and(source),
                ..ActiveCondition::new(condition.clone(), Cause::Direct)
            },
            false => given,
        }
    }
}

impl Attempt<'_> {
    /// Whether the target is proof against the action's save, for having passed it before.
    pub fn has_passed_before(&self) -> bool {
        let Some(label) = self.action.immunity() else { return false };
        let mut own = self.target.conditions.iter().filter(|it| it.source == self.actor.map(|actor| actor.id));
        own.any(|it| {
            it.condition == *label || matches!(&it.condition, Condition::Label(name) if &**name == UNNAMED_IMMUNITY)
        })
    }
}
