//! How many attacks one command makes, and at what bonuses.

use std::sync::Arc;

use crate::{
    engine::{AttackMove, MOST_ATTACKS, RollContext, Targeting, Weapons},
    games::{GameRefusal, Situation, Tag, named, value_of},
    lists::Lean,
    model::{
        Action, AttackKind, Combatant, Condition, Fight, Refusal,
        effect::{Modifier, Property, Quantity},
    },
};

/// The feet that a full attack leaves time for.
const FREE_STEP: u16 = 5;

/// `weapons` are those of one routine.
pub fn attacks(
    fight: &Fight,
    attack: &AttackMove,
    attacker: &Combatant,
    target: &Combatant,
    weapons: &[Arc<Action>],
) -> Result<Weapons, Refusal> {
    check_situation(&attack.situation, weapons)?;
    let mut full = weapons.iter().flat_map(|weapon| iterated(weapon)).map(Arc::new).gather();
    let closes = Targeting { fight }.must_close_in(attacker, target, &weapons[0]);
    let is_opportunity = Targeting { fight }.is_opportunity(attacker.id, target.id);
    Ok(match (attack.times, weapons) {
        (Some(times), [_]) => full.into_iter().cycle().take(times as usize).take(MOST_ATTACKS + 1).collect(),
        (Some(times), _) => std::iter::repeat_n(full, times as usize).flatten().take(MOST_ATTACKS + 1).collect(),
        _ if is_opportunity || why_only_one(fight, attacker, &attack.situation, closes).is_some() => full[..1].into(),
        _ => {
            let context = RollContext { actor: Some(attacker), action: Some(&weapons[0]), ..RollContext::plain(fight) };
            let more =
                context.modifiers_where(attacker, |it| matches!(it, Modifier::Add { to: Quantity::AttackCount, .. }));
            let extra = more.iter().map(|it| it.number()).max().unwrap_or(0).clamp(0, 10) as usize;
            full.splice(..0, vec![full[0].clone(); extra]);
            full.into()
        }
    })
}

/// A full attack leaves no time to go to another group, and a spell's rays are all fired at once.
pub fn may_turn_to(context: &RollContext, situation: &[Situation]) -> bool {
    let RollContext { fight, actor: Some(attacker), target: Some(target), action: Some(weapon), .. } = *context else {
        return false;
    };
    !weapon.is_spell()
        && (situation.contains(&Situation::FullAttack) || !Targeting { fight }.must_close_in(attacker, target, weapon))
}

/// Why an attacker has time for just one attack, if that is so. It `closes` if it must first go to its target.
pub fn why_only_one(fight: &Fight, attacker: &Combatant, situation: &[Situation], closes: bool) -> Option<String> {
    let is_limit = |it: &Modifier| matches!(it, Modifier::AtMost(Quantity::AttackCount, _));
    let has_moved =
        fight.is_turn_of(attacker.id) && (closes || attacker.turn.charged || attacker.turn.feet > FREE_STEP);
    match RollContext::plain(fight).modifiers_where(attacker, is_limit).first() {
        _ if situation.contains(&Situation::FullAttack) => None,
        _ if situation.contains(&Situation::SingleAttack) => Some("as asked".to_owned()),
        Some(limit) => Some(limit.label()),
        None if attacker.is(Property::Pounces) => None,
        None if situation.contains(&Situation::Charging) => Some("charging".to_owned()),
        None => has_moved.then(|| "after moving".to_owned()),
    }
}

/// Whether a full attack that starts with this weapon has more to it.
pub fn leads_several(attacker: &Combatant, weapon: &Action) -> bool {
    let routine = &attacker.sheet.multiattack;
    value_of!(weapon.tags, Tag::FullAttack).is_some() || routine.len() > 1 && routine[0] == weapon.name
}

/// What attacking in some way leaves the attacker with, until its next turn.
pub fn stance(situation: &Situation) -> Option<Condition> {
    match situation {
        Situation::Charging => Some(named!(Condition, "charged")),
        Situation::Defensively => Some(named!(Condition, "fighting defensively")),
        _ => None,
    }
}

fn iterated(weapon: &Action) -> Vec<Action> {
    match value_of!(weapon.tags, Tag::FullAttack).zip(weapon.to_hit) {
        Some((bonuses, first)) => {
            bonuses.starting_at(first).iter().map(|bonus| Action { to_hit: Some(bonus), ..weapon.clone() }).collect()
        }
        None => vec![weapon.clone()],
    }
}

fn check_situation(situation: &[Situation], weapons: &[Arc<Action>]) -> Result<(), GameRefusal> {
    let shoots = weapons.iter().any(|weapon| weapon.attack == Some(AttackKind::Ranged));
    situation.iter().try_for_each(|named| match named {
        Situation::Empowered | Situation::Maximized | Situation::Widened | Situation::Extended => {
            Err(GameRefusal::OnlyFor(named.clone(), "a spell"))
        }
        Situation::Charging | Situation::Flanking | Situation::PowerAttack(_) if shoots => {
            Err(GameRefusal::OnlyFor(named.clone(), "a mêlée attack"))
        }
        _ => Ok(()),
    })
}
