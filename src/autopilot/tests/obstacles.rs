//! Doors, cover and harmful areas.

use super::{
    walking::{on_an_open_map, on_open_ground},
    *,
};
use crate::grid::{At, Toward, TypedAim};

/// Ann on one side of a wall with two closed doors, and a monster whose turn it is on the other.
fn behind_doors(kind: &str, at: &str) -> TestFight {
    let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, kind).ordered(&format!("{kind}, Ann"));
    let rows = ["..#.........", "..+.........", "..#.........", "..#.........", "..#.........", "..+........."];
    test.play(&[], |engine| engine.attach(1, crate::grid::Map::from_text(&rows.join("\n")).unwrap().into()));
    for (who, square) in [("Ann", "B1"), (kind, at)] {
        test.edit(who).at = Some(Spot { square: square.parse().unwrap(), height: 0 });
    }
    test
}

fn open_doors(test: &TestFight) -> String {
    test.fight.field().unwrap().doors().iter().filter(|it| it.open).map(|it| it.barrier.square()).join(", ")
}

#[test]
fn it_opens_the_door_that_is_in_its_way_and_no_other() {
    let mut test = behind_doors("Bandit", "G3");
    assert_eq!(play(&mut test, 1)[..2], ["Bandit: (closes in)", "Bandit: (in its way)"]);
    assert_eq!(open_doors(&test), "C2");

    let mut far = behind_doors("Bandit", "L1");
    assert_eq!(play(&mut far, 1), ["Bandit: (closes in)", "Bandit: (dashes)"]);
    far.next(&[]);
    assert_eq!(play(&mut far, 1)[0], "Bandit: (in its way)");
}

#[test]
fn a_door_stays_shut_to_a_beast_and_to_the_witless() {
    for kind in ["Ape", "Zombie"] {
        let mut test = behind_doors(kind, "D2");
        assert_eq!(play(&mut test, 1), [format!("{kind}: (no way to an enemy)")]);
        assert_eq!(open_doors(&test), "");
    }
}

#[test]
fn on_a_map_it_hides_only_where_every_enemy_has_a_poor_view() {
    assert!(play(&mut behind_doors("Goblin", "L1"), 1).last().unwrap().ends_with("(has cover)"));
    assert!(play(&mut on_open_ground("Goblin", "P2"), 1).iter().all(|told| !told.ends_with("(has cover)")));
}

fn on_a_map_of(rows: &str, mut test: TestFight, squares: &[(&str, &str)]) -> TestFight {
    test.play(&[], |engine| engine.attach(1, crate::grid::Map::from_text(&rows.replace(' ', "\n")).unwrap().into()));
    for (who, square) in squares {
        test.edit(who).at = Some(Spot { square: square.parse().unwrap(), height: 0 });
    }
    test.play(&[], Engine::conclude);
    test
}

fn square_of(test: &TestFight, who: &str) -> String {
    test.get(who).at.unwrap().square.to_string()
}

#[test]
fn with_no_room_at_its_enemy_it_joins_the_queue() {
    let test = TestFight::new().heroes("Ann", DUMMY).monsters(2, "Wolf").ordered("Wolf 2, Wolf 1, Ann");
    let mut test = on_a_map_of("........", test, &[("Ann", "A1"), ("Wolf 1", "B1"), ("Wolf 2", "H1")]);
    play(&mut test, 1);
    assert_eq!(square_of(&test, "Wolf 2"), "C1");
}

#[test]
fn an_ogre_opens_both_halves_of_a_door_and_throws_through_one_that_is_too_narrow() {
    let ogre = || TestFight::new().heroes("Ann", DUMMY).monsters(1, "Ogre").ordered("Ogre, Ann");
    let mut test = on_a_map_of("....+.... ....+....", ogre(), &[("Ann", "A1"), ("Ogre", "F1")]);
    let told = (0..6).flat_map(|seed| play(&mut test, seed)).collect_vec();
    assert!(told.iter().any(|it| it.contains("Greatclub")), "{told:?}");

    let mut test = on_a_map_of("....#.... ....#.... ......... ....#....", ogre(), &[("Ann", "A1"), ("Ogre", "F1")]);
    let told = play(&mut test, 1);
    assert!(told.iter().any(|it| it.contains("Javelin")), "{told:?}");
}

