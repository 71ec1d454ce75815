//! The conditions and features that a combatant has right now, and what their amounts come to.

use std::slice;

use super::Combatant;
use crate::{
    dice::{DamageType, DiceError},
    lists::Lean,
    model::{
        Action, ActiveCondition, Condition, Defence, Digest, FeatureId, Guard, Shapes, Sheet,
        effect::{Amount, Damage, Effect, EffectTable, FeatureUse, Property, RuleKind, Topics, Value, Variable},
    },
};

/// A condition or a feature, as one combatant has it.
#[derive(Debug, Clone, Copy)]
pub struct InForce<'a> {
    pub effect: &'a Effect,
    pub owner: &'a Combatant,
    pub origin: EffectOrigin<'a>,
}

#[derive(Debug, Clone, Copy)]
pub enum EffectOrigin<'a> {
    /// With the number that it was given with.
    Feature(Option<u8>),
    Condition(&'a ActiveCondition),
    /// It is part of an action that is being used.
    Action(&'a Action),
}

/// The figures of one roll that an amount may name.
#[derive(Debug, Clone, Copy, Default)]
pub struct RollValues<'a> {
    pub action: Option<&'a Action>,
    pub slot: Option<u8>,
    pub points: Option<u8>,
    pub damage: Option<u32>,
    /// That damage by type, if it was of several.
    pub damage_parts: &'a [(Option<DamageType>, u32)],
}

