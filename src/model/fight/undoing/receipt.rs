//! Taking back one result while keeping whatever has happened since, so that a reaction can amend it.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    games::{Stat, StatName},
    lists::Lean,
    model::{
        ActiveCondition, CastId, Combatant, CombatantId, Concentration, DamageTally, GroupLabel, Healing, Health, Life,
        MAX_HP, Name, PendingRoll, SevereWounds, Sheet, Side, Spent, Spot, Standing, Trait, Zone,
        effect::{Cost, Property},
        fight::Fight,
    },
};

/// Everything that followed from a result.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipt(Vec<Item>);

/// A concentration check that a player rolled after its result, and failed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FailedConcentration {
    pub check: PendingRoll,
    pub total: i32,
    pub receipt: Receipt,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Item {
    Of(CombatantId, Trace),
    ZoneBegan(CastId),
    ZoneEnded(Box<Zone>),
}

/// Pairs are before and after.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Trace {
    Health(Health, Health),
    Gained(ActiveCondition),
    Lost(ActiveCondition),
    Concentration(Option<Concentration>, Option<Concentration>),
    Owed(PendingRoll),
    /// A roll that was owed, and no longer is.
    Excused(PendingRoll),
    Standing(Standing, Standing),
    Spent(Box<Spent>, Box<Spent>),
    /// What was added to its maximum hit points.
    Maximum(i32),
    /// What was added to a stat that is spent in play.
    Stat(StatName, i32),
    /// It took another form.
    Sheet(Arc<Sheet>, Arc<Sheet>),
    Moved(Option<Spot>, Option<Spot>),
    Hidden(bool),
    /// What was added to the damage that it has dealt and taken.
    Tally(DamageTally),
    Side(Side, Side),
    /// It got its action back, with so many attacks made of an unfinished one.
    ActionRegained(u8),
    LastHurtBy(Option<CombatantId>, Option<CombatantId>),
    /// Its group, the group's name, and who else was in it.
    Parted(GroupLabel, Option<Name>, Vec<CombatantId>),
}

