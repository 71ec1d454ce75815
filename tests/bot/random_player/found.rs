//! The faults that random play has found, each cut down to a few lines.

use crate::harness::Bot;

async fn duel(then: &str) -> Bot {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann hp:20 dc:15\n/add name:Brute hp:90").await;
    bot.play(then).await;
    bot
}

#[tokio::test]
async fn a_card_that_is_older_than_the_map_offers_placements_that_work() {
    let bot = duel("").await;
    let card = bot.say("ann: /cast shatter").await;
    bot.play("/map attach size:8x8\n/move who:Ann, Brute to:A1, G7").await;
    let first = bot.press("ann", card.card().unwrap(), "Brute").await;

    bot.play("/map attach size:9x9\n/move who:Ann, Brute to:A1, G7").await;
    assert!(bot.press("ann", first.card().unwrap(), "Brute").await.text().contains("no longer attached"));
    let second = bot.press("ann", card.card().unwrap(), "Brute").await;
    let result = bot.press("ann", second.card().unwrap(), "Brute").await;
    assert!(result.text().contains("Ann casts Shatter"), "{}", result.text());
}

#[tokio::test]
async fn someone_who_is_revealed_under_a_new_name_keeps_the_old_one_secret() {
    let bot = duel("/add name:2 assassins hidden:true").await;
    let revealed = bot.say("/edit who:Assassin 2 called:Beggar hidden:false").await;
    assert!(bot.press("gm", revealed.card().unwrap(), "GM").await.text().contains("Assassin 2 → Beggar"));
    let rolled = bot.say("/initiative").await.messages[0].text();
    for text in [revealed.text(), rolled] {
        assert!(text.contains("Beggar") && !text.contains("Assassin"), "{text}");
    }
}
