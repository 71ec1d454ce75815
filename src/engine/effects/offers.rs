//! Which features can answer a result: reactions, and the riders that cost something.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    dice::Middling,
    engine::{Attempt, Cast, Dice, Engine, Firing, RollContext, SingleAttack, TargetResult, Targeting, Verdict},
    games::Tag,
    lists::Lean,
    model::{
        Action, CastId, Combatant, CombatantId, Fight, InForce, Life, Refusal, RollValues, Test, UserId,
        effect::{
            Amount, Consequence, Cost, Effect, FeatureId, FeatureUse, Modifier, Occurrence, Property, Quantity, Scope,
        },
    },
};

/// A feature that was used on one result, with its owner's figures as they were then.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RollAnswer {
    pub by: CombatantId,
    pub effect: Arc<Effect>,
    /// Only for a spell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub casting: Option<Casting>,
}

/// How a spell was cast in answer to a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Casting {
    pub id: CastId,
    /// The cast that it answered.
    pub on: CastId,
    pub level: u8,
    /// No feature paid for it.
    pub took_a_slot: bool,
}

impl RollAnswer {
    pub(in crate::engine) fn of(feature: InForce, usage: FeatureUse) -> RollAnswer {
        let mut effect = feature.filled_in(feature.owner.settled_use(feature.effect, usage).into());
        effect.counts_as = Some(feature.label().to_owned());
        RollAnswer { by: feature.owner.id, effect: Arc::new(effect), casting: None }
    }

    pub fn was_cast_as(&self, spell: CastId) -> bool {
        self.casting.is_some_and(|casting| casting.id == spell)
    }

    pub(in crate::engine) fn has_triggers(&self) -> bool {
        self.effect.rules.iter().any(|rule| !rule.trigger_effects().is_empty())
    }

    /// Whether it goes on holding after the result that it answers.
    pub fn lasts(&self) -> bool {
        self.effect.gives.is_some()
    }
}

