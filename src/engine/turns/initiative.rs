//! Rolling initiative and placing combatants in the order.

use std::{cmp::Reverse, collections::HashSet};

use itertools::{Itertools, izip};

use crate::{
    dice::Roller,
    engine::{Engine, Happening},
    lists::{Distinct, Lean, Sorting},
    model::{
        Combatant, CombatantId, Detail, EventKind, Name, Progress, Refusal, RollDetail, Turn, Viewer,
        effect::{Cost, Occurrence},
    },
};

/// Values that were set by hand could leave no roll free of a tie.
const MOST_REROLLS: usize = 50;

/// How a game orders its turns.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct InitiativeStyle {
    pub by_side: bool,
    pub each_round: bool,
    pub ties: Ties,
}

/// What is done about a tie that [`crate::engine::TurnRules::priority`] leaves.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Ties {
    /// Whoever rolled first goes first.
    #[default]
    Stand,
    RollOff,
    Reroll,
    Together,
}

impl Engine {
    /// Rolls for all who lack initiative, and starts round 1 if it has not started.
    pub(crate) fn start_initiative(&mut self) -> Result<(), Refusal> {
        self.roll_for_latecomers()?;
        if !self.fight.scene.order.is_running() {
            self.check_someone_acts()?;
            self.fight.scene.order.start_round(1);
            self.begin_turn()?;
        }
        Ok(())
    }

    /// Rolls again for all but the fixed entries, and starts a new round.
    pub(crate) fn reroll_initiative(&mut self) -> Result<(), Refusal> {
        self.check_someone_acts()?;
        self.reorder()?;
        self.begin_turn()
    }

    /// Goes to the top of the next round, in a new order.
    pub(in crate::engine) fn reorder(&mut self) -> Result<(), Refusal> {
        // The dead are not rolled for, but their turns keep time for whatever they left behind.
        let clocks = self.clocks();
        let timed = self.ids_where(|c| c.is_dead() && clocks.contains(&c.id));
        let order = &mut self.fight.scene.order;
        let round = std::mem::take(&mut order.round);
        for turn in order.turns.iter_mut().filter(|turn| !turn.fixed) {
            turn.members.retain(|member| timed.contains(member));
        }
        order.turns.retain(|turn| turn.fixed || !turn.members.is_empty());
        self.roll_for_latecomers()?;
        self.fight.scene.order.start_round(round.saturating_add(1));
        Ok(())
    }

    /// Those whose turns something is timed by.
    fn clocks(&self) -> HashSet<CombatantId> {
        let effects = self.fight.all().flat_map(|c| &c.conditions).map(|active| active.timer);
        effects.chain(self.fight.scene.zones.iter().map(|zone| zone.timer)).flatten().map(|timer| timer.of).collect()
    }

    pub(crate) fn roll_for_latecomers(&mut self) -> Result<(), Refusal> {
        self.fight.scene.order.infer_progress();
        let placed = self.fight.scene.order.placed();
        let mut lacking = self.ids_where(|c| !c.is_dead() && !placed.contains(&c.id));
        if self.game().initiative_style().by_side {
            lacking.retain(|id| !self.join_side(*id));
        }
        self.place(&lacking, None, false)
    }

    /// Puts someone in their side's turn, if it has one.
    fn join_side(&mut self, id: CombatantId) -> bool {
        let side = self.fight.find(id).map(|c| c.side);
        let allies = self.ids_where(|c| Some(c.side) == side && !c.is_dead());
        let mut turns = self.fight.scene.order.turns.iter_mut();
        let turn = turns.find(|turn| turn.members.iter().any(|member| allies.contains(member)));
        turn.map(|turn| turn.members.push(id)).is_some()
    }

