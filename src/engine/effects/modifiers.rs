//! Which modifiers apply to a roll. Rolls, odds and cards all ask here, so they can't disagree.

use crate::{
    dice::DamageType,
    engine::{Advantage, RollAnswer},
    lists::Lean,
    model::{
        Action, Combatant, Condition, FeatureId, Fight, InForce, RollValues,
        effect::{BonusType, Filter, Modifier, Quantity, Scope, Topics, Value},
    },
};

/// All that a rule's filters may ask about one roll.
#[derive(Clone, Copy)]
pub struct RollContext<'a> {
    pub fight: &'a Fight,
    pub action: Option<&'a Action>,
    pub actor: Option<&'a Combatant>,
    pub target: Option<&'a Combatant>,
    pub slot: Option<u8>,
    pub points: Option<u8>,
    pub magical: bool,
    pub adjacent: bool,
    pub advantage: Advantage,
    pub critical: bool,
    pub proficient: bool,
    pub opportunity: bool,
    pub damage: Option<u32>,
    pub damage_types: &'a [DamageType],
    pub damage_parts: &'a [(Option<DamageType>, u32)],
    /// The condition that a later save is against.
    pub against: Option<&'a Condition>,
    /// Features that count although they are used up.
    pub despite_uses: &'a [FeatureId],
    /// The features that have been used on this roll alone.
    pub answers: &'a [RollAnswer],
}

type Wanted<'w> = dyn Fn(&Modifier) -> bool + 'w;

/// A modifier that holds, and where it comes from.
#[derive(Clone, Copy)]
pub struct Applied<'a> {
    pub from: InForce<'a>,
    pub modifier: &'a Modifier,
    pub bonus: Option<BonusType>,
    value: Option<Value>,
}

impl<'a> RollContext<'a> {
    /// For a roll that answers no action.
    #[inline]
    pub fn plain(fight: &'a Fight) -> RollContext<'a> {
        RollContext {
            fight,
            action: None,
            actor: None,
            target: None,
            slot: None,
            points: None,
            magical: false,
            adjacent: false,
            advantage: Advantage::default(),
            critical: false,
            proficient: false,
            opportunity: false,
            damage: None,
            damage_types: &[],
            damage_parts: &[],
            against: None,
            despite_uses: &[],
            answers: &[],
        }
    }

    pub fn figures(&self) -> RollValues<'a> {
        RollValues {
            action: self.action,
            slot: self.slot,
            points: self.points,
            damage: self.damage,
            damage_parts: self.damage_parts,
        }
    }

