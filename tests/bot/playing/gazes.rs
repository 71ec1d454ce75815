//! Saves that come as a turn starts, at a table whose players roll their own.

use tussle::sandbox::Answer;

use crate::harness::Bot;

/// Starts Ann's turn beside a monster, with a save that she is sure to fail.
async fn start_beside(monster: &str) -> (Bot, Answer) {
    let bot = Bot::start().await;
    bot.play(&format!("/fight start rolls:ask\nann: /join name:Ann hp:60 saves:con -30\n/add name:{monster}")).await;
    bot.play("/add name:Bob side:party hp:9\n/group join who:Ann with:foes").await;
    bot.play("/initiative who:Bob value:31\n/initiative who:Ann value:30\n/initiative").await;
    let answer = bot.say("/next").await;
    (bot, answer)
}

#[tokio::test]
async fn a_gaze_waits_for_its_players_save() {
    let (bot, answer) = start_beside("Basilisk").await;
    let gaze = answer.messages.iter().find(|card| card.text().contains("has a save to roll")).unwrap();
    assert!(gaze.text().contains("Petrifying Gaze"), "{answer:?}");
    assert!(bot.press("ann", gaze, "Roll save").await.text().contains("restrained"));
}

#[tokio::test]
async fn a_hidden_creatures_gaze_is_rolled_at_once_and_not_named() {
    let (bot, answer) = start_beside("Basilisk hidden:true").await;
    assert!(answer.messages.iter().all(|card| card.ephemeral() || !card.text().contains("Gaze")), "{answer:?}");
    assert!(bot.combatant("Ann").await["conditions"].to_string().contains("restrained"));
}

#[tokio::test]
async fn a_stench_that_is_saved_against_a_round_late_has_worn_off() {
    let (bot, answer) = start_beside("Ghast").await;
    let stench = answer.messages.iter().find(|card| card.text().contains("has a save to roll")).unwrap();
    bot.play("/group leave who:Ann\n/next\n/next\n/next").await;
    assert!(bot.press("ann", stench, "Roll save").await.text().contains("no longer poisoned"));
    assert!(!bot.combatant("Ann").await["conditions"].to_string().contains("poisoned"));
}

#[tokio::test]
async fn an_immunity_to_a_hidden_creatures_stench_holds_and_is_not_named() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann hp:60 saves:con 30\n/add name:Ghast hidden:true").await;
    bot.play("/group join who:Ghast with:Ann\n/initiative who:Ann value:30\n/initiative\n/next").await;
    let conditions = bot.combatant("Ann").await["conditions"].to_string();
    assert!(conditions.contains("immune to something") && !conditions.contains("stench"), "{conditions}");
    bot.play("/edit who:Ann saves:con -30\n/next\n/next").await;
    assert!(!bot.combatant("Ann").await["conditions"].to_string().contains("poisoned"));
}
