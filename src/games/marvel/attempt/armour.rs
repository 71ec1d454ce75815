//! Body Armor and force fields, which take a number off each attack.

use super::blows::AttackForm;
use crate::{
    dice::DamageType,
    engine::Attempt,
    games::{StatName, marvel::stats},
    model::{Save, Sheet},
};

pub const ARMOURS: [StatName; 2] = [StatName::BodyArmor, StatName::ForceField];

/// What stops some of the damage, and how much.
#[derive(Clone, Copy)]
pub struct Armour {
    pub name: StatName,
    pub points: u32,
}

impl Armour {
    /// Nothing stops what attacks the mind. A spell with no form or damage type of its own is energy.
    pub fn against(attempt: &Attempt) -> Option<Armour> {
        let (action, sheet) = (attempt.action, &attempt.target.sheet);
        let kind = action.damage.as_ref().and_then(|damage| damage.types().first().copied());
        match AttackForm::of(action, attempt.values) {
            _ if action.save == Some(Save::Psyche) || kind.is_some_and(passes_armour) => None,
            Some(form) => Armour::best(sheet, form == AttackForm::Energy),
            None => Armour::against_type(sheet, kind, action.is_spell()),
        }
    }

    pub fn against_type(sheet: &Sheet, kind: Option<DamageType>, is_spell: bool) -> Option<Armour> {
        Armour::best(sheet, kind.map_or(is_spell, is_energy)).filter(|_| !kind.is_some_and(passes_armour))
    }

    /// The two never add up.
    fn best(sheet: &Sheet, is_energy: bool) -> Option<Armour> {
        let weaknesses = if is_energy { [20, 0] } else { [0, 10] };
        let worn = ARMOURS.into_iter().zip(weaknesses).filter_map(|(name, weakness)| {
            Some(Armour { name, points: stats::stated(sheet, name)?.saturating_sub(weakness) })
        });
        worn.filter(|armour| armour.points > 0).max_by_key(|armour| armour.points)
    }
}

pub fn is_armour(name: &str) -> bool {
    name.parse().is_ok_and(|name| ARMOURS.contains(&name))
}

pub fn is_energy(kind: DamageType) -> bool {
    use DamageType::*;
    matches!(kind, Fire | Cold | Lightning | Electricity | Thunder | Sonic | Radiant | Necrotic | Divine)
}

fn passes_armour(kind: DamageType) -> bool {
    matches!(kind, DamageType::Psychic | DamageType::Poison)
}
