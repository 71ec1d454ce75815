//! Actions that call on the monster tables: taking a form, and summoning.

use std::sync::Arc;

use itertools::Itertools;

use crate::{
    engine::{Cast, Engine, Targeting, points},
    lists::{Lean, Sorting},
    model::{
        Action, ActiveCondition, Arrival, Cause, Combatant, CombatantId, Concentration, DamageTally, EventKind,
        Recruit, Refusal, Shapes, Sheet, Speed, Spot, Timer, key, singular,
    },
};

/// How many names a refusal offers.
const MOST_SUGGESTED: usize = 6;

impl Targeting<'_> {
    /// The forms that someone may take and that have an attack, the strongest first, and those that need water last.
    pub fn forms(self, shapes: &Shapes, level: u32, own: &Sheet) -> Vec<(&'static str, &'static Sheet)> {
        let monsters = self.game().book().monsters().iter();
        let allowed = monsters.filter(|(_, monster)| shapes.allows(monster, shapes.level.unwrap_or(level), own));
        let fighters = allowed.filter(|(_, monster)| monster.weapons().next().is_some());
        fighters
            .in_order_of(|(_, monster)| std::cmp::Reverse((Speed::suits_a_floor(monster), monster.xp, monster.hp)))
            .collect()
    }
}

impl Engine {
    /// Without a choice it is the usual form or, if a stronger is allowed or that one is not, the strongest.
    pub(in crate::engine) fn change_form(
        &mut self,
        cast: &Cast,
        action: &Action,
        id: CombatantId,
    ) -> Result<(), Refusal> {
        let (Some(shapes), Some(condition)) = (&action.form, action.conditions.first()) else { return Ok(()) };
        let (monsters, target) = (self.game().book().monsters(), self.fight.get(id)?);
        let (level, own) = (shapes.level.unwrap_or(cast.values.level), target.true_sheet());
        let is_allowed = |(_, monster): &(&str, &Sheet)| shapes.allows(monster, level, own);
        let strongest = || self.targeting().forms(shapes, level, own).into_iter();
        let found = match &cast.values.choice {
            Some(typed) => monsters.get(typed),
            None => monsters.get(&shapes.usual).filter(is_allowed).or_else(|| strongest().next()),
        };
        let (name, monster) = found.ok_or_else(|| no_such_choice(cast, strongest().map(|(name, _)| name)))?;
        if let Some(fault) = shapes.fault(monster, level, own) {
            let usual = strongest().take(MOST_SUGGESTED).map(|(name, _)| name.to_owned()).gather();
            return Err(Refusal::FormNotAllowed { form: name.to_owned(), fault, usual });
        }
        if target.has(condition) {
            let shaped = self.fight.get_mut(id)?;
            // An earlier casting must not hold this form up.
            let latest = shaped.conditions.iter().rfind(|it| it.condition == *condition).map(|it| it.cause);
            shaped.conditions.retain(|it| it.condition != *condition || Some(it.cause) == latest);
            shaped.take_form(name, monster, shapes, condition.clone());
            self.tell(id, EventKind::Form(Some(name.to_owned())));
        }
        Ok(())
    }

    /// Ends a form that nothing holds up, with the condition that stood for it.
    pub(in crate::engine) fn settle_form(&mut self, id: CombatantId) {
        if self.fight.find(id).is_some_and(Combatant::has_lost_form) {
            self.drop_form(id);
        }
    }

    pub(in crate::engine) fn drop_form(&mut self, id: CombatantId) {
        let Ok(shaped) = self.fight.get_mut(id) else { return };
        let condition = shaped.sheet.beneath.as_ref().map(|beneath| beneath.condition.clone());
        shaped.drop_form();
        self.end_conditions(id, |active| Some(&active.condition) == condition.as_ref());
        self.tell(id, EventKind::Form(None));
    }

