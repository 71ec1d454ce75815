//! One pool on one target, and its odds.

use super::{
    casting, checks,
    modifiers::PoolSum,
    points::{self, WILLPOWER_DICE},
    pool::D10Pool,
    stats::{self, Armour},
    track, weapons,
};
use crate::{
    dice::{DamageType, Expr},
    engine::{Attempt, Branch, CastValues, DamageOdds, DamageSteps, Dice, Outcome, Parts, TargetOdds, Verdict, points},
    games::{StatName, Tag},
    grid::Cover,
    lists::Lean,
    model::{FeatureId, Note, Refusal, RollDetail, Save},
};

pub fn resolve(attempt: &Attempt, dice: &mut Dice) -> Result<Outcome, Refusal> {
    let action = attempt.action;
    if action.tagged(Tag::Check) {
        return checks::resolve(attempt, dice);
    } else if !action.is_spell() {
        casting::check_mundane(attempt.values)?;
    }
    if is_hazard(attempt) {
        return hazard(attempt, dice);
    }
    let sum = PoolSum::of(attempt)?;
    // Counting the dice would give away whatever was taken off them.
    let veil = |text: String| {
        if sum.tells || sum.barrier.is_some() { attempt.secret_of_both(text) } else { RollDetail::actor(text) }
    };
    let mut outcome = Outcome { working: sum.working.clone(), defended: sum.defended, ..Outcome::default() };
    // A spell's Willpower is paid once for all its targets, as it is cast.
    outcome.used.extend(points::willpower(attempt.actor.filter(|_| !action.is_spell()), attempt.values)?);
    outcome.target_used.extend(targets_willpower(attempt).filter(|_| sum.defended || action.save.is_some()));
    let mut throw = |lead: &str, pool: D10Pool, purpose| {
        let thrown = pool.roll(dice.on(purpose));
        outcome.working.push(veil(format!("{lead} {pool} {}", thrown.faces())));
        outcome.working.push(RollDetail::open(format!("→ {}{}", successes(thrown.successes), thrown.remark())));
        thrown
    };
    let first = throw("=", sum.pool, "pool");
    let mut scored = first.successes;
    if let Some(durability) = sum.barrier {
        let armour = Armour::of(action, attempt.values).rating(attempt);
        let lead = format!("− {durability} Durability − {armour} armor =");
        scored =
            behind(attempt, sum.pool, scored, durability).map_or(0, |pool| throw(&lead, pool, "barrier").successes);
        outcome
            .working
            .extend((first.successes as i32 <= durability).then(|| RollDetail::open("(stopped by the cover)")));
    }

    let ruled = attempt.ruled_save().map(|passed| !passed);
    match action.save.filter(|_| action.tagged(Tag::Contested) && (scored > 0 || ruled.is_some())) {
        Some(save) => {
            outcome.working.push(RollDetail::target("against"));
            let passed = withstand(attempt, save, scored, dice, &mut outcome.working);
            outcome.saved(passed);
        }
        None => {
            outcome.working.extend(ruled.map(|_| RollDetail::open(Note::Ruling)));
            outcome.struck(ruled.unwrap_or(scored > 0));
        }
    }
    if outcome.verdict == Verdict::Missed && action.attack.is_some() && sum.barrier.is_none() {
        let stray = match () {
            () if first.dramatic && sum.avoids => Some("(the Storyteller may have it hit one of those avoided)"),
            () => action.is_spell().then_some("(it flies on: the Storyteller says what it strikes)"),
        };
        outcome.working.extend(stray.map(RollDetail::open));
    }
    if let Some((kind, each)) = per_success(attempt).filter(|_| outcome.takes_hold) {
        let amount = each.saturating_mul(scored.max(1));
        outcome.working.extend(kind.map(|kind| RollDetail::open(format!("= {amount} {kind}"))));
        deal(attempt, smallvec::smallvec![(kind, amount)], dice, &mut outcome)?;
    }
    if casting::is_on_patterns(action) && attempt.cover() == Cover::Total {
        outcome
            .working
            .push(RollDetail::open("(past an obstacle, so the caster must perceive the target some other way)"));
    }
    Ok(outcome)
}

pub fn target_odds(attempt: &Attempt, damage: &DamageOdds) -> Option<TargetOdds> {
    let (action, target) = (attempt.action, attempt.target);
    if !action.can_affect(target) {
        return Some(TargetOdds::over(target, &[]));
    }
    let reaches = |save, needed: usize| opposing(attempt, save).odds().iter().skip(needed).sum::<f64>();
    if is_hazard(attempt) {
        let passes = action.save.map_or(0.0, |save| reaches(save, needed(attempt.values) as usize));
        let target = &track::as_felled_by(target, damage.first().and_then(|(kind, _)| *kind));
        let attempt = &Attempt { target, ..*attempt };
        return Some(DamageSteps::of(attempt).target_odds(attempt, damage, 1.0, passes));
    }
    let sum = PoolSum::of(attempt).ok()?;
    let mut odds = sum.pool.odds();
    if let Some(durability) = sum.barrier {
        let first = std::mem::take(&mut odds);
        for (scored, chance) in (0..).zip(first).filter(|(_, chance)| *chance > 1e-15) {
            let second = behind(attempt, sum.pool, scored, durability).map_or(vec![1.0], D10Pool::odds);
            odds.resize(odds.len().max(second.len()), 0.0);
            odds.iter_mut().zip(second).for_each(|(sum, then)| *sum += chance * then);
        }
    }
    let contest = action.save.filter(|_| action.tagged(Tag::Contested)).map(|save| opposing(attempt, save).odds());
    let ((kind, each), steps) = (per_success(attempt).unwrap_or_default(), DamageSteps::of(attempt));
    let once = Expr::from(1).odds_by_type().ok()?;
    let takings = (1..odds.len() as u32).map(|scored| {
        let taken = steps.taken(kind, each.saturating_mul(scored));
        move |_, _| taken
    });
    let takings = takings.gather();
    let branches = (1..).zip(&takings).map(|(scored, taken)| {
        let wins = contest.as_ref().map_or(1.0, |contest| contest.iter().take(scored).sum());
        Branch { chance: odds[scored] * wins, fails: true, damage: &once, taken }
    });
    Some(TargetOdds::over(&track::as_felled_by(target, kind), &branches.gather()))
}

