//! A bound on the time and memory that one request for odds may take.

use crate::dice::DiceError;

/// The steps left, each about one multiplication and addition. Work is paid for before it starts.
pub struct Budget(usize);

impl Budget {
    /// Enough for `1000d20` or `100d20kh50`, and a small fraction of a second.
    const STEPS: usize = 40_000_000;
    /// What one stored chance costs. It keeps all the tables of a request to a few megabytes.
    const STEPS_PER_ENTRY: usize = 40;

    pub fn new() -> Self {
        Self(Self::STEPS)
    }

    /// Spends as many steps as the product of `factors`.
    pub fn spend<const N: usize>(&mut self, factors: [usize; N]) -> Result<(), DiceError> {
        let steps = factors.into_iter().fold(1, usize::saturating_mul);
        self.0 = self.0.checked_sub(steps).ok_or(DiceError::TooLargeForOdds)?;
        Ok(())
    }

    /// Pays for a table of chances, and returns it full of zeros.
    pub fn table(&mut self, entries: usize) -> Result<Vec<f64>, DiceError> {
        self.spend([entries, Self::STEPS_PER_ENTRY])?;
        Ok(vec![0.0; entries])
    }
}
