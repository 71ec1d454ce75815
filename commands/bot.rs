//! Connecting to Discord, registering the commands, and the one error hook.

use std::{num::NonZeroU64, sync::Arc, time::Duration};

use anyhow::{Context as _, anyhow, bail};
use poise::{
    FrameworkError,
    serenity_prelude::{self as serenity, Permissions},
};
use tokio::sync::{RwLock, mpsc};
use tussle::{dice::Seeded, fight::Refusal, mapfile::Megapixels, store::Store, table::Table};

use crate::{
    answer::{Line, Recent},
    buttons, chores, slash,
    tracker::{self, Trackers},
};

/// Where serenity goes when it can't learn the gateway's address.
const DISCORDS_GATEWAY: &str = "gateway.discord.gg";
/// serenity has no flag for it.
const PIN_MESSAGES: u64 = 1 << 51;

pub type Context<'a> = poise::ApplicationContext<'a, Arc<Bot>, anyhow::Error>;
pub type Command = poise::Command<Arc<Bot>, anyhow::Error>;

pub struct Settings {
    pub token: String,
    pub database_url: String,
    pub guild: Option<NonZeroU64>,
    pub api_url: Option<String>,
    pub seed: Option<u64>,
    pub megapixels: Megapixels,
    pub sandbox: bool,
    pub patience: Duration,
}

pub struct Bot {
    pub table: Table,
    pub trackers: Trackers,
    pub recent: Recent,
    pub web: reqwest::Client,
    pub megapixels: Megapixels,
    /// The sandbox's address, if it wants to hear when each interaction is done.
    pub sandbox: Option<String>,
    /// How long work may take before it is acknowledged.
    pub patience: Duration,
    /// Read by each interaction in hand, so that a writer waits for them all.
    pub work: RwLock<()>,
    fatal: mpsc::UnboundedSender<anyhow::Error>,
}

/// Runs until `stop`, then finishes the work in hand.
pub async fn serve(settings: Settings, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
    let url = &settings.database_url;
    let store = Store::open(url).await.with_context(|| format!("can't open the database {url}"))?;
    if settings.seed.is_some() {
        tracing::warn!("TUSSLE_SEED is set, so the dice are predictable. Unset it for real play.");
    }
    let web = reqwest::Client::builder().timeout(Duration::from_secs(60));
    let (fatal, mut failures) = mpsc::unbounded_channel();
    let bot = Arc::new(Bot {
        table: Table::new(store, settings.seed.map_or_else(Seeded::random, Seeded::new)),
        trackers: Trackers::default(),
        recent: Recent::default(),
        web: if settings.sandbox { web.no_proxy() } else { web }.build()?,
        megapixels: settings.megapixels,
        patience: settings.patience,
        sandbox: settings.api_url.clone().filter(|_| settings.sandbox),
        work: RwLock::new(()),
        fatal,
    });
    let mut stop = std::pin::pin!(stop);
    let mut client = tokio::select! {
        client = connect(&settings, &bot) => client?,
        () = &mut stop => return Ok(()),
    };
    let shards = client.shard_manager.clone();
    tokio::select! {
        ended = client.start_autosharded() => return ended.map_err(explain),
        Some(error) = failures.recv() => return Err(error),
        () = stop => tracing::info!("Stopping, once the work in hand is done."),
    }
    shards.shutdown_all().await;
    // Interactions that have just arrived need a moment to be taken in hand.
    tokio::time::sleep(Duration::from_millis(100)).await;
    let _idle = bot.work.write().await;
    Ok(bot.table.store().checkpoint().await?)
}