impl Cast {
    /// The features of anyone's that could be used on a result, if they can be paid for.
    pub fn offered_features<'a>(
        &'a self,
        fight: &'a Fight,
        result: &'a TargetResult,
    ) -> impl Iterator<Item = InForce<'a>> {
        let actor = result.actor.as_ref().and_then(|actor| fight.find(actor.id));
        let special = actor.and_then(|actor| actor.special_of(result.action(self)));
        let is_party_to = move |c: &Combatant| c.id == result.target.id || actor.is_some_and(|actor| actor.id == c.id);
        let of = move |c: &'a Combatant| {
            c.features().filter(move |it| {
                it.effect.offered && (is_party_to(c) || it.effect.rules.iter().any(|rule| rule.scope != Scope::Own))
            })
        };
        fight.those(|c| c.may_offer()).flat_map(of).chain(special.filter(|it| it.effect.offered)).stepwise()
    }

    /// Whether a feature raises an AC by too little to turn a hit into a miss.
    pub fn is_too_weak(&self, fight: &Fight, at: usize, feature: InForce) -> bool {
        let is_fixed = |amount: &Amount| feature.value_in(amount, RollValues::default()).count == 0;
        let raises_ac = |it: &Modifier| it.quantity() == Some(Quantity::Ac) && it.amount().is_some_and(is_fixed);
        let result = self.resolution().map(|done| &done.results[at]).filter(|it| it.action(self).attack.is_some());
        let Some((result, attempt)) = result.and_then(|it| Some((it, self.attempt(fight, it)?))) else { return false };
        if !feature.effect.modifiers().any(raises_ac) {
            return false;
        }
        let (mut adjustments, mut dice) = (result.adjustments.clone(), Dice::new(Middling).unwatched());
        adjustments.answers.push(RollAnswer::of(feature, feature.id().into()));
        dice.load(result.tape.clone());
        let outcome = Targeting { fight }.game().resolve(&Attempt { adjustments: &adjustments, ..attempt }, &mut dice);
        outcome.is_ok_and(|it| !matches!(it.verdict, Verdict::Missed | Verdict::Unaffected))
    }

    /// Whether a feature would change anything in a result.
    pub(crate) fn is_answered_by(&self, fight: &Fight, result: &TargetResult, feature: InForce) -> bool {
        let (Some(outcome), Some(target)) = (&result.outcome, fight.find(result.target.id)) else { return false };
        if feature
            .effect
            .builds_on
            .as_ref()
            .is_some_and(|base| !outcome.used.contains(&base.id) || !has_dice_for(feature, base.id, result))
        {
            return false;
        }
        let (action, happening) = (result.action(self), result.happening(self));
        let context = RollContext { answers: &[], ..happening.context(fight) };
        let context =
            RollContext { proficient: action.best_of.iter().any(|test| target.sheet.is_proficient(*test)), ..context };
        let (hit, missed, damaged) =
            (result.is_hit(self), outcome.verdict == Verdict::Missed, outcome.damage > Some(0));
        let is_open = matches!(outcome.verdict, Verdict::Failed | Verdict::Rolled);
        let rolled = |test: &Test| action.best_of.contains(test);
        let (failed_check, failed_save) = (is_open && action.asks_for_check(), result.failed_save(self));

        let helps_actor = |modifier: &Modifier| match modifier.quantity() {
            _ if *modifier == Modifier::OwnHitsCritical => hit && !outcome.critical,
            Some(Quantity::Attacks) => missed,
            Some(Quantity::Damage) => hit && action.damage.is_some(),
            Some(Quantity::SpellDamage) => hit && action.is_spell(),
            Some(Quantity::DamageOnMiss) => missed,
            Some(Quantity::SavesAgainst) => outcome.verdict == Verdict::Passed,
            _ => false,
        };
        let helps_target = |modifier: &Modifier| match modifier.quantity() {
            Some(Quantity::Ac | Quantity::AttacksAgainst) => hit,
            Some(Quantity::DamageTaken) => damaged,
            Some(Quantity::Saves) => failed_save.is_some(),
            Some(Quantity::Save(save)) => failed_save == Some(save),
            Some(Quantity::Checks) => failed_check,
            Some(Quantity::AbilityCheck(ability)) => failed_check && action.save == Some(ability),
            Some(Quantity::SkillCheck(skill)) => failed_check && rolled(&Test::Skill(skill)),
            None if *modifier == Modifier::PassFailedSave => failed_save.is_some(),
            None => *modifier == Modifier::Unaffected && (hit || damaged || outcome.takes_hold),
            Some(_) => false,
        };
        let changes = |bearer, helps: &dyn Fn(&Modifier) -> bool| {
            !context.modifiers_among(bearer, std::iter::once(feature), helps).is_empty()
        };

        let (is_actor, is_target) = (happening.actor == Some(feature.owner.id), target.id == feature.owner.id);
        let moments = [
            (Occurrence::Hits, is_actor && hit),
            (Occurrence::Misses, is_actor && missed),
            (Occurrence::Attacks, is_actor && (hit || missed)),
            (Occurrence::OtherFailsSave, is_actor && !is_target && outcome.verdict == Verdict::Failed),
            (Occurrence::DropsAnother, is_actor && damaged && target.health.life != Life::Up),
            (Occurrence::IsHit, is_target && hit),
            (Occurrence::IsMissed, is_target && missed),
            (Occurrence::IsAttacked, is_target && (hit || missed)),
            (Occurrence::IsDamaged, is_target && !is_actor && damaged),
        ];
        let has_someone = match answering_blows(fight, feature.owner, feature.effect, result) {
            Some((victim, weapons)) => all_reach(fight, feature.owner, victim, &weapons),
            None => feature.effect.strikes.is_empty() && !feature.effect.does(&Consequence::StrikeAnother),
        };
        // Nothing more can be done to one whom the result has killed.
        let has_killed =
            result.receipt.health_of(target.id, fight).is_some_and(|it| it.life == Life::Dead) && target.is_dead();
        let does_anything = |firing: Firing| {
            !has_killed
                || !feature.effect.strikes.is_empty()
                || firing.effects.iter().any(|(_, whom)| *whom != [target.id])
        };
        // What only follows a blow, and changes nothing in it, is too late for one whom the blow has felled.
        let follows = !feature.effect.strikes.is_empty()
            || feature.effect.cost == Some(Cost::Reaction) && feature.effect.modifiers().next().is_none();
        (!follows || feature.owner.is_able())
            && has_someone
            && (context.actor.is_some_and(|actor| !has_killed && changes(actor, &helps_actor))
                || changes(target, &helps_target)
                || is_target && feature.effect.has(Property::BlocksMissiles) && action.tagged(Tag::Missile)
                || moments
                    .into_iter()
                    .any(|(moment, came)| came && context.firing(feature, moment).is_some_and(does_anything)))
    }
}

