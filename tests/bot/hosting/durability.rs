//! Nothing that was answered is lost: not to a kill, a repeat, a race, a stop or a restore.

use std::{cell::Cell, fs, time::Duration};

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use crate::harness::{Bot, DATABASE, eventually, is_refusal, tussle};

const TABLES: [&str; 4] = ["a", "b", "c", "d"];

/// Each table's one action writes two combatants, a hero's library entry and the log.
async fn open_tables(bot: &Bot) {
    for table in TABLES {
        bot.play_in(table, &format!("/fight start\n/add name:Ogre hp:9000\nann: /join name:Ann {table} hp:9000")).await;
    }
}

/// Wounds everyone at every table, over and over, counting the answers.
async fn load(bot: &Bot, answered: &[Cell<i64>; 4]) {
    let table = async |(table, answered): (&&str, &Cell<i64>)| {
        loop {
            let answer = bot.sandbox.slash("gm", table, "/hp who:all change:-1").await.unwrap();
            assert!(!is_refusal(&answer), "{}", answer.text());
            answered.set(answered.get() + 1);
        }
    };
    join_all(TABLES.iter().zip(answered).map(table)).await;
}

/// How many wounds each table holds, once every place that records them agrees.
async fn wounds(bot: &Bot) -> Vec<i64> {
    bot.assert_sound().await;
    let mut wounds = Vec::new();
    for table in TABLES {
        let fight = format!("(SELECT id FROM fights WHERE channel = {})", tussle::sandbox::channel_id(table));
        let logged = bot.number(&format!("SELECT max(id) - 2 FROM actions WHERE fight = {fight}")).await;
        let agreeing = format!(
            "SELECT count(*) FROM (SELECT hp FROM combatants WHERE fight = {fight} UNION ALL
             SELECT record ->> '$.health.hp' FROM library WHERE name = 'Ann {table}') WHERE hp = 9000 - {logged}"
        );
        assert_eq!(bot.number(&agreeing).await, 3, "an action at {table} is half applied");
        wounds.push(logged);
    }
    wounds
}

#[tokio::test]
async fn a_kill_at_any_moment_loses_nothing_that_was_answered() {
    let mut bot = Bot::start().await;
    open_tables(&bot).await;
    let (mut moments, answered) = (ChaCha8Rng::seed_from_u64(1), [const { Cell::new(0) }; 4]);
    for _ in 0..8 {
        let enough = answered[0].get() + moments.random_range(1..6);
        let kill = async {
            eventually("some answers", async || answered[0].get() >= enough).await;
            tokio::time::sleep(Duration::from_micros(moments.random_range(0..10_000))).await;
        };
        tokio::select! { () = load(&bot, &answered) => {}, () = kill => {} }
        bot.restart().await;
        for (stored, answered) in wounds(&bot).await.into_iter().zip(&answered) {
            // The one in hand may have been committed, and not yet answered.
            assert!((0..=1).contains(&(stored - answered.get())), "{stored} stored, {answered:?} answered");
            answered.set(stored);
        }
    }
}

#[tokio::test]
async fn a_backup_under_load_restores() {
    let bot = Bot::start().await;
    open_tables(&bot).await;
    let (restored, answered) = (tempfile::tempdir().unwrap(), [const { Cell::new(0) }; 4]);
    let copy = restored.path().join(DATABASE);
    let backup = async || tussle(bot.dir.path()).arg("backup").arg(&copy).output().await.unwrap();
    let under_load = async {
        eventually("some answers", async || answered.iter().all(|count| count.get() >= 3)).await;
        (answered.clone(), backup().await)
    };
    let (before, output) = tokio::select! { () = load(&bot, &answered) => unreachable!(), done = under_load => done };
    assert!(output.status.success(), "{output:?}");

    let (bytes, again) = (fs::read(&copy).unwrap(), backup().await);
    assert!(!again.status.success() && String::from_utf8_lossy(&again.stderr).contains("exists already"));
    assert!(fs::read(&copy).unwrap() == bytes);

    let bot = Bot::start_in(restored, Duration::from_secs(30)).await;
    let stored = wounds(&bot).await;
    assert!(stored.iter().zip(&before).all(|(stored, answered)| *stored >= answered.get()), "{stored:?} {before:?}");
    bot.play_in("a", "/undo").await;
    assert_eq!(bot.number("SELECT count(*) FROM actions WHERE undone").await, 1);
}

#[tokio::test]
async fn a_backup_of_no_database_makes_no_file() {
    let dir = tempfile::tempdir().unwrap();
    let output = tussle(dir.path()).args(["backup", "copy.db"]).output().await.unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(DATABASE), "{output:?}");
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 0);
}

#[tokio::test]
async fn an_interaction_delivered_twice_is_applied_once() {
    let mut bot = Bot::with_ogre().await;
    bot.sandbox.deliver_next_twice();
    let answer = bot.say("/hp ogre -1").await;
    assert_eq!((answer.messages.len(), bot.hp("Ogre").await), (1, 999));
    // Now only the database remembers it.
    bot.restart().await;
    bot.sandbox.redeliver(&answer).await.unwrap();
    assert_eq!(bot.hp("Ogre").await, 999);
}

#[tokio::test]
async fn simultaneous_commands_and_presses_all_count() {
    let mut bot = Bot::with_ogre().await;
    bot.play("/add name:Troll hp:1000").await;
    let mut cards = Vec::new();
    for _ in 0..5 {
        cards.push(bot.say("/area shape:sphere size:20 damage:10 fire").await.messages.remove(0));
    }
    // Each card is pressed twice, and casts once.
    let aim = async |card: &tussle::sandbox::Message| {
        bot.sandbox.press_button("gm", card, card.buttons().next().unwrap()).await.unwrap()
    };
    let presses = join_all(cards.iter().chain(&cards).map(aim));
    let (presses, _) = tokio::join!(presses, join_all((0..30).map(|_| bot.play("/hp ogre -1"))));
    assert_eq!(presses.iter().filter(|answer| is_refusal(answer)).count(), 5);
    bot.restart().await;
    assert_eq!((bot.hp("Ogre").await, bot.hp("Troll").await), (920, 950));
}

#[cfg(unix)]
#[tokio::test]
async fn sigterm_finishes_the_work_in_hand() {
    let mut bot = Bot::with_ogre().await;
    fs::write(bot.dir.path().join("fight.json"), bot.export().await.to_string()).unwrap();
    bot.play("/hp ogre -1").await;
    let download = bot.sandbox.stall_next("GET", "/attachments/");
    let stop = async {
        eventually("the download", async || download.is_reached()).await;
        let kill = format!("kill -TERM {}", bot.process.id().unwrap());
        assert!(tokio::process::Command::new("sh").args(["-c", &kill]).status().await.unwrap().success());
        eventually("the gateway closes", async || !bot.sandbox.is_connected()).await;
        // Long enough for a bot that did not wait to be gone.
        tokio::time::sleep(Duration::from_millis(400)).await;
        drop(download);
    };
    tokio::join!(bot.play("/fight import fight.json"), stop);
    assert!(bot.process.wait().await.unwrap().success());
    // After a clean stop the one file is the whole database.
    let moved = tempfile::tempdir().unwrap();
    fs::copy(bot.database(), moved.path().join(DATABASE)).unwrap();
    let bot = Bot::start_in(moved, Duration::from_secs(30)).await;
    assert_eq!((bot.hp("Ogre").await, bot.number("SELECT count(*) FROM actions").await), (1000, 3));
}
