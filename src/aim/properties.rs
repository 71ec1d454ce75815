//! The rule, the best aim and the repairs, against trying every set of targets.

use itertools::Itertools;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::{Aim, Candidate, Crowd, Limit, Stake};
use crate::{lists::Lean, model::CombatantId};

/// The same cases on every run, and no files left behind.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn crowds(pieces: usize) -> impl Strategy<Value = Crowd> {
    use Stake::*;
    let member = (
        select(&["A", "A", "B", "B", "C", ""][..]),
        select(&[Foe, Foe, Foe, Friend, Ward, Ward, Neutral, Nothing][..]),
        0..4i64,
    );
    (prop::collection::vec(member, 0..9), 1..8usize, 0..3usize).prop_map(move |(members, count, wards)| {
        let candidates = (1..).zip(members).map(|(id, (label, stake, harm))| Candidate {
            id: CombatantId(id),
            group: label.parse().ok(),
            stake,
            harm: if stake == Foe { harm } else { 0 },
        });
        Crowd::new(candidates, Limit { count, pieces, wards })
    })
}

fn sets(crowd: &Crowd) -> impl Iterator<Item = Vec<CombatantId>> {
    crowd.candidates().map(|c| c.id).sorted().powerset()
}

fn is_legal(crowd: &Crowd, set: &[CombatantId]) -> bool {
    let (hit, spared): (Vec<&Candidate>, Vec<_>) = crowd.candidates().partition(|c| set.contains(&c.id));
    let split = hit.iter().filter_map(|c| c.group).filter(|label| spared.iter().any(|c| c.group == Some(*label)));
    set.len() <= crowd.limit().count && split.unique().count() <= 1
}

/// Higher is better: foes less friends, then few friends, few neutrals, much harm and few targets.
fn score(crowd: &Crowd, set: &[CombatantId]) -> [i64; 5] {
    let hit = || crowd.candidates().filter(|c| set.contains(&c.id));
    let count = |stake| hit().filter(|c| c.stake == stake).count() as i64;
    let friends = count(Stake::Friend) + (count(Stake::Ward) - crowd.limit().wards as i64).max(0);
    [count(Stake::Foe) - friends, -friends, -count(Stake::Neutral), hit().map(|c| c.harm).sum(), -(set.len() as i64)]
}

fn picked(crowd: &Crowd, mask: u16) -> Vec<CombatantId> {
    crowd.candidates().map(|c| c.id).filter(|id| mask >> id.0 & 1 == 1).sorted().gather()
}

fn within(part: &[CombatantId], whole: &[CombatantId]) -> bool {
    part.iter().all(|id| whole.contains(id))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_rule_allows_just_the_legal_sets_in_any_order(crowd in crowds(1), mask: u16) {
        let named = picked(&crowd, mask);
        prop_assert_eq!(crowd.aim_at(&named).is_ok(), is_legal(&crowd, &named));
        prop_assert_eq!(crowd.aim_at(&named), crowd.aim_at(&named.iter().rev().copied().collect_vec()));
    }

    #[test]
    fn no_legal_set_beats_the_first_aim_and_the_rest_fall_in_order(crowd in crowds(1)) {
        let scores = crowd.best().iter().map(|aim| score(&crowd, &aim.targets())).collect_vec();
        let best = sets(&crowd).filter(|set| is_legal(&crowd, set)).map(|set| score(&crowd, &set)).max();
        prop_assert_eq!(scores.first().copied(), best.filter(|best| best[0] > 0));
        prop_assert!(scores.is_sorted_by(|a, b| a >= b), "{:?}", scores);
        prop_assert!(scores.is_empty() || scores.iter().any(|score| score[1] == 0), "none spares every friend");
    }

    #[test]
    fn repairs_add_the_fewest_and_then_drop_the_fewest(crowd in crowds(1), a: u16, b: u16, dense: bool) {
        let named = picked(&crowd, if dense { a } else { a & b });
        if !is_legal(&crowd, &named) {
            let legal = sets(&crowd).filter(|set| is_legal(&crowd, set)).gather();
            let repairs = crowd.repairs(&named).iter().map(Aim::targets).collect_vec();
            let (adding, dropping) = repairs.split_at(repairs.iter().take_while(|set| within(&named, set)).count());

            let fuller = legal.iter().filter(|set| within(&named, set)).gather();
            prop_assert_eq!(adding.first().map(Vec::len), fuller.iter().map(|set| set.len()).min());
            prop_assert!(adding.is_sorted_by_key(Vec::len));
            prop_assert!(adding.iter().all(|set| fuller.iter().all(|other| *other == set || !within(other, set))));

            let merit = |set: &Vec<CombatantId>| (set.len(), score(&crowd, set));
            prop_assert!(dropping.iter().all(|set| within(set, &named)));
            prop_assert_eq!(dropping.first().map(merit), legal.iter().filter(|set| within(set, &named)).map(merit).max());
        }
    }

    #[test]
    fn every_offer_is_accepted_and_hits_nobody_twice(crowd in (1..4usize).prop_flat_map(crowds), mask: u16) {
        let named = picked(&crowd, mask);
        let repairs = if crowd.aim_at(&named).is_ok() { Vec::new() } else { crowd.repairs(&named) };
        for offers in [crowd.best(), repairs] {
            prop_assert!(offers.iter().map(Aim::targets).all_unique());
            for aim in offers {
                prop_assert!(crowd.accepts(&aim) && aim.targets().iter().all_unique(), "{:?}", aim);
                prop_assert!(aim.0.len() <= crowd.limit().pieces && is_legal(&crowd, &aim.0[0]));
            }
        }
    }
}
