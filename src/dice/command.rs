//! A whole line given to `/roll` or `/odds`: dice, how often to roll them, and a comment.

use super::{DiceError, Expr, Roll, Roller, tree::pool::Pool};

/// What a player asked to roll, such as `6x 4d6kh3` or `!r 1d20+5 adv # stealth`. It is made with `parse`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RollCommand {
    /// With any advantage or critical hit worked in.
    pub dice: Expr,
    pub times: u32,
    /// The total that each roll should reach, from Avrae's `rrr`.
    pub dc: Option<i64>,
    /// Whether it began with `/gmroll`.
    pub private: bool,
    pub comment: Option<String>,
    /// Sentences that say how the line was understood.
    pub notes: Vec<String>,
}

impl RollCommand {
    pub fn roll(&self, roller: &mut dyn Roller) -> Result<Vec<Roll>, DiceError> {
        (0..self.times).map(|_| self.dice.roll(roller)).collect()
    }

    /// Whether a total is a number of successes.
    pub fn counts_successes(&self) -> bool {
        let pools = self.dice.pools();
        !pools.is_empty() && pools.into_iter().all(Pool::counts_successes)
    }
}
