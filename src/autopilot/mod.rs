//! Playing combatants' turns by the procedure in `docs/autopilot.md`. It only chooses moves; the engine plays them.

mod answers;
mod choosing;
mod estimates;
mod outcome;
mod repertoire;
mod shapes;
mod surroundings;
#[cfg(test)]
pub(crate) mod tests;
mod turn;
mod unplayed;
mod using;
mod walking;

use std::{ops::Range, sync::Arc};

use itertools::Itertools;
use smallvec::SmallVec;

pub use estimates::Estimates;
pub use estimates::worth::sway;
pub use unplayed::unplayed;

use crate::{
    engine::{Authority, Cast, Engine, Move, Occasion, Played},
    grid::Square,
    lists::{Lean, sort_on},
    model::{Combatant, CombatantId, Fight, Life, Monsters, Refusal, Rolls, Side, Viewer, effect::Cost},
};

pub struct Autopilot<'a> {
    engine: &'a mut Engine,
    estimates: &'a mut Estimates,
    by: Authority,
    charge: Charge,
    /// What was done after the last turn has left rolls to the players.
    awaits_rolls: bool,
    /// What was done by hand in this turn, whose attacks it finishes.
    pub earlier: Vec<Cast>,
    /// All that it has done, unless the engine keeps no log.
    pub steps: Vec<Step>,
    /// The moves that it chose and the engine refused. There should be none.
    pub refusals: Vec<Refusal>,
}

/// Whom it plays.
#[derive(Debug, Clone)]
pub enum Charge {
    Everyone,
    /// These, and with `monsters:auto` all who run themselves.
    Only(Vec<CombatantId>),
}

/// One move, and why it was made.
#[derive(Debug, Clone)]
pub struct Step {
    pub choice: Option<(CombatantId, Why)>,
    pub cast: Option<Cast>,
    /// Its other events, in the engine's log.
    pub events: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Why {
    AlreadyFighting,
    Nearest,
    LeastEngaged,
    LastHurtIt,
    Hatred,
    LikeliestToDrop,
    Concentrating,
    BackRank,
    FinishesTheDying,
    MostHarm,
    Catches(usize),
    FriendIsDown,
    HelpsMost,
    GetsFree,
    Hampered,
    ClosesIn,
    Dashes,
    DoorInTheWay(Square),
    OutOfHarm,
    NoWayThrough,
    Flees,
    LeavesSafely,
    UnderOrders,
    HasCover,
    StrongerShape,
    NobodyInReach,
    NothingUseful,
    CantAttack,
    Opportunity,
    AfterAnothersTurn,
    AttacksLeft,
}

/// Why it has stopped playing on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// A person must act.
    Turn,
    /// The turn is that of a hero whom it has just dropped, and who could still answer that blow.
    Fallen,
    /// The same for one whom it has killed, and whose turn would be passed.
    Slain,
    Saves,
    /// A person may take an opportunity attack, which the end of the turn would rule out.
    Opportunity,
    /// The side that is left standing, if either is.
    Decided(Option<Side>),
    /// Two rounds have gone by without anyone else.
    Rounds,
}

/// Whether an opportunity attack that the engine would allow is worth waiting for.
pub fn would_strike(attacker: &Combatant, leaver: &Combatant) -> bool {
    !attacker.turn.used.has(Cost::Reaction) && leaver.health.life == Life::Up
}

