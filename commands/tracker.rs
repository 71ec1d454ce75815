//! Keeps each fight's pinned tracker up to date, in the background, so that no reply waits for it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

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
/// The message is gone, or has had all the edits that an old one may.
const UNEDITABLE: [isize; 2] = [10008, 30046];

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

    fn stale(&self) -> MutexGuard<'_, HashMap<ChannelId, bool>> {
        self.stale.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn pace(&self) {
        let mut next = self.next_request.lock().await;
        sleep_until(next.unwrap_or_else(Instant::now)).await;
        *next = Some(Instant::now() + GAP);
    }
}

async fn work(bot: Arc<Bot>, http: Arc<Http>, channel: ChannelId) {
    let mut failures = 0;
    loop {
        sleep(LULL * 4u32.pow(failures)).await;
        bot.trackers.pace().await;
        bot.trackers.stale().insert(channel, false);
        if let Err(error) = refresh(&bot, &http, channel).await {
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
    let (store, trackers) = (bot.table.store(), &bot.trackers);
    let Some(Tracker { fight, card, message, ended }) = bot.table.tracker(fight::ChannelId(channel.into())).await?
    else {
        return Ok(());
    };
    if let Some(old) = message.map(|id| MessageId::new(id.unsigned_abs())) {
        match channel.edit_message(http, old, Message::of(&card, fight).edit()).await {
            Ok(_) if !ended => return Ok(()),
            Err(error) if !code(&error).is_some_and(|code| UNEDITABLE.contains(&code)) => return Err(error.into()),
            _ => {}
        }
        trackers.pace().await;
        channel.unpin(http, old).await.ok();
        if ended {
            return Ok(store.set_tracker(fight, None).await?);
        }
        trackers.pace().await;
    }
    let quiet = serenity::MessageFlags::SUPPRESS_NOTIFICATIONS;
    let posted = channel.send_message(http, Message::of(&card, fight).post().flags(quiet)).await?;
    store.set_tracker(fight, Some(posted.id.into())).await?;
    trackers.pace().await;
    // Without the right to pin, it is still a tracker.
    channel.pin(http, posted.id).await.ok();
    Ok(())
}