/// Ann casts an area that catches nobody.
fn place(test: &mut TestFight, spell: &str, typed: TypedAim) {
    let cast = test.aim(test.intent("Ann", spell), &[]);
    test.play(&[], |engine| {
        let placement = engine.targeting().placer(&cast).unwrap().place(&typed).unwrap();
        engine.play(Move::Aim { cast: Box::new(cast), at: Targets::Placed(placement, Vec::new()) }, AS_GM)
    });
}

/// Ann's wall of fire fills column D of a map six squares deep, and the monster's turn comes.
fn beside_a_wall_of_fire(kind: &str, at: &str, hers: &str) -> TestFight {
    let test = TestFight::new().heroes("Ann", DUMMY).monsters(1, kind).ordered(&format!("{kind}, Ann"));
    let mut test = on_an_open_map(test, &[("Ann", hers), (kind, "T1")]);
    let (at_d1, south) = (At::Square("D1".parse().unwrap()), Toward::Compass("S".parse().unwrap()));
    place(&mut test, "Wall of Fire", TypedAim { at: vec![at_d1], toward: Some(south), height: None });
    test.edit(kind).at = Some(Spot { square: at.parse().unwrap(), height: 0 });
    test.play(&[], Engine::conclude);
    test
}

#[test]
fn it_steps_out_of_a_fire_and_fights_on() {
    for kind in ["Troll", "Orc"] {
        let mut test = beside_a_wall_of_fire(kind, "D3", "C5");
        assert!(!test.fight.scene.zones[0].inside.is_empty());
        let told = play(&mut test, 1);
        assert!(told[0].ends_with("(out of harm's way)") && told.last().unwrap().contains("on Ann"), "{told:?}");
        assert!(!test.get(kind).is_wounded(), "{kind} at {}", square_of(&test, kind));
    }
}

#[test]
fn it_crosses_a_fire_whole_or_waits_if_that_would_drop_it() {
    for (kind, crosses, is_burnt) in [("Troll", true, true), ("Hell Hound", true, false), ("Wolf", false, false)] {
        let mut test = beside_a_wall_of_fire(kind, "F3", "A3");
        test.edit(kind).spent.actions.insert("Fire Breath".into());
        play(&mut test, 1);
        assert_eq!(
            (square_of(&test, kind).starts_with('B'), test.get(kind).is_wounded()),
            (crosses, is_burnt),
            "{kind}"
        );
    }
}

#[test]
fn without_a_map_it_steps_out_of_a_beam_unless_an_enemy_is_upon_it() {
    for (groups, leaves) in [("Ann + Bob", true), ("Bob + Scout", false)] {
        let test = TestFight::new().heroes("Ann, Bob", DUMMY).monsters(1, "Scout").grouped(groups);
        let mut test = with_tactics(test.ordered("Scout, Ann, Bob"), "Scout", "skirmisher");
        test.edit("Ann").sheet_mut().saves.extend([(Save::Con, 99)]);
        test.cast("Ann", "Moonbeam", "Scout", &[]);
        let told = play(&mut test, 1);
        assert_eq!(told[0] == "Scout: (out of harm's way)", leaves, "{told:?}");
        assert_eq!(test.fight.areas_round(test.id("Scout")).next().is_none(), leaves);
    }
}

#[test]
fn an_archer_shoots_into_an_aura_and_a_brute_is_struck_by_it_before_its_blow() {
    let guarded = |kind| {
        let test = TestFight::new().heroes("Ann", "hp = 500, ac = 1, saves = { con = 99 }").monsters(1, kind);
        let mut test = test.ordered(&format!("{kind}, Ann"));
        let intent = test.intent("Ann", "Spirit Guardians");
        test.play(&[], |engine| engine.play(Move::Use(Box::new(Aiming { intent, ..Aiming::default() })), AS_GM));
        test
    };
    assert!(play(&mut guarded("Goblin"), 1)[0].contains("Shortbow"));

    let (mut engine, estimates) =
        (Engine::new(guarded("Owlbear").fight, Dice::new(Seeded::new(1))), &mut Estimates::default());
    let mut pilot = Autopilot::new(&mut engine, estimates, Charge::Everyone);
    pilot.play_turn();
    let casts = pilot.steps.iter().filter_map(|step| step.cast.as_ref());
    assert_eq!(casts.map(|cast| cast.occasion).collect_vec(), [Occasion::Zone, Occasion::Attack]);
}

