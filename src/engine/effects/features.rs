//! Using a feature: what it costs, and what it switches on.

use crate::{
    engine::{Engine, Happening, Targeting},
    model::{
        Action, ActiveCondition, Cause, Combatant, CombatantId, Concentration, Counter, EffectOrigin, EventKind,
        FeatureId, InForce, Obstacle, Refusal, Timer, bounded,
        effect::{Cost, Effect, FeatureUse, Occurrence, Property, Refill, Rule, RuleKind, Spends, Variable},
    },
};

impl Combatant {
    /// One of its features, if it can be paid for and would do something.
    pub fn usable_feature(&self, usage: FeatureUse) -> Result<InForce<'_>, Refusal> {
        let name = || self.name.clone();
        let feature =
            self.feature(usage.id).ok_or_else(|| Refusal::NoSuchFeature(name(), usage.id.name().to_owned()))?;
        let (effect, title) = (feature.effect, || feature.title().to_owned());
        if !effect.requires.hold_for(self) {
            return Err(Refusal::FeatureNeeds(name(), title(), effect.requires.to_string()));
        }
        self.check_uses(feature.counter(), effect.spends.as_ref(), usage.points.unwrap_or(1))?;
        if effect.recharge.is_some() && self.spent.actions.contains(&*effect.name) {
            return Err(Refusal::Obstacle(Obstacle::NotRecharged(name(), title())));
        }
        let paid_by = self.pays_for_spell(effect).map(|free| self.usable_feature(free.into())).transpose()?;
        let has_a_price = effect.uses.is_some() || effect.spends.is_some() || effect.costs_slot;
        match effect.active_condition() {
            _ if effect.costs_slot && paid_by.is_none() && self.slot_for(effect, usage).is_none() => {
                Err(Refusal::NoSlotFor(name(), title()))
            }
            _ if effect.spell
                && let Some(cause) = self.cause_of(Property::CantCast) =>
            {
                Err(Refusal::Obstacle(Obstacle::Stopped { who: name(), action: title(), by: cause.label().to_owned() }))
            }
            Some(given) if self.has(given) && has_a_price && !effect.toggle => {
                Err(Refusal::AlreadyHas(name(), given.clone()))
            }
            _ => Ok(feature),
        }
    }

    /// Whether a thing's own uses, and those that it draws on, cover using it so many times over.
    pub(crate) fn check_uses(&self, own: Option<Counter>, spends: Option<&Spends>, times: u8) -> Result<(), Refusal> {
        let pool = spends.map(|spends| match self.counter(spends.of.id) {
            Some(pool) => Ok((pool, u32::from(spends.count) * u32::from(times))),
            None => Err(Refusal::NoSuchFeature(self.name.clone(), spends.of.to_string())),
        });
        let own = own.map(|own| (own, if spends.is_some() { 1 } else { times.into() }));
        match own.into_iter().chain(pool.transpose()?).find(|(counter, needed)| counter.left < *needed) {
            None => Ok(()),
            Some((Counter { left: 0, id, name, refill, .. }, _)) => {
                let refill = if self.regains_on_a_short_rest(id) { Refill::ShortRest } else { refill };
                Err(Refusal::Obstacle(Obstacle::NoUsesLeft(self.name.clone(), name.to_owned(), refill)))
            }
            Some((counter, _)) => Err(Refusal::TooFewUses(self.name.clone(), counter.name.to_owned(), counter.left)),
        }
    }

    fn regains_on_a_short_rest(&self, counter: FeatureId) -> bool {
        let rules = self.feature(counter).into_iter().flat_map(|it| it.effect.rules.iter());
        let mut effects = rules
            .filter(|rule| matches!(rule.kind, RuleKind::Trigger(Occurrence::ShortRest, _)))
            .flat_map(Rule::trigger_effects);
        effects.any(|effect| effect.regains(counter))
    }

    /// The feature that stands in for the slot of a spell that answers a roll.
    pub(super) fn pays_for_spell(&self, effect: &Effect) -> Option<FeatureId> {
        effect
            .spell
            .then(|| self.free_cast(&effect.name))
            .flatten()
            .map(|free| free.id())
            .filter(|id| *id != effect.name.id)
    }

    /// The slot that a use would take: the one named, or else the lowest that is left and high enough.
    pub fn slot_for(&self, effect: &Effect, usage: FeatureUse) -> Option<u8> {
        (effect.slot.unwrap_or(1).max(1)..=9)
            .filter(|level| usage.slot.is_none_or(|named| named == *level))
            .find(|level| self.has_slot(*level))
    }

    /// The same use with its slot and its points settled.
    pub fn settled_use(&self, effect: &Effect, usage: FeatureUse) -> FeatureUse {
        let slot = if effect.costs_slot {
            self.slot_for(effect, usage).or(effect.slot).or(Some(1))
        } else {
            usage.slot.or(effect.slot)
        };
        FeatureUse { slot, points: usage.points.or(effect.points.then_some(1)), ..usage }
    }

    /// The feature that casts a spell for no slot. One that is used up counts only if there are no slots to fall back
    /// on.
    pub fn free_cast(&self, spell: &str) -> Option<InForce<'_>> {
        let casting = || {
            self.own_features()
                .filter(|it| it.effect.spends.is_none() && it.effect.casts.iter().any(|own| own == spell))
        };
        casting()
            .find(|it| self.usable_feature(it.id().into()).is_ok())
            .or_else(|| casting().next().filter(|_| self.slots().is_none()))
    }

    /// Whether these are uses that it spends after others' turns, which take no part of its own.
    pub fn is_out_of_turn(&self, spends: Option<&Spends>) -> bool {
        spends
            .and_then(|spends| self.feature(spends.of.id))
            .is_some_and(|pool| pool.effect.has(Property::SpentAfterOthersTurns))
    }
}

