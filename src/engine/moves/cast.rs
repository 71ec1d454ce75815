//! Whether a spell or an action may be used, and on whom.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Authority;
use crate::{
    aim::{Aim, Crowd, Stake},
    engine::{Aiming, Cast, Engine, Landing, Stage, TargetChoices, Targeting},
    grid::Placement,
    lists::{Distinct, Lean, Sorting},
    model::{Action, Cause, Combatant, CombatantId, Obstacle, Refusal, Viewer, ZoneMoment, effect::Property},
};

/// Where a cast is sent.
#[derive(Debug, Clone)]
pub enum Targets {
    /// Those who have left or died since it was offered are left out.
    Creatures(Aim),
    /// The same, with the count and the one-spared-group rule waived.
    Anyway(Aim),
    /// A placement on the map, and those in sight whom it was shown to hit.
    Placed(Placement, Vec<CombatantId>),
}

impl Targets {
    pub fn ids(&self) -> Vec<CombatantId> {
        match self {
            Targets::Creatures(aim) | Targets::Anyway(aim) => aim.0.concat(),
            Targets::Placed(_, hit) => hit.clone(),
        }
    }
}

impl Engine {
    pub(super) fn use_action(&mut self, aiming: Aiming, by: Authority) -> Result<Box<Cast>, Refusal> {
        let cast = Box::new(self.preview(by, aiming)?);
        let targeting = self.targeting();
        let obstacle = targeting.check_cast(&cast, by)?;
        let named = cast.aiming().map_or(&[][..], |aiming| &aiming.named);
        if cast.action.darts.is_some() && named.len() > cast.most_targets() as usize && !named.iter().all_unique() {
            let (action, most) = (cast.action.name.clone(), cast.most_targets());
            return Err(Refusal::TooManyDarts { action, named: named.len(), most });
        }
        // An overruled obstacle is confirmed on the aim card, and a placement is always previewed.
        match targeting.named_aim(&cast).filter(|_| obstacle.is_none() && targeting.placer(&cast).is_none()) {
            Some(aim) => self.complete(cast, &aim),
            None => Ok(cast),
        }
    }

    pub(super) fn aim_cast(&mut self, mut cast: Box<Cast>, at: Targets, by: Authority) -> Result<Box<Cast>, Refusal> {
        self.tally(&mut cast);
        let targeting = self.targeting();
        targeting.obstacle(&cast, by)?;
        match at {
            Targets::Anyway(_) if !by.overrules => Err(Refusal::NeedsOverrule),
            Targets::Creatures(ref promised) | Targets::Anyway(ref promised) => {
                let aim = targeting.check_aim(&cast, promised, matches!(at, Targets::Anyway(_)))?;
                self.complete(cast, &aim)
            }
            Targets::Placed(placement, promised) => {
                let hits = targeting.check_placement(&cast, placement.clone(), &promised)?.hits;
                let targets = hits.keys().copied().collect_vec();
                if let Stage::Aiming(aiming) = &mut cast.stage {
                    (aiming.placed, aiming.sightlines) = (Some(placement), hits);
                }
                self.complete_cast(&mut cast, &targets).map(|()| cast)
            }
        }
    }

    fn complete(&mut self, mut cast: Box<Cast>, aim: &Aim) -> Result<Box<Cast>, Refusal> {
        let mut targets = aim.0.concat();
        targets.extend(self.targeting().hidden_hits(&cast, aim, self.targeting().viewer_of(&cast)));
        self.complete_cast(&mut cast, &targets).map(|()| cast)
    }
}

