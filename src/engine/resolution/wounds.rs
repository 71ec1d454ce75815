//! Losing and regaining hit points.

use super::outcome::{Parts, parts, points};
use crate::{
    dice::{DamageType, Expr, Roll},
    engine::{DamageSource, Engine, Game, Happening, RollContext, Verdict},
    lists::Lean,
    model::{
        Combatant, CombatantId, EffectOrigin, EventKind, Health, Life, MAX_HP, PendingRoll, Refusal, RollPurpose, Test,
        effect::{Modifier, Occurrence, Property, Quantity, Topics},
    },
};

/// `-7` or `7`, `-2d6 fire`, `+2d4+2`, `=10`, `temp 5`.
#[derive(Debug, Clone, PartialEq)]
pub enum HpChange {
    Damage(Expr),
    Heal(Expr),
    Set(Expr),
    Temp(Expr),
}

impl Engine {
    /// Rolls the change once, and applies it to each.
    pub(in crate::engine) fn change_hp(&mut self, ids: &[CombatantId], change: &HpChange) -> Result<Roll, Refusal> {
        let (HpChange::Damage(dice) | HpChange::Heal(dice) | HpChange::Set(dice) | HpChange::Temp(dice)) = change;
        if !matches!(change, HpChange::Damage(_)) && !dice.types().is_empty() {
            return Err(Refusal::TypeWithoutDamage);
        }
        let roll = dice.roll(&mut self.dice)?;
        let amount = points(roll.total());
        for &id in ids {
            let target = self.fight.get(id)?;
            match change {
                // A bare number is the table's own final figure.
                HpChange::Damage(_) if dice.types().is_empty() => self.hurt(id, amount, &Happening::default())?,
                HpChange::Damage(_) => self.take_damage(id, parts(&roll), DamageSource::default(), None)?,
                HpChange::Heal(_) => self.heal(id, amount)?,
                HpChange::Temp(_) => self.give_temp_hp(id, amount)?,
                HpChange::Set(_) if target.sheet.hp.is_none() => {
                    return Err(Refusal::NoMaximum(target.name.clone()));
                }
                HpChange::Set(_) => {
                    let mut health = Health { hp: 0, nonlethal: 0, ..target.health };
                    health.regain(amount, target.sheet.hp, self.game().healing());
                    if amount == 0 && health.life == Life::Up {
                        health.life = fall(self.game(), target, target.health, target.health.current(), false);
                    }
                    self.set_health(id, health)?;
                }
            }
        }
        Ok(roll)
    }

    /// Applies damage, less what the target's defences stop.
    pub(in crate::engine) fn take_damage(
        &mut self,
        id: CombatantId,
        dealt: Parts,
        source: DamageSource,
        by: Option<CombatantId>,
    ) -> Result<(), Refusal> {
        let (game, target) = (self.game(), self.fight.get(id)?);
        let absorbed: u32 = dealt.iter().filter(|(kind, _)| target.absorbs(*kind)).map(|(_, amount)| amount).sum();
        let kinds: Vec<DamageType> = dealt.iter().filter_map(|(kind, _)| *kind).gather();
        let context = RollContext {
            damage: Some(dealt.iter().map(|(_, amount)| amount).sum()),
            damage_types: &kinds,
            ..RollContext::plain(&self.fight)
        };
        let halves = context
            .modifiers_about(target, Quantity::DamageTaken.into(), |it| *it == Modifier::Halve(Quantity::DamageTaken))
            .iter()
            .any(|it| it.spends(target).is_none());
        let taken: Parts = dealt
            .into_iter()
            .map(|(kind, amount)| (kind, game.defend(target, kind, amount >> u32::from(halves), source)))
            .collect();
        let types = taken.iter().filter(|(_, amount)| *amount > 0).filter_map(|(kind, _)| *kind).gather();
        let happening = Happening {
            actor: by,
            damage_types: &types,
            damage_parts: &taken,
            magical: source.magical,
            ..Happening::default()
        };
        self.hurt(id, taken.iter().map(|(_, amount)| amount).sum(), &happening)?;
        if absorbed > 0 { self.heal(id, absorbed) } else { Ok(()) }
    }

