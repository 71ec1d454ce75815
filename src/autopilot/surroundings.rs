//! The fight as one combatant sees it, at the moment that it chooses.

use smallvec::SmallVec;

use super::estimates::fingerprints;
use crate::{
    engine::{Targeting, threat_range},
    games::game_of,
    grid::Cover,
    model::{
        Combatant, Fight, GroupSizes, Life, Rank, Viewer,
        effect::{Property, Topics},
    },
};

pub struct Surroundings<'a> {
    pub fight: &'a Fight,
    pub actor: &'a Combatant,
    /// Everyone alive and in sight, the actor among them, in order of id.
    pub seen: Vec<Seen<'a>>,
    /// Those of them with rules that hold for their allies too.
    pub lenders: Vec<&'a Combatant>,
    pub is_threatened: bool,
    /// A hash of everything about the actor that odds depend on.
    pub fingerprint: u64,
    pub holds: Holds,
    /// What the actor's rules and the game's are about.
    pub topics: Topics,
}

/// Whom the actor holds, as far as any filter asks.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub struct Holds {
    anyone: bool,
    inside: bool,
    struggling: bool,
}

#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub it: &'a Combatant,
    /// Its place among those who are seen.
    pub at: usize,
    pub is_beside: bool,
    pub is_up: bool,
    /// The actor may do it no harm.
    pub is_spared: bool,
    /// It is an enemy that the actor can get at.
    pub is_open_to_attack: bool,
    /// It is an enemy whom a blow might wake, or free from the actor's charm, and there are others to fight.
    pub is_best_left_alone: bool,
    /// How many of the actor's friends are attacking it.
    pub attackers: u16,
    /// One of the actor's friends stands in its group.
    pub is_flanked: bool,
}

impl<'a> Surroundings<'a> {
    pub fn of(fight: &'a Fight, actor: &'a Combatant) -> Surroundings<'a> {
        let (mut seen, mut holds) = (Vec::with_capacity(fight.count()), Holds::default());
        let (mut is_threatened, mut has_others) = (false, false);
        let (mut flanked, mut attacked) = (GroupSizes::default(), SmallVec::<[_; 8]>::new());
        let (may_spare, may_be_shut_in) =
            (actor.may_have(Property::SparesSource.into()), fight.may_have(Property::Enclosed.into()));
        for it in fight.seen_by(Viewer::Table) {
            if it.is_dead() {
                continue;
            }
            let (is_beside, is_an_enemy) = (it.shares_a_group_with(actor), it.side.opposes(actor.side));
            is_threatened |= is_beside && is_an_enemy && it.is_able();
            if it.is_held_by(actor.id) {
                holds.anyone = true;
                holds.inside |= it.carrier().is_some();
                holds.struggling |= it.carrier().is_none() && it.health.life == Life::Up;
            }
            if it.side == actor.side && it.id != actor.id && it.health.life == Life::Up {
                it.group.into_iter().for_each(|group| flanked.add(group));
                it.history.last_attacked.into_iter().for_each(|id| attacked.push(id));
            }
            let is_spared = may_spare && actor.spares(it.id);
            let is_out_of_reach = it.is_in_hiding() || may_be_shut_in && actor.is_shut_off_from(it);
            let is_open_to_attack = is_an_enemy && !is_spared && !is_out_of_reach;
            let (at, is_up) = (seen.len(), it.stands());
            let is_best_left_alone = is_an_enemy && is_up && !it.conditions.is_empty() && is_subdued(it, actor);
            has_others |= is_open_to_attack && is_up && !is_best_left_alone;
            seen.push(Seen {
                it,
                at,
                is_beside,
                is_up,
                is_spared,
                is_open_to_attack,
                is_best_left_alone,
                attackers: 0,
                is_flanked: false,
            });
        }
        for id in attacked {
            if let Ok(at) = seen.binary_search_by_key(&id, |seen| seen.it.id) {
                seen[at].attackers += 1;
            }
        }
        for seen in &mut seen {
            seen.is_best_left_alone &= has_others;
            seen.is_flanked = seen.it.group.is_some_and(|group| flanked.has_any(group));
            seen.attackers = seen.attackers.max(seen.is_flanked.into());
        }
        let (mut lenders, mut topics) = (Vec::new(), actor.topics() | game_of(fight.scene.rules).circumstances());
        if fight.may_have(Topics::SHARED) {
            lenders.extend(seen.iter().map(|seen| seen.it).filter(|it| it.may_have(Topics::SHARED)));
            topics = lenders.iter().fold(topics, |all, lender| all | lender.topics());
        }
        let fingerprint = fingerprints::of_actor(actor, topics);
        Surroundings { fight, actor, seen, lenders, is_threatened, fingerprint, holds, topics }
    }

    /// Less than 1 if, without a map, closing with an enemy would take the actor into a harmful area.
    #[inline]
    pub fn appetite_for_closing(&self, enemy: &Seen) -> f64 {
        match enemy.is_beside || self.fight.scene.zones.is_empty() {
            true => 1.0,
            false => appetite_for_entering(self.fight, self.actor, enemy.it),
        }
    }

    /// In its group and, on a map, where a group may be a long chain, within its reach too.
    #[inline]
    pub fn is_at_hand(&self, seen: &Seen) -> bool {
        seen.is_beside && is_in_reach(self.fight, self.actor, seen.it)
    }

    pub fn enemies(&self) -> impl Iterator<Item = &Seen<'a>> {
        self.seen.iter().filter(|seen| seen.is_open_to_attack)
    }
}

