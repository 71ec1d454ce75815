//! `/erase` leaves nothing behind, in memory or in the file, and touches nothing else.

use std::fs;

use tussle::sandbox::user_id;

use crate::harness::{Bot, CHANNEL, eventually};

const ELSEWHERE: &str = "club/table";

fn files_hold(bot: &Bot, text: &str) -> bool {
    let files = fs::read_dir(bot.dir.path()).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap());
    files.into_iter().any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
}

#[tokio::test]
async fn a_manager_erases_the_server() {
    let bot = Bot::start().await;
    for channel in [CHANNEL, "side"] {
        bot.play_in(channel, "/fight start\nann: /join name:Quillon hp:30\n/hp quillon -1").await;
    }
    bot.play_in(ELSEWHERE, "/fight start\nann: /join name:Ann hp:30").await;
    eventually("a tracker", async || !bot.sandbox.pins("side").is_empty()).await;
    bot.refuses("/erase server confirm:true", "Manage Server").await;
    bot.refuses("admin: /erase server confirm:false", "Nothing was erased").await;
    assert!(files_hold(&bot, "Quillon") && bot.hp("Quillon").await == 29);

    assert!(bot.say("admin: /erase server confirm:true").await.text().contains("2 fights"));
    assert!(!files_hold(&bot, "Quillon"));
    bot.refuses("/fight status", "There is no fight").await;
    eventually("the tracker goes", async || bot.sandbox.pins("side").is_empty()).await;
    bot.play("/fight start").await;
    assert!(bot.say("ann: /join").await.modal.is_some());
    assert!(bot.say_in(ELSEWHERE, "/fight status").await.text().contains("Ann"));
    assert_eq!(bot.number("SELECT count(*) FROM library").await, 1);
}

#[tokio::test]
async fn a_player_erases_their_own() {
    let mut bot = Bot::with_ogre().await;
    bot.play(
        "ann: /join name:Quillon hp:30
         bob: /join name:Bob hp:30
         /initiative who:quillon value:40
         /initiative
         ann: /cast fireball targets:ogre
         ann: /cast bless targets:party
         /hp bob -1",
    )
    .await;
    // In one fight she is only the GM, and in another only in the log.
    bot.play_in("hers", "ann: /fight start").await;
    bot.play_in("left", "/fight start\nann: /join\n/remove quillon").await;
    let (id, wounded) = (user_id("ann").to_string(), bot.hp("Ogre").await);
    eventually("a tracker", async || !bot.sandbox.pins(CHANNEL).is_empty()).await;
    bot.refuses("ann: /erase me confirm:false", "Nothing was erased").await;
    assert!(files_hold(&bot, "Quillon") && files_hold(&bot, &id));

    let answer = bot.say("ann: /erase me confirm:true").await;
    assert!(answer.ephemeral() && answer.text().contains("3 fights"), "{}", answer.text());
    assert!(!files_hold(&bot, "Quillon") && !files_hold(&bot, &id));
    eventually("the tracker forgets her", async || !bot.sandbox.pins(CHANNEL)[0].text().contains("Quillon")).await;
    bot.refuses("/undo", "nothing to undo").await;
    bot.play("/next").await;
    bot.play_in("hers", "admin: /fight end").await;
    assert_eq!((bot.hp("Ogre").await, bot.hp("Bob").await), (wounded, 29));

    // A repeat must not erase what she has made since.
    bot.play("ann: /join name:Anew hp:5").await;
    bot.restart().await;
    bot.sandbox.redeliver(&answer).await.unwrap();
    assert_eq!((bot.hp("Anew").await, bot.number("SELECT count(*) FROM library").await), (5, 2));
}
