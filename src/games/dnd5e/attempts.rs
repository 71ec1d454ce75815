//! One 5e attack or spell on one target: the attack roll, then the save, then the defences.

use std::cell::Cell;

use super::{
    damage::{self, Defences},
    rolls,
};
use crate::{
    dice::{DamageType, DiceError, Expr, Roller},
    engine::{
        Adjustments, Applied, Attempt, Branch, DamageOdds, Dice, ExtraCondition, Outcome, Parts, RollContext, Ruling,
        TargetOdds, Verdict,
    },
    games::{Tag, value_of},
    lists::Lean,
    model::{
        Detail, Note, OnSave, Refusal, RollDetail, RollValues, Save, Test,
        effect::{Effect, Modifier, Property, Quantity, Topics, Variable},
    },
};

pub fn resolve(attempt: &Attempt, dice: &mut Dice) -> Result<Outcome, Refusal> {
    if let Some(settled) = without_a_roll(attempt) {
        return Ok(settled);
    }
    if let Some(turned_aside) = ward(attempt, dice) {
        return Ok(turned_aside);
    }
    let action = attempt.action;
    let mut outcome = Outcome { takes_hold: true, ..Outcome::default() };
    if !passes_own_check(attempt, dice, &mut outcome.working) {
        return Ok(Outcome { verdict: Verdict::Unaffected, takes_hold: false, ..outcome });
    }
    let mut dealt: Option<Parts> = None;
    if action.attack.is_some() {
        dealt = roll_attack(attempt, dice, &mut outcome)?;
    }
    if outcome.verdict != Verdict::Missed {
        let holds = RollContext { advantage: outcome.advantage, critical: outcome.critical, ..attempt.context() }
            .action_allows(&action.holds_if)
            && !attempt.has_passed_before();
        let is_saved_against =
            !action.tagged(Tag::NoFirstSave) && (holds || action.attack.is_none() || action.rider.is_some());
        let passed = action.save.filter(|_| is_saved_against).map(|ability| save(attempt, ability, dice, &mut outcome));
        outcome.takes_hold &= holds;
        outcome.marks.retain(|_| holds);
        let at_stake = match (action.attack, &action.rider) {
            _ if outcome.verdict == Verdict::Waiting => None,
            (None, _) => attempt.damage(dice, &mut outcome.working)?,
            (Some(_), Some(rider)) => Some(attempt.roll(rider, dice.on("rider"), &mut outcome.working)?),
            (Some(_), None) => None,
        };
        if let Some(parts) = at_stake {
            let evasion = attempt.half_damage_rules();
            let left = parts.into_iter().map(|(kind, amount)| {
                (kind, passed.map_or(amount, |passed| after_save(attempt, &evasion, passed, amount)))
            });
            dealt.get_or_insert_default().extend(left);
            outcome.working.extend(evasion.first().map(|applied| RollDetail::target(applied.from.effect.label())));
        }
    }
    if let Some(dealt) = dealt {
        outcome.damage = Some(damage::suffer(attempt, &dealt, dice, &mut outcome)?);
    }
    Ok(outcome)
}

