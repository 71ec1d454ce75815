//! What an ordinary table runs into.

use crate::harness::{Bot, is_refusal};

const PARTY: &str = "ann: /join name:Ann class:cleric 8\nbob: /join name:Bob class:warlock 5";

async fn fight(rules: &str, then: &str) -> Bot {
    let bot = Bot::start().await;
    bot.play(&format!("/fight start rules:{rules}\n{PARTY}\n{then}")).await;
    bot
}

#[tokio::test]
async fn the_gm_can_say_that_the_dying_are_stable() {
    let bot = fight("5e", "/hp Bob =0").await;
    assert!(bot.say("/condition add who:Ann, Bob name:stable").await.text().contains("Ann is not dying"));
    let told = bot.say("/condition add who:Bob name:stabilized").await.text();
    assert!(told.contains("stable") && !told.contains("label"), "{told}");
    assert!(!bot.say("/fight status").await.text().contains("dying"));
    assert!(is_refusal(&bot.say("/condition add who:Bob name:stable").await));
}

#[tokio::test]
async fn what_stabilises_is_offered_for_the_dying() {
    for command in ["/cast spare the dying", "/use stabilize"] {
        let bot = fight("5e", "cat: /join name:Cat class:rogue 1\n/hp Cat =0").await;
        let aims = bot.say(&format!("ann: {command}")).await.messages.remove(0);
        let labels = Vec::from_iter(aims.buttons().map(|button| &*button.label));
        assert!(labels[0].contains("Cat") && labels.iter().all(|it| !it.contains("Bob")), "{labels:?}");
    }
}

#[tokio::test]
async fn whoever_cant_move_cant_stand_up() {
    let bot = fight("5e", "/condition add who:Ann name:prone\n/initiative who:Ann value:99").await;
    let turn = bot.say("/initiative").await.messages.remove(0);
    bot.play("/condition add who:Ann name:grappled").await;
    assert!(bot.press("ann", &turn, "Stand up").await.text().contains("only if: able to move"));
    let later = bot.say("/next round:true").await.messages.remove(0);
    assert!(later.text().contains("Ann") && later.buttons().all(|button| button.label != "Stand up"), "{later:?}");
}

#[tokio::test]
async fn beams_are_offered_all_at_the_hexed() {
    let bot = fight("5e-2024", "/add 2 ogres and a goblin warrior\nbob: /cast hex targets:goblin").await;
    let aims = bot.say("bob: /cast eldritch blast").await.messages.remove(0);
    assert_eq!(aims.buttons().next().unwrap().label, "1. All at Goblin Warrior");
}

#[tokio::test]
async fn a_form_or_a_spell_that_is_refused_comes_with_the_reason() {
    let bot = fight("5e", "cat: /join name:Cat class:druid 2").await;
    for (form, why) in [("brown bear", "the limit is"), ("eagle", "flies, which takes level 8"), ("ogre", "not a kind")]
    {
        let told = bot.say(&format!("cat: /use wild shape as:{form}")).await.text();
        assert!(told.contains(why), "{told}");
    }
    bot.play("cat: /use wild shape").await;
    assert!(bot.say("cat: /cast cure wounds targets:Ann").await.text().contains("(unable to cast)"));
}

#[tokio::test]
async fn two_areas_of_one_spell_act_once_as_a_turn_starts() {
    let bot = fight("5e-2024", "/add name:Post hp:100 saves:dex -30\n/initiative who:Post value:-9").await;
    bot.play("/initiative who:Ann value:99\n/initiative").await;
    bot.play(&"ann: /cast guardian of faith targets:Post\n".repeat(2)).await;
    bot.play("/next\n/next").await;
    assert_eq!(bot.hp("Post").await, 80);
}

#[tokio::test]
async fn animated_trees_animate_none() {
    let bot = fight("5e-2024", "/add treant\n/use animate trees who:Treant").await;
    assert_eq!(bot.hp("Treant 3").await, 138);
    assert!(is_refusal(&bot.say("/use animate trees who:Treant 3").await));
}

#[tokio::test]
async fn a_fight_that_a_reaction_opens_again_can_be_played_on() {
    let bot = Bot::start().await;
    bot.play("/fight start monsters:auto\nann: /join name:Ann class:wizard 9 hp:1\n/add mage").await;
    bot.play("/initiative who:Ann value:99\n/initiative").await;
    let round = bot.say("ann: /next").await.messages.remove(0);
    let countered = bot.press("ann", &round, "Counterspell").await;
    let open = countered.messages.iter().find(|card| card.text().contains("open again")).expect("a card that says so");
    assert!(bot.press("ann", open, "Play on").await.text().contains("Round 2: Ann"));
}

#[tokio::test]
async fn a_smite_that_the_bot_casts_is_its_bonus_action() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:5e-2024\nann: /join name:Ann class:paladin 5\n/add ogre hp:900 ac:1").await;
    bot.play("/initiative who:Ann value:99\n/initiative").await;
    let played = bot.say("/auto").await.messages.remove(0);
    let spells = ["Divine Smite", "Divine Favor", "Shield of Faith"]
        .map(|it| played.text().to_lowercase().contains(&it.to_lowercase()));
    assert_eq!(spells, [true, false, false], "{}", played.text());
    assert!(played.buttons().all(|button| !button.label.contains("Smite")), "{played:?}");
}

