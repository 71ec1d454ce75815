//! Lasting areas.

use super::*;

fn field(rules: GameId) -> TestFight {
    let arena = TestFight::under(rules).heroes("Ted, Alice", "hp = 50, dc = 15");
    arena.with("Orc", 3, Side::Foes, record("hp = 50")).ordered("Ted, Alice, orcs")
}

fn inside(arena: &TestFight) -> String {
    arena.names(&arena.fight.scene.zones[0].inside.iter().copied().collect_vec())
}

#[test]
fn web_spares_whom_it_spared_catches_joiners_and_ends_with_concentration() {
    let mut arena = field(GameId::Dnd5e).grouped("o1 + o2");
    arena.cast("Ted", "Web", "o1", &[]);
    assert_eq!(inside(&arena), "Orc 1");
    arena.join("o3", "Orc 1", &[14]);
    arena.next(&[]);
    arena.next(&[14]);
    arena.next(&[]);
    assert_eq!(["Orc 1", "Orc 2", "Orc 3"].map(|name| arena.conditions(name)), ["restrained", "", "restrained"]);
    arena.join("o2", "Alice", &[]);
    assert_eq!(inside(&arena), "Orc 1, Orc 3");
    arena.change("Ted", "1", &[9]);
    assert!(arena.fight.scene.zones.is_empty() && arena.fight.all().all(|c| c.conditions.is_empty()));
}

#[test]
fn an_attacker_is_caught_on_the_way_in() {
    let mut arena = field(GameId::Dnd5e);
    arena.cast("Ted", "Web", "o1", &[]);
    let cast = arena.attack("Alice", "attack = 'melee', reach = 5", "o1", &[1, 19, 2]);
    assert_eq!(
        (arena.conditions("Alice").as_str(), verdicts(&cast), arena.triggered.len()),
        ("restrained", vec![Verdict::Missed], 1)
    );
}

const GUARDIANS: &[u32] = &[1, 1, 1, 1];

#[test]
fn spirit_guardians_of_2014_strike_enemies_who_enter_or_start_a_turn() {
    let mut arena = field(GameId::Dnd5e).grouped("Ted + Alice + o3");
    arena.cast("Ted", "Spirit Guardians", "", &[]);
    arena.join("Ted, Alice", "Orc 1", &[]);
    assert_eq!(inside(&arena), "Ted, Alice, Orc 1");
    arena.next(&[]);
    arena.next(GUARDIANS);
    arena.next(&[]);
    arena.join("o2", "Ted", GUARDIANS);
    assert_eq!(["Ted", "Alice", "Orc 1", "Orc 2", "Orc 3"].map(|name| arena.hp(name)), [50, 50, 47, 47, 50]);
}

#[test]
fn spirit_guardians_of_2024_strike_as_they_arrive_and_as_a_turn_ends_but_once_a_turn() {
    let mut arena = field(GameId::Dnd2024).grouped("Ted + o3");
    arena.cast("Ted", "Spirit Guardians", "o3", GUARDIANS);
    arena.join("Ted", "Orc 1", GUARDIANS);
    arena.next(&[]);
    arena.next(&[]);
    arena.next(GUARDIANS);
    arena.join("o2", "Ted", GUARDIANS);
    arena.next(&[]);
    assert_eq!(["Ted", "Orc 1", "Orc 2", "Orc 3"].map(|name| arena.hp(name)), [50, 44, 47, 47]);
}

#[test]
fn a_wall_of_fire_allows_a_save_only_as_it_appears() {
    let mut arena = field(GameId::Dnd5e);
    arena.cast("Ted", "Wall of Fire", "Alice", &[2, 2, 2, 2, 2, 20]);
    arena.next(&[]);
    arena.next(&[2; 5]);
    assert_eq!(arena.hp("Alice"), 35);
}

#[test]
fn an_area_runs_out_even_if_its_caster_is_removed() {
    for removed in ["Ted", "Alice"] {
        let mut arena = field(GameId::Dnd5e);
        arena.cast(
            "Ted",
            "range = 30, area = { shape = 'cube', size = 5 }, rounds = 2, lasting = { on = [] }",
            "o1",
            &[],
        );
        arena.next(&[]);
        arena.next(&[]);
        arena.remove(removed);
        (0..6).for_each(|_| arena.next(&[]));
        assert_eq!(arena.fight.scene.zones.len(), 1);
        arena.next(&[]);
        assert_eq!(arena.fight.scene.zones.len(), 0, "{removed}");
    }
}
