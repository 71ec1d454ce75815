//! Reactions, riders that cost something, counterspells and opportunity attacks.
//!
//! Each answer is tried on a copy of the fight, and made if it gains more than it costs. So none is known by name.

use super::{
    Autopilot, Why,
    estimates::{knowledge, worth::sway},
    repertoire::may_answer_with,
    using::keeps_concentrating,
};
use crate::{
    dice::Middling,
    engine::{Amendment, AttackMove, Cast, Counterer, Dice, Engine, Move, Stage, TargetResult, Verdict},
    lists::Lean,
    model::{
        CastId, Combatant, CombatantId, Fight, InForce, Life, Monsters, Side, Viewer,
        effect::{Cost, Modifier, Property, Refill},
    },
};

/// How many turns a condition that an answer gives or prevents is taken to last.
const TURNS_SWAYED: f64 = 2.0;
/// An area with more results than this is answered only for the first of them, so that it stays quick.
const MOST_ANSWERED: usize = 30;
const LEAST_COUNTERSPELL_PRICE: f64 = 10.0;

/// What an answer must gain, in hit points.
#[derive(Clone, Copy)]
enum Price {
    HitPoints(f64),
    /// The same for a rider that a later hit could carry, so that it must not cost the blows in between.
    CanWait(f64),
    /// It is kept for what would drop its owner, or take its turns away.
    Disabling,
}

