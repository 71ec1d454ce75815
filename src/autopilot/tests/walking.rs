//! Where the bot goes.

use super::*;

#[test]
fn on_a_map_it_walks_round_a_wall_at_its_speed() {
    let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Zombie").ordered("Zombie, Ann");
    let map = crate::grid::Map::from_text(".#...\n.#...\n.#...\n.#...\n.#...\n.....").unwrap();
    test.play(&[], |engine| engine.attach(1, map.into()));
    for (who, square) in [("Ann", "A1"), ("Zombie", "C1")] {
        test.edit(who).at = Some(Spot { square: square.parse().unwrap(), height: 0 });
    }
    assert_eq!(play(&mut test, 1), ["Zombie: (closes in)", "Zombie: (dashes)"]);
    // Eight steps of 5 feet: five down, two across the gap, and one up.
    assert_eq!(test.get("Zombie").at.unwrap().square.to_string(), "A5");
    play(&mut test, 1);
    assert_eq!(play(&mut test, 1), ["Zombie: (closes in)", "Zombie: Slam on Ann (nearest)"]);
}

/// Ann at B2 of an open map, and a monster whose turn it is.
pub(super) fn on_open_ground(kind: &str, at: &str) -> TestFight {
    let test = TestFight::new().heroes("Ann", DUMMY).monsters(1, kind).ordered(&format!("{kind}, Ann"));
    on_an_open_map(test, &[("Ann", "B2"), (kind, at)])
}

pub(super) fn on_an_open_map(mut test: TestFight, squares: &[(&str, &str)]) -> TestFight {
    test.play(&[], |engine| engine.attach(1, crate::grid::Map::empty(24, 6).unwrap().into()));
    for (who, square) in squares {
        test.edit(who).at = Some(Spot { square: square.parse().unwrap(), height: 0 });
    }
    test
}

#[test]
fn a_flier_comes_down_to_its_prey_or_goes_up_to_it() {
    for (flier, at, own, hers) in [("Giant Eagle", "F2", 0, 20), ("Giant Eagle", "C2", 30, 0), ("Bat", "F2", 50, 0)] {
        let mut test = on_open_ground(flier, at);
        for (who, height) in [(flier, own), ("Ann", hers)] {
            test.edit(who).at.as_mut().unwrap().height = height;
        }
        let told = play(&mut test, 1);
        // A bat's 30 feet are too few for the first walk.
        assert!(told[1].contains(if flier == "Bat" { "(dashes)" } else { "on Ann" }), "{told:?}");
        assert_eq!(test.get(flier).at.unwrap().height, hers, "{flier} at {at}");
    }
}

#[test]
fn standing_up_takes_half_its_walk() {
    for (at, next) in [("G2", "on Ann"), ("H2", "(dashes)")] {
        let mut test = on_open_ground("Wolf", at);
        test.give_condition("Wolf", "prone");
        let told = play(&mut test, 1);
        assert!(told.len() == 3 && told[2].contains(next), "{told:?}");
    }
}

#[test]
fn a_healer_steps_over_to_a_dying_friend() {
    let test = TestFight::new().heroes("Ann", DUMMY).with("Pal", 1, Side::Party, hero(GameId::Dnd5e, "paladin 5"));
    let test = test.monsters(1, "Ogre").ordered("Pal, Ann, Ogre");
    let mut test = on_an_open_map(test, &[("Pal", "F2"), ("Ann", "B2"), ("Ogre", "V2")]);
    test.change("Ann", "=0", &[]);
    let told = play(&mut test, 1);
    assert!(told[0] == "Pal: (a friend is down)" && test.life("Ann") == Life::Up, "{told:?}");
}

#[test]
fn a_cleric_on_a_map_calls_its_guardians() {
    let test = TestFight::new().with("Cle", 1, Side::Party, hero(GameId::Dnd5e, "cleric 5")).monsters(1, "Ogre");
    let mut test = on_an_open_map(test.ordered("Cle, Ogre"), &[("Cle", "B2"), ("Ogre", "C2")]);
    test.play(&[], Engine::conclude);
    test.edit("Cle").sheet_mut().spells.retain(|spell| spell != "Spiritual Weapon");
    let told = play(&mut test, 1);
    assert!(matches!(&test.fight.scene.zones[..], [zone] if zone.inside.contains(&test.id("Ogre"))), "{told:?}");
}

#[test]
fn one_whose_bow_does_more_in_a_round_keeps_its_distance() {
    let test = TestFight::under(GameId::Adnd).heroes("Ann", DUMMY).monsters(1, "Orc").ordered("Orc, Ann");
    let told = play(&mut on_an_open_map(test, &[("Ann", "B2"), ("Orc", "P2")]), 1);
    assert!(told[0].starts_with("Orc: Short Bow on Ann"), "{told:?}");
}

