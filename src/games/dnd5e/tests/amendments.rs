//! Reactions, rulings and late saves, and all that must follow them.

use super::*;
use crate::{
    engine::{Move, legal_redirections},
    model::effect::FeatureId,
};

const BLAST: &str = "level = 1, damage = '20 fire', save = 'dex', dc = 15, on_save = 'half', targets = 9";
const AXE: &str = "attack = 'melee', reach = 5, to_hit = 0, damage = '1d12 slashing'";
const ROLL: Amendment =
    Amendment::Roll { advantage: Advantage { advantage: false, disadvantage: false }, bonus: 0, total: None };
const PASS: Amendment = Amendment::Rule(Ruling::Pass);
const FAIL: Amendment = Amendment::Rule(Ruling::Fail);

/// Alice and Bob guard Ted, and Alice holds the gate against two orcs.
fn skirmish() -> TestFight {
    let arena = TestFight::new().heroes("Alice, Bob, Ted", "hp = 12, ac = 15, dc = 15, traits = 'slots 2/1'");
    let arena = arena.with("Orc", 2, Side::Foes, record("hp = 12, traits = 'slots 2, legendary resistance 1'"));
    let mut arena = arena.grouped("Gate: Alice + orcs");
    arena.rank("Ted", Rank::Back, None).unwrap();
    arena
}

fn blessed() -> TestFight {
    let mut arena = skirmish();
    arena.cast("Alice", "Bless", "Ted", &[]);
    arena
}

#[track_caller]
fn same(a: &TestFight, b: &TestFight) {
    // Whom a creature has fought, and what was learnt of it, is not taken back.
    let [mut a, mut b] = [a.fight.clone(), b.fight.clone()];
    a.each_mut(|_| true).chain(b.each_mut(|_| true)).for_each(|c| c.history = Default::default());
    assert_eq!(Change::between(&a, &b), Change::default());
}

#[test]
fn a_counter_takes_back_all_but_the_slot() {
    let mut arena = blessed();
    let mut wanted = arena.clone();
    wanted.edit("Bob").spent.slots[0] = 1;
    let mut cast = arena.cast("Bob", BLAST, "Alice, orcs", &[1; 3]);
    assert_eq!(
        (arena.groups().as_str(), arena.get("Ted").standing.rank, arena.conditions("Ted").as_str()),
        ("", Rank::Front, "")
    );
    arena.amend(&mut cast, 2, reaction("legendary resistance"), &[]);
    arena.play(&[], |engine| engine.take_back_cast(&mut cast));
    same(&wanted, &arena);
    assert!(arena.attempt(&[], |engine| engine.amend(&mut cast, 0, PASS)).is_err());
}

#[test]
fn a_countered_spell_leaves_no_area_and_does_not_bring_back_the_one_before() {
    let mut arena = blessed();
    let mut cast = arena.cast("Alice", "Web", "orcs", &[]);
    arena.play(&[], |engine| engine.take_back_cast(&mut cast));
    assert!(arena.fight.scene.zones.is_empty() && !arena.concentrates("Alice") && arena.conditions("Ted").is_empty());
    let mut single = arena.attack("Bob", AXE, "o1", &[1]);
    assert!(arena.attempt(&[], |engine| engine.take_back_cast(&mut single)).is_err());
}

#[test]
fn shield_turns_a_hit_by_less_than_five_into_a_miss() {
    for (face, hp) in [(15, 12), (19, 12), (20, 0)] {
        let mut arena = blessed();
        let faces = if face == 20 { vec![20, 6, 6] } else { vec![face, 12] };
        let mut cast = arena.attack("Orc 1", AXE, "Alice", &faces);
        arena.amend(&mut cast, 0, reaction("shield"), &[]);
        assert_eq!(
            (arena.hp("Alice"), arena.concentrates("Alice"), arena.get("Ted").standing.rank == Rank::Back),
            (hp, hp > 0, hp > 0)
        );
        assert_eq!(arena.get("Alice").slots().unwrap(), [0, 1]);
    }
}

#[test]
fn a_blow_that_is_turned_aside_leaves_no_grudge() {
    let mut arena = skirmish();
    arena.attack("Orc 2", AXE, "Alice", &[15, 1]);
    let mut cast = arena.attack("Orc 1", AXE, "Alice", &[15, 1]);
    assert_eq!(arena.get("Alice").history.last_hurt_by, Some(arena.id("Orc 1")));
    arena.amend(&mut cast, 0, reaction("shield"), &[]);
    assert_eq!(arena.get("Alice").history.last_hurt_by, Some(arena.id("Orc 2")));
}

