//! Giving and ending conditions, and what hangs on them.

use itertools::Itertools;

use crate::{
    engine::{Applied, D20Roll, Engine, Happening, RollContext},
    lists::Lean,
    model::{
        ActiveCondition, CastId, Cause, Combatant, CombatantId, Concentration, Condition, EventKind, InForce, Refusal,
        RollPurpose, Save, Test,
        effect::{Cost, Occurrence, Property, Quantity, RuleKind, Topics},
    },
};

impl Engine {
    /// Gives a condition, unless the target is immune to it. It replaces the same condition from the same source.
    pub(in crate::engine) fn give_condition(
        &mut self,
        id: CombatantId,
        mut active: ActiveCondition,
    ) -> Result<(), Refusal> {
        let (condition, effect) = (active.condition.clone(), self.effect_table().condition(&active.condition));
        if self.is_proof_against(self.fight.get(id)?, &active) {
            self.reveal_immunity(id, &condition);
            self.tell(id, EventKind::Unaffected(condition));
            return Ok(());
        }
        let target = self.fight.get_mut(id)?;
        if effect.is_some_and(|effect| effect.stacks) {
            let levels =
                target.conditions.extract_if(.., |own| own.condition == condition).map(|own| own.level_of_stack());
            active = ActiveCondition {
                amount: Some((levels.sum::<i32>() + active.level_of_stack()).into()),
                ..ActiveCondition::new(condition.clone(), Cause::Direct)
            };
        }
        if let Some(counted) = effect.filter(|effect| effect.uses.is_some()) {
            target.spent.uses.remove(&counted.name.id);
        }
        let is_renewed = |own: &ActiveCondition| {
            own.condition == condition
                && own.source == active.source
                && own.cause != Cause::Wounds
                && active.cause != Cause::Direct
        };
        target
            .conditions
            .retain(|own| !(own.is(&active) || is_renewed(own) && own.cause != Cause::Direct && own.slot.is_none()));
        target.conditions.push(active);
        self.tell(id, EventKind::Gained(condition));
        Ok(())
    }

    pub(in crate::engine) fn reveal_immunity(&mut self, id: CombatantId, condition: &Condition) {
        if let Some(proof) = self.fight.get_mut_if(id, |c| !c.history.conditions_met.contains(condition)) {
            proof.history.conditions_met.push(condition.clone());
        }
    }

    /// By its own immunities, or by an ally's aura.
    pub(in crate::engine) fn is_proof_against(&self, target: &Combatant, given: &ActiveCondition) -> bool {
        let actor = given.source.and_then(|id| self.fight.find(id));
        let context = RollContext {
            actor,
            target: Some(target),
            magical: given.level.is_some(),
            ..RollContext::plain(&self.fight)
        };
        let shelters = |from: InForce| {
            let mut immunities = from
                .effect
                .rules
                .iter()
                .filter(|rule| matches!(&rule.kind, RuleKind::Immunity(to) if *to == given.condition));
            immunities.any(|rule| {
                super::modifiers::reaches(rule.scope, from.owner, target) && context.allows(target, from, &rule.filters)
            })
        };
        let allies = self.fight.all().filter(|c| c.side == target.side && c.may_have(Topics::DEFENCES));
        target.sheet.traits.is_proof_against(&given.condition)
            || allies.flat_map(|c| c.in_force_about(Topics::DEFENCES)).any(shelters)
    }

    /// Ends the conditions that pass a test, and returns whether there were any.
    #[inline]
    pub(crate) fn end_conditions(&mut self, id: CombatantId, ends: impl Fn(&ActiveCondition) -> bool) -> bool {
        self.fight.find(id).is_some_and(|c| c.conditions.iter().any(&ends)) && self.end_found_conditions(id, &ends)
    }

