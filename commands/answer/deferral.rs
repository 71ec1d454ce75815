//! Deferring: a first response that only says that the answer will follow.

use std::time::Duration;

use poise::serenity_prelude::{CreateInteractionResponse as Response, CreateInteractionResponseMessage};
use tussle::view::Card;

use super::{Responder, delivery::Undelivered};

/// How old an interaction may grow before it is deferred. Discord waits three seconds, some of which the network takes.
pub const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Deferral {
    /// Shows "thinking…" in a new message, whose privacy can never change.
    Thinking { private: bool },
    /// For a press. It shows nothing new, and lets the pressed card be edited.
    Update,
}

impl Deferral {
    pub const PRIVATE: Deferral = Deferral::Thinking { private: true };
}

impl Responder<'_> {
    /// Defers, once. A later call returns how the first one went.
    pub(super) async fn defer(&self, deferral: Deferral) -> Result<Deferral, Undelivered> {
        let response = match deferral {
            Deferral::Thinking { private } => {
                Response::Defer(CreateInteractionResponseMessage::new().ephemeral(private))
            }
            Deferral::Update => Response::Acknowledge,
        };
        *self.deferred.get_or_init(|| async { self.respond(response).await.map(|()| deferral) }).await
    }

    /// The deferral that suits an answer which is already known.
    pub(super) fn deferral_for(&self, card: &Card, replaces: bool) -> Deferral {
        match self.origin.deferral {
            Deferral::Update if replaces || card.file.is_none() => Deferral::Update,
            // Filling in "thinking…" is an edit, which pings nobody. After a private one, the card is posted afresh.
            _ => Deferral::Thinking { private: card.private || !card.pings.is_empty() },
        }
    }
}