impl Targeting<'_> {
    /// Whether using a feature would spend it for nothing, as when it gives back slots and none is spent.
    pub fn is_wasted(self, feature: InForce, usage: FeatureUse) -> bool {
        let (effect, usage) = (feature.effect, feature.owner.settled_use(feature.effect, usage));
        let happening =
            Happening { actor: Some(feature.owner.id), slot: usage.slot, points: usage.points, ..Happening::default() };
        effect.active_condition().is_none()
            && effect.rules.topics().meets(Occurrence::Used.into())
            && happening.context(self.fight).firing(feature, Occurrence::Used).is_none()
    }
}

impl Engine {
    /// Pays for a feature, switches it on, and fires what using it does.
    pub(crate) fn use_feature(&mut self, id: CombatantId, usage: FeatureUse) -> Result<(), Refusal> {
        let owner = self.fight.get(id)?;
        let feature = owner
            .feature(usage.id)
            .ok_or_else(|| Refusal::NoSuchFeature(owner.name.clone(), usage.id.name().to_owned()))?;
        if let Some(given) =
            feature.effect.active_condition().filter(|it| feature.effect.toggle && owner.has(it)).cloned()
        {
            self.end_conditions(id, |active| active.condition == given);
            return Ok(());
        }
        let usage = owner.settled_use(feature.effect, usage);
        // A copy, so that the feature stays in view while its owner changes.
        let owner = owner.clone();
        let Some(feature) = owner.feature(usage.id) else { return Ok(()) };
        let (effect, lent_by) = (
            feature.effect,
            matches!(feature.origin, EffectOrigin::Condition(_)).then(|| feature.condition().cloned()).flatten(),
        );
        let paid_by = owner.pays_for_spell(effect);
        let costs_slot = effect.costs_slot && paid_by.is_none();
        let is_last = feature.counter().map_or(effect.offered, |own| own.left <= 1 && own.refill > Refill::Round);
        if !effect.offered {
            self.concentrate_on(id, effect)?;
        }
        let happening = Happening { actor: Some(id), slot: usage.slot, points: usage.points, ..Happening::default() };
        let firing = self
            .fight
            .get(id)?
            .feature(usage.id)
            .and_then(|it| happening.context(&self.fight).firing(it, Occurrence::Used));

        usage.slot.filter(|_| costs_slot).map_or(Ok(()), |level| self.spend_slot(id, level))?;
        self.spend_uses(id, usage.id, usage.points.unwrap_or(1))?;
        paid_by.map_or(Ok(()), |free| self.spend_uses(id, free, 1))?;
        self.note_cost(id, effect.cost)?;
        if effect.recharge.is_some() {
            self.fight.get_mut(id)?.spent.actions.insert(effect.name.to_string());
        }
        if let Some(given) = effect.active_condition() {
            let timer = effect
                .until
                .map(|until| self.fight.timer_until(until, id, id))
                .or(effect.rounds.map(|rounds| Timer::rounds(id, rounds)));
            let held = self.fight.get(id)?.concentration.as_ref().filter(|_| effect.concentration);
            let cause = held.map_or(Cause::Direct, |held| Cause::Concentration(held.cast));
            let amount = feature.figure(Variable::Given, usage.into());
            self.give_condition(id, ActiveCondition { timer, amount, ..ActiveCondition::new(given.clone(), cause) })?;
        }
        self.perform(Vec::from_iter(firing), &happening)?;
        if let Some(lender) = lent_by.filter(|_| is_last) {
            self.end_conditions(id, |active| active.is(&lender));
        }
        Ok(())
    }

