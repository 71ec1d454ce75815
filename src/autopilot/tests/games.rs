//! Turns in the games other than 5e.

use super::*;
use crate::engine::test_fight::typed::OTHER_GAMES;

fn against(game: GameId, kind: &str, heroes: &str) -> TestFight {
    let test = TestFight::under(game).heroes(heroes, "hp = 500, ac = 10, level = 1");
    test.monsters(1, kind).ordered(&format!("{kind}, {heroes}"))
}

#[test]
fn every_monster_with_a_weapon_does_something_with_its_turn() {
    let mut idle = Vec::new();
    for game in OTHER_GAMES {
        for (name, sheet) in game_of(game).book().monsters().iter() {
            let test = TestFight::under(game).heroes("Ann", "hp = 500, ac = 10, level = 1");
            let mut test = test.with("It", 1, Side::Foes, sheet.clone()).ordered("It, Ann");
            let is_armed = sheet.weapons().any(|it| it.requires.is_empty() && it.cost.is_none());
            let told = play(&mut test, 1);
            if is_armed && told.iter().all(|told| told.ends_with("(nobody in reach)") || told.ends_with("do harm)")) {
                idle.push(format!("{game} {name}"));
            }
        }
    }
    assert_eq!(idle, [""; 0]);
}

#[test]
fn a_drain_that_stacks_goes_on_and_the_forecast_says_what_it_leaves_out() {
    let mut test = against(GameId::Dnd35, "Shadow", "Ann");
    test.give_condition("Ann", "strength loss");
    assert!(play(&mut test, 1)[0].contains("on Ann"));
    assert_eq!(unplayed(&test.fight, test.get("Shadow")), ["part of Incorporeal Touch", "Create Spawn"]);
}

#[test]
fn a_statue_is_left_alone_and_is_out_of_the_fight() {
    for game in [GameId::Dnd35, GameId::Dnd5e, GameId::Dnd2024] {
        let mut test = against(game, "Cockatrice", "Ann, Bob").grouped("Ann + Cockatrice");
        test.give_condition("Ann", "petrified");
        assert!(play(&mut test.clone(), 1)[0].contains("on Bob"), "{game}");
        test.give_condition("Bob", "petrified");
        assert_eq!(test.fight.outcome(), Some(Some(Side::Foes)), "{game}");
    }
}

#[test]
fn the_staggered_stand_up_or_strike() {
    for (is_prone, expected) in [(true, "(to be rid of it)"), (false, "on Ann")] {
        let mut test = against(GameId::Dnd35, "Ogre", "Ann");
        test.give_condition("Ogre", "staggered");
        is_prone.then(|| test.give_condition("Ogre", "prone"));
        assert!(matches!(&play(&mut test, 1)[..], [told] if told.contains(expected)));
    }
}

#[test]
fn a_weapon_that_is_known_to_fail_is_not_called_out_of_reach() {
    let club = "hp = 9, actions = [{ name = 'Club', attack = 'melee', reach = 5, damage = '1d6 bludgeoning' }]";
    let mut test = TestFight::under(GameId::Adnd).heroes("Ann", club).monsters(1, "Gargoyle").ordered("Ann, Gargoyle");
    test.fight.scene.settings.foe_stats = FoeStats::Open;
    assert_eq!(play(&mut test, 1), ["Ann: (no attack that would do harm)"]);
}

#[test]
fn the_cunning_leave_the_helpless_until_nobody_is_upon_them() {
    let mut test = against(GameId::Dnd35, "Orc", "Ann, Bob").grouped("Ann + Bob + Orc");
    test.edit("Ann").health.hp = 1;
    test.give_condition("Ann", "paralyzed");
    assert!(play(&mut with_tactics(test, "Orc", "cunning"), 1)[0].contains("on Bob"));
}

#[test]
fn what_the_bot_plays_is_not_listed_as_unplayed_and_willpower_is() {
    let listed = |game, kind| {
        let test = against(game, kind, "Ann");
        unplayed(&test.fight, test.get(kind))
    };
    assert_eq!(listed(GameId::Marvel, "Back-Room Sorcerer"), ["spells that its sheet does not list"]);
    assert_eq!(listed(GameId::Adnd, "Medusa"), ["part of Gaze"]);
    assert!(listed(GameId::Mage, "Hired Gun").contains(&"Willpower".to_owned()));
    assert!(listed(GameId::Dnd35, "Troll")[0].starts_with("getting up"));
}

#[test]
fn a_spell_that_works_only_where_the_gm_says_is_left_alone_and_named() {
    let mut test = against(GameId::Dnd35, "Nymph", "Ann");
    let nymph = test.edit("Nymph").sheet_mut();
    (nymph.spells, nymph.actions) = (vec!["Rusting Grasp".into()], Vec::new());
    assert!(unplayed(&test.fight, test.get("Nymph")).contains(&"Rusting Grasp".to_owned()));
    assert!(play(&mut test, 1).iter().all(|told| !told.contains("Rusting Grasp")));
}

