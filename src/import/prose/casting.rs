//! A monster's Spellcasting.

use super::{Passage, first_number};
use crate::import::{abilities, draft::Draft};

const TH: &str = "(?:st|nd|rd|th)";

/// Reads the passage if it is about casting spells, and says whether it was.
pub fn read(passage: &Passage, draft: &mut Draft) -> bool {
    let text = passage.text.to_ascii_lowercase();
    let dc = first_number(pattern!(r"spell\ssave\sdc\s(?:is\s)?([0-9]+)"), &text);
    if dc.is_none() && !passage.name.to_lowercase().contains("spellcasting") {
        return false;
    }
    let attack = first_number(pattern!(r"([+-][0-9]+)\sto\shit\swith\sspell"), &text);
    match draft.sheet.dc.zip(dc).filter(|(first, second)| first != second) {
        Some((first, second)) => {
            draft.fault(passage.title(), format!("Its DC is {second}, but the sheet keeps {first}."))
        }
        None => (draft.sheet.dc, draft.sheet.attack) = (draft.sheet.dc.or(dc), draft.sheet.attack.or(attack)),
    }
    if let Some(level) = first_number(pattern!(r"([0-9]+){TH}[- ]level\sspellcaster"), &text) {
        draft.level(Some(level));
    }
    let mut slots = [0; 9];
    for found in pattern!(r"([1-9]){TH}[- ]level \(([0-9]) (?:[1-9]{TH}[- ]level )?slots?\)").captures_iter(&text) {
        let [level, count] = found.extract().1.map(|digit| digit.parse::<u8>().unwrap_or(1));
        slots[usize::from(level) - 1] = count.into();
    }
    draft.slots(slots);

    let heading = pattern!(r"(?:cantrips[^:\n]*|at will|[0-9]+e?/[a-z ]+|[1-9]{TH}[^:\n]*level[^:\n]*slots?\)) ?:");
    let headings: Vec<_> = heading.find_iter(&text).collect();
    for (index, heading) in headings.iter().enumerate() {
        let end = headings.get(index + 1).map_or(text.len(), |next| next.start());
        let list = pattern!(r"\([^()]*\)").replace_all(passage.text.get(heading.end()..end).unwrap_or_default(), "");
        // A list may wrap, but a line that starts a sentence is a footnote.
        let list = pattern!(r"\n(The|It|These) |\.").split(&list).next().unwrap_or_default();
        list.split(',').for_each(|spell| draft.knows_spell(spell.trim_matches([' ', '\n', '-', '•'])));
    }
    if draft.sheet.dc.is_none() && draft.sheet.attack.is_none() {
        let ability = pattern!(r"strength|dexterity|constitution|intelligence|wisdom|charisma").find(&text);
        let modifier = ability.and_then(|ability| draft.modifiers.get(&ability.as_str().parse().ok()?));
        let dc = modifier.zip(draft.challenge).map(|(modifier, rating)| 8 + modifier + abilities::proficiency(rating));
        draft.sheet.dc = draft.worked_out("spell DC", dc);
    }
    true
}
