mod compelled;
mod games;
mod heroes;
mod mirror;
mod obstacles;
mod walking;

use super::*;
use crate::{
    app::{HeroOptions, Stats},
    dice::Seeded,
    engine::test_fight::*,
    forecast::Simulation,
};

const DUMMY: &str = "hp = 500, ac = 1";

pub fn hero(game: GameId, class: &str) -> Sheet {
    let (mut sheet, hero) = (Sheet::default(), HeroOptions { class: Some(class.into()), ..HeroOptions::default() });
    Stats { hero, ..Stats::default() }.apply(&mut sheet, game_of(game)).unwrap();
    sheet
}

pub fn party(game: GameId, level: u8) -> TestFight {
    let join = |fight: TestFight, class| fight.with(class, 1, Side::Party, hero(game, &format!("{class} {level}")));
    ["Fighter", "Rogue", "Cleric", "Wizard"].into_iter().fold(TestFight::under(game), join)
}

/// The map has pillars, which give cover and block some shots.
pub fn with_and_without_a_map(mut test: TestFight) -> [Fight; 2] {
    let without = test.fight.clone();
    let rows = ["...#......#.....", "................", ".......#........"].map(|row| format!("{row}\n")).concat();
    let map = crate::grid::Map::from_text(&(rows + &"................\n".repeat(6))).unwrap();
    test.play(&[], |engine| engine.attach(1, map.into()));
    [without, test.fight]
}

/// Plays the present turn, and tells each choice as `who: what on whom (why)`.
fn play(test: &mut TestFight, seed: u64) -> Vec<String> {
    let (mut engine, estimates) =
        (Engine::new(test.fight.clone(), Dice::new(Seeded::new(seed))), &mut Estimates::default());
    let mut pilot = Autopilot::new(&mut engine, estimates, Charge::Everyone);
    pilot.play_turn();
    assert_eq!(pilot.refusals, []);
    let told = pilot.steps.iter().filter_map(|step| {
        let ((who, why), results) =
            (step.choice?, step.cast.iter().flat_map(|cast| &cast.resolution().unwrap().results));
        let what =
            step.cast.iter().flat_map(|cast| results.clone().map(|it| &it.action(cast).name)).dedup().join(" + ");
        let whom = results.map(|it| &it.target.name).dedup().join(", ");
        Some(format!("{}: {what} on {whom} ({why})", test.names(&[who])).replace(":  on  ", ": "))
    });
    let told = told.collect();
    test.fight = engine.into_fight();
    told
}

fn with_tactics(mut test: TestFight, who: &str, tactics: &str) -> TestFight {
    test.edit(who).sheet_mut().tactics = Some(tactics.parse().unwrap());
    test
}

#[test]
fn a_band_spreads_over_the_least_engaged_and_then_stays() {
    let mut test = TestFight::new().heroes("Ann, Bob", DUMMY).monsters(4, "Zombie");
    test.fight.scene.order.turns = vec![Turn { members: test.ids("zombies"), ..Turn::default() }];
    test.fight.scene.order.start_round(1);
    assert!(play(&mut test, 1).iter().all(|told| told.ends_with("(least engaged)")));
    assert!(test.fight.groups(Viewer::Gm).values().all(|members| members.len() == 3));
    let groups = test.groups();
    while !test.fight.is_turn_of(test.id("Zombie 1")) {
        play(&mut test, 1);
    }
    assert!(play(&mut test, 2).iter().all(|told| told.ends_with("(already fighting)")));
    assert_eq!(test.groups(), groups);
}

