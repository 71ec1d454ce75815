//! Mêlée groups, ranks and guarding.

use super::*;

const SWORD: &str = "attack = 'melee', reach = 5, damage = '5'";
const PIKE: &str = "attack = 'melee', reach = 10, damage = '5'";
const BOW: &str = "attack = 'ranged', range = 80, damage = '5'";

fn party(heroes: usize, orcs: usize) -> TestFight {
    TestFight::new().with("Hero", heroes, Side::Party, record("hp = 5")).with("Orc", orcs, Side::Foes, record("hp = 5"))
}

fn rank(arena: &TestFight, name: &str) -> Rank {
    arena.get(name).standing.rank
}

#[test]
fn a_melee_attack_moves_the_attacker_even_on_a_miss() {
    let mut arena = party(2, 2).grouped("h1 + o1; h2 + o2");
    arena.attack("Hero 1", SWORD, "o2", &[1]);
    assert_eq!(arena.groups(), "B: Hero 1, Hero 2, Orc 2");
    arena.attack("Orc 1", BOW, "h1", &[1]);
    assert_eq!(arena.groups(), "B: Hero 1, Hero 2, Orc 2");
}

#[test]
fn the_dead_leave_their_group_and_the_dying_stay() {
    let mut arena = party(2, 2).grouped("h1 + o1; h2 + o2");
    arena.change("o1, h2", "5", &[]);
    assert_eq!(arena.groups(), "B: Hero 2, Orc 2");
    arena.remove("Orc 2");
    assert_eq!(arena.groups(), "");
}

#[test]
fn a_new_layout_keeps_the_labels_of_groups_that_live_on() {
    let arena = party(3, 3).grouped("h1 + o1; h2 + o2").grouped("h3 + o3; o2 + h2 + h1");
    assert_eq!(arena.groups(), "A: Hero 3, Orc 3; B: Hero 1, Hero 2, Orc 2");
}

#[test]
fn leaving_an_able_enemy_provokes() {
    let mut arena = party(2, 3).grouped("h1 + o1 + o2");
    arena.give_condition("Orc 2", "stunned");
    arena.join("h1", "Orc 3", &[]);
    assert!(arena.told(|what| matches!(what, EventKind::Provokes(by) if by.len() == 1 && &*by[0].name == "Orc 1")));
}

#[test]
fn guarding_takes_a_pair_in_front_and_fewer_than_two_monsters_a_hero() {
    for (heroes, orcs, guarded) in [(3, 5, 1), (3, 6, 0), (2, 2, 0), (5, 2, 1), (6, 2, 2), (5, 1, 2), (7, 1, 4)] {
        let mut arena = party(heroes, orcs);
        let earned = (1..=heroes).filter(|n| arena.rank(&format!("Hero {n}"), Rank::Back, None).is_ok()).count();
        assert_eq!(earned, guarded, "{heroes} heroes, {orcs} orcs");
    }
}

#[test]
fn only_the_able_the_seen_and_the_unconjured_are_counted() {
    let guardable = |mut arena: TestFight, change: fn(&mut TestFight)| {
        change(&mut arena);
        arena.rank("Hero 1", Rank::Back, None).is_ok()
    };
    assert!(!guardable(party(3, 2), |arena| arena.edit("Hero 2").conjured = true));
    assert!(!guardable(party(3, 2), |arena| arena.give_condition("Hero 2", "stunned")));
    assert!(guardable(party(3, 6), |arena| arena.edit("Orc 1").hidden = true));
    assert!(guardable(party(3, 6), |arena| arena.give_condition("Orc 1", "paralyzed")));
}

#[test]
fn the_guarded_fall_forward_the_latest_first() {
    let mut arena = party(6, 2);
    ["Hero 2", "Hero 1"].into_iter().for_each(|name| arena.rank(name, Rank::Back, None).unwrap());
    arena.change("h6", "5", &[]);
    assert_eq!([rank(&arena, "Hero 1"), rank(&arena, "Hero 2")], [Rank::Front, Rank::Back]);
    assert!(arena.told(|what| matches!(what, EventKind::FellForward(RankFault::FewGuards { .. }))));
    let mut arena = arena.monsters(8, "Goblin");
    arena.play(&[], |_| Ok(()));
    assert!(arena.told(|what| *what == EventKind::FellForward(RankFault::Outnumbered { monsters: 10, heroes: 5 })));
}