#[test]
fn every_monster_fights_its_like_with_no_refusal() {
    let mut faults = Vec::new();
    for game in OTHER_GAMES.into_iter().chain(EDITIONS) {
        for (name, sheet) in game_of(game).book().monsters().iter().filter(|(_, sheet)| sheet.hp.is_some()) {
            let test = TestFight::under(game).with("Ann", 1, Side::Party, sheet.clone());
            let test = test.with("It", 1, Side::Foes, sheet.clone()).grouped("Ann + It");
            let run = Simulation::new(test.fight, 1).unwrap().run(0, &mut Estimates::default());
            faults.extend(run.refusals.first().map(|refusal| format!("{game} {name}: {refusal}")));
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn turning_someone_to_stone_is_worth_more_than_a_bite() {
    let mut test = against(GameId::Dnd35, "Basilisk", "Ann").grouped("Ann + Basilisk");
    let told = play(&mut test, 1);
    assert!(told[0].contains("Gaze"), "{told:?}");
}

#[test]
fn an_attacker_who_is_sickened_on_the_way_in_makes_no_attack() {
    let test = TestFight::under(GameId::Dnd35).heroes("Ann", "hp = 50, ac = 1, level = 5, dc = 40");
    let mut test = test.monsters(1, "Wolf").ordered("Wolf, Ann");
    test.cast("Ann", "Stinking Cloud", "Ann", &[20]);
    play(&mut test, 1);
    assert_eq!((test.conditions("Wolf").contains("nauseated"), test.hp("Ann")), (true, 50));
}

#[test]
fn a_forecast_names_a_drain_that_comes_with_damage() {
    let test = against(GameId::Dnd35, "Wight", "Ann");
    assert!(unplayed(&test.fight, test.get("Wight")).contains(&"part of Slam".to_owned()));
}

#[test]
fn a_wail_that_needs_darkness_and_a_rake_that_needs_both_claws_are_left_to_the_gm() {
    for (kind, ability) in [("Banshee", "Wail"), ("Tiger", "Rake")] {
        let test = TestFight::under(GameId::Adnd).heroes("Ann, Bob", "hp = 300, ac = -4").monsters(1, kind);
        let told = play(&mut test.ordered(&format!("{kind}, Ann, Bob")), 2);
        assert!(!told.is_empty() && told.iter().all(|it| !it.contains(ability)), "{told:?}");
    }
}

#[test]
fn a_full_attack_does_not_go_on_in_another_group() {
    for (groups, goes_on) in [("Ann + Bob + Troll", true), ("Ann + Troll", false)] {
        let mut test = against(GameId::Dnd35, "Troll", "Ann, Bob").grouped(groups);
        test.edit("Ann").health.hp = 1;
        test.edit("Troll").history.last_attacked = Some(test.id("Ann"));
        let told = play(&mut test, 1);
        assert_ne!(test.life("Ann"), Life::Up);
        assert_eq!(told.iter().any(|it| it.contains("on Bob")), goes_on, "{told:?}");
    }
}

#[test]
fn one_who_shares_a_turn_with_a_leaver_strikes_in_passing_and_keeps_its_action() {
    let mut test = against(GameId::Adnd, "Orc", "Ann").grouped("Ann + Orc");
    let (ann, orc) = (test.id("Ann"), test.id("Orc"));
    test.fight.scene.order.turns.truncate(1);
    test.fight.scene.order.turns[0].members.push(ann);
    let (mut engine, estimates) = (Engine::new(test.fight, Dice::new(Seeded::new(1))), &mut Estimates::default());
    let mut pilot = Autopilot::new(&mut engine, estimates, Charge::Only(vec![orc]));
    pilot.play(Move::Travel { who: vec![ann], to: crate::engine::Destination::Alone }, ann, Why::Flees).unwrap();
    assert_eq!(pilot.steps.last().unwrap().choice, Some((orc, Why::Opportunity)));
    assert!(engine.fight().get(orc).unwrap().turn.has_action_left());
}

#[test]
fn a_hero_with_no_speed_walks_as_far_as_the_game_has_people_walk() {
    let armed = "hp = 50, ac = 5, level = 1, actions = [{ name = 'Club', attack = 'melee', reach = 5, to_hit = 1, damage = '1d6' }]";
    for (game, arrives) in [(GameId::Adnd, true), (GameId::Dnd35, false)] {
        let test = TestFight::under(game).heroes("Ann", armed).monsters(1, "Orc").ordered("Ann, Orc");
        let told = play(&mut walking::on_an_open_map(test, &[("Ann", "A1"), ("Orc", "T1")]), 1);
        assert_eq!(told[1].contains("on Orc"), arrives, "{told:?}");
    }
}
