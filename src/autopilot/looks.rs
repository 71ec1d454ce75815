//! Numbers that stand for all about a combatant that some estimate depends on.

use std::{
    hash::{BuildHasher, Hash, Hasher},
    sync::Arc,
};

use foldhash::quality::FixedState;

use super::{
    survey::{Seen, Survey},
    worth::known_hp,
};
use crate::model::{Combatant, effect::Topics};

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
        (&it.spent.uses, &it.spent.actions, it.concentration.as_ref().map(|held| &held.name)).hash(&mut hasher);
    }
    hasher.finish()
}

/// For the odds on one target, but for the auras around it. The fewer the cases, the fewer odds are worked out, so a
/// circumstance counts only if some rule goes by it.
pub fn of_case(survey: &Survey, seen: &Seen) -> u64 {
    let (Survey { fight, actor, .. }, target) = (survey, seen.it);
    let (topics, mut hasher) = (survey.topics | target.topics(), FixedState::default().build_hasher());
    let circumstances = [
        actor.turn.attacks,
        survey.is_threatened.into(),
        (target.id == actor.id).into(),
        seen.is_beside.into(),
        target.health.vigour(target.sheet.hp) as u8,
        if topics.meets(Topics::HEALTH) { actor.health.vigour(actor.sheet.hp) as u8 } else { 0 },
        (topics.meets(Topics::ROUND) && fight.scene.order.round <= 1).into(),
        (topics.meets(Topics::COMPANY) && seen.is_flanked).into(),
    ];
    let health = (known_hp(fight, actor, target), target.health.temp);
    (survey.look, of_state(target), u64::from_le_bytes(circumstances), health).hash(&mut hasher);
    let (met, is_placed) = (&target.history, fight.has_map());
    if !met.damage_met.is_empty() || !met.conditions_met.is_empty() || is_placed {
        (&met.damage_met, &met.conditions_met, is_placed.then_some(target.id)).hash(&mut hasher);
    }
    hasher.finish()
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
    let mut look = FixedState::default().hash_one((Arc::as_ptr(&it.sheet).addr(), place));
    for active in &it.conditions {
        let own = (&active.condition, active.level_of_stack(), active.source, active.grip, active.slot);
        look = FixedState::default().hash_one((look, own));
    }
    look
}
