//! One attack or spell on one target: what a game is asked, and what it answers.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use smallvec::SmallVec;

use crate::{
    dice::{DamageType, Expr, Roll, Roller},
    engine::{Advantage, Applied, CastValues, Dice, Protection, RollAnswer, RollContext, Verdict},
    games::{Situation, StatName},
    grid::Cover,
    lists::{Lean, ListMap},
    model::{
        Action, ActiveCondition, AttackKind, CastId, Combatant, CombatantId, Condition, Detail, FeatureId, Fight,
        OnSave, Rank, Refusal, RollDetail, WeaponProperty,
        effect::{Modifier, Property, Quantity, Topics},
        is_default,
    },
};

/// An action on one target, with all that a game needs to roll it or to give its odds.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub fight: &'a Fight,
    pub action: &'a Action,
    pub values: &'a CastValues,
    pub actor: Option<&'a Combatant>,
    pub target: &'a Combatant,
    /// The damage, where it is rolled once for all.
    pub shared: Option<&'a Roll>,
    pub adjustments: &'a Adjustments,
}

/// What sets one target apart: how its player rolls, and any reactions since.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Adjustments {
    /// The save is the player's to roll, and they haven't yet.
    #[serde(skip_serializing_if = "is_default")]
    pub waiting: bool,
    pub protected: Option<Protection>,
    /// Its part of a pool that is shared out.
    pub share: Option<u32>,
    /// On the save.
    #[serde(skip_serializing_if = "is_default")]
    #[serde(rename = "edge")]
    pub advantage: Advantage,
    /// The save as rolled at home.
    pub total: Option<i32>,
    /// Added to the save.
    #[serde(skip_serializing_if = "is_default")]
    pub save: i32,
    /// Added to the attack roll.
    #[serde(skip_serializing_if = "is_default")]
    pub attack: i32,
    pub ruling: Option<Ruling>,
    #[serde(skip_serializing_if = "is_default")]
    pub answers: Vec<RollAnswer>,
    /// Whose answers were countered, and which. None of them can be tried on this result again.
    #[serde(skip_serializing_if = "is_default")]
    pub countered: Vec<(CombatantId, FeatureId)>,
    /// The target's answers as the first release stored them, each `"name": true`. Amending moves them to `answers`.
    #[serde(flatten)]
    pub reactions: ListMap<FeatureId, bool>,
    /// What the table rolled with its own dice.
    pub entered: Option<Entered>,
    /// It is an opportunity attack.
    #[serde(skip_serializing_if = "is_default")]
    pub opportunity: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub halved: bool,
    /// Damage added to a hit.
    #[serde(skip_serializing_if = "is_default")]
    pub extra: Vec<Expr>,
    /// Known only on a map.
    #[serde(rename = "bearing")]
    pub sightline: Option<Sightline>,
    #[serde(skip_serializing_if = "is_default")]
    pub place: TargetOrder,
    /// Whether it has shrugged off an earlier missile of the same casting, if there was one.
    pub resisted: Option<bool>,
    /// How many attacks it has defended against since its last turn.
    #[serde(skip_serializing_if = "is_default")]
    #[serde(rename = "met")]
    pub attacks_defended: u8,
    /// It could not act when this was first rolled, so it could cast nothing in answer.
    #[serde(skip_serializing_if = "is_default")]
    pub was_unable: bool,
    /// Its answers whose condition it had when this was first rolled, and which would count twice.
    #[serde(skip_serializing_if = "is_default")]
    pub were_up: Vec<FeatureId>,
    /// Older rows lack it.
    pub then: Option<Box<AsItWas>>,
    /// What the actor spent on earlier attacks of the same command, which an amendment may free for this one.
    #[serde(skip)]
    pub spent_earlier: Vec<FeatureId>,
    /// The actor was hidden, until an earlier attack of the same command gave them away.
    #[serde(skip_serializing_if = "is_default")]
    pub given_away: bool,
}

/// How things stood when a result was first rolled.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AsItWas {
    /// The actor's and the target's.
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Vec<(CombatantId, ActiveCondition)>,
    /// The target's.
    pub concentration: Option<CastId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entered {
    /// It hit, or the save was failed.
    pub lands: bool,
    /// The damage or the healing, before any save or defence.
    pub amount: Option<u32>,
}

impl Adjustments {
    /// What carries over to a save that follows from the result: whatever was done to help with saves.
    pub(crate) fn for_follow_up(&self) -> Adjustments {
        let ruling = self.ruling.filter(|ruling| matches!(ruling, Ruling::Feature(_)));
        let is_for_saves =
            |modifier: &Modifier| matches!(modifier.quantity(), Some(Quantity::Saves | Quantity::Save(_)));
        let answers =
            self.answers.iter().filter(|answer| answer.effect.modifiers().any(is_for_saves)).cloned().gather();
        Adjustments { ruling, save: self.save, answers, ..Adjustments::default() }
    }
}

/// Where a target comes among those of one casting.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TargetOrder {
    /// How many come before it.
    pub after: u32,
    /// How many there are besides it.
    pub others: u32,
}

