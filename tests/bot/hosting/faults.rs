//! When Discord or the disk misbehaves the bot stays up, and the state is either unchanged, or changed and visible.

use std::fs;

use futures_util::future::join_all;
use sqlx::Connection;
use tussle::sandbox::{Answer, Error};

use crate::harness::{Bot, CHANNEL, connect, eventually, is_refusal, serve};

/// Whether the table can read of a wound of 7, which the tracker never spells out.
fn wound_is_shown(bot: &Bot) -> bool {
    bot.shows("7 damage")
}

#[tokio::test]
async fn a_command_sent_while_the_gateway_is_down_is_answered_once() {
    let bot = Bot::with_ogre().await;
    for _ in 0..2 {
        bot.sandbox.drop_gateway();
        bot.play("/hp ogre -1").await;
    }
    assert_eq!((bot.hp("Ogre").await, bot.sandbox.identifies()), (998, 1));
}

#[tokio::test]
async fn an_answer_that_meets_a_passing_error_is_sent_again() {
    let bot = Bot::with_ogre().await;
    for status in [429, 500, 502] {
        bot.sandbox.fail_next("POST", "/callback", status, 0);
        assert!(bot.say("/hp ogre -7 fire").await.text().contains("7 damage"));
    }
    assert_eq!((bot.sandbox.faults_left(), bot.hp("Ogre").await), (0, 979));
}

#[tokio::test]
async fn an_answer_that_is_lost_is_posted_in_the_channel() {
    for faults in [&[(403, 50013)][..], &[(404, 10062)], &[(503, 0), (503, 0)]] {
        let bot = Bot::with_ogre().await;
        faults.iter().for_each(|(status, code)| bot.sandbox.fail_next("POST", "/callback", *status, *code));
        assert_eq!(bot.sandbox.slash("gm", CHANNEL, "/hp ogre -7 fire").await.unwrap_err(), Error::Unanswered);
        assert!(wound_is_shown(&bot), "{faults:?}");
        assert_eq!(bot.hp("Ogre").await, 993);
    }
}

#[tokio::test]
async fn a_secret_answer_that_is_lost_is_only_in_the_gms_log() {
    let bot = Bot::with_ogre().await;
    bot.play("/add name:Lurker hp:50 hidden:true").await;
    bot.sandbox.fail_next("POST", "/callback", 404, 10062);
    assert_eq!(bot.sandbox.slash("gm", CHANNEL, "/hp lurker -7 fire").await.unwrap_err(), Error::Unanswered);
    assert!(!wound_is_shown(&bot));
    assert!(bot.say("/fight log").await.text().contains("7 damage"));
    assert!(!bot.say("ann: /fight log").await.text().contains("Lurker"));
}

#[tokio::test]
async fn a_press_on_a_deleted_card_still_shows_its_result() {
    let bot = Bot::with_ogre().await;
    let card = bot.say("/area shape:sphere size:20 damage:7 fire").await.messages.remove(0);
    bot.sandbox.delete_message(card.id);
    bot.sandbox.fail_next("POST", "/callback", 404, 10008);
    assert!(!wound_is_shown(&bot));
    bot.sandbox.press_button("gm", &card, card.buttons().next().unwrap()).await.unwrap_err();
    assert!(wound_is_shown(&bot));
    assert_eq!(bot.hp("Ogre").await, 993);
}

#[tokio::test]
async fn an_expired_attachment_changes_nothing() {
    let bot = Bot::with_ogre().await;
    fs::write(bot.dir.path().join("fight.json"), bot.export().await.to_string()).unwrap();
    bot.play("/hp ogre -1").await;
    bot.sandbox.expire_next_attachment();
    bot.refuses("/fight import fight.json", "Attach it again").await;
    assert_eq!(bot.hp("Ogre").await, 999);
}

/// Runs a command whose download lasts until the bot has deferred.
async fn slowly(bot: &Bot, line: &str) -> Answer {
    let download = bot.sandbox.stall_next("GET", "/attachments/");
    let placeholder = || bot.sandbox.messages(CHANNEL).into_iter().find(|it| it.text().is_empty());
    let watch = async {
        eventually("a deferral", async || placeholder().is_some()).await;
        assert!(placeholder().unwrap().ephemeral());
        drop(download);
    };
    tokio::join!(bot.say(line), watch).0
}

