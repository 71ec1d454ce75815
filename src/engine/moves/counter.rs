//! Answering a spell with one that counters it.

use crate::{
    dice::Seeded,
    engine::{Cast, CastValues, Dice, Engine, Intent, RollContext, Targeting},
    games::Tag,
    lists::Lean,
    model::{
        Action, AmendFault, Combatant, CombatantId, EventKind, Obstacle, Refusal, RollPurpose, Test, effect::Property,
    },
};

/// Someone who casts a spell against another's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Counterer {
    pub who: CombatantId,
    /// By default the lowest that counters without a roll, or else the lowest that is left.
    pub slot: Option<u8>,
    /// In place of their own, where the caster saves against it.
    pub dc: Option<i32>,
}

impl From<CombatantId> for Counterer {
    fn from(who: CombatantId) -> Counterer {
        Counterer { who, slot: None, dc: None }
    }
}

impl Targeting<'_> {
    /// The game's spell that counters others.
    pub fn countering_spell(self) -> Option<&'static Action> {
        self.game().book().spells().iter().map(|(_, spell)| spell).find(|spell| spell.tagged(Tag::Counters))
    }

    pub fn knows_a_counter(self, it: &Combatant) -> bool {
        it.sheet.spells.iter().any(|name| self.spell_named(name).is_some_and(|spell| spell.tagged(Tag::Counters)))
    }

    /// Those who know that spell, and could cast it at this one.
    pub fn counterers(self, cast: &Cast) -> Vec<CombatantId> {
        let knows = |c: &&Combatant| self.knows_a_counter(c);
        let caster = cast
            .caster_id()
            .and_then(|id| self.fight.find(id))
            .filter(|_| cast.can_be_countered() && cast.amendable().is_ok());
        let others = self.fight.all().filter(|c| caster.is_some_and(|caster| caster.side != c.side)).filter(knows);
        others.map(|c| c.id).filter(|who| self.counter_with(cast, Counterer::from(*who)).is_ok()).gather()
    }

    /// The counterspell as they would cast it.
    fn counter_with(self, cast: &Cast, by: Counterer) -> Result<(Action, CastValues), Refusal> {
        let (spell, who) = (
            self.countering_spell().ok_or_else(|| Refusal::CantCounter(cast.action.name.clone()))?,
            self.fight.get(by.who)?,
        );
        let own = spell.level.unwrap_or(1);
        let sure = cast.values.slot.filter(|_| spell.save.is_none()).unwrap_or(own).max(own);
        let lowest = || {
            (sure..=9)
                .chain(own..sure)
                .find(|level| who.has_slot(*level))
                .filter(|_| who.free_cast(&spell.name).is_none())
        };
        let intent =
            Intent { action: spell.clone().into(), slot: by.slot.or_else(lowest), dc: by.dc, ..Intent::default() };
        let (action, values) = intent.work_out(self.game(), Some(who), &mut Dice::new(Seeded::new(0)))?;
        // Whoever the spell has felled could still answer it as it was cast.
        let was_able = cast
            .resolution()
            .into_iter()
            .flat_map(|done| &done.results)
            .any(|it| it.target.id == who.id && !it.adjustments.was_unable);
        match who.obstacle_to(&action, values.slot.filter(|_| !values.free && by.slot != Some(0))) {
            Some(Obstacle::Unable(_))
                if was_able && values.slot.is_none_or(|level| values.free || who.has_slot(level)) =>
            {
                Ok((action, values))
            }
            Some(obstacle) => Err(Refusal::Obstacle(obstacle)),
            None if who.is(Property::CantReact) => Err(Refusal::CantAmend(who.name.clone(), AmendFault::Unable)),
            None => Ok((action, values)),
        }
    }
}

impl Engine {
    /// Pays for the counterspell, makes the roll that the game asks for, and counters the cast if that goes well.
    pub(super) fn try_to_counter(&mut self, cast: &mut Cast, by: Counterer) -> Result<(), Refusal> {
        cast.amendable()?;
        if !cast.can_be_countered() || cast.caster_id() == Some(by.who) {
            return Err(Refusal::CantCounter(cast.action.name.clone()));
        }
        let (spell, values) = self.targeting().counter_with(cast, by)?;
        let slot = values.slot.unwrap_or(0);
        self.tell(by.who, EventKind::Used { feature: spell.name.clone(), manual: None });
        let works = match (spell.save, cast.caster_id().and_then(|id| self.fight.find(id))) {
            (Some(save), Some(caster)) => {
                let context = RollContext { magical: true, ..RollContext::plain(&self.fight) };
                let (id, test) =
                    (caster.id, self.game().test(&context, caster, Test::Save(save), values.dc.unwrap_or(0)));
                !self.roll_test(id, RollPurpose::SaveAgainst(save, spell.name.clone()), &test)
            }
            _ => self.beats_spell_level(
                Some(by.who),
                slot,
                cast.values.slot.unwrap_or(0),
                RollPurpose::Effect(spell.name.clone()),
            )?,
        };
        if works {
            self.counter(cast)?;
        }
        if !values.free && slot > 0 && by.slot != Some(0) {
            self.spend_slot(by.who, slot)?;
        }
        self.note_cost(by.who, spell.cost)?;
        self.pay_for(by.who, &spell)
    }
}
