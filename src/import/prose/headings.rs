//! Cutting running text into named passages, however its lines were broken or joined.

use std::collections::BTreeMap;

use super::{MAX_PASSAGES, Passage, Section, limit::is_limit, markup};
use crate::lists::Lean;

const MAX_NAME: usize = 150;
const MAX_LINES: usize = 2_000;
const OPENER: &str = r"(?i-u:(?:melee or ranged|melee|ranged)(?: weapon| spell)? attack(?: roll)?|(?:strength|dexterity|constitution|intelligence|wisdom|charisma) saving throw)";

/// A line without its markup.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub text: &'a str,
    /// It opens in bold, or is a Markdown heading.
    pub bold: bool,
    pub after_gap: bool,
}

/// Where in the text a heading might start.
#[derive(Clone, Copy)]
struct Place {
    starts_line: bool,
    /// What comes before it is complete.
    starts_sentence: bool,
    bold: bool,
    /// The length of the rest of its line.
    line: usize,
}

/// The passages in a cell, or in any other text whose lines carry no more than Markdown.
pub fn passages_in(text: &str, section: Section) -> Vec<Passage> {
    let lines =
        text.lines().take(MAX_LINES).map(|raw| (markup::unmarked(raw), raw.trim_start().starts_with("**"))).gather();
    let gaps = [true].into_iter().chain(lines.iter().map(|(text, _)| text.is_empty()));
    let rows = lines.iter().zip(gaps).map(|((text, bold), after_gap)| Row { text, bold: *bold, after_gap });
    passages(&rows.filter(|row| !row.text.is_empty()).gather(), section)
}

pub fn passages(rows: &[Row], section: Section) -> Vec<Passage> {
    cut(rows, section, false)
}

/// The passages within one that has a name already. The first has none.
pub fn inside(passage: &Passage) -> Vec<Passage> {
    let rows = passage.text.lines().map(|text| Row { text, bold: false, after_gap: false });
    cut(&rows.gather(), passage.section, !passage.name.is_empty())
}

/// Whether a line ends the statistics at the head of a block.
pub fn opens_a_passage(row: Row, next: Option<&str>) -> bool {
    let text = format!("{} {}", row.text, next.unwrap_or_default());
    let place = Place { starts_line: true, starts_sentence: true, bold: row.bold, line: row.text.len() };
    let is_plainly_one = |(name, end): (&str, usize)| {
        let is_stopped = text[name.len()..end].contains(['.', '!']) && name.len() <= row.text.len();
        is_stopped || is_limit(name) || acts(&text[end..]) || name.eq_ignore_ascii_case("multiattack")
    };
    section_at(&text, place).is_some() || heading(&text, place).is_some_and(is_plainly_one)
}

fn cut(rows: &[Row], mut section: Section, is_named: bool) -> Vec<Passage> {
    let (mut lined, mut lines) = (String::new(), BTreeMap::new());
    for row in rows {
        let text = pattern!(r"^(?:[-•●▪] ?|[0-9]{{1,2}}\. )([A-Z])").replace(row.text, "$1");
        lines.insert(lined.len(), Row { after_gap: row.after_gap || text.len() < row.text.len(), ..*row });
        lined.extend([&*text, "\n"]);
    }
    let flat = lined.replace('\n', " ");
    let mut found = Vec::new();
    let (mut name, mut from) = ("", 0);
    let words = pattern!(r"(?:^|[ .!])([^ a-z.!(])").captures_iter(&flat).filter_map(|found| found.get(1));
    for at in words.map(|letter| letter.start()) {
        if at < from || found.len() > MAX_PASSAGES {
            continue;
        }
        let (before, row) = (flat[from..at].trim_end(), lines.get(&at));
        let awaits_a_type = || pattern!(r"[0-9]d[0-9][0-9 +-]*\)$").is_match(before);
        let ends_a_list =
            row.is_some() && (before.ends_with([')', ':']) && !awaits_a_type() || is_in_a_list(name, before));
        let place = Place {
            starts_line: row.is_some(),
            starts_sentence: before.is_empty()
                || before.ends_with(['.', '!', '?'])
                || ends_a_list
                || row.is_some_and(|row| row.after_gap),
            bold: row.is_some_and(|row| row.bold),
            line: lined[at..].bytes().take(MAX_NAME).position(|byte| byte == b'\n').unwrap_or(MAX_NAME),
        };
        // A passage's first words are not the name of another.
        let has_begun = !before.is_empty() || name.is_empty() && !(is_named && from == 0) || place.bold;
        let next = match section_at(&flat[at..], place).filter(|_| !is_named) {
            Some((next, length)) => Some((next, "", length)),
            None => heading(&flat[at..], place).filter(|_| has_begun).map(|(name, length)| (section, name, length)),
        };
        if let Some((next, next_name, length)) = next {
            close(section, name, &lined[from..at], &mut found);
            (section, name, from) = (next, next_name, at + length);
        }
    }
    close(section, name, &lined[from..], &mut found);
    found
}

