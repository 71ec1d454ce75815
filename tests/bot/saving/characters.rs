//! No name, undo or second channel costs a player their saved character.

use crate::harness::Bot;

/// Ann has saved Mira, and a new fight is waiting.
async fn with_saved_mira() -> Bot {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Mira hp:44 ac:15\n/fight end\n/fight start").await;
    bot
}

/// One of Ann's characters as it joins a fight of its own: hit points, maximum and AC.
async fn saved(bot: &Bot, name: &str) -> [i64; 3] {
    bot.play_in("check", &format!("/fight start\nann: /join name:{name}")).await;
    let export = bot.say_in("check", "/fight export").await;
    bot.play_in("check", "/fight end").await;
    let export: serde_json::Value = serde_json::from_slice(&export.messages[0].files[0].bytes).unwrap();
    ["hp", "max_hp", "ac"].map(|key| export["combatants"][0][key].as_i64().unwrap_or(0))
}

#[tokio::test]
async fn the_gm_brings_a_saved_character_by_name() {
    let bot = with_saved_mira().await;
    bot.play("/add name:mira player:ann\n/hp mira -4").await;
    assert_eq!(saved(&bot, "Mira").await, [40, 44, 15]);
    bot.refuses("/add name:Mira player:ann", "already in this fight").await;

    bot.play("/remove mira\n/add name:Mira player:ann hp:5\n/edit who:mira ac:3\n/remove mira").await;
    bot.refuses("/add name:ogre called:Mira player:ann", "saved character called Mira").await;
    bot.play("/add name:ogre called:Mira side:party").await;
    bot.refuses("/edit who:mira player:ann", "saved character called Mira").await;
    bot.play("/remove mira\n/add name:Mira side:party\n/edit who:mira player:ann").await;
    assert_eq!(bot.hp("Mira").await, 40);
    assert_eq!(saved(&bot, "Mira").await, [40, 44, 15]);
}

#[tokio::test]
async fn a_rename_and_its_undo_replace_nobody() {
    let bot = with_saved_mira().await;
    bot.play("ann: /join name:Tam hp:9").await;
    bot.refuses("ann: /edit who:tam called:mira", "another saved character").await;
    bot.play("ann: /edit who:tam called:Tom").await;
    bot.play_in("side", "/fight start\nann: /join name:Tam hp:70").await;
    bot.play("/undo\n/hp tam -2").await;
    assert_eq!(
        [saved(&bot, "Tam").await, saved(&bot, "Tom").await, saved(&bot, "Mira").await],
        [[70, 70, 0], [7, 9, 0], [44, 44, 15]]
    );
}

#[tokio::test]
async fn a_name_that_is_only_alike_is_asked_about() {
    let bot = with_saved_mira().await;
    bot.play("ann: /join name:Tam Lin hp:9\nann: /join name:Goblin hp:70\n/remove party").await;
    bot.refuses("ann: /join name:Mirra", "your saved Mira").await;
    bot.refuses("ann: /join name:Tam ac:1", "your saved Tam Lin").await;
    bot.play("ann: /join name:goblins\nann: /summon name:wolf called:Mira").await;
    bot.refuses("ann: /join name:Mira", "already in this fight").await;
    assert_eq!([saved(&bot, "Goblin").await, saved(&bot, "Mira").await], [[70, 70, 0], [44, 44, 15]]);
}

#[tokio::test]
async fn undoing_a_join_restores_the_numbers_that_it_changed() {
    let bot = with_saved_mira().await;
    assert!(bot.say("ann: /join name:Mira hp:5").await.text().contains("44/44 → 5/5"));
    bot.play("/undo").await;
    assert_eq!(saved(&bot, "Mira").await, [44, 44, 15]);
    bot.play("/redo").await;
    assert_eq!(saved(&bot, "Mira").await, [5, 5, 15]);
}

