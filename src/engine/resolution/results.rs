//! Resolving a cast on its targets, and applying what comes of it.

use std::sync::Arc;

use itertools::Itertools;

use super::attempt::points;
use crate::{
    dice::{Expr, Roll, Roller},
    engine::{
        Adjustments, Attempt, Cast, CastValues, Engine, Happening, Occasion, Outcome, Resolution, Stage, TargetOrder,
        TargetResult, Verdict,
    },
    games::Tag,
    lists::{Distinct, Lean, Sorting},
    model::{
        Action, ActiveCondition, BackRankReason, Cause, Combatant, CombatantId, Concentration, Event, EventKind, Note,
        OnSave, Participant, Receipt, Refusal, RollDetail, Rolls, Standing, Test, Timer, UserId, ZoneMoment,
        effect::{Cost, FeatureUse, Occurrence, Property},
    },
};

impl Engine {
    /// Casts an aimed spell. The targets are taken as legal.
    pub(crate) fn complete_cast(&mut self, cast: &mut Cast, targets: &[CombatantId]) -> Result<(), Refusal> {
        let needs_dice = cast.action.needs_dice() || self.game().rolls_to_cast();
        let mut resolution = Resolution {
            unrolled: self.fight.scene.settings.rolls == Rolls::Table && needs_dice && !self.fight.between_fights,
            ..Resolution::default()
        };
        let caster = cast.caster_id();
        self.fight.check_living(&caster)?;

        let named = cast.aiming().filter(|_| cast.action.is_chain()).map_or(&[][..], |aiming| &aiming.named);
        let place = |id: &CombatantId| named.iter().position(|named| named == id).unwrap_or(usize::MAX);
        let targets = &targets.iter().copied().in_order_of(place).collect_vec();
        self.targeting().check_targets(&cast.action, targets)?;
        let mark = self.events.len();
        self.fight.spend_clump(caster);
        if let Some(caster) = caster {
            for target in targets
                .iter()
                .distinct()
                .filter(|_| cast.action.attack.is_some() || cast.action.melee_reach().is_some())
            {
                self.close_in(caster, *target, &cast.action)?;
            }
            self.fit_points(cast, caster, targets)?;
            resolution.slot_spent =
                cast.cost().filter(|level| self.fight.find(caster).is_some_and(|c| c.has_slot(*level)));
            self.spend(cast, caster)?;
        }
        if !resolution.unrolled {
            let caster = caster.and_then(|id| self.fight.find(id));
            self.game().roll_for_all(Arc::make_mut(&mut cast.action), caster, &mut cast.values, &mut self.dice);
        }
        let happening = Happening {
            action: Some(&cast.action),
            actor: caster,
            target: targets.iter().copied().find_or_first(|id| Some(*id) != caster),
            slot: cast.values.slot,
            magical: true,
            ..Happening::default()
        };
        let casting = caster
            .filter(|_| cast.action.is_spell())
            .map(|id| self.firings(id, Occurrence::Casts, &happening, |_| true));
        let spending = self.events.split_off(mark);

        let acts_at = |moment: &ZoneMoment| {
            *moment == ZoneMoment::Cast || *moment == ZoneMoment::Sweep && cast.values.repeats.is_some()
        };
        let acts_now = cast.action.lasting.as_ref().is_none_or(|lasting| lasting.on.iter().any(acts_at));
        let is_rolled = cast.action.has_effect() || cast.action.special.is_some() || self.game().rolls_to_cast();
        let struck = match caster {
            Some(caster) if !cast.action.is_aimed() => Vec::from_iter(is_rolled.then_some(caster)),
            _ => targets.clone(),
        };

        resolution.results = self.results(cast, &struck)?;
        if self.events.is_read() {
            resolution.spared = self.targeting().spared(cast, targets);
        }
        (resolution.events, resolution.receipt) =
            self.with_receipt(|engine| engine.establish(cast, targets, acts_now))?;
        if acts_now && !resolution.unrolled {
            self.resolve_all(cast, &mut resolution)?;
        }
        let mark = self.events.len();
        self.perform(casting.unwrap_or_default(), &happening)?;
        self.events.hand_over(mark, &mut resolution.events);
        // Casting a spell anew ends the old one, but whoever has it again has lost nothing.
        let is_renewed = |event: &Event| matches!(&event.what, EventKind::Lost(condition) if self.fight.find(event.who.id).is_some_and(|c| c.has(condition)));
        if !spending.is_empty() {
            resolution.events.splice(..0, spending.into_iter().filter(|event| !is_renewed(event)));
        }
        cast.stage = Stage::Resolved(Box::new(resolution));
        self.reveal_attacker(cast)
    }