impl Combatant {
    #[inline]
    pub fn effect_table(&self) -> &'static EffectTable {
        EffectTable::of(self.game)
    }

    /// Its features, then its conditions, but for those that are switched off or that wait to be offered.
    pub fn in_force(&self) -> impl Iterator<Item = InForce<'_>> {
        self.in_force_about(Topics::ALL)
    }

    /// Those of them that have a rule about one of some topics.
    pub fn in_force_about(&self, topics: Topics) -> impl Iterator<Item = InForce<'_>> {
        let digest = self.digest();
        let (written, named) = match topics == Topics::ALL || digest.topics.meets(topics) {
            true => (&self.sheet.features[..], &digest.named[..]),
            false => Default::default(),
        };
        About { owner: self, topics, written: written.iter(), named: named.iter(), conditions: self.conditions.iter() }
    }

    /// False if nothing that it has in force is about any of some topics.
    #[inline]
    pub fn may_have(&self, topics: Topics) -> bool {
        self.topics().meets(topics)
    }

    /// All that it has in force is about.
    #[inline]
    pub fn topics(&self) -> Topics {
        if self.conditions.is_empty() {
            self.digest().topics
        } else {
            self.digest().topics | self.topics_of_conditions()
        }
    }

    #[inline(never)]
    pub(super) fn topics_of_conditions(&self) -> Topics {
        let (table, mut topics) = (self.effect_table(), Topics::default());
        for active in &self.conditions {
            topics = topics | table.topics_of(&active.condition);
        }
        topics
    }

    #[inline]
    pub(super) fn digest(&self) -> &Digest {
        self.sheet.digest(self.game)
    }

    pub fn conditions(&self) -> impl Iterator<Item = InForce<'_>> {
        self.conditions
            .iter()
            .filter_map(|active| {
                let effect = self.effect_table().condition(&active.condition)?;
                Some(InForce { effect, owner: self, origin: EffectOrigin::Condition(active) })
            })
            .stepwise()
    }

    /// Those on its sheet, those that its conditions lend it, and those that come with its spells or to everyone.
    pub fn features(&self) -> impl Iterator<Item = InForce<'_>> {
        let unlisted = self.digest().unlisted.iter();
        let lent = self.conditions().filter(|it| it.effect.is_lent());
        self.own_features().chain(lent).chain(unlisted.map(|effect| self.with_feature(effect))).stepwise()
    }

    /// False if it has nothing to offer on any result.
    pub fn may_offer(&self) -> bool {
        self.digest().has_offers || !self.conditions.is_empty() && self.conditions().any(|it| it.effect.offered)
    }

    /// The first of its [features](Combatant::features) with an id, or else the special of one of its actions.
    pub fn feature(&self, id: FeatureId) -> Option<InForce<'_>> {
        let (digest, is_it) = (self.digest(), |effect: &Effect| effect.name.id == id);
        if let Some(effect) = self.sheet.features.iter().find(|it| is_it(it)) {
            return Some(self.with_feature(effect));
        }
        if let Some(&(effect, number)) = digest.named.iter().find(|(it, _)| is_it(it)) {
            return Some(InForce { effect, owner: self, origin: EffectOrigin::Feature(number) });
        }
        let unlisted = || digest.unlisted.iter().find(|it| is_it(it)).map(|effect| self.with_feature(effect));
        let of_weapon =
            || self.sheet.actions.iter().filter_map(|action| self.special_of(action)).find(|it| is_it(it.effect));
        self.conditions().find(|it| is_it(it.effect) && it.effect.is_lent()).or_else(unlisted).or_else(of_weapon)
    }

    /// Those that its sheet writes out, those of its type, then those that its traits name.
    pub fn own_features(&self) -> impl Iterator<Item = InForce<'_>> {
        let with_number = |&(effect, number)| InForce { effect, owner: self, origin: EffectOrigin::Feature(number) };
        let written = self.sheet.features.iter().map(|effect| self.with_feature(effect));
        written.chain(self.digest().named.iter().map(with_number)).stepwise()
    }

    pub fn with_feature<'a>(&'a self, effect: &'a Effect) -> InForce<'a> {
        InForce { effect, owner: self, origin: EffectOrigin::Feature(None) }
    }

    pub fn special_of<'a>(&'a self, action: &'a Action) -> Option<InForce<'a>> {
        Some(InForce { effect: action.special.as_deref()?, owner: self, origin: EffectOrigin::Action(action) })
    }

    #[inline(always)]
    pub fn is(&self, property: Property) -> bool {
        self.cause_of(property).is_some()
    }

    /// The first effect that gives it a property.
    #[inline(always)]
    pub fn cause_of(&self, property: Property) -> Option<&Effect> {
        if self.may_have(property.into()) { self.first_about(property.into()) } else { None }
    }

    #[inline(never)]
    fn first_about(&self, topics: Topics) -> Option<&Effect> {
        self.in_force_about(topics).map(|it| it.effect).next()
    }

    /// Whatever gives it, and whenever.
    pub fn is_immune_to(&self, condition: &Condition) -> bool {
        let mut rules = self.in_force_about(Topics::DEFENCES).flat_map(|it| it.effect.rules.iter());
        self.sheet.traits.is_proof_against(condition)
            || rules
                .any(|rule| matches!(&rule.kind, RuleKind::Immunity(to) if to == condition) && rule.filters.is_empty())
    }

    /// The defences that bear on one sort of damage, each with the effect that it comes from, if it is not the sheet's.
    pub fn defences(
        &self,
        kind: Option<DamageType>,
        magical: bool,
        spell: bool,
    ) -> impl Iterator<Item = (Defence, Option<&Effect>)> {
        let given = self.in_force_about(Topics::DEFENCES).flat_map(move |InForce { effect, .. }| {
            effect.rules.iter().filter_map(move |rule| match rule.kind {
                RuleKind::Defence(defence) if rule.filters.hold_for(self) => Some((defence, Some(effect))),
                _ => None,
            })
        });
        let all = self.sheet.traits.defences().map(|defence| (defence, None)).chain(given);
        all.filter(move |(defence, _)| defence.covers(kind, magical, spell)).stepwise()
    }

    pub fn absorbs(&self, kind: Option<DamageType>) -> bool {
        self.defences(kind, false, false).any(|(defence, _)| defence.guard == Guard::Absorb)
    }

    /// A figure that follows from its sheet. `class` is that of the feature which asks.
    pub fn figure(&self, variable: Variable, class: Option<&str>) -> Option<Value> {
        let sheet = &self.sheet;
        Some(Value::from(match variable {
            Variable::Level => sheet.level_in(class) as i32,
            Variable::CharacterLevel => sheet.level_in(None) as i32,
            Variable::Prof => sheet.proficiency(),
            Variable::Modifier => sheet.casting_modifier(),
            Variable::Dc => sheet.spell_dc().unwrap_or(Sheet::USUAL_DC),
            Variable::AbilityModifier(ability) => sheet.modifier(ability),
            _ => return None,
        }))
    }
}

