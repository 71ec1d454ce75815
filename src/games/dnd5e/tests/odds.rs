//! Forecasts against every way that the dice can fall, and what they must not give away.

use std::sync::{Arc, Mutex};

use proptest::{prelude::*, sample::select};

use super::*;
use crate::{
    aim::properties::seeded,
    dice::{Roller, Seeded},
};

/// Counts through every sequence of faces, however many dice each one turns out to need.
#[derive(Clone, Default)]
struct Odometer(Arc<Mutex<Wheels>>);

#[derive(Default)]
struct Wheels {
    /// Each die's face and sides.
    dice: Vec<(u32, u32)>,
    thrown: usize,
}

impl Roller for Odometer {
    fn die(&mut self, sides: u32) -> u32 {
        let wheels = &mut *self.0.lock().unwrap();
        if wheels.thrown == wheels.dice.len() {
            wheels.dice.push((1, sides));
        }
        wheels.thrown += 1;
        wheels.dice[wheels.thrown - 1].0
    }
}

impl Odometer {
    /// The chance of the sequence just thrown, and whether another follows.
    fn advance(&self) -> (f64, bool) {
        let Wheels { dice, thrown } = &mut *self.0.lock().unwrap();
        let chance = dice.iter().map(|(_, sides)| 1.0 / f64::from(*sides)).product();
        while dice.pop_if(|(face, sides)| face == sides).is_some() {}
        *thrown = 0;
        (chance, dice.last_mut().map(|(face, _)| *face += 1).is_some())
    }
}

/// Whether Alice fails, whether she drops, and her damage: as forecast, and as one throw of the dice has it.
fn target_odds(arena: &mut TestFight, action: &str) -> (Cast, [f64; 3]) {
    let cast = arena.aim(arena.intent("Mage", action), &[]);
    let target_odds = arena.target_choices(&cast, Viewer::Gm).odds_by_target[&arena.id("Alice")];
    (cast, [target_odds.fails, target_odds.drops.unwrap(), target_odds.damage])
}

fn throw(engine: &mut Engine, arena: &TestFight, cast: &Cast, alice: CombatantId) -> [f64; 3] {
    let mut cast = cast.clone();
    *engine.without_rules() = arena.fight.clone();
    engine.complete_cast(&mut cast, &[alice]).unwrap();
    let fails = !matches!(verdicts(&cast)[0], Verdict::Passed | Verdict::Missed);
    [fails.into(), (engine.fight().get(alice).unwrap().health.life != Life::Up).into(), damages(&cast)[0].into()]
}