async fn connect(settings: &Settings, bot: &Arc<Bot>) -> anyhow::Result<serenity::Client> {
    if !settings.token.chars().all(|c| c.is_ascii_graphic() || c == ' ') {
        bail!("DISCORD_TOKEN has characters that no token has. Copy it again from the Developer Portal.");
    }
    let mut http = serenity::HttpBuilder::new(&settings.token).client(bot.web.clone());
    if let Some(url) = &settings.api_url {
        // With its rate limiter on, serenity ignores the proxy and goes to Discord.
        http = http.proxy(url).ratelimiter_disabled(true);
    }
    let options = poise::FrameworkOptions {
        commands: slash::all(),
        on_error: |error| Box::pin(on_error(error)),
        event_handler: |framework, event| Box::pin(buttons::on_event(framework, event)),
        manual_cooldowns: true,
        ..Default::default()
    };
    let (guild, data) = (settings.guild, bot.clone());
    let framework =
        poise::Framework::builder().options(options).initialize_owners(false).setup(move |ctx, ready, framework| {
            Box::pin(async move {
                match register(ctx, ready, &framework.options().commands, guild).await {
                    Ok(()) => {
                        tokio::spawn(tracker::run(data.clone(), ctx.http.clone()));
                        tokio::spawn(chores::run(data.clone(), ctx.http.clone()));
                    }
                    Err(error) => drop(data.fatal.send(error)),
                }
                Ok(data)
            })
        });
    let builder = serenity::ClientBuilder::new_with_http(http.build(), serenity::GatewayIntents::empty());
    let client = builder.framework(framework.build()).await.map_err(explain)?;
    if let Some(url) = &settings.api_url
        && client.ws_url.lock().await.contains(DISCORDS_GATEWAY)
    {
        bail!("{url} named no gateway of its own. Check DISCORD_API_URL, and that what it names is running.");
    }
    Ok(client)
}

async fn register(
    ctx: &serenity::Context,
    ready: &serenity::Ready,
    commands: &[Command],
    guild: Option<NonZeroU64>,
) -> anyhow::Result<()> {
    // Replies need no permission. These are for the tracker, which is an ordinary message.
    let tracker = Permissions::VIEW_CHANNEL
        | Permissions::SEND_MESSAGES
        | Permissions::SEND_MESSAGES_IN_THREADS
        | Permissions::EMBED_LINKS;
    tracing::info!(
        "Invite {} with https://discord.com/oauth2/authorize?client_id={}&scope=bot+applications.commands&permissions={}",
        ready.user.name,
        ready.application.id,
        tracker.bits() | PIN_MESSAGES,
    );
    match guild {
        Some(guild) => poise::builtins::register_in_guild(ctx, commands, guild.into())
            .await
            .with_context(|| format!("can't register commands in server {guild}; invite the bot there first")),
        None => poise::builtins::register_globally(ctx, commands).await.context("can't register the commands"),
    }
}

fn explain(error: serenity::Error) -> anyhow::Error {
    let rejected = match &error {
        serenity::Error::Gateway(error) => matches!(error, serenity::GatewayError::InvalidAuthentication),
        serenity::Error::Http(error) => error.status_code().is_some_and(|status| status == 401),
        _ => false,
    };
    match rejected {
        true => {
            anyhow!("Discord rejected the token. Reset it under Bot in the Developer Portal, and set DISCORD_TOKEN.")
        }
        false => anyhow::Error::from(error).context("can't stay connected to Discord"),
    }
}

/// Commands answer for themselves, so this sees only those that never started.
async fn on_error(error: FrameworkError<'_, Arc<Bot>, anyhow::Error>) {
    let (framework, interaction) = match (&error, error.ctx()) {
        (FrameworkError::UnknownInteraction { framework, interaction, .. }, _) => (*framework, *interaction),
        (_, Some(poise::Context::Application(ctx))) => (ctx.framework, ctx.interaction),
        _ => return tracing::error!("{error}"),
    };
    tracing::warn!("{error}");
    if interaction.data.autocomplete().is_some() {
        let nothing = serenity::CreateInteractionResponse::Autocomplete(Default::default());
        interaction.create_response(framework.serenity_context, nothing).await.ok();
    } else {
        let why = "That command has changed since your Discord last looked. Reload Discord, and try again.";
        let line = Line::new(framework, interaction.id, &interaction.token, interaction.channel_id);
        line.answer(Box::pin(async { Err(Refusal::Because(why.into()).into()) })).await;
    }
}
