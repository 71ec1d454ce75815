//! Who never checks morale, in a game that has no rule of its own.

use super::StatName;
use crate::model::{CreatureType, Save, Sheet};

/// Constructs, oozes and the mindless feel none, unless they have a morale score.
pub fn feels_fear(sheet: &Sheet) -> bool {
    let (traits, wits) = (&sheet.traits, sheet.abilities.get(&Save::Int).copied());
    let is_mindless = wits == Some(1) || traits.is(CreatureType::Undead) && wits.is_none_or(|score| score <= 6);
    let feels_nothing = is_mindless || traits.is(CreatureType::Construct) || traits.is(CreatureType::Ooze);
    !feels_nothing || traits.number(StatName::Morale).is_some()
}
