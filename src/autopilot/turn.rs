//! One combatant's turn: getting free, its action and its bonus action. Also what it does after another's turn.

use std::{cell::LazyCell, sync::Arc};

use itertools::Itertools;
use smallvec::SmallVec;

use super::{
    Autopilot, Why,
    choosing::{Chooser, Plan},
    repertoire::{Ability, Aimed, Kind, Part, Repertoire, while_on},
    surroundings::{Surroundings, has_cover, has_one_enemy_left},
    worth::{HORIZON, damage_to, sway},
};
use crate::{
    engine::{Aiming, AttackMove, Cast, Move, Targeting, Targets, WeaponChoice, legal_actions},
    games::Tag,
    lists::Lean,
    model::{
        Cause, Combatant, CombatantId, Condition, Fight, InForce, Life, Viewer, Zone,
        effect::{Cost, Effect, FeatureUse, Filter, Property, Rule, Whom},
    },
};

/// A hold that takes less than this from each turn is put up with.
const WORTH_ESCAPING: f64 = -0.28;

/// What a turn has come to so far.
struct Progress {
    /// As it stands after the last move.
    repertoire: Arc<Repertoire>,
    has_walked: bool,
    has_attacked: bool,
    has_spent_a_slot: bool,
}

impl Autopilot<'_> {
    pub(super) fn act(&mut self, id: CombatantId) {
        let Ok(turn) = self.engine.without_rules().turn_mut(id) else { return };
        turn.played = true;
        self.estimates.forget_squares(self.engine.fight());
        if self.fight().find(id).is_some_and(|c| c.is(Property::Obeys) && c.can_take_turn()) {
            return self.note(Some((id, Why::UnderOrders)), None, self.engine.events().len());
        }
        let has_stood_up = self.shake_off(id);
        let Some(turn) = self.fight().find(id).filter(|c| c.can_take_turn()).map(|c| c.turn) else { return };
        let (has_action, has_bonus_action) =
            (!turn.used.has(Cost::Action) || turn.attacks > 0, !turn.used.has(Cost::BonusAction));
        let offered = self.opportunities_for_people();
        let flees = self.fight().find(id).is_some_and(|c| c.is(Property::Flees));
        let has_walked = turn.walked
            || if flees { self.flee(id) } else { self.step_out_of_harm(id) || self.approach(id, has_stood_up) };
        if has_walked && self.pauses_for_opportunity(id, &offered) {
            return;
        }
        if (has_walked || has_stood_up) && self.fight().find(id).is_some_and(|c| c.is(Property::SingleAction)) {
            return;
        }
        let Some(repertoire) = self.repertoire(id) else { return };
        if flees {
            if !has_walked {
                self.guard(id, &repertoire, Why::Flees);
            } else if self.fight().has_map() {
                self.flee(id);
            }
            return;
        }
        let progress = &mut Progress { repertoire, has_walked, has_attacked: !has_action, has_spent_a_slot: false };
        self.try_to(id, progress, Part::Free, |it| matches!(it.kind, Kind::Switch(..)));
        let prepares = has_bonus_action && self.try_to(id, progress, Part::BonusAction, |it| it.comes_first);
        if has_action {
            self.take_action(id, progress);
        }
        let has_attacked = progress.has_attacked;
        if has_bonus_action && !prepares {
            let wanted: fn(&Ability) -> bool =
                if has_attacked { |_| true } else { |it| !matches!(it.kind, Kind::Attacks(_)) };
            self.try_to(id, progress, Part::BonusAction, wanted);
        }
        let another = |it: &Ability| if let Kind::AnotherAction(feature) = it.kind { Some(feature) } else { None };
        let spare = [Part::Free, Part::BonusAction]
            .into_iter()
            .flat_map(|part| progress.repertoire.of_part(part))
            .find_map(another);
        if let Some(feature) = spare.filter(|_| has_attacked)
            && self.plan(id, progress.repertoire.of_part(Part::Action), |_| true).is_some()
            && self.play(Move::Activate { who: vec![id], feature }, id, Why::MostHarm).is_ok()
        {
            self.refresh(id, progress);
            self.take_action(id, progress);
        }
    }

    /// A blow at a monster that walks off comes before the monster's own, so the rest of its turn is left for later.
    fn pauses_for_opportunity(&mut self, id: CombatantId, offered: &[(CombatantId, CombatantId)]) -> bool {
        let pauses = self.fight().find(id).is_some_and(Combatant::runs_itself)
            && self.opportunities_for_people().iter().any(|pair| !offered.contains(pair));
        if let Some(turn) = pauses.then(|| self.engine.without_rules().turn_mut(id).ok()).flatten() {
            (turn.played, turn.walked) = (false, true);
        }
        pauses
    }

    /// Ends what hampers it. If that takes its action, the harm to come must outweigh a turn's blows. Returns whether
    /// it took movement.
    fn shake_off(&mut self, id: CombatantId) -> bool {
        let (fight, estimates) = (self.engine.fight(), &mut *self.estimates);
        let Some(actor) = fight.find(id).filter(|c| !c.conditions.is_empty() && c.can_take_turn()) else {
            return false;
        };
        let mut has_action = !actor.turn.used.has(Cost::Action);
        let is_worth_it = |(_, effect): &(&Condition, &Effect)| match effect.cost {
            // What takes no action takes movement, as standing up does.
            None => sway(effect) < 0.0 && !actor.is(Property::CantMove),
            Some(_) => {
                let burns = damage_to(effect, Whom::Owner, |_| true);
                HORIZON * burns > estimates.threat(fight, actor) && std::mem::take(&mut has_action)
            }
        };
        let hindrances = actor.endable().filter(is_worth_it).gather();
        let takes_movement = hindrances.iter().any(|(_, effect)| effect.cost.is_none());
        for condition in hindrances.into_iter().map(|(it, _)| it.clone()).unique().gather() {
            _ = self.play(Move::ShakeOff { who: vec![id], condition }, id, Why::Hampered);
        }
        takes_movement
    }

    /// Lets each who acts after others' turns do so once.
    pub(super) fn act_after_turn(&mut self) {
        let fight = self.fight();
        if !fight.may_have(Property::SpentAfterOthersTurns.into()) {
            return;
        }
        let is_due = |c: &&Combatant| {
            c.is(Property::SpentAfterOthersTurns)
                && self.plays(c)
                && !c.is(Property::Flees)
                && !c.is(Property::Obeys)
                && !fight.is_turn_of(c.id)
        };
        for id in fight.seen_by(Viewer::Table).filter(is_due).map(|c| c.id).gather() {
            let Some(repertoire) = self.repertoire(id) else { continue };
            self.estimates.forget_squares(self.engine.fight());
            let progress =
                &mut Progress { repertoire, has_walked: false, has_attacked: false, has_spent_a_slot: false };
            self.try_to(id, progress, Part::AfterAnothersTurn, |_| true);
        }
    }

    fn take_action(&mut self, id: CombatantId, progress: &mut Progress) {
        let Some(actor) = self.fight().find(id).filter(|c| c.can_take_turn()) else { return };
        let hold = actor.conditions.iter().find(|it| it.escape.is_some()).map(|it| (it.cause, it.source));
        let is_of_the_hold = |it: &InForce| it.condition().is_some_and(|own| Some((own.cause, own.source)) == hold);
        // A holder that seizes it anew each round would otherwise take every action that it has.
        let is_in_vain = hold.is_some_and(|(_, holder)| holder.is_some() && holder == actor.history.escaped_from);
        let hampering = || actor.conditions().filter(is_of_the_hold).map(|it| sway(it.effect)).sum::<f64>();
        let must_escape = hold.is_some() && !is_in_vain && hampering() <= WORTH_ESCAPING;

        if !must_escape && self.use_best_action(id, progress) || self.fight().outcome().is_some() {
            return;
        }
        if let Some((cause, holder)) = hold {
            _ = self.play(Move::Escape(id), id, Why::GetsFree);
            let is_free = |c: &Combatant| c.conditions.iter().all(|it| it.escape.is_none() || it.cause != cause);
            if let Some(freed) = self.engine.without_rules().get_mut_if(id, is_free) {
                freed.history.escaped_from = holder;
            }
            self.shake_off(id);
        } else if self.close_in(id) {
            // On a map, that has taken its action.
            self.refresh(id, progress);
            _ = self.fight().has_map() || self.use_best_action(id, progress);
        } else {
            self.stand_by(id, &progress.repertoire);
        }
        self.refresh(id, progress);
    }

    /// A Multiattack and what opens it are one action, so the choice of either brings both.
    fn use_best_action(&mut self, id: CombatantId, progress: &mut Progress) -> bool {
        if progress.repertoire.has_opener {
            let repertoire = progress.repertoire.clone();
            let best = self.plan(id, repertoire.of_part(Part::Action), |_| true);
            if best.is_some_and(|plan| plan.ability.is_multiattack() || plan.ability.opens_multiattack()) {
                let has_opened = self.try_to(id, progress, Part::Action, Ability::opens_multiattack);
                return self.try_to(id, progress, Part::Action, Ability::is_multiattack) || has_opened;
            }
        }
        self.try_to(id, progress, Part::Action, |_| true)
    }

    /// Guards itself, in a game that has a way to, and says why it does no more.
    fn stand_by(&mut self, id: CombatantId, repertoire: &Repertoire) {
        let (fight, is_unarmed) = (self.fight(), repertoire.of_part(Part::Action).is_empty());
        let could_strike =
            |c: &Combatant| legal_actions(fight, c, self.by).iter().any(|it| matches!(it, Move::Attack(_)));
        let has_nothing_to_walk_for = |c: &Combatant| {
            c.is(Property::CantAttack)
                || fight.threats(c).any(|threat| !threat.hidden)
                || self.engine.events().is_read() && could_strike(c) && c.shuns().next().is_none()
        };
        let why = if is_unarmed || fight.find(id).is_some_and(has_nothing_to_walk_for) {
            Why::NothingUseful
        } else if fight.has_map() && fight.find(id).is_some_and(|c| !c.is(Property::CantMove)) {
            Why::NoWayThrough
        } else {
            Why::NobodyInReach
        };
        self.guard(id, repertoire, why);
    }

    fn guard(&mut self, id: CombatantId, repertoire: &Repertoire, why: Why) {
        match repertoire.guard {
            Some(feature) => _ = self.play(Move::Activate { who: vec![id], feature }, id, why),
            None => self.note(Some((id, why)), None, self.engine.events().len()),
        }
    }

    fn refresh(&mut self, id: CombatantId, progress: &mut Progress) {
        if let Some(repertoire) = self.repertoire(id) {
            progress.repertoire = repertoire;
        }
    }

    pub(super) fn repertoire(&mut self, id: CombatantId) -> Option<Arc<Repertoire>> {
        let fight = self.engine.fight();
        fight.find(id).map(|actor| self.estimates.repertoire(fight, actor))
    }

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
        let is_sensible = |aimed: &Aimed| {
            let is_new = aimed.action.concentration && aimed.values.repeats.is_none();
            !(is_new && *keeps_concentrating
                || aimed.shelters && has_one_enemy_left(fight, actor)
                || aimed.hides() && !has_cover(fight, actor)
                || actor.history.spells_cast.contains(&aimed.action.name) && is_uncounted(actor, aimed))
        };
        let is_sensible = |it: &Ability| if let Kind::Aimed(aimed) = &it.kind { is_sensible(aimed) } else { true };
        let abilities: SmallVec<[_; 32]> = abilities.into_iter().filter(|it| wanted(it) && is_sensible(it)).collect();
        if abilities.is_empty() || fight.outcome().is_some() {
            return None;
        }
        Chooser::new(&Surroundings::of(fight, actor), self.estimates, dice).best(&abilities)
    }

    /// Uses the best of the abilities that are `wanted`, and returns whether any was worth it.
    fn try_to(&mut self, id: CombatantId, progress: &mut Progress, part: Part, wanted: fn(&Ability) -> bool) -> bool {
        if progress.repertoire.of_part(part).is_empty() {
            return false;
        }
        let repertoire = progress.repertoire.clone();
        let is_allowed = |it: &Ability| wanted(it) && !(progress.has_spent_a_slot && it.takes_a_slot());
        let Some(mut plan) = self.plan(id, repertoire.of_part(part), is_allowed) else { return false };
        let is_wasted = match plan.ability.kind {
            Kind::Switch(feature, _) => self.would_waste(id, feature, &repertoire),
            _ => {
                part == Part::BonusAction
                    && plan.ability.takes_a_slot()
                    && self.worth_of_a_slot(id, &repertoire) > plan.worth
            }
        };
        if is_wasted {
            return false;
        }
        self.mark_its_next_target(id, &mut plan, &repertoire);
        progress.has_spent_a_slot |= plan.ability.takes_a_slot();
        progress.has_attacked |= matches!(plan.ability.kind, Kind::Attacks(_));
        let why = match plan.why {
            _ if plan.ability.part == Part::AfterAnothersTurn => Why::AfterAnothersTurn,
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
    fn worth_of_a_slot(&mut self, id: CombatantId, repertoire: &Repertoire) -> f64 {
        if self.fight().find(id).is_none_or(|c| c.turn.used.has(Cost::Action)) {
            return 0.0;
        }
        let mut best = |wanted: fn(&Ability) -> bool| {
            self.plan(id, repertoire.of_part(Part::Action), wanted).map_or(0.0, |it| it.worth)
        };
        best(Ability::takes_a_slot) - best(|it| !it.takes_a_slot())
    }

    /// A spell that adds to its blows on one enemy goes on whomever those blows will.
    fn mark_its_next_target(&mut self, id: CombatantId, plan: &mut Plan, repertoire: &Repertoire) {
        if let Kind::Aimed(mark) = &plan.ability.kind
            && mark.action.tagged(Tag::FollowsTarget)
            && let Some(next) =
                self.plan(id, repertoire.of_part(Part::Action), |it| it.is_for_one_enemy && !it.takes_a_slot())
            && let Some(target) = next.at.ids().first().and_then(|target| self.fight().find(*target))
            && self.engine.targeting().can_target(&mark.action, self.fight().find(id), target)
        {
            (plan.at, plan.why) = (next.at, next.why);
        }
    }

    /// Whether a feature helps only in mêlée, and no blow will follow it in this turn.
    fn would_waste(&mut self, id: CombatantId, feature: FeatureUse, repertoire: &Repertoire) -> bool {
        let Some(actor) = self.fight().find(id) else { return true };
        let given = actor.feature(feature.id).and_then(|it| while_on(actor, it.effect));
        let needs_melee = |rule: &Rule| rule.filters.iter().any(|filter| *filter == Filter::Melee);
        let has_acted = actor.turn.used.has(Cost::Action);
        given.is_some_and(|it| it.rules.iter().next().is_some() && it.rules.iter().all(needs_melee))
            && (has_acted || self.plan(id, repertoire.of_part(Part::Action), |_| true).is_none_or(|it| !it.is_melee))
    }

    /// Attacks that were held because their target fell go to the next enemy.
    fn attack(&mut self, id: CombatantId, attack: AttackMove, why: Why) -> bool {
        let Ok(cast) = self.play(Move::Attack(Box::new(attack)), id, why) else { return false };
        let results = cast.iter().filter_map(Cast::resolution).flat_map(|done| &done.results);
        for held in results.filter(|it| it.outcome.is_none()).filter_map(|it| it.weapon.as_deref()) {
            let Some((name, repertoire)) = held.name.parse().ok().zip(self.repertoire(id)) else { continue };
            let with = WeaponChoice::Named(name);
            let is_it = |it: &Ability| match &it.kind {
                Kind::Attacks(own) => own.with == with,
                Kind::Aimed(aimed) => aimed.action.name == held.name,
                Kind::Switch(..) | Kind::AnotherAction(_) => false,
            };
            let Some(Plan { ability, at, .. }) = self.plan(id, repertoire.all(), is_it) else { continue };
            if let Kind::Aimed(aimed) = &ability.kind {
                self.expect_answers(id, &at.ids(), false);
                self.cast(id, ability, aimed, at, Why::AttacksLeft);
            } else if let Targets::Creatures(aim) = at {
                let attack = AttackMove {
                    attackers: vec![id],
                    targets: aim.targets(),
                    with,
                    times: Some(1),
                    ..AttackMove::default()
                };
                self.expect_answers(id, &attack.targets, false);
                _ = self.play(Move::Attack(Box::new(attack)), id, Why::AttacksLeft);
            }
        }
        true
    }

    fn cast(&mut self, id: CombatantId, ability: &Ability, aimed: &Aimed, at: Targets, why: Why) -> bool {
        // A count that is still to be rolled may allow a better aim.
        let is_settled = aimed.action.area.is_none() || self.fight().scene.settings.spacing == Default::default();
        let named = match &at {
            Targets::Creatures(aim) if is_settled => aim.0.concat(),
            _ => Vec::new(),
        };
        let aiming = Aiming { named, private: false, ..aimed.aiming.clone() };
        let Ok(cast) = self.play(Move::Use(Box::new(aiming)), id, why) else { return false };
        if let Some(cast) = cast.filter(|cast| cast.aiming().is_some()) {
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
            if at.is_none_or(|at| self.play(Move::Aim { cast: Box::new(cast), at }, id, why).is_err()) {
                return false;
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
        let lasts = |zone: &Zone| zone.cast == cast && (zone.follows_caster() || !zone.inside.is_empty());
        fight.all().any(bears) || fight.scene.zones.iter().any(lasts)
    };
    let can_repeat = |name: &str| Targeting { fight }.spell_named(name).is_some_and(|it| it.tagged(Tag::Again));
    caster.concentration.as_ref().is_some_and(|held| works(held.cast) || can_repeat(&held.name))
}

/// Whether no slot counts its castings of a spell, so that it casts it only once.
fn is_uncounted(caster: &Combatant, aimed: &Aimed) -> bool {
    let is_free =
        aimed.values.free || aimed.values.repeats.is_some() || crate::games::game_of(caster.game).rolls_to_cast();
    aimed.action.level > Some(0) && !is_free && caster.sheet.traits.slots().is_none()
}
