//! Spells on the Pattern, aimed spells, attacks and initiative.

use super::*;
use crate::{dice::Seeded, model::Save};

const STONE: &str = "name = 'Stone', damage = '1 lethal', tags = ['aimed']";

/// Gnosis 3, and a base pool of 7.
fn scene() -> TestFight {
    TestFight::under(GameId::Mage).enter("Arctos", Side::Party, "hp = 7", "gnosis 3, forces 4, prime 4").enter(
        "Goon",
        Side::Foes,
        "hp = 8",
        "defense 2, stamina 3, resolve 2",
    )
}

/// Each target's pool: a number, or 0 for a chance die.
fn pools(arena: &TestFight, action: &str, targets: &str, situation: &str) -> Result<Vec<u32>, Refusal> {
    let mut intent = arena.intent("Arctos", action);
    intent.action = arena.game().check_spell(std::sync::Arc::unwrap_or_clone(intent.action))?.into();
    intent.situation = arena.game().vocabulary().situation(situation)?;
    let cast = Engine::new(arena.fight.clone(), Dice::new(Seeded::new(1))).cast_at(intent, &arena.ids(targets))?;
    Ok(workings(&cast).iter().map(|working| pool_in(working)).collect())
}

fn pool_in(working: &str) -> u32 {
    let chance = working.contains("so a chance die");
    if chance { 0 } else { working.split("pool ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap() }
}

#[track_caller]
fn bolt(arena: &TestFight, situation: &str) -> u32 {
    pools(arena, "Thunderbolt", "Goon", situation).unwrap()[0]
}

#[test]
fn range_bands() {
    let yards = [30, 31, 60, 61, 120, 121, 240].map(|yards| bolt(&scene(), &format!("{yards} yards")));
    assert_eq!(yards, [7, 5, 5, 3, 3, 0, 0]);
    refused(pools(&scene(), "Thunderbolt", "Goon", "241 yards"), "out of range");
}

#[test]
fn armour_counts_only_where_it_could_help() {
    let (mut arena, situation) = (scene().but("Goon", "flak jacket"), "45 yards, partially concealed, prone");
    let cast = arena.try_cast("Arctos", "Thunderbolt", "Goon", situation, &[8]).unwrap();
    assert_eq!(
        public(&cast),
        "Gnosis 3 + Forces 4 − 2 medium range − 2 partially concealed − 2 prone = pool 1 (8) → 1 success = 1 lethal"
    );
    let cast = arena.try_cast("Arctos", STONE, "Goon", situation, &[9]).unwrap();
    assert!(workings(&cast)[0].contains("− 2 armor = -1, so a chance die (9) → 0 successes"));
    assert!(public(&cast).ends_with("− 2 prone → 0 successes (it flies on: the Storyteller says what it strikes)"));
}

#[test]
fn general_and_ballistic_ratings() {
    let bullet = STONE.replace("'aimed'", "'aimed', 'ballistic armor'");
    for (gear, left) in [
        ("reinforced clothing", [6, 7]),
        ("kevlar vest", [6, 5]),
        ("flak jacket", [5, 4]),
        ("riot gear", [4, 3]),
        ("armour 1/2", [6, 5]),
    ] {
        assert_eq!(
            [STONE, &bullet].map(|action| pools(&scene().but("Goon", gear), action, "Goon", "").unwrap()[0]),
            left
        );
    }
    let kind = |action| {
        workings(&scene().but("Goon", "kevlar vest, armor 6").try_cast("Arctos", action, "Goon", "", &[8]).unwrap())
    };
    assert!(kind(&bullet)[0].ends_with("1 bashing") && kind(STONE)[0].ends_with("1 lethal"));
}

#[test]
fn every_modifier() {
    for (situation, pool) in [
        ("1 yard, prone", 7),
        ("2 yards", 5),
        ("3 yards", 7),
        ("point-blank, dodging", 3),
        ("point-blank, surprised", 7),
        ("point-blank, target aiming", 7),
        ("point-blank, target willpower", 3),
        ("point-blank, earlier attacks 1", 6),
        ("point-blank, earlier attacks 5", 7),
        ("prone", 5),
        ("barely concealed", 6),
        ("partially concealed", 5),
        ("substantially concealed", 4),
        ("attacker barely concealed", 7),
        ("attacker partially concealed", 6),
        ("attacker substantially concealed", 5),
        ("avoiding 2", 3),
        ("pool 10, avoiding 2 grappled", 2),
        ("aiming 2", 9),
        ("aiming 5", 10),
        ("willpower", 10),
        ("rote 6", 10),
        ("bonus 1, penalty 3", 5),
    ] {
        assert_eq!(bolt(&scene(), situation), pool, "{situation}");
    }
}

#[test]
fn groups_and_wounds_apply_by_themselves() {
    assert_eq!(bolt(&scene().grouped("Arctos + Goon"), ""), 5);
    let mut arena = scene().heroes("Ann, Bob", "").grouped("Ann + Bob + Goon");
    assert_eq!([bolt(&arena, ""), bolt(&arena, "avoiding 0")], [3, 7]);
    arena.give_condition("Ann", "grappled");
    assert_eq!(bolt(&arena, ""), 1);
    let left = [3, 2, 1].map(|health| {
        let mut arena = scene();
        arena.change("Arctos", &format!("={health}"), &[]);
        bolt(&arena, "")
    });
    assert_eq!(left, [7, 6, 5]);
}

#[test]
fn a_map_gives_range_and_cover() {
    let at = |feet, cover, adjacent| {
        scene().on_map("Arctos", "Thunderbolt", "Goon", Sightline { feet, cover, adjacent, enemy_adjacent: false })
    };
    let found = [(5, Cover::None, true), (90, Cover::None, false), (95, Cover::None, false), (95, Cover::Half, false)];
    assert_eq!(found.map(|(feet, cover, adjacent)| pool_in(&at(feet, cover, adjacent).unwrap())), [5, 7, 5, 3]);
    refused(at(30, Cover::Total, false), "full cover");
}

#[test]
fn defense_wears_down_until_the_targets_turn() {
    let mut arena = scene().ordered("Arctos, Goon");
    for pool in [5, 6, 7, 7] {
        arena.cast("Arctos", "Celestial Fire", "Goon", &vec![1; pool]);
    }
    arena.next(&[]);
    assert_eq!(pools(&arena, "Celestial Fire", "Goon", ""), Ok(vec![5]));
}

#[test]
fn extra_targets_cost_two_dice_and_must_stand_together() {
    let arena = scene().foes("Thug, Tough, Lout", "");
    let row = arena.clone().grouped("Goon + Thug + Tough");
    assert_eq!(pools(&row, "Thunderbolt", "Goon, Thug, Tough", ""), Ok(vec![3; 3]));
    refused(pools(&arena.clone().grouped("Goon + Thug; Tough + Lout"), "Thunderbolt", "foes", ""), "3 yards");
    let most = [GM, PLAYER].map(|by| {
        let aiming =
            Aiming { intent: row.intent("Arctos", "Thunderbolt"), named: row.ids("Goon, Thug"), ..Aiming::default() };
        row.clone()
            .play(&[], |engine| engine.prepare(Authority { user: by, overrules: by == GM }, aiming))
            .most_targets()
    });
    assert_eq!(most, [2, 1]);
}

#[test]
fn what_cannot_be_aimed() {
    refused(pools(&scene(), "Thunderbolt", "Goon", "extended"), "instant");
    refused(pools(&scene(), "Thunderbolt", "Goon", "sympathetic"), "sympathetic");
    refused(pools(&scene(), &format!("{STONE}, save = 'stamina'"), "Goon", ""), "neither resisted nor contested");
    refused(pools(&scene(), "Thunderbolt", "Goon", "7-again"), "9-again");
    refused(pools(&scene(), "Thunderbolt", "Goon", "pool 61"), "60 dice");
}

#[test]
fn full_cover_is_shot_through_with_a_second_pool() {
    refused(pools(&scene(), STONE, "Goon", "full cover"), "Durability");
    let through = |faces: &[u32]| {
        damages(
            &scene()
                .but("Goon", "armor 1")
                .try_cast("Arctos", STONE, "Goon", "full cover, durability 1", faces)
                .unwrap(),
        )
    };
    assert_eq!(through(&[8, 8, 8, 8, 1, 1, 1, 9, 2]), [1]);
    assert_eq!(through(&[8, 1, 1, 1, 1, 1, 1]), [0]);
}

#[test]
fn a_dramatic_failure_may_hit_a_friend() {
    let cast = scene().try_cast("Arctos", "Thunderbolt", "Goon", "avoiding 4", &[1]).unwrap();
    assert!(workings(&cast)[0].ends_with("a dramatic failure (the Storyteller may have it hit one of those avoided)"));
}

#[test]
fn countermagic_takes_it_back() {
    let mut arena = scene();
    let mut cast = arena.cast("Arctos", "Thunderbolt", "Goon", &[8, 9, 8, 1, 1, 1, 1]);
    assert_eq!(arena.hp("Goon"), 5);
    arena.play(&[], |engine| engine.take_back_cast(&mut cast));
    assert_eq!(arena.hp("Goon"), 8);
}

#[test]
fn the_pattern_is_reached_through_a_wall() {
    let arena = scene().but("Goon", "riot gear");
    assert_eq!(pools(&arena, "Celestial Fire (Pattern)", "Goon", "full cover, 500 yards, prone"), Ok(vec![4]));
    assert_eq!(pools(&arena, "Celestial Fire (Pattern)", "Goon", "target willpower"), Ok(vec![2]));
}

#[test]
fn a_contest_takes_more_successes_than_the_targets() {
    let contest = |traits, faces: &[u32]| {
        verdicts(&scene().but("Goon", traits).try_cast("Arctos", "Contested Spell", "Goon", "pool 2", faces).unwrap())
            [0]
    };
    assert_eq!(contest("", &[1, 1]), Verdict::Missed);
    assert_eq!(contest("", &[8, 1, 8, 1]), Verdict::Passed);
    assert_eq!(contest("", &[8, 8, 8, 1]), Verdict::Failed);
    assert_eq!(contest("gnosis 1", &[8, 8, 8, 1, 8]), Verdict::Passed);
}

#[test]
fn a_player_may_roll_their_own_contest() {
    let mut arena = scene();
    arena.fight.scene.settings.rolls = Rolls::Ask;
    let mut cast = arena.cast("Goon", "Contested Spell", "Arctos", &[8, 8]);
    assert_eq!(verdicts(&cast), [Verdict::Waiting]);
    arena.amend(&mut cast, 0, Amendment::Roll { advantage: Advantage::default(), bonus: 0, total: Some(2) }, &[]);
    assert_eq!(verdicts(&cast), [Verdict::Passed]);
}

#[test]
fn the_sample_spells() {
    for (name, level, pool, damage) in [
        ("Thunderbolt", "Forces 4", 7, "1 lethal"),
        ("Thunderbolt (aggravated)", "Forces 5", 5, "1 aggravated"),
        ("Celestial Fire", "Prime 3", 5, "1 bashing"),
        ("Celestial Fire (lethal)", "Prime 4", 5, "1 lethal"),
        ("Celestial Fire (Pattern)", "Prime 4", 4, "1 lethal"),
        ("Celestial Fire (aggravated)", "Prime 5", 5, "1 aggravated"),
    ] {
        let listing = scene().listing(name, 3);
        assert!(listing.starts_with(level) && listing.ends_with(&format!("{damage} per success")), "{listing}");
        assert_eq!(pools(&scene(), name, "Goon", "20 yards"), Ok(vec![pool]), "{name}");
    }
}

#[test]
fn a_weapon_adds_dice_and_each_success_is_one_damage() {
    let mut arena = scene().but("Arctos", "strength 2, weaponry 2, dexterity 3, wits 1");
    let cast = arena.attack("Arctos", "attack = 'melee', reach = 5, damage = '1 lethal'", "Goon", &[8, 9, 1]);
    assert_eq!(
        workings(&cast),
        ["Strength 2 + Weaponry 2 + Weapon 1 − 2 Defense = pool 3 (8 9 1) → 2 successes = 2 lethal"]
    );
    assert_eq!(damages(&arena.attack("Goon", "attack = 'melee', reach = 5, to_hit = 3", "Arctos", &[8, 1])), [1]);
    refused(arena.game().check_weapon(arena.get("Goon"), &record("attack = 'melee'")), "to_hit:");
}

#[test]
fn a_bare_roll_needs_its_successes() {
    let goon = scene().ids("Goon");
    let passes = [1, 2].map(|dc| {
        verdicts(&scene().play(&[8, 1, 1], |engine| {
            engine.call_for(
                GM,
                &goon,
                crate::model::Test::Save(Save::Stamina),
                crate::engine::CastValues { dc: Some(dc), ..Default::default() },
            )
        }))[0]
    });
    assert_eq!(passes, [Verdict::Passed, Verdict::Failed]);
}

#[test]
fn initiative_is_rolled_once_and_ties_go_to_the_quicker() {
    let mut arena = scene().but("Goon", "dexterity 3, composure 2");
    arena.play(&[9, 4], Engine::start_initiative);
    (0..2).for_each(|_| arena.next(&[]));
    assert_eq!(arena.turn(), (2, "Goon".into()));
}

#[test]
fn the_odds_are_those_of_the_dice() {
    let mut arena = scene().but("Goon", "armor 1");
    arena.change("Goon", "=3", &[]);
    let target_odds = arena.odds("Arctos", "Thunderbolt", "Goon", "45 yards");
    near(target_odds.fails, 1.0 - 0.7f64.powi(5));
    near(target_odds.damage, 5.0 / 3.0);
    arena.odds("Arctos", STONE, "Goon", "durability 1, 8-again");
    arena.odds("Arctos", STONE, "Goon", "200 yards, rote action");
    arena.odds("Arctos", "Contested Spell", "Goon", "");
}
