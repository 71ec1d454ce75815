//! The tables, row by row.

use super::*;
use crate::games::adnd::classes::{Class, SAVES, save_number};

#[test]
fn thac0_by_class() {
    let at = |level| [Class::Warrior, Class::Priest, Class::Rogue, Class::Wizard].map(|class| class.thac0(level));
    assert_eq!([at(1), at(9), at(20)], [[20; 4], [12, 16, 16, 18], [1, 8, 11, 14]]);
}

#[test]
fn saves_by_class_and_level() {
    let tables = [
        (
            Class::Warrior,
            "0-0 16/18/17/20/19; 1-2 14/16/15/17/17; 3-4 13/15/14/16/16; 5-6 11/13/12/13/14; 7-8 10/12/11/12/13; \
             9-10 8/10/9/9/11; 11-12 7/9/8/8/10; 13-14 5/7/6/5/8; 15-16 4/6/5/4/7; 17-99 3/5/4/4/6",
        ),
        (
            Class::Priest,
            "1-3 10/14/13/16/15; 4-6 9/13/12/15/14; 7-9 7/11/10/13/12; 10-12 6/10/9/12/11; 13-15 5/9/8/11/10; \
             16-18 4/8/7/10/9; 19-99 2/6/5/8/7",
        ),
        (Class::Wizard, "1-5 14/11/13/15/12; 6-10 13/9/11/13/10; 11-15 11/7/9/11/8; 16-20 10/5/7/9/6; 21-99 8/3/5/7/4"),
        (
            Class::Rogue,
            "1-4 13/14/12/16/15; 5-8 12/12/11/15/13; 9-12 11/10/10/14/11; 13-16 10/8/9/13/9; 17-20 9/6/8/12/7; \
             21-99 8/4/7/11/5",
        ),
    ];
    for (class, table) in tables {
        for (from, to, row) in table.split("; ").map(|row| row.split([' ', '-']).collect_tuple().unwrap()) {
            for level in from.parse().unwrap()..=to.parse().unwrap() {
                assert_eq!(class.saves(level).iter().join("/"), *row, "{class} {level}");
            }
        }
    }
}

#[test]
fn monsters_save_as_warriors_and_the_mindless_at_half() {
    let row = |traits| {
        let arena = scene().enter("It", Side::Foes, "", traits);
        SAVES.map(|save| save_number(arena.get("It"), save).number)
    };
    assert_eq!(row("hd 8+2"), [10, 12, 11, 12, 13]);
    assert_eq!(row("hd 8, mindless"), [10, 15, 14, 16, 16]);
    assert_eq!(row("warrior 7, wizard 6"), [10, 9, 11, 12, 10]);
    assert_eq!(row("warrior 7, saves 2/3/4/5/6"), [2, 3, 4, 5, 6]);
}

#[test]
fn caster_level_is_its_own_number() {
    let level =
        |fields, traits| scene().game().caster_level(&scene().enter("It", Side::Foes, fields, traits).get("It").sheet);
    assert_eq!(
        [level("", "bard 9"), level("level = 20", "caster level 12"), level("", "warrior 9")],
        [Some(8), Some(12), None]
    );
}

#[test]
fn scaling_reaches_the_cast_and_its_count() {
    for (fields, ninth, eighteenth) in [
        ("damage = '1d4 per level (max 10d4)'", "9d4", "10d4"),
        ("damage = '100 + 1d6 per level'", "100+9d6", "100+18d6"),
        ("damage = '1d6 + 1 per level'", "1d6+9", "1d6+18"),
        ("damage = '1d6 + 1d6 per 3 levels'", "4d6", "7d6"),
        ("damage = '1d6 + 1d6 per level after 10th'", "1d6", "9d6"),
        ("area = { shape = 'sphere', size = '10 ft per level' }", "90 ft sphere; ×18", "180 ft sphere; ×36"),
        ("area = { shape = 'cube', size = '10 ft per level' }", "90 ft cube; ×18", "180 ft cube; ×36"),
        ("area = { shape = 'cube', size = 'one 10-ft cube per level' }", "×18", "×36"),
        ("area = { shape = 'cube', size = '100 cu ft + 10 per level' }", "190 cubic feet", "280 cubic feet"),
        ("area = { shape = 'wall', size = '1d6 + 10 ft per level' }", "wall; ×4", "wall; ×7"),
        ("darts = 'seven + 1 per level'", "16 darts", "25 darts"),
    ] {
        for (level, wanted) in [(9, ninth), (18, eighteenth)] {
            let listing = scene().listing(fields, level);
            assert!(listing.contains(wanted), "{listing}");
        }
    }
    assert_eq!(
        [1, 2, 3, 4].map(|level| scene().listing("damage = '5 + 10 per two levels'", level)),
        ["5", "15", "15", "25"]
    );
}