    /// A combatant's modifiers to any of these quantities.
    #[inline(always)]
    pub fn modifiers(&self, bearer: &'a Combatant, quantities: &[Quantity]) -> Vec<Applied<'a>> {
        self.modifiers_about(bearer, quantities.iter().copied().collect(), |modifier| modifier.is_to(quantities))
    }

    /// Its own modifiers, its action's, and those that its allies lend it.
    pub fn modifiers_where(&self, bearer: &'a Combatant, wanted: impl Fn(&Modifier) -> bool) -> Vec<Applied<'a>> {
        self.modifiers_about(bearer, Topics::MODIFIERS, wanted)
    }

    /// The same, and quicker. `topics` must take in all that are wanted.
    #[inline(always)]
    pub fn modifiers_about(
        &self,
        bearer: &'a Combatant,
        topics: Topics,
        wanted: impl Fn(&Modifier) -> bool,
    ) -> Vec<Applied<'a>> {
        debug_assert!(
            topics == Topics::MODIFIERS
                || bearer
                    .in_force()
                    .flat_map(|it| it.effect.modifiers())
                    .all(|it| !wanted(it) || topics.meets(it.into()))
        );
        if self.may_find(bearer, topics) { self.look_for(bearer, topics, &wanted) } else { Vec::new() }
    }

    /// False if no modifier about any of some topics can hold for a combatant.
    pub fn may_find(&self, bearer: &Combatant, topics: Topics) -> bool {
        bearer.may_have(topics)
            || self.action.and_then(|it| it.special.as_ref()).is_some_and(|it| it.rules.topics().meets(topics))
            || self.fight.may_have(Topics::SHARED) && self.fight.may_have(topics)
    }

    fn look_for(&self, bearer: &'a Combatant, topics: Topics, wanted: &Wanted) -> Vec<Applied<'a>> {
        // A hidden ally's aura would be named on the card.
        let lends = |c: &&Combatant| {
            c.side == bearer.side && c.id != bearer.id && c.may_have(Topics::SHARED) && (!c.hidden || bearer.hidden)
        };
        let mut found = self.modifiers_among(bearer, self.effects_of(bearer, topics), wanted);
        if self.fight.may_have(Topics::SHARED) {
            for from in self.fight.living().filter(lends).flat_map(|ally| ally.in_force_about(Topics::SHARED)) {
                self.gather(bearer, from, wanted, &mut found);
            }
        }
        found
    }

    /// The same, from some effects alone.
    pub(super) fn modifiers_among(
        &self,
        bearer: &'a Combatant,
        effects: impl Iterator<Item = InForce<'a>>,
        wanted: &Wanted,
    ) -> Vec<Applied<'a>> {
        let mut found = Vec::new();
        effects.for_each(|from| self.gather(bearer, from, wanted, &mut found));
        found
    }

    /// The same, from the answers to this roll alone.
    #[inline]
    pub fn answered(&self, bearer: &'a Combatant, wanted: impl Fn(&Modifier) -> bool) -> Vec<Applied<'a>> {
        if self.answers.is_empty() { Vec::new() } else { self.modifiers_among(bearer, self.answer_effects(), &wanted) }
    }

    /// Both of those, for what is worked out anew each time that a result is.
    #[inline(always)]
    pub fn modifiers_and_answers(
        &self,
        bearer: &'a Combatant,
        topics: Topics,
        wanted: impl Fn(&Modifier) -> bool,
    ) -> Vec<Applied<'a>> {
        let mut found = self.modifiers_about(bearer, topics, &wanted);
        if !self.answers.is_empty() {
            found.append(&mut self.answered(bearer, wanted));
        }
        found
    }

    /// What a combatant has in force, with the special of the action that it is using.
    pub(super) fn effects_of(
        &self,
        owner: &'a Combatant,
        topics: Topics,
    ) -> impl Iterator<Item = InForce<'a>> + use<'a> {
        let used = self.action.filter(|_| self.actor.is_some_and(|actor| actor.id == owner.id));
        owner
            .in_force_about(topics)
            .chain(used.and_then(|action| owner.special_of(action)).filter(|it| !it.effect.offered))
            .stepwise()
    }

    pub(super) fn answer_effects(&self) -> impl Iterator<Item = InForce<'a>> + use<'a> {
        let fight = self.fight;
        self.answers.iter().filter_map(move |answer| Some(fight.find(answer.by)?.with_feature(&answer.effect)))
    }

    /// The same effect never stacks with itself, nor a bonus with another of its type: only the best counts.
    fn gather(&self, bearer: &'a Combatant, from: InForce<'a>, wanted: &Wanted, found: &mut Vec<Applied<'a>>) {
        for rule in from.effect.rules.iter() {
            let holds = |modifier: &&Modifier| {
                wanted(modifier)
                    && reaches(rule.scope, from.owner, bearer)
                    && self.allows(bearer, from, &rule.filters)
                    && self.is_left(from)
            };
            let Some(modifier) = rule.modifier().filter(holds) else { continue };
            let new = Applied {
                from,
                modifier,
                bonus: rule.bonus,
                value: modifier.amount().map(|amount| from.value_in(amount, self.figures())),
            };
            match found.iter_mut().find(|old| old.is_like(&new)) {
                Some(old) if old.number().abs() < new.number().abs() => *old = new,
                Some(_) => {}
                None => found.push(new),
            }
        }
    }

    pub(super) fn is_left(&self, from: InForce) -> bool {
        !from.effect.pays_as_it_goes() || !from.is_used_up() || self.despite_uses.contains(&from.id())
    }
}

/// Whether a rule of `owner`'s holds for `bearer`.
pub(super) fn reaches(scope: Scope, owner: &Combatant, bearer: &Combatant) -> bool {
    match scope {
        _ if owner.id == bearer.id => true,
        Scope::Own => false,
        Scope::Aura => owner.side == bearer.side && owner.shares_a_group_with(bearer),
        Scope::Allies => owner.side == bearer.side,
    }
}

impl Applied<'_> {
    /// Its name beside a roll.
    pub fn label(&self) -> String {
        self.from.label().to_lowercase()
    }

    pub fn value(&self) -> Option<Value> {
        self.value
    }

    /// What it adds, for games that add no dice.
    pub fn number(&self) -> i32 {
        self.value.map_or(0, Value::number)
    }

    /// The feature that it takes a use of, when it changes something for `user`.
    pub fn spends(&self, user: &Combatant) -> Option<FeatureId> {
        (self.from.owner.id == user.id && self.from.effect.pays_as_it_goes()).then(|| self.from.id())
    }

    fn is_like(&self, other: &Applied) -> bool {
        let sort =
            |it: &Applied| (it.modifier.quantity(), std::mem::discriminant(it.modifier), it.modifier.damage_type());
        let is_plain = |it: &Applied| !matches!(it.modifier, Modifier::Dice(..)) && !it.is_for_criticals();
        if self.bonus == other.bonus && self.bonus.is_some_and(|bonus| bonus != BonusType::Dodge) {
            let is_a_save = |it: &Applied| matches!(it.modifier.quantity(), Some(Quantity::Saves | Quantity::Save(_)));
            return sort(self) == sort(other) || is_a_save(self) && is_a_save(other);
        }
        self.from.label() == other.from.label()
            && self.bonus == other.bonus
            && sort(self) == sort(other)
            && (is_plain(self) && is_plain(other) || self.modifier == other.modifier)
    }

    /// Whether its rule asks about a critical hit.
    pub fn is_for_criticals(&self) -> bool {
        let own = self
            .from
            .effect
            .rules
            .iter()
            .find(|rule| rule.modifier().is_some_and(|it| std::ptr::eq(it, self.modifier)));
        own.is_some_and(|rule| rule.filters.iter().any(|filter| *filter == Filter::Critical))
    }
}
