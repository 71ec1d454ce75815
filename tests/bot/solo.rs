//! Where the bot, as it plays the monsters, must stop for a person.

use crate::harness::Bot;

#[tokio::test]
async fn it_waits_for_a_heros_opportunity_attack_and_then_plays_on() {
    for answer in ["Ann strikes Veteran", "Play on"] {
        let bot = Bot::start().await;
        bot.play(
            "/fight start monsters:auto
             ann: /join name:Ann class:fighter 9
             bob: /join name:Wiz class:wizard 5 hp:200
             /add name:veteran hp:200 tactics:hates Wiz
             /group set layout:Ann + Veteran
             /initiative who:Ann value:30\n/initiative who:Wiz value:-9\n/initiative",
        )
        .await;
        let played = bot.say("ann: /next").await.messages.remove(0);
        assert_eq!(bot.export().await["turn"], "Veteran", "{played:?}");
        bot.press("ann", &played, answer).await;
        assert_eq!(bot.export().await["turn"], "Wiz");
    }
}
