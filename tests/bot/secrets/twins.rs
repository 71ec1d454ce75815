//! Twin fights, one with hidden combatants and one without, must look the same to the players.

use crate::harness::Bot;

#[tokio::test]
async fn aims_menus_and_group_letters_tell_nothing_of_the_hidden() {
    let bot = Bot::start().await;
    for channel in ["plain", "haunted"] {
        bot.play_in(channel, "/fight start\nann: /join name:Ann hp:30\n/add name:4 orcs").await;
    }
    bot.play_in("haunted", "/add name:Assassin, Spy, Thug hidden:true").await;
    bot.play_in("haunted", "/group set layout:Assassin + Orc 3; Spy + Thug").await;
    for line in [
        "ann: /cast burning hands",
        "ann: /group join who:Ann with:Orc 1",
        "/group join who:Orc 2 with:Orc 3",
        "ann: /cast fireball",
        "ann: /group leave who:Ann",
        "/group join who:Orc 2 with:Orc 4",
        "ann: /fight status",
        "/map attach size:12x12",
        "ann: /cast fireball",
    ] {
        let mut seen = Vec::new();
        for channel in ["plain", "haunted"] {
            let answer = bot.say_in(channel, line).await;
            let buttons = answer.messages.iter().flat_map(|message| message.buttons()).map(|button| &button.label);
            let options = answer.messages.iter().flat_map(|message| message.menus()).flat_map(|menu| &menu.options);
            seen.push((answer.text(), buttons.chain(options.map(|option| &option.label)).cloned().collect::<Vec<_>>()));
        }
        assert_eq!(seen[0], seen[1], "{line}");
    }
}

#[tokio::test]
async fn the_gm_hears_of_a_hidden_turn_that_a_player_brings_on() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann hp:30\n/add name:Assassin hidden:true").await;
    bot.play("/initiative who:Ann value:20\n/initiative who:Assassin value:10\n/initiative").await;
    assert!(bot.sandbox.messages("@gm").is_empty());
    let answer = bot.say("ann: /next").await;
    assert!(!answer.text().to_lowercase().contains("hidden"), "{}", answer.text());
    assert!(bot.sandbox.messages("@gm")[0].text().contains("A hidden turn: Assassin"));
}

#[tokio::test]
async fn a_gm_who_plays_a_hero_brings_on_a_hidden_turn_and_the_other_gm_hears_of_it() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann hp:30\n/add name:Assassin hidden:true\n/fight gm user:@ann").await;
    bot.play("/initiative who:Ann value:20\n/initiative who:Assassin value:10\n/initiative\nann: /next").await;
    assert!(bot.sandbox.messages("@gm")[0].text().contains("A hidden turn: Assassin"));
    assert!(bot.sandbox.messages("@ann").is_empty());
}

#[tokio::test]
async fn cards_name_members_and_never_mention_them() {
    let bot = Bot::start().await;
    for (line, name) in [("/fight start", "gm"), ("/fight gm user:@bob", "bob"), ("/fight log", "bob")] {
        let answer = bot.say(line).await;
        let text = answer.messages[0].embeds[0].description.clone().unwrap();
        assert!(text.contains(&format!("@{name}")) && !text.contains("<@"), "{text}");
    }
}

#[tokio::test]
async fn an_attacker_who_comes_out_of_hiding_takes_the_next_number() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann hp:30\n/add name:2 goblins\n/add name:3 goblins hidden:true").await;
    let answer = bot.say("/attack attacker:Goblin 5 targets:Ann").await.text();
    assert!(answer.contains("Goblin 3") && !answer.contains("Goblin 5"), "{answer}");
}
