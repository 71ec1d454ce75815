//! Building a pool: the base, then each thing that adds or removes dice.

use super::{
    casting::{is_aimed, is_on_patterns},
    points::{self, WILLPOWER_DICE},
    pool::D10Pool,
    stats::{self, Armour},
    track,
};
use crate::{
    dice::Expr,
    engine::{Attempt, CastValues, RollContext},
    games::{GameRefusal, Situation, Tag, named, value_of, vocabulary::title_case},
    grid::Cover,
    lists::Lean,
    model::{
        Action, AttackKind, Refusal, RollDetail,
        effect::{Property, Quantity},
    },
};

/// In yards.
const POINT_BLANK: u32 = 2;

/// The short range of a gun for which none is given: a heavy pistol's.
const PISTOL: u32 = 30;

/// In feet. A range as long as this only means that none was given.
const MILE: i64 = 5280;

/// One target's pool, and how it came about.
pub struct PoolSum {
    pub pool: D10Pool,
    pub working: Vec<RollDetail>,
    /// Some of the dice were taken off by the target's own numbers.
    pub tells: bool,
    /// The target set its Defense against it.
    pub defended: bool,
    /// Some friend was in the line of fire.
    pub avoids: bool,
    /// The Durability of the full cover that must be shot through first.
    pub barrier: Option<i32>,
}

impl PoolSum {
    pub fn of(attempt: &Attempt) -> Result<PoolSum, Refusal> {
        let again = again(attempt.values)?.min(if attempt.action.tagged(Tag::NineAgain) { 9 } else { 10 });
        let pool = D10Pool { dice: 0, again, rote: attempt.situated(Situation::RoteAction) };
        let mut sum =
            PoolSum { pool, working: Vec::new(), tells: false, defended: false, avoids: false, barrier: None };
        sum.base(attempt);
        sum.add(if attempt.situated(Situation::Willpower) { WILLPOWER_DICE } else { 0 }, "Willpower", RollDetail::open);
        sum.add(if attempt.situated(Situation::HighSpeech) { 2 } else { 0 }, "High Speech", RollDetail::open);
        let wounds = attempt.actor.map_or(0, |actor| track::penalty(actor.health, actor.sheet.hp));
        sum.add(-wounds, "wounds", RollDetail::actor);
        sum.add(-extra_targets(attempt), "extra targets", RollDetail::open);
        sum.add(attempt.values.adjustment() + attempt.adjustments.attack, "circumstance", RollDetail::open);
        match (attempt.action.attack, attempt.action.save) {
            (Some(_), _) => sum.aim(attempt)?,
            (None, Some(save)) if !attempt.action.tagged(Tag::Contested) => {
                sum.oppose(
                    stats::resistance(&attempt.target.sheet, save) + attempt.adjustments.save,
                    &save.to_string(),
                );
                sum.oppose(if points::target_spends_willpower(attempt) { 2 } else { 0 }, "target's Willpower");
            }
            (None, _) => {}
        }
        Ok(sum)
    }

    fn base(&mut self, attempt: &Attempt) {
        let (action, sheet) = (attempt.action, attempt.actor.map(|actor| &actor.sheet));
        let mut unskilled = 0;
        let parts =
            match (given_pool(action, attempt.values), value_of!(attempt.values.situation, Situation::Rote).copied()) {
                (Some(dice), _) => vec![("base", dice)],
                _ if !action.is_spell() => {
                    let own =
                        sheet.and_then(|sheet| stats::fighting(sheet, action)).filter(|_| action.to_hit.is_none());
                    unskilled = own.map_or(0, |[_, (skill, dots)]| stats::unskilled(skill, dots));
                    let own = own.into_iter().flatten().map(|(name, dots)| (name.into(), dots)).gather();
                    let weapon = action
                        .damage
                        .as_ref()
                        .and_then(Expr::constant)
                        .filter(|dice| *dice != 0)
                        .map(|dice| ("weapon", dice.clamp(-99, 99) as i32));
                    action.to_hit.map_or(own, |dice| vec![("base", dice)]).into_iter().chain(weapon).gather()
                }
                (None, rote) => {
                    let arcanum =
                        sheet.and_then(|sheet| stats::arcanum(sheet, action)).unwrap_or(least_arcanum(action));
                    vec![rote.map_or(("gnosis", attempt.values.level as i32), |dice| ("rote", dice)), arcanum]
                }
            };
        self.pool.dice = parts.iter().map(|(_, dice)| dice).sum();
        let named: Vec<String> = parts.iter().map(|(name, dice)| format!("{} {dice}", title_case(name))).collect();
        self.working.push(RollDetail::actor(named.join(" + ")));
        self.add(-unskilled, "unskilled", RollDetail::actor);
    }

