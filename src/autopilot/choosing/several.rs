//! The best aim of an ability that takes several targets, or helps.

use std::cmp::Reverse;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Chooser, Plan};
use crate::{
    aim::{Aim, Candidate, Crowd, Limit, Stake, Tally},
    autopilot::{
        Why,
        estimates::worth::{self},
        repertoire::{Ability, Aimed},
        surroundings::{Seen, Surroundings},
    },
    engine::{Cast, Occasion, Stage, Targeting, Targets},
    lists::{Lean, Sorting},
    model::{CombatantId, Viewer},
};

const ABOVE_ANY_HARM: i64 = 1 << 32;

impl Chooser<'_, '_> {
    /// The best legal aim of an ability that takes several targets, or helps.
    pub(super) fn spread<'r>(&mut self, ability: &'r Ability, aimed: &Aimed, count: u32) -> Option<Plan<'r>> {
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

        let actor = surroundings.actor;
        let can_be_spared = |seen: &Seen| aimed.wards > 0 && seen.it.side == actor.side && seen.it.id != actor.id;
        let candidate = |(seen, gain): &(&Seen, f64)| {
            let (stake, gain) = match *gain {
                _ if can_be_spared(seen) => (Stake::Ward, 0.0),
                gain if gain > 0.0 => (Stake::Foe, gain),
                gain if gain < 0.0 => (Stake::Friend, gain),
                _ => (Stake::Nothing, 0.0),
            };
            // What bursts out round it takes in the enemies beside it before any others.
            let is_at_hand = action.follows_caster() && seen.is_beside && stake == Stake::Foe;
            Candidate {
                id: seen.it.id,
                group: seen.it.group.filter(|_| hits_everyone),
                stake,
                harm: (gain * 1000.0) as i64 + if is_at_hand { ABOVE_ANY_HARM } else { 0 },
            }
        };
        let limit = Limit { count: count as usize, pieces: pieces as usize, wards: aimed.wards };
        let crowd = || Crowd::new(gains.iter().map(candidate), limit);
        // The search goes by heads, so a friend may cost more than the foes who come with it are worth.
        let unspared = |hit: &[CombatantId]| {
            let caught = gains.iter().filter(|(seen, _)| hit.contains(&seen.it.id) && !can_be_spared(seen));
            caught.map(|(_, gain)| *gain).collect::<SmallVec<[_; 16]>>()
        };
        let hurts_a_friend = |hit: &[CombatantId]| unspared(hit).iter().any(|gain| *gain < 0.0);
        let is_better = |one: &[CombatantId], other: &[CombatantId]| {
            unspared(one).iter().sum::<f64>() > unspared(other).iter().sum::<f64>()
        };
        let (at, mut hit) = if surroundings.fight.has_map() && action.area.is_some() {
            self.place(aimed, &crowd(), &hurts_a_friend, &is_better)?
        } else {
            let aim = match hits_everyone {
                true => {
                    let crowd = crowd();
                    let best = crowd.best_one()?;
                    let safe = best.0.iter().any(|piece| hurts_a_friend(piece)).then(|| crowd.safest()).flatten();
                    safe.filter(|safe| is_better(&safe.targets(), &best.targets())).unwrap_or(best)
                }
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
        if aimed.wards > 0 {
            let friends =
                gains.iter().map(|(seen, _)| seen).filter(|seen| can_be_spared(seen) && hit.contains(&seen.it.id));
            let spared =
                friends.in_order_of(|seen| seen.it.health.hp).take(aimed.wards).map(|seen| seen.it.id).gather();
            hit.retain(|id| !spared.contains(id));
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

    /// The first of the placements that a card would offer, unless that hurts a friend and another is better.
    fn place(
        &self,
        aimed: &Aimed,
        crowd: &Crowd,
        hurts_a_friend: &dyn Fn(&[CombatantId]) -> bool,
        is_better: &dyn Fn(&[CombatantId], &[CombatantId]) -> bool,
    ) -> Option<(Targets, Vec<CombatantId>)> {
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
        let mut landings = placer.best(crowd, Viewer::Table, &[]).into_iter().filter_map(|placement| {
            let hit = placer.land(placement.clone(), Viewer::Table, &[]).ok()?.hits.into_keys().collect_vec();
            Some((placement, hit))
        });
        let (mut placement, mut hit) = landings.next()?;
        while hurts_a_friend(&hit)
            && let Some(better) = landings.find(|(_, other)| is_better(other, &hit))
        {
            (placement, hit) = better;
        }
        Some((Targets::Placed(placement, hit.clone()), hit))
    }
}
