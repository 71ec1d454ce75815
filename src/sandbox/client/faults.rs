//! The ways in which a test can make Discord misbehave.

use std::{num::NonZeroUsize, time::Duration};

use tokio::{sync::watch, time::Instant};

use super::mistake;
use crate::sandbox::{
    Answer, Error, Permission, Sandbox,
    discord::{Effect, Fault},
    ids,
};

/// Holds up one of the bot's calls until it is dropped.
pub struct Stall(watch::Receiver<bool>);

impl Stall {
    /// Whether the bot has made the call.
    pub fn is_reached(&self) -> bool {
        *self.0.borrow()
    }
}

impl Sandbox {
    /// Fails the next call with this method whose path contains `fragment`, with an HTTP status and a Discord error
    /// code. `GET /gateway` never fails, since the bot might then dial the real Discord.
    pub fn fail_next(&self, method: &str, fragment: &str, status: u16, code: u32) {
        self.inject(method, fragment, Effect::Fail { status, code });
    }

    /// Keeps the next such call waiting.
    pub fn stall_next(&self, method: &str, fragment: &str) -> Stall {
        let (gate, stall) = watch::channel(false);
        self.inject(method, fragment, Effect::Stall(gate));
        Stall(stall)
    }

    /// How many failures and stalls still wait for their call.
    pub fn faults_left(&self) -> usize {
        self.discord().faults.len()
    }

    /// Answers the next download of an attachment with a 404.
    pub fn expire_next_attachment(&self) {
        self.fail_next("GET", "/attachments/", 404, 0);
    }

    /// Answers the next download with other bytes than were attached, as when Discord re-encodes a picture.
    pub fn rewrite_next_attachment(&self, bytes: Vec<u8>) {
        self.discord().next_download = Some(bytes.into());
    }

    /// Delivers an earlier interaction again. With `wait_for_done`, returns once the bot is done with the repeat.
    pub async fn redeliver(&self, answer: &Answer) -> Result<(), Error> {
        if !self.discord().deliver(answer.id) {
            mistake!("That interaction is too old to redeliver.");
        }
        self.wait(answer.id, Instant::now()).await;
        Ok(())
    }

    /// Delivers the next interaction twice in a row, so that the copies race.
    pub fn deliver_next_twice(&self) {
        self.discord().next_delivery.twice = true;
    }

    /// Makes the next interaction this old on arrival, as after a replay. Past the deadline, no answer is accepted.
    pub fn delay_next(&self, delay: Duration) {
        self.discord().next_delivery.delay = delay;
    }

    /// Gives the next interaction's user a decoration with a null `sku_id`, which serenity can't parse.
    pub fn make_next_unreadable(&self) {
        self.discord().next_delivery.unreadable = true;
    }

    /// Counts this much more against the deadline for a request that carries a file. Nothing really waits.
    pub fn slow_uploads(&self, time: Duration) {
        self.discord().upload_time = time;
    }

    /// Whether every request that carries a file gets a 500.
    pub fn fail_uploads(&self, fail: bool) {
        self.discord().uploads_fail = fail;
    }

    /// Takes a permission from the bot in one channel. It starts with all of them.
    pub fn deny(&self, channel: &str, permission: Permission) {
        self.discord().denied.insert((ids::channel_id(channel), permission));
    }

    /// Makes the bot's channel messages this old from the moment that it posts them.
    pub fn backdate_posts(&self, age: Duration) {
        self.discord().post_age = age;
    }

    /// Asks for this many shards. Call it before the bot starts.
    pub fn set_shards(&self, shards: NonZeroUsize) {
        self.discord().gateway.shards.resize_with(shards.get(), Default::default);
    }

    /// Whether the gateway turns new sockets away.
    pub fn refuse_sockets(&self, refuse: bool) {
        self.discord().gateway.refuses_sockets = refuse;
    }

    /// Cuts the gateway's sockets without a close frame. Events from then on are replayed when the bot resumes.
    pub fn drop_gateway(&self) {
        self.discord().gateway.disconnect();
    }

    /// Deletes a message, as a moderator might.
    pub fn delete_message(&self, id: u64) {
        self.discord().history.remove(id);
    }

    fn inject(&self, method: &str, fragment: &str, effect: Effect) {
        self.discord().faults.push(Fault { method: method.to_owned(), fragment: fragment.to_owned(), effect });
    }
}
