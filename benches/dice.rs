//! Times the dice against the Python libraries d20 and icepool, in one run.
//!
//! `TUSSLE_PEERS_PYTHON` names a Python that has them installed. Each side reports its best sample, which is the one
//! that other work on the machine disturbed least.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tussle::dice::{DiceError, Expr, Seeded};

const SAMPLES: u32 = 400;
const CALLS_PER_SAMPLE: u32 = 250;

fn main() -> Result<()> {
    println!("{:<20}{:>12}{:>22}{:>10}", "job", "tussle", "peer", "ratio");
    let mut dice = Seeded::new(1);
    let ours = time(|| black_box("8d6").parse::<Expr>()?.roll(&mut dice))?;
    report("parse and roll", "8d6", ours, "d20");
    for text in ["8d6", "40d6", "20d6kh10"] {
        let ours = time(|| black_box(text).parse::<Expr>()?.odds())?;
        report("odds of", text, ours, "icepool");
    }
    Ok(())
}

/// The seconds that one call takes.
fn time<T>(mut job: impl FnMut() -> Result<T, DiceError>) -> Result<f64> {
    let mut best = f64::INFINITY;
    for _ in 0..SAMPLES {
        let start = Instant::now();
        for _ in 0..CALLS_PER_SAMPLE {
            black_box(job()?);
        }
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok(best / f64::from(CALLS_PER_SAMPLE))
}

fn report(job: &str, dice: &str, ours: f64, peer: &str) {
    print!("{:<20}{:>9.2} µs", format!("{job} {dice}"), ours * 1e6);
    match time_peer(peer, dice) {
        Ok(theirs) => println!("{peer:>10}{:>9.1} µs{:>9.0}×", theirs * 1e6, theirs / ours),
        Err(error) => println!("   not compared: {error:#}"),
    }
}

fn time_peer(peer: &str, dice: &str) -> Result<f64> {
    let python = std::env::var_os("TUSSLE_PEERS_PYTHON").unwrap_or_else(|| "python3".into());
    let output = Command::new(&python)
        .args([concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers.py"), peer, dice])
        .output()
        .with_context(|| format!("can't run {}; name a Python in TUSSLE_PEERS_PYTHON", python.display()))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    String::from_utf8(output.stdout)?.trim().parse().context("peers.py printed no time")
}