impl Autopilot<'_> {
    /// A simulation keeps no receipts, but for a move that someone may answer.
    pub(super) fn expect_answers(&mut self, actor: CombatantId, targets: &[CombatantId], is_a_spell: bool) {
        if self.engine.events().is_read() {
            return;
        }
        let (fight, estimates) = (self.engine.fight(), &mut *self.estimates);
        let bystanders = estimates.has_bystanders(fight);
        let may_answer = |c: &Combatant| {
            let (is_actor, is_target) = (c.id == actor, targets.contains(&c.id));
            let answers = estimates.answers(fight, c);
            is_actor && answers.own
                || is_target && (answers.without_a_reaction || answers.with_a_reaction && has_reaction(c))
                || answers.of_others
                || bystanders && is_a_spell && estimates.knows_a_counter(fight, c)
        };
        let is_expected = match bystanders {
            true => fight.living().any(may_answer),
            false => targets.iter().chain([&actor]).filter_map(|id| fight.find(*id)).any(may_answer),
        };
        self.engine.events_mut().keep_briefly(is_expected);
    }

    /// Has those in its charge answer a cast, as far as that is worth it.
    pub fn answer(&mut self, cast: &mut Cast) {
        if !self.engine.events().keeps() || cast.amendable().is_err() {
            return;
        }
        self.counter_if_it_pays(cast, cast.id);
        for at in 0..cast.amendable().map_or(0, |done| done.results.len()).min(MOST_ANSWERED) {
            let (fight, result) = (self.fight(), cast.resolution().map(|done| &done.results[at]));
            let offered = result.into_iter().flat_map(|result| cast.offered_features(fight, result));
            let ends_a_spell = |it: &InForce| it.effect.concentration && keeps_concentrating(fight, it.owner);
            let actor = result.and_then(|it| it.actor.as_ref());
            let is_free_to = |it: &Combatant| self.plays(it) && actor.is_none_or(|actor| !it.is_swayed_by(actor.id));
            let own = offered.filter(|it| is_free_to(it.owner) && may_answer_with(*it) && !ends_a_spell(it));
            let own = own.map(|it| (it.owner.id, it.id(), it.effect.cost, price(it))).gather();
            for (who, feature, cost, price) in own {
                let amendment = Amendment::React { by: Some(who), with: feature.into() };
                let may_help = |it: InForce| {
                    cost.is_none_or(|cost| !it.owner.turn.used.has(cost))
                        && cast.check_amendment(self.fight(), at, &amendment).is_ok()
                        && !cast.is_too_weak(self.fight(), at, it)
                };
                if self.fight().find(who).and_then(|c| c.feature(feature)).is_some_and(may_help) {
                    let amend = |cast: &Cast| Move::Amend {
                        cast: Box::new(cast.clone()),
                        results: vec![at],
                        amendment: amendment.clone(),
                        later: Vec::new(),
                    };
                    let hits_again =
                        |it: &TargetResult| it.is_hit(cast) && it.actor.as_ref().is_some_and(|actor| actor.id == who);
                    let price = match price {
                        Price::HitPoints(price) if cast.results_that_stand().iter().skip(at + 1).any(hits_again) => {
                            Price::CanWait(price)
                        }
                        price => price,
                    };
                    self.answer_if_it_pays(cast, who, price, amend);
                }
            }
        }
        self.counter_answers(cast);
    }

    /// Has those in its charge counter the spells that have answered a cast, as far as that is worth it.
    pub fn counter_answers(&mut self, cast: &mut Cast) {
        for spell in cast.counterables().iter().map(|it| it.id).filter(|spell| *spell != cast.id).gather() {
            self.counter_if_it_pays(cast, spell);
        }
    }

    fn counter_if_it_pays(&mut self, cast: &mut Cast, spell: CastId) {
        let counterers = cast.counterable(spell).map_or(Vec::new(), |it| self.engine.targeting().counterers(it));
        for who in counterers {
            let by = Some(Counterer::from(who));
            let counter = |cast: &Cast| Move::Counter { cast: Box::new(cast.clone()), spell, by, later: Vec::new() };
            let fight = self.engine.fight();
            if let Some(caster) = fight.find(who).filter(|c| self.plays(c) && has_reaction(c))
                && cast.counterable(spell).is_ok()
            {
                // The slot could have paid for a turn's spell.
                let price = self.estimates.threat(fight, caster).max(LEAST_COUNTERSPELL_PRICE);
                self.answer_if_it_pays(cast, who, Price::HitPoints(price), counter);
            }
        }
    }

    /// Strikes at whoever has just left the reach of those in its charge.
    pub fn take_opportunities(&mut self) {
        for (id, leaver) in self.fight().scene.provoked.clone() {
            let (fight, attack) = (self.fight(), AttackMove::of_opportunity(id, leaver));
            // The move that provoked it may have ended out of its sight.
            let is_left_in_the_fog =
                |c: &Combatant| c.fogged && c.runs_itself_in_sight() && fight.scene.settings.monsters == Monsters::Auto;
            let is_willing = fight.find(id).is_some_and(|c| {
                (self.plays(c) || is_left_in_the_fog(c))
                    && has_reaction(c)
                    && c.melee_weapon().is_some()
                    && !c.spares(leaver)
                    && !c.is(Property::Obeys)
            });
            let is_there =
                fight.find(leaver).is_some_and(|c| c.health.life == Life::Up && Viewer::Table.sees_combatant(c));
            if is_willing
                && is_there
                && self.engine.targeting().is_opportunity(id, leaver)
                && self.engine.targeting().can_attack(&attack, self.by)
            {
                self.expect_answers(id, &[leaver], false);
                _ = self.play(Move::Attack(Box::new(attack)), id, Why::Opportunity);
                // Whatever became of the attack, it is not offered a second time.
                self.engine.without_rules().scene.provoked.retain(|pair| *pair != (id, leaver));
            }
        }
    }

    /// Whether a blow that it has played dropped a person, who has an answer to it.
    pub(super) fn could_still_stand(&self, id: CombatantId) -> bool {
        let fight = self.fight();
        let has_an_answer = |cast: &Cast, at, result: &TargetResult| {
            let mut own = cast.offered_features(fight, result).filter(|it| it.owner.id == id && may_answer_with(*it));
            own.any(|it| {
                let amendment = Amendment::React { by: Some(id), with: it.id().into() };
                cast.check_amendment(fight, at, &amendment).is_ok() && !cast.is_too_weak(fight, at, it)
            })
        };
        let dropped_it = |cast: &Cast| {
            let mut results = cast.resolution().into_iter().flat_map(|done| done.results.iter().enumerate());
            let fell =
                |result: &TargetResult| result.receipt.health_of(id, fight).is_some_and(|it| it.life != Life::Up);
            results.any(|(at, result)| fell(result) && has_an_answer(cast, at, result))
        };
        fight.find(id).is_some_and(|c| !self.plays(c) && c.health.life != Life::Up)
            && self.steps.iter().filter_map(|step| step.cast.as_ref()).any(dropped_it)
    }

    fn answer_if_it_pays(&mut self, cast: &mut Cast, who: CombatantId, price: Price, answer: impl Fn(&Cast) -> Move) {
        let Some(side) = self.fight().find(who).map(|c| c.side) else { return };
        let mut trial = Engine::without_log(self.fight().clone(), Dice::new(Middling));
        trial.events_mut().keep_briefly(true);
        let guessed = self.as_guessed(cast, who);
        let Ok(tried) = trial.play(answer(guessed.as_ref().unwrap_or(cast)), self.by) else { return };
        let (hit_points, turns) = self.gain_for_side(trial.fight(), side, who);
        let pays = match price {
            Price::HitPoints(price) => hit_points + turns >= price,
            Price::CanWait(price) => hit_points >= 0.0 && hit_points + turns >= price,
            Price::Disabling => {
                self.engine.fight().find(who).is_some_and(|c| turns >= self.estimates.threat(self.engine.fight(), c))
            }
        };
        if !pays {
            return;
        }
        // With no new dice to roll and no card to show, the trial is as good as the real thing.
        let played = if trial.has_rolled() || guessed.is_some() || self.engine.events().is_read() {
            self.engine.play(answer(cast), self.by)
        } else {
            *self.engine.without_rules() = trial.into_fight();
            Ok(tried)
        };
        match played {
            Ok(played) => played.cast.into_iter().for_each(|answered| *cast = *answered),
            Err(refusal) => self.refusals.push(refusal),
        }
    }

    /// The cast with each miss and each passed save as near as the answerer guesses it was, if that is another cast.
    fn as_guessed(&mut self, cast: &Cast, answerer: CombatantId) -> Option<Cast> {
        let (fight, mut guessed) = (self.engine.fight(), None);
        let answerer = fight.find(answerer)?;
        for (at, result) in cast.resolution()?.results.iter().enumerate() {
            let target = fight.find(result.target.id).filter(|it| knowledge::must_guess(fight, answerer, it));
            let Some((real, verdict @ (Verdict::Missed | Verdict::Passed))) = target.zip(result.verdict()) else {
                continue;
            };
            let known = self.estimates.as_known(fight, answerer, real);
            let (to_attack, to_save) = match (verdict, result.action(cast).save) {
                (Verdict::Missed, _) => (real.sheet.ac.unwrap_or(10) - known.sheet.ac.unwrap_or(10), 0),
                (Verdict::Passed, Some(save)) => (0, known.sheet.save(save) - real.sheet.save(save)),
                _ => (0, 0),
            };
            if (to_attack, to_save) != (0, 0)
                && let Stage::Resolved(done) = &mut guessed.get_or_insert_with(|| cast.clone()).stage
            {
                done.results[at].adjustments.attack += to_attack;
                done.results[at].adjustments.save += to_save;
            }
        }
        guessed
    }

    /// How much better off a side would be: in hit points, and in the worth of turns that are kept or taken away.
    fn gain_for_side(&mut self, then: &Fight, side: Side, answerer: CombatantId) -> (f64, f64) {
        let (now, mut gain) = (self.engine.fight(), (0.0, 0.0));
        for (old, new) in now.differences(then).filter_map(|(old, new)| old.zip(new)) {
            let guesser = now.find(answerer).filter(|it| knowledge::must_guess(now, it, old));
            let foreseen = guesser.map(|guesser| {
                let guessed = self.estimates.as_known(now, guesser, old).into_owned();
                let health = knowledge::foreseen_health(guessed.health, old.health, new.health);
                (Combatant { sheet: guessed.sheet.clone(), health, ..new.clone() }, guessed)
            });
            let (new, old) = foreseen.as_ref().map_or((new, old), |(new, old)| (new, old));
            let sign = if old.side == side { 1.0 } else { -1.0 };
            let hit_points = |c: &Combatant| f64::from(c.true_health().current()) + f64::from(c.health.temp);
            // What an answer gives its owner for the rest of the round is no reason to make it.
            let counts = |it: &InForce| it.owner.id != answerer || sway(it.effect) < 0.0;
            let turns = |c: &Combatant| match c.health.life {
                Life::Up if c.sheet.beneath.is_some() && old.sheet.beneath.is_none() != new.sheet.beneath.is_none() => {
                    0.0
                }
                Life::Up => 1.0 + c.conditions().filter(counts).map(|it| sway(it.effect)).sum::<f64>().clamp(-1.0, 1.0),
                _ => 0.0,
            };
            let threat = self.estimates.threat(now, old).max(self.estimates.threat(now, new));
            gain.0 += sign * (hit_points(new) - hit_points(old));
            gain.1 += sign * (turns(new) - turns(old)) * TURNS_SWAYED * threat;
        }
        gain
    }
}

fn has_reaction(it: &Combatant) -> bool {
    !it.turn.used.has(Cost::Reaction)
}

fn price(feature: InForce) -> Price {
    let effect = feature.effect;
    match feature.owner.slot_for(effect, feature.id().into()).filter(|_| effect.costs_slot) {
        _ if effect.modifiers().any(|it| *it == Modifier::PassFailedSave) => Price::Disabling,
        Some(level) => Price::HitPoints(2.0 + 2.0 * f64::from(level)),
        None if effect.spends.is_some() || effect.uses.as_ref().is_some_and(|it| it.refill > Refill::Round) => {
            Price::HitPoints(3.0)
        }
        // The trial's middling roll may miss where a real one would not.
        None if !effect.strikes.is_empty() => Price::HitPoints(0.0),
        None => Price::HitPoints(0.5),
    }
}
