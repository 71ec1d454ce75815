//! Whom it goes for.

use super::*;

#[test]
fn a_band_spreads_over_the_least_engaged_and_then_stays() {
    let mut test = TestFight::new().heroes("Ann, Bob", DUMMY).monsters(4, "Zombie");
    test.fight.scene.order.turns = vec![Turn { members: test.ids("zombies"), ..Turn::default() }];
    test.fight.scene.order.start_round(1);
    assert!(play(&mut test, 1).iter().all(|told| told.ends_with("(least engaged)")));
    assert!(test.fight.groups(Viewer::Gm).values().all(|members| members.len() == 3));
    let groups = test.groups();
    while !test.fight.is_turn_of(test.id("Zombie 1")) {
        play(&mut test, 1);
    }
    assert!(play(&mut test, 2).iter().all(|told| told.ends_with("(already fighting)")));
    assert_eq!(test.groups(), groups);
}

#[test]
fn tactics_decide_whom() {
    let scene = || {
        let mut test = TestFight::new()
            .heroes("Ann, Bob, Cy, Dee", DUMMY)
            .monsters(1, "Scout")
            .ordered("Scout, Ann, Bob, Cy, Dee");
        test.edit("Bob").health.hp = 1;
        test.edit("Scout").history.last_hurt_by = Some(test.id("Cy"));
        test.edit("Dee").standing = Standing { rank: Rank::Middle, decreed: true, ..Standing::default() };
        test
    };
    for (tactics, expected) in [
        ("brute", "on Cy (last to hurt it)"),
        ("cunning", "on Bob (likeliest to drop)"),
        ("hates Ann", "on Ann (hatred)"),
        ("skirmisher", "Longbow on Dee (behind the front)"),
    ] {
        let told = play(&mut with_tactics(scene(), "Scout", tactics), 1);
        assert!(told[0].ends_with(expected), "{tactics}: {told:?}");
    }
}

#[test]
fn only_the_ruthless_strike_the_dying() {
    for (tactics, expected) in [("soldier", "on Bob"), ("ruthless", "on Ann")] {
        let test =
            TestFight::new().heroes("Ann, Bob", DUMMY).monsters(1, "Orc").grouped("Ann + Orc").ordered("Orc, Ann, Bob");
        let mut test = with_tactics(test, "Orc", tactics);
        test.change("Ann", "-500", &[]);
        assert!(play(&mut test, 1)[0].contains(expected), "{tactics}");
    }
}

#[test]
fn the_dying_are_left_alone_while_someone_fights_on_inside_a_monster() {
    let test = TestFight::new().heroes("Ann, Bob", DUMMY).monsters(1, "Orc").monsters(1, "Gelatinous Cube");
    let mut test = test.ordered("Orc, Ann, Bob, Gelatinous Cube");
    let inside = ActiveCondition::new("engulfed".parse().unwrap(), Cause::Direct);
    let inside = ActiveCondition { grip: Some(test.id("Gelatinous Cube")), ..inside };
    test.edit("Bob").conditions.push(inside);
    test.change("Ann", "-500", &[]);
    assert!(play(&mut test, 1).iter().all(|told| !told.contains("on Ann")));
}

#[test]
fn a_leader_with_nobody_to_lead_attacks() {
    let test = TestFight::new().heroes("Ann, Bob", DUMMY).monsters(1, "Knight").grouped("Ann + Knight");
    let mut test = with_tactics(test.ordered("Knight, Ann, Bob"), "Knight", "cunning");
    test.edit("Bob").health.hp = 2;
    assert!(play(&mut test, 1)[0].contains(" on "));
}

#[test]
fn blows_that_only_seize_go_on_to_the_next_enemy() {
    let mut test = TestFight::new().heroes("Ann, Bob, Cy", DUMMY).monsters(1, "Roper").ordered("Roper, Ann, Bob, Cy");
    let told = play(&mut test, 1);
    assert!(test.fight.grapples().count() > 1, "{told:?}");
}

#[test]
fn the_swallowed_are_struck_by_nobody_and_strike_only_what_holds_them() {
    let test = TestFight::new().with("Ann", 1, Side::Party, hero(GameId::Dnd5e, "fighter 9")).heroes("Bob", DUMMY);
    let mut test = test.monsters(1, "Behir").monsters(1, "Goblin").ordered("Goblin, Ann, Behir, Bob");
    let inside = ActiveCondition::new("swallowed".parse().unwrap(), Cause::Direct);
    let inside = ActiveCondition { grip: Some(test.id("Behir")), ..inside };
    test.edit("Ann").conditions.push(inside);
    let mut test = with_tactics(test, "Goblin", "hates Ann");
    assert!(play(&mut test, 1)[0].contains("on Bob"));
    assert!(play(&mut test, 1)[0].contains("on Behir"));
}