#[tokio::test]
async fn slow_work_is_acknowledged_and_keeps_its_privacy() {
    let mut bot = Bot::with_ogre().await;
    let mut hurried = serve(&bot.sandbox, bot.dir.path());
    hurried.env_remove("TUSSLE_PATIENCE");
    bot.restart_as(hurried).await;
    fs::write(bot.dir.path().join("fight.json"), bot.export().await.to_string()).unwrap();
    let public = slowly(&bot, "/fight import fight.json").await;
    assert!(public.messages.iter().any(|it| !it.ephemeral() && it.text().contains("Ogre")), "{public:?}");
    let private = slowly(&bot, "ann: /fight import fight.json").await;
    assert!(private.ephemeral() && private.text().contains("Only the GM"), "{private:?}");
}

#[tokio::test]
async fn a_locked_database_changes_nothing() {
    let bot = Bot::with_ogre().await;
    let mut other = connect(&bot.database()).await;
    let lock = other.begin_with("BEGIN IMMEDIATE").await.unwrap();
    let starts = join_all(["a", "b", "c"].map(|channel| bot.say_in(channel, "/fight start")));
    let (starts, ()) = tokio::join!(starts, bot.refuses("/hp ogre -1", "nothing changed"));
    assert!(starts.iter().all(|answer| is_refusal(answer) && answer.ephemeral()));
    assert_eq!(bot.hp("Ogre").await, 1000);
    lock.rollback().await.unwrap();
    bot.play("/hp ogre -1").await;
    assert_eq!((bot.hp("Ogre").await, bot.number("SELECT count(*) FROM fights").await), (999, 1));
}

/// A limit on the size of its files stands in for the disk, since filling a real one needs a mount.
#[cfg(unix)]
#[tokio::test]
async fn a_full_disk_changes_nothing() {
    let mut bot = Bot::with_ogre().await;
    let plain = serve(&bot.sandbox, bot.dir.path());
    let mut cramped = tokio::process::Command::new("/bin/sh");
    cramped.args(["-c", r#"trap "" XFSZ; ulimit -f 1000; exec "$0" serve"#]).arg(plain.as_std().get_program());
    cramped.env_clear().envs(plain.as_std().get_envs().filter_map(|(name, value)| Some((name, value?))));
    // Its log is on that disk too.
    let log = fs::File::options().create(true).append(true).open(bot.dir.path().join("log")).unwrap();
    log.set_len(2 << 20).unwrap();
    cramped.current_dir(bot.dir.path()).stderr(log).kill_on_drop(true);
    bot.restart_as(cramped).await;

    let mut hp = 1000;
    while !is_refusal(&bot.say("/hp ogre -1").await) {
        hp -= 1;
        assert!(hp > 500, "the disk never filled");
    }
    bot.refuses("/hp ogre -1", "nothing changed").await;
    assert_eq!(bot.hp("Ogre").await, hp);
    bot.restart().await;
    bot.assert_sound().await;
    bot.play("/hp ogre -1").await;
    assert_eq!(bot.hp("Ogre").await, hp - 1);
}

/// A counter that no play could run up overflows, which panics in a debug build.
#[cfg(debug_assertions)]
#[tokio::test]
async fn a_panic_is_answered_and_changes_nothing() {
    let mut bot = Bot::with_ogre().await;
    let card = bot.say("/area shape:sphere size:20 damage:7 fire").await.messages.remove(0);
    bot.tamper("UPDATE fights SET ledger = json_set(ledger, '$.last_action', 4294967295)").await;
    let mut quiet = serve(&bot.sandbox, bot.dir.path());
    quiet.stderr(std::process::Stdio::null());
    bot.restart_as(quiet).await;
    bot.refuses("/hp ogre -1", "Something went wrong").await;
    let pressed = bot.press("gm", &card, &card.buttons().next().unwrap().label).await;
    assert!(pressed.ephemeral() && pressed.text().contains("Something went wrong"), "{pressed:?}");
    assert_eq!(bot.hp("Ogre").await, 1000);
}