#[test]
fn it_steps_into_reach_of_all_its_blows() {
    let mut test = on_open_ground("Young Red Dragon", "D2");
    test.edit("Young Red Dragon").spent.actions.insert("Fire Breath".into());
    let told = play(&mut test, 1);
    assert!(told[0].ends_with("(closes in)") && told[1].contains("Bite + Claw"), "{told:?}");
}

#[test]
fn it_advances_as_it_throws_and_does_not_swim_on_a_floor() {
    for (kind, column, next) in [("Ogre", 5, "Javelin"), ("Giant Toad", 5, "(dashes)")] {
        let mut test = on_open_ground(kind, "N2");
        let told = play(&mut test, 1);
        assert!(told[0].ends_with("(closes in)") && told[1].contains(next), "{told:?}");
        assert_eq!(test.get(kind).at.unwrap().square.column, column, "{kind}");
    }
}

#[test]
fn it_lets_go_before_it_walks_away() {
    let mut test = on_open_ground("Wolf", "C2").heroes("Bob", DUMMY);
    let held = ActiveCondition::new("grappled".parse().unwrap(), Cause::Direct);
    let held = ActiveCondition { grip: Some(test.id("Wolf")), ..held };
    test.edit("Ann").conditions.push(held);
    test.edit("Ann").health = Health { hp: 0, life: Life::Stable, ..Health::full(Some(500)) };
    test.edit("Bob").at = Some(Spot { square: "H2".parse().unwrap(), height: 0 });
    let told = play(&mut test, 1);
    assert!(told.last().unwrap().contains("on Bob") && !test.conditions("Ann").contains("grappled"), "{told:?}");
}

#[test]
fn the_frightened_come_no_closer() {
    for has_map in [true, false] {
        let mut test = on_open_ground("Zombie", "E2");
        if !has_map {
            test.play(&[], |engine| engine.play(Move::Board(BoardMove::Detach), AS_GM).map(drop));
            test.fight.each_mut(|_| true).for_each(|c| c.group = None);
        }
        let fear = ActiveCondition::new("frightened".parse().unwrap(), Cause::Direct);
        let fear = ActiveCondition { source: Some(test.id("Ann")), ..fear };
        test.edit("Zombie").conditions.push(fear);
        let why = if has_map { "no way to an enemy" } else { "nobody in reach" };
        assert_eq!(play(&mut test, 1), [format!("Zombie: ({why})")]);
    }
}

#[test]
fn the_swallowed_go_with_a_holder_that_has_room_for_no_more() {
    for has_map in [true, false] {
        let test = TestFight::new().heroes("Ann, Bob", DUMMY).monsters(1, "Giant Toad");
        let mut test = test.grouped("Ann + Giant Toad").ordered("Giant Toad, Ann, Bob");
        if has_map {
            test.play(&[], |engine| engine.attach(1, crate::grid::Map::empty(12, 4).unwrap().into()));
        }
        for seed in 0..18 {
            play(&mut test, seed);
        }
        let (toad, inside) = (test.get("Giant Toad"), test.fight.all().filter(|c| c.carrier().is_some()).collect_vec());
        assert!(matches!(inside[..], [it] if (it.at, it.group) == (toad.at, toad.group)), "{has_map}: {inside:?}");
        assert!(test.get("Ann").is_wounded() && test.get("Bob").is_wounded(), "{has_map}");
        assert_eq!(legal_travel(&test.fight, &[inside[0].id], Authority::default()), []);
    }
}

#[test]
fn a_hero_strikes_at_what_runs_past_her_before_it_bites() {
    let armed =
        "hp = 500, ac = 10, actions = [{ name = 'Rod', attack = 'melee', reach = 5, to_hit = 0, damage = '1 force' }]";
    let test = TestFight::new().heroes("Ann, Bob", armed).monsters(1, "Wolf").ordered("Wolf, Ann, Bob");
    let squares = [("Wolf", "B3"), ("Ann", "E2"), ("Bob", "J3")];
    let test = with_tactics(on_an_open_map(test, &squares), "Wolf", "hates Bob");
    let (wolf, mut engine) = (test.id("Wolf"), Engine::new(test.fight.clone(), Dice::new(Seeded::new(1))));
    let mut play_on = || {
        let estimates = &mut Estimates::default();
        let mut pilot = Autopilot::new(&mut engine, estimates, Charge::Only(vec![wolf]));
        let stop = pilot.play_turn();
        (stop, pilot.steps.iter().filter_map(|step| Some(step.choice?.1)).collect_vec())
    };
    assert_eq!(play_on(), (Some(Stop::Opportunity), vec![Why::ClosesIn; 2]));
    assert_eq!(play_on(), (None, vec![Why::Hatred]));
}

