//! What someone meets who has read nothing: the first card, the help, and a portrait.

use strum::IntoEnumIterator;
use tussle::data::GameId;

use crate::harness::{Bot, eventually, is_refusal};

#[tokio::test]
async fn buttons_alone_lead_to_a_running_fight_in_every_game() {
    let bot = Bot::start().await;
    for (game, order) in GameId::iter().zip([["party", "foes"], ["foes", "party"]].into_iter().cycle()) {
        let mut answer = bot.say(&format!("/fight start rules:{game}")).await;
        for label in [&format!("Ready-made {}", order[0]), &format!("Ready-made {}", order[1]), "Roll initiative"] {
            answer = bot.press("gm", &answer.messages[0], label).await;
            assert!(!is_refusal(&answer) && !answer.text().contains("blank"), "{game}: {}", answer.text());
        }
        assert!(answer.text().contains("Round 1"), "{game}: {}", answer.text());
        bot.play("/auto\n/fight end").await;
    }
}

#[tokio::test]
async fn a_player_takes_a_ready_made_hero_and_keeps_it() {
    let bot = Bot::start().await;
    let start = bot.say("/fight start").await;
    assert!(is_refusal(&bot.press("ann", &start.messages[0], "Ready-made party").await));
    let party = bot.press("gm", &start.messages[0], "Ready-made party").await;
    bot.press("ann", &party.messages[0], "Play Vex").await;
    assert!(is_refusal(&bot.press("bob", &party.messages[0], "Play Vex").await));
    bot.play("/fight end\n/fight start\nann: /join").await;
    assert_eq!(bot.hp("Vex").await, 24);
}

#[tokio::test]
async fn every_command_in_the_help_can_be_tapped_and_no_name_can() {
    let bot = Bot::start().await;
    let raw = |answer: &tussle::sandbox::Answer| answer.messages[0].embeds[0].description.clone().unwrap();
    eventually("the ids are known", async || raw(&bot.say("/help").await).contains("</cast:")).await;
    let help = bot.say("/help").await;
    let untappable = regex::Regex::new(r"(^|\s)/[a-z]+").unwrap();
    for topic in &help.messages[0].menus().next().unwrap().options {
        let text = raw(&bot.sandbox.select("gm", &help.messages[0], &[&topic.label]).await.unwrap());
        assert!(text.contains(&topic.label) && text.len() < 1500 && !untappable.is_match(&text), "{text}");
    }
    bot.play("/fight start\n/add name:/fight end hp:1\n/hp who:foes change:-1").await;
    let refusal = raw(&bot.say("/attack attacker:/fight end targets:/fight end damage:1").await);
    assert!(refusal.starts_with("“/fight end” is dead") && refusal.contains("</undo:"), "{refusal}");
}

#[tokio::test]
async fn a_portrait_is_drawn_and_stays_with_its_character() {
    const PAINT: [u8; 3] = [200, 20, 160];
    let bot = Bot::start().await;
    image::RgbImage::from_pixel(300, 400, PAINT.into()).save(bot.dir.path().join("face.png")).unwrap();
    std::fs::write(bot.dir.path().join("face.txt"), "no picture").unwrap();
    let is_painted = async || {
        let picture = image::load_from_memory(&bot.say("/fight picture").await.messages[0].files[0].bytes).unwrap();
        let is_paint = |pixel: &&[u8; 3]| pixel.iter().zip(PAINT).all(|(a, b)| a.abs_diff(b) < 8);
        picture.into_rgb8().as_chunks::<3>().0.iter().filter(is_paint).count() > 3000
    };
    bot.play("/fight start\nann: /join name:Ann class:bard 2").await;
    bot.refuses("ann: /edit who:me portrait:face.txt", "can't be used as a portrait").await;
    bot.play("ann: /edit who:me portrait:face.png\nann: /edit who:me level:3\n/fight end\n/fight start\nann: /join")
        .await;
    assert!(is_painted().await);
    bot.press("ann", &bot.say("ann: /sheet").await.messages[0], "Remove the portrait").await;
    assert!(!is_painted().await);
}