    /// Gives combatants a value, or rolls one. Like monsters that were added together share it, as may a side.
    pub(crate) fn place(&mut self, ids: &[CombatantId], value: Option<i32>, fixed: bool) -> Result<(), Refusal> {
        let (game, initiative_style) = (self.game(), self.game().initiative_style());
        self.fight.scene.order.infer_progress();
        let bands = self.bands(ids, initiative_style);
        let leaders: Vec<CombatantId> =
            bands.iter().map(|band| Ok::<_, Refusal>(self.quickest(band)?.id)).try_collect()?;
        let rolls = match value {
            Some(value) => vec![(value, vec![RollDetail::open(Detail::Total(value))]); bands.len()],
            None => self.roll_all(ids, &leaders, initiative_style),
        };
        for (members, leader, (rolled, mut working)) in izip!(bands, leaders, rolls) {
            let leader = self.fight.get(leader)?;
            // A hidden member must neither keep its band's roll from the table nor lend it a name.
            // The roll shows the leader's modifier, so one whose numbers are open must not speak for a secret one.
            let seen = members.iter().filter_map(|id| self.fight.find(*id)).filter(|c| !c.hidden);
            let seen = seen.min_by_key(|c| !self.fight.is_secret(c));
            let speaker = seen.unwrap_or(leader);
            let name = if members.len() == 1 { &speaker.name } else { speaker.name.split_number().0 }.to_owned();
            let side = (initiative_style.by_side && members.len() > 1).then_some(speaker.side);
            let speaker = speaker.id;
            let priority = game.priority(rolled, Some(leader));
            let turn = Turn { value: rolled, priority, members, fixed, ..Turn::default() };
            let overtakes = if initiative_style.ties == Ties::RollOff { self.roll_off(&turn, &mut working) } else { 0 };
            self.tell(speaker, EventKind::Initiative { name, side, working });
            let newcomers = turn
                .members
                .iter()
                .copied()
                .filter(|id| self.fight.scene.order.round <= 1 && self.fight.scene.order.turn_of(*id).is_none());
            newcomers
                .gather()
                .into_iter()
                .try_for_each(|id| self.fire_triggers(id, Occurrence::RollsInitiative, &Happening::default()))?;
            self.take_place(turn, initiative_style.ties)?;
            let order = &mut self.fight.scene.order;
            if let Some(at) = order.place_of(speaker) {
                order.turns[at.saturating_sub(overtakes)..=at].rotate_right(1);
            }
        }
        Ok(())
    }

    /// Those who roll as one.
    fn bands(&self, ids: &[CombatantId], initiative_style: InitiativeStyle) -> Vec<Vec<CombatantId>> {
        let bands = &self.fight.scene.order.bands;
        let band = |id: &CombatantId| match self.fight.find(*id) {
            Some(combatant) if initiative_style.by_side => {
                self.fight.all().find(|c| c.side == combatant.side).map_or(*id, |c| c.id)
            }
            _ => bands.iter().find(|band| band.contains(id)).map_or(*id, |band| band[0]),
        };
        // One who has acted this round can't share a turn with one who has not.
        let progress = |id: &CombatantId| {
            self.fight.scene.order.now().and(self.fight.scene.order.turn_of(*id)).map(|turn| turn.progress)
        };
        let mut together: Vec<(_, Vec<CombatantId>)> = Vec::new();
        for id in ids {
            let lot = (band(id), progress(id));
            match together.iter_mut().find(|(own, _)| *own == lot) {
                Some((_, members)) => members.push(*id),
                None => together.push((lot, vec![*id])),
            }
        }
        together.into_iter().map(|(_, members)| members).in_order().collect()
    }

    /// Whose modifier a band rolls with: on a side, the best.
    fn quickest(&self, band: &[CombatantId]) -> Result<&Combatant, Refusal> {
        let game = self.game();
        let members = band.iter().take(if game.initiative_style().by_side { band.len() } else { 1 });
        let members = members.filter_map(|id| self.fight.find(*id));
        members.min_by_key(|c| Reverse(game.priority(0, Some(c)))).ok_or(Refusal::Gone)
    }

    fn roll_all(
        &mut self,
        ids: &[CombatantId],
        leaders: &[CombatantId],
        initiative_style: InitiativeStyle,
    ) -> Vec<(i32, Vec<RollDetail>)> {
        let game = self.game();
        let stays = |id: &CombatantId| !ids.contains(id) && self.fight.find(*id).is_some_and(|c| !c.is_dead());
        let others = self.fight.scene.order.turns.iter().filter(|turn| turn.members.iter().any(stays));
        let taken = others.map(|turn| turn.value).distinct().gather();
        let mut roll = || {
            leaders
                .iter()
                .filter_map(|id| self.fight.find(*id))
                .map(|leader| game.initiative(&self.fight, leader, &mut self.dice))
                .gather()
        };
        let mut rolls = roll();
        for _ in (0..MOST_REROLLS).filter(|_| initiative_style.ties == Ties::Reroll) {
            if rolls.iter().map(|(value, _)| value).chain(&taken).all_unique() {
                break;
            }
            rolls = roll();
        }
        rolls
    }

