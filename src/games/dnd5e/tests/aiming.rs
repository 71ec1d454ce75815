//! Counts, the clumping d3 and the one-spared-group rule, on the position that the manual uses.

use super::*;
use crate::aim::{Aim, Crowd, Fault};

const VILLAINS: &str = "Skeletor, Dracula, Mumm-Ra, Jace";

fn example(rules: GameId, ted: &str) -> TestFight {
    let arena = TestFight::under(rules).heroes("Alice, Bob, Carol", "hp = 30");
    let arena = arena.heroes("Ted", &format!("hp = 30, dc = 15, traits = '{ted}'")).foes(VILLAINS, "hp = 30");
    arena.grouped("Alice + Skeletor; Bob + Carol + Dracula + Mumm-Ra")
}

fn plain() -> TestFight {
    example(GameId::Dnd5e, "")
}

fn crowd(arena: &mut TestFight, action: &str, count: Option<u32>) -> Crowd {
    let cast = arena.aim(Intent { count, ..arena.intent("Ted", action) }, &[]);
    arena.target_choices(&cast, Viewer::Table).crowd
}

fn named(arena: &TestFight, aims: &[Aim]) -> Vec<String> {
    aims.iter().map(|aim| arena.names(&aim.targets())).collect()
}

#[test]
fn a_shape_gives_a_count() {
    let mut arena = plain();
    for (action, count) in [
        ("Fireball", 4),
        ("Thunderwave", 3),
        ("Burning Hands", 2),
        ("Cone of Cold", 6),
        ("Lightning Bolt", 4),
        ("Wall of Fire", 2),
        ("Wall of Ice", 4),
        ("Fire Storm", 20),
        ("Meteor Swarm", 8),
        ("Slow", 6),
        ("area = { shape = 'burst', size = 21 }", 5),
        ("area = { shape = 'ray', size = 5 }", 1),
        ("area = { shape = 'cube', size = '2001 cubic feet' }", 6),
    ] {
        assert_eq!(crowd(&mut arena, action, None).limit().count, count, "{action}");
    }
}

#[test]
fn the_d3_moves_the_count_but_never_below_one() {
    for (spacing, action, count) in
        [(Spacing::Tight, "Fireball", 7), (Spacing::Spread, "Cone of Cold", 3), (Spacing::Spread, "Burning Hands", 1)]
    {
        let mut arena = plain();
        let intent = Intent { spacing: Some(spacing), ..arena.intent("Ted", action) };
        assert_eq!(arena.aim(intent, &[3]).most_targets(), count);
    }
}

#[test]
fn the_d3_sticks_until_its_caster_casts_or_the_round_changes() {
    let mut arena = plain().ordered("all");
    arena.fight.scene.settings.spacing = Spacing::Tight;
    let count = |arena: &mut TestFight, caster, action, faces: &[u32]| {
        arena.aim(arena.intent(caster, action), faces).most_targets()
    };
    assert_eq!(count(&mut arena, "Ted", "Fireball", &[1]), 5);
    arena.fight.ledger = serde_json::from_value(serde_json::to_value(&arena.fight.ledger).unwrap()).unwrap();
    assert_eq!(count(&mut arena, "Ted", "Burning Hands", &[]), 3);
    assert_eq!(count(&mut arena, "Bob", "Fireball", &[3]), 7);

    let before = arena.fight.clone();
    arena.cast("Ted", "Fog Cloud", "Jace", &[]);
    assert_eq!(count(&mut arena, "Ted", "Fireball", &[2]), 6);
    Change::between(&arena.fight, &before).apply(&mut arena.fight);
    assert_eq!(count(&mut arena, "Ted", "Fireball", &[]), 5, "undo finds the same die");

    (0..7).for_each(|_| arena.next(&[]));
    assert_eq!(count(&mut arena, "Bob", "Fireball", &[]), 7);
    arena.next(&[]);
    assert_eq!(count(&mut arena, "Bob", "Fireball", &[1]), 5);
}

#[test]
fn the_four_villains_split_two_groups() {
    let mut arena = plain();
    let crowd = crowd(&mut arena, "Fireball", Some(6));
    assert_eq!(crowd.aim_at(&arena.ids(VILLAINS)), Err(Fault::Split(["A", "B"].map(|a| a.parse().unwrap()).into())));
    let repairs = named(&arena, &crowd.repairs(&arena.ids(VILLAINS)));
    assert_eq!(
        repairs[..3],
        [format!("Alice, {VILLAINS}"), format!("Bob, Carol, {VILLAINS}"), "Dracula, Mumm-Ra, Jace".into()]
    );
    assert!(crowd.aim_at(&arena.ids("foes, Alice")).is_ok());
    let cast = arena.cast("Ted", "Fireball", "foes, Alice", &[1; 8 + 5]);
    let spared = cast.resolution().unwrap().spared.iter().flat_map(|(_, rest)| rest).map(|who| who.id).collect_vec();
    assert_eq!(arena.names(&spared), "Bob, Carol");
}

#[test]
fn the_best_of_four_is_three_villains() {
    let mut arena = plain();
    let best = crowd(&mut arena, "Fireball", None).best();
    assert_eq!(named(&arena, &best)[0], "Dracula, Mumm-Ra, Jace");
}

#[test]
fn four_pairs_of_villains_are_legal() {
    let mut arena = plain();
    let crowd = crowd(&mut arena, "Fireball", Some(2));
    let legal =
        arena.ids(VILLAINS).into_iter().combinations(2).filter_map(|pair| crowd.aim_at(&pair).ok()).collect_vec();
    assert_eq!(named(&arena, &legal), ["Skeletor, Jace", "Dracula, Mumm-Ra", "Dracula, Jace", "Mumm-Ra, Jace"]);
}

