//! A cast from its chosen targets to its end: what it starts, and whom it gives away.

use std::sync::Arc;

use itertools::Itertools;

use crate::{
    engine::{Cast, CastValues, Engine, Happening, Occasion, Resolution, Stage},
    games::Tag,
    lists::{Distinct, Lean, Sorting},
    model::{
        Action, ActiveCondition, BackRankReason, Cause, CombatantId, Concentration, Event, EventKind, Participant,
        Refusal, Rolls, Standing, Test, Timer, UserId, ZoneMoment, effect::Occurrence,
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
            self.with_receipt(|engine| engine.start_what_lasts(cast, targets, acts_now))?;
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

    /// Starts whatever lasts: concentration, a spell that can be used again, an area.
    fn start_what_lasts(&mut self, cast: &Cast, targets: &[CombatantId], struck: bool) -> Result<(), Refusal> {
        if let Some(id) = cast.caster_id().filter(|_| cast.values.repeats.is_none()) {
            let (action, slot) = (cast.action.name.clone(), cast.values.slot);
            let timer = cast.action.rounds.map(|rounds| Timer::rounds(id, rounds));
            if cast.action.concentration {
                self.tell(id, EventKind::Concentrates(action.clone()));
                let caster = self.fight.get_mut(id)?;
                (caster.concentration, caster.failed_check) =
                    (Some(Concentration { cast: cast.id, name: action.into(), slot, timer }), None);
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
