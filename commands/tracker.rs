//! Keeps each fight's pinned tracker up to date, in the background, so that no reply waits for it.

use std::{
    collections::HashMap,
    panic::AssertUnwindSafe,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use futures_util::FutureExt;
use poise::serenity_prelude::{self as serenity, ChannelId, Http, MessageId};
use tokio::time::{Instant, sleep, sleep_until};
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
    /// The channels that have a worker, and whether each has changed since its worker last looked.
    stale: Mutex<HashMap<ChannelId, bool>>,
    next_request: tokio::sync::Mutex<Option<Instant>>,
}

impl Trackers {
    pub fn touch(&self, bot: &Arc<Bot>, http: &Arc<Http>, channel: ChannelId) {
        if self.stale().insert(channel, true).is_none() {
            tokio::spawn(work(bot.clone(), http.clone(), channel));
        }
    }

    pub fn touch_all(&self, bot: &Arc<Bot>, http: &Arc<Http>, channels: Vec<fight::ChannelId>) {
        channels.into_iter().for_each(|channel| self.touch(bot, http, ChannelId::new(channel.0.unsigned_abs())));
    }

    fn stale(&self) -> MutexGuard<'_, HashMap<ChannelId, bool>> {
        self.stale.lock().unwrap_or_else(PoisonError::into_inner)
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

async fn work(bot: Arc<Bot>, http: Arc<Http>, channel: ChannelId) {
    let mut failures = 0;
    loop {
        sleep(LULL * 4u32.pow(failures)).await;
        bot.trackers.pace().await;
        bot.trackers.stale().insert(channel, false);
        // Boxed, so that the many workers that wait their turn stay small.
        let outcome = AssertUnwindSafe(Box::pin(refresh(&bot, &http, channel))).catch_unwind().await;
        if let Err(error) = outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("a panic"))) {
            failures += 1;
            if error.downcast_ref().is_none_or(is_passing) && failures < TRIES {
                continue;
            }
            tracing::warn!("The tracker in channel {channel} can't be shown: {error}");
            sleep(SULK).await;
        }
        failures = 0;
        let mut stale = bot.trackers.stale();
        if stale.get(&channel) != Some(&true) {
            stale.remove(&channel);
            return;
        }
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
