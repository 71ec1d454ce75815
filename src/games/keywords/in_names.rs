//! What only some games read from an action's name. Each part is read when it is first asked for.

use std::sync::OnceLock;

use crate::{
    games::{adnd::plus_in, dnd35::Quality},
    model::Action,
};

#[derive(Debug, Default)]
pub struct NameKeywords {
    plus: OnceLock<Option<i32>>,
    qualities: OnceLock<Vec<Quality>>,
}

impl Action {
    pub(in crate::games) fn plus_by_name(&self) -> Option<i32> {
        *self.name_facts().keywords.plus.get_or_init(|| plus_in(&self.name))
    }

    pub(in crate::games) fn qualities_by_name(&self) -> &[Quality] {
        self.name_facts().keywords.qualities.get_or_init(|| Quality::of_name(&self.name))
    }
}
