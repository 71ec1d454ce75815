//! One creature in a fight.

pub mod condition;
mod form;
pub mod health;
pub mod history;
pub mod in_force;
pub mod spent;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use strum::{Display, EnumIter, EnumString};

use super::{
    ActiveCondition, CastId, Cause, CombatantId, Concentration, Condition, CreatureType, FailedConcentration,
    GroupLabel, Health, Life, Name, PendingRoll, Sheet, Spot, Standing, UserId, effect::Property, is_default, key,
};
use crate::{
    data::GameId,
    lists::Lean,
    model::{BackRankReason, DamageTally, History, InForce, Spent, TurnSoFar},
};

/// A creature in a fight: its sheet, and all that has happened to it.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Combatant {
    pub id: CombatantId,
    pub name: Name,
    pub side: Side,
    pub player: Option<UserId>,
    /// The character that its player acts as unless they say otherwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub main: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub conjured: bool,
    /// Unknown to the players.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// It is hidden only because the party can't see where it stands.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fogged: bool,
    /// Until the players have seen it, its name is provisional, and this is the name that it will be numbered under.
    pub reveals_as: Option<Name>,
    /// The character in its player's library that its wounds and edits are saved to.
    pub saved: Option<CharacterId>,
    /// Stored apart: it is large and seldom changes.
    #[serde(skip)]
    pub sheet: Arc<Sheet>,
    /// The game that its conditions and features are looked up in. The fight sets it.
    #[serde(skip)]
    pub game: GameId,
    pub health: Health,
    #[serde(default, skip_serializing_if = "is_default")]
    pub standing: Standing,
    pub group: Option<GroupLabel>,
    /// Only on a map.
    pub at: Option<Spot>,
    #[serde(rename = "effects", default, skip_serializing_if = "is_default")]
    pub conditions: Vec<ActiveCondition>,
    pub concentration: Option<Concentration>,
    /// Rolls that its player has yet to make.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owed: Vec<PendingRoll>,
    /// How its last concentration ended, kept in case the result is amended.
    #[serde(rename = "lapse")]
    pub failed_check: Option<Box<FailedConcentration>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spent: Spent,
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: TurnSoFar,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tally: DamageTally,
    #[serde(default, skip_serializing_if = "is_default")]
    pub history: History,
}

/// Tells a saved character from every other, whatever it comes to be called.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Hash)]
#[serde(transparent)]
pub struct CharacterId(String);

