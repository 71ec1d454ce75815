//! Front, middle and back: how a rank is earned, and how it is lost.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use strum::{Display, EnumIter, EnumString};

use super::Fight;
use crate::model::{Combatant, CombatantId, EventKind, Log, Refusal, Side, is_default};

#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    pub rank: Rank,
    pub because: Option<BackRankReason>,
    /// Higher for whoever took their rank later.
    #[serde(skip_serializing_if = "is_default")]
    pub since: u32,
    /// The GM gave it though it was not earned, so it is not lost either.
    #[serde(skip_serializing_if = "is_default")]
    pub decreed: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Rank {
    #[default]
    Front,
    Middle,
    Back,
}

/// What keeps someone in the back rank.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum BackRankReason {
    Guarded,
    Hidden,
    #[strum(to_string = "out of reach")]
    OutOfReach,
}

/// Why a rank can't be held.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RankFault {
    EmptyFront,
    Outnumbered { monsters: usize, heroes: usize },
    FewGuards { guards: usize, guarded: usize },
}

impl Fight {
    /// Puts these in a rank together. Only the GM's `decree` gives one that is not earned.
    pub fn set_rank(
        &mut self,
        who: &[CombatantId],
        rank: Rank,
        because: Option<BackRankReason>,
        decree: bool,
        news: &mut Log,
    ) -> Result<(), Refusal> {
        self.check_living(who)?;
        let because = (rank == Rank::Back).then(|| because.unwrap_or(BackRankReason::Guarded));
        for &id in who {
            let since = self.all().map(|c| c.standing.since).max().unwrap_or(0).saturating_add(1);
            self.get_mut(id)?.standing = if rank == Rank::Front {
                Standing::default()
            } else {
                Standing { rank, because, since, decreed: false }
            };
            news.tell(self, id, EventKind::Ranked { rank, because });
            if rank == Rank::Back {
                self.disengage(&[id], news)?;
            }
        }
        // Judged once all have moved, or one could earn it behind another who is leaving the front too.
        for &id in who.iter().rev() {
            match self.rank_fault(self.get(id)?) {
                Some(fault) if !decree => return Err(Refusal::Unearned(self.get(id)?.name.clone(), rank, fault)),
                Some(_) => self.get_mut(id)?.standing.decreed = true,
                None => {}
            }
        }
        Ok(())
    }

    /// Brings forward whoever can no longer hold their rank, the latest first.
    pub fn tidy_ranks(&mut self, news: &mut Log) {
        loop {
            let holding = self.those(|c| c.standing.rank != Rank::Front && !c.standing.decreed && !c.is_dead());
            let faulty = holding.filter_map(|c| Some((c.standing.since, c.id, self.rank_fault(c)?)));
            let Some((_, id, fault)) = faulty.max_by_key(|(since, ..)| *since) else { return };
            self.each_mut(|c| c.id == id).for_each(|c| c.standing = Standing::default());
            news.tell(self, id, EventKind::FellForward(fault));
        }
    }

    fn rank_fault(&self, holder: &Combatant) -> Option<RankFault> {
        let counted = || self.all().filter(|c| c.is_able() && !c.hidden);
        let front = || counted().filter(|c| c.side == holder.side && c.standing.rank == Rank::Front);
        match (holder.standing.rank, holder.standing.because) {
            (Rank::Front, _) | (_, Some(BackRankReason::Hidden | BackRankReason::OutOfReach)) => None,
            (Rank::Back, _) if holder.side == Side::Party => {
                let monsters = counted().filter(|c| c.side == Side::Foes).count();
                let heroes = counted().filter(|c| c.is_hero()).count();
                let guards = front().filter(|c| c.is_hero()).count();
                let is_guarded =
                    |c: &&Combatant| c.standing.because == Some(BackRankReason::Guarded) && !c.standing.decreed;
                let guarded = self.living().filter(|c| c.side == Side::Party && !c.hidden).filter(is_guarded).count();
                if monsters >= 2 * heroes {
                    Some(RankFault::Outnumbered { monsters, heroes })
                } else {
                    (guards < 2 * guarded && guards < 3 * monsters).then_some(RankFault::FewGuards { guards, guarded })
                }
            }
            _ => front().next().is_none().then_some(RankFault::EmptyFront),
        }
    }
}