#[test]
fn tactics_decide_whom() {
    let scene = || {
        let mut test = TestFight::new()
            .heroes("Ann, Bob, Cy, Dee", DUMMY)
            .monsters(1, "Scout")
            .ordered("Scout, Ann, Bob, Cy, Dee");
        test.edit("Bob").health.hp = 1;
        test.edit("Scout").history.last_hurt_by = Some(test.id("Cy"));
        test.edit("Dee").standing = Standing { rank: Rank::Middle, decreed: true, ..Standing::default() };
        test
    };
    for (tactics, expected) in [
        ("brute", "on Cy (last to hurt it)"),
        ("cunning", "on Bob (likeliest to drop)"),
        ("hates Ann", "on Ann (hatred)"),
        ("skirmisher", "Longbow on Dee (behind the front)"),
    ] {
        let told = play(&mut with_tactics(scene(), "Scout", tactics), 1);
        assert!(told[0].ends_with(expected), "{tactics}: {told:?}");
    }
}

#[test]
fn only_the_ruthless_strike_the_dying() {
    for (tactics, expected) in [("soldier", "on Bob"), ("ruthless", "on Ann")] {
        let test =
            TestFight::new().heroes("Ann, Bob", DUMMY).monsters(1, "Orc").grouped("Ann + Orc").ordered("Orc, Ann, Bob");
        let mut test = with_tactics(test, "Orc", tactics);
        test.change("Ann", "-500", &[]);
        assert!(play(&mut test, 1)[0].contains(expected), "{tactics}");
    }
}

#[test]
fn the_dying_are_left_alone_while_someone_fights_on_inside_a_monster() {
    let test = TestFight::new().heroes("Ann, Bob", DUMMY).monsters(1, "Orc").monsters(1, "Gelatinous Cube");
    let mut test = test.ordered("Orc, Ann, Bob, Gelatinous Cube");
    let inside = ActiveCondition::new("engulfed".parse().unwrap(), Cause::Direct);
    let inside = ActiveCondition { grip: Some(test.id("Gelatinous Cube")), ..inside };
    test.edit("Bob").conditions.push(inside);
    test.change("Ann", "-500", &[]);
    assert!(play(&mut test, 1).iter().all(|told| !told.contains("on Ann")));
}

#[test]
fn a_leader_with_nobody_to_lead_attacks() {
    let test = TestFight::new().heroes("Ann, Bob", DUMMY).monsters(1, "Knight").grouped("Ann + Knight");
    let mut test = with_tactics(test.ordered("Knight, Ann, Bob"), "Knight", "cunning");
    test.edit("Bob").health.hp = 2;
    assert!(play(&mut test, 1)[0].contains(" on "));
}

#[test]
fn blows_that_only_seize_go_on_to_the_next_enemy() {
    let mut test = TestFight::new().heroes("Ann, Bob, Cy", DUMMY).monsters(1, "Roper").ordered("Roper, Ann, Bob, Cy");
    let told = play(&mut test, 1);
    assert!(test.fight.grapples().count() > 1, "{told:?}");
}

#[test]
fn a_breath_takes_the_best_aim_and_waits_for_its_recharge() {
    let mut test = TestFight::new()
        .heroes("Ann, Bob, Cy", DUMMY)
        .monsters(1, "Young Red Dragon")
        .ordered("Young Red Dragon, Ann, Bob, Cy");
    assert_eq!(play(&mut test.clone(), 1), ["Young Red Dragon: Fire Breath on Ann, Bob, Cy (catches 3)"]);
    test.edit("Young Red Dragon").spent.actions.insert("Fire Breath".into());
    assert!(play(&mut test, 1)[0].contains("Bite + Claw"));
}

#[test]
fn a_dragon_frightens_before_its_multiattack_and_not_before_its_breath() {
    let test = TestFight::new().heroes("Ann, Bob", DUMMY).monsters(1, "Adult Red Dragon");
    let mut test = test.ordered("Adult Red Dragon, Ann, Bob");
    assert_eq!(play(&mut test.clone(), 1), ["Adult Red Dragon: Fire Breath on Ann, Bob (catches 2)"]);
    test.edit("Adult Red Dragon").spent.actions.insert("Fire Breath".into());
    let told = play(&mut test, 1);
    assert!(told[0].contains("Frightful Presence on Ann, Bob") && told[1].contains("Bite + Claw"), "{told:?}");
}