/// Where a target stands, as seen from whoever acts on it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Sightline {
    pub feet: u32,
    pub cover: Cover,
    pub adjacent: bool,
    /// An enemy is adjacent to the actor.
    #[serde(rename = "pressed")]
    pub enemy_adjacent: bool,
}

/// The GM's word on a save or, where there is none, on an attack, from the target's side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ruling {
    Pass,
    Fail,
    /// These two are about an attack that has a save as well.
    Miss,
    Hit,
    /// A pass, bought with a use of this feature.
    #[serde(untagged)]
    Feature(FeatureId),
}

/// What a game's rolls decided for one target. The engine then applies it.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub verdict: Verdict,
    pub working: Vec<RollDetail>,
    /// After every save and defence.
    pub damage: Option<u32>,
    /// The types of which some was taken.
    #[serde(skip_serializing_if = "is_default")]
    pub damage_types: SmallVec<[DamageType; 8]>,
    /// How much of each, if there were several.
    #[serde(skip_serializing_if = "is_default")]
    pub damage_parts: Parts,
    /// The target's features that it took a use of.
    #[serde(skip_serializing_if = "is_default")]
    pub target_used: Vec<FeatureId>,
    /// The actor's features that it took a use of.
    #[serde(skip_serializing_if = "is_default")]
    pub used: Vec<FeatureId>,
    /// The spell's conditions, healing and the like take hold.
    #[serde(skip_serializing_if = "is_default")]
    #[serde(rename = "afflicts")]
    pub takes_hold: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub critical: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub kills: bool,
    /// It heals by this much, as it absorbs the damage.
    #[serde(skip_serializing_if = "is_default")]
    pub absorbed: u32,
    /// The attack destroyed one of the target's decoys.
    #[serde(skip_serializing_if = "is_default")]
    pub decoy: bool,
    /// Of the attack roll.
    #[serde(skip_serializing_if = "is_default")]
    pub advantage: Advantage,
    /// It wore down the target's defence until its next turn.
    #[serde(skip_serializing_if = "is_default")]
    pub defended: bool,
    /// How long the spell's conditions last, where that is rolled.
    pub rounds: Option<u32>,
    /// The N of those conditions, where the game works that out.
    pub amount: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Vec<ExtraCondition>,
    /// It knocks the target out of its mêlée group.
    #[serde(skip_serializing_if = "is_default")]
    pub repels: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub payments: Vec<Payment>,
}

/// Points that a roll took from a stat on someone's sheet. Unlike uses, no rest brings them back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Payment {
    pub by: CombatantId,
    pub stat: StatName,
    pub points: i32,
}

/// A condition that depends on the roll or on the target, so that the spell's own list can't hold it.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExtraCondition {
    pub condition: Condition,
    /// In place of the spell's own duration.
    pub rounds: Option<u32>,
    /// Damage for each of those rounds.
    pub burns: Option<Expr>,
}

/// What a save or a defence needs to know of where harm comes from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct DamageSource {
    pub magical: bool,
    pub from_spell: bool,
}

/// Damage by type.
pub type Parts = SmallVec<[(Option<DamageType>, u32); 2]>;

