//! The XML compendiums of Fight Club 5 and Game Master 5.

use std::collections::BTreeSet;

use itertools::Itertools;
use quick_xml::{Reader, escape::resolve_predefined_entity, events::Event};
use serde_json::{Map, Value};

use super::{Json, five_tools, need_5e, version_warning};
use crate::{
    engine::Game,
    import::{
        ImportError, Intake,
        abilities::{ABILITIES, short_name},
        clipped,
        draft::{CreatureRole, Draft, Field},
        prose::{self, Section},
    },
    lists::Lean,
    model::Guard,
};

const CREATURES: [&str; 3] = ["monster", "npc", "pc"];
const MAX_DEPTH: usize = 8;
/// In one creature.
const MAX_ELEMENTS: usize = 5_000;

pub fn read(text: &str, intake: &mut Intake) -> Result<(), ImportError> {
    let mut xml = Reader::from_str(text);
    let (mut others, mut depth) = (BTreeSet::new(), 0);
    // Counting first refuses a compendium that is too long before any of it is read.
    let count = CREATURES.iter().map(|sort| text.matches(&format!("</{sort}>")).count()).sum();
    intake.reserve(count)?;
    for number in 1.. {
        let sort = loop {
            match xml.read_event().map_err(|why| broken(&xml, text, why))? {
                Event::Start(root) if depth == 0 => {
                    if !["compendium", "data", "campaign"].contains(&root.name().as_ref()) {
                        return Err(ImportError::UnknownKind);
                    }
                    need_5e(intake)?;
                    let version = root.try_get_attribute("version").ok().flatten().map(|it| it.value.into_owned());
                    let warning = version_warning("Fight Club", &version.unwrap_or_default(), &[5]);
                    warning.into_iter().for_each(|warning| intake.problem("The file", warning));
                    depth = 1;
                }
                Event::Start(start) if CREATURES.contains(&start.name().as_ref()) => break Some(start),
                Event::Start(start) => {
                    others.extend((depth == 1 && others.len() < 20).then(|| clipped(start.name().as_ref(), 30)));
                    depth += 1;
                }
                Event::End(_) => depth -= 1,
                Event::Eof if depth > 0 => return Err(broken(&xml, text, "it ends too soon")),
                Event::Eof => break None,
                _ => {}
            }
        };
        let Some(sort) = sort else { break };
        let record = element(&mut xml, text, 0, &mut 0)?;
        let mut draft = creature(&record, intake.game);
        if sort.name().as_ref() == "pc" {
            draft.role = CreatureRole::Character;
        }
        intake.creature(&format!("Entry {number}"), draft);
    }
    for sort in others {
        intake.problem(format!("Each “{sort}”"), "Only creatures are read from Fight Club.");
    }
    Ok(())
}

fn broken(xml: &Reader<&[u8]>, text: &str, why: impl ToString) -> ImportError {
    let line = 1 + text.bytes().take(xml.buffer_position() as usize).filter(|byte| *byte == b'\n').count();
    ImportError::Broken("XML", format!("{} at line {line}", clipped(&why.to_string(), 150)))
}

/// The rest of an element: its text, or a list of its children under each name.
fn element(xml: &mut Reader<&[u8]>, whole: &str, depth: usize, count: &mut usize) -> Result<Value, ImportError> {
    let (mut text, mut children) = (String::new(), Map::new());
    loop {
        match xml.read_event().map_err(|why| broken(xml, whole, why))? {
            Event::Start(_) if depth > MAX_DEPTH || *count > MAX_ELEMENTS => return Err(ImportError::EntryTooBig),
            Event::Start(start) => {
                *count += 1;
                let child = element(xml, whole, depth + 1, count)?;
                let same = children.entry(start.name().as_ref()).or_insert(Value::Array(Vec::new()));
                if let Value::Array(same) = same {
                    same.push(child);
                }
            }
            Event::Text(words) => text.push_str(&words),
            Event::CData(words) => text.push_str(&words),
            Event::GeneralRef(name) => match name.resolve_char_ref() {
                Ok(Some(letter)) => text.push(letter),
                _ => text.push_str(resolve_predefined_entity(&name).unwrap_or(" ")),
            },
            Event::End(_) => return Ok(if children.is_empty() { text.into() } else { children.into() }),
            Event::Eof => return Err(broken(xml, whole, "it ends too soon")),
            _ => {}
        }
    }
}

