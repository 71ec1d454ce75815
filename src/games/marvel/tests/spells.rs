//! Column shifts, Psyche FEATs, two spells in a round, and attacks.

use super::*;

/// The rank that a bolt comes to.
#[track_caller]
fn final_rank(arena: &TestFight, situation: &str) -> String {
    let working =
        workings(&arena.clone().try_cast("Adept", "Eldritch Bolt", "Fiend", situation, &[1]).unwrap()).remove(0);
    working.split(':').next().unwrap().rsplit("= ").next().unwrap().to_owned()
}

#[test]
fn the_worked_bolt() {
    let arena = scene().but("Fiend", "other dimension");
    let bolt = |roll| arena.clone().try_cast("Adept", "Eldritch Bolt", "Fiend", "ceremony", &[roll]).unwrap();
    assert_eq!(
        public(&bolt(31)),
        "Remarkable -1CS other dimension +2CS ceremony = Incredible: 31 is green (needs green, 31+) → deals 40"
    );
    for (roll, colour, damage) in [(30, "white", 0), (31, "green", 40), (61, "yellow", 40), (91, "red", 40)] {
        assert!(public(&bolt(roll)).contains(&format!("{roll} is {colour}")));
        assert_eq!(damages(&bolt(roll)), [damage]);
    }
    assert_eq!(damages(&scene().try_cast("Adept", "Eldritch Bolt", "Fiend", "at most good", &[36]).unwrap()), [10]);
}

#[test]
fn every_shift_to_a_spell() {
    for (traits, situation, rank) in [
        ("", "", "Remarkable"),
        ("height 30", "", "Remarkable"),
        ("height 31", "", "Good"),
        ("wide", "", "Good"),
        ("tall", "wide", "Good"),
        ("other dimension", "other dimension", "Excellent"),
        ("", "failed two spells", "Excellent"),
        ("", "astral", "Excellent"),
        ("weak to order", "", "Incredible"),
        ("weak to chaos", "", "Remarkable"),
        ("", "weak to school", "Incredible"),
        ("", "favourable place", "Incredible"),
        ("", "ceremony", "Amazing"),
        ("", "ancient book", "Amazing"),
        ("willing", "", "Monstrous"),
        ("", "rank excellent, willing", "Amazing"),
        ("", "rank excellent, willing, mind-controlled", "Excellent"),
        ("", "rank good, breaking incredible", "Feeble"),
        ("", "rank: amazing, breaking: excellent", "Shift X"),
        ("height 40", "rank poor, astral", "Shift 0"),
        ("", "rank unearthly, ceremony, ancient book, willing", "Shift Z"),
        ("tall", "rank feeble, ceremony", "Feeble"),
    ] {
        assert_eq!(
            final_rank(&scene().but("Adept", "school order").but("Fiend", traits), situation),
            rank,
            "{traits} {situation}"
        );
    }
}

#[test]
fn the_stronger_psyche_shifts_the_targets_roll_once() {
    for (attacker, defender, column, needed) in
        [("amazing", "good", "= Typical", 51), ("good", "amazing", "= Monstrous", 21), ("15", "8", "Psyche Good", 46)]
    {
        let arena = scene().but("Adept", &format!("psyche {attacker}")).but("Fiend", &format!("psyche {defender}"));
        let [failed, passed] =
            [needed - 1, needed].map(|roll| arena.clone().cast("Adept", "Universal Spell", "Fiend", &[46, roll]));
        assert_eq!([verdicts(&failed), verdicts(&passed)], [[Verdict::Failed], [Verdict::Passed]]);
        assert!(workings(&passed)[0].contains(&format!("{column}: {needed} is green")));
        assert!(!public(&passed).contains("Psyche"));
    }
    assert_eq!(
        verdicts(&scene().try_cast("Adept", "Universal Spell", "Fiend", "willing", &[31]).unwrap()),
        [Verdict::Hit]
    );
}

