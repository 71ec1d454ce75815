//! Stat blocks as plain text or Homebrewery Markdown.

mod lines;

use itertools::Itertools;
use lines::Line;

use super::{
    ImportError, Intake,
    abilities::{self, ABILITIES},
    draft::{CreatureRole, Draft, Field},
    prose::{self, Section},
};
use crate::{engine::Game, lists::Lean, model::Save};

const MAX_BLOCK: usize = 2_000;

/// Reads every stat block in the text, and says whether there was one.
pub fn read(text: &str, intake: &mut Intake) -> Result<bool, ImportError> {
    if !pattern!(r"(?i-u)\b(armou?r|ac|hp|hit)\b").is_match(text) {
        return Ok(false);
    }
    let lines = lines::of(text)?;
    let starts = starts(&lines);
    let Some(&first) = starts.first() else { return Ok(false) };
    intake.reserve(starts.len())?;
    let mut outside = lines[..first].iter().collect_vec();
    for (&start, end) in starts.iter().zip(starts.iter().copied().skip(1).chain([lines.len()])) {
        let Some((first, rest)) = lines[start..end].split_first() else { continue };
        let place = format!("Line {}", first.number);
        if first.field().is_some() || first.is_size() && first.text.contains(',') {
            intake.problem(place, "That stat block has no name, so put one on the line above it.");
            continue;
        }
        let body = rest.iter().take_while(|line| !line.closes(first)).gather();
        outside.extend(&rest[body.len()..]);
        if body.len() > MAX_BLOCK {
            intake.problem(place, format!("That stat block runs past {MAX_BLOCK} lines, so cut the text after it."));
            continue;
        }
        let name = pattern!(r"^(?i-u:name) ?: ?").replace(&first.text, "");
        intake.creature(&place, creature(&name, &body, intake.game));
    }
    let with_figures = outside.into_iter().filter(|line| prose::has_figures(&line.text));
    for numbers in &with_figures.map(|line| line.number).dedup().chunks(40) {
        let why = format!("These lines have dice, a DC or an attack: {}.", numbers.format(", "));
        intake.problem("Outside the stat blocks", why);
    }
    Ok(true)
}

/// Where each block begins, found by looking back from its armour class or hit points.
fn starts(lines: &[Line]) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut floor = 0;
    for at in (0..lines.len()).filter(|&at| lines[at].is_vital()) {
        let near = floor.max(at.saturating_sub(4))..at;
        let heading = near.clone().rfind(|&at| lines[at].heading.is_some() && !lines[at].is_section());
        let above_size = near.clone().rfind(|&at| lines[at].is_size() && at > floor).map(|at| at - 1);
        let above = near.clone().rfind(|&at| lines[at].field().is_none());
        let set_apart = above.filter(|&at| starts.is_empty() || lines[at].could_be_name());
        let top_heading =
            heading.filter(|&at| above_size.is_none_or(|name| lines[name].heading.is_none() || name == at));
        starts.extend(top_heading.or(above_size).or(set_apart).or(starts.is_empty().then_some(at)));
        floor = at + 1;
    }
    starts
}

fn creature(name: &str, lines: &[&Line], game: &dyn Game) -> Draft {
    let mut draft = Draft::new(name, CreatureRole::Either, game);
    let (mut fields, mut loose, mut rows) = (Vec::<(Field, String)>::new(), Vec::new(), Vec::new());
    // `wraps` is whether the line before belongs to a field.
    let mut wraps = false;
    for (at, line) in lines.iter().enumerate() {
        let next = lines.get(at + 1).filter(|next| next.field().is_none()).map(|next| next.text.as_str());
        let in_head = rows.is_empty();
        // Two columns can put a field among the traits.
        let is_stray = || {
            let is_apart = wraps || line.bold || lines[at - 1].text.ends_with('.');
            is_apart && !line.text.contains(". ") && !line.text.ends_with('.') && line.field() != Some(Field::Level)
        };
        let is_field = line.field().is_some() && (in_head || is_stray());
        let is_first = fields.is_empty();
        match fields.last_mut() {
            _ if is_field => fields.extend(line.fields()),
            _ if !in_head || prose::opens_a_passage(line.row(), next) => rows.push(line.row()),
            _ if line.is_size() && is_first => draft.field(Field::SizeAndKind, &line.text),
            Some((field, value)) if wraps && !line.after_gap && !line.has_scores() && may_wrap(*field, value) => {
                value.extend([" ", &line.text]);
                continue;
            }
            _ => loose.push(line.text.as_str()),
        }
        wraps = is_field;
        if line.is_cut {
            draft.fault(&format!("line {}", line.number), "It is too long, so its end was not read.");
        }
    }
    for (field, value) in &fields {
        draft.field(*field, value);
        if *field == Field::Challenge {
            draft.role = CreatureRole::Monster;
        }
    }
    let is_of_scores = |line: &&str| {
        let words = pattern!(r"\b(?:str|dex|con|int|wis|cha)[a-z]*|mod|save|stat|score|ability");
        !words.replace_all(&line.to_lowercase(), "").contains(char::is_alphabetic)
    };
    if abilities::are_used_by(game) {
        scores(&loose.join(" ").to_lowercase(), &mut draft);
        draft.expects_saves = true;
    }
    for line in loose.into_iter().filter(|line| !is_of_scores(line)) {
        draft.unread(line);
        prose::list_figures("its statistics", line, &mut draft);
    }
    prose::passages(&rows, Section::Trait).into_iter().for_each(|passage| draft.stated_passage(passage));
    draft
}

fn may_wrap(field: Field, value: &str) -> bool {
    let is_a_list = matches!(field, Field::Defence(_) | Field::Saves | Field::Skills | Field::Senses | Field::Other);
    is_a_list || value.ends_with(',') || value.matches('(').count() > value.matches(')').count()
}

/// From rows of names above rows of scores, or from names each beside its score.
fn scores(text: &str, draft: &mut Draft) {
    let table = pattern!(
        r"\bstr[a-z]* dex[a-z]* con[a-z]* int[a-z]* wis[a-z]* cha[a-z]*(?: score)?((?: [0-9]+ ?(?:\([^()]*\))?){{6}})"
    );
    if let Some(row) = table.captures(text).and_then(|found| found.get(1)) {
        let row = pattern!(r"\([^()]*\)").replace_all(row.as_str(), " ");
        ABILITIES.into_iter().zip(row.split_whitespace()).for_each(|(ability, score)| draft.score(ability, score));
        let saves = pattern!(r" saves?((?: [+-][0-9]+){{6}})").captures(text).and_then(|found| found.get(1));
        let saves = saves.into_iter().flat_map(|row| row.as_str().split_whitespace());
        ABILITIES.into_iter().zip(saves).for_each(|(ability, bonus)| draft.save(ability, bonus));
    } else if !text.contains("wis cha") {
        for found in pattern!(r"\b([a-z]+):? ?([0-9]+)(?: [+-]?[0-9]+ ([+-]?[0-9]+))?").captures_iter(text) {
            let Some(ability) = Save::read(&found[1]).ok().filter(|it| ABILITIES.contains(it)) else { continue };
            draft.score(ability, &found[2]);
            draft.save(ability, found.get(3).map_or("", |save| save.as_str()));
        }
    }
}
