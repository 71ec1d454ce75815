//! Damage, saves, defences and dying.

use super::*;

const BLAST: &str = "damage = '27 fire', save = 'dex', dc = 15, on_save = 'half', targets = 9";
const CLUB: &str = "attack = 'melee', reach = 5, to_hit = 0, damage = '10 bludgeoning'";

/// What a creature with these traits takes from a record.
fn taken(traits: &str, action: &str, faces: &[u32]) -> u32 {
    let mut arena = TestFight::new().heroes("Ted", "dc = 15").foes("Orc", &format!("hp = 100, traits = '{traits}'"));
    arena.cast("Ted", action, "Orc", faces);
    100 - arena.hp("Orc")
}

#[test]
fn the_save_halves_then_resistance_then_vulnerability() {
    assert_eq!(taken("resist fire, vulnerable fire", BLAST, &[14]), 26);
    assert_eq!(taken("resist fire", BLAST, &[15]), 6);
    assert_eq!(taken("vulnerable fire", BLAST, &[15]), 26);
    assert_eq!(taken("resist fire, resist all", BLAST, &[14]), 13);
    assert_eq!(taken("immune fire, vulnerable fire", BLAST, &[14]), 0);
}

#[test]
fn each_type_rounds_by_itself() {
    assert_eq!(taken("resist piercing, fire", "damage = '7 piercing + 5 fire', targets = 1", &[]), 5);
    assert_eq!(taken("", &BLAST.replace("27 fire", "7 cold + 5 fire"), &[20]), 5);
    assert_eq!(taken("resist fire", "damage = '7 fire + 2 cold + 5 fire', targets = 1", &[]), 8);
}

#[test]
fn evasion_works_only_on_dex_saves_for_half() {
    let results = |action: &str| [20, 1].map(|face| taken("evasion", action, &[face]));
    assert_eq!(results(BLAST), [0, 13]);
    assert_eq!(results(&BLAST.replace("dex", "con")), [13, 27]);
    assert_eq!(results(&BLAST.replace("half", "none")), [0, 27]);
}

#[test]
fn the_2024_rules_deny_evasion_to_the_incapacitated() {
    for (rules, damage) in EDITIONS.into_iter().zip([13, 27]) {
        let mut arena = TestFight::under(rules).heroes("Rogue", "hp = 50, traits = 'evasion'");
        arena.give_condition("Rogue", "stunned");
        assert_eq!(damages(&arena.cast("", BLAST, "Rogue", &[])), [damage]);
    }
}

#[test]
fn sacred_flame_does_nothing_on_a_pass() {
    assert_eq!([15, 14].map(|face| taken("", "Sacred Flame", &[8, face])), [0, 8]);
}

#[test]
fn damage_is_rolled_once_and_a_natural_save_is_nothing_special() {
    let mut arena = TestFight::new()
        .heroes("Ted", "dc = 15")
        .foes("Deft", "saves = { dex = 14 }")
        .foes("Slow", "saves = { dex = -6 }");
    assert_eq!(damages(&arena.cast("Ted", "Burning Hands", "Deft, Slow", &[6, 5, 4, 1, 20])), [7, 15]);
    assert_eq!(arena.life("Slow"), Life::Up, "without hit points nobody drops");
}

#[test]
fn magic_resistance_is_for_magic_alone() {
    assert_eq!(taken("magic resistance", "Fireball", &[1, 1, 1, 1, 1, 1, 1, 1, 2, 15]), 4);
    let mut arena = TestFight::new().heroes("Gnome", "traits = 'magic resistance'").monsters(1, "Red Dragon Wyrmling");
    let breath = arena.cast("Red Dragon Wyrmling", "Fire Breath", "Gnome", &[1, 1, 1, 1, 1, 1, 1, 2]);
    assert_eq!(damages(&breath), [7]);
}

#[test]
fn advantage_on_an_attack_does_not_reach_its_save() {
    let mut arena = TestFight::new().heroes("Alice", "hp = 30, ac = 15").monsters(1, "Wolf");
    let bite = Intent { situation: vec!["advantage".into()], ..arena.intent("Wolf", "Bite") };
    arena.release(bite, "Alice", &[2, 11, 1, 1, 10]);
    assert_eq!((arena.hp("Alice"), arena.conditions("Alice").as_str()), (26, "prone"));
}