    fn end_found_conditions(&mut self, id: CombatantId, ends: &dyn Fn(&ActiveCondition) -> bool) -> bool {
        // It has not ended while another casting keeps it up.
        let is_over = |it: &InForce| {
            it.condition().is_some_and(|own| {
                it.owner.conditions.iter().all(|other| other.condition != own.condition || ends(other))
            })
        };
        let last_words = self.firings(id, Occurrence::Ends, &Happening::default(), is_over);
        self.waiting.extend(last_words);
        let Ok(bearer) = self.fight.get_mut(id) else { return false };
        let ended: Vec<ActiveCondition> = bearer.conditions.extract_if(.., |active| ends(active)).gather();
        let mut lost: Vec<Condition> = ended.into_iter().map(|active| active.condition).collect();
        lost.retain(|condition| !bearer.has(condition) && !bearer.is_dead());
        lost.dedup();
        lost.into_iter().for_each(|condition| self.tell(id, EventKind::Lost(condition)));
        true
    }

    /// Takes 1 off the N of a condition, and ends it at 0.
    pub(in crate::engine) fn wear_down(
        &mut self,
        id: CombatantId,
        is_it: impl Fn(&ActiveCondition) -> bool,
    ) -> Result<(), Refusal> {
        self.end_conditions(id, |active| is_it(active) && active.level_of_stack() <= 1);
        for active in self.fight.get_mut(id)?.conditions.iter_mut().filter(|active| is_it(active)) {
            active.amount = Some((active.level_of_stack() - 1).into());
        }
        Ok(())
    }

    pub(in crate::engine) fn end_concentration(&mut self, id: CombatantId) {
        let holder = self.fight.get_mut_if(id, |c| c.concentration.is_some());
        if let Some(held) = holder.and_then(|holder| holder.concentration.take()) {
            self.tell(id, EventKind::Ended(held.name.into()));
        }
    }

    /// Ends a cast's concentration, its lasting area and its conditions.
    pub(in crate::engine) fn end_cast(&mut self, cast: CastId) {
        for id in self.ids_where(|c| c.concentration.as_ref().is_some_and(|held| held.cast == cast)) {
            self.end_concentration(id);
        }
        self.fight.scene.zones.retain(|zone| zone.cast != cast);
        for id in self.ids_where(|c| !c.conditions.is_empty()) {
            self.end_conditions(id, |active| active.cause == Cause::Cast(cast));
        }
    }

    /// Ends each spell on a target that is of no higher level than the slot, and rolls for the others. A spell that it
    /// holds with a range of self, such as an aura, is on it too.
    pub(in crate::engine) fn dispel_from(
        &mut self,
        caster: Option<CombatantId>,
        slot: u8,
        id: CombatantId,
    ) -> Result<(), Refusal> {
        let target = self.fight.get(id)?;
        let is_on_itself = |held: &&Concentration| {
            self.targeting().spell_named(&held.name).is_some_and(|it| it.range.is_none() && it.reach.is_none())
        };
        let own = target.concentration.as_ref().filter(is_on_itself).cloned();
        let is_its_own =
            |active: &ActiveCondition| own.as_ref().is_some_and(|held| active.cause == Cause::Concentration(held.cast));
        let conditions = target.conditions.iter().filter(|active| !is_its_own(active));
        let spells = conditions.filter_map(|active| Some((active.cause, active.level?, active.condition.clone())));
        let spells = spells.dedup_by(|a, b| a.0 == b.0).gather();
        if spells.is_empty() && own.is_none() {
            self.tell(id, EventKind::NothingToDispel);
        }
        if let Some(Concentration { name, slot: level, .. }) = own
            && self.beats_spell_level(caster, slot, level.unwrap_or(0), RollPurpose::Effect(name.to_string()))?
        {
            self.end_concentration(id);
        }
        for (cause, level, condition) in spells {
            if self.beats_spell_level(caster, slot, level, RollPurpose::Dispelling(condition))? {
                self.end_conditions(id, |active| active.cause == cause && active.level.is_some());
            }
        }
        Ok(())
    }

    /// Whether a spell from one slot undoes a spell of some level: for certain, or by a check of the casting ability.
    pub(in crate::engine) fn beats_spell_level(
        &mut self,
        caster: Option<CombatantId>,
        slot: u8,
        level: u8,
        purpose: RollPurpose,
    ) -> Result<bool, Refusal> {
        let Some(id) = caster.filter(|_| slot < level) else { return Ok(slot >= level) };
        let caster = self.fight.get(id)?;
        let mut test =
            D20Roll { bonus: caster.sheet.casting_modifier(), against: 10 + i32::from(level), ..D20Roll::default() };
        test.apply(&RollContext::plain(&self.fight).modifiers(caster, &[Quantity::Checks]));
        Ok(self.roll_test(id, purpose, &test))
    }

