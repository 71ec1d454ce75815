//! Turning a cast and a fight into the question that `aim` answers.

pub mod aim_odds;
pub mod target_odds;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Adjustments, Attempt, Cast, CastValues, DamageSource, Engine, Game, RollContext, Sightline, TargetOdds};
use crate::{
    aim::{Aim, Candidate, Crowd, Limit, Stake, Tally},
    dice::Expr,
    games::{Tag, game_of},
    lists::{Distinct, Lean, ListMap, Sorting},
    model::{
        Action, Combatant, CombatantId, FeatureId, Fight, GroupLabel, Participant, Refusal, Side, Spacing, Viewer,
        effect::{Filter, Modifier, Protects, Topics},
        is_default,
    },
};

/// The questions that come before a move: who can be reached, hit or protected, and at what odds. It changes nothing.
#[derive(Clone, Copy)]
pub struct Targeting<'a> {
    pub fight: &'a Fight,
}

impl<'a> Targeting<'a> {
    pub fn game(self) -> &'static dyn Game {
        game_of(self.fight.scene.rules)
    }

    /// The server's own spell of this name, or else the game's.
    pub fn spell_named(self, name: &str) -> Option<&'a Action> {
        let homebrew = self.fight.homebrew.iter().find(|action| action.name == name).map(|action| &**action);
        homebrew.or_else(|| Some(self.game().book().spells().get(name)?.1))
    }

    /// Why an action can't be tried on a target, if it can't.
    pub fn check_attempt(
        self,
        action: &Action,
        values: &CastValues,
        actor: &Combatant,
        target: &Combatant,
    ) -> Result<(), Refusal> {
        self.check_reach(actor, target, action)?;
        self.game().check_aim(self.fight, action, actor, target)?;
        if !self.game().rolls_to_cast() {
            return Ok(());
        }
        let adjustments = &Adjustments { sightline: self.sightline(actor, target), ..Adjustments::default() };
        self.game().check_attempt(&Attempt {
            fight: self.fight,
            action,
            values,
            actor: Some(actor),
            target,
            shared: None,
            adjustments,
        })
    }
}

/// How a caster shelters friends inside an area. They are still targets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protection {
    pub most: usize,
    /// It also stops the damage that a save would halve.
    pub whole: bool,
    /// It costs nothing, so it is used without being asked for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub free: bool,
    /// The feature that gives it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Option<FeatureId>,
}

/// A cast's possible targets, as one viewer knows them.
pub struct TargetChoices {
    pub crowd: Crowd,
    /// Only for those whose numbers the viewer may know.
    pub odds_by_target: ListMap<CombatantId, TargetOdds>,
}

impl Engine {
    /// Works out the count as things stand, rolling the d3 if it is called for and has not been rolled.
    pub fn tally(&mut self, cast: &mut Cast) {
        let (Some(area), Some(aiming)) = (&cast.action.area, cast.aiming().filter(|_| !self.fight.has_map())) else {
            return;
        };
        let sign = match aiming.intent.spacing.unwrap_or(self.fight.scene.settings.spacing) {
            _ if aiming.intent.count.is_some() => None,
            Spacing::Normal => None,
            Spacing::Tight => Some(1),
            Spacing::Spread => Some(-1),
        };
        let clump = sign.map(|sign| sign * self.fight.clump(cast.caster_id(), &mut self.dice) as i32);
        cast.tally = Some(Tally { clump, decreed: aiming.intent.count, ..Tally::of(area) });
    }
}

