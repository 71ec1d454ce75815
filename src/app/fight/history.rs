//! Undo, redo and the log.

use crate::{
    app::{
        Answer, Reply, Request, Session,
        combat::resuming::{has_stopped_short, is_paused},
        maps::board::load_map,
        roster::characters::remember_heroes,
    },
    engine::Cast,
    lists::{Lean, ListMap},
    model::{Change, Refusal, StepId, Viewer},
    refuse,
    store::{Reverse, Step, Write},
    view::{
        Card, Press, Tone,
        cards::{autopilot, casts::result},
        count,
    },
};

/// How many actions the log shows, and the most that one press undoes.
const SHOWN: u32 = 25;
const NOT_YOURS: &str = "That would change what someone else did. Ask the GM.";

pub struct Undo;
pub struct Redo;
pub struct ShowLog;

impl Request for Undo {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_any_fight()?;
        let latest = known_steps(session, StepId(0), 1).await?;
        undo(session, &latest).await
    }
}

impl Request for Redo {
    async fn handle(self, session: &mut Session) -> Answer {
        redo(session, None).await
    }
}

impl Request for ShowLog {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_any_fight()?;
        let (latest, gm) = (known_steps(session, StepId(0), SHOWN).await?, session.is_gm());
        let mut known = latest.iter().map(|action| &action.summary).filter(|summary| !summary.lines(gm).is_empty());
        // The last is given whole, in case its card never arrived.
        let last = known.next().map_or(vec!["Nothing has happened yet.".to_owned()], |last| last.lines(gm).to_vec());
        let earlier = known.rev().map(|summary| format!("• {}", summary.summary(gm)));
        Ok(Card::new("The log, latest last").lines(earlier).lines(last).private(true).into())
    }
}

/// An Undo button: on an older card it lists what else would go, and asks.
pub(crate) async fn undo_from(session: &mut Session, id: StepId, confirmed_to: Option<StepId>) -> Answer {
    if load_step(session, id).await?.undone {
        refuse!("That has already been undone, so nothing changed. /redo brings it back.");
    }
    let actions = known_steps(session, id, SHOWN + 1).await?;
    if actions.len() > SHOWN as usize {
        refuse!("More than {SHOWN} actions have come since. Undo from a later card first.");
    }
    match &actions[..] {
        [latest, _, ..] if confirmed_to != Some(latest.id) => {
            actions.iter().try_for_each(|action| may_reverse(session, action))?;
            let lines = actions.iter().map(|action| format!("• {}", action.summary.summary(session.is_gm())));
            let card = Card::new("Other things have happened since. Undo them all?").lines(lines);
            let label = format!("Undo {}", count(actions.len(), "action"));
            Ok(card.tone(Tone::Asking).private(true).main(label, Press::UndoAll(id, latest.id)).into())
        }
        _ if confirmed_to.is_some() => Ok(undo(session, &actions).await?.replacing()),
        _ => undo(session, &actions).await,
    }
}

async fn undo(session: &mut Session, actions: &[Step]) -> Answer {
    let Some(earliest) = actions.last() else { refuse!("There is nothing to undo.") };
    actions.iter().try_for_each(|action| may_reverse(session, action))?;
    if !session.is_gm() && is_built_on_in_secret(session, actions, earliest.id).await? {
        refuse!("{NOT_YOURS}");
    }
    let restored = reverse_steps(session, actions).await?;
    let card = reversal_card(session, "Undone", actions).button("Redo", Press::Redo(earliest.id));
    Ok(Reply { more: session.aftermath(&card, &restored), ..card.into() })
}

/// A player's log is as long, and their undo goes as far, whatever has been done in secret.
async fn known_steps(session: &mut Session, from: StepId, most: u32) -> Answer<Vec<Step>> {
    let (fight, viewer) = (session.fight().id, session.fight().viewer(session.call.user));
    Ok(session.store.latest(fight, from, most, viewer).await?)
}