    /// Calls for a bare saving throw or check. Without a DC it gives only a total.
    pub(crate) fn call_for(
        &mut self,
        by: UserId,
        targets: &[CombatantId],
        test: Test,
        values: CastValues,
    ) -> Result<Cast, Refusal> {
        self.fight.check_living(targets)?;
        if test.is_a_check() && !self.game().vocabulary().advantage {
            return Err(Refusal::NoChecks(self.game().vocabulary().title));
        }
        let best_of = Vec::from_iter(test.is_a_check().then_some(test));
        let action = Action { name: test.to_string(), save: Some(test.ability()), best_of, ..Action::default() };
        let mut cast = self.unaimed(by, Occasion::Save, action, values);
        let mut resolution = Resolution { results: self.results(&cast, targets)?, ..Resolution::default() };
        // A player who asks for their own roll is making it.
        resolution.results.iter_mut().for_each(|result| result.adjustments.waiting &= result.target.player != Some(by));
        self.resolve_all(&cast, &mut resolution)?;
        cast.stage = Stage::Resolved(Box::new(resolution));
        Ok(cast)
    }

    /// A cast that skips aiming. The caller resolves it.
    pub(in crate::engine) fn unaimed(
        &mut self,
        by: UserId,
        occasion: Occasion,
        action: impl Into<Arc<Action>>,
        values: CastValues,
    ) -> Cast {
        Cast {
            id: self.fight.next_id(),
            by,
            occasion,
            caster: None,
            action: action.into(),
            values,
            tally: None,
            stage: Stage::Cancelled,
        }
    }

    /// One result on each target or, for darts, as many as there are, dealt round in the order named.
    pub(in crate::engine) fn results(
        &self,
        cast: &Cast,
        targets: &[CombatantId],
    ) -> Result<Vec<TargetResult>, Refusal> {
        let darts = cast.action.darts.as_ref().and_then(Expr::constant).map_or(0, |darts| darts.clamp(1, 100) as usize);
        let (protected, protection) = (self.targeting().protected(cast, targets), self.targeting().protection(cast));
        let others = targets.iter().distinct().count().saturating_sub(1) as u32;
        let dealt = (0..).zip(targets).cycle().take(darts.max(targets.len()));
        dealt
            .map(|(after, id)| {
                let target = self.fight.get(*id)?;
                let adjustments = Adjustments {
                    place: TargetOrder { after, others },
                    sightline: self.targeting().sightline_of(cast, target),
                    protected: protection.filter(|_| protected.contains(id)),
                    ..self.adjustments_for(target)
                };
                Ok(TargetResult::new(cast.caster.clone(), self.fight.who(target), adjustments))
            })
            .collect()
    }

    pub(in crate::engine) fn adjustments_for(&self, target: &Combatant) -> Adjustments {
        Adjustments {
            waiting: self.fight.scene.settings.rolls == Rolls::Ask && target.player.is_some(),
            ..Adjustments::default()
        }
    }

    pub(in crate::engine) fn resolve_all(&mut self, cast: &Cast, resolution: &mut Resolution) -> Result<(), Refusal> {
        let action = &cast.action;
        let one_by_one = action.rolls_each_target();
        if !resolution.results.is_empty() {
            let mut roll = |dice: Option<&Expr>| dice.map(|dice| dice.roll(&mut self.dice)).transpose();
            resolution.damage = roll(action.damage.as_ref().filter(|_| !one_by_one))?;
            resolution.amount = roll(action.pool.as_ref().or(action.heal.as_ref()).or(action.temp.as_ref()))?;
        }
        self.share_out(action, resolution);

        // An area hits everyone at once: all roll before anyone's fall can take away an aura or a blessing.
        let count = resolution.results.len();
        let size = if one_by_one { 1 } else { count.max(1) };
        for batch in (0..count).step_by(size).map(|first| first..first + size) {
            batch.clone().try_for_each(|at| self.roll_outcome(cast, resolution, at))?;
            batch.clone().try_for_each(|at| self.apply_outcome(cast, resolution, at))?;
        }
        Ok(())
    }

