//! Which of its abilities it uses, and when.

use super::*;

#[test]
fn a_breath_takes_the_best_aim_and_waits_for_its_recharge() {
    let mut test = TestFight::new()
        .heroes("Ann, Bob, Cy", DUMMY)
        .monsters(1, "Young Red Dragon")
        .ordered("Young Red Dragon, Ann, Bob, Cy");
    assert_eq!(play(&mut test.clone(), 1), ["Young Red Dragon: Fire Breath on Ann, Bob, Cy (catches 3)"]);
    test.edit("Young Red Dragon").spent.actions.insert("Fire Breath".into());
    assert!(play(&mut test, 1)[0].contains("Bite + Claw"));
}

#[test]
fn a_dragon_frightens_before_its_multiattack_and_not_before_its_breath() {
    let test = TestFight::new().heroes("Ann, Bob", DUMMY).monsters(1, "Adult Red Dragon");
    let mut test = test.ordered("Adult Red Dragon, Ann, Bob");
    assert_eq!(play(&mut test.clone(), 1), ["Adult Red Dragon: Fire Breath on Ann, Bob (catches 2)"]);
    test.edit("Adult Red Dragon").spent.actions.insert("Fire Breath".into());
    let told = play(&mut test, 1);
    assert!(told[0].contains("Frightful Presence on Ann, Bob") && told[1].contains("Bite + Claw"), "{told:?}");
}

#[test]
fn a_bite_that_needs_a_hold_is_tried_only_with_one() {
    for is_held in [false, true] {
        let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Vampire").ordered("Vampire, Ann");
        let held = ActiveCondition::new("grappled".parse().unwrap(), Cause::Direct);
        let holder = Some(test.id("Vampire"));
        let held = is_held.then_some(ActiveCondition { source: holder, grip: holder, ..held });
        test.edit("Ann").conditions.extend(held);
        let told = play(&mut test, 1).remove(0);
        assert_eq!(told.contains("Unarmed Strike + Bite"), is_held, "{told}");
    }
}

#[test]
fn a_vampire_seizes_in_order_to_bite() {
    let test = TestFight::new().heroes("Ann", "hp = 500, ac = 18").monsters(1, "Vampire");
    assert!(play(&mut test.ordered("Vampire, Ann"), 1)[0].contains("(grapple)"));
}

#[test]
fn nobody_hides_behind_a_front_rank_that_is_empty() {
    let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Goblin").ordered("Goblin, Ann");
    test.edit("Goblin").standing = Standing { rank: Rank::Back, decreed: true, ..Standing::default() };
    assert_eq!(play(&mut test, 1), ["Goblin: Shortbow on Ann (least engaged)"]);
}

#[test]
fn a_second_wind_is_kept_until_its_owner_is_bloodied() {
    for (hp, is_taken) in [(30, false), (10, true)] {
        let mut test = TestFight::new()
            .heroes("Ann", "hp = 40, level = 3, traits = 'second wind'")
            .monsters(1, "Orc")
            .ordered("Ann, Orc");
        test.edit("Ann").health.hp = hp;
        play(&mut test, 1);
        assert_eq!(test.get("Ann").health.hp > hp, is_taken);
    }
}

#[test]
fn healing_that_stops_at_half_is_not_spent_on_someone_at_half() {
    for (hp, is_spent) in [(20, false), (2, true)] {
        let cleric = Sheet { spells: Vec::new(), actions: Vec::new(), ..hero(GameId::Dnd5e, "cleric 3") };
        let test = TestFight::new().with("Cy", 1, Side::Party, cleric).heroes("Ann", "hp = 40").foes("Post", DUMMY);
        let mut test = test.ordered("Cy, Ann, Post");
        test.edit("Ann").health.hp = hp;
        assert_eq!(play(&mut test, 1)[0].contains("Preserve Life"), is_spent, "{hp}");
    }
}

#[test]
fn putting_out_a_fire_takes_the_action_and_must_be_worth_it() {
    for (kind, douses) in [("Goblin", true), ("Frost Giant", false)] {
        let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, kind).ordered(&format!("{kind}, Ann"));
        let fires = ["ablaze", "prone"].map(|it| ActiveCondition::new(it.parse().unwrap(), Cause::Direct));
        test.edit(kind).conditions.extend(fires);
        let has_attacked = play(&mut test, 1).iter().any(|told| told.contains("on Ann"));
        assert_eq!((test.conditions(kind).as_str(), has_attacked), if douses { ("", false) } else { ("ablaze", true) });
    }
}

