//! Turns in which a hero has more to weigh than one weapon.

use std::sync::Arc;

use super::*;
use crate::model::Action;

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

#[test]
fn a_rogue_shoots_and_then_hides_but_only_behind_the_front_rank() {
    for (game, rank) in EDITIONS.into_iter().cartesian_product([Rank::Front, Rank::Back]) {
        let test = alone(game, "rogue 3").heroes("Bob, Cy", DUMMY).foes("Post", DUMMY);
        let mut test = test.ordered("Ann, Bob, Cy, Post");
        test.rank("Ann", rank, None).unwrap();
        let told = play(&mut test, 1);
        assert!(told[0].contains("on Post"), "{told:?}");
        assert_eq!(told.last().unwrap().ends_with("(has cover)"), rank == Rank::Back, "{game}: {told:?}");
    }
}

#[test]
fn a_druid_takes_a_beasts_shape_once_it_is_bloodied_and_out_of_slots() {
    for (hp, shifts) in [(50, false), (10, true)] {
        let mut test = alone(GameId::Dnd5e, "druid 8").foes("Post", DUMMY).ordered("Ann, Post");
        (test.edit("Ann").health.hp, test.edit("Ann").spent.slots) = (hp, [9; 9]);
        let told = play(&mut test, 1);
        let form = test.get("Ann").sheet.beneath.as_ref().map(|it| it.form.clone());
        assert_eq!(form.is_some(), shifts, "{told:?}");
        assert!(form.is_none_or(|form| !form.contains("Octopus") && !form.contains("Shark")));
        test.next(&[]);
        assert!(play(&mut test, 2)[0].contains("on Post"), "it fights on as it is");
    }
}

#[test]
fn one_who_is_seized_again_by_what_it_escaped_fights_on() {
    let strong = "hp = 500, ac = 1, skills = { athletics = 99 }, \
                  actions = [{ name = 'Axe', attack = 'melee', reach = 5, to_hit = 9, damage = '8 force' }]";
    let mut test = TestFight::new().heroes("Ann", strong).monsters(1, "Roper").ordered("Roper, Ann");
    let mut her_next_turn = |seed| {
        play(&mut test, seed);
        assert!(test.conditions("Ann").contains("restrained"));
        play(&mut test, seed).remove(0)
    };
    assert_eq!(her_next_turn(1), "Ann: (to get free)");
    assert!(her_next_turn(2).contains("Axe on Roper"));
}

#[test]
fn a_grapple_by_the_one_whom_it_strikes_is_put_up_with() {
    let mut test = alone(GameId::Dnd2024, "fighter 5").monsters(1, "Ogre").grouped("Ann + Ogre").ordered("Ann, Ogre");
    test.cast(
        "Ogre",
        "name = 'Grab', targets = 1, range = 5, conditions = ['grappled'], escape = { dc = 9 }",
        "Ann",
        &[],
    );
    assert_eq!(test.conditions("Ann"), "grappled");
    assert!(play(&mut test, 1)[0].contains("on Ogre"));
}

#[test]
fn of_two_foes_beside_it_a_hero_strikes_the_bloodied() {
    let test = alone(GameId::Dnd5e, "fighter 1").monsters(2, "Ogre").grouped("Ann + ogres");
    let mut test = test.ordered("Ann, Ogre 1, Ogre 2");
    (test.edit("Ogre 2").health.hp, test.edit("Ann").history.last_attacked) = (20, Some(test.id("Ogre 1")));
    assert!(play(&mut test, 1)[0].contains("on Ogre 2"));
}

#[test]
fn a_smite_is_never_cast_without_a_hit() {
    let mut test = alone(GameId::Dnd2024, "paladin 5").foes("Post", "hp = 500, ac = 99").ordered("Ann, Post");
    test.edit("Ann").sheet_mut().spells.retain(|spell| spell.contains("Smite"));
    test.edit("Ann").sheet_mut().actions.clear();
    let told = play(&mut test, 1);
    assert!(told.iter().all(|told| !told.contains("Smite")) && test.hp("Post") == 500, "{told:?}");
}

#[test]
fn a_weapon_is_enchanted_for_whoever_fights_with_one() {
    let mut test = alone(GameId::Dnd5e, "paladin 7").with("Wiz", 1, Side::Party, hero(GameId::Dnd5e, "wizard 7"));
    test.edit("Ann").sheet_mut().spells = vec!["Magic Weapon".into()];
    let told = play(&mut test.foes("Post", DUMMY).ordered("Ann, Wiz, Post"), 1);
    assert!(told.iter().any(|told| told.contains("Magic Weapon on Ann")), "{told:?}");
}

