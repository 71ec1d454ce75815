//! Counterspell, at a spell and at one that answered a roll.

use crate::{
    harness::{Bot, is_refusal},
    playing::table::wizard,
};

#[tokio::test]
async fn countering_a_form_that_has_broken_keeps_the_wounds_beneath() {
    let bot = wizard("/add name:Mage\nann: /cast polymorph targets:ogre as:frog dc:30\n/hp ogre -30").await;
    assert!(bot.say("/cast counterspell caster:mage slot:4").await.text().contains("ountered"));
    assert_eq!(bot.hp("Ogre").await, 471);
}

#[tokio::test]
async fn a_hidden_counterspell_can_be_shown_to_the_table() {
    let bot = wizard("/add name:Mage hidden:true\nann: /cast fireball targets:ogre").await;
    let card = bot.say("/cast counterspell caster:mage").await.messages.remove(0);
    let shown = bot.press("gm", &card, "Show the table").await;
    assert!(!shown.ephemeral() && shown.text().contains("ountered") && !shown.text().contains("Mage"), "{shown:?}");
}

#[tokio::test]
async fn a_counterspell_takes_its_dc_and_never_an_older_spell_for_the_latest() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:5e-2024\nbob: /join name:Bob class:paladin 6\n/add name:Mage\n/add name:Ogre hp:500")
        .await;
    bot.play("bob: /cast bless targets:Bob").await;
    assert!(!bot.say("/cast counterspell caster:mage dc:60").await.text().contains("not countered"));
    bot.play("bob: /cast bless targets:Bob\nbob: /attack targets:ogre to_hit:40 times:3\nbob: /cast divine smite")
        .await;
    let answer = bot.say("/cast counterspell caster:mage dc:60").await;
    assert!(answer.text().contains("Divine Smite is countered"), "{answer:?}");
    assert!(bot.combatant("Bob").await["conditions"].to_string().contains("blessed"));
}

/// Bob is struck by two volleys of three missiles, and casts Shield at the first.
async fn shielded_twice() -> (Bot, tussle::sandbox::Message) {
    let bot = Bot::start().await;
    bot.play("/fight start\nbob: /join name:Bob class:wizard 5 hp:60\n/add name:Mage").await;
    bot.play("/initiative who:Mage value:20\n/initiative who:Bob value:1\n/initiative").await;
    let first = bot.say("/cast magic missile caster:mage targets:Bob").await.messages.remove(0);
    bot.play("/cast magic missile caster:mage targets:Bob").await;
    bot.press("bob", &first, "Shield (attack 1)").await;
    (bot, first)
}

#[tokio::test]
async fn a_countered_shield_stops_none_of_the_blows_that_it_had_stopped() {
    for label in ["Shield countered", "Counterspell on Shield (Mage)"] {
        let (bot, first) = shielded_twice().await;
        assert_eq!(bot.hp("Bob").await, 60);
        let panel = bot.press("gm", &first, "Amend…").await.messages.remove(0);
        let told = bot.press("gm", &panel, label).await.text();
        assert!(told.contains("Shield is countered") && told.contains("It changes this too"), "{told}");
        assert!(bot.hp("Bob").await <= 60 - 6 * 2, "{told}");
        assert!(bot.press("gm", &panel, label).await.text().contains("countered"));
        bot.play("/undo").await;
        assert_eq!(bot.hp("Bob").await, 60);
    }
}

#[tokio::test]
async fn a_monster_that_runs_itself_counters_a_heavy_smite() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:5e-2024\nbob: /join name:Bob class:paladin 20\n/add name:Mage hp:500 dc:60").await;
    bot.play("/fight set monsters:auto\nbob: /attack targets:mage to_hit:60 times:3").await;
    let before = bot.hp("Mage").await;
    let told = bot.say("bob: /cast divine smite slot:5").await.text();
    assert!(told.contains("Divine Smite is countered"), "{told}");
    assert_eq!(bot.hp("Mage").await, before);
}

#[tokio::test]
async fn a_countered_shield_leaves_things_as_they_were_before_it_and_is_not_offered_again() {
    let bot = Bot::start().await;
    bot.play("/fight start monsters:auto\nann: /join name:Wiz class:wizard 9 hp:25\n/add name:8 goblins, mage").await;
    bot.play("/edit who:mage tactics:manual\n/initiative who:Wiz value:30\n/initiative who:mage value:-5\n/initiative")
        .await;
    let round = bot.say("ann: /next").await.messages.remove(0);
    let before = bot.say("/fight status").await.text();
    bot.press("ann", &round, "Shield vs Goblin 1").await;
    assert!(before.contains("dying") && bot.hp("Wiz").await > 0, "{before}");
    let countered = bot.say("/cast counterspell caster:mage").await.text();
    assert!(countered.contains("dying") && !countered.contains("1 failed"), "{countered}");
    assert!(is_refusal(&bot.press("ann", &round, "Shield vs Goblin 1").await));
}

#[tokio::test]
async fn a_smite_for_no_slot_is_a_spell_too_and_a_hidden_counter_to_it_can_be_shown() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:5e-2024\nbob: /join name:Bob class:paladin 9\n/add name:Ogre hp:500").await;
    bot.play("/add name:Mage hidden:true\nbob: /attack targets:ogre to_hit:60 times:3").await;
    let before = bot.hp("Ogre").await;
    bot.play("bob: /use Paladin's Smite").await;
    let card = bot.say("/cast counterspell caster:mage dc:60").await.messages.remove(0);
    assert_eq!(bot.hp("Ogre").await, before);
    let shown = bot.press("gm", &card, "Show the table").await;
    assert!(!shown.ephemeral() && !shown.text().contains("Mage"), "{shown:?}");
}

#[tokio::test]
async fn on_a_map_a_counterspell_has_its_range() {
    let bot = wizard("/add name:Mage\n/map attach size:40x10\n/move who:Ann, ogre, mage to:B2, D2, AN2").await;
    bot.play("ann: /cast fire bolt targets:ogre").await;
    bot.refuses("/cast counterspell caster:mage", "190 ft").await;
    bot.play("/move who:mage to:H2\n/cast counterspell caster:mage").await;
}

#[tokio::test]
async fn a_countered_area_leaves_no_save_to_roll() {
    let bot = Bot::start().await;
    bot.play("/fight start rolls:ask\nann: /join name:Ann class:wizard 9\nbob: /join name:Bob class:fighter 9").await;
    bot.play("/add name:Priest\n/group set layout:Bob + Priest\n/initiative who:Priest value:50").await;
    bot.play("/initiative who:Bob value:40\n/initiative").await;
    let card = bot.say("/cast spirit guardians targets:Bob").await.messages.remove(0);
    bot.play("/next").await;
    assert!(bot.say("/fight status").await.text().contains("owes"));
    bot.press("ann", &card, "Counterspell (Ann)").await;
    assert!(!bot.say("/fight status").await.text().contains("owes"));
}

#[tokio::test]
async fn the_bot_does_not_wait_for_a_slain_foes_shield() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann class:fighter 1\n/add name:Mage hp:1 ac:5\n/add name:Post hp:500")
        .await;
    bot.play("/group set layout:Ann + Mage\n/initiative who:Ann value:50\n/initiative").await;
    // One of the blows is narrow enough for a Shield to turn it.
    for _ in 0..12 {
        let card = bot.say("ann: /auto").await.text();
        assert!(!card.contains("save a life"), "{card}");
        bot.play("/undo").await;
    }
}
