//! The keys by which estimates are kept. Each is a hash of everything that one kind of estimate depends on.

use std::{
    hash::{BuildHasher, Hash, Hasher},
    sync::Arc,
};

use foldhash::quality::FixedState;

use super::knowledge::must_guess;
use crate::{
    autopilot::surroundings::{Seen, Surroundings},
    engine::Sightline,
    games::game_of,
    grid::Diagonals,
    model::{Combatant, Fight, effect::Topics},
};

/// For the moves that it has ready.
pub fn of_owner(it: &Combatant) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    let mut levels_used_up = 0u16;
    if it.spent.slots != [0; 9] {
        for (given, spent) in it.sheet.traits.slots().unwrap_or_default().iter().zip(it.spent.slots) {
            levels_used_up = levels_used_up << 1 | u16::from(spent >= *given);
        }
    }
    (of_state(it), it.id, levels_used_up, it.health.vigour(it.sheet.hp) as u8).hash(&mut hasher);
    if !it.spent.uses.is_empty() || !it.spent.actions.is_empty() || it.concentration.is_some() {
        (&it.spent.uses, &it.spent.actions, it.concentration.as_ref().map(|held| held.name.id)).hash(&mut hasher);
    }
    hasher.finish()
}

/// For the odds on one target. The fewer the cases, the fewer odds are worked out, so a circumstance counts only if
/// some rule goes by it.
pub fn of_case(surroundings: &Surroundings, seen: &Seen, sightline: Option<Sightline>) -> u64 {
    let (Surroundings { fight, actor, .. }, target) = (surroundings, seen.it);
    let (topics, mut hasher) = (surroundings.topics | target.topics(), FixedState::default().build_hasher());
    let circumstances = [
        actor.turn.attacks,
        surroundings.is_threatened.into(),
        (target.id == actor.id).into(),
        seen.is_beside.into(),
        target.health.vigour(target.sheet.hp) as u8,
        if topics.meets(Topics::HEALTH) { actor.health.vigour(actor.sheet.hp) as u8 } else { 0 },
        (topics.meets(Topics::ROUND) && fight.scene.order.round <= 1).into(),
        (topics.meets(Topics::COMPANY) && seen.is_flanked).into(),
    ];
    (surroundings.fingerprint, of_state(target), u64::from_le_bytes(circumstances)).hash(&mut hasher);
    if surroundings.holds != Default::default() {
        surroundings.holds.hash(&mut hasher);
    }
    for (bearer, other) in [(*actor, target), (target, *actor)] {
        for active in &bearer.conditions {
            (active.source == Some(other.id), active.grip == Some(other.id)).hash(&mut hasher);
        }
    }
    hash_what_is_known(fight, actor, target, &mut hasher);
    if !must_guess(fight, actor, target) {
        (target.health.hp, target.health.temp).hash(&mut hasher);
    }
    if let Some((sightline, (from, to))) = sightline.zip(actor.space().zip(target.space())) {
        // A short reach counts a diagonal as one step, whatever the game does.
        (sightline, Diagonals::Equal.between(from, to)).hash(&mut hasher);
        (!game_of(fight.scene.rules).odds_go_by_sightline_alone()).then_some(target.id).hash(&mut hasher);
    }
    for lender in &surroundings.lenders {
        let is_near = |it: &Combatant| (it.id == lender.id, it.shares_a_group_with(lender));
        (of_state(lender), is_near(actor), is_near(target)).hash(&mut hasher);
    }
    hasher.finish()
}

/// For the sheet that an actor takes a target to have.
pub fn of_known_sheet(fight: &Fight, actor: &Combatant, target: &Combatant) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    [actor, target].map(|it| Arc::as_ptr(&it.sheet).addr()).hash(&mut hasher);
    hash_what_is_known(fight, actor, target, &mut hasher);
    hasher.finish()
}

#[inline]
fn hash_what_is_known(fight: &Fight, actor: &Combatant, target: &Combatant, hasher: &mut impl Hasher) {
    if must_guess(fight, actor, target) {
        target.name.trim_end_matches(|it: char| it.is_ascii_digit()).hash(hasher);
    }
    let met = &target.history;
    if !met.damage_met.is_empty() || !met.conditions_met.is_empty() {
        (&met.damage_met, &met.conditions_met).hash(hasher);
    }
}

/// For the odds of whatever it does.
pub fn of_actor(it: &Combatant, topics: Topics) -> u64 {
    match topics.meets(Topics::USES_LEFT) {
        true => FixedState::default().hash_one((of_state(it), &it.spent.uses, &it.spent.actions)),
        false => of_state(it),
    }
}

/// Its sheet, its rank and its conditions.
#[inline]
fn of_state(it: &Combatant) -> u64 {
    let because = it.standing.because.map_or(0, |because| 1 + because as u8);
    let place = u32::from_le_bytes([it.standing.rank as u8, because, it.side as u8, 0]);
    let mut fingerprint = FixedState::default().hash_one((Arc::as_ptr(&it.sheet).addr(), place));
    for active in &it.conditions {
        let own = (&active.condition, active.level_of_stack(), active.source, active.grip, active.slot);
        fingerprint = FixedState::default().hash_one((fingerprint, own));
    }
    fingerprint
}
