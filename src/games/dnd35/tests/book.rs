//! The table of spells, row by row, and what is special about each.

use super::*;

#[test]
fn named_ranges() {
    let at = |name, level| scene().game().range(name).unwrap().at_level(level).unwrap().to_string();
    assert_eq!([at("close", 5), at("Medium", 5), at("long range", 5)], ["35 ft", "150 ft", "600 ft"]);
    assert_eq!(scene().game().range("far"), None);
}

#[test]
fn the_table_at_caster_level_nine() {
    let rows = "
        Burning Hands | level 1; 15 ft cone; ×2; Ref DC 13 for half; 5d4 fire
        Color Spray | level 1; 15 ft cone; ×2; Will DC 13; creatures only; stunned
        Magic Missile | level 1; at 190 ft; ×5; 5 darts; within 15 ft; creatures only; 1d4+1 force each
        Sleep | level 1; at 190 ft; 10 ft burst; ×2; 90 rounds; Will DC 13; living only; a pool of 4; unconscious
        Bless | level 1; 50 ft burst; ×10; 90 rounds; blessed
        Entangle | level 1; at 760 ft; 40 ft spread; ×8; 90 rounds; Ref DC 13; no SR; entangled
        Glitterdust | level 2; at 190 ft; 10 ft spread; ×2; 9 rounds; Will DC 13; no SR; blinded, outlined
        Web | level 2; at 190 ft; 20 ft spread; ×4; 900 rounds; Ref DC 13; no SR; stuck, entangled
        Sound Burst | level 2; at 45 ft; 10 ft spread; ×2; 1 rounds; Fort DC 13; 1d8 sonic; stunned
        Silence | level 2; at 760 ft; 20 ft emanation; ×4; 90 rounds; no SR
        Silence (on a creature) | level 2; at 760 ft; ×1; 90 rounds; Will DC 13; silenced
        Fireball | level 3; at 760 ft; 20 ft spread; ×4; Ref DC 13 for half; 9d6 fire
        Lightning Bolt | level 3; 120 ft line; ×4; Ref DC 13 for half; 9d6 electricity
        Stinking Cloud | level 3; at 190 ft; 20 ft spread; ×4; 9 rounds; Fort DC 13; no SR; living only; nauseated
        Haste | level 3; at 45 ft; ×9; 9 rounds; Fort DC 13, if unwilling; within 30 ft; creatures only; hasted
        Slow | level 3; at 45 ft; ×9; 9 rounds; Will DC 13; within 30 ft; creatures only; slowed
        Confusion | level 4; at 190 ft; 15 ft burst; ×3; 9 rounds; Will DC 13; creatures only; confused
        Fear | level 4; 30 ft cone; ×3; 9 rounds; Will DC 13; living only; panicked
        Shout | level 4; 30 ft cone; ×3; Fort DC 13 for half; 5d6 sonic; deafened
        Ice Storm | level 4; at 760 ft; 20 ft cylinder; ×4; 3d6 bludgeoning + 2d6 cold
        Wall of Fire | level 4; at 190 ft; 180 ft wall; ×6; 9 rounds; 2d6+9 fire
        Wall of Fire (ring) | level 4; at 190 ft; 20 ft circle; ×4; 9 rounds; 2d6+9 fire
        Cone of Cold | level 5; 60 ft cone; ×6; Ref DC 13 for half; 9d6 cold
        Flame Strike | level 5; at 190 ft; 10 ft cylinder; ×2; Ref DC 13 for half; 9d6 fire
        Wall of Force | level 5; at 45 ft; 90 ft wall; ×3; 9 rounds; no SR
        Animal Growth | level 5; at 190 ft; ×4; 90 rounds; Fort DC 13, if unwilling; within 30 ft; animals only; animal growth
        Mass Cure Light Wounds | level 5; at 45 ft; ×9; Will DC 13 for half, if undead; within 30 ft; creatures only; heals 1d8+9
        Antimagic Field | level 6; 10 ft emanation; ×2; 900 rounds; no SR
        Blade Barrier | level 6; at 190 ft; 180 ft wall; ×6; 90 rounds; Ref DC 13 for half; 9d6 force
        Chain Lightning | level 6; at 760 ft; 30 ft sphere; ×6; Ref DC 13 for half; half to all but the first named; 9d6 electricity
        Delayed Blast Fireball | level 7; at 760 ft; 20 ft spread; ×4; Ref DC 13 for half; 9d6 fire
        Fire Storm | level 8; at 190 ft; eighteen 10-ft cubes cube; ×36; Ref DC 13 for half; 9d6 fire
        Horrid Wilting | level 8; at 760 ft; ×99; Fort DC 13 for half; within 60 ft; living only; 9d6
        Animal Shapes | level 8; at 45 ft; ×9; 5400 rounds; within 30 ft; willing only; creatures only; animal form
        Sunburst | level 8; at 760 ft; 80 ft burst; ×16; Ref DC 13 for half; 6d6; blinded
        Ray of Enfeeblement | level 1; at 45 ft; ×1; 90 rounds; ranged touch; enfeebled
        Shocking Grasp | level 1; at 5 ft; ×1; melee touch; 5d6 electricity
        Acid Arrow | level 2; at 760 ft; ×1; ranged touch; no SR; 2d4 acid
        Summon Monster | level 1; at 45 ft; 9 rounds; no SR";
    for (name, row) in rows.lines().filter_map(|line| line.trim().split_once(" | ")) {
        assert_eq!(scene().listing(name, 9), row, "{name}");
    }
}

