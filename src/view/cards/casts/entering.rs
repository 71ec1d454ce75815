//! The buttons and the form by which a table with real dice says what came of a roll.

use crate::{
    engine::{Cast, TargetResult},
    lists::Lean,
    model::Action,
    view::{Card, Choice, Form, FormField, MENU_OPTIONS, Perspective, Press, TableRoll},
};

/// Offers the first results that have not been entered yet: one attack, or as many saves as a menu holds.
pub fn controls(perspective: Perspective, card: Card, cast: &Cast) -> Card {
    let Some((first, result)) = cast.unentered(0).find(|(_, result)| perspective.sees(&result.target)) else {
        return card;
    };
    let (action, enter) = (result.action(cast), |entry| Press::Enter(cast.id, first, entry));
    let dots = if action.has_rolled_amount() { "…" } else { "" };
    match (action.attack, action.save) {
        (Some(_), _) => card
            .lines(what_applies(perspective, cast, first, result))
            .main(format!("Hit on {}{dots}", result.target.name), enter(TableRoll::Hit))
            .button("Miss", enter(TableRoll::Miss)),
        (None, Some(_)) => {
            let waiting = cast
                .unentered(first)
                .take_while(|(at, _)| at - first < MENU_OPTIONS)
                .filter(|(_, it)| perspective.sees(&it.target));
            let choices = waiting.map(|(at, it)| Choice::new((at - first) as u32, it.target.name.to_string())).gather();
            match choices.len() {
                1 => card
                    .main(format!("Fails{dots}"), enter(TableRoll::Saved(0)))
                    .button(format!("Saves{dots}"), enter(TableRoll::Saved(1))),
                // The menu's own mark is one that no choice has.
                _ => card.main(format!("All fail{dots}"), enter(TableRoll::Saved(0))).menu(
                    "Who saved? The rest fail",
                    enter(TableRoll::Saved(1 << MENU_OPTIONS)),
                    choices,
                    true,
                ),
            }
        }
        (None, None) => card.main(format!("Enter the roll{dots}"), enter(TableRoll::Saved(0))),
    }
}

/// What the bot would have added to an attack, since the table has to add it by hand.
fn what_applies(perspective: Perspective, cast: &Cast, at: usize, result: &TargetResult) -> Option<String> {
    let is_open = result.actor.as_ref().is_none_or(|actor| perspective.viewer.knows(actor));
    let roll = cast.attack_roll(perspective.fight, result).filter(|_| is_open).unwrap_or_default();
    let bonuses = roll.on_hit.iter().map(|it| format!("{} on a hit ({})", it.dice, it.label));
    let bonuses = bonuses.map(|it| if it.starts_with('-') { it } else { format!("+{it}") });
    let applied = roll.reasons.iter().map(ToString::to_string).chain(bonuses).joined(", ");
    let count = cast.resolution().map_or(0, |done| done.results.len());
    // A weapon's blows have a line each.
    let which = (count > 1 && result.weapon.is_none()).then(|| format!("Attack {} of {count}", at + 1));
    match (which, applied.is_empty()) {
        (which, true) => which,
        (which, false) => Some(format!("{}: {applied}", which.as_deref().unwrap_or("For the next roll"))),
    }
}

pub fn form(press: Press, action: &Action) -> Form {
    let label =
        if action.damage.is_some() { "The damage, before saves and resistance" } else { "The total that you rolled" };
    Form { title: action.name.clone(), press, fields: vec![FormField::new("total", label, "11").required()] }
}
