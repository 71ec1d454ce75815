//! One combatant's turn: getting free, its action and its bonus action. Also what it does after another's turn.

use std::sync::Arc;

use itertools::Itertools;

use super::{
    Autopilot, Why,
    estimates::worth::{HORIZON, damage_to, sway},
    repertoire::{Ability, Kind, Part, Repertoire},
    surroundings::{appetite_for_entering, is_in_reach},
};
use crate::{
    engine::{Move, legal_actions},
    lists::Lean,
    model::{
        Combatant, CombatantId, Condition, Fight, InForce, Viewer,
        effect::{Cost, Effect, Property, Whom},
    },
};

/// A hold that takes less than this from each turn is put up with.
const WORTH_ESCAPING: f64 = -0.28;

/// What a turn has come to so far.
pub(super) struct Progress {
    /// As it stands after the last move.
    pub repertoire: Arc<Repertoire>,
    pub has_walked: bool,
    pub has_attacked: bool,
    pub has_spent_a_slot: bool,
    /// It has attacked with a weapon that allows no off-hand attack.
    pub has_full_hands: bool,
}

/// When a feature that gives a second action is used.
#[derive(PartialEq)]
enum Gained {
    BeforeASpell,
    AfterItsBlows,
}

impl Progress {
    fn new(repertoire: Arc<Repertoire>) -> Progress {
        Progress { repertoire, has_walked: false, has_attacked: false, has_spent_a_slot: false, has_full_hands: false }
    }
}

