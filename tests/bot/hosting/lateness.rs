//! Interactions that arrive late or wait long: applied only while their user still waits, and answered as usual.

use std::time::Duration;

use sqlx::Connection;
use tussle::sandbox::{Error, Message, Response};

use crate::harness::{Bot, CHANNEL, DEADLINE, PATIENCE, connect, eventually, is_refusal};

const EXPIRED: Duration = DEADLINE.saturating_add(Duration::from_secs(1));

async fn aim_card(bot: &Bot) -> (Message, String) {
    let card = bot.say("/area shape:sphere size:20 damage:7 fire").await.messages.remove(0);
    let label = card.buttons().next().unwrap().label.clone();
    (card, label)
}

#[tokio::test]
async fn an_expired_interaction_changes_and_shows_nothing() {
    let bot = Bot::logging().await;
    bot.play("ann: /join name:Mira hp:30").await;
    let (card, aim) = aim_card(&bot).await;
    let before = bot.export().await;
    for (user, line) in [
        ("gm", "/hp ogre -7 fire"),
        ("gm", "/roll 777"),
        ("ann", "/library delete Mira"),
        ("ann", "/erase me confirm:true"),
        ("admin", "/erase server confirm:true"),
    ] {
        bot.sandbox.delay_next(EXPIRED);
        assert_eq!(bot.sandbox.slash(user, CHANNEL, line).await.unwrap_err(), Error::Unanswered, "{line}");
    }
    bot.sandbox.delay_next(EXPIRED);
    assert_eq!(bot.sandbox.press("gm", &card, &aim).await.unwrap_err(), Error::Unanswered);
    assert_eq!((bot.export().await, bot.number("SELECT count(*) FROM library").await), (before, 1));
    assert!(!bot.shows("7 damage") && !bot.shows("777") && bot.log().contains("expired"));
}

#[tokio::test]
async fn one_that_expires_in_a_queue_is_not_applied() {
    let bot = Bot::logging().await;
    bot.play("ann: /join name:Mira hp:30").await;
    // A deletion keeps its channel waiting until the copy is sent.
    let upload = bot.sandbox.stall_next("PATCH", "/webhooks/");
    let queued = async {
        eventually("the upload", async || upload.is_reached()).await;
        bot.sandbox.delay_next(PATIENCE - Duration::from_secs(1));
        bot.sandbox.fail_next("POST", "/callback", 404, 10062);
        assert_eq!(bot.sandbox.slash("gm", CHANNEL, "/hp ogre -7").await.unwrap_err(), Error::Unanswered);
        drop(upload);
    };
    tokio::join!(bot.play("ann: /library delete Mira"), queued);
    assert_eq!(bot.hp("Ogre").await, 1000);
}

#[tokio::test]
async fn a_late_one_is_answered_with_its_own_privacy() {
    let bot = Bot::logging().await;
    bot.play("/add name:Lurker hp:50 hidden:true").await;
    for (line, text, private) in [
        ("/hp ogre -7", "7 damage", false),
        ("/hp lurker -9", "9 damage", true),
        ("ann: /fight end", "Only the GM", true),
    ] {
        bot.sandbox.delay_next(PATIENCE);
        let answer = bot.say(line).await;
        let card = answer.messages.last().unwrap();
        assert!(card.text().contains(text) && card.ephemeral() == private, "{answer:?}");
    }
    assert_eq!((bot.hp("Ogre").await, bot.hp("Lurker").await), (993, 41));
    assert!(!bot.shows("Lurker"));
}

#[tokio::test]
async fn a_late_one_still_pings_and_opens_forms() {
    let bot = Bot::logging().await;
    bot.play("ann: /join name:Mira hp:30\n/initiative who:ogre value:20\n/initiative who:mira value:1\n/initiative")
        .await;
    bot.sandbox.delay_next(PATIENCE);
    let turn = bot.say("/next").await;
    assert!(turn.messages.iter().any(|it| it.pings == ["ann"]), "{turn:?}");
    bot.sandbox.delay_next(PATIENCE);
    assert!(bot.say("/group set").await.modal.is_some());
}

#[tokio::test]
async fn a_failure_after_a_public_deferral_is_private() {
    let bot = Bot::logging().await;
    let mut other = connect(&bot.database()).await;
    let _lock = other.begin_with("BEGIN IMMEDIATE").await.unwrap();
    bot.sandbox.delay_next(PATIENCE);
    let answer = bot.say("/hp ogre -7").await;
    assert!(is_refusal(&answer) && answer.ephemeral(), "{answer:?}");
}

#[tokio::test]
async fn a_late_press_updates_its_own_card() {
    let bot = Bot::logging().await;
    let (card, aim) = aim_card(&bot).await;
    bot.sandbox.delay_next(PATIENCE);
    let refused = bot.press("ann", &card, &aim).await;
    assert!(is_refusal(&refused) && refused.ephemeral(), "{refused:?}");
    assert_eq!(bot.sandbox.message(card.id).unwrap().text(), card.text());

    bot.sandbox.delay_next(PATIENCE);
    assert_eq!(bot.press("gm", &card, &aim).await.first_response, Some(Response::DeferredUpdate));
    let now = bot.sandbox.message(card.id).unwrap();
    assert!(now.text().contains("7 fire") && now.buttons().all(|button| button.label != aim), "{now:?}");
    assert_eq!(bot.hp("Ogre").await, 993);
}

#[tokio::test]
async fn a_failed_edit_is_logged_and_its_card_is_sent_anew() {
    let bot = Bot::logging().await;
    let (card, aim) = aim_card(&bot).await;
    bot.sandbox.delay_next(PATIENCE);
    bot.sandbox.fail_next("PATCH", "/webhooks/", 404, 10008);
    let answer = bot.press("gm", &card, &aim).await;
    assert!(answer.messages[0].id != card.id && !answer.ephemeral() && answer.text().contains("7 fire"), "{answer:?}");
    assert!(bot.log().contains("did not take a message"));
}

#[tokio::test]
async fn a_private_card_never_fills_a_public_placeholder() {
    let bot = Bot::logging().await;
    let mut other = connect(&bot.database()).await;
    let _lock = other.begin_with("BEGIN IMMEDIATE").await.unwrap();
    bot.sandbox.delay_next(PATIENCE);
    bot.sandbox.fail_next("DELETE", "/webhooks/", 403, 0);
    bot.sandbox.slash("gm", CHANNEL, "/hp ogre -7").await.ok();
    assert!(!bot.shows("nothing changed") && bot.sandbox.violations().is_empty());
}
