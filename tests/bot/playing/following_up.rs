//! What a card offers next: the rest of a hero's turn, and what a step has opened up.

use tussle::sandbox::Answer;

use crate::harness::Bot;

/// Ann has the first turn, against foes who are easy to hit.
async fn anns_turn(settings: &str, class: &str, foes: &str) -> Bot {
    let bot = Bot::start().await;
    bot.play(&format!("/fight start {settings}\nann: /join name:Ann class:{class}\n/add name:{foes} ac:1")).await;
    bot.play("/initiative who:Ann value:99\n/initiative").await;
    bot
}

fn labels(answer: &Answer) -> Vec<&str> {
    answer.messages.iter().flat_map(|card| card.buttons()).map(|it| it.label.as_str()).collect()
}

#[tokio::test]
async fn a_blow_that_was_not_needed_is_left_for_another_foe() {
    let bot = anns_turn("", "fighter 5", "2 rats").await;
    let first = bot.say("ann: /attack targets:Rat 1 roll:advantage").await;
    assert!(first.text().contains("not made"), "{}", first.text());
    let second = bot.press("ann", &first.messages[0], "Longsword → Rat 2").await;
    assert!(!second.text().contains("not made") && labels(&second).iter().all(|it| !it.starts_with("Longsword")));
}

#[tokio::test]
async fn a_shove_is_one_attack_of_the_action() {
    for (rules, class, has_more) in
        [("5e", "fighter 5", true), ("5e-2024", "barbarian 5", true), ("5e", "fighter 4", false)]
    {
        let bot = anns_turn(&format!("rules:{rules}"), class, "orc, ogre").await;
        let shove = bot.say("ann: /use shove targets:ogre").await;
        assert_eq!(labels(&shove).iter().any(|it| it.ends_with("→ Ogre") && !it.contains('×')), has_more, "{class}");
    }
}

#[tokio::test]
async fn a_feature_that_another_has_opened_up_is_on_its_card() {
    for (rules, first, second) in [("5e", "rage", "Frenzy"), ("5e-2024", "reckless attack", "Brutal Strike")] {
        let bot = anns_turn(&format!("rules:{rules}"), "barbarian 9", "ogre").await;
        let card = bot.say(&format!("ann: /use {first}")).await;
        assert!(labels(&card).contains(&second) && !labels(&card).contains(&"Dodge"), "{:?}", labels(&card));
    }
}

#[tokio::test]
async fn a_mark_whose_bearer_has_dropped_is_a_button() {
    let bot = anns_turn("", "ranger 3", "rat, ogre").await;
    bot.play("ann: /cast hunter's mark targets:rat\n/hp who:rat change:-9").await;
    let turn = bot.say("/next round:true").await;
    assert!(labels(&turn).contains(&"Hunter's Mark again"), "{:?}", labels(&turn));
}

#[tokio::test]
async fn a_player_who_hides_is_not_asked_for_a_save() {
    let bot = anns_turn("rolls:ask", "rogue 3", "ogre").await;
    let told = bot.say("ann: /use hide").await.text();
    assert!(!told.contains("to roll") && told.contains(" = "), "{told}");
}

#[tokio::test]
async fn a_caster_does_not_rebuke_herself() {
    let bot = anns_turn("rules:5e-2024", "warlock 5 hp:900", "ogre").await;
    let blast = bot.say("ann: /cast fireball targets:Ann, ogre").await;
    assert!(blast.text().contains("damage") && !labels(&blast).contains(&"Hellish Rebuke"), "{:?}", labels(&blast));
}

#[tokio::test]
async fn a_hero_who_could_still_dodge_the_blow_that_dropped_her_keeps_her_turn() {
    for has_company in [true, false] {
        let bot = anns_turn("monsters:auto", "rogue 5 hp:7 ac:1", "Brute hp:99").await;
        bot.play("/attack attacker:Brute targets:Ann with:club to_hit:50 damage:10\n/hp who:Ann change:=7").await;
        bot.play("/condition remove who:Ann name:prone\n/edit who:Brute tactics:hates Ann").await;
        if has_company {
            bot.play("bob: /join name:Bob hp:99\n/initiative who:Bob value:-9\n/initiative who:Brute value:-20").await;
            bot.play("/next").await;
        }
        let felled = bot.say("/next").await;
        assert!(felled.text().contains("dying"), "{}", felled.text());
        let saved = bot.press("ann", &felled.messages[0], "Uncanny Dodge").await;
        if !has_company {
            bot.press("ann", saved.messages.last().unwrap(), "Play on").await;
        }
        assert_eq!((bot.hp("Ann").await, &bot.export().await["turn"]), (2, &"Ann".into()), "{}", saved.text());
    }
}

#[tokio::test]
async fn a_smite_that_kills_leaves_the_second_blow_for_another_foe() {
    let bot = anns_turn("", "paladin 5", "Post, Pole hp:900").await;
    bot.play("/hp who:Post change:=15").await;
    let blows = bot.say("ann: /attack targets:Post damage:14 roll:advantage").await;
    let smitten = bot.press("ann", &blows.messages[0], "Divine Smite").await;
    assert!(labels(&smitten).contains(&"Longsword → Pole"), "{:?}", labels(&smitten));
}

#[tokio::test]
async fn a_shove_after_the_action_opens_no_new_one() {
    let bot = anns_turn("", "fighter 5", "ogre hp:900").await;
    bot.play("ann: /attack targets:ogre").await;
    let shove = bot.say("ann: /use shove targets:ogre").await;
    assert!(labels(&shove).iter().all(|it| !it.starts_with("Longsword")), "{:?}", labels(&shove));
}
