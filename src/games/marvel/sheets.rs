//! Shorthands for typing a sheet, and the numbers and attacks that follow from it.

use std::sync::Arc;

use super::{
    BOOK, VOCABULARY,
    attempt::{
        armour::{ARMOURS, is_armour},
        shifts::TOWERING,
    },
    casting::rank_damage,
    stats::{self, ABILITIES, Rating, ability_name, ability_named, read_rating},
    weapons::{self, ARMOURY},
};
use crate::{
    dice::Expr,
    engine::TypedWeapon,
    games::{
        Stat, StatName, Tag,
        derived::{derived, unused_numbers},
        vocabulary::title_case,
    },
    lists::Lean,
    model::{Action, AttackKind, MAX_HP, Refusal, Save, Sheet, Trait, key},
    refuse,
};

/// A rank takes no more words: `shift x (150)`.
const RATING_WORDS: usize = 3;
/// Health is the sum of so many abilities, and Karma that of the rest.
const PHYSICAL: usize = 4;

/// `F In A Ex`, seven ranks in a row, and `body armour Rm (30)`.
pub fn expand(typed: &str) -> Result<Option<Vec<String>>, Refusal> {
    let spaced = typed.replace([':', '='], " ");
    let words = spaced.split_whitespace().skip_while(|word| *word == "faserip").gather();
    let spell_out =
        |(ability, rating): (Save, Rating)| format!("{} {}", ability_name(ability).to_lowercase(), rating.word());
    if let (abilities, []) = read_abilities(&words)
        && !abilities.is_empty()
    {
        return Ok(Some(abilities.into_iter().map(spell_out).collect()));
    }
    if let Some(row) = read_row(&words) {
        return Ok(Some(row.into_iter().map(spell_out).collect()));
    }
    match &words[..] {
        ["health", ..] => refuse!("Give Health as hp:, or leave it to follow from F, A, S and E."),
        ["no" | "school" | "weak" | "height" | "karma", ..] | [] | [_] => return Ok(None),
        // It is an ability, so the fault is in its rank.
        [first, rest @ ..]
            if ability_named(first).is_some() && (first.len() == 1 || leading_rating(rest).is_some()) =>
        {
            return read_rating(&rest.join(" ")).map(|_| None);
        }
        _ => {}
    }
    let split = |at: usize| Some((at, read_rating(&words[at..].join(" ")).ok()?));
    let Some((at, rating)) = (words.len().saturating_sub(RATING_WORDS).max(1)..words.len()).find_map(split) else {
        return Ok(None);
    };
    let name = usual_name(&words[..at].join(" "));
    match power_value(&name, rating) {
        // Only armour is known by a bare number. Anything else with one may be a slip, or another game's.
        _ if words[at].parse::<u32>().is_ok() && !is_armour(&name) => Ok(None),
        Some(value) => Ok(Some(vec![format!("{name} {value}")])),
        None => {
            refuse!("A power keeps its rank and no number of its own. Write {name} {}.", key(&rating.rank.to_string()))
        }
    }
}

/// A power's rank as the last word of its trait. None if that would lose its number.
pub fn power_value(name: &str, rating: Rating) -> Option<String> {
    match name.starts_with("resist") {
        true => Some(rating.number.to_string()),
        false => (is_armour(name) || rating.number == rating.rank.number()).then(|| rating.word()),
    }
}

pub fn usual_name(name: &str) -> String {
    match key(name).replace("armour", "armor").as_str() {
        "armor" | "natural armor" | "body resistance" => StatName::BodyArmor.to_string(),
        "forcefield" | "personal force field" => StatName::ForceField.to_string(),
        other => other.to_owned(),
    }
}