#[test]
fn shield_holds_until_its_casters_next_turn() {
    let mut arena = skirmish().ordered("Orc 1, Alice, Bob, Ted, Orc 2");
    let mut cast = arena.attack("Orc 1", AXE, "Alice, Alice, Alice", &[15, 1, 16, 2, 17, 3]);
    arena.amend(&mut cast, 1, reaction("shield"), &[]);
    assert_eq!(damages(&cast), [1, 0, 0]);
    assert_eq!(verdicts(&arena.attack("Orc 2", AXE, "Alice", &[19])), [Verdict::Missed]);
    arena.next(&[]);
    assert_eq!((arena.hp("Alice"), arena.conditions("Alice").as_str()), (11, ""));
}

#[test]
fn shield_stops_every_missile_at_its_caster() {
    let mut arena = skirmish();
    let mut cast = arena.cast("Orc 1", "Magic Missile", "Alice, Bob", &[1, 2, 3]);
    arena.amend(&mut cast, 2, reaction("shield"), &[]);
    assert_eq!([arena.hp("Alice"), arena.hp("Bob")], [12, 9]);
}

#[test]
fn halving_keeps_the_concentration_die_and_lowers_its_dc() {
    let mut arena = TestFight::new().heroes("Rogue", "hp = 50");
    arena.cast("Rogue", "Bless", "", &[]);
    let mut cast = arena.cast("", "damage = '30', targets = 1", "Rogue", &[12]);
    assert!(!arena.concentrates("Rogue"));
    arena.amend(&mut cast, 0, Amendment::Halve, &[]);
    assert_eq!((arena.hp("Rogue"), arena.concentrates("Rogue")), (35, true));
    assert!(arena.attempt(&[], |engine| engine.amend(&mut cast, 0, Amendment::Halve)).is_err());
}

#[test]
fn a_save_that_is_raised_comes_to_the_same_as_one_that_passed() {
    let (mut amended, mut passed) = (blessed(), blessed());
    let mut cast = amended.cast("", BLAST, "Alice", &[13]);
    amended.amend(&mut cast, 0, Amendment::AddToSave(1), &[]);
    assert_eq!(amended.life("Alice"), dying(0, 0));
    amended.amend(&mut cast, 0, Amendment::AddToSave(1), &[10]);
    passed.cast("", BLAST, "Alice", &[15, 10]);
    same(&amended, &passed);
}

#[test]
fn whoever_lives_after_all_is_back_in_their_group() {
    for (at, group) in [(0, "A: Alice, Orc 1"), (1, "A: Alice, Orc 2")] {
        let mut arena = skirmish();
        let mut cast = arena.cast("", BLAST, "orcs", &[1, 1]);
        arena.amend(&mut cast, at, PASS, &[]);
        assert_eq!((arena.groups().as_str(), arena.fight.scene.group_names.len()), (group, 1));
        arena.amend(&mut cast, at, FAIL, &[]);
        assert_eq!(arena.groups(), "");
    }
    let mut arena = skirmish();
    let mut cast = arena.cast("", BLAST, "orcs", &[1, 1]);
    arena.join("Bob", "Ted", &[]);
    arena.amend(&mut cast, 1, PASS, &[]);
    assert_eq!(arena.groups(), "A: Bob, Ted; B: Alice, Orc 2");
}

#[test]
fn legendary_resistance_is_counted_and_given_back() {
    let mut arena = skirmish();
    let mut cast = arena.cast("Alice", "Hold Person", "o1", &[1]);
    arena.amend(&mut cast, 0, reaction("legendary resistance"), &[]);
    assert_eq!((arena.conditions("Orc 1").as_str(), arena.uses_left("Orc 1", "legendary resistance")), ("", 0));
    let mut second = arena.cast("Bob", "Bane", "o1", &[1]);
    assert!(arena.attempt(&[], |engine| engine.amend(&mut second, 0, reaction("legendary resistance"))).is_err());
    arena.amend(&mut cast, 0, FAIL, &[]);
    assert_eq!(
        (arena.conditions("Orc 1").as_str(), arena.uses_left("Orc 1", "legendary resistance")),
        ("baned, paralyzed", 1)
    );
}

