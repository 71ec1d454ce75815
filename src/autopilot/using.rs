//! Using the best of some abilities: choosing one, and playing its moves.

use std::cell::LazyCell;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{
    Autopilot, Why,
    choosing::{Chooser, Plan},
    estimates::worth::sway_of,
    repertoire::{Ability, Aimed, Hand, Kind, Part, Repertoire, while_on},
    surroundings::{Surroundings, has_cover, has_one_enemy_left},
    turn::{Progress, must_escape},
};
use crate::{
    engine::{
        Aiming, AttackMove, Cast, Move, Outcome, Redirection, TargetResult, Targeting, Targets, legal_redirections,
    },
    games::Tag,
    lists::Lean,
    model::{
        Cause, Combatant, CombatantId, Fight, Life, Viewer, Zone, ZoneMoment,
        effect::{Cost, FeatureUse, Filter, Property, Rule, State},
    },
};

impl Autopilot<'_> {
    /// The best of the abilities that are `wanted`, as things stand.
    pub(super) fn plan<'r>(
        &mut self,
        id: CombatantId,
        abilities: impl IntoIterator<Item = &'r Ability>,
        wanted: impl Fn(&Ability) -> bool,
    ) -> Option<Plan<'r>> {
        let (fight, dice) = self.engine.fight_and_dice();
        let actor = fight.find(id)?;
        let keeps_concentrating = LazyCell::new(|| keeps_concentrating(fight, actor));
        let is_at_work = |zone: &Zone, aimed: &Aimed| {
            let holds_an_enemy = || fight.standing_enemies(actor).any(|enemy| zone.inside.contains(&enemy.id));
            let strikes_anew =
                aimed.values.repeats.is_some() && (zone.acts_on(ZoneMoment::Cast) || zone.acts_on(ZoneMoment::Sweep));
            zone.caster == Some(id) && zone.action.name == aimed.action.name && !strikes_anew && holds_an_enemy()
        };
        let is_sensible = |aimed: &Aimed| {
            let is_new = aimed.action.concentration && aimed.values.repeats.is_none();
            !(is_new && *keeps_concentrating
                || aimed.shelters && has_one_enemy_left(fight, actor)
                || aimed.hides() && !has_cover(fight, actor)
                || fight.scene.zones.iter().any(|zone| is_at_work(zone, aimed))
                || actor.history.spells_cast.contains(&aimed.action.name) && is_uncounted(actor, aimed))
        };
        let is_sensible = |it: &Ability| it.aimed().is_none_or(is_sensible);
        let abilities: SmallVec<[_; 32]> = abilities.into_iter().filter(|it| wanted(it) && is_sensible(it)).collect();
        if abilities.is_empty() || fight.outcome().is_some() {
            return None;
        }
        Chooser::new(&Surroundings::of(fight, actor), self.estimates, dice).best(&abilities)
    }

    /// Uses the best of the abilities that are `wanted`, and returns whether any was worth it.
    pub(super) fn try_to(
        &mut self,
        id: CombatantId,
        progress: &mut Progress,
        part: Part,
        wanted: fn(&Ability) -> bool,
    ) -> bool {
        if progress.repertoire.of_part(part).is_empty() {
            return false;
        }
        let repertoire = progress.repertoire.clone();
        let is_allowed = |it: &Ability| {
            wanted(it)
                && !(progress.has_spent_a_slot && it.takes_a_slot())
                && !(it.hand == Hand::Off && progress.has_full_hands)
        };
        let Some(mut plan) = self.plan(id, repertoire.of_part(part), is_allowed) else { return false };
        let is_for_no_blow = plan.ability.is_a_mark() && !self.aim_at_its_next_target(id, &mut plan, &repertoire);
        let is_wasted = match plan.ability.kind {
            Kind::Switch(feature, _) => self.would_waste(id, feature, &repertoire),
            _ if is_for_no_blow => true,
            _ => {
                part == Part::BonusAction
                    && plan.ability.takes_a_slot()
                    && self.a_slot_adds_more_than(plan.worth, id, &repertoire)
            }
        };
        if is_wasted {
            return false;
        }
        if part == Part::Action && self.break_away(id, &plan, progress) {
            return self.is_stopped(id) || self.try_to(id, progress, part, wanted);
        }
        progress.has_spent_a_slot |= plan.ability.takes_a_slot();
        progress.has_full_hands |= plan.ability.hand == Hand::Full;
        progress.has_attacked |= matches!(plan.ability.kind, Kind::Attacks(_));
        let why = match plan.why {
            _ if plan.ability.part == Part::AfterAnothersTurn => Why::AfterAnothersTurn,
            _ if plan.ability.is_one_weapon() && self.fight().find(id).is_some_and(|c| c.turn.attacks > 0) => {
                Why::AttacksLeft
            }
            Why::AlreadyFighting if progress.has_walked => Why::Nearest,
            why => why,
        };
        let targets = plan.at.ids();
        self.expect_answers(id, &targets, matches!(&plan.ability.kind, Kind::Aimed(aimed) if aimed.action.is_spell()));
        let is_done = match &plan.ability.kind {
            Kind::Attacks(attack) => self.attack(id, AttackMove { targets, ..attack.clone() }, why),
            Kind::Aimed(aimed) => self.cast(id, plan.ability, aimed, plan.at, why),
            Kind::Switch(feature, _) | Kind::AnotherAction(feature) => {
                self.play(Move::Activate { who: vec![id], feature: *feature }, id, why).is_ok()
            }
        };
        self.engine.events_mut().keep_briefly(false);
        self.refresh(id, progress);
        is_done
    }

    /// It spends one slot a turn, so a bonus action that takes one leaves its action so much the worse.
    fn a_slot_adds_more_than(&mut self, worth: f64, id: CombatantId, repertoire: &Repertoire) -> bool {
        if self.fight().find(id).is_none_or(|c| c.turn.used.has(Cost::Action)) {
            return false;
        }
        let mut best = |wanted: fn(&Ability) -> bool| {
            self.plan(id, repertoire.of_part(Part::Action), wanted).map_or(0.0, |it| it.worth)
        };
        let with_a_slot = best(Ability::takes_a_slot);
        with_a_slot > worth && with_a_slot - best(|it| !it.takes_a_slot()) > worth
    }

    /// A mark goes on whomever its caster's blows will. Returns whether any blows will follow.
    fn aim_at_its_next_target(&mut self, id: CombatantId, mark: &mut Plan, repertoire: &Repertoire) -> bool {
        let next = self.plan(id, repertoire.of_part(Part::Action), |it| !it.takes_a_slot());
        let Some(next) = next.filter(|next| next.ability.rolls_to_hit()) else { return false };
        if let Kind::Aimed(aimed) = &mark.ability.kind
            && let [target] = next.at.ids()[..]
            && let Some(target) = self.fight().find(target)
            && self.engine.targeting().can_target(&aimed.action, self.fight().find(id), target)
        {
            (mark.at, mark.why) = (next.at, next.why);
        }
        true
    }

    /// Whether a feature helps only someone who can move, or only in a mêlée that will not follow in this turn.
    fn would_waste(&mut self, id: CombatantId, feature: FeatureUse, repertoire: &Repertoire) -> bool {
        let Some(actor) = self.fight().find(id) else { return true };
        let given = actor.feature(feature.id).and_then(|it| while_on(actor, it.effect));
        let needs_melee = |rule: &Rule| {
            sway_of(rule) < 0.0 || rule.filters.iter().any(|it| matches!(it, Filter::Melee | Filter::Strength))
        };
        let needs_to_move = |rule: &Rule| rule.filters.iter().any(|filter| *filter == Filter::Own(State::AbleToMove));
        let all =
            |test: &dyn Fn(&Rule) -> bool| given.is_some_and(|it| !it.rules.is_empty() && it.rules.iter().all(test));
        let has_no_action = actor.turn.used.has(Cost::Action) || must_escape(self.fight(), actor);
        actor.is(Property::CantMove) && all(&needs_to_move)
            || all(&needs_melee)
                && (has_no_action
                    || self.plan(id, repertoire.of_part(Part::Action), |_| true).is_none_or(|it| !it.is_melee))
    }

    /// Attacks that were held because their target fell, or that could not work on it, go to the next enemy.
    fn attack(&mut self, id: CombatantId, attack: AttackMove, why: Why) -> bool {
        let Ok(Some(mut cast)) = self.play(Move::Attack(Box::new(attack)), id, why) else { return false };
        // The rest of an Attack action is chosen anew.
        if self.fight().find(id).is_some_and(|c| c.turn.attacks > 0) {
            return true;
        }
        let results = cast.resolution().into_iter().flat_map(|done| done.results.iter().enumerate());
        let unmade = results.filter(|(_, it)| it.outcome.as_ref().is_none_or(Outcome::was_not_for_its_target));
        for (place, is_left_over, held) in
            unmade.filter_map(|(at, it)| Some((at, it.is_left_over(), it.weapon.clone()?))).gather()
        {
            let Some(repertoire) = self.repertoire(id) else { continue };
            let Some(Plan { ability, at, .. }) = self.plan(id, repertoire.all(), |it| it.is_named(&held.name)) else {
                continue;
            };
            match &ability.kind {
                _ if is_left_over => self.redirect(id, &mut cast, place, &at),
                Kind::Aimed(aimed) => {
                    self.expect_answers(id, &at.ids(), false);
                    self.cast(id, ability, aimed, at, Why::AttacksLeft);
                }
                Kind::Attacks(own) => {
                    let attack = AttackMove { targets: at.ids(), times: Some(1), ..own.clone() };
                    self.expect_answers(id, &attack.targets, false);
                    _ = self.play(Move::Attack(Box::new(attack)), id, Why::AttacksLeft);
                }
                Kind::Switch(..) | Kind::AnotherAction(_) => {}
            }
        }
        true
    }

    /// Makes the attacks that were left over before the bot took the turn.
    pub(super) fn finish_earlier_attacks(&mut self, id: CombatantId) {
        let mut earlier = std::mem::take(&mut self.earlier);
        for cast in &mut earlier {
            let is_its_own = |it: &TargetResult| it.is_left_over() && it.actor.as_ref().is_some_and(|who| who.id == id);
            for place in cast.results_that_stand().iter().positions(is_its_own).gather() {
                let Some(repertoire) = self.repertoire(id) else { continue };
                let name = &cast.results_that_stand()[place].action(cast).name;
                if let Some(plan) = self.plan(id, repertoire.all(), |it| it.is_named(name)) {
                    self.redirect(id, cast, place, &plan.at);
                }
            }
        }
        self.earlier = earlier;
    }

    /// Makes one attack that a cast has left over: on the planned target or, failing that, on an enemy in its group.
    fn redirect(&mut self, id: CombatantId, cast: &mut Cast, place: usize, planned: &Targets) {
        let fight = self.fight();
        let legal = legal_redirections(fight, cast).into_iter().filter(|it| it.results.contains(&place));
        let targets = legal.map(|it| it.to).gather();
        let is_beside = |to: &CombatantId| {
            let pair = fight.find(id).zip(fight.find(*to));
            pair.is_some_and(|(actor, it)| actor.shares_a_group_with(it) && !actor.spares(it.id) && it.is_able())
        };
        let as_planned = targets.iter().copied().find(|to| planned.ids() == [*to]);
        let Some(to) = as_planned.or_else(|| targets.iter().copied().find(is_beside)) else { return };
        self.expect_answers(id, &[to], false);
        let chosen = Move::Redirect(Box::new(cast.clone()), Redirection { results: vec![place], to });
        let Some(rest) = self.play_whole(chosen, id, Why::AttacksLeft).ok().and_then(|mut it| it.later.pop()) else {
            return;
        };
        let noted = self.steps.iter_mut().filter_map(|step| step.cast.as_mut()).filter(|it| it.id == rest.id);
        noted.for_each(|noted| noted.clone_from(&rest));
        *cast = rest;
    }

    fn cast(&mut self, id: CombatantId, ability: &Ability, aimed: &Aimed, at: Targets, why: Why) -> bool {
        // A count that is still to be rolled may allow a better aim.
        let is_settled = aimed.action.area.is_none() || self.fight().scene.settings.spacing == Default::default();
        let named = match &at {
            Targets::Creatures(aim) if is_settled => aim.0.concat(),
            _ => Vec::new(),
        };
        let aiming = Aiming { named, private: false, ..aimed.aiming.clone() };
        let Ok(Some(mut cast)) = self.play(Move::Use(Box::new(aiming)), id, why) else { return false };
        if cast.aiming().is_some() {
            let (fight, dice) = self.engine.fight_and_dice();
            let at = match fight.find(id).filter(|_| !is_settled && !fight.has_map()) {
                Some(actor) => Chooser::new(&Surroundings::of(fight, actor), self.estimates, dice).aim(
                    ability,
                    aimed,
                    cast.most_targets(),
                ),
                None if aimed.is_spread() => Some(at),
                None => Some(round_the_caster(fight, &cast).unwrap_or(at)),
            };
            let Some(aimed) = at.and_then(|at| self.play(Move::Aim { cast, at }, id, why).ok()?) else { return false };
            cast = aimed;
        }
        for place in
            cast.resolution().into_iter().flat_map(|it| &it.results).positions(TargetResult::is_left_over).gather()
        {
            if let Some(plan) = self.plan(id, [ability], |_| true) {
                self.redirect(id, &mut cast, place, &plan.at);
            }
        }
        if let Some(caster) = self.engine.without_rules().get_mut_if(id, |c| is_uncounted(c, aimed)) {
            caster.history.spells_cast.push(aimed.action.name.clone());
        }
        true
    }
}

