//! Grapples, as their holders and captives move, and as the blows that made them are amended.

use serde_json::json;

use crate::{
    harness::{Bot, is_refusal},
    playing::table::wizard,
};

const BITE: &str = "/attack attacker:toad with:bite targets:Ann to_hit:40";
const SWALLOW: &str = "/attack attacker:toad with:swallow targets:Ann to_hit:40";
const ON_A_MAP: &str = "/map attach size:12x12\n/move who:Ann, toad to:C3, D3";

async fn conditions(bot: &Bot, who: &str) -> String {
    bot.combatant(who).await["conditions"].to_string()
}

async fn is_with_ann(bot: &Bot, who: &str) -> bool {
    let group = bot.combatant("Ann").await["group"].clone();
    !group.is_null() && group == bot.combatant(who).await["group"]
}

/// Makes a blow, plays on, and then rules that the blow missed.
async fn miss_after(bot: &Bot, blow: &str, then: &str) -> String {
    let card = bot.say(blow).await.messages.remove(0);
    bot.play(then).await;
    let panel = bot.press("gm", &card, "Amend…").await.messages.remove(0);
    bot.press("gm", &panel, "Rule it a pass or a miss").await.text()
}

#[tokio::test]
async fn a_stirge_goes_with_its_victim_and_lets_go_if_it_flies_off() {
    let on_a_map = "/map attach size:12x12\n/move who:Ann, stirge to:C3, D3";
    for (scene, step, clings) in [
        ("", "ann: /group leave who:Ann", true),
        ("", "ann: /group join who:Ann with:Ogre", true),
        ("", "/group leave who:stirge", false),
        (on_a_map, "ann: /move who:Ann to:C9", true),
        (on_a_map, "/move who:stirge to:C4", true),
        (on_a_map, "/move who:stirge to:H8", false),
    ] {
        let bot = wizard(&format!("/add name:Stirge\n{scene}\n/attack attacker:stirge targets:Ann to_hit:40")).await;
        assert!(conditions(&bot, "Ann").await.contains("leeched"));
        let answer = bot.say(step).await.text();
        assert_eq!(conditions(&bot, "Ann").await.contains("leeched"), clings, "{step}: {answer}");
        assert!(!clings || !answer.contains("opportunity"), "{step}: {answer}");
        assert_eq!(is_with_ann(&bot, "Stirge").await, clings, "{step}: {answer}");
    }
}

#[tokio::test]
async fn what_has_latched_on_in_adnd_goes_with_its_victim() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:adnd\nann: /join name:Ann hp:99 ac:10\n/add name:Giant Leech").await;
    bot.play("/attack attacker:leech targets:Ann to_hit:40\nann: /group leave who:Ann").await;
    assert!(conditions(&bot, "Ann").await.contains("latched") && is_with_ann(&bot, "Giant Leech").await);
}

#[tokio::test]
async fn a_hold_breaks_when_the_two_part_and_lasts_if_they_go_together() {
    for (scene, step, is_held) in [
        ("", "/group leave who:toad", false),
        ("", "/group set layout:toad + Ogre", false),
        ("", "/group leave who:toad, Ann", true),
        ("", "/group join who:Ann, toad with:Ogre", true),
        ("", "/attack attacker:toad with:bite targets:ogre", true),
        (ON_A_MAP, "/move who:toad to:H8", false),
        (ON_A_MAP, "/move who:toad to:C4", true),
        (ON_A_MAP, "/move who:Ann, toad to:C9, D9", true),
    ] {
        let bot = wizard(&format!("/add name:Giant Toad\n{scene}\n{BITE}\n{step}")).await;
        assert_eq!(conditions(&bot, "Ann").await != "[]", is_held, "{step}");
        assert_eq!(is_with_ann(&bot, "Giant Toad").await, is_held, "{step}");
    }
}

#[tokio::test]
async fn a_player_may_drag_their_own_captive_and_nobody_else() {
    let bot = wizard("/add name:Kobold\n/map attach size:12x12\n/move who:Ann, kobold to:C3, D3").await;
    let drag = "ann: /move who:Ann, kobold to:10 ft south";
    assert!(is_refusal(&bot.say(drag).await));
    bot.play("/condition add who:kobold name:incapacitated\n/edit who:Ann skills:athletics +40").await;
    bot.play(&format!("ann: /use grapple targets:kobold\n{drag}")).await;
    assert!(conditions(&bot, "Kobold").await.contains("grappled"));
    for line in ["ann: /move who:kobold to:H8", "ann: /move who:Ann, kobold to:C6, L12"] {
        assert!(is_refusal(&bot.say(line).await), "{line}");
    }
}

