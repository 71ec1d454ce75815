//! What stops the bot from starting, and what it then says.

use std::fs;

use tokio::process::Command;
use tussle::sandbox::{Sandbox, TOKEN};

use crate::harness::{Bot, DATABASE, serve};

async fn fails(command: &mut Command, why: &str) -> String {
    let output = tokio::time::timeout(std::time::Duration::from_secs(60), command.output()).await;
    let output = output.expect("it kept running").unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && said.contains(why) && !said.contains(TOKEN), "{said}");
    said
}

async fn stage() -> (Sandbox, tempfile::TempDir) {
    (Sandbox::start(Default::default()).await.unwrap(), tempfile::tempdir().unwrap())
}

#[tokio::test]
async fn a_missing_or_rejected_token_says_what_to_do() {
    let (sandbox, dir) = stage().await;
    let serve = || serve(&sandbox, dir.path());
    fails(serve().env_remove("DISCORD_TOKEN"), "put its token in DISCORD_TOKEN").await;
    fails(serve().env("DISCORD_TOKEN", " "), "put its token in DISCORD_TOKEN").await;
    fails(serve().env("DISCORD_TOKEN", "“quoted”"), "Copy it again").await;
    let said = fails(serve().env("DISCORD_TOKEN", "not.the.one").env("RUST_LOG", "trace"), "rejected the token").await;
    assert!(!said.contains("not.the.one"), "{said}");
}

#[tokio::test]
async fn a_setting_that_cannot_be_read_is_named() {
    let (sandbox, dir) = stage().await;
    for (setting, value) in [
        ("TUSSLE_MAP_MEGAPIXELS", "101"),
        ("TUSSLE_SEED", "x"),
        ("DISCORD_GUILD_ID", "0"),
        ("RUST_LOG", "tussle=loud"),
        ("RUST_LOG", "warning"),
    ] {
        fails(serve(&sandbox, dir.path()).env(setting, value), &format!("{setting} must be")).await;
    }
}

#[tokio::test]
async fn an_unreachable_api_is_not_replaced_by_discords() {
    let (sandbox, dir) = stage().await;
    // It stays bound but never listens, so nothing else can take the port.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}", closed.local_addr().unwrap());
    fails(serve(&sandbox, dir.path()).env("DISCORD_API_URL", url), "Check DISCORD_API_URL").await;
}

#[tokio::test]
async fn a_database_that_cannot_be_written_is_named() {
    let mut bot = Bot::start().await;
    bot.process.kill().await.unwrap();
    fs::write(bot.dir.path().join("notes.txt"), "These are not the pages of a database.").unwrap();
    for (url, why) in [
        ("sqlite://nowhere/tussle.db", "sqlite://nowhere/tussle.db"),
        ("sqlite://tussle.db?mode=ro", "readonly"),
        ("notes.txt", "not a database"),
    ] {
        fails(serve(&bot.sandbox, bot.dir.path()).env("DATABASE_URL", url), why).await;
    }
}

#[tokio::test]
async fn a_newer_database_is_left_untouched() {
    let mut bot = Bot::with_ogre().await;
    // Killed with this still in the write-ahead log, which a careless opener would fold into the file.
    bot.tamper("INSERT INTO _sqlx_migrations VALUES (9999, 'future', '2099-01-01', true, x'00', 0)").await;
    bot.process.kill().await.unwrap();
    let files = || ["", "-wal"].map(|end| fs::read(bot.dir.path().join(format!("{DATABASE}{end}"))).unwrap());
    let before = files();
    fails(&mut serve(&bot.sandbox, bot.dir.path()), "newer version").await;
    assert!(files() == before);
}

#[tokio::test]
async fn a_second_server_on_one_database_is_refused() {
    let bot = Bot::with_ogre().await;
    let (sandbox, elsewhere) = stage().await;
    fails(serve(&sandbox, elsewhere.path()).env("DATABASE_URL", bot.database()), "another Tussle is using it").await;
    bot.play("/hp ogre -1").await;
    assert_eq!(bot.hp("Ogre").await, 999);
}
