//! Answering a spell with one that counters it.

use crate::{
    dice::Seeded,
    engine::{Cast, CastValues, Dice, Engine, Intent, RollAnswer, RollContext, Targeting},
    games::Tag,
    lists::Lean,
    model::{
        Action, AmendFault, CastId, Combatant, CombatantId, EventKind, Obstacle, Refusal, RollPurpose, Test,
        effect::Property,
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

/// A spell that can be countered: a cast's own, or one that answered a result of that cast.
#[derive(Clone, Copy)]
pub struct Counterable<'a> {
    pub id: CastId,
    pub name: &'a str,
    pub caster: Option<CombatantId>,
    level: u8,
    cast: &'a Cast,
}

impl Cast {
    /// Its own spell first.
    pub fn counterables(&self) -> Vec<Counterable<'_>> {
        let (mut spells, cast) = (Vec::new(), self);
        if self.amendable().is_err() {
            return spells;
        }
        if self.can_be_countered() {
            let (name, level) = (&self.action.name, self.values.slot.unwrap_or(0));
            spells.push(Counterable { id: self.id, name, caster: self.caster_id(), level, cast });
        }
        for (answer, casting) in self.answers().filter_map(|it| Some((it, it.casting?))) {
            // One that lasts is on several results, and on later casts too.
            if casting.on == self.id && spells.iter().all(|known| known.id != casting.id) {
                let (name, caster) = (&*answer.effect.name, Some(answer.by));
                spells.push(Counterable { id: casting.id, name, caster, level: casting.level, cast });
            }
        }
        spells
    }

    pub fn counterable(&self, spell: CastId) -> Result<Counterable<'_>, Refusal> {
        self.amendable()?;
        match self.counterables().into_iter().find(|it| it.id == spell) {
            Some(found) => Ok(found),
            None if spell == self.id => Err(Refusal::CantCounter(self.action.name.clone())),
            None => Err(Refusal::Countered),
        }
    }

    pub fn answers(&self) -> impl Iterator<Item = &RollAnswer> {
        self.resolution().into_iter().flat_map(|done| &done.results).flat_map(|it| &it.adjustments.answers).stepwise()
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
    pub fn counterers(self, spell: Counterable) -> Vec<CombatantId> {
        let Some(caster) = spell.caster.and_then(|id| self.fight.find(id)) else { return Vec::new() };
        let others = self.fight.those(|c| c.side != caster.side && self.knows_a_counter(c));
        others.map(|c| c.id).filter(|who| self.counter_with(spell, Counterer::from(*who)).is_ok()).gather()
    }

    /// The counterspell as they would cast it.
    fn counter_with(self, against: Counterable, by: Counterer) -> Result<(Action, CastValues), Refusal> {
        let (spell, who) = (
            self.countering_spell().ok_or_else(|| Refusal::CantCounter(against.name.to_owned()))?,
            self.fight.get(by.who)?,
        );
        let own = spell.level.unwrap_or(1);
        let sure = if spell.save.is_none() { against.level.max(own) } else { own };
        let lowest = || {
            (sure..=9)
                .chain(own..sure)
                .find(|level| who.has_slot(*level))
                .filter(|_| who.free_cast(&spell.name).is_none())
        };
        let intent =
            Intent { action: spell.clone().into(), slot: by.slot.or_else(lowest), dc: by.dc, ..Intent::default() };
        let (action, values) = intent.work_out(self.game(), Some(who), &mut Dice::new(Seeded::new(0)))?;
        if let Some(caster) = against.caster.and_then(|id| self.fight.find(id)) {
            self.check_distance(who, caster, &action)?;
        }
        // Whoever the spell has felled could still answer it as it was cast.
        let was_able = against
            .cast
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
    pub(super) fn try_to_counter(
        &mut self,
        cast: &mut Cast,
        target: CastId,
        later: &mut [Cast],
        by: Counterer,
    ) -> Result<(), Refusal> {
        let against = cast.counterable(target)?;
        if against.caster == Some(by.who) {
            return Err(Refusal::CantCounter(against.name.to_owned()));
        }
        let (spell, values) = self.targeting().counter_with(against, by)?;
        let slot = values.slot.unwrap_or(0);
        self.tell(by.who, EventKind::Used { feature: spell.name.clone(), manual: None });
        let works = match (spell.save, against.caster.and_then(|id| self.fight.find(id))) {
            (Some(save), Some(caster)) => {
                let context = RollContext { magical: true, ..RollContext::plain(&self.fight) };
                let (id, test) =
                    (caster.id, self.game().test(&context, caster, Test::Save(save), values.dc.unwrap_or(0)));
                !self.roll_test(id, RollPurpose::SaveAgainst(save, spell.name.clone()), &test)
            }
            _ => self.beats_spell_level(Some(by.who), slot, against.level, RollPurpose::Effect(spell.name.clone()))?,
        };
        if works {
            self.counter(cast, target, later)?;
        }
        if !values.free && slot > 0 && by.slot != Some(0) {
            self.spend_slot(by.who, slot)?;
        }
        // If its turn has begun since, the reaction is back.
        self.note_cost(by.who, spell.cost.filter(|_| !self.fight.has_had_a_turn_since(by.who, cast.id)))?;
        self.pay_for(by.who, &spell)
    }
}
