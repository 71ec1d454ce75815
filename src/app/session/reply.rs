//! What is sent back for one interaction.

use crate::{
    lists::Lean,
    model::{FightId, UserId},
    view::{Card, Form},
    workload::Reservation,
};

/// A file is copied into a message, and again into the request that sends it.
const COPIES_TO_SEND: usize = 4;

#[derive(Debug)]
pub struct Reply {
    pub first: First,
    pub more: Vec<Card>,
    /// Sent to users directly, since an answer can be private only to whoever asked.
    pub notices: Vec<(UserId, Card)>,
    /// The fight that its buttons belong to.
    pub fight: FightId,
    /// The fight changed, so the tracker is out of date.
    pub changed: bool,
    /// What its files take until they have been sent.
    pub memory: Reservation,
}

#[derive(Debug)]
pub enum First {
    Post(Card),
    /// Takes the place of the card that was pressed.
    Replace(Card),
    Form(Form),
}

impl Reply {
    fn new(first: First) -> Reply {
        Reply {
            first,
            more: Vec::new(),
            notices: Vec::new(),
            fight: FightId::default(),
            changed: false,
            memory: Reservation::default(),
        }
    }

    /// Keeps as much of a reservation as its files need.
    pub(crate) fn holding(self, memory: Reservation) -> Reply {
        let first = if let First::Post(card) | First::Replace(card) = &self.first { Some(card) } else { None };
        let files = first.into_iter().chain(&self.more).flat_map(|card| &card.file);
        memory.shrink_to(COPIES_TO_SEND * files.map(|file| file.bytes.len()).sum::<usize>());
        Reply { memory, ..self }
    }

    /// The first card, unless a form opens instead.
    pub fn card(&self) -> Option<&Card> {
        match &self.first {
            First::Post(card) | First::Replace(card) => Some(card),
            First::Form(_) => None,
        }
    }

    pub(crate) fn followed_by(mut self, card: Option<Card>) -> Reply {
        self.more.extend(card);
        self
    }

    pub fn replaces(&self) -> bool {
        matches!(self.first, First::Replace(_))
    }

    pub fn replacing(self) -> Reply {
        match self.first {
            First::Post(card) => Reply { first: First::Replace(card), ..self },
            _ => self,
        }
    }

    pub(crate) fn into_cards(self) -> Vec<Card> {
        match self.first {
            First::Post(card) | First::Replace(card) => [card].into_iter().chain(self.more).gather(),
            First::Form(_) => self.more,
        }
    }

    /// An edit can neither ping nor change who sees a message, so a card that needs either is posted instead.
    pub(crate) fn suited_to(mut self, on_private: Option<bool>) -> Reply {
        self.first = match (self.first, on_private) {
            (First::Replace(card), None) => First::Post(card),
            (First::Replace(card), Some(false)) if card.private => First::Post(card),
            (First::Replace(card), Some(private)) if private != card.private || !card.pings.is_empty() => {
                self.more.insert(0, card);
                First::Replace(Card::default().line("Done: see below.").private(private))
            }
            (first, _) => first,
        };
        self
    }
}

impl From<Card> for Reply {
    fn from(card: Card) -> Reply {
        Reply::new(First::Post(card))
    }
}

impl From<Form> for Reply {
    fn from(form: Form) -> Reply {
        Reply::new(First::Form(form))
    }
}
