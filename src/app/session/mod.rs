//! One interaction in progress: who asks, their channel's fight, and what is to be stored.

pub mod actor;
mod between_fights;
pub mod people;
pub mod recipient;
pub mod record;
pub mod reply;

use std::sync::Arc;

use itertools::Itertools;

use super::{Answer, App, Call, Reply, SharedDice, library::finding::library_place};
use crate::{
    engine::{Authority, Cast, Destination, Dice, Engine, Move, Played, RosterMove, SheetMove},
    lists::Lean,
    model::{CastId, Combatant, CombatantId, Fight, Life, NameResolver, Refusal, Viewer, key},
    refuse,
    store::{Commit, EntryKind, Hold, Store, Write},
    view::{Perspective, drawing::Drawing},
    workload::Reservation,
};

/// A request's working copy of its fight. It is committed whole, or thrown away.
pub struct Session {
    pub(crate) store: Arc<Store>,
    pub(crate) dice: SharedDice,
    pub(crate) call: Call,
    /// The fight as it is stored.
    pub(crate) before: Option<Arc<Fight>>,
    /// What undo goes back to, where that is not `before`.
    pub(crate) baseline: Option<Arc<Fight>>,
    /// The user asked for a private answer.
    pub(crate) in_private: bool,
    /// An empty fight stands in where the channel has none.
    pub(crate) engine: Engine,
    pub(crate) writes: Vec<Write>,
    /// Everyone that the request named. If any is hidden, the answer is private.
    pub(crate) named: Vec<CombatantId>,
    /// The casts to store with the step, each with what its row held before.
    pub(crate) casts: Vec<(Cast, Option<Cast>)>,
    /// The picture for the reply.
    pub(crate) drawing: Option<Drawing>,
    /// What is set aside for the request's heavy work.
    pub(crate) memory: Reservation,
}

impl Session {
    pub(crate) fn new(app: &App, call: Call, before: Option<Arc<Fight>>) -> Session {
        let engine = Engine::new(before.as_deref().cloned().unwrap_or_default(), Dice::new(app.dice.clone()));
        let (store, dice) = (app.store.clone(), app.dice.clone());
        Session {
            store,
            dice,
            call,
            before,
            baseline: None,
            in_private: false,
            engine,
            writes: Vec::new(),
            named: Vec::new(),
            casts: Vec::new(),
            drawing: None,
            memory: Reservation::default(),
        }
    }

    pub(crate) async fn commit(mut self, hold: &mut Hold, reply: Reply) -> Answer {
        let is_between_fights = std::mem::take(&mut self.engine.without_rules().between_fights);
        if is_between_fights && self.writes.is_empty() {
            return Ok(reply);
        }
        let (id, exists) = (self.engine.fight().id, self.has_fight());
        let stored = self.before.as_ref().filter(|before| before.id == id);
        let mut writes = Vec::new();
        if exists && stored.is_none() {
            writes.push(Write::Start(self.call.guild, self.call.channel));
        }
        writes.extend(Write::fight(stored, self.engine.fight()).filter(|_| exists));
        let changed = !is_between_fights
            && writes.iter().any(|write| matches!(write, Write::Fight(_, change) if !change.is_empty()));
        writes.append(&mut self.writes);
        if !writes.is_empty() {
            let commit = Commit { interaction: Some(self.call.id), fight: id, writes };
            self.store.commit(hold, commit, exists.then(|| Arc::new(self.engine.into_fight()))).await?;
        }
        Ok(Reply { fight: id, changed, ..reply }.holding(self.memory))
    }

    /// Has the engine play a move in the user's name.
    pub(crate) fn play(&mut self, chosen: Move) -> Result<Played, Refusal> {
        self.engine.play(chosen, self.authority())
    }

    /// The same, for a change to who is in the fight. Returns those who have come in.
    pub(crate) fn change_roster(&mut self, change: RosterMove) -> Result<Vec<CombatantId>, Refusal> {
        Ok(self.play(Move::Roster(change))?.arrived)
    }

    pub(crate) fn change_sheet(&mut self, who: CombatantId, change: SheetMove) -> Result<(), Refusal> {
        self.play(Move::Sheets(vec![(who, change)])).map(drop)
    }

    /// Plays a move that leaves a cast.
    pub(crate) fn play_cast(&mut self, chosen: Move) -> Result<Cast, Refusal> {
        self.play(chosen)?.cast.map(|cast| *cast).ok_or(Refusal::Gone)
    }

    pub(crate) fn authority(&self) -> Authority {
        Authority { user: self.call.user, overrules: self.is_gm() }
    }

