//! Passages with no roll of their own: those that the rules know by name, and those that use another action.

use itertools::Itertools;

use super::{Passage, Section, first_number, has_figures, limit::Limit, multiattack};
use crate::{
    import::{
        clipped,
        draft::{Draft, note},
    },
    model::{
        Action, Trait,
        effect::{Cost, Effect, Variable},
        key,
    },
};

/// Takes a passage that the rules know by its name, unless it has numbers of its own, and says whether it did.
pub fn by_name(passage: &Passage, draft: &mut Draft) -> bool {
    let is_resistance = key(passage.title()).starts_with("legendary resistance");
    if !is_resistance && (has_figures(&passage.text) || !passage.stated.is_empty()) {
        return false;
    }
    let fits = |(feature, effect): (crate::model::Feature, &Effect)| {
        // A homebrew Frenzy or Protection is not the class feature.
        let monsters = || draft.game.book().monsters().iter();
        let is_a_monsters = || monsters().any(|(_, sheet)| sheet.traits.features().any(|own| own.id == feature.id));
        let is_general = passage.section == Section::Trait && effect.class.is_none() && !effect.offered;
        let keeps_limit = effect.uses.is_some() || Limit::of(passage).uses.is_none();
        keeps_limit && !effect.depends_on(Variable::Level) && (is_general || is_a_monsters())
    };
    draft.known(passage.title()).is_none_or(fits) && named_trait(&passage.name, draft)
}

/// Takes a trait that the rules know by its name alone, and says whether it was one.
pub fn named_trait(name: &str, draft: &mut Draft) -> bool {
    let name = key(&clipped(name, 150));
    let title = super::title(&name);
    match (title, draft.known(title)) {
        ("legendary resistance" | "legendary resistances", _) => {
            let uses = first_number::<u8>(pattern!(r"\(([0-9]+) ?(?:/|per) ?(?:day|long)"), &name);
            if let Some(uses) = draft.worked_out("Legendary Resistance", uses) {
                draft.stat("legendary resistance", uses);
            }
        }
        ("greater magic resistance", None) => {
            draft.feature("magic resistance");
            draft.fault("Greater Magic Resistance", "It counts as Magic Resistance, and the rest is left to the GM.");
        }
        ("incorporeal movement", _) => draft.feature("incorporeal"),
        // The name alone doesn't say whether those slots are the only ones, nor at what level the others work.
        ("pact magic" | "rage" | "sneak attack", _) | (_, None) => return false,
        (_, Some((feature, _))) => draft.add(Trait::Feature(feature)),
    }
    true
}

/// Keeps any other passage: as a button if it uses an action, as a counter if it has a limit, and else as a note.
pub fn read(passage: &Passage, name: &str, limit: &Limit, draft: &mut Draft) {
    let text = passage.lower();
    let is_used = matches!(passage.section, Section::Bonus | Section::Legendary);
    let Some(feature) = limit.feature(name) else { return draft.unread(name) };
    let says_more = pattern!(r"\b(?:if|or|and|then|moves?|when)\b").is_match(&text);
    let manual = Some(note(&passage.text)).filter(|note| !note.is_empty());
    if is_used && let Some(strikes) = multiattack::strikes(&text, &draft.sheet) {
        let by_hand = pattern!(r"\b(?:if|when)\b").is_match(&text);
        return draft.define(Effect { strikes, by_hand, manual: manual.filter(|_| says_more), ..feature });
    }
    if is_used && let Some(action) = used_action(&text, draft).filter(|_| !says_more) {
        return draft.action(limit.on_action(Action { name: name.to_owned(), ..action }));
    }
    let heals = pattern!(r"^[a-z ',-]+ regains [0-9]+ \(([0-9d +-]+)\) hit points\.?$").captures(&text);
    let heals = heals.and_then(|found| format!("when used: heal {}", found[1].replace(' ', "")).parse().ok());
    let cost = feature.cost.or((passage.section == Section::Action).then_some(Cost::Action));
    if let Some(rules) = heals.filter(|_| passage.section != Section::Trait) {
        draft.define(Effect { rules, cost, ..feature });
    } else if limit.is_counted() {
        draft.unread(name);
        draft.define(Effect { manual, cost, ..feature });
    } else {
        let matters = passage.section != Section::Trait || has_figures(&passage.text) || limit.cost.is_some();
        draft.leave(name, manual.as_deref().filter(|_| matters));
    }
}

/// The action that `uses its Dreadful Glare` names, unless that has a limit of its own.
fn used_action(text: &str, draft: &Draft) -> Option<Action> {
    let words = key(text.split_once(" uses ")?.1.trim_start_matches("its "));
    let free = draft.sheet.actions.iter().filter(|action| action.recharge.is_none() && action.uses.is_none());
    free.filter(|action| words.starts_with(&key(&action.name))).exactly_one().ok().map(|it| Action::clone(it))
}