#[test]
fn the_hidden_are_ignored_and_with_nobody_in_reach_it_dodges() {
    let mut test = TestFight::new().heroes("Ann, Spy", DUMMY).monsters(1, "Wolf").ordered("Wolf, Ann, Spy");
    test.edit("Spy").hidden = true;
    test.rank("Ann", Rank::Back, Some(BackRankReason::OutOfReach)).unwrap();
    assert_eq!(play(&mut test, 1), ["Wolf: (nobody in reach)"]);
    assert_eq!(test.conditions("Wolf"), "dodging");
}

#[test]
fn a_strike_with_no_attack_roll_goes_to_the_next_enemy_too() {
    let test = TestFight::under(GameId::Dnd2024).heroes("Ann", "hp = 1, ac = 1").heroes("Bob", DUMMY);
    let test = test.monsters(1, "Vampire").ordered("Vampire, Ann, Bob");
    let told = play(&mut with_tactics(test, "Vampire", "hates Ann"), 1);
    assert!(told.iter().any(|told| told.starts_with("Vampire: Bite on Bob")), "{told:?}");
}

#[test]
fn it_goes_for_the_last_enemy_and_not_for_a_boon() {
    for (kind, hero) in [("Archmage", "hp = 3, ac = 10"), ("Mage", "hp = 7, ac = 30")] {
        let told =
            play(&mut TestFight::new().heroes("Ann", hero).monsters(1, kind).ordered(&format!("{kind}, Ann")), 1);
        assert!(told.iter().any(|it| it.contains("on Ann")), "{told:?}");
    }
}

#[test]
fn it_leaves_whomever_it_has_charmed_for_last() {
    for seed in 0..4 {
        let test = TestFight::new().heroes("Ann, Bob", DUMMY).monsters(1, "Ogre");
        let mut test = test.grouped("Ann + Ogre").ordered("Ogre, Ann, Bob");
        test.give_condition("Ann", "charmed");
        test.edit("Ann").conditions[0].source = Some(test.id("Ogre"));
        let told = play(&mut test, seed);
        assert!(told[0].contains("on Bob"), "{told:?}");
    }
}

#[test]
fn an_archer_with_an_enemy_upon_it_takes_its_blade() {
    let test = TestFight::under(GameId::Adnd).heroes("Ann", "hp = 90, ac = 5").monsters(1, "Orc");
    let told = play(&mut test.grouped("Ann + Orc").ordered("Orc, Ann"), 1);
    assert!(!told[0].contains("Bow"), "{told:?}");
}

#[test]
fn a_hydra_regrows_no_heads_of_its_own_accord() {
    let mut test = TestFight::under(GameId::Dnd2024).heroes("Ann", DUMMY).monsters(1, "Hydra").ordered("Hydra, Ann");
    test.edit("Hydra").health.hp = 40;
    play(&mut test, 1);
    assert_eq!(test.hp("Hydra"), 40);
}

#[test]
fn a_tail_strikes_someone_else_than_the_one_in_the_jaws() {
    for game in [GameId::Dnd5e, GameId::Dnd2024] {
        let test = TestFight::under(game).heroes("Ann, Bob", DUMMY).monsters(1, "Giant Crocodile");
        let told = play(&mut test.grouped("Ann + Giant Crocodile").ordered("Giant Crocodile, Ann, Bob"), 1);
        assert!(told.last().unwrap().contains("Tail on Bob"), "{told:?}");
    }
}

#[test]
fn a_stirge_that_has_attached_attacks_no_more() {
    for game in [GameId::Dnd5e, GameId::Dnd2024] {
        let mut test = TestFight::under(game).heroes("Ann", DUMMY).monsters(1, "Stirge").ordered("Stirge, Ann");
        assert!(play(&mut test, 1)[0].contains("on Ann"));
        test.next(&[1, 1][..if game == GameId::Dnd5e { 1 } else { 2 }]);
        let told = play(&mut test, 1);
        assert!(told.iter().all(|it| !it.contains("on Ann")), "{told:?}");
    }
}

#[test]
fn what_needs_something_that_only_the_gm_can_see_is_left_to_them() {
    let kinds = [("Wraith", "Specter"), ("Sphinx of Valor", "Third Roar"), ("Kraken", "Fling"), ("Mimic", "Adhesive")];
    for (kind, ability) in kinds {
        let test = TestFight::under(GameId::Dnd2024).heroes("Ann, Bob, Cy, Di, Ed, Fy, Gus, Hal", "hp = 300, ac = 30");
        let mut test = test.monsters(1, kind).ordered(&format!("{kind}, Ann, Bob, Cy, Di, Ed, Fy, Gus, Hal"));
        let told = play(&mut test, 1);
        assert!(test.fight.count() == 9 && told.iter().all(|it| !it.contains(ability)), "{told:?}");
    }
}

