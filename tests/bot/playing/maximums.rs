//! A hit point maximum that an effect moves. In 3.5 the hit points move with it.

use crate::harness::Bot;

async fn ann(then: &str) -> Bot {
    let bot = Bot::start().await;
    bot.play(&format!("/fight start rules:3.5\nann: /join name:Ann hp:30 level:5 ac:1 traits:rage\n{then}")).await;
    bot
}

async fn health(bot: &Bot) -> [Option<i64>; 2] {
    let ann = bot.combatant("Ann").await;
    [ann["hp"].as_i64(), ann["max_hp"].as_i64()]
}

#[tokio::test]
async fn a_rage_that_ends_between_fights_leaves_the_old_maximum_and_wounds_nobody() {
    for between in ["/fight end\n/fight start rules:3.5\nann: /join", "ann: /rest short"] {
        let bot = ann(&format!("ann: /use rage\n/hp Ann =8\n{between}")).await;
        assert_eq!(health(&bot).await, [Some(8), Some(30)], "{between}");
    }
}

#[tokio::test]
async fn typing_a_maximum_does_not_take_a_drain_again() {
    let bot = ann("/condition add who:Ann name:energy drained\n/hp Ann =4\n/edit Ann max_hp:30").await;
    assert_eq!(health(&bot).await, [Some(4), Some(25)]);
}

#[tokio::test]
async fn a_drain_that_is_amended_away_takes_the_fall_with_it() {
    let bot = ann("/add name:wight\n/hp Ann =6").await;
    let blow = bot.say("/attack targets:Ann attacker:wight with:slam damage:2 to_hit:50").await.messages.remove(0);
    assert!(bot.combatant("Ann").await["conditions"].to_string().contains("prone"), "{}", blow.text());
    let ways = bot.press("gm", &blow, "Amend").await.messages.remove(0);
    bot.press("gm", &ways, "Rule it a pass").await;
    assert_eq!(health(&bot).await, [Some(6), Some(30)]);
    assert!(!bot.combatant("Ann").await["conditions"].to_string().contains("prone"));
}

#[tokio::test]
async fn a_maximum_that_was_moved_in_a_wild_shape_is_the_old_one_after_a_rest() {
    let (drain, aid) = ("/attack attacker:specter targets:Ann with:life drain to_hit:50", "/cast aid targets:Ann");
    for (rules, change) in [("5e", drain), ("5e-2024", drain), ("5e", aid)] {
        let bot = Bot::start().await;
        bot.play(&format!("/fight start rules:{rules}\nann: /join name:Ann class:druid 8 saves:con -30")).await;
        let before = health(&bot).await;
        bot.play("/add specter\nann: /use wild shape as:brown bear").await;
        let told = bot.say(change).await.text();
        assert!(told.contains("maximum") || change == aid, "{told}");
        bot.play(&format!("/fight end\n/fight start rules:{rules}\nann: /join\nann: /rest kind:long")).await;
        assert_eq!(health(&bot).await, before, "{rules}: {change}");
    }
}

#[tokio::test]
async fn healing_after_a_fight_that_ended_in_a_rage_only_heals() {
    let bot = ann("ann: /use rage\n/hp Ann =3\n/fight end").await;
    let told = bot.say("ann: /hp Ann +1").await.text();
    assert!(told.contains("4/30") && !told.contains("dying"), "{told}");
}

#[tokio::test]
async fn a_sheet_from_a_file_keeps_what_has_raised_the_maximum() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann class:cleric 5").await;
    let (before, file) = (health(&bot).await, bot.say("ann: /library export").await.messages[0].files[0].bytes.clone());
    std::fs::write(bot.dir.path().join("ann.json"), file).unwrap();
    bot.play("ann: /cast aid targets:Ann\nann: /join file:ann.json\nann: /rest long").await;
    assert_eq!(health(&bot).await, before);
}

#[tokio::test]
async fn a_fight_in_another_channel_does_not_make_a_drain_last() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann class:cleric 5 saves:con -30\n/add specter").await;
    let before = health(&bot).await;
    bot.play_in("side", "/fight start\nann: /join").await;
    bot.play("/attack attacker:specter targets:Ann with:life drain to_hit:50\n/fight end").await;
    bot.play_in("side", "ann: /cast bless targets:Ann\n/fight end").await;
    bot.play("/fight start\nann: /join\nann: /rest long").await;
    assert_eq!(health(&bot).await, before);
}

#[tokio::test]
async fn a_file_that_was_exported_while_a_maximum_was_moved_leaves_the_old_one_after_a_rest() {
    let (drain, aid) = ("/attack attacker:specter targets:Ann with:life drain to_hit:50", "ann: /cast aid targets:Ann");
    let (rested, next) = ("ann: /rest long\n", "/fight end\n/fight start\n");
    let ways =
        [("", "/join"), ("", "/import"), (rested, "/join"), (rested, "/import"), (next, "/join"), (next, "/import")];
    for (format, change) in [("json", drain), ("json", aid), ("csv", aid)] {
        for (meanwhile, command) in ways {
            let bot = Bot::start().await;
            bot.play("/fight start\nann: /join name:Ann class:cleric 5 saves:con -30\n/add specter").await;
            let before = health(&bot).await[1];
            bot.play(change).await;
            let file =
                bot.say(&format!("ann: /library export format:{format}")).await.messages.remove(0).files.remove(0);
            std::fs::write(bot.dir.path().join(format!("ann.{format}")), file.bytes).unwrap();
            bot.play(&format!("{meanwhile}ann: {command} file:ann.{format}")).await;
            bot.play("/fight end\n/fight start\nann: /join\nann: /rest long").await;
            assert_eq!(health(&bot).await[1], before, "{format}, {change}, {meanwhile}{command}");
        }
    }
}

#[tokio::test]
async fn a_typed_maximum_wins_over_the_one_that_new_stats_would_give() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:marvel\n/add name:Armored Trooper called:Ann hp:50 stats:strength good").await;
    assert_eq!(health(&bot).await, [Some(50), Some(50)]);
}