#[test]
fn it_keeps_an_empty_aura_and_leaves_a_cloud_to_drift() {
    for (class, spell) in [("cleric 5", "Spirit Guardians"), ("wizard 9", "Cloudkill")] {
        let test = TestFight::new().with("Hero", 1, Side::Party, hero(GameId::Dnd5e, class)).heroes("Ann", DUMMY);
        let test = test.monsters(1, "Stone Giant").ordered("Hero, Ann, Stone Giant");
        let mut test = on_an_open_map(test, &[("Hero", "B2"), ("Ann", "B3"), ("Stone Giant", "C2")]);
        if spell == "Cloudkill" {
            test.edit("Stone Giant").at.as_mut().unwrap().square = "U2".parse().unwrap();
        }
        test.edit("Hero").sheet_mut().spells = vec![spell.into(), "Bless".into()];
        test.edit("Hero").sheet_mut().actions.clear();
        test.play(&[], Engine::conclude);
        play(&mut test, 1);
        test.edit("Stone Giant").at.as_mut().unwrap().square = "M2".parse().unwrap();
        test.play(&[], |engine| engine.moved(&engine.fight().ids()).and_then(|()| engine.next_round()));
        let told = play(&mut test, 1);
        assert_eq!(test.get("Hero").concentration.as_ref().map(|held| &*held.name), Some(spell), "{told:?}");
        assert!(told.iter().all(|it| !it.contains("(catches")), "{told:?}");
    }
}

#[test]
fn it_walks_only_as_far_as_is_left_of_its_speed() {
    let mut test = on_open_ground("Ogre", "J2");
    test.edit("Ogre").turn.feet = 30;
    let told = play(&mut test, 1);
    assert!(told.iter().all(|told| !told.contains("Greatclub")), "{told:?}");
    assert!(play(&mut on_open_ground("Ogre", "J2"), 1).iter().any(|told| told.contains("Greatclub")));
}

#[test]
fn one_that_cant_get_through_comes_into_normal_range() {
    let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Ogre").ordered("Ogre, Ann");
    let map = crate::grid::Map::from_text("....#.......\n............\n....#.......").unwrap();
    test.play(&[], |engine| engine.attach(1, map.into()));
    for (who, square) in [("Ann", "A2"), ("Ogre", "J1")] {
        test.edit(who).at = Some(Spot { square: square.parse().unwrap(), height: 0 });
    }
    let told = play(&mut test, 1);
    assert!(told[0].contains("closes in") && told[1].contains("Javelin"), "{told:?}");
}

#[test]
fn an_unarmed_caster_keeps_its_distance() {
    let test = TestFight::under(GameId::Mage).heroes("Ann", "hp = 9").monsters(1, "Mind Thief");
    let told = play(&mut on_an_open_map(test.ordered("Mind Thief, Ann"), &[("Ann", "B2"), ("Mind Thief", "G2")]), 1);
    assert!(!told.is_empty() && told.iter().all(|told| !told.contains("closes in")), "{told:?}");
}

#[test]
fn standing_up_leaves_no_time_for_a_full_attack() {
    let test = TestFight::under(GameId::Dnd35).heroes("Ann", DUMMY).monsters(1, "Troll");
    let mut test = test.grouped("Ann + Troll").ordered("Troll, Ann");
    test.give_condition("Troll", "prone");
    let told = play(&mut test, 1);
    assert!(told.len() == 2 && !told[1].contains('+'), "{told:?}");
}

#[test]
fn without_a_map_it_stays_out_of_an_area_that_would_drop_it() {
    let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Wolf").ordered("Wolf, Ann");
    test.cast("", "Insect Plague", "Ann", &[1; 5]);
    assert_eq!(play(&mut test, 1), ["Wolf: (out of harm's way)"]);
}

/// A monster that is fighting Ann, and hates Bob.
fn drawn_away(kind: &str, anns_damage: u32) -> TestFight {
    let rod = format!("{{ name = 'Rod', attack = 'melee', reach = 5, to_hit = 99, damage = '{anns_damage} force' }}");
    let test = TestFight::new().heroes("Ann", &format!("{DUMMY}, actions = [{rod}]")).heroes("Bob", DUMMY);
    let test = test.monsters(1, kind).grouped(&format!("Ann + {kind}")).ordered(&format!("{kind}, Ann, Bob"));
    with_tactics(test, kind, "hates Bob")
}

