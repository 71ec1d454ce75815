//! Weapons, Armor Class, wounds and dying.

use super::*;

const SWORD: &str = "Longsword +12/+7 (1d8+5/19-20)";

#[test]
fn a_full_attack_is_remembered_with_its_threat_range() {
    let mut arena = facing("Ogre");
    assert_eq!(damages(&arena.swing("Tordek", SWORD, "Orc", &[4, 3, 8])), [8, 0]);
    assert_eq!(damages(&arena.swing("Tordek", "Longsword", "Orc", &[19, 4, 2, 3, 9, 1])), [15, 6]);
}

#[test]
fn weapons_as_the_books_write_them() {
    for (with, damage, read) in [
        ("Axe", "1d12+4/x3", "Axe: 1d12+4 [critical x3]"),
        ("Rapier +1", "1d6 (18–20)", "Rapier +1: 1d6 [critical 18-20]"),
        (
            "Pick +9/+4",
            "1d6+2, 19-20 x4 plus 1d6 fire",
            "Pick: 1d6 fire + 1d6+2 [full attack +9/+4, critical 19-20/x4]",
        ),
        ("Sap", "2-7 nonlethal", "Sap: 1d6+1 nonlethal []"),
    ] {
        let mut typed = TypedWeapon::default();
        let name = scene().game().read_weapon(Some(with), Some(damage), &mut typed).unwrap().unwrap();
        assert_eq!(format!("{name}: {} [{}]", typed.damage.unwrap(), typed.tags.iter().join(", ")), read);
    }
    for damage in ["1d8/1-20", "1d8/x9"] {
        assert!(scene().game().read_weapon(None, Some(damage), &mut TypedWeapon::default()).is_err(), "{damage}");
    }
}

#[test]
fn a_critical_multiplies_all_but_extra_dice() {
    let arena = facing("Ogre").but("Tordek", "sneak attack dice 1");
    let axe = "Axe +9 (1d8+2/x3 plus 1d6 fire)";
    assert_eq!(arena.blow(axe, "Orc", "power attack 2", &[20, 15, 6, 1, 1, 1]), 6 + 3 * (1 + 2 + 2));
    assert_eq!(arena.blow("Axe +9 (1d8/x3)", "Orc", "flanking", &[20, 15, 1, 1, 1, 6]), 3 + 6);
    assert_eq!(arena.but("Orc", "construct").blow("Axe +9 (1d8/x3)", "Orc", "flanking", &[20, 1]), 1);
}

#[test]
fn a_threat_that_misses_is_a_miss() {
    assert_eq!(verdicts(&facing("Ogre").swing("Tordek", "Rapier -9 (1d6/18-20)", "Orc", &[18])), [Verdict::Missed]);
}

#[test]
fn whoever_must_first_move_attacks_once_unless_it_pounces() {
    let attacks = |arena: &TestFight, who, situation, count| {
        arena.clone().strike(who, "", "Tordek", situation, &vec![1; count]).map(|cast| verdicts(&cast).len())
    };
    let arena = facing("Troll").ordered("Troll, Tordek, Mialee, Orc");
    assert_eq!(attacks(&arena, "Troll", "", 1), Ok(1));
    assert_eq!(attacks(&arena, "Troll", "full attack", 3), Ok(3));
    let mut close = arena.grouped("Troll + Tordek");
    assert_eq!(attacks(&close, "Troll", "", 3), Ok(3));
    close.give_condition("Troll", "hasted");
    assert_eq!(attacks(&close, "Troll", "", 4), Ok(4));
    close.give_condition("Troll", "slowed");
    assert_eq!(attacks(&close, "Troll", "", 1), Ok(1));
    assert_eq!(attacks(&facing("Lion").ordered("Lion, Tordek, Mialee, Orc"), "Lion", "charging", 3), Ok(3));
}

#[test]
fn damage_reduction_yields_to_the_right_weapon() {
    for (reduction, weapon, taken) in [
        ("dr 5/silver", "Longsword", 3),
        ("dr 5/silver", "Silver Dagger", 8),
        ("damage reduction 5/bludgeoning", "Heavy Mace", 8),
        ("dr 5/magic", "Longsword +1", 8),
        ("dr 10/cold iron and good", "Cold Iron Sword", 0),
        ("dr 10/cold iron and good", "Holy Cold Iron Sword", 8),
        ("dr 10/cold iron or good", "Cold Iron Sword", 8),
        ("dr 5/-", "Adamantine Axe +5", 3),
    ] {
        let arena = facing("Ogre").but("Orc", reduction);
        assert_eq!(arena.blow(&format!("{weapon} +9 (1d8)"), "Orc", "", &[15, 8]), taken, "{reduction}: {weapon}");
    }
    let arena = facing("Ogre").but("Orc", "dr 10/-");
    assert_eq!(arena.blow("Sword +9 (1d8 plus 1d6 fire)", "Orc", "", &[15, 4, 4]), 4);
    assert_eq!(damages(&arena.clone().cast("Mialee", "Ice Storm", "Orc", &[1; 5])), [5]);
    assert!(facing("Ogre").give("Orc", "dr 5/cheese").is_err());
}

