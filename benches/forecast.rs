//! How many standard fights the simulator plays a second, beside DnD-battler, and how its cost grows.
//!
//! `TUSSLE_PEERS_PYTHON` names a Python that has DnD-battler. Each figure is the best of several samples, which is the
//! one that other work on the machine disturbed least.

use std::{process::Command, sync::Arc, time::Instant};

use anyhow::{Context, Result, ensure};
use tussle::{
    app::{HeroOptions, Stats},
    autopilot::{Autopilot, Charge, Estimates},
    data::GameId,
    dice::Seeded,
    engine::{Authority, BoardMove, Dice, Engine, InitiativeMove, Move},
    forecast::Simulation,
    games::game_of,
    grid::Map,
    model::{Fight, Recruit, Sheet, Side},
};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SAMPLES: usize = 3;
const RUNS: u32 = 2000;

fn main() -> Result<()> {
    let simulation = Simulation::new(standard_fight()?, 1)?;
    let rate = |threads| best(|| simulation.forecast(RUNS, threads, || true).runs);
    // In turns, so that a slow spell on the machine does not fall on one of them alone.
    let (one, two) = (0..SAMPLES).fold((0.0, 0.0), |(one, two), _| (rate(1).max(one), rate(2).max(two)));
    println!("One core: {one:.0} fights a second. Two give {:.2} times as many (target: 1.8).", two / one);
    match peers_rate() {
        Ok(peer) => {
            println!("DnD-battler: {peer:.0} a second. One core plays {:.1} times as many (target: 10).", one / peer)
        }
        Err(error) => println!("DnD-battler: not compared: {error:#}"),
    }
    let on_a_map = Simulation::new(on_a_map(standard_fight()?)?, 1)?;
    let mapped = best(|| on_a_map.forecast(RUNS / 10, 1, || true).runs);
    println!("On a map: {mapped:.0} a second, or {:.1} times as long for each.", one / mapped);
    let (few, many) = (turns_a_second(20)?, turns_a_second(200)?);
    println!("A turn among 200 costs {:.1} times a turn among 20 (target: 15 at most).", few / many);
    Ok(())
}

/// The highest rate at which a job does what it counts.
fn best(job: impl Fn() -> u64) -> f64 {
    let sample = |_| {
        let start = Instant::now();
        job() as f64 / start.elapsed().as_secs_f64()
    };
    (0..SAMPLES).map(sample).fold(0.0, f64::max)
}

fn standard_fight() -> Result<Fight> {
    let mut fight = Fight::default();
    for class in ["Fighter", "Rogue", "Cleric", "Wizard"] {
        let (mut sheet, hero) =
            (Sheet::default(), HeroOptions { class: Some(format!("{class} 3")), ..HeroOptions::default() });
        Stats { hero, ..Stats::default() }.apply(&mut sheet, game_of(GameId::Dnd5e))?;
        fight.recruit(Recruit { name: class.parse()?, count: 1, side: Side::Party, sheet: Arc::new(sheet) })?;
    }
    add(&mut fight, 6, "Goblin", Side::Foes)?;
    add(&mut fight, 1, "Ogre", Side::Foes)?;
    Ok(fight)
}

fn on_a_map(fight: Fight) -> Result<Fight> {
    let mut engine = Engine::new(fight, Dice::new(Seeded::new(1)));
    let attach = BoardMove::Attach { id: 1, map: Arc::new(Map::empty(20, 15)?), fog: None };
    engine.play(Move::Board(attach), Authority::default())?;
    Ok(engine.into_fight())
}

fn add(fight: &mut Fight, count: usize, name: &str, side: Side) -> Result<()> {
    let (_, sheet) = game_of(GameId::Dnd5e).book().monsters().get(name).context("no such monster")?;
    let band = fight.recruit(Recruit { name: name.parse()?, count, side, sheet: Arc::new(sheet.clone()) })?;
    fight.scene.order.bands.push(band);
    Ok(())
}

/// Over the first two rounds of guards against zombies, in which nearly all stay standing.
fn turns_a_second(combatants: usize) -> Result<f64> {
    let mut fight = Fight::default();
    add(&mut fight, combatants / 2, "Guard", Side::Party)?;
    add(&mut fight, combatants / 2, "Zombie", Side::Foes)?;
    fight.scene.order.bands.clear();
    let mut started = Engine::without_log(fight, Dice::new(Seeded::new(1)));
    started.play(Move::Initiative(InitiativeMove::Start), Authority::default())?;
    Ok(best(|| {
        let (estimates, mut turns) = (&mut Estimates::default(), 0);
        for seed in 0..(4000 / combatants) as u64 {
            let mut engine = Engine::without_log(started.fight().clone(), Dice::new(Seeded::new(seed)));
            let mut pilot = Autopilot::new(&mut engine, estimates, Charge::Everyone);
            while pilot.fight().scene.order.round <= 2 && pilot.play_turn().is_none() {
                turns += 1;
            }
        }
        turns
    }))
}

fn peers_rate() -> Result<f64> {
    let python = std::env::var_os("TUSSLE_PEERS_PYTHON").unwrap_or_else(|| "python3".into());
    let output = Command::new(&python)
        .args([concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers.py"), "DnD_battler", "standard"])
        .output()
        .with_context(|| format!("can't run {}; name a Python in TUSSLE_PEERS_PYTHON", python.display()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8(output.stdout)?.trim().parse::<f64>().context("peers.py printed no time")?.recip())
}
