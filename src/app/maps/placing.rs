//! Aiming an area on a map: a preview of what was typed, or the best placements.

use itertools::Itertools;

use super::pictures::illustrate;
use crate::{
    app::{
        Answer, Session,
        combat::casting::aiming::{complete_aim, list_warnings, open_aim, own_aim},
    },
    engine::{Aiming, Cast, Landing, OfferedPlacement, Placer, Stage, Targets},
    grid::{self, AimError, At, Compass, Placement, Space, Square, Toward},
    lists::Lean,
    model::{CastId, CombatantId, Refusal, Viewer},
    refuse,
    store::Write,
    view::{
        Card, Perspective,
        cards::casts::{
            aim,
            placing::{self, Offer},
        },
        drawing::Focus,
    },
};

/// Reads `at` and `toward`, if either was given.
pub(crate) fn read_aim(
    session: &mut Session,
    at: Option<&str>,
    toward: Option<&str>,
    height: Option<u32>,
) -> Result<Option<grid::TypedAim>, Refusal> {
    if at.is_none() && toward.is_none() {
        return Ok(None);
    }
    if !session.fight().has_map() {
        refuse!("at: and toward: need a map. Leave them out to aim by groups, or have the GM /map attach one.");
    }
    let origins = at.iter().flat_map(|at| at.split(',')).map(str::trim).filter(|origin| !origin.is_empty());
    let at: Vec<At> = origins.take(201).map(|origin| read_origin(session, origin)).try_collect()?;
    let is_unknown = |square: &Square| !session.fight().shows_point(square.corner(), Viewer::Table);
    let squares = at.iter().filter_map(|at| if let At::Square(square) = at { Some(*square) } else { None });
    match squares.into_iter().find(is_unknown) {
        Some(_) if session.is_gm() => session.in_private = true,
        Some(square) => return Err(Refusal::Unexplored(square)),
        None => {}
    }
    let toward = toward.map(|toward| match toward.parse() {
        Ok(point) if session.fight().named(toward).is_none_or(|c| c.hidden) => Ok(Toward::Compass(point)),
        _ => read_place(session, toward).map(|place| place.map_or_else(Toward::Square, |(_, at)| Toward::Space(at))),
    });
    Ok(Some(grid::TypedAim { at, height, toward: toward.transpose()? }))
}

/// A square, a name, `30 ft north`, or `30 ft north of` a square or a name.
fn read_origin(session: &mut Session, text: &str) -> Result<At, Refusal> {
    let (lead, base) = text.split_once(" of ").map_or((text, None), |(lead, base)| (lead, Some(base)));
    Ok(match (offset(lead), base) {
        (Some((way, feet)), None) => At::Offset(way, feet),
        (Some((way, feet)), Some(base)) => {
            let base = read_place(session, base)?.map_or_else(|square| square, |(_, space)| space.square());
            At::Square(session.engine.targeting().conventions().step_off(base, way, feet))
        }
        (None, _) => read_place(session, text)?.map_or_else(At::Square, |(_, space)| At::Space(space)),
    })
}

/// A combatant or, as the error, a square. `G2` is the square, unless that is somebody's whole name.
pub(crate) fn read_place(session: &mut Session, text: &str) -> Result<Result<(CombatantId, Space), Square>, Refusal> {
    let is_name = session.fight().named(text).is_some_and(|c| session.perspective(true).viewer.sees_combatant(c));
    let on_map = |square: &Square| session.fight().field().is_some_and(|field| square.column <= field.size().columns);
    match (text.trim().parse::<Square>(), session.names().one(text)) {
        (Ok(square), found) if !is_name && (on_map(&square) || found.is_err()) => Ok(Err(square)),
        (_, Err(Refusal::Unknown { near: None, .. })) => {
            refuse!("“{text}” is neither a square, such as C4, nor anyone's name. /map show shows both.")
        }
        (_, found) => {
            let id = session.naming(vec![found?])[0];
            let combatant = session.fight().get(id)?;
            Ok(Ok((id, combatant.space().ok_or_else(|| Refusal::Dead(combatant.name.clone()))?)))
        }
    }
}

