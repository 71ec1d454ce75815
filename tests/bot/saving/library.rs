//! An encounter is its saver's, and whatever an export gives, an import takes back.

use std::fs;

use tussle::sandbox::{guild_id, user_id};

use crate::harness::{Bot, CHANNEL};

const ELSEWHERE: &str = "club/table";

async fn offered(bot: &Bot, user: &str, channel: &str, line: &str) -> Vec<String> {
    let answer = bot.checked(line, bot.sandbox.autocomplete(user, channel, line).await);
    answer.choices.iter().map(|choice| choice.name.clone()).collect()
}

/// Exports as `user`, and imports every file in another server. Returns the files.
async fn carry_over(bot: &Bot, user: &str, format: &str) -> Vec<Vec<u8>> {
    let answer = bot.say(&format!("{user}: /library export format:{format}")).await;
    let files: Vec<_> = answer.messages.into_iter().flat_map(|message| message.files).collect();
    for file in &files {
        fs::write(bot.dir.path().join(&file.name), &file.bytes).unwrap();
        bot.play_in(ELSEWHERE, &format!("{user}: /import file:{}", file.name)).await;
    }
    files.into_iter().map(|file| file.bytes.to_vec()).collect()
}

async fn stock(bot: &Bot, owner: u64, entries: u32, record: &str) {
    let guild = guild_id(CHANNEL);
    bot.tamper(&format!(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {entries})
         INSERT INTO library SELECT {guild}, '5e', 'creature', {owner}, 'x' || i, 'x' || i, 0, {record} FROM n"
    ))
    .await;
}

async fn arrived(bot: &Bot, owner: u64) -> i64 {
    bot.number(&format!("SELECT count(*) FROM library WHERE guild = {} AND owner = {owner}", guild_id(ELSEWHERE))).await
}

#[tokio::test]
async fn an_encounter_is_its_savers_alone_until_it_is_shared() {
    let bot = Bot::with_ogre().await;
    bot.play("/library save name:Traitor").await;
    for setup in ["", "bob: /fight start"] {
        bot.play_in("side", setup).await;
        for command in ["start", "show", "delete"] {
            assert_eq!(offered(&bot, "bob", "side", &format!("/library {command} name:")).await, [""; 0]);
            let answer = bot.say_in("side", &format!("bob: /library {command} name:Traitor")).await;
            assert!(crate::harness::is_refusal(&answer), "{command}");
        }
        assert!(!bot.say_in("side", "bob: /library list").await.text().contains("Traitor"));
        assert!(bot.say_in("side", "bob: /library export").await.text().contains("nothing of yours"));
    }
    bot.play_in("side", "bob: /add wolf\nbob: /library save name:Traitor").await;
    assert!(bot.say_in("third", "/library show name:Traitor").await.text().contains("Ogre"));
    assert_eq!(offered(&bot, "admin", "third", "/library start name:").await, ["Traitor", "Traitor 2"]);

    bot.play("/library save name:Den\n/library save name:Den shared:true").await;
    assert_eq!(offered(&bot, "gm", CHANNEL, "/library start name:").await, ["Traitor", "Den"]);
    assert!(bot.say_in("side", "bob: /library start name:Den").await.text().contains("Ogre"));
    bot.play("bob: /erase me confirm:true").await;
    assert_eq!(bot.number("SELECT count(*) FROM library").await, 2);
}

#[tokio::test]
async fn an_export_returns_with_its_wounds_and_encounters_each_on_its_own_shelf() {
    let bot = Bot::with_ogre().await;
    fs::write(bot.dir.path().join("foes.csv"), "Name,Kind,HP,HP dice\nMira,monster,9,2d8\n").unwrap();
    bot.play(
        "/library save name:Mine\n/library save name:Ours shared:true\n/import foes.csv\n/spell define name:Zap damage:1d6
         /join name:Mira hp:44 stats:slots 2\n/cast spell:bless targets:mira caster:mira\n/hp mira -4",
    )
    .await;
    bot.play_in(ELSEWHERE, "/fight start").await;
    let files = carry_over(&bot, "gm", "json").await;
    assert_eq!(bot.say_in(ELSEWHERE, "/library export").await.messages[0].files[0].bytes, files[0]);
    assert_eq!((arrived(&bot, 0).await, arrived(&bot, user_id("gm")).await), (3, 2));
    let joined = bot.say_in(ELSEWHERE, "/join").await.text();
    assert!(joined.contains("now at 40 HP") && joined.contains("1 level 1 slot left"), "{joined}");
}

#[tokio::test]
async fn an_import_hands_back_the_character_that_it_updates() {
    let bot = Bot::with_ogre().await;
    fs::write(bot.dir.path().join("mira.csv"), "Name,HP\nMira,5\n").unwrap();
    bot.play("ann: /join name:Mira hp:44").await;
    let answer = bot.say("ann: /import mira.csv").await;
    assert_eq!(bot.hp("Mira").await, 5);
    fs::write(bot.dir.path().join("old.json"), &answer.messages[0].files[0].bytes).unwrap();
    bot.play("ann: /import old.json").await;
    assert_eq!(bot.hp("Mira").await, 44);
}

#[tokio::test]
async fn more_entries_than_a_spreadsheet_may_hold_return() {
    for (format, files) in [("json", 1), ("csv", 2)] {
        let bot = Bot::with_ogre().await;
        bot.play_in(ELSEWHERE, "/fight start").await;
        stock(&bot, 0, 2001, "'{}'").await;
        stock(&bot, user_id("gm"), 2, "'{}'").await;
        stock(&bot, user_id("ann"), 21, "'{}'").await;
        assert_eq!(carry_over(&bot, "gm", format).await.len(), files);
        carry_over(&bot, "ann", format).await;
        let counts = [arrived(&bot, 0).await, arrived(&bot, user_id("gm")).await, arrived(&bot, user_id("ann")).await];
        assert_eq!(counts, [2001, 2, 21], "{format}");
    }
}
