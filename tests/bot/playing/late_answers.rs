//! Answers that meet what was already there, or that change the blows after them.

use crate::harness::{Bot, is_refusal};

#[tokio::test]
async fn shield_is_not_offered_against_a_blow_that_met_a_shield() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann class:wizard 5 hp:900\n/add ogre").await;
    bot.play("/initiative who:Ann value:30\n/initiative\nann: /cast shield\n/next").await;
    let blow = bot.say("/attack attacker:ogre targets:Ann to_hit:50").await.messages.remove(0);
    assert!(blow.text().contains("hits"), "{}", blow.text());
    bot.play("/next").await;
    let ways = bot.press("ann", &blow, "Amend").await.messages.remove(0);
    assert!(ways.buttons().all(|button| !button.label.contains("Shield")), "{ways:?}");
}

#[tokio::test]
async fn a_stun_gives_the_next_blow_advantage() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann class:monk 9\n/add mage saves:con -30 hp:900 ac:1").await;
    let blows = bot.say("ann: /attack targets:mage").await.messages.remove(0);
    let stunned = bot.press("ann", &blows, "Stunning Strike (attack 1)").await.text();
    assert!(stunned.contains("adv: target stunned"), "{stunned}");
}

#[tokio::test]
async fn cunning_strike_gives_up_a_die_of_the_sneak_attack() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:5e-2024\nann: /join name:Ann class:rogue 5\n/add ogre hp:900 ac:1").await;
    let blow = bot.say("ann: /attack targets:ogre with:shortsword roll:advantage").await.messages.remove(0);
    let told = bot.press("ann", &blow, "Cunning Strike (Poison)").await.text();
    assert!(told.contains("1 forgone") && told.contains("2d6") && !told.contains("-1d6"), "{told}");
}

#[tokio::test]
async fn no_two_answers_on_the_bots_card_read_the_same() {
    let bot = Bot::start().await;
    bot.play("/fight start monsters:auto rules:5e-2024\nann: /join name:Ann class:bard 11 hp:900 ac:1").await;
    bot.play("/add vampire\n/initiative who:Vampire value:99").await;
    let answer = bot.say("/initiative").await;
    let labels = answer.messages.iter().flat_map(|card| card.buttons()).map(|button| &button.label);
    let answers = Vec::from_iter(labels.filter(|label| label.starts_with("Cutting")));
    assert!(answers.iter().all(|label| !label.contains("attack …")), "{answers:?}");
    assert!(answers.len() > 2 && itertools::Itertools::all_unique(&mut answers.iter()), "{answers:?}");
}

#[tokio::test]
async fn a_blow_that_is_resolved_again_takes_no_account_of_what_came_after_it() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann class:monk 9\n/add name:Post saves:con -30 hp:900 ac:1").await;
    let blows = bot.say("ann: /attack targets:Post").await.messages.remove(0);
    bot.play("/condition add who:Ann name:poisoned").await;
    let stunned = bot.press("ann", &blows, "Stunning Strike (attack 1)").await.text();
    assert!(stunned.contains("now stunned") && !stunned.contains("poisoned"), "{stunned}");
}

#[tokio::test]
async fn no_more_dice_can_be_given_up_than_a_sneak_attack_has() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:5e-2024\nann: /join name:Ann class:rogue 14\n/add ogre hp:900 ac:1").await;
    let blow = bot.say("ann: /attack targets:ogre with:shortsword roll:advantage").await.messages.remove(0);
    assert!(bot.press("ann", &blow, "Cunning Strike (Knock Out)").await.text().contains("6 forgone"));
    assert!(!bot.press("ann", &blow, "Cunning Strike (Obscure)").await.text().contains("amended"));
    assert!(bot.press("ann", &blow, "Cunning Strike (Poison)").await.text().contains("amended"));
}

#[tokio::test]
async fn a_late_answer_takes_nothing_from_the_present_turn() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:5e-2024\nann: /join name:Ann class:rogue 5\n/add ogre hp:900 ac:1").await;
    bot.play("/initiative who:Ann value:30\n/initiative").await;
    let attack = "ann: /attack targets:ogre with:shortsword roll:advantage to_hit:50";
    let blow = bot.say(attack).await.messages.remove(0);
    bot.play("/next\n/next").await;
    let late = bot.press("ann", &blow, "Cunning Strike (Poison)").await.text();
    assert!(late.contains("1 forgone"), "{late}");
    assert!(is_refusal(&bot.press("ann", &blow, "Cunning Strike (Trip)").await));
    let next = bot.say(attack).await.messages.remove(0);
    assert!(next.text().contains("sneak attack"), "{}", next.text());
    assert!(bot.press("ann", &next, "Cunning Strike (Trip)").await.text().contains("1 forgone"));
}

