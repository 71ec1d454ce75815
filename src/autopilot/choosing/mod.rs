//! Whom to act on, and with what.

mod one_enemy;
mod several;

pub use one_enemy::favour;

use smallvec::SmallVec;

use crate::{
    aim::Aim,
    autopilot::{
        Estimates, Why,
        estimates::{
            Case,
            worth::{self, HORIZON, LEAST_WORTH, Worth},
        },
        repertoire::{Ability, Aimed, Kind},
        surroundings::{Seen, Surroundings, has_one_enemy_left},
    },
    engine::{Dice, Targeting, Targets},
    model::{
        InForce, Side,
        effect::{FeatureUse, Scope},
    },
};

/// Harm to a friend counts for more than the same harm to an enemy.
const FRIENDLY_FIRE: f64 = 2.0;
/// A smaller chance to drop someone does not draw the cunning to them.
const LIKELY: f64 = 0.25;
/// An area is worth waking a sleeper for at this chance to drop them.
const EVEN_CHANCE: f64 = 0.5;

pub struct Plan<'r> {
    pub ability: &'r Ability,
    pub at: Targets,
    pub worth: f64,
    pub why: Why,
    pub is_melee: bool,
    /// The chance that it drops its one target.
    pub drops: f64,
}

impl Plan<'_> {
    /// Whether its actor has to be beside the target.
    pub fn closes_in(&self) -> bool {
        self.is_melee || matches!(&self.ability.kind, Kind::Aimed(aimed) if aimed.is_a_touch())
    }
}

pub struct Chooser<'a, 's> {
    surroundings: &'s Surroundings<'a>,
    estimates: &'s mut Estimates,
    dice: &'s mut Dice,
    /// For each who is seen, once it has been looked up.
    cases: SmallVec<[Option<Case>; 16]>,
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
            && !seen.iter().any(|other| other.it.side == actor.side && other.it.id != actor.id && other.is_up)
    }

    #[inline(always)]
    fn case(&mut self, seen: &Seen) -> Case {
        self.cases[seen.at].unwrap_or_else(|| self.look_up_case(seen))
    }

    #[inline(never)]
    fn look_up_case(&mut self, seen: &Seen) -> Case {
        *self.cases[seen.at].insert(self.estimates.case(self.surroundings, seen))
    }

    /// What the actor's side gains by someone being a target.
    #[inline(always)]
    fn gain(&mut self, ability: &Ability, seen: &Seen) -> Option<f64> {
        let case = self.case(seen);
        let Worth { harm, drops } = self.estimates.prospect(self.surroundings, ability, seen, case)?.worth;
        let side = self.surroundings.actor.side;
        Some(match seen.it.side {
            // A friend who drops loses its turns too, however few its hit points were.
            own if own == side && harm > 0.0 => {
                -(harm + drops * HORIZON * self.estimates.threat(self.surroundings.fight, seen.it)) * FRIENDLY_FIRE
            }
            own if own == side => -harm,
            Side::Neutral => -harm.abs(),
            _ if seen.is_spared => -harm.abs() * FRIENDLY_FIRE,
            _ if harm > 0.0 && (!seen.is_up || seen.it.is_in_hiding()) => 0.0,
            _ if seen.is_best_left_alone && ability.deals_damage() && drops < EVEN_CHANCE => -harm.abs(),
            _ => harm,
        })
    }
}
