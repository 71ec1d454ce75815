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

#[tokio::test]
async fn a_second_action_keeps_the_attack_that_was_left_of_the_first() {
    let bot = anns_turn("", "fighter 5", "treant").await;
    bot.play("ann: /attack targets:treant times:1\nann: /use action surge").await;
    let rest = bot.say("ann: /attack targets:treant").await;
    let last = bot.press("ann", &rest.messages[0], "Longsword ×2").await;
    assert_eq!([&rest, &last].map(|it| it.text().matches("Longsword ").count()), [1, 2], "{}", last.text());
    assert!(labels(&last).iter().all(|it| !it.starts_with("Longsword")));
}

#[tokio::test]
async fn an_extra_attack_is_offered_after_the_action_and_takes_none() {
    for first in ["/attack targets:treant", "/attack targets:treant with:hasted"] {
        let bot = anns_turn("", "fighter 1", "treant").await;
        bot.play("/condition add who:Ann name:hasted").await;
        let answer = bot.say(&format!("ann: {first}")).await;
        let offers = |label| labels(&answer).iter().any(|it| it.starts_with(label));
        let is_extra = first.ends_with("hasted");
        assert_eq!((offers("Longsword"), offers("hasted: attack")), (is_extra, !is_extra), "{first}");
    }
}

#[tokio::test]
async fn a_bands_button_leaves_out_whoever_has_attacked() {
    let bot = Bot::start().await;
    bot.play("/fight start\n/add name:Ann side:party hp:900\n/add name:3 bugbears\n/initiative who:foes value:99")
        .await;
    let turn = bot.say("/initiative").await.messages.pop().unwrap();
    bot.play("/attack attacker:Bugbear 1 targets:Ann").await;
    let question = bot.press("gm", &turn, "Morningstar").await;
    let told = bot.press("gm", &question.messages[0], "Ann").await.text();
    assert!(told.contains("Bugbear 2-3 attack Ann"), "{told}");
}

#[tokio::test]
async fn the_bot_plays_no_hero_who_owes_a_save() {
    let bot = anns_turn("rolls:ask", "fighter 1", "treant").await;
    bot.play("/area shape:sphere size:5 targets:Ann damage:99 fire save:dex dc:13").await;
    bot.refuses("/auto", "Ann owes a save").await;
}

#[tokio::test]
async fn a_second_action_may_be_gained_before_the_first_is_used() {
    let bot = anns_turn("", "fighter 2", "treant").await;
    bot.play("ann: /use action surge").await;
    for has_more in [true, false] {
        let answer = bot.say("ann: /attack targets:treant").await;
        assert_eq!(labels(&answer).iter().any(|it| it.starts_with("Longsword")), has_more);
    }
}

#[tokio::test]
async fn a_weapon_that_a_spell_lends_is_offered_at_once_and_for_each_attack() {
    let bot = anns_turn("", "fighter 5, druid 1", "treant").await;
    let mut answer = bot.say("ann: /cast shillelagh").await;
    for _ in 0..2 {
        answer = bot.press("ann", &answer.messages[0], "wielding a shillelagh: attack").await;
        assert!(answer.text().contains("Treant"), "{}", answer.text());
    }
    assert!(labels(&answer).iter().all(|it| !it.contains("shillelagh")));
}

#[tokio::test]
async fn some_spells_are_repeated_with_a_bonus_action() {
    let bot = anns_turn("", "druid 3", "treant").await;
    assert!(bot.say("ann: /cast heat metal targets:treant").await.text().contains("has used their action."));
    bot.play("/next\n/next").await;
    let again = bot.say("ann: /cast heat metal targets:treant").await.text();
    assert!(again.contains("has used their bonus action."), "{again}");
}