#[tokio::test]
async fn what_is_had_once_a_turn_is_not_had_again_by_answering_late() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:5e-2024\nann: /join name:Ann class:monk 9\n/add ogre hp:900 ac:1").await;
    bot.play("/initiative who:Ann value:30\n/initiative").await;
    let first = bot.say("ann: /attack targets:ogre times:1 to_hit:50").await.messages.remove(0);
    let second = bot.say("ann: /attack targets:ogre times:1 to_hit:50").await.messages.remove(0);
    assert!(!is_refusal(&bot.press("ann", &first, "Stunning Strike").await));
    bot.play("/next").await;
    assert!(is_refusal(&bot.press("ann", &second, "Stunning Strike").await));
}

#[tokio::test]
async fn an_amended_blow_neither_meets_nor_ends_what_was_gained_after_it() {
    for (who, later) in [("Ann", "hiding"), ("Post", "raging")] {
        let bot = Bot::start().await;
        bot.play("/fight start\nann: /join name:Ann class:fighter 1\n/add name:Post hp:100 ac:1").await;
        let blow = bot.say("ann: /attack targets:Post to_hit:50 damage:20 slashing").await.messages.remove(0);
        bot.play(&format!("/condition add who:{who} name:{later}")).await;
        let ways = bot.press("gm", &blow, "Amend").await.messages.remove(0);
        bot.press("gm", &ways, "Halve").await;
        assert_eq!(bot.hp("Post").await, 90, "{later}");
        assert!(bot.combatant(who).await["conditions"].to_string().contains(later));
    }
}

#[tokio::test]
async fn a_late_answer_brings_back_no_condition_that_an_earlier_blow_gave() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:5e-2024\nann: /join name:Ann class:paladin 5 gear:longsword\n/add ogre hp:900 ac:1")
        .await;
    bot.play("/initiative who:Ann value:30\n/initiative").await;
    let blows = bot.say("ann: /attack targets:ogre to_hit:50").await.messages.remove(0);
    assert!(blows.text().contains("sapped"), "{}", blows.text());
    bot.play("/next\n/attack targets:Ann to_hit:-50").await;
    assert!(bot.press("ann", &blows, "Divine Smite (attack 2)").await.text().contains("amended"));
    assert!(!bot.combatant("Ogre").await["conditions"].to_string().contains("sapped"));
}

/// Ann takes a blow of 20, `meanwhile` happens, and then the GM halves the blow.
async fn halved_late(class: &str, before: &str, meanwhile: &str) -> Bot {
    let bot = Bot::start().await;
    bot.play(&format!("/fight start\nann: /join name:Ann class:{class} hp:50 saves:con -30\n/add ogre\n{before}"))
        .await;
    let blow = bot.say("/attack attacker:ogre targets:Ann to_hit:50 damage:20 slashing").await.messages.remove(0);
    bot.play(meanwhile).await;
    let ways = bot.press("gm", &blow, "Amend").await.messages.remove(0);
    bot.press("gm", &ways, "Halve").await;
    bot
}

#[tokio::test]
async fn an_amended_blow_breaks_no_concentration_that_began_after_it() {
    let bot = halved_late("cleric 5", "", "ann: /cast bless targets:Ann").await;
    assert!(bot.combatant("Ann").await["conditions"].to_string().contains("blessed"));
}

#[tokio::test]
async fn an_amended_blow_falls_on_the_shape_that_took_it() {
    let bot = halved_late("druid 4", "", "ann: /use wild shape as:wolf").await;
    assert_eq!(bot.hp("Ann").await, 11);
    bot.play("/condition remove who:Ann name:wild shaped").await;
    assert_eq!(bot.hp("Ann").await, 40);
}

#[tokio::test]
async fn an_amended_blow_meets_a_resistance_that_has_ended_since() {
    let bot = halved_late("barbarian 5", "ann: /use rage", "/condition remove who:Ann name:raging").await;
    assert_eq!(bot.hp("Ann").await, 45);
    assert!(!bot.combatant("Ann").await["conditions"].to_string().contains("raging"));
}

