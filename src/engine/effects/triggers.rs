//! Finding the triggers that a moment sets off.

use crate::{
    dice::DamageType,
    engine::{Adjustments, Advantage, Engine, RollContext},
    lists::Lean,
    model::{
        Action, ActiveCondition, CastId, Combatant, CombatantId, FeatureId, Fight, InForce, Refusal, Viewer,
        effect::{Amount, Consequence, Occurrence, RuleKind, Value, Variable, Whom},
    },
};

/// What has just happened, for triggers to ask about.
#[derive(Clone, Copy, Default)]
pub struct Happening<'a> {
    pub action: Option<&'a Action>,
    pub actor: Option<CombatantId>,
    pub target: Option<CombatantId>,
    pub slot: Option<u8>,
    pub points: Option<u8>,
    pub magical: bool,
    pub adjacent: bool,
    pub advantage: Advantage,
    pub critical: bool,
    pub damage: Option<u32>,
    pub damage_types: &'a [DamageType],
    pub damage_parts: &'a [(Option<DamageType>, u32)],
    /// Those of the result that it is part of.
    pub adjustments: Option<&'a Adjustments>,
}

/// A trigger whose filters have been judged, with all that it needs to act.
#[derive(Debug, Clone)]
pub(crate) struct Firing {
    pub owner: CombatantId,
    pub occurrence: Occurrence,
    pub label: String,
    pub effects: Vec<(Consequence, Vec<CombatantId>)>,
    pub action: Option<Box<Action>>,
    /// The N and the DC of any condition that it gives.
    pub amount: Option<Value>,
    pub dc: i32,
    /// The condition that it comes from.
    pub condition: Option<ActiveCondition>,
    /// Its owner's concentration, if that is on this effect.
    pub held_by: Option<CastId>,
    pub spends: Option<FeatureId>,
}

impl<'a> Happening<'a> {
    /// Whether its action or its answers have rules of their own, which nobody's topics tell of.
    #[inline]
    pub(crate) fn brings_rules(&self) -> bool {
        self.action.is_some_and(|it| it.special.is_some()) || self.adjustments.is_some_and(|it| !it.answers.is_empty())
    }

    pub(crate) fn context(&self, fight: &'a Fight) -> RollContext<'a> {
        let Happening {
            action,
            slot,
            points,
            magical,
            adjacent,
            advantage,
            critical,
            damage,
            damage_types,
            damage_parts,
            ..
        } = *self;
        RollContext {
            action,
            slot,
            points,
            magical,
            adjacent,
            advantage,
            critical,
            damage,
            damage_types,
            damage_parts,
            actor: self.actor.and_then(|id| fight.find(id)),
            target: self.target.and_then(|id| fight.find(id)),
            opportunity: self.adjustments.is_some_and(|it| it.opportunity),
            answers: self.adjustments.map_or(&[], |it| &it.answers),
            ..RollContext::plain(fight)
        }
    }
}

impl Engine {
    #[inline]
    pub(in crate::engine) fn fire_triggers(
        &mut self,
        id: CombatantId,
        occurrence: Occurrence,
        happening: &Happening,
    ) -> Result<(), Refusal> {
        let firings = self.firings(id, occurrence, happening, |_| true);
        if firings.is_empty() { Ok(()) } else { self.perform(firings, happening) }
    }

    /// Every filter is judged before anything fires, so the order of the rules never matters.
    #[inline]
    pub(in crate::engine) fn firings(
        &self,
        id: CombatantId,
        occurrence: Occurrence,
        happening: &Happening,
        wanted: impl Fn(&InForce) -> bool,
    ) -> Vec<Firing> {
        let outlives = matches!(occurrence, Occurrence::Drops | Occurrence::IsHit);
        let Some(owner) = self.fight.find(id).filter(|owner| outlives || !owner.is_dead()) else { return Vec::new() };
        match happening.brings_rules() || owner.may_have(occurrence.into()) {
            true => self.judge_triggers(owner, occurrence, happening, &wanted),
            false => Vec::new(),
        }
    }

