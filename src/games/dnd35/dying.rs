//! Nonlethal damage, and the way from disabled through dying to dead.

use super::{
    Dnd35,
    qualities::{Bypass, Qualities, Quality},
};
use crate::{
    dice::{DamageType, Roller},
    engine::{Adjustments, Dice, DyingRules, Happening},
    games::named,
    lists::Lean,
    model::{Combatant, Condition, Fight, Healing, Health, Life, MAX_HP, RollDetail, effect::Property},
};

const DEAD_AT: i32 = -10;
/// The percentage of the dying who stop bleeding by themselves each round.
const STABILISES: u32 = 10;
const DYING: Life = Life::Dying { passed: 0, failed: 0 };

impl DyingRules for Dnd35 {
    fn fall(&self, target: &Combatant, before: Health, through: u32, _critical: bool) -> Life {
        life(target, Health { hp: before.hp.saturating_sub_unsigned(through), life: Life::Up, ..target.health })
    }

    fn life(&self, creature: &Combatant) -> Life {
        life(creature, creature.health)
    }

    fn hampered(&self, creature: &Combatant) -> Option<Condition> {
        let Health { hp, nonlethal, .. } = creature.health;
        match creature.sheet.hp {
            None => None,
            Some(_) if hp <= 0 && !creature.is(Property::FightsOnUnhindered) => Some(named!(Condition, "disabled")),
            Some(_) if nonlethal > 0 && nonlethal == creature.health.current() => Some(named!(Condition, "staggered")),
            Some(_) => None,
        }
    }

    fn wound(
        &self,
        fight: &Fight,
        target: &Combatant,
        before: Health,
        through: u32,
        blow: &Happening,
    ) -> Option<Health> {
        let gentle = nonlethal(fight, target, blow).min(through);
        // A wound opens again what had stopped bleeding.
        let reopened = through > gentle && before.life == Life::Stable;
        let health = Health {
            hp: before.hp.saturating_sub_unsigned(through - gentle),
            nonlethal: before.nonlethal.saturating_add(gentle).min(MAX_HP * 2),
            life: if reopened { Life::Up } else { before.life },
            ..target.health
        };
        Some(Health { life: life(target, health), ..health })
    }

    fn describe_health(&self, health: Health, max: u32) -> Option<String> {
        let Health { hp, nonlethal, life, .. } = health;
        let bruises = if nonlethal > 0 { format!(", {nonlethal} nonlethal") } else { String::new() };
        Some(match life {
            Life::Dead => return None,
            Life::Dying { .. } => format!("dying at {hp}"),
            Life::Stable if hp < 0 => format!("stable at {hp}"),
            Life::Stable => format!("down at {hp}/{max}{bruises}"),
            Life::Up => format!("{hp}/{max}{bruises}"),
        })
    }

    fn healing(&self) -> Healing {
        Healing::FromBelow
    }

    fn loses_hp_with_maximum(&self) -> bool {
        true
    }

    fn tracks_dying(&self) -> bool {
        true
    }

    fn death_save(
        &self,
        _: &Fight,
        dying: &Combatant,
        adjustments: &Adjustments,
        dice: &mut Dice,
    ) -> Option<(Health, Vec<RollDetail>, bool)> {
        let mut health = Some(dying.health).filter(|health| health.life == DYING)?;
        let face = adjustments.total.map_or_else(|| dice.die(100), i32::unsigned_abs);
        let is_stable = face <= STABILISES;
        health.hp -= i32::from(!is_stable);
        health.life = if is_stable { Life::Stable } else { life(dying, health) };
        Some((health, vec![RollDetail::open(format!("d100 {face}, stable on {STABILISES} or less"))], is_stable))
    }
}

/// Only living heroes, and those who fight on, outlast their hit points.
fn life(creature: &Combatant, health: Health) -> Life {
    let fights_on = creature.is(Property::FightsOn);
    let lingers = fights_on || creature.is_hero() && creature.is_organic();
    match health.hp {
        _ if health.life == Life::Dead || creature.sheet.hp.is_none() => health.life,
        ..=DEAD_AT => Life::Dead,
        ..=0 if !lingers => Life::Dead,
        ..0 if !fights_on && health.life != Life::Stable => DYING,
        ..0 if !fights_on => Life::Stable,
        _ if health.nonlethal > health.current() => Life::Stable,
        _ => Life::Up,
    }
}

/// How much of a blow is nonlethal, by its type or because its target regenerates it.
fn nonlethal(fight: &Fight, target: &Combatant, blow: &Happening) -> u32 {
    let whole = [(blow.damage_types.first().copied(), blow.damage.unwrap_or(0))];
    let parts = if blow.damage_parts.is_empty() { &whole } else { blow.damage_parts };
    let heals = |kind: Option<DamageType>| {
        let own = blow.action.map(|it| Quality::of_blow(it, blow.actor.and_then(|id| fight.find(id))));
        let magic = blow.magical.then_some(Quality::MAGIC);
        let qualities: Vec<Quality> = own.into_iter().flatten().chain(magic).chain(kind.map(Quality::Damage)).gather();
        !wounded_by(target).are_among(&qualities)
    };
    let regenerates = target.is(Property::Regenerates);
    let gentle = parts.iter().filter(|(kind, _)| *kind == Some(DamageType::Nonlethal) || regenerates && heals(*kind));
    gentle.map(|(_, amount)| amount).sum()
}

/// What a creature can't regenerate: fire and acid, unless its sheet says otherwise.
fn wounded_by(creature: &Combatant) -> Qualities {
    let given =
        Bypass::of(creature).find_map(|it| if let Bypass::WoundedBy(it) = it { Some(it.clone()) } else { None });
    given.unwrap_or_else(|| Qualities::any([DamageType::Fire, DamageType::Acid].map(Quality::Damage).to_vec()))
}