    /// An action to be rid of whatever holds it.
    pub(in crate::engine) fn escape(&mut self, id: CombatantId) -> Result<(), Refusal> {
        let (game, held, context) = (self.game(), self.fight.get(id)?, RollContext::plain(&self.fight));
        let hold = held.conditions.iter().find_map(|active| Some((active.clone(), active.escape.clone()?)));
        let (active, escape) = hold.ok_or_else(|| Refusal::NothingToEscape(held.name.clone()))?;
        let best =
            escape.by.iter().copied().max_by_key(|test| held.sheet.bonus(*test)).unwrap_or(Test::Check(Save::Str));
        let mut test = game.test(
            &RollContext { against: Some(&active.condition), ..context },
            held,
            best,
            escape.dc.unwrap_or(10),
        );
        if let Some((contest, holder)) = escape.contest.zip(active.source.and_then(|id| self.fight.find(id))) {
            // A tie leaves things as they were.
            test.against = game.test(&context, holder, contest, 0).roll(0, self.dice.on("contest")).total + 1;
        }
        self.note_cost(id, Some(Cost::Action))?;
        if self.roll_test(id, RollPurpose::Escape(best), &test) {
            self.end_conditions(id, |own| own.cause == active.cause && own.escape.is_some());
        }
        self.fire_triggers(id, Occurrence::Checks, &Happening::default())
    }

    /// A grapple ends when its holder can't act, and whatever came with it goes too. The swallowed wait until it is down.
    pub(in crate::engine) fn loosen_grips(&mut self) {
        for id in self.ids_where(|c| c.conditions.iter().any(|active| active.grip.is_some())) {
            let holds = self
                .fight
                .find(id)
                .into_iter()
                .flat_map(Combatant::conditions)
                .filter(|it| it.effect.has(Property::Held));
            let firm_holder = |hold: InForce| {
                let holder = self.fight.find(hold.condition()?.grip?)?;
                (holder.is_able() || hold.effect.has(Property::Enclosed) && holder.stands()).then_some(holder.id)
            };
            let firm = holds.filter_map(firm_holder).gather();
            self.end_conditions(id, |active| active.grip.is_some_and(|holder| !firm.contains(&holder)));
        }
    }

    /// Makes a maximum what the effects in force say, as they come and go in play. Returns whether that fells someone.
    pub(in crate::engine) fn settle_maximum(&mut self, id: CombatantId) -> bool {
        self.move_maximum(id, !self.fight.between_fights)
    }

    /// The same after a rest, an edit or an arrival, none of which may wound anyone.
    pub(in crate::engine) fn fit_maximum(&mut self, id: CombatantId) {
        self.move_maximum(id, false);
    }

    /// Hit points rise with it.
    fn move_maximum(&mut self, id: CombatantId, may_wound: bool) -> bool {
        let may_have = |c: &Combatant| c.spent.raised != 0 || c.may_have(Quantity::MaximumHp.into());
        let Some(bearer) = self.fight.find(id).filter(|c| may_have(c) && c.sheet.beneath.is_none() && !c.is_dead())
        else {
            return false;
        };
        let effects = RollContext::plain(&self.fight)
            .modifiers_among(bearer, bearer.in_force(), &|it| it.is_to(&[Quantity::MaximumHp]));
        let missing = effects.iter().map(Applied::number).sum::<i32>() - bearer.spent.raised;
        let game = self.game();
        let Some(bearer) = self.fight.get_mut_if(id, |_| missing != 0) else { return false };
        let (before, change) = (bearer.health, bearer.shift_maximum(missing));
        if change < 0 && may_wound && game.loses_hp_with_maximum() {
            bearer.health.hp = before.hp + change;
            bearer.health.life = game.life(bearer);
        }
        bearer.spent.raised += change;
        bearer.health.regain(change.max(0).unsigned_abs(), bearer.sheet.hp, game.healing());
        let (health, max) = (bearer.health, bearer.sheet.hp);
        (change != 0).then(|| self.tell(id, EventKind::Maximum { change, health, max }));
        health.hp < before.hp && (health.hp <= 0 || health.life != before.life)
    }
}