impl Receipt {
    pub fn between(before: &Fight, after: &Fight) -> Receipt {
        let mut items = Vec::new();
        for (old, new) in before.differences(after).filter_map(|(old, new)| old.zip(new)) {
            let mut note = |trace| items.push(Item::Of(old.id, trace));
            Trace::between(old, new, &mut note);
            if let (Some(label), None) = (old.group, new.group) {
                note(Trace::Parted(
                    label,
                    before.scene.group_names.get(&label).cloned(),
                    before.mates(old).map(|mate| mate.id).gather(),
                ));
            }
        }
        let only_in = |a: &'_ Fight, b: &Fight| -> Vec<Zone> {
            a.scene
                .zones
                .iter()
                .filter(|zone| b.scene.zones.iter().all(|other| other.cast != zone.cast))
                .cloned()
                .gather()
        };
        items.extend(only_in(after, before).iter().map(|zone| Item::ZoneBegan(zone.cast)));
        items.extend(only_in(before, after).into_iter().map(|zone| Item::ZoneEnded(Box::new(zone))));
        Receipt(items)
    }

    /// How the result left someone, if it touched their health.
    pub fn health_of(&self, id: CombatantId, fight: &Fight) -> Option<Health> {
        let mut traces = self.traces(id).filter(|_| !self.gave_lost_form(id, fight));
        traces.find_map(|trace| if let Trace::Health(_, after) = trace { Some(*after) } else { None })
    }

    /// Whether it gave someone a form with hit points of its own, which they have lost since, along with the form.
    fn gave_lost_form(&self, id: CombatantId, fight: &Fight) -> bool {
        let has_own = |sheet: &Sheet| sheet.beneath.as_ref().is_some_and(|beneath| beneath.health.is_some());
        self.traces(id).any(|trace| matches!(trace, Trace::Sheet(before, after) if !has_own(before) && has_own(after)))
            && fight.find(id).is_some_and(|c| !has_own(&c.sheet))
    }

    /// Adds the conditions that it gave someone to a list, and takes out those that it ended.
    pub fn change_conditions(&self, id: CombatantId, conditions: &mut Vec<ActiveCondition>) {
        for trace in self.traces(id) {
            match trace {
                Trace::Gained(given) => conditions.push(given.clone()),
                Trace::Lost(ended) => conditions.retain(|it| !it.is(ended)),
                _ => {}
            }
        }
    }

    /// The concentration check that the result left to someone's player.
    pub fn check_asked_of(&self, id: CombatantId) -> Option<&PendingRoll> {
        self.traces(id).find_map(|trace| if let Trace::Owed(owed) = trace { Some(owed) } else { None })
    }

    fn traces(&self, id: CombatantId) -> impl Iterator<Item = &Trace> {
        self.0.iter().filter_map(move |item| match item {
            Item::Of(of, trace) if *of == id => Some(trace),
            _ => None,
        })
    }

    /// Reverses each item that nothing later has overtaken.
    pub fn take_back(self, fight: &mut Fight, healing: Healing) {
        let is_spent = |item: &Item| matches!(item, Item::Of(id, Trace::Health(..)) if self.gave_lost_form(*id, fight));
        let mut parted = Vec::new();
        for item in self.0.iter().filter(|item| !is_spent(item)).cloned().gather() {
            match item {
                Item::ZoneBegan(cast) => fight.scene.zones.retain(|zone| zone.cast != cast),
                Item::ZoneEnded(zone) => fight.scene.zones.push(*zone),
                Item::Of(id, Trace::Parted(label, name, mates)) => parted.push((id, label, name, mates)),
                Item::Of(id, trace) => {
                    if let Ok(combatant) = fight.get_mut(id) {
                        trace.take_back(combatant, healing);
                    }
                }
            }
        }
        for (id, label, name, mates) in parted {
            rejoin(fight, id, label, name, &mates);
        }
    }
}

impl Trace {
    fn between(old: &Combatant, new: &Combatant, mut note: impl FnMut(Trace)) {
        // Every field is listed, so that a new one can't be left out of amendments unnoticed.
        let Combatant {
            sheet,
            health,
            conditions: effects,
            owed,
            concentration,
            standing,
            spent,
            at,
            hidden,
            side,
            tally,
            history,
            turn,
            group: _,
            failed_check: _,
            id: _,
            name: _,
            player: _,
            main: _,
            reveals_as: _,
            saved: _,
            conjured: _,
            fogged: _,
            game: _,
        } = new;
        // The sheet goes back first, since health is capped by it.
        if !Arc::ptr_eq(&old.sheet, sheet) && old.sheet != *sheet {
            note(match old.sheet.hp.zip(sheet.hp) {
                Some((was, now)) if *old.sheet == (Sheet { hp: old.sheet.hp, ..Sheet::clone(sheet) }) => {
                    Trace::Maximum(now as i32 - was as i32)
                }
                _ => Trace::of_one_stat(&old.sheet, sheet)
                    .unwrap_or_else(|| Trace::Sheet(old.sheet.clone(), sheet.clone())),
            });
        }
        if old.health != *health {
            note(Trace::Health(old.health, *health));
        }
        effects.iter().filter(|e| !old.conditions.contains(e)).for_each(|e| note(Trace::Gained(e.clone())));
        old.conditions.iter().filter(|e| !effects.contains(e)).for_each(|e| note(Trace::Lost(e.clone())));
        owed.iter().skip(old.owed.len()).for_each(|roll| note(Trace::Owed(roll.clone())));
        old.owed.iter().filter(|roll| !owed.contains(roll)).for_each(|roll| note(Trace::Excused(roll.clone())));
        if old.concentration != *concentration {
            note(Trace::Concentration(old.concentration.clone(), concentration.clone()));
        }
        if old.standing != *standing {
            note(Trace::Standing(old.standing, *standing));
        }
        if old.spent != *spent {
            note(Trace::Spent(Box::new(old.spent.clone()), Box::new(spent.clone())));
        }
        if old.at != *at {
            note(Trace::Moved(old.at, *at));
        }
        if old.tally != *tally {
            let (dealt, taken) =
                (tally.dealt.saturating_sub(old.tally.dealt), tally.taken.saturating_sub(old.tally.taken));
            note(Trace::Tally(DamageTally { dealt, taken }));
        }
        if old.hidden != *hidden {
            note(Trace::Hidden(old.hidden));
        }
        if old.side != *side {
            note(Trace::Side(old.side, *side));
        }
        if old.turn.used.has(Cost::Action) && !turn.used.has(Cost::Action) {
            note(Trace::ActionRegained(old.turn.attacks));
        }
        // The rest of its history has been seen by all, and stands.
        if old.history.last_hurt_by != history.last_hurt_by {
            note(Trace::LastHurtBy(old.history.last_hurt_by, history.last_hurt_by));
        }
    }

