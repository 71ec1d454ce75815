//! Tells the host when the gateway stays down. serenity retries for ever, and says so only in logs that are filtered
//! out.

use std::{convert::Infallible, sync::Arc, time::Duration};

use poise::serenity_prelude::{ConnectionStage, ShardManager};
use tokio::time::{Instant, sleep};

/// Shards start five seconds apart, so twice that without a new one means trouble.
const OVERDUE: Duration = Duration::from_secs(10);
const REPEAT: Duration = Duration::from_secs(300);

pub async fn run(manager: Arc<ShardManager>, shards: usize) -> Infallible {
    let (mut was_ready, mut reported, mut report_at) = (0, false, Instant::now() + OVERDUE);
    loop {
        sleep(Duration::from_secs(1)).await;
        let ready = manager.runners.lock().await.values().filter(|it| it.stage == ConnectionStage::Connected).count();
        if ready == shards && std::mem::take(&mut reported) {
            tracing::info!("Connected to Discord's gateway.");
        }
        if ready == shards || ready > was_ready {
            report_at = Instant::now() + OVERDUE;
        } else if Instant::now() >= report_at {
            tracing::error!(
                "Discord's gateway has not sent READY: {ready} of {shards} shards are connected, and commands on the \
                 others go unanswered. Still trying. Check that this machine can open websockets, and Discord's status."
            );
            (reported, report_at) = (true, Instant::now() + REPEAT);
        }
        was_ready = ready;
    }
}
