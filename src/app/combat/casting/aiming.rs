//! A cast from its aim card to its release. Every press is checked against the fight as it is then.

use itertools::Itertools;

use crate::{
    aim::{Aim, Crowd},
    app::{
        Answer, Reply, Session,
        maps::placing::{offer_places, places_for_gm, start_placing},
    },
    engine::{Aiming, Authority, Cast, Move, SheetMove, Stage, TargetChoices, Targets},
    grid,
    lists::Lean,
    model::{CastId, CombatantId, FeatureId, Refusal, Viewer},
    refuse,
    store::Write,
    view::{
        Card, MENU_OPTIONS, Perspective,
        cards::casts::aim::{self, Advice},
        wording::refusal,
    },
};

/// It bounds the row of a card that is changed again and again.
const MOST_OFFERS: usize = 200;

/// A change to an aim card, made from one of its menus.
pub(crate) enum AimChange {
    Targets { page: u8, picked: Vec<CombatantId> },
    Page(u8),
    Slot(Option<u8>),
    Protect(Vec<CombatantId>),
}

/// Casts at once if the targets are legal, and otherwise offers aims.
pub(crate) fn take_aim(session: &mut Session, aiming: Aiming, typed: Option<grid::TypedAim>) -> Answer {
    let cast = session.play_cast(Move::Use(Box::new(aiming)))?;
    match cast.aiming() {
        None => record_use(session, cast),
        Some(_) if session.engine.targeting().placer(&cast).is_some() => start_placing(session, cast, typed),
        Some(_) => show_aims(session, cast, 0, None),
    }
}

/// An aim button. With `anyway`, the GM waives the count and the rule.
pub(crate) async fn choose_aim(session: &mut Session, id: CastId, offer: usize, anyway: bool) -> Answer {
    if anyway {
        session.need_gm("allow an aim that the rule forbids")?;
    }
    let (cast, aiming) = own_aim(session, id).await?;
    if session.engine.targeting().placer(&cast).is_some() {
        return offer_places(session, cast, Some("A map has been attached since. Choose again.")).map(Reply::replacing);
    }
    let promised = aiming.offers.get(offer).ok_or(Refusal::Gone)?.clone();
    let targets = promised.targets();
    complete_aim(session, cast, if anyway { Targets::Anyway(promised) } else { Targets::Creatures(promised) }, targets)
}

/// Casts what a button promised or, if the fight has moved on, draws the card again.
pub(crate) fn complete_aim(session: &mut Session, cast: Cast, at: Targets, promised: Vec<CombatantId>) -> Answer {
    let reply = match session.play_cast(Move::Aim { cast: Box::new(cast.clone()), at }) {
        Err(stale @ Refusal::StaleAim) => show_aims(session, cast, 0, Some(&stale.to_string())),
        resolved => {
            session.named.extend(promised);
            record_use(session, resolved?)
        }
    };
    reply.map(Reply::replacing)
}

pub(crate) async fn adjust_aim(session: &mut Session, id: CastId, adjustment: AimChange) -> Answer {
    let (mut cast, mut aiming) = own_aim(session, id).await?;
    let mut shown = 0;
    match adjustment {
        AimChange::Targets { page, picked } => {
            let crowd = crowd_for(session, &cast, aiming.private);
            let listed = crowd.candidates().skip(usize::from(page) * MENU_OPTIONS).take(MENU_OPTIONS).gather();
            aiming.named.retain(|id| listed.iter().all(|candidate| candidate.id != *id));
            aiming.named.extend(picked);
            shown = page;
            if session.engine.game().caster_may_add_targets(&cast.action) {
                cast = prepare_again(session, &cast, &aiming)?;
            }
        }
        AimChange::Page(page) => shown = page,
        AimChange::Protect(picked) => aiming.intent.protect = Some(picked),
        AimChange::Slot(slot) => {
            aiming.intent.slot = slot.or(aiming.intent.slot);
            cast = prepare_again(session, &cast, &aiming)?;
        }
    }
    cast.stage = Stage::Aiming(Box::new(aiming));
    session.engine.targeting().check_protection(&cast)?;
    show_aims(session, cast, shown, None).map(Reply::replacing)
}

