//! The card of `/odds`.

use super::{Card, bold};
use crate::dice::{Distribution, Expr};

pub fn card(dice: &Expr, odds: &Distribution, at_least: Option<i64>) -> Card {
    let card = Card::new(format!("The odds of {dice}"));
    let card =
        card.line(format!("Mean {} · from {} to {}", bold(format!("{:.2}", odds.mean())), odds.min(), odds.max()));
    let mut totals =
        at_least.map_or_else(|| [0.1, 0.25, 0.5, 0.75, 0.9].map(|share| quantile(odds, share)).to_vec(), |n| vec![n]);
    totals.dedup();
    card.lines(totals.into_iter().map(|total| format!("{total} or more: {}", bold(chance(odds, total)))))
}

fn quantile(odds: &Distribution, share: f64) -> i64 {
    let mut left = share;
    let mut passed = odds.iter().skip_while(|(_, chance)| {
        left -= chance;
        left > 0.0
    });
    passed.next().map_or(odds.max(), |(total, _)| total)
}

/// Never rounds the possible to nothing, nor the uncertain to all.
fn chance(odds: &Distribution, total: i64) -> String {
    match 100.0 * odds.at_least(total) {
        _ if total <= odds.min() => "100%".to_owned(),
        _ if total > odds.max() => "0%".to_owned(),
        ..0.01 => "under 0.01%".to_owned(),
        99.99.. => "over 99.99%".to_owned(),
        percent => format!("{percent:.2}%"),
    }
}
