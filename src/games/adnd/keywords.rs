//! The values that AD&D's own tags and stats carry.

use std::{fmt, str::FromStr};

use itertools::Itertools;

use crate::{dice::Expr, model::Refusal, refuse};

/// How many attacks are made in how many rounds: `2`, `3/2`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rate {
    attacks: u32,
    rounds: u32,
}

/// The damage of each attack of one round: `1-6/1-6/2-8`.
#[derive(Debug, Clone, PartialEq)]
pub struct Routine(pub Vec<Expr>);

/// A number for a spell's only target, for one of two, and so on: `3/1`. Beyond the last it is 0.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ByTargets(Vec<u8>);

impl Rate {
    pub const fn new(attacks: u32, rounds: u32) -> Rate {
        Rate { attacks, rounds }
    }

    pub fn in_an_average_round(self) -> f64 {
        f64::from(self.attacks) / f64::from(self.rounds)
    }

    /// The odd attack comes in the even rounds.
    pub fn in_round(self, round: u32) -> usize {
        let by_the_end_of = |round: u32| self.attacks * round / self.rounds;
        let round = (round.max(1) - 1) % self.rounds + 1;
        (by_the_end_of(round) - by_the_end_of(round - 1)) as usize
    }
}

impl FromStr for Rate {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Rate, Refusal> {
        let (attacks, rounds) = text.split_once('/').unwrap_or((text, "1"));
        match (attacks.parse(), rounds.parse()) {
            (Ok(attacks @ 1..=12), Ok(rounds @ 1..=2)) if attacks >= rounds => Ok(Rate { attacks, rounds }),
            _ => refuse!("“{text:.40}” is not a number of attacks a round. Write 2 or 3/2, from 1 to 12."),
        }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rounds {
            1 => write!(f, "{}", self.attacks),
            rounds => write!(f, "{}/{rounds}", self.attacks),
        }
    }
}

impl Routine {
    pub const MOST: usize = 20;
}

impl FromStr for Routine {
    type Err = Refusal;

    /// `1-4 (x2)` stands for two attacks.
    fn from_str(text: &str) -> Result<Routine, Refusal> {
        let mut damages = Vec::new();
        for part in text.to_lowercase().split('/') {
            let repeated = pattern!(r"^(.*?)\s*\(\s*[x×]\s*([0-9]{{1,3}})\s*\)\s*$").captures(part);
            let (damage, times) =
                repeated.map(|found| found.extract()).map_or((part, "1"), |(_, [damage, times])| (damage, times));
            let times = times.parse().unwrap_or(0);
            if times == 0 || damages.len() + times > Routine::MOST {
                refuse!("A routine has from 1 to {} attacks, such as 1-6/1-6/2-8.", Routine::MOST);
            }
            damages.extend(std::iter::repeat_n(Expr::parse_damage(damage.trim())?, times));
        }
        Ok(Routine(damages))
    }
}

impl fmt::Display for Routine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.iter().map(Expr::to_damage_text).format("/"))
    }
}

impl ByTargets {
    pub fn with_others(&self, others: u32) -> i32 {
        self.0.get(others as usize).copied().map_or(0, i32::from)
    }
}

impl FromStr for ByTargets {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<ByTargets, Refusal> {
        match text.split('/').map(str::parse).collect() {
            Ok(numbers) => Ok(ByTargets(numbers)),
            Err(_) => refuse!("Write the penalty for one target, for two, and so on: save penalty by targets 3/1."),
        }
    }
}

impl fmt::Display for ByTargets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.iter().format("/"))
    }
}
