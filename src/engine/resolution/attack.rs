//! Attacks: who can reach whom, and the groups that fighting makes.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::{
    dice::Expr,
    engine::{
        Authority, Cast, CastValues, Engine, LeftOver, Occasion, Resolution, Sightline, Stage, TargetResult, Targeting,
        Verdict, is_legal, opportunity_attack,
    },
    games::Situation,
    model::{
        Action, AttackKind, BackRankReason, Combatant, CombatantId, Condition, Fight, Life, Rank, Refusal, Rolls, Side,
        UserId, effect::Property,
    },
};

thread_local! {
    /// What a cast of attacks has in the place of a spell. Each thread has its own, as threads would contend for one Arc's count.
    static ATTACK: Arc<Action> = Arc::new(Action { name: Action::UNNAMED_WEAPON.into(), ..Action::default() });
}

/// One attack roll.
pub struct SingleAttack {
    pub attacker: CombatantId,
    pub target: CombatantId,
    pub weapon: Arc<Action>,
    /// Added to a hit, unless its attacker has hit already.
    pub extra: Option<Expr>,
    pub is_paid_for: bool,
}

impl SingleAttack {
    pub fn new(attacker: CombatantId, target: CombatantId, weapon: Arc<Action>) -> SingleAttack {
        SingleAttack { attacker, target, weapon, extra: None, is_paid_for: false }
    }
}

impl Engine {
    /// Makes the attacks in order.
    pub(crate) fn attack(
        &mut self,
        by: UserId,
        singles: Vec<SingleAttack>,
        situation: Vec<Situation>,
    ) -> Result<Box<Cast>, Refusal> {
        self.fight.check_living(singles.iter().map(|single| &single.target))?;

        // With no turns to count, each command is one.
        if !self.fight.has_turns() {
            self.refill_turn_uses();
            self.fight.each_mut(|c| c.turn.charged).for_each(|c| c.turn.charged = false);
        }
        let is_open = |fight: &Fight, attacker, target| {
            let pair = fight.find(attacker).zip(fight.find(target));
            pair.is_some_and(|(attacker, target)| target.health.life == Life::Up && !attacker.is_shut_off_from(target))
        };
        let pairs = singles.iter().map(|single| (single.attacker, single.target));
        let open: SmallVec<[_; 4]> =
            pairs.filter(|(attacker, target)| is_open(&self.fight, *attacker, *target)).collect();
        let cant_attack = |id: &CombatantId| self.fight.find(*id).is_some_and(|c| c.is(Property::CantAttack));
        let overruled: SmallVec<[_; 4]> = singles.iter().map(|single| single.attacker).filter(cant_attack).collect();
        let action = ATTACK.with(Arc::clone);
        let mut cast =
            Box::new(self.unaimed(by, Occasion::Attack, action, CastValues { situation, ..CastValues::default() }));
        let mut resolution = Box::new(Resolution {
            unrolled: self.fight.scene.settings.rolls == Rolls::Table,
            results: Vec::with_capacity(singles.len()),
            ..Resolution::default()
        });
        let mut extra_spent = SmallVec::<[_; 4]>::new();
        for SingleAttack { attacker, target, mut weapon, extra, is_paid_for } in singles {
            if let Some(first) = weapon.options.first().filter(|it| !weapon.conditions.contains(it)).cloned() {
                Arc::make_mut(&mut weapon).conditions.push(first);
            }

            let victim = self.fight.get(target)?;
            let mut result = TargetResult::new(
                Some(self.fight.who(self.fight.get(attacker)?)),
                self.fight.who(victim),
                self.adjustments_for(victim),
            );
            // Nobody is finished off by the tail of a command that was typed while they stood, or struck once
            // swallowed.
            let mut held =
                victim.is_dead() || !is_open(&self.fight, attacker, target) && open.contains(&(attacker, target));
            result.adjustments.left_over = (held && !resolution.unrolled).then_some(LeftOver::Free);
            held |= is_needless(attacker, &weapon, victim, &resolution.results);
            result.adjustments.sightline = self.targeting().sightline(self.fight.get(attacker)?, victim);
            result.adjustments.opportunity =
                self.targeting().is_opportunity(attacker, target) && weapon.attack == Some(AttackKind::Melee);
            if result.adjustments.opportunity {
                result.adjustments.sightline =
                    result.adjustments.sightline.map(|_| Sightline { adjacent: true, ..Sightline::default() });
            } else if !held && self.fight.get(attacker)?.is_able() {
                let mark = self.events.len();
                self.close_in(attacker, target, &weapon)?;
                self.events.hand_over(mark, &mut resolution.events);
            }
            // A lasting area may fell or sicken the attacker on the way in.
            let arrived = self.fight.get(attacker)?;
            held |= !arrived.is_able() || arrived.is(Property::CantAttack) && !overruled.contains(&attacker);
            result.adjustments.extra.extend(extra.filter(|_| !extra_spent.contains(&attacker)));
            if !held {
                let mark = self.events.len();
                if !is_paid_for {
                    self.pay_for(attacker, &weapon)?;
                }
                if self.fight.get(attacker)?.history.last_attacked != Some(target) {
                    self.fight.history_mut(attacker)?.last_attacked = Some(target);
                }
                self.events.hand_over(mark, &mut resolution.events);
            }
            result.weapon = Some(weapon);
            let at = resolution.results.len();
            resolution.results.push(result);
            if !held && !resolution.unrolled {
                self.roll_outcome(&cast, &mut resolution, at)?;
                self.apply_outcome(&cast, &mut resolution, at)?;
                match resolution.results[at].verdict() {
                    Some(Verdict::Missed) => resolution.results[at].adjustments.extra.clear(),
                    _ => extra_spent.push(attacker),
                }
            }
        }
        let is_taken = |(attacker, leaver): &(CombatantId, CombatantId)| {
            resolution.results.iter().any(|it| {
                it.adjustments.opportunity
                    && it.target.id == *leaver
                    && it.actor.as_ref().is_some_and(|actor| actor.id == *attacker)
            })
        };
        self.fight.scene.provoked.retain(|pair| !is_taken(pair));
        cast.stage = Stage::Resolved(resolution);
        self.reveal_attacker(&mut cast)?;
        Ok(cast)
    }

