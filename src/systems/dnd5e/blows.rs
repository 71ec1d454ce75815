//! One 5e attack or spell on one target: the attack roll, then the save, then the defences.

use itertools::Itertools;

use super::{Defences, rolls};
use crate::{
    catalog::{Condition, Feature, OnSave, Save},
    dice::{DamageType, Expr},
    fight::{Figure, Refusal, Rules},
    systems::{Blow, Branch, Dice, Forecast, Outcome, Ruling, Source, Spread, Tweaks, Verdict, blow::Parts},
};

pub fn resolve(blow: &Blow, dice: &mut Dice) -> Result<Outcome, Refusal> {
    if let Some(settled) = without_a_roll(blow) {
        return Ok(settled);
    }
    let spell = blow.spell;
    let mut outcome = Outcome { afflicts: true, ..Outcome::default() };
    let mut dealt: Option<Parts> = None;
    if spell.attack.is_some() {
        dealt = strike(blow, dice, &mut outcome)?;
    }
    if outcome.verdict != Verdict::Missed {
        let passed = spell.save.map(|ability| save(blow, ability, dice, &mut outcome));
        let at_stake = match (spell.attack, &spell.rider) {
            _ if outcome.verdict == Verdict::Waiting => None,
            (None, _) => blow.damage(dice, &mut outcome.working)?,
            (Some(_), Some(rider)) => Some(blow.roll(rider, dice.on("rider"), &mut outcome.working)?),
            (Some(_), None) => None,
        };
        if let Some(parts) = at_stake {
            let left = parts
                .into_iter()
                .map(|(kind, amount)| (kind, passed.map_or(amount, |passed| after_save(blow, passed, amount))));
            dealt.get_or_insert_default().extend(left);
            outcome.working.extend(evades(blow).then(|| Figure::target("Evasion")));
        }
    }
    if let Some(dealt) = dealt {
        outcome.damage = Some(suffer(blow, &dealt, dice, &mut outcome));
    }
    Ok(outcome)
}

pub fn forecast(blow: &Blow, damage: &Spread) -> Option<Forecast> {
    let (spell, target) = (blow.spell, blow.target);
    if spell.darts.is_some() || spell.pool.is_some() || spell.attack.is_some() && spell.save.is_some() {
        return None;
    }
    if !spell.can_affect(&target.sheet.traits) {
        return Some(Forecast::over(target, &[]));
    }
    if without_a_roll(blow).is_some() {
        return None;
    }
    let defences = damage.iter().map(|(kind, _)| (*kind, Defences::of(target, *kind, blow.source()))).collect_vec();
    let defend = |kind, amount| defences.iter().find(|(own, _)| *own == kind).map_or(amount, |(_, d)| d.apply(amount));
    let branch = |chance, fails, damage, taken| Branch { chance, fails, damage, taken };
    let mut forecast = if spell.attack.is_some() {
        let test = rolls::attack(blow);
        let (hits, doubled) = (test.chance(), spell.damage.as_ref().map(Expr::critical).transpose().ok()?);
        let doubled = doubled.map_or(Ok(Vec::new()), |dice| dice.odds_by_type()).ok()?;
        let crits = if test.crushing { hits } else { test.chance_on(20) };
        let graze = |kind, amount: u32| if spell.half_on_miss { defend(kind, amount / 2) } else { 0 };
        let branches = [
            branch(crits, true, &doubled, &defend as &dyn Fn(_, _) -> _),
            branch(hits - crits, true, damage, &defend),
            branch(1.0 - hits, false, damage, &graze),
        ];
        Forecast::over(target, &branches)
    } else {
        let passes = match spell.save {
            Some(_) if blow.tweaks.protected.is_some() => 1.0,
            Some(ability) => rolls::save_against(blow, ability).chance(),
            None => 0.0,
        };
        let failed = |kind, amount| defend(kind, after_save(blow, false, amount));
        let passed = |kind, amount| defend(kind, after_save(blow, true, amount));
        Forecast::over(target, &[branch(1.0 - passes, true, damage, &failed), branch(passes, false, damage, &passed)])
    };
    // A further save may keep it up, so no single figure is true.
    forecast.drops = forecast.drops.filter(|_| !target.sheet.traits.has(Feature::UndeadFortitude));
    Some(forecast)
}

/// Power words, and Magic Missile against Shield.
fn without_a_roll(blow: &Blow) -> Option<Outcome> {
    let (spell, target) = (blow.spell, blow.target);
    let within = |limit: &str| {
        let limit = limit.trim_end_matches(" or fewer").parse().unwrap_or(0);
        target.sheet.hp.is_some() && target.health.current() <= limit
    };
    let too_strong = || Outcome::unaffected(Figure::open("too many hit points"));
    match (spell.tag("kills at").map(within), spell.tag("needs").map(within)) {
        (Some(true), _) => Some(Outcome { kills: true, ..Outcome::default() }),
        (Some(false), _) if spell.damage.is_none() => Some(too_strong()),
        (_, Some(false)) => Some(too_strong()),
        _ if spell.tagged("stopped by shield") && (blow.tweaks.shield || target.has(&Condition::Shielded)) => {
            Some(Outcome::unaffected(Figure::open("Shield")))
        }
        _ => None,
    }
}