#[test]
fn nobody_pays_to_dodge_while_held_fast() {
    let test = TestFight::new().with("Mei", 1, Side::Party, hero(GameId::Dnd5e, "monk 6")).monsters(1, "Ogre");
    let mut test = test.grouped("Mei + Ogre").ordered("Mei, Ogre");
    test.give_condition("Mei", "restrained");
    test.change("Mei", "-35", &[]);
    play(&mut test, 1);
    assert_eq!(test.conditions("Mei"), "restrained");
}

#[test]
fn a_berserker_attacks_recklessly_for_its_frenzy() {
    let mut test = alone(GameId::Dnd2024, "barbarian 9").monsters(1, "Hill Giant").ordered("Ann, Hill Giant");
    play(&mut test, 1);
    assert!(test.conditions("Ann").contains("attacking recklessly"), "{}", test.conditions("Ann"));
}

#[test]
fn no_mark_is_cast_before_an_action_that_rolls_no_attack() {
    let told = play(&mut alone(GameId::Dnd2024, "warlock 15").monsters(1, "Lich").ordered("Ann, Lich"), 1);
    assert_eq!(
        told.iter().any(|it| it.contains("Hex")),
        told.iter().any(|it| it.contains("Eldritch Blast")),
        "{told:?}"
    );
}

#[test]
fn a_beam_is_not_moved_onto_whoever_is_in_it() {
    let mut test = alone(GameId::Dnd5e, "druid 4").foes("Post", DUMMY).ordered("Ann, Post");
    test.cast("Ann", "Moonbeam", "Post", &[]);
    test.edit("Ann").turn = Default::default();
    let told = play(&mut test, 1);
    assert!(told[0].contains("on Post") && told.iter().all(|it| !it.contains("Moonbeam")), "{told:?}");
}

#[test]
fn healing_with_room_to_spare_takes_in_the_hurt() {
    let test = alone(GameId::Dnd5e, "cleric 5").heroes("Bob, Cy, Di", "hp = 40").foes("Post", DUMMY);
    let mut test = test.ordered("Ann, Post, Bob, Cy, Di");
    for (who, change) in [("Bob", "=0"), ("Cy", "=0"), ("Di", "-9")] {
        test.change(who, change, &[]);
    }
    play(&mut test, 1);
    assert!(test.hp("Di") > 31);
}

#[test]
fn no_off_hand_attack_follows_a_shot_from_a_bow() {
    let mut test = alone(GameId::Dnd2024, "rogue 5").foes("Post", DUMMY).ordered("Ann, Post");
    let keeps = |it: &Arc<Action>| it.name == "Shortbow" || it.name.contains("off hand");
    test.edit("Ann").sheet_mut().actions.retain(keeps);
    assert_eq!(test.get("Ann").sheet.actions.len(), 2);
    let told = play(&mut test, 1);
    assert!(told[0].contains("Shortbow") && told.iter().all(|it| !it.contains("off hand")), "{told:?}");
}

fn first_turn_against_a_giant(game: GameId, class: &str) -> String {
    let test = TestFight::under(game).with("Ann", 1, Side::Party, hero(game, class)).monsters(1, "Hill Giant");
    let mut test = test.ordered("Ann, Hill Giant");
    let told = play(&mut test, 1).join("; ");
    format!("{told}; {}", test.conditions("Ann"))
}

#[test]
fn a_cleric_casts_spiritual_weapon_and_a_barbarian_attacks_recklessly() {
    for game in EDITIONS {
        let (cleric, barbarian) = ["Cleric 3", "Barbarian 2"].map(|it| first_turn_against_a_giant(game, it)).into();
        assert!(cleric.contains("Spiritual Weapon"), "{game}: {cleric}");
        assert!(barbarian.contains("attacking recklessly"), "{game}: {barbarian}");
    }
}

#[test]
fn a_healer_who_is_held_touches_nobody_in_another_group() {
    for (condition, heals) in [("poisoned", true), ("grappled", false)] {
        let test = TestFight::new().with("Ann", 1, Side::Party, hero(GameId::Dnd5e, "Paladin 1"));
        let mut test =
            test.heroes("Bob", DUMMY).monsters(1, "Zombie").grouped("Ann + Zombie").ordered("Ann, Zombie, Bob");
        test.change("Bob", "-500", &[]);
        test.give_condition("Ann", condition);
        let told = play(&mut test, 1).concat();
        assert_eq!(told.contains("Lay on Hands on Bob"), heals, "{told}");
        assert_eq!(test.groups().contains("Bob"), heals, "{told}");
    }
}

