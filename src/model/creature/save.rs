//! The saving throws of every game. Each game names the ones that it uses.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::{lists::ListMap, model::Unreadable};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(ascii_case_insensitive)]
pub enum Save {
    #[strum(to_string = "Str", serialize = "strength")]
    Str,
    #[strum(to_string = "Dex", serialize = "dexterity")]
    Dex,
    #[strum(to_string = "Con", serialize = "constitution")]
    Con,
    #[strum(to_string = "Int", serialize = "intelligence")]
    Int,
    #[strum(to_string = "Wis", serialize = "wisdom")]
    Wis,
    #[strum(to_string = "Cha", serialize = "charisma")]
    Cha,

    #[strum(to_string = "Fort", serialize = "fortitude")]
    Fort,
    #[strum(to_string = "Ref", serialize = "reflex")]
    Ref,
    Will,

    // These five are in order of priority: where two fit, the first is used.
    #[strum(to_string = "Death", serialize = "poison", serialize = "paralyzation", serialize = "paralysis")]
    Death,
    #[strum(to_string = "Wand", serialize = "wands", serialize = "rod", serialize = "staff")]
    Wand,
    #[strum(to_string = "Petrification", serialize = "polymorph")]
    Petrification,
    #[strum(to_string = "Breath", serialize = "breath weapon")]
    Breath,
    #[strum(to_string = "Spell", serialize = "spells")]
    Spell,

    Stamina,
    Resolve,
    Composure,

    Fighting,
    Agility,
    Endurance,
    Reason,
    Intuition,
    Psyche,
}

impl Save {
    /// The six abilities of the D&Ds, in their usual order.
    pub const ABILITIES: [Save; 6] = [Save::Str, Save::Dex, Save::Con, Save::Int, Save::Wis, Save::Cha];
    pub fn read(text: &str) -> Result<Save, Unreadable> {
        let word = text.trim().to_lowercase();
        let word = word.rsplit_once("vs").map_or(&*word, |(_, against)| against.trim_start_matches('.'));
        word.trim_end_matches("save").trim().parse().map_err(|_| Unreadable::Save(text.trim().to_owned()))
    }
}

/// Reads `dex +5, con +2`, with or without the punctuation.
pub fn parse_saves(text: &str) -> Result<ListMap<Save, i32>, Unreadable> {
    let text = text.replace(['−', '–'], "-");
    let kept = text.chars().filter(|c| !matches!(c, ',' | ';' | ':' | '='));
    let runs = kept.skip_while(|c| c.is_whitespace()).chunk_by(|c| c.is_ascii_digit() || matches!(c, '+' | '-' | ' '));
    let mut runs = runs.into_iter().map(|(_, run)| run.collect::<String>());
    let mut saves = ListMap::new();
    while let Some(word) = runs.next() {
        let save = Save::read(&word)?;
        let bonus = runs.next().and_then(|number| number.replace(' ', "").parse().ok());
        saves.insert(save, bonus.filter(|n| (-99..=99).contains(n)).ok_or(Unreadable::SaveBonus(word))?);
    }
    Ok(saves)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saves_as_people_type_them() {
        for text in ["dex +5, con -2", "DEX5 con−2", " Dexterity: + 5; Con = -2"] {
            assert_eq!(parse_saves(text), Ok(ListMap::from([(Save::Dex, 5), (Save::Con, -2)])), "{text}");
        }
        assert_eq!(parse_saves("luck +1"), Err(Unreadable::Save("luck".into())));
        assert_eq!(parse_saves("dex, con +1"), Err(Unreadable::SaveBonus("dex".into())));
    }
}