#[test]
fn extra_dice_join_a_hit_and_double_on_a_critical() {
    let smite = || Amendment::Extra("1d8 radiant".parse().unwrap());
    let mut arena = skirmish();
    let mut cast = arena.attack("Alice", AXE, "o1, o2", &[20, 1, 2, 9]);
    arena.amend(&mut cast, 0, smite(), &[4, 5]);
    assert!(arena.attempt(&[], |engine| engine.amend(&mut cast, 1, smite())).is_err());
    arena.amend(&mut cast, 1, Amendment::AddToAttack(1), &[7]);
    assert_eq!((damages(&cast), arena.groups().as_str()), (vec![12, 7], "A: Alice, Orc 2"));
}

#[test]
fn a_later_blow_of_the_volley_follows_an_earlier_ones_amendment() {
    let mut arena = blessed();
    let mut cast = arena.attack("Orc 1", AXE, "Alice, Alice", &[15, 8, 10, 15, 5]);
    assert_eq!(arena.life("Alice"), dying(0, 0));
    arena.amend(&mut cast, 0, Amendment::Halve, &[10]);
    assert_eq!(
        (arena.hp("Alice"), arena.conditions("Alice").as_str(), arena.conditions("Ted").as_str()),
        (3, "", "blessed")
    );
}

#[test]
fn a_volley_goes_on_if_its_target_stands_after_all_and_stops_if_it_falls() {
    let mut arena = skirmish();
    let mut cast = arena.attack("Orc 1", AXE, "Alice, Alice", &[15, 12]);
    arena.amend(&mut cast, 0, Amendment::Halve, &[15, 2]);
    assert_eq!(damages(&cast), [6, 2]);
    arena.amend(&mut cast, 0, Amendment::Extra("12".parse().unwrap()), &[]);
    assert_eq!((damages(&cast), arena.life("Alice")), (vec![12], dying(0, 0)));
}

#[test]
fn a_blow_that_went_to_another_is_not_made_again_if_its_first_target_stands_after_all() {
    let mut arena = skirmish();
    let cast = arena.attack("Orc 1", AXE, "Alice, Alice", &[15, 12]);
    let at_bob = legal_redirections(&arena.fight, &cast).into_iter().find(|it| it.to == arena.id("Bob")).unwrap();
    let redirect = Move::Redirect(Box::new(cast), at_bob);
    let mut played = arena.play(&[15, 2], |engine| engine.play(redirect, Default::default()));
    let mut cast = played.later.remove(0);
    assert_eq!((damages(&played.cast.unwrap()), legal_redirections(&arena.fight, &cast)), (vec![2], vec![]));
    arena.amend(&mut cast, 0, Amendment::Halve, &[]);
    assert_eq!(damages(&cast), [6]);
}

#[test]
fn what_has_happened_since_is_kept() {
    for (damage, since, hp) in [("8", "-3", 5), ("8", "+2", 10), ("8", "+8", 12), ("20", "+6", 8), ("8", "-9", 0)] {
        let mut arena = skirmish();
        let mut cast = arena.cast("", &format!("damage = '{damage}', targets = 1"), "Bob", &[]);
        arena.change("Bob", since, &[]);
        arena.amend(&mut cast, 0, Amendment::Halve, &[]);
        assert_eq!((arena.hp("Bob"), arena.life("Bob") == Life::Up), (hp, hp > 0), "{damage}, then {since}");
    }
}

#[test]
fn an_amendment_that_changes_no_result_changes_nothing() {
    let mut arena = skirmish();
    let mut cast = arena.cast("", BLAST, "Bob", &[1]);
    arena.change("Bob", "+6", &[]);
    arena.edit("Bob").conditions.clear();
    let before = arena.clone();
    arena.amend(&mut cast, 0, Amendment::AddToSave(1), &[]);
    same(&before, &arena);
}

fn asking() -> TestFight {
    let mut arena = blessed().monsters(1, "Wolf").ordered("all");
    arena.fight.scene.settings.rolls = Rolls::Ask;
    arena
}

#[test]
fn asked_saves_apply_as_they_come_and_block_no_turn() {
    let mut arena = asking();
    let mut cast = arena.cast("", BLAST, "Alice, Bob, o1", &[20]);
    assert_eq!(verdicts(&cast), [Verdict::Waiting, Verdict::Waiting, Verdict::Passed]);
    arena.next(&[]);
    arena.amend(&mut cast, 1, Amendment::Roll { advantage: Advantage::ADVANTAGE, bonus: 2, total: None }, &[1, 13]);
    assert_eq!([arena.hp("Alice"), arena.hp("Bob")], [12, 2]);
    arena.amend(&mut cast, 0, Amendment::Roll { advantage: Advantage::default(), bonus: 0, total: Some(15) }, &[]);
    assert!(arena.attempt(&[], |engine| engine.amend(&mut cast, 0, ROLL)).is_err());
    let alice = arena.id("Alice");
    arena.play(&[9], |engine| engine.roll_next_pending(alice, &Adjustments::default()));
    assert_eq!((arena.hp("Alice"), arena.conditions("Ted").as_str()), (2, ""));
}

