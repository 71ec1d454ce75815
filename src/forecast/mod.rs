//! Playing a fight to its end many times over, with the autopilot on both sides.

mod rating;
mod tally;
#[cfg(test)]
mod tests;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use itertools::Itertools;
pub use rating::Rating;
use tally::Tally;
pub use tally::{Forecast, HeroForecast};

use crate::{
    autopilot::{Autopilot, Charge, Estimates, Stop, unplayed},
    dice::{Expr, Seeded},
    engine::{Amendment, Authority, Cast, Dice, Engine, InitiativeMove, Move},
    lists::Lean,
    model::{Action, Combatant, CombatantId, Fight, Refusal, Rolls, Sheet, Side},
};

/// A fight that is still going after so many is a draw, if both sides can act.
pub const MOST_ROUNDS: u32 = 50;
/// So many runs share their estimates. It is fixed, so that no result depends on which thread made which run.
const BATCH: u32 = 1000;

/// A fight, made ready to be played without its people.
pub struct Simulation {
    fight: Fight,
    seed: u64,
    has_opened_doors: bool,
    /// The casts whose saves the players have yet to roll.
    waiting: Vec<Cast>,
}

/// How one run ended.
pub struct Run {
    pub fight: Fight,
    pub winner: Option<Side>,
    pub rounds: u32,
    /// The heroes who were down or out of the fight at some time.
    pub dropped: Vec<CombatantId>,
    pub refusals: Vec<Refusal>,
}

impl Simulation {
    /// The hidden take part, the doors stand open, and the bot makes every roll.
    pub fn new(mut fight: Fight, seed: u64) -> Result<Simulation, Refusal> {
        fight.scene.board.iter_mut().for_each(|board| board.explored = None);
        let hidden = fight.all().filter(|c| c.hidden).map(|c| c.id).gather();
        fight.reveal(&hidden)?;
        if fight.outcome().is_some() {
            return Err(Refusal::NothingToForecast);
        }
        if let Some(undying) = fight.living().find(|c| c.side != Side::Neutral && c.sheet.hp.is_none()) {
            return Err(Refusal::CantForecast(undying.name.clone()));
        }
        fight.scene.settings.rolls = Rolls::Auto;
        fight.scene.waiting_saves.clear();
        // Not every creature can open one, so a closed door could keep the sides apart for ever.
        let has_opened_doors = fight.open_doors();
        Ok(Simulation { fight, seed, has_opened_doors, waiting: Vec::new() })
    }

    /// Has each run begin with the saves that these casts wait for.
    pub fn with_waiting(self, waiting: Vec<Cast>) -> Simulation {
        Simulation { waiting, ..self }
    }

    /// Makes up to so many runs. `goes_on` is asked after each, on whichever thread made it.
    pub fn forecast(&self, runs: u32, threads: usize, goes_on: impl Fn() -> bool + Sync) -> Forecast {
        let next = AtomicU32::new(0);
        let work = || {
            let mut tally = Tally::default();
            loop {
                let first = next.fetch_add(1, Ordering::Relaxed).saturating_mul(BATCH);
                // Threads that counted the references to the same sheets would hold each other up.
                let (own, estimates) = (self.unshared(), &mut Estimates::default());
                for number in first..first.saturating_add(BATCH) {
                    if number >= runs {
                        return tally;
                    }
                    tally.add(&own.fight, &own.run(number, estimates));
                    if !goes_on() {
                        return tally;
                    }
                }
            }
        };
        let tally = std::thread::scope(|scope| {
            let others = (1..threads).map(|_| scope.spawn(work)).collect_vec();
            let own = work();
            others
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .fold(own, Tally::join)
        });
        Forecast { doors_stood_open: self.has_opened_doors, ..tally.forecast(&self.fight, self.left_out()) }
    }

