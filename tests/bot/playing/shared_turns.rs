//! Turns in which more than one person, or a person and the bot, have something to do.

use crate::harness::{Bot, is_refusal};

#[tokio::test]
async fn it_waits_for_a_heros_opportunity_attack_and_then_plays_on() {
    for (veterans, answer) in
        [("veteran", "Ann strikes Veteran"), ("veteran", "Play on"), ("2 veterans", "Ann strikes Veteran 1")]
    {
        let bot = Bot::start().await;
        bot.play(&format!(
            "/fight start monsters:auto
             ann: /join name:Ann class:fighter 9
             bob: /join name:Wiz class:wizard 5 hp:200
             /add name:{veterans} hp:200 tactics:hates Wiz
             /group set layout:Ann + foes
             /initiative who:Ann value:30\n/initiative who:Wiz value:-9\n/initiative"
        ))
        .await;
        let played = bot.say("ann: /next").await.messages.remove(0);
        assert!(bot.export().await["turn"].to_string().contains("Veteran"), "{played:?}");
        bot.press("ann", &played, answer).await;
        assert_eq!(bot.export().await["turn"], "Wiz");
    }
}

#[tokio::test]
async fn in_a_turn_that_heroes_share_each_player_has_buttons_of_their_own() {
    let bot = Bot::start().await;
    bot.play(
        "/fight start rules:adnd
     ann: /join name:Ann hp:20\nbob: /join name:Bob hp:20\n/add name:Post hp:500
     ann: /attack targets:post with:club damage:1d6\nbob: /attack targets:post with:whip damage:1d2
     /initiative who:party value:1\n/initiative who:post value:9",
    )
    .await;
    let mut turn = bot.say("/initiative").await.messages.remove(0);
    if !turn.text().contains("Ann") {
        turn = bot.say("/next").await.messages.remove(0);
    }
    for (player, button) in [("ann", "Ann: club"), ("bob", "Bob: whip")] {
        let answer = bot.press(player, &turn, button).await;
        assert!(!is_refusal(&answer), "{answer:?}");
    }
}