    /// Looks up the server's own spells that are on the combatants' sheets, so that the engine can offer them.
    pub(crate) async fn load_homebrew(&mut self) -> Answer<()> {
        self.engine.without_rules().homebrew.clear();
        let place = library_place(self, EntryKind::Spell, None);
        let index = self.store.index(place).await?;
        let known = self.fight().all().filter(|_| !index.is_empty()).flat_map(|c| &c.sheet.spells).unique();
        for key in known.map(|name| key(name)).filter(|key| index.has(key)).gather() {
            let listing = self.store.entry(place, Some(&key)).await?;
            self.engine.without_rules().homebrew.extend(listing.map(|listing| listing.record));
        }
        Ok(())
    }

    pub(crate) fn fight(&self) -> &Fight {
        self.engine.fight()
    }

    /// Ended or not.
    pub(crate) fn has_fight(&self) -> bool {
        self.fight().id != Default::default()
    }

    pub(crate) fn in_fight(&self) -> bool {
        self.has_fight() && !self.fight().scene.ended
    }

    pub(crate) fn need_any_fight(&self) -> Result<(), Refusal> {
        if !self.has_fight() {
            refuse!("There is no fight in this channel. Start one with /fight start.");
        }
        Ok(())
    }

    pub(crate) fn need_fight(&self) -> Result<(), Refusal> {
        if self.fight().scene.ended && !self.fight().between_fights {
            refuse!("The fight in this channel has ended. /fight start begins another, and the GM's /undo resumes it.");
        }
        self.need_any_fight()
    }

    pub(crate) fn is_gm(&self) -> bool {
        self.fight().is_gm(self.call.user)
    }

    pub(crate) fn need_gm(&self, to: &str) -> Result<(), Refusal> {
        self.need_any_fight()?;
        if !self.is_gm() {
            refuse!("Only the GM can {to}. Ask them, or have them name you with /fight gm.");
        }
        Ok(())
    }

    pub(crate) fn may_play(&self, combatant: &Combatant) -> bool {
        self.is_gm() || combatant.player == Some(self.call.user)
    }

    pub(crate) fn need_own(&self, ids: &[CombatantId]) -> Result<(), Refusal> {
        for id in ids {
            match self.fight().get(*id)? {
                combatant if self.may_play(combatant) => {}
                combatant if combatant.hidden => return Err(Refusal::Gone),
                combatant => refuse!("{} is not your character. Use your own, or ask the GM.", combatant.name),
            }
        }
        Ok(())
    }

    pub(crate) fn names(&self) -> NameResolver<'_> {
        NameResolver::new(self.fight(), self.call.user)
    }

    /// The combatants in a typed list.
    pub(crate) fn list(&mut self, text: &str) -> Result<Vec<CombatantId>, Refusal> {
        self.need_fight()?;
        Ok(self.naming(self.names().list(text)?))
    }

    /// The same, all of them the user's to play.
    pub(crate) fn own_list(&mut self, text: &str) -> Result<Vec<CombatantId>, Refusal> {
        let ids = self.list(text)?;
        self.need_own(&ids).map(|()| ids)
    }

    /// Moves the user's own combatants, and any captives whom they take along.
    pub(crate) fn travel(&mut self, who: Vec<CombatantId>, to: Destination) -> Result<(), Refusal> {
        let is_own = |id: &CombatantId| self.fight().find(*id).is_some_and(|c| self.may_play(c));
        let (own, others): (Vec<_>, Vec<_>) = who.iter().copied().partition(is_own);
        let let_go = |fight: &Fight| others.iter().copied().filter(|id| !fight.is_dragged_by(*id, &own)).gather();
        self.need_own(&let_go(self.fight()))?;
        self.play(Move::Travel { who: who.clone(), to })?;
        // A lasting area on the way may fell either of them, which also ends the hold.
        let all_stand = who.iter().filter_map(|id| self.fight().find(*id)).all(|c| c.health.life == Life::Up);
        match self.fight().names(&let_go(self.fight())).first().filter(|_| all_stand) {
            Some(captive) => {
                refuse!("{captive} would end up out of reach. Drag a captive to a place beside its holder.")
            }
            None => Ok(()),
        }
    }

    pub(crate) fn naming(&mut self, ids: Vec<CombatantId>) -> Vec<CombatantId> {
        self.named.extend(&ids);
        ids
    }

    pub(crate) fn is_private(&self) -> bool {
        let find = |id: &CombatantId| self.fight().find(*id).or_else(|| self.before.as_ref()?.find(*id));
        self.in_private || self.named.iter().filter_map(find).any(|combatant| combatant.hidden)
    }

    /// The fight as the readers of a public or a private card may see it.
    pub(crate) fn perspective(&self, private: bool) -> Perspective<'_> {
        let viewer = if private { self.fight().viewer(self.call.user) } else { Viewer::Table };
        Perspective { fight: self.fight(), viewer }
    }

    pub(crate) async fn cast(&mut self, id: CastId) -> Answer<Cast> {
        match self.store.card(self.engine.fight().id, id.0).await? {
            Some(cast) if id.0 > self.fight().scene.epoch => Ok(cast),
            _ => refuse!("That cast has been undone, or is too old to use. Cast it again."),
        }
    }
}
