use strum::IntoEnumIterator;

use super::*;

#[track_caller]
fn check_round_trip(entries: &[Entry], game: &dyn System) {
    for export in [library_json(entries, game), library_csv(entries, game)] {
        let import = read("library", export.as_bytes(), game).unwrap();
        for entry in entries {
            let same = |read: &&Entry| (read.kind(), read.name()) == (entry.kind(), entry.name());
            assert_eq!(import.entries.iter().find(same), Some(entry), "{:?}", import.problems);
        }
        assert_eq!(import.entries.len(), entries.len());
    }
}

#[test]
fn every_built_in_entry_survives_an_export() {
    for game in Rules::iter().map(system) {
        let monsters = game.book().monsters().iter().map(|(own, sheet)| Entry::Monster(name(own), sheet.clone()));
        let spells = game.book().spells().iter().map(|(_, spell)| Entry::Spell(Box::new(spell.clone())));
        check_round_trip(&monsters.chain(spells).collect::<Vec<_>>(), game);
    }
}

#[test]
fn text_stays_text() {
    let armed = sheet(
        "hp = 1\ninit = -1\nspells = ['@x, y']\nmultiattack = ['+1 Bow, \"Long\"']\nactions = [{ name = '+1 Bow, \"Long\"', gm = '=1+1' }]",
    );
    let names = ["=HYPERLINK(\"x\")", "-2+3", "'=1", "007", "1/2", "'Tis", "A, \"B\"; C", "Total", "None", "Name"];
    let mut entries = names.map(|own| Entry::Character(name(own), armed.clone())).to_vec();
    entries.push(Entry::Monster(name("007"), sheet("actions = [{ name = 'Bite', attack = 'melee' }]")));
    check_round_trip(&entries, game());
    let export = library_csv(&entries, game());
    for record in csv::Reader::from_reader(export.as_bytes()).records() {
        let record = record.unwrap();
        assert!(record.iter().all(|cell| cell == "-1" || !cell.starts_with(['=', '+', '-', '@', '0'])), "{record:?}");
    }
}

#[test]
fn the_templates_import_as_they_are() {
    for game in Rules::iter().map(system) {
        for template in [creature_template(game), spell_template(game)] {
            let import = read("template.csv", template.as_bytes(), game).unwrap();
            assert_eq!(import.problems, []);
            assert!(import.entries.iter().all(|entry| entry.name().starts_with("Example")));
        }
    }
}

#[test]
fn an_edited_export_is_checked() {
    let export = |head: &str| {
        format!(
            r#"{{"format": "tussle-library", {head}, "entries": [{{"kind": "spell", "spell": {{"name": "Zap", "level": 12}}}},
            {{"kind": "monster", "name": "Imp", "sheet": {{"ac": 9, "traits": "gnosis 3"}}}}]}}"#
        )
    };
    let import = imported(&export(r#""version": 1"#));
    assert_eq!((import.entries, import.problems.len()), (vec![Entry::Monster(name("Imp"), sheet("ac = 9"))], 2));
    assert_eq!(refusal(&export(r#""version": 2"#)), ImportError::Version);
    assert!(matches!(refusal(&export(r#""version": 1, "game": "Chess""#)), ImportError::OtherGame { .. }));
}