    /// Applies damage that is past every save and defence.
    pub(crate) fn hurt(&mut self, id: CombatantId, damage: u32, happening: &Happening) -> Result<(), Refusal> {
        let happening = &Happening { target: Some(id), damage: Some(damage), ..*happening };
        let (game, mark, target) = (self.game(), self.events.len(), self.fight.get_mut(id)?);
        let (mut before, stood, is_hidden) = (target.health, target.health.life == Life::Up, target.hidden);
        // What goes past a drop is not counted.
        let mut felt = target.sheet.hp.map_or(damage, |_| damage.min(before.current() + before.temp));
        let mut through = target.health.lose(damage);
        target.tally.taken = target.tally.taken.saturating_add(felt);
        target.history.last_hurt_by =
            happening.actor.filter(|by| *by != id && damage > 0).or(target.history.last_hurt_by);
        if target.health.hp <= 0 && target.sheet.beneath.as_ref().is_some_and(|beneath| beneath.health.is_some()) {
            let left_over = target.health.hp.unsigned_abs();
            self.drop_form(id);
            let target = self.fight.get_mut(id)?;
            before = target.health;
            through = target.health.lose(left_over);
            let carried_over = left_over.min(before.current() + before.temp);
            (felt, target.tally.taken) = (felt + carried_over, target.tally.taken.saturating_add(carried_over));
        }
        let target = self.fight.get(id)?;
        if let Some(wounded) = game.wound(&self.fight, target, before, through, happening) {
            self.fight.get_mut(id)?.health = wounded;
        } else if through > 0 && target.health.hp <= 0 && target.sheet.hp.is_some() && !target.is_dead() {
            let life = fall(game, target, before, through, happening.critical);
            let is_outright = life == Life::Dead && target.is_hero();
            let stays_at = if stood && !is_outright { self.endure(id, happening)? } else { None };
            let health = &mut self.fight.get_mut(id)?.health;
            match stays_at {
                Some(hp) => health.hp = hp,
                None => health.life = life,
            }
        }
        let target = self.fight.get(id)?;
        let held = target
            .concentration
            .as_ref()
            .filter(|_| target.is_able() && !target.is(Property::KeepsConcentration))
            .map(|held| held.cast)
            .filter(|held| {
                happening
                    .adjustments
                    .and_then(|it| it.then.as_ref())
                    .is_none_or(|then| then.concentration == Some(*held))
            });
        let (has_fallen, what) = (
            stood && target.health.life != Life::Up,
            EventKind::Health { change: -i64::from(damage), health: target.health, max: target.sheet.hp },
        );
        // The damage is told before whatever kept its target up.
        self.tell(id, what);
        let told = self.events.len().saturating_sub(mark).min(1);
        self.events[mark..].rotate_right(told);
        if damage > 0 {
            // The table is shown the totals, so they leave out what was dealt to the hidden.
            let dealer = happening.actor.filter(|by| !is_hidden && *by != id);
            if let Some(Ok(tally)) = dealer.map(|by| self.fight.tally_mut(by)) {
                tally.dealt = tally.dealt.saturating_add(felt);
            }
            self.end_conditions(id, |active| active.ends_on_damage);
            self.fire_triggers(id, Occurrence::IsDamaged, happening)?;
            if let Some((cast, dc)) = held.zip(game.concentration_dc(damage)) {
                self.owe(id, PendingRoll::Concentration { cast, dc, ticket: 0 })?;
            }
        }
        if has_fallen { self.fire_falling(id, happening) } else { Ok(()) }
    }

    /// The hit points that an effect keeps someone at, who would otherwise drop.
    fn endure(&mut self, id: CombatantId, happening: &Happening) -> Result<Option<i32>, Refusal> {
        let (context, target) = (happening.context(&self.fight), self.fight.get(id)?);
        let ways = context
            .modifiers_about(target, Topics::ENDURANCE, |modifier| matches!(modifier, Modifier::Endure { .. }))
            .into_iter()
            .map(|applied| {
                let save = if let Modifier::Endure { save, .. } = applied.modifier { save.as_ref() } else { None };
                let dc = |amount| applied.from.value_in(amount, context.figures()).number();
                let test = save.map(|(save, amount)| {
                    self.game().test(&RollContext::plain(&self.fight), target, Test::Save(*save), dc(amount))
                });
                let lent_by = matches!(applied.from.origin, EffectOrigin::Condition(_))
                    .then(|| applied.from.condition().cloned())
                    .flatten();
                (
                    RollPurpose::Effect(applied.from.label().to_owned()),
                    applied.number(),
                    test,
                    applied.spends(target),
                    lent_by,
                )
            });
        for (purpose, hp, test, spends, lent_by) in ways.gather() {
            let holds = match test {
                Some(test) => self.roll_test(id, purpose, &test),
                None => {
                    self.tell(
                        id,
                        EventKind::FollowUp { purpose, by: None, verdict: Verdict::Touched, working: Vec::new() },
                    );
                    true
                }
            };
            spends.map_or(Ok(()), |feature| self.spend_uses(id, feature, 1))?;
            if holds {
                // A condition that has saved its bearer is spent.
                self.end_conditions(id, |active| lent_by.as_ref().is_some_and(|lender| lender.is(active)));
                return Ok(Some(hp.clamp(1, self.fight.get(id)?.sheet.hp.unwrap_or(1) as i32)));
            }
        }
        Ok(None)
    }

