//! The state of one fight, and the invariants that hold in every game.

pub mod board;
pub mod clumping;
pub mod fog;
pub mod groups;
mod memo;
pub mod naming;
pub mod ranks;
pub mod roster;
pub mod settings;
mod those;
pub mod turns;
pub mod undoing;
pub mod zone;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use self::memo::Memo;
use super::{Action, Name, is_default};
use crate::{
    data::GameId,
    lists::{Lean, ListMap, sort_on},
    model::{
        Board, Combatant, CombatantId, DamageTally, FightId, GroupLabel, History, Order, Refusal, Settings, StepId,
        TurnSoFar, UserId, Viewer, WaitingSave, Zone,
    },
};

pub const MAX_COMBATANTS: usize = 200;

/// All that one channel's fight is at a moment: its combatants, and the scene that they share.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fight {
    pub id: FightId,
    pub scene: Scene,
    pub ledger: Ledger,
    /// In order of id. Shared, so that a copy of a fight is cheap and a change is quick to find.
    combatants: Vec<Arc<Combatant>>,
    ground: board::MapCache,
    memo: Memo,
    /// The server's own spells that are on these sheets. The app looks them up; they are not stored with the fight.
    pub homebrew: Vec<Arc<Action>>,
    /// The fight has ended, and its heroes are being played by themselves: no foes, no map, no turns. It is not stored.
    pub between_fights: bool,
}

/// All that undo restores, but the combatants.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub name: Option<Name>,
    pub rules: GameId,
    pub settings: Settings,
    pub gms: Vec<UserId>,
    pub ended: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub order: Order,
    #[serde(skip_serializing_if = "is_default")]
    pub zones: Vec<Zone>,
    #[serde(skip_serializing_if = "is_default")]
    pub board: Option<Board>,
    #[serde(skip_serializing_if = "is_default")]
    pub group_names: ListMap<GroupLabel, Name>,
    /// The last number given to each kind of monster, so that none is used twice.
    #[serde(skip_serializing_if = "is_default")]
    pub numbered: ListMap<String, u32>,
    /// How many clumping d3s each caster has used up.
    #[serde(skip_serializing_if = "is_default")]
    pub clumps_spent: ListMap<CombatantId, u32>,
    /// The saves that players have yet to roll against casts.
    #[serde(skip_serializing_if = "is_default")]
    pub waiting_saves: Vec<WaitingSave>,
    /// Who may still take an opportunity attack this turn, and on whom.
    #[serde(skip_serializing_if = "is_default")]
    pub provoked: Vec<(CombatantId, CombatantId)>,
    /// Casts after this id were made once the fight had ended.
    pub ended_at: Option<u32>,
    /// Casts before this id were made before an import, and speak of other combatants.
    #[serde(skip_serializing_if = "is_default")]
    pub epoch: u32,
}

/// What undo must leave alone.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// Ids are never used again, so an old button can't come to mean someone else.
    last_id: u32,
    #[serde(rename = "last_action")]
    last_step: u32,
    #[serde(skip_serializing_if = "is_default")]
    clumps: Vec<clumping::Clump>,
}

impl Fight {
    pub fn new(id: FightId, scene: Scene, ledger: Ledger, mut combatants: Vec<Combatant>) -> Fight {
        sort_on(&mut combatants, |combatant| combatant.id);
        combatants.iter_mut().for_each(|combatant| combatant.game = scene.rules);
        Fight {
            id,
            scene,
            ledger,
            combatants: combatants.into_iter().map(Arc::new).collect(),
            ground: Default::default(),
            memo: Memo::default(),
            homebrew: Vec::new(),
            between_fights: false,
        }
    }

    pub fn next_id<T: From<u32>>(&mut self) -> T {
        self.ledger.last_id += 1;
        self.ledger.last_id.into()
    }

    pub fn next_step(&mut self) -> StepId {
        self.ledger.last_step += 1;
        StepId(self.ledger.last_step)
    }

    /// Becomes `other`, whose ids run up to `last_id`, under the same GMs.
    pub fn replace_with(&mut self, other: Fight, last_id: u32) {
        self.ledger.last_id = self.ledger.last_id.max(last_id);
        self.scene = Scene { gms: std::mem::take(&mut self.scene.gms), epoch: self.next_id(), ..other.scene };
        self.scene.order.turns.iter_mut().for_each(|turn| turn.began_after = turn.began_after.min(self.ledger.last_id));
        (self.combatants, self.ground, self.memo) = (other.combatants, other.ground, Memo::default());
    }

    #[inline]
    pub fn all(&self) -> impl Iterator<Item = &Combatant> + Clone {
        self.combatants.iter().map(Arc::as_ref)
    }

    pub fn count(&self) -> usize {
        self.combatants.len()
    }

    pub fn living(&self) -> impl Iterator<Item = &Combatant> + Clone {
        self.those(|combatant| !combatant.is_dead())
    }

    pub fn ids(&self) -> Vec<CombatantId> {
        self.all().map(|combatant| combatant.id).collect()
    }

    pub fn names(&self, ids: &[CombatantId]) -> Vec<Name> {
        ids.iter().filter_map(|id| self.find(*id)).map(|combatant| combatant.name.clone()).gather()
    }