/// As many abilities with their ranks as the words begin with, and the words that are left.
pub fn read_abilities<'a>(mut words: &'a [&'a str]) -> (Vec<(Save, Rating)>, &'a [&'a str]) {
    let mut read = Vec::new();
    while let [first, rest @ ..] = words
        && let Some(ability) = ability_named(&first.trim_end_matches([')', '.']).to_lowercase())
        && let Some((rating, rest)) = leading_rating(rest)
    {
        read.push((ability, rating));
        words = rest;
    }
    (read, words)
}

/// Seven ranks, in the order of FASERIP.
pub fn read_row<'a>(mut words: &'a [&'a str]) -> Option<Vec<(Save, Rating)>> {
    let mut row = Vec::new();
    for (_, ability) in ABILITIES {
        let (rating, rest) = leading_rating(words)?;
        row.push((ability, rating));
        words = rest;
    }
    words.is_empty().then_some(row)
}

pub fn leading_rating<'a>(words: &'a [&'a str]) -> Option<(Rating, &'a [&'a str])> {
    let lengths = (1..=words.len().min(RATING_WORDS)).rev();
    lengths.into_iter().find_map(|length| Some((read_rating(&words[..length].join(" ")).ok()?, &words[length..])))
}

pub fn complete(old: &Sheet, sheet: &mut Sheet) -> Vec<String> {
    let (physical, mental) = ABILITIES.split_at(PHYSICAL);
    let sum = |abilities: &[(StatName, Save)], it: &Sheet| {
        abilities.iter().map(|(_, save)| stats::given(it, *save)).sum::<Option<u32>>().map(|sum| sum.min(MAX_HP))
    };
    sheet.hp = derived(old, sheet, |it| it.hp, |it| sum(physical, it).filter(|sum| *sum > 0)).or(sheet.hp);
    if let Some(karma) = derived(old, sheet, |it| stats::stated(it, StatName::Karma), |it| sum(mental, it)) {
        sheet.traits.insert(Trait::Stat(Stat::Number(StatName::Karma, karma.cast_signed())));
    }
    let idle = learn_powers(old, sheet);
    learn_blows(old, sheet);

    let is_partial = |it: &Sheet| it.hp.is_none() && physical.iter().any(|(_, save)| stats::given(it, *save).is_some());
    let notes = [
        (is_partial(sheet) && !is_partial(old))
            .then(|| "Health is not counted. It needs all of F, A, S and E, or hp:.".to_owned()),
        (old.size != sheet.size && sheet.size < Some(TOWERING))
            .then(|| format!("size: sets only its squares on a map. From {TOWERING} up, it shifts spells too.")),
        (!idle.is_empty()).then(|| {
            format!("Applied only when named in /check, /attack with: or a spell of your own: {}.", idle.join(", "))
        }),
    ];
    unused_numbers(old, sheet, VOCABULARY.title).into_iter().chain(notes.into_iter().flatten()).gather()
}

/// Makes each new power a spell or an attack, and returns those that are neither.
fn learn_powers(old: &Sheet, sheet: &mut Sheet) -> Vec<String> {
    let (had, has) = (powers(old), powers(sheet));
    for lost in had.iter().filter(|name| !has.contains(name)) {
        sheet.actions.retain(|action| key(&action.name) != key(lost));
        sheet.spells.retain(|spell| key(spell) != key(lost));
    }
    let mut idle = Vec::new();
    for name in has {
        let Some(number) = stats::power(sheet, &name).filter(|now| stats::power(old, &name) != Some(*now)) else {
            continue;
        };
        let attack = match (sheet.action(&name), BOOK.spells().get(&name)) {
            (Some(own), _) => Some(Action { damage: Some(rank_damage(own, number)), ..Action::clone(own) }),
            (None, Some((spell, _))) => {
                sheet.spells.extend((!sheet.spells.iter().any(|own| own == spell)).then(|| spell.to_owned()));
                continue;
            }
            (None, None) => attack_named(sheet, &name),
        };
        match attack {
            Some(attack) => sheet.learn(attack),
            None => idle.push(name),
        }
    }
    idle
}

/// The names of its ranks that are no ability and no armour, and not its rank in all magic.
fn powers(sheet: &Sheet) -> Vec<String> {
    let is_special = |name: &StatName| {
        *name == StatName::Magic || ARMOURS.contains(name) || ABILITIES.iter().any(|(ability, _)| ability == name)
    };
    let is_power = |stat: &&Stat| match stat {
        Stat::Ranked(name, _) => !is_special(name),
        other => matches!(other, Stat::SpellRank(..)),
    };
    sheet.traits.stats().filter(is_power).map(|stat| title_case(stat.name())).gather()
}

/// Gives a fighter its fists, and keeps the blows that deal its Strength in step with that.
fn learn_blows(old: &Sheet, sheet: &mut Sheet) {
    let (was, now) = (stats::number(old, Save::Str), stats::number(sheet, Save::Str));
    let deals_strength = |it: &&mut Arc<Action>| {
        it.tagged(Tag::BareHands) && it.damage.as_ref().and_then(Expr::constant) == Some(was.into())
    };
    for blow in sheet.actions.iter_mut().filter(deals_strength).map(Arc::make_mut) {
        blow.damage = Some(rank_damage(blow, now));
    }
    let fights = |it: &Sheet| [Save::Fighting, Save::Str].iter().any(|save| stats::given(it, *save).is_some());
    if fights(sheet) && !fights(old) && sheet.weapons().all(|it| it.attack != Some(AttackKind::Melee)) {
        attack_named(sheet, "Punch").into_iter().for_each(|punch| sheet.learn(punch));
    }
}

fn attack_named(sheet: &Sheet, name: &str) -> Option<Action> {
    ARMOURY.find(name)?;
    weapons::complete(sheet, Action { name: name.to_owned(), ..Action::default() }, &TypedWeapon::default()).ok()
}
