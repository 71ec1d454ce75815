//! The exact search for the best legal aim.
//!
//! It is a knapsack over groups: each is taken whole, left out or, once only, taken in part. The best part of each
//! size is found by sorting, so the work is proportional to the candidates times the count. Those who are in no group
//! are searched as one, of which a part spares nobody.

use std::{cmp::Reverse, ops::Add};

use smallvec::SmallVec;

use super::crowd::{Candidate, Crowd, Stake};
use crate::{
    lists::{Lean, ListSet, sort_on},
    model::{CombatantId, MAX_COMBATANTS},
};

#[derive(Debug, Clone, Copy)]
pub(super) enum Goal<'a> {
    /// The most foes less friends.
    Harm,
    /// The same, with no friend hit.
    Safety,
    /// As many of these as can be, and nobody else.
    Keep(&'a ListSet<CombatantId>),
}

/// What an aim is worth. It is a sum over the targets, which is what lets the search work group by group.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Worth {
    kept: i32,
    foes: i32,
    pub friends: i32,
    neutrals: i32,
    harm: i64,
    targets: i32,
}

/// A way to hit one group.
#[derive(Clone, Copy, Default)]
struct Choice {
    members: Members,
    worth: Worth,
    state: State,
}

type Singles = SmallVec<[Choice; 4]>;

/// All that later groups need to know of the choices so far.
#[derive(Clone, Copy, Default)]
struct State {
    size: usize,
    wards: usize,
    partial: bool,
    /// It holds one of those who are wanted.
    wanted: bool,
}

/// A set of positions in the crowd.
#[derive(Clone, Copy, Default)]
struct Members([u64; MAX_COMBATANTS.div_ceil(64)]);

/// The best legal aim that hits one of `wanted`; without those, the best that is better than hitting nobody.
pub(super) fn search(crowd: &Crowd, goal: Goal, wanted: Option<&ListSet<CombatantId>>) -> Option<Vec<CombatantId>> {
    let count = crowd.limit.count.min(crowd.members.len());
    let wards = crowd.limit.wards.min(count);
    let sorts = if wanted.is_some() { 2 } else { 1 };
    let slot =
        |s: State| ((s.size * (wards + 1) + s.wards) * 2 + usize::from(s.partial)) * sorts + usize::from(s.wanted);
    let mut best: Vec<Option<Choice>> = vec![None; (count + 1) * (wards + 1) * 2 * sorts];
    best[0] = Some(Choice::default());
    let (mut next, mut choices) = (0, Vec::with_capacity(2 * count));
    for members in crowd.members.chunk_by(|a, b| a.group == b.group) {
        let first = next;
        next += members.len();
        let is_asked_for = wanted.is_some() || matches!(goal, Goal::Keep(_));
        if !is_asked_for && members.iter().all(|c| c.stake != Stake::Foe && c.harm <= 0) {
            continue;
        }
        // A friend is a better target than a neutral only while wards last, so each number of wards is tried.
        let has = |stake| members.iter().filter(|c| c.stake == stake).count();
        let most = if has(Stake::Neutral) > 0 { has(Stake::Ward).min(wards) } else { 0 };
        choices.clear();
        for warded in 0..=most {
            add_choices(&mut choices, members, ranked_singles(members, first, goal, wanted, warded), count);
        }
        // Every choice moves to a later slot, so going backwards never takes a group twice.
        for at in (0..best.len()).rev() {
            let Some(so_far) = best[at] else { continue };
            for choice in &choices {
                let mut joined = so_far + *choice;
                let covered = joined.state.wards.min(wards);
                joined.worth.friends -= (covered - so_far.state.wards) as i32;
                joined.state.wards = covered;
                let unsafe_hit = matches!(goal, Goal::Safety) && joined.worth.friends > 0;
                if joined.state.size <= count && !(so_far.state.partial && choice.state.partial) && !unsafe_hit {
                    let held = &mut best[slot(joined.state)];
                    if held.is_none_or(|held| joined.worth > held.worth) {
                        *held = Some(joined);
                    }
                }
            }
        }
    }
    let will_do =
        |choice: &Choice| if wanted.is_some() { choice.state.wanted } else { choice.worth > Worth::default() };
    let found = best.into_iter().flatten().filter(will_do).max_by_key(|choice| choice.worth)?;
    Some(crowd.candidates().enumerate().filter(|(at, _)| found.members.has(*at)).map(|(_, c)| c.id).gather())
}

