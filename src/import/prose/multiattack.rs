//! The first routine that a Multiattack describes.

use std::cmp::Reverse;

use super::Passage;
use crate::{
    dice::NUMBER_WORDS,
    import::draft::Draft,
    lists::Lean,
    model::{Action, AttackKind, Sheet, effect::Strike, key, singulars},
};

const COUNT: &str = "one|two|three|four|five|six|seven|eight|nine|ten|[1-9]";

/// Call it once the attacks are on the sheet.
pub fn read(passage: &Passage, draft: &mut Draft) {
    let text = key(&passage.text);
    match routine(&text, &draft.sheet).filter(|_| draft.sheet.multiattack.is_empty() || !passage.name.contains('(')) {
        Some(routine) => {
            let others = draft.sheet.actions.iter().filter(|action| !routine.contains(&action.name));
            let names_more = others.map(|action| key(&action.name)).any(|name| text.contains(&name));
            draft.sheet.multiattack = routine;
            if names_more || pattern!(r"\b(?:or|replace|uses?|casts?)\b").is_match(&text) {
                draft.leave("The rest of Multiattack", Some(&passage.text));
            }
        }
        None => draft.leave("Multiattack", Some(&passage.text)),
    }
}

/// The attacks in `makes a tail attack` or `uses its Paralyzing Touch`.
pub fn strikes(text: &str, sheet: &Sheet) -> Option<Vec<Strike>> {
    let text = key(text);
    let text = pattern!(r"\b(?:makes? an?|(?:uses|attacks with) (?:its|his|her|their)) ").replace(&text, "makes one ");
    Some(routine(&text, sheet)?.into_iter().map(Strike::Named).collect())
}

fn routine(text: &str, sheet: &Sheet) -> Option<Vec<String>> {
    let sentence = text.split(". ").find_map(|sentence| pattern!(r"\bmakes? ").splitn(sentence, 2).nth(1))?;
    let first = pattern!(r",? or (it |makes |uses |{COUNT})").split(sentence).next()?;
    let counts = pattern!(r"\b({COUNT}) ").find_iter(first).take(10).gather();
    let (mut routine, mut unnamed) = (Vec::new(), None);
    for (index, count) in counts.iter().enumerate() {
        let words = first.get(count.end()..counts.get(index + 1).map_or(first.len(), |next| next.start()))?;
        let count = count.as_str().trim();
        let count =
            NUMBER_WORDS[1..=10].iter().position(|word| *word == count).map(|at| at + 1).or(count.parse().ok())?;
        match named(words, sheet) {
            Some(weapon) => routine.extend(std::iter::repeat_n(weapon.name.clone(), count)),
            None if index == 0 => unnamed = Some((count, words)),
            None => {}
        }
    }
    let Some((total, words)) = unnamed.filter(|(total, _)| *total != routine.len()) else {
        return (!routine.is_empty()).then_some(routine);
    };
    // "Two melee attacks" is clear only if there is one weapon to make them with.
    let way = if words.contains("ranged") { AttackKind::Ranged } else { AttackKind::Melee };
    let mut weapons = sheet.weapons().filter(|weapon| weapon.attack == Some(way));
    let only = weapons.next().filter(|_| routine.is_empty() && weapons.next().is_none())?;
    Some(vec![only.name.clone(); total])
}

/// The weapon that these words name first.
pub fn named<'a>(words: &str, sheet: &'a Sheet) -> Option<&'a Action> {
    let words = format!(" {}", words.split(" use").next()?);
    let find = |short: bool| {
        let place = |weapon: &Action| {
            let name = key(&weapon.name);
            let name = if short { name.rsplit(' ').next()?.to_owned() } else { name };
            let forms = singulars(&name).into_iter().chain([name]).filter(|form| !form.is_empty() && form != "attack");
            forms.filter_map(|form| words.find(&format!(" {form}"))).min()
        };
        let found = sheet
            .actions
            .iter()
            .filter(|action| action.is_a_strike())
            .filter_map(|weapon| Some((place(weapon)?, weapon)));
        found
            .min_by_key(|(at, weapon)| (*at, Reverse(weapon.name.trim_end_matches(" (ranged)").len())))
            .map(|(_, weapon)| &**weapon)
    };
    // A Tail Stinger may be just "its stinger".
    find(false).or_else(|| find(true))
}