/// The same cast, worked out anew from what its card now holds.
fn prepare_again(session: &mut Session, cast: &Cast, aiming: &Aiming) -> Result<Cast, Refusal> {
    let by = Authority { user: cast.by, overrules: session.fight().is_gm(cast.by) };
    Ok(Cast { id: cast.id, ..session.engine.preview(by, aiming.clone())? })
}

pub(crate) async fn cancel_aim(session: &mut Session, id: CastId) -> Answer {
    let (cast, aiming) = own_aim(session, id).await?;
    let card = Card::default().line(format!("{} was not cast.", cast.action.name)).private(aiming.private);
    session.writes.push(Write::card(id.0, Some(&Cast { stage: Stage::Cancelled, ..cast }))?);
    Ok(Reply::from(card).replacing())
}

/// The aims that the table sees, with the odds that it doesn't.
pub(crate) async fn aim_for_gm(session: &mut Session, id: CastId) -> Answer {
    session.need_gm("see the full odds")?;
    let (cast, mut aiming) = own_aim(session, id).await?;
    if session.engine.targeting().placer(&cast).is_some() {
        return places_for_gm(session, &cast, aiming);
    }
    let public = session.engine.targeting().target_choices(&cast, session.perspective(aiming.private).viewer, true);
    let mut advice = advise(session, &cast, &mut aiming, &public, 0)?;
    let perspective = Perspective { fight: session.fight(), viewer: Viewer::Gm };
    let target_choices = session.engine.targeting().target_choices(&cast, Viewer::Gm, true);
    advice.aim_odds = advice
        .offers
        .iter()
        .map(|(_, aim)| session.engine.targeting().aim_odds(&cast, &target_choices, &aim.targets()))
        .collect();
    Ok(aim::explain(perspective, &cast, &aiming, &target_choices, &advice).private(true).into())
}

/// A cast that is still being aimed, with its count as things stand.
pub(crate) async fn open_aim(session: &mut Session, id: CastId) -> Answer<(Cast, Aiming)> {
    let mut cast = session.cast(id).await?;
    let aiming = match &cast.stage {
        Stage::Aiming(aiming) => (**aiming).clone(),
        Stage::Resolved(_) => refuse!("That card has been cast already, so nothing changed. Use /cast again."),
        Stage::Cancelled => refuse!("That cast was cancelled. Use /cast again."),
    };
    session.engine.tally(&mut cast);
    Ok((cast, aiming))
}

pub(crate) async fn own_aim(session: &mut Session, id: CastId) -> Answer<(Cast, Aiming)> {
    let (cast, aiming) = open_aim(session, id).await?;
    match cast.caster_id() {
        Some(caster) => session.need_own(&[caster])?,
        None => session.need_gm("aim that")?,
    }
    Ok((cast, aiming))
}

fn crowd_for(session: &Session, cast: &Cast, private: bool) -> Crowd {
    session.engine.targeting().target_choices(cast, session.perspective(private).viewer, false).crowd
}

fn show_aims(session: &mut Session, mut cast: Cast, page: u8, note: Option<&str>) -> Answer {
    if session.engine.targeting().placer(&cast).is_some() {
        return offer_places(session, cast, note);
    }
    let Stage::Aiming(mut aiming) = cast.stage.clone() else { return Err(Refusal::Gone.into()) };
    let perspective = session.perspective(aiming.private);
    let target_choices = session.engine.targeting().target_choices(&cast, perspective.viewer, true);
    let mut advice = advise(session, &cast, &mut aiming, &target_choices, page)?;
    advice.warnings.extend(note.map(str::to_owned));
    let card = aim::card(perspective, &cast, &aiming, &target_choices, &advice).private(aiming.private);
    cast.stage = Stage::Aiming(aiming);
    session.writes.push(Write::card(cast.id.0, Some(&cast))?);
    Ok(card.into())
}