impl Targeting<'_> {
    /// With `odds`, expected harm is worked out too, to rank aims by.
    pub fn target_choices(self, cast: &Cast, viewer: Viewer, odds: bool) -> TargetChoices {
        let action = &cast.action;
        let caster = cast.caster_id().and_then(|id| self.fight.find(id));
        let side = caster.map_or(Side::Party, |caster| caster.side);
        let protection = self.protection(cast);
        let chosen = cast.aiming().and_then(|aiming| aiming.intent.protect.as_ref());
        let wards = protection.filter(|protection| protection.free && chosen.is_none());
        let spread = action.damage.as_ref().map_or(Ok(Vec::new()), Expr::odds_by_type);
        let spread = odds.then_some(spread).and_then(Result::ok).filter(|_| action.is_harmful() && action.has_effect());
        let hostile = action.is_harmful() || action.tagged(Tag::Hostile);
        // A DC is announced, but the chance to hit would give away a secret attack bonus.
        let caster_rolls = action.attack.is_some() || self.game().rolls_to_cast();
        let foreseen = !caster_rolls || caster.is_none_or(|caster| viewer.knows(&self.fight.who(caster)));

        // Someone whose only company is hidden is in no group, as far as the viewer knows.
        let groups = if action.hits_everyone() { self.fight.groups(viewer) } else { ListMap::new() };
        let mut odds_by_target = ListMap::new();
        let candidates = self.fight.seen_by(viewer).filter(|target| self.can_pick(cast, target)).map(|target| {
            let known = viewer.knows(&self.fight.who(target));
            let protected = protection.filter(|_| chosen.is_some_and(|chosen| chosen.contains(&target.id)));
            let adjustments = Adjustments {
                protected,
                sightline: self.sightline_of(cast, target).filter(|_| odds),
                ..Adjustments::default()
            };
            let attempt = Attempt {
                fight: self.fight,
                action,
                values: &cast.values,
                actor: caster,
                target,
                shared: None,
                adjustments: &adjustments,
            };
            let target_odds = spread
                .as_ref()
                .filter(|_| known && foreseen)
                .and_then(|spread| self.game().target_odds(&attempt, spread));
            odds_by_target.extend(target_odds.map(|target_odds| (target.id, target_odds)));

            let stake = match (hostile, target.side == side) {
                (false, true) if action.heal.is_some() && !needs_healing(target) && known => Stake::Nothing,
                (false, true) if action.tagged(Tag::Stabilises) && !target.is_dying() => Stake::Nothing,
                (false, true) => Stake::Foe,
                (false, false) => Stake::Friend,
                (true, false) if known && self.is_immune(action, target) => Stake::Nothing,
                (true, false) if target.side == Side::Neutral => Stake::Neutral,
                (true, false) => Stake::Foe,
                (true, true) if protected.is_some_and(|protection| protection.whole) => Stake::Nothing,
                (true, true) if wards.is_some() && Some(target.id) != cast.caster_id() => Stake::Ward,
                (true, true) => Stake::Friend,
            };
            let harm = match target_odds {
                _ if stake != Stake::Foe => 0.0,
                Some(target_odds) => target_odds.damage + target_odds.fails,
                // A foe whose numbers are secret is taken to be an ordinary one, whatever it is.
                None => spread.iter().flatten().map(|(_, odds)| odds.mean() * 0.75).sum::<f64>() + 0.5,
            };
            let need = if action.heal.is_some() && stake == Stake::Foe {
                target.health.vigour(target.sheet.hp) as i64
            } else {
                0
            };
            Candidate {
                id: target.id,
                group: target.group.filter(|label| groups.contains_key(label)),
                stake,
                harm: (harm * 1000.0) as i64 + need,
            }
        });
        let candidates = candidates.gather();
        let limit = Limit { wards: wards.map_or(0, |protection| protection.most), ..cast.limit() };
        TargetChoices { crowd: Crowd::new(candidates, limit), odds_by_target }
    }

    fn can_pick(self, cast: &Cast, target: &Combatant) -> bool {
        let caster = cast.caster_id().and_then(|id| self.fight.find(id));
        self.can_target(&cast.action, caster, target)
            && (cast.action.attack.is_none() || self.check_target(cast, target).is_ok())
    }

    /// As much of the crowd as it takes to judge an aim at some targets.
    pub(crate) fn crowd_around(self, cast: &Cast, named: &[CombatantId]) -> Crowd {
        let viewer = self.viewer_of(cast);
        // With several pieces, the aim has to be searched for.
        if cast.limit().pieces > 1 {
            return self.target_choices(cast, viewer, false).crowd;
        }
        let group = |c: &Combatant| c.group.filter(|_| cast.action.hits_everyone());
        let matters = |c: &&Combatant| (named.contains(&c.id) || group(c).is_some()) && self.can_pick(cast, c);
        let candidate = |c: &Combatant| Candidate { id: c.id, group: group(c), stake: Stake::Nothing, harm: 0 };
        Crowd::new(self.fight.seen_by(viewer).filter(matters).map(candidate), cast.limit())
    }

    /// Why a named combatant can't be a target, if it can't.
    pub fn check_target(self, cast: &Cast, target: &Combatant) -> Result<(), Refusal> {
        let caster = cast.caster_id().and_then(|id| self.fight.find(id));
        match caster {
            Some(caster) if caster.id == target.id && cast.action.is_for_others() => {
                Err(Refusal::OnlyOnAnother(cast.action.name.clone()))
            }
            _ if target.is_dead() && !cast.action.tagged(Tag::Revives) => Err(Refusal::Dead(target.name.clone())),
            Some(caster) => self.check_attempt(&cast.action, &cast.values, caster, target),
            None => Ok(()),
        }
    }

    /// The hidden who share a wholly hit group, as far as the count has room for them.
    pub fn hidden_hits(self, cast: &Cast, aim: &Aim, viewer: Viewer) -> Vec<CombatantId> {
        if !cast.action.hits_everyone() || self.fight.all().all(|c| viewer.sees_combatant(c)) {
            return Vec::new();
        }
        let caster = cast.caster_id().and_then(|id| self.fight.find(id));
        let exposed = |c: &&Combatant| self.can_target(&cast.action, caster, c);
        let in_piece = |piece: &Vec<CombatantId>| {
            let unseen = self.fight.all().filter(|c| !viewer.sees_combatant(c)).filter(exposed).filter(|hidden| {
                let mut seen = self.fight.mates(hidden).filter(|c| viewer.sees_combatant(c)).filter(exposed).peekable();
                seen.peek().is_some() && seen.all(|mate| piece.contains(&mate.id))
            });
            unseen.map(|c| c.id).take((cast.most_targets() as usize).saturating_sub(piece.len())).gather()
        };
        aim.0.iter().flat_map(in_piece).distinct().gather()
    }

    /// The rest of each group that an area hits only in part.
    pub fn spared(self, cast: &Cast, targets: &[CombatantId]) -> Vec<(GroupLabel, Vec<Participant>)> {
        if !cast.action.hits_everyone() || self.fight.has_map() {
            return Vec::new();
        }
        let caster = cast.caster_id().and_then(|id| self.fight.find(id));
        let hit =
            self.fight.groups(Viewer::Gm).into_iter().filter(|(_, all)| all.iter().any(|c| targets.contains(&c.id)));
        let spared = |c: &&Combatant| !targets.contains(&c.id) && self.can_target(&cast.action, caster, c);
        let rest = hit.map(|(label, all)| (label, all.into_iter().filter(spared).map(|c| self.fight.who(c)).gather()));
        rest.filter(|(_, rest)| !rest.is_empty()).gather()
    }

    pub fn protection(self, cast: &Cast) -> Option<Protection> {
        self.protection_by(self.fight.find(cast.caster_id()?)?, &cast.action, &cast.values)
    }

    pub fn protection_by(self, caster: &Combatant, action: &Action, values: &CastValues) -> Option<Protection> {
        action.save?;
        let context = RollContext { action: Some(action), actor: Some(caster), ..RollContext::plain(self.fight) };
        let ways =
            context.modifiers_about(caster, Topics::PROTECTION, |modifier| matches!(modifier, Modifier::Protects(_)));
        let protections = ways.iter().filter_map(|applied| {
            let Modifier::Protects(how) = *applied.modifier else { return None };
            let most = match how {
                Protects::SparesBySlot => 1 + usize::from(values.slot.unwrap_or(0)),
                Protects::CanSpare | Protects::CanPassSave => {
                    self.game().casting_modifier(caster, values).max(1) as usize
                }
            };
            let by = Some(applied.from.id());
            Some(Protection { most, whole: how != Protects::CanPassSave, free: how == Protects::SparesBySlot, by })
        });
        protections.max_by_key(|protection| protection.free)
    }

    /// Which of the targets the caster protects: those chosen, or else the weakest friends.
    pub fn protected(self, cast: &Cast, targets: &[CombatantId]) -> Vec<CombatantId> {
        let Some((protection, caster)) = self.protection(cast).zip(cast.caster_id().and_then(|id| self.fight.find(id)))
        else {
            return Vec::new();
        };
        let chosen = cast.aiming().and_then(|aiming| aiming.intent.protect.as_ref());
        let wanted = |c: &&Combatant| match chosen {
            Some(chosen) => chosen.contains(&c.id),
            None => protection.free && c.side == caster.side && c.id != caster.id && !c.hidden,
        };
        let hit = targets.iter().filter_map(|id| self.fight.find(*id)).filter(wanted);
        hit.in_order_of(|c| c.health.hp).map(|c| c.id).take(protection.most).collect()
    }

    /// Why one casting can't take in all of these, if it can't.
    pub fn check_targets(self, action: &Action, targets: &[CombatantId]) -> Result<(), Refusal> {
        let targets: Vec<_> = targets.iter().distinct().map(|id| self.fight.get(*id)).try_collect()?;
        self.check_spread(action, &targets)?;
        self.game().check_targets(self.fight, action, &targets)
    }

    /// As much of an aim, from its first target on, as one casting can take in.
    pub fn trim(self, action: &Action, mut aim: Aim) -> Aim {
        for piece in aim.0.iter_mut().filter(|piece| self.check_targets(action, piece).is_err()) {
            for id in std::mem::take(piece) {
                piece.push(id);
                piece.truncate(piece.len() - usize::from(self.check_targets(action, piece).is_err()));
            }
        }
        aim
    }

    /// On a map: where a target is, from an area's origin or else from the caster.
    pub(crate) fn sightline_of(self, cast: &Cast, target: &Combatant) -> Option<Sightline> {
        match cast.action.area {
            Some(_) => cast.aiming()?.sightlines.get(&target.id).copied(),
            None => self.sightline(self.fight.find(cast.caster_id()?)?, target),
        }
    }

    pub(crate) fn can_target(self, action: &Action, caster: Option<&Combatant>, target: &Combatant) -> bool {
        let is_source = action.area.is_some() && action.range.is_none() && action.is_harmful();
        let is_caster = caster.is_some_and(|caster| caster.id == target.id);
        (!target.is_dead() || action.tagged(Tag::Revives))
            && !(is_caster && (is_source || action.attack.is_some() || action.is_for_others()))
            && caster.is_none_or(|caster| self.check_reach(caster, target, action).is_ok())
            && caster.is_none_or(|caster| self.game().check_aim(self.fight, action, caster, target).is_ok())
    }

    fn is_immune(self, action: &Action, target: &Combatant) -> bool {
        let source = DamageSource { magical: action.is_magical(), from_spell: action.is_spell() };
        let types = action.damage.as_ref().map(Expr::types);
        let unhurt = |types: &Vec<_>| {
            !types.is_empty() && types.iter().all(|kind| self.game().defend(target, Some(*kind), 1000, source) == 0)
        };
        let unmoved = action.conditions.iter().all(|condition| target.is_immune_to(condition));
        !action.can_affect(target)
            || !action.requires.hold_of_other(target)
            || unmoved && types.as_ref().map_or(!action.conditions.is_empty(), unhurt)
    }
}

