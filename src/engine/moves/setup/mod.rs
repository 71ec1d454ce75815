//! Moves that set the scene: who is in the fight, their sheets, the map and the table's settings.
//!
//! They take no part of anyone's turn, so [`legal_moves`](super::legal_moves) does not list them.

mod board;
mod roster;
mod sheets;
#[cfg(test)]
mod tests;

pub use board::BoardMove;
pub use roster::{Arrivals, Assignment, RosterMove, StartingHp};
pub use sheets::{NewMaximum, SheetMove};

use crate::{
    engine::Engine,
    model::{Settings, UserId},
};

#[derive(Debug, Clone)]
pub enum TableMove {
    Settings(Settings),
    Gms(Vec<UserId>),
    EndFight,
}

impl Engine {
    pub(super) fn change_table(&mut self, chosen: TableMove) {
        let fight = &mut self.fight;
        match chosen {
            TableMove::Settings(settings) => fight.scene.settings = settings,
            TableMove::Gms(gms) => fight.scene.gms = gms,
            TableMove::EndFight => (fight.scene.ended, fight.scene.ended_at) = (true, Some(fight.next_id())),
        }
    }
}
