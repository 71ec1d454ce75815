//! What the books say of a fight, by its experience points.

use serde::Serialize;

use crate::{
    data::GameId,
    model::{Fight, Side},
};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Rating {
    pub method: &'static str,
    pub xp: u64,
    /// The hardest grade whose threshold it reaches, if it reaches any.
    pub grade: Option<&'static str>,
    /// That grade, or else the easiest, with the party's threshold for it.
    pub threshold: (&'static str, u64),
}

/// One hero's budget at each level, for a low, a moderate and a high difficulty (SRD 5.2).
const BUDGETS: [[u64; 3]; 20] = [
    [50, 75, 100],
    [100, 150, 200],
    [150, 225, 400],
    [250, 375, 500],
    [500, 750, 1100],
    [600, 1000, 1400],
    [750, 1300, 1700],
    [1000, 1700, 2100],
    [1300, 2000, 2600],
    [1600, 2300, 3100],
    [1900, 2900, 4100],
    [2200, 3700, 4700],
    [2600, 4200, 5400],
    [2900, 4900, 6200],
    [3300, 5400, 7800],
    [3800, 6100, 9800],
    [4500, 7200, 11700],
    [5000, 8700, 14200],
    [5500, 10700, 17200],
    [6400, 13200, 22000],
];

/// One hero's thresholds at each level, from easy to deadly (Basic Rules, 2014).
const THRESHOLDS: [[u64; 4]; 20] = [
    [25, 50, 75, 100],
    [50, 100, 150, 200],
    [75, 150, 225, 400],
    [125, 250, 375, 500],
    [250, 500, 750, 1100],
    [300, 600, 900, 1400],
    [350, 750, 1100, 1700],
    [450, 900, 1400, 2100],
    [550, 1100, 1600, 2400],
    [600, 1200, 1900, 2800],
    [800, 1600, 2400, 3600],
    [1000, 2000, 3000, 4500],
    [1100, 2200, 3400, 5100],
    [1250, 2500, 3800, 5700],
    [1400, 2800, 4300, 6400],
    [1600, 3200, 4800, 7200],
    [2000, 3900, 5900, 8800],
    [2100, 4200, 6300, 9500],
    [2400, 4900, 7300, 10900],
    [2800, 5700, 8500, 12700],
];

/// In halves. A small party takes the next, and a large one the one before.
const MULTIPLIERS: [u64; 8] = [1, 2, 3, 4, 5, 6, 8, 10];
/// The numbers of monsters at which the multiplier rises.
const MULTIPLIER_STEPS: [usize; 6] = [1, 2, 3, 7, 11, 15];

impl Rating {
    /// By both editions' methods, the fight's own first. There are none unless every hero has a level, and every foe
    /// XP.
    pub fn of(fight: &Fight) -> Vec<Rating> {
        let levels: Option<Vec<usize>> = fight
            .living()
            .filter(|c| c.is_hero())
            .map(|c| Some(c.true_sheet().level?.clamp(1, 20) as usize - 1))
            .collect();
        let foes: Option<Vec<u64>> =
            fight.living().filter(|c| c.side == Side::Foes && !c.conjured).map(|c| c.sheet.xp.map(u64::from)).collect();
        let Some((levels, foes)) = levels.filter(|levels| !levels.is_empty()).zip(foes) else { return Vec::new() };
        let step = MULTIPLIER_STEPS.iter().filter(|count| foes.len() >= **count).count();
        let step = (step + usize::from(levels.len() < 3)).saturating_sub((levels.len() > 5).into());
        let xp = foes.iter().sum();
        let older = graded(
            "2014 method",
            xp * MULTIPLIERS[step] / 2,
            ["Easy", "Medium", "Hard", "Deadly"],
            &THRESHOLDS,
            &levels,
        );
        let newer = graded("SRD 5.2 budget", xp, ["Low", "Moderate", "High"], &BUDGETS, &levels);
        match fight.scene.rules {
            GameId::Dnd5e => vec![older, newer],
            GameId::Dnd2024 => vec![newer, older],
            _ => Vec::new(),
        }
    }
}

fn graded<const N: usize>(
    method: &'static str,
    xp: u64,
    grades: [&'static str; N],
    table: &[[u64; N]],
    levels: &[usize],
) -> Rating {
    let threshold = |at: usize| (grades[at], levels.iter().map(|level| table[*level][at]).sum::<u64>());
    let reached = (0..N).rfind(|at| threshold(*at).1 <= xp);
    Rating { method, xp, grade: reached.map(|at| grades[at]), threshold: threshold(reached.unwrap_or(0)) }
}
