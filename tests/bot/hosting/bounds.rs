//! Nothing grows for ever. Rows written behind the bot's back stand in for years of play.

use std::fs;

use tussle::sandbox::{channel_id, guild_id, user_id};

use crate::harness::{Bot, CHANNEL, eventually, serve};

/// Puts `entries` blank creatures on a shelf, each padded to about `bytes`. Owner 0 is the shared shelf.
async fn stock(bot: &Bot, owner: u64, entries: u32, bytes: u32) {
    let guild = guild_id(CHANNEL);
    bot.tamper(&format!(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {entries})
         INSERT INTO library SELECT {guild}, '5e', 'creature', {owner}, 'x' || i, 'x' || i, 0,
         '{{}}' || printf('%{bytes}s', '') FROM n"
    ))
    .await;
}

#[tokio::test]
async fn a_fight_keeps_its_latest_thousand_actions_and_cards() {
    let mut bot = Bot::with_ogre().await;
    let oldest = bot.say("/area shape:sphere size:20 damage:1 targets:ogre").await.messages.remove(0);
    let aim = bot.say("/area shape:sphere size:20 damage:1").await.messages.remove(0);
    bot.tamper(
        "WITH RECURSIVE n(i) AS (SELECT 10 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
         INSERT INTO actions SELECT fight, i, 0, account, reverse FROM n, actions WHERE id = 2;
         UPDATE fights SET ledger = json_object('last_action', 1000, 'last_id', 1000)",
    )
    .await;
    bot.restart().await;
    bot.play(&"/area shape:sphere size:20 damage:1 targets:ogre\n".repeat(12)).await;
    assert_eq!(bot.number("SELECT count(*) FROM actions").await, 1000);
    assert_eq!(bot.number("SELECT min(id) FROM cards").await, 1001);
    for (card, label) in [(&oldest, "Undo"), (&aim, &aim.buttons().next().unwrap().label)] {
        assert!(bot.press("gm", card, label).await.text().contains("too old"));
    }
}

#[tokio::test]
async fn old_fights_and_interactions_are_swept_and_the_file_shrinks() {
    let mut bot = Bot::start().await;
    for (channel, days, end) in [("a", 29, "/fight end"), ("b", 31, "/fight end"), ("c", 364, ""), ("d", 366, "")] {
        bot.play_in(channel, &format!("/fight start\nann: /join name:Ann hp:9\n{end}")).await;
        let (channel, age) = (channel_id(channel), days * 24 * 60 * 60);
        bot.tamper(&format!("UPDATE fights SET touched = touched - {age} WHERE channel = {channel}")).await;
    }
    eventually("a tracker", async || !bot.sandbox.pins("d").is_empty()).await;
    bot.tamper(&format!(
        "INSERT INTO maps SELECT id, 1, '{{}}', zeroblob(5000000) FROM fights WHERE channel = {};
         UPDATE interactions SET at = at - 7200 WHERE id < (SELECT max(id) FROM interactions);
         PRAGMA wal_checkpoint",
        channel_id("b")
    ))
    .await;
    let size = |bot: &Bot| fs::metadata(bot.database()).unwrap().len();
    assert!(size(&bot) > 5_000_000);

    bot.restart().await;
    eventually("the file shrinks", async || size(&bot) < 500_000).await;
    eventually("the tracker goes", async || bot.sandbox.pins("d").is_empty()).await;
    for (channel, kept) in [("a", true), ("b", false), ("c", true), ("d", false)] {
        assert_eq!(bot.say_in(channel, "/fight status").await.text().contains("Ann"), kept, "{channel}");
    }
    for (table, rows) in [("interactions", 1), ("combatants", 2), ("sheets", 2), ("actions", 3), ("library", 1)] {
        assert_eq!(bot.number(&format!("SELECT count(*) FROM {table}")).await, rows, "{table}");
    }
}

#[tokio::test]
async fn a_server_runs_a_thousand_fights_at_most() {
    let bot = Bot::start().await;
    bot.play_in("side", "/fight start").await;
    bot.tamper(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 999)
         INSERT INTO fights (id, guild, channel, scene, ledger) SELECT i, guild, i, scene, ledger FROM n, fights",
    )
    .await;
    bot.refuses("/fight start", "1000 fights").await;
    bot.refuses("/fight status", "There is no fight").await;
    bot.play_in("club/table", "/fight start").await;
    bot.play_in("side", "/fight end").await;
    bot.play("/fight start").await;
}