impl Seen<'_> {
    pub fn is_down(&self) -> bool {
        self.it.health.life != Life::Up
    }

    pub fn is_in_front(&self) -> bool {
        self.it.standing.rank == Rank::Front
    }
}

/// Without a map, everyone is.
#[inline]
pub fn is_in_reach(fight: &Fight, actor: &Combatant, other: &Combatant) -> bool {
    let spaces = actor.space().zip(other.space());
    spaces.is_none_or(|(own, theirs)| Targeting { fight }.conventions().distance(own, theirs) <= threat_range(actor))
}

fn is_subdued(enemy: &Combatant, actor: &Combatant) -> bool {
    enemy.conditions.iter().any(|it| it.ends_on_damage) || enemy.is_swayed_by(actor.id)
}

/// Without a map, little if an enemy is in a harmful area, and none if that would drop the actor.
pub fn appetite_for_entering(fight: &Fight, actor: &Combatant, enemy: &Combatant) -> f64 {
    let (targeting, zones) = (Targeting { fight }, fight.scene.zones.iter().filter(|_| !fight.has_map()));
    let in_the_way = zones
        .filter(|it| it.inside.contains(&enemy.id) && !it.inside.contains(&actor.id) && targeting.threatens(it, actor));
    in_the_way.map(|zone| if targeting.would_drop(zone, actor) { 0.0 } else { 0.3 }).fold(1.0, f64::min)
}

pub fn has_one_enemy_left(fight: &Fight, actor: &Combatant) -> bool {
    fight.standing_enemies(actor).count() == 1
}

/// Whether it has something to hide behind: its side's front rank or, on a map, three-quarters cover from every enemy.
pub fn has_cover(fight: &Fight, actor: &Combatant) -> bool {
    let is_screened =
        |enemy| Targeting { fight }.sightline(enemy, actor).is_some_and(|it| it.cover >= Cover::ThreeQuarters);
    let is_a_screen = |c: &Combatant| c.side == actor.side && c.standing.rank == Rank::Front && c.is_able();
    !fight.is_openly_threatened(actor)
        && if fight.has_map() {
            fight.standing_enemies(actor).all(is_screened)
        } else {
            actor.standing.rank != Rank::Front && fight.seen_by(Viewer::Table).any(is_a_screen)
        }
}
