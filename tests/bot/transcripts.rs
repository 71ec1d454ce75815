//! Each file in `tests/transcripts` is what `tussle play` prints when given the lines after its prompts.
//!
//! `UPDATE=1 cargo test` rewrites the files. To add one, write only its `user> …` lines, and read what comes of them.

use std::{fs, path::Path};

use futures_util::{StreamExt, stream};
use itertools::Itertools;

use crate::harness::tussle;

#[tokio::test]
async fn transcripts_play_as_written() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/transcripts");
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "txt")).collect_vec();
    assert!(!files.is_empty());
    let played = stream::iter(files).map(|path| async move { (replay(&path).await, path) }).buffer_unordered(2);
    for (shown, path) in played.collect::<Vec<_>>().await {
        assert_current(&path, &shown);
    }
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

/// A generated file must hold what would be generated now.
pub fn assert_current(path: &Path, wanted: &str) {
    if std::env::var_os("UPDATE").is_some() {
        fs::write(path, wanted).unwrap();
    }
    let held = fs::read_to_string(path).unwrap();
    let lines = held.lines().zip_longest(wanted.lines()).map(|pair| pair.left_and_right());
    if let Some((at, (held, wanted))) = lines.enumerate().find(|(_, (held, wanted))| held != wanted) {
        panic!("{}:{}\n was: {held:?}\n now: {wanted:?}\nUPDATE=1 accepts it.", path.display(), at + 1);
    }
}
