//! The one-spared-group rule, and the aims worth offering under it.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::search::{Goal, search, worth};
use crate::{
    lists::{Lean, ListSet, Sorting, sort_on},
    model::{CombatantId, GroupLabel},
};

/// How many aims a card offers.
const OFFERS: usize = 4;

/// Everyone that an aim could hit, in their groups.
#[derive(Debug, Clone)]
pub struct Crowd {
    /// By group, and then those who are in none.
    pub(super) members: Vec<Candidate>,
    pub(super) limit: Limit,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate {
    pub id: CombatantId,
    pub group: Option<GroupLabel>,
    pub stake: Stake,
    /// Breaks ties between aims; more is better.
    pub harm: i64,
}

/// What hitting someone means to the caster.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stake {
    Foe,
    /// Immune, or protected.
    Nothing,
    Neutral,
    Friend,
    /// A friend whom the caster will protect, while [`Limit::wards`] last.
    Ward,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limit {
    pub count: usize,
    /// How many separate aims one casting has.
    pub pieces: usize,
    pub wards: usize,
}

/// The targets of each piece of an area. Nearly every area has one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aim(pub Vec<Vec<CombatantId>>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    TooMany {
        named: usize,
    },
    /// These groups are all partly hit.
    Split(Vec<GroupLabel>),
}

impl Aim {
    pub fn targets(&self) -> Vec<CombatantId> {
        self.0.iter().flatten().copied().in_order().collect()
    }
}

impl Crowd {
    pub fn new(candidates: impl IntoIterator<Item = Candidate>, limit: Limit) -> Crowd {
        let mut members = Vec::from_iter(candidates);
        sort_on(&mut members, |c| (c.group.is_none(), c.group, c.id));
        Crowd { members, limit }
    }

    pub fn limit(&self) -> Limit {
        self.limit
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.members.iter()
    }

    pub fn holds(&self, id: CombatantId) -> bool {
        self.candidates().any(|candidate| candidate.id == id)
    }

    /// The aim that hits exactly these, if the rule allows it.
    pub fn aim_at(&self, named: &[CombatantId]) -> Result<Aim, Fault> {
        let named: ListSet<CombatantId> = named.iter().copied().collect();
        match self.judge_piece(&named) {
            Ok(()) => Ok(Aim(vec![named.into_iter().collect()])),
            Err(fault) if self.limit.pieces == 1 => Err(fault),
            Err(fault) => {
                self.aim(Goal::Keep(&named), None).filter(|aim| aim.targets().len() == named.len()).ok_or(fault)
            }
        }
    }

    /// Whether an aim made earlier is still legal.
    pub fn accepts(&self, aim: &Aim) -> bool {
        let mut rest = self.clone();
        aim.0.iter().all(|piece| {
            let legal = rest.judge_piece(&piece.iter().copied().collect()).is_ok();
            rest.take_out(piece);
            legal
        })
    }

    /// The best aim, then each time the best that reaches a foe whom none before it did, and one that hits no friend.
    pub fn best(&self) -> Vec<Aim> {
        let foes = self.candidates().filter(|c| c.stake == Stake::Foe).map(|c| c.id).collect();
        let mut aims = self.varied(Goal::Harm, foes);
        let hits_friends = |aim: &Aim| worth(self, Goal::Harm, &aim.targets()).friends > 0;
        if !aims.is_empty() && aims.iter().all(hits_friends) {
            let safe = self.safest();
            aims.truncate(OFFERS - usize::from(safe.is_some()));
            aims.extend(safe);
        }
        aims
    }

    /// The best aim alone, if any is better than hitting nobody.
    pub fn best_one(&self) -> Option<Aim> {
        self.aim(Goal::Harm, None)
    }

    /// The same among those that hit no friend.
    pub fn safest(&self) -> Option<Aim> {
        self.aim(Goal::Safety, None)
    }

