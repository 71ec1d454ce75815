//! The card of `/odds`.

use crate::{
    dice::{Distribution, RollCommand},
    lists::Lean,
    view::{Card, bold},
};

pub fn card(command: &RollCommand, odds: &Distribution, at_least: Option<i64>) -> Card {
    let mut totals: Vec<i64> = at_least.into_iter().chain(command.dc).gather();
    if totals.is_empty() {
        totals.extend([0.1, 0.25, 0.5, 0.75, 0.9].map(|share| quantile(odds, share)));
    }
    totals.dedup();
    Card::new(format!("The odds of {}", command.dice))
        .line(format!("Mean {} · from {} to {}", bold(mean(odds)), odds.min(), odds.max()))
        .lines(totals.into_iter().map(|total| format!("{total} or more: {}", bold(chance(odds, total)))))
        .lines((command.times > 1).then(|| format!("These are the odds for each of the {} rolls.", command.times)))
        .lines(command.notes.iter().cloned())
}

/// A mean of zero may be worked out as a hair below it, which would print as -0.00.
fn mean(odds: &Distribution) -> String {
    format!("{:.2}", if odds.mean().abs() < 0.005 { 0.0 } else { odds.mean() })
}

fn quantile(odds: &Distribution, share: f64) -> i64 {
    let mut left = share;
    let mut passed = odds.iter().skip_while(|(_, chance)| {
        left -= chance;
        left > 0.0
    });
    passed.next().map_or(odds.max(), |(total, _)| total)
}

/// Only an impossible total is shown as 0%, and only a certain one as 100%.
fn chance(odds: &Distribution, total: i64) -> String {
    match 100.0 * odds.at_least(total) {
        _ if total <= odds.min() => "100%".to_owned(),
        _ if total > odds.max() => "0%".to_owned(),
        ..0.01 => "under 0.01%".to_owned(),
        99.99.. => "over 99.99%".to_owned(),
        percent => format!("{percent:.2}%"),
    }
}