fn creature(monster: &Value, game: &dyn Game) -> Draft {
    let mut draft = Draft::monster(monster.first(&["label.0", "name.0"]).text(""), game);
    draft.sheet.size = five_tools::size(monster.text("size.0"));
    for (field, name) in [
        (Field::SizeAndKind, "type"),
        (Field::Ac, "ac"),
        (Field::Hp, "hp"),
        (Field::Initiative, "init"),
        (Field::Speed, "speed"),
        (Field::Saves, "save"),
        (Field::Skills, "skill"),
        (Field::Senses, "senses"),
        (Field::Challenge, "cr"),
        (Field::Defence(Guard::Resist), "resist"),
        (Field::Defence(Guard::Immune), "immune"),
        (Field::Defence(Guard::Vulnerable), "vulnerable"),
        (Field::Defence(Guard::Immune), "conditionImmune"),
    ] {
        monster.words(name).take(20).for_each(|text| draft.field(field, text));
    }
    ABILITIES.into_iter().for_each(|it| draft.score(it, monster.text(&format!("{}.0", short_name(it)))));
    monster.text("spells.0").split(',').take(200).for_each(|spell| drop(draft.knows_spell(spell)));
    // The first number counts its cantrips.
    let slots = monster.text("slots.0").split(',').skip(1).map(|count| count.trim().parse().unwrap_or(0));
    draft.slots(slots.pad_using(9, |_| 0).next_array().unwrap_or_default());
    let lists = ["trait", "action", "bonus", "reaction", "legendary", "lair", "mythic"];
    let sections = [Section::Trait, Section::Action, Section::Bonus, Section::Reaction, Section::Legendary];
    for (list, mut section) in lists.into_iter().zip(sections.into_iter().chain([Section::Lair, Section::Other])) {
        for power in monster.list(list) {
            let (name, text) = (power.text("name.0"), power.words("text").joined("\n"));
            // Lair actions and regional effects follow the legendary ones, each under an entry that is their heading.
            if let Some(next) = prose::section_named(name) {
                section = next;
                draft.passage_of_text(section, &format!("{}\n{text}", &name[prose::title(name).len()..]));
            } else if name != "Source" {
                let text = if prose::has_figures(&text) { text } else { format!("{}{text}", roll(power, section)) };
                let limit = power.words("recharge").map(recharge).joined("");
                draft.passage(section, &format!("{name}{limit}"), &text);
            }
        }
    }
    monster.report_all_but(&[&lists[..], &["hp"]].concat(), &mut draft);
    draft
}

/// The app's own button, `Bite|+4|1d6+2`, in words. It stands in for a text that has no figures.
fn roll(power: &Value, section: Section) -> String {
    match power.text("attack.0").split('|').map(str::trim).collect_tuple() {
        Some((_, bonus, dice)) if !bonus.is_empty() && section == Section::Action => {
            format!("{}{bonus} to hit. Hit: {dice} damage. ", if bonus.starts_with(['+', '-']) { "" } else { "+" })
        }
        Some((_, _, dice)) if !dice.is_empty() => format!("It rolls {dice}. "),
        _ => String::new(),
    }
}

fn recharge(code: &str) -> String {
    match code.trim() {
        "" => String::new(),
        "SHORT" => " (1/Short Rest)".into(),
        "LONG" => " (1/Day)".into(),
        code => code.strip_prefix('D').map_or(format!(" ({code})"), |face| format!(" (Recharge {face})")),
    }
}
