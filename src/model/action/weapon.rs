//! What a weapon's name says of it.

use std::{collections::HashMap, sync::LazyLock};

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter};

use crate::{
    lists::Lean,
    model::{Action, AttackKind, Save, effect::Property, key},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumIter)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum WeaponProperty {
    Ranged,
    Reach,
    Finesse,
    Thrown,
    Magic,
    Silver,
    Adamantine,
    Light,
    Heavy,
    TwoHanded,
    /// Held in one hand, with no weapon in the other.
    OneHanded,
    OffHand,
    Unarmed,
}

/// How a hero uses a weapon from their gear.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wielded {
    pub ability: Save,
    pub properties: Vec<WeaponProperty>,
}

impl Action {
    /// Whether it is an off-hand attack that comes with the Attack action, and takes no bonus action.
    pub fn joins_attack_action(&self) -> bool {
        self.special.as_ref().is_some_and(|it| it.has(Property::JoinsAttackAction))
            && self.attack.is_some()
            && self.weapon_is(WeaponProperty::OffHand)
    }

    /// By the hero's gear, or else by the weapon's name.
    pub fn weapon_is(&self, property: WeaponProperty) -> bool {
        match &self.wielded {
            Some(wielded) => wielded.properties.contains(&property),
            None => self.is_weapon() && self.name_says(property),
        }
    }

    pub fn name_says(&self, property: WeaponProperty) -> bool {
        self.name_facts().properties.contains(&property)
    }

    pub fn weapon_ability(&self) -> Option<Save> {
        let is_heavy_blow = || self.attack == Some(AttackKind::Melee) && !self.weapon_is(WeaponProperty::Finesse);
        let by_kind = || self.is_weapon().then(|| if is_heavy_blow() { Save::Str } else { Save::Dex });
        self.wielded.as_ref().map(|wielded| wielded.ability).or_else(by_kind)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Words {
    nouns: HashMap<String, Vec<WeaponProperty>>,
    adjectives: HashMap<String, Vec<WeaponProperty>>,
}

static WORDS: LazyLock<Words> = LazyLock::new(|| crate::data::WEAPON_WORDS.parse());

impl WeaponProperty {
    /// Only whole words count, and of the nouns only the last before any “of”: a Rainbow Blade is no bow, and neither
    /// is a Bow Staff or a Sword of the Bow.
    pub fn of(name: &str) -> Vec<WeaponProperty> {
        let name = key(name).replace('+', " +");
        let words = || name.split(|c: char| !c.is_alphanumeric() && c != '+');
        let noun = |word: &str| WORDS.nouns.get(word).or_else(|| WORDS.nouns.get(word.strip_suffix('s')?));
        let head = words().take_while(|word| *word != "of").filter_map(noun).last();
        head.into_iter().chain(words().filter_map(|word| WORDS.adjectives.get(word))).flatten().copied().gather()
    }
}

#[cfg(test)]
mod tests {
    use super::{WeaponProperty::*, *};

    #[test]
    fn only_the_weapon_that_a_name_names_counts() {
        for name in [
            "Rainbow Blade",
            "Sword of Vigilance",
            "Elbow",
            "Spike",
            "Bow Staff",
            "Sword of the Bow",
            "Shogun",
            "Marrow",
        ] {
            assert_eq!(WeaponProperty::of(name), [], "{name}");
        }
        for name in ["Longbow", "heavy crossbow", "Bow of Swords", "Arrows", "Javelin (thrown)", "Oathbow attack"] {
            assert!(WeaponProperty::of(name).contains(&Ranged), "{name}");
        }
        assert_eq!(WeaponProperty::of("Silvered Pike+1"), [Reach, Silver, Magic]);
    }
}