    /// Starts to concentrate on a feature, if it needs that.
    pub(in crate::engine) fn concentrate_on(&mut self, id: CombatantId, effect: &Effect) -> Result<(), Refusal> {
        if effect.concentration {
            self.end_concentration(id);
            let (cast, name) = (self.fight.next_id(), effect.name.clone());
            self.tell(id, EventKind::Concentrates(name.to_string()));
            let timer = effect.rounds.map(|rounds| Timer::rounds(id, rounds));
            self.fight.get_mut(id)?.concentration = Some(Concentration { cast, name, slot: None, timer });
            self.settle();
        }
        Ok(())
    }

    /// Takes what using a feature so many times over costs: its own uses, and those that it draws on.
    pub(in crate::engine) fn spend_uses(
        &mut self,
        id: CombatantId,
        feature: FeatureId,
        times: u8,
    ) -> Result<(), Refusal> {
        let owner = self.fight.get(id)?;
        let spends = owner.feature(feature).and_then(|it| it.effect.spends.clone());
        self.count_down(id, feature, if spends.is_some() { 1 } else { times.into() })?;
        spends.map_or(Ok(()), |spends| self.count_down(id, spends.of.id, u32::from(spends.count) * u32::from(times)))
    }

    pub(in crate::engine) fn count_down(
        &mut self,
        id: CombatantId,
        counter: FeatureId,
        uses: u32,
    ) -> Result<(), Refusal> {
        let Some(Counter { left: left @ 1.., .. }) = self.fight.get(id)?.counter(counter) else { return Ok(()) };
        self.set_uses(id, counter, left.saturating_sub(uses))
    }

    pub(in crate::engine) fn regain_uses(
        &mut self,
        id: CombatantId,
        counter: FeatureId,
        uses: u32,
    ) -> Result<(), Refusal> {
        match self.fight.get(id)?.counter(counter) {
            Some(Counter { left, most, .. }) if left < most && uses > 0 => {
                self.set_uses(id, counter, most.min(left + uses))
            }
            _ => Ok(()),
        }
    }

