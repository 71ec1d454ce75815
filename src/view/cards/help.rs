//! The help: a short card for each topic, and a menu of the others.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::{
    data,
    engine::Game,
    lists::Lean,
    view::{Card, Choice, Press, small, tappable},
};

#[derive(Deserialize)]
struct Help {
    topics: Vec<Topic>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Topic {
    title: String,
    lead: String,
    /// What to type or press, and what that does.
    entries: Vec<(String, String)>,
    /// The game's own examples follow the entries.
    #[serde(default)]
    with_the_game: bool,
    /// It is for games whose heroes have a class.
    #[serde(default)]
    needs_classes: bool,
}

/// The first topic stands in for one that there is no longer.
pub fn card(game: &dyn Game, chosen: usize) -> Card {
    static HELP: LazyLock<Help> = LazyLock::new(|| data::HELP.parse());
    let topics = &HELP.topics;
    let (words, has_classes) = (game.vocabulary(), !game.hero_words().classes.is_empty());
    let topic = topics.get(chosen).unwrap_or(&topics[0]);
    let entries = topic.entries.iter().map(|(typed, does)| (typed.as_str(), does.as_str()));
    let entries = entries.chain(words.help.iter().copied().filter(|_| topic.with_the_game));
    let lines = entries.flat_map(|(typed, does)| {
        [tappable(typed)].into_iter().chain((!does.is_empty()).then(|| small(tappable(does))))
    });
    let choices = (0..).zip(topics).filter(|(_, topic)| has_classes || !topic.needs_classes);
    let choices = choices.map(|(at, topic)| Choice::new(at, topic.title.replace("{game}", words.title)));
    let card = Card::new(topic.title.replace("{game}", words.title)).private(true).line(tappable(&topic.lead));
    card.lines(lines).menu("More help", Press::Help, choices.gather(), false)
}