#[test]
fn a_bite_that_needs_a_hold_is_tried_only_with_one() {
    for is_held in [false, true] {
        let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Vampire").ordered("Vampire, Ann");
        let held = ActiveCondition::new("grappled".parse().unwrap(), Cause::Direct);
        let holder = Some(test.id("Vampire"));
        let held = is_held.then_some(ActiveCondition { source: holder, grip: holder, ..held });
        test.edit("Ann").conditions.extend(held);
        let told = play(&mut test, 1).remove(0);
        assert_eq!(told.contains("Unarmed Strike + Bite"), is_held, "{told}");
    }
}

#[test]
fn a_vampire_seizes_in_order_to_bite() {
    let test = TestFight::new().heroes("Ann", "hp = 500, ac = 18").monsters(1, "Vampire");
    assert!(play(&mut test.ordered("Vampire, Ann"), 1)[0].contains("(grapple)"));
}

#[test]
fn nobody_hides_behind_a_front_rank_that_is_empty() {
    let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Goblin").ordered("Goblin, Ann");
    test.edit("Goblin").standing = Standing { rank: Rank::Back, decreed: true, ..Standing::default() };
    assert_eq!(play(&mut test, 1), ["Goblin: Shortbow on Ann (least engaged)"]);
}

#[test]
fn a_second_wind_is_kept_until_its_owner_is_bloodied() {
    for (hp, is_taken) in [(30, false), (10, true)] {
        let mut test = TestFight::new()
            .heroes("Ann", "hp = 40, level = 3, traits = 'second wind'")
            .monsters(1, "Orc")
            .ordered("Ann, Orc");
        test.edit("Ann").health.hp = hp;
        play(&mut test, 1);
        assert_eq!(test.get("Ann").health.hp > hp, is_taken);
    }
}

#[test]
fn healing_that_stops_at_half_is_not_spent_on_someone_at_half() {
    for (hp, is_spent) in [(20, false), (2, true)] {
        let cleric = Sheet { spells: Vec::new(), actions: Vec::new(), ..hero(GameId::Dnd5e, "cleric 3") };
        let test = TestFight::new().with("Cy", 1, Side::Party, cleric).heroes("Ann", "hp = 40").foes("Post", DUMMY);
        let mut test = test.ordered("Cy, Ann, Post");
        test.edit("Ann").health.hp = hp;
        assert_eq!(play(&mut test, 1)[0].contains("Preserve Life"), is_spent, "{hp}");
    }
}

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
fn putting_out_a_fire_takes_the_action_and_must_be_worth_it() {
    for (kind, douses) in [("Goblin", true), ("Frost Giant", false)] {
        let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, kind).ordered(&format!("{kind}, Ann"));
        let fires = ["ablaze", "prone"].map(|it| ActiveCondition::new(it.parse().unwrap(), Cause::Direct));
        test.edit(kind).conditions.extend(fires);
        let has_attacked = play(&mut test, 1).iter().any(|told| told.contains("on Ann"));
        assert_eq!((test.conditions(kind).as_str(), has_attacked), if douses { ("", false) } else { ("ablaze", true) });
    }
}

#[test]
fn the_swallowed_are_struck_by_nobody_and_strike_only_what_holds_them() {
    let test = TestFight::new().with("Ann", 1, Side::Party, hero(GameId::Dnd5e, "fighter 9")).heroes("Bob", DUMMY);
    let mut test = test.monsters(1, "Behir").monsters(1, "Goblin").ordered("Goblin, Ann, Behir, Bob");
    let inside = ActiveCondition::new("swallowed".parse().unwrap(), Cause::Direct);
    let inside = ActiveCondition { grip: Some(test.id("Behir")), ..inside };
    test.edit("Ann").conditions.push(inside);
    let mut test = with_tactics(test, "Goblin", "hates Ann");
    assert!(play(&mut test, 1)[0].contains("on Bob"));
    assert!(play(&mut test, 1)[0].contains("on Behir"));
}

