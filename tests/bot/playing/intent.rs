//! What is typed means what its writer meant, and what the bot answers is true.

use crate::{
    harness::{Bot, is_refusal},
    playing::table::{ANN_FIRST, wizard},
};

#[tokio::test]
async fn a_range_is_never_a_subtraction() {
    let bot = wizard("/hp who:Ann change:=2-12\n/hp who:ogre change:temp 2-12").await;
    assert!((2..=12).contains(&bot.hp("Ann").await));
    bot.play("/hp who:ogre change:-2").await;
    assert_eq!(bot.hp("Ogre").await, 500);
    let feature = bot.say("/feature define name:Flame who:Ann rules:+1-6 damage").await;
    assert!(is_refusal(&feature) && feature.text().contains("as dice"), "{feature:?}");
}

#[tokio::test]
async fn a_refusal_names_a_member_and_shows_no_id() {
    let refusal = wizard("").await.say("/add name:goblin called:Ann player:@ann").await;
    assert!(refusal.text().contains("ann has a saved character"), "{refusal:?}");
}

#[tokio::test]
async fn an_export_says_what_it_leaves_out() {
    let bot = wizard("/fight end\n/fight start rules:mage\nann: /join name:Arctos stats:gnosis 3").await;
    assert!(bot.say("ann: /library export").await.text().contains("other games, left out: 1"));
}

#[tokio::test]
async fn every_hidden_turn_is_named_however_many_come_together() {
    let bot = wizard("/add name:Aa, Bb, Cc, Dd, Ee hidden:true").await;
    for (name, value) in ["Aa", "Bb", "Cc", "Dd", "Ee"].into_iter().zip((5..10).rev()) {
        bot.play(&format!("/initiative who:{name} value:{value}")).await;
    }
    bot.play(&format!("{ANN_FIRST}\n/next")).await;
    assert!(bot.say("/next").await.text().contains("More hidden turns: Ee"));
}

#[tokio::test]
async fn a_gms_redo_brings_back_what_they_undid_after_a_players_undo_passed_over_it() {
    let bot = wizard("/add name:Mage hidden:true\nann: /hp Ann -5\n/hp mage -7\nann: /undo\n/undo\n/redo").await;
    assert_eq!((bot.hp("Ann").await, bot.hp("Mage").await), (200, 33));
}

#[tokio::test]
async fn a_players_undo_never_breaks_up_a_secret_group() {
    let bot: Bot = wizard("/add name:Mage hidden:true\nann: /group join who:Ann with:ogre").await;
    bot.play("/group join who:mage with:Ann").await;
    assert!(is_refusal(&bot.say("ann: /undo").await));
}

#[tokio::test]
async fn what_is_asked_for_is_found_and_a_choice_of_two_is_refused() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann hp:20\nann: /spell define name:Zap damage:1d6 range:30").await;
    assert!(bot.say("ann: /spell show zap").await.text().contains("1d6"));
    assert!(!bot.say("/condition add who:Ann name:pro\u{61c}ne").await.text().contains("only a label"));
    bot.play("/map attach size:5x5").await;
    bot.refuses("/map set options:token, half square", "Choose one").await;
}

#[tokio::test]
async fn one_of_a_band_that_has_acted_gets_no_second_turn_by_a_new_initiative() {
    for value in [25, 12, 5] {
        let bot = Bot::start().await;
        bot.play("/fight start\n/add 2 orcs\n/add name:Ogre hp:999\n/initiative who:orcs value:15").await;
        bot.play("/initiative who:Ogre value:10\n/initiative\n/attack attacker:orcs targets:Ogre").await;
        bot.play(&format!("/initiative who:Orc 2 value:{value}")).await;
        for next in ["Round 1: Ogre", "Round 2: Orc"] {
            let card = bot.say("/next").await.text().replace('*', "");
            assert!(card.contains(next), "{value}: {card}");
        }
    }
}

#[tokio::test]
async fn only_the_word_lair_makes_an_entry_in_the_order() {
    let bot = Bot::start().await;
    bot.play("/fight start\n/add name:Ogre").await;
    assert!(is_refusal(&bot.say("/initiative who:Clair value:12").await));
    assert!(bot.say("/initiative who:Dragon's lair").await.text().contains("acts on initiative 20"));
}
