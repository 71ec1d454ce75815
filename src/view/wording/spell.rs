//! A spell's facts, for the head of a card.

use itertools::Itertools;

use crate::{
    aim::Tally,
    dice::{Expr, Unit},
    engine::{CastValues, Game},
    games::{Tag, value_of},
    lists::Lean,
    model::{Action, Area, Condition, DamageBy, ZoneMoment},
    view::{Card, bold, count, small},
};

/// The longest range that is a real distance rather than "any".
const FAR: i64 = 1_000_000;

/// In rounds. Anything longer outlasts a fight.
const LONGEST_COUNTED: u32 = 40;

/// `Fireball (level 5)`, where it is cast above its own.
pub fn name(action: &Action, values: &CastValues) -> String {
    match values.slot {
        Some(slot) if Some(slot) != action.level => format!("{} (level {slot})", action.name),
        _ => action.name.clone(),
    }
}

/// How many it can hit, and why: `20-ft sphere ÷ 5 = up to 4 targets`.
pub fn reach(action: &Action, tally: Option<Tally>, most: u32) -> Option<String> {
    let up_to = bold(format!("up to {}", count(most as usize, "target")));
    let (Some(area), Some(tally)) = (&action.area, tally) else {
        return match action.darts.as_ref().and_then(Expr::constant) {
            Some(darts @ 2..) => Some(format!("{darts} shots, shared among {up_to}")),
            _ if most >= 99 => Some("any number of targets".to_owned()),
            _ => action.is_aimed().then_some(up_to),
        };
    };
    let pieces = if tally.pieces > 1 && !tally.apart { format!(" × {}", tally.pieces) } else { String::new() };
    let sum = format!("{} ÷ {}{pieces} =", shape(area, tally), tally.divisor);
    let mut text = match (tally.decreed, tally.clump) {
        (Some(_), _) => format!("{sum} {}, but the GM says {up_to}", tally.plain()),
        (_, Some(d3 @ 1..)) => format!("{sum} {}, +{d3} on the d3 for tight spacing: {up_to}", tally.plain()),
        (_, Some(d3)) => format!("{sum} {}, −{} on the d3 for spread spacing: {up_to}", tally.plain(), -d3),
        _ if most < tally.count() => format!("{sum} {}, but the spell allows {up_to}", tally.plain()),
        _ => format!("{sum} {up_to}"),
    };
    if tally.apart {
        text += &format!(" in each of {} aims", tally.pieces);
    }
    if area.chosen {
        text += " of your choice";
    }
    if let Some(darts @ 2..) = action.darts.as_ref().and_then(Expr::constant) {
        text += &format!(", sharing {darts} shots");
    }
    if let Some(apart) = value_of!(action.tags, Tag::Within) {
        text = format!("No two more than {apart} ft apart: {text}");
    }
    Some(text)
}

pub fn shape(area: &Area, tally: Tally) -> String {
    match area.size.unit {
        Unit::Feet => format!("{}-ft {}", tally.feet, area.shape),
        Unit::CubicFeet => format!("{} as 10-ft cubes", area.size),
        Unit::Cubes { side } => format!("{side}-ft cubes"),
    }
}

/// What is rolled against it: `Dex DC 15`, `+7 to hit`.
pub fn challenge(game: &dyn Game, action: &Action, values: &CastValues, open: bool) -> Vec<String> {
    game.describe(action, values, open).into_iter().chain(values.situation.iter().map(ToString::to_string)).gather()
}

/// Its dice and conditions, before anything is rolled.
pub fn effects(action: &Action) -> Vec<String> {
    let each = match action.damage_by {
        Some(DamageBy::Success) => " per success",
        Some(DamageBy::Pool) => ", added to the pool",
        _ if action.darts.is_some() => " each",
        _ => "",
    };
    let by_rank = action.damage_by == Some(DamageBy::Rank);
    let dice = [
        ("", if by_rank { &None } else { &action.damage }, each),
        ("and ", &action.rider, ""),
        ("heals ", &action.heal, ""),
        ("", &action.temp, " temporary hit points"),
        ("a pool of ", &action.pool, ""),
    ];
    let dice = dice.into_iter().filter_map(|(lead, dice, tail)| Some(format!("{lead}{}{tail}", dice.as_ref()?)));
    let dice = by_rank.then(|| "damage equal to its final rank".to_owned()).into_iter().chain(dice);
    dice.chain((!action.conditions.is_empty()).then(|| action.conditions.iter().joined(", "))).gather()
}

