//! The smaller moves: features, conditions set by hand, and initiative.

use super::Authority;
use crate::{
    engine::Engine,
    model::{
        ActiveCondition, Cause, Combatant, CombatantId, Condition, EventKind, Name, Obstacle, Refusal, RepeatedSave,
        Speed, Timer, Viewer,
        effect::{Effect, FeatureUse},
    },
};

/// Past these the tracker would have room for little else.
const MOST_CONDITIONS: usize = 30;
const MOST_ENTRIES: usize = 20;

#[derive(Debug, Clone)]
pub enum InitiativeMove {
    /// Rolls for all who lack it, and starts round 1.
    Start,
    /// Rolls for everyone, and starts a new round.
    Reroll,
    /// Without a value, it is rolled.
    Place { who: Vec<CombatantId>, value: Option<i32>, fixed: bool },
    /// Puts something that is no combatant, such as a lair, in the order.
    AddEntry(Name, i32),
}

impl Engine {
    pub(super) fn activate(&mut self, who: &[CombatantId], usage: FeatureUse, by: Authority) -> Result<(), Refusal> {
        for id in who {
            let owner = self.fight.get(*id)?;
            owner.check_use(usage, by)?;
            if let Some(idle) = owner.feature(usage.id).filter(|it| self.targeting().is_wasted(*it, usage)) {
                return Err(Refusal::WouldBeWasted {
                    feature: idle.title().to_owned(),
                    manual: idle.effect.manual.clone(),
                });
            }
            if let Some(feature) = owner
                .feature(usage.id)
                .filter(|it| it.effect.active_condition().is_none() || it.effect.manual.is_some())
            {
                self.tell(
                    *id,
                    EventKind::Used { feature: feature.title().to_owned(), manual: feature.effect.manual.clone() },
                );
            }
            self.use_feature(*id, usage)?;
        }
        Ok(())
    }

    pub(super) fn shake_off(&mut self, who: &[CombatantId], condition: &Condition) -> Result<(), Refusal> {
        let can_end = |c: &Combatant| who.contains(&c.id) && c.endable().any(|(own, _)| own == condition);
        let bearers = self.ids_where(can_end);
        let effect = self.effect_table().condition(condition);
        if bearers.is_empty() {
            let stuck = self.fight.those(|c| who.contains(&c.id) && c.has(condition)).next();
            return Err(match stuck.zip(effect.and_then(|it| Some((it.ended_by.clone()?, &it.requires)))) {
                Some((stuck, (way, needs))) => Refusal::FeatureNeeds(stuck.name.clone(), way, needs.to_string()),
                None => Refusal::NoSuchCondition(self.fight.names(who)),
            });
        }
        let cost = effect.and_then(|it| it.cost);
        for id in bearers {
            self.note_cost(id, cost)?;
            if effect.is_some_and(Effect::takes_movement_to_end) && self.fight.is_turn_of(id) {
                let half = Speed::of(&self.fight.get(id)?.sheet, self.game().usual_speed()).feet / 2;
                self.fight.turn_mut(id)?.add_movement(half);
            }
            self.end_conditions(id, |active| active.condition == *condition);
        }
        Ok(())
    }

    pub(super) fn add_condition(
        &mut self,
        who: &[CombatantId],
        condition: &Condition,
        rounds: Option<u32>,
        repeat: Option<RepeatedSave>,
    ) -> Result<(), Refusal> {
        self.fight.check_living(who)?;
        // A round runs from this turn to the same turn, as a spell's does.
        let clock = self.fight.acting(Viewer::Table).first().map(|acting| acting.id);
        for &id in who {
            if self.fight.get(id)?.conditions.len() >= MOST_CONDITIONS {
                return Err(Refusal::TooManyConditions(MOST_CONDITIONS));
            }
            let timer = rounds.map(|rounds| Timer::rounds(clock.unwrap_or(id), rounds));
            // One that answers to its source takes it to be whoever is acting.
            let source = clock.filter(|acting| *acting != id);
            self.give_condition(
                id,
                ActiveCondition {
                    timer,
                    source,
                    repeat: repeat.clone(),
                    ..ActiveCondition::new(condition.clone(), Cause::Direct)
                },
            )?;
        }
        Ok(())
    }

    pub(super) fn remove_condition(
        &mut self,
        who: &[CombatantId],
        condition: Option<Condition>,
    ) -> Result<(), Refusal> {
        let ends = |active: &ActiveCondition| {
            condition.as_ref().is_none_or(|it| active.condition == *it) && active.cause != Cause::Wounds
        };
        if who.iter().filter(|id| self.end_conditions(**id, ends)).count() > 0 {
            return Ok(());
        }
        let names = self.fight.names(who);
        Err(
            match condition
                .filter(|condition| who.iter().filter_map(|id| self.fight.find(*id)).any(|c| c.has(condition)))
            {
                Some(condition) => Refusal::ComesFromWounds(names, condition),
                None => Refusal::NoSuchCondition(names),
            },
        )
    }

    pub(super) fn initiative(&mut self, chosen: InitiativeMove) -> Result<(), Refusal> {
        let order = &self.fight.scene.order;
        let placed = order.placed();
        match chosen {
            InitiativeMove::Start if order.is_running() && self.fight.living().all(|c| placed.contains(&c.id)) => {
                Err(Refusal::AllHaveInitiative)
            }
            InitiativeMove::Start => self.start_initiative(),
            InitiativeMove::Reroll => self.reroll_initiative(),
            InitiativeMove::Place { who, value, fixed } => self.place(&who, value, fixed),
            InitiativeMove::AddEntry(..)
                if order.turns.iter().filter(|turn| turn.entry.is_some()).count() >= MOST_ENTRIES =>
            {
                Err(Refusal::TooManyEntries(MOST_ENTRIES))
            }
            InitiativeMove::AddEntry(name, value) => {
                self.place_entry(name, value);
                Ok(())
            }
        }
    }
}

impl Combatant {
    /// The conditions that last until it ends them, and that it could end now, each with its rules.
    pub fn endable(&self) -> impl Iterator<Item = (&Condition, &'static Effect)> {
        let table = self.effect_table();
        let all = self.conditions.iter().filter_map(|it| Some((&it.condition, table.condition(&it.condition)?)));
        all.filter(|(_, effect)| effect.ended_by.is_some() && effect.requires.hold_for(self))
    }

    /// Whether it can use a feature now. A GM may overrule any count.
    pub fn check_use(&self, usage: FeatureUse, by: Authority) -> Result<(), Refusal> {
        match self.usable_feature(usage) {
            _ if !self.can_take_turn() => Err(Refusal::Obstacle(Obstacle::Unable(self.name.clone()))),
            Err(Refusal::Obstacle(Obstacle::NoUsesLeft(..)) | Refusal::TooFewUses(..)) if by.overrules => Ok(()),
            usable => usable.map(drop),
        }
    }
}