/// A list of spells has no full stop at its end.
fn is_in_a_list(name: &str, text: &str) -> bool {
    name.contains("pellcasting") && !text.ends_with(',') && text.contains(':')
}

fn close(section: Section, name: &str, text: &str, found: &mut Vec<Passage>) {
    // The books give lair actions no names.
    if section == Section::Lair && name.is_empty() {
        let text = pattern!(r"([.:])\n").replace_all(text, "$1\n\n");
        let (aimed, rest): (Vec<_>, Vec<_>) = text.split("\n\n").partition(|part| part.contains("saving throw"));
        for part in aimed.into_iter().take(MAX_PASSAGES) {
            let number = found.iter().filter(|it| it.section == section && !it.name.is_empty()).count() + 1;
            found.push(Passage::new(section, &format!("Lair Action {number}"), part));
        }
        found.push(Passage::new(section, "", &rest.join(" ")));
    } else if !name.is_empty() || !text.trim().is_empty() {
        found.push(Passage::new(section, name, text));
    }
}

pub fn section_named(words: &str) -> Option<Section> {
    let letters = super::title(words).chars().filter(|c| !matches!(c, ' ' | ':' | '.')).take(30).collect::<String>();
    Some(match &*letters.to_ascii_lowercase() {
        "traits" | "specialtraits" | "specialabilities" => Section::Trait,
        "actions" | "attacks" => Section::Action,
        "bonusactions" => Section::Bonus,
        "reactions" => Section::Reaction,
        "legendaryactions" => Section::Legendary,
        "lairactions" => Section::Lair,
        "mythicactions" | "villainactions" | "regionaleffects" => Section::Other,
        _ => return None,
    })
}

/// The section that begins here, and the length of its heading.
fn section_at(text: &str, place: Place) -> Option<(Section, usize)> {
    let goes_on = |length: usize| text[length..].trim_start().starts_with(|c: char| c.is_lowercase() || c == ',');
    let line = text.get(..place.line).filter(|line| place.starts_line && !line.contains(')') && !goes_on(line.len()));
    let alone = line.filter(|line| place.starts_sentence || !line.ends_with('.'));
    let alone = alone.and_then(|line| Some((section_named(line)?, line.len())));
    alone.or_else(|| {
        let words = pattern!(r"^(?:[A-Z][A-Za-z]+ )?(?:Actions|ACTIONS|Reactions|REACTIONS|Traits|TRAITS)[.:]? ");
        let words = words.find(text).filter(|words| !goes_on(words.end()))?;
        let may_begin = place.starts_sentence || !words.as_str().contains(char::is_lowercase);
        Some((section_named(words.as_str()).filter(|_| may_begin)?, words.end()))
    })
}

/// Whether the text opens with an attack, or with a save in the wording of 2024.
fn acts(text: &str) -> bool {
    pattern!(r"^ ?(?:{OPENER}|[+-][0-9]+ to hit)").is_match(text)
}

