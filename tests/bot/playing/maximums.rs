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
