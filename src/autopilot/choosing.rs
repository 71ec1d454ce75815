//! Whom to act on, and with what.

use std::cmp::Reverse;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{
    Estimates, Why,
    estimates::{Case, Prospect},
    repertoire::{Ability, Aimed, Kind},
    surroundings::{Seen, Surroundings, has_one_enemy_left},
    turn::keeps_concentrating,
    worth::{self, HORIZON},
};
use crate::{
    aim::{Aim, Candidate, Crowd, Limit, Stake, Tally},
    dice::Roller,
    engine::{Cast, Dice, Occasion, Stage, Targeting, Targets},
    lists::{Lean, Sorting},
    model::{
        CombatantId, InForce, Rank, Side, Tactics, Viewer, VisibleHealth,
        effect::{FeatureUse, Scope},
    },
};

/// Harm to a friend counts for more than the same harm to an enemy.
const FRIENDLY_FIRE: f64 = 2.0;
/// Anything that is worth less is not worth doing.
const LEAST_WORTH: f64 = 0.01;
/// A smaller chance to drop someone does not draw the cunning to them.
const LIKELY: f64 = 0.25;

pub struct Plan<'r> {
    pub ability: &'r Ability,
    pub at: Targets,
    pub worth: f64,
    pub why: Why,
    pub is_melee: bool,
    /// The chance that it drops its one target.
    pub drops: f64,
}

pub struct Chooser<'a, 's> {
    surroundings: &'s Surroundings<'a>,
    estimates: &'s mut Estimates,
    dice: &'s mut Dice,
    /// For each who is seen, once it has been looked up.
    cases: SmallVec<[Option<Case>; 16]>,
}

/// The best ability to use on one enemy.
#[derive(Clone, Copy)]
struct AttackChoice<'r> {
    ability: &'r Ability,
    prospect: Prospect,
    worth: f64,
}

impl<'a, 's> Chooser<'a, 's> {
    pub fn new(surroundings: &'s Surroundings<'a>, estimates: &'s mut Estimates, dice: &'s mut Dice) -> Self {
        Chooser { surroundings, estimates, dice, cases: SmallVec::from_elem(None, surroundings.seen.len()) }
    }

