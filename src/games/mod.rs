//! The games: only what differs between them. Each implements [`Game`].

mod adnd;
mod armoury;
mod classic;
#[cfg(test)]
mod cross_references;
mod derived;
mod dnd35;
mod dnd5e;
mod keywords;
mod mage;
mod marvel;
mod morale;
mod named;
mod passages;
mod refusal;
mod stat_block;
mod vocabulary;

pub use dnd35::{Bypass, Descriptor};
pub(crate) use keywords::value_of;
pub use keywords::{DamageChoice, GridOption, NameKeywords, Situation, Stat, StatName, Tag};
pub(crate) use morale::feels_fear;
use named::named;
pub use refusal::GameRefusal;
pub use stat_block::{StatBlock, StatBlocks};
pub use vocabulary::Vocabulary;

use crate::{data::GameId, engine::Game};

pub fn game_of(rules: GameId) -> &'static dyn Game {
    match rules {
        GameId::Dnd5e => &dnd5e::SRD_2014,
        GameId::Dnd2024 => &dnd5e::SRD_2024,
        GameId::Dnd35 => &dnd35::Dnd35,
        GameId::Adnd => &adnd::Adnd,
        GameId::Mage => &mage::Mage,
        GameId::Marvel => &marvel::Marvel,
    }
}
