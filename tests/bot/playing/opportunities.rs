//! Opportunity attacks on monsters that the bot plays.

use tussle::sandbox::Message;

use crate::harness::Bot;

/// The card on which the bot waits, once its monsters have begun to leave Ann for Bob.
async fn leaving(bot: &Bot, settings: &str, class: &str, monsters: &str) -> Message {
    bot.play(&format!("/fight start monsters:auto {settings}\nann: /join name:Ann class:{class}")).await;
    bot.play(&format!("/add name:Bob side:party hp:900\n/add name:{monsters} ac:1\n/edit who:foes tactics:hates Bob"))
        .await;
    bot.play("/group join who:foes with:Ann\n/initiative who:foes value:99").await;
    let answer = bot.say("/initiative").await;
    assert!(answer.text().contains("with Bob (hatred)") && !answer.text().contains(" Bob ·"), "{}", answer.text());
    answer.messages.into_iter().find(|card| card.text().contains("waits for an opportunity")).unwrap()
}

#[tokio::test]
async fn the_blow_comes_before_the_monsters_own() {
    let bot = Bot::start().await;
    let card = leaving(&bot, "", "fighter 3", "ogre").await;
    let told = bot.press("ann", &card, "Ann strikes Ogre").await.text();
    assert!(told.find("Longsword").zip(told.find("Greatclub")).is_some_and(|(hers, its)| hers < its), "{told}");
}

#[tokio::test]
async fn a_turn_that_the_gm_had_played_goes_on_after_the_blow() {
    let bot = Bot::start().await;
    let card = leaving(&bot, "", "fighter 3", "ogre").await;
    bot.play("/fight set monsters:gm").await;
    let told = bot.press("ann", &card, "Ann strikes Ogre").await.text();
    assert!(told.contains("Greatclub") && told.contains("Round 1: "), "{told}");
}

#[tokio::test]
async fn the_fight_goes_on_when_the_blow_kills() {
    let bot = Bot::start().await;
    let card = leaving(&bot, "", "fighter 3", "ogre hp:1").await;
    bot.play("/add name:Wall hp:9").await;
    let told = bot.press("ann", &card, "Ann strikes Ogre").await.text();
    assert!(told.contains("→ down") && told.contains("Round 1: "), "{told}");
}

#[tokio::test]
async fn the_bot_waits_for_a_smite() {
    let bot = Bot::start().await;
    let card = leaving(&bot, "", "paladin 3", "ogre").await;
    let blow = bot.press("ann", &card, "Ann strikes Ogre").await;
    assert!(blow.text().contains("The bot waits") && !blow.text().contains("Greatclub"), "{}", blow.text());
    assert!(bot.press("ann", &blow.messages[0], "Divine Smite").await.text().contains("Greatclub"));
}

#[tokio::test]
async fn with_real_dice_it_goes_on_once_the_roll_is_entered() {
    let bot = Bot::start().await;
    let card = leaving(&bot, "rolls:table", "fighter 3", "ogre").await;
    let blow = bot.press("ann", &card, "Ann strikes Ogre").await;
    assert!(!blow.text().contains("Greatclub"), "{}", blow.text());
    assert!(bot.press("ann", &blow.messages[0], "Miss").await.text().contains("Greatclub"));
}

#[tokio::test]
async fn one_that_was_passed_up_is_not_offered_again() {
    let bot = Bot::start().await;
    let card = leaving(&bot, "", "fighter 3", "2 orcs").await;
    let next = bot.press("ann", &card, "Play on").await;
    let offers = next.messages[0].buttons().map(|it| it.label.as_str()).filter(|it| it.contains("strikes"));
    assert_eq!(Vec::from_iter(offers), ["Ann strikes Orc 2"]);
}

#[tokio::test]
async fn sneak_attack_goes_by_the_group_that_is_left() {
    for has_company in [false, true] {
        let bot = Bot::start().await;
        let card = leaving(&bot, "", "rogue 3", "ogre").await;
        if has_company {
            bot.play("/add name:Cy side:party hp:9\n/group join who:Cy with:Ann").await;
        }
        let told = bot.press("ann", &card, "Ann strikes Ogre").await.text();
        assert!(told.contains("hits **Ogre**") && told.contains("sneak attack") == has_company, "{told}");
    }
}

#[tokio::test]
async fn redo_brings_the_wait_back() {
    let bot = Bot::start().await;
    leaving(&bot, "", "fighter 3", "ogre").await;
    bot.play("/undo").await;
    let redone = bot.say("/redo").await;
    assert_eq!(redone.messages.len(), 1, "{}", redone.text());
    assert!(bot.press("ann", &redone.messages[0], "Ann strikes Ogre").await.text().contains("Greatclub"));
}

#[tokio::test]
async fn the_waiting_card_offers_none_of_the_monsters_own_attacks() {
    let card = leaving(&Bot::start().await, "", "fighter 3", "ogre").await;
    assert_eq!(Vec::from_iter(card.buttons().map(|it| &*it.label)), ["Ann strikes Ogre", "Play on", "Undo", "GM"]);
}

#[tokio::test]
async fn it_waits_for_the_first_of_two_blows_to_be_entered() {
    let bot = Bot::start().await;
    bot.play("/fight start monsters:auto rolls:table\nann: /join name:Ann class:fighter 3").await;
    bot.play("cy: /join name:Cy class:fighter 3\n/add name:Bob side:party hp:900\n/add ogre").await;
    bot.play("/edit who:ogre tactics:hates Bob\n/group set layout:Ann + Cy + Ogre\n/initiative who:ogre value:99")
        .await;
    let card = bot.say("/initiative").await.messages.remove(0);
    let (hers, his) = (bot.press("ann", &card, "Ann strikes").await, bot.press("cy", &card, "Cy strikes").await);
    assert!(!bot.press("cy", &his.messages[0], "Miss").await.text().contains("Greatclub"));
    assert!(bot.press("ann", &hers.messages[0], "Miss").await.text().contains("Greatclub"));
}

#[tokio::test]
async fn the_wait_costs_a_slowed_monster_no_attack_and_gains_a_caster_no_slot() {
    let bot = Bot::start().await;
    bot.play("/fight start monsters:auto rules:3.5\nann: /join name:Ann hp:900\n/add name:Bob side:party hp:900").await;
    bot.play("/add ogre\nann: /attack targets:ogre with:club to_hit:-9 damage:1\n/edit who:ogre tactics:hates Bob")
        .await;
    bot.play("/condition add who:ogre name:slowed\n/initiative who:ogre value:99").await;
    let card = bot.say("/initiative").await.messages.remove(0);
    assert!(bot.press("ann", &card, "Play on").await.text().contains("Greatclub"));

    let bot = Bot::start().await;
    bot.play("/fight start monsters:auto\nann: /join name:Ann class:fighter 3\n/add name:Bob side:party hp:900").await;
    bot.play("/add cult fanatic\n/edit who:foes tactics:hates Bob\n/group join who:foes with:Ann").await;
    bot.play("/initiative who:foes value:99").await;
    let card = bot.say("/initiative").await.messages.remove(0);
    let told = bot.press("ann", &card, "Play on").await.text();
    assert!(card.text().contains("Spiritual Weapon") && !told.contains("Inflict Wounds"), "{told}");
}
