//! A cast as it is stored: being aimed, then resolved, with all that a reaction needs to resolve it again.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::dice_tape::Tape;
use crate::{
    aim::{Aim, Tally},
    dice::{DamageType, Roll},
    engine::{Adjustments, Authority, Dice, Engine, Game, Happening, Outcome, Sightline, Targeting, Verdict},
    games::{Situation, Tag, value_of},
    grid::Placement,
    lists::{Distinct, ListMap},
    model::{
        Action, Area, Arrival, AttackKind, CastId, Cause, Combatant, CombatantId, Condition, Detail, Event, EventKind,
        FeatureId, GroupLabel, Life, Participant, Receipt, Refusal, RollDetail, Save, Shape, Spacing, UserId,
        is_default, key,
    },
};

/// One use of an action on its targets. A sword's blows and a bare saving throw are casts too.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cast {
    pub id: CastId,
    pub by: UserId,
    pub occasion: Occasion,
    pub caster: Option<Participant>,
    /// As it is cast.
    #[serde(rename = "spell")]
    pub action: Arc<Action>,
    #[serde(rename = "terms")]
    pub values: CastValues,
    pub tally: Option<Tally>,
    pub stage: Stage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Occasion {
    Cast,
    Attack,
    /// A bare saving throw or check.
    Save,
    /// A lasting area acts.
    Zone,
}

/// What a caster asks for.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Intent {
    /// As it is listed.
    #[serde(rename = "spell")]
    pub action: Arc<Action>,
    pub caster: Option<CombatantId>,
    /// Zero spends none.
    pub slot: Option<u8>,
    pub level: Option<u32>,
    pub dc: Option<i32>,
    pub situation: Vec<Situation>,
    pub spacing: Option<Spacing>,
    pub count: Option<u32>,
    /// Without it, a caster who protects for free protects the friends hit.
    pub protect: Option<Vec<CombatantId>>,
    /// For a spell that offers a choice.
    pub damage_type: Option<DamageType>,
    /// For one that offers a choice of condition, form or creature.
    pub choice: Option<String>,
    pub arrival: Option<Arrival>,
}

/// The numbers that hold for every target.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CastValues {
    pub slot: Option<u8>,
    pub level: u32,
    pub dc: Option<i32>,
    /// How the DC was worked out.
    pub basis: Option<String>,
    /// Numbers that nobody gave, in words for the card.
    #[serde(skip_serializing_if = "is_default")]
    pub assumed: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub situation: Vec<Situation>,
    /// The earlier cast that this one only uses again.
    pub repeats: Option<CastId>,
    /// A feature pays for it, in place of a slot.
    #[serde(skip_serializing_if = "is_default")]
    pub free: bool,
    /// The caster's effects that changed it, and those of them that it takes a use of.
    #[serde(skip_serializing_if = "is_default")]
    pub boosts: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub spends: Vec<FeatureId>,
    /// The form or the creature that was asked for.
    pub choice: Option<String>,
    pub arrival: Option<Arrival>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Aiming(Box<Aiming>),
    Resolved(Box<Resolution>),
    Cancelled,
}

/// A cast that waits for its targets, with the aims that its card has offered.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Aiming {
    pub intent: Intent,
    /// Typed, or picked from the menu.
    pub named: Vec<CombatantId>,
    /// Every aim that the card has offered. It only grows, so a button always means what its label said.
    pub offers: Vec<Aim>,
    /// The card is for its caster's eyes alone, and shows whom they can see.
    pub private: bool,
    /// On a map, the same as `offers`.
    #[serde(skip_serializing_if = "is_default")]
    pub places: Vec<Offered>,
    /// The placement that was typed or, as it is cast, chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub placed: Option<Placement>,
    /// Where that placement finds each target.
    #[serde(skip)]
    pub sightlines: ListMap<CombatantId, Sightline>,
}

/// A placement, whom it promised to hit, and the stored map that it was on. Older rows lack the map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Offered(pub Placement, pub Vec<CombatantId>, #[serde(default)] pub u32);

/// What came of a cast: the rolls that its targets share, and a result for each.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resolution {
    /// Rolled once for all.
    pub damage: Option<Roll>,
    /// Healing, temporary hit points or a pool, rolled once for all.
    pub amount: Option<Roll>,
    #[serde(rename = "strikes")]
    pub results: Vec<TargetResult>,
    #[serde(skip_serializing_if = "is_default")]
    pub spared: Vec<(GroupLabel, Vec<Participant>)>,
    /// What followed from the casting itself.
    pub events: Vec<Event>,
    pub receipt: Receipt,
    /// The level of the slot that it took.
    pub slot_spent: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub countered: bool,
    /// The table rolls its own dice, so nothing was applied.
    #[serde(skip_serializing_if = "is_default")]
    pub unrolled: bool,
}

/// What one attack or spell did to one target.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TargetResult {
    pub actor: Option<Participant>,
    pub target: Participant,
    /// In place of the cast's own spell.
    pub weapon: Option<Arc<Action>>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "tweaks")]
    pub adjustments: Adjustments,
    pub tape: Tape,
    /// None where nothing was rolled.
    pub outcome: Option<Outcome>,
    pub events: Vec<Event>,
    pub receipt: Receipt,
}

