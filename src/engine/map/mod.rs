//! The rules while a map is attached: geometry replaces counts, groups and ranks.

mod areas;
mod fog;
mod hazards;
mod movement;
mod reach;

use std::sync::LazyLock;

pub use areas::{Landing, Placer};
pub use hazards::Hazard;
pub(crate) use reach::threat_range;

use super::Targeting;
use crate::{
    games::game_of,
    grid::{Conventions, CoverRule, Feet},
    model::{Action, Fight},
};

/// One game's way with squares.
pub struct Geometry {
    pub conventions: Conventions,
    /// The thickness of a wall that states none.
    pub wall: Feet,
    /// Whether a creature in the way is cover against an attack.
    pub bodies_cover: bool,
}

impl Geometry {
    /// True distances, with only walls for cover.
    pub const TRUE: Geometry = Geometry {
        conventions: Conventions { cover: CoverRule::Flat, ..Conventions::TRUE_SHAPES },
        wall: 1,
        bodies_cover: false,
    };
}

/// The geometry of a fight's game and table, as it holds for one spell.
pub(crate) fn geometry(fight: &Fight, action: &Action) -> Geometry {
    let options = fight.scene.board.as_ref().map_or(&[][..], |board| &board.options);
    game_of(fight.scene.rules).geometry(options, action)
}

/// For what no spell changes: distance, reach and cover.
fn plain_geometry(fight: &Fight) -> Geometry {
    static NO_SPELL: LazyLock<Action> = LazyLock::new(Action::default);
    geometry(fight, &NO_SPELL)
}

pub fn conventions(fight: &Fight) -> Conventions {
    plain_geometry(fight).conventions
}

impl Targeting<'_> {
    pub fn conventions(self) -> Conventions {
        conventions(self.fight)
    }
}