/// What is left to look through for [`Combatant::in_force_about`].
struct About<'a> {
    owner: &'a Combatant,
    topics: Topics,
    written: slice::Iter<'a, Effect>,
    named: slice::Iter<'a, (&'static Effect, Option<u8>)>,
    conditions: slice::Iter<'a, ActiveCondition>,
}

impl<'a> Iterator for About<'a> {
    type Item = InForce<'a>;

    fn next(&mut self) -> Option<InForce<'a>> {
        let About { owner, topics, .. } = *self;
        let is_wanted =
            |effect: &Effect| (effect.rules.topics().meets(topics) || topics == Topics::ALL) && !effect.offered;
        let is_on =
            |effect: &Effect| !effect.is_switched() || effect.active_condition().is_some_and(|given| owner.has(given));
        for effect in &mut self.written {
            if is_wanted(effect) && is_on(effect) {
                return Some(owner.with_feature(effect));
            }
        }
        for &(effect, number) in &mut self.named {
            if is_wanted(effect) && is_on(effect) {
                return Some(InForce { effect, owner, origin: EffectOrigin::Feature(number) });
            }
        }
        for active in &mut self.conditions {
            if let Some(effect) = owner.effect_table().condition(&active.condition).filter(|it| is_wanted(it)) {
                return Some(InForce { effect, owner, origin: EffectOrigin::Condition(active) });
            }
        }
        None
    }
}

impl RollValues<'_> {
    pub fn of(&self, variable: Variable, owner: &Combatant) -> Option<Value> {
        let number = |number: Option<u8>| number.map(|number| Value::from(i32::from(number)));
        match variable {
            Variable::Slot => number(self.slot),
            Variable::Points => number(self.points),
            Variable::Damage => self.damage.map(|damage| Value::from(damage as i32)),
            Variable::DamageOf(_) if self.damage_parts.is_empty() => self.of(Variable::Damage, owner),
            Variable::DamageOf(kind) => Some(
                self.damage_parts.iter().find(|(own, _)| *own == Some(kind)).map_or(0, |(_, part)| *part as i32).into(),
            ),
            Variable::Ability => Some(owner.sheet.modifier(self.action?.weapon_ability()?).into()),
            Variable::Die => Some(Value::dice(1, self.action?.damage.as_ref()?.first_die()?.try_into().ok()?)),
            _ => None,
        }
    }
}

impl From<FeatureUse> for RollValues<'_> {
    fn from(FeatureUse { slot, points, .. }: FeatureUse) -> Self {
        RollValues { slot, points, ..RollValues::default() }
    }
}

impl<'a> InForce<'a> {
    pub fn id(&self) -> FeatureId {
        self.effect.name.id
    }