#[test]
fn sleepers_come_last_and_are_kept_out_of_an_area() {
    let scene = |kind: &str, sleepers: &str| {
        let test = TestFight::new().heroes("Ann, Bob, Cy", DUMMY).monsters(1, kind);
        let mut test = test.ordered(&format!("{kind}, Ann, Bob, Cy"));
        for id in test.ids(sleepers) {
            let asleep = ActiveCondition::new("unconscious".parse().unwrap(), Cause::Direct);
            test.fight.get_mut(id).unwrap().conditions.push(ActiveCondition { ends_on_damage: true, ..asleep });
        }
        test
    };
    for (kind, seed) in ["Orc", "Hell Hound"].into_iter().cartesian_product(0..4) {
        let told = play(&mut scene(kind, "Ann, Bob"), seed);
        assert!(told[0].contains(" on Cy ("), "{told:?}");
    }
    assert!(play(&mut scene("Orc", "Ann, Bob, Cy"), 1)[0].contains("Greataxe"));
}

#[test]
fn a_long_shot_does_not_draw_it_from_the_enemy_upon_it() {
    let test = TestFight::new().with("Grog", 1, Side::Party, hero(GameId::Dnd5e, "Barbarian 1"));
    let test = test.heroes("Ann", DUMMY).monsters(1, "Bugbear").monsters(1, "Goblin");
    let mut test = test.grouped("Grog + Bugbear").ordered("Grog, Ann, Bugbear, Goblin");
    test.edit("Goblin").health.hp = 1;
    test.edit("Goblin").standing = Standing { rank: Rank::Back, decreed: true, ..Standing::default() };
    let told = play(&mut test, 1);
    assert!(told.last().unwrap().contains("Greataxe on Bugbear"), "{told:?}");
}

#[test]
fn attacks_that_are_left_over_stay_in_its_group() {
    let armed = format!("{DUMMY}, actions = [{{ name = 'Rod', attack = 'melee', reach = 5, damage = '1 force' }}]");
    let test = TestFight::new().heroes("Ann, Bob, Cy", &armed).monsters(1, "Troll").grouped("Ann + Bob + Troll");
    let mut test = with_tactics(test.ordered("Troll, Ann, Bob, Cy"), "Troll", "cunning");
    for who in ["Bob", "Cy"] {
        test.edit(who).health.hp = 1;
    }
    let told = play(&mut test, 1).concat();
    assert!(told.contains("on Ann (attacks left over)") && !told.contains("Cy"), "{told}");
}

#[test]
fn what_bursts_out_round_it_takes_in_its_own_group_first() {
    let burst = "{ name = 'Burst', area = { shape = 'emanation', size = 10 }, damage = '9 fire' }";
    let test = TestFight::new().heroes("Ann", "hp = 3").heroes("Bob, Cy", DUMMY);
    let test = test.foes("It", &format!("hp = 50, actions = [{burst}]")).grouped("Ann + It");
    let told = play(&mut test.ordered("It, Ann, Bob, Cy"), 1);
    assert!(told[0].contains("Ann") && told[0].ends_with("(catches 2)"), "{told:?}");
}

#[test]
fn on_a_map_it_strikes_whom_it_can_reach_before_it_throws_at_another_in_its_group() {
    let test = TestFight::under(GameId::Dnd35).heroes("Ann, Bob", "hp = 500, ac = 16").monsters(3, "Orc");
    let squares = [("Ann", "C3"), ("Bob", "C4"), ("Orc 1", "D3"), ("Orc 2", "D2"), ("Orc 3", "C2")];
    let mut test = walking::on_an_open_map(test.ordered("Orc 3, Ann, Bob, Orc 1, Orc 2"), &squares);
    test.play(&[], Engine::conclude);
    assert!(test.get("Orc 3").shares_a_group_with(test.get("Bob")));
    test.edit("Orc 1").history.last_attacked = Some(test.id("Ann"));
    test.edit("Orc 2").history.last_attacked = Some(test.id("Ann"));
    assert_eq!(play(&mut test, 1), ["Orc 3: Falchion on Ann (already fighting)"]);
}

#[test]
fn the_ruthless_lose_no_attack_that_is_left_over() {
    let test = TestFight::new().heroes("Ann", "hp = 30, ac = 1").heroes("Bob", DUMMY).monsters(1, "Owlbear");
    let test = test.grouped("Ann + Bob + Owlbear").ordered("Owlbear, Ann, Bob");
    let mut test = with_tactics(test, "Owlbear", "ruthless");
    test.edit("Ann").health.hp = 1;
    let told = play(&mut test, 1);
    assert!(test.get("Ann").is_dying() && told[1].ends_with("on Bob (attacks left over)"), "{told:?}");
}
