//! Features and conditions that are wholly data.

use super::*;
use crate::engine::test_fight::typed::workings;

const AXE: &str = "name = 'Axe', attack = 'melee', reach = 5, to_hit = 5, damage = '10 slashing'";
const RAPIER: &str = "name = 'Rapier', attack = 'melee', reach = 5, to_hit = 5, damage = '10 piercing'";
const BOW: &str = "name = 'Bow', attack = 'ranged', range = 80, to_hit = 5, damage = '10 piercing'";

fn switch_on(arena: &mut TestFight, name: &str, feature: &str) -> Result<(), Refusal> {
    let (id, feature) = (arena.id(name), FeatureId::of(feature).into());
    arena.attempt(&[], |engine| {
        engine.fight().get(id)?.usable_feature(feature)?;
        engine.use_feature(id, feature)
    })
}

#[test]
fn rage_adds_by_level_to_strength_weapons_and_halves_their_damage() {
    for (level, bonus, uses) in [(1, 2, 2), (8, 2, 4), (9, 3, 4), (16, 4, 5)] {
        let mut arena = TestFight::new()
            .heroes("Grog", &format!("hp = 50, level = {level}, traits = 'rage'"))
            .foes("Post", "hp = 99, ac = 1");
        switch_on(&mut arena, "Grog", "rage").unwrap();
        assert_eq!(arena.uses_left("Grog", "rage"), uses - 1);
        let hit = arena.attack("Grog", AXE, "Post", &[10]);
        assert_eq!(damages(&hit), [10 + bonus]);
        assert!(workings(&hit)[0].ends_with("(raging)"));
        assert_eq!(damages(&arena.attack("Grog", RAPIER, "Post", &[10])), [10]);
        assert_eq!(damages(&arena.attack("Post", AXE, "Grog", &[10])), [5]);
    }
}

#[test]
fn rage_runs_out_ends_with_a_fall_and_returns_with_a_long_rest() {
    let mut arena = TestFight::new().heroes("Grog", "hp = 50, traits = 'rage'");
    let grog = arena.id("Grog");
    for _ in 0..2 {
        switch_on(&mut arena, "Grog", "rage").unwrap();
        assert!(switch_on(&mut arena, "Grog", "rage").is_err());
        arena.change("Grog", "50", &[]);
        assert!(!arena.conditions("Grog").contains("raging"));
        arena.change("Grog", "+50", &[]);
    }
    for long in [false, true] {
        assert!(matches!(switch_on(&mut arena, "Grog", "rage"), Err(Refusal::Obstacle(Obstacle::NoUsesLeft(..)))));
        arena.play(&[], |engine| engine.rest(grog, long, None));
    }
    assert_eq!(arena.uses_left("Grog", "rage"), 2);
}

#[test]
fn a_hex_adds_only_to_its_casters_hits_and_is_in_the_odds() {
    let mut arena =
        TestFight::under(GameId::Dnd2024).heroes("Wyl, Ann", "hp = 30, dc = 13").foes("Ogre", "hp = 20, ac = 12");
    let plain = arena.odds("Wyl", "Fire Bolt", "Ogre", "");
    arena.cast("Wyl", "Hex", "Ogre", &[]);
    assert!(arena.odds("Wyl", "Fire Bolt", "Ogre", "").damage > plain.damage + 2.0);
    assert_eq!(damages(&arena.clone().attack("Wyl", AXE, "Ogre", &[10, 4])), [14]);
    assert_eq!(damages(&arena.clone().attack("Wyl", AXE, "Ogre", &[20, 4, 3])), [17]);
    assert_eq!(damages(&arena.attack("Ann", AXE, "Ogre", &[10])), [10]);
}

fn rogue() -> TestFight {
    let arena = TestFight::new().heroes("Vex", "hp = 30, level = 3, traits = 'sneak attack'").heroes("Brom", "hp = 30");
    arena.foes("Ogre", "hp = 200, ac = 12").ordered("Vex, Brom, Ogre")
}

#[test]
fn sneak_attack_needs_the_right_weapon_and_an_opening() {
    assert_eq!(damages(&rogue().attack("Vex", RAPIER, "Ogre", &[10])), [10]);
    let mut flanked = rogue().grouped("Brom + Ogre");
    assert_eq!(damages(&flanked.clone().attack("Vex", AXE, "Ogre", &[10])), [10]);
    assert_eq!(damages(&flanked.clone().attack("Vex", BOW, "Ogre", &[10, 3, 4])), [17]);
    flanked.give_condition("Vex", "poisoned");
    assert_eq!(damages(&flanked.attack("Vex", RAPIER, "Ogre", &[10, 10])), [10]);
    let mut unseen = rogue();
    unseen.give_condition("Ogre", "blinded");
    assert_eq!(damages(&unseen.attack("Vex", RAPIER, "Ogre", &[10, 10, 1, 1])), [12]);
}

