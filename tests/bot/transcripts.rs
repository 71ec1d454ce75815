//! Each file in `tests/transcripts` is what `tussle play` prints when given the lines after its prompts.
//!
//! `UPDATE_EXPECT=1 cargo test transcripts` rewrites the files. To add one, write only its `user> …` lines, list its
//! name below, and read what comes of them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use expect_test::expect_file;
use itertools::Itertools;

use crate::harness::tussle;

/// Makes a test of each transcript.
macro_rules! transcripts {
    ($($name:ident,)*) => {
        const TESTED: &[&str] = &[$(stringify!($name)),*];

        $(#[tokio::test]
        async fn $name() {
            let path = folder().join(concat!(stringify!($name), ".txt"));
            expect_file![&path].assert_eq(&replay(&path).await);
        })*
    };
}

transcripts! {
    adnd,
    adnd_fight,
    alone,
    dice,
    dnd35,
    dnd35_fight,
    dragon,
    encounters,
    features,
    shapes,
    fog,
    lair,
    late_reactions,
    left_over,
    library,
    mage,
    mage_fight,
    map,
    map_dnd35,
    marvel,
    marvel_fight,
    mistakes,
    no_gm,
    offers,
    party_level3,
    party_level9,
    reactions,
    real_dice,
    secrets,
    surprises,
    trolls,
    turns,
    vampire,
    worked_example,
}

#[test]
fn every_transcript_has_a_test() {
    let files = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let untested = files.filter(|file| file.strip_suffix(".txt").is_some_and(|name| !TESTED.contains(&name)));
    assert_eq!(untested.collect_vec(), [""; 0], "Add these to the list in tests/bot/transcripts.rs.");
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/transcripts")
}

async fn replay(path: &Path) -> String {
    let dir = tempfile::tempdir().unwrap();
    for file in fs::read_dir(path.with_file_name("files")).into_iter().flatten().flatten() {
        fs::copy(file.path(), dir.path().join(file.file_name())).unwrap();
    }
    let script = fs::read_to_string(path).unwrap().lines().filter_map(typed).join("\n");
    fs::write(dir.path().join("script"), script).unwrap();
    let output = tussle(dir.path()).args(["play", "script", "--dir", ".", "--seed", "1"]).output().await.unwrap();
    let shown = String::from_utf8(output.stdout).unwrap().replace("\n# ", "\n\n# ");
    assert!(output.status.success(), "{}:\n{shown}\n{}", path.display(), String::from_utf8_lossy(&output.stderr));
    shown
}

/// What was typed on a line, if anything: `ted> /next` is `ted: /next`.
fn typed(line: &str) -> Option<String> {
    let prompt = line.split_once("> ").filter(|(prompt, _)| prompt.starts_with(char::is_alphabetic));
    let spoken = prompt.map(|(prompt, rest)| format!("{}: {rest}", prompt.split(' ').next().unwrap()));
    line.starts_with("# ").then(|| line.to_owned()).or(spoken)
}
