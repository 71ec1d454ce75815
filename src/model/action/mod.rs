//! One record for anything that is aimed and resolved: a spell, a breath, a weapon, a trap.

mod affecting;
pub mod area;
mod from_name;
pub mod riders;
pub mod scaling;
pub mod weapon;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use strum::{Display, EnumIter, EnumString};

use super::{Area, Condition, CreatureType, Name, Save, Unreadable, bounded, is_default};
use crate::{
    dice::{Expr, Measure},
    games::Tag,
    model::{
        Escape, FeatureId, OtherDamage, Shapes, Summons, Test, Wielded, Worsening,
        effect::{Amount, Cost, Effect, FeatureUse, Filters, Spends, Uses},
    },
};

/// What a spell, a weapon or a trap does, as a book lists it. Using one makes a `Cast`.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Action {
    pub name: String,
    /// The spell's level; none for what is not a spell.
    pub level: Option<u8>,
    pub school: Option<School>,
    #[serde(skip_serializing_if = "is_default")]
    pub concentration: bool,

    /// None for "self"; an area then issues from the caster.
    pub range: Option<Measure>,
    /// In feet: a ranged weapon's long range.
    pub long_range: Option<u32>,
    /// In feet: a mêlée attack's reach, or 5 for "touch".
    pub reach: Option<u32>,
    pub area: Option<Area>,
    /// How many creatures are picked one by one.
    pub targets: Option<Expr>,
    /// Missiles or rays, each rolled by itself and shared out among the targets.
    pub darts: Option<Expr>,
    /// If any are listed, other kinds of creature are unaffected.
    #[serde(skip_serializing_if = "is_default")]
    pub only: Vec<CreatureType>,
    #[serde(skip_serializing_if = "is_default")]
    pub except: Vec<CreatureType>,

    pub attack: Option<AttackKind>,
    /// The action's own attack bonus, in place of the caster's.
    pub to_hit: Option<i32>,
    pub save: Option<Save>,
    /// The action's own DC, in place of the caster's.
    pub dc: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub on_save: OnSave,
    #[serde(skip_serializing_if = "is_default")]
    pub half_on_miss: bool,
    /// Counts as magic though it is no spell.
    #[serde(skip_serializing_if = "is_default")]
    pub magical: bool,

    pub damage: Option<Expr>,
    /// Where the casting roll decides the damage.
    pub damage_by: Option<DamageBy>,
    /// After an attack hits, the further damage that the save is against.
    pub rider: Option<Expr>,
    pub heal: Option<Expr>,
    pub temp: Option<Expr>,
    /// Hit points' worth of creatures affected, weakest first.
    pub pool: Option<Expr>,
    /// The casting modifier is added to the healing, or else to the damage.
    #[serde(skip_serializing_if = "is_default")]
    pub plus_modifier: bool,

    /// Given on a failed save; without a save, on a hit; without either, always.
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Vec<Condition>,
    /// Conditions that it takes away.
    #[serde(skip_serializing_if = "is_default")]
    pub cures: Vec<Condition>,
    /// How long its conditions, concentration and lasting area hold.
    pub rounds: Option<u32>,
    /// The conditions end at this moment, whatever `rounds` says.
    pub until: Option<Until>,
    /// The target saves again at the end of each of its turns.
    #[serde(skip_serializing_if = "is_default")]
    pub repeat_save: bool,
    /// Taken on each repeated save that fails.
    pub repeat_damage: Option<Expr>,
    /// The conditions end when the target takes damage.
    #[serde(skip_serializing_if = "is_default")]
    pub ends_on_damage: bool,
    pub lasting: Option<Box<Lasting>>,

    pub upcast: Option<Arc<Upcast>>,
    pub cantrip: Option<Cantrip>,
    /// Once used, it returns on a d6 of this or more at the start of a turn.
    pub recharge: Option<u8>,
    /// The name under which it shares that recharge with other actions.
    pub shares: Option<String>,
    /// Where it is not an action.
    pub cost: Option<Cost>,
    pub uses: Option<Box<Uses>>,
    pub spends: Option<Box<Spends>>,
    /// The feature that it comes from, which is paid for as it resolves.
    pub feature: Option<FeatureUse>,
    pub wielded: Option<Wielded>,
    /// A feature that its user has for this action alone.
    pub special: Option<Box<Effect>>,
    /// A target of which these don't hold is unaffected.
    #[serde(skip_serializing_if = "is_default")]
    pub requires: Filters,
    /// A target of which these don't hold takes the damage alone.
    #[serde(skip_serializing_if = "is_default")]
    pub holds_if: Filters,
    /// The target rolls its best of these, in place of the save.
    #[serde(skip_serializing_if = "is_default")]
    pub best_of: Vec<Test>,
    /// Its user's roll is the DC.
    pub contest: Option<Test>,
    /// The N of the conditions that it gives.
    pub amount: Option<Box<Amount>>,
    /// Conditions of which the caster picks one.
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<Condition>,
    #[serde(skip_serializing_if = "is_default")]
    pub on_pass: Vec<Condition>,
    #[serde(skip_serializing_if = "is_default")]
    pub on_fail_by_5: Vec<Condition>,
    pub instead: Option<Box<OtherDamage>>,
    pub worsens: Option<Box<Worsening>>,
    pub escape: Option<Box<Escape>>,
    /// Each target suffers one of these, by a die.
    #[serde(skip_serializing_if = "is_default")]
    pub one_of: Vec<Action>,
    pub form: Option<Box<Shapes>>,
    pub summons: Option<Box<Summons>>,
    /// What only one game reads, in that game's words.
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Vec<Tag>,
    /// The part that is left to the GM.
    pub gm: Option<String>,
    #[serde(skip)]
    pub from_name: from_name::FromName,
}