/// A trap or a bare roll: nobody casts it, so only the target rolls.
fn is_hazard(attempt: &Attempt) -> bool {
    !attempt.action.is_spell() && attempt.action.attack.is_none()
}

fn hazard(attempt: &Attempt, dice: &mut Dice) -> Result<Outcome, Refusal> {
    let mut outcome = Outcome { takes_hold: true, ..Outcome::default() };
    if let Some(save) = attempt.action.save {
        let passed = withstand(attempt, save, needed(attempt.values), dice, &mut outcome.working);
        outcome.saved(passed);
    }
    outcome.target_used.extend(targets_willpower(attempt).filter(|_| attempt.action.save.is_some()));
    if outcome.verdict != Verdict::Waiting
        && let Some(dealt) = attempt.damage(dice, &mut outcome.working)?
    {
        deal(attempt, dealt, dice, &mut outcome)?;
    }
    Ok(outcome)
}

/// Keeps the kinds of damage apart, as the track does.
fn deal(attempt: &Attempt, dealt: Parts, dice: &mut Dice, outcome: &mut Outcome) -> Result<(), Refusal> {
    let steps = DamageSteps::of(attempt).saved(outcome.verdict == Verdict::Passed, attempt.action.on_save);
    outcome.damage_parts = steps.exact_parts(attempt, dealt, dice, &mut outcome.working)?;
    outcome.damage_types =
        outcome.damage_parts.iter().filter_map(|(kind, taken)| kind.filter(|_| *taken > 0)).collect();
    outcome.damage = Some(outcome.damage_parts.iter().map(|(_, taken)| taken).sum());
    Ok(())
}

fn targets_willpower(attempt: &Attempt) -> Option<FeatureId> {
    points::target_spends_willpower(attempt).then(points::willpower_id)
}

/// Whether the target rolls as many successes; none while that waits for its player.
fn withstand(
    attempt: &Attempt,
    save: Save,
    needed: u32,
    dice: &mut Dice,
    working: &mut Vec<RollDetail>,
) -> Option<bool> {
    if let Some(passed) = attempt.ruled_save() {
        working.push(RollDetail::open(Note::Ruling));
        return Some(passed);
    }
    let pool = opposing(attempt, save);
    let name = if rolls_gnosis(attempt) { format!("{save} + Gnosis") } else { save.to_string() };
    let (how, scored) = match attempt.adjustments.total {
        _ if attempt.adjustments.waiting => {
            working.push(RollDetail::target(format!("{name}: {pool}")));
            return None;
        }
        Some(given) => ("rolled at home".to_owned(), given.max(0).unsigned_abs()),
        None => {
            let thrown = pool.roll(dice.on("save"));
            (format!("{pool} {}", thrown.faces()), thrown.successes)
        }
    };
    working.push(RollDetail::target(format!("{name}: {how} → {}", successes(scored))));
    Some(scored >= needed)
}

fn opposing(attempt: &Attempt, save: Save) -> D10Pool {
    let sheet = &attempt.target.sheet;
    let gnosis = if rolls_gnosis(attempt) { stats::dots(sheet, StatName::Gnosis) } else { 0 };
    let willpower = if points::target_spends_willpower(attempt) { WILLPOWER_DICE } else { 0 };
    let wounds = track::penalty(attempt.target.health, sheet.hp);
    let own = if is_hazard(attempt) { attempt.values.adjustment() } else { 0 };
    D10Pool::of(stats::resistance(sheet, save) + gnosis + willpower + own + attempt.adjustments.save - wounds)
}

fn rolls_gnosis(attempt: &Attempt) -> bool {
    attempt.action.is_spell() && stats::dots(&attempt.target.sheet, StatName::Gnosis) > 0
}

/// The pool that gets through full cover, if any does.
fn behind(attempt: &Attempt, first: D10Pool, scored: u32, durability: i32) -> Option<D10Pool> {
    let through = Some(scored as i32 - durability).filter(|through| *through > 0)?;
    Some(D10Pool { dice: through - Armour::of(attempt.action, attempt.values).rating(attempt), ..first })
}

/// What one success deals. A weapon's own figure is in the pool already.
fn per_success(attempt: &Attempt) -> Option<(Option<DamageType>, u32)> {
    let action = attempt.action;
    let listed = action.damage.as_ref().and_then(|damage| damage.types().first().copied());
    let (kind, each) = match &action.damage {
        Some(damage) if action.is_spell() => (listed, points(damage.constant().unwrap_or(1))),
        None if action.is_spell() => return None,
        _ if listed.is_some() => (listed, 1),
        _ if weapons::skill(action) == StatName::Brawl => (Some(DamageType::Bashing), 1),
        _ => (Some(DamageType::Lethal), 1),
    };
    let softened = kind == Some(DamageType::Lethal) && Armour::of(action, attempt.values).softens(attempt.target);
    Some((if softened { Some(DamageType::Bashing) } else { kind }, each))
}

/// The successes that pass a bare roll.
pub fn needed(values: &CastValues) -> u32 {
    values.dc.unwrap_or(1).max(1).unsigned_abs()
}

pub fn successes(count: u32) -> String {
    if count == 1 { "1 success".to_owned() } else { format!("{count} successes") }
}
