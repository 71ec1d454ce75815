//! A bot that lacks permissions still answers, and says what it lacks.

use tussle::sandbox::Permission::{self, *};

use crate::harness::{Bot, CHANNEL, eventually};

#[tokio::test]
async fn the_start_of_a_fight_names_what_is_missing() {
    let bot = Bot::start().await;
    let cases: [(&str, &[Permission], Option<&str>); 7] = [
        ("open", &[], None),
        ("quiet", &[SendMessages], Some("Send Messages here, so there is no live tracker")),
        ("private", &[ViewChannel, EmbedLinks], Some("View Channel, Embed Links here, so there is no live tracker")),
        ("plain", &[AttachFiles], Some("Attach Files here, so a result")),
        ("flat", &[SendMessagesInThreads], None),
        ("a>thread", &[SendMessagesInThreads], Some("Send Messages in Threads here")),
        ("b>thread", &[SendMessages], None),
    ];
    for (channel, denied, expected) in cases {
        denied.iter().for_each(|permission| bot.sandbox.deny(channel, *permission));
        let start = bot.say_in(channel, "/fight start").await.text();
        match (start.split_once("The bot lacks "), expected) {
            (Some((_, warning)), Some(expected)) => assert!(warning.starts_with(expected), "{start}"),
            (warning, expected) => assert!(warning.is_none() && expected.is_none(), "{start}"),
        }
        let added = bot.say_in(channel, "/add name:Ogre").await.text();
        assert!(added.contains("Ogre") && !added.contains("lacks"), "{added}");
    }
}

#[tokio::test]
async fn the_invite_asks_for_every_permission() {
    let all = [ViewChannel, SendMessages, SendMessagesInThreads, EmbedLinks, AttachFiles, PinMessages];
    let bits: u64 = all.map(|permission| permission as u64).iter().sum();
    let log = Bot::logging().await.log();
    assert!(log.contains(&format!("scope=bot+applications.commands&permissions={bits}\n")), "{log}");
}

#[tokio::test]
async fn a_lost_picture_is_posted_as_words_without_attach_files() {
    let bot = Bot::logging().await;
    bot.sandbox.deny(CHANNEL, AttachFiles);
    bot.sandbox.fail_next("POST", "/callback", 404, 10062);
    bot.sandbox.slash("gm", CHANNEL, "/map attach size:5x5").await.unwrap_err();
    assert!(bot.shows("didn't take this card's file"));
}

#[tokio::test]
async fn a_pin_that_is_refused_is_logged_and_the_table_is_told() {
    let bot = Bot::logging().await;
    bot.sandbox.deny("side", PinMessages);
    bot.play_in("side", "/fight start\n/add name:Ogre").await;
    eventually("a warning", async || bot.log().contains("can't be pinned")).await;
    let is_told = async || bot.sandbox.messages("side").iter().any(|it| it.text().contains("lacks Pin Messages"));
    eventually("the notice", is_told).await;
}
