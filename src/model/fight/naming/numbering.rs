//! Numbering like creatures, so that the names which players see say nothing of those that they don't.
//!
//! A hidden combatant's name is provisional. It gives way to anyone in sight who needs it, and is settled by the
//! reveal, as if the combatant had been added just then. A name that the players have seen is never changed.

use std::collections::HashSet;

use itertools::Itertools;

use crate::{
    lists::{Lean, ListMap, Sorting},
    model::{Combatant, CombatantId, Name, Refusal, fight::Fight, key},
};

impl Fight {
    /// Names combatants as new arrivals of one kind: `Goblin`, or `Goblin 3` and `Goblin 4`.
    pub fn number(&mut self, ids: &[CombatantId], kind: &Name) -> Result<(), Refusal> {
        let (hidden, in_sight): (Vec<CombatantId>, Vec<CombatantId>) =
            ids.iter().partition(|id| self.find(**id).is_some_and(|c| c.hidden));
        for (id, name) in
            in_sight.iter().zip(self.next_names(kind, in_sight.len(), |c| !c.hidden && !ids.contains(&c.id))?)
        {
            if let (_, Some(number)) = name.split_number()
                && name != *kind
            {
                self.scene.numbered.insert(counter(kind), number);
            }
            let combatant = self.get_mut(*id)?;
            (combatant.name, combatant.reveals_as) = (name, None);
        }
        for (id, name) in hidden.iter().zip(self.next_names(kind, hidden.len(), |c| !hidden.contains(&c.id))?) {
            let combatant = self.get_mut(*id)?;
            (combatant.name, combatant.reveals_as) = (name, Some(kind.clone()));
        }
        let taken: HashSet<String> = in_sight.iter().filter_map(|id| self.find(*id)).map(|c| c.name.key()).collect();
        let namesakes = self.all().filter(|c| c.hidden && taken.contains(&c.name.key())).map(|c| c.id).gather();
        namesakes.into_iter().try_for_each(|id| self.give_way(id))
    }

    /// Shows hidden combatants to the players. Those that they have never seen take the next names of their kind.
    pub fn reveal(&mut self, ids: &[CombatantId]) -> Result<(), Refusal> {
        let mut unnamed: ListMap<Name, Vec<CombatantId>> = ListMap::new();
        for combatant in self.each_mut(|c| c.hidden && ids.contains(&c.id)) {
            combatant.fogged = false;
            match combatant.reveals_as.clone() {
                Some(kind) => unnamed.get_or_default(kind).push(combatant.id),
                None => combatant.hidden = false,
            }
        }
        for (kind, ids) in unnamed {
            self.each_mut(|c| ids.contains(&c.id)).for_each(|combatant| combatant.hidden = false);
            self.number(&ids, &kind)?;
        }
        Ok(())
    }

    /// Gives a combatant exactly this name. A hidden namesake gives way, since a refusal would betray it.
    pub fn rename(&mut self, id: CombatantId, name: Name) -> Result<(), Refusal> {
        let holder = self.all().find(|c| c.id != id && c.name.key() == name.key());
        if let Some(holder) = holder.filter(|holder| !holder.hidden) {
            return Err(Refusal::NameTaken(holder.name.clone()));
        }
        let (holder, combatant) = (holder.map(|holder| holder.id), self.get_mut(id)?);
        (combatant.name, combatant.reveals_as) = (name, None);
        holder.map_or(Ok(()), |holder| self.give_way(holder))
    }

    /// Numbers everyone afresh, for players who have seen none of them.
    pub fn renumber(&mut self) -> Result<(), Refusal> {
        let before = self.clone();
        self.combatants.clear();
        self.scene.numbered.clear();
        for (kind, batch) in before.batches() {
            batch.iter().for_each(|c| self.put(c.id, Some((*c).clone().into())));
            self.number(&batch.iter().map(|c| c.id).collect_vec(), &kind)?;
        }
        Ok(())
    }

    /// The combatants that would be added together, each batch with its kind. The hidden come last.
    pub fn batches(&self) -> Vec<(Name, Vec<&Combatant>)> {
        let batches = self.all().into_group_map_by(|c| {
            let kind = self.kind_of(c);
            (kind.key(), c.hidden, kind == c.name)
        });
        let in_order = batches.into_values().in_order_of(|batch| (batch[0].hidden, batch[0].id));
        in_order.map(|batch| (self.kind_of(batch[0]), batch)).collect()
    }

    /// `Goblin` for Goblin 3, but `Agent 47` for someone whose number is their own.
    fn kind_of(&self, combatant: &Combatant) -> Name {
        let stem = combatant.name.split_number().0.parse().ok();
        let counted = stem.filter(|stem| self.scene.numbered.contains_key(&counter(stem)));
        combatant.reveals_as.clone().or(counted).unwrap_or_else(|| combatant.name.clone())
    }

