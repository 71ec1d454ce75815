//! One attack roll: the Armor Class that it must reach, and all that helps or hinders it.

use std::cmp::Ordering;

use super::rolls::cover_bonus;
use crate::{
    dice::{DamageType, Expr},
    engine::{Attempt, D20Roll, Targeting},
    games::{Situation, StatName, Tag, classic::PlannedRoll, dnd35::Critical, value_of},
    grid::Space,
    model::{
        Action, AttackKind, Combatant, Progress, Rank, Reason, RollDetail, Save,
        effect::{BonusType, Property, Quantity},
    },
};

pub fn is_touch(action: &Action) -> bool {
    action.tagged(Tag::Touch) || action.is_spell() && !action.tagged(Tag::FullAc)
}

pub fn roll(attempt: &Attempt) -> PlannedRoll {
    let (action, target) = (attempt.action, attempt.target);
    let touch = is_touch(action);
    let given = if touch { target.sheet.traits.number(StatName::TouchAc) } else { target.sheet.ac };
    let mut test = D20Roll {
        bonus: action.to_hit.unwrap_or(0),
        against: given.unwrap_or(10),
        one_fails: true,
        twenty_passes: true,
        ..D20Roll::default()
    };
    defend(attempt, &mut test);
    press(attempt, &mut test);
    let against = format!("vs {}AC {}", if touch { "touch " } else { "" }, test.against);
    let against =
        if given.is_some() { RollDetail::target(against) } else { RollDetail::open(format!("{against} (assumed)")) };
    PlannedRoll { test, against: vec![against] }
}

/// What changes the target's Armor Class.
fn defend(attempt: &Attempt, test: &mut D20Roll) {
    let (target, off_guard) = (attempt.target, off_guard(attempt));
    test.raise_ac(true, cover_bonus(attempt), "cover");
    let mut modifiers = attempt.context().modifiers(target, &[Quantity::Ac, Quantity::AttacksAgainst]);
    modifiers.retain(|applied| match applied.bonus {
        Some(BonusType::Armor | BonusType::Shield | BonusType::Natural) => !is_touch(attempt.action),
        Some(BonusType::Dodge) => off_guard.is_none(),
        _ => true,
    });
    test.apply(&modifiers);
    for (applied, worn) in modifiers.iter().filter_map(|it| Some((it, worn(target, it.bonus?)?))) {
        test.raise_ac(true, -worn.min(applied.number()).max(0), "doesn't stack");
    }
    match off_guard.zip(Some(dexterity_bonus(target))) {
        Some((why, Some(bonus))) => test.raise_ac(true, -bonus, &why),
        Some((why, None)) => test.reasons.push(Reason::Words(format!("{why}, but no flat-footed AC is given"))),
        None => {}
    }
    // The helpless count as having a Dexterity of 0, and are easier still to strike in mêlée.
    test.raise_ac(target.is(Property::Helpless), if is_melee(attempt) { -9 } else { -5 }, "helpless");
}

/// The bonus of one type that is already in a sheet's AC.
fn worn(target: &Combatant, bonus: BonusType) -> Option<i32> {
    target.sheet.traits.number(match bonus {
        BonusType::Armor => StatName::ArmorBonus,
        BonusType::Shield => StatName::ShieldBonus,
        BonusType::Deflection => StatName::DeflectionBonus,
        _ => return None,
    })
}

/// What changes the attacker's roll.
fn press(attempt: &Attempt, test: &mut D20Roll) {
    let (action, melee) = (attempt.action, is_melee(attempt));
    let is_gentle = action.damage.iter().flat_map(Expr::types).any(|kind| kind == DamageType::Nonlethal);
    test.adjust(action.tagged(Tag::SeeksMetal) && attempt.situated(Situation::MetalArmor), 3, "metal armor");
    test.adjust(true, attempt.values.adjustment(), "circumstance");
    test.adjust(attempt.situated(Situation::Charging), 2, "charging");
    test.adjust(attempt.situated(Situation::Defensively), -4, "fighting defensively");
    test.adjust(attempt.situated(Situation::Nonlethal) && !is_gentle, -4, "nonlethal");
    test.adjust(true, -power_attack(attempt), "power attack");
    test.adjust(is_flanked(attempt), 2, "flanking");
    if let Some(actor) = attempt.actor {
        test.apply(&attempt.context().modifiers(actor, &[Quantity::Attacks]));
        test.adjust(!attempt.target.sees(actor), 2, "invisible");
        let careless = !melee && !actor.is(Property::ShootsIntoMelee);
        test.adjust(careless && attempt.friends_in_the_way().next().is_some(), -4, "into mêlée");
    }
}

pub fn power_attack(attempt: &Attempt) -> i32 {
    value_of!(attempt.values.situation, Situation::PowerAttack).map_or(0, |points| (*points).min(99))
}

fn is_melee(attempt: &Attempt) -> bool {
    attempt.action.attack == Some(AttackKind::Melee)
}