/// When a lasting area acts, what was assumed, and what is left to the GM.
pub fn notes(action: &Action, values: &CastValues) -> Vec<String> {
    let moments = action.lasting.iter().flat_map(|lasting| &lasting.on).filter_map(|trigger| match trigger {
        ZoneMoment::Cast => None,
        ZoneMoment::Enter => Some("enters it"),
        ZoneMoment::Sweep => Some("is swept by it"),
        ZoneMoment::Start => Some("starts a turn in it"),
        ZoneMoment::End => Some("ends a turn in it"),
    });
    let moments = moments.gather();
    let (assumed, choices) = (&values.assumed, action.damage_choices());
    [
        (!moments.is_empty()).then(|| {
            format!(
                "It lasts, and acts on whoever {}.",
                match &moments[..] {
                    [most @ .., last] if !most.is_empty() => format!("{} or {last}", most.join(", ")),
                    one => one.concat(),
                }
            )
        }),
        (!assumed.is_empty()).then(|| {
            format!(
                "Assumed, as none was given: {}. Give your own as an option, or once with /edit.",
                assumed.iter().joined(", ")
            )
        }),
        (!choices.is_empty()).then(|| format!("The caster picks the damage_type: {}.", choices.iter().joined(" or "))),
        (action.options.len() > 1 && values.choice.is_none())
            .then(|| format!("The caster picks with as: {}.", differences(&action.options).join(", "))),
        (!values.boosts.is_empty()).then(|| format!("With {}.", values.boosts.iter().unique().joined(", "))),
    ]
    .into_iter()
    .flatten()
    .map(small)
    .chain(action.gm.as_ref().map(|gm| format!("Left to the GM: {gm}")))
    .gather()
}

/// A spell's entry, at the level in `values`.
pub fn entry(game: &dyn Game, action: &Action, values: &CastValues) -> Card {
    let level = game.describe_level(action);
    let range = match action.range.as_ref().map(|range| range.amount.constant().unwrap_or(FAR)) {
        _ if action.reach.is_some() && action.is_spell() => Some("touch".to_owned()),
        Some(FAR..) => None,
        Some(feet) => Some(format!("range {feet} ft")),
        None => action.reach.map_or(Some("from the caster".to_owned()), |reach| Some(format!("reach {reach} ft"))),
    };
    let kind = [
        level,
        action.school.map(|school| school.to_string()),
        range,
        action.area.as_ref().and_then(|area| Some(format!("{} wide", area.width.as_ref()?))),
        action.rounds.filter(|rounds| *rounds <= LONGEST_COUNTED).map(|rounds| count(rounds as usize, "round")),
        action.concentration.then(|| "concentration".into()),
    ];
    let tally = action.area.as_ref().map(Tally::of);
    let rolls = challenge(game, action, values, true).into_iter().chain(effects(action));
    let lines = [
        kind.iter().flatten().joined(" · "),
        reach(action, tally, action.most_targets(tally)).unwrap_or_default(),
        dotted(rolls),
    ];
    Card::new(name(action, values))
        .lines(lines.into_iter().filter(|line| !line.is_empty()))
        .lines(notes(action, values))
}

/// `slots left 4/3/2`, or `2 level 3 slots left` where one level is all there is.
pub fn slots_left(left: &[u8]) -> String {
    match (1..).zip(left).filter(|(_, left)| **left > 0).at_most_one() {
        Ok(None) => "no slots left".to_owned(),
        Ok(Some((level, left))) => slots_left_at(level, *left),
        Err(_) => format!("slots left {}", left.iter().joined("/")),
    }
}

pub fn slots_left_at(level: u8, left: u8) -> String {
    format!("{} left", count(left.into(), &format!("level {level} slot")))
}

pub fn dotted(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).joined(" · ")
}

/// The names, without the words that they all start with.
fn differences(options: &[Condition]) -> Vec<String> {
    let words = options.iter().map(|option| option.name().split(' ').gather()).collect_vec();
    let is_shared = |at: &usize| words.iter().all(|own| own.len() > at + 1 && own[*at] == words[0][*at]);
    let shared = (0..).take_while(is_shared).count();
    words.iter().map(|own| own[shared..].join(" ")).collect()
}
