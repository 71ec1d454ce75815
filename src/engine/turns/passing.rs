//! Passing the turn, and everything that happens as one starts or ends.

use smallvec::SmallVec;

use crate::{
    dice::Roller,
    engine::{CastValues, Engine, Happening, Occasion},
    lists::Lean,
    model::{
        Action, ActiveCondition, Cause, Combatant, CombatantId, EventKind, FeatureId, InForce, Moment, PendingRoll,
        Progress, Refusal, Timer, TurnSoFar, Viewer, ZoneMoment,
        effect::{Occurrence, Refill},
    },
};

impl Engine {
    pub(crate) fn next_turn(&mut self) -> Result<(), Refusal> {
        if !self.fight.scene.order.is_running() {
            return Err(Refusal::NoInitiative);
        }
        if self.fight.scene.order.turns.iter().map(|turn| turn.members.len()).sum::<usize>() < self.fight.all().count()
        {
            self.roll_for_latecomers()?;
        }
        self.fight.scene.order.infer_progress();
        self.check_someone_acts()?;
        self.end_turn()?;
        self.begin_turn()?;
        self.fight.scene.order.tidy();
        Ok(())
    }

    /// Passes every turn that is left in this round.
    pub(crate) fn next_round(&mut self) -> Result<(), Refusal> {
        let round = self.fight.scene.order.round;
        for _ in 0..=self.fight.scene.order.turns.len() + self.fight.all().count() {
            self.next_turn()?;
            if self.fight.scene.order.round != round || self.check_someone_acts().is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Passes the turn on if everyone in it has been removed.
    pub(in crate::engine) fn pass_empty_turn(&mut self) -> Result<(), Refusal> {
        self.settle();
        let empty = self.fight.scene.order.now().is_some_and(|turn| turn.members.is_empty() && turn.entry.is_none());
        if empty && self.check_someone_acts().is_ok() { self.next_turn() } else { Ok(()) }
    }

    pub(in crate::engine) fn check_someone_acts(&self) -> Result<(), Refusal> {
        self.fight.has_someone_to_act().then_some(()).ok_or(Refusal::NobodyToAct)
    }

    /// Starts the current turn, and runs through those that the table must not stop at: the dead and the hidden.
    pub(in crate::engine) fn begin_turn(&mut self) -> Result<(), Refusal> {
        // The rest of this round and all of the next, whose order may be new.
        for _ in 0..=2 * (self.fight.scene.order.turns.len() + self.fight.all().count()) {
            let is_entry = self.fight.scene.order.now().is_some_and(|turn| turn.entry.is_some());
            let stops = is_entry || self.fight.each_acting(Viewer::Table).next().is_some();
            self.fight.scene.zones.iter_mut().for_each(|zone| zone.struck.clear());
            if self.fight.begin_current_turn() {
                self.pass_moment(Moment::Start)?;
            }
            let unseen = self.fight.each_acting(Viewer::Gm).filter(|c| c.hidden).map(|c| c.id).gather();
            unseen.into_iter().for_each(|id| self.tell(id, EventKind::Passed));
            if stops {
                break;
            }
            self.end_turn()?;
        }
        Ok(())
    }

    /// Ends the current turn, and goes to no other yet.
    pub(super) fn finish_turn(&mut self) -> Result<(), Refusal> {
        self.pass_moment(Moment::End)?;
        let order = &mut self.fight.scene.order;
        if let Some(turn) = order.turns.get_mut(order.current) {
            turn.progress = Progress::Over;
        }
        Ok(())
    }

    fn end_turn(&mut self) -> Result<(), Refusal> {
        self.finish_turn()?;
        let each_round = self.game().initiative_style().each_round;
        let order = &mut self.fight.scene.order;
        match order.next_due() {
            Some(next) => order.current = next,
            None if each_round => return self.reorder(),
            None => order.start_round(order.round.saturating_add(1)),
        }
        Ok(())
    }

    /// All that happens as the current turn starts or ends.
    fn pass_moment(&mut self, moment: Moment) -> Result<(), Refusal> {
        let members = SmallVec::<[_; 8]>::from_slice(self.fight.scene.order.now().map_or(&[], |turn| &turn.members));
        let clocks = &members[..];
        // The dead still keep time for whatever they left behind.
        if moment == Moment::Start {
            self.fight.scene.order.defended.retain(|id, _| !clocks.contains(id));
            self.refill_turn_uses();
            self.fight.scene.provoked.clear();
            for &id in clocks {
                if self.fight.get(id)?.turn != TurnSoFar::default() {
                    *self.fight.turn_mut(id)? = TurnSoFar::default();
                }
                if let Some(spender) = self.fight.get_mut_if(id, |c| c.awaits(Refill::Round)) {
                    spender.refill(Refill::Round);
                }
            }
        }
        if self.has_timers(clocks) {
            if moment == Moment::Start {
                self.burn(clocks)?;
                // What runs out now ends before the turn, so that whatever its end brings counts this turn as the next.
                self.run_down(clocks, &|timer| timer.ends_with_the_next_start());
                self.settle_fully()?;
            }
            self.run_down(clocks, &|timer| timer.tick(moment));
        }
        self.settle_fully()?;
        let occurrence = if moment == Moment::Start { Occurrence::TurnStarts } else { Occurrence::TurnEnds };
        for &id in &members {
            self.fire_triggers(id, occurrence, &Happening::default())?;
            if moment == Moment::Start {
                self.fire_around(id)?;
                self.stay_conscious(id)?;
                self.check_morale(id)?;
            }
            let combatant = self.fight.get(id)?;
            match moment {
                _ if combatant.is_dead() => {}
                Moment::Start if combatant.is_dying() => self.owe(id, PendingRoll::Death)?,
                Moment::Start if combatant.spent.actions.is_empty() => {}
                Moment::Start => self.recharge(id)?,
                Moment::End if combatant.conditions.is_empty() => {}
                Moment::End => {
                    let repeating = combatant.conditions.iter().filter(|active| active.repeat.is_some());
                    let mut owed = repeating.map(|active| (active.cause, active.condition.clone())).gather();
                    // One save ends all that one cast gave.
                    owed.dedup_by(|(one, _), (other, _)| one == other && *one != Cause::Direct);
                    owed.into_iter()
                        .try_for_each(|(cause, condition)| self.owe(id, PendingRoll::Repeat { condition, cause }))?;
                }
            }
        }
        self.settle_fully()?;
        self.trigger_all(if moment == Moment::Start { ZoneMoment::Start } else { ZoneMoment::End }, &members)
    }

    /// Fires the triggers that others have for the start of someone's turn.
    fn fire_around(&mut self, starter: CombatantId) -> Result<(), Refusal> {
        if !self.fight.may_have([Occurrence::SourcesTurnStarts, Occurrence::AnotherStartsNear].into_iter().collect()) {
            return Ok(());
        }
        for id in self.ids_where(|c| c.conditions.iter().any(|active| active.source == Some(starter))) {
            let happening = Happening { actor: Some(starter), target: Some(id), ..Happening::default() };
            let is_theirs = |it: &InForce| it.condition().is_some_and(|active| active.source == Some(starter));
            self.perform(self.firings(id, Occurrence::SourcesTurnStarts, &happening, is_theirs), &happening)?;
        }
        for id in self.fight.mates(self.fight.get(starter)?).map(|mate| mate.id).gather() {
            let happening =
                Happening { actor: Some(id), target: Some(starter), adjacent: true, ..Happening::default() };
            self.fire_triggers(id, Occurrence::AnotherStartsNear, &happening)?;
        }
        Ok(())
    }

    /// Whether anything is timed by these combatants' turns.
    fn has_timers(&self, clocks: &[CombatantId]) -> bool {
        let counts = |timer: &Option<Timer>| timer.is_some_and(|timer| clocks.contains(&timer.of));
        let bears = |c: &Combatant| {
            c.conditions.iter().any(|it| counts(&it.timer))
                || c.concentration.as_ref().is_some_and(|it| counts(&it.timer))
        };
        self.fight.all().any(bears) || self.fight.scene.zones.iter().any(|zone| counts(&zone.timer))
    }

    /// Deals the damage that goes on from round to round by these combatants' turns.
    fn burn(&mut self, clocks: &[CombatantId]) -> Result<(), Refusal> {
        let effects = self.fight.living().flat_map(|c| c.conditions.iter().map(|active| (c.id, active)));
        let burning = effects.filter(|(_, active)| {
            active.burns.is_some() && active.timer.is_some_and(|timer| clocks.contains(&timer.of))
        });
        for (id, ActiveCondition { condition, burns, .. }) in burning.map(|(id, active)| (id, active.clone())).gather()
        {
            let action = Action { name: condition.to_string(), damage: burns, ..Action::default() };
            let cast = self.unbidden(Occasion::Burning, None, action, CastValues::default());
            self.resolve_apart(cast, &[id])?;
        }
        Ok(())
    }

    /// Ends whatever is timed by these combatants' turns, and `runs_out`.
    fn run_down(&mut self, clocks: &[CombatantId], runs_out: &dyn Fn(&mut Timer) -> bool) {
        let counts = |timer: &Option<Timer>| timer.is_some_and(|timer| clocks.contains(&timer.of));
        let is_up = |timer: &mut Option<Timer>| counts(timer) && timer.as_mut().is_some_and(runs_out);

        let mut expired = Vec::new();
        for bearer in self.fight.each_mut(|c| c.conditions.iter().any(|active| counts(&active.timer))) {
            let ended =
                bearer.conditions.iter_mut().filter_map(|active| is_up(&mut active.timer).then(|| active.clone()));
            expired.push((bearer.id, ended.gather()));
        }
        for (bearer, ended) in expired {
            self.end_conditions(bearer, |active| ended.contains(active));
        }
        let holders = self.fight.each_mut(|c| c.concentration.as_ref().is_some_and(|held| counts(&held.timer)));
        let lapsed = holders.filter_map(|c| is_up(&mut c.concentration.as_mut()?.timer).then_some(c.id));
        for id in lapsed.gather() {
            self.end_concentration(id);
        }
        for zone in self.fight.scene.zones.extract_if(.., |zone| is_up(&mut zone.timer)).gather() {
            self.tell(zone.timer.map(|timer| timer.of).unwrap_or_default(), EventKind::Ended(zone.action.name));
        }
    }

    fn recharge(&mut self, id: CombatantId) -> Result<(), Refusal> {
        for action in self.fight.get(id)?.spent.actions.clone() {
            let owner = self.fight.get_mut(id)?;
            let mut actions = owner
                .sheet
                .actions
                .iter()
                .map(AsRef::as_ref)
                .chain(owner.sheet.features.iter().filter_map(|it| it.action.as_deref()));
            let needs = actions.find(|own| *own.recharge_name() == action).and_then(|own| own.recharge);
            let needs = needs.or_else(|| owner.feature(FeatureId::of(&action))?.effect.recharge).unwrap_or(1);
            let face = self.dice.die(6);
            let ready = face >= u32::from(needs) && owner.spent.actions.remove(&action);
            self.tell(id, EventKind::Recharge { action, face, ready });
        }
        Ok(())
    }
}
