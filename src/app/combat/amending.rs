//! Playing an amendment, carrying it over to the casts that came after, and recording them all.

use itertools::Itertools;

use crate::{
    app::{Answer, Session},
    engine::{Amendment, Cast, Move, TargetResult},
    lists::{Lean, Sorting},
    model::{Refusal, StepId, Viewer},
    store::{Reverse, StepSummary},
    view::{
        Press,
        cards::casts::{amend, result},
    },
};

/// How far back in a turn a typed reaction looks for its roll.
const STEPS_TO_ANSWER: u32 = 6;

/// Amends one result. That may change the blows since: those that a lasting reaction covers, or that needed a hold.
pub(crate) async fn play_reaction(
    session: &mut Session,
    was: Cast,
    at: usize,
    amendment: Amendment,
    note: &str,
) -> Answer {
    let is_a_reaction = matches!(amendment, Amendment::React { .. });
    let since = casts_since(session, &was).await?;
    let played = session.play(Move::Amend {
        cast: Box::new(was.clone()),
        results: vec![at],
        amendment,
        later: since.clone(),
    })?;
    let (mut cast, mut later) = (*played.cast.ok_or(Refusal::Gone)?, played.later);
    if is_a_reaction {
        super::autopilot::counter_answers(session, &mut cast);
    }
    let result = cast.resolution().map(|done| &done.results[at]).filter(|_| is_a_reaction);
    let lasting =
        result.and_then(|it| it.adjustments.answers.last().filter(|own| own.by == it.target.id && own.lasts()));
    for other in &mut later {
        if let Some((answer, first)) =
            lasting.and_then(|it| Some((it, other.first_covered_by(session.fight(), it, cast.id)?)))
        {
            *other = amended(session, other, &[first], Amendment::StillHolds(answer.clone()))?;
        }
    }
    let changed = changed_casts(later, since);
    record_amended(session, was, cast, &[at], note, &changed)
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
    session.play_cast(Move::Amend {
        cast: Box::new(cast.clone()),
        results: results.to_vec(),
        amendment,
        later: Vec::new(),
    })
}

/// Those that differ, each as it is and as it was.
pub(crate) fn changed_casts(now: Vec<Cast>, then: Vec<Cast>) -> Vec<(Cast, Cast)> {
    now.into_iter().zip(then).filter(|(now, then)| now != then).gather()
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
    let changed = pairs(&cast, &was).positions(|(now, then)| now != then).gather();
    session
        .named
        .extend(cast.resolution().iter().flat_map(|done| results.iter().map(|at| done.results[*at].target.id)));
    session.casts.push((cast.clone(), Some(was)));
    session.casts.extend(later.iter().map(|(now, then)| (now.clone(), Some(then.clone()))));
    // The table must be able to learn what a hidden creature has done to a result that it saw.
    let is_news = session.is_private()
        && cast.resolution().is_some_and(|done| changed.iter().any(|at| done.results[*at].is_public()));
    session.record(|perspective, events| {
        let mut card = amend::amended(perspective, &cast, &changed, note);
        for (now, then) in later.iter().filter(|(now, _)| result::concerns(perspective, now)) {
            let differs = |(now, then): (&TargetResult, &TargetResult)| {
                now.verdict() != then.verdict() || now.events != then.events
            };
            let turned = pairs(now, then).positions(differs).gather();
            if !turned.is_empty() {
                let title = format!("It changes this too: {}", result::card(perspective, now).title);
                card = card.line(title).lines(amend::amended(perspective, now, &turned, note).lines);
            }
        }
        result::amend_button(perspective, card.lines(perspective.news(events)), &cast).button_if(
            is_news,
            "Show the table",
            Press::Show(cast.id),
        )
    })
}

/// The recent casts that came after one, in order.
pub(crate) async fn casts_since(session: &mut Session, cast: &Cast) -> Answer<Vec<Cast>> {
    let recent = recent_casts(session, |_| false).await?;
    Ok(recent.into_iter().filter(|it| it.id > cast.id && it.amendable().is_ok()).in_order_of(|it| it.id).collect())
}

/// This turn's latest casts, latest first.
pub(crate) async fn latest_casts(session: &mut Session) -> Answer<Vec<Cast>> {
    recent_casts(session, |step| step.next).await
}

/// The same, as far back as a step that `is_last`.
async fn recent_casts(session: &mut Session, is_last: fn(&StepSummary) -> bool) -> Answer<Vec<Cast>> {
    let (fight, mut ids) = (session.fight().id, Vec::new());
    for step in session.store.latest(fight, StepId(0), STEPS_TO_ANSWER, Viewer::Gm).await? {
        let Reverse::V1 { casts, .. } = session.store.reverse(fight, step.id).await?;
        ids.extend(casts.into_iter().rev().map(|(id, _)| id));
        if is_last(&step.summary) {
            break;
        }
    }
    let mut casts = Vec::new();
    for id in ids.into_iter().unique().filter(|id| id.0 > session.fight().scene.epoch).gather() {
        casts.extend(session.store.card::<Cast>(fight, id.0).await?);
    }
    Ok(casts)
}
