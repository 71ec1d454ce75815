//! Files on their way to and from Discord: slow, refused or rewritten.

use std::fs;

use tussle::sandbox::Response;

use crate::harness::{Bot, CHANNEL, DEADLINE, eventually};

const ENTRIES: &str = "SELECT count(*) FROM library";

#[tokio::test]
async fn a_slow_upload_misses_no_deadline_and_keeps_its_privacy() {
    let bot = Bot::logging().await;
    bot.sandbox.slow_uploads(DEADLINE);
    for (line, private) in [("/fight picture", false), ("/fight picture private:true", true), ("/fight export", true)] {
        let answer = bot.say(line).await;
        assert_eq!(answer.first_response, Some(Response::DeferredMessage), "{line}");
        assert!(matches!(&answer.messages[..], [it] if it.files.len() == 1 && it.ephemeral() == private), "{line}");
    }
    let status = bot.say("/fight status").await;
    let picture = bot.press("ann", status.card().unwrap(), "Picture").await;
    assert!(picture.ephemeral() && picture.messages[0].files.len() == 1, "{picture:?}");
}

#[tokio::test]
async fn a_card_whose_file_is_refused_goes_without_it_and_says_so() {
    let bot = Bot::logging().await;
    bot.sandbox.fail_uploads(true);
    let answer = bot.say("/fight picture").await;
    assert!(answer.text().contains("Ogre") && answer.text().contains("didn't take this card's file"), "{answer:?}");
}

#[tokio::test]
async fn an_entry_is_deleted_only_once_its_copy_has_arrived() {
    let mut bot = Bot::logging().await;
    bot.play("ann: /join name:Mira hp:30\n/fight end").await;
    bot.sandbox.fail_uploads(true);
    bot.refuses("ann: /library delete Mira", "nothing changed").await;
    bot.sandbox.fail_uploads(false);

    let upload = bot.sandbox.stall_next("PATCH", "/webhooks/");
    tokio::select! {
        _ = bot.sandbox.slash("ann", CHANNEL, "/library delete Mira") => panic!("it did not wait for the upload"),
        () = eventually("the upload", async || upload.is_reached()) => {}
    }
    bot.restart().await;
    assert_eq!(bot.number(ENTRIES).await, 1);

    let deleted = bot.say("ann: /library delete Mira").await;
    assert!(deleted.ephemeral() && deleted.text().contains("is deleted"), "{deleted:?}");
    assert_eq!(bot.number(ENTRIES).await, 0);
    let [copy] = &deleted.messages[0].files[..] else { panic!("{deleted:?}") };
    fs::write(bot.dir.path().join("copy.json"), &copy.bytes).unwrap();
    bot.play("ann: /import copy.json").await;
    assert_eq!(bot.number(ENTRIES).await, 1);
}

#[tokio::test]
async fn a_rewritten_attachment_is_read_up_to_the_limit() {
    let bot = Bot::logging().await;
    fs::write(bot.dir.path().join("map.txt"), "....\n....\n....\n").unwrap();
    for rewritten in ["...\n...\n", ".....\n.....\n.....\n.....\n"] {
        bot.sandbox.rewrite_next_attachment(rewritten.into());
        bot.play("/map attach map.txt").await;
    }
    bot.play("/move who:ogre to:D3").await;
    bot.sandbox.rewrite_next_attachment(vec![b' '; 11 << 20]);
    bot.refuses("/fight import map.txt", "limit of 10 MB").await;
}

#[tokio::test]
async fn a_long_report_comes_as_a_file_and_holds_no_import_back() {
    let bot = Bot::logging().await;
    let rows: Vec<String> = (1..=20).map(|number| format!("Rat {number},monster,lots,12")).collect();
    fs::write(bot.dir.path().join("rats.csv"), format!("Name,Kind,HP,AC\n{}", rows.join("\n"))).unwrap();
    bot.sandbox.fail_uploads(true);
    bot.say("/import file:rats.csv").await;
    assert_eq!(bot.number(ENTRIES).await, 20);

    bot.sandbox.fail_uploads(false);
    let answer = bot.say("/import file:rats.csv").await;
    assert!(answer.text().contains("20 to check"), "{}", answer.text());
    assert_eq!(String::from_utf8_lossy(&answer.messages[0].files[0].bytes).lines().count(), 20);
}