    /// Rolls a result, with the dice that it already has.
    pub(in crate::engine) fn roll_outcome(
        &mut self,
        cast: &Cast,
        resolution: &mut Resolution,
        at: usize,
    ) -> Result<(), Refusal> {
        self.fight.read_topics();
        let target = resolution.results[at].target.id;
        let earlier =
            resolution.results[..at].iter().find(|result| result.target.id == target && result.weapon.is_none());
        let resisted = earlier.and_then(TargetResult::verdict).map(|verdict| verdict == Verdict::Unaffected);
        let is_unseen =
            |actor: &&Participant| actor.hidden || self.fight.find(actor.id).is_some_and(Combatant::is_in_hiding);
        let hidden_actor = resolution.results[at].actor.as_ref().filter(is_unseen);
        let has_struck = |actor| resolution.results[..at].iter().any(|result| result.actor.as_ref() == Some(actor));
        let given_away = hidden_actor.is_some_and(has_struck);
        let same_actor = resolution.results[..at].iter().filter(|other| other.actor == resolution.results[at].actor);
        let spent = same_actor.flat_map(|other| &other.outcome).flat_map(|outcome| &outcome.used).copied().gather();
        let result = &mut resolution.results[at];
        result.adjustments.spent_earlier = spent;
        (result.adjustments.resisted, result.adjustments.given_away) = (resisted, given_away);
        let (is_new, order) = (result.outcome.is_none(), &self.fight.scene.order);
        let is_running = order.is_running();
        if is_new {
            result.adjustments.attacks_defended = order.defended.get(&target).copied().unwrap_or(0);
            result.adjustments.was_unable = !self.fight.get(target)?.is_able();
        }
        if self.events.keeps() {
            self.dice.load(std::mem::take(&mut result.tape));
        }
        let turned = resolution.amount.as_ref().filter(|_| result.action(cast).tagged(Tag::HarmsUndead));
        let outcome = self.judge(cast, result, resolution.damage.as_ref().or(turned))?;
        // Without turns, nothing would ever restore the defence.
        if is_new && outcome.defended && is_running {
            self.fight
                .scene
                .order
                .defended
                .insert(result.target.id, result.adjustments.attacks_defended.saturating_add(1));
        }
        result.outcome = Some(outcome);
        if self.events.keeps() {
            result.tape = self.dice.eject();
        }
        Ok(())
    }

    /// Rolls whatever decides one target's fate. `shared` is the damage that was rolled once for all.
    pub(in crate::engine) fn judge(
        &mut self,
        cast: &Cast,
        result: &mut TargetResult,
        shared: Option<&Roll>,
    ) -> Result<Outcome, Refusal> {
        let listed = result.action(cast);
        if let Some(last) = listed.one_of.len().checked_sub(1) {
            let picked = &listed.one_of[self.dice.on("pick").die(last as u32 + 1) as usize - 1];
            let name = if picked.name.is_empty() { &listed.name } else { &picked.name }.clone();
            let (save, dc) = (picked.save.or(listed.save), picked.dc.or(listed.dc).or(cast.values.dc));
            let on_save =
                if picked.damage.is_some() && picked.on_save == OnSave::None { listed.on_save } else { picked.on_save };
            result.weapon = Some(Arc::new(Action {
                name,
                save,
                dc,
                on_save,
                level: listed.level,
                magical: listed.magical,
                ..picked.clone()
            }));
        }
        let listed = result.action(cast);
        if let Some(other) =
            listed.instead.as_ref().filter(|it| result.happening(cast).context(&self.fight).action_allows(&it.filters))
        {
            result.weapon =
                Some(Arc::new(Action { damage: Some(other.damage.clone()), instead: None, ..listed.clone() }));
        }
        let (game, action, target) = (self.game(), result.action(cast), self.fight.get(result.target.id)?);
        let actor = result.actor.as_ref().and_then(|actor| self.fight.find(actor.id));
        let attempt = Attempt {
            fight: &self.fight,
            action,
            values: &cast.values,
            actor,
            target,
            shared,
            adjustments: &result.adjustments,
        };

        Ok(match (result.adjustments.share, result.adjustments.entered) {
            _ if !action.can_affect(target) => Outcome::unaffected(RollDetail::target(Note::WrongKindOfCreature)),
            _ if !attempt.context().action_allows(&action.requires) => {
                Outcome::unaffected(RollDetail::open(Note::NotItsTarget))
            }
            _ if action.attack.is_none() && attempt.has_passed_before() => {
                Outcome::unaffected(RollDetail::open(Note::PassedBefore))
            }
            (_, Some(entered)) => attempt.as_entered(game, entered),
            (Some(0), _) if action.pool.is_some() => Outcome::unaffected(RollDetail::open(Note::PoolSpent)),
            _ => game.resolve(&attempt, &mut self.dice)?,
        })
    }