#[test]
fn a_troll_gets_up_again_unless_it_is_burnt() {
    let mut arena = facing("Troll").ordered("Tordek, Troll, Mialee, Orc");
    arena.swing("Tordek", "Sword +9 (66)", "Troll", &[15]);
    assert_eq!((arena.hp("Troll"), arena.life("Troll")), (63, Life::Stable));
    arena.next(&[]);
    assert_eq!((arena.get("Troll").health.nonlethal, arena.life("Troll")), (61, Life::Up));
    arena.change("Troll", "-10 fire", &[]);
    assert_eq!((arena.hp("Troll"), arena.life("Troll")), (53, Life::Stable));
    arena.change("Troll", "-53 acid", &[]);
    assert_eq!(arena.life("Troll"), Life::Dead);
}

#[test]
fn a_troll_rends_with_its_second_claw() {
    let mut arena = facing("Troll").grouped("Troll + Tordek").ordered("Troll, Tordek, Mialee, Orc");
    arena.swing("Troll", "", "Tordek", &[15, 1, 15, 1, 2, 2, 1]);
    assert_eq!(arena.hp("Tordek"), 60 - 7 - 7 - 13);
}

#[test]
fn fast_healing_mends_real_wounds() {
    let mut arena = scene().but("Orc", "fast healing 5").ordered("Mialee, Orc");
    arena.change("Orc", "-8 fire", &[]);
    arena.next(&[]);
    assert_eq!(arena.hp("Orc"), 47);
}

#[test]
fn nonlethal_damage_staggers_then_fells_and_heals_beside_the_rest() {
    let mut arena = scene();
    arena.change("Mialee", "-5", &[]);
    arena.change("Mialee", "-15 nonlethal", &[]);
    assert_eq!((arena.hp("Mialee"), arena.conditions("Mialee")), (15, "staggered".into()));
    arena.change("Mialee", "-3 nonlethal", &[]);
    assert_eq!(arena.life("Mialee"), Life::Stable);
    arena.change("Mialee", "+2", &[]);
    assert_eq!((arena.hp("Mialee"), arena.get("Mialee").health.nonlethal, arena.life("Mialee")), (17, 16, Life::Up));

    let arena = facing("Skeleton");
    assert_eq!(arena.numbers("Tordek", "Orc", "nonlethal"), "-3 vs AC 16");
    assert_eq!(arena.blow("Mace +9 (1d8)", "Skeleton", "nonlethal", &[15, 8]), 0);
}

#[test]
fn an_amended_blow_takes_back_its_nonlethal_damage() {
    let mut arena = facing("Troll");
    let mut cast = arena.swing("Tordek", "Sword +9 (66)", "Troll", &[15]);
    arena.change("Troll", "-4", &[]);
    arena.amend(&mut cast, 0, Amendment::Halve, &[]);
    assert_eq!((arena.get("Troll").health.nonlethal, arena.life("Troll")), (37, Life::Up));
}

#[test]
fn the_disabled_may_act_and_then_bleed_until_they_are_stable() {
    let mut arena = facing("Ogre").ordered("Tordek, Mialee, Orc, Ogre");
    arena.change("Tordek", "=0", &[]);
    assert_eq!((arena.life("Tordek"), arena.conditions("Tordek")), (Life::Up, "disabled".into()));
    assert_eq!(damages(&arena.swing("Tordek", SWORD, "Orc", &[10, 3])), [8]);
    assert_eq!((arena.get("Tordek").health.hp, arena.life("Tordek")), (-1, dying(0, 0)));
    for (face, hp, life) in [(11, -2, dying(0, 0)), (10, -2, Life::Stable)] {
        (0..3).for_each(|_| arena.next(&[]));
        arena.next(&[face]);
        assert_eq!((arena.get("Tordek").health.hp, arena.life("Tordek")), (hp, life));
    }
    arena.change("Tordek", "-1", &[]);
    assert_eq!(arena.life("Tordek"), dying(0, 0));
    arena.change("Tordek", "+1", &[]);
    assert_eq!(arena.life("Tordek"), Life::Stable);
    arena.change("Tordek", "+2", &[]);
    assert!(arena.life("Tordek") == Life::Up && arena.conditions("Tordek").contains("disabled"));
}

#[test]
fn a_monster_dies_at_0_unless_it_is_ferocious() {
    for (monster, damage, life) in [("Ogre", "-29", Life::Dead), ("Boar", "-34", Life::Up), ("Boar", "-35", Life::Dead)]
    {
        let mut arena = facing(monster);
        arena.change(monster, damage, &[]);
        assert_eq!(arena.life(monster), life, "{monster}");
    }
}