/// Whether a later step, which the user doesn't know of, has changed any of what these steps did.
async fn is_built_on_in_secret(session: &mut Session, known: &[Step], earliest: StepId) -> Answer<bool> {
    let (fight, mut secret) = (session.fight().id, Vec::new());
    for step in session.store.latest(fight, earliest, u32::MAX, Viewer::Gm).await? {
        let Reverse::V1 { change, .. } = session.store.reverse(fight, step.id).await?;
        if !known.contains(&step) {
            secret.push(change);
        } else if secret.iter().any(|later| later.overlaps(&change, session.fight())) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(crate) async fn redo(session: &mut Session, wanted: Option<StepId>) -> Answer {
    session.need_any_fight()?;
    let first = session.store.first_undone(session.fight().id).await?;
    let is_known = |Step { summary, .. }: &Step| summary.by == session.call.user || !summary.public.is_empty();
    let Some(action) = first.filter(|step| session.is_gm() || is_known(step)) else {
        refuse!("There is nothing to redo: a new action drops whatever was undone.")
    };
    if wanted.is_some_and(|wanted| wanted != action.id) {
        refuse!("That is not the next thing to redo, so nothing changed. /redo takes them in order.");
    }
    may_reverse(session, &action)?;
    bring_back(session, action).await
}

pub(crate) async fn bring_back(session: &mut Session, action: Step) -> Answer {
    let actions = [action];
    let mut restored = reverse_steps(session, &actions).await?;
    let [Step { id, summary, .. }] = &actions;
    // Turns that the bot played come back on one card, as they came.
    let card = if summary.next && restored.len() > 1 {
        let perspective = session.perspective(false);
        let seen = restored.iter().filter(|cast| result::concerns(perspective, cast)).gather();
        let card = autopilot::reactions(perspective, Card::new("Redone").lines(summary.public.clone()), &seen);
        restored.retain(|cast| !result::card(perspective, cast).pings.is_empty());
        card
    } else {
        reversal_card(session, "Redone", &actions)
    };
    let is_paused = is_paused(session.fight()) || has_stopped_short(session.fight());
    let card = if is_paused { autopilot::ask_for_opportunities(session.perspective(false), card) } else { card };
    let card = card.button("Undo", Press::Undo(*id));
    let mut more = session.aftermath(&card, &restored);
    more.retain(|card| !is_paused || card.tone != Tone::Turn);
    Ok(Reply { more, ..card.into() })
}

/// The GM button.
pub(crate) async fn details(session: &mut Session, id: StepId) -> Answer {
    session.need_gm("see that")?;
    let Step { summary, undone, .. } = load_step(session, id).await?;
    let title = if undone { "For the GM (since undone)" } else { "For the GM" };
    let more = if undone { Vec::new() } else { session.hidden_turn_cards(&summary.hidden_turns) };
    Ok(Reply { more, ..Card::new(title).lines(summary.lines(true).to_vec()).private(true).into() })
}

async fn load_step(session: &mut Session, id: StepId) -> Answer<Step> {
    match session.store.action(session.fight().id, id).await? {
        Some(action) => Ok(action),
        None => refuse!("That action has been undone, or is too old. /fight log shows what stands."),
    }
}

fn may_reverse(session: &Session, Step { summary, .. }: &Step) -> Result<(), Refusal> {
    match summary {
        _ if session.is_gm() => Ok(()),
        _ if summary.by != session.call.user => refuse!("{NOT_YOURS}"),
        _ if summary.rolled && !session.fight().scene.ended => {
            refuse!("Dice were rolled for that, so only the GM can undo or redo it. Ask them.")
        }
        _ => Ok(()),
    }
}

/// Reverses each action in turn, leaving in its place what reverses that. Returns the casts that came back.
async fn reverse_steps(session: &mut Session, actions: &[Step]) -> Answer<Vec<Cast>> {
    let mut rows = ListMap::new();
    for action in actions {
        let Reverse::V1 { change, casts } = session.store.reverse(session.fight().id, action.id).await?;
        let from = session.fight().clone();
        change.apply(session.engine.without_rules());
        if from.scene.ended && !session.fight().scene.ended && from.scene.epoch == session.fight().scene.epoch {
            session.engine.without_rules().dismiss_guests(from.scene.ended_at);
        }
        let mut replaced = Vec::new();
        for (id, cast) in casts {
            session.writes.push(Write::card(id.0, cast.as_ref())?);
            let was = match rows.insert(id, cast) {
                Some(was) => was,
                None => session.store.card(from.id, id.0).await?,
            };
            replaced.push((id, was));
        }
        let reverse = Reverse::V1 { change: Change::between(session.fight(), &from), casts: replaced };
        session.writes.push(Write::Flip(action.id, Box::new(reverse)));
    }
    load_map(session).await?;
    remember_heroes(session)?;
    let private = actions.iter().any(|action| action.summary.public.is_empty());
    Ok(rows.into_values().flatten().filter(|_| !private).gather())
}

fn reversal_card(session: &Session, title: &str, actions: &[Step]) -> Card {
    let private = actions.iter().all(|action| action.summary.public.is_empty());
    let summaries = actions.iter().map(|action| action.summary.summary(private && session.is_gm()));
    Card::new(title).lines(summaries.filter(|summary| !summary.is_empty()).gather()).private(private)
}