#[test]
fn a_feature_for_melee_is_not_spent_before_a_spell() {
    for (spells, is_spent) in [(&["Guiding Bolt"][..], false), (&[], true)] {
        let mut test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Priest").ordered("Priest, Ann");
        test.edit("Priest").sheet_mut().spells = spells.iter().map(ToString::to_string).collect();
        assert_eq!(play(&mut test, 1).contains(&"Priest: (helps most)".to_owned()), is_spent);
    }
}

#[test]
fn a_vampire_does_not_fight_as_mist() {
    let test = TestFight::under(GameId::Dnd2024).heroes("Ann", DUMMY).monsters(1, "Vampire");
    let mut test = test.ordered("Vampire, Ann");
    play(&mut test, 1);
    assert_eq!(test.conditions("Vampire"), "");
}

#[test]
fn a_shapechanger_leaves_a_shape_that_is_no_good_for_fighting_and_then_stays() {
    for kind in ["Vampire (Mist Form)", "Vampire (Bat Form)"] {
        let sheet = game_of(GameId::Dnd5e).book().monsters().get(kind).unwrap().1.clone();
        let mut test = TestFight::new().heroes("Ann", DUMMY).with("It", 1, Side::Foes, sheet).ordered("It, Ann");
        assert!(play(&mut test, 1)[0].ends_with("(a stronger shape)"), "{kind}");
        test.next(&[]);
        assert!(play(&mut test, 1)[0].contains("on Ann"), "{kind}");
    }
}

#[test]
fn the_hidden_are_ignored_and_with_nobody_in_reach_it_dodges() {
    let mut test = TestFight::new().heroes("Ann, Spy", DUMMY).monsters(1, "Wolf").ordered("Wolf, Ann, Spy");
    test.edit("Spy").hidden = true;
    test.rank("Ann", Rank::Back, Some(BackRankReason::OutOfReach)).unwrap();
    assert_eq!(play(&mut test, 1), ["Wolf: (nobody in reach)"]);
    assert_eq!(test.conditions("Wolf"), "dodging");
}

#[test]
fn a_hero_heals_a_friend_who_is_down_and_a_barbarian_rages_first() {
    let mut test = party(GameId::Dnd5e, 3).monsters(1, "Ogre").ordered("Cleric, Ogre, Fighter, Rogue, Wizard");
    test.change("Rogue", &format!("-{}", test.hp("Rogue")), &[]);
    assert!(play(&mut test, 1).iter().any(|told| told.ends_with("on Rogue (a friend is down)")));
    let mut test = TestFight::new()
        .with("Grog", 1, Side::Party, hero(GameId::Dnd5e, "barbarian 5"))
        .foes("Post", DUMMY)
        .ordered("Grog, Post");
    let told = play(&mut test, 1);
    assert!(test.conditions("Grog").contains("raging") && told.last().unwrap().contains("on Post"), "{told:?}");
}

#[test]
fn legendary_actions_follow_other_turns_and_resistance_is_kept_for_what_disables() {
    let caster = |spell| format!("hp = 900, dc = 40, level = 9, traits = 'slots 0/0/1/0/1', spells = ['{spell}']");
    for (spell, left) in [("Hold Monster", 2), ("Lightning Bolt", 3)] {
        let mut test = TestFight::new()
            .heroes("Ann", &caster(spell))
            .monsters(1, "Adult Red Dragon")
            .ordered("Ann, Adult Red Dragon");
        let told = play(&mut test, 1);
        assert!(told[0].contains(spell) && told[1].ends_with("(legendary action)"), "{told:?}");
        assert_eq!(test.uses_left("Adult Red Dragon", "Legendary Resistance"), left, "{spell}");
    }
}