#[test]
fn a_sorcerer_quickens_a_spell_and_adds_a_cantrip() {
    let test = TestFight::new().with("Ann", 1, Side::Party, hero(GameId::Dnd5e, "Sorcerer 9")).monsters(1, "Treant");
    let mut test = test.ordered("Ann, Treant");
    let told = play(&mut test, 1);
    assert_eq!(told.iter().filter(|it| it.contains(" on Treant")).count(), 2, "{told:?}");
    assert_eq!((test.uses_left("Ann", "Sorcery Points"), test.get("Ann").spent.slots.iter().sum::<u8>()), (7, 1));
}

#[test]
fn no_off_hand_attack_follows_an_action_that_was_no_attack() {
    let test = TestFight::under(GameId::Dnd2024).with("Ann", 1, Side::Party, hero(GameId::Dnd2024, "Rogue 1"));
    let mut test = test.monsters(1, "Ogre").grouped("Ann + Ogre").ordered("Ann, Ogre");
    test.give_condition("Ann", "burning");
    assert_eq!(play(&mut test, 1), ["Ann: (to be rid of it)"]);
}

#[test]
fn a_hasted_hero_makes_the_extra_attack_in_every_turn() {
    let test = TestFight::new().with("Ann", 1, Side::Party, hero(GameId::Dnd5e, "Fighter 1")).monsters(1, "Treant");
    let mut test = test.grouped("Ann + Treant").ordered("Ann, Treant");
    test.give_condition("Ann", "hasted");
    test.give_condition("Treant", "incapacitated");
    for _ in 0..2 {
        let told = [play(&mut test, 2), play(&mut test, 2)].concat();
        assert_eq!(told.iter().filter(|it| it.contains(" on Treant")).count(), 2, "{told:?}");
    }
}

#[test]
fn an_off_hand_attack_that_joins_the_action_is_not_made_again() {
    let mut rogue = hero(GameId::Dnd2024, "Rogue 1");
    let hero = HeroOptions { gear: Some("scimitar, dagger".into()), ..HeroOptions::default() };
    Stats { hero, ..Stats::default() }.apply(&mut rogue, game_of(GameId::Dnd2024)).unwrap();
    let test = TestFight::under(GameId::Dnd2024).with("Ann", 1, Side::Party, rogue);
    let mut test = test.monsters(1, "Treant").grouped("Ann + Treant").ordered("Ann, Treant");
    assert!(test.get("Ann").sheet.actions.iter().any(|it| it.joins_attack_action()));
    let told = play(&mut test, 1);
    assert_eq!(told.iter().filter(|it| it.contains(" on Treant")).count(), 1, "{told:?}");
}

#[test]
fn a_beam_whose_target_has_fallen_goes_to_another() {
    let mut warlock = hero(GameId::Dnd5e, "Warlock 5");
    warlock.spells.retain(|spell| spell == "Eldritch Blast");
    let test = TestFight::new().with("Wyl", 1, Side::Party, warlock).foes("Orc, Thug", "hp = 1, ac = 1");
    let mut test = test.ordered("Wyl, Orc, Thug");
    let told = play(&mut test, 1);
    assert!(told.iter().any(|it| it.contains("Eldritch Blast") && it.ends_with("(attacks left over)")), "{told:?}");
    assert_eq!(test.fight.outcome(), Some(Some(Side::Party)));
}

#[test]
fn an_evoker_casts_into_the_melee_and_spares_its_friends() {
    for (class, is_cast) in [("Wizard 6", true), ("Sorcerer 6", false)] {
        let mut caster = hero(GameId::Dnd5e, class);
        caster.spells = vec!["Fireball".into(), "Fire Bolt".into()];
        let test = TestFight::new().with("Ann", 1, Side::Party, caster).heroes("Bob, Cy", "hp = 40, ac = 10");
        let test = test.foes("Orc, Thug", DUMMY).grouped("Bob + Orc; Cy + Thug");
        let mut test = test.ordered("Ann, Bob, Cy, Orc, Thug");
        let told = play(&mut test, 1);
        assert_eq!(told.iter().any(|it| it.contains("Fireball") && it.ends_with("(catches 2)")), is_cast, "{told:?}");
        assert_eq!((test.hp("Bob"), test.hp("Cy")), (40, 40));
    }
}

#[test]
fn the_rest_of_an_attack_action_comes_after_the_rest_of_the_walk() {
    let test = alone(GameId::Dnd5e, "Barbarian 5").foes("Rat", "hp = 1, ac = 1").foes("Post", DUMMY);
    let mut test =
        walking::on_an_open_map(test.ordered("Ann, Rat, Post"), &[("Ann", "B2"), ("Rat", "C2"), ("Post", "G2")]);
    let told = play(&mut test, 1);
    assert!(told.iter().any(|it| it.contains("Greataxe on Post")), "{told:?}");
}

