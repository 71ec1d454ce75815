//! Accounting for every die, DC and attack: each is either on the sheet or reported.
//!
//! It knows no wording. It finds the figures in the text, and strikes off those that the record holds.

use std::fmt;

use itertools::Itertools;

use super::{Passage, markup};
use crate::{
    import::{clipped, draft::Draft, number},
    lists::Lean,
    model::{Action, effect::Effect},
};

/// More than this many can't be named in one line of the report.
const MOST_IN_A_LINE: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StatedNumber {
    Dice { count: u32, sides: u32 },
    Dc(i32),
    ToHit(i32),
}

impl fmt::Display for StatedNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StatedNumber::Dice { count, sides } => write!(f, "{count}d{sides}"),
            StatedNumber::Dc(dc) => write!(f, "DC {dc}"),
            StatedNumber::ToHit(bonus) => write!(f, "{bonus:+} to hit"),
        }
    }
}

/// Each figure in a text, with where it starts.
fn placed(text: &str) -> Vec<(usize, StatedNumber)> {
    let text = text.replace('\n', " ").to_ascii_lowercase();
    let any = pattern!(
        r"([0-9]+)d([0-9]+)|\bdc:? ?([0-9]+)|attack(?: roll)? ?[:.] ?([+-] ?[0-9]+)(?: to hit)?|([+-] ?[0-9]+) to hit"
    );
    let figure = |found: regex::Captures| {
        let number = |group| Some(found.get(group)?.as_str().replace(' ', "").parse().unwrap_or(i32::MAX));
        let dice = number(1).zip(number(2));
        let dice = dice.map(|(count, sides)| StatedNumber::Dice { count: count as u32, sides: sides as u32 });
        let figure = dice.or(number(3).map(StatedNumber::Dc)).or(number(4).or(number(5)).map(StatedNumber::ToHit))?;
        Some((found.get(0)?.start(), figure))
    };
    any.captures_iter(&text).filter_map(figure).gather()
}

pub fn figures(text: &str) -> Vec<StatedNumber> {
    placed(text).into_iter().map(|(_, figure)| figure).collect()
}

pub fn has_figures(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && !placed(text).is_empty()
}

/// Reports the figures in a text of which nothing is read.
pub fn list_figures(field: &str, text: &str, draft: &mut Draft) {
    let text = markup::tidied(text);
    report(field, &text, placed(&text), draft);
}

/// The size of a sheet before a passage is read, which shows what the passage added.
pub struct Before {
    actions: usize,
    features: usize,
}

impl Before {
    pub fn of(draft: &Draft) -> Before {
        Before { actions: draft.sheet.actions.len(), features: draft.sheet.features.len() }
    }

    /// `held` has the figures that went elsewhere on the sheet.
    pub fn account_for(self, passage: &Passage, mut held: Vec<StatedNumber>, draft: &mut Draft) {
        let actions = draft.sheet.actions.get(self.actions..).unwrap_or_default();
        held.extend(actions.iter().take(1).flat_map(|it| of_action(it)));
        // A thrown weapon is two actions from one text, and only their damage can differ.
        let thrown = actions.iter().skip(1).filter(|other| other.damage != actions[0].damage);
        held.extend(thrown.filter_map(|other| other.damage.as_ref()).flat_map(|dice| figures(&dice.to_string())));
        held.extend(draft.sheet.features.iter().skip(self.features).flat_map(of_feature));

        let field = Some(passage.title()).filter(|title| !title.is_empty()).unwrap_or("text without a heading");
        let name = pattern!(r"\((?i-u:recharge)[^()]*\)").replace_all(&passage.name, "");
        let text = if has_figures(&name) { format!("{name}. {}", passage.text) } else { passage.text.clone() };
        let mut left = placed(&text);
        left.retain(|(_, figure)| held.iter().position(|own| own == figure).map(|at| held.swap_remove(at)).is_none());
        left.retain(|(_, figure)| !is_part_of_a_sum(*figure, &mut held));
        report(field, &text, left, draft);
        check_averages(field, &passage.lower(), draft);
        if passage.is_cut {
            draft.fault(field, "Its text is too long, so the end was not read.");
        }
    }
}

/// Two terms with the same die and type are held as one.
fn is_part_of_a_sum(figure: StatedNumber, held: &mut [StatedNumber]) -> bool {
    held.iter_mut().any(|own| match (own, figure) {
        (StatedNumber::Dice { count: whole, sides: same }, StatedNumber::Dice { count, sides }) if *same == sides => {
            whole.checked_sub(count).map(|rest| *whole = rest).is_some()
        }
        _ => false,
    })
}

fn of_action(action: &Action) -> Vec<StatedNumber> {
    let instead = action.instead.as_ref().map(|other| &other.damage);
    let dice = [&action.damage, &action.rider, &action.heal, &action.repeat_damage].into_iter().flatten();
    let dcs = action.dc.into_iter().chain(action.escape.as_ref().and_then(|escape| escape.dc));
    (dice.chain(instead).flat_map(|dice| figures(&dice.to_string())))
        .chain(dcs.map(StatedNumber::Dc))
        .chain(action.to_hit.map(StatedNumber::ToHit))
        .chain(action.special.iter().flat_map(|special| of_feature(special)))
        .gather()
}

fn of_feature(feature: &Effect) -> Vec<StatedNumber> {
    let of_rules = figures(&feature.rules.to_string());
    of_rules.into_iter().chain(feature.action.iter().flat_map(|action| of_action(action))).gather()
}

/// One line for each sentence that holds any of these figures.
fn report(field: &str, text: &str, left: Vec<(usize, StatedNumber)>, draft: &mut Draft) {
    let text = text.replace('\n', " ");
    let start = |at: usize| text[..at].rfind(". ").map_or(0, |stop| stop + 2);
    for (start, figures) in &left.into_iter().take(1_000).chunk_by(|(at, _)| start(*at)) {
        let sentence = clipped(text[start..].split_inclusive(". ").next().unwrap_or_default(), 200);
        for some in &figures.chunks(MOST_IN_A_LINE) {
            let figures = some.map(|(_, figure)| figure).joined(", ");
            draft.fault(field, format!("The GM must apply {figures} in “{sentence}”"));
        }
    }
}

fn check_averages(field: &str, text: &str, draft: &mut Draft) {
    let printed = pattern!(r"(?:^|[^-0-9d])([0-9]{{1,5}}) ?\( ?([0-9]+d[0-9d +-]*(?:plus [0-9d +-]+)*)\)");
    for (_, [average, dice]) in printed.captures_iter(text).map(|found| found.extract()) {
        let mean = number::doubled_average(&dice.replace("plus", "+"));
        if !mean.zip(average.parse().ok()).is_some_and(|(mean, average)| number::is_rounded(average, mean)) {
            draft.fault(field, format!("{average} is not the average of {}, so check the dice.", clipped(dice, 40)));
        }
    }
}
