//! The bot playing by itself, in a simulation and at the table.

use tussle::{app::fight::forecast::read_fight, autopilot::Estimates, forecast::Simulation};

use crate::harness::Bot;

#[tokio::test]
async fn a_seeded_run_ends_as_the_same_fight_does_in_the_bot() {
    let bot = Bot::start().await;
    bot.play("/fight start monsters:auto\n/add name:6 goblins, ogre").await;
    for class in ["Fighter", "Rogue", "Cleric", "Wizard"] {
        bot.play(&format!("/add name:The {class} class:{class} 3 side:party tactics:cunning")).await;
    }
    // No die has been rolled yet, so the bot's dice are those of the first run with its seed.
    let file = bot.say("/fight export").await.messages[0].files[0].bytes.to_vec();
    let simulation = Simulation::new(read_fight("fight.json".into(), file).unwrap(), 1).unwrap();
    let run = simulation.run(0, &mut Estimates::default());

    let mut answer = bot.say("/initiative").await;
    while answer.messages[0].buttons().any(|button| button.label == "Play on") {
        answer = bot.press("gm", &answer.messages[0], "Play on").await;
    }
    assert!(answer.text().contains("No foe in sight is left") && run.rounds > 1, "{}", answer.text());
    assert_eq!(bot.export().await["round"], run.fight.scene.order.round);
    for simulated in run.fight.all() {
        let played = bot.combatant(&simulated.name).await;
        assert_eq!(played["hp"], simulated.health.current(), "{}", simulated.name);
        assert_eq!(played["slots"], serde_json::json!(simulated.slots().unwrap_or_default()), "{}", simulated.name);
    }
}

#[tokio::test]
async fn monsters_go_round_a_wall_of_fire_unless_that_is_too_far() {
    for (rows, from, is_burnt) in [(10, "G6", false), (13, "G13", true)] {
        let bot = Bot::start().await;
        bot.play("/fight start\n/add name:Wiz class:wizard 9 side:party hp:999\n/add name:Wolf hp:99").await;
        bot.play(&format!("/map attach size:20x{rows}\n/move who:Wiz, Wolf to:B2, L2")).await;
        let card = bot.say(&format!("/cast spell:wall of fire caster:Wiz at:{from} toward:N")).await.messages.remove(0);
        bot.press("gm", &card, "Cast here").await;
        bot.play("/initiative who:Wolf value:30\n/initiative\n/auto").await;
        assert_eq!(bot.hp("Wolf").await < 99, is_burnt, "{from}");
    }
}

#[tokio::test]
async fn monsters_go_round_a_wall_that_lies_between_the_squares() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:3.5\n/add name:Wiz level:1 side:party hp:999\n/add name:Wolf hp:99").await;
    bot.play("/map attach size:20x10\n/move who:Wiz, Wolf to:B2, L2").await;
    let card = bot.say("/cast spell:wall of fire caster:Wiz at:G4 toward:N").await.messages.remove(0);
    bot.press("gm", &card, "Cast here").await;
    bot.play("/initiative who:Wolf value:30\n/initiative").await;
    assert!(bot.say("/auto").await.text().contains("Bite"));
    assert_eq!(bot.hp("Wolf").await, 99);
}

#[tokio::test]
async fn the_card_does_not_close_a_fight_in_which_a_troll_is_only_down() {
    let bot = Bot::start().await;
    bot.play("/fight start\n/add name:Ann side:party hp:99\n/add name:troll\n/hp who:troll change:=1").await;
    bot.play("/attack attacker:Ann targets:troll with:Axe to_hit:99 damage:9 slashing\n/hp who:troll change:=1").await;
    bot.play("/initiative who:Ann value:99\n/initiative").await;
    let told = bot.say("/auto").await.text();
    assert!(told.contains("Down, but not dead: Troll") && !told.contains("fight end"), "{told}");
}

