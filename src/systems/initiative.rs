//! Rolling initiative and placing combatants in the order.

use itertools::Itertools;

use super::Play;
use crate::{
    catalog::Name,
    fight::{Figure, Id, Refusal, Turn, What},
};

impl Play {
    /// Rolls for all who lack initiative, and starts round 1 if it has not started.
    pub fn start_initiative(&mut self) -> Result<(), Refusal> {
        self.roll_for_latecomers()?;
        if !self.fight.scene.order.is_running() {
            self.check_someone_acts()?;
            let order = &mut self.fight.scene.order;
            (order.round, order.current) = (1, 0);
            self.arrive()?;
        }
        Ok(())
    }

    /// Rolls again for all but the fixed entries, and starts a new round.
    pub fn reroll_initiative(&mut self) -> Result<(), Refusal> {
        self.check_someone_acts()?;
        let order = &mut self.fight.scene.order;
        let round = std::mem::take(&mut order.round);
        order.turns.retain(|turn| turn.fixed);
        self.roll_for_latecomers()?;
        let order = &mut self.fight.scene.order;
        (order.round, order.current) = (round.saturating_add(1), 0);
        self.arrive()
    }

    pub fn roll_for_latecomers(&mut self) -> Result<(), Refusal> {
        let lacking = self.those(|c| !c.is_dead() && self.fight.scene.order.turn_of(c.id).is_none());
        self.place(&lacking, None, false)
    }

    /// Gives combatants a value, or rolls one. Like monsters that were added together share it.
    pub fn place(&mut self, ids: &[Id], value: Option<i32>, fixed: bool) -> Result<(), Refusal> {
        let order = &self.fight.scene.order;
        let band = |id: &Id| order.bands.iter().find(|band| band.contains(id)).map_or(*id, |band| band[0]);
        let bands = ids.iter().copied().into_group_map_by(band).into_values().sorted().collect_vec();
        for members in bands {
            let (system, first) = (self.system(), self.fight.get(members[0])?);
            let (value, working) = match value {
                Some(value) => (value, vec![Figure::open(value.to_string())]),
                None => system.initiative(first, &mut self.dice),
            };
            let name = if members.len() > 1 { first.name.split_number().0 } else { &first.name }.to_owned();
            let turn = Turn { value, priority: system.priority(value, Some(first)), members, entry: None, fixed };
            // A hidden member must not keep the rest of its band's roll from the table.
            let speaker = turn.members.iter().find(|id| self.fight.find(**id).is_some_and(|c| !c.hidden));
            self.tell(*speaker.unwrap_or(&turn.members[0]), What::Initiative { name, working });
            self.take_place(turn)?;
        }
        Ok(())
    }

    /// Puts something that is no combatant, such as a lair, at a fixed place. It loses ties.
    pub fn place_entry(&mut self, name: Name, value: i32) {
        self.remove_entry(&name);
        let priority = self.system().priority(value, None);
        self.fight.scene.order.insert(Turn { value, priority, members: Vec::new(), entry: Some(name), fixed: true });
    }

    pub fn remove_entry(&mut self, name: &Name) -> bool {
        let mut turns = self.fight.scene.order.turns.iter_mut();
        turns.any(|turn| turn.entry.take_if(|entry| entry.key() == name.key()).is_some())
    }

    fn take_place(&mut self, turn: Turn) -> Result<(), Refusal> {
        let order = &mut self.fight.scene.order;
        let was_acting = order.now().is_some_and(|now| now.members == turn.members);
        let first = turn.members[0];
        for other in &mut order.turns {
            other.members.retain(|member| !turn.members.contains(member));
        }
        order.insert(turn);
        // Moving up, or not past anyone, keeps the turn. Moving down is delaying, and it passes on.
        match order.turns.iter().position(|turn| turn.members.contains(&first)).filter(|_| was_acting) {
            Some(at) if at <= order.current + 1 => order.current = at,
            Some(_) => self.next_turn()?,
            None => {}
        }
        self.fight.scene.order.tidy();
        Ok(())
    }
}
