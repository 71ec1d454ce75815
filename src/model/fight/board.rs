//! The attached map, and where everyone stands on it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Fight;
use crate::{
    games::GridOption,
    grid::{Alterations, Feet, Field, Map, Region, Space, Square},
    lists::Lean,
    model::{Combatant, Size, is_default},
};

/// All that undo keeps of a map. Its walls and its picture are stored once, under `map`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Board {
    pub map: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub alterations: Alterations,
    /// The table's choices among its game's ways of laying shapes on squares.
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<GridOption>,
    /// While the fog is on, the squares that the party has seen.
    #[serde(skip_serializing_if = "is_default")]
    pub explored: Option<Region>,
    /// Where the party stood when this was saved as an encounter, and so where the next one comes in.
    #[serde(skip_serializing_if = "is_default")]
    pub entrance: Option<Square>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    /// The top-left square of the creature's space.
    pub square: Square,
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: Feet,
}

/// The board, made ready for questions. It follows from the rest of the fight, so it is neither stored nor compared.
#[derive(Debug, Clone, Default)]
pub(crate) struct MapCache(Option<LoadedMap>);

#[derive(Debug, Clone)]
struct LoadedMap {
    id: u32,
    map: Arc<Map>,
    alterations: Alterations,
    field: Arc<Field>,
}

impl PartialEq for MapCache {
    fn eq(&self, _: &MapCache) -> bool {
        true
    }
}

impl Fight {
    pub fn has_map(&self) -> bool {
        self.scene.board.is_some() && !self.between_fights
    }

    pub fn map(&self) -> Option<&Arc<Map>> {
        self.laid().map(|laid| &laid.map)
    }

    pub fn field(&self) -> Option<&Arc<Field>> {
        self.laid().filter(|_| !self.between_fights).map(|laid| &laid.field)
    }

    /// The stored map that [`Fight::lay`] must be given before there is a field.
    pub fn missing_map(&self) -> Option<u32> {
        self.scene.board.as_ref().filter(|_| self.laid().is_none()).map(|board| board.map)
    }

    /// Brings the field up to date with the board's doors and walls, on a new map if one is given.
    pub fn lay(&mut self, map: Option<Arc<Map>>) {
        let Some((board, map)) = self.scene.board.as_ref().zip(map.or_else(|| self.map().cloned())) else {
            self.ground = MapCache(None);
            return;
        };
        let mut alterations = board.alterations.clone();
        self.scene.zones.iter().filter_map(|zone| zone.barrier).for_each(|wall| alterations.add_force(wall));
        if self.laid().is_none_or(|laid| laid.alterations != alterations) {
            let field = Arc::new(Field::new(&map, &alterations));
            self.ground = MapCache(Some(LoadedMap { id: board.map, map, alterations, field }));
        }
    }

    /// Returns whether any was closed.
    pub fn open_doors(&mut self) -> bool {
        let closed =
            self.field().into_iter().flat_map(|field| field.doors()).filter(|door| !door.open).copied().gather();
        if let Some(board) = &mut self.scene.board {
            closed.iter().for_each(|door| board.alterations.toggle(*door));
        }
        self.lay(None);
        !closed.is_empty()
    }

    fn laid(&self) -> Option<&LoadedMap> {
        self.ground.0.as_ref().filter(|laid| self.scene.board.as_ref().is_some_and(|board| board.map == laid.id))
    }
}

impl Combatant {
    pub fn space(&self) -> Option<Space> {
        self.at.map(|spot| self.space_at(spot))
    }

    pub fn space_at(&self, spot: Spot) -> Space {
        Space::new(spot.square, self.squares_wide()).at_height(spot.height)
    }

    pub fn squares_wide(&self) -> u8 {
        match self.sheet.size {
            None | Some(Size::Tiny | Size::Small | Size::Medium) => 1,
            Some(Size::Large) => 2,
            Some(Size::Huge) => 3,
            Some(Size::Gargantuan) => 4,
            Some(Size::Colossal) => 6,
        }
    }
}

impl From<Space> for Spot {
    fn from(space: Space) -> Spot {
        Spot { square: space.square(), height: space.height() }
    }
}
