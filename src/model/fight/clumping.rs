//! The d3 for tight or spread targets, which no retyping, restart or undo can reroll.

use serde::{Deserialize, Serialize};

use super::Fight;
use crate::{dice::Roller, model::CombatantId};

/// More than the undo log can reach back to.
const KEPT: usize = 1000;

/// A d3 is filed under state that undo restores, in a ledger that undo leaves alone. So undoing a cast finds the
/// same die again.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Clump(ClumpKey, u32);

/// The caster, the round, and how many d3s that caster had used.
type ClumpKey = (CombatantId, u32, u32);

impl Fight {
    /// The d3 for a caster's next area, rolled now if it has not been.
    pub fn clump(&mut self, caster: Option<CombatantId>, dice: &mut dyn Roller) -> u32 {
        self.rolled_clump(caster).unwrap_or_else(|| {
            let clump = Clump(self.occasion(caster), dice.die(3));
            let clumps = &mut self.ledger.clumps;
            clumps.push(clump);
            clumps.drain(..clumps.len().saturating_sub(KEPT));
            clump.1
        })
    }

    pub fn spend_clump(&mut self, caster: Option<CombatantId>) {
        if self.rolled_clump(caster).is_some() {
            let spent = self.scene.clumps_spent.get_or_default(caster.unwrap_or_default());
            *spent = spent.saturating_add(1);
        }
    }

    fn rolled_clump(&self, caster: Option<CombatantId>) -> Option<u32> {
        let now = self.occasion(caster);
        self.ledger.clumps.iter().find(|clump| clump.0 == now).map(|clump| clump.1)
    }

    fn occasion(&self, caster: Option<CombatantId>) -> ClumpKey {
        let caster = caster.unwrap_or_default();
        (caster, self.scene.order.round, self.scene.clumps_spent.get(&caster).copied().unwrap_or(0))
    }
}