/// The name that begins here, and the length of the heading.
fn heading(text: &str, place: Place) -> Option<(&str, usize)> {
    if !text.starts_with(|c: char| c.is_alphabetic() || c == '+' && place.starts_sentence) {
        return None;
    }
    let stopped = name_and_stop(text).filter(|&(name, stop, end)| {
        let is_marked = acts(&text[end..]) || is_limit(name);
        let is_brief = is_titled(name) || is_short_phrase(name) && (is_marked || place.starts_line);
        match stop {
            _ if is_part(name) && !(stop == '.' && acts(&text[end..])) => false,
            _ if place.bold && name.len() <= place.line => super::title(name).split(' ').count() <= 8,
            _ if !place.starts_sentence => {
                let is_new = is_limit(name) || acts(&text[end..]) && !text[end..].trim_start().starts_with(['+', '-']);
                is_new && is_titled(name) && name.len() <= place.line
            }
            ':' => is_brief && is_marked || is_titled(name) && (place.starts_line || name == "Multiattack"),
            _ => is_brief,
        }
    });
    stopped.map(|(name, _, end)| (name, end)).or_else(|| {
        let line = text.get(..place.line).filter(|_| place.starts_line && place.starts_sentence)?;
        let is_alone =
            !super::title(line).contains(['.', ':', ',']) && line.ends_with(|c: char| c.is_alphabetic() || c == ')');
        let starts_anew = text[line.len()..].trim_start().starts_with(char::is_uppercase);
        let ends_a_name = line.rsplit(' ').next().is_some_and(|word| !word.starts_with(char::is_lowercase));
        let is_name = place.bold || starts_anew && ends_a_name && !is_a_sentence(line) && !acts(text);
        (is_alone && is_name && is_titled(line) && !is_part(line)).then_some((line, line.len()))
    })
}

/// The words up to the first stop outside brackets, that stop, and where what follows begins.
fn name_and_stop(text: &str) -> Option<(&str, char, usize)> {
    let mut depth = 0;
    for (at, letter) in text.char_indices().take_while(|(at, _)| *at < MAX_NAME) {
        let end = at + letter.len_utf8();
        match letter {
            '(' => depth += 1,
            ')' if depth == 1 && is_limit(&text[..end]) && pattern!(r"^ [A-Z]").is_match(&text[end..]) => {
                return Some((&text[..end], '.', end));
            }
            ')' => depth -= 1,
            '.' | ':' | '!' | '?' if depth == 0 => {
                // The stop between a name and its attack may be missing.
                let run_in = pattern!(r"[ ,-]+({OPENER})$").captures(&text[..at]).filter(|_| !acts(text));
                return Some(match run_in.filter(|_| letter == ':') {
                    Some(found) => (&text[..found.get(0)?.start()], '.', found.get(1)?.start()),
                    None if matches!(letter, '!' | '?') => {
                        (&text[..end], '.', end + text[end..].starts_with('.') as usize)
                    }
                    None => (text[..at].trim_end(), letter, end),
                });
            }
            _ => {}
        }
    }
    None
}

fn is_titled(name: &str) -> bool {
    let is_small = |word: &str| {
        ["a", "an", "and", "as", "at", "by", "for", "from", "in", "into", "is", "of", "on", "or", "the", "to", "with"]
            .contains(&word)
    };
    let words = super::title(name).split(' ').gather();
    let is_capital = |word: &str| !word.starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit());
    let has_letters = words.iter().any(|word| word.chars().filter(|c| c.is_alphabetic()).count() > 1);
    has_letters && words.len() <= 7 && words.iter().all(|word| is_capital(word) || is_small(word))
}

/// Such as `Tail swipe`.
fn is_short_phrase(name: &str) -> bool {
    let title = super::title(name);
    title.split(' ').count() <= 3 && !title.contains(|c: char| c.is_ascii_digit() || c == ',') && !is_a_sentence(title)
}

fn is_a_sentence(words: &str) -> bool {
    pattern!(r"^(?:The|It|Its|If|An?|On|This|That|Each|She|He|They|Half|No|One|Otherwise|See|Roll|You)\b")
        .is_match(words)
}

/// Whether it labels a part of one passage.
fn is_part(name: &str) -> bool {
    let parts = pattern!(
        r"^(?:(?i-u:hit|miss|hit or miss|trigger|response|at will|cantrips?|success|failure or success|(?:[a-z]+ )?failures?(?: by [ -~]*)?|legendary action uses|(?:weapon |spell )?attack roll|weapon attack|damage|range|reach|dc)|{OPENER})$"
    );
    parts.is_match(super::title(name))
}
