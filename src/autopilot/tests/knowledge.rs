//! What it knows of a target, and what it has to guess.

use super::*;

#[test]
fn an_immunity_is_learnt_by_meeting_it() {
    let sheet = "hp = 9, actions = [{ name = 'Flame', attack = 'melee', reach = 5, to_hit = 99, damage = '9 fire' }, \
                 { name = 'Fist', attack = 'melee', reach = 5, to_hit = 99, damage = '2 bludgeoning' }]";
    let mut test =
        TestFight::new().heroes("Ann", "hp = 99, traits = 'immune fire'").foes("Imp", sheet).ordered("Imp, Ann");
    assert!(play(&mut test, 1)[0].contains("Flame"));
    play(&mut test, 1);
    assert!(play(&mut test, 1)[0].contains("Fist"));
}

/// A hero's first choice against two like foes, of whom the GM has changed one.
fn first_choice(sheet: &str, kind: &str, foe_stats: FoeStats, change: fn(&mut Combatant)) -> String {
    let test = TestFight::new().heroes("Ann", sheet);
    let ogre = game_of(GameId::Dnd5e).book().monsters().get("Ogre").unwrap().1.clone();
    let mut test = test.with(kind, 2, Side::Foes, ogre).ordered(&format!("Ann, {kind} 1, {kind} 2"));
    test.fight.scene.settings.foe_stats = foe_stats;
    change(test.edit(&format!("{kind} 2")));
    play(&mut test, 1).remove(0)
}

#[test]
fn a_hero_chooses_alike_whatever_the_foes_secret_numbers() {
    let striker = "hp = 30, actions = [{ name = 'Axe', attack = 'melee', reach = 5, to_hit = 3, damage = '1d8' }]";
    let caster = "hp = 30, dc = 12, level = 1, spells = ['Sacred Flame']";
    let changes: [fn(&mut Combatant); 3] = [
        |it| it.sheet_mut().ac = Some(1),
        |it| (it.sheet_mut().hp, it.health.hp) = (Some(1), 1),
        |it| it.sheet_mut().saves.extend([(Save::Dex, -20)]),
    ];
    for ((sheet, change), kind) in
        [striker, striker, caster].into_iter().zip(changes).cartesian_product(["Ogre", "Grindle"])
    {
        let differs = |stats| first_choice(sheet, kind, stats, change) != first_choice(sheet, kind, stats, |_| ());
        assert!(differs(FoeStats::Open) && !differs(FoeStats::Hidden), "{sheet} against {kind}");
    }
}

#[test]
fn a_die_is_spent_on_a_miss_by_the_ac_that_is_guessed() {
    let sheet = "hp = 30, actions = [{ name = 'Axe', attack = 'melee', reach = 5, to_hit = 0, damage = '9' }], \
                 features = [{ name = 'Knack', uses = '1 per long rest', offered = true, rules = '+10 to attacks' }]";
    let is_spent = |ac, foe_stats| {
        let mut test = TestFight::new().heroes("Ann", sheet).monsters(1, "Ogre").ordered("Ann, Ogre");
        (test.edit("Ogre").sheet_mut().ac, test.fight.scene.settings.foe_stats) = (Some(ac), foe_stats);
        let mut cast =
            test.attack("Ann", "name = 'Axe', attack = 'melee', reach = 5, to_hit = 0, damage = '9'", "Ogre", &[5]);
        let mut engine = Engine::new(test.fight.clone(), Dice::new(Seeded::new(1)));
        Autopilot::new(&mut engine, &mut Estimates::default(), Charge::Everyone).answer(&mut cast);
        test.fight = engine.into_fight();
        test.uses_left("Ann", "Knack") == 0
    };
    assert!(is_spent(11, FoeStats::Open) && !is_spent(30, FoeStats::Open));
    assert!(is_spent(11, FoeStats::Hidden) && is_spent(30, FoeStats::Hidden));
}

#[test]
fn a_hero_goes_by_the_book_and_by_how_hurt_a_foe_looks() {
    let test = TestFight::new().with("Ann", 1, Side::Party, hero(GameId::Dnd5e, "fighter 3"));
    let mut test = test.monsters(2, "Orc").ordered("Ann, Orc 1, Orc 2");
    test.edit("Orc 2").health.hp = 7;
    assert!(play(&mut test, 1)[0].ends_with("on Orc 2 (likeliest to drop)"));
}

#[test]
fn odds_are_worked_out_anew_inside_an_aura() {
    let caster = "hp = 50, dc = 13, level = 1, tactics = 'cunning', spells = ['Sacred Flame']";
    let twins =
        TestFight::new().heroes("Ann, Bob", DUMMY).heroes("Pal", &format!("{DUMMY}, traits = 'aura of protection 5'"));
    let mut test = twins.foes("Imp", caster).grouped("Ann + Pal").ordered("Imp, Ann, Bob, Pal");
    test.edit("Bob").sheet = test.get("Ann").sheet.clone();
    assert_eq!(play(&mut test, 1), ["Imp: Sacred Flame on Bob (most harm)"]);
}

#[test]
fn one_plain_weapon_that_fails_shows_that_all_would() {
    let test = TestFight::new().with("Ann", 1, Side::Party, hero(GameId::Dnd5e, "fighter 1"));
    let mut test = test.monsters(1, "Werewolf").grouped("Ann + Werewolf").ordered("Ann, Werewolf");
    test.edit("Werewolf").history.damage_met.push(crate::dice::DamageType::Slashing);
    assert_eq!(play(&mut test, 1), ["Ann: (no attack that would do harm)"]);
}

#[test]
fn a_known_backlash_tips_the_choice_to_a_shot() {
    let sheet = "hp = 50, actions = [{ name = 'Axe', attack = 'melee', reach = 5, to_hit = 9, damage = '8 force' }, \
                 { name = 'Bow', attack = 'ranged', range = 80, to_hit = 9, damage = '6 force' }]";
    for (kind, weapon) in [("Ogre", "Axe"), ("Fire Elemental", "Bow")] {
        let mut test = TestFight::new().heroes("Ann", sheet).monsters(1, kind).ordered(&format!("Ann, {kind}"));
        assert!(play(&mut test, 1)[0].contains(weapon), "{kind}");
    }
}

#[test]
fn a_charm_that_fails_on_the_immune_is_not_cast_again() {
    let mut bard = hero(GameId::Dnd5e, "Bard 15");
    bard.spells = vec!["Irresistible Dance".into()];
    let mut test = TestFight::new().with("Ann", 1, Side::Party, bard).monsters(1, "Planetar").ordered("Ann, Planetar");
    for is_cast in [true, false] {
        assert_eq!(play(&mut test, 1).concat().contains("Irresistible Dance"), is_cast);
        test.next(&[]);
    }
}