    /// How many of those whom it ties with a turn goes before. One die for its place among them is as fair as a die
    /// each. Whoever comes late to a round goes after them.
    fn roll_off(&mut self, turn: &Turn, working: &mut Vec<RollDetail>) -> usize {
        let order = &self.fight.scene.order;
        let stays = |other: &&Turn| other.members.iter().any(|member| !turn.members.contains(member));
        let tied = order.turns.iter().filter(stays).filter(|other| other.priority == turn.priority).gather();
        if tied.is_empty() || order.is_running() {
            return 0;
        }
        let ahead = self.dice.die(tied.len() as u32 + 1) as usize - 1;
        // The card counts only those whom the table sees.
        let is_seen = |other: &&&Turn| !self.fight.members(other, Viewer::Table).is_empty();
        let [place, of] = [&tied[..ahead], &tied].map(|turns| turns.iter().filter(is_seen).count() as u32 + 1);
        working.extend((of > 1).then(|| RollDetail::target(Detail::RollOff { place, of })));
        tied.len() - ahead
    }

    /// Puts something that is no combatant, such as a lair, at a fixed place. It loses ties.
    pub(crate) fn place_entry(&mut self, name: Name, value: i32) {
        self.fight.scene.order.infer_progress();
        let priority = self.game().priority(value, None);
        let order = &mut self.fight.scene.order;
        let old =
            order.turns.iter_mut().find(|turn| turn.entry.as_ref().is_some_and(|entry| entry.key() == name.key()));
        let progress = old.map(|old| {
            old.entry = None;
            if old.progress == Progress::Begun { Progress::Over } else { old.progress }
        });
        order.insert(Turn { value, priority, entry: Some(name), fixed: true, ..Turn::default() }, progress);
    }

    pub(in crate::engine) fn remove_entry(&mut self, name: &Name) -> bool {
        let mut turns = self.fight.scene.order.turns.iter_mut();
        turns.any(|turn| turn.entry.take_if(|entry| entry.key() == name.key()).is_some())
    }

    fn take_place(&mut self, turn: Turn, ties: Ties) -> Result<(), Refusal> {
        let first = turn.members[0];
        let members = || turn.members.iter().filter_map(|id| self.fight.find(*id)).filter(|c| !c.is_dead());
        let has_acted = members().all(|c| c.turn.used.has(Cost::Action));
        let is_back =
            members().any(|c| c.saved.as_ref().is_some_and(|it| self.fight.scene.order.departed.contains(it)));
        let order = &mut self.fight.scene.order;
        let progress = order.turn_of(first).map(|old| old.progress).or(is_back.then_some(Progress::Over));
        let was_acting = order.now().is_some_and(|now| now.members == turn.members);
        let acting = order.now().map_or(&[][..], |now| &now.members);
        let left_acting = acting.iter().copied().find(|id| !turn.members.contains(id) && acting.contains(&first));
        for other in &mut order.turns {
            other.members.retain(|member| !turn.members.contains(member));
        }
        let shares = |other: &&mut Turn| {
            (other.priority, other.fixed, &other.entry) == (turn.priority, turn.fixed, &None)
                && progress.is_none_or(|progress| progress == other.progress)
        };
        match order.turns.iter_mut().filter(|_| ties == Ties::Together).find(shares) {
            Some(shared) => shared.members.extend(turn.members),
            None => order.insert(turn, progress),
        }
        // Moving up, or past nobody who waits, keeps the turn. Moving further down is delaying, and it passes on.
        // Whoever has taken their action has nothing left to delay, so their turn ends.
        if let Some(at) = order.place_of(first).filter(|_| was_acting) {
            let passes_on = order.turns.iter().take(at).skip(order.current).any(|it| it.progress == Progress::Waiting);
            if has_acted || !passes_on {
                order.current = at;
            }
            if passes_on {
                self.next_turn()?;
            }
        }
        if let Some(rest) = left_acting.filter(|_| has_acted) {
            self.finish_apart(first, rest)?;
        }
        self.fight.scene.order.tidy();
        Ok(())
    }

    /// Ends the turn of one who has acted and then left its band. The turn of the `rest` goes on.
    fn finish_apart(&mut self, leaver: CombatantId, rest: CombatantId) -> Result<(), Refusal> {
        let order = &mut self.fight.scene.order;
        let Some(own) = order.place_of(leaver).filter(|own| *own != order.current) else { return Ok(()) };
        order.current = own;
        self.finish_turn()?;
        let order = &mut self.fight.scene.order;
        order.current = order.place_of(rest).unwrap_or(order.current);
        Ok(())
    }
}
