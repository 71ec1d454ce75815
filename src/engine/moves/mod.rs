//! The one way in. Whoever acts, by command, by button or by program, chooses a [`Move`] and has it played.

mod attack;
mod cast;
mod check;
mod counter;
mod legal;
mod redirect;
mod setup;
#[cfg(test)]
mod tests;
mod travel;
mod upkeep;
mod weapons;

pub use attack::{AttackMove, MOST_ATTACKS, WeaponChoice, opportunity_attack};
pub use cast::Targets;
pub use check::GameCheck;
pub use counter::{Counterable, Counterer};
#[cfg(test)]
pub use legal::feature_moves;
pub use legal::{
    doors_in_reach, is_legal, legal_actions, legal_amendments, legal_doors, legal_moves, legal_slots, legal_travel,
    ready_actions,
};
pub use redirect::{Redirection, legal_redirections};
pub use setup::{Arrivals, Assignment, BoardMove, NewMaximum, RosterMove, SheetMove, StartingHp, TableMove};
pub use travel::Destination;
pub use upkeep::InitiativeMove;
pub use weapons::{TypedWeapon, WeaponStyle, Weapons};

use super::{Adjustments, Aiming, Amendment, Cast, Engine, HpChange};
use crate::{
    dice::Roll,
    engine::{CastValues, Entered},
    games::Situation,
    grid::Door,
    model::{
        CastId, CombatantId, Condition, FeatureId, Layout, Refusal, RepeatedSave, Test, UserId, effect::FeatureUse,
    },
};

/// Something that a combatant, or the GM, does.
#[derive(Debug, Clone)]
#[cfg_attr(test, derive(strum::IntoStaticStr))]
pub enum Move {
    /// Uses a spell or another aimed action: at once if it names legal targets, and otherwise it waits for an aim.
    Use(Box<Aiming>),
    /// Completes a cast that waits for its aim.
    Aim {
        cast: Box<Cast>,
        at: Targets,
    },
    Attack(Box<AttackMove>),
    /// Makes the attacks that a cast left over, as their target had fallen.
    Redirect(Box<Cast>, Redirection),
    /// Uses a feature that is aimed at nobody.
    Activate {
        who: Vec<CombatantId>,
        feature: FeatureUse,
    },
    /// An action to be rid of a grapple or the like.
    Escape(CombatantId),
    SetUses {
        who: CombatantId,
        counter: FeatureId,
        left: u32,
    },
    SetSlots {
        who: CombatantId,
        level: u8,
        left: u32,
    },
    /// Gives results that the table rolled, each with its place among the cast's.
    Enter {
        cast: Box<Cast>,
        entries: Vec<(usize, Entered)>,
    },
    /// Ends a condition that lasts until its bearer ends it, for those who have it.
    ShakeOff {
        who: Vec<CombatantId>,
        condition: Condition,
    },
    Travel {
        who: Vec<CombatantId>,
        to: Destination,
    },
    /// Opens or closes a door beside someone.
    Door {
        who: CombatantId,
        door: Door,
    },
    /// Replaces every group.
    Regroup(Layout),

    /// Changes some results of a cast that has been shown.
    Amend {
        cast: Box<Cast>,
        results: Vec<usize>,
        amendment: Amendment,
        /// The casts since, in order. Those that may have needed a hold that it made are resolved again.
        later: Vec<Cast>,
    },
    /// Without `by`, it is the table's word that the spell was countered.
    Counter {
        cast: Box<Cast>,
        /// The cast's own id, or that of a spell which answered it.
        spell: CastId,
        by: Option<Counterer>,
        /// The casts since, which may have used the spell again, or been changed by a lasting answer.
        later: Vec<Cast>,
    },
    /// Makes the oldest roll that a combatant owes.
    RollPending {
        who: CombatantId,
        adjustments: Box<Adjustments>,
    },
    /// A bare save or check.
    Roll {
        who: Vec<CombatantId>,
        test: Test,
        dc: Option<i32>,
        situation: Vec<Situation>,
    },

    /// A bare roll in the game's own terms.
    Check {
        who: Vec<CombatantId>,
        check: Box<GameCheck>,
        dc: Option<i32>,
    },
    ChangeHp {
        who: Vec<CombatantId>,
        change: HpChange,
    },
    /// The table's word that the dying are stable.
    Stabilise(Vec<CombatantId>),
    AddCondition {
        who: Vec<CombatantId>,
        condition: Condition,
        rounds: Option<u32>,
        repeat: Option<RepeatedSave>,
    },
    /// Without a condition, it removes them all.
    RemoveCondition {
        who: Vec<CombatantId>,
        condition: Option<Condition>,
    },
    EndSpell(CastId),
    /// Pays for a cast whose targets are not in the fight.
    Pay {
        who: CombatantId,
        cast: Box<Cast>,
    },
    Rest {
        who: Vec<CombatantId>,
        long: bool,
        hit_dice: Option<u8>,
    },

    Initiative(InitiativeMove),
    EndTurn,
    EndRound,
    Roster(RosterMove),
    Sheets(Vec<(CombatantId, SheetMove)>),
    Board(BoardMove),
    Table(TableMove),
}

/// Who makes a move, and whether the rules that a GM may waive are waived.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Authority {
    pub user: UserId,
    pub overrules: bool,
}

