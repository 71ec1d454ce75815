//! The sentences of a stat block, wherever they came from.
//!
//! The readers here know common wordings. What they miss is caught by `audit`, which compares each passage with what
//! it put on the sheet.

mod action;
mod audit;
mod casting;
mod defences;
mod feature;
mod headings;
mod limit;
mod markup;
mod multiattack;
#[cfg(test)]
mod tests;
mod triggers;

pub use audit::{has_figures, list_figures};
pub use defences::{defences, size_and_kind};
pub use feature::named_trait;
pub use headings::{Row, opens_a_passage, passages, passages_in, section_named};
use itertools::Itertools;
use limit::Limit;
pub use markup::{rejoined, unmarked};
use regex::Regex;

use super::{clipped, draft::Draft};
use crate::{
    lists::Lean,
    model::{Action, Name, key},
};

pub const MAX_PASSAGES: usize = 120;
const MAX_TEXT: usize = 6_000;
const USUAL_LEGENDARY_ACTIONS: u8 = 3;

/// The part of a stat block that a passage stands in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Trait,
    Action,
    Bonus,
    Reaction,
    Legendary,
    Lair,
    /// Mythic actions, regional effects and the like, which hold only when the GM says so.
    Other,
}

/// A trait or an action. The words that open a section have no name.
#[derive(Debug, Clone)]
pub struct Passage {
    pub section: Section,
    pub name: String,
    pub text: String,
    /// Its actions, if the file has their numbers apart from the text. Those numbers win.
    pub stated: Vec<Action>,
    /// Its text was too long to keep whole.
    is_cut: bool,
    /// It stood in the text of another.
    is_inner: bool,
}

impl Passage {
    pub fn new(section: Section, name: &str, text: &str) -> Passage {
        let kept = &text[..text.floor_char_boundary(MAX_TEXT)];
        let mut name = unmarked(&clipped(name, 150)).trim_end_matches(['.', ':', ' ']).to_owned();
        let mut body = markup::tidied(&unmarked(kept));
        // Some put the limit at the start of the text.
        if let Some(limit) = pattern!(r"^\([^()]*\)[.:]? ?").find(&body).filter(|it| limit::is_limit(it.as_str())) {
            name = format!("{name} {}", limit.as_str().trim_end_matches(['.', ':', ' ']));
            body.drain(..limit.end());
        }
        Passage { section, name, text: body, stated: Vec::new(), is_cut: kept.len() < text.len(), is_inner: false }
    }

    fn title(&self) -> &str {
        title(&self.name)
    }

    /// The text on one line, in lower case. Only ASCII changes, so each place in it is the same place in `text`.
    fn lower(&self) -> String {
        self.text.replace('\n', " ").to_ascii_lowercase()
    }

    /// Itself, and then whatever stands under headings of its own inside it, such as two breaths.
    fn flattened(self) -> Vec<Passage> {
        if !self.stated.is_empty() || casting::is_about_spells(&self) {
            return vec![self];
        }
        let mut parts = headings::inside(&self);
        match parts.first_mut().filter(|first| first.name.is_empty()) {
            Some(first) => (first.name, first.is_cut) = (self.name, self.is_cut),
            None => parts.insert(0, Passage { text: String::new(), ..self }),
        }
        parts.iter_mut().skip(1).for_each(|part| part.is_inner = true);
        parts
    }

    /// Whether this is one of the choices that `lead` offers, and so shares its limit.
    fn is_choice_of(&self, lead: &Passage) -> bool {
        let last_word = key(self.title().rsplit(' ').next().unwrap_or_default());
        let is_alike = key(lead.title()).split(' ').any(|word| word.trim_end_matches('s') == last_word);
        let is_listed = self.is_inner && lead.text.contains("one of the following");
        self.section == lead.section && (is_alike || is_listed) && !limit::is_limit(&self.name)
    }
}

/// A name without its `(Recharge 5-6)`.
pub fn title(name: &str) -> &str {
    name.split('(').next().unwrap_or_default().trim()
}