#[tokio::test]
async fn a_captive_may_be_dragged_to_its_death() {
    let bot = wizard("/add name:Kobold hp:1\n/map attach size:20x20\n/move who:Ann, kobold to:C3, D3").await;
    bot.play("/condition add who:kobold name:incapacitated\n/edit who:Ann hp:999 skills:athletics +40").await;
    bot.play("ann: /use grapple targets:kobold").await;
    let card = bot.say("/cast cloudkill caster:Ann slot:0 at:F11").await.messages.remove(0);
    bot.press("gm", &card, "Cast here").await;
    assert_eq!(bot.hp("Kobold").await, 1);
    bot.play("ann: /move who:Ann, kobold to:30 ft south").await;
    assert_eq!(bot.hp("Kobold").await, 0);
}

#[tokio::test]
async fn undoing_a_hold_takes_back_what_needed_it() {
    let tentacle = "/attack attacker:kraken with:tentacle targets:Ann to_hit:40";
    let gulp = "/attack attacker:kraken with:bite targets:Ann to_hit:40";
    for (monster, blow, then, is_unhurt) in [("Giant Toad", BITE, SWALLOW, true), ("Kraken", tentacle, gulp, false)] {
        let bot = wizard(&format!("/add name:{monster}")).await;
        let amended = miss_after(&bot, blow, then).await;
        assert_eq!((conditions(&bot, "Ann").await, bot.hp("Ann").await == 200), ("[]".into(), is_unhurt), "{amended}");
        bot.play("/undo").await;
        assert!(conditions(&bot, "Ann").await.contains("swallowed"), "{monster}");
    }
}

#[tokio::test]
async fn so_it_does_where_swallowing_takes_no_attack() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:5e-2024\nann: /join name:Ann class:wizard 9 hp:200\n/add name:Giant Toad").await;
    let amended = miss_after(&bot, BITE, "/cast swallow caster:toad targets:Ann").await;
    assert!(amended.contains("Bite misses"), "{amended}");
    assert_eq!(bot.combatant("Ann").await["conditions"], json!([]));
}

#[tokio::test]
async fn so_it_does_after_the_turn_has_passed() {
    let bot = wizard("/add name:Giant Toad\n/initiative who:toad value:40\n/initiative").await;
    miss_after(&bot, BITE, &format!("{SWALLOW}\n/next")).await;
    assert_eq!(conditions(&bot, "Ann").await, "[]");
}

#[tokio::test]
async fn halving_a_blow_brings_back_no_hold_and_takes_back_no_later_blow() {
    for then in ["/group leave who:toad".to_owned(), format!("{SWALLOW}\n/hp who:toad change:-100")] {
        let bot = wizard("/add name:Giant Toad").await;
        let bite = bot.say(BITE).await.messages.remove(0);
        let bitten = 200 - bot.hp("Ann").await;
        bot.play(&then).await;
        let (before, panel) = (bot.hp("Ann").await, bot.press("gm", &bite, "Amend…").await.messages.remove(0));
        bot.press("gm", &panel, "Halve").await;
        assert_eq!(bot.hp("Ann").await - before, bitten - bitten / 2, "{then}");
        assert!(!conditions(&bot, "Ann").await.contains("grappled"), "{then}");
    }
}

#[tokio::test]
async fn an_earlier_hold_still_stands() {
    let bot = wizard(&format!("/add name:Giant Toad\n{BITE}")).await;
    miss_after(&bot, BITE, SWALLOW).await;
    assert!(conditions(&bot, "Ann").await.contains("swallowed"));
}

#[tokio::test]
async fn a_shield_that_undoes_a_hold_does_the_same_after_an_undo() {
    let bot = wizard("/add name:Giant Toad\n/edit who:Ann ac:23").await;
    let bite = loop {
        let card = bot.say("/attack attacker:toad with:bite targets:Ann to_hit:7").await.messages.remove(0);
        if card.text().contains("grappled") && !card.text().contains("crit") {
            break card;
        }
        bot.play("/undo").await;
    };
    bot.play(SWALLOW).await;
    for _ in 0..2 {
        bot.press("ann", &bite, "Shield").await;
        assert_eq!(bot.hp("Ann").await, 200);
        bot.play("/undo\n/redo\n/undo").await;
    }
}