    /// None unless one number among the traits is all that differs.
    fn of_one_stat(old: &Sheet, new: &Sheet) -> Option<Trace> {
        let changed = old.traits.iter().zip(new.traits.iter()).find(|(was, now)| was != now)?;
        let (Trait::Stat(Stat::Number(name, was)), Trait::Stat(Stat::Number(_, now))) = changed else { return None };
        let mut same = old.clone();
        same.traits.add_to(*name, now - was);
        (same == *new).then_some(Trace::Stat(*name, now - was))
    }

    fn take_back(self, combatant: &mut Combatant, healing: Healing) {
        match self {
            Trace::Health(before, after) => combatant.health = combatant.health_if_result_were(before, after, healing),
            Trace::Gained(effect) => combatant.conditions.retain(|own| !own.is(&effect)),
            Trace::Lost(effect) if !combatant.conditions.iter().any(|own| own.is(&effect)) => {
                combatant.conditions.push(effect)
            }
            Trace::Concentration(before, after) => {
                let cast = |held: &Option<Concentration>| held.as_ref().map(|held| held.cast);
                if cast(&combatant.concentration) == cast(&after) {
                    combatant.concentration = before;
                }
            }
            Trace::Owed(owed) => {
                if let Some(at) = combatant.owed.iter().position(|own| *own == owed) {
                    combatant.owed.remove(at);
                }
            }
            Trace::Excused(owed) => combatant.owed.push(owed),
            // The back rank is in no group, so joining one since has overtaken it.
            Trace::Standing(before, after)
                if combatant.standing == after && (before.because.is_none() || combatant.group.is_none()) =>
            {
                combatant.standing = before;
            }
            Trace::Spent(before, after) => combatant.spent.take_back(&before, &after),
            Trace::Maximum(added) => {
                let max = &mut combatant.sheet_mut().hp;
                *max = max.map(|max| max.saturating_add_signed(-added).clamp(1, MAX_HP));
            }
            Trace::Stat(name, added) => _ = combatant.sheet_mut().traits.add_to(name, -added),
            Trace::Sheet(before, after) if combatant.sheet == after => combatant.sheet = before,
            Trace::Moved(before, after) if combatant.at == after => combatant.at = before,
            Trace::Tally(added) => {
                let DamageTally { dealt, taken } = combatant.tally;
                combatant.tally =
                    DamageTally { dealt: dealt.saturating_sub(added.dealt), taken: taken.saturating_sub(added.taken) };
            }
            Trace::ActionRegained(attacks) => {
                combatant.turn.used.set(Cost::Action, true);
                combatant.turn.attacks = attacks;
            }
            Trace::Hidden(before) => combatant.hidden = before,
            Trace::Side(before, after) if combatant.side == after => combatant.side = before,
            Trace::LastHurtBy(before, after) if combatant.history.last_hurt_by == after => {
                combatant.history.last_hurt_by = before
            }
            // Something later has overtaken these.
            Trace::Lost(_) | Trace::Standing(..) | Trace::Sheet(..) | Trace::Moved(..) | Trace::Side(..) => {}
            Trace::LastHurtBy(..) | Trace::Parted(..) => {}
        }
    }
}