impl Engine {
    /// A spell gets an id of its own, by which it can be countered.
    pub(in crate::engine) fn answer_with(
        &mut self,
        on: CastId,
        by: CombatantId,
        usage: FeatureUse,
    ) -> Result<RollAnswer, Refusal> {
        let owner = self.fight.get(by)?;
        let feature = owner.usable_feature(usage)?;
        let (effect, answer) = (feature.effect, RollAnswer::of(feature, usage));
        // A feature may be a spell that is cast for no slot.
        let mut names = effect.casts.iter().chain(&effect.counts_as);
        let stands_for = || names.find_map(|name| self.effect_table().answering_spell(name));
        let Some(spell) = effect.spell.then_some(effect).or_else(stands_for) else { return Ok(answer) };
        let level = owner.settled_use(effect, usage).slot.or(spell.slot).unwrap_or(1);
        let took_a_slot = effect.costs_slot && owner.pays_for_spell(effect).is_none();
        Ok(RollAnswer { casting: Some(Casting { id: self.fight.next_id(), on, level, took_a_slot }), ..answer })
    }

    /// Makes the attacks that an answer has, on a card of their own.
    pub(in crate::engine) fn strike_in_answer(
        &mut self,
        answer: &RollAnswer,
        result: &TargetResult,
        by: UserId,
    ) -> Result<(), Refusal> {
        let owner = self.fight.get(answer.by)?;
        let Some((victim, weapons)) = answering_blows(&self.fight, owner, &answer.effect, result) else {
            return Ok(());
        };
        let single = |weapon: &Arc<Action>| SingleAttack::new(owner.id, victim.id, weapon.clone());
        let cast = self.attack(by, weapons.into_iter().map(single).collect(), Vec::new())?;
        cast.note_waiting_saves(&mut self.fight);
        self.triggered.extend(self.events.keeps().then_some(*cast));
        Ok(())
    }
}

/// Whether the feature that another builds on has dice enough for it, and for the answers that have been given.
fn has_dice_for(feature: InForce, base: FeatureId, result: &TargetResult) -> bool {
    let dice = |it: InForce| {
        let amounts = it.effect.modifiers().filter(|it| it.is_to(&[Quantity::Damage])).filter_map(Modifier::amount);
        amounts.map(|amount| it.value_in(amount, RollValues::default()).count).next().unwrap_or(0)
    };
    let others = result.adjustments.answers.iter().map(|it| &it.effect);
    let others =
        others.filter(|it| it.name.id != feature.id() && it.builds_on.as_ref().is_some_and(|it| it.id == base));
    let given: i32 = others.map(|effect| dice(feature.owner.with_feature(effect))).sum();
    feature.owner.feature(base).map_or(0, dice) + given + dice(feature) >= 0
}

/// Whom an answer's attacks would go to, if anyone is there, and with which weapons.
fn answering_blows<'a>(
    fight: &'a Fight,
    owner: &'a Combatant,
    answer: &Effect,
    result: &'a TargetResult,
) -> Option<(&'a Combatant, Vec<&'a Arc<Action>>)> {
    let target = fight.find(result.target.id).filter(|_| !answer.strikes.is_empty())?;
    let actor = result.actor.as_ref().and_then(|actor| fight.find(actor.id));
    let own_weapon = result.weapon.as_ref().filter(|_| actor.is_some_and(|actor| actor.id == owner.id));
    let at = |victim| (victim, Targeting { fight }.strikes_of(owner, victim, &answer.strikes, own_weapon));
    if answer.does(&Consequence::StrikeAnother) {
        let is_another_enemy =
            |c: &&Combatant| c.id != target.id && c.side.opposes(owner.side) && c.health.life == Life::Up && !c.hidden;
        let mut blows = fight.mates(target).chain(fight.mates(owner)).filter(is_another_enemy).map(at);
        return blows.find(|(victim, weapons)| all_reach(fight, owner, victim, weapons));
    }
    Some(actor.filter(|actor| actor.id != owner.id).unwrap_or(target)).filter(|victim| !victim.is_dead()).map(at)
}

fn all_reach(fight: &Fight, attacker: &Combatant, victim: &Combatant, weapons: &[&Arc<Action>]) -> bool {
    weapons.iter().all(|weapon| Targeting { fight }.check_reach(attacker, victim, weapon).is_ok())
}