#[test]
fn a_feature_for_melee_is_not_spent_before_a_spell() {
    for (spells, is_spent) in [(&["Guiding Bolt"][..], false), (&[], true)] {
        let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Priest").ordered("Priest, Ann");
        test.edit("Priest").sheet_mut().spells = spells.iter().map(ToString::to_string).collect();
        assert_eq!(play(&mut test, 1).contains(&"Priest: (helps most)".to_owned()), is_spent);
    }
}

#[test]
fn a_vampire_does_not_fight_as_mist() {
    let test = TestFight::under(GameId::Dnd2024).heroes("Ann", DUMMY).monsters(1, "Vampire");
    let mut test = test.ordered("Vampire, Ann");
    play(&mut test, 1);
    assert_eq!(test.conditions("Vampire"), "");
}

#[test]
fn a_shapechanger_leaves_a_shape_that_is_no_good_for_fighting_and_then_stays() {
    for kind in ["Vampire (Mist Form)", "Vampire (Bat Form)"] {
        let sheet = game_of(GameId::Dnd5e).book().monsters().get(kind).unwrap().1.clone();
        let mut test = TestFight::new().heroes("Ann", DUMMY).with("It", 1, Side::Foes, sheet).ordered("It, Ann");
        assert!(play(&mut test, 1)[0].ends_with("(a stronger shape)"), "{kind}");
        test.next(&[]);
        assert!(play(&mut test, 1)[0].contains("on Ann"), "{kind}");
    }
}

#[test]
fn a_hero_heals_a_friend_who_is_down_and_a_barbarian_rages_first() {
    let mut test = party(GameId::Dnd5e, 3).monsters(1, "Ogre").ordered("Cleric, Ogre, Fighter, Rogue, Wizard");
    test.change("Rogue", &format!("-{}", test.hp("Rogue")), &[]);
    assert!(play(&mut test, 1).iter().any(|told| told.ends_with("on Rogue (a friend is down)")));
    let mut test = TestFight::new()
        .with("Grog", 1, Side::Party, hero(GameId::Dnd5e, "barbarian 5"))
        .foes("Post", DUMMY)
        .ordered("Grog, Post");
    let told = play(&mut test, 1);
    assert!(test.conditions("Grog").contains("raging") && told.last().unwrap().contains("on Post"), "{told:?}");
}

#[test]
fn legendary_actions_follow_other_turns_and_resistance_is_kept_for_what_disables() {
    let caster = |spell| format!("hp = 900, dc = 40, level = 9, traits = 'slots 0/0/1/0/1', spells = ['{spell}']");
    for (spell, left) in [("Hold Monster", 2), ("Lightning Bolt", 3)] {
        let mut test = TestFight::new()
            .heroes("Ann", &caster(spell))
            .monsters(1, "Adult Red Dragon")
            .ordered("Ann, Adult Red Dragon");
        let told = play(&mut test, 1);
        assert!(told[0].contains(spell) && told[1].ends_with("(legendary action)"), "{told:?}");
        assert_eq!(test.uses_left("Adult Red Dragon", "Legendary Resistance"), left, "{spell}");
    }
}

#[test]
fn it_waits_for_the_saves_against_a_legendary_action() {
    let test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Adult Red Dragon");
    let mut test = test.grouped("Ann + Adult Red Dragon").ordered("Ann, Adult Red Dragon");
    let dragon = test.edit("Adult Red Dragon").sheet_mut();
    dragon.features.retain(|it| it.strikes.is_empty());
    dragon.actions.retain(|it| it.spends.is_none() || it.save.is_some());
    test.edit("Ann").player = Some(UserId(7));
    (test.fight.scene.settings.rolls, test.fight.scene.settings.monsters) = (Rolls::Ask, Monsters::Auto);
    let (mut engine, estimates) = (Engine::new(test.fight, Dice::new(Seeded::new(1))), &mut Estimates::default());
    let mut pilot = Autopilot::new(&mut engine, estimates, Charge::Only(Vec::new()));
    pilot.end_turn().unwrap();
    assert_eq!(pilot.play_on(), Stop::Saves);
    let reasons = pilot.steps.iter().filter_map(|step| step.choice).map(|(_, why)| why);
    assert_eq!(reasons.collect_vec(), [Why::AfterAnothersTurn]);
}

