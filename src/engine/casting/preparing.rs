//! From what a caster asks for to the action as it will be cast.

use std::sync::Arc;

use itertools::Itertools;

use crate::{
    dice::DamageType,
    engine::{Aiming, Authority, Cast, CastValues, Dice, Engine, Game, Intent, Occasion, Stage, Targeting},
    games::{Tag, value_of},
    lists::Distinct,
    model::{Action, Area, Assumption, Cause, Combatant, Condition, Life, Refusal, Shape, Spacing, effect::Cost, key},
};

impl Intent {
    /// The spell as this caster casts it. Needs no fight.
    pub fn work_out(
        &self,
        game: &dyn Game,
        caster: Option<&Combatant>,
        dice: &mut Dice,
    ) -> Result<(Action, CastValues), Refusal> {
        let listed = &self.action;
        let again = caster.filter(|_| listed.tagged(Tag::Again) && self.slot.is_none());
        let (repeats, held_at) = again.and_then(|caster| caster.sustains(&listed.name)).unzip();
        let paid_by =
            caster.filter(|_| listed.is_spell() && repeats.is_none()).and_then(|caster| match listed.feature {
                Some(usage) => caster.feature(usage.id),
                None => caster.free_cast(&listed.name).filter(|_| self.slot.is_none()),
            });
        let slot = match (listed.level, self.slot.filter(|slot| *slot > 0)) {
            (_, None) if !game.vocabulary().slots => None,
            (Some(level @ 1..), None) if let Some(feature) = paid_by => match feature.effect.costs_slot {
                true => feature.owner.slot_for(feature.effect, feature.id().into()).max(Some(level)),
                false => feature.effect.slot.max(Some(level)),
            },
            _ if !game.vocabulary().slots => {
                return Err(Refusal::NoUpcasting(game.vocabulary().title));
            }
            (Some(level), Some(slot)) if slot < level => {
                return Err(Refusal::SlotTooLow { action: listed.name.clone(), level, slot });
            }
            (Some(level @ 1..), slot) => slot.or(held_at.flatten()).or(lowest_slot(caster, level)),
            _ => None,
        };
        let level = self.level.or(caster.and_then(|caster| game.caster_level(&caster.sheet)));
        let mut values = CastValues {
            slot,
            level: level.unwrap_or(1),
            dc: self.dc.or(listed.dc),
            assumed: Vec::from_iter((level.is_none() && listed.scales()).then_some(Assumption::CasterLevel(1))),
            situation: self.situation.clone(),
            repeats,
            free: paid_by.is_some(),
            choice: self.choice.clone(),
            arrival: self.arrival,
            ..CastValues::default()
        };
        let mut action = listed.at(slot, values.level)?;
        values.dc = values.dc.or(paid_by.and_then(|feature| Some(feature.value(feature.effect.dc.as_ref()?).number())));
        action.feature = action.feature.or(paid_by.map(|feature| feature.id().into()));
        if repeats.is_some() && action.tagged(Tag::RepeatsAsBonusAction) {
            action.cost = Some(Cost::BonusAction);
        }
        pick_option(&mut action, self.choice.as_deref())?;
        if let Some(kind) = self.damage_type {
            choose(&mut action, kind)?;
        }
        game.apply_caster(&mut action, caster, &mut values)?;
        for extent in action.extents().filter(|extent| !extent.is_plain() || extent.constant().is_none()) {
            *extent = extent.roll(dice)?.total().into();
        }
        Ok((action, values))
    }
}

/// Of the conditions that an action offers, the one named or else the first.
fn pick_option(action: &mut Action, choice: Option<&str>) -> Result<(), Refusal> {
    let fits = |option: &&Condition| choice.is_none_or(|typed| key(option.name()).contains(&key(typed)));
    match (action.options.iter().find(fits).cloned(), choice) {
        (Some(picked), _) => action.conditions.push(picked),
        (None, Some(typed)) if action.form.is_none() && action.summons.is_none() => {
            let choices = action.options.iter().map(ToString::to_string).collect();
            return Err(Refusal::NoSuchChoice { action: action.name.clone(), typed: typed.to_owned(), choices });
        }
        (None, _) => {}
    }
    Ok(())
}

