//! Rolling and applying each of a cast's results.

use std::sync::Arc;

use super::{adjustments::AsItWas, outcome::points};
use crate::{
    dice::{Expr, Roll, Roller},
    engine::{
        Adjustments, Attempt, Cast, CastValues, Engine, LeftOver, Occasion, Outcome, Resolution, Stage, TargetOrder,
        TargetResult, Verdict,
    },
    games::Tag,
    lists::{Distinct, Lean, Sorting},
    model::{
        Action, Combatant, CombatantId, Event, InForce, Life, Note, OnSave, Participant, Receipt, Refusal, RollDetail,
        Rolls, effect::Property,
    },
};

impl Engine {
    /// One result on each target or, for darts, as many as there are, dealt round in the order named.
    pub(in crate::engine) fn results(
        &self,
        cast: &Cast,
        targets: &[CombatantId],
    ) -> Result<Vec<TargetResult>, Refusal> {
        let darts = cast.action.darts.as_ref().and_then(Expr::constant).map_or(0, |darts| darts.clamp(1, 100) as usize);
        let protection = self.targeting().protection(cast);
        let protected = protection.map_or(Vec::new(), |_| self.targeting().protected(cast, targets));
        let others = targets.iter().distinct().count().saturating_sub(1) as u32;
        let count = darts.max(targets.len());
        let mut results = Vec::with_capacity(count);
        for (after, id) in (0..).zip(targets).cycle().take(count) {
            let target = self.fight.get(*id)?;
            let mut adjustments = Adjustments {
                place: TargetOrder { after, others },
                sightline: self.targeting().sightline_of(cast, target),
                protected: protection.filter(|_| protected.contains(id)),
                ..self.adjustments_for(target)
            };
            // A player who chooses to make a check, as to hide, is making it.
            adjustments.waiting &= !(cast.action.asks_for_check() && cast.caster_id() == Some(*id));
            results.push(TargetResult::new(cast.caster.clone(), self.fight.who(target), adjustments));
        }
        Ok(results)
    }

    pub(in crate::engine) fn adjustments_for(&self, target: &Combatant) -> Adjustments {
        Adjustments {
            waiting: self.fight.scene.settings.rolls == Rolls::Ask && target.player.is_some(),
            ..Adjustments::default()
        }
    }

    /// A cast that nobody has just chosen to make.
    pub(in crate::engine) fn unbidden(
        &mut self,
        occasion: Occasion,
        caster: Option<CombatantId>,
        action: Action,
        values: CastValues,
    ) -> Cast {
        let caster = caster.and_then(|id| self.fight.find(id)).map(|caster| self.fight.who(caster));
        let by = self.fight.scene.gms.first().copied().unwrap_or_default();
        Cast { caster, ..self.unaimed(by, occasion, action, values) }
    }

    /// Resolves such a cast on a card of its own, where it can be amended and can wait for saves.
    pub(in crate::engine) fn resolve_apart(&mut self, mut cast: Cast, targets: &[CombatantId]) -> Result<(), Refusal> {
        // The bot deals a burn at any table, since it allows no save.
        let unrolled = self.fight.scene.settings.rolls == Rolls::Table && cast.occasion != Occasion::Burning;
        let mut resolution = Resolution { results: self.results(&cast, targets)?, unrolled, ..Resolution::default() };
        if !unrolled {
            self.resolve_all(&cast, &mut resolution)?;
        }
        cast.stage = Stage::Resolved(Box::new(resolution));
        cast.note_waiting_saves(&mut self.fight);
        self.triggered.extend(self.events.keeps().then_some(cast));
        Ok(())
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
        let targets = resolution.results.iter().filter_map(|it| self.fight.find(it.target.id));
        let stood = targets.filter(|c| one_by_one && c.health.life == Life::Up).map(|c| c.id).gather();
        for batch in (0..count).step_by(size).map(|first| first..first + size) {
            let target = resolution.results[batch.start].target.id;
            if stood.contains(&target) && self.fight.find(target).is_some_and(|it| action.stops_at_fallen(it)) {
                resolution.results[batch.start].adjustments.left_over = Some(LeftOver::Free);
                continue;
            }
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
            let target = self.fight.get(target)?;
            result.adjustments.was_unable = !target.is_able();
            if self.events.keeps() && !target.conditions.is_empty() {
                let is_up =
                    |it: &InForce| it.effect.offered && it.effect.gives.as_ref().is_some_and(|own| target.has(own));
                result.adjustments.were_up = target.features().filter(is_up).map(|it| it.id()).gather();
            }
        }
        if is_new && self.events.is_read() {
            let sides = self.fight.those(|c| c.id == target || result.actor.as_ref().is_some_and(|it| it.id == c.id));
            let conditions = sides.flat_map(|c| c.conditions.iter().map(|it| (c.id, it.clone()))).gather();
            let concentration = self.fight.get(target)?.concentration.as_ref().map(|held| held.cast);
            result.adjustments.then = Some(Box::new(AsItWas { conditions, concentration }));
        }
        if self.events.keeps() {
            self.dice.load(std::mem::take(&mut result.tape));
        }
        let healing_as_harm = resolution.amount.as_ref().filter(|_| result.action(cast).tagged(Tag::HarmsUndead));
        let outcome = self.judge(cast, result, resolution.damage.as_ref().or(healing_as_harm))?;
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
        let result = &mut resolution.results[at];
        let rolled = || resolution.amount.as_ref().map_or(0, |roll| points(roll.total()));
        let amount = result.adjustments.share.unwrap_or_else(rolled);
        if !self.events.keeps() {
            self.apply(cast, result, amount)?;
            return self.settle_fully();
        }
        self.dice.load(std::mem::take(&mut result.tape));
        (result.events, result.receipt) = self.with_receipt(|engine| engine.apply(cast, result, amount))?;
        result.tape = self.dice.eject();
        Ok(())
    }

    pub(in crate::engine) fn with_receipt(
        &mut self,
        act: impl FnOnce(&mut Engine) -> Result<(), Refusal>,
    ) -> Result<(Vec<Event>, Receipt), Refusal> {
        let (before, mark) = (self.events.keeps().then(|| Box::new(self.fight.for_receipt())), self.events.len());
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
}

impl Action {
    /// A spell's attacks stop when their target falls, as a weapon's do, unless it would get up again.
    pub(in crate::engine) fn stops_at_fallen(&self, target: &Combatant) -> bool {
        self.attack.is_some() && target.health.life != Life::Up && !target.may_rise()
    }
}