/// Shows the placement that was typed, or else searches.
pub(crate) fn start_placing(session: &mut Session, mut cast: Cast, typed: Option<grid::TypedAim>) -> Answer {
    let placer = session.engine.targeting().placer(&cast).ok_or(Refusal::NoMap)?;
    let follows = cast.action.follows_caster() && cast.caster.is_some();
    let typed = typed.or(follows.then(grid::TypedAim::default));
    let placed = typed.map(|aim| placer.place(&aim)).transpose().map_err(misplaced)?;
    if let Stage::Aiming(aiming) = &mut cast.stage {
        aiming.placed = placed;
    }
    offer_places(session, cast, None)
}

pub(crate) fn offer_places(session: &mut Session, mut cast: Cast, note: Option<&str>) -> Answer {
    let mut aiming = cast.aiming().ok_or(Refusal::Gone)?.clone();
    let perspective = session.perspective(aiming.private);
    let offers = list_offers(session, &cast, &mut aiming, perspective.viewer)?;
    let warnings = list_warnings(session, &cast, aiming.private)?.into_iter().chain(note.map(str::to_owned)).gather();
    let card = placing::card(perspective, &cast, &aiming, &offers, &warnings).private(aiming.private);
    illustrate(session, aiming.private, focus(session, &card, &cast, offers.first().map(|first| &first.landing)));
    cast.stage = Stage::Aiming(Box::new(aiming));
    session.writes.push(Write::card(cast.id.0, Some(&cast))?);
    Ok(card.into())
}

/// A placement's button. It hits nobody in sight whom its label didn't promise.
pub(crate) async fn choose_place(session: &mut Session, id: CastId, number: usize) -> Answer {
    let (cast, aiming) = own_aim(session, id).await?;
    let (placement, promised) = find_offer(session, &cast, &aiming, number)?;
    complete_aim(session, cast, Targets::Placed(placement, promised.clone()), promised)
}

/// A private picture of one of a card's placements.
pub(crate) async fn see_place(session: &mut Session, id: CastId, number: usize) -> Answer {
    let (cast, aiming) = open_aim(session, id).await?;
    let (placement, _) = find_offer(session, &cast, &aiming, number)?;
    let perspective = session.perspective(true);
    let landing = need_placer(session, &cast)?.land(placement, perspective.viewer, &aiming.named).map_err(misplaced)?;
    let whom = perspective.names_of(&landing.hits.keys().copied().collect_vec());
    let card = Card::new(aim::title(perspective, &cast)).line(format!("{}: {whom}", landing.placement));
    illustrate(session, true, focus(session, &card, &cast, Some(&landing)));
    Ok(card.private(true).into())
}

/// The table's placements, with the hidden whom they would hit and the odds that the table doesn't see.
pub(crate) fn places_for_gm(session: &Session, cast: &Cast, mut aiming: Aiming) -> Answer {
    let viewer = session.perspective(aiming.private).viewer;
    let public = list_offers(session, cast, &mut aiming, viewer)?;
    let offers =
        public.into_iter().map(|offer| make_offer(session, cast, &mut aiming, offer.landing.placement, Viewer::Gm));
    let offers: Vec<Offer> = offers.try_collect()?;
    let perspective = Perspective { fight: session.fight(), viewer: Viewer::Gm };
    Ok(placing::explain(perspective, cast, &aiming, &offers, &[]).private(true).into())
}

fn list_offers(session: &Session, cast: &Cast, aiming: &mut Aiming, viewer: Viewer) -> Result<Vec<Offer>, Refusal> {
    let placements = match &aiming.placed {
        Some(typed) => vec![typed.clone()],
        None => need_placer(session, cast)?.best(
            &session.engine.targeting().target_choices(cast, viewer, true).crowd,
            viewer,
            &aiming.named,
        ),
    };
    placements.into_iter().map(|placement| make_offer(session, cast, aiming, placement, viewer)).collect()
}

