//! Wounds of three kinds.

use super::*;

fn after(name: &str, changes: &str) -> (TestFight, String) {
    let mut arena = street();
    changes.split(", ").for_each(|change| arena.change(name, change, &[]));
    let it = arena.get(name);
    let words = arena.game().describe_health(it.health, it.sheet.hp.unwrap()).unwrap_or_default();
    (arena, words)
}

#[test]
fn a_full_track_turns_its_lightest_wounds_worse() {
    for (changes, told, life) in [
        ("-2 bashing, -1 lethal, -1 aggravated", "4/8 (1 aggravated, 1 lethal, 2 bashing)", Life::Up),
        ("-2, -1 fire, -3 bludgeoning", "2/8 (3 lethal, 3 bashing; −1 to pools)", Life::Up),
        ("-2 bashing + 1 aggravated", "5/8 (1 aggravated, 2 bashing)", Life::Up),
        ("-8 bashing", "0/8 (8 bashing; −3 to pools)", Life::Up),
        ("-11 bashing", "0/8 (3 lethal, 5 bashing; −3 to pools)", Life::Up),
        ("-8 bashing, -2 aggravated", "0/8 (2 aggravated, 6 bashing; −3 to pools)", Life::Up),
        ("-16 bashing", "bleeding out (8 lethal)", Life::Stable),
        ("-8 lethal, -2 bashing", "bleeding out (2 aggravated, 6 lethal)", Life::Stable),
        ("-24 bashing", "dead", Life::Dead),
        ("-8 aggravated", "dead", Life::Dead),
        ("temp 3, -2 bashing + 2 lethal", "7/8 (1 lethal)", Life::Up),
        ("-2 aggravated, -2 lethal, -2 bashing, +3", "5/8 (2 aggravated, 1 lethal)", Life::Up),
        ("-8 lethal, +1", "1/8 (7 lethal; −2 to pools)", Life::Up),
        ("-5 lethal, +9", "", Life::Up),
    ] {
        let (arena, words) = after("Arctos", changes);
        assert_eq!((&*words, arena.life("Arctos")), (told, life), "{changes}");
    }
}

#[test]
fn a_foe_full_of_bashing_is_not_dead_and_may_faint() {
    let (arena, _) = after("Thug", "-7 bashing");
    let arena = arena.ordered("Arctos, Thug");
    for (faces, life) in [([8, 1], Life::Up), ([7, 1], Life::Dead)] {
        let mut arena = arena.clone();
        arena.next(&faces);
        assert_eq!(arena.life("Thug"), life);
        let words = arena.game().describe_health(arena.get("Thug").health, 7).unwrap();
        assert_eq!(words.starts_with("unconscious"), life != Life::Up, "{words}");
    }
    assert_eq!(after("Thug", "-7 lethal").1, "bleeding out (7 lethal)");
}

#[test]
fn taking_back_a_blow_takes_back_its_kind_of_wound() {
    let mut arena = street();
    let mut cast = arena.try_cast("Arctos", "Thunderbolt", "Thug", "pool 7", &[8; 7]).unwrap();
    assert_eq!(arena.life("Thug"), Life::Dead);
    arena.amend(&mut cast, 0, Amendment::Halve, &[]);
    arena.change("Thug", "-2 bashing", &[]);
    arena.amend(&mut cast, 0, Amendment::Extra("1 aggravated".parse().unwrap()), &[]);
    arena.play(&[], |engine| engine.take_back_cast(&mut cast));
    assert_eq!(arena.game().describe_health(arena.get("Thug").health, 7).unwrap(), "5/7 (2 bashing)");
}

#[test]
fn the_odds_of_a_drop_know_the_kind_of_damage() {
    let (arena, _) = after("Thug", "-5 lethal");
    let drops = ["Thunderbolt", "Aimed Spell"].map(|spell| arena.odds("Arctos", spell, "Thug", "").drops.unwrap());
    assert!(drops[0] > 2.0 * drops[1] && drops[1] > 0.0, "{drops:?}");
}