#[test]
fn only_magic_harms_the_incorporeal_and_only_force_is_sure_to() {
    let mut arena = facing("Wraith");
    assert_eq!(verdicts(&arena.swing("Tordek", "Club +20 (1d6)", "Wraith", &[])), [Verdict::Unaffected]);
    assert_eq!([&[10, 50][..], &[10, 51, 4]].map(|faces| arena.blow("Club +1 +20 (1d6)", "Wraith", "", faces)), [0, 4]);
    assert_eq!(arena.blow("Ghost Touch Club +20 (1d6)", "Wraith", "", &[10, 4]), 4);
    assert_eq!(damages(&arena.cast("Mialee", "Magic Missile", "Wraith", &[1; 4])), [2; 4]);
}

#[test]
fn only_the_greatest_concealment_counts() {
    let mut arena = facing("Ogre");
    let club = "Club +20 (4)";
    assert_eq!([20, 21].map(|face| arena.blow(club, "Orc", "concealment", &[10, face])), [0, 4]);
    arena.give_condition("Orc", "displaced");
    assert_eq!([50, 51].map(|face| arena.blow(club, "Orc", "concealment", &[10, face])), [0, 4]);
}

#[test]
fn two_on_one_flank_and_a_charge_lowers_the_guard() {
    let arena = facing("Ogre");
    assert_eq!(arena.numbers("Tordek", "Orc", ""), "1 vs AC 16");
    assert_eq!(arena.clone().grouped("Mialee + Orc").numbers("Tordek", "Orc", ""), "3 vs AC 16");
    assert_eq!(arena.clone().grouped("Mialee + Orc + Ogre").numbers("Tordek", "Orc", ""), "1 vs AC 16");
    assert_eq!(arena.but("Orc", "elemental").numbers("Tordek", "Orc", "flanking"), "1 vs AC 16");

    let mut arena = arena.ordered("Tordek, Orc, Mialee, Ogre");
    assert_eq!(arena.numbers("Tordek", "Orc", "charging"), "3 vs AC 16");
    arena.strike("Tordek", SWORD, "Orc", "charging", &[1]).unwrap();
    assert_eq!(arena.numbers("Orc", "Tordek", ""), "1 vs AC 16");
    (0..4).for_each(|_| arena.next(&[]));
    assert_eq!(arena.numbers("Orc", "Tordek", ""), "1 vs AC 18");
}

#[test]
fn those_yet_to_act_are_flat_footed() {
    let mut arena = facing("Troll").ordered("Tordek, Troll, Mialee, Orc");
    arena.give_condition("Troll", "hasted");
    assert_eq!(arena.numbers("Tordek", "Troll", ""), "1 vs AC 14");
    assert_eq!(arena.but("Troll", "uncanny dodge").numbers("Tordek", "Troll", ""), "1 vs AC 17");
    arena.next(&[]);
    assert_eq!(arena.numbers("Tordek", "Troll", ""), "1 vs AC 17");
}

#[test]
fn a_new_ac_carries_the_other_two_with_it() {
    let mut sheet = Sheet::clone(&facing("Troll").get("Troll").sheet);
    crate::app::Stats { ac: Some(10), ..Default::default() }.apply(&mut sheet, scene().game()).unwrap();
    assert!(sheet.traits.to_string().contains("touch 10, flat-footed 8"), "{}", sheet.traits);
}

#[test]
fn poison_needs_a_wound_and_a_living_victim() {
    let sting = |traits, faces: &[u32]| {
        let mut arena = facing("Wyvern").but("Tordek", traits);
        arena.swing("Wyvern", "Sting", "Tordek", faces);
        arena.get("Tordek").conditions.iter().map(|it| format!("{} {}", it.condition, it.level_of_stack())).join("")
    };
    assert_eq!(sting("", &[15, 2, 1, 3, 4]), "constitution loss 7");
    assert_eq!(sting("dr 20/-", &[15, 2, 1]), "");
    assert_eq!([sting("undead", &[15, 1]), sting("immune poison", &[15, 1])], ["", ""]);
}

#[test]
fn the_odds_of_a_blow_are_those_of_its_dice() {
    let arena = facing("Ogre").but("Orc", "dr 5/silver");
    let pick = "name = 'Pick', attack = 'melee', reach = 5, to_hit = 8, damage = '1d8+2', tags = ['critical 18-20/x4']";
    near(arena.odds("Tordek", pick, "Orc", "concealment").fails, 0.65 * 0.8);
}

#[test]
fn a_damage_reduction_that_cannot_be_read_says_how_to_write_one() {
    assert_eq!(
        crate::games::dnd35::qualities::Bypass::read("dr lots").and_then(Result::err).as_deref(),
        Some("“dr lots” is not a damage reduction. Write dr 10/silver, or dr 5/- if nothing overcomes it.")
    );
}

#[test]
fn hit_points_fall_as_far_as_their_maximum() {
    let mut arena = facing("Ogre");
    arena.change("Tordek", "=12", &[]);
    arena.give_condition("Tordek", "energy drained");
    assert_eq!(arena.hp("Tordek"), 7);
    arena.change("Tordek", "=2", &[]);
    arena.give_condition("Tordek", "energy drained");
    assert_eq!((arena.get("Tordek").health.hp, arena.life("Tordek")), (-3, dying(0, 0)));
}