impl Action {
    /// In feet: the range of what reaches as far as its caster can see.
    pub const ANY_RANGE: u32 = 5_280_000;
    /// What an attack is called when no weapon was named.
    pub const UNNAMED_WEAPON: &str = "Attack";

    pub fn is_spell(&self) -> bool {
        self.level.is_some()
    }

    /// `Longsword +1` and `Dagger (ranged)` go by their first words.
    pub fn is_called(&self, name: FeatureId) -> bool {
        self.name_facts().ids.contains(&name)
    }

    pub fn is_weapon(&self) -> bool {
        self.attack.is_some() && !self.is_spell()
    }

    /// Whether it can be one of a routine's attacks: it has an attack roll, or one target's save against its own DC.
    pub fn is_a_strike(&self) -> bool {
        self.attack.is_some() || self.dc.is_some() && self.save.is_some() && self.area.is_none()
    }

    /// Raising the dead with some hit points is no healing.
    pub fn heals(&self) -> bool {
        self.heal.is_some() && !self.tagged(Tag::Revives)
    }

    pub fn is_magical(&self) -> bool {
        self.is_spell() || self.magical
    }

    /// Whether it is aimed at anyone but the caster.
    pub fn is_aimed(&self) -> bool {
        self.area.is_some() || self.targets.is_some() || self.darts.is_some() || self.attack.is_some()
    }

    /// Whether a target would rather not be one.
    pub fn is_harmful(&self) -> bool {
        let helps = self.heal.is_some() || self.temp.is_some();
        let hurts = self.attack.is_some() || self.save.is_some() || self.damage.is_some() || self.pool.is_some();
        let fills_space = self.area.as_ref().is_some_and(|area| !area.chosen);
        (hurts || fills_space) && !self.tagged(Tag::Harmless) && (!helps || self.damage.is_some())
    }

    /// Whether being a target changes or tests anything that the bot tracks.
    pub fn has_effect(&self) -> bool {
        let dice = [&self.damage, &self.heal, &self.temp, &self.pool].iter().any(|dice| dice.is_some());
        dice || self.attack.is_some()
            || self.save.is_some()
            || !self.conditions.is_empty()
            || !self.cures.is_empty()
            || !self.one_of.is_empty()
            || self.tags.iter().any(|tag| matches!(tag, Tag::Dispels | Tag::Slays | Tag::Tier(_) | Tag::HpTier(_)))
            || self.is_aimed() && self.special.is_some()
    }

