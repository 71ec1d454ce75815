//! `tussle simulate`: a forecast of an exported fight.

use std::{num::NonZeroUsize, path::PathBuf, thread::available_parallelism};

use anyhow::Context;
use clap::Args;
use indicatif::ProgressBar;
use tussle::{
    app::fight::forecast::read_fight,
    forecast::Simulation,
    view::{cards::forecast, plain},
};

#[derive(Args)]
pub struct Options {
    /// A file from /fight export
    file: PathBuf,
    /// How many times to play it
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    runs: u32,
    /// The same seed gives the same result, on any number of threads
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many threads to use [default: one for each core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

pub fn simulate(Options { file, runs, seed, threads, json }: Options) -> anyhow::Result<()> {
    let bytes = std::fs::read(&file).with_context(|| format!("can't read {}", file.display()))?;
    let simulation = Simulation::new(read_fight(file.display().to_string(), bytes)?, seed)?;
    let threads = threads.or(available_parallelism().ok()).map_or(1, NonZeroUsize::get).min(256);
    let progress = ProgressBar::new(runs.into());
    let forecast = simulation.forecast(runs, threads, || {
        progress.inc(1);
        true
    });
    progress.finish_and_clear();
    match json {
        true => println!("{}", serde_json::to_string_pretty(&forecast)?),
        false => forecast::card(&forecast).text().for_each(|line| println!("{}", plain(&line))),
    }
    Ok(())
}
