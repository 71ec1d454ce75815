//! A spell in one caster's hands: its DC, its metamagic, and whom it can be aimed at.

use super::{
    USUAL_DC,
    attempt::attack,
    keywords::{Class, ClassLevel},
    turning,
};
use crate::{
    dice::{DiceError, Expr},
    engine::{CastValues, RollContext, Targeting},
    games::{GameRefusal, Situation, Stat, StatName, Tag, classic::Riders},
    model::{Action, Assumption, Combatant, Fight, Refusal, Shape, Sheet},
};

pub fn apply_caster(action: &mut Action, caster: Option<&Combatant>, values: &mut CastValues) -> Result<(), Refusal> {
    let sheet = caster.map(|caster| &caster.sheet);
    action.level = sheet.and_then(|sheet| level_for(action, sheet)).or(action.level);
    apply_metamagic(action, values)?;
    Riders::of(action, values.level)?.work_in(action);
    if action.tagged(Tag::TurnsUndead) {
        turning::prepare(action, caster, values)?;
    }
    let modifier = sheet.and_then(|sheet| sheet.traits.number(StatName::Modifier));
    if let (None, Some(level), Some(modifier)) = (values.dc, action.level, modifier) {
        values.dc = Some(10 + i32::from(level) + modifier);
        values.basis = Some(format!("10+{level}{modifier:+}"));
    }
    values.dc = values.dc.or(sheet.and_then(|sheet| sheet.dc));
    if values.dc.is_none() && action.save.is_some() && !action.tagged(Tag::Harmless) {
        values.assumed.push(Assumption::Dc(USUAL_DC));
    }
    (values.dc, action.dc) = (values.dc.or(Some(USUAL_DC)), None);
    if action.attack.is_some() && action.to_hit.is_none() {
        let given = sheet.and_then(|sheet| sheet.attack);
        values.assumed.extend(given.is_none().then_some(Assumption::ToHit(0)));
        action.to_hit = given.or(Some(0));
    }
    Ok(())
}

/// The spell's level for the caster's class, where that is not the listed one.
fn level_for(action: &Action, sheet: &Sheet) -> Option<u8> {
    let own: Class =
        sheet.traits.stats().find_map(|it| if let Stat::CastsAs(class) = it { Some(*class) } else { None })?;
    action.tags.iter().find_map(|tag| match tag {
        Tag::ClassLevel(ClassLevel(level, class)) if *class == own => Some(*level),
        _ => None,
    })
}

fn apply_metamagic(action: &mut Action, values: &CastValues) -> Result<(), Refusal> {
    let mut is_strengthened = false;
    for named in &values.situation {
        let lacks = match named {
            Situation::Empowered | Situation::Maximized => {
                is_strengthened = is_strengthened || strengthen(action, values)?;
                (!is_strengthened).then_some("a spell that rolls dice")
            }
            Situation::Widened => (!widen(action)?).then_some("a burst, an emanation, a line or a spread"),
            Situation::Extended => (!extend(action)?).then_some("a spell with a duration"),
            Situation::Charging
            | Situation::Defensively
            | Situation::FullAttack
            | Situation::SingleAttack
            | Situation::Nonlethal
            | Situation::TwoHanded
            | Situation::PowerAttack(_) => Some("/attack"),
            _ => None,
        };
        lacks.map_or(Ok(()), |what| Err(GameRefusal::OnlyFor(named.clone(), what)))?;
    }
    Ok(())
}

/// Empowers and maximizes every rolled amount, and returns whether there was one.
fn strengthen(action: &mut Action, values: &CastValues) -> Result<bool, DiceError> {
    let tagged = action.tags.iter_mut().filter_map(|tag| match tag {
        Tag::Saps(it) | Tag::Amount(it) | Tag::SaveLeaves(it) | Tag::UndeadTake(it) | Tag::PlantsTake(it) => Some(it),
        _ => None,
    });
    let lasting = action.lasting.as_mut().and_then(|lasting| lasting.damage.as_mut());
    let listed = [&mut action.damage, &mut action.rider, &mut action.heal, &mut action.temp, &mut action.pool];
    let mut found = false;
    for amount in listed.into_iter().flatten().chain(lasting).chain(tagged) {
        let dice = amount.at_level(values.level)?;
        if dice.constant().is_none() {
            let most = maximum(&dice)?;
            *amount = match (values.situated(Situation::Maximized), values.situated(Situation::Empowered)) {
                (true, true) => most.beside(&dice.fraction(1, 2)?)?,
                (true, false) => most,
                (false, _) => dice.fraction(3, 2)?,
            };
            found = true;
        }
    }
    Ok(found)
}

fn maximum(dice: &Expr) -> Result<Expr, DiceError> {
    dice.odds_by_type()?.into_iter().try_fold(Expr::from(0), |so_far, (kind, odds)| {
        let most = Expr::from(odds.max());
        so_far.beside(&kind.map_or(most.clone(), |kind| most.or_type(kind)))
    })
}

fn widen(action: &mut Action) -> Result<bool, DiceError> {
    let can_widen =
        |shape| matches!(shape, Shape::Burst | Shape::Emanation | Shape::Line | Shape::Spread | Shape::Cone);
    let Some(area) = action.area.as_mut().filter(|area| can_widen(area.shape)) else { return Ok(false) };
    area.size.amount = area.size.amount.times(2)?;
    area.height = area.height.map(|height| height.saturating_mul(2));
    Ok(true)
}

fn extend(action: &mut Action) -> Result<bool, DiceError> {
    let mut found = action.rounds.is_some();
    action.rounds = action.rounds.map(|rounds| rounds.saturating_mul(2));
    for tag in &mut action.tags {
        if let Tag::Lasts(lasts) = tag {
            (*lasts, found) = (Expr::times(lasts, 2)?, true);
        }
    }
    Ok(found)
}

/// A spell that picks its targets needs each to be seen or touched, and a helpful one needs it to be of its kind.
pub fn check_aim(fight: &Fight, action: &Action, caster: &Combatant, target: &Combatant) -> Result<(), GameRefusal> {
    if action.attack.is_some() || action.area.is_some() && !action.is_chain() {
        return Ok(());
    }
    let context =
        RollContext { action: Some(action), actor: Some(caster), target: Some(target), ..RollContext::plain(fight) };
    if action.tagged(Tag::Harmless) && !(action.can_affect(target) && context.action_allows(&action.requires)) {
        return Err(GameRefusal::WrongTarget(action.name.clone(), target.name.clone()));
    }
    let is_unseen = attack::is_blind(caster) || caster.side != target.side && !caster.sees(target);
    let can_touch = || match (Targeting { fight }).sightline(caster, target) {
        _ if caster.id == target.id || action.reach.is_some() => true,
        Some(line) => line.adjacent,
        None => caster.shares_a_group_with(target),
    };
    if is_unseen && !can_touch() {
        return Err(GameRefusal::NeitherSeenNorTouched { caster: caster.name.clone(), target: target.name.clone() });
    }
    Ok(())
}
