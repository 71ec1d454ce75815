//! The weapons of an attack: those that are typed, and how many blows an action makes with one.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use strum::{Display, EnumIter, EnumString};

use super::Authority;
use crate::{
    dice::Expr,
    engine::{Applied, AttackMove, CastValues, RollContext, SingleAttack, Targeting},
    games::Tag,
    lists::Lean,
    model::{
        Action, AttackKind, Combatant, WeaponProperty,
        effect::{Modifier, Quantity, Strike},
    },
};

/// The weapons of one attacker's blows, in order.
pub type Weapons = SmallVec<[Arc<Action>; 2]>;

/// Numbers given with the attack. They describe a new weapon, or change a known one.
#[derive(Debug, Clone, Default)]
pub struct TypedWeapon {
    pub to_hit: Option<i32>,
    pub damage: Option<Expr>,
    pub style: Option<WeaponStyle>,
    /// Each replaces the weapon's own of the same sort.
    pub tags: Vec<Tag>,
}

/// How a weapon gets to its target.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum WeaponStyle {
    Melee,
    Reach,
    Ranged,
}

impl TypedWeapon {
    pub(super) fn is_whole(&self) -> bool {
        self.to_hit.is_some() && self.damage.is_some()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.to_hit.is_none() && self.damage.is_none() && self.style.is_none() && self.tags.is_empty()
    }

    pub(super) fn change(&self, weapon: &mut Action, style: Option<WeaponStyle>) {
        style.inspect(|style| style.fit(weapon));
        weapon
            .tags
            .retain(|own| self.tags.iter().all(|new| std::mem::discriminant(new) != std::mem::discriminant(own)));
        weapon.tags.extend(self.tags.iter().cloned());
        weapon.to_hit = self.to_hit.or(weapon.to_hit);
        weapon.damage = self.damage.clone().or(weapon.damage.take());
    }
}

impl WeaponStyle {
    pub fn fit(self, weapon: &mut Action) {
        (weapon.attack, weapon.reach, weapon.range) = match self {
            WeaponStyle::Melee => (Some(AttackKind::Melee), Some(5), None),
            WeaponStyle::Reach => (Some(AttackKind::Melee), Some(10), None),
            WeaponStyle::Ranged => (Some(AttackKind::Ranged), None, Some(Action::ANY_RANGE.into())),
        };
    }
}

impl Combatant {
    /// Whether this is an attack that joins the Attack action once a turn, and has done so.
    pub(super) fn has_made_its_extra_attack(&self, weapon: &Action) -> bool {
        weapon.joins_attack_action() && self.special_of(weapon).is_none_or(|it| it.is_used_up())
    }

    /// The one that it takes an opportunity attack with.
    pub fn melee_weapon(&self) -> Option<&Arc<Action>> {
        let is_plain = |weapon: &&Arc<Action>| {
            weapon.cost.is_none() && weapon.spends.is_none() && weapon.recharge.is_none() && weapon.uses.is_none()
        };
        self.sheet.weapons().filter(is_plain).find(|weapon| weapon.attack == Some(AttackKind::Melee))
    }
}

impl Targeting<'_> {
    /// How many attacks its Attack action makes with a weapon.
    pub fn attack_count(self, attacker: &Combatant, weapon: &Action) -> u32 {
        let context = RollContext { action: Some(weapon), actor: Some(attacker), ..RollContext::plain(self.fight) };
        let counts = context.modifiers(attacker, &[Quantity::AttackCount]);
        if counts.is_empty() {
            return 1;
        }
        let of = |sort: fn(&Modifier) -> bool| counts.iter().filter(move |it| sort(it.modifier)).map(Applied::number);
        let count = of(|it| matches!(it, Modifier::AtLeast(..))).fold(1, i32::max)
            + of(|it| matches!(it, Modifier::Add { .. })).sum::<i32>();
        count.clamp(1, self.most_attacks(attacker) as i32) as u32
    }

    /// The same by its sheet alone, whatever conditions it has just now.
    pub fn usual_attacks(self, attacker: &Combatant, weapon: &Action) -> u32 {
        match attacker.conditions.is_empty() {
            true => self.attack_count(attacker, weapon),
            false => self.attack_count(&Combatant { conditions: Vec::new(), ..attacker.clone() }, weapon),
        }
    }

    /// The limit that an effect puts on any one routine.
    pub(super) fn most_attacks(self, attacker: &Combatant) -> usize {
        let limits = RollContext::plain(self.fight).modifiers_about(attacker, Quantity::AttackCount.into(), |it| {
            matches!(it, Modifier::AtMost(Quantity::AttackCount, _))
        });
        limits.iter().map(Applied::number).fold(20, i32::min).max(1) as usize
    }

    /// What is left of the Attack action. Off its turn, or for a weapon that takes something else, that is one attack.
    pub fn attack_action(self, attacker: &Combatant, weapon: &Arc<Action>) -> Weapons {
        let is_plain =
            weapon.cost.is_none() && weapon.spends.is_none() && weapon.recharge.is_none() && weapon.is_weapon();
        if !is_plain || self.fight.has_turns() && !self.fight.is_turn_of(attacker.id) {
            return smallvec![weapon.clone()];
        }
        let left = self.attack_count(attacker, weapon).saturating_sub(attacker.turn.attacks.into()).max(1);
        let extra = attacker
            .sheet
            .actions
            .iter()
            .find(|other| other.joins_attack_action() && !attacker.has_made_its_extra_attack(other))
            .filter(|_| weapon.weapon_is(WeaponProperty::Light) && weapon.attack == Some(AttackKind::Melee));
        let mut routine = Weapons::new();
        (0..left).for_each(|_| routine.push(weapon.clone()));
        routine.extend(extra.cloned());
        routine
    }

    /// The weapons for a feature's strikes.
    pub(crate) fn strikes_of<'w>(
        self,
        attacker: &'w Combatant,
        target: &Combatant,
        strikes: &[Strike],
        in_hand: Option<&'w Arc<Action>>,
    ) -> Vec<&'w Arc<Action>> {
        let reaching =
            || attacker.sheet.weapons().find_or_first(|weapon| self.check_reach(attacker, target, weapon).is_ok());
        let weapon_for = |strike: &Strike| match strike {
            Strike::InHand => in_hand.or_else(reaching),
            Strike::Named(name) => attacker.sheet.action(name),
        };
        strikes.iter().filter_map(weapon_for).filter(|weapon| weapon.is_a_strike()).gather()
    }

    /// Whether an attack would be accepted, as things stand before its first blow.
    pub fn can_attack(self, attack: &AttackMove, by: Authority) -> bool {
        let reaches = |it: &SingleAttack| {
            self.fight
                .find(it.attacker)
                .zip(self.fight.find(it.target))
                .is_some_and(|(attacker, target)| self.can_strike(attacker, target, [&it.weapon]))
        };
        attack.singles(self, by).is_ok_and(|singles| singles.iter().all(reaches))
    }

    /// Whether every one of these weapons can be used on a target.
    pub fn can_strike<'w>(
        self,
        attacker: &Combatant,
        target: &Combatant,
        weapons: impl IntoIterator<Item = &'w Arc<Action>>,
    ) -> bool {
        let values = CastValues::default();
        weapons.into_iter().all(|weapon| self.check_attempt(weapon, &values, attacker, target).is_ok())
    }
}