#[test]
fn hiding_height_and_the_gms_word_need_no_guards() {
    let mut arena = party(3, 9);
    arena.rank("Hero 1", Rank::Back, Some(BackRankReason::Hidden)).unwrap();
    arena.rank("Hero 2", Rank::Back, Some(BackRankReason::OutOfReach)).unwrap();
    let third = arena.id("Hero 3");
    arena.play(&[], |engine| {
        engine.play(Move::Travel { who: vec![third], to: Destination::Rank(Rank::Back, None) }, AS_GM)
    });
    assert_eq!(["Hero 1", "Hero 2", "Hero 3"].map(|name| rank(&arena, name)), [Rank::Back; 3]);
}

#[test]
fn the_middle_rank_and_a_monsters_back_rank_need_an_ally_in_front() {
    let mut arena = party(2, 2);
    arena.rank("Hero 1", Rank::Middle, None).unwrap();
    arena.rank("Orc 1", Rank::Back, None).unwrap();
    assert!(arena.rank("Hero 2", Rank::Middle, None).is_err() && arena.rank("Orc 2", Rank::Back, None).is_err());
    arena.change("h2, o2", "5", &[]);
    assert_eq!([rank(&arena, "Hero 1"), rank(&arena, "Orc 1")], [Rank::Front; 2]);
}

#[test]
fn the_back_rank_is_in_no_group() {
    let mut arena = party(3, 2).grouped("h1 + o1");
    arena.rank("Hero 1", Rank::Back, None).unwrap();
    assert_eq!(arena.groups(), "");
    arena.join("h1", "Orc 2", &[]);
    assert_eq!(rank(&arena, "Hero 1"), Rank::Front);
}

#[test]
fn ranks_decide_who_can_strike_and_be_struck() {
    for (held, allowed) in
        [(Rank::Front, [true; 3]), (Rank::Middle, [false, true, true]), (Rank::Back, [false, false, true])]
    {
        let mut arena = party(3, 2);
        arena.rank("Hero 1", held, None).unwrap();
        for (by, target) in [("Hero 1", "Orc 1"), ("Orc 1", "Hero 1")] {
            let made = [SWORD, PIKE, BOW].map(|weapon| arena.clone().try_attack(by, weapon, target, &[1]).is_ok());
            assert_eq!(made, allowed, "{by} with the hero in the {held} rank");
        }
    }
}

#[test]
fn swarms_and_ghosts_pass_guards_but_not_height() {
    for (because, reached) in [(BackRankReason::Guarded, true), (BackRankReason::OutOfReach, false)] {
        let mut arena = party(3, 0).foes("Rats", "traits = 'swarm'").foes("Ghost", "traits = 'incorporeal'");
        arena.rank("Hero 1", Rank::Back, Some(because)).unwrap();
        assert_eq!(["Rats", "Ghost"].map(|by| arena.clone().try_attack(by, SWORD, "h1", &[1]).is_ok()), [reached; 2]);
    }
}

#[test]
fn shooting_from_the_front_is_hard_when_pressed_or_always_if_strict() {
    let shot = |arena: &mut TestFight, faces: &[u32]| verdicts(&arena.attack("Hero 1", BOW, "o2", faces))[0];
    let mut arena = party(2, 2).grouped("h1 + o1");
    assert_eq!(shot(&mut arena, &[19, 2]), Verdict::Missed);
    arena.give_condition("Orc 1", "stunned");
    assert_eq!(shot(&mut arena.clone(), &[19]), Verdict::Hit);
    arena.fight.scene.settings.ranks = Ranks::Strict;
    assert_eq!(shot(&mut arena, &[19, 2]), Verdict::Missed);
    arena.rank("Hero 1", Rank::Middle, None).unwrap();
    assert_eq!(shot(&mut arena, &[19]), Verdict::Hit);
}

#[test]
fn attacking_from_hiding_has_advantage_and_reveals() {
    let mut arena = party(2, 2);
    arena.edit("Orc 1").hidden = true;
    assert_eq!(verdicts(&arena.attack("Orc 1", BOW, "h1", &[2, 19])), [Verdict::Hit]);
    assert!(!arena.get("Orc 1").hidden);
}
