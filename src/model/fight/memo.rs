//! What a fight remembers of its combatants, so that after a change it need look only at those who changed.

use smallvec::SmallVec;

use super::Fight;
use crate::model::{Combatant, CombatantId, effect::Topics};

#[derive(Debug, Clone)]
pub(super) struct Memo {
    /// Those who have changed since the fight was last settled.
    unsettled: Places,
    /// Those who have changed since `topics` was added to.
    unread: Places,
    /// All that anyone's rules have been about.
    topics: Topics,
}

/// A set of places among the combatants. The last bit stands for all from there on.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Places(u64);

impl Fight {
    /// False if nobody has anything in force that is about any of some topics.
    #[inline]
    pub fn may_have(&self, topics: Topics) -> bool {
        self.memo.topics.meets(topics) || self.memo.unread != Places::NONE && self.unread_topics().meets(topics)
    }

    /// Makes [`Fight::may_have`] quick, until the next change.
    #[inline]
    pub(crate) fn read_topics(&mut self) {
        if self.memo.unread != Places::NONE {
            (self.memo.topics, self.memo.unread) = (self.memo.topics | self.unread_topics(), Places::NONE);
        }
    }

    /// The scene changes unnoticed, so it counts as changed for as long as it holds anything that may need settling.
    #[inline]
    pub(crate) fn is_unsettled(&self) -> bool {
        let scene = &self.scene;
        self.memo.unsettled != Places::NONE
            || !scene.zones.is_empty()
            || !scene.waiting_saves.is_empty()
            || !scene.group_names.is_empty()
    }

    /// Those who have changed since this was last asked.
    pub(crate) fn take_changed(&mut self) -> SmallVec<[CombatantId; 8]> {
        self.read_topics();
        let mut changed = SmallVec::new();
        self.for_each_in(self.memo.unsettled, |combatant| changed.push(combatant.id));
        // Whoever is in a lasting area must be looked at again, if it ends.
        self.memo.unsettled = if self.scene.zones.is_empty() { Places::NONE } else { Places::ALL };
        changed
    }

    fn unread_topics(&self) -> Topics {
        let mut topics = Topics::default();
        self.for_each_in(self.memo.unread, |combatant| topics = topics | combatant.topics());
        topics
    }

    #[inline]
    fn for_each_in(&self, Places(mut places): Places, mut visit: impl FnMut(&Combatant)) {
        while let Some(combatant) = self.combatants.get(places.trailing_zeros() as usize).filter(|_| places != 0) {
            visit(combatant);
            if places == 1 << Places::LAST {
                self.combatants[Places::LAST + 1..].iter().for_each(|combatant| visit(combatant));
            }
            places &= places - 1;
        }
    }
}

impl Memo {
    #[inline]
    pub(super) fn note_change(&mut self, at: usize) {
        let place = 1 << at.min(Places::LAST);
        self.unsettled.0 |= place;
        self.unread.0 |= place;
    }
}

impl Places {
    const NONE: Places = Places(0);
    const ALL: Places = Places(u64::MAX);
    const LAST: usize = u64::BITS as usize - 1;
}

impl Default for Memo {
    fn default() -> Memo {
        Memo { unsettled: Places::ALL, unread: Places::ALL, topics: Topics::default() }
    }
}

impl PartialEq for Memo {
    fn eq(&self, _: &Memo) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{engine::test_fight::TestFight, model::effect::Property};

    #[test]
    fn a_change_is_noticed_at_any_place_in_a_large_fight() {
        let mut fight = TestFight::new().monsters(100, "Goblin").fight;
        let ids = fight.ids();
        for at in [0, 1, 62, 63, 64, 99] {
            fight.take_changed();
            assert!(!fight.is_unsettled());
            fight.get_mut(ids[at]).unwrap().health.hp -= 1;
            assert_eq!(
                fight.take_changed()[..],
                if at < Places::LAST { &ids[at..=at] } else { &ids[Places::LAST..] }[..]
            );
        }
        assert!(!fight.may_have(Property::CantAct.into()));
        let stunned = crate::model::ActiveCondition::new("stunned".parse().unwrap(), Default::default());
        fight.get_mut(ids[99]).unwrap().conditions.push(stunned);
        assert!(fight.may_have(Property::CantAct.into()));
    }
}