#[test]
fn the_caps() {
    let caps = [
        ("Fireball", "10d6"),
        ("Lightning Bolt", "10d6"),
        ("Magic Missile", "5 darts"),
        ("Wall of Fire", "2d6+20"),
        ("Cone of Cold", "15d6"),
        ("Flame Strike", "15d6"),
        ("Blade Barrier", "15d6"),
        ("Mass Cure Light Wounds", "1d8+25"),
        ("Chain Lightning", "20d6"),
        ("Delayed Blast Fireball", "20d6"),
        ("Fire Storm", "20d6"),
        ("Horrid Wilting", "20d6"),
    ];
    for (name, cap) in caps {
        assert!(scene().listing(name, 30).contains(cap), "{name}");
    }
}

#[test]
fn colour_spray_is_worse_for_the_weak() {
    for (hd, faces, left) in [
        ("hd 5", &[1][..], "stunned 1"),
        ("hd 4", &[1, 3], "blinded 3, stunned 4"),
        ("hd 2", &[1, 2, 2, 3], "unconscious 4, blinded 7, stunned 8"),
    ] {
        let mut arena = scene().but("Orc", hd);
        arena.cast("Mialee", "Color Spray", "Orc", faces);
        assert_eq!(timed(&arena, "Orc"), left);
    }
}

#[test]
fn a_tables_own_spell_has_its_own_stages_or_else_those_of_colour_spray() {
    for (tags, faces, left) in [
        ("'worse by hit dice'", &[1, 3][..], "blinded 3, stunned 4"),
        (
            "'stage if hd at most 3 then prone for 9', 'stage if hd at most 4 then dazed for 1d6'",
            &[1, 5],
            "dazed 5, stunned 6",
        ),
    ] {
        let mut arena = scene().but("Orc", "hd 4");
        let spell = format!(
            "name = 'Glare', level = 1, range = 30, targets = 1, save = 'will', conditions = ['stunned'], tags = [{tags}]"
        );
        arena.cast("Mialee", &spell, "Orc", faces);
        assert_eq!(timed(&arena, "Orc"), left);
    }
}

#[test]
fn sleep_takes_the_fewest_hit_dice_first_and_spends_none_on_the_undead() {
    let foes = [("Gnoll", "hd 3"), ("Rat", "hd 1"), ("Bones", "hd 1, undead")];
    let mut arena =
        foes.iter().fold(scene().but("Orc", "hd 3"), |arena, (name, hd)| arena.enter(name, Side::Foes, "hp = 9", hd));
    let cast = arena.cast("Mialee", "Sleep", "Orc, Gnoll, Rat, Bones", &[1, 1]);
    assert_eq!(verdicts(&cast), [Verdict::Failed, Verdict::Unaffected, Verdict::Failed, Verdict::Unaffected]);
}