/// The attack roll, and the damage that it deals.
fn strike(blow: &Blow, dice: &mut Dice, outcome: &mut Outcome) -> Result<Option<Parts>, Refusal> {
    let tweaks = blow.tweaks;
    let mut test = dice.keep("attack", || rolls::attack(blow));
    test.against += if tweaks.shield { 5 } else { 0 };
    let tested = test.roll(tweaks.attack, dice);
    let ruled = tweaks.ruling.filter(|_| blow.spell.save.is_none()).map(|ruling| ruling == Ruling::Fail);
    let hit = ruled.unwrap_or(tested.passed);
    outcome.critical = hit && (tested.natural == Some(20) || test.crushing);
    (outcome.verdict, outcome.afflicts) = (if hit { Verdict::Hit } else { Verdict::Missed }, hit);

    let working = &mut outcome.working;
    working.extend([Figure::actor(format!("{} =", tested.sum)), Figure::open(tested.total.to_string())]);
    working.push(match blow.target.sheet.ac {
        Some(_) => Figure::target(format!("vs AC {}", test.against)),
        None => Figure::open(format!("vs AC {} (assumed)", test.against)),
    });
    working.extend((!test.reasons.is_empty()).then(|| Figure::open(format!("({})", test.reasons.join(", ")))));
    working.extend(tweaks.shield.then(|| Figure::open("Shield")));
    working.extend(ruled.map(|_| Figure::open("GM's ruling")));

    let extra = tweaks.extra.iter().filter(|_| hit);
    let own = blow.spell.damage.iter().filter(|_| hit || blow.spell.half_on_miss);
    let kind = blow.spell.damage.as_ref().and_then(|damage| damage.types().first().copied());
    let mut dealt: Option<Parts> = None;
    for (damage, purpose) in own.map(|own| (own, "damage")).chain(extra.map(|extra| (extra, "extra"))) {
        let damage = kind.map_or_else(|| damage.clone(), |kind| damage.or_type(kind));
        let damage = if outcome.critical { damage.critical()? } else { damage };
        working.push(Figure::actor(if dealt.is_some() { "+" } else { "·" }));
        let parts = blow.roll(&damage, dice.on(purpose), working)?;
        dealt.get_or_insert_default().extend(parts.into_iter().map(|(kind, amount)| (kind, amount >> u32::from(!hit))));
    }
    Ok(dealt)
}

/// Returns whether the save is passed. One that waits for its player is not.
fn save(blow: &Blow, ability: Save, dice: &mut Dice, outcome: &mut Outcome) -> bool {
    let tweaks = blow.tweaks;
    let test = dice.keep("save", || rolls::save_against(blow, ability));
    if blow.spell.attack.is_some() {
        outcome.working.push(Figure::open(format!("· {ability} DC {}", test.against)));
    }
    let (passed, working) = match tweaks.ruling {
        Some(Ruling::Legendary) => (true, vec![Figure::open("Legendary Resistance")]),
        Some(ruling) => (ruling == Ruling::Pass, vec![Figure::open("GM's ruling")]),
        None if tweaks.protected.is_some() => (true, vec![Figure::open("protected")]),
        None if tweaks.waiting && test.certain.is_none() => {
            (outcome.verdict, outcome.afflicts) = (Verdict::Waiting, false);
            return false;
        }
        None => test.save(tweaks, dice),
    };
    outcome.working.extend(working);
    (outcome.verdict, outcome.afflicts) = (Verdict::of_save(passed), !passed);
    passed
}

fn evades(blow: &Blow) -> bool {
    let halves = blow.spell.save == Some(Save::Dex) && blow.spell.on_save == OnSave::Half;
    let able = blow.target.is_able() || blow.fight.scene.rules != Rules::Dnd2024;
    halves && able && blow.target.sheet.traits.has(Feature::Evasion)
}

fn after_save(blow: &Blow, passed: bool, amount: u32) -> u32 {
    let sheltered = blow.tweaks.protected.is_some_and(|protection| protection.whole);
    match (passed, blow.spell.on_save) {
        (false, _) if evades(blow) => amount / 2,
        (false, _) | (true, OnSave::Full) => amount,
        (true, OnSave::Half) if !evades(blow) && !sheltered => amount / 2,
        (true, _) => 0,
    }
}

/// Each type is summed, then meets the defences by itself.
fn suffer(blow: &Blow, dealt: &Parts, dice: &mut Dice, outcome: &mut Outcome) -> u32 {
    let target = blow.target;
    let by_type = dealt.iter().copied().into_grouping_map().sum();
    let mut total = 0;
    for (kind, amount) in by_type.iter().sorted() {
        let defences = Defences::of(target, *kind, blow.source());
        total += defences.apply(amount >> u32::from(blow.tweaks.halved));
        outcome.working.extend(defences.words().map(Figure::target));
    }
    outcome.working.extend(blow.tweaks.halved.then(|| Figure::open("halved")));

    let holds_at = target.health.current() + target.health.temp;
    let may_endure = target.sheet.traits.has(Feature::UndeadFortitude) && !outcome.critical;
    if may_endure && (1..=total).contains(&holds_at) && !by_type.contains_key(&Some(DamageType::Radiant)) {
        let test = rolls::save(blow.fight, target, Some(Save::Con), 5 + total as i32, Source::default());
        if test.save(&Tweaks::default(), dice.on("fortitude")).0 {
            outcome.working.push(Figure::open("Undead Fortitude"));
            return holds_at - 1;
        }
    }
    total
}