    /// A mêlée attack, hit or miss, moves the attacker into the target's group, along with its captives.
    pub(in crate::engine) fn close_in(
        &mut self,
        attacker: CombatantId,
        target: CombatantId,
        weapon: &Action,
    ) -> Result<(), Refusal> {
        let (mover, host) = (self.fight.get(attacker)?, self.fight.get(target)?);
        self.targeting().check_reach(mover, host, weapon)?;
        if self.targeting().must_close_in(mover, host, weapon) {
            let party = self.fight.with_captives(mover);
            let movers = self.fight.engage(&party, target, &mut self.events)?;
            if !movers.is_empty() {
                self.fight.turn_mut(attacker)?.charged = true;
                self.moved(&movers)?;
            }
        }
        Ok(())
    }
}

/// Whether a blow could only give a condition that an earlier one of the same command has given.
pub(crate) fn is_needless(
    attacker: CombatantId,
    weapon: &Action,
    target: &Combatant,
    earlier: &[TargetResult],
) -> bool {
    let gave_it = |it: &TargetResult| {
        it.target.id == target.id
            && it.actor.as_ref().is_some_and(|actor| actor.id == attacker)
            && it.weapon.as_ref().is_some_and(|own| own.name == weapon.name)
            && it.outcome.as_ref().is_some_and(|outcome| outcome.takes_hold)
    };
    let does_no_damage =
        || weapon.damage.as_ref().is_none_or(|dice| dice.constant() == Some(0)) && weapon.rider.is_none();
    let adds_nothing =
        |given: &Condition| target.has(given) && target.effect_table().condition(given).is_none_or(|it| !it.stacks);
    earlier.iter().any(gave_it) && does_no_damage() && weapon.conditions.first().is_some_and(adds_nothing)
}

impl<'a> Targeting<'a> {
    /// Whether a target has just left an attacker's reach, on a turn that is not the attacker's alone.
    pub fn is_opportunity(self, attacker: CombatantId, target: CombatantId) -> bool {
        self.fight.scene.provoked.contains(&(attacker, target))
            && (!self.fight.is_turn_of(attacker) || self.fight.is_turn_of(target))
    }

    /// Whether, without a map, a blow would take its attacker to another group.
    pub fn must_close_in(self, attacker: &Combatant, target: &Combatant, weapon: &Action) -> bool {
        let is_there = attacker.id == target.id || attacker.shares_a_group_with(target) && !target.is_dead();
        weapon.melee_reach().is_some() && !is_there && !self.fight.has_map()
    }

    /// Each who could take an opportunity attack now, and on whom, as far as the table sees.
    pub fn open_opportunities(self) -> impl Iterator<Item = (&'a Combatant, &'a Combatant)> {
        let fight = self.fight;
        let pairs =
            fight.scene.provoked.iter().filter_map(|(id, leaver)| Some((fight.find(*id)?, fight.find(*leaver)?)));
        pairs.filter(move |(attacker, leaver)| {
            !attacker.hidden
                && !leaver.hidden
                && self.is_opportunity(attacker.id, leaver.id)
                && is_legal(fight, opportunity_attack(attacker.id, leaver.id), Authority::default())
        })
    }

    /// Whether the map or else the ranks allow an attack. Anyone in any rank can be shot.
    pub fn check_reach(self, attacker: &Combatant, target: &Combatant, weapon: &Action) -> Result<(), Refusal> {
        if attacker.is_shut_off_from(target) {
            return Err(Refusal::ShutOff(attacker.name.clone(), target.name.clone()));
        }
        if weapon.attack == Some(AttackKind::Melee) && self.is_opportunity(attacker.id, target.id) {
            return Ok(());
        }
        if self.fight.has_map() {
            return self.check_distance(attacker, target, weapon);
        }
        let Some(reach) = weapon.melee_reach() else { return Ok(()) };

        let guarded_hero = target.standing.because == Some(BackRankReason::Guarded) && target.side == Side::Party;
        let slips_past = guarded_hero && attacker.is(Property::SlipsPastGuards);
        let middle = [attacker, target].into_iter().find(|c| c.standing.rank == Rank::Middle);
        let is_apart = !attacker.shares_a_group_with(target);
        if let Some(held) = attacker.cause_of(Property::CantMove).filter(|_| is_apart) {
            return Err(Refusal::Pinned {
                attacker: attacker.name.clone(),
                by: held.name.to_string(),
                target: target.name.clone(),
            });
        }
        match middle {
            _ if attacker.standing.rank == Rank::Back => Err(Refusal::MeleeFromBack(attacker.name.clone())),
            _ if target.standing.rank == Rank::Back && !slips_past => Err(Refusal::MeleeIntoBack(target.name.clone())),
            Some(middle) if reach < 10 && !attacker.is(Property::Reach) => {
                Err(Refusal::NeedsReach(middle.name.clone()))
            }
            _ => Ok(()),
        }
    }
}

impl Action {
    /// The reach of a mêlée attack, or of a grapple or the like that is saved against in its place.
    pub(crate) fn melee_reach(&self) -> Option<u32> {
        let is_wrestling = self.attack.is_none() && !self.best_of.is_empty() && !self.is_spell();
        self.reach.filter(|_| self.attack == Some(AttackKind::Melee) || is_wrestling)
    }
}