impl<'a> Attempt<'a> {
    #[inline]
    pub fn context(&self) -> RollContext<'a> {
        RollContext {
            action: Some(self.action),
            actor: self.actor,
            target: Some(self.target),
            magical: self.action.is_magical(),
            adjacent: self.is_close(),
            despite_uses: &self.adjustments.spent_earlier,
            slot: self.values.slot,
            opportunity: self.adjustments.opportunity,
            answers: &self.adjustments.answers,
            ..RollContext::plain(self.fight)
        }
    }

    /// The modifiers to these quantities that the answers to this result bring someone.
    #[inline]
    pub fn answered(&self, bearer: &'a Combatant, quantities: &[Quantity]) -> Vec<Applied<'a>> {
        if self.adjustments.answers.is_empty() {
            return Vec::new();
        }
        self.context().answered(bearer, |modifier| modifier.is_to(quantities))
    }

    /// What lets the target take less from a save for half damage.
    pub fn half_damage_rules(&self) -> Vec<Applied<'a>> {
        let save = self.action.save.filter(|_| self.action.on_save == OnSave::Half);
        self.context().modifiers_about(self.target, Topics::HALF_DAMAGE, |modifier| {
            matches!(modifier, Modifier::NoDamageOnPass(own) | Modifier::HalfDamageOnFail(own) if Some(*own) == save)
        })
    }

    pub fn source(&self) -> DamageSource {
        let metals = [
            (WeaponProperty::Silver, Property::PiercedBySilver),
            (WeaponProperty::Adamantine, Property::PiercedByAdamantine),
        ];
        let pierces = |(metal, weakness): &(_, _)| self.target.is(*weakness) && self.action.name_says(*metal);
        let counts_as_magical = |actor| {
            !self.context().modifiers_about(actor, Topics::BLOWS, |it| *it == Modifier::CountsAsMagical).is_empty()
        };
        let enchanted = self.action.attack.is_some()
            && (self.actor.is_some_and(counts_as_magical)
                || self.actor.is_some_and(|actor| actor.is(Property::MagicalWeapons))
                || metals.iter().any(pierces));
        DamageSource { magical: self.action.is_magical() || enchanted, from_spell: self.action.is_spell() }
    }

    pub fn situated(&self, circumstance: Situation) -> bool {
        self.values.situated(circumstance)
    }

    /// A detail that draws on both sides' numbers, and is as secret as the more secret of them.
    pub fn secret_of_both(&self, text: impl Into<Detail>) -> RollDetail {
        if self.fight.who(self.target).secret { RollDetail::target(text) } else { RollDetail::actor(text) }
    }

    pub fn is_on_self(&self) -> bool {
        self.actor.is_some_and(|actor| actor.id == self.target.id)
    }

    /// Whether actor and target are at arm's length: by the map, or else in the front of one group.
    pub fn is_close(&self) -> bool {
        let beside = |actor: &Combatant| {
            let in_front = [actor, self.target].iter().all(|c| c.standing.rank == Rank::Front);
            in_front && actor.shares_a_group_with(self.target)
        };
        let by_groups = || self.action.attack == Some(AttackKind::Melee) || self.actor.is_some_and(beside);
        self.adjustments.sightline.map_or_else(by_groups, |sightline| sightline.adjacent)
    }

    /// The actor's friends who are in mêlée with the target.
    pub fn friends_in_the_way(&self) -> impl Iterator<Item = &Combatant> {
        let actor = self.actor.filter(|actor| actor.side != self.target.side);
        let friend = move |c: &&Combatant| actor.is_some_and(|actor| c.side == actor.side && c.id != actor.id);
        self.fight.mates(self.target).filter(friend).filter(|c| c.is_able() && !c.hidden)
    }

    /// The cover that the map gives.
    pub fn cover(&self) -> Cover {
        self.adjustments.sightline.map_or(Cover::None, |sightline| sightline.cover)
    }

    /// The GM's word on whether an attack hits.
    pub fn ruled_hit(&self) -> Option<bool> {
        match self.adjustments.ruling? {
            ruling @ (Ruling::Miss | Ruling::Hit) => Some(ruling == Ruling::Hit),
            ruling @ (Ruling::Pass | Ruling::Fail) if self.action.save.is_none() => Some(ruling == Ruling::Fail),
            _ => None,
        }
    }

    /// The GM's word on whether a save is passed.
    pub fn ruled_save(&self) -> Option<bool> {
        match self.adjustments.ruling? {
            Ruling::Miss | Ruling::Hit => None,
            ruling => Some(ruling != Ruling::Fail),
        }
    }

    /// The shared damage, or else a roll of this attempt's own, which goes into `working`.
    pub fn damage(&self, dice: &mut Dice, working: &mut Vec<RollDetail>) -> Result<Option<Parts>, Refusal> {
        Ok(match (self.shared, &self.action.damage) {
            (Some(roll), _) => Some(parts(roll)),
            (None, Some(damage)) => Some(self.roll(damage, dice.on("damage"), working)?),
            (None, None) => None,
        })
    }

    pub fn roll(&self, damage: &Expr, dice: &mut Dice, working: &mut Vec<RollDetail>) -> Result<Parts, Refusal> {
        let roll = damage.roll(dice)?;
        let dealt = parts(&roll);
        if dice.is_watched() {
            working.push(RollDetail::actor(Detail::Dice(Box::new(roll))));
        }
        Ok(dealt)
    }
}

impl Outcome {
    /// Records whether a save was passed, or else that it waits for its player.
    pub fn saved(&mut self, passed: Option<bool>) {
        (self.verdict, self.takes_hold) = (passed.map_or(Verdict::Waiting, Verdict::of_save), passed == Some(false));
    }

    pub fn struck(&mut self, hit: bool) {
        (self.verdict, self.takes_hold) = (if hit { Verdict::Hit } else { Verdict::Missed }, hit);
    }

    pub fn unaffected(why: RollDetail) -> Outcome {
        Outcome { verdict: Verdict::Unaffected, working: vec![why], ..Outcome::default() }
    }
}

/// A rolled amount as hit points: never negative, and small enough to double and sum.
pub fn points(amount: i64) -> u32 {
    amount.clamp(0, 10_000_000) as u32
}

/// The sum of each type, in the order of the types.
pub fn by_type(dealt: &Parts) -> Parts {
    let mut sums = Parts::new();
    for &(kind, amount) in dealt {
        match sums.binary_search_by_key(&kind, |(own, _)| *own) {
            Ok(at) => sums[at].1 += amount,
            Err(at) => sums.insert(at, (kind, amount)),
        }
    }
    sums
}

pub fn parts(roll: &Roll) -> Parts {
    roll.parts().iter().map(|(kind, amount)| (*kind, points(*amount))).collect()
}
