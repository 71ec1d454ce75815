//! Lasting areas.

use super::*;

fn field(rules: Rules) -> Bout {
    let bout = Bout::under(rules).heroes("Ted, Alice", "hp = 50, dc = 15");
    bout.with("Orc", 3, Side::Foes, record("hp = 50")).ordered("Ted, Alice, orcs")
}

fn inside(bout: &Bout) -> String {
    bout.names(&bout.fight.scene.zones[0].inside.iter().copied().collect_vec())
}

#[test]
fn web_stays_on_a_group_catches_joiners_and_ends_with_concentration() {
    let mut bout = field(Rules::Dnd5e).grouped("o1 + o2");
    bout.cast("Ted", "Web", "o1", &[]);
    assert_eq!(inside(&bout), "Orc 1, Orc 2");
    bout.join("o3", "Orc 1", &[14]);
    bout.next(&[]);
    bout.next(&[14]);
    bout.next(&[15]);
    assert_eq!(["Orc 1", "Orc 2", "Orc 3"].map(|name| bout.conditions(name)), ["restrained", "", "restrained"]);
    bout.join("o2", "Alice", &[]);
    assert_eq!(inside(&bout), "Orc 1, Orc 3");
    bout.change("Ted", "1", &[9]);
    assert!(bout.fight.scene.zones.is_empty() && bout.fight.all().all(|c| c.effects.is_empty()));
}

#[test]
fn an_attacker_is_caught_on_the_way_in() {
    let mut bout = field(Rules::Dnd5e);
    bout.cast("Ted", "Web", "o1", &[]);
    let cast = bout.attack("Alice", "attack = 'melee', reach = 5", "o1", &[1, 19, 2]);
    assert_eq!(
        (bout.conditions("Alice").as_str(), verdicts(&cast), bout.triggered.len()),
        ("restrained", vec![Verdict::Missed], 1)
    );
}

const GUARDIANS: &[u32] = &[1, 1, 1, 1];

#[test]
fn spirit_guardians_of_2014_strike_enemies_who_enter_or_start_a_turn() {
    let mut bout = field(Rules::Dnd5e).grouped("Ted + Alice + o3");
    bout.cast("Ted", "Spirit Guardians", "", &[]);
    bout.join("Ted, Alice", "Orc 1", &[]);
    assert_eq!(inside(&bout), "Ted, Alice, Orc 1");
    bout.next(&[]);
    bout.next(GUARDIANS);
    bout.next(&[]);
    bout.join("o2", "Ted", GUARDIANS);
    assert_eq!(["Ted", "Alice", "Orc 1", "Orc 2", "Orc 3"].map(|name| bout.hp(name)), [50, 50, 47, 47, 50]);
}

#[test]
fn spirit_guardians_of_2024_strike_as_they_arrive_and_as_a_turn_ends_but_once_a_turn() {
    let mut bout = field(Rules::Dnd2024).grouped("Ted + o3");
    bout.cast("Ted", "Spirit Guardians", "o3", GUARDIANS);
    bout.join("Ted", "Orc 1", GUARDIANS);
    bout.next(&[]);
    bout.next(&[]);
    bout.next(GUARDIANS);
    bout.join("o2", "Ted", GUARDIANS);
    bout.next(&[]);
    assert_eq!(["Ted", "Orc 1", "Orc 2", "Orc 3"].map(|name| bout.hp(name)), [50, 44, 47, 47]);
}

#[test]
fn a_wall_of_fire_allows_a_save_only_as_it_appears() {
    let mut bout = field(Rules::Dnd5e);
    bout.cast("Ted", "Wall of Fire", "Alice", &[2, 2, 2, 2, 2, 20]);
    bout.next(&[]);
    bout.next(&[2; 5]);
    assert_eq!(bout.hp("Alice"), 35);
}

#[test]
fn an_area_runs_out_even_if_its_caster_is_removed() {
    for removed in ["Ted", "Alice"] {
        let mut bout = field(Rules::Dnd5e);
        bout.cast(
            "Ted",
            "range = 30, area = { shape = 'cube', size = 5 }, rounds = 2, lasting = { on = [] }",
            "o1",
            &[],
        );
        bout.next(&[]);
        bout.next(&[]);
        bout.remove(removed);
        (0..6).for_each(|_| bout.next(&[]));
        assert_eq!(bout.fight.scene.zones.len(), 1);
        bout.next(&[]);
        assert_eq!(bout.fight.scene.zones.len(), 0, "{removed}");
    }
}
