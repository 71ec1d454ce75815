use super::*;
use crate::{
    autopilot::tests::{party, with_and_without_a_map},
    engine::test_fight::{GameId, TestFight, typed::refused},
};

fn duellist(hp: u32, ac: i32) -> String {
    format!(
        "hp = {hp}, ac = {ac}, actions = [{{ name = 'Claw', attack = 'melee', reach = 5, to_hit = 0, damage = '1 slashing' }}]"
    )
}

fn standard() -> Fight {
    party(GameId::Dnd5e, 3).monsters(6, "Goblin").monsters(1, "Ogre").fight
}

/// The chance that the first to strike wins, when each blow that lands takes one hit point.
fn exact(own: u32, other: u32, p: f64, q: f64) -> f64 {
    let after_a_hit = |own| if other == 1 { 1.0 } else { exact(own, other - 1, p, q) };
    let after_both = if other == 1 {
        1.0
    } else if own == 1 {
        0.0
    } else {
        after_a_hit(own - 1)
    };
    let after_a_wound = if own == 1 { 0.0 } else { exact(own - 1, other, p, q) };
    (p * (1.0 - q) * after_a_hit(own) + p * q * after_both + (1.0 - p) * q * after_a_wound) / (p + q - p * q)
}

#[test]
fn small_duels_agree_with_exact_arithmetic() {
    assert!((exact(1, 1, 0.5, 0.55) - 0.6452).abs() < 0.0001);
    for (own, other) in [(1, 1), (2, 3)] {
        let test =
            TestFight::new().heroes("Ann", &duellist(own, 10)).foes("Cur", &duellist(other, 11)).ordered("Ann, Cur");
        let forecast = Simulation::new(test.fight, 1).unwrap().forecast(2500, 2, || true);
        assert!((forecast.party_wins - exact(own, other, 0.5, 0.55)).abs() < 1.5 * forecast.margin, "{forecast:?}");
        assert!((forecast.heroes[0].drops + forecast.party_wins - 1.0).abs() < 1e-9);
    }
}

#[test]
fn a_seed_gives_the_same_forecast_on_any_number_of_threads() {
    let test = TestFight::new().heroes("Ann", &duellist(2, 10)).foes("Cur", &duellist(1, 11));
    let forecast =
        |seed, threads| Simulation::new(test.fight.clone(), seed).unwrap().forecast(2 * BATCH + 1, threads, || true);
    assert_eq!(forecast(1, 1), forecast(1, 3));
    assert_ne!(forecast(1, 2), forecast(2, 2));
}

fn standard_with_and_without_a_map() -> [Fight; 2] {
    with_and_without_a_map(party(GameId::Dnd5e, 3).monsters(6, "Goblin").monsters(1, "Ogre"))
}

#[test]
fn a_run_is_the_same_with_a_log_and_without_kept_estimates() {
    for fight in standard_with_and_without_a_map() {
        let (simulation, estimates) = (Simulation::new(fight, 7).unwrap(), &mut Estimates::default());
        for number in 0..8 {
            let mut engine = Engine::new(simulation.fight.clone(), Dice::new(Seeded::stream(7, number.into())));
            begin(&mut engine).unwrap();
            while Autopilot::new(&mut engine, &mut Estimates::default(), Charge::Everyone).play_turn().is_none() {}
            let state =
                |fight: &Fight| fight.all().map(|c| (c.health.hp, c.spent.clone(), c.tally, c.at)).collect_vec();
            assert_eq!(state(&simulation.run(number, estimates).fight), state(engine.fight()), "run {number}");
        }
    }
}

#[test]
fn kept_estimates_never_lead_to_a_refusal() {
    for fight in standard_with_and_without_a_map() {
        let (simulation, estimates) = (Simulation::new(fight, 1).unwrap(), &mut Estimates::default());
        for number in 0..100 {
            assert_eq!(simulation.run(number, estimates).refusals, [], "run {number}");
        }
    }
}