#[test]
fn nothing_is_spent_on_the_banished_or_on_a_guard_that_nobody_need_walk_into() {
    for (spell, condition) in [("Fireball", "banished"), ("Guardian of Faith", "blessed")] {
        let caster = format!("hp = 50, dc = 15, level = 9, traits = 'slots 0/0/1/1', spells = ['{spell}']");
        let mut test = TestFight::new().heroes("Ann", &caster).monsters(1, "Ogre").ordered("Ann, Ogre");
        test.edit("Ogre").conditions.push(ActiveCondition::new(condition.parse().unwrap(), Cause::Direct));
        assert_eq!(play(&mut test, 1), ["Ann: (nobody in reach)"], "{spell}");
    }
}

#[test]
fn a_feature_that_is_timed_by_its_note_is_left_alone_and_named() {
    let test = TestFight::under(GameId::Dnd2024).with("Ann", 1, Side::Party, hero(GameId::Dnd2024, "rogue 5"));
    let mut test = test.foes("Post", DUMMY).ordered("Ann, Post");
    assert!(unplayed(&test.fight, test.get("Ann")).contains(&"Steady Aim".to_owned()));
    assert!(play(&mut test, 1)[0].contains("on Post"));
}

#[test]
fn an_attack_that_takes_an_action_or_has_to_be_earned_is_no_free_bonus() {
    let lion = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Lion").grouped("Ann + Lion").ordered("Lion, Ann");
    let druid = TestFight::under(GameId::Dnd2024).with("Dru", 1, Side::Party, hero(GameId::Dnd2024, "druid 5"));
    for mut test in [lion, druid.monsters(1, "Hill Giant").ordered("Dru, Hill Giant")] {
        let told = play(&mut test, 1);
        assert_eq!(
            told.iter().filter(|it| it.contains("on Ann") || it.contains("on Hill Giant")).count(),
            1,
            "{told:?}"
        );
    }
}

#[test]
fn it_does_not_banish_the_last_enemy() {
    for (heroes, banishes) in [("Ann", false), ("Ann, Bob", true)] {
        let test = TestFight::new().heroes(heroes, "hp = 500, ac = 40, level = 20, spells = ['Wish']");
        let mut test = test.monsters(1, "Archmage").ordered(&format!("Archmage, {heroes}"));
        test.edit("Archmage").sheet_mut().spells = vec!["Banishment".into()];
        let told = play(&mut test, 1);
        assert_eq!(told.iter().any(|it| it.contains("Banishment")), banishes, "{told:?}");
    }
}

#[test]
fn a_gaze_that_comes_by_itself_takes_no_action() {
    let test = TestFight::new().heroes("Ann", "hp = 500, saves = { con = -20 }").monsters(1, "Basilisk");
    let mut test = test.ordered("Basilisk, Ann").grouped("Ann + Basilisk");
    assert!(unplayed(&test.fight, test.get("Basilisk")).contains(&"part of Petrifying Gaze".to_owned()));
    assert!(matches!(&play(&mut test, 1)[..], [told] if told.contains("Bite")));
}

#[test]
fn a_vampire_spawn_seizes_and_bites() {
    let test = TestFight::new().heroes("Ann", "hp = 500, ac = 16").monsters(1, "Vampire Spawn");
    let told = play(&mut test.ordered("Vampire Spawn, Ann"), 1);
    assert!(told[0].contains("Claws (grapple) + Bite"), "{told:?}");
}

#[test]
fn a_crocodile_keeps_to_the_one_in_its_jaws() {
    for game in EDITIONS {
        let test = TestFight::under(game).heroes("Ann, Bob", DUMMY).monsters(1, "Crocodile");
        let mut test = with_tactics(test.ordered("Crocodile, Ann, Bob"), "Crocodile", "hates Bob");
        test.attack("Crocodile", "Bite", "Ann", &[15, 1]);
        test.edit("Crocodile").turn = Default::default();
        assert!(play(&mut test, 1)[0].contains("Bite on Ann"), "{game}");
    }
}

#[test]
fn a_spell_that_is_only_a_legendary_action_is_not_cast_on_its_turn() {
    let test = TestFight::under(GameId::Dnd2024).heroes("Ann", DUMMY).monsters(1, "Adult White Dragon");
    let dragon = test.get("Adult White Dragon");
    let repertoire = Estimates::default().repertoire(&test.fight, dragon);
    let is_fear =
        |it: &&repertoire::Ability| matches!(&it.kind, repertoire::Kind::Aimed(it) if it.action.name == "Fear");
    assert_eq!(repertoire.all().filter(is_fear).map(|it| it.part).collect_vec(), [repertoire::Part::AfterAnothersTurn]);
}

