//! The card that ends a fight: how long it took, who dealt and took what, and the experience.

use itertools::Itertools;

use crate::{
    lists::{Lean, Sorting},
    model::Side,
    view::{Card, Perspective, bold, cards::status, count},
};

pub fn card(perspective: Perspective) -> Card {
    let fight = perspective.fight;
    let rounds = Some(fight.scene.order.round)
        .filter(|rounds| *rounds > 0)
        .map(|rounds| format!("It took {}.", count(rounds as usize, "round")));
    let fought = fight
        .seen_by(perspective.viewer)
        .filter(|c| c.tally.dealt > 0 || c.tally.taken > 0 && (perspective.knows(c) || c.is_dead()));
    let kinds = fought.into_group_map_by(|c| (c.side, c.name.split_number().0, perspective.knows(c)));
    let tallies = kinds.into_iter().in_order_of(|((side, ..), all)| (*side, all[0].id)).map(|((.., is_open), all)| {
        let (dealt, taken) = all
            .iter()
            .fold((0u64, 0u64), |sum, c| (sum.0 + u64::from(c.tally.dealt), sum.1 + u64::from(c.tally.taken)));
        // What a standing foe has taken would tell how near it came to dropping.
        let taken =
            if is_open || all.iter().all(|c| c.is_dead()) { format!(", took {taken}") } else { Default::default() };
        format!("{}: dealt {dealt}{taken}", bold(perspective.list(all)))
    });
    status::words(perspective).lines(rounds).lines(tallies).lines(experience(perspective)).lines(what_ends(perspective))
}

/// What a player might expect to have still in the next fight.
fn what_ends(perspective: Perspective) -> Option<String> {
    let heroes = perspective.fight.seen_by(perspective.viewer).filter(|c| c.saved.is_some());
    let held = heroes.flat_map(|c| {
        let shape = c.sheet.beneath.as_ref().map(|beneath| &*beneath.form);
        c.concentration.iter().map(|held| &*held.name).chain(shape).map(|it| format!("{it} ({})", c.name))
    });
    Some(held.joined(", ")).filter(|held| !held.is_empty()).map(|held| format!("These end with the fight: {held}."))
}

/// For the foes that are down, have fled or are otherwise beaten, shared among the heroes.
fn experience(perspective: Perspective) -> Option<String> {
    let defeated = perspective
        .fight
        .seen_by(perspective.viewer)
        .filter(|c| c.side == Side::Foes && !c.conjured && (!c.stands() || perspective.fight.is_won_over(c)));
    let total: u64 = defeated.filter_map(|c| c.sheet.xp).map(u64::from).sum();
    let heroes = perspective.fight.seen_by(perspective.viewer).filter(|c| c.is_hero()).count() as u64;
    let each = total.checked_div(heroes).filter(|_| total > 0)?;
    Some(if heroes == 1 {
        bold(format!("{total} XP"))
    } else {
        format!("{total} XP: {} for {heroes} heroes", bold(format!("{each} each")))
    })
}
