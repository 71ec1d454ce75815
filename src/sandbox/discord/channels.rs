//! The channel routes, which unlike answers need permissions and are limited in rate.

use std::time::Duration;

use serde_json::Value;
use strum::IntoEnumIterator;
use tokio::time::Instant;

use super::{
    Discord, Refusal,
    history::Sender,
    rest::{Body, id, unknown_route},
    wire,
};
use crate::sandbox::{Message, Permission, ids};

/// A channel's messages over an hour old may be edited three times in six seconds.
const OLD_MESSAGE: Duration = Duration::from_secs(3600);
const OLD_EDITS: usize = 3;
const OLD_EDITS_WINDOW: Duration = Duration::from_secs(6);

impl Discord {
    pub(super) fn route_channel(
        &mut self,
        method: &str,
        channel: u64,
        route: &[&str],
        body: Body,
    ) -> Result<Option<Value>, Refusal> {
        let name = self.names.get(&channel).ok_or_else(|| Refusal::new(404, 10003, "Unknown Channel"))?.clone();
        self.check_permissions(&name, method, route, &body)?;
        let existing = |message: &str| {
            let message = self.history.get(id(message)).filter(|it| it.channel == name && !it.ephemeral());
            message.cloned().ok_or_else(Refusal::unknown_message)
        };
        let message = match (method, route) {
            ("POST", ["messages"]) => {
                let blank = Message { id: ids::aged(self.post_age), channel: name, ..Message::default() };
                self.write(blank, body, Sender::Channel)?
            }
            ("GET", ["messages", message]) => existing(message)?,
            ("PATCH", ["messages", message]) => {
                let message = existing(message)?;
                self.limit_old_edits(channel, message.id)?;
                self.write(Message { edited: true, ..message }, body, Sender::Channel)?
            }
            ("DELETE", ["messages", message]) => {
                self.history.remove(existing(message)?.id);
                return Ok(None);
            }
            ("PUT" | "DELETE", ["pins", message] | ["messages", "pins", message]) => {
                let message = Message { pinned: method == "PUT", ..existing(message)? };
                self.history.put(message, Sender::Channel);
                return Ok(None);
            }
            _ => return Err(unknown_route()),
        };
        Ok(Some(self.describe(&message)))
    }

    /// The bot's permission integer in a channel.
    pub fn bot_permissions(&self, channel: &str) -> u64 {
        Permission::iter().filter(|it| self.allows(channel, *it)).map(|it| it as u64).sum()
    }

    fn allows(&self, channel: &str, permission: Permission) -> bool {
        !self.denied.contains(&(ids::channel_id(channel), permission))
    }

    fn check_permissions(&self, channel: &str, method: &str, route: &[&str], body: &Body) -> Result<(), Refusal> {
        if !self.allows(channel, Permission::ViewChannel) {
            return Err(Refusal::new(403, 50001, "Missing Access"));
        }
        let send = if wire::is_thread(channel) { Permission::SendMessagesInThreads } else { Permission::SendMessages };
        let needs = [
            (send, method == "POST"),
            (Permission::EmbedLinks, body.json["embeds"].get(0).is_some()),
            (Permission::AttachFiles, !body.files.is_empty()),
            (Permission::PinMessages, route.contains(&"pins")),
        ];
        if needs.into_iter().any(|(permission, needed)| needed && !self.allows(channel, permission)) {
            return Err(Refusal::new(403, 50013, "Missing Permissions"));
        }
        Ok(())
    }

    fn limit_old_edits(&mut self, channel: u64, message: u64) -> Result<(), Refusal> {
        if ids::age(message) >= OLD_MESSAGE {
            let edits = self.old_edits.entry(channel).or_default();
            edits.retain(|edit| edit.elapsed() < OLD_EDITS_WINDOW);
            if edits.len() >= OLD_EDITS {
                return Err(Refusal::violation(429, 30046, "messages over an hour old were edited too quickly"));
            }
            edits.push(Instant::now());
        }
        Ok(())
    }
}
