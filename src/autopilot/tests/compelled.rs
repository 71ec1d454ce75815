//! Turns that a charm, a fright or another's orders decide.

use super::{walking::on_open_ground, *};

fn under(mut test: TestFight, who: &str, condition: &str) -> TestFight {
    let given = ActiveCondition::new(condition.parse().unwrap(), Cause::Direct);
    let given = ActiveCondition { source: Some(test.id("Ann")), ..given };
    test.edit(who).conditions.push(given);
    test
}

fn beside_ann(game: GameId, kind: &str) -> TestFight {
    let test = TestFight::under(game).heroes("Ann, Bob", DUMMY).monsters(1, kind);
    test.grouped(&format!("Ann + {kind}")).ordered(&format!("{kind}, Ann, Bob"))
}

#[test]
fn the_charmed_spare_their_charmer_even_with_a_breath() {
    let games = [GameId::Dnd5e, GameId::Dnd2024, GameId::Dnd35, GameId::Adnd];
    for (game, kind) in games.into_iter().cartesian_product(["Ogre", "Hell Hound"]) {
        let told = play(&mut under(beside_ann(game, kind), kind, "charmed"), 1);
        assert!(told[0].contains("on Bob") && !told.concat().contains("Ann"), "{game}: {told:?}");
    }
}

#[test]
fn the_turned_leave_the_melee_and_then_keep_away() {
    for game in [GameId::Dnd5e, GameId::Dnd35, GameId::Adnd] {
        let mut test = under(beside_ann(game, "Ghoul"), "Ghoul", "turned");
        let told = (0..6).flat_map(|seed| play(&mut test, seed)).filter(|told| told.starts_with("Ghoul"));
        assert_eq!(told.collect_vec(), ["Ghoul: (flees)"; 2], "{game}");
        assert_eq!(test.groups(), "");
    }
}

#[test]
fn on_a_map_the_fearful_dash_away() {
    let mut test = under(on_open_ground("Ghoul", "C2"), "Ghoul", "fleeing");
    assert_eq!(play(&mut test, 1), ["Ghoul: (flees)"; 2]);
    assert_eq!(test.get("Ghoul").at.unwrap().square.column, 2 + 12);
}

#[test]
fn the_dominated_wait_for_the_gm_and_do_nothing_in_a_forecast() {
    let mut test = under(beside_ann(GameId::Dnd5e, "Thug"), "Thug", "dominated");
    assert!(!test.get("Thug").runs_itself());
    assert_eq!(play(&mut test, 1), ["Thug: (under another's orders)"]);
}

#[test]
fn a_succubus_kisses_only_those_whom_it_has_charmed() {
    for charmer in [None, Some("Bob"), Some("Succubus/Incubus")] {
        let mut test = beside_ann(GameId::Dnd5e, "Succubus/Incubus");
        let charmed = ActiveCondition::new("charmed".parse().unwrap(), Cause::Direct);
        let charmed = charmer.map(|it| ActiveCondition { source: Some(test.id(it)), ..charmed });
        test.edit("Ann").conditions.extend(charmed);
        // With Bob out of reach, it turns to Ann.
        test.edit("Bob").standing =
            Standing { rank: Rank::Back, decreed: true, because: Some(BackRankReason::Hidden), since: 0 };
        assert_eq!(play(&mut test, 1).concat().contains("Draining Kiss"), charmer == Some("Succubus/Incubus"));
    }
}

#[test]
fn a_spell_that_needs_sight_is_not_aimed_at_the_invisible() {
    let caster = "hp = 50, dc = 13, level = 1, spells = ['Sacred Flame']";
    let mut test =
        TestFight::new().heroes("Ann, Bob", DUMMY).foes("Imp", caster).grouped("Ann + Imp").ordered("Imp, Ann, Bob");
    test.give_condition("Ann", "invisible");
    let told = play(&mut test, 1);
    assert!(told[0].contains("on Bob"), "{told:?}");
}

#[test]
fn a_side_that_is_wholly_under_a_lasting_charm_is_beaten() {
    let test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Thug").ordered("Thug, Ann");
    let mut test = under(test, "Thug", "charmed");
    assert_eq!(test.fight.outcome(), Some(Some(Side::Party)));
    assert_eq!(test.clone().heroes("Bob", DUMMY).fight.outcome(), None);
    test.edit("Thug").conditions[0].timer = Some(Timer::rounds(test.id("Ann"), 2));
    assert_eq!(play(&mut test, 1), ["Thug: (no attack that would do harm)"]);
    assert_eq!(test.conditions("Thug"), "charmed");
}