    /// Applies a result's outcome, and keeps the receipt.
    pub(in crate::engine) fn apply_outcome(
        &mut self,
        cast: &Cast,
        resolution: &mut Resolution,
        at: usize,
    ) -> Result<(), Refusal> {
        let rolled = resolution.amount.as_ref().map_or(0, |roll| points(roll.total()));
        let result = &mut resolution.results[at];
        if self.events.keeps() {
            self.dice.load(std::mem::take(&mut result.tape));
        }
        (result.events, result.receipt) =
            self.with_receipt(|engine| engine.apply(cast, result, result.adjustments.share.unwrap_or(rolled)))?;
        if self.events.keeps() {
            result.tape = self.dice.eject();
        }
        Ok(())
    }

    fn with_receipt(
        &mut self,
        act: impl FnOnce(&mut Engine) -> Result<(), Refusal>,
    ) -> Result<(Vec<Event>, Receipt), Refusal> {
        let (before, mark) = (self.events.keeps().then(|| self.fight.for_receipt()), self.events.len());
        act(self)?;
        self.settle_fully()?;
        Ok((
            self.events.split_off(mark),
            before.map(|before| Receipt::between(&before, &self.fight)).unwrap_or_default(),
        ))
    }

    /// A pool goes to the weakest first, and stops at the first whom it can't cover. Healing is given as needed.
    fn share_out(&self, action: &Action, resolution: &mut Resolution) {
        let Some(roll) = resolution
            .amount
            .as_ref()
            .filter(|_| action.pool.is_some() || action.tagged(Tag::Split) || action.tagged(Tag::HealsToHalf))
        else {
            return;
        };
        let mut left = points(roll.total());
        let results =
            resolution.results.iter_mut().filter_map(|result| Some((self.fight.find(result.target.id)?, result)));
        let costed = results.filter_map(|(target, result)| match action.pool {
            Some(_) => Some((self.game().pool_cost(action, target)?, target, result)),
            None => Some((target.health.current(), target, result)),
        });
        let feet = |result: &TargetResult| result.adjustments.sightline.map(|sightline| sightline.feet);
        for (hp, target, result) in costed.in_order_of(|(cost, _, result)| (*cost, feet(result))) {
            let share = match action.pool {
                _ if !action.can_affect(target) => 0,
                Some(_) if hp > left || target.is(Property::Senseless) => 0,
                Some(_) => hp,
                None => left.min(
                    (target.sheet.hp.unwrap_or(0) >> u32::from(action.tagged(Tag::HealsToHalf))).saturating_sub(hp),
                ),
            };
            left -= share;
            result.adjustments.share = Some(share);
        }
    }

    /// What casting costs, whether or not it is countered: the slot, the recharge, any earlier concentration.
    pub(in crate::engine) fn spend(&mut self, cast: &Cast, id: CombatantId) -> Result<(), Refusal> {
        if let Some(level) = cast.cost() {
            self.spend_slot(id, level)?;
        }
        let (action, caster) = (&cast.action, self.fight.get(id)?);
        let feature = action.feature.and_then(|usage| caster.feature(usage.id));
        let is_out_of_turn =
            caster.is_out_of_turn(action.spends.as_deref().or(feature.and_then(|it| it.effect.spends.as_ref())));
        let has_own_cost = feature.is_some_and(|it| it.effect.cost.is_some() || !action.is_spell());
        self.note_cost(id, action.cost.or(Some(Cost::Action)).filter(|_| !is_out_of_turn && !has_own_cost))?;
        if action.concentration && cast.values.repeats.is_none() {
            self.end_concentration(id);
            self.settle_fully()?;
        }
        cast.values.spends.iter().distinct().try_for_each(|feature| self.spend_uses(id, *feature, 1))?;
        self.pay_for(id, action)
    }

