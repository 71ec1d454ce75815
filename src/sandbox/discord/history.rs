//! The messages in every channel, and how a request creates or edits one.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Deserializer};
use serde_with::{DisplayFromStr, PickFirst, serde_as};

use super::{Discord, Refusal, limits, mentions::AllowedMentions, rest::Body};
use crate::sandbox::{
    Embed, Message, ids,
    message::{Control, Row},
};

const ANSWERS_KEPT: usize = 10_000;

#[derive(Default)]
pub struct History {
    messages: BTreeMap<u64, Message>,
    /// Answers to interactions, oldest first. Only these are forgotten: the bot may come back to its other messages.
    answers: VecDeque<u64>,
}

/// The kind of route by which a message arrives.
#[derive(Clone, Copy, PartialEq)]
pub enum Sender {
    Interaction,
    Channel,
}

impl History {
    pub fn get(&self, id: u64) -> Option<&Message> {
        self.messages.get(&id)
    }

    pub fn in_channel(&self, channel: u64) -> impl Iterator<Item = &Message> {
        self.messages.values().filter(move |message| ids::channel_id(&message.channel) == channel)
    }

    pub fn remove(&mut self, id: u64) {
        self.messages.remove(&id);
    }

    pub fn put(&mut self, message: Message, sender: Sender) {
        let id = message.id;
        if self.messages.insert(id, message).is_none() && sender == Sender::Interaction {
            self.answers.push_back(id);
        }
        if self.answers.len() > ANSWERS_KEPT
            && let Some(oldest) = self.answers.pop_front()
            && self.get(oldest).is_some_and(|message| !message.pinned)
        {
            self.remove(oldest);
        }
    }
}

/// What a request says about a message. An edit keeps whatever it leaves out.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Draft {
    #[serde(deserialize_with = "null_clears")]
    content: Option<String>,
    #[serde(deserialize_with = "null_clears")]
    embeds: Option<Vec<Embed>>,
    #[serde(deserialize_with = "null_clears")]
    components: Option<Vec<Row<Control>>>,
    #[serde(deserialize_with = "null_clears")]
    attachments: Option<Vec<Attachment>>,
    allowed_mentions: Option<AllowedMentions>,
}

/// A file to keep, by its snowflake, or a new one, by its position.
#[serde_as]
#[derive(Deserialize)]
struct Attachment {
    #[serde_as(as = "PickFirst<(_, DisplayFromStr)>")]
    id: u64,
    description: Option<String>,
}

impl Discord {
    /// Writes a request over a blank or an existing message, and stores the result if Discord would.
    pub(super) fn write(&mut self, mut message: Message, mut body: Body, sender: Sender) -> Result<Message, Refusal> {
        let draft: Draft = body.parse()?;
        let allowed = draft.allowed_mentions.unwrap_or_else(|| AllowedMentions::implied(sender));
        allowed.check()?;
        if let Some(content) = draft.content {
            message.mentions = allowed.mentioned(&content, &self.names);
            message.content = content;
        }
        if let Some(kept) = draft.attachments {
            message.files.retain(|file| kept.iter().any(|kept| kept.id == file.id));
            for (position, file) in (0..).zip(&mut body.files) {
                file.alt = kept.iter().find(|new| new.id == position).and_then(|new| new.description.clone());
            }
        }
        for file in &body.files {
            self.host(file);
        }
        message.files.extend(body.files);
        message.embeds = draft.embeds.unwrap_or(message.embeds);
        message.rows = draft.components.unwrap_or(message.rows);
        // Filling in "thinking…" is an edit too, and an edit notifies nobody.
        let is_new = !std::mem::take(&mut message.loading) && !message.edited;
        message.pings = message.mentions.iter().filter(|name| is_new && message.visible_to(name)).cloned().collect();
        limits::message(&message)?;
        self.history.put(message.clone(), sender);
        Ok(message)
    }
}

fn null_clears<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(field: D) -> Result<Option<T>, D::Error> {
    Ok(Some(Option::deserialize(field)?.unwrap_or_default()))
}