#[tokio::test]
async fn an_older_copy_changes_only_what_is_changed_in_it() {
    let bot = with_saved_mira().await;
    bot.play("ann: /join").await;
    std::fs::write(bot.dir.path().join("old.json"), bot.export().await.to_string()).unwrap();
    bot.play_in("side", "/fight start\nann: /join hp:60\nann: /edit who:me called:Mara").await;
    bot.play("ann: /edit who:me ac:18\n/remove mira\n/undo\n/fight import old.json").await;
    assert_eq!(saved(&bot, "Mara").await, [60, 60, 18]);
    bot.play("/hp mira -4").await;
    assert_eq!(saved(&bot, "Mara").await, [40, 60, 18]);
    assert_eq!(bot.number("SELECT count(*) FROM library").await, 1);
}

#[tokio::test]
async fn a_deleted_character_is_not_written_over_its_successor() {
    let bot = with_saved_mira().await;
    bot.play("ann: /join\nann: /library delete name:Mira\nann: /edit who:me ac:1").await;
    assert_eq!(bot.number("SELECT count(*) FROM library").await, 0);
    bot.play_in("side", "/fight start\nann: /join name:Mira hp:70").await;
    bot.play("ann: /edit who:me hp:2\n/hp mira -1").await;
    assert_eq!(saved(&bot, "Mira").await, [70, 70, 0]);
}

#[tokio::test]
async fn a_lent_character_comes_back_with_her_wounds() {
    let bot = with_saved_mira().await;
    bot.play("ann: /join\n/edit who:mira player:bob\n/hp mira -4\n/edit who:mira player:ann").await;
    assert_eq!(saved(&bot, "Mira").await, [40, 44, 15]);
}

#[tokio::test]
async fn heroes_that_were_linked_by_name_stay_linked() {
    let mut bot = with_saved_mira().await;
    bot.play("ann: /join\nann: /edit who:me called:Mara\n/hp mara -4").await;
    bot.tamper(
        "DROP TABLE revisions; DROP INDEX characters; ALTER TABLE library DROP COLUMN id;
         DELETE FROM _sqlx_migrations WHERE version = 2;
         UPDATE library SET record = json_remove(record, '$.id');
         UPDATE combatants SET state = json_remove(state, '$.saved');
         UPDATE actions SET reverse = json_remove(reverse, '$.v1.change.combatants[0].saved')",
    )
    .await;
    bot.restart().await;
    bot.play("/hp mara -1").await;
    assert_eq!(saved(&bot, "Mara").await, [39, 44, 15]);
    bot.play("/undo\n/undo\n/undo\n/hp mira -2").await;
    assert_eq!(saved(&bot, "Mira").await, [42, 44, 15]);
    assert_eq!(bot.number("SELECT count(*) FROM library").await, 1);
}

#[tokio::test]
async fn importing_again_after_a_level_keeps_wounds_and_spent_uses() {
    let bot = Bot::start().await;
    let write = |level: u32, hp: u32| {
        let class = serde_json::json!({"name": "Fighter", "type": "class", "system": {"identifier": "fighter", "levels": level,
             "hitDice": "d10"}});
        let system = serde_json::json!({"abilities": {"str": {"value": 16}, "dex": {"value": 10}, "con": {"value": 10}},
            "attributes": {"hp": {"value": hp, "max": hp}}});
        let actor = serde_json::json!({"name": "Oda", "type": "character", "system": system, "items": [class]});
        std::fs::write(bot.dir.path().join("oda.json"), actor.to_string()).unwrap();
    };
    write(2, 20);
    bot.play("/fight start\nann: /join file:oda.json\nann: /use action surge\n/hp who:oda change:-5").await;
    write(3, 28);
    bot.play("ann: /import file:oda.json").await;
    let oda = bot.combatant("Oda").await;
    assert_eq!([&oda["hp"], &oda["max_hp"], &oda["uses"]["Action Surge"]["left"]], [15, 28, 0]);
}
