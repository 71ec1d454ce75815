//! Keeps each fight's pinned tracker up to date, in the background, so that no reply waits for it.

use std::{
    collections::{HashMap, VecDeque},
    panic::AssertUnwindSafe,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use futures_util::FutureExt;
use poise::serenity_prelude::{self as serenity, ChannelId, Http, MessageId};
use tokio::{
    sync::Notify,
    time::{Instant, sleep, sleep_until},
};
use tussle::{app::Tracker, model};

use crate::{
    bot::Bot,
    errors::{MISSING_PERMISSIONS, UNKNOWN_MESSAGE, code, is_temporary},
    permissions::CANT_PIN,
    reply::Message,
};

/// Changes this close together make one edit.
const DEBOUNCE: Duration = Duration::from_millis(200);
/// Between any two requests, which keeps all the trackers together under Discord's 50 a second.
const GAP: Duration = Duration::from_millis(25);
/// How long to leave a channel alone, since Discord blocks a bot that collects too many.
const AFTER_REFUSAL: Duration = Duration::from_secs(60);
const TRIES: u32 = 4;
/// Discord slows edits to messages older than this, to about three in six seconds for a channel.
const OLD_MESSAGE: Duration = Duration::from_secs(3600);
const OLD_MESSAGE_GAP: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Trackers {
    backlog: Mutex<Backlog>,
    touched: Notify,
    next_request: tokio::sync::Mutex<Option<Instant>>,
}

/// A queue and not a task for each channel, as thousands may be waiting their turn.
#[derive(Default)]
struct Backlog {
    /// Each with the time when it is due.
    queue: VecDeque<(ChannelId, Instant)>,
    /// The channels that are queued or being refreshed, and whether each has changed since it was last looked at.
    stale: HashMap<ChannelId, bool>,
}

impl Trackers {
    pub fn touch(&self, channel: ChannelId) {
        let mut backlog = self.backlog();
        if backlog.stale.insert(channel, true).is_none() {
            backlog.queue.push_back((channel, Instant::now() + DEBOUNCE));
            self.touched.notify_one();
        }
    }

    pub fn touch_all(&self, channels: Vec<model::ChannelId>) {
        channels.into_iter().for_each(|channel| self.touch(ChannelId::new(channel.0.unsigned_abs())));
    }

    fn backlog(&self) -> MutexGuard<'_, Backlog> {
        self.backlog.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn pace(&self) {
        let mut next = self.next_request.lock().await;
        sleep_until(next.unwrap_or_else(Instant::now)).await;
        *next = Some(Instant::now() + GAP);
    }

    /// For a request that the tracker can do without, such as a pin that the bot has no right to.
    async fn attempt<F: Future<Output = serenity::Result<()>>>(
        &self,
        channel: ChannelId,
        done: &str,
        send: impl Fn() -> F,
    ) -> serenity::Result<()> {
        let mut failures = 0;
        loop {
            self.pace().await;
            failures += 1;
            match send().await {
                Err(error) if is_temporary(&error) && failures < TRIES => sleep(DEBOUNCE * 2u32.pow(failures)).await,
                sent => {
                    return sent.inspect_err(|error| {
                        tracing::warn!("The tracker in channel {channel} can't be {done}: {error}")
                    });
                }
            }
        }
    }
}

/// Takes the channels that have changed, in turn.
pub async fn run(bot: Arc<Bot>, http: Arc<Http>) {
    loop {
        let next = bot.trackers.backlog().queue.pop_front();
        match next {
            Some((channel, due)) => {
                sleep_until(due).await;
                bot.trackers.pace().await;
                tokio::spawn(refresh_with_retries(bot.clone(), http.clone(), channel));
            }
            None => bot.trackers.touched.notified().await,
        }
    }
}

async fn refresh_with_retries(bot: Arc<Bot>, http: Arc<Http>, channel: ChannelId) {
    let trackers = &bot.trackers;
    for tries in 1.. {
        trackers.backlog().stale.insert(channel, false);
        // Boxed, so that workers that wait out a refusal stay small.
        let outcome = AssertUnwindSafe(Box::pin(refresh(&bot, &http, channel))).catch_unwind().await;
        match outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("a panic"))) {
            Ok(()) => break,
            Err(error) if error.downcast_ref().is_none_or(is_temporary) && tries < TRIES => {
                sleep(DEBOUNCE * 4u32.pow(tries)).await;
                trackers.pace().await;
            }
            Err(error) => {
                tracing::warn!("The tracker in channel {channel} can't be shown: {error}");
                sleep(AFTER_REFUSAL).await;
                break;
            }
        }
    }
    let changed_since = trackers.backlog().stale.remove(&channel) == Some(true);
    if changed_since {
        trackers.touch(channel);
    }
}

async fn refresh(bot: &Bot, http: &Http, channel: ChannelId) -> anyhow::Result<()> {
    let (store, trackers, own) = (bot.app.store(), &bot.trackers, model::ChannelId(channel.into()));
    let tracker = bot.app.tracker(own).await?;
    if let Some(old) = store.tracker(own).await?.map(|id| MessageId::new(id.unsigned_abs())) {
        match &tracker {
            Some(Tracker { fight, card, ended, .. }) => {
                match channel.edit_message(http, old, Message::of(card, *fight).edit()).await {
                    Ok(_) if *ended => _ = trackers.attempt(channel, "unpinned", || channel.unpin(http, old)).await,
                    Ok(_) => {
                        if bot.clock.age(old.get()) >= OLD_MESSAGE {
                            // The channel stays marked as being refreshed, so changes meanwhile gather into one edit.
                            sleep(OLD_MESSAGE_GAP).await;
                        }
                        return Ok(());
                    }
                    Err(error) if code(&error) == Some(UNKNOWN_MESSAGE) => {}
                    Err(error) => return Err(error.into()),
                }
            }
            None => _ = trackers.attempt(channel, "deleted", || channel.delete_message(http, old)).await,
        }
        store.set_tracker(own, None).await?;
        trackers.pace().await;
    }
    let Some(Tracker { fight, card, ended: false, empty: false }) = tracker else { return Ok(()) };
    // A stop between posting it and noting it would leave two.
    let running = bot.running.read().await;
    let quiet = serenity::MessageFlags::SUPPRESS_NOTIFICATIONS;
    // Edits send no files, so one that is posted now would only go stale.
    let message = Message::of(&card, fight).text_only();
    let posted = channel.send_message(http, message.post().flags(quiet)).await?.id;
    let noted = store.set_tracker(own, Some(posted.into())).await;
    drop(running);
    if noted.is_err() {
        _ = trackers.attempt(channel, "deleted", || channel.delete_message(http, posted)).await;
    } else if let Err(error) = trackers.attempt(channel, "pinned", || channel.pin(http, posted)).await
        && code(&error) == Some(MISSING_PERMISSIONS)
    {
        trackers.pace().await;
        channel.say(http, CANT_PIN).await.ok();
    }
    Ok(noted?)
}