#[test]
fn a_beam_across_a_corridor_burns_whoever_goes_through_and_nobody_queues_in_it() {
    let test = TestFight::new().heroes("Ann", DUMMY).monsters(2, "Zombie").ordered("Zombie 2, Zombie 1, Ann");
    let mut test = on_a_map_of(&".".repeat(20), test, &[("Ann", "T1"), ("Zombie 1", "H1"), ("Zombie 2", "G1")]);
    let beam = "name = 'Beam', range = 99, area = { shape = 'sphere', size = 5 }, damage = '1 fire', rounds = 9, lasting = { on = ['enter', 'start'] }";
    place(&mut test, beam, TypedAim { at: vec![At::Square("J1".parse().unwrap())], ..TypedAim::default() });
    let mut queuing = test.clone();
    queuing.edit("Zombie 2").at.as_mut().unwrap().square = "B1".parse().unwrap();
    play(&mut queuing, 1);
    assert!(!queuing.get("Zombie 2").is_wounded(), "{}", square_of(&queuing, "Zombie 2"));

    test.next(&[]);
    play(&mut test, 1);
    assert!(test.get("Zombie 1").is_wounded() && test.fight.scene.zones[0].inside.is_empty());
}

#[test]
fn it_does_not_step_out_of_an_area_that_holds_all_its_enemies() {
    for (targets, leaves) in [("Ogre", true), ("Ann, Ogre", false)] {
        let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Ogre").ordered("Ogre, Ann");
        test.edit("Ann").sheet_mut().saves.extend([(Save::Con, 99)]);
        test.edit("Ogre").health.hp = 500;
        let intent = crate::engine::Intent { count: Some(2), ..test.intent("Ann", "Moonbeam") };
        test.release(intent, targets, &[]);
        let told = play(&mut test, 1);
        assert_eq!(told[0] == "Ogre: (out of harm's way)", leaves, "{told:?}");
    }
}

#[test]
fn it_strikes_at_one_who_steps_out_of_its_sight() {
    let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Goblin").ordered("Ann, Goblin");
    test.fight.scene.settings.monsters = Monsters::Auto;
    let (map, fog) = (crate::grid::Map::from_text("..#...\n..#...\n......").unwrap().into(), Some(true));
    test.play(&[], |engine| {
        engine.play(Move::Board(crate::engine::BoardMove::Attach { id: 1, map, fog }), Default::default())
    });
    for (who, square) in [("Ann", "D3"), ("Goblin", "D2")] {
        test.edit(who).at = Some(Spot { square: square.parse().unwrap(), height: 0 });
    }
    test.play(&[], Engine::conclude);
    let (ann, goblin) = (test.id("Ann"), test.id("Goblin"));
    let (mut engine, estimates) = (Engine::new(test.fight, Dice::new(Seeded::new(1))), &mut Estimates::default());
    let mut pilot = Autopilot::new(&mut engine, estimates, Charge::Only(Vec::new()));
    let to = crate::engine::Destination::Squares(vec![Spot { square: "B1".parse().unwrap(), height: 0 }]);
    pilot.play(Move::Travel { who: vec![ann], to }, ann, Why::Flees).unwrap();
    let blow = &pilot.steps.last().unwrap().cast.as_ref().unwrap().results_that_stand()[0];
    assert!(blow.is_public() && blow.outcome.as_ref().unwrap().advantage == Default::default());
    assert!(engine.fight().get(goblin).unwrap().hidden);
}

#[test]
fn it_keeps_a_wall_that_divides_its_enemies() {
    let mut wizard = hero(GameId::Dnd5e, "Wizard 9");
    wizard.spells = vec!["Wall of Force".into(), "Greater Invisibility".into()];
    let test = TestFight::new().with("Ann", 1, Side::Party, wizard).monsters(1, "Ogre").monsters(1, "Troll");
    let mut test = on_an_open_map(test.ordered("Ann, Ogre, Troll"), &[("Ann", "B2"), ("Ogre", "E2"), ("Troll", "N2")]);
    let (at, toward) = (vec![At::Square("H1".parse().unwrap())], Some(Toward::Compass("S".parse().unwrap())));
    place(&mut test, "Wall of Force", TypedAim { at, toward, height: None });
    test.edit("Ann").turn = Default::default();
    play(&mut test, 1);
    assert_eq!(test.get("Ann").concentration.as_ref().map(|held| &*held.name), Some("Wall of Force"));
}