/// The worth of a given set of targets.
pub(super) fn worth(crowd: &Crowd, goal: Goal, targets: &[CombatantId]) -> Worth {
    let hit = || crowd.candidates().filter(|c| targets.contains(&c.id));
    let mut worth = hit().map(|c| Worth::of(c, goal)).fold(Worth::default(), Add::add);
    worth.friends -= hit().filter(|c| c.stake == Stake::Ward).count().min(crowd.limit.wards) as i32;
    worth
}

/// Each member as a choice by itself, the best first. The first `warded` friends who can be protected are ranked as if
/// they were.
fn ranked_singles(
    members: &[Candidate],
    first: usize,
    goal: Goal,
    wanted: Option<&ListSet<CombatantId>>,
    mut warded: usize,
) -> Singles {
    let allowed =
        members.iter().zip(first..).filter(|(c, _)| !matches!(goal, Goal::Keep(named) if !named.contains(&c.id)));
    let singles = allowed.map(|(candidate, at)| Choice {
        members: Members::only(at),
        worth: Worth::of(candidate, goal),
        state: State {
            size: 1,
            wards: usize::from(candidate.stake == Stake::Ward),
            partial: false,
            wanted: wanted.is_some_and(|wanted| wanted.contains(&candidate.id)),
        },
    });
    let mut singles: Singles = singles.collect();
    sort_on(&mut singles, |single| {
        let free = single.state.wards.min(warded);
        warded -= free;
        Reverse((Worth { friends: single.worth.friends - free as i32, ..single.worth }, single.state.wards))
    });
    singles
}

/// The whole group and its best part of each size; and those parts again, made to hold someone wanted.
fn add_choices(choices: &mut Vec<Choice>, members: &[Candidate], mut singles: Singles, count: usize) {
    let is_a_group = members[0].group.is_some();
    let mut add_parts = |singles: &[Choice]| {
        let mut sum = Choice::default();
        for single in singles.iter().take(count) {
            sum = sum + *single;
            choices.push(Choice {
                state: State { partial: is_a_group && sum.state.size < members.len(), ..sum.state },
                ..sum
            });
        }
    };
    add_parts(&singles);
    if let Some(at @ 1..) = singles.iter().position(|single| single.state.wanted) {
        singles[..=at].rotate_right(1);
        add_parts(&singles[..at]);
    }
}

impl Worth {
    fn of(candidate: &Candidate, goal: Goal) -> Worth {
        Worth {
            kept: matches!(goal, Goal::Keep(_)).into(),
            foes: (candidate.stake == Stake::Foe).into(),
            friends: matches!(candidate.stake, Stake::Friend | Stake::Ward).into(),
            neutrals: (candidate.stake == Stake::Neutral).into(),
            harm: candidate.harm,
            targets: 1,
        }
    }
}

impl Ord for Worth {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        let order = |w: &Worth| (w.kept, w.foes - w.friends, -w.friends, -w.neutrals, w.harm, -w.targets);
        order(self).cmp(&order(other))
    }
}

impl PartialOrd for Worth {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for Worth {
    type Output = Worth;

    fn add(self, other: Worth) -> Worth {
        Worth {
            kept: self.kept + other.kept,
            foes: self.foes + other.foes,
            friends: self.friends + other.friends,
            neutrals: self.neutrals + other.neutrals,
            harm: self.harm + other.harm,
            targets: self.targets + other.targets,
        }
    }
}

impl Add for Choice {
    type Output = Choice;

    fn add(self, other: Choice) -> Choice {
        let (a, b) = (self.state, other.state);
        Choice {
            members: Members(std::array::from_fn(|word| self.members.0[word] | other.members.0[word])),
            worth: self.worth + other.worth,
            state: State {
                size: a.size + b.size,
                wards: a.wards + b.wards,
                partial: a.partial || b.partial,
                wanted: a.wanted || b.wanted,
            },
        }
    }
}

impl Members {
    fn only(at: usize) -> Members {
        let mut members = Members::default();
        members.0[at / 64] = 1 << (at % 64);
        members
    }

    fn has(&self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 == 1
    }
}
