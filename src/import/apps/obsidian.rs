//! The YAML of Obsidian's Fantasy Statblocks, in a `statblock` fence or at the head of a note.

use itertools::Itertools;
use serde_json::{Map, Value};
use yaml_rust2::{Event, parser::Parser, scanner::TScalarStyle};

use super::{Json, need_5e, open5e::DEFENCES};
use crate::{
    engine::Game,
    import::{
        ImportError, Intake,
        abilities::ABILITIES,
        clipped,
        draft::{Draft, Field},
        prose::{self, Section},
    },
    lists::Lean,
};

const MAX_BLOCK: usize = 200_000;
const MAX_DEPTH: usize = 12;
const LISTS: [(&str, Section); 10] = [
    ("traits", Section::Trait),
    ("actions", Section::Action),
    ("bonus_actions", Section::Bonus),
    ("reactions", Section::Reaction),
    ("legendary_description", Section::Legendary),
    ("legendary_actions", Section::Legendary),
    ("lair_actions", Section::Lair),
    ("mythic_actions", Section::Other),
    ("villain_actions", Section::Other),
    ("regional_effects", Section::Other),
];

/// Reads every such block in the text, and says whether there was one.
pub fn read(text: &str, intake: &mut Intake) -> Result<bool, ImportError> {
    if !text.contains("statblock") {
        return Ok(false);
    }
    let head = text.strip_prefix("---\n").and_then(|rest| Some(rest.split_once("\n---")?.0));
    let head = head.filter(|head| head.lines().any(|line| line.trim() == "statblock: true"));
    let fences = pattern!(r"(?m)^([> \t]*)(?:```+|~~~+) ?statblock *\n((?s:.)*?)(?:^[> \t]*(?:```|~~~)|\z)");
    let fenced = fences.captures_iter(text).filter_map(|found| Some((found.get(1)?.as_str(), found.get(2)?)));
    let blocks = fenced.map(|(margin, block)| (block.start(), margin, block.as_str()));
    let blocks = head.map(|head| (4, "", head)).into_iter().chain(blocks).take(crate::import::MAX_ENTRIES + 1).gather();
    if blocks.is_empty() {
        return Ok(false);
    }
    need_5e(intake)?;
    intake.reserve(blocks.len())?;
    let (mut line, mut counted) = (0, 0);
    for (start, margin, block) in blocks {
        line += text.get(counted..start).unwrap_or_default().matches('\n').count();
        counted = start;
        let place = format!("Line {line}");
        let yaml =
            block.lines().map(|row| row.strip_prefix(margin).unwrap_or(row.trim_start_matches('>'))).joined("\n");
        match tree(&yaml, line).and_then(|monster| creature(&monster, intake.game)) {
            Ok(draft) => intake.creature(&place, draft),
            // A note with its creature at its head shows it with a fence that only names it.
            Err(_) if head.is_some() && start > 4 && block.lines().count() <= 3 => {}
            Err(why) => intake.problem(format!("{place} was skipped"), why),
        }
    }
    Ok(true)
}

/// Every scalar is text. The library's own loader would expand aliases, by which a short file can fill the memory.
fn tree(yaml: &str, first_line: usize) -> Result<Value, String> {
    if yaml.len() > MAX_BLOCK {
        return Err("It is too long to be a stat block.".into());
    }
    let mut parser = Parser::new_from_str(yaml);
    let mut open: Vec<Vec<Value>> = vec![Vec::new()];
    loop {
        let (event, _) = parser.next_token().map_err(|why| {
            format!("Its YAML is broken at line {}: {}. Mend it there.", first_line + why.marker().line(), why.info())
        })?;
        let value = match event {
            Event::StreamEnd => return Ok(open.concat().into_iter().next().unwrap_or_default()),
            Event::Alias(_) => return Err("It has a YAML alias, which begins with *. Put that text in quotes.".into()),
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() > MAX_DEPTH => {
                return Err("Its lists are nested too deeply.".into());
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::Scalar(text, TScalarStyle::Plain, ..) if matches!(&*text, "" | "~" | "null") => Value::Null,
            Event::Scalar(text, ..) => text.into(),
            Event::SequenceEnd => open.pop().unwrap_or_default().into(),
            Event::MappingEnd => {
                let pairs = open.pop().unwrap_or_default().into_iter().tuples();
                pairs.map(|(key, value)| (key.written(""), value)).collect::<Map<_, _>>().into()
            }
            _ => continue,
        };
        if let Some(items) = open.last_mut() {
            items.push(value);
        }
    }
}

fn creature(monster: &Value, game: &dyn Game) -> Result<Draft, String> {
    let base = monster.first(&["monster", "creature", "extends.0", "extends"]).text("");
    let mut draft = Draft::monster(Some(monster.text("name")).filter(|name| !name.is_empty()).unwrap_or(base), game);
    let has_scores = monster.list("stats").len() == ABILITIES.len();
    if !base.is_empty() && !draft.base_on(base) {
        let why = format!("What it takes from “{}” is not in the file or the SRD.", clipped(base, 60));
        if !has_scores {
            return Err(why);
        }
        draft.fault("monster", why);
    } else if base.is_empty() && !has_scores {
        return Err("It has no “stats” with six ability scores, so it is not in the 5e layout.".into());
    }
    ABILITIES.into_iter().zip(monster.list("stats")).for_each(|(it, score)| draft.score(it, &score.written("")));
    let defences = DEFENCES.map(|(guard, name)| (Field::Defence(guard), name));
    let fields = [
        (Field::SizeAndKind, "size"),
        (Field::SizeAndKind, "type"),
        (Field::Ac, "ac"),
        (Field::Hp, "hp"),
        (Field::HitDice, "hit_dice"),
        (Field::Initiative, "modifier"),
        (Field::Speed, "speed"),
        (Field::Saves, "saves"),
        (Field::Skills, "skillsaves"),
        (Field::Senses, "senses"),
        (Field::Challenge, "cr"),
    ];
    fields.into_iter().chain(defences).for_each(|(field, name)| draft.field(field, &monster.listed(name)));
    draft.sheet.shield |= monster.text("ac_class").to_lowercase().contains("shield");
    if !monster.list("spells").is_empty() {
        let lines = monster.list("spells").iter().map(|line| match line.as_object() {
            Some(levels) => levels.iter().map(|(level, spells)| format!("{level}: {}", spells.listed(""))).joined("\n"),
            None => line.written(""),
        });
        draft.passage(Section::Trait, "Spellcasting", &lines.joined("\n"));
    }
    let mut read = vec!["spells".to_owned(), "hit_dice".into(), "hp".into()];
    for (list, section) in LISTS {
        let (more, fewer) = (format!("{list}+"), format!("{list}-"));
        monster
            .list(&fewer)
            .iter()
            .take(prose::MAX_PASSAGES)
            .for_each(|lost| _ = draft.forget(lost.first(&["name", ""]).text("")));
        draft.passage_of_text(section, monster.text(list));
        for power in monster.list(list).iter().chain(monster.list(&more)).take(prose::MAX_PASSAGES + 1) {
            let (name, text) = (power.first(&["name", "0"]).text(""), power.first(&["desc", "1", ""]).listed(""));
            draft.forget(name);
            if name.is_empty() { draft.passage_of_text(section, &text) } else { draft.passage(section, name, &text) }
        }
        read.extend([list.to_owned(), more, fewer]);
    }
    monster.report_all_but(&read.iter().map(String::as_str).collect_vec(), &mut draft);
    Ok(draft)
}
