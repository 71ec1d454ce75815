//! How many attacks one command makes, and with what damage.

use std::sync::Arc;

use itertools::Itertools;

use super::{Rate, Routine};
use crate::{
    engine::{AttackMove, MOST_ATTACKS, RollContext, Weapons},
    games::{Stat, StatName, Tag, value_of},
    lists::Lean,
    model::{
        Action, AttackKind, Combatant, Fight, Refusal, Sheet,
        effect::{Modifier, Quantity},
    },
};

/// `weapons` are those of one routine.
pub fn attacks(
    fight: &Fight,
    attack: &AttackMove,
    attacker: &Combatant,
    weapons: &[Arc<Action>],
) -> Result<Weapons, Refusal> {
    let routine = weapons.iter().flat_map(|weapon| strikes(as_typed(weapon, attack))).map(Arc::new).gather();
    let context =
        RollContext { actor: Some(attacker), action: weapons.first().map(Arc::as_ref), ..RollContext::plain(fight) };
    let counts = context.modifiers(attacker, &[Quantity::AttackCount]);
    let of = |sort: fn(&Modifier) -> bool| counts.iter().filter(move |it| sort(it.modifier)).map(|it| it.number());
    let total = match (attack.times, &routine[..]) {
        (Some(times), _) => routine.len().saturating_mul(times as usize),
        (None, [weapon]) if weapon.uses.is_some() || weapon.recharge.is_some() => 1,
        (None, _) => {
            let round = fight.scene.order.round;
            let usual =
                if let [weapon] = &routine[..] { rate(attacker, weapon).in_round(round) } else { routine.len() };
            let repeats = 1 + of(|it| matches!(it, Modifier::Add { .. })).max().unwrap_or(0).clamp(0, 3) as usize;
            let most = of(|it| matches!(it, Modifier::AtMost(..))).min();
            most.map_or(usual * repeats, |most| (usual * repeats).min(most.max(1) as usize))
        }
    };
    if total > MOST_ATTACKS {
        return Err(Refusal::TooManyAttacks(MOST_ATTACKS));
    }
    Ok(routine.into_iter().cycle().take(total).collect())
}

/// Typed damage stands in for all that the weapon had of its own.
fn as_typed(weapon: &Action, attack: &AttackMove) -> Action {
    let is_stale = |tag: &Tag| {
        matches!(tag, Tag::Routine(_) | Tag::LargeTake(_))
            && attack.typed.damage.is_some()
            && !attack.typed.tags.contains(tag)
    };
    Action { tags: weapon.tags.iter().filter(|tag| !is_stale(tag)).cloned().gather(), ..weapon.clone() }
}

fn strikes(weapon: Action) -> Vec<Action> {
    match value_of!(weapon.tags, Tag::Routine) {
        Some(Routine(damages)) => {
            damages.iter().map(|damage| Action { damage: Some(damage.clone()), ..weapon.clone() }).collect()
        }
        None => vec![weapon],
    }
}

/// A missile has its rate of fire, and a warrior's arm gets quicker with their level.
fn rate(attacker: &Combatant, weapon: &Action) -> Rate {
    let traits = &attacker.sheet.traits;
    let given = traits.stats().find_map(|stat| if let Stat::Rate(rate) = stat { Some(*rate) } else { None });
    match (weapon.attack, traits.number(StatName::Warrior)) {
        (Some(AttackKind::Ranged), _) => value_of!(weapon.tags, Tag::Rate).copied().unwrap_or(Rate::new(1, 1)),
        _ if let Some(given) = given => given,
        (_, Some(13..)) => Rate::new(2, 1),
        (_, Some(7..)) => Rate::new(3, 2),
        _ => Rate::new(1, 1),
    }
}

/// Makes these a sheet's usual attacks, in place of the routine that it had. Alike ones in a row share an action.
pub fn arm(sheet: &mut Sheet, Routine(damages): &Routine) {
    let runs = damages.iter().dedup_with_count().gather();
    let name = |at: usize| if runs.len() == 1 { "Attack".to_owned() } else { format!("Attack {}", at + 1) };
    let named =
        runs.iter().enumerate().map(|(at, (times, damage))| (*times, melee(&name(at), Some((*damage).clone()))));
    arm_with(sheet, named.collect());
}

/// Each attack comes with how many times it is made.
pub fn arm_with(sheet: &mut Sheet, attacks: Vec<(usize, Action)>) {
    let names = attacks.iter().flat_map(|(times, action)| std::iter::repeat_n(action.name.clone(), *times));
    let names = names.gather();
    let old = std::mem::take(&mut sheet.multiattack);
    sheet.actions.retain(|action| !old.contains(&action.name) && !names.contains(&action.name));
    sheet.actions.splice(..0, attacks.into_iter().map(|(_, action)| Arc::new(action)));
    sheet.multiattack = if names.len() > 1 { names } else { Vec::new() };
}

pub fn melee(name: &str, damage: Option<crate::dice::Expr>) -> Action {
    Action { name: name.to_owned(), attack: Some(AttackKind::Melee), reach: Some(5), damage, ..Action::default() }
}
