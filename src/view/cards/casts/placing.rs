//! The aim card on a map: placements in place of counts.

use super::aim;
use crate::{
    aim::Tally,
    engine::{AimOdds, Aiming, Cast, Landing, TargetChoices},
    lists::Lean,
    model::{CombatantId, Viewer},
    view::{
        Card, LABEL, Perspective, Press, Tone, bold,
        wording::spell::{self, dotted},
    },
};

/// A placement on offer, with its place among the cast's.
pub struct Offer {
    pub number: usize,
    pub landing: Landing,
    pub aim_odds: AimOdds,
    /// With the cover that this placement gives.
    pub target_choices: TargetChoices,
}

impl Offer {
    pub fn targets(&self) -> Vec<CombatantId> {
        self.landing.hits.keys().copied().collect()
    }
}

pub fn card(perspective: Perspective, cast: &Cast, aiming: &Aiming, offers: &[Offer], warnings: &[String]) -> Card {
    let mut card = explain(perspective, cast, aiming, offers, warnings).tone(Tone::Asking);
    for (at, offer) in offers.iter().enumerate() {
        let lead = if aiming.placed.is_some() { "Cast here, on ".to_owned() } else { format!("{}. ", at + 1) };
        let label = match &offer.targets()[..] {
            [] if aiming.placed.is_some() => "Cast here".to_owned(),
            [] => format!("{lead}Nobody"),
            targets => format!("{lead}{}", aim::briefly(perspective, cast, targets, LABEL - lead.len())),
        };
        let press = Press::Place(cast.id, offer.number);
        card = if at == 0 { card.main(label, press) } else { card.button(label, press) };
    }
    card = card.button("Cancel", Press::Cancel(cast.id));
    for (at, offer) in offers.iter().enumerate().filter(|_| offers.len() > 1) {
        card = card.button(format!("See {}", at + 1), Press::See(cast.id, offer.number));
    }
    let card = card.button_if(perspective.viewer != Viewer::Gm, "GM", Press::GmAim(cast.id));
    card.menu("Cast at another level", Press::Slot(cast.id), aim::slots(perspective, cast), false)
}

/// The card's text alone. The chances are those of the first offer, which the picture shows.
pub fn explain(perspective: Perspective, cast: &Cast, aiming: &Aiming, offers: &[Offer], warnings: &[String]) -> Card {
    let shape = cast.action.area.as_ref().map(|area| match Tally::of(area) {
        tally @ Tally { pieces: 2.., .. } => format!("{} × {}", spell::shape(area, tally), tally.pieces),
        tally => spell::shape(area, tally),
    });
    let head = dotted(shape.into_iter().chain([aim::rolls(perspective, cast)]));
    let mut card = Card::new(aim::title(perspective, cast)).line(head).lines(warnings.iter().map(bold));
    for (at, offer) in offers.iter().enumerate() {
        let whom = match &offer.targets()[..] {
            [] => "nobody".to_owned(),
            targets => aim::describe(perspective, cast, &offer.target_choices, targets, &offer.aim_odds),
        };
        let missed = aiming.named.iter().copied().filter(|id| !offer.landing.hits.contains_key(id)).gather();
        let missed =
            if missed.is_empty() { String::new() } else { format!("; misses {}", perspective.names_of(&missed)) };
        card = card.line(format!("{} {}: {whom}{missed}", bold(format!("{}.", at + 1)), offer.landing.placement));
    }
    let chances = match offers.first() {
        Some(first) => {
            let exposed = first.targets().into_iter().filter(|id| !first.aim_odds.sheltered.contains(id));
            aim::odds(perspective, cast, &first.target_choices, exposed.gather())
        }
        None => vec![
            "No placement catches anyone wanted: they are out of range, or there is no line of effect. /move, or give \
             at: or toward:."
                .to_owned(),
        ],
    };
    card.lines(chances).lines(spell::notes(&cast.action, &cast.values))
}