    fn aim(&mut self, attempt: &Attempt) -> Result<(), Refusal> {
        let (action, target) = (attempt.action, attempt.target);
        let yards = yards(attempt);
        let ranged = action.attack == Some(AttackKind::Ranged);
        let close = !ranged || yards.map_or(attempt.is_close(), |yards| yards <= POINT_BLANK);
        let beyond = self.band(attempt, yards.filter(|_| ranged))?;
        if ranged {
            self.shoot(attempt, close)?;
        }
        let context = RollContext { adjacent: close, ..attempt.context() };
        let own = attempt.actor.map(|actor| context.modifiers(actor, &[Quantity::Attacks])).unwrap_or_default();
        let modifiers = [own, context.modifiers(target, &[Quantity::AttacksAgainst])].concat();
        modifiers.iter().for_each(|applied| self.add(applied.number(), &applied.label(), RollDetail::open));
        if attempt.situated(Situation::Prone) && !target.has(&named!(Condition, "prone")) {
            self.add(if close { 2 } else { -2 }, "prone", RollDetail::open);
        }
        if close || action.tagged(Tag::DefenseApplies) {
            self.defended = true;
            self.oppose(defense(attempt), "Defense");
        }
        if self.barrier.is_none() {
            self.oppose(Armour::of(action, attempt.values).rating(attempt), "armor");
        }
        if beyond {
            self.pool.dice = self.pool.dice.min(0);
            self.working.push(RollDetail::open("(beyond long range)"));
        }
        Ok(())
    }

    /// Takes off the dice for range, and returns whether it is beyond long.
    fn band(&mut self, attempt: &Attempt, yards: Option<u32>) -> Result<bool, Refusal> {
        let listed = attempt.action.range.as_ref().and_then(|range| range.amount.constant());
        let gun = listed.filter(|feet| (3..MILE).contains(feet)).map_or(PISTOL, |feet| (feet / 3) as u32);
        let short = if attempt.action.is_spell() { attempt.values.level.max(1) * 10 } else { gun };
        match yards.unwrap_or(0).div_ceil(short) {
            0..=1 => {}
            2 => self.add(-2, "medium range", RollDetail::open),
            3..=4 => self.add(-4, "long range", RollDetail::open),
            5..=8 => return Ok(true),
            _ => return Err(GameRefusal::BeyondLongRange(attempt.target.name.clone(), short * 8).into()),
        }
        Ok(false)
    }