impl CharacterId {
    /// For the `nth` character that an interaction saves.
    pub fn new(interaction: i64, nth: usize) -> CharacterId {
        CharacterId(format!("{interaction}-{nth}"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    EnumIter,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    Party,
    #[default]
    Foes,
    Neutral,
}

impl Side {
    #[inline]
    pub fn opposes(self, other: Side) -> bool {
        matches!((self, other), (Side::Party, Side::Foes) | (Side::Foes, Side::Party))
    }
}

impl Combatant {
    pub fn new(id: CombatantId, name: Name, side: Side, sheet: Arc<Sheet>) -> Combatant {
        Combatant {
            id,
            name,
            side,
            player: None,
            main: false,
            conjured: false,
            hidden: false,
            fogged: false,
            reveals_as: None,
            saved: None,
            game: GameId::default(),
            health: Health::full(sheet.hp),
            sheet,
            standing: Standing::default(),
            group: None,
            at: None,
            conditions: Vec::new(),
            concentration: None,
            owed: Vec::new(),
            failed_check: None,
            spent: Spent::default(),
            turn: TurnSoFar::default(),
            tally: DamageTally::default(),
            history: History::default(),
        }
    }

    /// It holds the back rank by hiding. The table knows that it is there.
    pub fn is_in_hiding(&self) -> bool {
        self.standing.because == Some(BackRankReason::Hidden)
    }

    #[inline]
    pub fn is_dead(&self) -> bool {
        self.health.life == Life::Dead
    }

    pub fn is_dying(&self) -> bool {
        matches!(self.health.life, Life::Dying { .. })
    }

    /// Neither down nor, as a statue is, out of the fight.
    #[inline]
    pub fn stands(&self) -> bool {
        self.health.life == Life::Up && !self.is(Property::OutOfTheFight)
    }

    /// Whether it gets up by itself once it is down.
    pub fn may_rise(&self) -> bool {
        self.is(Property::SurvivesAtZero) || self.is(Property::Regenerates)
    }

    /// Able to act.
    #[inline]
    pub fn is_able(&self) -> bool {
        self.health.life == Life::Up && !self.is(Property::CantAct)
    }

    /// Able to act, and not losing its turn.
    pub fn can_take_turn(&self) -> bool {
        self.is_able() && !self.is(Property::LosesTurn)
    }

    pub fn is_wounded(&self) -> bool {
        self.health.nonlethal > 0 || self.sheet.hp.map_or(self.health.hp < 0, |max| self.health.current() < max)
    }

    /// Neither an object, nor undead, nor a construct.
    pub fn is_organic(&self) -> bool {
        !self.is(Property::Object)
            && !self.sheet.traits.is(CreatureType::Undead)
            && !self.sheet.traits.is(CreatureType::Construct)
    }

    /// Heroes guard each other, and fall dying where others die.
    pub fn is_hero(&self) -> bool {
        self.side == Side::Party && !self.conjured
    }

    /// Whether anyone holds it, has swallowed it or clings to it.
    #[inline]
    pub fn is_gripped(&self) -> bool {
        self.conditions.iter().any(|active| active.grip.is_some())
    }

    pub fn is_held_by(&self, holder: CombatantId) -> bool {
        self.conditions.iter().any(|active| active.grip == Some(holder))
    }

    /// Those who pin it in place with their own bodies. A spell's hold is no grapple, and the swallowed are carried.
    pub fn grapplers(&self) -> impl Iterator<Item = CombatantId> {
        let pins = |it: &InForce| it.effect.has(Property::Held) && it.effect.has(Property::CantMove);
        let is_gripped = self.is_gripped() && self.carrier().is_none();
        let holds = is_gripped.then(|| self.conditions()).into_iter().flatten().filter(pins);
        holds.filter_map(|it| it.condition().filter(|hold| hold.level.is_none())?.grip).stepwise()
    }

    #[inline]
    pub fn shares_a_group_with(&self, other: &Combatant) -> bool {
        self.group.is_some() && self.group == other.group
    }

    /// Those who cling to it.
    pub fn clingers(&self) -> impl Iterator<Item = CombatantId> {
        self.conditions().filter(|it| it.effect.has(Property::CarriesHolder)).filter_map(|it| it.condition()?.grip)
    }

    /// Whether one of the two is inside a creature, and the other neither in there too nor, as a target, that creature.
    #[inline]
    pub fn is_shut_off_from(&self, target: &Combatant) -> bool {
        if !self.may_be_enclosed() && !target.may_be_enclosed() || self.id == target.id {
            return false;
        }
        match (self.enclosure(), target.enclosure()) {
            (own, Some(other)) => own.is_none_or(|own| own.grip != other.grip),
            (own, None) => own.and_then(|own| own.grip).is_some_and(|holder| holder != target.id),
        }
    }

    /// Whom it is inside.
    pub fn carrier(&self) -> Option<CombatantId> {
        self.enclosure()?.grip
    }

    /// Those whom it may come no closer to.
    pub fn shuns(&self) -> impl Iterator<Item = CombatantId> {
        self.conditions().filter(|it| it.effect.has(Property::CantApproach)).filter_map(|it| it.condition()?.source)
    }

    /// Those whom it must obey.
    pub fn masters(&self) -> impl Iterator<Item = CombatantId> {
        self.in_force_about(Property::Obeys.into()).filter_map(|it| it.condition()?.source)
    }

    /// Whether it may do someone no harm, as when they have charmed it.
    #[inline]
    pub fn spares(&self, other: CombatantId) -> bool {
        let is_from_them = |it: InForce| it.condition().is_some_and(|active| active.source == Some(other));
        self.may_have(Property::SparesSource.into())
            && self.in_force_about(Property::SparesSource.into()).any(is_from_them)
    }

    /// Whether it must spare someone, or obey them.
    pub fn is_swayed_by(&self, other: CombatantId) -> bool {
        self.spares(other) || self.masters().any(|master| master == other)
    }

    /// Whether it sees someone who may be invisible, or senses them as well.
    pub fn sees(&self, other: &Combatant) -> bool {
        !other.is(Property::Invisible) || self.is(Property::SeesInvisible) || self.is(Property::Blindsight)
    }

    #[inline]
    fn may_be_enclosed(&self) -> bool {
        !self.conditions.is_empty() && self.topics_of_conditions().meets(Property::Enclosed.into())
    }

    fn enclosure(&self) -> Option<&ActiveCondition> {
        self.conditions().find(|it| it.effect.has(Property::Enclosed))?.condition()
    }

    pub fn has(&self, condition: &Condition) -> bool {
        self.conditions.iter().any(|active| active.condition == *condition)
    }

    /// Its own cast of a spell that still lasts, and the slot that it took.
    pub fn sustains(&self, spell: &str) -> Option<(CastId, Option<u8>)> {
        let held = self.concentration.as_ref().filter(|held| *held.name == *spell).map(|held| (held.cast, held.slot));
        held.or_else(|| {
            self.spells_kept().find(|(_, it)| key(it.condition.name()) == key(spell)).map(|(cast, it)| (cast, it.slot))
        })
    }

    /// Its spells that last without concentration, and can be used again.
    pub fn spells_kept(&self) -> impl Iterator<Item = (CastId, &ActiveCondition)> {
        self.conditions.iter().filter_map(|active| match active.cause {
            Cause::Cast(cast) if active.slot.is_some() => Some((cast, active)),
            _ => None,
        })
    }

    pub fn sheet_mut(&mut self) -> &mut Sheet {
        Sheet::edit(&mut self.sheet)
    }
}