#[test]
fn a_partial_save_leaves_a_lesser_effect() {
    for (action, faces, left) in [
        ("Fear", &[1][..], "panicked 7"),
        ("Fear", &[20], "shaken 1"),
        ("Web", &[20], "entangled 700"),
        ("Entangle", &[20], "half speed 70"),
        ("Glitterdust", &[20], "outlined 7"),
        ("Shout", &[1, 1, 1, 1, 1, 1, 4, 5], "deafened 9"),
        ("Shout", &[1, 1, 1, 1, 1, 20], ""),
    ] {
        let mut arena = scene();
        arena.cast("Mialee", action, "Orc", faces);
        assert_eq!(timed(&arena, "Orc"), left, "{action}");
    }
    assert_eq!(damages(&scene().cast("Mialee", "Sound Burst", "Orc", &[7, 20])), [7]);
}

#[test]
fn damage_that_depends_on_the_target() {
    let sevens = |more: &[u32]| [&[2; 7], more].concat();
    for (traits, action, faces, damage) in [
        ("immune fire", "Flame Strike", sevens(&[1]), 7),
        ("undead", "Wall of Fire", vec![1, 2], 20),
        ("undead", "Sunburst", [vec![1; 7], sevens(&[])].concat(), 14),
        ("plant", "Horrid Wilting", [sevens(&[1]), vec![8; 7]].concat(), 56),
        ("undead", "Horrid Wilting", sevens(&[]), 0),
        ("", "Blade Barrier", sevens(&[20]), 0),
    ] {
        assert_eq!(damages(&scene().but("Orc", traits).cast("Mialee", action, "Orc", &faces)), [damage], "{action}");
    }
}

#[test]
fn crossing_a_blade_barrier_allows_only_half() {
    let mut arena = scene().foes("Gnoll", "hp = 30");
    arena.cast("Mialee", "Blade Barrier", "Orc", &[2, 2, 2, 2, 2, 2, 2, 20]);
    arena.join("Gnoll", "Orc", &[2, 2, 2, 2, 2, 2, 2, 20]);
    assert_eq!(arena.hp("Gnoll"), 23);
}

#[test]
fn one_roll_heals_the_living_and_harms_the_undead() {
    let mut arena = scene().but("Orc", "undead");
    arena.change("Mialee", "-15", &[]);
    arena.cast("Mialee", "Mass Cure Light Wounds", "Mialee, Orc", &[3, 20]);
    assert_eq!((arena.hp("Mialee"), arena.hp("Orc")), (15, 45));
}

#[test]
fn the_first_named_takes_the_whole_of_chain_lightning() {
    let mut arena = scene().foes("Gnoll", "hp = 50");
    arena.try_cast("Mialee", "Chain Lightning", "Gnoll, Orc", "", &[4, 4, 4, 4, 4, 4, 4, 1, 20]).unwrap();
    assert_eq!((arena.hp("Gnoll"), arena.hp("Orc")), (22, 43));
}

#[test]
fn acid_burns_on_for_a_round_per_three_levels() {
    let mut arena = scene().ordered("Mialee, Orc");
    arena.cast("Mialee", "Acid Arrow", "Orc", &[10, 1, 1]);
    for faces in [&[][..], &[2, 2], &[], &[3, 3], &[], &[]] {
        arena.next(faces);
    }
    assert_eq!((arena.hp("Orc"), arena.conditions("Orc")), (38, String::new()));
}

#[test]
fn a_summoning_lasts_a_round_per_level_wherever_its_creature_goes() {
    let mut arena = scene().ordered("Mialee, Orc");
    arena.cast("Mialee", "Summon Monster", "", &[]);
    (0..13).for_each(|_| arena.next(&[]));
    assert_eq!(arena.fight.scene.zones.len(), 1);
    arena.next(&[]);
    assert!(arena.told(|what| *what == EventKind::Ended("Summon Monster".into())));
}

fn timed(arena: &TestFight, name: &str) -> String {
    arena
        .get(name)
        .conditions
        .iter()
        .map(|active| format!("{} {}", active.condition, active.timer.unwrap().turns))
        .join(", ")
}
