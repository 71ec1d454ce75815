//! Abilities and spell ranks, as read from a sheet.

use super::{
    VOCABULARY,
    attempt::armour::{ARMOURS, is_armour},
    rank::PowerRank,
};
use crate::{
    engine::CastValues,
    games::{Situation, Stat, StatName, Tag, value_of, vocabulary::stat},
    model::{Action, Refusal, Save, Sheet, Trait, key, nearest},
    refuse,
};

/// In the order of FASERIP.
pub const ABILITIES: [(StatName, Save); 7] = [
    (StatName::Fighting, Save::Fighting),
    (StatName::Agility, Save::Agility),
    (StatName::Strength, Save::Str),
    (StatName::Endurance, Save::Endurance),
    (StatName::Reason, Save::Reason),
    (StatName::Intuition, Save::Intuition),
    (StatName::Psyche, Save::Psyche),
];

/// A rank as the books write it: `Remarkable`, `Rm (35)` or `35`.
#[derive(Clone, Copy)]
pub struct Rating {
    pub rank: PowerRank,
    pub number: u32,
}

impl Rating {
    /// As one word of a stat: the rank's name, unless the number is not the rank's usual one.
    pub fn word(self) -> String {
        let name = self.rank.to_string().to_lowercase().replace(' ', "-");
        if self.number == self.rank.number() { name } else { self.number.to_string() }
    }
}

pub fn read_rating(text: &str) -> Result<Rating, Refusal> {
    let parts = pattern!(r"^(.*?\p{{L}}\d*?)[ (\[/:]*(\d{{1,4}})[)\]]?$").captures(text.trim());
    let both = parts.and_then(|it| Some((it[1].parse::<PowerRank>().ok()?, it[2].parse::<u32>().ok()?)));
    match (text.trim().parse::<PowerRank>(), both) {
        (Ok(rank), _) => Ok(Rating { rank, number: text.trim().parse().unwrap_or(rank.number()) }),
        (_, Some((rank, number))) if PowerRank::of_number(number) == rank => Ok(Rating { rank, number }),
        (_, Some((rank, number))) => {
            refuse!("{number} is {}, not {rank}. Give the rank or the number.", PowerRank::of_number(number))
        }
        (Err(why), None) => Err(why),
    }
}

/// By its letter, or by three or more of its first letters.
pub fn ability_named(word: &str) -> Option<Save> {
    let fits = |name: &str| (word.len() == 1 || word.len() >= 3) && name.starts_with(word);
    ABILITIES.into_iter().find(|(name, _)| fits(name.into())).map(|(_, save)| save)
}

/// Any name may have a rank, since any name may be a spell's.
pub fn check_trait(given: Trait) -> Result<Trait, Refusal> {
    let Trait::Stat(typed) = &given else { return VOCABULARY.plain_trait(given) };
    let (name, value) = (typed.name(), typed.value());
    // A stat's value is its last word, which cuts `shift x` and `class 1000` in two.
    let (name, value) = match name.rsplit_once(' ') {
        Some((name, lead @ ("shift" | "class"))) => (name, format!("{lead}-{value}")),
        _ => (name, value),
    };
    let abilities = ABILITIES.map(|(name, _)| <&str>::from(name));
    let is_ability = abilities.contains(&name);

    let is_number = value.parse::<u16>().is_ok();
    let value = match (name, nearest(name, abilities)) {
        _ if name.len() + value.len() > 80 => return Err(VOCABULARY.unknown(&given)),
        ("school" | "weak to", _) => value,
        ("height", _) => return stat(name, &value, 0..=9999),
        ("karma", _) => return stat(name, &value, 0..=99_999),
        _ if (is_ability || is_armour(name)) && is_number => value,
        (_, Some(ability)) if !is_ability => refuse!("“{name}” is not an ability. Did you mean “{ability}”?"),
        _ if is_ability => value.parse::<PowerRank>()?.to_string().to_lowercase().replace(' ', "-"),
        _ => match value.parse::<PowerRank>() {
            Ok(rank) if !is_number => rank.to_string().to_lowercase().replace(' ', "-"),
            _ => refuse!(
                "“{given}” is not a trait in {}. Give an ability or a spell with its rank: psyche good, eldritch bolt remarkable.",
                VOCABULARY.title
            ),
        },
    };
    Ok(Trait::Stat(Stat::read(name, &value)))
}

pub fn ability_name(save: Save) -> String {
    if save == Save::Str { "Strength".to_owned() } else { save.to_string() }
}

/// Typical where the sheet is silent.
pub fn ability(sheet: &Sheet, save: Save) -> PowerRank {
    PowerRank::of_number(number(sheet, save))
}

/// The ability's own number, or else its rank's.
pub fn number(sheet: &Sheet, save: Save) -> u32 {
    given(sheet, save).unwrap_or(PowerRank::TYPICAL.number())
}

/// The same, if the sheet has the ability at all.
pub fn given(sheet: &Sheet, save: Save) -> Option<u32> {
    let name = ABILITIES.into_iter().find(|(_, own)| *own == save).map_or(StatName::Strength, |(name, _)| name);
    stated(sheet, name).or(sheet.saves.get(&save).map(|number| number.max(&0).unsigned_abs()))
}

pub fn stated(sheet: &Sheet, name: StatName) -> Option<u32> {
    sheet.traits.number(name).map(i32::unsigned_abs).or(rank_in(sheet, name).map(PowerRank::number))
}

/// The rank number of the power or spell of this name.
pub fn power(sheet: &Sheet, name: &str) -> Option<u32> {
    let wanted = key(name);
    sheet.traits.stats().filter(|stat| key(stat.name()) == wanted).find_map(|stat| match stat {
        Stat::SpellRank(_, rank) | Stat::Ranked(_, rank) => Some(rank.number()),
        Stat::Number(name, number) if ARMOURS.contains(name) => Some(number.unsigned_abs()),
        _ => None,
    })
}

/// The rank that a spell starts from: as said for this casting, the spell's own, the caster's in it, or in all magic.
pub fn spell_rank(sheet: Option<&Sheet>, action: &Action, values: &CastValues) -> Option<PowerRank> {
    let wanted = action.name_facts().key.as_str();
    let own = sheet.into_iter().flat_map(|sheet| sheet.traits.stats()).find_map(|stat| match stat {
        Stat::SpellRank(_, rank) | Stat::Ranked(_, rank) if key(stat.name()) == wanted => Some(rank),
        _ => None,
    });
    let given = value_of!(values.situation, Situation::Rank).or(value_of!(action.tags, Tag::Rank)).or(own);
    given.copied().or_else(|| rank_in(sheet?, StatName::Magic))
}

pub fn has_magic(sheet: &Sheet) -> bool {
    rank_in(sheet, StatName::Magic).is_some()
}

fn rank_in(sheet: &Sheet, wanted: StatName) -> Option<PowerRank> {
    sheet.traits.stats().find_map(|stat| match stat {
        Stat::Ranked(name, rank) if *name == wanted => Some(*rank),
        _ => None,
    })
}

pub fn initiative_modifier(sheet: &Sheet) -> i32 {
    let by_intuition = match number(sheet, Save::Intuition) {
        number @ ..=50 => number.saturating_sub(1) as i32 / 10,
        51..=75 => 5,
        _ => 6,
    };
    sheet.init.unwrap_or(by_intuition)
}
