//! Files and pictures queue for memory, and every one of them gets through.

use std::fs;

use futures_util::future::join_all;

use crate::harness::{Bot, is_refusal};

#[tokio::test]
async fn more_files_and_pictures_at_once_than_the_budget_holds_are_all_answered() {
    let bot = Bot::with_ogre().await;
    image::GrayImage::new(40, 30).save(bot.dir.path().join("cave.png")).unwrap();
    bot.play("/map attach file:cave.png size:4x3").await;
    let mut padded = bot.export().await.to_string().into_bytes();
    padded.resize(2 << 20, b' ');
    fs::write(bot.dir.path().join("fight.json"), padded).unwrap();

    let lines = [
        "/fight import file:fight.json",
        "/map show whole:True",
        "/fight export",
        "/map attach file:cave.png size:4x3",
    ];
    for answer in join_all(lines.repeat(2).into_iter().map(|line| bot.say(line))).await {
        assert!(!is_refusal(&answer), "{}", answer.text());
        assert!(answer.messages.iter().any(|message| !message.files.is_empty()), "{}", answer.text());
    }
}

#[tokio::test]
async fn a_fight_file_that_would_swell_in_memory_is_refused_unread() {
    let bot = Bot::with_ogre().await;
    let mut file = bot.export().await;
    file["combatants"] = vec![serde_json::json!({"name": "a"}); 250_001].into();
    fs::write(bot.dir.path().join("horde.json"), file.to_string()).unwrap();
    bot.refuses("/fight import file:horde.json", "far more than any fight").await;
}
