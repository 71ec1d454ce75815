//! The bot's shared state, and its life from start to a clean stop.

use std::{sync::Arc, time::Duration};

use anyhow::Context as _;
use tokio::sync::RwLock;
use tussle::{
    app::App,
    dice::Seeded,
    mapfile::Megapixels,
    store::{CommandScope, Store},
};

use crate::{answer::SeenInteractions, background::tracker::Trackers, clock::Clock, connection};

pub type Context<'a> = poise::ApplicationContext<'a, Arc<Bot>, anyhow::Error>;
pub type Command = poise::Command<Arc<Bot>, anyhow::Error>;

pub struct Settings {
    pub token: String,
    pub database_url: String,
    pub scope: CommandScope,
    pub api_url: Option<String>,
    pub seed: Option<u64>,
    pub megapixels: Megapixels,
    /// In bytes, for all heavy work together.
    pub memory: usize,
    pub sandbox: bool,
    pub patience: Duration,
}

pub struct Bot {
    pub app: App,
    pub trackers: Trackers,
    pub seen: SeenInteractions,
    pub clock: Clock,
    pub web: reqwest::Client,
    pub megapixels: Megapixels,
    /// The sandbox's address, if it wants to hear when each interaction is done.
    pub sandbox: Option<String>,
    /// How old an interaction may grow before it is deferred.
    pub patience: Duration,
    /// Each running interaction holds a read lock, so that a stop can wait for them all.
    pub running: RwLock<()>,
}

/// Runs until `stop`, then finishes the work in hand.
pub async fn serve(settings: Settings, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
    let url = &settings.database_url;
    let store = Store::open(url).await.with_context(|| format!("can't open the database {url}"))?;
    if settings.seed.is_some() {
        tracing::warn!("TUSSLE_SEED is set, so the dice are predictable. Unset it for real play.");
    }
    let web = reqwest::Client::builder().timeout(Duration::from_secs(60));
    let bot = Arc::new(Bot {
        app: App::new(store, settings.seed.map_or_else(Seeded::random, Seeded::new)).with_memory(settings.memory),
        trackers: Trackers::default(),
        seen: SeenInteractions::default(),
        clock: Clock::default(),
        web: if settings.sandbox { web.no_proxy() } else { web }.build()?,
        megapixels: settings.megapixels,
        patience: settings.patience,
        sandbox: settings.api_url.clone().filter(|_| settings.sandbox),
        running: RwLock::new(()),
    });
    let mut stop = std::pin::pin!(stop);
    let mut client = tokio::select! {
        client = connection::client(&settings, &bot) => client?,
        () = &mut stop => return Ok(()),
    };
    let shards = client.shard_manager.clone();
    tokio::select! {
        ended = connection::run(&mut client) => return ended,
        () = stop => tracing::info!("Stopping, once the work in hand is done."),
    }
    shards.shutdown_all().await;
    // Interactions that have just arrived need a moment to be taken in hand.
    tokio::time::sleep(Duration::from_millis(100)).await;
    let _idle = bot.running.write().await;
    Ok(bot.app.store().checkpoint().await?)
}