/// Reads a creature's traits and actions.
pub fn read(passages: Vec<Passage>, draft: &mut Draft) {
    let mut passages = passages.into_iter().flat_map(Passage::flattened).take(MAX_PASSAGES + 1).gather();
    if passages.len() > MAX_PASSAGES {
        passages.truncate(MAX_PASSAGES);
        draft.fault("actions", format!("Only the first {MAX_PASSAGES} traits and actions were read."));
    }
    pools(&passages, draft);
    // Each is read after those that it may name.
    let order = |passage: &Passage| match passage.section {
        _ if passage.text.contains("spell save") && passage.section <= Section::Action => 0,
        _ if is_multiattack(passage) => 3,
        Section::Action => 1,
        Section::Trait if action::is_an_attack(passage) => 1,
        _ => 2,
    };
    for (passage, limit) in limited(passages, draft).into_iter().sorted_by_key(|(it, _)| (order(it), it.section)) {
        let before = audit::Before::of(draft);
        let also = passage_into(&passage, &limit, draft);
        before.account_for(&passage, also, draft);
    }
}

fn is_multiattack(passage: &Passage) -> bool {
    matches!(&*key(passage.title()), "multiattack" | "multi attack" | "multiattacks")
}

/// Gives the uses that legendary actions and lair actions spend.
fn pools(passages: &[Passage], draft: &mut Draft) {
    let within = |section| passages.iter().filter(move |passage| passage.section == section);
    if within(Section::Legendary).any(|passage| !passage.name.is_empty()) {
        let count = within(Section::Legendary).find_map(|passage| limit::legendary_uses(&passage.lower()));
        draft.stat("legendary actions", count.unwrap_or(USUAL_LEGENDARY_ACTIONS));
    }
    if within(Section::Lair).any(|passage| !passage.name.is_empty()) {
        draft.feature("lair actions");
    }
}

/// Each passage with its limit. One that only offers a choice gives way to the choices, which share its limit.
fn limited(passages: Vec<Passage>, draft: &mut Draft) -> Vec<(Passage, Limit)> {
    let mut found = Vec::new();
    let mut passages = passages.into_iter().peekable();
    while let Some(lead) = passages.next() {
        let limit = Limit::of(&lead);
        let may_offer = limit::is_limit(&lead.name) && lead.stated.is_empty() && !has_figures(&lead.text);
        let choices = passages.peeking_take_while(|next| may_offer && next.is_choice_of(&lead)).gather();
        if choices.len() > 1 {
            let shared = limit.shared_as(&lead, draft);
            found.extend(choices.into_iter().map(|choice| (choice, shared.clone())));
        } else {
            found.push((lead, limit));
            found.extend(choices.into_iter().map(|other| (other.clone(), Limit::of(&other))));
        }
    }
    found
}

/// Returns the figures that it read into something other than an action or a feature.
fn passage_into(passage: &Passage, limit: &Limit, draft: &mut Draft) -> Vec<audit::StatedNumber> {
    if passage.name.is_empty() {
        return Vec::new();
    } else if passage.section == Section::Other {
        draft.leave(passage.title(), None);
        return Vec::new();
    } else if is_multiattack(passage) {
        multiattack::read(passage, draft);
        return Vec::new();
    } else if feature::by_name(passage, draft) {
        return Vec::new();
    }
    let name = free_name(passage, draft);
    if let Some(figures) = casting::read(passage, &name, limit, draft) {
        return figures;
    }
    let action::Read { actions, other_grip } = action::read(passage, &name, draft);
    if !triggers::read(passage, &name, limit, actions.first(), draft) {
        if actions.is_empty() || triggers::waits_for_something(passage) {
            feature::read(passage, &name, limit, draft);
        } else {
            actions.into_iter().for_each(|action| draft.action(limit.on_action(action)));
        }
    }
    other_grip.map_or(Vec::new(), |dice| audit::figures(&dice.to_string()))
}

/// Its title or, if that is taken, a longer name.
fn free_name(passage: &Passage, draft: &Draft) -> String {
    let fit = |name: &str| clipped(name, Name::MAX - " (legendary)".len());
    let title = fit(Some(passage.title()).filter(|title| !title.is_empty()).unwrap_or(&passage.name));
    let longer = match passage.section {
        Section::Legendary => format!("{title} (legendary)"),
        _ => fit(&passage.name),
    };
    let is_taken = |name: &String| {
        draft.sheet.action(name).is_some() || draft.sheet.features.iter().any(|own| key(&own.name) == key(name))
    };
    let numbered = (2..=MAX_PASSAGES).map(|number| format!("{title} {number}"));
    [title.clone(), longer].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or(title)
}

/// The number in whichever group of the pattern matched first.
fn first_number<T: std::str::FromStr>(pattern: &Regex, text: &str) -> Option<T> {
    pattern.captures(text)?.iter().skip(1).flatten().next()?.as_str().replace(' ', "").parse().ok()
}