const SPELLS: &[&str] = &[
    "save = 'dex', on_save = 'half', damage = '1d4 fire + 1d3 cold'",
    "save = 'dex', damage = '2d3 fire', level = 0",
    "save = 'con', on_save = 'half', damage = '1d6-2 fire', level = 1",
    "save = 'wis', on_save = 'full', damage = '1d6 cold'",
    "damage = '1d6 fire + 1d4'",
    "attack = 'melee', reach = 5, damage = '1d3+1 fire'",
    "attack = 'ranged', half_on_miss = true, damage = '1d4 fire'",
    "attack = 'ranged', plus_modifier = true, damage = '1d3 fire'",
];
const TRAITS: &[&str] =
    &["", "evasion", "resist fire", "vulnerable fire, resist cold", "immune fire", "magic resistance, resist spells"];

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_forecast_agrees_with_every_fall_of_the_dice(
        action in select(SPELLS),
        traits in select(TRAITS),
        condition in select(&["deafened", "blessed", "baned", "restrained", "paralyzed", "prone"][..]),
        (hp, temp, bonus) in (1..8, 0..3u32, -3..9),
    ) {
        let sheet = format!("hp = {hp}, ac = {}, saves = {{ dex = {bonus} }}, traits = '{traits}'", 12 + bonus);
        let mut arena = TestFight::new().heroes("Alice", &sheet).foes("Mage", "dc = 13");
        arena.give_condition("Alice", condition);
        arena.edit("Alice").health.temp = temp;
        let (cast, target_odds) = target_odds(&mut arena, &format!("targets = 1, {action}"));

        let (odometer, mut exact, alice) = (Odometer::default(), [0.0; 3], arena.id("Alice"));
        let mut engine = Engine::new(Fight::default(), Dice::new(odometer.clone()));
        loop {
            let thrown = throw(&mut engine, &arena, &cast, alice);
            let (chance, more) = odometer.advance();
            exact.iter_mut().zip(thrown).for_each(|(sum, value)| *sum += chance * value);
            if !more {
                break;
            }
        }
        prop_assert!(target_odds.iter().zip(exact).all(|(a, b)| (a - b).abs() < 1e-9), "{target_odds:?} against {exact:?}");
    }

    #[test]
    fn secret_numbers_change_nothing_that_the_table_is_offered(
        action in select(&["Fireball", "Cone of Cold", "Fire Bolt", "Hold Person", "Sleep", "Magic Missile"][..]),
        caster in select(&["Ted", "Orc 1"][..]),
        groups in prop::collection::vec(0..4, 8),
        numbers in prop::collection::vec((1..60, -3..9, select(TRAITS)), 10),
    ) {
        let offers = numbers.chunks(5).map(|numbers| {
            let mut arena = TestFight::new().heroes("Alice, Bob, Ted", "hp = 9, dc = 15");
            for (n, (hp, bonus, traits)) in (1..).zip(numbers) {
                let saves = format!("dex = {bonus}, con = {bonus}, wis = {bonus}");
                // A DC is announced with every cast, so it is no secret.
                let sheet = format!("hp = {hp}, ac = {hp}, dc = 13, attack = {bonus}, saves = {{ {saves} }}, traits = '{traits}'");
                arena = arena.foes(&format!("Orc {n}"), &sheet);
            }
            let layout = groups.iter().zip(arena.fight.ids()).into_group_map().into_iter().sorted();
            arena.fight.arrange(layout.map(|(_, members)| (None, members)).collect(), &mut Log::default()).unwrap();
            let cast = arena.aim(arena.intent(caster, action), &[]);
            let TargetChoices { crowd, odds_by_target } = arena.target_choices(&cast, Viewer::Table);
            (crowd.best(), crowd.repairs(&arena.ids("foes")), odds_by_target)
        });
        let (one, other) = offers.collect_tuple().unwrap();
        prop_assert_eq!(one, other);
    }
}

#[test]
fn seeded_casts_bear_out_the_forecast() {
    const THROWS: u32 = 2000;
    for action in ["Fireball", "Ice Storm", "Inflict Wounds"] {
        let alice = "hp = 18, ac = 14, saves = { dex = 3 }, traits = 'resist cold'";
        let mut arena = TestFight::new().heroes("Alice", alice).monsters(1, "Mage");
        let (cast, target_odds) = target_odds(&mut arena, action);
        let mut engine = Engine::new(Fight::default(), Dice::new(Seeded::new(1)));
        let throws = (0..THROWS).map(|_| throw(&mut engine, &arena, &cast, arena.id("Alice"))).collect_vec();
        for (at, expected) in target_odds.into_iter().enumerate() {
            let mean =
                |of: &dyn Fn(f64) -> f64| throws.iter().map(|throw| of(throw[at])).sum::<f64>() / f64::from(THROWS);
            let error = (mean(&|value| (value - expected).powi(2)) / f64::from(THROWS)).sqrt();
            assert!((mean(&|value| value) - expected).abs() <= 4.0 * error, "{action}, figure {at}");
        }
    }
}

#[test]
fn open_numbers_steer_the_aim() {
    let arena = TestFight::new().heroes("Ted", "dc = 15").foes("Imp", "traits = 'immune fire'");
    let mut arena = arena.foes("Monk", "saves = { dex = 9 }").foes("Ogre", "");
    arena.fight.scene.settings.foe_stats = FoeStats::Open;
    let cast = arena.aim(Intent { count: Some(1), ..arena.intent("Ted", "Fireball") }, &[]);
    let best = arena.target_choices(&cast, Viewer::Table).crowd.best();
    assert_eq!(best.iter().map(|aim| arena.names(&aim.targets())).collect_vec(), ["Ogre", "Monk"]);
}

#[test]
fn the_banished_are_in_no_danger() {
    let mut arena = TestFight::new().heroes("Alice", "hp = 9").monsters(1, "Mage");
    assert!(target_odds(&mut arena, "Fireball").1.iter().all(|figure| *figure > 0.0));
    arena.give_condition("Alice", "banished");
    assert_eq!(target_odds(&mut arena, "Fireball").1, [0.0; 3]);
}
