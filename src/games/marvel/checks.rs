//! A FEAT that nobody opposes: `Agility +1CS`, `Strength vs Remarkable`.

use super::{
    VOCABULARY,
    attempt::{
        feats::{Feat, hazards_intensity, least, resist},
        karma::Karma,
        shifts::Shifted,
    },
    rank::{Colour, Need, PowerRank},
    stats,
};
use crate::{
    dice::RollCommand,
    engine::{Attempt, Dice, GameCheck, Outcome},
    games::{Situation, Tag, value_of, vocabulary::title_case},
    lists::Lean,
    model::{Action, Name, Refusal, effect::Quantity},
    refuse,
};

pub const EXAMPLES: &[&str] = &[
    "Agility +1CS",
    "Strength vs Remarkable",
    "Psyche, karma",
    "Fighting",
    "Endurance",
    "Reason yellow",
    "Intuition",
    "Remarkable",
];

/// None for a text that is ordinary dice.
pub fn read(text: &str) -> Result<Option<GameCheck>, Refusal> {
    let mut rest = text.to_lowercase();
    if !rest.contains(char::is_alphabetic) || pattern!(r"\b\d*d[\d%]|\dd|#").is_match(&rest) {
        return Ok(None);
    }
    let mut take = |pattern: &regex::Regex| {
        let found: Vec<String> = pattern.captures_iter(&rest).map(|it| it[1].to_owned()).gather();
        rest = pattern.replace_all(&rest, " ").into_owned();
        found
    };
    let mut said = take(pattern!(r"([+\-−–] ?\d+) ?(?:cs)?"));
    said.extend(take(pattern!(r"\b(karma(?: (?:green|yellow|red|\d+))?)\b")));
    let intensities =
        take(pattern!(r"\b(?:vs\.?|versus|against|intensity:?) ((?:shift|class) \w+|\w+)(?: intensity)?"));
    said.extend(intensities.iter().map(|rank| format!("intensity {rank}")));
    let is_feat = !take(pattern!(r"\b(feat|rank)\b")).is_empty();
    let colours = take(pattern!(r"\b(?:needs )?(green|yellow|red)\s*(?:,|$)"));
    said.extend(colours.iter().map(|colour| format!("needs {colour}")));
    let subject = rest.split([',', ' ']).filter(|word| !word.is_empty()).joined(" ");

    let mut action = Action { tags: vec![Tag::Check], ..Action::default() };
    match (stats::ability_named(&subject), stats::read_rating(&subject)) {
        (Some(ability), _) => (action.name, action.save) = (stats::ability_name(ability), Some(ability)),
        (None, Ok(rating)) => {
            action.name = rating.rank.to_string();
            action.tags.push(Tag::Rank(rating.rank));
        }
        _ if subject.is_empty() => refuse!("Say what the FEAT is on: an ability, a power or a rank."),
        _ if !is_feat && text.parse::<RollCommand>().is_ok() => return Ok(None),
        _ => action.name = title_case(&subject.parse::<Name>()?),
    }
    let situation = VOCABULARY.situation(&said.join(","))?;
    Ok(Some(GameCheck {
        reads_sheet: value_of!(action.tags, Tag::Rank).is_none(),
        spends: situation
            .iter()
            .any(|it| matches!(it, Situation::Karma | Situation::KarmaFor(_) | Situation::KarmaPoints(_))),
        action,
        situation,
    }))
}

pub fn resolve(attempt: &Attempt, dice: &mut Dice) -> Result<Outcome, Refusal> {
    let (action, roller) = (attempt.action, attempt.target);
    let mut column = match (action.save, value_of!(action.tags, Tag::Rank)) {
        (Some(ability), _) => Shifted::ability(attempt, roller, ability, Quantity::Saves),
        (None, Some(rank)) => Shifted::of(attempt, roller, "", *rank, Quantity::Saves),
        (None, None) => match stats::power(&roller.sheet, &action.name) {
            Some(number) => Shifted::of(attempt, roller, &action.name, PowerRank::of_number(number), Quantity::Saves),
            None => refuse!(
                "{} has no power called “{}”. Name an ability or a rank, or add the power with /edit stats:.",
                roller.name,
                action.name
            ),
        },
    };
    column.shift(true, attempt.values.adjustment() + attempt.adjustments.save, "circumstance");
    let need = Need::of(column.rank(), hazards_intensity(attempt), least(attempt, Colour::Green));
    let feat = Feat { column, need, karma: Karma::announced(attempt, Some(roller))? };
    let mut outcome = Outcome::default();
    resist(attempt, &feat, dice, &mut outcome);
    Ok(outcome)
}