    pub fn best<'r>(&mut self, abilities: &[&'r Ability]) -> Option<Plan<'r>> {
        let single: SmallVec<[_; 16]> = abilities.iter().copied().filter(|it| it.is_for_one_enemy).collect();
        let mut best = if single.is_empty() { None } else { self.on_one_enemy(&single) };
        let to_beat = |best: &Option<Plan>| best.as_ref().map_or(LEAST_WORTH, |plan| plan.worth);
        let mut hopes = SmallVec::<[(f64, &Ability); 8]>::new();
        // A blow's worth is capped by the hit points that are left, so a boon would always beat the last one.
        let may_win = best.as_ref().is_some_and(|plan| plan.drops >= LIKELY)
            && has_one_enemy_left(self.surroundings.fight, self.surroundings.actor);
        for ability in abilities.iter().filter(|it| !(it.is_for_one_enemy || may_win && it.is_a_boon())) {
            let hope = self.most_worth(ability);
            if hope > to_beat(&best) {
                hopes.insert(hopes.partition_point(|(other, _)| *other >= hope), (hope, ability));
            }
        }
        // The search for an aim is slow, and the most hopeful ability usually leaves no other worth searching for.
        for (hope, ability) in hopes {
            if hope > to_beat(&best) {
                best = self.on_others(ability).filter(|plan| plan.worth > to_beat(&best)).or(best);
            }
        }
        best
    }

    /// The best aim at a count that has been rolled.
    pub fn aim(&mut self, ability: &Ability, aimed: &Aimed, count: u32) -> Option<Targets> {
        self.spread(ability, aimed, count).map(|plan| plan.at)
    }

    fn on_one_enemy<'r>(&mut self, abilities: &[&'r Ability]) -> Option<Plan<'r>> {
        let surroundings = self.surroundings;
        // One who is inside a creature is out of reach, but still in the fight.
        let stands =
            |seen: &Seen| seen.is_up() && seen.it.side.opposes(surroundings.actor.side) && !seen.it.is_in_hiding();
        let (tactics, anyone_stands) = (surroundings.actor.tactics(), surroundings.seen.iter().any(stands));
        let is_fair_game = |seen: &&Seen| {
            seen.is_up() || !anyone_stands || *tactics == Tactics::Ruthless && seen.is_beside && seen.is_down()
        };
        let mut enemies = SmallVec::<[(Preference, &Seen); 16]>::new();
        for seen in surroundings.enemies().filter(is_fair_game) {
            let own = Preference::for_enemy(surroundings, tactics, seen);
            enemies.insert(enemies.iter().rposition(|(other, _)| *other <= own).map_or(0, |at| at + 1), (own, seen));
        }
        let has_favourite = enemies.first().is_some_and(|(_, seen)| favour(surroundings, tactics, seen).is_some());
        if matches!(tactics, Tactics::Cunning | Tactics::Ruthless) && !has_favourite {
            return self.cunningly(abilities, tactics, enemies.iter().map(|(_, seen)| *seen));
        }
        for equals in enemies.chunk_by_mut(|a, b| a.0 == b.0) {
            let first = if equals.len() > 1 { self.dice.die(equals.len() as u32) as usize - 1 } else { 0 };
            for (_, seen) in equals[first..].iter().chain(&equals[..first]) {
                if let Some(choice) = self.on(abilities, tactics, seen) {
                    let usual = if seen.is_beside { Why::AlreadyFighting } else { Why::LeastEngaged };
                    return Some(choice.at(seen, favour(surroundings, tactics, seen).unwrap_or(usual)));
                }
            }
        }
        None
    }

    /// Whoever it is likeliest to drop; else whoever is concentrating; else the bloodied, or whom it can harm most, in
    /// its own group first.
    fn cunningly<'r, 'e>(
        &mut self,
        abilities: &[&'r Ability],
        tactics: &Tactics,
        enemies: impl Iterator<Item = &'e Seen<'e>>,
    ) -> Option<Plan<'r>> {
        let mut best: Option<(AttackChoice, &Seen, Appeal)> = None;
        for seen in enemies {
            let Some(choice) = self.on(abilities, tactics, seen) else { continue };
            let drops = choice.prospect.worth.drops;
            let appeal = Appeal {
                is_urgent: seen.it.is_able() || !self.surroundings.is_threatened,
                drops: if drops >= LIKELY { drops } else { 0.0 },
                concentrates: keeps_concentrating(self.surroundings.fight, seen.it),
                is_beside: seen.is_beside,
                is_bloodied: seen.it.health.vigour(seen.it.sheet.hp) == VisibleHealth::Bloodied,
                worth: choice.worth,
            };
            if best.as_ref().is_none_or(|(.., to_beat)| appeal > *to_beat) {
                best = Some((choice, seen, appeal));
            }
        }
        let (choice, seen, Appeal { drops, concentrates, is_bloodied, .. }) = best?;
        let why = match drops {
            LIKELY.. => Why::LikeliestToDrop,
            _ if concentrates => Why::Concentrating,
            _ if seen.is_beside => Why::AlreadyFighting,
            _ if is_bloodied => Why::LikeliestToDrop,
            _ => Why::MostHarm,
        };
        Some(choice.at(seen, why))
    }

    fn on<'r>(&mut self, abilities: &[&'r Ability], tactics: &Tactics, seen: &Seen) -> Option<AttackChoice<'r>> {
        let (surroundings, case) = (self.surroundings, self.case(seen));
        let for_a_shot = if *tactics == Tactics::Skirmisher { 2.0 } else { 1.0 };
        let for_melee = match tactics {
            Tactics::Cunning | Tactics::Ruthless if surroundings.is_threatened && !seen.is_beside => 0.5,
            _ if surroundings.actor.standing.rank == Rank::Front && !surroundings.actor.is_hero() => 1.2,
            _ => 1.0,
        };
        let for_melee = for_melee * surroundings.appetite_for_closing(seen);
        let keeps_away =
            !seen.is_beside && !surroundings.fight.has_map() && surroundings.actor.shuns().contains(&seen.it.id);
        let mut best: Option<AttackChoice> = None;
        for ability in abilities {
            let Some(prospect) = self.estimates.prospect(surroundings, ability, seen, case) else { continue };
            let worth = prospect.worth.harm * ability.thrift * if prospect.is_melee { for_melee } else { for_a_shot };
            if worth > best.map_or(LEAST_WORTH, |choice| choice.worth) && !(keeps_away && prospect.is_melee) {
                best = Some(AttackChoice { ability, prospect, worth });
            }
        }
        best
    }

    /// No aim of an ability is worth more than its best targets together.
    fn most_worth(&mut self, ability: &Ability) -> f64 {
        let surroundings = self.surroundings;
        let Kind::Aimed(aimed) = &ability.kind else { return f64::MAX };
        if !aimed.is_spread() {
            return f64::MAX;
        }
        let may_gain = |seen: &&Seen| (seen.it.side == surroundings.actor.side) != aimed.is_hostile;
        let (mut sum, mut most) = (0.0, 0.0);
        for seen in surroundings.seen.iter().filter(may_gain) {
            let gain = self.gain(ability, seen).unwrap_or(0.0).max(0.0);
            (sum, most) = (sum + gain, gain.max(most));
        }
        let has_a_count = !surroundings.fight.has_map() && aimed.action.area.as_ref().is_none_or(|area| !area.apart);
        ability.thrift * if has_a_count { sum.min(most * f64::from(aimed.count)) } else { sum }
    }

    fn on_others<'r>(&mut self, ability: &'r Ability) -> Option<Plan<'r>> {
        let Surroundings { fight, actor, .. } = *self.surroundings;
        let unaimed = |worth: f64, why| {
            Some(Plan {
                ability,
                at: Targets::Creatures(Aim::default()),
                worth: worth * ability.thrift,
                why,
                is_melee: false,
                drops: 0.0,
            })
        };
        let aimed = match &ability.kind {
            Kind::Aimed(aimed) if aimed.is_spread() => return self.spread(ability, aimed, aimed.count),
            Kind::Aimed(aimed) => aimed,
            Kind::Switch(usage, _) if self.is_for_absent_friends(*usage) => return None,
            Kind::Switch(_, gain) => {
                return unaimed(gain * HORIZON * self.estimates.threat(fight, actor), Why::HelpsMost);
            }
            Kind::Attacks(_) | Kind::AnotherAction(_) => return None,
        };
        if let Some(shape) = &aimed.shape {
            return unaimed(shape.worth, Why::StrongerShape);
        }
        if let Some(summons) = &aimed.action.summons {
            let (_, monster) = Targeting { fight }.game().book().monsters().get(&summons.usual)?;
            let damage = monster.weapons().map(|weapon| worth::mean(&weapon.damage)).fold(0.0, f64::max);
            let room = crate::model::MAX_COMBATANTS - fight.count();
            let count =
                Some(summons.most(monster, aimed.values.slot.unwrap_or(0))).filter(|count| *count as usize <= room)?;
            return unaimed(damage * f64::from(count), Why::HelpsMost);
        }
        let is_an_aura = aimed.is_hostile && aimed.action.is_aimed();
        let is_touched = |seen: &&Seen| match is_an_aura {
            true => seen.is_beside && seen.it.side.opposes(actor.side),
            false => seen.it.id == actor.id,
        };
        let worth = self.surroundings.seen.iter().filter(is_touched).filter_map(|seen| self.gain(ability, seen)).sum();
        let why = match aimed.is_hostile {
            true => Why::MostHarm,
            false if aimed.hides() => Why::HasCover,
            false => Why::HelpsMost,
        };
        unaimed(worth, why)
    }

    fn is_for_absent_friends(&self, usage: FeatureUse) -> bool {
        let Surroundings { actor, seen, .. } = self.surroundings;
        let is_shared = |it: InForce| it.effect.rules.iter().any(|rule| rule.scope != Scope::Own);
        actor.feature(usage.id).is_some_and(is_shared)
            && !seen.iter().any(|other| other.it.side == actor.side && other.it.id != actor.id && other.is_up())
    }

    #[inline]
    fn case(&mut self, seen: &Seen) -> Case {
        *self.cases[seen.at].get_or_insert_with(|| self.estimates.case(self.surroundings, seen))
    }

    /// What the actor's side gains by someone being a target.
    #[inline]
    fn gain(&mut self, ability: &Ability, seen: &Seen) -> Option<f64> {
        let case = self.case(seen);
        let (harm, side) =
            (self.estimates.prospect(self.surroundings, ability, seen, case)?.worth.harm, self.surroundings.actor.side);
        Some(match seen.it.side {
            own if own == side && harm > 0.0 => -harm * FRIENDLY_FIRE,
            own if own == side => -harm,
            Side::Neutral => -harm.abs(),
            _ if self.surroundings.actor.spares(seen.it.id) => -harm.abs() * FRIENDLY_FIRE,
            _ if harm > 0.0 && (!seen.is_up() || seen.it.is_in_hiding()) => 0.0,
            _ => harm,
        })
    }

    /// The best legal aim of an ability that takes several targets, or helps.
    fn spread<'r>(&mut self, ability: &'r Ability, aimed: &Aimed, count: u32) -> Option<Plan<'r>> {
        let (surroundings, action) = (self.surroundings, &aimed.action);
        let hits_everyone = action.hits_everyone();
        // Nobody is picked who gains it nothing, but on a map or in a group they may be caught.
        let matters = |seen: &&Seen| {
            (seen.it.side == surroundings.actor.side) != aimed.is_hostile
                || hits_everyone && seen.it.group.is_some()
                || surroundings.fight.has_map()
        };
        let gains: SmallVec<[_; 16]> = surroundings
            .seen
            .iter()
            .filter(matters)
            .filter_map(|seen| Some((seen, self.gain(ability, seen)?)))
            .collect();
        if gains.iter().all(|(_, gain)| *gain <= 0.0) {
            return None;
        }
        let (targeting, pieces) =
            (Targeting { fight: surroundings.fight }, action.area.as_ref().map_or(1, |it| Tally::of(it).aims()));

        let candidate = |(seen, gain): &(&Seen, f64)| {
            let stake = if *gain > 0.0 {
                Stake::Foe
            } else if *gain < 0.0 {
                Stake::Friend
            } else {
                Stake::Nothing
            };
            Candidate {
                id: seen.it.id,
                group: seen.it.group.filter(|_| hits_everyone),
                stake,
                harm: (gain * 1000.0) as i64,
            }
        };
        let crowd = || {
            Crowd::new(gains.iter().map(candidate), Limit { count: count as usize, pieces: pieces as usize, wards: 0 })
        };
        let (at, mut hit) = if surroundings.fight.has_map() && action.area.is_some() {
            self.place(aimed, &crowd())?
        } else {
            let aim = match hits_everyone {
                true => crowd().best_one()?,
                false => {
                    let best = gains
                        .iter()
                        .filter(|(_, gain)| *gain > 0.0)
                        .in_order_of(|(_, gain)| Reverse((gain * 1000.0) as i64));
                    Aim(vec![best.take(count as usize).map(|(seen, _)| seen.it.id).collect()])
                }
            };
            let aim = targeting.trim(action, aim);
            let hit = aim.0.concat();
            (Targets::Creatures(aim), hit)
        };
        if action.pool.is_some() {
            hit = self.within_pool(ability, aimed, &hit);
        }
        let gains = || gains.iter().filter(|(seen, _)| hit.contains(&seen.it.id));
        let why = match aimed.is_hostile {
            true => Why::Catches(gains().filter(|(_, gain)| *gain > 0.0).count()),
            false if gains().any(|(seen, _)| seen.is_down()) => Why::FriendIsDown,
            false => Why::HelpsMost,
        };
        let worth = gains().map(|(_, gain)| gain).sum::<f64>() * ability.thrift;
        Some(Plan { ability, at, worth, why, is_melee: false, drops: 0.0 })
    }

    /// Those whom an average roll of the pool would take in, the weakest first.
    fn within_pool(&mut self, ability: &Ability, aimed: &Aimed, hit: &[CombatantId]) -> Vec<CombatantId> {
        let (surroundings, mut left) = (self.surroundings, worth::mean(&aimed.action.pool));
        let awake = surroundings.seen.iter().filter(|seen| hit.contains(&seen.it.id) && seen.it.is_able());
        let cost = |seen: &Seen| {
            let case = self.case(seen);
            Some((self.estimates.prospect(surroundings, ability, seen, case)?.hp, seen.it.id))
        };
        let costs = awake.filter_map(cost).in_order();
        let fits = |(hp, _): &(i32, CombatantId)| {
            left -= f64::from(*hp);
            left >= 0.0
        };
        costs.take_while(fits).map(|(_, id)| id).gather()
    }

    fn place(&self, aimed: &Aimed, crowd: &Crowd) -> Option<(Targets, Vec<CombatantId>)> {
        let Surroundings { fight, actor, .. } = *self.surroundings;
        let cast = Cast {
            id: Default::default(),
            by: Default::default(),
            occasion: Occasion::Cast,
            caster: Some(fight.who(actor)),
            action: aimed.action.clone(),
            values: aimed.values.clone(),
            tally: None,
            stage: Stage::Cancelled,
        };
        let placer = Targeting { fight }.placer(&cast)?;
        let placement = placer.best(crowd, Viewer::Table, &[]).into_iter().next()?;
        let hit = placer.land(placement.clone(), Viewer::Table, &[]).ok()?.hits.into_keys().collect_vec();
        Some((Targets::Placed(placement, hit.clone()), hit))
    }
}