#[test]
fn nonmagical_resistance_halves_only_plain_weapons() {
    let traits = "resist nonmagical bludgeoning";
    assert_eq!(taken(traits, CLUB, &[15]), 5);
    assert_eq!(taken(traits, &format!("{CLUB}, magical = true"), &[15]), 10);
    assert_eq!(taken(traits, "Ice Storm", &[8, 8, 1, 1, 1, 1, 2]), 20);
    let mut arena =
        TestFight::new().heroes("Ted", "traits = 'magic weapons'").foes("Orc", &format!("traits = '{traits}'"));
    assert_eq!(damages(&arena.attack("Ted", CLUB, "Orc", &[15])), [10]);
}

#[test]
fn the_right_metal_does_what_magic_would() {
    for (monster, weapon, damage) in [
        ("Werewolf", "Club", 0),
        ("Werewolf", "Silvered club", 10),
        ("Werewolf", "Adamantine club", 0),
        ("Gargoyle", "Silvered club", 5),
        ("Gargoyle", "Adamantine club", 10),
    ] {
        let mut arena = TestFight::new().heroes("Ted", "").monsters(1, monster);
        let cast = arena.attack("Ted", &format!("{CLUB}, name = '{weapon}'"), monster, &[19]);
        assert_eq!(damages(&cast), [damage], "{weapon} on {monster}");
    }
}

#[test]
fn the_helpless_fail_str_and_dex_saves_without_a_roll() {
    for condition in ["paralysed", "stunned", "petrified", "unconscious"] {
        let mut arena = TestFight::new().foes("Orc", "saves = { str = 30, dex = 30 }");
        arena.give_condition("Orc", condition);
        for (save, faces, verdict) in
            [("str", &[][..], Verdict::Failed), ("dex", &[], Verdict::Failed), ("con", &[15], Verdict::Passed)]
        {
            assert_eq!(verdicts(&arena.cast("", &BLAST.replace("dex", save), "Orc", faces)), [verdict], "{condition}");
        }
    }
}

#[test]
fn the_restrained_save_at_disadvantage_and_cannot_dodge() {
    let mut arena = TestFight::new().foes("Orc", "");
    arena.give_condition("Orc", "dodging");
    assert_eq!(verdicts(&arena.cast("", BLAST, "Orc", &[2, 20])), [Verdict::Passed]);
    arena.give_condition("Orc", "restrained");
    assert_eq!(verdicts(&arena.cast("", BLAST, "Orc", &[20, 2])), [Verdict::Failed]);
}

#[test]
fn cover_helps_dex_saves_but_not_against_sacred_flame() {
    for (action, faces, verdict) in [(BLAST, &[13][..], Verdict::Passed), ("Sacred Flame", &[1, 13], Verdict::Failed)] {
        let mut arena = TestFight::new().heroes("Ted", "dc = 15").foes("Orc", "");
        let intent = Intent { situation: vec!["half cover".into()], ..arena.intent("Ted", action) };
        assert_eq!(verdicts(&arena.release(intent, "Orc", faces)), [verdict]);
    }
}

#[test]
fn temporary_hit_points_do_not_add_up_and_go_first() {
    let mut arena = TestFight::new().heroes("Alice", "hp = 20");
    for (change, hp, temp) in
        [("temp 8", 20, 8), ("temp 5", 20, 8), ("temp 10", 20, 10), ("-13", 17, 0), ("+9", 20, 0), ("=4", 4, 0)]
    {
        arena.change("Alice", change, &[]);
        assert_eq!((arena.hp("Alice"), arena.get("Alice").health.temp), (hp, temp), "{change}");
    }
}

#[test]
fn massive_damage_kills_a_hero_outright() {
    for (damage, life) in [("18", Life::Dead), ("17", dying(0, 0)), ("6", dying(0, 0)), ("5", Life::Up)] {
        let mut arena = TestFight::new().heroes("Alice", "hp = 12");
        arena.change("Alice", "=6", &[]);
        arena.change("Alice", damage, &[]);
        assert_eq!(arena.life("Alice"), life, "{damage}");
    }
}

fn fallen() -> TestFight {
    let mut arena = TestFight::new().heroes("Alice", "hp = 40").foes("Orc", "hp = 9");
    arena.change("Alice", "45", &[]);
    arena
}