    /// Brings a spell's creatures: `as:` is a monster, with a number before it for fewer than could come.
    pub(in crate::engine) fn summon(&mut self, cast: &Cast) -> Result<(), Refusal> {
        let Some((summons, caster)) = cast.action.summons.as_ref().zip(cast.caster_id()) else { return Ok(()) };
        let (monsters, slot) = (self.game().book().monsters(), cast.values.slot.unwrap_or(0));
        let typed = cast.values.choice.as_deref().unwrap_or(&summons.usual).trim();
        let counted = typed.split_once(' ').and_then(|(count, name)| Some((Some(count.parse::<u32>().ok()?), name)));
        let (count, name) = counted.unwrap_or((None, typed));
        let can_come = |(name, monster): &(&str, &Sheet)| {
            if summons.among.is_empty() { summons.most(monster, slot) > 0 } else { summons.listed(name).is_some() }
        };
        let others = || {
            monsters
                .iter()
                .filter(can_come)
                .in_order_of(|(_, monster)| -(monster.cr.unwrap_or(0.0) * 1000.0) as i32)
                .map(|(name, _)| name)
        };
        // A list may have `Fiendish Wolf` and no plain one.
        let by_its_end = || {
            monsters
                .iter()
                .filter(can_come)
                .filter(|(own, _)| key(own).ends_with(&format!(" {}", key(&singular(name)))))
                .exactly_one()
                .ok()
        };
        let (name, monster) =
            monsters.get(name).filter(can_come).or_else(by_its_end).ok_or_else(|| no_such_choice(cast, others()))?;
        let (most, count) = match summons.listed(name) {
            Some(dice) => {
                let rolled = points(dice.at_level(cast.values.level)?.roll(&mut self.dice)?.total()).max(1);
                (rolled, count.map(|count| count.min(rolled)))
            }
            None => (summons.most(monster, slot), count),
        };
        if count.is_some_and(|count| !(1..=most).contains(&count)) {
            return Err(Refusal::TooManySummoned { creature: name.to_owned(), most });
        }
        let Combatant { side, player, hidden, .. } = *self.fight.get(caster)?;
        // The summoned lose their own summoning actions, or they would multiply without end.
        let mut sheet = monster.clone();
        sheet.actions.retain(|action| action.summons.is_none());
        let recruit =
            Recruit { name: name.parse()?, count: count.unwrap_or(most) as usize, side, sheet: Arc::new(sheet) };
        let ids = self.fight.recruit_as(recruit, hidden)?;
        self.fight.each_mut(|c| ids.contains(&c.id)).for_each(|c| (c.player, c.conjured) = (player, true));
        ids.iter().for_each(|id| self.tell(*id, EventKind::Summoned));
        if let Some(arrival) = cast.values.arrival.filter(|_| self.fight.has_map()) {
            self.bring_to(arrival, &ids, caster, &cast.action)?;
        }
        let cause = if cast.action.concentration { Cause::Concentration(cast.id) } else { Cause::Cast(cast.id) };
        let timer =
            cast.action.rounds.filter(|_| !cast.action.concentration).map(|rounds| Timer::rounds(caster, rounds));
        self.bind(&ids, ActiveCondition { timer, level: cast.values.slot, ..self.tie(caster, cause) });
        self.fight.scene.order.bands.extend((ids.len() > 1).then_some(ids));
        if self.fight.has_turns() { self.roll_for_latecomers() } else { Ok(()) }
    }

    /// Puts the first where it was called to, and the others round it.
    fn bring_to(
        &mut self,
        arrival: Arrival,
        ids: &[CombatantId],
        caster: CombatantId,
        spell: &Action,
    ) -> Result<(), Refusal> {
        for (at, id) in ids.iter().enumerate() {
            let beside = |host| self.targeting().beside(self.fight.get(*id)?, self.fight.get(host)?, &[]);
            let spot = match arrival {
                Arrival::On(square) if at == 0 => Spot { square, height: 0 },
                Arrival::On(_) => beside(ids[0])?,
                Arrival::Beside(host) => beside(host)?,
            };
            self.walk(&[(*id, spot)], false)?;
            self.targeting().check_distance(self.fight.get(caster)?, self.fight.get(*id)?, spell)?;
        }
        Ok(())
    }

    /// Makes creatures that a player has brought by hand those of the summoning spell that they hold, in place of its
    /// own.
    pub(in crate::engine) fn adopt_summoned(
        &mut self,
        caster: CombatantId,
        ids: &[CombatantId],
    ) -> Result<(), Refusal> {
        let is_summons = |held: &&Concentration| {
            self.targeting().spell_named(&held.name).is_some_and(|spell| spell.summons.is_some())
        };
        let Some(held) = self.fight.get(caster)?.concentration.as_ref().filter(is_summons) else { return Ok(()) };
        let tie = ActiveCondition { level: held.slot, ..self.tie(caster, Cause::Concentration(held.cast)) };
        let is_untouched = |c: &Combatant| {
            c.tally == DamageTally::default()
                && c.group.is_none()
                && !c.conditions.iter().any(|it| it.is(&tie) && it.amount.is_some())
        };
        for id in self.ids_where(|c| c.conditions.iter().any(|it| it.is(&tie)) && is_untouched(c)) {
            self.tell(id, EventKind::Removed);
            self.fight.dismiss(id);
        }
        // The amount marks those that were chosen, which a further choice must not replace.
        self.bind(ids, ActiveCondition { amount: Some(1.into()), ..tie });
        Ok(())
    }

    fn tie(&self, caster: CombatantId, cause: Cause) -> ActiveCondition {
        let condition = self.effect_table().while_summoned.clone();
        ActiveCondition {
            source: Some(caster),
            ..ActiveCondition::new(condition.expect("games with summons name their condition"), cause)
        }
    }

    fn bind(&mut self, ids: &[CombatantId], tie: ActiveCondition) {
        self.fight.each_mut(|c| ids.contains(&c.id)).for_each(|c| c.conditions.push(tie.clone()));
    }
}

fn no_such_choice<'a>(cast: &Cast, choices: impl Iterator<Item = &'a str>) -> Refusal {
    let choices = choices.take(MOST_SUGGESTED).map(str::to_owned).gather();
    Refusal::NoSuchChoice {
        action: cast.action.name.clone(),
        typed: cast.values.choice.clone().unwrap_or_default(),
        choices,
    }
}
