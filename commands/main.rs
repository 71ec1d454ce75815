//! The `tussle` program: its flags, settings and logging. This folder is the only code that names serenity or poise.

mod answer;
mod autocomplete;
mod background;
mod bot;
mod buttons;
mod clock;
mod command_ids;
mod connection;
mod errors;
mod permissions;
mod reply;
mod slash;
mod terminal;
mod upload;

use std::{num::NonZeroU64, path::PathBuf, process::ExitCode, time::Duration};

use anyhow::{Context, bail};
use clap::{Args, Parser};
use tracing::Level;
use tracing_subscriber::{
    filter::{LevelFilter, Targets},
    prelude::*,
};
use tussle::{
    mapfile::Megapixels,
    model::GuildId,
    store::CommandScope,
    workload::{MIB, Workload},
};

/// glibc's keeps a heap for each thread, and what an import frees in one is of no use to the next import in another.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about, after_help = "Settings come from flags, the environment or a .env file, in that order.")]
enum Cli {
    /// Run the Discord bot
    Serve(Serve),
    /// Play at this terminal, with no token and no network
    #[cfg(feature = "sandbox")]
    Play(terminal::play::Options),
    /// Play the worked example, then stay in that fight; nothing is kept
    #[cfg(feature = "sandbox")]
    Demo,
    /// Play an exported fight many times, and print the party's chances
    Simulate(terminal::simulate::Options),
    /// Write a consistent copy of the database, even while the bot runs
    Backup {
        /// Where to write it; it must not exist yet
        file: PathBuf,
        #[command(flatten)]
        database: Database,
    },
}

#[derive(Args)]
struct Serve {
    /// The bot's token
    #[arg(long, env = "DISCORD_TOKEN", hide_env_values = true)]
    token: Option<String>,
    #[command(flatten)]
    database: Database,
    /// Register the commands in this one server only
    #[arg(long, env = "DISCORD_GUILD_ID")]
    guild_id: Option<String>,
    /// Another base address for Discord's API; Discord's own hosts are then never contacted
    #[arg(long, env = "DISCORD_API_URL")]
    api_url: Option<String>,
    /// The largest map picture to accept [default: 100]
    #[arg(long, env = "TUSSLE_MAP_MEGAPIXELS")]
    map_megapixels: Option<String>,
    /// The memory that imports, exports and pictures share, in MB [default: 320]
    #[arg(long, env = "TUSSLE_MEMORY_MB")]
    memory_mb: Option<String>,
    /// Fixed dice, for demos and tests
    #[arg(long, env = "TUSSLE_SEED")]
    seed: Option<String>,
    /// Tell the sandbox at the API's address when each interaction is done
    #[arg(long, env = "TUSSLE_SANDBOX", hide = true)]
    sandbox: Option<String>,
    #[command(flatten)]
    patience: Patience,
}

#[derive(Args, Default)]
struct Patience {
    /// Seconds before an interaction is deferred; tests on a busy machine raise it
    #[arg(long = "patience", env = "TUSSLE_PATIENCE", hide = true)]
    seconds: Option<u16>,
}

#[derive(Args)]
struct Database {
    /// The SQLite file, which `serve` creates and migrates [default: sqlite://tussle.db]
    #[arg(long, env = "DATABASE_URL")]
    database_url: Option<String>,
}

