//! Which enemy to go for, by tactics, and with what.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Chooser, LEAST_WORTH, LIKELY, Plan};
use crate::{
    aim::Aim,
    autopilot::{
        Why,
        estimates::Prospect,
        repertoire::{Ability, Kind},
        surroundings::{Seen, Surroundings},
        using::keeps_concentrating,
        walking::leaving::would_provoke,
    },
    dice::Roller,
    engine::Targets,
    games::Tag,
    model::{Rank, Tactics, VisibleHealth, effect::Cost},
};

/// A blow at a caster that is worth a smaller share of its best blow is not worth the try.
const LONG_SHOT: f64 = 0.2;

/// The best ability to use on one enemy.
#[derive(Clone, Copy)]
struct AttackChoice<'r> {
    ability: &'r Ability,
    prospect: Prospect,
    worth: f64,
}

impl Chooser<'_, '_> {
    pub(super) fn on_one_enemy<'r>(&mut self, abilities: &[&'r Ability]) -> Option<Plan<'r>> {
        // It can't pause for an opportunity attack in the middle of its action, so by then it would rather stay.
        let Surroundings { fight, actor, .. } = *self.surroundings;
        let stays = actor.turn.used.has(Cost::Action) && would_provoke(fight, actor);
        let beside = stays.then(|| self.on_one_of(abilities, |seen| seen.is_beside && !seen.is_best_left_alone));
        beside
            .flatten()
            .or_else(|| self.on_one_of(abilities, |seen| !seen.is_best_left_alone))
            .or_else(|| self.on_one_of(abilities, |seen| seen.is_best_left_alone))
    }

    fn on_one_of<'r>(&mut self, abilities: &[&'r Ability], is_wanted: fn(&Seen) -> bool) -> Option<Plan<'r>> {
        let surroundings = self.surroundings;
        // One who is inside a creature is out of reach, but still in the fight.
        let stands =
            |seen: &Seen| seen.is_up && seen.it.side.opposes(surroundings.actor.side) && !seen.it.is_in_hiding();
        let (tactics, anyone_stands) = (surroundings.actor.tactics(), surroundings.seen.iter().any(stands));
        let is_fair_game = |seen: &&Seen| {
            seen.is_up || !anyone_stands || *tactics == Tactics::Ruthless && seen.is_beside && seen.is_down()
        };
        let mut enemies = SmallVec::<[(Preference, &Seen); 16]>::new();
        for seen in surroundings.enemies().filter(is_fair_game).filter(|seen| is_wanted(seen)) {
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
        let choices: SmallVec<[_; 16]> =
            enemies.filter_map(|seen| Some((self.on(abilities, tactics, seen)?, seen))).collect();
        let most_harm = choices.iter().map(|(choice, _)| choice.worth).fold(0.0, f64::max);
        for &(choice, seen) in &choices {
            let is_at_hand = self.surroundings.is_at_hand(seen);
            let turns_its_back = self.surroundings.is_threatened && !is_at_hand;
            let drops = choice.prospect.worth.drops * if turns_its_back { 0.5 } else { 1.0 };
            let appeal = Appeal {
                is_urgent: seen.it.is_able() || !self.surroundings.is_threatened,
                drops: if drops >= LIKELY { drops } else { 0.0 },
                concentrates: choice.worth >= LONG_SHOT * most_harm
                    && choice.ability.deals_damage()
                    && keeps_concentrating(self.surroundings.fight, seen.it),
                is_at_hand,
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
        let for_a_weapons_shot = if must_draw_a_blade(surroundings, tactics) { 0.4 } else { for_a_shot };
        let keeps_away =
            !seen.is_beside && !surroundings.fight.has_map() && surroundings.actor.shuns().contains(&seen.it.id);
        let mut best: Option<AttackChoice> = None;
        for ability in abilities {
            let Some(prospect) = self.estimates.prospect(surroundings, ability, seen, case) else { continue };
            let liking = match ability.kind {
                _ if prospect.is_melee => for_melee,
                Kind::Attacks(_) => for_a_weapons_shot,
                _ => for_a_shot,
            };
            let worth = prospect.worth.harm * ability.thrift * liking;
            if worth > best.map_or(LEAST_WORTH, |choice| choice.worth) && !(keeps_away && prospect.is_melee) {
                best = Some(AttackChoice { ability, prospect, worth });
            }
        }
        best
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
    is_at_hand: bool,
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
        let is_at_hand = surroundings.is_at_hand(seen);
        Preference {
            is_a_stranger: !(was_attacked && is_at_hand || is_favoured),
            is_unfavoured: !is_favoured,
            is_apart: !is_at_hand,
            is_behind: !seen.is_in_front(),
            attackers: seen.attackers,
            is_new: !was_attacked,
        }
    }
}

/// A monster with an enemy upon it takes a mêlée weapon if it has one, even in a game that lets it shoot as well as ever.
fn must_draw_a_blade(Surroundings { actor, is_threatened, .. }: &Surroundings, tactics: &Tactics) -> bool {
    *is_threatened
        && !actor.is_hero()
        && *tactics != Tactics::Skirmisher
        && actor.melee_weapon().is_some_and(|weapon| !weapon.tagged(Tag::BareHands))
}

/// Why the actor's tactics put an enemy before the others, if they do.
pub fn favour(surroundings: &Surroundings, tactics: &Tactics, seen: &Seen) -> Option<Why> {
    let is_free_to_go = || surroundings.is_at_hand(seen) || !surroundings.is_threatened;
    match tactics {
        Tactics::Hates(name) if name.key() == seen.it.name.key() => Some(Why::Hatred),
        Tactics::Brute if surroundings.actor.history.last_hurt_by == Some(seen.it.id) && is_free_to_go() => {
            Some(Why::LastHurtIt)
        }
        Tactics::Skirmisher if !seen.is_in_front() && is_free_to_go() => Some(Why::BackRank),
        Tactics::Ruthless if seen.is_down() => Some(Why::FinishesTheDying),
        _ => None,
    }
}
