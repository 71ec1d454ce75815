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
use tussle::{fight, table::Tracker};

use crate::{
    answer::{code, is_passing},
    bot::Bot,
    reply::Message,
};

/// Changes this close together make one edit.
const LULL: Duration = Duration::from_millis(200);
/// Between any two requests, which keeps all the trackers together under Discord's 50 a second.
const GAP: Duration = Duration::from_millis(25);
/// After a refusal, since Discord blocks a bot that collects too many.
const SULK: Duration = Duration::from_secs(60);
const TRIES: u32 = 4;
const UNKNOWN_MESSAGE: isize = 10008;
/// An old message has had all the edits that it may.
const WORN_OUT: isize = 30046;

#[derive(Default)]
pub struct Trackers {
    backlog: Mutex<Backlog>,
    touched: Notify,
    next_request: tokio::sync::Mutex<Option<Instant>>,
}

/// A queue and not a task for each channel, as thousands may be waiting their turn.
#[derive(Default)]
struct Backlog {
    /// Each with the time when its lull ends.
    queue: VecDeque<(ChannelId, Instant)>,
    /// The channels that are queued or being refreshed, and whether each has changed since it was last looked at.
    stale: HashMap<ChannelId, bool>,
}

impl Trackers {
    pub fn touch(&self, channel: ChannelId) {
        let mut backlog = self.backlog();
        if backlog.stale.insert(channel, true).is_none() {
            backlog.queue.push_back((channel, Instant::now() + LULL));
            self.touched.notify_one();
        }
    }

    pub fn touch_all(&self, channels: Vec<fight::ChannelId>) {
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
    async fn attempt<F: Future<Output = serenity::Result<()>>>(&self, send: impl Fn() -> F) {
        for failures in 1..=TRIES {
            self.pace().await;
            if !send().await.is_err_and(|error| is_passing(&error)) {
                return;
            }
            sleep(LULL * 2u32.pow(failures)).await;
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
                tokio::spawn(work(bot.clone(), http.clone(), channel));
            }
            None => bot.trackers.touched.notified().await,
        }
    }
}

async fn work(bot: Arc<Bot>, http: Arc<Http>, channel: ChannelId) {
    let trackers = &bot.trackers;
    for tries in 1.. {
        trackers.backlog().stale.insert(channel, false);
        // Boxed, so that workers that wait out a refusal stay small.
        let outcome = AssertUnwindSafe(Box::pin(refresh(&bot, &http, channel))).catch_unwind().await;
        match outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("a panic"))) {
            Ok(()) => break,
            Err(error) if error.downcast_ref().is_none_or(is_passing) && tries < TRIES => {
                sleep(LULL * 4u32.pow(tries)).await;
                trackers.pace().await;
            }
            Err(error) => {
                tracing::warn!("The tracker in channel {channel} can't be shown: {error}");
                sleep(SULK).await;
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
    let (store, trackers, own) = (bot.table.store(), &bot.trackers, fight::ChannelId(channel.into()));
    let tracker = bot.table.tracker(own).await?;
    if let Some(old) = store.tracker(own).await?.map(|id| MessageId::new(id.unsigned_abs())) {
        let take_down = || trackers.attempt(|| channel.delete_message(http, old));
        match &tracker {
            Some(Tracker { fight, card, ended, .. }) => {
                match channel.edit_message(http, old, Message::of(card, *fight).edit()).await {
                    Ok(_) if *ended => trackers.attempt(|| channel.unpin(http, old)).await,
                    Ok(_) => return Ok(()),
                    Err(error) if code(&error) == Some(UNKNOWN_MESSAGE) => {}
                    Err(error) if code(&error) == Some(WORN_OUT) => take_down().await,
                    Err(error) => return Err(error.into()),
                }
            }
            None => take_down().await,
        }
        store.set_tracker(own, None).await?;
        trackers.pace().await;
    }
    let Some(Tracker { fight, card, ended: false, empty: false }) = tracker else { return Ok(()) };
    // A stop between posting it and noting it would leave two.
    let in_hand = bot.work.read().await;
    let quiet = serenity::MessageFlags::SUPPRESS_NOTIFICATIONS;
    let posted = channel.send_message(http, Message::of(&card, fight).post().flags(quiet)).await?.id;
    let noted = store.set_tracker(own, Some(posted.into())).await;
    drop(in_hand);
    match noted {
        Ok(()) => trackers.attempt(|| channel.pin(http, posted)).await,
        Err(_) => trackers.attempt(|| channel.delete_message(http, posted)).await,
    }
    Ok(noted?)
}
