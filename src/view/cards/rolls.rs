//! The card of `/roll`.

use crate::{
    dice::{Roll, RollCommand},
    engine::{CastValues, Outcome},
    lists::Lean,
    model::Action,
    view::{Card, wording::spell::dotted},
};

pub fn card(command: &RollCommand, rolls: &[Roll]) -> Card {
    let shown = |roll: &Roll| match roll.total() {
        _ if !command.counts_successes() || !command.dice.types().is_empty() => roll.to_string(),
        1 => format!("{roll} success"),
        _ => format!("{roll} successes"),
    };
    let totals = rolls.iter().map(Roll::total);
    let card = match rolls {
        [roll] => Card::new(shown(roll)),
        // The totals come first, because a long card is cut short.
        _ => Card::new(format!("{} rolls: {}", rolls.len(), totals.clone().joined(", ")))
            .lines(rolls.iter().map(shown))
            .line(format!("Together: {}", totals.clone().sum::<i64>())),
    };
    let against_dc = command
        .dc
        .map(|dc| format!("{} of {} reach DC {dc}.", totals.filter(|total| *total >= dc).count(), rolls.len()));
    card.lines(against_dc).lines(command.notes.iter().cloned()).lines(command.comment.clone())
}

/// A roll in a game's own terms, made for nobody in particular.
pub fn of_game(action: &Action, values: &CastValues, outcome: &Outcome) -> Card {
    let title = dotted([action.name.clone()].into_iter().chain(values.situation.iter().map(ToString::to_string)));
    Card::new(title).line(outcome.working.iter().map(|figure| &figure.0).joined(" "))
}
