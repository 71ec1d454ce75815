//! The last word before anything is stored belongs to whoever waits for the reply.

use super::Session;
use crate::{
    app::{Answer, Reply},
    view::Card,
};

/// Whoever waits for a reply. If either method fails, nothing is stored.
pub trait Recipient: Sync {
    /// Succeeds if they still wait. Someone who has given up will ask again, so their first request must not count.
    fn confirm(&self, reply: &Reply) -> impl Future<Output = Answer<()>> + Send;

    /// Hands over a card's file, which is about to be the only copy of something.
    fn send_copy(&self, card: &Card) -> impl Future<Output = Answer<()>> + Send;
}

/// A caller with no deadline, who gets the reply as a return value.
pub(crate) struct Caller;

impl Recipient for Caller {
    async fn confirm(&self, _: &Reply) -> Answer<()> {
        Ok(())
    }

    async fn send_copy(&self, _: &Card) -> Answer<()> {
        Ok(())
    }
}

/// The card of a request that both writes and gives a file, as a deletion does.
pub(crate) fn only_copy<'r>(session: &Session, reply: &'r Reply) -> Option<&'r Card> {
    let holds_data = |card: &Card| card.file.as_ref().is_some_and(|file| file.holds_data);
    reply.card().filter(|card| holds_data(card) && !session.writes.is_empty())
}