#[tokio::test]
async fn a_drain_that_kills_is_told_after_its_blow() {
    let bot = Bot::start().await;
    bot.play("/fight start\n/add name:Ann side:party hp:5\n/add name:Succubus/Incubus").await;
    bot.play("/condition add who:Ann name:charmed\n/hp who:Ann change:temp 99").await;
    let told = bot.say("/cast spell:Draining Kiss caster:Succubus/Incubus targets:Ann").await.text();
    assert!(told.contains("dead") && !told.contains("no damage"), "{told}");
}

#[tokio::test]
async fn a_player_is_not_stranded_on_the_turn_of_a_statue_or_of_one_whom_they_command() {
    for spoiler in ["/condition add who:Ogre name:petrified", "ann: /cast spell:command targets:Ogre dc:99"] {
        let bot = Bot::start().await;
        bot.play("/fight start monsters:auto\nann: /join name:Ann class:cleric 3\n/add name:Ogre").await;
        bot.play(&format!("/initiative who:Ann value:99\n/initiative\n{spoiler}\nann: /next")).await;
        let told = bot.say("ann: /next").await.text();
        assert!(told.contains("Round 2: Ann"), "{spoiler}: {told}");
    }
}

#[tokio::test]
async fn a_forecast_rolls_the_saves_that_wait() {
    let bot = Bot::start().await;
    bot.play("/fight start rolls:ask\nann: /join name:Ann class:fighter 9 hp:8 saves:dex -30\n/add name:rat").await;
    let card = bot.say("/cast spell:fireball dc:15 targets:Ann").await.text();
    assert!(card.contains("has a save to roll"), "{card}");
    let forecast = bot.say("/fight forecast").await.text();
    assert!(forecast.contains("The party wins 0%"), "{forecast}");
}

#[tokio::test]
async fn a_forecast_says_who_is_down_and_what_a_game_leaves_to_the_gm() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:marvel\n/add name:Ann side:party hp:9 stats:magic Rm\n/add name:Cur hp:9").await;
    bot.play("/add name:Bob side:party hp:9\n/hp who:Bob change:-9").await;
    let forecast = bot.say("/fight forecast").await.text();
    for words in ["**Bob**: down now", "Only outright deaths", "spells that its sheet does not list"] {
        assert!(forecast.contains(words), "{forecast}");
    }
}

#[tokio::test]
async fn a_player_who_shares_a_turn_has_only_their_own_part_played() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:marvel\nann: /join name:Ann hp:9\nbob: /join name:Bob hp:9").await;
    bot.play("/add name:Cur hp:9\n/initiative who:party value:30\n/initiative").await;
    let told = bot.say("ann: /auto").await.text();
    assert!(told.contains("Played by the bot: Ann") && !told.contains("**Bob** does"), "{told}");
}

#[tokio::test]
async fn in_3_5_a_step_leaves_time_for_a_full_attack_and_two_do_not() {
    for (from, attacks) in [("B1", 2), ("A1", 1)] {
        let bot = Bot::start().await;
        bot.play("/fight start rules:3.5\n/add name:Ann side:party hp:9\n/add name:Cur hp:99 ac:1").await;
        bot.play(&format!("/map attach size:9x9\n/move who:Ann, Cur to:{from}, D1")).await;
        bot.play("/initiative who:Ann value:99\n/initiative\n/move who:Ann to:C1").await;
        let told = bot.say("/attack attacker:Ann targets:Cur with:Axe +9/+4 damage:1").await.text();
        assert_eq!(told.matches("Axe ").count(), attacks, "{told}");
    }
}

#[tokio::test]
async fn the_burning_have_one_button_for_it() {
    let bot = Bot::start().await;
    bot.play("/fight start rules:5e-2024\nann: /join name:Ann class:fighter 3\n/add ogre").await;
    bot.play("/condition add who:Ann name:burning\n/initiative who:Ann value:99").await;
    let answer = bot.say("/initiative").await;
    let labels = Vec::from_iter(answer.messages.iter().flat_map(|card| card.buttons()).map(|it| it.label.as_str()));
    assert!(labels.contains(&"Put it out") && !labels.contains(&"burning"), "{labels:?}");
}
