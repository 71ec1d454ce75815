//! Playing an amendment, carrying it over to the casts that came after, and recording them all.

use itertools::Itertools;

use crate::{
    app::{Answer, Session},
    engine::{Amendment, Cast, Move, Ruling, TargetResult},
    lists::Sorting,
    model::{Cause, Refusal, StepId, Viewer},
    store::Reverse,
    view::cards::{amend, result},
};

/// How far back in a turn a typed reaction looks for its roll.
const STEPS_TO_ANSWER: u32 = 6;
const MISS: Amendment = Amendment::Rule(Ruling::Pass);

/// Amends one result. A reaction that lasts also holds for the blows that have been struck since.
pub(crate) async fn play_reaction(
    session: &mut Session,
    was: Cast,
    at: usize,
    amendment: Amendment,
    note: &str,
) -> Answer {
    let is_a_reaction = matches!(amendment, Amendment::React { .. });
    let cast = amended(session, &was, &[at], amendment)?;
    let result = cast.resolution().map(|done| &done.results[at]).filter(|_| is_a_reaction);
    let lasting =
        result.and_then(|it| it.adjustments.answers.last().filter(|own| own.by == it.target.id && own.lasts()));
    let mut later = Vec::new();
    if let Some(answer) = lasting {
        for old in latest_casts(session).await?.into_iter().in_order_of(|it| it.id) {
            let Some(first) = old.first_covered_by(session.fight(), answer, cast.id) else { continue };
            later.push((amended(session, &old, &[first], Amendment::StillHolds(answer.clone()))?, old));
        }
    }
    later.extend(take_back_what_needed_the_hold(session, &was, &cast, at).await?);
    record_amended(session, was, cast, &[at], note, &later)
}

/// If an amendment has undone a hold, a later blow that needed it misses. Returns that cast, as it is and as it was.
async fn take_back_what_needed_the_hold(
    session: &mut Session,
    was: &Cast,
    now: &Cast,
    at: usize,
) -> Answer<Option<(Cast, Cast)>> {
    let seizes = |cast: &Cast| {
        let result = cast.resolution()?.results.get(at).filter(|it| it.action(cast).escape.is_some())?;
        result.outcome.as_ref().filter(|it| it.takes_hold).map(|_| (result.actor.clone(), result.target.id))
    };
    let Some((holder, held)) = seizes(was).filter(|_| seizes(now).is_none()) else { return Ok(None) };
    let casts = latest_casts(session).await?;
    let needed_it = |later: Cast| {
        let landed = later.resolution()?.results.iter().position(|it| {
            let has_landed = it.outcome.as_ref().is_some_and(|it| it.takes_hold);
            it.actor == holder && it.target.id == held && has_landed && it.action(&later).needs_a_hold()
        })?;
        let can_miss = later.check_amendment(session.fight(), landed, &MISS).is_ok();
        (later.id > now.id && can_miss).then_some((later, landed))
    };
    let Some((old, landed)) = casts.into_iter().find_map(needed_it) else { return Ok(None) };
    let new = amended(session, &old, &[landed], MISS)?;
    // Taking that blow back restores the hold that it ended.
    let restored = session.fight().get(held)?.conditions.iter().filter(|it| it.cause == Cause::Cast(now.id));
    if let Some(hold) = restored.filter(|it| it.escape.is_some()).map(|it| it.condition.clone()).next() {
        session.play(Move::RemoveCondition { who: vec![held], condition: Some(hold) })?;
    }
    Ok(Some((new, old)))
}

pub(crate) fn play_amendment(
    session: &mut Session,
    was: Cast,
    results: &[usize],
    amendment: Amendment,
    note: &str,
) -> Answer {
    let cast = amended(session, &was, results, amendment)?;
    record_amended(session, was, cast, results, note, &[])
}

fn amended(session: &mut Session, cast: &Cast, results: &[usize], amendment: Amendment) -> Result<Cast, Refusal> {
    session.play_cast(Move::Amend { cast: Box::new(cast.clone()), results: results.to_vec(), amendment })
}

/// `later` holds the other casts that changed with it, each as it is and as it was.
pub(crate) fn record_amended(
    session: &mut Session,
    was: Cast,
    cast: Cast,
    results: &[usize],
    note: &str,
    later: &[(Cast, Cast)],
) -> Answer {
    fn pairs<'a>(now: &'a Cast, then: &'a Cast) -> impl Iterator<Item = (&'a TargetResult, &'a TargetResult)> {
        now.resolution().into_iter().zip(then.resolution()).flat_map(|(a, b)| a.results.iter().zip(&b.results))
    }
    let changed = pairs(&cast, &was).positions(|(now, then)| now != then).collect_vec();
    session
        .named
        .extend(cast.resolution().iter().flat_map(|done| results.iter().map(|at| done.results[*at].target.id)));
    session.casts.push((cast.clone(), Some(was)));
    session.casts.extend(later.iter().map(|(now, then)| (now.clone(), Some(then.clone()))));
    session.record(|perspective, events| {
        let mut card = amend::amended(perspective, &cast, &changed, note);
        for (now, then) in later.iter().filter(|(now, _)| result::concerns(perspective, now)) {
            let turned = pairs(now, then).positions(|(now, then)| now.verdict() != then.verdict()).collect_vec();
            if !turned.is_empty() {
                let title = format!("It changes this too: {}", result::card(perspective, now).title);
                card = card.line(title).lines(amend::amended(perspective, now, &turned, note).lines);
            }
        }
        result::amend_button(perspective, card.lines(perspective.news(events)), &cast)
    })
}

/// The latest casts that still stand, latest first.
pub(crate) async fn latest_casts(session: &mut Session) -> Answer<Vec<Cast>> {
    let (fight, mut ids) = (session.fight().id, Vec::new());
    for step in session.store.latest(fight, StepId(0), STEPS_TO_ANSWER, Viewer::Gm).await? {
        let Reverse::V1 { casts, .. } = session.store.reverse(fight, step.id).await?;
        ids.extend(casts.into_iter().rev().map(|(id, _)| id));
        if step.summary.next {
            break;
        }
    }
    let mut casts = Vec::new();
    for id in ids.into_iter().unique().filter(|id| id.0 > session.fight().scene.epoch).collect_vec() {
        casts.extend(session.store.card::<Cast>(fight, id.0).await?.filter(|cast| cast.amendable().is_ok()));
    }
    Ok(casts)
}