    pub fn run(&self, number: u32, estimates: &mut Estimates) -> Run {
        let mut refusals = Vec::new();
        let fight = self.after_waiting_saves(number, &mut refusals);
        let mut dropped = fight.all().filter(|c| c.is_hero() && !c.stands()).map(|c| c.id).gather();
        let mut engine = Engine::without_log(fight, Dice::new(Seeded::stream(self.seed, number.into())));
        refusals.extend(begin(&mut engine).err());
        let first_round = engine.fight().scene.order.round;
        let mut pilot = Autopilot::new(&mut engine, estimates, Charge::Everyone);
        let winner = loop {
            let stop = pilot.play_turn();
            for hero in pilot.fight().all().filter(|c| c.is_hero() && !c.stands()) {
                if !dropped.contains(&hero.id) {
                    dropped.push(hero.id);
                }
            }
            match stop {
                Some(Stop::Decided(winner)) => break winner,
                None if pilot.fight().scene.order.round < first_round.saturating_add(MOST_ROUNDS) => {}
                _ => break has_the_upper_hand(pilot.fight()),
            }
        };
        refusals.append(&mut pilot.refusals);
        let is_won_over = |c: &&Combatant| c.is_hero() && !dropped.contains(&c.id) && engine.fight().is_won_over(c);
        dropped.append(&mut engine.fight().all().filter(is_won_over).map(|c| c.id).gather());
        let rounds = (engine.fight().scene.order.round - first_round + 1).min(MOST_ROUNDS);
        if winner != Some(Side::Party) {
            leave_the_dying(&mut engine);
        }
        Run { fight: engine.into_fight(), winner, rounds, dropped, refusals }
    }

    /// A result is amended by way of its events, so this takes an engine with a log, and dice of its own.
    fn after_waiting_saves(&self, number: u32, refusals: &mut Vec<Refusal>) -> Fight {
        if self.waiting.is_empty() {
            return self.fight.clone();
        }
        let mut engine = Engine::new(self.fight.clone(), Dice::new(Seeded::stream(!self.seed, number.into())));
        for cast in &self.waiting {
            let results =
                cast.waiting_results().filter_map(|(at, it)| self.fight.find(it.target.id).map(|_| at)).gather();
            let amendment = Amendment::Roll { advantage: Default::default(), bonus: 0, total: None };
            let roll = Move::Amend { cast: Box::new(cast.clone()), results, amendment, later: Vec::new() };
            refusals.extend(engine.play(roll, Authority::default()).err());
        }
        engine.into_fight()
    }

    fn unshared(&self) -> Simulation {
        let (mut fight, mut copies) = (self.fight.clone(), HashMap::new());
        for combatant in fight.each_mut(|_| true) {
            let copy =
                copies.entry(Arc::as_ptr(&combatant.sheet)).or_insert_with(|| Arc::new(unshared(&combatant.sheet)));
            combatant.sheet = copy.clone();
        }
        Simulation { fight, waiting: self.waiting.clone(), ..*self }
    }

    /// Each kind of creature, with the abilities that it never used.
    fn left_out(&self) -> Vec<(String, Vec<String>)> {
        let kinds = self.fight.living().unique_by(|c| c.name.split_number().0);
        let names = kinds.map(|c| (c.name.split_number().0.to_owned(), unplayed(&self.fight, c)));
        names.filter(|(_, names)| !names.is_empty()).gather()
    }
}

/// A copy with nothing in it that another thread counts references to.
fn unshared(sheet: &Sheet) -> Sheet {
    let own = |action: &Arc<Action>| {
        Arc::new(Action { damage: action.damage.as_ref().map(Expr::unshared), ..Action::clone(action) })
    };
    Sheet { actions: sheet.actions.iter().map(own).collect(), ..sheet.clone() }
}

/// Makes the rolls that are owed, and those for initiative.
fn begin(engine: &mut Engine) -> Result<(), Refusal> {
    let debtor = |fight: &Fight| fight.living().find(|c| !c.owed.is_empty()).map(|c| c.id);
    while let Some(who) = debtor(engine.fight()) {
        engine.play(Move::RollPending { who, adjustments: Box::default() }, Authority::default())?;
    }
    match engine.fight().scene.order.is_running() {
        true => Ok(()),
        false => engine.play(Move::Initiative(InitiativeMove::Start), Authority::default()).map(drop),
    }
}

/// When time is up, the side that alone can still act: the other lies paralysed or the like, at its mercy.
fn has_the_upper_hand(fight: &Fight) -> Option<Side> {
    let able = fight.all().filter(|c| c.side != Side::Neutral && c.stands() && c.is_able());
    able.map(|c| c.side).all_equal_value().ok()
}

/// With nobody left to help them, the dying make their saves.
fn leave_the_dying(engine: &mut Engine) {
    for _ in 0..MOST_ROUNDS {
        let is_over = engine.fight().all().all(|c| !c.is_dying());
        if is_over || engine.play(Move::EndRound, Authority::default()).is_err() {
            return;
        }
    }
}
