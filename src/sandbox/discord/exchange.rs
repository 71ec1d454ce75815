//! One interaction, from its dispatch to the bot's last word, and the answer that builds up meanwhile.

use std::{sync::Arc, time::Duration};

use itertools::Itertools;
use tokio::{sync::Notify, time::Instant};

use crate::sandbox::{Choice, Message, TextInput, ids};

/// All that the bot sent in return for one interaction.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// The interaction's id.
    pub id: u64,
    /// The messages that it posted or edited, in order, each as it left them.
    pub messages: Vec<Message>,
    pub modal: Option<Modal>,
    pub choices: Vec<Choice>,
    pub first_response: Option<Response>,
    /// From dispatch to the first response, which may only have deferred.
    pub acknowledged: Duration,
    /// From dispatch to the first message, modal or choices.
    pub latency: Duration,
}

impl Answer {
    /// The text of all its messages.
    pub fn text(&self) -> String {
        self.messages.iter().map(Message::text).join("\n")
    }

    /// The last of its messages that has buttons or menus.
    pub fn card(&self) -> Option<&Message> {
        self.messages.iter().rfind(|message| !message.rows.is_empty())
    }

    /// Whether it has messages, and all are private.
    pub fn ephemeral(&self) -> bool {
        !self.messages.is_empty() && self.messages.iter().all(Message::ephemeral)
    }
}

/// A form that is open on one user's screen.
#[derive(Clone, Debug)]
pub struct Modal {
    pub custom_id: String,
    pub title: String,
    pub fields: Vec<TextInput>,
    pub(in crate::sandbox) origin: Origin,
}

/// Who acted, where, and on which message.
#[derive(Clone, Debug)]
pub struct Origin {
    pub user: String,
    pub channel: String,
    pub message: Option<Message>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Command = 2,
    Component = 3,
    Autocomplete = 4,
    Submission = 5,
}

/// The kinds of first response, by Discord's numbers.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
pub enum Response {
    Message = 4,
    DeferredMessage = 5,
    DeferredUpdate = 6,
    Update = 7,
    Choices = 8,
    Modal = 9,
}

pub struct Exchange {
    pub kind: Kind,
    pub origin: Origin,
    /// The event in JSON, kept for redelivery.
    pub event: String,
    pub sent: Instant,
    /// How old it already was when it was sent.
    pub delay: Duration,
    pub deliveries: u32,
    /// How many deliveries the bot has said it is done with.
    pub finished: u32,
    /// Whether it was sent too late or an injected fault hit one of its calls, which excuses a missing answer.
    pub sabotaged: bool,
    pub answered: bool,
    pub answer: Answer,
    pub progress: Arc<Notify>,
    /// The message that `@original` means.
    pub original: Option<u64>,
}

impl Exchange {
    pub fn new(id: u64, kind: Kind, origin: Origin, event: String) -> Self {
        Self {
            kind,
            origin,
            event,
            sent: Instant::now(),
            delay: Duration::ZERO,
            deliveries: 0,
            finished: 0,
            sabotaged: false,
            answered: false,
            answer: Answer { id, ..Answer::default() },
            progress: Arc::default(),
            original: None,
        }
    }

    pub fn acknowledged(&self) -> bool {
        self.answer.first_response.is_some()
    }

    /// Whether the user is still waiting. A deferred update shows no placeholder, so it may be the last word.
    pub fn owes_answer(&self) -> bool {
        !self.answered && self.answer.first_response != Some(Response::DeferredUpdate)
    }

    pub fn accepts(&self, response: Response) -> bool {
        match response {
            Response::Choices => self.kind == Kind::Autocomplete,
            Response::Message | Response::DeferredMessage => self.kind != Kind::Autocomplete,
            Response::Update | Response::DeferredUpdate => self.origin.message.is_some(),
            Response::Modal => matches!(self.kind, Kind::Command | Kind::Component),
        }
    }

    pub fn blank(&self, ephemeral: bool) -> Message {
        let only_for = ephemeral.then(|| self.origin.user.clone());
        Message { id: ids::fresh(), channel: self.origin.channel.clone(), only_for, ..Message::default() }
    }

    pub fn record(&mut self, add: impl FnOnce(&mut Answer)) {
        if !std::mem::replace(&mut self.answered, true) {
            self.answer.latency = self.sent.elapsed();
        }
        add(&mut self.answer);
        self.progress.notify_one();
    }
}
