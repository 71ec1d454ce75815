//! Short and long rests.

use crate::{
    engine::{Engine, Happening, Verdict, points},
    lists::Lean,
    model::{
        ActiveCondition, Combatant, CombatantId, Detail, EventKind, Health, Note, Refusal, RollDetail, RollPurpose,
        Save, Spent, TimeUnit, Timer,
        effect::{Occurrence, Property, Refill, Value},
    },
};

impl Engine {
    /// Without a number of `hit_dice`, a hero spends them while none would be wasted.
    pub(crate) fn rest(&mut self, id: CombatantId, long: bool, hit_dice: Option<u8>) -> Result<(), Refusal> {
        let table = self.effect_table();
        let hour = self.game().rounds_in(TimeUnit::Hour).unwrap_or(0);
        let runs_out = |timer: Option<Timer>| timer.is_some_and(|timer| long || timer.turns <= hour);
        if long || self.fight.get(id)?.concentration.as_ref().is_some_and(|held| runs_out(held.timer)) {
            self.end_concentration(id);
        }
        let effect = |active: &ActiveCondition| table.condition(&active.condition);
        self.end_conditions(id, |active| {
            runs_out(active.timer) || effect(active).is_some_and(|it| it.ended_by.is_some())
        });
        self.fade_zones(id, |left| long || left.is_none_or(|left| left <= hour));
        self.fit_maximum(id);
        self.settle_fully()?;

        // The dead get nothing from it.
        if !self.fight.get(id)?.is_dead() {
            self.fight.get_mut(id)?.recover(long);
            if long {
                self.wear_down(id, |active| effect(active).is_some_and(|it| it.stacks))?;
            } else {
                self.spend_hit_dice(id, hit_dice)?;
            }
            self.fire_triggers(
                id,
                if long { Occurrence::LongRest } else { Occurrence::ShortRest },
                &Happening::default(),
            )?;
        }
        self.tell(id, EventKind::Rested);
        Ok(())
    }

    /// The time passes for the whole scene, whoever laid an area. `fades` is given the rounds that one has left.
    fn fade_zones(&mut self, resting: CombatantId, fades: impl Fn(Option<u32>) -> bool) {
        let zones = self
            .fight
            .scene
            .zones
            .iter()
            .filter(|zone| fades(zone.timer.map(|timer| timer.turns).or(zone.action.rounds)));
        for zone in zones.cloned().gather() {
            if !zone.action.concentration || zone.caster.is_none() {
                self.tell(zone.caster.unwrap_or(resting), EventKind::Ended(zone.action.name));
            }
            self.end_cast(zone.cast);
        }
    }

    fn spend_hit_dice(&mut self, id: CombatantId, wanted: Option<u8>) -> Result<(), Refusal> {
        let hero = self.fight.get(id)?;
        let (Some(pool), Some(build)) = (hero.counter_that(Property::SpentOnShortRests), &hero.sheet.build) else {
            return if wanted > Some(0) { Err(Refusal::NoHitDice(hero.name.clone())) } else { Ok(()) };
        };
        wanted.filter(|wanted| *wanted > 0).map_or(Ok(()), |wanted| hero.check_uses(Some(pool), None, wanted))?;
        let (counter, name, con) = (pool.id, pool.name.to_owned(), hero.sheet.modifier(Save::Con));
        let mut missing = i64::from(hero.sheet.hp.unwrap_or(0).saturating_sub(hero.health.current()));
        let (mut working, mut healed, mut spent) = (Vec::new(), 0, 0);
        for sides in build.hit_dice().into_iter().skip((pool.most - pool.left) as usize) {
            let is_worth_it = missing > i64::from(i32::from(sides) / 2 + con).max(0);
            if !wanted.map_or(is_worth_it, |wanted| spent < u32::from(wanted)) {
                break;
            }
            let roll = Value { count: 1, sides, flat: con }.expr()?.roll(self.dice.on("hit dice"))?;
            (healed, missing, spent) = (healed + points(roll.total()), missing - roll.total().max(0), spent + 1);
            working.extend((spent > 1).then(|| RollDetail::open(Note::Plus)));
            working.push(RollDetail::target(Detail::Dice(Box::new(roll))));
        }
        if spent > 0 {
            self.tell(
                id,
                EventKind::FollowUp {
                    purpose: RollPurpose::Effect(name),
                    by: None,
                    verdict: Verdict::Touched,
                    working,
                },
            );
            self.heal(id, healed)?;
            self.count_down(id, counter, spent)?;
        }
        Ok(())
    }
}

impl Combatant {
    fn recover(&mut self, long: bool) {
        self.spent.actions.clear();
        self.refill(Refill::ShortRest);
        if long {
            self.drop_form();
            let slow = self
                .counter_that(Property::HalfOnLongRest)
                .map(|it| (it.id, (it.most - it.left).saturating_sub((it.most / 2).max(1))));
            self.shift_maximum(self.spent.drained);
            self.health = Health::full(self.sheet.hp);
            self.refill(Refill::LongRest);
            self.spent =
                Spent { raised: self.spent.raised, uses: std::mem::take(&mut self.spent.uses), ..Spent::default() };
            slow.into_iter().for_each(|(counter, still_spent)| self.spent.add_uses(counter, still_spent as i32));
        } else if self.is(Property::SlotsOnShortRest) {
            self.regain_short_rest_slots();
        }
    }
}