#[test]
fn damage_costs_the_dying_one_death_save_and_a_critical_hit_two() {
    let mut arena = fallen();
    arena.cast("", BLAST, "Alice", &[]);
    assert_eq!(arena.life("Alice"), dying(0, 1));
    let mut arena = fallen();
    arena.attack("Orc", CLUB, "Alice", &[2, 12]);
    assert_eq!(arena.life("Alice"), dying(0, 2));
    arena.change("Alice", "+3", &[]);
    assert_eq!((arena.hp("Alice"), arena.life("Alice"), arena.conditions("Alice").as_str()), (3, Life::Up, "prone"));
}

#[test]
fn death_saves_come_at_the_start_of_each_turn() {
    for (faces, life) in
        [(&[10, 9, 10, 10][..], Life::Stable), (&[9, 10, 1], Life::Dead), (&[1], dying(0, 2)), (&[9, 20], Life::Up)]
    {
        let mut arena = fallen().ordered("Orc, Alice");
        for face in faces {
            arena.next(&[*face]);
            arena.next(&[]);
        }
        assert_eq!((arena.life("Alice"), arena.hp("Alice")), (life, u32::from(life == Life::Up)), "{faces:?}");
    }
}

#[test]
fn an_aura_of_protection_covers_its_group_while_its_owner_is_conscious() {
    let arena = TestFight::new().heroes("Pal", "hp = 99, traits = 'aura of protection 3'").heroes("Near, Far", "");
    let mut arena = arena.foes("Orc", "").grouped("Pal + Near + Orc");
    assert_eq!(damages(&arena.cast("", BLAST, "Pal, Near, Far, Orc", &[12; 4])), [13, 13, 27, 27]);
    arena.change("Pal", "=1", &[]);
    assert_eq!(damages(&arena.cast("", BLAST, "Pal, Near", &[1, 12])), [27, 13], "a blast hits all at once");
    assert_eq!(damages(&arena.cast("", BLAST, "Near", &[12])), [27]);
}

#[test]
fn a_monster_casts_at_its_own_dc() {
    let mut arena = TestFight::new().heroes("Alice, Bob", "").monsters(1, "Mage");
    let cast = arena.cast("Mage", "Fireball", "Alice, Bob", &[1, 1, 1, 1, 1, 1, 1, 1, 13, 14]);
    assert_eq!((cast.values.dc, damages(&cast), cast.values.assumed.len()), (Some(14), vec![8, 4], 0));
    assert_eq!(arena.get("Mage").slots().unwrap(), [4, 3, 2, 3, 1]);
}

#[test]
fn a_critical_hit_doubles_the_dice_and_a_one_misses() {
    let mut arena = TestFight::new().heroes("Tank", "ac = 30").heroes("Barn", "ac = 1").monsters(1, "Goblin");
    assert_eq!(damages(&arena.attack("Goblin", "Scimitar", "Tank, Barn", &[20, 6, 5, 1])), [13, 0]);
}

#[test]
fn undead_fortitude_holds_unless_the_damage_is_radiant() {
    for (damage, faces, hp) in [("6 fire", &[8][..], 1), ("6 fire", &[7], 0), ("6 radiant", &[], 0)] {
        let mut arena = TestFight::new().monsters(1, "Zombie");
        arena.change("Zombie", "=5", &[]);
        arena.cast("", &format!("damage = '{damage}', targets = 1"), "Zombie", faces);
        assert_eq!(arena.hp("Zombie"), hp, "{damage}");
    }
}

#[test]
fn the_caster_chooses_a_damage_type_where_the_spell_allows() {
    let mut arena = TestFight::under(GameId::Dnd2024).heroes("Ted", "dc = 15");
    let mut damage = |action, kind: &str| {
        let intent = Intent { damage_type: kind.parse().ok(), slot: Some(3), ..arena.intent("Ted", action) };
        arena
            .attempt(&[], |engine| engine.aimed(intent))
            .ok()
            .map(|cast| cast.action.damage.as_ref().unwrap().to_string())
    };
    assert_eq!(damage("Chromatic Orb", "").unwrap(), "5d8 acid");
    assert_eq!(damage("Chromatic Orb", "Cold").unwrap(), "5d8 cold");
    assert_eq!([damage("Chromatic Orb", "radiant"), damage("Fireball", "cold")], [None, None]);
}