    fn judge_triggers(
        &self,
        owner: &Combatant,
        occurrence: Occurrence,
        happening: &Happening,
        wanted: &dyn Fn(&InForce) -> bool,
    ) -> Vec<Firing> {
        let context = happening.context(&self.fight);
        let effects = context
            .effects_of(owner, occurrence.into())
            .chain(context.answer_effects().filter(|it| it.owner.id == owner.id));
        effects.filter(wanted).filter_map(|from| context.firing(from, occurrence)).gather()
    }
}

impl RollContext<'_> {
    /// What one effect does at a moment, if anything.
    pub(super) fn firing(&self, from: InForce, occurrence: Occurrence) -> Option<Firing> {
        let rules = || {
            from.effect.rules.iter().filter(|rule| matches!(rule.kind, RuleKind::Trigger(on, _) if on == occurrence))
        };
        rules().next()?;
        let (owner, figures) = (from.owner, self.figures());
        let mut effects = Vec::new();
        let regains_itself = |what: &Consequence| matches!(what, Consequence::Regain(_, of) if of.id == from.id());
        for (rule, effect) in rules().flat_map(|rule| rule.trigger_effects().iter().map(move |effect| (rule, effect))) {
            let is_allowed = |whom: &&Combatant| match effect.on.is_a_group() {
                true => {
                    RollContext { actor: Some(owner), target: Some(whom), ..*self }.allows(owner, from, &rule.filters)
                }
                false => self.allows(owner, from, &rule.filters),
            };
            let whom: Vec<CombatantId> =
                self.whom(effect.on, from).into_iter().filter(is_allowed).map(|c| c.id).gather();
            let mut what = effect.what.clone();
            what.amount_mut().into_iter().for_each(|amount| *amount = from.value_in(amount, figures).into());
            let heals_the_unhurt = occurrence == Occurrence::Used
                && effect.is_on_owner()
                && matches!(what, Consequence::Heal(_))
                && !owner.is_wounded();
            let is_idle = heals_the_unhurt || !regains_itself(&what) && owner.has_nothing_to_regain(&what);
            effects.extend((!whom.is_empty() && !is_idle).then_some((what, whom)));
        }
        let is_free = effects.iter().all(|(what, _)| *what == Consequence::End || regains_itself(what));
        if effects.is_empty() || !is_free && !self.is_left(from) {
            return None;
        }
        let held = owner.concentration.as_ref().filter(|held| from.effect.concentration && held.name.id == from.id());
        Some(Firing {
            owner: owner.id,
            occurrence,
            label: from.label().to_owned(),
            effects,
            action: from.action(figures).ok().flatten().map(Box::new),
            amount: from.figure(Variable::Given, figures),
            dc: from.figure(Variable::Dc, figures).map_or(0, Value::number),
            condition: from.condition().cloned(),
            held_by: held.map(|held| held.cast),
            spends: (from.effect.pays_as_it_goes() && !is_free).then(|| from.id()),
        })
    }

    fn whom<'c>(&'c self, whom: Whom, from: InForce<'c>) -> Vec<&'c Combatant> {
        let (owner, other) = (from.owner, self.other_than(from.owner));
        let near =
            |test: &dyn Fn(&Combatant) -> bool| self.fight.mates(owner).filter(|c| !c.is_dead() && test(c)).gather();
        match whom {
            Whom::Owner => vec![owner],
            Whom::Other => Vec::from_iter(other),
            Whom::Source => Vec::from_iter(from.condition().and_then(|active| self.fight.find(active.source?))),
            Whom::Held => self.fight.living().filter(|held| held.is_held_by(owner.id)).gather(),
            Whom::Holder => self.fight.living().filter(|holder| owner.is_held_by(holder.id)).gather(),
            Whom::Allies => self.fight.seen_by(Viewer::Gm).filter(|c| c.side == owner.side && !c.is_dead()).gather(),
            Whom::OthersNear => near(&|_| true),
            Whom::EnemiesNear => near(&|c| c.side.opposes(owner.side)),
            Whom::AlliesNear => near(&|c| c.side == owner.side),
            Whom::NearOther => {
                other.into_iter().flat_map(|other| self.fight.mates(other)).filter(|c| !c.is_dead()).gather()
            }
        }
    }
}

impl Combatant {
    /// A trigger that would give nothing back must not cost a use.
    fn has_nothing_to_regain(&self, what: &Consequence) -> bool {
        let worth = |amount: &Amount| amount.value(|_| None).most();
        match what {
            Consequence::Regain(_, of) => self.spent.of(of.id) == 0,
            Consequence::RegainUpTo(amount, of) => {
                self.counter(of.id).is_none_or(|it| it.left >= worth(amount).min(it.most))
            }
            Consequence::RegainSlots(amount) => {
                self.spent.slots.iter().take(worth(amount).min(5) as usize).all(|spent| *spent == 0)
            }
            _ => false,
        }
    }
}