/// What a move leaves beyond its events.
#[derive(Debug, Default)]
pub struct Played {
    /// The cast that it began, completed or amended.
    pub cast: Option<Box<Cast>>,
    /// The other casts that came with the move, as they now are.
    pub later: Vec<Cast>,
    /// The dice of a change of hit points.
    pub roll: Option<Box<Roll>>,
    /// Those whom it brought into the fight.
    pub arrived: Vec<CombatantId>,
}

impl Engine {
    /// Plays a move whole, or refuses it and changes nothing.
    ///
    /// Without a log that is read, nothing is kept to go back to, so a refusal may leave a move half made.
    pub fn play(&mut self, chosen: Move, by: Authority) -> Result<Played, Refusal> {
        let (before, events, triggered) =
            (self.events.is_read().then(|| Box::new(self.fight.clone())), self.events.len(), self.triggered.len());
        let played = self.dispatch(chosen, by).and_then(|played| {
            played.cast.iter().for_each(|cast| cast.note_waiting_saves(&mut self.fight));
            self.conclude().map(|()| played)
        });
        if played.is_err() {
            before.into_iter().for_each(|before| self.fight = *before);
            self.events.truncate(events);
            self.triggered.truncate(triggered);
            self.waiting.clear();
            self.dice.enter(String::new());
            self.dice.eject();
        }
        played
    }

    /// Restores the fight's invariants, on the map too. Whoever restores a stored fight calls it too.
    pub fn conclude(&mut self) -> Result<(), Refusal> {
        self.settle_fully()?;
        self.fight.scene.order.tidy();
        self.settle_map()
    }

    fn dispatch(&mut self, chosen: Move, by: Authority) -> Result<Played, Refusal> {
        let with = |cast: Box<Cast>| Played { cast: Some(cast), ..Played::default() };
        let done = |()| Played::default();
        match chosen {
            Move::Use(aiming) => self.use_action(*aiming, by).map(with),
            Move::Aim { cast, at } => self.aim_cast(cast, at, by).map(with),
            Move::Attack(attack) => self.make_attacks(*attack, by).map(with),
            Move::Redirect(cast, redirection) => self.redirect(*cast, redirection, by),
            Move::Activate { who, feature } => self.activate(&who, feature, by).map(done),
            Move::Escape(who) => self.escape(who).map(done),
            Move::SetUses { who, counter, left } => self.set_uses(who, counter, left).map(done),
            Move::SetSlots { who, level, left } => self.set_slots(who, level, left).map(done),
            Move::Enter { mut cast, entries } => self.enter_results(&mut cast, &entries).map(|()| with(cast)),
            Move::ShakeOff { who, condition } => self.shake_off(&who, &condition).map(done),
            Move::Travel { who, to } => self.travel(&who, to, by).map(done),
            Move::Door { who, door } => self.use_door(who, door).map(done),
            Move::Regroup(layout) => self.regroup(layout).map(done),
            Move::Amend { cast, results, amendment, mut later } => {
                let cast = self
                    .at_the_time_of(cast, |engine, cast| engine.amend_each(&mut later, cast, &results, &amendment))?;
                Ok(Played { later, ..with(cast) })
            }
            Move::Counter { cast, spell, by, mut later } => {
                let cast = self.at_the_time_of(cast, |engine, cast| match by {
                    Some(counterer) => engine.try_to_counter(cast, spell, &mut later, counterer),
                    None => engine.counter(cast, spell, &mut later),
                })?;
                Ok(Played { later, ..with(cast) })
            }
            Move::RollPending { who, adjustments } => self.roll_next_pending(who, &adjustments).map(done),
            Move::Roll { who, test, dc, situation } => self
                .call_for(by.user, &who, test, CastValues { dc, situation, ..CastValues::default() })
                .map(Box::new)
                .map(with),
            Move::Check { who, check, dc } => self.make_check(by.user, &who, *check, dc).map(Box::new).map(with),
            Move::ChangeHp { who, change } => {
                Ok(Played { roll: Some(Box::new(self.change_hp(&who, &change)?)), ..Played::default() })
            }
            Move::Stabilise(who) => self.stabilise(&who).map(done),
            Move::AddCondition { who, condition, rounds, repeat } => {
                self.add_condition(&who, &condition, rounds, repeat).map(done)
            }
            Move::RemoveCondition { who, condition } => self.remove_condition(&who, condition).map(done),
            Move::Pay { who, cast } => match self.fight.get(who)?.obstacle_to(&cast.action, cast.cost()) {
                Some(obstacle) => Err(Refusal::Obstacle(obstacle)),
                None => self.spend(&cast, who).map(done),
            },
            Move::EndSpell(cast) => {
                self.end_cast(cast);
                Ok(Played::default())
            }
            Move::Rest { who, long, hit_dice } => {
                who.iter().try_for_each(|id| self.rest(*id, long, hit_dice)).map(done)
            }
            Move::Initiative(chosen) => self.initiative(chosen).map(done),
            Move::EndTurn => self.next_turn().map(done),
            Move::EndRound => self.next_round().map(done),
            Move::Roster(change) => Ok(Played { arrived: self.change_roster(change)?, ..Played::default() }),
            Move::Sheets(changes) => changes.into_iter().try_for_each(|(who, it)| self.change_sheet(who, it)).map(done),
            Move::Board(change) => self.change_board(change).map(done),
            Move::Table(change) => {
                self.change_table(change);
                Ok(Played::default())
            }
        }
    }
}
