mod accounting;
mod apps;
mod blocks;
mod exports;
mod formats;
mod tables;
mod workbooks;

use super::*;
use crate::{data::GameId, games::game_of};

fn game() -> &'static dyn Game {
    game_of(GameId::Dnd5e)
}

#[track_caller]
fn imported(text: &str) -> Import {
    read("upload.txt", text.as_bytes(), game()).unwrap()
}

fn refusal(text: &str) -> ImportError {
    read("upload.txt", text.as_bytes(), game()).unwrap_err()
}

fn problems(import: &Import) -> Vec<String> {
    import.problems.iter().map(Problem::to_string).collect()
}

/// A sheet, written as in the built-in tables.
#[track_caller]
fn sheet(table: &str) -> Sheet {
    toml::from_str(table).unwrap()
}

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

#[test]
fn other_files_get_advice() {
    for text in ["TOKEN=secret\n", "####\n#..+\n####", r#"{"name": "Imp", "hit_points": 10}"#, "[1, 2]"] {
        assert_eq!(refusal(text), ImportError::UnknownKind, "{text}");
    }
    assert_eq!(read("map.png", b"\x89PNG\r\n", game()), Err(ImportError::UnknownKind));
    assert_eq!(read("old.CSV", b"Name,HP\n\xc9lan,3", game()), Err(ImportError::Encoding));
    assert_eq!(refusal(r#"{"format": "tussle-fight"}"#), ImportError::Fight);
    assert_eq!(refusal(" \n"), ImportError::Empty);
    assert!(refusal("{\"Name\": 1,\n}").to_string().contains("trailing comma at line 2"));
}

#[test]
fn limits() {
    let roster = |rows| (0..rows).fold("Name,HP\n".to_owned(), |text, row| text + &format!("Rat {row},1\n"));
    assert_eq!(imported(&roster(MAX_ENTRIES)).entries.len(), MAX_ENTRIES);
    assert_eq!(refusal(&roster(MAX_ENTRIES + 1)), ImportError::TooMany);
    assert_eq!(refusal(&"Rat\nAC 10\n\n".repeat(MAX_ENTRIES + 1)), ImportError::TooMany);
    assert_eq!(refusal(&" ".repeat(MAX_BYTES + 1)), ImportError::TooBig);
    assert!(matches!(refusal(&"[".repeat(100_000)), ImportError::Broken("JSON", _)));
}

#[test]
fn an_export_is_split_by_its_actions_and_a_file_with_far_more_is_cut_short() {
    let bare = |at| std::sync::Arc::new(Action { name: format!("A{at}"), ..Action::default() });
    let sheet = Sheet { actions: (0..Sheet::MAX_ACTIONS).map(bare).collect(), ..Sheet::default() };
    let names = || (0..3_010).map(|number| format!("Rat {number}x"));
    let mut export = Export::new(Format::Json, crate::games::game_of(crate::data::GameId::Dnd5e));
    names().for_each(|name| export.add(&Entry::Monster(name.parse().unwrap(), sheet.clone()), None));
    let files = export.finish("library").into_iter().map(|(_, bytes)| String::from_utf8(bytes).unwrap());
    assert_eq!(files.map(|file| file.matches("Rat ").count()).collect::<Vec<_>>(), [2_000, 1_010]);

    let entries = names().map(|name| serde_json::json!({ "kind": "monster", "name": name, "sheet": sheet }));
    let whole = serde_json::json!({ "format": "tussle-library", "version": 1, "entries": entries.collect::<Vec<_>>() });
    let import = imported(&whole.to_string());
    assert_eq!((import.entries.len(), import.problems.iter().filter(|it| it.is_a_skip()).count()), (3_001, 9));
}
