//! How fast a creature gets over a floor.

use super::sheet::Sheet;
use crate::grid::Feet;

/// The side of a square.
pub const STEP: Feet = 5;
/// The speeds that are of no use on a floor.
const OFF_THE_FLOOR: [&str; 3] = ["swim", "burrow", "climb"];

#[derive(Clone, Copy)]
pub struct Speed {
    pub feet: Feet,
    pub flies: bool,
}

impl Speed {
    /// Its best on foot or on the wing. One that has neither is taken to be in its element.
    pub fn of(sheet: &Sheet, usual: Feet) -> Speed {
        let text = sheet.speed.as_deref().unwrap_or_default().to_lowercase();
        let feet = best_speed(&text, is_for_a_floor).filter(|feet| *feet > 0).or_else(|| best_speed(&text, |_| true));
        Speed { feet: feet.unwrap_or(usual), flies: text.contains("fly") }
    }

    /// False for a shark or the like, which can barely move out of the water.
    pub fn suits_a_floor(sheet: &Sheet) -> bool {
        sheet.speed.as_ref().is_none_or(|text| best_speed(&text.to_lowercase(), is_for_a_floor) > Some(2 * STEP))
    }

    pub fn steps(self) -> usize {
        (self.feet / STEP) as usize
    }
}

fn best_speed(text: &str, counts: fn(&&str) -> bool) -> Option<Feet> {
    let digits = text.split([',', ';']).filter(counts).flat_map(|it| it.split(|c: char| !c.is_ascii_digit()));
    digits.filter_map(|digits| digits.parse().ok()).max()
}

fn is_for_a_floor(speed: &&str) -> bool {
    OFF_THE_FLOOR.iter().all(|kind| !speed.contains(kind))
}