impl Targeting<'_> {
    /// Who sees a cast's aim card, and so whom it may be aimed at.
    pub fn viewer_of(self, cast: &Cast) -> Viewer {
        if cast.aiming().is_some_and(|aiming| aiming.private) { self.fight.viewer(cast.by) } else { Viewer::Table }
    }

    /// All that must hold before a cast is aimed. Returns the obstacle that was overruled, if one was.
    pub fn check_cast(self, cast: &Cast, by: Authority) -> Result<Option<Obstacle>, Refusal> {
        self.check_protection(cast)?;
        for id in cast.aiming().iter().flat_map(|aiming| &aiming.named) {
            self.check_target(cast, self.fight.get(*id)?)?;
        }
        self.obstacle(cast, by)
    }

    /// The obstacle that was overruled, if there was one.
    pub fn obstacle(self, cast: &Cast, by: Authority) -> Result<Option<Obstacle>, Refusal> {
        let Some(caster) = cast.caster_id() else { return Ok(None) };
        self.fight.check_living([&caster])?;
        match self.fight.get(caster)?.obstacle_to(&cast.action, cast.cost()) {
            Some(obstacle) if !by.overrules => Err(Refusal::Obstacle(obstacle)),
            obstacle => Ok(obstacle),
        }
    }

    pub fn check_protection(self, cast: &Cast) -> Result<(), Refusal> {
        let chosen = cast.aiming().and_then(|aiming| aiming.intent.protect.as_ref()).map_or(0, Vec::len);
        match (chosen > 0).then(|| self.protection(cast)) {
            Some(None) => Err(Refusal::CantProtect(cast.action.name.clone())),
            Some(Some(protection)) if chosen > protection.most => Err(Refusal::ProtectsTooMany(protection.most)),
            _ => Ok(()),
        }
    }

    /// The aim that needs no choosing: the targets named, if they are legal, or nobody, if it needs none.
    fn named_aim(self, cast: &Cast) -> Option<Aim> {
        let named = &cast.aiming()?.named;
        // An aura that does nothing as it appears has nobody to aim at.
        let waits = cast.action.lasting.as_ref().is_some_and(|lasting| !lasting.on.contains(&ZoneMoment::Cast));
        if !cast.action.is_aimed() || waits && cast.action.follows_caster() && named.is_empty() {
            return Some(Aim::default());
        }
        let crowd = (!named.is_empty()).then(|| self.crowd_around(cast, named))?;
        // `all` names the caster too, whom their own cone never hits.
        let mut named = named.iter().copied().filter(|id| crowd.holds(*id)).gather();
        if cast.action.darts.is_none() {
            named = named.into_iter().distinct().gather();
        }
        let aim = crowd.aim_at(&named).ok().filter(|_| !named.is_empty())?;
        Some(if cast.action.darts.is_some() { Aim(vec![named]) } else { aim })
    }

    /// What is left of an aim that was offered earlier, if it is still legal.
    pub fn check_aim(self, cast: &Cast, promised: &Aim, anyway: bool) -> Result<Aim, Refusal> {
        let crowd = self.target_choices(cast, self.viewer_of(cast), false).crowd;
        let left = |piece: &Vec<CombatantId>| piece.iter().copied().filter(|id| crowd.holds(*id)).gather();
        let aim = Aim(promised.0.iter().map(left).collect());
        let emptied = aim.targets().is_empty() && !promised.targets().is_empty();
        if emptied || self.placer(cast).is_some() || !anyway && !crowd.accepts(&aim) {
            return Err(Refusal::StaleAim);
        }
        self.check_targets(&cast.action, &aim.targets()).map(|()| aim)
    }

    /// A placement hits nobody in sight whom it did not promise to.
    fn check_placement(self, cast: &Cast, placement: Placement, promised: &[CombatantId]) -> Result<Landing, Refusal> {
        let named = cast.aiming().map_or(&[][..], |aiming| &aiming.named);
        let landing = self.placer(cast).ok_or(Refusal::NoMap)?.land(placement, Viewer::Gm, named);
        let seen = |id: &&CombatantId| self.fight.find(**id).is_some_and(|c| self.viewer_of(cast).sees_combatant(c));
        let as_promised = |landing: &Landing| {
            let hit = landing.hits.keys().filter(seen).gather();
            hit.iter().all(|id| promised.contains(id)) && hit.is_empty() == promised.is_empty()
        };
        landing.ok().filter(as_promised).ok_or(Refusal::StaleAim)
    }

    /// The aims worth offering, best first, and what is wrong with the targets named, if anything.
    pub fn legal_aims(
        self,
        cast: &Cast,
        target_choices: &TargetChoices,
        named: &[CombatantId],
    ) -> (Vec<Aim>, Option<crate::aim::Fault>) {
        let (action, crowd) = (&cast.action, &target_choices.crowd);
        let (aims, fault) = match crowd.aim_at(named) {
            _ if !action.is_aimed() => (vec![Aim::default()], None),
            _ if named.is_empty() => {
                let needs_nobody = action.lasting.is_some() || !action.has_effect();
                let best = self.all_darts_at_one(cast, crowd).into_iter().chain(crowd.best());
                (best.chain(needs_nobody.then(Aim::default)).gather(), None)
            }
            Ok(aim) => (vec![aim], None),
            Err(fault) => (crowd.repairs(named), Some(fault)),
        };
        // Swapping one goblin for another just like it is no new choice, unless the caster named them.
        let likeness = |aim: &Aim| {
            let like = |c: &Combatant| {
                let (own, group) =
                    (named.contains(&c.id).then_some(c.id), self.fight.group_seen(c, self.viewer_of(cast)));
                (own, c.name.split_number().0.to_owned(), group, c.health.vigour(c.sheet.hp) as u8)
            };
            aim.targets().into_iter().filter_map(|id| self.fight.find(id)).map(like).in_order().collect_vec()
        };
        (aims.into_iter().map(|aim| self.trim(action, aim)).unique_by(likeness).gather(), fault)
    }

    /// At a foe whom the caster's concentration has marked, or else at one that it is fighting, or else at the most harmed.
    fn all_darts_at_one(self, cast: &Cast, crowd: &Crowd) -> Option<Aim> {
        let caster =
            self.fight.find(cast.caster_id()?).filter(|_| cast.action.darts.is_some() && cast.most_targets() > 1)?;
        let mark = caster.concentration.as_ref().map(|held| Cause::Concentration(held.cast));
        let foes = crowd.candidates().filter(|it| it.stake == Stake::Foe).filter_map(|it| self.fight.find(it.id));
        let foe = foes.min_by_key(|foe| {
            let is_marked = foe.conditions.iter().any(|it| Some(it.cause) == mark);
            (
                !foe.stands(),
                !is_marked,
                !foe.shares_a_group_with(caster),
                Reverse(foe.health.vigour(foe.sheet.hp) as u8),
            )
        })?;
        Some(Aim(vec![vec![foe.id]]))
    }
}