    /// What a card calls it.
    pub fn label(&self) -> &'a str {
        match self.origin {
            EffectOrigin::Action(action) if self.effect.label().is_empty() => &action.name,
            _ => self.effect.label(),
        }
    }

    /// The condition that it is or, for a feature that is switched on, that stands for it.
    pub fn condition(&self) -> Option<&'a ActiveCondition> {
        match self.origin {
            EffectOrigin::Condition(active) => Some(active),
            _ => self.owner.conditions.iter().find(|active| Some(&active.condition) == self.effect.active_condition()),
        }
    }

    /// An amount in one of its rules, for this owner.
    pub fn value(&self, amount: &Amount) -> Value {
        self.value_in(amount, RollValues::default())
    }

    pub fn value_in(&self, amount: &Amount, figures: RollValues) -> Value {
        amount.value(|variable| self.figure(variable, figures))
    }

    pub fn figure(&self, variable: Variable, figures: RollValues) -> Option<Value> {
        let given = match (variable, self.origin) {
            (Variable::Given, EffectOrigin::Feature(number)) => number.map(i32::from),
            (Variable::Given, EffectOrigin::Condition(active)) if active.amount.is_some() => return active.amount,
            (Variable::Dc, EffectOrigin::Condition(active)) => active.dc,
            (Variable::Slot, EffectOrigin::Condition(active)) => active.level.map(i32::from),
            (Variable::Used, _) => Some(self.owner.spent.of(self.id()).into()),
            _ => None,
        };
        let own_amount = || {
            let amount = self.effect.amount.as_ref().filter(|_| variable == Variable::Given)?;
            Some(amount.value(|inner| (inner != Variable::Given).then(|| self.figure(inner, figures)).flatten()))
        };
        let of_owner = || self.owner.figure(variable, self.effect.class.as_deref());
        given.map(Value::from).or_else(own_amount).or_else(|| figures.of(variable, self.owner)).or_else(of_owner)
    }

    /// The effect with every figure that is known put in, so that it stands by itself.
    pub fn filled_in(&self, figures: RollValues) -> Effect {
        let mut effect = self.effect.clone();
        effect.amounts_mut().into_iter().for_each(|amount| amount.fill_in(|variable| self.figure(variable, figures)));
        effect.amount = self.figure(Variable::Given, figures).map(Amount::from);
        effect
    }

    /// Its action, with its owner's numbers.
    pub fn action(&self, figures: RollValues) -> Result<Option<Action>, DiceError> {
        let (effect, Some(listed)) = (self.effect, self.effect.action.as_deref()) else { return Ok(None) };
        let value = |amount: &Amount| self.value_in(amount, figures);
        let dice = |amount: &Amount| value(amount).expr();
        let typed = |Damage(amount, kind): &Damage| {
            dice(amount).map(|dice| kind.map_or(dice.clone(), |kind| dice.or_type(kind)))
        };
        let of_cause = if let EffectOrigin::Condition(active) = self.origin { active.dc } else { None };
        let amount = listed.amount.as_deref().map(value).or_else(|| self.figure(Variable::Given, figures));
        Ok(Some(Action {
            name: if listed.name.is_empty() { self.title().to_owned() } else { listed.name.clone() },
            damage: effect.damage.as_ref().map(typed).transpose()?.or_else(|| listed.damage.clone()),
            heal: effect.heal.as_ref().map(dice).transpose()?.or_else(|| listed.heal.clone()),
            temp: effect.temp.as_ref().map(dice).transpose()?.or_else(|| listed.temp.clone()),
            dc: effect.dc.as_ref().map(|dc| value(dc).number()).or(listed.dc).or(of_cause),
            to_hit: effect.to_hit.as_ref().map(|bonus| value(bonus).number()).or(listed.to_hit),
            amount: amount.map(Amount::from).map(Box::new),
            cost: effect.cost.or(listed.cost),
            recharge: listed.recharge.filter(|_| effect.recharge.is_none()),
            gm: listed.gm.clone().or_else(|| effect.manual.clone()),
            form: listed.form.clone().map(|form| {
                Box::new(Shapes { level: Some(self.owner.sheet.level_in(effect.class.as_deref())), ..*form })
            }),
            ..listed.clone()
        }))
    }

    /// Its own name, or else that of the action that it is part of.
    pub fn title(&self) -> &'a str {
        if self.effect.name.is_empty() { self.label() } else { &self.effect.name }
    }
}
