//! When the bot plays on by itself, after it has stopped for the players.

use itertools::Itertools;

use super::{
    amending::latest_casts,
    autopilot::{is_on, play_on},
};
use crate::{
    app::{Answer, Reply, Session, session::record::TurnIs},
    autopilot::would_strike,
    engine::{Cast, Targeting},
    lists::Lean,
    model::{CastId, Fight, Viewer},
    view::{
        Press,
        cards::{autopilot::waiting, casts::result},
    },
};

/// Plays on after a reply, if that gave the last of the rolls that the bot had stopped for.
pub(crate) fn after_rolls(session: &mut Session, reply: Reply) -> Answer {
    match session.before.as_deref().is_some_and(asks_of_people) && can_go_on(session) {
        true => play_on_after(session, reply),
        false => Ok(reply),
    }
}

/// A cast's id, if it is an opportunity attack of this turn, which the bot may have stopped for.
pub(crate) fn awaited(fight: &Fight, cast: &Cast) -> Option<CastId> {
    let mut results = cast.resolution().into_iter().flat_map(|done| &done.results);
    (results.any(|it| it.adjustments.opportunity) && fight.end_of_turn_with(cast.id).is_none()).then_some(cast.id)
}

/// Plays on after the reply about such an attack, once no card of one asks for more. A smite or a stun must come
/// before the blows of the one who left.
pub(crate) async fn after_opportunity(session: &mut Session, reply: Reply, attack: Option<CastId>) -> Answer {
    if attack.is_none() || !can_go_on(session) {
        return Ok(reply);
    }
    let (casts, perspective) = (latest_casts(session).await?, session.perspective(false));
    let others = casts.iter().filter(|it| awaited(session.fight(), it).is_some_and(|id| Some(id) != attack));
    let cards = others.map(|cast| result::card(perspective, cast)).chain(reply.card().cloned());
    let offered = cards.flat_map(|card| card.buttons).map(|button| button.press).gather();
    let has_yet_to_act = session.fight().each_acting(Viewer::Table).any(|c| !c.turn.played && c.can_take_turn());
    if offered.iter().any(|it| matches!(it, Press::Enter(..))) {
        Ok(reply)
    } else if has_yet_to_act && offered.iter().any(|it| matches!(it, Press::Answer(..))) {
        Ok(reply.followed_by(Some(waiting(perspective, "The bot waits, in case anyone adds to a blow."))))
    } else {
        play_on_after(session, reply)
    }
}

/// Whether it has stopped in the middle of a turn for an opportunity attack.
pub(crate) fn is_paused(fight: &Fight) -> bool {
    fight.each_acting(Viewer::Table).any(|c| c.turn.is_paused()) && asks_of_people(fight)
}

/// Whether it has played the whole of a turn, and stopped before ending it.
pub(crate) fn has_stopped_short(fight: &Fight) -> bool {
    fight.outcome().is_none() && fight.each_acting(Viewer::Table).map(|c| c.turn.played).all_equal_value() == Ok(true)
}

fn asks_of_people(fight: &Fight) -> bool {
    let mut opportunities = Targeting { fight }.open_opportunities();
    !fight.scene.waiting_saves.is_empty()
        || fight.all().any(|c| !c.owed.is_empty())
        || opportunities.any(|(attacker, leaver)| !attacker.runs_itself() && would_strike(attacker, leaver))
}

/// Whether the turn is the bot's, and it has nothing more to wait for.
pub(crate) fn can_go_on(session: &Session) -> bool {
    let fight = session.fight();
    let members = fight.scene.order.now().into_iter().flat_map(|turn| &turn.members);
    let mut members = members.filter_map(|id| fight.find(*id)).filter(|c| !c.hidden);
    members.any(|c| c.turn.played || c.turn.walked || is_on(session) && c.runs_itself() && !c.is_dead())
        && !asks_of_people(fight)
}

fn play_on_after(session: &mut Session, mut reply: Reply) -> Answer {
    session.begin_another_step();
    let played = play_on(session, TurnIs::Played)?.map_or_else(|| session.record_turn_if_new(), |it| Ok(Some(it)))?;
    reply.more.extend(played.into_iter().flat_map(Reply::into_cards));
    Ok(reply)
}
