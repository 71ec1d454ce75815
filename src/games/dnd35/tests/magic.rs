//! Immunities, bonuses, metamagic, aiming, summons and turning.

use super::*;

#[test]
fn a_type_brings_its_immunities() {
    for traits in ["undead", "construct", "plant", "ooze", "vermin"] {
        for spell in ["Confusion", "Color Spray", "Fear", "Hold Monster"] {
            let cast = scene().but("Orc", traits).cast("Mialee", spell, "Orc", &[]);
            assert_eq!(verdicts(&cast), [Verdict::Unaffected], "{spell} on {traits}");
        }
    }
    let mut arena = scene().but("Orc", "undead");
    assert_eq!(
        (damages(&arena.cast("Mialee", "Sound Burst", "Orc", &[7])), arena.conditions("Orc")),
        (vec![7], String::new())
    );
    assert_eq!(verdicts(&facing("Wolf").cast("Mialee", "Charm Person", "Wolf", &[])), [Verdict::Unaffected]);
    assert_eq!(verdicts(&facing("Iron Golem").cast("Mialee", "Slow", "Iron Golem", &[])), [Verdict::Unaffected]);
}

#[test]
fn bonuses_of_one_type_do_not_stack() {
    let with = |spells: &[(&str, &[u32])], traits| {
        let mut arena = facing("Ogre").but("Tordek", traits);
        spells.iter().for_each(|(spell, faces)| drop(arena.cast("Mialee", spell, "Tordek", faces)));
        [arena.numbers("Orc", "Tordek", ""), arena.numbers("Tordek", "Orc", "single attack")]
    };
    assert_eq!(with(&[("Bless", &[]), ("Heroism", &[])], "")[1], "3 vs AC 16");
    assert_eq!(with(&[("Bless", &[]), ("Prayer", &[]), ("Haste", &[])], ""), ["1 vs AC 19", "4 vs AC 16"]);
    assert_eq!(with(&[("Shield of Faith", &[]), ("Shield Other", &[]), ("Mage Armor", &[])], "")[0], "1 vs AC 25");
    assert_eq!(with(&[("Mage Armor", &[])], "armor bonus 3")[0], "1 vs AC 19");

    let mut arena = scene();
    arena.cast("Mialee", "Mage Armor", "Mialee", &[]);
    assert!(workings(&arena.cast("Orc", "Ray of Frost", "Mialee", &[1]))[0].contains("touch AC 10"));
}

#[test]
fn wards_stop_what_they_name() {
    let mut arena = facing("Ogre");
    arena.cast("Mialee", "Resist Energy", "Tordek", &[]);
    arena.change("Tordek", "-25 fire", &[]);
    arena.cast("Mialee", "Stoneskin", "Tordek", &[]);
    arena.swing("Orc", "Axe +20 (12)", "Tordek", &[10]);
    assert_eq!(arena.hp("Tordek"), 60 - 5 - 2);
    arena.cast("Mialee", "Shield", "", &[]);
    assert_eq!(verdicts(&arena.cast("Orc", "Magic Missile", "Mialee", &[])), [Verdict::Unaffected]);
}

#[test]
fn metamagic() {
    let fireball = |situation, faces: &[u32]| {
        damages(&scene().try_cast("Mialee", "Fireball", "Orc", situation, faces).unwrap())[0]
    };
    let threes = [3, 3, 3, 3, 3, 3, 3, 1];
    assert_eq!(fireball("empowered", &threes), 31);
    assert_eq!(fireball("maximized", &[1]), 42);
    assert_eq!(fireball("maximized, empowered", &threes), 42 + 10);
    let widened = scene().try_cast("Mialee", "Fireball", "Orc", "widened", &threes).unwrap();
    assert_eq!(widened.action.area.as_ref().unwrap().size.to_string(), "40 ft");
    assert_eq!(scene().try_cast("Mialee", "Slow", "Orc", "extended", &[1]).unwrap().action.rounds, Some(14));
    for (spell, situation) in [("Slow", "empowered"), ("Magic Missile", "widened"), ("Fireball", "charging")] {
        assert!(scene().try_cast("Mialee", spell, "Orc", situation, &[]).is_err(), "{spell}");
    }
}

#[test]
fn a_dc_goes_by_the_level_for_the_casters_class() {
    let dc = |traits| scene().but("Mialee", traits).cast("Mialee", "Hold Person", "Orc", &[20]).values.dc;
    assert_eq!([dc(""), dc("casts as cleric")], [Some(17), Some(16)]);
}

