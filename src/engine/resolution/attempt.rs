//! One attack or spell on one target: what a game is asked to roll, or to give the odds of.

use crate::{
    dice::{Expr, Roll, Roller},
    engine::{Adjustments, Applied, Cast, CastValues, Dice, Parts, RollContext, Ruling, TargetResult, parts},
    games::Situation,
    grid::Cover,
    model::{
        Action, AttackKind, Combatant, Detail, Fight, OnSave, Rank, Refusal, RollDetail, WeaponProperty,
        effect::{Modifier, Property, Quantity, Topics},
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

impl Cast {
    /// One of its results as things now stand, if its target is still in the fight.
    pub fn attempt<'a>(&'a self, fight: &'a Fight, result: &'a TargetResult) -> Option<Attempt<'a>> {
        let (actor, target) = (result.actor.as_ref().and_then(|it| fight.find(it.id)), fight.find(result.target.id)?);
        let (action, values, adjustments) = (result.action(self), &self.values, &result.adjustments);
        Some(Attempt { fight, action, values, actor, target, shared: None, adjustments })
    }
}

/// What a save or a defence needs to know of where harm comes from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct DamageSource {
    pub magical: bool,
    pub from_spell: bool,
}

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

    pub fn beside_target(&self) -> impl Iterator<Item = &Combatant> {
        self.context().beside(self.target)
    }

    /// The actor's friends who are in mêlée with the target.
    pub fn friends_in_the_way(&self) -> impl Iterator<Item = &Combatant> {
        let actor = self.actor.filter(|actor| actor.side != self.target.side);
        let friend = move |c: &&Combatant| actor.is_some_and(|actor| c.side == actor.side && c.id != actor.id);
        self.beside_target().filter(friend).filter(|c| c.is_able() && !c.hidden)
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
