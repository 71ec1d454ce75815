//! A monster's Spellcasting, and its other ways to cast.

use itertools::Itertools;

use super::{Passage, Section, audit::StatedNumber, first_number, limit::Limit};
use crate::{
    import::{
        clipped,
        draft::{Draft, note},
    },
    lists::{Lean, Sorting},
    model::{Name, effect::Effect},
};

const TH: &str = "(?:st|nd|rd|th)";
const LONGEST_NAME: usize = 6;

/// A spell, and the level that it is cast at if that is not its own.
type Listed = (String, Option<u8>);

pub fn is_about_spells(passage: &Passage) -> bool {
    let has_list = || pattern!(r"(?:at will|/day(?: each)?|slots?\)) ?:").is_match(&passage.lower());
    passage.name.to_lowercase().contains("spellcasting") || has_list()
}

/// Reads the passage if it casts spells, and returns the figures that went to the sheet.
pub fn read(passage: &Passage, name: &str, limit: &Limit, draft: &mut Draft) -> Option<Vec<StatedNumber>> {
    let text = passage.lower();
    let is_list = is_about_spells(passage);
    let may_cast = passage.section != Section::Trait || limit.is_counted() || is_list;
    let has_own_roll = !passage.stated.is_empty() || pattern!(r"saving throw|attack(?: roll)?:").is_match(&text);
    let named = if may_cast && (is_list || !has_own_roll) { named_spells(&text, draft) } else { Vec::new() };
    if !is_list && named.is_empty() {
        return None;
    }
    let figures = numbers(passage, &text, draft);
    if !lists(passage, limit, draft) {
        if named.is_empty() {
            draft.leave(name, Some(&passage.text));
        } else if let Some(feature) = limit.feature(name) {
            let slot = first_number(pattern!(r"level ([1-9]) version"), &text);
            let casts = named.iter().filter_map(|spell| draft.knows_spell(spell)).gather();
            let says_more = pattern!(r"\b(?:if|then|moves?|twice|only)\b").is_match(&text);
            draft.define(Effect { casts, slot, manual: says_more.then(|| note(&passage.text)), ..feature });
        }
    }
    Some(figures)
}

fn numbers(passage: &Passage, text: &str, draft: &mut Draft) -> Vec<StatedNumber> {
    let dc = first_number(pattern!(r"(?:spell|save) dc:? (?:is |of )?([0-9]+)"), text);
    let attack =
        first_number(pattern!(r"([+-] ?[0-9]+) to hit|spell attack (?:bonus |modifier )?(?:is )?([+-][0-9]+)"), text);
    let sheet = &mut draft.sheet;
    (sheet.dc, sheet.attack) = (sheet.dc.or(dc), sheet.attack.or(attack));
    let held = sheet.dc.map(StatedNumber::Dc).into_iter().chain(sheet.attack.map(StatedNumber::ToHit)).gather();
    let level = first_number(pattern!(r"([0-9]+){TH}[- ]level spellcaster"), text);
    if level.is_some() {
        draft.level(level);
    }
    let mut slots = [0; 9];
    let counts = pattern!(r"([1-9]){TH}[- ]level \(([0-9]) (?:[1-9]{TH}[- ]level )?slots?\)");
    for found in counts.captures_iter(text) {
        let [level, count] = found.extract().1.map(|digit| digit.parse::<u8>().unwrap_or(1));
        slots[usize::from(level) - 1] = count.into();
    }
    draft.slots(slots);
    if draft.sheet.dc.is_none() && draft.sheet.attack.is_none() {
        let ability = pattern!(r"strength|dexterity|constitution|intelligence|wisdom|charisma").find(text);
        let modifier = ability.and_then(|ability| draft.modifiers.get(&ability.as_str().parse().ok()?));
        draft.sheet.dc = modifier.zip(draft.proficiency()).map(|(modifier, proficiency)| 8 + modifier + proficiency);
        if passage.name.to_lowercase().contains("spellcasting") {
            draft.worked_out("spell DC", draft.sheet.dc);
        }
    }
    // Its cantrips grow with its challenge rating.
    draft.sheet.level = draft.sheet.level.or(draft.sheet.cr.map(|rating| (rating as u32).max(1)));
    held
}

