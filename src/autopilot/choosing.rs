//! Whom to act on, and with what.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{
    Estimates, Why,
    estimates::Prospect,
    repertoire::{Ability, Aimed, Kind},
    survey::{Seen, Survey},
    worth::{self, HORIZON},
};
use crate::{
    aim::{Aim, Candidate, Crowd, Limit, Stake, Tally},
    dice::Roller,
    engine::{Cast, Dice, Occasion, Stage, Targeting, Targets},
    model::{CombatantId, Rank, Side, Tactics, Viewer, ZoneMoment},
    sorting::{Sorting, sort_on},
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
}

pub struct Chooser<'a, 's> {
    pub survey: &'s Survey<'a>,
    pub estimates: &'s mut Estimates,
    pub dice: &'s mut Dice,
}

impl Chooser<'_, '_> {
    pub fn best<'r>(&mut self, abilities: &[&'r Ability]) -> Option<Plan<'r>> {
        let (single, others): (Vec<&Ability>, Vec<&Ability>) = abilities.iter().partition(|it| is_for_one_enemy(it));
        let mut best = if single.is_empty() { None } else { self.on_one_enemy(&single) };
        let looks = if others.is_empty() { Vec::new() } else { self.looks() };
        for ability in others {
            let to_beat = best.as_ref().map_or(LEAST_WORTH, |plan| plan.worth);
            best = self.on_others(ability, &looks, to_beat).filter(|plan| plan.worth > to_beat).or(best);
        }
        best
    }

    /// The best aim at a count that has been rolled.
    pub fn aim(&mut self, ability: &Ability, aimed: &Aimed, count: u32) -> Option<Targets> {
        let looks = self.looks();
        self.spread(ability, aimed, &looks, count, 0.0).map(|plan| plan.at)
    }

    fn looks(&self) -> Vec<u64> {
        self.survey.seen.iter().map(|seen| self.survey.look_of(seen)).collect()
    }

    fn on_one_enemy<'r>(&mut self, abilities: &[&'r Ability]) -> Option<Plan<'r>> {
        let survey = self.survey;
        let (tactics, anyone_stands) = (survey.actor.tactics(), survey.enemies().any(Seen::is_up));
        let is_fair_game =
            |seen: &&Seen| seen.is_up() || !anyone_stands || *tactics == Tactics::Ruthless && seen.is_beside;
        let mut enemies = survey.enemies().filter(is_fair_game).collect_vec();
        let place = |seen: &Seen| {
            (
                favour(survey, seen).is_none(),
                !seen.is_beside,
                !seen.is_in_front(),
                seen.attackers,
                !stays_with(survey, seen),
            )
        };
        let place = |seen: &Seen| {
            (!(stays_with(survey, seen) && seen.is_beside || favour(survey, seen).is_some()), place(seen))
        };
        sort_on(&mut enemies, |seen| place(seen));
        if matches!(tactics, Tactics::Cunning | Tactics::Ruthless)
            && enemies.first().is_some_and(|it| favour(survey, it).is_none())
        {
            return self.cunningly(abilities, &enemies);
        }
        for equals in enemies.chunk_by_mut(|a, b| place(a) == place(b)) {
            let first = if equals.len() > 1 { self.dice.die(equals.len() as u32) as usize - 1 } else { 0 };
            equals.rotate_left(first);
            for seen in equals.iter() {
                let usual = if seen.is_beside { Why::AlreadyFighting } else { Why::LeastEngaged };
                if let Some((plan, _)) = self.on(abilities, seen, favour(survey, seen).unwrap_or(usual)) {
                    return Some(plan);
                }
            }
        }
        None
    }

    /// Whoever it is likeliest to drop; else whoever is concentrating; else whoever it can harm most.
    fn cunningly<'r>(&mut self, abilities: &[&'r Ability], enemies: &[&Seen]) -> Option<Plan<'r>> {
        let mut best: Option<(Plan, (f64, bool, f64))> = None;
        for seen in enemies {
            let Some((plan, drops)) = self.on(abilities, seen, Why::MostHarm) else { continue };
            let concentrates = seen.it.concentration.is_some();
            let is_likely = if drops >= LIKELY { drops } else { 0.0 };
            let appeal = (is_likely, concentrates, plan.worth);
            let why = match drops {
                LIKELY.. => Why::LikeliestToDrop,
                _ if concentrates => Why::Concentrating,
                _ if seen.is_beside => Why::AlreadyFighting,
                _ => Why::MostHarm,
            };
            if best.as_ref().is_none_or(|(_, to_beat)| appeal > *to_beat) {
                best = Some((Plan { why, ..plan }, appeal));
            }
        }
        best.map(|(plan, _)| plan)
    }

    /// The best of these on one enemy, and its chance to drop it.
    fn on<'r>(&mut self, abilities: &[&'r Ability], seen: &Seen, why: Why) -> Option<(Plan<'r>, f64)> {
        let (survey, look) = (self.survey, self.survey.look_of(seen));
        let mut best: Option<(&Ability, Prospect, f64)> = None;
        for ability in abilities {
            let Some(prospect) = self.estimates.prospect(survey, ability, seen, look) else { continue };
            let liking = match (prospect.is_melee, survey.actor.tactics()) {
                (false, Tactics::Skirmisher) => 2.0,
                (true, Tactics::Cunning | Tactics::Ruthless) if survey.is_threatened && !seen.is_beside => 0.5,
                (true, _) if survey.actor.standing.rank == Rank::Front && !survey.actor.is_hero() => 1.2,
                _ => 1.0,
            };
            let worth = prospect.worth.harm * ability.thrift * liking;
            if worth > best.map_or(LEAST_WORTH, |(.., to_beat)| to_beat) {
                best = Some((ability, prospect, worth));
            }
        }
        let (ability, Prospect { worth: worth::Worth { drops, .. }, is_melee }, worth) = best?;
        Some((Plan { ability, at: Targets::Creatures(Aim(vec![vec![seen.it.id]])), worth, why, is_melee }, drops))
    }

    fn on_others<'r>(&mut self, ability: &'r Ability, looks: &[u64], to_beat: f64) -> Option<Plan<'r>> {
        let Survey { fight, actor, .. } = *self.survey;
        let unaimed = |worth: f64, why| {
            Some(Plan {
                ability,
                at: Targets::Creatures(Aim::default()),
                worth: worth * ability.thrift,
                why,
                is_melee: false,
            })
        };
        let aimed = match &ability.kind {
            Kind::Aimed(aimed) => aimed,
            Kind::Switch(_, gain) => {
                return unaimed(gain * HORIZON * self.estimates.threat(fight, actor), Why::HelpsMost);
            }
            Kind::Attacks(_) | Kind::AnotherAction(_) => return None,
        };
        let action = &aimed.action;
        let waits = action.lasting.as_ref().is_some_and(|lasting| !lasting.on.contains(&ZoneMoment::Cast));
        if let Some(summons) = &action.summons {
            let (_, monster) = Targeting { fight }.game().book().monsters().get(&summons.usual)?;
            let damage = monster.weapons().map(|weapon| worth::mean(&weapon.damage)).fold(0.0, f64::max);
            let room = crate::model::MAX_COMBATANTS - fight.all().count();
            let count =
                Some(summons.most(monster, aimed.values.slot.unwrap_or(0))).filter(|count| *count as usize <= room)?;
            return unaimed(damage * f64::from(count), Why::HelpsMost);
        }
        if !action.is_aimed() || waits && action.follows_caster() {
            let is_touched = |seen: &Seen| match action.is_aimed() && aimed.is_hostile() {
                true => seen.is_beside && seen.it.side.opposes(actor.side),
                false => seen.it.id == actor.id,
            };
            let touched = self.survey.seen.iter().zip(looks).filter(|(seen, _)| is_touched(seen));
            let worth = touched.filter_map(|(seen, look)| self.gain(ability, seen, *look)).sum();
            return unaimed(worth, if aimed.is_hostile() { Why::MostHarm } else { Why::HelpsMost });
        }
        self.spread(ability, aimed, looks, action.most_targets(action.area.as_ref().map(Tally::of)), to_beat)
    }

    /// What the actor's side gains by someone being a target.
    fn gain(&mut self, ability: &Ability, seen: &Seen, look: u64) -> Option<f64> {
        let (harm, side) =
            (self.estimates.prospect(self.survey, ability, seen, look)?.worth.harm, self.survey.actor.side);
        Some(match seen.it.side {
            own if own == side && harm > 0.0 => -harm * FRIENDLY_FIRE,
            own if own == side => -harm,
            Side::Neutral => -harm.abs(),
            _ if harm > 0.0 && (!seen.is_up() || seen.it.is_in_hiding()) => 0.0,
            _ => harm,
        })
    }

    /// The best legal aim of an ability that takes several targets, or helps.
    fn spread<'r>(
        &mut self,
        ability: &'r Ability,
        aimed: &Aimed,
        looks: &[u64],
        count: u32,
        to_beat: f64,
    ) -> Option<Plan<'r>> {
        let (survey, action) = (self.survey, &aimed.action);
        let gains =
            survey.seen.iter().zip(looks).filter_map(|(seen, look)| Some((seen, self.gain(ability, seen, *look)?)));
        let gains = gains.collect_vec();
        if gains.iter().map(|(_, gain)| gain.max(0.0)).sum::<f64>() * ability.thrift <= to_beat {
            return None;
        }
        let (targeting, pieces) =
            (Targeting { fight: survey.fight }, action.area.as_ref().map_or(1, |it| Tally::of(it).aims()));
        let hits_everyone = action.area.as_ref().is_some_and(|area| !area.chosen);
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
        let (at, mut hit) = if survey.fight.has_map() && action.area.is_some() {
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
            let hit = aim.targets();
            (Targets::Creatures(aim), hit)
        };
        if action.pool.is_some() {
            hit = self.within_pool(aimed, &hit);
        }
        let gains = gains.iter().filter(|(seen, _)| hit.contains(&seen.it.id)).collect_vec();
        let why = match aimed.is_hostile() {
            true => Why::Catches(gains.iter().filter(|(_, gain)| *gain > 0.0).count()),
            false if gains.iter().any(|(seen, _)| !seen.is_up()) => Why::FriendIsDown,
            false => Why::HelpsMost,
        };
        let worth = gains.iter().map(|(_, gain)| gain).sum::<f64>() * ability.thrift;
        Some(Plan { ability, at, worth, why, is_melee: false })
    }

    /// Those whom an average roll of the pool would take in, the weakest first.
    fn within_pool(&self, aimed: &Aimed, hit: &[CombatantId]) -> Vec<CombatantId> {
        let Survey { fight, actor, .. } = *self.survey;
        let mut left = worth::mean(&aimed.action.pool);
        let awake = hit.iter().filter_map(|id| fight.find(*id)).filter(|c| c.is_able());
        let costs = awake.map(|c| (worth::known_hp(fight, actor, c), c.id)).in_order();
        let fits = |(hp, _): &(i32, CombatantId)| {
            left -= f64::from(*hp);
            left >= 0.0
        };
        costs.take_while(fits).map(|(_, id)| id).collect()
    }

    fn place(&self, aimed: &Aimed, crowd: &Crowd) -> Option<(Targets, Vec<CombatantId>)> {
        let Survey { fight, actor, .. } = *self.survey;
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

fn is_for_one_enemy(ability: &Ability) -> bool {
    match &ability.kind {
        Kind::Attacks(_) => true,
        Kind::Aimed(aimed) => {
            let action = &aimed.action;
            let has_one_target = action.area.is_none() && (action.darts.is_some() || action.most_targets(None) == 1);
            aimed.is_hostile() && action.is_aimed() && has_one_target && action.summons.is_none()
        }
        Kind::Switch(..) | Kind::AnotherAction(_) => false,
    }
}

fn stays_with(survey: &Survey, seen: &Seen) -> bool {
    survey.actor.history.last_attacked == Some(seen.it.id)
}

/// Why the actor's tactics put an enemy before the others, if they do.
pub fn favour(survey: &Survey, seen: &Seen) -> Option<Why> {
    let is_free_to_go = seen.is_beside || !survey.is_threatened;
    match survey.actor.tactics() {
        Tactics::Hates(name) if name.key() == seen.it.name.key() => Some(Why::Hatred),
        Tactics::Brute if survey.actor.history.last_hurt_by == Some(seen.it.id) && is_free_to_go => {
            Some(Why::LastHurtIt)
        }
        Tactics::Skirmisher if !seen.is_in_front() && is_free_to_go => Some(Why::BackRank),
        Tactics::Ruthless if !seen.is_up() => Some(Why::FinishesTheDying),
        _ => None,
    }
}