pub fn target_odds(attempt: &Attempt, damage: &DamageOdds) -> Option<TargetOdds> {
    let (action, target) = (attempt.action, attempt.target);
    let settled = without_a_roll(attempt);
    // Odds of nothing would tell of a target's hit points.
    let goes_by_hp = action.tags.iter().any(|tag| matches!(tag, Tag::KillsAt(_) | Tag::NeedsAtMost(_)));
    if settled.is_some() && !goes_by_hp {
        return Some(TargetOdds::over(target, &[]));
    }
    if action.darts.is_some() || action.pool.is_some() || action.attack.is_some() && action.save.is_some() {
        return None;
    }
    if !action.can_affect(target) || !attempt.context().action_allows(&action.requires) {
        return Some(TargetOdds::over(target, &[]));
    }
    let altering = damage::alterations(attempt, attempt.context());
    let is_diverted = |it: &Modifier| {
        matches!(it, Modifier::Ward(_) | Modifier::DecoysByD20 | Modifier::DecoysByD6) && action.area.is_none()
    };
    let has_further_dice = altering.iter().any(|it| it.value().is_some())
        || !attempt.context().modifiers_about(target, Topics::DIVERSIONS, is_diverted).is_empty();
    if settled.is_some() || has_further_dice || action.contest.is_some() || !action.one_of.is_empty() {
        return None;
    }
    let halvings = altering.iter().filter(|it| matches!(it.modifier, Modifier::Halve(_))).count().min(31);
    let (source, known) = (attempt.source(), Cell::new(None));
    // The amounts come one type after another.
    let defend = |kind, amount: u32| {
        let defences = known
            .get()
            .filter(|(own, _)| *own == kind)
            .map_or_else(|| Defences::of(target, kind, source), |(_, known)| known);
        known.set(Some((kind, defences)));
        defences.apply(amount >> halvings)
    };
    fn branch<'a>(
        chance: f64,
        fails: bool,
        damage: &'a DamageOdds,
        taken: &'a dyn Fn(Option<DamageType>, u32) -> u32,
    ) -> Branch<'a> {
        Branch { chance, fails, damage, taken }
    }
    let mut target_odds = if action.attack.is_some() {
        let test = rolls::attack(attempt);
        let odds = |hit, critical| {
            let portions = damage::portions(attempt, &test, hit, critical).ok()?.0;
            let is_halved = portions.first().is_some_and(|portion| portion.is_halved);
            let sum = portions
                .into_iter()
                .map(|portion| Ok(portion.dice))
                .reduce(|sum: Result<Expr, DiceError>, more| sum?.plus(&more?));
            Some((sum.map_or(Ok(Vec::new()), |dice| dice?.odds_by_type()).ok()?, is_halved))
        };
        let ((doubled, _), (on_hit, _), (on_miss, is_halved)) =
            (odds(true, true)?, odds(true, false)?, odds(false, false)?);
        let (hits, crits) = (test.chance(), test.critical_chance());
        let graze = |kind, amount: u32| defend(kind, amount >> u32::from(is_halved));
        let branches = [
            branch(crits, true, &doubled, &defend),
            branch(hits - crits, true, &on_hit, &defend),
            branch(1.0 - hits, false, &on_miss, &graze),
        ];
        TargetOdds::over(target, &branches)
    } else {
        let passes = match action.save {
            Some(_) if attempt.adjustments.protected.is_some() => 1.0,
            Some(ability) if !action.tagged(Tag::NoFirstSave) => rolls::save_against(attempt, ability).chance(),
            _ => 0.0,
        };
        let evasion = attempt.half_damage_rules();
        let failed = |kind, amount| defend(kind, after_save(attempt, &evasion, false, amount));
        let passed = |kind, amount| defend(kind, after_save(attempt, &evasion, true, amount));
        TargetOdds::over(target, &[branch(1.0 - passes, true, damage, &failed), branch(passes, false, damage, &passed)])
    };
    // A further save may keep it up, so no single figure is true.
    target_odds.drops =
        target_odds.drops.filter(|_| attempt.context().modifiers_about(target, Topics::ENDURANCE, endures).is_empty());
    Some(target_odds)
}

/// Spells that go by hit points, and missiles that are blocked.
fn without_a_roll(attempt: &Attempt) -> Option<Outcome> {
    let (action, target) = (attempt.action, attempt.target);
    let within = |limit: &u32| target.sheet.hp.is_some() && target.health.current() <= *limit;
    let too_strong = || Outcome::unaffected(RollDetail::open(Note::TooManyHitPoints));
    match (value_of!(action.tags, Tag::KillsAt).map(within), value_of!(action.tags, Tag::NeedsAtMost).map(within)) {
        (Some(true), _) => Some(Outcome { kills: true, ..Outcome::default() }),
        (Some(false), _) if action.damage.is_none() => Some(too_strong()),
        (_, Some(false)) => Some(too_strong()),
        _ => {
            let context = attempt.context();
            let blocker = action
                .tagged(Tag::Missile)
                .then(|| {
                    let answers = attempt
                        .adjustments
                        .answers
                        .iter()
                        .filter(|answer| answer.by == target.id)
                        .map(|answer| &*answer.effect);
                    answers
                        .chain(target.cause_of(Property::BlocksMissiles))
                        .find(|effect| effect.has(Property::BlocksMissiles))
                        .map(Effect::label)
                })
                .flatten();
            let proof = || {
                Some(
                    context
                        .modifiers_and_answers(target, Topics::DIVERSIONS, |it| *it == Modifier::Unaffected)
                        .first()?
                        .from
                        .label(),
                )
            };
            blocker.or_else(proof).map(|name| Outcome::unaffected(RollDetail::open(name)))
        }
    }
}