impl<'r> AttackChoice<'r> {
    fn at(self, seen: &Seen, why: Why) -> Plan<'r> {
        let at = Targets::Creatures(Aim(vec![vec![seen.it.id]]));
        Plan {
            ability: self.ability,
            at,
            worth: self.worth,
            why,
            is_melee: self.prospect.is_melee,
            drops: self.prospect.worth.drops,
        }
    }
}

/// What draws the cunning to an enemy. Each field settles what those before it leave level.
#[derive(PartialEq, PartialOrd)]
struct Appeal {
    /// The helpless can wait while another enemy is upon it.
    is_urgent: bool,
    drops: f64,
    concentrates: bool,
    is_beside: bool,
    is_bloodied: bool,
    worth: f64,
}

/// The least comes first. Each field settles what those before it leave level.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Preference {
    is_a_stranger: bool,
    is_unfavoured: bool,
    is_apart: bool,
    is_behind: bool,
    attackers: u16,
    is_new: bool,
}

impl Preference {
    fn for_enemy(surroundings: &Surroundings, tactics: &Tactics, seen: &Seen) -> Preference {
        let is_favoured = favour(surroundings, tactics, seen).is_some();
        let was_attacked = surroundings.actor.history.last_attacked == Some(seen.it.id);
        Preference {
            is_a_stranger: !(was_attacked && seen.is_beside || is_favoured),
            is_unfavoured: !is_favoured,
            is_apart: !seen.is_beside,
            is_behind: !seen.is_in_front(),
            attackers: seen.attackers,
            is_new: !was_attacked,
        }
    }
}

/// Why the actor's tactics put an enemy before the others, if they do.
pub fn favour(surroundings: &Surroundings, tactics: &Tactics, seen: &Seen) -> Option<Why> {
    let is_free_to_go = seen.is_beside || !surroundings.is_threatened;
    match tactics {
        Tactics::Hates(name) if name.key() == seen.it.name.key() => Some(Why::Hatred),
        Tactics::Brute if surroundings.actor.history.last_hurt_by == Some(seen.it.id) && is_free_to_go => {
            Some(Why::LastHurtIt)
        }
        Tactics::Skirmisher if !seen.is_in_front() && is_free_to_go => Some(Why::BackRank),
        Tactics::Ruthless if seen.is_down() => Some(Why::FinishesTheDying),
        _ => None,
    }
}