impl Combatant {
    /// `slot` is the level of the slot that the action would take.
    pub fn obstacle_to(&self, action: &Action, slot: Option<u8>) -> Option<Obstacle> {
        let name = || self.name.clone();
        let stops = |applies: bool, property| if applies { self.cause_of(property) } else { None };
        match slot {
            _ if !self.can_take_turn() => Some(Obstacle::Unable(name())),
            Some(level) if !self.has_slot(level) => Some(Obstacle::NoSlot(name(), level)),
            _ if self.spent.actions.contains(action.recharge_name()) => {
                Some(Obstacle::NotRecharged(name(), action.name.clone()))
            }
            _ if let Some(cause) = stops(action.is_spell(), Property::CantCast)
                .or_else(|| stops(action.attack.is_some(), Property::CantAttack)) =>
            {
                Some(Obstacle::Stopped { who: name(), action: action.name.clone(), by: cause.label().to_owned() })
            }
            _ if action.uses.is_none() && action.spends.is_none() && action.feature.is_none() => None,
            _ => {
                let own = self.check_uses(self.counter_of(action), action.spends.as_deref(), 1);
                match own.and_then(|()| action.feature.map_or(Ok(()), |usage| self.usable_feature(usage).map(drop))) {
                    Ok(()) => None,
                    Err(Refusal::Obstacle(obstacle)) => Some(obstacle),
                    Err(other) => Some(Obstacle::Feature(Box::new(other))),
                }
            }
        }
    }
}