/// Whoever would harm a warded target by itself must pass a save first.
fn ward(attempt: &Attempt, dice: &mut Dice) -> Option<Outcome> {
    let actor = attempt
        .actor
        .filter(|_| attempt.action.is_harmful() && attempt.action.area.is_none() && !attempt.is_on_self())?;
    let ward = *attempt
        .context()
        .modifiers_about(attempt.target, Topics::DIVERSIONS, |it| matches!(it, Modifier::Ward(_)))
        .first()?;
    let (Modifier::Ward(save), Some(dc)) = (ward.modifier, ward.from.figure(Variable::Dc, RollValues::default()))
    else {
        return None;
    };
    let test = dice.keep("ward", || {
        rolls::test(
            &RollContext { magical: true, ..RollContext::plain(attempt.fight) },
            actor,
            Test::Save(*save),
            dc.number(),
        )
    });
    let (passed, working) = test.save(&Adjustments::default(), dice);
    let lead = [RollDetail::open(Detail::From(ward.label())), RollDetail::open(Detail::Against(*save, test.against))];
    let working = lead.into_iter().chain(working.into_iter().map(|it| RollDetail::actor(it.0))).gather();
    (!passed).then(|| Outcome { verdict: Verdict::Unaffected, working, ..Outcome::default() })
}

/// The check that its user must make for an action to work, if there is one.
fn passes_own_check(attempt: &Attempt, dice: &mut Dice, working: &mut Vec<RollDetail>) -> bool {
    let Some((skill, actor)) = value_of!(attempt.action.tags, Tag::TakesCheck).zip(attempt.actor) else { return true };
    let (context, dc) = (RollContext::plain(attempt.fight), attempt.values.dc.unwrap_or(10));
    let test = dice.keep("check", || rolls::test(&context, actor, Test::Skill(*skill), dc));
    let (passed, arithmetic) = test.save(&Adjustments::default(), dice);
    working.push(RollDetail::open(format!("{skill} DC {dc}")));
    working.extend(arithmetic.into_iter().map(|it| RollDetail::actor(it.0)));
    passed
}

/// The attack roll, and the damage that it deals.
fn roll_attack(attempt: &Attempt, dice: &mut Dice, outcome: &mut Outcome) -> Result<Option<Parts>, Refusal> {
    let (adjustments, target) = (attempt.adjustments, attempt.target);
    let mut test = dice.keep("attack", || rolls::attack(attempt));
    test.apply(&attempt.answered(target, &[Quantity::Ac, Quantity::AttacksAgainst]));
    attempt.actor.inspect(|actor| test.apply(&attempt.answered(actor, &[Quantity::Attacks])));

    let decoys = attempt
        .context()
        .modifiers_about(target, Topics::DIVERSIONS, |it| matches!(it, Modifier::DecoysByD20 | Modifier::DecoysByD6));
    let count = |by: Modifier| {
        decoys
            .iter()
            .find(|it| *it.modifier == by)
            .and_then(|it| it.from.condition())
            .map(|it| it.level_of_stack().clamp(1, 9) as u32)
    };
    // With three decoys it takes a 6, with two an 8, and with one an 11.
    let is_misled =
        count(Modifier::DecoysByD20).is_some_and(|decoys| dice.on("decoy").die(20) > 20u32.div_ceil(decoys + 1));
    if is_misled {
        test.against = 10 + target.sheet.modifier(Save::Dex);
    }
    let tested = test.roll(adjustments.attack, dice.on("attack"));
    let ruled = attempt.ruled_hit();
    let lands = ruled.or(test.certain).unwrap_or(tested.passed);
    outcome.decoy = lands
        && (is_misled
            || count(Modifier::DecoysByD6).is_some_and(|decoys| (0..decoys).any(|_| dice.on("decoy").die(6) >= 3)));
    let hit = lands && !outcome.decoy;
    outcome.critical = hit && (tested.natural.is_some_and(|natural| test.is_critical(natural)) || test.hit_is_critical);
    outcome.advantage = test.advantage;
    outcome.struck(hit);

    let working = &mut outcome.working;
    if dice.is_watched() {
        working
            .extend([RollDetail::actor(Detail::D20Terms(tested.sum)), RollDetail::open(Detail::Total(tested.total))]);
        working.push(match target.sheet.ac {
            Some(_) => RollDetail::target(Detail::AgainstAc { ac: test.against, assumed: false }),
            None => RollDetail::open(Detail::AgainstAc { ac: test.against, assumed: true }),
        });
        let is_a_fumble = tested.natural == Some(1) && !lands && tested.total >= test.against;
        working.extend(is_a_fumble.then(|| RollDetail::open(Note::NaturalOne)));
        working.extend(test.explanation().map(RollDetail::open));
        working.extend(ruled.map(|_| RollDetail::open(Note::Ruling)));
    }
    if outcome.decoy || is_misled {
        working.push(RollDetail::open(Note::Decoy));
        return Ok(None);
    }
    let (portions, used) = damage::portions(attempt, &test, hit, outcome.critical)?;
    outcome.used = used;
    damage::roll(portions, dice, working)
}