#[tokio::test]
async fn what_does_not_last_into_the_next_fight_says_so() {
    let bot = fight("5e", "ann: /cast bless targets:Ann").await;
    assert!(bot.say("/fight end").await.text().contains("These end with the fight: Bless (Ann)."));
    assert!(!bot.say("ann: /sheet").await.text().contains("oncentrat"));
    assert!(bot.say("ann: /cast bless targets:Ann").await.text().contains("ends when you join a fight"));
}

#[tokio::test]
async fn a_forecast_names_what_the_table_has_yet_to_enter() {
    let bot = fight("5e", "/add ogre\n/fight set rolls:table\nann: /cast sacred flame targets:ogre").await;
    assert!(bot.say("/fight forecast").await.text().contains("have not been entered: Sacred Flame."));
}

#[tokio::test]
async fn the_bot_heals_with_the_rest_of_lands_aid() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:5e-2024\nann: /join name:Ann class:druid 3\n/add ogre\n/hp Ann =3").await;
    bot.play("/initiative who:Ann value:99\n/initiative\nann: /use land's aid targets:ogre").await;
    let played = bot.say("/auto").await.text();
    assert!(played.to_lowercase().contains("uses flowering"), "{played}");
}

#[tokio::test]
async fn a_shield_that_is_countered_at_once_is_never_told_of_as_up() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:5e-2024 monsters:auto\nann: /join name:Ann class:wizard 5 hp:9\n/add mage dc:60")
        .await;
    let missiles = bot.say("/cast magic missile caster:mage targets:Ann slot:4").await.messages.remove(0);
    let told = bot.press("ann", &missiles, "Shield (attack 1)").await.text();
    assert!(told.contains("Shield is countered") && !told.contains("shielded"), "{told}");
}

#[tokio::test]
async fn the_bots_card_tells_what_a_blow_leaves_to_the_gm() {
    let bot = Bot::start().await;
    bot.play(
        "/fight start monsters:auto\nann: /join name:Ann hp:200 ac:1\n/add 3 shadows\n/initiative who:Ann value:-9",
    )
    .await;
    let played = bot.say("/initiative").await.text();
    assert!(played.contains("Left to the GM (Strength Drain)"), "{played}");
}

#[tokio::test]
async fn a_feature_that_would_not_do_what_it_seems_to_is_warned_of() {
    let bot = fight("5e", "").await;
    let definitions = [
        ("+2 ac uses:1 per long rest cost:reaction", Some("hold all the time")),
        ("+1d4 to attacks uses:1 per long rest", Some("spends no uses")),
        ("resist fire offered:true", Some("never offered")),
        ("str score at least 25", Some("Use /edit")),
        (r#""when used: other becomes prone" cost:action"#, Some("no target")),
        (r#""+1 ac; when damaged: ends""#, Some("no duration")),
        (r#""+1d8 damage; on a failed save: other becomes frightened" offered:true"#, Some("no save")),
        ("+2 ac uses:1 per long rest cost:reaction offered:true", None),
        ("+1d6 damage uses:1 per turn", None),
        (r#""resist fire; when damaged: ends" duration:1 minute cost:action"#, None),
    ];
    for (rules, warning) in definitions {
        let told = bot.say(&format!("ann: /feature define name:Knack rules:{rules}")).await.text();
        assert!(told.contains("Ann has Knack") && told.contains(warning.unwrap_or_default()), "{told}");
        assert_eq!(told.matches("Careful").count(), usize::from(warning.is_some()), "{told}");
    }
}

#[tokio::test]
async fn savage_attacker_is_for_one_hit_of_a_turn() {
    let bot = fight("5e-2024", "cat: /join name:Cat class:fighter 5 traits:savage attacker\n/add ogre hp:900").await;
    let blows = bot.say("cat: /attack targets:ogre to_hit:50").await.text();
    assert_eq!((blows.matches("Greatsword hits").count(), blows.matches("savage attacker").count()), (2, 1), "{blows}");
}

#[tokio::test]
async fn a_smite_that_is_only_aimed_changes_no_sheet() {
    let bot = fight("5e-2024", "/add ogre").await;
    assert!(bot.say("ann: /cast shining smite").await.text().contains("aims"));
    assert!(!bot.say("ann: /sheet").await.text().contains("Shining Smite"));
}

#[tokio::test]
async fn a_fight_that_is_resumed_has_nobody_who_only_rested_in_its_channel() {
    let bot = Bot::start().await;
    bot.play_in("side", "/fight start\ncat: /join name:Cat class:rogue 1\n/hp Cat -3\n/fight end").await;
    bot.play("/fight start\n/add ogre\n/fight end\ncat: /hp Cat +1\n/undo\n/undo").await;
    let status = bot.say("/fight status").await.text();
    assert!(status.contains("Ogre") && !status.contains("Cat"), "{status}");
    bot.play("/redo\n/redo").await;
    assert!(bot.say("cat: /sheet").await.text().contains("8/10"));
}