/// Finds the aims to offer, and adds them to those that the card has offered before.
pub(crate) fn advise(
    session: &Session,
    cast: &Cast,
    aiming: &mut Aiming,
    target_choices: &TargetChoices,
    page: u8,
) -> Result<Advice, Refusal> {
    let crowd = &target_choices.crowd;
    aiming.named = aiming.named.iter().copied().filter(|id| crowd.holds(*id)).unique().gather();
    let (aims, fault) = session.engine.targeting().legal_aims(cast, target_choices, &aiming.named);
    let named = Aim(vec![aiming.named.clone()]);
    let mut warnings = list_warnings(session, cast, aiming.private)?;
    // What is wrong beyond the count and the groups, the GM can't waive.
    let unwaivable = fault.as_ref().and_then(|_| session.engine.targeting().check_aim(cast, &named, true).err());
    let fault = fault.filter(|_| unwaivable.is_none());
    warnings.extend(unwaivable.map(|why| why.to_string()));
    let aim_odds =
        aims.iter().map(|aim| session.engine.targeting().aim_odds(cast, target_choices, &aim.targets())).collect();
    let mut place = |aim: &Aim| enrol(&mut aiming.offers, aim);
    let offers = aims.into_iter().map(|aim| place(&aim).map(|at| (at, aim))).try_collect()?;
    let fault = fault.map(|fault| place(&named).map(|at| (fault, at))).transpose()?;
    Ok(Advice { offers, aim_odds, fault, warnings, protection: session.engine.targeting().protection(cast), page })
}

/// What stands in a caster's way. It stops a player, and makes the GM confirm.
pub(crate) fn list_warnings(session: &Session, cast: &Cast, private: bool) -> Result<Vec<String>, Refusal> {
    let caster = cast.caster_id().and_then(|id| session.fight().find(id));
    let open = caster.is_some_and(|caster| session.perspective(private).knows(caster));
    Ok(session
        .engine
        .targeting()
        .obstacle(cast, session.authority())?
        .iter()
        .map(|obstacle| refusal::overruled(obstacle, open))
        .collect())
}

fn record_use(session: &mut Session, cast: Cast) -> Answer {
    session.named.extend(cast.caster_id());
    let is_improvised =
        cast.action.area.as_ref().is_some_and(|it| cast.action.name == super::improvised_name(it.shape));
    if let Some(caster) = cast.caster_id().filter(|_| cast.action.is_spell() && !is_improvised) {
        learn_spell(session, caster, &cast.action.name)?;
    }
    let is_in_vain = session.fight().between_fights && (cast.action.concentration || cast.action.form.is_some());
    let warning =
        is_in_vain.then(|| "This ends when you join a fight. To have it there, use it after /join.".to_owned());
    session.record_cast_with(cast, |_| Vec::from_iter(warning.clone()))
}

/// A hero's spells come to their turn card's menu by being cast.
pub(crate) fn learn_spell(session: &mut Session, caster: CombatantId, name: &String) -> Result<(), Refusal> {
    let known = session.fight().get(caster)?;
    let is_reaction = known.effect_table().feature(FeatureId::of(name)).is_some_and(|it| it.spell);
    if (known.player.is_some() || known.is_hero() || is_reaction)
        && known.sheet.beneath.is_none()
        && !known.sheet.spells.contains(name)
        && known.sheet.action(name).is_none()
    {
        session.change_sheet(caster, SheetMove::NoteSpell(name.clone()))?;
    }
    Ok(())
}

/// An offer's place among all that a card has made. They only grow, so a button always means what its label said.
pub(crate) fn enrol<T: Clone + PartialEq>(offers: &mut Vec<T>, offer: &T) -> Result<usize, Refusal> {
    match offers.iter().position(|made| made == offer) {
        Some(at) => Ok(at),
        None if offers.len() >= MOST_OFFERS => refuse!("This card has been changed too often. Use /cast again."),
        None => {
            offers.push(offer.clone());
            Ok(offers.len() - 1)
        }
    }
}
