//! Attacks, saves, magic resistance and initiative.

use super::*;
use crate::model::Save;

const SWORD: &str = "attack = 'melee', reach = 5, damage = '3'";

fn single(thac0: i32, ac: i32, face: u32) -> Cast {
    let mut arena = scene().but("Otto", &format!("thac0 {thac0}"));
    arena.edit("Knight").sheet_mut().ac = Some(ac);
    arena.attack("Otto", SWORD, "Knight", &[face])
}

#[test]
fn an_attack_needs_thac0_less_ac() {
    for (thac0, ac, needed) in [(14, 6, 8), (14, -2, 16), (16, 0, 16), (20, -10, 20), (1, 10, 2)] {
        let both = [needed - 1, needed].map(|face| verdicts(&single(thac0, ac, face))[0]);
        assert_eq!(both, [Verdict::Missed, Verdict::Hit], "THAC0 {thac0}, AC {ac}");
    }
    assert_eq!(workings(&single(14, 6, 7)), ["7+0 = 7 vs AC 6 with THAC0 14 (as given) needs 8"]);
    assert_eq!(public(&single(14, 6, 7)), "7+0 = 7 with THAC0 14 (as given)");
}

#[test]
fn a_touch_ignores_armour_and_a_physical_attack_does_not() {
    let working = |traits, action, situation| {
        workings(&scene().but("Knight", traits).try_cast("Otto", action, "Knight", situation, &[1]).unwrap()).remove(0)
    };
    assert_eq!(working("", "Shocking Grasp", ""), "1+0 = 1 vs touch AC 10 with THAC0 18 (wizard 9) needs 8");
    assert_eq!(working("", "Shocking Grasp", "avoiding"), "1+0 = 1 vs touch AC 7 with THAC0 18 (wizard 9) needs 11");
    assert!(working("protection 2", "Shocking Grasp", "").contains("touch AC 8"));
    assert!(working("", "Acid Arrow", "").ends_with("vs AC 0 with THAC0 12 (as warrior 9) needs 12"));
    assert_eq!(damages(&scene().try_cast("Otto", "Shocking Grasp", "Knight", "held", &[1]).unwrap()), [10]);
}

#[test]
fn a_save_needs_the_targets_own_number() {
    let result = |bonus, situation, face| {
        let mut arena = scene();
        arena.edit("Knight").sheet_mut().saves.extend([(Save::Spell, bonus)]);
        arena.try_cast("Otto", "Flame Strike", "Knight", situation, &[1, 1, 1, 1, 1, 2, face]).unwrap()
    };
    assert_eq!(workings(&result(0, "", 13)), ["13+0 = 13 needs 13 (warrior 7) → 7 fire ÷ 2 (saved) = 3"]);
    let rolls = [(0, "", 12), (30, "", 1), (-8, "", 20), (0, "wand", 12), (0, "penalty 2", 14)];
    assert_eq!(rolls.map(|(bonus, situation, face)| damages(&result(bonus, situation, face))[0]), [7, 7, 7, 3, 7]);
}

#[test]
fn a_wand_comes_before_polymorph_and_after_poison() {
    let needs = |save: &str| {
        let action = format!("name = 'Zap', level = 1, targets = 1, save = '{save}'");
        workings(&scene().try_cast("Otto", &action, "Knight", "wand", &[5]).unwrap()).remove(0)
    };
    assert_eq!(
        [needs("petrification"), needs("death")],
        ["5+0 = 5 needs 12 (warrior 7)", "5+0 = 5 needs 10 (warrior 7)"]
    );
}

#[test]
fn magic_resistance_comes_first_and_shields_only_its_owner() {
    let arena = scene().but("Knight", "magic resistance 30%").foes("Squire", "");
    let ray = |situation, faces: &[u32]| {
        verdicts(&arena.clone().try_cast("Otto", "Ray of Enfeeblement", "Knight, Squire", situation, faces).unwrap())
    };
    assert_eq!(ray("", &[30, 2]), [Verdict::Unaffected, Verdict::Failed]);
    assert_eq!(ray("", &[31, 13, 2]), [Verdict::Passed, Verdict::Failed]);
    assert_eq!(ray("lowered mr", &[2, 2]), [Verdict::Failed; 2]);
    assert_eq!(damages(&arena.but("Otto", "magic weapons").attack("Otto", SWORD, "Knight", &[20])), [3]);
}

#[test]
fn first_edition_resistance_depends_on_the_caster() {
    for (level, shown) in [(10, "MR 100%"), (12, "MR 90%"), (1, "MR 100%")] {
        let mut arena = scene().but("Knight", "mr 95").but("Otto", &format!("caster level {level}"));
        let cast = arena.try_cast("Otto", "Fear", "Knight", "first edition mr", &[1]).unwrap();
        assert!(workings(&cast)[0].contains(shown), "{level}");
    }
}

#[test]
fn missiles_pick_from_a_melee_and_a_ray_takes_it_whole() {
    let mut arena = scene().heroes("Ann, Bob", "").foes("Orc", "").grouped("Ann + Knight; Bob + Orc");
    let foes = arena.ids("Knight, Orc");
    let legal = ["Magic Missile", "Ray of Enfeeblement"].map(|action| {
        let cast = arena.aim(arena.intent("Otto", action), &[]);
        arena.target_choices(&cast, Viewer::Gm).crowd.aim_at(&foes).is_ok()
    });
    assert_eq!(legal, [true, false]);
}

#[test]
fn the_lowest_goes_first_ties_act_together_and_each_round_is_rolled() {
    let mut arena = scene().foes("Orc", "init = 2");
    arena.play(&[5, 2, 3], Engine::start_initiative);
    assert_eq!(arena.turn(), (1, "Knight".into()));
    arena.next(&[]);
    assert_eq!(arena.turn(), (1, "Otto, Orc".into()));
    arena.next(&[1, 9, 9]);
    assert_eq!(arena.turn(), (2, "Otto".into()));
}

#[test]
fn a_dead_casters_spell_still_runs_out() {
    let mut arena = scene().but("Knight", "caster level 2").ordered("Otto, Knight");
    arena.cast("Knight", "Fear", "Otto", &[1]);
    arena.change("Knight", "-99", &[]);
    arena.next(&[1]);
    assert_eq!(arena.conditions("Otto"), "fleeing");
    arena.next(&[1]);
    assert_eq!(arena.conditions("Otto"), "");
}

#[test]
fn a_dc_is_refused() {
    let mut arena = scene();
    let intent = Intent { dc: Some(15), ..arena.intent("Otto", "Fireball") };
    refused(arena.attempt(&[], |engine| engine.aimed(intent)), "no DC");
}

#[test]
fn the_odds_are_those_of_the_dice() {
    let mut arena = scene().but("Knight", "mr 30, hd 5");
    arena.change("Knight", "=16", &[]);
    near(arena.odds("Otto", "Fireball", "Knight", "").fails, 0.7 * 0.6);
    near(arena.odds("Otto", "Shocking Grasp", "Knight", "avoiding").fails, 0.7 * 0.5);
    near(arena.odds("Otto", "Cloudkill", "Knight", "").drops.unwrap(), 0.7 * 0.65);
}