/// Reads `At will: …`, `2/day each: …` and `3rd level (2 slots): …`, and says whether there were any.
fn lists(passage: &Passage, limit: &Limit, draft: &mut Draft) -> bool {
    let heading = pattern!(
        r"(?:cantrips?(?: ?\([^()]*\))?|(at[ -]will)|([0-9]+)(e)? ?/ ?(day|[a-z ]*rest)( each)?|(?:[1-9]{TH}-)?[1-9]{TH}[- ]level(?: ?\([^()]*\))?|level [1-9](?: ?\([^()]*\))?) ?:"
    );
    let text = passage.lower();
    let headings = heading.captures_iter(&text).gather();
    let starts = headings.iter().filter_map(|found| Some(found.get(0)?.start())).skip(1).chain([text.len()]);
    for (found, end) in headings.iter().zip(starts) {
        let spells = listed(&passage.text[found.get(0).map_or(end, |all| all.end())..end], draft);
        let Some(count) = found.get(2).map(|count| count.as_str()) else {
            if found.get(1).is_some() {
                for (slot, spells) in spells.into_iter().into_group_map_by(|(_, slot)| *slot).into_iter().in_order() {
                    let name = slot.map_or("At Will".into(), |slot| format!("At Will (level {slot})"));
                    grant(&name, spells, &Limit::default(), draft);
                }
            }
            continue;
        };
        let refill = if &found[4] == "day" || found[4].starts_with("long") { "long rest" } else { "short rest" };
        let mut limit = limit.clone();
        limit.uses = format!("{count} per {refill}").parse().ok();
        if found.get(3).or(found.get(5)).is_some() || spells.len() == 1 {
            spells.into_iter().for_each(|spell| grant(&spell.0.clone(), vec![spell], &limit, draft));
        } else {
            grant(&format!("Spells ({count} per {refill})"), spells, &limit, draft);
        }
    }
    !headings.is_empty()
}

fn listed(list: &str, draft: &mut Draft) -> Vec<Listed> {
    // A list may wrap, but a line that starts a sentence is a footnote.
    let list = pattern!(r"\n(?:The|It|These) |\.(?:[ \n]|$)").split(list).next().unwrap_or_default().replace('\n', " ");
    let mut spells = Vec::new();
    for item in pattern!(r"(?:[^,;()]|\([^()]*\))+").find_iter(&list).map(|item| item.as_str()) {
        let slot = first_number(pattern!(r"\((?:as an? )?(?:level ([1-9])|([1-9]){TH}[- ]level)"), item);
        let name = super::title(item).trim_matches([' ', '-', '•', '†']).trim_start_matches("and ");
        match draft.knows_spell(name) {
            Some(name) => spells.push((name, slot)),
            None if name.len() > Name::MAX => draft.fault("spells", format!("“{}” is no name.", clipped(name, 80))),
            None => {}
        }
    }
    spells
}

/// Lets the creature cast these spells for no slot.
fn grant(name: &str, spells: Vec<Listed>, limit: &Limit, draft: &mut Draft) {
    let slot = spells.iter().map(|(_, slot)| *slot).all_equal_value().ok().flatten();
    let casts = spells.into_iter().map(|(name, _)| name).collect_vec();
    match draft.sheet.features.iter_mut().find(|own| *own.name == *name && !own.casts.is_empty()) {
        Some(earlier) => earlier.casts.extend(casts),
        None if casts.is_empty() => {}
        None => {
            limit.feature(name).into_iter().for_each(|it| draft.define(Effect { casts: casts.clone(), slot, ..it }))
        }
    }
}

/// The game's spells in `casts Counterspell or Shield`.
fn named_spells(text: &str, draft: &Draft) -> Vec<&'static str> {
    let Some(verb) = pattern!(r"\bcasts? ").find(text) else { return Vec::new() };
    let reacts = pattern!(r"\b(?:when|whenever|trigger:|if) [^.,]*$").is_match(&text[..verb.start()]);
    let sentence = text[verb.end()..].split(". ").next().filter(|_| !reacts).unwrap_or_default();
    let spell = |words: &str| {
        let words = words.trim_start_matches("the ").split([' ', '.', '(']).take(LONGEST_NAME).collect_vec();
        (1..=words.len()).rev().find_map(|count| draft.listed_spell(&words[..count].join(" ")))
    };
    let items = pattern!(r",? or |, (?:and )?").split(sentence).take(12);
    items.map_while(spell).gather()
}
