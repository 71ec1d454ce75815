//! The panels, forms and cards of reactions and late rolls.

use super::{entering, result};
use crate::{
    engine::{Amendment, Cast, Ruling},
    lists::Lean,
    model::{CastId, Fight, Participant, effect::Variable},
    view::{
        Button, Card, Choice, Form, FormField, Menu, Perspective, Press, Reaction, RollMode, Tone, WaitingRoll, plain,
    },
};

/// It leaves room for the counters, the page button and the menu.
const MOST_REACTIONS: usize = 15;

/// The buttons for one way to amend a result. A feature that grows with its slot has one for each level that is left.
pub fn buttons(fight: &Fight, cast: &Cast, at: usize, amendment: &Amendment) -> Vec<Button> {
    let reaction = match amendment {
        Amendment::React { by, with } => {
            let Some(feature) = by.and_then(|by| fight.find(by)?.feature(with.id)) else { return Vec::new() };
            let (owner, effect) = (feature.owner, feature.effect);
            let lowest = owner
                .slot_for(effect, *with)
                .filter(|_| effect.costs_slot && effect.depends_on(Variable::Slot) && owner.slots().is_some());
            let higher = lowest.into_iter().flat_map(|lowest| lowest + 1..=9).filter(|level| owner.has_slot(*level));
            let name = |slot| {
                if slot == 0 { feature.title().to_owned() } else { format!("{} (level {slot})", feature.title()) }
            };
            return [0]
                .into_iter()
                .chain(higher)
                .map(|slot| Button::quiet(name(slot), Press::Answer(cast.id, at, owner.id, with.id, slot)))
                .gather();
        }
        Amendment::Halve => Reaction::Halve,
        Amendment::AddToSave(_) => Reaction::AddToSave,
        Amendment::AddToAttack(_) => Reaction::AddToAttack,
        Amendment::Extra(_) => Reaction::Extra,
        Amendment::Rule(Ruling::Fail) => Reaction::Fail,
        Amendment::Rule(_) => Reaction::Pass,
        Amendment::Roll { .. } | Amendment::StillHolds(_) => return Vec::new(),
    };
    vec![Button::quiet(label(reaction), Press::React(cast.id, at, reaction))]
}

pub fn label(reaction: Reaction) -> &'static str {
    match reaction {
        Reaction::Feature(feature) => feature.name(),
        Reaction::Halve => "Halve the damage",
        Reaction::AddToSave => "Add to the save…",
        Reaction::AddToAttack => "Add to the attack roll…",
        Reaction::Extra => "Add damage…",
        Reaction::Pass => "Rule it a pass or a miss",
        Reaction::Fail => "Rule it a failure or a hit",
    }
}

/// `options` are the results that the viewer may amend, each with how.
pub fn panel(
    perspective: Perspective,
    cast: &Cast,
    options: &[(usize, Vec<Button>)],
    chosen: Option<usize>,
    counters: Vec<Button>,
    page: u8,
) -> Card {
    let mut card = Card::new(format!("Amend {}", cast.action.name)).tone(Tone::Asking).private(true);
    let lines = |at: usize| {
        cast.resolution().map_or(Vec::new(), |done| result::lines(perspective, cast, done, &done.results[at]))
    };
    if let Some((at, reactions)) = options.iter().find(|(at, _)| options.len() == 1 || Some(*at) == chosen) {
        card = card.lines(lines(*at));
        card.buttons.extend(reactions.iter().take(MOST_REACTIONS).cloned());
    }
    if options.len() > 1 {
        let choices = options.iter().map(|(at, _)| Choice::new(*at as u32, plain(&lines(*at)[0]))).collect();
        let menu =
            Menu { prompt: "Pick the result to amend".into(), press: Press::PickResult(cast.id), choices, most: 1 };
        card = card.paged(menu, page, |page| Press::Amend(cast.id, page));
    }
    card.buttons.extend(counters);
    card
}

/// The form for a reaction that needs dice.
pub fn form(cast: CastId, at: usize, reaction: Reaction) -> Option<Form> {
    let example = match reaction {
        Reaction::AddToSave | Reaction::AddToAttack => "1d4, 3 or -1d6",
        Reaction::Extra => "2d8 radiant",
        _ => return None,
    };
    let (title, press) = (label(reaction).trim_end_matches('…').to_owned(), Press::React(cast, at, reaction));
    Some(Form { title, press, fields: vec![FormField::new("dice", "Dice or a number", example).required()] })
}

pub fn roll_form(due: WaitingRoll) -> Form {
    let fields =
        vec![FormField::new("bonus", "A bonus to add", "1d4 or 2"), FormField::new("result", "Your own total", "17")];
    Form { title: "Roll the save".into(), press: Press::Roll(due, RollMode::Form), fields }
}

pub fn whose_save(cast: CastId, waiting: &[&Participant], how: RollMode) -> Card {
    let card = Card::new("Roll for whom?").tone(Tone::Asking).private(true);
    let roll = |who: &Participant| Press::Roll(WaitingRoll::SaveOf(cast, who.id), how);
    let card = waiting.iter().take(20).fold(card, |card, who| card.button(who.name.to_string(), roll(who)));
    card.button_if(how != RollMode::Form, "All of them", Press::Roll(WaitingRoll::AllSaves(cast), how))
}

/// The results that an amendment changed, as they now stand.
pub fn amended(perspective: Perspective, cast: &Cast, changed: &[usize], note: &str) -> Card {
    let colon = if note.is_empty() { "" } else { ": " };
    let card = Card::new(format!("{}, amended{colon}{note}", cast.action.name)).tone(Tone::Result);
    let Some(resolution) = cast.resolution() else { return card };
    let results =
        || changed.iter().map(|at| &resolution.results[*at]).filter(|result| perspective.sees(&result.target));
    let card = card.lines(results().flat_map(|result| result::lines(perspective, cast, resolution, result)));
    let card = result::ask_saves(perspective, card, cast, results());
    let card = result::offers(perspective, entering::controls(perspective, card, cast), cast);
    result::redirections(perspective, card, cast)
}