fn choose(action: &mut Action, kind: DamageType) -> Result<(), Refusal> {
    let choices = action.damage_choices();
    if !choices.iter().any(|choice| choice.is(kind)) {
        return Err(Refusal::WrongDamageType { action: action.name.clone(), chosen: kind, choices });
    }
    action.retype(|old| if choices.contains(&old) { kind } else { old });
    action.tags.retain(|tag| !matches!(tag, Tag::Choose(_)));
    Ok(())
}

/// The spell's own level, unless the caster has only higher slots at all, as a warlock does.
fn lowest_slot(caster: Option<&Combatant>, level: u8) -> Option<u8> {
    let given = caster.and_then(|caster| caster.sheet.traits.slots());
    let had = given.and_then(|given| (1..=9).zip(given).find(|(own, count)| *own >= level && **count > 0));
    Some(had.map_or(level, |(own, _)| own))
}

impl Engine {
    /// A cast as it would be aimed, with its count. Nothing is spent.
    pub fn preview(&mut self, by: Authority, aiming: Aiming) -> Result<Cast, Refusal> {
        let mut cast = self.prepare(by, aiming)?;
        self.tally(&mut cast);
        Ok(cast)
    }

    pub(crate) fn prepare(&mut self, by: Authority, mut aiming: Aiming) -> Result<Cast, Refusal> {
        self.fight.check_living(&aiming.intent.caster)?;
        self.fight.read_topics();
        let caster = aiming.intent.caster.map(|id| self.fight.get(id)).transpose()?;
        if caster.is_some_and(|caster| self.targeting().has_lost_its_mark(caster, &aiming.intent.action)) {
            Arc::make_mut(&mut aiming.intent.action).tags.push(Tag::Again);
        }
        let (mut action, mut values) = aiming.intent.work_out(self.game(), caster, &mut self.dice)?;
        caster.map_or(Ok(()), |caster| self.targeting().boost(caster, &mut action, &mut values))?;
        // On a map a chain is measured from its first target.
        if self.fight.has_map() && action.is_chain() {
            action.area = None;
        }
        action.area = action.area.take().or_else(|| self.targeting().sphere_for_limit(&action, &aiming));
        let named = aiming.named.iter().distinct().count() as u32;
        let game = self.game();
        let may_add = game.caster_may_add_targets(&action) || by.overrules && game.gm_may_add_targets(&action);
        if may_add && named > action.most_targets(None) {
            action.targets = Some(i64::from(named).into());
        }
        let caster = caster.map(|caster| self.fight.who(caster));
        let stage = Stage::Aiming(Box::new(aiming));
        Ok(Cast {
            id: self.fight.next_id(),
            by: by.user,
            occasion: Occasion::Cast,
            caster,
            action: Arc::new(action),
            values,
            tally: None,
            stage,
        })
    }
}

impl Targeting<'_> {
    /// With no map to measure on, a limit on how far apart targets may be binds only those who are spread out.
    fn sphere_for_limit(self, action: &Action, aiming: &Aiming) -> Option<Area> {
        let across = value_of!(action.tags, Tag::Within).filter(|_| !self.fight.has_map())?;
        let is_spread = aiming.intent.spacing.unwrap_or(self.fight.scene.settings.spacing) == Spacing::Spread;
        let mut groups = aiming.named.iter().map(|id| self.fight.find(*id)?.group);
        let are_together = groups.all_equal_value().is_ok_and(|group| group.is_some());
        (is_spread && !are_together)
            .then(|| Area { chosen: true, ..Area::new(Shape::Sphere, across.div_ceil(2).into()) })
    }

    /// Whether a spell that follows its target is still held, with nobody left standing under it.
    pub fn has_lost_its_mark(self, caster: &Combatant, action: &Action) -> bool {
        let bears = |cast, c: &Combatant| {
            c.health.life == Life::Up && c.conditions.iter().any(|it| it.cause == Cause::Concentration(cast))
        };
        let is_free = |(cast, _)| !self.fight.all().any(|c| c.id != caster.id && bears(cast, c));
        action.tagged(Tag::FollowsTarget)
            && !action.tagged(Tag::Again)
            && caster.sustains(&action.name).is_some_and(is_free)
    }
}