/// None if the attack can't be critical.
pub fn critical(attempt: &Attempt) -> Option<Critical> {
    let action = attempt.action;
    (action.attack.is_some() && action.damage.is_some() && has_vitals(attempt.target))
        .then(|| value_of!(action.tags, Tag::Critical).copied().unwrap_or_default())
}

pub fn has_vitals(target: &Combatant) -> bool {
    !target.is(Property::NoVitals)
}

/// Why the target has no Dexterity bonus against this attack, if it hasn't.
pub fn off_guard(attempt: &Attempt) -> Option<String> {
    let (target, order) = (attempt.target, &attempt.fight.scene.order);
    let is_yet_to_act = order.is_running()
        && order.round == 1
        && order.turn_of(target.id).is_none_or(|turn| turn.progress == Progress::Waiting);
    match target.cause_of(Property::LosesDexterity).or(target.cause_of(Property::Helpless)) {
        Some(cause) => Some(cause.label().to_lowercase()),
        None if attempt.situated(Situation::FlatFooted) => Some("flat-footed".to_owned()),
        None if target.is(Property::NeverFlatFooted) => None,
        None if is_yet_to_act => Some("flat-footed".to_owned()),
        None => attempt.actor.filter(|actor| !target.sees(actor)).map(|_| "unseen attacker".to_owned()),
    }
}

/// What the sheet's AC owes to Dexterity and dodging, if the sheet tells.
fn dexterity_bonus(target: &Combatant) -> Option<i32> {
    let sheet = &target.sheet;
    let listed = sheet.ac.zip(sheet.traits.number(StatName::FlatFootedAc)).map(|(ac, flat_footed)| ac - flat_footed);
    let by_score = || sheet.abilities.contains_key(&Save::Dex).then(|| sheet.modifier(Save::Dex));
    listed.or_else(by_score).map(|bonus| bonus.max(0))
}

pub fn is_blind(creature: &Combatant) -> bool {
    creature.is(Property::CantSee) && !creature.is(Property::Blindsight)
}

/// The percentage of hits that concealment turns into misses. Of several, only the greatest counts.
pub fn miss_chance(attempt: &Attempt) -> Option<(u32, String)> {
    let (target, actor) = (attempt.target, attempt.actor);
    let is_fooled = actor.is_none_or(|actor| !actor.is(Property::Blindsight));
    let named = [
        (attempt.situated(Situation::Concealment), 20, "concealment"),
        (attempt.situated(Situation::TotalConcealment), 50, "total concealment"),
        (actor.is_some_and(is_blind), 50, "blind"),
        (actor.is_some_and(|actor| !actor.sees(target)), 50, "invisible"),
    ];
    let named = named.into_iter().filter(|(holds, ..)| *holds).map(|(_, percent, why)| (percent, why.to_owned()));
    let effects = attempt.context().modifiers(target, &[Quantity::MissChance]);
    let effects = effects.iter().filter(|_| is_fooled).map(|it| (it.number().clamp(0, 100) as u32, it.label()));
    named.chain(effects).max().filter(|_| attempt.action.attack.is_some())
}

/// On a map, a friend threatens the target from the far side. Without one, its enemies outnumber its group's friends.
pub fn is_flanked(attempt: &Attempt) -> bool {
    let (fight, target) = (attempt.fight, attempt.target);
    let Some(actor) = attempt.actor.filter(|_| is_melee(attempt) && !target.is(Property::CantBeFlanked)) else {
        return false;
    };
    if attempt.situated(Situation::Flanking) || attempt.situated(Situation::NoFlanking) {
        return attempt.situated(Situation::Flanking);
    }
    let mut friends = attempt.friends_in_the_way().filter(|friend| !friend.is(Property::CantAttack));
    match actor.space().zip(target.space()) {
        Some((own, between)) => friends.any(|friend| {
            let targeting = Targeting { fight };
            let threatens = targeting.sightline(friend, target).is_some_and(|line| line.adjacent)
                || friend.melee_weapon().is_some_and(|weapon| targeting.check_reach(friend, target, weapon).is_ok());
            let opposite = bearing(own, between).map(Ordering::reverse);
            threatens && friend.space().is_some_and(|space| bearing(space, between) == opposite)
        }),
        None => {
            let stands = |c: &&Combatant| c.standing.rank == Rank::Front && c.is_able() && !c.hidden;
            let guards = attempt.beside_target().filter(stands).filter(|c| c.side == target.side).count();
            friends.filter(stands).count() > guards
        }
    }
}

/// Whether a space lies before, level with or beyond another, by column and by row.
fn bearing(of: Space, from: Space) -> [Ordering; 2] {
    let starts = |space: Space| [space.square().column, space.square().row];
    [0, 1].map(|axis| match (starts(of)[axis], starts(from)[axis]) {
        (own, other) if own + u16::from(of.side()) <= other => Ordering::Less,
        (own, other) if own >= other + u16::from(from.side()) => Ordering::Greater,
        _ => Ordering::Equal,
    })
}