    /// Whether each target has a damage roll of its own.
    pub fn rolls_each_target(&self) -> bool {
        self.attack.is_some()
            || self.darts.is_some()
            || self.damage_by.is_some()
            || !self.one_of.is_empty()
            || self.tagged(Tag::ChainFades)
    }

    /// Whether it matters which target comes first.
    pub fn is_chain(&self) -> bool {
        self.tags.iter().any(|tag| matches!(tag, Tag::ChainHalves | Tag::ChainFades | Tag::AroundFirst(_)))
    }

    #[inline]
    pub fn tagged(&self, tag: Tag) -> bool {
        self.tags.iter().any(|own| std::mem::discriminant(own) == std::mem::discriminant(&tag) && *own == tag)
    }

    /// The name under which it waits for its recharge.
    pub fn recharge_name(&self) -> &String {
        self.shares.as_ref().unwrap_or(&self.name)
    }

    /// Whether the roll against it is an ability check.
    pub fn asks_for_check(&self) -> bool {
        self.best_of.first().is_some_and(|test| test.is_a_check()) || self.tagged(Tag::Check)
    }

    /// Whether `as:` means anything to it.
    #[cfg(test)]
    pub fn takes_a_choice(&self) -> bool {
        !self.options.is_empty() || self.form.is_some() || self.summons.is_some()
    }

    /// Checks a record that came from outside.
    pub fn check(&self) -> Result<(), Unreadable> {
        self.name.parse::<Name>()?;
        self.check_numbers()
    }

    pub(crate) fn check_numbers(&self) -> Result<(), Unreadable> {
        self.one_of
            .iter()
            .chain(self.special.iter().flat_map(|special| special.action.as_deref()))
            .try_for_each(Action::check_numbers)?;
        bounded("An escape DC", self.escape.as_ref().and_then(|escape| escape.dc), -99, 99)?;
        bounded("A spell's level", self.level, 0, 9)?;
        bounded("An attack bonus", self.to_hit, -99, 99)?;
        bounded("The number of tags", Some(self.tags.len() as i64), 0, 12)?;
        bounded("A DC", self.dc, -99, 99)
    }
}

/// An area that stays, and when it acts on those inside.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lasting {
    pub on: Vec<ZoneMoment>,
    /// Replaces the spell's damage after the casting.
    pub damage: Option<Expr>,
    /// Only the casting itself allows the save.
    pub no_save: bool,
    /// Whoever is inside has the action's conditions, for just as long.
    #[serde(skip_serializing_if = "is_default")]
    pub while_inside: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ZoneMoment {
    /// As it appears.
    Cast,
    /// When a creature moves into it.
    Enter,
    /// When it moves onto a creature.
    Sweep,
    /// At the start of a creature's turn inside.
    Start,
    /// At the end of a creature's turn inside.
    End,
}

/// What each `every` slot levels above the spell's own add.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Upcast {
    pub every: Option<u8>,
    pub damage: Option<Expr>,
    pub lasting_damage: Option<Expr>,
    pub repeat_damage: Option<Expr>,
    pub heal: Option<Expr>,
    pub temp: Option<Expr>,
    pub pool: Option<Expr>,
    pub targets: Option<Expr>,
    pub darts: Option<Expr>,
    /// Feet.
    pub size: Option<Expr>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DamageBy {
    /// The damage is dealt once for each success.
    Success,
    /// The damage is the number of the rank that the spell comes to.
    Rank,
    /// The damage is a number of dice for the attack's pool, and each success deals one.
    Pool,
}

/// What a cantrip gains at levels 5, 11 and 17.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cantrip {
    Dice,
    Darts,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum AttackKind {
    Melee,
    Ranged,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum OnSave {
    Half,
    #[default]
    None,
    /// The save stops only the conditions.
    Full,
}

/// The start or end of somebody's next turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Until {
    CasterStart,
    CasterEnd,
    TargetStart,
    TargetEnd,
    /// The end of the present turn.
    TurnEnd,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum School {
    Abjuration,
    Conjuration,
    Divination,
    Enchantment,
    Evocation,
    Illusion,
    Necromancy,
    Transmutation,
}
