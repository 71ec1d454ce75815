//! Concentration, and how long conditions last.

use super::*;

fn blessing(rules: GameId, targets: &str) -> TestFight {
    let arena = TestFight::under(rules).heroes("Cleric, Alice, Bob, Carol", "hp = 100, dc = 15");
    let mut arena = arena.foes("Orc", "hp = 30");
    arena.cast("Cleric", "Bless", targets, &[]);
    arena
}

#[test]
fn damage_that_temporary_hit_points_absorb_still_calls_for_a_check() {
    for (face, holds) in [(15, true), (14, false)] {
        let mut arena = blessing(GameId::Dnd5e, "Alice");
        arena.change("Cleric", "temp 30", &[]);
        arena.change("Cleric", "30", &[face]);
        assert_eq!((arena.hp("Cleric"), arena.concentrates("Cleric")), (100, holds));
    }
}

#[test]
fn the_dc_is_half_the_damage_from_10_and_under_the_2024_rules_up_to_30() {
    for (rules, damage, wanted) in
        [(GameId::Dnd5e, "70", 35), (GameId::Dnd2024, "70", 30), (GameId::Dnd5e, "1", 10), (GameId::Dnd5e, "23", 11)]
    {
        let mut arena = blessing(rules, "Alice");
        arena.change("Cleric", damage, &[1]);
        assert!(
            arena.told(
                |what| matches!(what, EventKind::Rolled { owed: PendingRoll::Concentration { dc, .. }, .. } if *dc == wanted)
            )
        );
    }
}

#[test]
fn concentration_ends_without_a_roll_and_for_all_its_targets() {
    let endings: [fn(&mut TestFight); 5] = [
        |arena| arena.give_condition("Cleric", "incapacitated"),
        |arena| arena.give_condition("Cleric", "stunned"),
        |arena| arena.change("Cleric", "100", &[]),
        |arena| drop(arena.cast("Cleric", "Detect Magic", "", &[])),
        |arena| arena.remove("Cleric"),
    ];
    for end in endings {
        let mut arena = blessing(GameId::Dnd5e, "Alice, Bob, Carol");
        let conditions = |arena: &TestFight| ["Alice", "Bob", "Carol"].map(|name| arena.conditions(name));
        assert_eq!(conditions(&arena), ["blessed"; 3]);
        end(&mut arena);
        assert_eq!(conditions(&arena), [""; 3]);
    }
}

#[test]
fn a_blessed_caster_adds_the_d4_and_two_blessings_add_one() {
    let mut arena = blessing(GameId::Dnd5e, "Cleric");
    arena.cast("Alice", "Bless", "Cleric", &[]);
    arena.change("Cleric", "5", &[6, 4]);
    assert!(arena.concentrates("Cleric"));
    arena.change("Cleric", "5", &[6, 3]);
    assert_eq!((arena.concentrates("Cleric"), arena.conditions("Cleric").as_str()), (false, "blessed"));
}

#[test]
fn each_missile_calls_for_its_own_check() {
    let mut arena = blessing(GameId::Dnd5e, "Alice");
    arena.cast("Orc", "Magic Missile", "Cleric", &[1, 10, 2, 9, 3]);
    assert_eq!((arena.hp("Cleric"), arena.concentrates("Cleric")), (91, false));
}

/// How many turns pass before a condition that A gives on its own turn ends.
fn lasts(duration: &str, target: &str) -> usize {
    let mut arena = TestFight::new().heroes("A", "").foes("B, C", "").ordered("A, B, C");
    arena.cast("A", &format!("conditions = ['stunned'], targets = 1, {duration}"), target, &[]);
    let ended = |_: &usize| {
        arena.next(&[]);
        arena.conditions(target).is_empty()
    };
    (1..40).find(ended).unwrap()
}

#[test]
fn a_condition_ends_at_the_moment_that_it_names() {
    assert_eq!(lasts("until = 'target-start'", "B"), 1);
    assert_eq!(lasts("until = 'target-end'", "B"), 2);
    assert_eq!(lasts("until = 'caster-start'", "B"), 3);
    assert_eq!(lasts("until = 'caster-end'", "B"), 4);
    assert_eq!(lasts("until = 'target-end'", "A"), 4);
    assert_eq!(lasts("rounds = 10", "B"), 30);
    assert_eq!(lasts("rounds = 10, concentration = true", "B"), 30);
}

#[test]
fn a_condition_still_runs_out_when_its_source_is_dead_or_gone() {
    let exits: [fn(&mut TestFight); 2] = [|arena| arena.change("A", "9", &[]), |arena| arena.remove("A")];
    for exit in exits {
        let mut arena = TestFight::new().foes("A, B", "hp = 1").ordered("A, B");
        arena.cast("A", "conditions = ['blinded'], targets = 1, rounds = 1", "B", &[]);
        arena.next(&[]);
        exit(&mut arena);
        assert_eq!(arena.conditions("B"), "blinded");
        arena.next(&[]);
        assert_eq!(arena.conditions("B"), "");
    }
}

#[test]
fn hold_person_allows_a_save_at_the_end_of_each_of_the_targets_turns() {
    let mut arena = TestFight::new().heroes("Ted", "dc = 15").foes("Orc", "").ordered("Ted, Orc");
    arena.cast("Ted", "Hold Person", "Orc", &[14]);
    for (faces, conditions) in [(&[][..], "paralyzed"), (&[14], "paralyzed"), (&[], "paralyzed"), (&[15], "")] {
        arena.next(faces);
        assert_eq!(arena.conditions("Orc"), conditions);
    }
}

