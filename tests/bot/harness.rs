//! A bot process with a database and a sandbox of its own.

use std::{path::Path, process::Stdio, time::Duration};

use serde_json::Value;
use tempfile::TempDir;
use tokio::process::{Child, Command};
use tussle::sandbox::{Answer, Message, Options, Sandbox, TOKEN};

pub const CHANNEL: &str = "table";

pub struct Bot {
    pub sandbox: Sandbox,
    pub dir: TempDir,
    pub process: Child,
}

/// The program, with no setting but those that a test gives it.
pub fn tussle(dir: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tussle"));
    command.env_clear().current_dir(dir).stdin(Stdio::null()).kill_on_drop(true);
    command
}

/// `tussle serve`, pointed at a sandbox.
pub fn serve(sandbox: &Sandbox, dir: &Path) -> Command {
    let mut command = tussle(dir);
    let settings = [("DISCORD_TOKEN", TOKEN), ("TUSSLE_SEED", "1"), ("TUSSLE_SANDBOX", "1"), ("RUST_LOG", "error")];
    command.arg("serve").envs(settings).env("DISCORD_API_URL", sandbox.url());
    command
}

impl Bot {
    /// Without Discord's three seconds, which a debug build on a busy machine may miss.
    pub async fn start() -> Bot {
        Bot::start_in(tempfile::tempdir().unwrap(), Duration::from_secs(30)).await
    }

    pub async fn start_in(dir: TempDir, deadline: Duration) -> Bot {
        let sandbox = Sandbox::start(Options { deadline, ..Options::default() }).await.unwrap();
        let process = serve(&sandbox, dir.path()).spawn().unwrap();
        sandbox.ready().await.unwrap();
        Bot { sandbox, dir, process }
    }

    /// Kills it without warning, and starts it again.
    pub async fn restart(&mut self) {
        self.process.kill().await.ok();
        let identifies = self.sandbox.identifies();
        self.process = serve(&self.sandbox, self.dir.path()).spawn().unwrap();
        self.sandbox.ready_after(identifies).await.unwrap();
    }

    /// One command, as the GM or, after `ted: `, as that user.
    pub async fn say(&self, line: &str) -> Answer {
        let (user, line) =
            line.split_once(": /").map_or(("gm", line.to_owned()), |(user, rest)| (user, format!("/{rest}")));
        self.checked(&line, self.sandbox.slash_with_files(user, CHANNEL, &line, self.dir.path()).await)
    }

    /// Commands, one to a line.
    pub async fn play(&self, script: &str) {
        for line in script.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let answer = self.say(line).await;
            assert!(!is_refusal(&answer), "{line}: {}", answer.text());
        }
    }

    pub async fn press(&self, user: &str, card: &Message, label: &str) -> Answer {
        self.checked(label, self.sandbox.press(user, card, label).await)
    }

    pub async fn export(&self) -> Value {
        let answer = self.say("/fight export").await;
        serde_json::from_slice(&answer.card().unwrap().files[0].bytes).unwrap()
    }

    /// One combatant's row of the export.
    pub async fn combatant(&self, name: &str) -> Value {
        let export = self.export().await;
        export["combatants"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap().clone()
    }

    pub fn checked(&self, what: &str, answer: Result<Answer, tussle::sandbox::Error>) -> Answer {
        assert_eq!(self.sandbox.violations(), [""; 0], "{what}");
        answer.unwrap_or_else(|error| panic!("{what}: {error}"))
    }
}

/// Refusals are the red cards.
pub fn is_refusal(answer: &Answer) -> bool {
    answer.card().is_some_and(|card| card.embeds[0].color == Some(0xd9_4f5c))
}
