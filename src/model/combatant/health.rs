//! Hit points, and how near death someone is.

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::model::{Sheet, is_default};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Health {
    /// Runs below zero, so that taking back one result leaves the others exact. Without a maximum it starts at zero.
    pub hp: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub temp: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub life: Life,
    /// Damage that is counted beside the hit points, and takes none away.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nonlethal: u32,
    /// In a game whose wounds differ in severity, once there are any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub severe: Option<SevereWounds>,
}

/// How many of the lost hit points were lost to the two worse kinds of wound. The rest are of the lightest kind.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SevereWounds {
    pub lethal: u32,
    pub aggravated: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Life {
    #[default]
    Up,
    Dying {
        passed: u8,
        failed: u8,
    },
    Stable,
    Dead,
}

/// Where healing starts for someone who is down, and below zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Healing {
    FromZero,
    FromBelow,
}

/// What anyone can see of a creature's health.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub enum VisibleHealth {
    Healthy,
    Hurt,
    Bloodied,
    Down,
}

impl Health {
    pub fn full(max: Option<u32>) -> Health {
        Health { hp: 0i32.saturating_add_unsigned(max.unwrap_or(0)), ..Health::default() }
    }

    /// At no hit points.
    pub fn fallen(life: Life) -> Health {
        Health { life, ..Health::default() }
    }

    /// Whether it has hit points left or, where wounds differ, a light wound that could yet be made worse.
    pub fn can_stand(self, max: Option<u32>) -> bool {
        let has_room = |max| self.severe.is_some_and(|it| it.lethal.saturating_add(it.aggravated) < max);
        self.hp > 0 || max.is_none_or(has_room)
    }

    /// Drops the severe wounds that healing has reached. It takes the lightest first.
    pub fn tidied(self, max: Option<u32>) -> Health {
        let lost = max.unwrap_or(0).saturating_sub(self.current());
        let fit = |SevereWounds { lethal, aggravated }| SevereWounds {
            lethal: lethal.min(lost.saturating_sub(aggravated)),
            aggravated: aggravated.min(lost),
        };
        Health { severe: self.severe.filter(|_| lost > 0).map(fit), ..self }
    }

    /// Hit points as the table counts them.
    pub fn current(self) -> u32 {
        self.hp.max(0).unsigned_abs()
    }

    pub fn vigour(self, max: Option<u32>) -> VisibleHealth {
        let left = self.current().saturating_sub(self.nonlethal);
        match max {
            _ if self.life != Life::Up => VisibleHealth::Down,
            None if self.hp < 0 || self.nonlethal > 0 => VisibleHealth::Hurt,
            Some(max) if left * 2 <= max => VisibleHealth::Bloodied,
            Some(max) if left < max => VisibleHealth::Hurt,
            _ => VisibleHealth::Healthy,
        }
    }

    /// The unhurt stay unhurt, and the wounded keep their hit points.
    pub fn under_new_sheet(self, old: &Sheet, new: &Sheet) -> Health {
        match old.hp {
            Some(max) if self.current() < max => Health { hp: self.hp.min(Health::full(new.hp).hp), ..self },
            _ => Health { temp: self.temp, ..Health::full(new.hp) },
        }
    }

    /// Takes damage from temporary hit points first, and returns what got past them.
    pub fn lose(&mut self, damage: u32) -> u32 {
        let through = damage.saturating_sub(self.temp);
        self.temp = self.temp.saturating_sub(damage);
        self.hp = self.hp.saturating_sub_unsigned(through);
        through
    }

    pub fn regain(&mut self, amount: u32, max: Option<u32>, healing: Healing) {
        if amount > 0 {
            let climbs = healing == Healing::FromBelow && self.life != Life::Dead;
            let from = if max.is_some() && !climbs { self.hp.max(0) } else { self.hp };
            self.hp = from.saturating_add_unsigned(amount).min(Health::full(max).hp);
            self.nonlethal = self.nonlethal.saturating_sub(amount);
            if self.hp > 0 && self.nonlethal <= self.current() || max.is_none() {
                self.life = Life::Up;
            } else if climbs && self.life != Life::Up {
                self.life = Life::Stable;
            }
            *self = self.tidied(max);
        }
    }
}
