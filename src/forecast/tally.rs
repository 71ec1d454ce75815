//! Counting what came of the runs. The counts are whole numbers, so their order makes no difference to the sums.

use serde::Serialize;

use super::{Rating, Run};
use crate::{
    engine::Targeting,
    lists::{Lean, ListMap},
    model::{CombatantId, Fight, Life, Side},
};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Forecast {
    pub runs: u64,
    pub party_wins: f64,
    /// Half the width of the 95% interval.
    pub margin: f64,
    pub draws: f64,
    pub rounds: f64,
    /// Eight runs in ten took between so many rounds.
    pub usual_rounds: [u32; 2],
    pub heroes: Vec<HeroForecast>,
    /// The foe who dealt the most damage, and how much in an average run. To slay or petrify is to deal all that was left.
    pub most_dangerous: Option<(String, f64)>,
    pub ratings: Vec<Rating>,
    /// Each kind of creature, with the abilities that it never used.
    pub not_played: Vec<(String, Vec<String>)>,
    /// The map has closed doors, which were taken to be open.
    pub doors_stood_open: bool,
    /// In this game the GM says whether the fallen die, so only outright deaths are counted.
    pub dying_is_left_to_the_gm: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct HeroForecast {
    pub name: String,
    /// Already, as the fight stands.
    pub is_down: bool,
    pub drops: f64,
    pub dies: f64,
    pub hp: u32,
    pub hp_lost: f64,
    pub slots_spent: f64,
}

#[derive(Default)]
pub struct Tally {
    runs: u64,
    wins: u64,
    draws: u64,
    /// How many runs took each number of rounds.
    rounds: ListMap<u32, u64>,
    counts: ListMap<CombatantId, Counts>,
}

#[derive(Default, Clone, Copy)]
struct Counts {
    drops: u64,
    deaths: u64,
    hp_lost: u64,
    slots: u64,
    dealt: u64,
}

impl Tally {
    pub fn add(&mut self, start: &Fight, run: &Run) {
        self.runs += 1;
        self.wins += u64::from(run.winner == Some(Side::Party));
        self.draws += u64::from(run.winner.is_none());
        *self.rounds.get_or_default(run.rounds) += 1;
        for (before, after) in start.all().filter_map(|before| Some((before, run.fight.find(before.id)?))) {
            let slots = after
                .spent
                .slots
                .iter()
                .zip(before.spent.slots)
                .map(|(after, before)| u64::from(after.saturating_sub(before)));
            self.counts.get_or_default(before.id).add(Counts {
                drops: run.dropped.contains(&before.id).into(),
                deaths: (after.health.life == Life::Dead).into(),
                hp_lost: before.true_health().current().saturating_sub(after.true_health().current()).into(),
                slots: slots.sum(),
                dealt: after.tally.dealt.saturating_sub(before.tally.dealt).into(),
            });
            if let Some(culprit) = after.taken_out_by().filter(|_| before.is_hero() && before.stands()) {
                let by_damage = after.tally.taken.saturating_sub(before.tally.taken);
                self.counts.get_or_default(culprit).dealt +=
                    u64::from(before.true_health().current().saturating_sub(by_damage));
            }
        }
    }

    pub fn join(mut self, other: Tally) -> Tally {
        (self.runs, self.wins, self.draws) = (self.runs + other.runs, self.wins + other.wins, self.draws + other.draws);
        other.rounds.into_iter().for_each(|(rounds, runs)| *self.rounds.get_or_default(rounds) += runs);
        other.counts.into_iter().for_each(|(id, counts)| self.counts.get_or_default(id).add(counts));
        self
    }

    pub fn forecast(&self, fight: &Fight, not_played: Vec<(String, Vec<String>)>) -> Forecast {
        let share = |count: u64| count as f64 / self.runs.max(1) as f64;
        let counted = || fight.living().filter_map(|c| Some((c, self.counts.get(&c.id)?)));
        let heroes = counted().filter(|(c, _)| c.is_hero()).map(|(hero, counts)| HeroForecast {
            name: hero.name.to_string(),
            is_down: !hero.stands(),
            drops: share(counts.drops),
            dies: share(counts.deaths),
            hp: hero.true_health().current(),
            hp_lost: share(counts.hp_lost),
            slots_spent: share(counts.slots),
        });
        let worst = counted()
            .filter(|(c, counts)| c.side == Side::Foes && share(counts.dealt) >= 0.5)
            .max_by_key(|(_, counts)| counts.dealt);
        // Agresti and Coull's interval, which stays honest at 0% and 100%.
        let (tries, chance) = (self.runs as f64 + 4.0, (self.wins as f64 + 2.0) / (self.runs as f64 + 4.0));
        Forecast {
            runs: self.runs,
            party_wins: share(self.wins),
            margin: 1.96 * (chance * (1.0 - chance) / tries).sqrt(),
            draws: share(self.draws),
            rounds: share(self.rounds.iter().map(|(rounds, runs)| u64::from(*rounds) * runs).sum()),
            usual_rounds: [1, 9].map(|tenths| self.rounds_within(tenths)),
            heroes: heroes.gather(),
            most_dangerous: worst.map(|(foe, counts)| (foe.name.to_string(), share(counts.dealt))),
            ratings: Rating::of(fight),
            not_played,
            doors_stood_open: false,
            dying_is_left_to_the_gm: !Targeting { fight }.game().tracks_dying(),
        }
    }

    /// The rounds that so many tenths of the runs were over in.
    fn rounds_within(&self, tenths: u64) -> u32 {
        let mut over = 0;
        let is_enough = |(_, runs): &(&u32, &u64)| {
            over += *runs;
            10 * over >= tenths * self.runs
        };
        self.rounds.iter().find(is_enough).map_or(0, |(rounds, _)| *rounds)
    }
}

impl Counts {
    fn add(&mut self, more: Counts) {
        self.drops += more.drops;
        self.deaths += more.deaths;
        self.hp_lost += more.hp_lost;
        self.slots += more.slots;
        self.dealt += more.dealt;
    }
}