    fn give_way(&mut self, hidden: CombatantId) -> Result<(), Refusal> {
        self.number(&[hidden], &self.kind_of(self.get(hidden)?))
    }

    /// The next `count` names of a kind, after the numbers used so far and those of the combatants that `counts`.
    fn next_names(&self, kind: &Name, count: usize, counts: impl Fn(&Combatant) -> bool) -> Result<Vec<Name>, Refusal> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let (wanted, others) = (kind.key(), self.all().filter(|c| counts(c)).map(|c| (c.name.key(), c)).gather());
        let used = others.iter().filter_map(|(name, c)| match c.name.split_number() {
            _ if *name == wanted => Some(1),
            (stem, number) => number.filter(|_| key(stem) == wanted),
        });
        let Some(last) =
            used.chain(self.scene.numbered.get(&counter(kind)).copied()).max().or((count > 1).then_some(0))
        else {
            return Ok(vec![kind.clone()]);
        };
        let taken: HashSet<&String> = others.iter().map(|(name, _)| name).collect();
        let free = (last..u32::MAX).map(|n| kind.numbered(n + 1)).filter(|name| !taken.contains(&name.key()));
        Some(free.take(count).gather())
            .filter(|names| names.len() == count)
            .ok_or_else(|| Refusal::NameTaken(kind.clone()))
    }
}

/// A kind's key in `Scene::numbered`: what is left of its name once a number has cut it short.
fn counter(kind: &Name) -> String {
    key(kind.numbered(100).split_number().0)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::model::{Recruit, Side, Viewer};

    fn add(fight: &mut Fight, name: &str, count: usize, hidden: bool) -> Vec<CombatantId> {
        let recruit = Recruit { name: name.parse().unwrap(), count, side: Side::Foes, sheet: Default::default() };
        fight.recruit_as(recruit, hidden).unwrap()
    }

    fn seen(fight: &Fight) -> Vec<String> {
        fight.seen_by(Viewer::Table).map(|c| c.name.to_string()).sorted().collect()
    }

    #[test]
    fn a_reveal_takes_the_next_number_and_hiding_again_keeps_it() {
        let mut fight = Fight::default();
        add(&mut fight, "Goblin", 2, false);
        let lurkers = add(&mut fight, "Goblin", 2, true);
        add(&mut fight, "Goblin", 1, false);
        fight.reveal(&lurkers[..1]).unwrap();
        assert_eq!(seen(&fight), ["Goblin 1", "Goblin 2", "Goblin 3", "Goblin 4"]);
        fight.get_mut(lurkers[0]).unwrap().hidden = true;
        add(&mut fight, "Goblin", 1, false);
        fight.reveal(&lurkers[..1]).unwrap();
        assert_eq!(&*fight.get(lurkers[0]).unwrap().name, "Goblin 4");
    }

    #[test]
    fn renumbering_closes_the_gaps_that_hiding_left() {
        let mut fight = Fight::default();
        let goblins = add(&mut fight, "Goblin", 3, false);
        add(&mut fight, "Agent 47", 1, false);
        fight.get_mut(goblins[1]).unwrap().hidden = true;
        fight.renumber().unwrap();
        assert_eq!(seen(&fight), ["Agent 47", "Goblin 1", "Goblin 2"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        /// In the twin, nobody is added until the players see them.
        #[test]
        fn players_see_the_names_of_a_fight_with_nobody_hidden(
            steps in prop::collection::vec((0..4, prop::sample::select(vec!["Orc", "Orc 2", "Wolf"]), 1..4usize), 1..14),
        ) {
            let (mut fight, mut twin) = (Fight::default(), Fight::default());
            for (step, name, count) in steps {
                match step {
                    0 => drop(add(&mut fight, name, count, true)),
                    1 => drop([&mut fight, &mut twin].map(|fight| add(fight, name, count, false))),
                    2 => {
                        let lurkers = fight.all().filter(|c| c.reveals_as.as_deref() == Some(name));
                        let ids = lurkers.map(|c| c.id).take(count).collect_vec();
                        fight.reveal(&ids).unwrap();
                        add(&mut twin, name, ids.len(), false);
                    }
                    _ => {
                        let [renamed, twin_renamed] = [&mut fight, &mut twin].map(|fight| {
                            let id = add(fight, "Hero", 1, false)[0];
                            fight.rename(id, name.parse().unwrap())
                        });
                        prop_assert_eq!(renamed, twin_renamed);
                    }
                }
                prop_assert_eq!(seen(&fight), seen(&twin));
                prop_assert!(fight.all().map(|c| c.name.key()).all_unique());
            }
        }
    }
}