#[test]
fn a_late_save_against_a_spell_that_has_ended_binds_nobody() {
    let mut arena = asking();
    let mut cast = arena.cast("Orc 1", "Hold Person", "Bob", &[]);
    arena.change("o1", "12", &[]);
    arena.amend(&mut cast, 0, ROLL, &[1]);
    assert_eq!(arena.conditions("Bob"), "");
}

#[test]
fn one_bite_asks_for_one_concentration_check() {
    for paid in [true, false] {
        let mut arena = asking();
        let mut cast = arena.attack("Wolf", "Bite", "Alice", &[15, 15, 1, 1]);
        let alice = arena.id("Alice");
        if paid {
            arena.play(&[20], |engine| engine.roll_next_pending(alice, &Adjustments::default()));
        }
        arena.amend(&mut cast, 0, ROLL, &[1]);
        assert_eq!(
            (arena.hp("Alice"), arena.conditions("Alice").as_str(), arena.get("Alice").owed.len()),
            (8, "prone", usize::from(!paid))
        );
    }
}

fn roll_check(arena: &mut TestFight, face: u32) {
    let alice = arena.id("Alice");
    arena.play(&[face], |engine| engine.roll_next_pending(alice, &Adjustments::default()));
}

#[test]
fn a_check_that_the_player_has_failed_goes_with_its_blow() {
    let (mut shielded, mut countered) = (asking(), asking());
    let mut single = shielded.attack("Orc 1", AXE, "Alice", &[15, 3]);
    let mut dart = countered.cast("Orc 1", "level = 1, damage = '3', targets = 1", "Alice", &[]);
    for arena in [&mut shielded, &mut countered] {
        roll_check(arena, 2);
        assert_eq!(arena.conditions("Ted"), "");
    }
    shielded.amend(&mut single, 0, reaction("shield"), &[]);
    countered.play(&[], |engine| engine.take_back_cast(&mut dart));
    for arena in [shielded, countered] {
        assert!(arena.concentrates("Alice") && arena.get("Alice").owed.is_empty());
        assert_eq!(arena.conditions("Ted"), "blessed");
    }
}

#[test]
fn a_failed_check_meets_the_halved_blow_with_the_same_roll() {
    for (face, holds) in [(10, true), (9, false)] {
        let mut arena = asking();
        arena.change("Alice", "temp 50", &[]);
        let mut cast = arena.cast("", "damage = '30', targets = 1", "Alice", &[]);
        roll_check(&mut arena, face);
        assert!(!arena.concentrates("Alice"));
        arena.amend(&mut cast, 0, Amendment::Halve, &[]);
        assert_eq!((arena.concentrates("Alice"), arena.conditions("Ted") == "blessed"), (holds, holds));
        assert!(arena.get("Alice").owed.is_empty());
    }
}

#[test]
fn each_blow_answers_only_for_its_own_check() {
    for (faces, holds, waiting) in [(&[20, 2][..], false, 0), (&[2], true, 1)] {
        let mut arena = asking();
        let mut first = arena.attack("Orc 1", AXE, "Alice", &[15, 3]);
        arena.attack("Orc 2", AXE, "Alice", &[15, 3]);
        faces.iter().for_each(|face| roll_check(&mut arena, *face));
        arena.amend(&mut first, 0, Amendment::AddToAttack(-5), &[]);
        assert_eq!((arena.concentrates("Alice"), arena.get("Alice").owed.len()), (holds, waiting));
    }
}

#[test]
fn a_table_with_its_own_dice_pays_at_once_and_applies_what_it_enters() {
    let mut arena = skirmish();
    arena.fight.scene.settings.rolls = Rolls::Table;
    let mut cast = arena.cast("Alice", BLAST, "orcs", &[]);
    assert_eq!((arena.hp("Orc 1"), arena.get("Alice").slots()), (12, Some(vec![1, 1])));
    assert!(arena.attempt(&[], |engine| engine.amend(&mut cast, 0, PASS)).is_err());

    let entries = [(0, Entered { lands: true, amount: Some(9) }), (1, Entered { lands: false, amount: Some(9) })];
    arena.play(&[], |engine| engine.enter_results(&mut cast, &entries));
    assert_eq!([arena.hp("Orc 1"), arena.hp("Orc 2")], [3, 8]);
    assert!(arena.attempt(&[], |engine| engine.enter_results(&mut cast, &entries)).is_err());
}

