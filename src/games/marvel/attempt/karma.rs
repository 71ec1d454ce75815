//! Spending Karma on a FEAT. It is announced before the roll, and counted after.

use crate::{
    engine::{Attempt, Payment},
    games::{
        Situation, StatName,
        marvel::rank::{Colour, PowerRank},
    },
    lists::Lean,
    model::{Combatant, CombatantId, Refusal},
    refuse,
};

/// Announcing it costs this much, whatever the roll.
const LEAST: u32 = 10;

#[derive(Clone, Copy)]
pub struct Karma {
    by: CombatantId,
    /// The most that this roll may take.
    pub most: u32,
    aim: Aim,
}

#[derive(Clone, Copy)]
enum Aim {
    Points,
    /// This colour if it can be had, and otherwise the one that the FEAT needs.
    Colour(Colour),
}

impl Karma {
    /// None if the roller announced none.
    pub fn announced(attempt: &Attempt, roller: Option<&Combatant>) -> Result<Option<Karma>, Refusal> {
        // Targets who are rolled for at once are all rolled for before anything is paid.
        let is_shared = attempt.actor.is_some() && !attempt.action.rolls_each_target();
        Karma::for_rolls(
            &attempt.values.situation,
            roller,
            if is_shared { attempt.adjustments.place.others + 1 } else { 1 },
        )
    }

    /// For one of so many rolls that share what the roller has.
    pub fn for_rolls(
        situation: &[Situation],
        roller: Option<&Combatant>,
        rolls: u32,
    ) -> Result<Option<Karma>, Refusal> {
        let said = situation.iter().filter_map(|said| match said {
            Situation::Karma => Some((Aim::Colour(Colour::White), None)),
            Situation::KarmaFor(colour) => Some((Aim::Colour(*colour), None)),
            Situation::KarmaPoints(points) => Some((Aim::Points, Some(*points))),
            _ => None,
        });
        let ((aim, points), roller) = match (&said.gather()[..], roller) {
            ([], _) => return Ok(None),
            ([said], Some(roller)) => (*said, roller),
            ([_], None) => refuse!("Karma is spent on one's own FEAT, and this has none. Leave it out, or use /check."),
            _ => refuse!("Name Karma once: karma, karma red or karma 20."),
        };
        let Some(left) = roller.sheet.traits.number(StatName::Karma).map(i32::unsigned_abs) else {
            refuse!("{} has no Karma on their sheet. Add it with /edit stats:karma 50.", roller.name);
        };
        let share = left / rolls;
        match points.unwrap_or(LEAST) {
            ..LEAST => refuse!("Karma is spent {LEAST} points at least. Write karma {LEAST}, or just karma."),
            needed if needed > share => refuse!("{} has {left} Karma, and each roll takes {needed}.", roller.name),
            _ => Ok(Some(Karma { by: roller.id, most: points.unwrap_or(share), aim })),
        }
    }

    pub fn spend(self, roll: u32, rank: PowerRank, needed: Colour) -> Payment {
        let points = match self.aim {
            Aim::Points => self.most,
            Aim::Colour(wanted) => {
                let mut costs = [wanted.max(needed), needed].map(|it| rank.lowest(it).saturating_sub(roll)).into_iter();
                costs.find(|cost| *cost <= self.most).unwrap_or(0).max(LEAST)
            }
        };
        Payment { by: self.by, stat: StatName::Karma, points: points.cast_signed() }
    }
}