    /// Makes the roll to stay conscious, if the game calls for one.
    pub(in crate::engine) fn stay_conscious(&mut self, id: CombatantId) -> Result<(), Refusal> {
        let (game, combatant) = (self.game(), self.fight.get(id)?);
        let Some((passed, working)) = game.stay_conscious(combatant, &mut self.dice) else { return Ok(()) };
        let life = fall(game, combatant, combatant.health, 0, false);
        let purpose = RollPurpose::StayingConscious {};
        self.tell(id, EventKind::FollowUp { purpose, by: None, verdict: Verdict::of_save(passed), working });
        if passed { Ok(()) } else { self.set_life(id, life) }
    }

    fn fire_falling(&mut self, id: CombatantId, happening: &Happening) -> Result<(), Refusal> {
        self.fire_triggers(id, Occurrence::Drops, happening)?;
        happening
            .actor
            .filter(|actor| *actor != id)
            .map_or(Ok(()), |actor| self.fire_triggers(actor, Occurrence::DropsAnother, happening))
    }

    pub(in crate::engine) fn kill(&mut self, id: CombatantId, happening: &Happening) -> Result<(), Refusal> {
        let stood = self.fight.get(id)?.health.life == Life::Up;
        if let Some(slayer) = happening.actor.filter(|by| *by != id) {
            self.fight.history_mut(id)?.last_hurt_by = Some(slayer);
        }
        self.set_life(id, Life::Dead)?;
        if stood { self.fire_falling(id, &Happening { target: Some(id), ..*happening }) } else { Ok(()) }
    }

    /// Lowers a maximum until a long rest. Losing all of it kills.
    pub(in crate::engine) fn drain(&mut self, id: CombatantId, lost: u32) -> Result<(), Refusal> {
        let target = self.fight.get_mut(id)?;
        let is_all = target.sheet.hp.is_some_and(|max| lost >= max);
        let change = target.shift_maximum(-(lost as i32));
        // A form's own hit points go when it does, and the drain with them.
        if target.sheet.beneath.as_ref().is_none_or(|beneath| beneath.health.is_none()) {
            target.spent.drained -= change;
        }
        let what = EventKind::Maximum { change, health: target.health, max: target.sheet.hp };
        (change != 0).then(|| self.tell(id, what));
        if is_all { self.kill(id, &Happening::default()) } else { Ok(()) }
    }

    pub(in crate::engine) fn heal(&mut self, id: CombatantId, amount: u32) -> Result<(), Refusal> {
        if let Some(cause) = self.fight.get(id)?.cause_of(Property::CantHeal) {
            self.tell(id, EventKind::CantHeal(cause.label().to_owned()));
            return Ok(());
        }
        let (game, target) = (self.game(), self.fight.get_mut(id)?);
        target.health.regain(amount, target.sheet.hp, game.healing());
        target.health.life = game.life(target);
        // The amount, not what fitted: that would tell how near its maximum a foe was.
        let what = EventKind::Health { change: amount.into(), health: target.health, max: target.sheet.hp };
        self.tell(id, what);
        Ok(())
    }

    /// Temporary hit points don't add up; the larger number stands.
    pub(in crate::engine) fn give_temp_hp(&mut self, id: CombatantId, amount: u32) -> Result<(), Refusal> {
        let health = self.fight.get(id)?.health;
        self.set_health(id, Health { temp: health.temp.max(amount.min(MAX_HP)), ..health })
    }

    pub(in crate::engine) fn stabilise(&mut self, who: &[CombatantId]) -> Result<(), Refusal> {
        who.iter().try_for_each(|id| match self.fight.get(*id)? {
            dying if dying.is_dying() => self.set_life(*id, Life::Stable),
            other => Err(Refusal::NotDying(other.name.clone())),
        })
    }

    pub(in crate::engine) fn set_life(&mut self, id: CombatantId, life: Life) -> Result<(), Refusal> {
        let health = self.fight.get(id)?.health;
        self.set_health(id, Health { hp: health.hp.min(0), life, ..health })
    }

    pub(in crate::engine) fn set_health(&mut self, id: CombatantId, health: Health) -> Result<(), Refusal> {
        let (game, target) = (self.game(), self.fight.get_mut(id)?);
        target.health = health;
        target.health.life = game.life(target);
        let (health, max) = (target.health, target.sheet.hp);
        self.tell(id, EventKind::Health { change: 0, health, max });
        Ok(())
    }
}

fn fall(game: &dyn Game, target: &Combatant, before: Health, through: u32, critical: bool) -> Life {
    if target.is(Property::SurvivesAtZero) { Life::Stable } else { game.fall(target, before, through, critical) }
}