#[test]
fn only_a_hidden_attackers_first_swing_has_advantage_and_it_keeps_it_when_amended() {
    let mut arena = skirmish();
    arena.edit("Orc 1").hidden = true;
    let mut cast = arena.attack("Orc 1", AXE, "Alice, Alice", &[2, 15, 1, 14]);
    assert_eq!(verdicts(&cast), [Verdict::Hit, Verdict::Missed]);
    arena.amend(&mut cast, 0, Amendment::Extra("1d6".parse().unwrap()), &[4]);
    assert_eq!(damages(&cast), [5, 0]);
}

#[test]
fn whoever_could_not_act_casts_no_shield() {
    let mut arena = skirmish();
    let who = arena.ids("Alice");
    let stun = Move::AddCondition { who, condition: "stunned".parse().unwrap(), rounds: None, repeat: None };
    arena.play(&[], |engine| engine.play(stun, AS_GM));
    let cast = arena.cast("Orc 1", "Magic Missile", "Alice", &[1, 1, 1]);
    let refusal = cast.check_amendment(&arena.fight, 0, &reaction("shield"));
    assert!(matches!(refusal, Err(Refusal::CantAmend(_, AmendFault::Unable))), "{refusal:?}");
}

#[test]
fn a_late_save_that_drops_its_target_ends_the_volley() {
    let sting = "{ name = 'Sting', attack = 'melee', reach = 5, to_hit = 20, damage = '1 piercing', save = 'con', \
                 dc = 30, rider = '50 poison' }";
    let mut arena = TestFight::new().heroes("Alice", "hp = 40").foes("Wasp", &format!("actions = [{sting}]"));
    arena.fight.scene.settings.rolls = Rolls::Ask;
    let (attackers, targets) = (arena.ids("Wasp"), arena.ids("Alice"));
    let attack = Move::Attack(Box::new(AttackMove { attackers, targets, times: Some(2), ..AttackMove::default() }));
    let cast = arena.play(&[10, 10], |engine| engine.play(attack, AS_GM)).cast.unwrap();
    arena.play(&[5], |engine| {
        engine.play(Move::Amend { cast, results: vec![0, 1], amendment: ROLL, later: Vec::new() }, AS_GM)
    });
    assert_eq!((arena.hp("Alice"), arena.fight.scene.waiting_saves.len()), (0, 0));
}

#[test]
fn an_action_that_a_hit_gave_back_goes_with_the_hit() {
    let sheet = "hp = 9, features = [{ name = 'Momentum', rules = 'on a hit: regain its action' }]";
    let mut arena = TestFight::new().heroes("Ann", sheet).foes("Post", "hp = 99, ac = 10").ordered("Ann, Post");
    arena.edit("Ann").turn.used.set(effect::Cost::Action, true);
    let mut cast =
        arena.attack("Ann", "name = 'Axe', attack = 'melee', reach = 5, to_hit = 0, damage = '3'", "Post", &[15]);
    assert!(arena.get("Ann").turn.has_action_left());
    arena.amend(&mut cast, 0, Amendment::Rule(Ruling::Pass), &[]);
    assert!(!arena.get("Ann").turn.has_action_left());
}

#[test]
fn a_stun_on_one_blow_leaves_no_shield_against_the_next() {
    let monk = crate::autopilot::tests::hero(GameId::Dnd5e, "monk 9");
    let mut arena = TestFight::new().with("Mei", 1, Side::Party, monk).foes("Cur", "hp = 900, ac = 1");
    let mut cast = arena.attack("Mei", "Unarmed Strike", "Cur, Cur", &[10, 1, 10, 1]);
    assert!(cast.check_amendment(&arena.fight, 1, &reaction("Shield")).is_ok());
    let stun = Amendment::React { by: Some(arena.id("Mei")), with: FeatureId::of("Stunning Strike").into() };
    arena.amend(&mut cast, 0, stun, &[1, 1]);
    assert!(cast.check_amendment(&arena.fight, 0, &reaction("Shield")).is_ok());
    assert!(cast.check_amendment(&arena.fight, 1, &reaction("Shield")).is_err());
}