    /// The nearest legal aims: those that add the fewest targets, then those that drop the fewest.
    pub fn repairs(&self, named: &[CombatantId]) -> Vec<Aim> {
        let named: ListSet<CombatantId> = named.iter().copied().collect();
        // To add nobody needlessly is to fill every partly hit group but one.
        let partial = self.partly_hit(&named);
        let filled = (0..partial.len()).filter_map(|spared| {
            let others = partial.iter().enumerate().filter(|(index, _)| *index != spared);
            let added = others.flat_map(|(_, members)| members.iter().map(|member| member.id));
            self.aim_at(&added.chain(named.iter().copied()).gather()).ok()
        });
        let nearness = |aim: &Aim| (aim.targets().len(), Reverse(worth(self, Goal::Harm, &aim.targets())));
        let mut aims = filled.in_order_of(nearness).take(OFFERS - 1).collect_vec();
        aims.extend(self.varied(Goal::Keep(&named), named.clone()));
        aims.truncate(OFFERS);
        aims
    }

    /// The same choice as [`Crowd::best`], among sets that a map allows. With `insisted`, hitting more of the
    /// `wanted` comes before all else. Returns places in `sets`.
    pub fn choose(&self, sets: &[Vec<CombatantId>], mut wanted: ListSet<CombatantId>, insisted: bool) -> Vec<usize> {
        let worths = sets.iter().map(|set| worth(self, Goal::Harm, set)).collect_vec();
        let merit = |at: &usize| {
            let kept = sets[*at].iter().filter(|id| insisted && wanted.contains(id)).count();
            let unasked = if insisted { sets[*at].len() - kept } else { 0 };
            Reverse((kept, Reverse(unasked), worths[*at]))
        };
        let useful = |at: &usize| sets[*at].iter().any(|id| wanted.contains(id));
        let ranked = (0..sets.len()).filter(useful).in_order_of(merit).collect_vec();
        let adds = |at: &usize| sets[*at].iter().filter(|id| wanted.remove(id)).count() > 0;
        let mut chosen = ranked.iter().copied().filter(adds).take(OFFERS).gather();
        let is_safe = |at: &usize| worths[*at].friends == 0;
        if let Some(safe) = ranked.iter().copied().find(is_safe).filter(|_| !chosen.iter().any(is_safe)) {
            chosen.truncate(OFFERS - 1);
            chosen.push(safe);
        }
        chosen
    }

    fn judge_piece(&self, named: &ListSet<CombatantId>) -> Result<(), Fault> {
        match self.partly_hit(named) {
            _ if named.len() > self.limit.count => Err(Fault::TooMany { named: named.len() }),
            groups if groups.len() > 1 => {
                Err(Fault::Split(groups.iter().filter_map(|members| members[0].group).gather()))
            }
            _ => Ok(()),
        }
    }

    fn partly_hit(&self, named: &ListSet<CombatantId>) -> Vec<&[Candidate]> {
        let groups = self.members.chunk_by(|a, b| a.group.is_some() && a.group == b.group);
        groups.filter(|members| !members.iter().map(|member| named.contains(&member.id)).all_equal()).gather()
    }

    /// Aims in falling order, each of which hits someone in `wanted` whom the earlier ones miss.
    fn varied(&self, goal: Goal, mut wanted: ListSet<CombatantId>) -> Vec<Aim> {
        let next = || {
            let aim = self.aim(goal, Some(&wanted))?;
            for id in aim.targets() {
                wanted.remove(&id);
            }
            Some(aim)
        };
        std::iter::from_fn(next).take(OFFERS).gather()
    }

    /// Each piece is the best for those whom the earlier pieces left.
    fn aim(&self, goal: Goal, mut wanted: Option<&ListSet<CombatantId>>) -> Option<Aim> {
        let mut pieces: Vec<Vec<CombatantId>> = Vec::new();
        let mut rest = std::borrow::Cow::Borrowed(self);
        while pieces.len() < self.limit.pieces {
            if let Some(last) = pieces.last() {
                rest.to_mut().take_out(last);
            }
            let Some(piece) = search(&rest, goal, wanted.take()) else { break };
            pieces.push(piece);
        }
        (!pieces.is_empty()).then_some(Aim(pieces))
    }

    /// Nobody is hit twice by one casting.
    fn take_out(&mut self, hit: &[CombatantId]) {
        let warded = self.candidates().filter(|c| c.stake == Stake::Ward && hit.contains(&c.id)).count();
        self.limit.wards = self.limit.wards.saturating_sub(warded);
        self.members.retain(|member| !hit.contains(&member.id));
    }
}
