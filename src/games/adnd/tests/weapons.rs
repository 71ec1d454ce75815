//! Weapons by name, routines, and damage by size.

use super::*;
use crate::dice::Seeded;

/// The damage dice of each attack that the Knight's command makes on a target.
fn dice(arena: &mut TestFight, target: &str, with: Option<&str>, damage: Option<&str>) -> Result<String, Refusal> {
    let mut typed = TypedWeapon::default();
    let name = arena.game().read_weapon(with, damage, &mut typed)?;
    let attack = AttackMove {
        attackers: arena.ids("Knight"),
        targets: arena.ids(target),
        with: name.map_or(WeaponChoice::Usual, |name| WeaponChoice::Named(name.parse().unwrap())),
        typed,
        ..AttackMove::default()
    };
    let mut engine = Engine::new(arena.fight.clone(), Dice::new(Seeded::new(1)));
    let cast = *engine.play(Move::Attack(Box::new(attack)), AS_GM)?.cast.unwrap();
    arena.fight = engine.into_fight();
    let rolled = |working: &String| {
        pattern!(r"([0-9]+d[0-9]+) \([0-9 ]+\)(?: ?([+-]) ?([0-9]+))?")
            .captures(working)
            .map(|found| found.iter().skip(1).flatten().map(|it| it.as_str()).join(""))
    };
    Ok(workings(&cast).iter().map(|working| rolled(working).unwrap_or("miss".into())).join("/"))
}

/// Nobody can miss either of them.
fn posts() -> TestFight {
    let post = |size| {
        format!("hp = 999, size = '{size}', features = [{{ name = 'Post', rules = 'succeed on attacks against it' }}]")
    };
    scene().heroes("Man", &post("medium")).heroes("Giant", &post("large"))
}

#[test]
fn a_weapon_deals_damage_by_size() {
    for (with, damage, small, large) in [
        ("Longsword", None, "1d8", "1d12"),
        ("Silver Long Sword +2 of Doom", None, "1d8+2", "1d12+2"),
        ("two-handed sword", Some("1d10+3"), "1d10+3", "3d6+3"),
        ("long sword", Some("2d6"), "2d6", "2d6"),
        ("dagger", Some("1-4/1-6"), "1d4", "1d6"),
        ("Khopesh", Some("2-8/1-6 L"), "2d4", "1d6"),
        ("Khopesh", Some("2d4/1d6 (vs. large)"), "2d4", "1d6"),
    ] {
        let mut arena = posts();
        assert_eq!(dice(&mut arena, "Man", Some(with), damage).unwrap(), small, "{with}");
        assert_eq!(dice(&mut arena, "Giant", Some(with), None).unwrap(), large, "{with}");
        assert_eq!(dice(&mut arena, "Giant", Some(with), Some("3d4")).unwrap(), "3d4", "{with}");
    }
}

#[test]
fn a_routine_is_typed_once_and_remembered() {
    let mut arena = posts();
    assert_eq!(dice(&mut arena, "Man", None, Some("1-6/1-6/2-8")).unwrap(), "1d6/1d6/2d4");
    assert_eq!(dice(&mut arena, "Giant", None, None).unwrap(), "1d6/1d6/2d4");
    assert_eq!(dice(&mut arena, "Man", None, Some("1d10")).unwrap(), "1d10");
    assert_eq!(dice(&mut arena, "Man", Some("claw/bite"), Some("1-4/1-8")).unwrap(), "1d4/1d8");
    refused(dice(&mut arena, "Man", None, Some("1-4/1-8")), "two attacks, or damage by size");
    refused(dice(&mut arena, "Man", None, Some("1-4 (x99)")), "from 1 to 20");
    refused(dice(&mut arena, "Man", None, Some("1-4/1-4/1-4 L")), "two parts");
}

#[test]
fn the_number_of_attacks_goes_by_level_weapon_and_round() {
    for (traits, condition, with, counts) in [
        ("warrior 6", None, "mace", [1, 1]),
        ("warrior 7", None, "mace", [1, 2]),
        ("warrior 13", None, "mace", [2, 2]),
        ("attacks 5/2", None, "mace", [2, 3]),
        ("warrior 7", Some("hasted"), "mace", [2, 4]),
        ("warrior 13", Some("slowed"), "mace", [1, 1]),
        ("warrior 13", None, "darts", [3, 3]),
        ("warrior 13", None, "light crossbow", [1, 1]),
    ] {
        let count = |round| {
            let mut arena = posts().but("Knight", traits).ordered("Knight, Man, Giant, Otto");
            condition.inspect(|condition| arena.give_condition("Knight", condition));
            arena.fight.scene.order.round = round;
            dice(&mut arena, "Man", Some(with), None).unwrap().split('/').count()
        };
        assert_eq!([count(1), count(2)], counts, "{traits}, {with}");
    }
}

#[test]
fn some_are_hit_only_by_the_right_weapon() {
    for (needs, attacker, weapon, harms) in [
        ("needs plus 1", "", "Sword", false),
        ("needs plus 1", "", "Silver Sword", false),
        ("needs plus 1", "", "Sword +1", true),
        ("needs plus 2", "", "Sword +1", false),
        ("needs plus 2", "", "Sword +3", true),
        ("needs plus 1", "magic weapons", "Sword", true),
        ("needs plus 1, weak to silver", "", "Silver Sword", true),
        ("needs plus 1, weak to iron", "", "Cold Iron Sword", true),
        ("needs plus 1", "hd 4", "Claw", false),
        ("needs plus 1", "hd 4+1", "Claw", true),
        ("needs plus 2", "hd 6+1", "Claw", false),
        ("needs plus 2", "hd 1, needs plus 2", "Claw", true),
    ] {
        let mut arena = scene().but("Knight", needs).but("Otto", attacker);
        let weapon = format!("name = '{weapon}', attack = 'melee', reach = 5, damage = '3'");
        arena.attack("Otto", &weapon, "Knight", if harms { &[20] } else { &[] });
        assert_eq!(arena.hp("Knight"), if harms { 57 } else { 60 }, "{needs}, {attacker}, {weapon}");
    }
}

#[test]
fn magic_resistance_is_no_help_against_a_magic_weapon() {
    let weapon = "name = 'Sword +1', attack = 'melee', reach = 5, damage = '3', magical = true";
    assert_eq!(damages(&scene().but("Knight", "mr 100").attack("Otto", weapon, "Knight", &[20])), [3]);
}

#[test]
fn displacement_counts_against_a_touch_too() {
    let arena = scene().but("Knight", "displacement");
    near(arena.odds("Otto", "Shocking Grasp", "Knight", "").fails, 0.55);
    near(arena.odds("Otto", "Fear", "Knight", "").fails, 0.55);
}

#[test]
fn the_odds_of_poison_and_of_a_death_spell_are_those_of_the_dice() {
    let arena = scene().monsters(1, "Giant Spider");
    near(arena.odds("Giant Spider", "Bite", "Otto", "").drops.unwrap(), 0.7 * 0.6);
    near(arena.odds("Otto", "Slay Living", "Knight", "").drops.unwrap(), 0.6);
}
