//! The results that a table rolls with its own dice.

use itertools::Itertools;

use super::{amending::record_amended, resuming};
use crate::{
    app::{Answer, Session, presses::Input},
    dice::Expr,
    engine::{Cast, Entered, Move, TargetResult, points},
    lists::Lean,
    model::CastId,
    refuse,
    view::{MENU_OPTIONS, Press, TableRoll, cards::casts::entering},
};

/// A result, or a page of saves, that the table rolled with its own dice.
pub(crate) async fn enter(session: &mut Session, id: CastId, first: usize, entry: TableRoll, input: &Input) -> Answer {
    let was = session.cast(id).await?;
    let waiting = was.unentered(first).gather();
    let Some((_, result)) = waiting.first().filter(|(at, _)| *at == first) else {
        refuse!("That result has been entered already. /undo takes it back.")
    };
    let action = result.action(&was);
    if !is_own_to_enter(session, &was, &waiting) {
        session.need_gm("enter someone else's result")?;
    }
    let entry = match entry {
        TableRoll::Saved(saved) => {
            TableRoll::Saved(input.picked().iter().fold(saved, |saved, at| saved | 1u32.checked_shl(*at).unwrap_or(0)))
        }
        attack => attack,
    };
    let earlier =
        was.resolution().into_iter().flat_map(|done| &done.results).find_map(|it| it.adjustments.entered?.amount);
    let fixed =
        [&action.damage, &action.heal, &action.temp].into_iter().flatten().next().and_then(Expr::constant).map(points);
    let amount = match input.field("total").map(|text| text.parse::<u16>().map_err(|_| text)) {
        Some(Ok(total)) => Some(total.into()),
        Some(Err(text)) => refuse!("“{text}” is not a total. Press the button again, and type one such as 11."),
        None if entry == TableRoll::Miss || !action.has_rolled_amount() => fixed,
        None if action.attack.is_none() && earlier.is_some() => earlier,
        None => return Ok(entering::form(Press::Enter(id, first, entry), action).into()),
    };
    let entries = match entry {
        TableRoll::Hit | TableRoll::Miss => vec![(first, Entered { lands: entry == TableRoll::Hit, amount })],
        // Each dart has a roll of its own.
        TableRoll::Saved(_) if action.darts.is_some() => vec![(first, Entered { lands: true, amount })],
        TableRoll::Saved(saved) => {
            let page = waiting.iter().map(|(at, _)| *at).take_while(|at| at - first < MENU_OPTIONS);
            page.map(|at| (at, Entered { lands: saved & (1 << (at - first)) == 0, amount })).gather()
        }
    };
    let results = entries.iter().map(|(at, _)| *at).collect_vec();
    let cast = session.play_cast(Move::Enter { cast: Box::new(was.clone()), entries })?;
    let awaited = resuming::awaited(session.fight(), &cast);
    let reply = record_amended(session, was, cast, &results[..1], "", &[])?;
    resuming::after_opportunity(session, reply, awaited).await
}

/// Whether the user plays whoever acts or, where only saves are to be rolled, all who make them.
fn is_own_to_enter(session: &Session, cast: &Cast, waiting: &[(usize, &TargetResult)]) -> bool {
    let is_own = |id| session.fight().find(id).is_some_and(|c| session.may_play(c));
    let Some((_, next)) = waiting.first() else { return false };
    let action = next.action(cast);
    let is_only_a_save = action.save.is_some() && action.attack.is_none() && !action.has_rolled_amount();
    next.actor.as_ref().is_some_and(|actor| is_own(actor.id))
        || is_only_a_save && waiting.iter().all(|(_, it)| is_own(it.target.id))
}