#[test]
fn a_spell_passes_over_those_it_cannot_affect() {
    let mut arena =
        TestFight::new().heroes("Ted", "dc = 15").monsters(1, "Ogre").foes("Golem", "traits = 'immune charmed'");
    assert_eq!(verdicts(&arena.cast("Ted", "Hold Person", "Ogre", &[])), [Verdict::Unaffected]);
    arena.cast("Ted", "Hypnotic Pattern", "Golem, Ogre", &[1]);
    assert_eq!([arena.conditions("Golem"), arena.conditions("Ogre")], ["", "charmed, incapacitated"]);
    arena.change("Ogre", "1", &[]);
    assert_eq!(arena.conditions("Ogre"), "");
}

#[test]
fn sleep_takes_the_weakest_first() {
    let arena = TestFight::new().heroes("Ted", "").foes("Big", "hp = 9").foes("Mid", "hp = 7").foes("Wee", "hp = 3");
    let mut arena = arena.foes("Bones", "hp = 1, traits = 'undead'");
    arena.cast("Ted", "Sleep", "foes", &[2; 5]);
    assert_eq!(
        ["Big", "Mid", "Wee", "Bones"].map(|name| arena.conditions(name)),
        ["", "unconscious", "unconscious", ""]
    );
}

#[test]
fn mass_heal_cures_those_who_need_no_hit_points() {
    let mut arena = TestFight::new().heroes("Cleric, Alice, Bob", "hp = 50");
    arena.change("Bob", "30", &[]);
    arena.give_condition("Alice", "blinded");
    arena.cast("Cleric", "Mass Heal", "Alice, Bob", &[]);
    assert_eq!((arena.conditions("Alice").as_str(), arena.hp("Bob")), ("", 50));
}

#[test]
fn a_spiritual_weapon_strikes_for_nothing_until_its_minute_is_up() {
    let arena = TestFight::new().heroes("Cleric", "traits = 'slots 4/3/3/1'").foes("Orc", "");
    let mut arena = arena.ordered("Cleric, Orc");
    arena.release(Intent { slot: Some(4), ..arena.intent("Cleric", "Spiritual Weapon") }, "Orc", &[15, 1, 1]);
    arena.cast("Cleric", "Bless", "", &[]);
    // Two d8s, as from the slot that made it.
    arena.cast("Cleric", "Spiritual Weapon", "Orc", &[15, 1, 1]);
    assert_eq!(arena.get("Cleric").slots().unwrap(), [3, 3, 3, 0]);
    (0..20).for_each(|_| arena.next(&[]));
    arena.cast("Cleric", "Spiritual Weapon", "Orc", &[15, 1]);
    assert_eq!(arena.get("Cleric").slots().unwrap(), [3, 2, 3, 0]);
}

#[test]
fn using_a_held_spell_again_keeps_its_slot_and_spends_none() {
    let mut arena = TestFight::new().heroes("Druid", "traits = 'slots 1/1/1/1'").foes("Orc", "");
    arena.release(Intent { slot: Some(4), ..arena.intent("Druid", "Call Lightning") }, "Orc", &[1; 5]);
    assert_eq!(damages(&arena.cast("Druid", "Call Lightning", "Orc", &[1; 5])), [4]);
    assert_eq!((arena.get("Druid").slots().unwrap(), arena.concentrates("Druid")), (vec![1, 1, 1, 0], true));
}

#[test]
fn a_short_rest_outlasts_an_hours_spell_and_a_long_one_restores_all() {
    let mut arena = TestFight::new().heroes("Ted", "hp = 20, traits = 'slots 2'");
    arena.change("Ted", "5", &[]);
    arena.cast("Ted", "Bless", "Ted", &[]);
    arena.cast("Ted", "conditions = ['warded'], targets = 1, rounds = 601", "Ted", &[]);
    let ted = arena.id("Ted");
    for (long, hp, slots, conditions) in [(false, 15, 1, "warded"), (true, 20, 2, "")] {
        arena.play(&[], |engine| engine.rest(ted, long, None));
        assert_eq!(
            (arena.hp("Ted"), arena.get("Ted").slots().unwrap()[0], arena.conditions("Ted").as_str()),
            (hp, slots, conditions)
        );
    }
}

#[test]
fn a_grapple_ends_with_its_holder_and_takes_its_restraint_along() {
    let ends: [fn(&mut TestFight); 4] = [
        |arena| arena.change("Crocodile", "99", &[]),
        |arena| arena.give_condition("Crocodile", "stunned"),
        |arena| arena.remove("Crocodile"),
        |arena| {
            let ted = arena.id("Ted");
            arena.play(&[], |engine| Ok(engine.end_conditions(ted, |active| active.condition.name() == "grappled")));
        },
    ];
    for end in ends {
        let mut arena = TestFight::new().heroes("Ted", "hp = 20").monsters(1, "Crocodile");
        arena.attack("Crocodile", "Bite", "Ted", &[19, 1]);
        assert_eq!(arena.conditions("Ted"), "grappled, restrained");
        end(&mut arena);
        assert_eq!(arena.conditions("Ted"), "");
    }
}

#[test]
fn conditions_given_by_hand_each_have_their_own_save() {
    let mut arena = TestFight::new().foes("Orc, Imp", "").ordered("Orc, Imp");
    for (name, save, dc) in [("poisoned", Save::Con, 10), ("frightened", Save::Wis, 18)] {
        let (who, repeat) = (
            arena.ids("Orc"),
            Some(RepeatedSave { save, dc, magical: false, damage: None, worsens: None, immunity: None }),
        );
        let give = Move::AddCondition { who, condition: name.parse().unwrap(), rounds: None, repeat };
        arena.play(&[], |engine| engine.play(give, AS_GM));
    }
    arena.next(&[12, 12]);
    assert_eq!(arena.conditions("Orc"), "frightened");
}