impl Spent {
    /// Reverses one step from `before` to `after`, and keeps whatever has been spent since.
    fn take_back(&mut self, before: &Spent, after: &Spent) {
        for (now, (before, after)) in self.slots.iter_mut().zip(before.slots.into_iter().zip(after.slots)) {
            *now = now.saturating_add(before).saturating_sub(after);
        }
        for feature in before.uses.keys().chain(after.uses.keys()).unique() {
            self.add_uses(*feature, i32::from(before.of(*feature)) - i32::from(after.of(*feature)));
        }
        self.drained += before.drained - after.drained;
        self.raised += before.raised - after.raised;
        self.actions.retain(|action| before.actions.contains(action) || !after.actions.contains(action));
        self.actions.extend(before.actions.difference(&after.actions).cloned());
    }
}

impl Combatant {
    /// Its health now, had a result left it at `before` and not at `after`.
    pub fn health_if_result_were(&self, before: Health, after: Health, healing: Healing) -> Health {
        let (now, max) = (self.health, self.sheet.hp);
        if now == after {
            return before;
        }
        // Where healing has started from zero, whatever the result took below zero is already forgotten.
        let restarted = healing == Healing::FromZero && max.is_some() && now.hp > after.hp;
        let forgotten = if restarted { after.hp.min(0) - before.hp.min(0) } else { 0 };
        let hp = now
            .hp
            .saturating_add(before.hp.saturating_sub(after.hp))
            .saturating_add(forgotten)
            .min(Health::full(max).hp);
        let shifted = |count: fn(SevereWounds) -> u32| {
            let [now, before, after] = [now, before, after].map(|it| it.severe.map_or(0, count));
            now.saturating_add(before).saturating_sub(after)
        };
        let wounds = SevereWounds { lethal: shifted(|it| it.lethal), aggravated: shifted(|it| it.aggravated) };
        let temp = (now.temp + before.temp).saturating_sub(after.temp);
        let nonlethal = (now.nonlethal + before.nonlethal).saturating_sub(after.nonlethal);
        let health =
            Health { hp, temp, nonlethal, severe: now.severe.or(before.severe).map(|_| wounds), ..now }.tidied(max);
        let life = match now.life {
            _ if hp > 0 || max.is_none() => Life::Up,
            // One who has fainted stays so, but one whom wounds felled may stand again.
            life if health.can_stand(max) && (life == Life::Up || !now.can_stand(max)) => Life::Up,
            Life::Up if self.is(Property::SurvivesAtZero) => Life::Stable,
            Life::Up if self.is_hero() => Life::Dying { passed: 0, failed: 0 },
            Life::Up => Life::Dead,
            life if life == after.life && before.life != Life::Up => before.life,
            life => life,
        };
        Health { life, ..health }
    }
}

/// Puts someone back with those of their old group who have not gone elsewhere.
fn rejoin(fight: &mut Fight, id: CombatantId, label: GroupLabel, name: Option<Name>, mates: &[CombatantId]) {
    let is_loose = |c: &Combatant| c.group.is_none() && !c.is_dead() && c.standing.because.is_none();
    if fight.find(id).is_some_and(is_loose) {
        let holders = || fight.all().filter(|c| c.group == Some(label));
        // It may have dissolved as others fell, and strangers may have its label by now.
        let lives = holders().any(|c| mates.contains(&c.id));
        let label = if lives || holders().next().is_none() { label } else { fight.free_label(GroupLabel::FIRST) };
        let returns = |c: &Combatant| c.id == id || !lives && mates.contains(&c.id) && is_loose(c);
        fight.each_mut(returns).for_each(|c| c.group = Some(label));
        fight.scene.group_names.extend(name.filter(|_| !lives).map(|name| (label, name)));
    }
}
