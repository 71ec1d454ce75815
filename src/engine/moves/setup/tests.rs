use std::sync::Arc;

use super::*;
use crate::{
    data::GameId,
    dice::Seeded,
    engine::{Dice, Move, test_fight::*},
    games::game_of,
    grid::{Barrier, Map},
};

fn play(test: &mut TestFight, chosen: Move) -> Result<Vec<CombatantId>, Refusal> {
    let mut engine = Engine::new(test.fight.clone(), Dice::new(Seeded::new(1)));
    let arrived = engine.play(chosen, AS_GM).map(|played| played.arrived);
    test.fight = engine.fight;
    arrived
}

fn ogre() -> Arc<Sheet> {
    Arc::new(game_of(GameId::Dnd5e).book().monsters().get("Ogre").unwrap().1.clone())
}

fn ogres(count: usize, hp: StartingHp) -> Move {
    let recruit = Recruit { name: "Ogre".parse().unwrap(), count, side: Side::Foes, sheet: ogre() };
    Move::Roster(RosterMove::Recruit(Arrivals { recruit, hp, player: None, hidden: false, conjured: false }))
}

#[test]
fn recruits_come_as_a_band_and_may_roll_their_hit_points() {
    let mut test = TestFight::new();
    let ids = play(&mut test, ogres(6, StartingHp::Rolled)).unwrap();
    assert_eq!(test.fight.scene.order.bands, [ids]);
    assert!(test.fight.all().all(|c| c.sheet.hp == Some(c.health.current()) && (28..=91).contains(&c.health.hp)));
    assert!(!test.fight.all().map(|c| c.health.hp).all_equal());
}

#[test]
fn a_band_that_does_not_fit_brings_nobody() {
    let mut test = TestFight::new().heroes("Ann", "");
    let before = test.fight.clone();
    assert_eq!(play(&mut test, ogres(MAX_COMBATANTS, StartingHp::Full)), Err(Refusal::Full));
    assert!(test.fight == before);
}

#[test]
fn a_blank_keeps_its_wounds_when_it_is_identified() {
    let mut test = TestFight::new().foes("Oger", "");
    test.change("Oger", "-9", &[]);
    let identify =
        RosterMove::Identify { who: test.ids("Oger"), sheet: ogre(), name: "Ogre".parse().ok(), rolls_hp: false };
    play(&mut test, Move::Roster(identify)).unwrap();
    assert_eq!(test.hp("Ogre"), 50);
}

#[test]
fn a_new_maximum_keeps_the_wounds_unless_it_was_typed() {
    for (maximum, hp) in [(NewMaximum::Incidental, 25), (NewMaximum::Given, 15), (NewMaximum::GivenWithHp(28), 28)] {
        let mut test = TestFight::new().heroes("Ann", "hp = 20");
        test.change("Ann", "-5", &[]);
        let (who, sheet) = (test.id("Ann"), Arc::new(Sheet { hp: Some(30), ..Sheet::default() }));
        play(&mut test, Move::Sheets(vec![(who, SheetMove::Edit(sheet, maximum))])).unwrap();
        assert_eq!(test.hp("Ann"), hp, "{maximum:?}");
    }
}

#[test]
fn removing_whoever_acts_passes_the_turn() {
    let mut test = TestFight::new().heroes("Ann, Bob", "").ordered("Ann, Bob");
    let remove = RosterMove::Remove(test.ids("Ann"));
    play(&mut test, Move::Roster(remove)).unwrap();
    assert!(test.fight.is_turn_of(test.id("Bob")));
}

#[test]
fn a_wall_needs_a_map_and_can_be_broken_again() {
    let (mut test, wall) = (TestFight::new(), Barrier::Square("B2".parse().unwrap()));
    assert_eq!(play(&mut test, Move::Board(BoardMove::BuildWall(wall))), Err(Refusal::NoMap));
    play(&mut test, Move::Board(BoardMove::Attach { id: 1, map: Arc::new(Map::empty(4, 4).unwrap()), fog: None }))
        .unwrap();
    for (chosen, stands) in [(BoardMove::BuildWall(wall), true), (BoardMove::BreakWall(wall), false)] {
        play(&mut test, Move::Board(chosen)).unwrap();
        assert_eq!(test.fight.field().unwrap().walls().contains(&wall), stands);
    }
}
