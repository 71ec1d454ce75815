//! A weapon whose numbers have been worked out.

use crate::{
    dice::{Expr, Measure},
    import::{
        clipped,
        draft::{CreatureRole, Draft},
    },
    lists::Lean,
    model::{Action, AttackKind, Name, Save, WeaponProperty, Wielded},
};

const THROWN: &str = " (ranged)";

pub struct Weapon {
    pub name: String,
    pub to_hit: Option<i32>,
    pub damage: Option<Expr>,
    /// In feet, if it can be swung.
    pub reach: Option<u32>,
    /// In feet, with the long range, if it can be shot or thrown.
    pub range: Option<(Option<u32>, Option<u32>)>,
    pub ability: Option<Save>,
    /// Those that don't depend on how it is used.
    pub properties: Vec<WeaponProperty>,
}

/// An item's name as the gear tables have it: `Crossbow, Light, +1` and `+1 Light Crossbow` are `Light Crossbow +1`.
pub fn item_name(name: &str) -> String {
    let name = clipped(name, Name::MAX - THROWN.len());
    let name = pattern!(r"^(\+[0-9]) (.*)$").replace(&name, "$2 $1");
    let name = pattern!(r",? \(?(\+[0-9])\)?$").replace(&name, " $1");
    pattern!(r"^Crossbow, ([A-Za-z]+)").replace(&name, "$1 Crossbow").into_owned()
}

impl Weapon {
    /// Its one or two attacks. `rest` holds whatever else they do.
    pub fn attacks(self, rest: Action, draft: &mut Draft) -> Vec<Action> {
        use WeaponProperty::*;
        let to_hit = draft.worked_out(&format!("{} to hit", self.name), self.to_hit);
        // A hero's features ask how each weapon is held.
        let held = |grip: Option<WeaponProperty>| {
            let properties = self.properties.iter().copied().chain(grip).gather();
            self.ability
                .filter(|_| draft.role == CreatureRole::Character)
                .map(|ability| Wielded { ability, properties })
        };
        let attack = Action { name: self.name.clone(), to_hit, damage: self.damage.clone(), ..rest };
        let is_in_one_hand = !self.properties.contains(&TwoHanded) && !self.properties.contains(&Unarmed);
        let swung = self.reach.map(|reach| Action {
            attack: Some(AttackKind::Melee),
            reach: Some(reach),
            wielded: held(is_in_one_hand.then_some(OneHanded)),
            ..attack.clone()
        });
        let shot = self.range.map(|(range, long_range)| Action {
            name: format!("{}{}", self.name, if swung.is_some() { THROWN } else { "" }),
            attack: Some(AttackKind::Ranged),
            range: range.map(Measure::from),
            long_range: long_range.filter(|long| Some(*long) > range),
            wielded: held(Some(if swung.is_some() { Thrown } else { Ranged })),
            ..attack
        });
        swung.into_iter().chain(shot).gather()
    }
}