fn offered(arena: &mut TestFight, spell: &str) -> String {
    let cast = arena.aim(arena.intent("Mialee", spell), &[]);
    let best = arena.target_choices(&cast, Viewer::Gm).crowd.best();
    best.first().map_or(String::new(), |aim| arena.names(&aim.targets()))
}

#[test]
fn a_spell_for_animals_offers_the_animals() {
    let mut arena =
        scene().enter("Wolf", Side::Party, "", "animal").enter("Titan", Side::Party, "size = 'colossal'", "animal");
    assert_eq!(offered(&mut arena, "Animal Growth"), "Wolf");
}

#[test]
fn the_blind_target_only_by_touch() {
    let mut arena = scene().foes("Gnoll", "hp = 9").grouped("Mialee + Gnoll");
    arena.give_condition("Mialee", "blinded");
    assert_eq!(offered(&mut arena, "Slow"), "Gnoll");
    assert_eq!(offered(&mut arena, "Lightning Bolt"), "Orc, Gnoll");
}

#[test]
fn a_limit_on_distance_binds_only_those_who_are_spread_out() {
    let most = |spacing, layout| {
        let mut arena = scene().heroes("A, B, C", "").grouped(layout);
        let intent = Intent { spacing: Some(spacing), ..arena.intent("Mialee", "Haste") };
        let aiming = Aiming { intent, named: arena.ids("party"), ..Aiming::default() };
        arena.play(&[], |engine| engine.prepare(AS_GM, aiming)).action.area.as_ref().map(|area| area.size.to_string())
    };
    assert_eq!(most(Spacing::Normal, "A + B"), None);
    assert_eq!(most(Spacing::Spread, "A + B"), Some("15 ft".into()));
    assert_eq!(most(Spacing::Spread, "A + B + C + Mialee"), None);
}

#[test]
fn a_summons_brings_more_from_a_lower_list_and_they_go_when_it_ends() {
    let mut arena = scene();
    let intent = Intent { choice: Some("wolves".into()), ..arena.intent("Mialee", "Summon Monster III") };
    let cast = arena.release(intent, "", &[2]);
    assert_eq!(arena.names(&arena.ids("wolves")), "Fiendish Wolf 1, Fiendish Wolf 2");
    arena.play(&[], |engine| engine.play(Move::EndSpell(cast.id), AS_GM));
    assert_eq!(arena.life("Fiendish Wolf 1"), Life::Dead);
    let too_strong = Intent { choice: Some("Vrock".into()), ..arena.intent("Mialee", "Summon Monster III") };
    assert!(arena.attempt(&[], |engine| engine.cast_at(too_strong, &[])).is_err());
}

#[test]
fn turning_destroys_the_weak_turns_the_rest_and_stops_at_its_limits() {
    let arena = scene().but("Mialee", "cha 14").monsters(1, "Skeleton").monsters(1, "Wight").monsters(1, "Wraith");
    let turn = |faces: &[u32]| {
        let mut arena = arena.clone();
        arena.cast("Mialee", "Turn Undead", "Orc, Skeleton, Wight, Wraith", faces);
        assert_eq!(arena.life("Skeleton"), Life::Dead);
        ["Orc", "Wight", "Wraith"].map(|name| arena.conditions(name))
    };
    // The wraith's 5 Hit Dice count as 7.
    assert_eq!(turn(&[8, 2, 1]), ["", "turned", "turned"]);
    assert_eq!(turn(&[7, 2, 1]), ["", "turned", ""]);
    assert_eq!(turn(&[8, 1, 1]), ["", "turned", ""]);
}

#[test]
fn negative_energy_heals_the_undead_and_death_leaves_a_wound_on_a_pass() {
    let mut arena = scene().but("Orc", "undead");
    arena.change("Orc", "-20", &[]);
    arena.cast("Mialee", "Inflict Light Wounds", "Orc", &[3]);
    assert_eq!(arena.hp("Orc"), 38);
    assert_eq!(damages(&scene().cast("Mialee", "Finger of Death", "Orc", &[1, 1, 1, 20])), [10]);
    assert_eq!(damages(&scene().cast("Mialee", "Disintegrate", "Orc", &[15, 20, 1, 1, 1, 1, 1])), [5]);
    let smite = |traits| damages(&scene().but("Orc", traits).cast("Mialee", "Holy Smite", "Orc", &[4, 4, 4, 1]))[0];
    assert_eq!([smite("evil"), smite("")], [12, 6]);
}