fn needs_healing(target: &Combatant) -> bool {
    target.sheet.hp.is_none_or(|max| target.health.current() < max) || target.health.nonlethal > 0
}

impl Cast {
    fn limit(&self) -> Limit {
        Limit {
            count: self.most_targets() as usize,
            pieces: self.tally.map_or(1, |tally| tally.aims()) as usize,
            wards: 0,
        }
    }

    /// The most that one aim may hit.
    pub fn most_targets(&self) -> u32 {
        let decreed = self.aiming().and_then(|aiming| aiming.intent.count);
        decreed.unwrap_or_else(|| self.action.most_targets(self.tally))
    }
}

impl Action {
    /// Whether it fills an area, so that the one-spared-group rule binds it.
    pub fn hits_everyone(&self) -> bool {
        self.area.as_ref().is_some_and(|area| !area.chosen)
    }

    fn is_for_others(&self) -> bool {
        self.requires.iter().any(|filter| *filter == Filter::OnAnother)
    }

    /// The lesser of what its area holds and what its own text allows.
    pub fn most_targets(&self, tally: Option<Tally>) -> u32 {
        let picks = self.targets.as_ref().or(self.darts.as_ref()).and_then(Expr::constant);
        let picks = picks.map(|picks| picks.clamp(1, 1000) as u32);
        [tally.map(|tally| tally.count()), picks].into_iter().flatten().min().unwrap_or(1)
    }
}
