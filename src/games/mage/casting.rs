//! What must hold before any die is thrown.

use super::{VOCABULARY, modifiers, points, pool::MOST_DICE, stats};
use crate::{
    dice::Expr,
    engine::CastValues,
    games::{GameRefusal, Situation, StatName, Tag, value_of, vocabulary::title_case},
    model::{Action, Assumption, AttackKind, Combatant, DamageBy, Fight, Refusal},
    refuse,
};

/// What is assumed of a caster who has none.
pub fn no_gnosis() -> Assumption {
    Assumption::Words("Gnosis 1".into())
}

/// The most that one success may deal.
const MOST_DAMAGE: i64 = 100;

pub fn is_aimed(action: &Action) -> bool {
    action.is_spell() && action.attack.is_some()
}

/// Whether it is cast on the Patterns of creatures that are picked one by one.
pub fn is_on_patterns(action: &Action) -> bool {
    action.is_spell() && action.attack.is_none() && action.area.is_none() && action.targets.is_some()
}

/// An aimed spell throws one thing at one body, so it has no area.
pub fn check_spell(action: Action) -> Result<Action, Refusal> {
    let mut action = VOCABULARY.spell(action)?;
    if action.tagged(Tag::Aimed) || action.attack.is_some() {
        action.attack = action.attack.or(Some(AttackKind::Ranged));
        (action.area, action.targets) = (None, Some(1.into()));
        action.range = action.range.or(Some(Action::ANY_RANGE.into()));
    }
    let is_fixed = |damage: &Expr| damage.constant().is_some_and(|points| (1..=MOST_DAMAGE).contains(&points));
    match () {
        () if is_aimed(&action) && action.save.is_some() => {
            refuse!("An aimed spell is neither resisted nor contested. Leave out save:, or cast it on the Pattern.")
        }
        () if is_aimed(&action) && action.tagged(Tag::Extended) => Err(GameRefusal::AimedAndExtended.into()),
        () if action.tagged(Tag::Contested) && action.save.is_none() => {
            refuse!("A contested spell needs save: stamina, resolve or composure.")
        }
        () if action.damage.as_ref().is_some_and(|damage| !is_fixed(damage)) => {
            refuse!("A spell has no damage roll. Give what each success deals, such as damage:1 lethal.")
        }
        () if action.repeat_save || action.darts.is_some() || action.rider.is_some() || action.dc.is_some() => {
            refuse!("A spell in {} has no DC, darts, rider or repeated save. Leave that out.", VOCABULARY.title)
        }
        () => Ok(action),
    }
}

pub fn apply_caster(action: &mut Action, caster: Option<&Combatant>, values: &mut CastValues) -> Result<(), Refusal> {
    if !action.is_spell() {
        return Ok(());
    }
    if values.dc.is_some() {
        return Err(GameRefusal::DcOnPool.into());
    }
    if is_aimed(action) {
        if values.situated(Situation::Extended) || action.tagged(Tag::Extended) {
            return Err(GameRefusal::AimedAndExtended.into());
        }
        if values.situated(Situation::Sympathetic) {
            return Err(GameRefusal::AimedAndSympathetic.into());
        }
    }
    modifiers::again(values)?;
    choose(action, values)?;
    points::charge_mana(action, caster, values);
    values.spends.extend(points::willpower(caster, values)?);
    action.damage_by = action.damage.as_ref().map(|_| DamageBy::Success);
    let given = modifiers::given_pool(action, values);
    if given.or(value_of!(values.situation, Situation::Rote).copied()).is_some_and(|dice| dice > MOST_DICE) {
        return Err(GameRefusal::PoolTooLarge(MOST_DICE).into());
    }
    let sheet = caster.map(|caster| &caster.sheet);
    let uses_gnosis = given.is_none() || is_aimed(action);
    if uses_gnosis && values.level == 1 && sheet.is_none_or(|sheet| sheet.traits.number(StatName::Gnosis).is_none()) {
        values.assumed.push(no_gnosis());
    }
    if given.is_none() && sheet.is_some_and(|sheet| stats::arcanum(sheet, action).is_none()) {
        let (name, dots) = modifiers::least_arcanum(action);
        values.assumed.push(Assumption::Words(format!("{} {dots}", title_case(name))));
    }
    Ok(())
}

/// Takes the Arcanum and the Resistance Attribute that the caster named.
fn choose(action: &mut Action, values: &CastValues) -> Result<(), Refusal> {
    for said in &values.situation {
        match (said, stats::arcanum_of(action)) {
            (Situation::Arcanum(chosen), None) => action.tags.push(Tag::Arcanum(*chosen)),
            (Situation::Arcanum(chosen), Some(own)) if own != *chosen => {
                refuse!(
                    "{} is cast with {} here, and a spell has one Arcanum. Leave out “{chosen}”.",
                    action.name,
                    own.title()
                )
            }
            (Situation::Against(save), _) if action.save.is_some() => action.save = Some(*save),
            (Situation::Against(_), _) => {
                refuse!("{} is neither resisted nor contested. Leave out “{said}”.", action.name)
            }
            (Situation::GeneralArmor | Situation::BallisticArmor, _) if !is_aimed(action) => {
                refuse!("Armor is no help against a spell on the Pattern. Leave out “{said}”, or cast an aimed spell.")
            }
            _ => {}
        }
    }
    Ok(())
}

/// Refuses what only a spell can be cast with.
pub fn check_mundane(values: &CastValues) -> Result<(), Refusal> {
    use Situation::*;
    match values.situation.iter().find(|it| matches!(it, Arcanum(_) | Against(_) | Mana(_) | HighSpeech | Rote(_))) {
        Some(said) => refuse!("“{said}” is for spells, and this is none. Leave it out."),
        None => Ok(()),
    }
}

/// Every target must be reached from the first by gaps of three yards or less.
pub fn check_chain(fight: &Fight, action: &Action, targets: &[&Combatant]) -> Result<(), Refusal> {
    let Some((first, rest)) = targets.split_first().filter(|_| is_aimed(action)) else { return Ok(()) };
    let (mut frontier, mut unreached) = (vec![*first], rest.to_vec());
    while let Some(link) = frontier.pop() {
        frontier.extend(unreached.extract_if(.., |other| within_three_yards(fight, link, other)));
    }
    if !unreached.is_empty() {
        let unreached = unreached.iter().map(|far| far.name.clone()).collect();
        return Err(GameRefusal::TooFarToChain { first: first.name.clone(), unreached, on_map: fight.has_map() }.into());
    }
    Ok(())
}

fn within_three_yards(fight: &Fight, one: &Combatant, other: &Combatant) -> bool {
    match one.space().zip(other.space()) {
        Some((here, there)) => crate::engine::conventions(fight).distance(here, there) <= 9,
        None => one.shares_a_group_with(other),
    }
}
