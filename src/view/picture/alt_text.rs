//! Each picture in words, for those who can't see it.

use itertools::Itertools;

use super::{MapScene, Melee, Token};
use crate::{
    lists::{Lean, Sorting},
    model::Rank,
};

/// The most characters that Discord takes in a file's description.
const LONGEST: usize = 1024;

impl Melee {
    pub fn alt_text(&self) -> String {
        let clusters = self.clusters.iter().filter(|cluster| !cluster.members.is_empty()).map(|cluster| {
            let members = cluster
                .members
                .iter()
                .map(|(token, rank)| describe(token, (*rank != Rank::Front).then(|| format!("{rank} rank"))));
            let label = cluster.label.as_ref().map_or_else(|| "Alone".into(), |label| format!("Group {label}"));
            format!(" {label}: {}.", members.joined(", "))
        });
        shorten(format!("{}.{}", self.title, clusters.format("")))
    }
}

impl MapScene<'_> {
    /// Those who are hit come first, in case the end is cut off.
    pub fn alt_text(&self) -> String {
        let tokens = self.tokens.iter().in_order_of(|(token, _)| !token.mark.is_hit()).map(|(token, space)| {
            let height = (space.height() > 0).then(|| format!("{} ft up", space.height()));
            format!(" {} at {}.", describe(token, height), space.square())
        });
        shorten(format!("{}. A map of {} squares.{}", self.title, self.field.size(), tokens.format("")))
    }
}

fn describe(token: &Token, place: Option<String>) -> String {
    let side = token.side.to_string();
    format!(
        "{} ({})",
        token.name,
        [side.as_str()].into_iter().chain(token.notes()).chain(place.as_deref()).joined(", ")
    )
}

fn shorten(text: String) -> String {
    if text.chars().count() <= LONGEST { text } else { text.chars().take(LONGEST - 1).chain(['…']).collect() }
}
