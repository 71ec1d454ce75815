//! Pools in `/roll` and `/check`, and what Willpower and Mana buy.

use super::*;

#[test]
fn pools_as_people_type_them() {
    for (typed, faces, told) in [
        ("Resolve + Composure", &[8, 1, 1, 1, 1][..], "Resolve 3 + Composure 2 = pool 5 (8 1 1 1 1) → 1 success"),
        ("res+com-3", &[1, 1], "Resolve 3 + Composure 2 − 3 circumstance = pool 2 (1 1) → 0 successes"),
        ("Intelligence + Occult", &[9], "Intelligence 4 + Occult 0 − 3 unskilled = pool 1 (9) → 1 success"),
        ("strength + animal ken", &[9], "Strength 2 + Animal Ken 0 − 1 unskilled = pool 1 (9) → 1 success"),
        ("2", &[9, 1], "pool 2 (9 1) → 1 success"),
        ("2 dice, 9-again", &[9, 1, 8], "pool 2 (9 1, again 8) → 2 successes"),
        ("2d10 8again", &[8, 1, 1], "pool 2 (8 1, again 1) → 1 success"),
        ("1 rote", &[2, 8], "pool 1 (2, rerolled 8) → 1 success"),
        ("chance die", &[1], "0, so a chance die (1) → 0 successes, a dramatic failure"),
    ] {
        assert_eq!(workings(&street().check("Arctos", typed, faces).unwrap()), [told], "{typed}");
    }
}

#[test]
fn ordinary_dice_are_left_alone_and_slips_are_refused() {
    for typed in ["2d6", "5d10", "1d10+3 strength", "12+7", "2*3 # resolve", "hello"] {
        assert_eq!(street().game().read_check(typed), Ok(None), "{typed}");
    }
    for (typed, cause) in [
        ("resolve + composre", "Did you mean “composure”"),
        ("5 7-again", "no 7-again"),
        ("resolve 3", "Put + or -"),
        ("wits + composure", "no Wits"),
        ("resolve - stamina", "Only a number"),
        ("rote", "Say what to roll"),
        ("61", "60 dice"),
        ("resolve + 999", "60 dice"),
    ] {
        refused(street().check("Arctos", typed, &[]), cause);
    }
}

#[test]
fn willpower_is_spent_once_a_roll_and_comes_back_a_point_a_night() {
    let mut arena = street().foes("Lout", "");
    arena.check("Arctos", "1, willpower", &[1; 4]).unwrap();
    arena.try_cast("Arctos", "Resisted Spell", "Thug, Lout", "pool 2, willpower", &[1; 4]).unwrap();
    let mut blow = arena.strike("Arctos", "", "Thug", "willpower", &[1; 4]).unwrap();
    arena.amend(&mut blow, 0, Amendment::AddToAttack(1), &[8]);
    assert_eq!(arena.uses_left("Arctos", "Willpower"), 2);

    (0..2).for_each(|_| _ = arena.check("Arctos", "1, willpower", &[1; 4]).unwrap());
    refused(arena.check("Arctos", "1, willpower", &[]), "no Willpower left");
    refused(arena.try_cast("Arctos", "Thunderbolt", "Thug", "willpower", &[]), "no Willpower left");
    refused(arena.strike("Arctos", "", "Thug", "willpower", &[]), "no Willpower left");
    let arctos = arena.id("Arctos");
    arena.play(&[], |engine| engine.rest(arctos, true, None));
    assert_eq!(arena.uses_left("Arctos", "Willpower"), 1);
}

#[test]
fn a_target_defends_with_willpower_while_it_has_some() {
    let mut arena = street();
    for pool in [1, 1, 3] {
        arena.try_cast("Arctos", "Resisted Spell", "Thug", "pool 5, target willpower", &vec![1; pool]).unwrap();
    }
    assert_eq!(arena.uses_left("Thug", "Willpower"), 0);
}

#[test]
fn mana_is_spent_and_no_rest_returns_it() {
    let mut arena = street();
    arena.try_cast("Arctos", "Thunderbolt (aggravated)", "Thug", "pool 1, mana 2", &[1]).unwrap();
    let arctos = arena.id("Arctos");
    arena.play(&[], |engine| engine.rest(arctos, true, None));
    assert_eq!(arena.uses_left("Arctos", "Mana"), 9);

    let situation = arena.game().vocabulary().situation("mana 10").unwrap();
    let intent = Intent { situation, ..arena.intent("Arctos", "Thunderbolt") };
    let cast = Move::Use(Box::new(Aiming { intent, named: arena.ids("Thug"), ..Aiming::default() }));
    refused(arena.attempt(&[], |engine| engine.play(cast, Authority::default()).map(drop)), "Mana");
    let uncounted = arena.try_cast("Thug", "Thunderbolt (aggravated)", "Arctos", "pool 1", &[1]).unwrap();
    assert_eq!(uncounted.action.gm.as_ref().unwrap(), "It costs 1 Mana.");
}