/// On a map even an aura has to be placed.
fn round_the_caster(fight: &Fight, cast: &Cast) -> Option<Targets> {
    let placer = Targeting { fight }.placer(cast)?;
    let landing = placer.land(placer.place(&Default::default()).ok()?, Viewer::Table, &[]).ok()?;
    Some(Targets::Placed(landing.placement, landing.hits.into_keys().collect()))
}

/// Whether it concentrates on a spell that is still working, or that it can use again.
pub(super) fn keeps_concentrating(fight: &Fight, caster: &Combatant) -> bool {
    let works = |cast| {
        let bears = |c: &Combatant| {
            c.health.life == Life::Up && c.conditions.iter().any(|it| it.cause == Cause::Concentration(cast))
        };
        let divides = |zone: &Zone| zone.action.tagged(Tag::Solid) && sees_only_some_enemies(fight, caster);
        let lasts =
            |zone: &Zone| zone.cast == cast && (zone.follows_caster() || !zone.inside.is_empty() || divides(zone));
        fight.all().any(bears) || fight.scene.zones.iter().any(lasts)
    };
    let can_repeat = |name: &str| Targeting { fight }.spell_named(name).is_some_and(|it| it.tagged(Tag::Again));
    caster.concentration.as_ref().is_some_and(|held| works(held.cast) || can_repeat(&held.name))
}

fn sees_only_some_enemies(fight: &Fight, viewer: &Combatant) -> bool {
    let Some((field, own)) = fight.field().zip(viewer.space()) else { return false };
    !fight.standing_enemies(viewer).filter_map(Combatant::space).map(|at| field.line_of_effect(own, at)).all_equal()
}

/// Whether no slot counts its castings of a spell, so that it casts it only once.
fn is_uncounted(caster: &Combatant, aimed: &Aimed) -> bool {
    let is_free =
        aimed.values.free || aimed.values.repeats.is_some() || crate::games::game_of(caster.game).rolls_to_cast();
    aimed.action.level > Some(0) && !is_free && caster.sheet.traits.slots().is_none()
}