#[test]
fn sneak_attack_comes_once_a_turn_and_an_amended_miss_gives_it_back() {
    let mut arena = rogue().grouped("Brom + Ogre");
    let mut volley = arena.attack("Vex", RAPIER, "Ogre, Ogre, Ogre", &[2, 10, 3, 4, 10]);
    assert_eq!((damages(&volley), arena.uses_left("Vex", "sneak attack")), (vec![0, 17, 10], 0));
    let mut later = arena.clone();
    later.next(&[]);
    assert_eq!(later.uses_left("Vex", "sneak attack"), 1);
    arena.amend(&mut volley, 1, Amendment::Rule(Ruling::Pass), &[5, 6]);
    assert_eq!((damages(&volley), arena.uses_left("Vex", "sneak attack")), (vec![0, 0, 21], 0));
    arena.amend(&mut volley, 2, Amendment::Rule(Ruling::Pass), &[]);
    assert_eq!((arena.hp("Ogre"), arena.uses_left("Vex", "sneak attack")), (200, 1));
}

#[test]
fn a_troll_regenerates_unless_burnt_and_dies_only_when_it_cannot() {
    for (wounds, hp, life) in [
        (&["30 slashing"][..], 64, Life::Up),
        (&["30 fire"], 54, Life::Up),
        (&["999 slashing"], 10, Life::Up),
        (&["99 slashing", "1 acid"], 0, Life::Dead),
    ] {
        let mut arena = TestFight::new().heroes("Ann", "hp = 30").monsters(1, "Troll").ordered("Ann, Troll");
        wounds.iter().for_each(|wound| arena.change("Troll", wound, &[]));
        arena.next(&[]);
        assert_eq!((arena.hp("Troll"), arena.life("Troll")), (hp, life), "{wounds:?}");
    }
}

#[test]
fn fire_stops_one_turn_of_regeneration_unless_it_is_amended_away() {
    let mut arena = TestFight::new().heroes("Ann", "hp = 30, dc = 13").monsters(1, "Troll").ordered("Ann, Troll");
    arena.change("Troll", "40", &[]);
    let mut bolt = arena.cast("Ann", "Fire Bolt", "Troll", &[15, 4]);
    let mut missed = arena.clone();
    missed.amend(&mut bolt, 0, Amendment::Rule(Ruling::Pass), &[]);
    missed.next(&[]);
    assert_eq!(missed.hp("Troll"), 54);
    let after_each_turn = [(); 3].map(|()| {
        arena.next(&[]);
        arena.hp("Troll")
    });
    assert_eq!(after_each_turn, [40, 40, 50]);
}

#[test]
fn surprise_takes_one_turn_and_leaves_concentration() {
    let mut arena = TestFight::new().heroes("Ann, Bob", "hp = 30").ordered("Ann, Bob");
    arena.cast("Ann", "Bless", "Bob", &[]);
    arena.give_condition("Ann", "surprised");
    assert!(!arena.get("Ann").can_take_turn() && arena.concentrates("Ann"));
    arena.next(&[]);
    assert!(arena.get("Ann").can_take_turn());
}

#[test]
fn a_receipt_takes_back_uses_maximum_form_and_place_and_keeps_what_came_since() {
    let mut arena = TestFight::new().heroes("Grog, Fern", "hp = 50, level = 9, traits = 'rage, slots 3'");
    let (before, rage) = (arena.fight.clone(), "rage".parse().unwrap());
    arena.edit("Grog").spent.add_uses(rage, 1);
    arena.edit("Grog").spent.slots[0] = 1;
    arena.edit("Grog").sheet_mut().hp = Some(40);
    *arena.edit("Fern").sheet_mut() = record("hp = 34, ac = 11");
    arena.edit("Fern").at = Some(Spot { square: "C4".parse().unwrap(), height: 0 });
    let stored = serde_json::to_string(&Receipt::between(&before, &arena.fight)).unwrap();

    arena.edit("Grog").spent.add_uses(rage, 1);
    arena.edit("Grog").sheet_mut().hp = Some(45);
    serde_json::from_str::<Receipt>(&stored).unwrap().take_back(&mut arena.fight, Healing::FromZero);
    let grog = arena.get("Grog");
    assert_eq!((arena.uses_left("Grog", "rage"), grog.slots(), grog.sheet.hp), (3, Some(vec![3]), Some(55)));
    assert_eq!(Some(arena.get("Fern")), before.named("Fern"));
}
