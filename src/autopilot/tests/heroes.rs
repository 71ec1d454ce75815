//! Turns in which a hero has more to weigh than one weapon.

use super::*;

fn alone(game: GameId, class: &str) -> TestFight {
    TestFight::under(game).with("Ann", 1, Side::Party, hero(game, class))
}

#[test]
fn a_mark_goes_on_the_foe_that_is_then_shot() {
    let test = alone(GameId::Dnd2024, "ranger 7").monsters(1, "Roper").monsters(1, "Gelatinous Cube");
    let told = play(&mut test.ordered("Ann, Roper, Gelatinous Cube"), 1);
    let whom = |told: &String| told.split_once(" on ").map(|(_, rest)| rest.split(" (").next().unwrap().to_owned());
    assert!(told[0].contains("Hunter's Mark") && whom(&told[0]) == whom(&told[1]), "{told:?}");
}

#[test]
fn a_small_heal_does_not_take_the_slot_of_a_great_spell() {
    let test = alone(GameId::Dnd2024, "druid 13").with("Bob", 1, Side::Party, hero(GameId::Dnd2024, "fighter 13"));
    let mut test =
        test.monsters(4, "Hill Giant").ordered("Ann, Bob, Hill Giant 1, Hill Giant 2, Hill Giant 3, Hill Giant 4");
    test.edit("Bob").health.hp = 20;
    let told = play(&mut test, 1);
    assert!(told.iter().all(|told| !told.contains("Healing Word") && !told.contains("Fire Bolt")), "{told:?}");
}

#[test]
fn a_second_action_is_not_bought_for_nothing() {
    let mut test = alone(GameId::Dnd5e, "fighter 11").monsters(1, "Lich").ordered("Ann, Lich");
    play(&mut test, 1);
    assert!(test.get("Ann").spent.uses.is_empty(), "{:?}", test.get("Ann").spent);
}

#[test]
fn a_monk_strikes_the_foe_beside_it_before_it_guards_itself() {
    let test = alone(GameId::Dnd2024, "monk 7").monsters(1, "Hill Giant").monsters(1, "Gelatinous Cube");
    let told = play(&mut test.grouped("Ann + Hill Giant").ordered("Ann, Hill Giant, Gelatinous Cube"), 1);
    assert!(told.len() > 1 && told.iter().all(|told| told.contains("on Hill Giant")), "{told:?}");
}

#[test]
fn no_rider_ends_a_mark_that_is_working() {
    let test = TestFight::under(GameId::Dnd2024).with("Hero", 1, Side::Party, hero(GameId::Dnd2024, "ranger 11"));
    let mut test = test.monsters(1, "Hill Giant").ordered("Hero, Hill Giant");
    test.edit("Hill Giant").health.hp = 9999;
    for seed in 0..6 {
        play(&mut test, seed);
        assert_eq!(test.get("Hero").concentration.as_ref().map(|held| &*held.name), Some("Hunter's Mark"));
        test.next(&[]);
    }
}
