//! Attaching a map, and changing it.

use std::sync::Arc;

use crate::{
    engine::{Engine, moves::travel::check_doorway},
    games::GridOption,
    grid::{Alterations, Barrier, Door, Map},
    model::{Board, Refusal, Viewer},
};

/// Alterations are copied into each undo step.
const MOST_ALTERATIONS: usize = 500;

#[derive(Debug, Clone)]
pub enum BoardMove {
    /// `id` is the number that the map is stored under. Without `fog`, the fog stays as it was.
    Attach {
        id: u32,
        map: Arc<Map>,
        fog: Option<bool>,
    },
    Detach,
    Fog(bool),
    ToggleDoor(Door),
    BuildWall(Barrier),
    BreakWall(Barrier),
    /// Some of the game's ways to lay shapes on squares.
    Options(Vec<GridOption>),
}

impl Engine {
    pub(in crate::engine) fn change_board(&mut self, chosen: BoardMove) -> Result<(), Refusal> {
        match chosen {
            BoardMove::Attach { id, map, fog } => {
                self.attach(id, map)?;
                return fog.map_or(Ok(()), |is_on| self.change_board(BoardMove::Fog(is_on)));
            }
            BoardMove::Detach => self.detach(),
            BoardMove::Fog(is_on) => self.board()?.explored = is_on.then(Default::default),
            BoardMove::ToggleDoor(door) => {
                check_doorway(&self.fight, door)?;
                self.board()?.alterations.toggle(door);
            }
            BoardMove::BuildWall(wall) => {
                if let Barrier::Square(square) = wall {
                    let placed = self.targeting().placed(Viewer::Gm);
                    if let Some((inside, _)) = placed.iter().find(|(_, space)| space.overlaps(square.into())) {
                        return Err(Refusal::Occupied(inside.name.clone(), square));
                    }
                }
                self.alter(|alterations, map| alterations.add_wall(map, wall))?;
            }
            BoardMove::BreakWall(wall) => self.alter(|alterations, map| alterations.remove_wall(map, wall))?,
            BoardMove::Options(options) => self.board()?.options = options,
        }
        Ok(())
    }

    fn alter(&mut self, change: impl FnOnce(&mut Alterations, &Map)) -> Result<(), Refusal> {
        let map = self.fight.map().cloned().ok_or(Refusal::NoMap)?;
        let alterations = &mut self.board()?.alterations;
        change(alterations, &map);
        if alterations.count() > MOST_ALTERATIONS {
            return Err(Refusal::TooManyAlterations(MOST_ALTERATIONS));
        }
        Ok(())
    }

    fn board(&mut self) -> Result<&mut Board, Refusal> {
        self.fight.scene.board.as_mut().ok_or(Refusal::NoMap)
    }
}