#[tokio::test]
async fn a_full_library_refuses_a_new_character_and_never_a_wound() {
    let (ann, others) = (user_id("ann"), 1);
    for (owner, entries, bytes, limit) in
        [(ann, 2499, 1, "2500 entries"), (ann, 1, 16 << 20, "16 MB"), (others, 19_999, 1, "20000 entries")]
    {
        let bot = Bot::with_ogre().await;
        bot.play("ann: /join name:Ann hp:30").await;
        stock(&bot, owner, entries, bytes).await;
        bot.refuses("ann: /join name:Another hp:30", limit).await;
        bot.play("/hp ann -7\nann: /cast fireball targets:ogre\nann: /edit who:ann called:Anna\n/fight end").await;
        bot.play("/fight start\nann: /join").await;
        assert_eq!(bot.hp("Anna").await, 23);
        // A hero that the GM hands out plays on, though there may be no room to remember them.
        bot.play("/add name:Squire side:party player:ann hp:9\n/hp squire -1").await;
        assert_eq!(bot.hp("Squire").await, 8);
        assert_eq!(bot.number("SELECT count(*) FROM library").await, i64::from(entries) + 1 + i64::from(entries == 1));
    }
}

#[tokio::test]
async fn an_import_past_the_shared_limit_brings_nothing() {
    let bot = Bot::with_ogre().await;
    let roster = |kind: &str| (0..2000).fold("Name,HP\n".to_owned(), |csv, at| csv + &format!("{kind}{at},5\n"));
    for kind in ["Rat", "Bat"] {
        fs::write(bot.dir.path().join(format!("{kind}.csv")), roster(kind)).unwrap();
    }
    stock(&bot, 0, 6001, 1).await;
    bot.play("/import Rat.csv").await;
    bot.refuses("/import Bat.csv", "10000 entries").await;
    assert_eq!(bot.number("SELECT count(*) FROM library").await, 8001);
    bot.play("/library delete name:Rat7\n/import Bat.csv").await;
    // Full as it is, entries can be replaced, and players have room of their own.
    bot.play("/import Bat.csv\nann: /join name:Ann hp:30\n/add name:Bat7").await;
    assert_eq!(bot.hp("Bat7").await, 5);
    bot.refuses("/spell define name:Zap damage:1d6", "/library delete").await;
}

#[tokio::test]
async fn an_encounter_past_the_shared_megabytes_is_refused() {
    let bot = Bot::with_ogre().await;
    stock(&bot, 0, 16, 4 << 20).await;
    bot.refuses("/library save name:Ambush shared:true", "64 MB").await;
    bot.tamper("DELETE FROM library WHERE key = 'x1'").await;
    bot.play("/library save name:Ambush shared:true").await;
}

#[tokio::test]
async fn a_servers_maps_are_bounded_and_spare_ones_make_way() {
    let bot = Bot::with_ogre().await;
    bot.play_in("side", &format!("/fight start\n{}", "/map attach size:5x5\n".repeat(6))).await;
    assert_eq!(bot.number("SELECT count(*) FROM maps").await, 4);
    bot.tamper("UPDATE maps SET picture = zeroblob(200 << 20) WHERE id = (SELECT max(id) FROM maps)").await;
    bot.refuses("/map attach size:5x5", "200 MB").await;
    bot.play_in("club/table", "/fight start\n/map attach size:5x5").await;
    bot.play_in("side", "/map detach").await;
    bot.play("/map attach size:5x5").await;
    assert_eq!(bot.number("SELECT count(*) FROM maps").await, 2);
    assert!(bot.say_in("side", "/undo").await.text().contains("no longer kept"));
}

#[tokio::test]
async fn maps_that_were_tried_and_undone_do_not_crowd_out_the_one_in_use() {
    let bot = Bot::with_ogre().await;
    bot.play("/map attach size:7x7").await;
    let before = bot.export().await;
    bot.play(&"/map attach size:5x5\n/undo\n".repeat(5)).await;
    bot.play("/map detach\n/undo").await;
    assert_eq!(bot.export().await, before);
}

#[tokio::test]
async fn a_small_host_can_lower_the_limit_on_map_pictures() {
    let mut bot = Bot::with_ogre().await;
    image::GrayImage::new(2000, 1001).save(bot.dir.path().join("cave.png")).unwrap();
    let mut command = serve(&bot.sandbox, bot.dir.path());
    command.env("TUSSLE_MAP_MEGAPIXELS", "2");
    bot.restart_as(command).await;
    bot.refuses("/map attach file:cave.png size:20x10", "the most is 2 megapixels").await;
}