#[test]
fn the_books_disagree_about_the_standard_fight() {
    let ratings = Rating::of(&standard()).into_iter().map(|it| (it.grade, it.xp, it.threshold.1));
    assert_eq!(ratings.collect_vec(), [(Some("Deadly"), 1875, 1600), (Some("Low"), 750, 600)]);
}

#[test]
fn a_fight_that_cannot_end_is_a_draw_or_is_refused() {
    let unarmed = TestFight::new().heroes("Ann", "hp = 1").foes("Cur", "hp = 1");
    let forecast = Simulation::new(unarmed.fight, 1).unwrap().forecast(3, 1, || true);
    assert_eq!((forecast.draws, forecast.rounds), (1.0, 50.0));
    refused(Simulation::new(TestFight::new().heroes("Ann", "hp = 1").fight, 1).map(drop), "each side");
    refused(
        Simulation::new(TestFight::new().heroes("Ann", "hp = 1").foes("Cur", "ac = 1").fight, 1).map(drop),
        "Cur has no hit points",
    );
}

#[test]
fn it_stops_when_told_and_counts_the_runs_that_it_made() {
    assert_eq!(Simulation::new(standard(), 1).unwrap().forecast(500, 1, || false).runs, 1);
}

#[test]
fn a_closed_door_keeps_nobody_apart_and_the_forecast_says_so() {
    let mut test = TestFight::new().heroes("Ann", &duellist(1, 10)).foes("Cur", &duellist(1, 10));
    let map = crate::grid::Map::from_text("..#..\n..+..\n..#..").unwrap();
    test.play(&[], |engine| engine.attach(1, map.into()));
    for (who, square) in [("Ann", "A1"), ("Cur", "E3")] {
        test.edit(who).at = Some(crate::model::Spot { square: square.parse().unwrap(), height: 0 });
    }
    let forecast = Simulation::new(test.fight, 1).unwrap().forecast(5, 1, || true);
    assert_eq!((forecast.draws, forecast.doors_stood_open), (0.0, true));
}

#[test]
fn a_foe_that_could_rise_again_is_named() {
    let test = TestFight::new().heroes("Ann", &duellist(1, 10)).monsters(1, "Troll");
    let forecast = Simulation::new(test.fight, 1).unwrap().forecast(1, 1, || true);
    assert!(matches!(&forecast.not_played[..], [(who, what)] if who == "Troll" && what[0].starts_with("getting up")));
}

#[test]
fn a_hero_who_loses_to_a_charm_counts_as_dropped() {
    let test = TestFight::new().heroes("Ann", "hp = 500, ac = 30, saves = { wis = -99 }").monsters(1, "Dryad");
    let forecast = Simulation::new(test.fight, 1).unwrap().forecast(3, 1, || true);
    assert_eq!((forecast.party_wins, forecast.draws, forecast.heroes[0].drops), (0.0, 0.0, 1.0));
}

#[test]
fn a_foe_that_slays_or_petrifies_is_the_most_dangerous() {
    for kind in ["Bodak", "Basilisk"] {
        let test = TestFight::under(GameId::Dnd35).heroes("Ann", "hp = 500, ac = 99, saves = { fort = -99 }");
        let forecast = Simulation::new(test.monsters(1, kind).fight, 1).unwrap().forecast(5, 1, || true);
        assert_eq!(forecast.most_dangerous, Some((kind.to_owned(), 500.0)));
        let names = forecast.not_played.iter().flat_map(|(_, names)| names);
        assert_eq!(names.filter(|name| name.ends_with("Gaze") && !name.starts_with("part of")).count(), 0, "{kind}");
    }
}

#[test]
fn a_party_that_lies_helpless_when_time_is_up_has_lost() {
    for (is_helpless, draws) in [(true, 0.0), (false, 1.0)] {
        let mut test = TestFight::new().heroes("Ann", &duellist(900, 10)).foes("Cur", &duellist(900, 10));
        if is_helpless {
            test.give_condition("Ann", "paralyzed");
        }
        let forecast = Simulation::new(test.fight, 1).unwrap().forecast(1, 1, || true);
        assert_eq!((forecast.party_wins, forecast.draws), (0.0, draws));
    }
}