#[test]
fn each_energy_needs_its_colour() {
    for (action, target, needed) in
        [("Personal Spell", "", 46), ("Group Spell", "Fiend", 76), ("Entreaty", "Fiend", 76)]
    {
        let works =
            [needed - 1, needed].map(|roll| outcomes(&scene().cast("Adept", action, target, &[roll]))[0].takes_hold);
        assert_eq!(works, [false, true], "{action}");
    }
    assert_eq!(
        workings(&scene().cast("Adept", "Group Spell", "Fiend", &[60])),
        ["Good: 60 is green (needs yellow, 76+)"]
    );
    let resisted = "name = 'Doom', targets = 1, save = 'psyche', tags = ['dimensional']";
    refused(scene().try_cast("Adept", resisted, "Fiend", "", &[]), "no Psyche FEAT");
}

#[test]
fn what_a_spell_may_insist_on() {
    refused(scene().try_cast("Adept", "Break Spell", "Fiend", "", &[]), "breaking incredible");
    refused(scene().try_cast("Adept", "Break Spell", "Fiend", "breaking great", &[]), "not a rank");
    refused(scene().try_cast("Adept", "name = 'Rite', tags = ['ceremony only']", "", "", &[]), "ceremony");
}

#[test]
fn two_spells_take_a_red_agility_feat() {
    for (roll, condition, rank) in [(98, "two spells", "Remarkable"), (97, "overreached", "Excellent")] {
        let mut arena = scene();
        arena.play(&[9, 2], Engine::start_initiative);
        arena.cast("Adept", "Two Spells", "", &[roll]);
        assert_eq!((arena.conditions("Adept"), final_rank(&arena, "")), (condition.into(), rank.into()));
        refused(arena.try_cast("Adept", "Group Spell", "Fiend", "", &[]), "only spell of its round");
        arena.next(&[]);
        arena.next(&[9, 2]);
        assert_eq!(arena.conditions("Adept"), "");
    }
}

#[test]
fn changing_an_action_and_being_distracted() {
    let after = |action, roll| {
        let mut arena = scene();
        arena.cast("Adept", action, "", &[roll]);
        arena
    };
    assert_eq!([75, 76].map(|roll| final_rank(&after("Change Action", roll), "")), ["Remarkable", "Excellent"]);
    assert_eq!([45, 46].map(|roll| after("Keep Focus", roll).conditions("Adept")), ["casting slowly", ""]);
}

#[test]
fn a_blow_is_a_fighting_feat_for_strength_damage() {
    let arena = scene().but("Fiend", "fighting excellent, strength 36");
    let punch = |roll| {
        damages(&arena.but("Adept", "resist all 10").attack("Fiend", "attack = 'melee', reach = 5", "Adept", &[roll]))
    };
    assert_eq!([punch(40), punch(41)], [[0], [26]]);
    let shot = arena.clone().attack("Adept", "attack = 'ranged', to_hit = 1, damage = '6'", "Fiend", &[41]);
    assert_eq!(workings(&shot), ["Agility Good +1CS weapon = Excellent: 41 is green (needs green, 41+) → deals 6"]);
}

#[test]
fn the_odds_are_those_of_the_dice() {
    let mut arena = scene();
    arena.change("Fiend", "=45", &[]);
    let target_odds = arena.odds("Adept", "Eldritch Bolt", "Fiend", "ceremony");
    near(target_odds.damage, 0.75 * 50.0);
    near(target_odds.drops.unwrap(), 0.75);
    let blast = "name = 'Blast', targets = 1, save = 'psyche', on_save = 'half', damage = '10d8'";
    near(arena.odds("Adept", blast, "Fiend", "").fails, 0.55 * 0.45);
}

#[test]
fn karma_that_the_caster_lacks_is_refused_before_any_aim_is_offered() {
    for (traits, cause) in [("", "no Karma"), ("karma 5", "has 5 Karma")] {
        let arena = scene().but("Adept", traits);
        let intent =
            Intent { situation: vec![crate::games::Situation::Karma], ..arena.intent("Adept", "Eldritch Bolt") };
        refused(intent.work_out(arena.game(), Some(arena.get("Adept")), &mut Dice::new(crate::dice::Middling)), cause);
    }
}
