//! Turning undead: a check says how strong the turned may be, and a second roll how many Hit Dice of them.

use crate::{
    dice::{Expr, Roller},
    engine::{Attempt, CastValues, Dice},
    games::{StatName, Tag, classic::HitDice, value_of},
    model::{Action, Assumption, Combatant, Refusal, Save},
};

/// Gives a turning its level, and its pool of Hit Dice.
pub fn prepare(action: &mut Action, turner: Option<&Combatant>, values: &mut CastValues) -> Result<(), Refusal> {
    let sheet = turner.map(|turner| &turner.sheet);
    match sheet.and_then(|sheet| sheet.traits.number(StatName::TurningLevel)) {
        Some(level) => values.level = level.unsigned_abs(),
        None if sheet.is_none_or(|sheet| sheet.level.is_none()) && values.level == 1 => {
            values.assumed.push(Assumption::Words("level 1".into()));
        }
        None => {}
    }
    values.assumed.extend(turner.and_then(score).is_none().then(|| Assumption::Words("Cha 10".into())));
    action.pool = Some("2d6".parse::<Expr>()?.plus(&(i64::from(values.level) + i64::from(charisma(turner))).into())?);
    Ok(())
}

pub fn roll_check(action: &mut Action, turner: Option<&Combatant>, values: &mut CastValues, dice: &mut Dice) {
    let (face, bonus) = (dice.die(20) as i32, charisma(turner));
    // From 4 below the turner's level on a check of 0, up by one for every 3.
    let most = (values.level as i32 + (face + bonus - 10).div_euclid(3).clamp(-4, 4)).clamp(0, 98);
    values.basis = Some(format!("turning check {face}{bonus:+} = {}: up to {most} HD each", face + bonus));
    action.tags.push(Tag::HitDiceUnder(HitDice::new(most.unsigned_abs() + 1, 0)));
}

/// How much of the pool a creature takes; none if it can't be turned.
pub fn cost(action: &Action, target: &Combatant) -> Option<u32> {
    why_not(action, target).is_none().then(|| hit_dice(target))
}

pub fn is_beyond(attempt: &Attempt) -> Option<&'static str> {
    attempt.action.tagged(Tag::TurnsUndead).then(|| why_not(attempt.action, attempt.target)).flatten()
}

pub fn destroys(attempt: &Attempt) -> bool {
    attempt.action.tagged(Tag::TurnsUndead) && attempt.values.level >= 2 * hit_dice(attempt.target)
}

fn why_not(action: &Action, target: &Combatant) -> Option<&'static str> {
    match value_of!(action.tags, Tag::HitDiceUnder) {
        Some(limit) if hit_dice(target) >= limit.dice => Some("too many Hit Dice"),
        _ => action.conditions.iter().any(|condition| target.has(condition)).then_some("already turned"),
    }
}

fn hit_dice(target: &Combatant) -> u32 {
    let resistance = target.sheet.traits.number(StatName::TurnResistance).unwrap_or(0);
    HitDice::of(&target.sheet).dice.max(1).saturating_add_signed(resistance)
}

fn charisma(turner: Option<&Combatant>) -> i32 {
    turner.and_then(score).map_or(0, |score| score / 2 - 5)
}

fn score(turner: &Combatant) -> Option<i32> {
    turner.sheet.traits.number(StatName::Charisma).or(turner.sheet.abilities.get(&Save::Cha).map(|it| i32::from(*it)))
}