    /// Whether the turn has anyone to stop at.
    pub fn has_someone_to_act(&self) -> bool {
        self.living().any(|combatant| !combatant.hidden)
    }

    #[inline]
    pub fn find(&self, id: CombatantId) -> Option<&Combatant> {
        self.position(id).ok().map(|at| self.combatants[at].as_ref())
    }

    #[inline]
    pub fn get(&self, id: CombatantId) -> Result<&Combatant, Refusal> {
        let Some(combatant) = self.find(id) else { return Err(Refusal::Gone) };
        Ok(combatant)
    }

    pub fn get_mut(&mut self, id: CombatantId) -> Result<&mut Combatant, Refusal> {
        let at = self.position(id).map_err(|_| Refusal::Gone)?;
        Ok(self.edit(at))
    }

    /// Changes one combatant if it passes a test, and otherwise leaves it shared.
    pub fn get_mut_if(&mut self, id: CombatantId, test: impl FnOnce(&Combatant) -> bool) -> Option<&mut Combatant> {
        let at = self.position(id).ok().filter(|at| test(&self.combatants[*at]))?;
        Some(self.edit(at))
    }

    /// Changes those who pass a test, and leaves the rest shared.
    pub fn each_mut(&mut self, test: impl Fn(&Combatant) -> bool) -> impl Iterator<Item = &mut Combatant> {
        let memo = &mut self.memo;
        self.combatants
            .iter_mut()
            .enumerate()
            .filter(move |(_, combatant)| test(combatant))
            .map(|(at, combatant)| {
                memo.note_change(at);
                Arc::make_mut(combatant)
            })
            .stepwise()
    }

    /// What someone has done this turn, on which no invariant depends.
    pub fn turn_mut(&mut self, id: CombatantId) -> Result<&mut TurnSoFar, Refusal> {
        self.edit_unnoticed(id).map(|it| &mut it.turn)
    }

    /// No invariant depends on this either.
    pub fn history_mut(&mut self, id: CombatantId) -> Result<&mut History, Refusal> {
        self.edit_unnoticed(id).map(|it| &mut it.history)
    }

    /// Nor on this.
    pub fn tally_mut(&mut self, id: CombatantId) -> Result<&mut DamageTally, Refusal> {
        self.edit_unnoticed(id).map(|it| &mut it.tally)
    }

    /// A copy of all that a [`receipt::Receipt`] looks at.
    pub fn for_receipt(&self) -> Fight {
        let scene =
            Scene { zones: self.scene.zones.clone(), group_names: self.scene.group_names.clone(), ..Scene::default() };
        Fight { scene, combatants: self.combatants.clone(), ..Fight::default() }
    }

    /// Whether turns are being taken.
    #[inline]
    pub fn has_turns(&self) -> bool {
        self.scene.order.is_running() && !self.between_fights
    }

    pub fn is_turn_of(&self, id: CombatantId) -> bool {
        self.has_turns() && self.scene.order.now().is_some_and(|turn| turn.members.contains(&id))
    }

    pub fn is_gm(&self, user: UserId) -> bool {
        self.scene.gms.contains(&user)
    }

    /// Whose it is to play: its player's, or else a GM's.
    pub fn owns(&self, user: UserId, combatant: &Combatant) -> bool {
        combatant.player.map_or(self.is_gm(user), |player| player == user)
    }

    pub fn viewer(&self, user: UserId) -> Viewer {
        if self.is_gm(user) { Viewer::Gm } else { Viewer::Player(user) }
    }

    #[inline]
    fn position(&self, id: CombatantId) -> Result<usize, usize> {
        // Those who came before the first blow are numbered with no gaps.
        let guess = self.combatants.first().map_or(0, |first| id.0.wrapping_sub(first.id.0) as usize);
        if self.combatants.get(guess).is_some_and(|it| it.id == id) { Ok(guess) } else { self.search(id) }
    }

    fn search(&self, id: CombatantId) -> Result<usize, usize> {
        self.combatants.binary_search_by_key(&id, |combatant| combatant.id)
    }

    fn edit(&mut self, at: usize) -> &mut Combatant {
        self.memo.note_change(at);
        Arc::make_mut(&mut self.combatants[at])
    }

    fn edit_unnoticed(&mut self, id: CombatantId) -> Result<&mut Combatant, Refusal> {
        let Ok(at) = self.position(id) else { return Err(Refusal::Gone) };
        Ok(Arc::make_mut(&mut self.combatants[at]))
    }

    fn put(&mut self, id: CombatantId, mut combatant: Option<Arc<Combatant>>) {
        self.memo = Memo::default();
        if let Some(newcomer) = combatant.as_mut().filter(|c| c.game != self.scene.rules) {
            Arc::make_mut(newcomer).game = self.scene.rules;
        }
        match (self.position(id), combatant) {
            (Ok(at), Some(combatant)) => self.combatants[at] = combatant,
            (Err(at), Some(combatant)) => self.combatants.insert(at, combatant),
            (Ok(at), None) => drop(self.combatants.remove(at)),
            (Err(_), None) => {}
        }
    }
}