/// Returns whether the save is passed. One that waits for its player is not.
fn save(attempt: &Attempt, ability: Save, dice: &mut Dice, outcome: &mut Outcome) -> bool {
    let adjustments = attempt.adjustments;
    let mut test = dice.keep("save", || rolls::save_against(attempt, ability));
    test.apply(&attempt.answered(attempt.target, &rolls::quantities(rolls::test_against(attempt, ability))));
    attempt.actor.inspect(|actor| test.apply(&attempt.answered(actor, &[Quantity::SavesAgainst])));
    let mut opposed = Vec::new();
    if let Some((contest, actor)) = attempt.action.contest.zip(attempt.actor) {
        let own =
            dice.keep("contest", || rolls::test(&RollContext::plain(attempt.fight), actor, contest, 0)).roll(0, dice);
        test.against = own.total;
        opposed = vec![
            RollDetail::open(Note::Versus),
            RollDetail::actor(Detail::D20Terms(own.sum)),
            RollDetail::open(Detail::Total(own.total)),
        ];
    }
    let mut is_bad = false;
    if attempt.action.attack.is_some() {
        outcome.working.push(RollDetail::open(Detail::ThenSave(ability, test.against)));
    }
    let (passed, working) = match adjustments.ruling {
        Some(Ruling::Feature(feature)) => {
            (true, vec![RollDetail::open(attempt.target.feature(feature).map_or(feature.name(), |it| it.label()))])
        }
        _ if let Some(passed) = attempt.ruled_save() => (passed, vec![RollDetail::open(Note::Ruling)]),
        _ if adjustments.protected.is_some() => (true, vec![RollDetail::open(Note::Protected)]),
        _ if adjustments.waiting && test.certain.is_none() => {
            outcome.saved(None);
            return false;
        }
        _ if let Some(certain) = test.certain => (certain, test.working(None)),
        _ => {
            let tested = test.roll_with(adjustments, dice.on("save"));
            is_bad = tested.total + 5 <= test.against;
            (tested.passed, if dice.is_watched() { test.working(Some(&tested)) } else { Vec::new() })
        }
    };
    let further = match passed {
        true => &attempt.action.on_pass[..],
        false if is_bad => &attempt.action.on_fail_by_5,
        false => &[],
    };
    outcome.marks.extend(further.iter().map(|condition| ExtraCondition {
        condition: condition.clone(),
        rounds: None,
        burns: None,
    }));
    outcome.working.extend(working.into_iter().chain(opposed));
    outcome.saved(Some(passed));
    if attempt.action.attack.is_none()
        && attempt.action.dc.or(attempt.values.dc).is_none()
        && test.certain.is_none()
        && adjustments.ruling.is_none()
    {
        outcome.verdict = Verdict::Rolled;
    }
    passed
}

fn after_save(attempt: &Attempt, evasion: &[Applied], passed: bool, amount: u32) -> u32 {
    let sheltered = attempt.adjustments.protected.is_some_and(|protection| protection.whole);
    let evades = evasion.iter().any(|applied| matches!(applied.modifier, Modifier::NoDamageOnPass(_)) == passed);
    match (passed, attempt.action.on_save) {
        (false, _) if evades => amount / 2,
        (false, _) | (true, OnSave::Full) => amount,
        (true, OnSave::Half) if !evades && !sheltered => amount / 2,
        (true, _) => 0,
    }
}

fn endures(modifier: &Modifier) -> bool {
    matches!(modifier, Modifier::Endure { .. })
}
