//! The combatants who pass a test.

use std::{slice, sync::Arc};

use super::Fight;
use crate::model::Combatant;

/// Every roll runs through several of these, so it is one plain loop, where a chain of adapters would be calls.
#[derive(Clone)]
pub struct Those<'a, F> {
    rest: slice::Iter<'a, Arc<Combatant>>,
    test: F,
}

impl Fight {
    /// In order of id.
    #[inline]
    pub fn those<F: Fn(&Combatant) -> bool>(&self, test: F) -> Those<'_, F> {
        Those { rest: self.combatants.iter(), test }
    }
}

impl<'a, F: Fn(&Combatant) -> bool> Iterator for Those<'a, F> {
    type Item = &'a Combatant;

    #[inline]
    #[expect(clippy::manual_find, reason = "`find` is one of those calls")]
    fn next(&mut self) -> Option<&'a Combatant> {
        for combatant in &mut self.rest {
            if (self.test)(combatant) {
                return Some(combatant);
            }
        }
        None
    }
}