impl Autopilot<'_> {
    pub(super) fn act(&mut self, id: CombatantId) {
        let Ok(turn) = self.engine.without_rules().turn_mut(id) else { return };
        turn.played = true;
        let has_attacked = !turn.has_action_left();
        self.estimates.forget_squares(self.engine.fight());
        if self.fight().find(id).is_some_and(|c| c.is(Property::Obeys) && c.can_take_turn()) {
            return self.note(Some((id, Why::UnderOrders)), None, self.engine.events().len());
        }
        self.finish_earlier_attacks(id);
        let has_stood_up = self.shake_off(id);
        let Some(turn) = self.fight().find(id).filter(|c| c.can_take_turn()).map(|c| c.turn) else { return };
        let has_action = turn.has_action_left();
        if turn.walked {
            // Whoever has not struck by now has let it go.
            self.engine.without_rules().scene.provoked.retain(|(_, leaver)| *leaver != id);
        }
        let offered = self.opportunities_for_people();
        let flees = self.fight().find(id).is_some_and(|c| c.is(Property::Flees));
        let has_walked =
            turn.walked || if flees { self.flee(id) } else { self.step_out_of_harm(id) || self.approach(id) };
        if has_walked && self.pauses_for_opportunity(id, &offered) {
            return;
        }
        // Without a map, joining a group is part of the blow.
        let has_moved = has_stood_up || has_walked && (!turn.walked || self.fight().has_map());
        if has_moved && self.fight().find(id).is_some_and(|c| c.is(Property::SingleAction)) {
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
        let progress = &mut Progress {
            has_walked,
            has_attacked,
            has_spent_a_slot: turn.spent_a_slot,
            ..Progress::new(repertoire)
        };
        self.try_to(id, progress, Part::Free, |it| matches!(it.kind, Kind::Switch(..)));
        let prepares = self.has_bonus_action(id) && self.try_to(id, progress, Part::BonusAction, |it| it.comes_first);
        if has_action {
            let is_quickened = self.gain_an_action(id, progress, Gained::BeforeASpell);
            if is_quickened {
                self.try_to(id, progress, Part::Action, Ability::takes_a_slot);
            }
            if !is_quickened || !self.is_paused(id) && self.fight().find(id).is_some_and(|c| c.turn.has_action_left()) {
                self.take_action(id, progress);
            }
        }
        if self.is_paused(id) {
            return;
        }
        self.try_to(id, progress, Part::Free, Ability::heals_others);
        let has_attacked = progress.has_attacked;
        self.try_to(id, progress, Part::Free, |it| matches!(it.kind, Kind::Attacks(_)));
        if !prepares && self.has_bonus_action(id) {
            let wanted: fn(&Ability) -> bool =
                if has_attacked { |_| true } else { |it| !matches!(it.kind, Kind::Attacks(_)) };
            self.try_to(id, progress, Part::BonusAction, wanted);
        }
        if has_attacked && self.gain_an_action(id, progress, Gained::AfterItsBlows) {
            self.take_action(id, progress);
        }
    }

    /// Uses a feature that gives it a second action, if it has a use for one.
    fn gain_an_action(&mut self, id: CombatantId, progress: &mut Progress, when: Gained) -> bool {
        let ahead = when == Gained::BeforeASpell;
        let repertoire = progress.repertoire.clone();
        let bonus_actions = if self.has_bonus_action(id) { repertoire.of_part(Part::BonusAction) } else { &[] };
        let mut ready = repertoire.of_part(Part::Free).iter().chain(bonus_actions).filter(|it| it.comes_first == ahead);
        let another = |it: &Ability| if let Kind::AnotherAction(feature) = it.kind { Some(feature) } else { None };
        let Some(feature) = ready.find_map(another) else { return false };
        let best =
            self.plan(id, repertoire.of_part(Part::Action), |it| !(progress.has_spent_a_slot && it.takes_a_slot()));
        let is_used = best.is_some_and(|plan| !ahead || plan.ability.takes_a_slot())
            && self.play(Move::Activate { who: vec![id], feature }, id, Why::MostHarm).is_ok();
        self.refresh(id, progress);
        is_used
    }

    fn has_bonus_action(&self, id: CombatantId) -> bool {
        self.fight().find(id).is_some_and(|c| !c.turn.used.has(Cost::BonusAction))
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
            None => sway(effect) < 0.0,
            Some(_) => {
                let burns = damage_to(effect, Whom::Owner, |_| true);
                HORIZON * burns > estimates.threat(fight, actor) && std::mem::take(&mut has_action)
            }
        };
        let hindrances = actor.endable().filter(is_worth_it).gather();
        let takes_movement = hindrances.iter().any(|(_, effect)| effect.takes_movement_to_end());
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
            self.try_to(id, &mut Progress::new(repertoire), Part::AfterAnothersTurn, |_| true);
        }
    }

    fn take_action(&mut self, id: CombatantId, progress: &mut Progress) {
        let Some(actor) = self.fight().find(id).filter(|c| c.can_take_turn()) else { return };
        let hold = actor.conditions.iter().find(|it| it.escape.is_some()).map(|it| (it.cause, it.source));
        if !must_escape(self.fight(), actor) && self.use_best_action(id, progress) {
            return self.finish_attack_action(id, progress);
        } else if self.fight().outcome().is_some() {
            return;
        }
        if let Some((cause, holder)) = hold {
            _ = self.play(Move::Escape(id), id, Why::GetsFree);
            let is_free = |c: &Combatant| c.conditions.iter().all(|it| it.escape.is_none() || it.cause != cause);
            if let Some(freed) = self.engine.without_rules().get_mut_if(id, is_free) {
                freed.history.escaped_from = holder;
            }
            self.shake_off(id);
            if !progress.has_walked {
                progress.has_walked = self.approach(id);
            }
        } else if self.close_in(id) {
            // On a map, that has taken its action.
            self.refresh(id, progress);
            _ = self.fight().has_map() || self.use_best_action(id, progress);
        } else {
            self.stand_by(id, &progress.repertoire);
        }
        self.refresh(id, progress);
    }

    /// An Attack action whose target has fallen goes on with any weapon, and after the rest of its walk.
    fn finish_attack_action(&mut self, id: CombatantId, progress: &mut Progress) {
        let mut made = 0;
        while let Some(actor) =
            self.fight().find(id).filter(|c| c.turn.attacks > made && self.fight().outcome().is_none())
        {
            made = actor.turn.attacks;
            if !self.fight().is_openly_threatened(actor) {
                self.approach(id);
            }
            if !self.is_stopped(id) {
                self.try_to(id, progress, Part::Action, Ability::is_one_weapon);
            }
        }
    }

    /// A Multiattack and what opens it are one action, so the choice of either brings both.
    fn use_best_action(&mut self, id: CombatantId, progress: &mut Progress) -> bool {
        if progress.repertoire.has_opener {
            let repertoire = progress.repertoire.clone();
            let best = self.plan(id, repertoire.of_part(Part::Action), |_| true);
            if best.is_some_and(|plan| plan.ability.is_multiattack() || plan.ability.opens_multiattack()) {
                let blows = self.plan(id, repertoire.of_part(Part::Action), Ability::is_multiattack);
                if blows.is_some_and(|plan| self.break_away(id, &plan, progress)) && self.is_stopped(id) {
                    return true;
                }
                let has_opened = self.try_to(id, progress, Part::Action, Ability::opens_multiattack);
                return self.try_to(id, progress, Part::Action, Ability::is_multiattack) || has_opened;
            }
        }
        self.try_to(id, progress, Part::Action, |_| true)
    }

    /// Guards itself, in a game that has a way to, and says why it does no more.
    fn stand_by(&mut self, id: CombatantId, repertoire: &Repertoire) {
        let (fight, is_unarmed) = (self.fight(), repertoire.of_part(Part::Action).is_empty());
        let could_strike = |c: &Combatant| {
            let stands = |id: &CombatantId| fight.find(*id).is_some_and(Combatant::stands);
            legal_actions(fight, c, self.by)
                .iter()
                .any(|it| matches!(it, Move::Attack(attack) if attack.targets.iter().any(stands)))
        };
        let has_nothing_to_walk_for = |c: &Combatant| {
            fight.is_openly_threatened(c)
                || self.engine.events().is_read() && could_strike(c) && c.shuns().next().is_none()
        };
        let why = if fight.find(id).is_some_and(|c| c.is(Property::CantAttack)) {
            Why::CantAttack
        } else if fight
            .find(id)
            .is_some_and(|c| fight.standing_enemies(c).any(|it| appetite_for_entering(fight, c, it) == 0.0))
        {
            Why::OutOfHarm
        } else if is_unarmed || fight.find(id).is_some_and(has_nothing_to_walk_for) {
            Why::NothingUseful
        } else if fight.has_map() && fight.find(id).is_some_and(|c| !c.is(Property::CantMove)) {
            Why::NoWayThrough
        } else {
            Why::NobodyInReach
        };
        // A blow from its charmer may end the charm, so it does not guard against one.
        match fight.find(id).filter(|c| c.is(Property::SparesSource)) {
            Some(_) => self.note(Some((id, why)), None, self.engine.events().len()),
            None => self.guard(id, repertoire, why),
        }
    }

    fn guard(&mut self, id: CombatantId, repertoire: &Repertoire, why: Why) {
        match repertoire.guard {
            Some(feature) => _ = self.play(Move::Activate { who: vec![id], feature }, id, why),
            None => self.note(Some((id, why)), None, self.engine.events().len()),
        }
    }

    pub(super) fn refresh(&mut self, id: CombatantId, progress: &mut Progress) {
        if let Some(repertoire) = self.repertoire(id) {
            progress.repertoire = repertoire;
        }
    }

    pub(super) fn repertoire(&mut self, id: CombatantId) -> Option<Arc<Repertoire>> {
        let fight = self.engine.fight();
        fight.find(id).map(|actor| self.estimates.repertoire(fight, actor))
    }
}

/// Whether its action goes to getting out of a hold.
pub(super) fn must_escape(fight: &Fight, actor: &Combatant) -> bool {
    let Some(hold) = actor.conditions.iter().find(|it| it.escape.is_some()) else { return false };
    // A holder that seizes it anew each round would otherwise take every action that it could strike back with.
    let holder = hold.source.filter(|id| Some(*id) == actor.history.escaped_from).and_then(|id| fight.find(id));
    let is_in_vain = holder.is_some_and(|holder| is_in_reach(fight, actor, holder));
    let is_of_the_hold =
        |it: &InForce| it.condition().is_some_and(|own| (own.cause, own.source) == (hold.cause, hold.source));
    !is_in_vain && actor.conditions().filter(is_of_the_hold).map(|it| sway(it.effect)).sum::<f64>() <= WORTH_ESCAPING
}