#[test]
fn a_quickened_spell_is_cast_before_an_escape() {
    let mut sorcerer = hero(GameId::Dnd5e, "Sorcerer 5");
    sorcerer.spells = vec!["Magic Missile".into()];
    let test = TestFight::new().with("Ann", 1, Side::Party, sorcerer).monsters(1, "Giant Constrictor Snake");
    let mut test = test.ordered("Ann, Giant Constrictor Snake");
    test.attack("Giant Constrictor Snake", "Constrict", "Ann", &[15, 1, 1]);
    let told = play(&mut test, 1);
    assert!(told[1].contains("Magic Missile") && told[2].ends_with("(to get free)"), "{told:?}");
}

#[test]
fn one_who_must_escape_does_not_attack_recklessly() {
    let mut test = alone(GameId::Dnd2024, "Barbarian 5").monsters(1, "Crocodile").ordered("Ann, Crocodile");
    test.attack("Crocodile", "Bite", "Ann", &[19, 1]);
    let told = play(&mut test, 1);
    assert!(told.iter().any(|it| it.ends_with("(to get free)")), "{told:?}");
    assert!(!test.conditions("Ann").contains("reckless"), "{told:?}");
}

#[test]
fn a_rider_that_takes_its_target_away_waits_for_the_last_hit() {
    let mut warlock = hero(GameId::Dnd5e, "Warlock 14");
    (warlock.spells, warlock.traits) = (vec!["Eldritch Blast".into()], "hurl through hell".parse().unwrap());
    let test = TestFight::new().with("Ann", 1, Side::Party, warlock).monsters(1, "Storm Giant");
    let mut test = test.ordered("Ann, Storm Giant");
    test.edit("Storm Giant").sheet_mut().ac = Some(1);
    let ann = test.id("Ann");
    let (mut engine, estimates) = (Engine::new(test.fight, Dice::new(Seeded::new(1))), &mut Estimates::default());
    let mut pilot = Autopilot::new(&mut engine, estimates, Charge::Everyone);
    pilot.act(ann);
    let cast = pilot.steps.iter().find_map(|step| step.cast.as_ref()).unwrap();
    let answers = cast.results_that_stand().iter().map(|it| it.adjustments.answers.len()).collect_vec();
    assert_eq!(answers, [0, 0, 1]);
}

#[test]
fn one_friend_is_healed_with_a_low_slot() {
    let mut cleric = hero(GameId::Dnd2024, "Cleric 7");
    cleric.spells = vec!["Healing Word".into(), "Mass Healing Word".into()];
    let mut test =
        TestFight::under(GameId::Dnd2024).with("Ann", 1, Side::Party, cleric).foes("Post", DUMMY).ordered("Ann, Post");
    test.edit("Ann").health.hp = 5;
    let told = play(&mut test, 1);
    assert!(told.iter().any(|it| it.starts_with("Ann: Healing Word")), "{told:?}");
}

#[test]
fn the_rest_of_an_attack_action_takes_the_weapon_that_suits_it() {
    let test = alone(GameId::Dnd5e, "Fighter 5").foes("Rat", "hp = 1, ac = 1").foes("Post", DUMMY);
    let squares = [("Ann", "B2"), ("Rat", "F2"), ("Post", "C2")];
    let mut test = walking::on_an_open_map(test.ordered("Ann, Rat, Post"), &squares);
    test.give_condition("Ann", "grappled");
    let told = play(&mut with_tactics(test, "Ann", "hates Rat"), 1);
    assert!(told[0].contains("Javelin (ranged) on Rat"), "{told:?}");
    assert_eq!(told[1], "Ann: Longsword on Post (attacks left over)");
}

#[test]
fn a_friend_is_no_cheaper_to_catch_for_being_about_to_drop() {
    let mut caster = hero(GameId::Dnd5e, "Sorcerer 9");
    caster.spells = vec!["Cone of Cold".into()];
    let test = TestFight::new().with("Ann", 1, Side::Party, caster).with(
        "Guard",
        2,
        Side::Party,
        hero(GameId::Dnd5e, "Fighter 11"),
    );
    let test = test.foes("Orc, Thug, Imp, Rat", DUMMY).grouped("Guard 1 + Orc + Imp; Guard 2 + Thug + Rat");
    let mut test = test.ordered("Ann, Guard 1, Guard 2, Orc, Thug, Imp, Rat");
    for guard in ["Guard 1", "Guard 2"] {
        test.edit(guard).health.hp = 3;
    }
    let told = play(&mut test, 1);
    assert_eq!((test.hp("Guard 1"), test.hp("Guard 2")), (3, 3), "{told:?}");
    assert!(told.iter().any(|it| it.ends_with("(catches 2)")), "{told:?}");
}