    fn shoot(&mut self, attempt: &Attempt, close: bool) -> Result<(), Refusal> {
        let values = attempt.values;
        if attempt.situated(Situation::FullCover)
            || attempt.cover() == Cover::Total
            || value_of!(values.situation, Situation::Durability).copied().is_some()
        {
            let Some(durability) = value_of!(values.situation, Situation::Durability).copied() else {
                return Err(GameRefusal::NoDurabilityGiven(attempt.target.name.clone()).into());
            };
            self.barrier = Some(durability);
        }
        let concealments = [
            (
                3,
                Situation::SubstantiallyConcealed,
                Situation::AttackerSubstantiallyConcealed,
                Some(Cover::ThreeQuarters),
            ),
            (2, Situation::PartiallyConcealed, Situation::AttackerPartiallyConcealed, Some(Cover::Half)),
            (1, Situation::BarelyConcealed, Situation::AttackerBarelyConcealed, None),
        ];
        let concealed = concealments
            .iter()
            .find(|(_, target, _, cover)| values.situation.contains(target) || *cover == Some(attempt.cover()));
        if let Some((dice, how, ..)) = concealed {
            self.add(-dice, &how.to_string(), RollDetail::open);
        }
        if let Some((dice, ..)) = concealments.iter().find(|(_, _, attacker, _)| values.situation.contains(attacker)) {
            self.add(1 - dice, "shooting from cover", RollDetail::open);
        }
        self.add(
            value_of!(values.situation, Situation::Aiming).copied().unwrap_or(0).min(3),
            "aiming",
            RollDetail::open,
        );

        let avoided = match (
            value_of!(values.situation, Situation::AvoidingFree).copied(),
            value_of!(values.situation, Situation::AvoidingGrappled).copied(),
        ) {
            (None, None) if close => 0,
            (None, None) => attempt.friends_in_the_way().map(|c| if c.is(Property::Held) { 4 } else { 2 }).sum(),
            (free, grappled) => 2 * free.unwrap_or(0) + 4 * grappled.unwrap_or(0),
        };
        self.avoids = avoided > 0;
        self.add(-avoided, "into close combat", RollDetail::open);
        Ok(())
    }

    fn oppose(&mut self, dice: i32, why: &str) {
        self.tells |= dice != 0;
        self.add(-dice, why, RollDetail::target);
    }

    fn add(&mut self, dice: i32, why: &str, figure: fn(String) -> RollDetail) {
        if dice != 0 {
            self.pool.dice += dice;
            self.working.push(figure(format!("{} {} {why}", if dice < 0 { '−' } else { '+' }, dice.abs())));
        }
    }
}

pub fn given_pool(action: &Action, values: &CastValues) -> Option<i32> {
    value_of!(values.situation, Situation::Pool).copied().or(value_of!(action.tags, Tag::Pool).copied())
}

/// The dots that it takes to cast the spell at all.
pub fn least_arcanum(action: &Action) -> (&'static str, i32) {
    (stats::arcanum_of(action).map_or("arcanum", Into::into), action.level.unwrap_or(1).into())
}

pub fn again(values: &CastValues) -> Result<u32, Refusal> {
    match value_of!(values.situation, Situation::Again).copied().unwrap_or(10) {
        face @ 8..=10 => Ok(face),
        face => Err(GameRefusal::NoSuchAgain(face).into()),
    }
}

/// An aimed spell loses two dice for each target after the first, and one on the Pattern two for each doubling.
fn extra_targets(attempt: &Attempt) -> i32 {
    let (action, others) = (attempt.action, attempt.adjustments.place.others);
    let steps = match () {
        () if is_aimed(action) => others,
        () if is_on_patterns(action) => (others + 1).next_power_of_two().ilog2(),
        () => 0,
    };
    2 * steps.cast_signed()
}

fn yards(attempt: &Attempt) -> Option<u32> {
    let said = value_of!(attempt.values.situation, Situation::Yards).copied().or(value_of!(
        attempt.values.situation,
        Situation::Yard
    )
    .copied());
    let mapped =
        attempt.adjustments.sightline.map(|sightline| if sightline.adjacent { 1 } else { sightline.feet.div_ceil(3) });
    mapped.or(said).or(attempt.situated(Situation::PointBlank).then_some(1))
}

fn defense(attempt: &Attempt) -> i32 {
    let target = attempt.target;
    let off_guard = attempt.situated(Situation::Surprised) || attempt.situated(Situation::TargetAiming);
    if off_guard || target.is(Property::Helpless) || target.is(Property::NoDefense) {
        return 0;
    }
    let dodges = attempt.situated(Situation::Dodging) || target.is(Property::DoubleDefense);
    let met = value_of!(attempt.values.situation, Situation::EarlierAttacks)
        .copied()
        .unwrap_or(attempt.adjustments.attacks_defended.into());
    let left = (stats::defense(&target.sheet) * if dodges { 2 } else { 1 } - met).max(0);
    left + if points::target_spends_willpower(attempt) { 2 } else { 0 }
}
