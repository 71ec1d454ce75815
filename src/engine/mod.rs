//! A fight in motion: state and dice go in, a new state and its events come out.

mod amendments;
mod casting;
mod effects;
mod game;
mod map;
mod moves;
mod resolution;
mod rests;
mod settling;
mod targeting;
#[cfg(test)]
pub(crate) mod test_fight;
mod turns;

pub use crate::model::Verdict;
pub use amendments::Amendment;
pub(crate) use effects::Firing;
pub use effects::{Applied, Happening, RollAnswer, RollContext};
pub use game::{CastingRules, DyingRules, Game, HeroWords, InputRules, MapRules, RollRules, TurnRules};
pub(crate) use map::threat_range;
pub use map::{Geometry, Hazard, Landing, Placer, conventions};
#[cfg(test)]
pub use moves::feature_moves;
pub use moves::{
    Arrivals, Assignment, AttackMove, Authority, BoardMove, Counterable, Counterer, Destination, GameCheck,
    InitiativeMove, MOST_ATTACKS, Move, NewMaximum, Played, Redirection, RosterMove, SheetMove, StartingHp, TableMove,
    Targets, TypedWeapon, WeaponChoice, WeaponStyle, Weapons, doors_in_reach, is_legal, legal_actions,
    legal_amendments, legal_doors, legal_moves, legal_redirections, legal_slots, legal_travel, opportunity_attack,
    ready_actions,
};
pub use resolution::{
    adjustments::{Adjustments, Entered, LeftOver, Ruling, Sightline, TargetOrder},
    attack::SingleAttack,
    attempt::{Attempt, DamageSource},
    cast::{Aiming, Cast, CastValues, Intent, Occasion, OfferedPlacement, Resolution, Stage, TargetResult},
    d20::{Advantage, D20Roll, DamageBonus, d20_initiative},
    damage_steps::{DamageSteps, Share},
    dice_tape::Dice,
    outcome::{ExtraCondition, Outcome, Parts, Payment, by_type, parts, points},
    wounds::HpChange,
};
pub use targeting::{
    Protection, TargetChoices, Targeting,
    aim_odds::AimOdds,
    target_odds::{Branch, DamageOdds, TargetOdds},
};
pub use turns::initiative::{InitiativeStyle, Ties};

use std::sync::Arc;

use crate::{
    games::game_of,
    grid::Map,
    lists::Lean,
    model::{Combatant, CombatantId, EventKind, Fight, Log, Refusal, WaitingSave, effect::EffectTable},
};

/// The list is copied into each undo step, so absent players must not grow it without end.
const MOST_WAITING_SAVES: usize = 200;

/// Plays moves on a fight. [`Engine::play`] is the way in; the steps of a move are this folder's own.
pub struct Engine {
    fight: Fight,
    dice: Dice,
    events: Log,
    /// Casts that lasting areas and answers made along the way.
    triggered: Vec<Cast>,
    /// What conditions do as they end, which waits until the change that ended them is whole.
    waiting: Vec<Firing>,
    /// How many triggers deep it is.
    depth: u8,
}

impl Engine {
    pub fn new(mut fight: Fight, dice: Dice) -> Engine {
        fight.read_topics();
        Engine { fight, dice, events: Log::default(), triggered: Vec::new(), waiting: Vec::new(), depth: 0 }
    }

    /// For playing a fight that nobody will read or amend.
    pub fn without_log(fight: Fight, dice: Dice) -> Engine {
        Engine { events: Log::discarding(), ..Engine::new(fight, dice.unwatched()) }
    }

    #[inline]
    pub fn fight(&self) -> &Fight {
        &self.fight
    }

    pub fn into_fight(self) -> Fight {
        self.fight
    }

    /// For what is no move: restoring stored rows, handing out ids, and the autopilot's notes.
    pub fn without_rules(&mut self) -> &mut Fight {
        &mut self.fight
    }

    /// Puts a fight from a file on its map, which is stored under a number, or takes it off the one that it names.
    pub fn settle_import(&mut self, map: Option<(u32, Arc<Map>)>) -> Result<(), Refusal> {
        match map {
            Some((number, map)) => {
                self.fight.scene.board.get_or_insert_default().map = number;
                self.fight.lay(Some(map));
            }
            None => self.detach(),
        }
        self.conclude()
    }

    pub fn dice(&mut self) -> &mut Dice {
        &mut self.dice
    }

    pub fn fight_and_dice(&mut self) -> (&Fight, &mut Dice) {
        (&self.fight, &mut self.dice)
    }

    pub fn has_rolled(&self) -> bool {
        self.dice.rolled()
    }

    #[inline]
    pub fn events(&self) -> &Log {
        &self.events
    }

    pub fn events_mut(&mut self) -> &mut Log {
        &mut self.events
    }

    pub fn triggered(&mut self) -> &mut Vec<Cast> {
        &mut self.triggered
    }

    pub fn targeting(&self) -> Targeting<'_> {
        Targeting { fight: &self.fight }
    }

    pub fn game(&self) -> &'static dyn Game {
        game_of(self.fight.scene.rules)
    }

    pub fn effect_table(&self) -> &'static EffectTable {
        EffectTable::of(self.fight.scene.rules)
    }

    #[inline]
    fn tell(&mut self, id: CombatantId, what: EventKind) {
        self.events.tell(&self.fight, id, what);
    }

    #[inline]
    pub(super) fn ids_where(&self, test: impl Fn(&Combatant) -> bool) -> Vec<CombatantId> {
        self.fight.all().filter_map(|c| test(c).then_some(c.id)).gather()
    }
}

impl Cast {
    /// Brings the tracker's list of unrolled saves up to date with this cast.
    pub(super) fn note_waiting_saves(&self, fight: &mut Fight) {
        let saves = &mut fight.scene.waiting_saves;
        saves.retain(|save| save.cast != self.id);
        for (_, result) in self.waiting_results() {
            saves.push(WaitingSave {
                target: result.target.id,
                cast: self.id,
                against: result.action(self).name.clone(),
            });
        }
        saves.drain(..saves.len().saturating_sub(MOST_WAITING_SAVES));
    }
}