/// Adds a placement to those that the card has offered, and works out its odds.
fn make_offer(
    session: &Session,
    cast: &Cast,
    aiming: &mut Aiming,
    placement: Placement,
    viewer: Viewer,
) -> Result<Offer, Refusal> {
    let landing = need_placer(session, cast)?.land(placement, viewer, &aiming.named).map_err(misplaced)?;
    let targets = landing.hits.keys().copied().collect_vec();
    let map = session.fight().scene.board.as_ref().ok_or(Refusal::NoMap)?.map;
    let number = crate::app::combat::casting::aiming::enrol(
        &mut aiming.places,
        &OfferedPlacement(landing.placement.clone(), targets.clone(), map),
    )?;
    let stage = Stage::Aiming(Box::new(Aiming { sightlines: landing.hits.clone(), ..aiming.clone() }));
    let cast = &Cast { stage, ..cast.clone() };
    let target_choices = session.engine.targeting().target_choices(cast, viewer, true);
    Ok(Offer {
        number,
        aim_odds: session.engine.targeting().aim_odds(cast, &target_choices, &targets),
        landing,
        target_choices,
    })
}

fn find_offer(
    session: &Session,
    cast: &Cast,
    aiming: &Aiming,
    number: usize,
) -> Result<(Placement, Vec<CombatantId>), Refusal> {
    match aiming.places.get(number).cloned().zip(session.fight().scene.board.as_ref()) {
        // Maps and casts share one run of ids, and a card may have been drawn again on a later map.
        Some((OfferedPlacement(placement, promised, map), board)) if board.map <= map.max(cast.id.0) => {
            Ok((placement, promised))
        }
        _ => refuse!("That card is for a map that is no longer attached. Use /cast again."),
    }
}

fn need_placer<'a>(session: &'a Session, cast: &'a Cast) -> Result<Placer<'a>, Refusal> {
    session.engine.targeting().placer(cast).ok_or(Refusal::NoMap)
}

fn focus(session: &Session, card: &Card, cast: &Cast, landing: Option<&Landing>) -> Focus {
    let caster = cast.caster_id().and_then(|id| session.fight().find(id)?.space());
    Focus {
        damage: cast.action.main_damage_type(),
        origins: landing.iter().flat_map(|landing| landing.placement.origins(caster)).gather(),
        title: Some(card.title.clone()),
        hit: landing.iter().flat_map(|landing| landing.hits.keys().copied()).gather(),
        squares: landing.map(|landing| landing.squares.clone()).unwrap_or_default(),
        plane: landing.and_then(|landing| landing.plane),
        whole: false,
    }
}

/// `30 ft north`, or `NE 15`.
pub(super) fn offset(text: &str) -> Option<(Compass, u32)> {
    let words = text.split_whitespace().filter(|word| !matches!(*word, "ft" | "feet" | "to" | "the"));
    // `E4` is a square, and `Wolf 2` is no direction.
    let (numbers, way): (Vec<&str>, Vec<&str>) = words.partition(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let feet: u16 = numbers.into_iter().exactly_one().ok()?.trim_end_matches("ft").parse().ok()?;
    Some((way.join(" ").parse::<Compass>().ok()?, feet.into()))
}

fn misplaced(error: AimError) -> Refusal {
    let (lead, step) = match error {
        AimError::OutOfRange { range: 0, .. } => ("It must start from the caster", "Give toward: alone"),
        AimError::OutOfRange { .. } => ("That is out of range", "Aim nearer, or /move first"),
        AimError::NeedsDirection => ("It can't go there", "Give toward: a compass point, a square or a name"),
        AimError::NeedsOrigin | AimError::NeedsCaster => ("It can't go there", "Give at: a square or a name"),
        _ => ("It can't go there", "Aim elsewhere, or leave out at: and toward: to be offered placements"),
    };
    Refusal::Because(format!("{lead}: {error}. {step}."))
}