#[test]
fn the_number_of_legal_aims_at_each_count() {
    let mut arena = plain();
    arena.rank("Jace", Rank::Back, None).unwrap();
    for (count, legal) in (1..).zip([8, 28, 56, 86, 114, 134, 142, 143]) {
        let crowd = crowd(&mut arena, "Fireball", Some(count));
        assert_eq!(
            arena.fight.ids().into_iter().powerset().skip(1).filter(|set| crowd.aim_at(set).is_ok()).count(),
            legal
        );
    }
}

#[test]
fn the_caster_is_in_a_placed_area_but_not_in_one_that_issues_from_them() {
    let mut arena = plain().grouped("Ted + Jace; Alice + Skeletor");
    for (action, legal) in [("Fireball", false), ("Thunderwave", true), ("Lightning Bolt", true)] {
        let crowd = crowd(&mut arena, action, None);
        assert_eq!((crowd.aim_at(&arena.ids("Jace, Skeletor")).is_ok(), crowd.holds(arena.id("Ted"))), (legal, !legal));
    }
}

#[test]
fn picked_and_chosen_targets_ignore_groups() {
    let mut arena = plain();
    for action in ["Magic Missile", "Bane", "Slow", "Spirit Guardians"] {
        assert!(crowd(&mut arena, action, None).aim_at(&arena.ids("Skeletor, Dracula")).is_ok(), "{action}");
    }
    assert_eq!(
        crowd(&mut arena, "Spirit Guardians", None).aim_at(&arena.ids(VILLAINS)),
        Err(Fault::TooMany { named: 4 })
    );
}

#[test]
fn meteor_swarm_is_four_aims_that_hit_nobody_twice() {
    let mut arena = plain();
    let best = crowd(&mut arena, "Meteor Swarm", None).best();
    assert_eq!(named(&arena, &best)[0], VILLAINS);
    let mut arena = TestFight::new().heroes("Ted", "").monsters(40, "Goblin");
    assert_eq!(crowd(&mut arena, "Meteor Swarm", None).best()[0].targets().into_iter().dedup().count(), 32);
}

#[test]
fn a_spell_is_offered_at_those_it_is_meant_for() {
    let mut arena = plain();
    arena.change("Carol", "9", &[]);
    for (action, side) in [("Power Word Kill", Side::Foes), ("Hunter's Mark", Side::Foes), ("Bless", Side::Party)] {
        let targets = crowd(&mut arena, action, None).best().iter().flat_map(Aim::targets).collect_vec();
        assert_eq!(targets.iter().map(|id| arena.fight.get(*id).unwrap().side).all_equal_value(), Ok(side), "{action}");
    }
    let best = crowd(&mut arena, "Cure Wounds", None).best();
    assert_eq!(named(&arena, &best), ["Carol"]);
}

#[test]
fn sculpted_friends_use_up_the_count_and_take_nothing() {
    let mut arena = example(GameId::Dnd5e, "sculpt spells");
    let best = crowd(&mut arena, "Fireball", Some(5)).best();
    assert_eq!(named(&arena, &best)[0], format!("Alice, {VILLAINS}"));
    assert_eq!(damages(&arena.cast("Ted", "Fireball", "Alice, Skeletor", &[1; 8 + 1])), [0, 8]);
    let cast = arena.cast("Ted", "Thunderwave", "Alice, Bob, Carol", &[1; 2 + 1]);
    assert_eq!(damages(&cast), [0, 0, 2], "one more friend than the spell's level");
    assert_eq!(verdicts(&arena.cast("Ted", "Hypnotic Pattern", "Alice", &[1])), [Verdict::Failed], "not an evocation");
}

#[test]
fn careful_spell_is_asked_for_and_stops_all_damage_only_under_the_2024_rules() {
    for (rules, damage) in EDITIONS.into_iter().zip([4, 0]) {
        let mut arena = example(rules, "careful spell");
        let careful = Intent { protect: Some(arena.ids("Alice")), ..arena.intent("Ted", "Fireball") };
        assert_eq!(damages(&arena.release(careful, "Alice", &[1; 8])), [damage]);
        assert_eq!(damages(&arena.cast("Ted", "Fireball", "Alice", &[1; 8 + 1])), [8]);
    }
}

#[test]
fn the_hidden_spoil_no_aim_and_are_hit_with_a_whole_group_if_there_is_room() {
    let mut arena = plain().foes("Assassin, Lurker", "").grouped("Alice + Skeletor + Assassin; Bob + Dracula");
    ["Assassin", "Lurker"].into_iter().for_each(|name| arena.edit(name).hidden = true);
    let cast = arena.aim(arena.intent("Ted", "Fireball"), &[]);
    let crowd = arena.target_choices(&cast, Viewer::Table).crowd;
    assert!(!crowd.holds(arena.id("Assassin")));
    for (targets, also) in
        [("Alice, Skeletor, Dracula", "Assassin"), ("Alice, Skeletor, Dracula, Jace", ""), ("Skeletor", "")]
    {
        let aim = crowd.aim_at(&arena.ids(targets)).unwrap();
        let hit = arena.play(&[], |engine| Ok(engine.targeting().hidden_hits(&cast, &aim, Viewer::Table)));
        assert_eq!(arena.names(&hit), also, "{targets}");
    }
}