#[test]
fn it_fights_on_once_the_one_in_its_jaws_is_down() {
    let test = TestFight::new().heroes("Ann, Bob", DUMMY).monsters(1, "Crocodile");
    let mut test = test.ordered("Crocodile, Ann, Bob");
    test.attack("Crocodile", "Bite", "Ann", &[15, 1]);
    test.change("Ann", "-500", &[]);
    test.edit("Crocodile").turn = Default::default();
    assert!(play(&mut test, 1)[0].contains("Bite on Bob"));
}

#[test]
fn a_bite_that_needs_a_hold_is_not_left_over_for_the_free() {
    let mut test = TestFight::new().heroes("Ann", "hp = 1, ac = 1").heroes("Bob", DUMMY).monsters(1, "Vampire");
    test.edit("Vampire").sheet_mut().multiattack[1] = "Bite".into();
    let attack = AttackMove { attackers: test.ids("Vampire"), targets: test.ids("Ann"), ..AttackMove::default() };
    let mut engine = Engine::new(test.fight, Dice::new(Seeded::new(1)));
    let cast = engine.play(Move::Attack(Box::new(attack)), Authority::default()).unwrap().cast.unwrap();
    test.fight = engine.into_fight();
    assert!(cast.results_that_stand().iter().any(|it| it.is_left_over() && it.action(&cast).name.contains("Bite")));
    assert_eq!(crate::engine::legal_redirections(&test.fight, &cast), []);
}

#[test]
fn a_slot_that_no_spell_of_its_own_takes_goes_to_a_lower_spell() {
    for (spells, left) in [(vec!["Fireball"], [4, 3, 3, 3, 0]), (vec!["Fireball", "Mass Cure Wounds"], [4, 3, 3, 2, 1])]
    {
        let mut test = TestFight::new().heroes("Ann, Bob", DUMMY).monsters(1, "Mage").ordered("Mage, Ann, Bob");
        test.edit("Mage").sheet_mut().spells = spells.into_iter().map(String::from).collect();
        play(&mut test, 1);
        assert_eq!(test.get("Mage").slots().unwrap(), left);
    }
}

#[test]
fn a_vampire_that_fails_to_seize_a_well_armoured_foe_still_has_its_second_attack() {
    let mut test =
        TestFight::new().heroes("Ann", "hp = 500, ac = 21").monsters(1, "Vampire Spawn").ordered("Vampire Spawn, Ann");
    test.edit("Vampire Spawn").sheet_mut().multiattack = vec!["Claws (grapple)".into(), "Bite".into()];
    let (mut engine, estimates) =
        (Engine::new(test.fight.clone(), Dice::new(crate::dice::Middling)), &mut Estimates::default());
    let mut pilot = Autopilot::new(&mut engine, estimates, Charge::Everyone);
    let attack = AttackMove { attackers: test.ids("Vampire Spawn"), targets: test.ids("Ann"), ..AttackMove::default() };
    pilot.play(Move::Attack(Box::new(attack)), test.id("Vampire Spawn"), Why::Nearest).unwrap();
    let blows = pilot.steps.iter().filter_map(|step| step.cast.as_ref()?.results_that_stand()[0].weapon.as_ref());
    assert_eq!(blows.map(|it| &it.name).collect_vec(), ["Claws (grapple)", "Claws"]);
}

#[test]
fn a_lich_slays_whoever_is_weak_enough() {
    for (hp, life) in [(99, Life::Dead), (400, Life::Up)] {
        let test = TestFight::under(GameId::Dnd2024).heroes("Ann", &format!("hp = {hp}, ac = 19")).monsters(1, "Lich");
        let mut test = test.ordered("Lich, Ann");
        let told = play(&mut test, 1);
        assert_eq!((told[0].contains("Power Word Kill"), test.life("Ann")), (life == Life::Dead, life), "{told:?}");
    }
}

#[test]
fn an_angel_strikes_rather_than_vanish_for_one_blow() {
    let test = TestFight::new().heroes("Ann", "hp = 500, ac = 24").monsters(1, "Planetar").grouped("Ann + Planetar");
    let mut test = test.ordered("Planetar, Ann");
    test.edit("Planetar").sheet_mut().spells.clear();
    for _ in 0..4 {
        play(&mut test, 1);
        assert!(!test.conditions("Planetar").contains("invisible"));
        test.next(&[]);
    }
}