impl<'a> Autopilot<'a> {
    pub fn new(engine: &'a mut Engine, estimates: &'a mut Estimates, charge: Charge) -> Autopilot<'a> {
        let user = engine.fight().scene.gms.first().copied().unwrap_or_default();
        let by = Authority { user, overrules: false };
        let (earlier, steps, refusals) = Default::default();
        Autopilot { engine, estimates, by, charge, awaits_rolls: false, earlier, steps, refusals }
    }

    pub fn fight(&self) -> &Fight {
        self.engine.fight()
    }

    /// Plays the turns of those in its charge, until a person must act. Those who were named are played only once.
    pub fn play_on(&mut self) -> Stop {
        // Nobody is there to roll real dice for it, so only the players' own rolls are left to them.
        let rolls = self.fight().scene.settings.rolls;
        self.engine.without_rules().scene.settings.rolls = if rolls == Rolls::Table { Rolls::Ask } else { rolls };
        let last_round = self.fight().scene.order.round.saturating_add(2);
        let stop = loop {
            match self.play_turn() {
                Some(stop) => break stop,
                None if self.fight().scene.order.round > last_round => break Stop::Rounds,
                None if matches!(self.charge, Charge::Only(_)) => self.charge = Charge::Only(Vec::new()),
                None => {}
            }
            if matches!(self.charge, Charge::Only(_)) && self.fight().scene.settings.monsters == Monsters::Gm {
                break self.fight().outcome().map_or(Stop::Turn, Stop::Decided);
            }
        };
        if let (Stop::Saves | Stop::Opportunity, Charge::Only(named)) = (stop, &self.charge) {
            let unplayed = self.engine.without_rules().each_mut(|c| named.contains(&c.id) && !c.turn.played);
            unplayed.for_each(|c| c.turn.queued = true);
        }
        self.engine.without_rules().scene.settings.rolls = rolls;
        stop
    }

    /// Plays the present turn and ends it, or says why it can't be ended.
    pub fn play_turn(&mut self) -> Option<Stop> {
        let mut members: SmallVec<[CombatantId; 8]> = self.fight().each_acting(Viewer::Table).map(|c| c.id).collect();
        self.put_most_dangerous_first(&mut members);
        let was_offered = !self.opportunities_for_people().is_empty();
        for &id in &members {
            if let Some(winner) = self.fight().outcome() {
                return Some(Stop::Decided(winner));
            }
            if self.fight().find(id).is_some_and(|c| self.plays(c) && !c.turn.played) {
                if self.awaits_rolls {
                    return Some(Stop::Saves);
                }
                if self.leaves_rolls(|pilot| pilot.act(id)) {
                    return Some(Stop::Saves);
                }
                if self.is_paused(id) {
                    return Some(Stop::Opportunity);
                }
            }
        }
        if let Some(winner) = self.fight().outcome() {
            return Some(Stop::Decided(winner));
        }
        if self.waits_for_a_person(&members) {
            return Some(Stop::Turn);
        }
        if members.iter().any(|id| self.could_still_stand(*id)) {
            return Some(Stop::Fallen);
        }
        let could_be_saved = |c: &Combatant| c.is_dead() && c.player.is_some() && self.could_still_stand(c.id);
        if self.engine.events().is_read() && self.fight().all().any(could_be_saved) {
            return Some(Stop::Slain);
        }
        if !was_offered && !self.opportunities_for_people().is_empty() {
            return Some(Stop::Opportunity);
        }
        let refusal = self.end_turn().err()?;
        self.refusals.push(refusal);
        Some(Stop::Turn)
    }

    /// Ends the present turn, after any legendary actions.
    pub fn end_turn(&mut self) -> Result<(), Refusal> {
        self.awaits_rolls |= self.leaves_rolls(Self::act_after_turn);
        let start = self.engine.events().len();
        self.engine.play(Move::EndTurn, self.by)?;
        self.note(None, None, start);
        Ok(())
    }

    fn plays(&self, combatant: &Combatant) -> bool {
        let is_auto = self.fight().scene.settings.monsters == Monsters::Auto;
        match &self.charge {
            Charge::Everyone => true,
            Charge::Only(named) => {
                let Combatant { id, turn, .. } = combatant;
                let is_owed = (turn.queued || turn.walked) && !turn.played && self.fight().is_turn_of(*id);
                named.contains(id) || is_auto && combatant.runs_itself() || is_owed
            }
        }
    }

    /// The turn of someone who can do nothing is passed, as long as some other person can do something.
    fn waits_for_a_person(&self, members: &[CombatantId]) -> bool {
        if matches!(self.charge, Charge::Everyone) {
            return false;
        }
        let fight = self.fight();
        let mut others = members.iter().filter_map(|id| fight.find(*id)).filter(|c| !self.plays(c) && !c.turn.played);
        let anyone_can = fight.seen_by(Viewer::Table).any(|c| !self.plays(c) && c.can_take_turn());
        fight.scene.order.now().is_some_and(|turn| turn.entry.is_some())
            || others.any(|c| !c.is_dead() && (c.can_take_turn() || !c.owed.is_empty() || !anyone_can))
    }

    /// Each person who may take an opportunity attack now, and on whom.
    fn opportunities_for_people(&self) -> Vec<(CombatantId, CombatantId)> {
        if matches!(self.charge, Charge::Everyone) {
            return Vec::new();
        }
        let open = self.engine.targeting().open_opportunities();
        let of_people = open.filter(|(attacker, leaver)| !self.plays(attacker) && would_strike(attacker, leaver));
        of_people.map(|(attacker, leaver)| (attacker.id, leaver.id)).gather()
    }

    /// Acts, and returns whether that has asked the players for rolls.
    fn leaves_rolls(&mut self, act: impl FnOnce(&mut Self)) -> bool {
        let asked = |fight: &Fight| fight.scene.waiting_saves.len() + fight.all().map(|c| c.owed.len()).sum::<usize>();
        let before = (self.fight().scene.settings.rolls != Rolls::Auto).then(|| asked(self.fight()));
        act(self);
        before.is_some_and(|before| asked(self.fight()) > before)
    }

    fn put_most_dangerous_first(&mut self, members: &mut [CombatantId]) {
        let (fight, estimates) = (self.engine.fight(), &mut *self.estimates);
        if !members.iter().map(|id| fight.find(*id).map(|c| Arc::as_ptr(&c.sheet))).all_equal() {
            sort_on(members, |id| fight.find(*id).map(|c| -(estimates.threat(fight, c) * 100.0) as i64));
        }
    }

    /// Plays one move, and all the answers to it. Returns the cast that it leaves, unless it is refused.
    fn play(&mut self, chosen: Move, who: CombatantId, why: Why) -> Result<Option<Box<Cast>>, ()> {
        self.play_whole(chosen, who, why).map(|played| played.cast)
    }

    fn play_whole(&mut self, chosen: Move, who: CombatantId, why: Why) -> Result<Played, ()> {
        let start = self.engine.events().len();
        self.estimates.forget_squares(self.engine.fight());
        let mut played = self.engine.play(chosen, self.by).map_err(|refusal| self.refusals.push(refusal))?;
        if played.cast.as_ref().is_some_and(|cast| cast.aiming().is_some()) {
            return Ok(played);
        }
        played.cast.iter_mut().for_each(|cast| self.answer(cast));
        self.note(Some((who, why)), played.cast.as_deref(), start);
        if !self.fight().scene.provoked.is_empty() {
            self.take_opportunities();
        }
        Ok(played)
    }

    fn note(&mut self, choice: Option<(CombatantId, Why)>, cast: Option<&Cast>, start: usize) {
        if self.engine.events().is_read() {
            let end = self.engine.events().len();
            let (triggered, is_an_attack) =
                (self.engine.triggered(), cast.is_some_and(|it| it.occasion == Occasion::Attack));
            let step_at = |at| move |cast| Step { choice: None, cast: Some(cast), events: at..at };
            // An area that an attacker walks into acts before the blow.
            let on_the_way = triggered.extract_if(.., |it| is_an_attack && it.occasion == Occasion::Zone);
            self.steps.extend(on_the_way.map(step_at(start)));
            self.steps.push(Step { choice, cast: cast.cloned(), events: start..end });
            self.steps.extend(triggered.drain(..).map(step_at(end)));
        }
    }
}