    /// A feature that heals by the point, used with no number, gives what its targets lack as far as it can.
    fn fit_points(&self, cast: &mut Cast, id: CombatantId, targets: &[CombatantId]) -> Result<(), Refusal> {
        let (caster, Some(usage)) = (self.fight.get(id)?, cast.action.feature.filter(|usage| usage.points.is_none()))
        else {
            return Ok(());
        };
        let Some(feature) = caster.feature(usage.id).filter(|it| it.effect.points && it.effect.heal.is_some()) else {
            return Ok(());
        };
        let lacks = |c: &Combatant| c.sheet.hp.unwrap_or(0).saturating_sub(c.health.current());
        let lacking: u32 = targets.iter().filter_map(|id| self.fight.find(*id)).map(lacks).sum();
        let can_pay =
            |points: &u8| caster.check_uses(feature.counter(), feature.effect.spends.as_ref(), *points).is_ok();
        let usage = FeatureUse { points: (1..=lacking.clamp(1, u8::MAX.into()) as u8).rev().find(can_pay), ..usage };
        let action = Arc::make_mut(&mut cast.action);
        (action.heal, action.feature) = (feature.action(usage.into())?.and_then(|action| action.heal), Some(usage));
        Ok(())
    }

    pub(in crate::engine) fn spend_slot(&mut self, id: CombatantId, level: u8) -> Result<(), Refusal> {
        if let Some(left @ 1..) = self.fight.get(id)?.slots_at(level) {
            self.fight.get_mut(id)?.spent.slots[usize::from(level) - 1] += 1;
            self.tell(id, EventKind::SlotsLeft { level, left: left - 1 });
        }
        Ok(())
    }

    /// Starts whatever lasts: concentration, a spell that can be used again, an area.
    fn establish(&mut self, cast: &Cast, targets: &[CombatantId], struck: bool) -> Result<(), Refusal> {
        if let Some(id) = cast.caster_id().filter(|_| cast.values.repeats.is_none()) {
            let (action, slot) = (cast.action.name.clone(), cast.values.slot);
            let timer = cast.action.rounds.map(|rounds| Timer::rounds(id, rounds));
            if cast.action.concentration {
                self.tell(id, EventKind::Concentrates(action.clone()));
                let caster = self.fight.get_mut(id)?;
                (caster.concentration, caster.failed_check) =
                    (Some(Concentration { cast: cast.id, name: action, slot, timer }), None);
            } else if cast.action.tagged(Tag::Again) && slot.is_some() {
                let sign =
                    ActiveCondition { timer, slot, ..ActiveCondition::new(action.parse()?, Cause::Cast(cast.id)) };
                self.fight.get_mut(id)?.conditions.retain(|old| old.slot.is_none() || old.condition != sign.condition);
                self.give_condition(id, sign)?;
            }
        }
        if cast.values.repeats.is_none() {
            self.summon(cast)?;
        }
        if cast.action.lasting.is_some() {
            self.lay_zone(cast, targets, struck)?;
        }
        Ok(())
    }

    /// Attacking reveals, on the attack's own card.
    pub(in crate::engine) fn reveal_attacker(&mut self, cast: &mut Cast) -> Result<(), Refusal> {
        let Stage::Resolved(resolution) = &mut cast.stage else { return Ok(()) };
        let is_attack = cast.occasion == Occasion::Attack || cast.action.attack.is_some();
        let is_unseen = |actor: &Participant| {
            actor.hidden || self.fight.find(actor.id).is_some_and(|c| c.hidden || c.is_in_hiding())
        };
        if !is_attack || !resolution.results.iter().flat_map(|result| &result.actor).chain(&cast.caster).any(is_unseen)
        {
            return Ok(());
        }
        let attackers =
            resolution.results.iter().filter_map(|result| result.actor.as_ref()).map(|actor| actor.id).gather();
        for id in self.ids_where(|c| attackers.contains(&c.id) && c.standing.because == Some(BackRankReason::Hidden)) {
            self.fight.get_mut(id)?.standing = Standing::default();
            resolution.events.extend(self.fight.event(id, EventKind::Revealed));
        }
        let actors = resolution.results.iter_mut().flat_map(|result| &mut result.actor).chain(&mut cast.caster);
        let revealed = actors.filter(|actor| actor.hidden).gather();
        let ids = self.ids_where(|c| c.hidden && revealed.iter().any(|actor| actor.id == c.id));
        self.fight.reveal(&ids)?;
        for actor in revealed {
            actor.hidden = false;
            actor.name = self.fight.get(actor.id)?.name.clone();
        }
        resolution.events.splice(..0, ids.iter().filter_map(|id| self.fight.event(*id, EventKind::Revealed)));
        Ok(())
    }
}
