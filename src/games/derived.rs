//! What Mage and Marvel share in finishing a sheet: numbers that follow from others, and numbers that they never read.

use crate::{lists::Lean, model::Sheet};

/// The new value of a number that follows from others, if it has one. A number that was typed is left alone.
pub fn derived<T: PartialEq>(
    old: &Sheet,
    sheet: &Sheet,
    stated: impl Fn(&Sheet) -> Option<T>,
    formula: impl Fn(&Sheet) -> Option<T>,
) -> Option<T> {
    let (was, now) = (formula(old), formula(sheet));
    let is_typed = stated(sheet).is_some() && (stated(sheet) != stated(old) || stated(old) != was);
    now.filter(|now| !is_typed && Some(now) != was.as_ref())
}

/// A line that names the d20 games' numbers among those just given, if there are any.
pub fn unused_numbers(old: &Sheet, sheet: &Sheet, game: &str) -> Option<String> {
    let given = [("AC", old.ac != sheet.ac), ("DC", old.dc != sheet.dc), ("spell attack", old.attack != sheet.attack)];
    let names = given.iter().filter(|(_, is_new)| *is_new).map(|(name, _)| name).joined(" or ");
    (!names.is_empty()).then(|| format!("{game} has no {names}, so that is not applied."))
}