impl CastValues {
    pub fn situated(&self, circumstance: Situation) -> bool {
        self.situation.contains(&circumstance)
    }

    /// The GM's own `bonus 2` and `penalty 1`, taken together.
    pub fn adjustment(&self) -> i32 {
        let signed = |it: &Situation| match it {
            Situation::Bonus(amount) => *amount,
            Situation::Penalty(amount) => -amount,
            _ => 0,
        };
        self.situation.iter().map(signed).fold(0, i32::saturating_add).clamp(-99, 99)
    }
}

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
            assumed: Vec::from_iter((level.is_none() && listed.scales()).then(|| "caster level 1".into())),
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
    fn has_lost_its_mark(self, caster: &Combatant, action: &Action) -> bool {
        let bears = |cast, c: &Combatant| {
            c.health.life == Life::Up && c.conditions.iter().any(|it| it.cause == Cause::Concentration(cast))
        };
        let is_free = |(cast, _)| !self.fight.all().any(|c| c.id != caster.id && bears(cast, c));
        action.tagged(Tag::FollowsTarget)
            && !action.tagged(Tag::Again)
            && caster.sustains(&action.name).is_some_and(is_free)
    }
}

impl Cast {
    pub fn caster_id(&self) -> Option<CombatantId> {
        self.caster.as_ref().map(|caster| caster.id)
    }

    /// The cast that its conditions and its lasting area belong to.
    pub fn origin(&self) -> CastId {
        self.values.repeats.unwrap_or(self.id)
    }

    pub fn aiming(&self) -> Option<&Aiming> {
        if let Stage::Aiming(aiming) = &self.stage { Some(aiming) } else { None }
    }

    pub fn resolution(&self) -> Option<&Resolution> {
        if let Stage::Resolved(resolution) = &self.stage { Some(resolution) } else { None }
    }

    /// The level of the slot that resolving it takes.
    pub fn cost(&self) -> Option<u8> {
        let free = self.values.free
            || self.values.repeats.is_some()
            || self.aiming().is_some_and(|aiming| aiming.intent.slot == Some(0));
        self.values.slot.filter(|_| !free)
    }
}

impl TargetResult {
    pub fn new(actor: Option<Participant>, target: Participant, adjustments: Adjustments) -> TargetResult {
        let (tape, receipt) = Default::default();
        TargetResult { actor, target, weapon: None, adjustments, tape, outcome: None, events: Vec::new(), receipt }
    }

    pub fn action<'a>(&'a self, cast: &'a Cast) -> &'a Action {
        self.weapon.as_deref().unwrap_or(&cast.action)
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.outcome.as_ref().map(|outcome| outcome.verdict)
    }

    pub fn is_hit(&self, cast: &Cast) -> bool {
        self.action(cast).attack.is_some()
            && self.verdict().is_some_and(|it| !matches!(it, Verdict::Missed | Verdict::Unaffected))
    }

    /// The save that its target failed, or rolled against no DC: the action's own, or one that followed.
    pub fn failed_save(&self, cast: &Cast) -> Option<Save> {
        let action = self.action(cast);
        let own = action
            .save
            .filter(|_| matches!(self.verdict(), Some(Verdict::Failed | Verdict::Rolled)) && !action.asks_for_check());
        own.or_else(|| self.follow_ups().find_map(|(save, verdict)| (verdict == Verdict::Failed).then_some(save)))
    }

    /// The saves that effects had its target make.
    pub fn follow_ups(&self) -> impl Iterator<Item = (Save, Verdict)> {
        self.events.iter().filter(|event| event.who.id == self.target.id).filter_map(|event| match &event.what {
            EventKind::FollowUp { verdict, working, .. }
                if let Some(RollDetail(Detail::Against(save, _), _)) = working.first() =>
            {
                Some((*save, *verdict))
            }
            _ => None,
        })
    }

    /// The result, as triggers see it.
    pub fn happening<'a>(&'a self, cast: &'a Cast) -> Happening<'a> {
        let (action, outcome) = (self.action(cast), self.outcome.as_ref());
        Happening {
            action: Some(action),
            actor: self.actor.as_ref().map(|actor| actor.id),
            target: Some(self.target.id),
            slot: cast.values.slot,
            points: None,
            magical: action.is_magical(),
            adjacent: self.adjustments.sightline.map_or(action.attack == Some(AttackKind::Melee), |it| it.adjacent),
            advantage: outcome.map(|it| it.advantage).unwrap_or_default(),
            critical: outcome.is_some_and(|it| it.critical),
            damage: outcome.and_then(|it| it.damage),
            damage_parts: outcome.map_or(&[], |it| &it.damage_parts),
            damage_types: outcome.map_or(&[], |it| &it.damage_types),
            adjustments: Some(&self.adjustments),
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.verdict() == Some(Verdict::Waiting)
    }
}