#[test]
fn it_waits_for_the_saves_against_a_legendary_action() {
    let test = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Adult Red Dragon");
    let mut test = test.grouped("Ann + Adult Red Dragon").ordered("Ann, Adult Red Dragon");
    let dragon = test.edit("Adult Red Dragon").sheet_mut();
    dragon.features.retain(|it| it.strikes.is_empty());
    dragon.actions.retain(|it| it.spends.is_none() || it.save.is_some());
    test.edit("Ann").player = Some(UserId(7));
    (test.fight.scene.settings.rolls, test.fight.scene.settings.monsters) = (Rolls::Ask, Monsters::Auto);
    let (mut engine, estimates) = (Engine::new(test.fight, Dice::new(Seeded::new(1))), &mut Estimates::default());
    let mut pilot = Autopilot::new(&mut engine, estimates, Charge::Only(Vec::new()));
    pilot.end_turn().unwrap();
    assert_eq!(pilot.play_on(), Stop::Saves);
    let reasons = pilot.steps.iter().filter_map(|step| step.choice).map(|(_, why)| why);
    assert_eq!(reasons.collect_vec(), [Why::AfterAnothersTurn]);
}

#[test]
fn monsters_lose_heart_only_with_morale_on() {
    for (morale, kind, flees) in
        [(Morale::On, "Goblin", true), (Morale::Off, "Goblin", false), (Morale::On, "Zombie", false)]
    {
        let mut test =
            TestFight::new().heroes("Ann", DUMMY).monsters(2, kind).ordered(&format!("Ann, {kind} 1, {kind} 2"));
        test.fight.scene.settings.morale = morale;
        test.edit(&format!("{kind} 2")).health.life = Life::Dead;
        test.next(if flees { &[10] } else { &[] });
        assert_eq!(test.get(&format!("{kind} 1")).history.nerve == Nerve::Fled, flees, "{kind}");
        assert_eq!(test.fight.outcome(), flees.then_some(Some(Side::Party)));
    }
}

#[test]
fn nothing_is_spent_on_the_banished_or_on_a_guard_that_nobody_need_walk_into() {
    for (spell, condition) in [("Fireball", "banished"), ("Guardian of Faith", "blessed")] {
        let caster = format!("hp = 50, dc = 15, level = 9, traits = 'slots 0/0/1/1', spells = ['{spell}']");
        let mut test = TestFight::new().heroes("Ann", &caster).monsters(1, "Ogre").ordered("Ann, Ogre");
        test.edit("Ogre").conditions.push(ActiveCondition::new(condition.parse().unwrap(), Cause::Direct));
        assert_eq!(play(&mut test, 1), ["Ann: (nobody in reach)"], "{spell}");
    }
}

#[test]
fn a_feature_that_is_timed_by_its_note_is_left_alone_and_named() {
    let test = TestFight::under(GameId::Dnd2024).with("Ann", 1, Side::Party, hero(GameId::Dnd2024, "rogue 5"));
    let mut test = test.foes("Post", DUMMY).ordered("Ann, Post");
    assert!(unplayed(&test.fight, test.get("Ann")).contains(&"Steady Aim".to_owned()));
    assert!(play(&mut test, 1)[0].contains("on Post"));
}

#[test]
fn a_strike_with_no_attack_roll_goes_to_the_next_enemy_too() {
    let test = TestFight::under(GameId::Dnd2024).heroes("Ann", "hp = 1, ac = 1").heroes("Bob", DUMMY);
    let test = test.monsters(1, "Vampire").ordered("Vampire, Ann, Bob");
    let told = play(&mut with_tactics(test, "Vampire", "hates Ann"), 1);
    assert!(told.iter().any(|told| told.starts_with("Vampire: Bite on Bob")), "{told:?}");
}