    pub(in crate::engine) fn set_uses(
        &mut self,
        id: CombatantId,
        counter: FeatureId,
        left: u32,
    ) -> Result<(), Refusal> {
        let owner = self.fight.get(id)?;
        let found = owner
            .counter(counter)
            .ok_or_else(|| Refusal::NoSuchFeature(owner.name.clone(), counter.name().to_owned()))?;
        bounded("The uses left", Some(left), 0, found.most.into())?;
        let more_spent = (found.most - left) as i32 - i32::from(owner.spent.of(counter));
        let told = (found.refill != Refill::Turn && self.events.keeps())
            .then(|| EventKind::UsesLeft { feature: found.name.to_owned(), left });
        self.fight.get_mut(id)?.spent.add_uses(counter, more_spent);
        told.into_iter().for_each(|what| self.tell(id, what));
        Ok(())
    }

    /// Gives back spent slots whose levels add up to no more than `worth`, the highest first, and none above the fifth.
    pub(in crate::engine) fn regain_slots(&mut self, id: CombatantId, mut worth: u32) -> Result<(), Refusal> {
        let owner = self.fight.get_mut(id)?;
        let before = owner.spent.slots;
        for (level, spent) in (1..6).zip(&mut owner.spent.slots).rev() {
            let back = (worth / level).min((*spent).into());
            (*spent, worth) = (*spent - back as u8, worth - back * level);
        }
        if owner.spent.slots == before { Ok(()) } else { self.tell_slots(id) }
    }

    pub(in crate::engine) fn set_slots(&mut self, id: CombatantId, level: u8, left: u32) -> Result<(), Refusal> {
        let owner = self.fight.get_mut(id)?;
        let given = owner.sheet.traits.slots().and_then(|slots| slots.get(usize::from(level).checked_sub(1)?).copied());
        let most = given.ok_or_else(|| Refusal::NoSlotsOfLevel(owner.name.clone(), level))?;
        bounded("The slots left", Some(left), 0, most.into())?;
        owner.spent.slots[usize::from(level) - 1] = most - left as u8;
        self.tell_slots(id)
    }

    pub(in crate::engine) fn tell_slots(&mut self, id: CombatantId) -> Result<(), Refusal> {
        self.fight.get(id)?.slots().into_iter().for_each(|left| self.tell(id, EventKind::Slots(left)));
        Ok(())
    }

    /// Shows a part of someone's turn as used.
    pub(in crate::engine) fn note_cost(&mut self, id: CombatantId, cost: Option<Cost>) -> Result<(), Refusal> {
        if let Some(cost) = cost.filter(|_| self.fight.has_turns()) {
            self.fight.turn_mut(id)?.take(cost);
        }
        Ok(())
    }

    /// What an action costs beyond a slot: its recharge, its uses, and the feature that it comes from.
    pub(in crate::engine) fn pay_for(&mut self, id: CombatantId, action: &Action) -> Result<(), Refusal> {
        if action.recharge.is_some() {
            self.fight.get_mut(id)?.spent.actions.insert(action.recharge_name().clone());
        }
        if action.uses.is_some() {
            self.count_down(id, FeatureId::of(&action.name), 1)?;
        }
        action.spends.iter().try_for_each(|spends| self.count_down(id, spends.of.id, spends.count.into()))?;
        if let Some(mastery) = action.special.as_ref().filter(|_| action.joins_attack_action()) {
            self.count_down(id, mastery.name.id, 1)?;
        }
        action.feature.map_or(Ok(()), |usage| self.use_feature(id, usage))
    }

    /// Gives back whatever can be used once a turn.
    pub(in crate::engine) fn refill_turn_uses(&mut self) {
        // The last turn ended where this one began.
        let ended_after = self.fight.scene.order.now().map(|turn| turn.began_after);
        for spender in self.fight.each_mut(|c| c.awaits(Refill::Turn)) {
            match ended_after {
                Some(ended_after) => spender.leave_turn(ended_after),
                None => spender.refill(Refill::Turn),
            }
        }
    }
}