#[test]
fn an_opportunity_attack_comes_before_the_blow_that_it_left_for() {
    let leaving = ["Zombie: (hatred)", "Ann: Rod on Zombie (opportunity attack)"];
    assert_eq!(play(&mut drawn_away("Zombie", 1), 1), [leaving[0], leaving[1], "Zombie: Slam on Bob (hatred)"]);
    assert_eq!(play(&mut drawn_away("Zombie", 99), 1), leaving);
}

#[test]
fn it_disengages_first_if_that_takes_only_a_bonus_action() {
    let told = play(&mut drawn_away("Goblin", 99), 1);
    assert_eq!(told, ["Goblin: (to leave safely)", "Goblin: (hatred)", "Goblin: Scimitar on Bob (hatred)"]);
}

#[test]
fn it_stays_for_a_good_shot_when_one_walk_would_not_bring_it_to_blows() {
    for (kind, at, stays) in
        [("Goblin", "L2", true), ("Goblin", "H2", false), ("Gnoll", "L2", true), ("Orc", "P2", false)]
    {
        let mut test = on_open_ground(kind, at);
        test.edit("Ann").sheet_mut().ac = Some(16);
        let told = play(&mut test, 1);
        assert_eq!(!told[0].ends_with("(closes in)"), stays, "{at}: {told:?}");
    }
}

#[test]
fn it_steps_out_of_an_enemys_aura() {
    let test = TestFight::new().with("Ann", 1, Side::Party, hero(GameId::Dnd5e, "Cleric 5")).monsters(1, "Scout");
    let mut test = test.ordered("Scout, Ann");
    test.edit("Scout").sheet_mut().tactics = Some(Tactics::Skirmisher);
    test.cast("Ann", "Spirit Guardians", "Scout", &[]);
    assert!(test.fight.scene.zones[0].inside.contains(&test.id("Scout")));
    play(&mut test, 1);
    assert!(!test.fight.scene.zones[0].inside.contains(&test.id("Scout")));
}

#[test]
fn one_with_no_attack_does_not_close_in() {
    let test = TestFight::under(GameId::Dnd35).heroes("Ann", DUMMY).monsters(1, "Ogre").ordered("Ann, Ogre");
    let mut test = on_an_open_map(test, &[("Ann", "B2"), ("Ogre", "R2")]);
    play(&mut test, 1);
    assert_eq!(test.get("Ann").at.unwrap().square.to_string(), "B2");
}

#[test]
fn it_does_not_step_out_of_an_aura_only_to_strike_its_owner() {
    let test = TestFight::new().with("Ann", 1, Side::Party, hero(GameId::Dnd5e, "Cleric 5")).monsters(1, "Owlbear");
    let mut test = test.ordered("Owlbear, Ann");
    test.cast("Ann", "Spirit Guardians", "Owlbear", &[]);
    let told = play(&mut test, 1);
    assert!(told[0].contains("on Ann"), "{told:?}");
}

#[test]
fn it_leaves_an_enemy_whom_it_cannot_harm_for_one_whom_it_can() {
    let test = TestFight::new().heroes("Ann", "hp = 500, traits = 'immune bludgeoning'").heroes("Bob", DUMMY);
    let test = test.monsters(1, "Zombie").ordered("Zombie, Ann, Bob");
    let mut test = on_an_open_map(test, &[("Ann", "B2"), ("Zombie", "C2"), ("Bob", "G2")]);
    test.edit("Ann").history.damage_met.push(crate::dice::DamageType::Bludgeoning);
    assert_eq!(play(&mut test, 1), ["Zombie: (closes in)", "Zombie: Slam on Bob (nearest)"]);
}

#[test]
fn a_dragon_turns_to_its_enemy_before_it_opens_its_multiattack() {
    let mut test = drawn_away("Adult Red Dragon", 1);
    test.edit("Adult Red Dragon").spent.actions.insert("Fire Breath".into());
    let told = play(&mut test, 1);
    assert!(told[0].ends_with("(hatred)") && told.concat().contains("Bite + Claw on Bob"), "{told:?}");
}

#[test]
fn a_caster_with_nothing_to_cast_walks_up_and_strikes() {
    let mut test = on_open_ground("Wolf", "G2");
    test.edit("Wolf").sheet_mut().spells = ["Light", "Dream", "Scrying", "Detect Magic"].map(String::from).into();
    let told = play(&mut test, 1);
    assert!(told[0].ends_with("(closes in)") && told[1].contains("on Ann"), "{told:?}");
}
