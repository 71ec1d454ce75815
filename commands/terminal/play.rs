//! `tussle play` and `tussle demo`: the real bot and a terminal, joined by the loopback sandbox.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use anyhow::Context;
use clap::Args;
use tussle::{
    mapfile::Megapixels,
    sandbox::{self, Console, Sandbox, TOKEN},
    store::CommandScope,
};

use crate::{Patience, bot};

const DEMO: &str = include_str!("demo.txt");
const DEMO_SEED: u64 = 7;

#[derive(Args)]
pub struct Options {
    /// A file of lines to play, in place of standard input
    script: Option<PathBuf>,
    /// The folder for its database, and for the files that the bot sends
    #[arg(long, default_value = "tussle-play")]
    dir: PathBuf,
    /// Fixed dice
    #[arg(long, env = "TUSSLE_SEED")]
    seed: Option<String>,
    #[command(flatten)]
    patience: Patience,
}

pub async fn play(options: Options) -> anyhow::Result<ExitCode> {
    let script = match &options.script {
        Some(path) => Some(std::fs::read_to_string(path).with_context(|| format!("can't read {}", path.display()))?),
        None if io::stdin().is_terminal() => None,
        None => Some(io::read_to_string(io::stdin()).context("can't read standard input")?),
    };
    run_console(&options.dir, crate::seed(options.seed)?, options.patience, script.as_deref(), script.is_none()).await
}

pub async fn demo() -> anyhow::Result<ExitCode> {
    let dir = tempfile::tempdir().context("can't make a temporary folder")?;
    run_console(dir.path(), Some(DEMO_SEED), Patience::default(), Some(DEMO), io::stdin().is_terminal()).await
}

async fn run_console(
    dir: &Path,
    seed: Option<u64>,
    patience: Patience,
    script: Option<&str>,
    interactive: bool,
) -> anyhow::Result<ExitCode> {
    std::fs::create_dir_all(dir).with_context(|| format!("can't make {}", dir.display()))?;
    let rules = sandbox::Options { deadline: patience.duration() + Duration::from_secs(1), ..Default::default() };
    let sandbox = Sandbox::start(rules).await.context("can't listen on loopback")?;
    let settings = bot::Settings {
        token: TOKEN.to_owned(),
        database_url: dir.join("play.db").display().to_string(),
        scope: CommandScope::Global,
        api_url: Some(sandbox.url()),
        seed,
        megapixels: Megapixels::MAX,
        memory: tussle::workload::Workload::DEFAULT_BUDGET,
        sandbox: true,
        patience: patience.duration(),
    };
    let terminal = async {
        sandbox.ready().await?;
        let mut console = Console::new(sandbox.clone(), dir.to_owned());
        let went_well =
            console.script(script.unwrap_or_default().trim_start_matches('\u{feff}'), &mut io::stdout()).await?;
        if interactive {
            println!(
                "Type slash commands as in Discord; Tab completes them. /help is the bot's help, and help this prompt's."
            );
            console.interact().await?;
        }
        Ok(if went_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    };
    tokio::select! {
        ended = bot::serve(settings, std::future::pending()) => ended.map(|()| ExitCode::FAILURE),
        code = terminal => code,
    }
}
