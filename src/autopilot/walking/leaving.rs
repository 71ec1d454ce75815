//! Leaving an enemy's reach, and the opportunity attack that comes of it.

use crate::{
    autopilot::{Autopilot, Why, choosing::Plan, turn::Progress},
    engine::{Destination, Move},
    model::{
        Combatant, CombatantId, Fight, Rank,
        effect::{Cost, Property},
    },
};

impl Autopilot<'_> {
    /// Without a map, a blow or a touch takes it to its target's group. If that provokes, it goes first, so that the
    /// opportunity attack comes before its action. Returns whether it went.
    pub(in crate::autopilot) fn break_away(&mut self, id: CombatantId, plan: &Plan, progress: &mut Progress) -> bool {
        let fight = self.fight();
        let Some(actor) = fight.find(id).filter(|_| !progress.has_walked && plan.closes_in() && !fight.has_map())
        else {
            return false;
        };
        let is_apart = |host: &&Combatant| !host.shares_a_group_with(actor) && host.standing.rank != Rank::Back;
        let Some(host) = plan.at.ids().first().and_then(|host| fight.find(*host)).filter(is_apart) else {
            return false;
        };
        if !would_provoke(fight, actor) || actor.turn.used.has(Cost::Action) {
            return false;
        }
        let travel = Move::Travel { who: fight.with_captives(actor).to_vec(), to: Destination::With(host.id) };
        let offered = self.opportunities_for_people();
        self.disengage(id);
        progress.has_walked = self.play(travel, id, plan.why).is_ok();
        if self.pauses_for_opportunity(id, &offered)
            && let Ok(turn) = self.engine.without_rules().turn_mut(id)
        {
            turn.spent_a_slot = progress.has_spent_a_slot;
        }
        self.refresh(id, progress);
        progress.has_walked
    }

    pub(in crate::autopilot) fn is_paused(&self, id: CombatantId) -> bool {
        self.fight().find(id).is_some_and(|c| c.turn.is_paused())
    }

    /// Whether it has to wait for an opportunity attack, or one has laid it low.
    pub(in crate::autopilot) fn is_stopped(&self, id: CombatantId) -> bool {
        self.is_paused(id) || !self.fight().find(id).is_some_and(Combatant::can_take_turn)
    }

    /// Takes a bonus action that lets it leave unharmed, if it has one and needs it.
    pub(super) fn disengage(&mut self, id: CombatantId) {
        let is_worth_it = |c: &Combatant| would_provoke(self.fight(), c) && !c.turn.used.has(Cost::BonusAction);
        if self.fight().find(id).is_some_and(is_worth_it)
            && let Some(feature) = self.repertoire(id).and_then(|it| it.disengage)
        {
            _ = self.play(Move::Activate { who: vec![id], feature }, id, Why::LeavesSafely);
        }
    }

    /// A blow at a monster that walks off comes before the monster's own, so the rest of its turn is left for later.
    pub(in crate::autopilot) fn pauses_for_opportunity(
        &mut self,
        id: CombatantId,
        offered: &[(CombatantId, CombatantId)],
    ) -> bool {
        let pauses = self.fight().find(id).is_some_and(Combatant::runs_itself)
            && self.opportunities_for_people().iter().any(|pair| !offered.contains(pair));
        if let Some(turn) = pauses.then(|| self.engine.without_rules().turn_mut(id).ok()).flatten() {
            (turn.played, turn.walked) = (false, true);
        }
        pauses
    }
}

pub(in crate::autopilot) fn would_provoke(fight: &Fight, leaver: &Combatant) -> bool {
    let can_strike = |c: &Combatant| !c.hidden && !c.turn.used.has(Cost::Reaction) && c.melee_weapon().is_some();
    fight.threats(leaver).any(can_strike)
        && !leaver.is(Property::ProvokesNothing)
        && !leaver.effect_table().no_opportunity_attacks
}