#[test]
fn the_table_at_caster_level_ten() {
    let rows = "
        Burning Hands | level 1; 5 ft cone; ×1; area effect; save vs. spell for half; 1d3+20 fire
        Magic Missile | level 1; at 480 ft; ×5; 5 darts; missiles swerve and never miss; 1d4+1 each
        Sleep | level 1; at 90 ft; ×99; 50 rounds; line of sight; a pool of 2d4; asleep
        Stinking Cloud | level 2; at 90 ft; 20 ft cube; ×4; 10 rounds; area effect; save vs. paralyzation, poison or death; nauseated
        Fireball | level 3; at 330 ft; 20 ft sphere; ×4; area effect; save vs. spell for half; 10d6 fire
        Lightning Bolt | level 3; at 420 ft; 80 ft line; ×3; area effect; save vs. spell for half; 10d6 electricity
        Lightning Bolt (forked) | level 3; at 420 ft; 40 ft line; ×2; area effect; save vs. spell for half; 10d6 electricity
        Fear | level 4; 60 ft cone; ×6; 10 rounds; area effect; save vs. spell; fleeing
        Ice Storm | level 4; at 300 ft; 20 ft circle; ×4; area effect; 3d10
        Ice Storm (sleet) | level 4; at 300 ft; 40 ft circle; ×8; 10 rounds; area effect; blinded, half speed
        Wall of Fire | level 4; at 180 ft; 200 ft wall; ×7; 10 rounds; area effect; 2d6+10 fire
        Wall of Fire (ring) | level 4; at 180 ft; 35 ft circle; ×7; 10 rounds; area effect; 2d6+10 fire
        Cloudkill | level 5; at 30 ft; 20 ft cube; ×8; 10 rounds; area effect; save vs. paralyzation, poison or death to avoid it; 1d10 poison
        Cone of Cold | level 5; 50 ft cone; ×5; area effect; save vs. spell for half; 10d4+10 cold
        Flame Strike | level 5; at 180 ft; 5 ft cylinder; ×1; area effect; save vs. spell for half; 6d8 fire
        Chain Lightning | level 6; at 270 ft; ×10; line of sight; save vs. spell for half; 10d6 electricity
        Delayed Blast Fireball | level 7; at 600 ft; 20 ft sphere; ×4; area effect; save vs. spell for half; 10d6+10 fire
        Ray of Enfeeblement | level 2; 180 ft ray; ×6; 10 rounds; a ray hits everyone on its way; save vs. spell; enfeebled
        Shocking Grasp | level 1; at 5 ft; ×1; touch attack; 1d8+10 electricity
        Acid Arrow | level 2; at 540 ft; ×1; physical attack; 2d4 acid";
    for (name, row) in rows.lines().filter_map(|line| line.trim().split_once(" | ")) {
        assert_eq!(scene().listing(name, 10), row, "{name}");
    }
    for (name, cap) in [
        ("Burning Hands", "1d3+20"),
        ("Magic Missile", "5 darts"),
        ("Fireball", "10d6"),
        ("Chain Lightning", "12d6"),
        ("Delayed Blast Fireball", "10d6+10"),
        ("Cone of Cold", "30d4+30"),
    ] {
        assert!(scene().listing(name, 30).contains(cap), "{name}");
    }
}

#[test]
fn cloudkill_goes_by_hit_dice() {
    for (hd, faces, life, hp) in [
        ("hd 4", &[7][..], Life::Dead, 0),
        ("hd 4+1", &[7, 16], Life::Dead, 0),
        ("hd 5+1", &[7, 14], Life::Dead, 0),
        ("hd 5+1", &[7, 15], Life::Up, 30),
        ("hd 6", &[7, 10], Life::Dead, 0),
        ("hd 6", &[7, 11], Life::Up, 30),
        ("hd 6+1", &[7], Life::Up, 23),
    ] {
        let mut arena = scene().enter("It", Side::Foes, "hp = 30", hd);
        arena.cast("Otto", "Cloudkill", "It", faces);
        assert_eq!((arena.life("It"), arena.hp("It")), (life, hp), "{hd}");
    }
}

#[test]
fn sleep_passes_over_the_undead_and_the_strong() {
    let foes = [("Bugbear", "hd 4+3"), ("Ogre", "hd 4+1"), ("Ghoul", "hd 2, undead"), ("Orc", "hd 1")];
    let mut arena = foes.iter().fold(scene(), |arena, (name, hd)| arena.enter(name, Side::Foes, "", hd));
    arena.cast("Otto", "Sleep", "Bugbear, Ogre, Ghoul, Orc", &[4, 4]);
    assert_eq!(foes.map(|(name, _)| arena.conditions(name)), ["", "asleep", "", "asleep"]);
}

#[test]
fn chain_lightning_loses_a_die_with_each_jump_and_may_come_home() {
    let mut arena = scene().but("Otto", "caster level 2");
    let cast = arena.try_cast("Otto", "Chain Lightning", "Knight, Otto", "", &[1, 6, 6, 1, 5]).unwrap();
    assert_eq!((damages(&cast), arena.hp("Otto")), (vec![12, 5], 15));
}

#[test]
fn a_spell_and_a_monster_go_by_their_other_names() {
    let book = scene().game().book();
    for (typed, name) in [
        ("melf's acid arrow", "Acid Arrow"),
        ("Bigby’s Crushing Hand", "Crushing Hand"),
        ("power word, kill", "Power Word Kill"),
        ("silence, 15' radius", "Silence 15-ft Radius"),
        ("colour spray", "Color Spray"),
    ] {
        assert_eq!(book.spells().get(typed).map(|it| it.0), Some(name));
    }
    assert_eq!(book.spells().matching("otiluke").collect_vec(), ["Freezing Sphere"]);
    assert_eq!(book.monsters().get("carrion crawlers").map(|it| it.0), Some("Carcass Creeper"));

    let names: toml::Table = GameId::Adnd.other_names().unwrap().parse();
    let found = |kind: &str, other: &str| match kind {
        "spells" => book.spells().get(other).map(|it| it.0),
        _ => book.monsters().get(other).map(|it| it.0),
    };
    for (kind, table) in &names {
        for (name, others) in table.as_table().unwrap() {
            for other in others.as_array().unwrap() {
                assert_eq!(found(kind, other.as_str().unwrap()), Some(name.as_str()));
            }
        }
    }
}