#[test]
fn every_monster_fights_to_the_end_with_no_refusal_and_no_idle_turn() {
    let mut faults = Vec::new();
    for game in EDITIONS {
        let hero = "hp = 60, ac = 12, actions = [{ name = 'Rod', attack = 'melee', reach = 5, to_hit = 99, damage = '40 force', magical = true }]";
        for (seed, (name, sheet)) in (0..).zip(game_of(game).book().monsters().iter()) {
            let test = TestFight::under(game)
                .heroes("Ann, Bob", hero)
                .with("It", 1, Side::Foes, sheet.clone())
                .ordered("It, Ann, Bob");
            let is_armed = sheet.weapons().any(|it| it.damage.is_some() && it.requires.is_empty() && it.cost.is_none());
            let told = play(&mut test.clone(), seed);
            if is_armed
                && told.iter().all(|told| told.ends_with("(nobody in reach)") || told.ends_with("would do harm)"))
            {
                faults.push(format!("{game} {name} is idle"));
            }
            for fight in with_and_without_a_map(test) {
                let it = format!("{game} {name}{}", if fight.has_map() { " on a map" } else { "" });
                let run = Simulation::new(fight, seed).unwrap().run(0, &mut Estimates::default());
                faults.extend(run.refusals.iter().map(|refusal| format!("{it}: {refusal}")));
                faults.extend((run.rounds >= crate::forecast::MOST_ROUNDS).then(|| format!("{it} never ends")));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn every_class_fights_with_no_refusal() {
    for (game, level) in EDITIONS.into_iter().cartesian_product([2, 7, 17]) {
        for class in game_of(game).hero_words().classes {
            let test = TestFight::under(game).with("Hero", 2, Side::Party, hero(game, &format!("{class} {level}")));
            let test = test.monsters(3, "Wolf").monsters(level / 3 + 1, "Ogre");
            for fight in with_and_without_a_map(test) {
                // On a map, a low-level caster may fall in the round that it spent on hindering its foes.
                let tries = if fight.has_map() { 3 } else { 1 };
                let (simulation, estimates) = (Simulation::new(fight, 1).unwrap(), &mut Estimates::default());
                let runs = (0..tries).map(|number| simulation.run(number, estimates)).collect_vec();
                runs.iter().for_each(|run| assert_eq!(run.refusals, [], "{game} {class} {level}"));
                let mut heroes = runs.iter().flat_map(|run| run.fight.all()).filter(|c| c.is_hero());
                assert!(heroes.any(|c| c.tally.dealt > 0), "{game} {class} {level}");
            }
        }
    }
}

#[test]
fn an_attack_that_takes_an_action_or_has_to_be_earned_is_no_free_bonus() {
    let lion = TestFight::new().heroes("Ann", DUMMY).monsters(1, "Lion").grouped("Ann + Lion").ordered("Lion, Ann");
    let druid = TestFight::under(GameId::Dnd2024).with("Dru", 1, Side::Party, hero(GameId::Dnd2024, "druid 5"));
    for mut test in [lion, druid.monsters(1, "Hill Giant").ordered("Dru, Hill Giant")] {
        let told = play(&mut test, 1);
        assert_eq!(
            told.iter().filter(|it| it.contains("on Ann") || it.contains("on Hill Giant")).count(),
            1,
            "{told:?}"
        );
    }
}

#[test]
fn it_goes_for_the_last_enemy_and_not_for_a_boon() {
    for (kind, hero) in [("Archmage", "hp = 3, ac = 10"), ("Mage", "hp = 7, ac = 30")] {
        let told =
            play(&mut TestFight::new().heroes("Ann", hero).monsters(1, kind).ordered(&format!("{kind}, Ann")), 1);
        assert!(told.iter().any(|it| it.contains("on Ann")), "{told:?}");
    }
}

#[test]
fn it_does_not_banish_the_last_enemy() {
    for (heroes, banishes) in [("Ann", false), ("Ann, Bob", true)] {
        let test = TestFight::new().heroes(heroes, "hp = 500, ac = 40, level = 20, spells = ['Wish']");
        let mut test = test.monsters(1, "Archmage").ordered(&format!("Archmage, {heroes}"));
        test.edit("Archmage").sheet_mut().spells = vec!["Banishment".into()];
        let told = play(&mut test, 1);
        assert_eq!(told.iter().any(|it| it.contains("Banishment")), banishes, "{told:?}");
    }
}