fn main() -> ExitCode {
    // Before any thread starts, as it writes to the environment.
    let dotenv = dotenvy::from_path(PathBuf::from(".env"));
    match run(Cli::parse(), dotenv) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("Error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[tokio::main]
async fn run(cli: Cli, dotenv: dotenvy::Result<()>) -> anyhow::Result<ExitCode> {
    match cli {
        Cli::Serve(serve) => {
            check_dotenv(dotenv)?;
            log_at(Level::INFO)?;
            bot::serve(serve.settings()?, stop_signal()?).await.map(|()| ExitCode::SUCCESS)
        }
        #[cfg(feature = "sandbox")]
        Cli::Play(options) => {
            log_at(Level::ERROR)?;
            terminal::play::play(options).await
        }
        #[cfg(feature = "sandbox")]
        Cli::Demo => {
            log_at(Level::ERROR)?;
            terminal::play::demo().await
        }
        Cli::Simulate(options) => terminal::simulate::simulate(options).map(|()| ExitCode::SUCCESS),
        Cli::Backup { file, database } => {
            check_dotenv(dotenv)?;
            let url = database.url();
            let copied = tussle::store::backup(&url, &file).await;
            copied.with_context(|| format!("can't copy {url} to {}", file.display())).map(|()| ExitCode::SUCCESS)
        }
    }
}

impl Serve {
    fn settings(self) -> anyhow::Result<bot::Settings> {
        let Some(token) = given(self.token) else {
            let demo = if cfg!(feature = "sandbox") { " To try Tussle without one, run `tussle demo`." } else { "" };
            bail!(
                "there is no token. Create a bot at https://discord.com/developers/applications, and put its token in \
                 DISCORD_TOKEN or in a .env file (see .env.example).{demo}"
            )
        };
        let guild = given(self.guild_id).map(|id| id.parse::<NonZeroU64>()).transpose();
        let guild = guild.context("DISCORD_GUILD_ID must be a server's id, all digits")?;
        let megapixels =
            given(self.map_megapixels).map_or(Some(Megapixels::MAX), |it| Megapixels::new(it.parse().ok()?));
        let megabytes =
            |it: String| it.parse::<usize>().ok()?.checked_mul(MIB).filter(|bytes| *bytes >= Workload::LEAST_BUDGET);
        let memory = given(self.memory_mb).map_or(Some(Workload::DEFAULT_BUDGET), megabytes);
        Ok(bot::Settings {
            token,
            database_url: self.database.url(),
            scope: guild.map_or(CommandScope::Global, |id| CommandScope::Guild(GuildId(id.get().cast_signed()))),
            api_url: given(self.api_url).map(|url| url.trim_end_matches('/').to_owned()),
            seed: seed(self.seed)?,
            megapixels: megapixels.context("TUSSLE_MAP_MEGAPIXELS must be a whole number from 1 to 100")?,
            memory: memory.with_context(|| {
                format!("TUSSLE_MEMORY_MB must be a whole number from {}", Workload::LEAST_BUDGET / MIB)
            })?,
            sandbox: given(self.sandbox).is_some(),
            patience: self.patience.duration(),
        })
    }
}

impl Patience {
    fn duration(&self) -> Duration {
        self.seconds.map_or(answer::PATIENCE, |seconds| Duration::from_secs(seconds.into()))
    }
}

impl Database {
    fn url(self) -> String {
        given(self.database_url).unwrap_or_else(|| "sqlite://tussle.db".into())
    }
}

/// A setting that is left blank is not set.
fn given(setting: Option<String>) -> Option<String> {
    setting.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn seed(setting: Option<String>) -> anyhow::Result<Option<u64>> {
    given(setting).map(|seed| seed.parse()).transpose().context("TUSSLE_SEED must be a whole number")
}

fn check_dotenv(loaded: dotenvy::Result<()>) -> anyhow::Result<()> {
    match loaded {
        // The library's own message quotes the line, which may hold the token.
        Err(dotenvy::Error::LineParse(..)) => {
            bail!("a line of .env can't be read. Each is NAME=value; see .env.example.")
        }
        Err(error) if !error.not_found() => Err(error).context(".env can't be read; save it as UTF-8 text"),
        _ => Ok(()),
    }
}

fn log_at(default: Level) -> anyhow::Result<()> {
    let wanted = match given(std::env::var("RUST_LOG").ok()) {
        Some(setting) => {
            // A word that is no level would be taken for a module's name, and turn the rest of the log off.
            let is_clear =
                |part: &str| part.contains('=') || part.starts_with("tussle") || part.parse::<LevelFilter>().is_ok();
            let targets = setting.parse().ok().filter(|_| setting.split(',').all(is_clear));
            targets.context("RUST_LOG must be error, warn or info")?
        }
        None => Targets::new().with_default(default),
    };
    // At lower levels these log requests whole, tokens included.
    let filter = wanted.with_target("serenity", Level::ERROR).with_target("tungstenite", Level::ERROR);
    // Reporting that a log on a full disk can't be written would panic.
    let log = tracing_subscriber::fmt::layer().log_internal_errors(false);
    tracing_subscriber::registry().with(log.with_target(false).with_writer(std::io::stderr)).with(filter).init();
    Ok(())
}

/// Ctrl-C or, where there is one, SIGTERM.
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = tokio::signal::ctrl_c() => {}
            _ = terminate.recv() => {}
        }
    })
}