#[tokio::test]
async fn a_late_stun_ends_when_it_would_have() {
    for (rules, lasts_out_her_turn) in [("5e", true), ("5e-2024", false)] {
        let bot = Bot::start().await;
        bot.play(&format!(
            "/fight start rules:{rules}\nann: /join name:Ann class:monk 5\n/add ogre hp:900 saves:con -30"
        ))
        .await;
        bot.play("/initiative who:Ann value:99\n/initiative").await;
        let blow = bot.say("ann: /attack targets:ogre times:1 to_hit:50").await.messages.remove(0);
        bot.play("/next\n/next").await;
        assert!(bot.press("ann", &blow, "Stunning Strike").await.text().contains("now stunned"));
        for is_stunned in [lasts_out_her_turn, false] {
            assert_eq!(
                bot.combatant("Ogre").await["conditions"].to_string().contains("stunned"),
                is_stunned,
                "{rules}"
            );
            bot.play("/next").await;
        }
    }
}

#[tokio::test]
async fn a_blow_that_is_ruled_a_miss_gives_back_the_spell_that_its_failed_check_ended() {
    let bot = Bot::start().await;
    bot.play("/fight start rolls:ask\nann: /join name:Ann class:wizard 7 hp:50 saves:con -30\n/add ogre").await;
    bot.play("ann: /cast haste targets:Ann").await;
    let told = bot.say("/attack attacker:ogre targets:Ann to_hit:50 damage:20 slashing").await;
    bot.press("ann", told.messages.last().unwrap(), "Roll save").await;
    assert!(bot.combatant("Ann").await["conditions"].to_string().contains("lethargic"));
    let ways = bot.press("gm", &told.messages[0], "Amend").await.messages.remove(0);
    bot.press("gm", &ways, "Rule it a pass").await;
    let conditions = bot.combatant("Ann").await["conditions"].to_string();
    assert!(conditions.contains("hasted") && !conditions.contains("lethargic"), "{conditions}");
}

#[tokio::test]
async fn whoever_an_amendment_fells_is_prone_although_they_had_got_up() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann hp:30 ac:10\n/add ogre\n/condition add who:Ann name:prone").await;
    let blow = bot.say("/attack attacker:ogre targets:Ann to_hit:-50 damage:40").await.messages.remove(0);
    bot.play("/condition remove who:Ann name:prone").await;
    let ways = bot.press("gm", &blow, "Amend").await.messages.remove(0);
    bot.press("gm", &ways, "Rule it a fail").await;
    assert!(bot.combatant("Ann").await["conditions"].to_string().contains("prone"));
}

#[tokio::test]
async fn an_amendment_that_saves_one_shape_leaves_the_next() {
    let bot = halved_late("druid 4", "ann: /use wild shape as:wolf", "ann: /use wild shape as:black bear").await;
    assert_eq!(bot.hp("Ann").await, 19);
}

#[tokio::test]
async fn an_answer_to_an_area_names_whom_it_is_for_on_a_phone() {
    let bot = Bot::start().await;
    bot.play("/fight start monsters:auto\nann: /join name:Ann class:bard 9 hp:900").await;
    bot.play("/add name:Bob, Cy side:party hp:900\n/add young white dragon\n/initiative who:dragon value:99").await;
    let answer = bot.say("/initiative").await;
    let labels = Vec::from_iter(answer.messages.iter().flat_map(|card| card.buttons()).map(|it| it.label.as_str()));
    assert!(labels.contains(&"Cutting Words (Damage) (Ann, Bob)"), "{labels:?}");
}

#[tokio::test]
async fn cleave_is_offered_only_with_a_second_foe_in_reach() {
    for (square, is_offered) in [("B3", true), ("D2", false)] {
        let bot = Bot::start().await;
        bot.play("/fight start rules:5e-2024\nann: /join name:Ann class:barbarian 3").await;
        bot.play("/add name:Post, Pole hp:900 ac:1\n/map attach size:8x8").await;
        bot.play("/move who:Ann to:H8\n/move who:Post to:H6\n/move who:Pole to:F8").await;
        bot.play(&format!("/move who:Ann to:B2\n/move who:Post to:C2\n/move who:Pole to:{square}")).await;
        let blow = bot.say("ann: /attack targets:post with:greataxe roll:advantage").await.messages.remove(0);
        assert!(blow.text().contains("hits"), "{}", blow.text());
        assert_eq!(blow.buttons().any(|it| it.label.starts_with("Cleave")), is_offered, "{square}");
    }
}
