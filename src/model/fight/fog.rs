//! What the players know of a map while its fog is on.

use super::Fight;
use crate::{
    grid::{Point, Region, Space, Square},
    lists::Lean,
    model::{Combatant, Side, Viewer},
};

impl Fight {
    pub fn has_fog(&self) -> bool {
        self.explored(Viewer::Table).is_some()
    }

    /// The squares that a viewer knows, unless that is all of them.
    pub fn explored(&self, viewer: Viewer) -> Option<&Region> {
        self.scene.board.as_ref().filter(|_| viewer != Viewer::Gm && self.has_map())?.explored.as_ref()
    }

    pub fn shows_square(&self, square: Square, viewer: Viewer) -> bool {
        self.explored(viewer).is_none_or(|known| known.contains(square))
    }

    /// A point on a grid line shows from any square that it touches.
    pub fn shows_point(&self, point: Point, viewer: Viewer) -> bool {
        point.squares_touched().any(|square| self.shows_square(square, viewer))
    }

    /// Where the party sees from. What a hidden scout saw would give the scout away.
    pub fn lookouts(&self) -> Vec<Space> {
        self.living().filter(|c| c.is_with_the_players() && !c.hidden).filter_map(Combatant::space).gather()
    }
}

impl Combatant {
    /// The fog never hides them, and what they see the table sees.
    pub fn is_with_the_players(&self) -> bool {
        self.side == Side::Party || self.player.is_some()
    }
}
