//! However a block's text is broken, each of its figures is on the sheet or in the report.

use itertools::Itertools;

use super::*;
use crate::dice::{Roller, Seeded};

const PASSAGES: [&str; 7] = [
    "Melee Weapon Attack: +HIT to hit, reach 5 ft., one target. Hit: DICE slashing damage.",
    "Ranged Weapon Attack: +HIT to hit, range 30/120 ft., one target. Hit: DICE piercing damage plus DICE fire damage.",
    "Melee Attack Roll: +HIT, reach 10 ft. Hit: DICE Bludgeoning damage, and the target is Grappled (escape DC SAVE).",
    "Melee Weapon Attack: +HIT to hit, reach 5 ft., one target. Hit: DICE piercing damage, and the target must make a \
     DC SAVE Constitution saving throw, taking DICE poison damage on a failed save, or half as much on a successful one.",
    "Dexterity Saving Throw: DC SAVE, each creature in a 30-foot Cone. Failure: DICE Cold damage. Success: Half damage.",
    "Whoever sings nearby loses DICE years of life, unless it first passes a DC SAVE Charisma check.",
    "Melee Weapon Attack: +HIT to hit, reach 5 ft., one target. Hit: DICE acid damage, or DICE acid damage at night.",
];
const NAMES: [&str; 4] = ["Hook", "Sour Breath", "Pat on the Head", "Tail"];

/// A block, and its figures. No two have the same number, so that one can't stand in for another.
fn generated(dice: &mut Seeded) -> (String, Vec<String>) {
    let mut text = "Thing\nMedium beast\nArmor Class 12\nHit Points 30\nActions\n".to_owned();
    let mut figures = Vec::new();
    for name in NAMES {
        let passage = PASSAGES[dice.die(PASSAGES.len() as u32) as usize - 1];
        let filled = pattern!("DICE|SAVE|HIT").replace_all(passage, |found: &regex::Captures| {
            let number = 31 + figures.len();
            let (written, figure) = match &found[0] {
                "DICE" => (format!("{} ({number}d6 + 2)", number * 7 / 2 + 2), format!("{number}d6")),
                _ => (number.to_string(), number.to_string()),
            };
            figures.push(figure);
            written
        });
        text += &format!("{name}. {filled}\n");
    }
    (text, figures)
}

fn wrapped(line: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in line.split(' ') {
        match lines.last_mut().filter(|last| last.len() + word.len() < width) {
            Some(last) => *last += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

/// As a PDF, a chat or a spreadsheet's cell leaves it.
fn broken(text: &str, dice: &mut Seeded) -> String {
    let (head, actions) = text.split_once("Actions\n").unwrap();
    let actions = match dice.die(6) {
        1 => actions.lines().map(|line| wrapped(line, 20 + dice.die(50) as usize)).join("\n"),
        2 => actions.replace("saving", "sav-\ning").replace("damage", "dam-\nage").replace("Const", "Con-\nst"),
        3 => actions.replace('\n', " "),
        4 => actions.replace(" + ", "\u{a0}+\u{a0}").replace("fi", "ﬁ").replace('\n', "\r\n\r\n"),
        5 => actions.lines().map(|line| format!("> ***{}", line.replacen(". ", ".*** ", 1))).join("\n"),
        _ => return format!("Name,HP,AC,Actions\nThing,30,12,\"{}\"", actions.replace('\n', " ")),
    };
    format!("{head}Actions\n{actions}")
}

#[test]
fn every_figure_is_read_or_reported() {
    let mut dice = Seeded::new(1);
    for _ in 0..200 {
        let (clean, figures) = generated(&mut dice);
        let text = broken(&clean, &mut dice);
        let import = imported(&text);
        // Notes on the sheet and quotations in the report repeat the text, and account for nothing.
        let actions =
            import.entries[0].sheet().unwrap().actions.iter().map(|it| Action { gm: None, ..Action::clone(it) });
        let reported = import.problems.iter().filter_map(|it| it.what.split('“').next()).join("\n");
        let accounted = serde_json::to_string(&actions.collect_vec()).unwrap() + &reported;
        for figure in figures {
            assert!(accounted.contains(&figure), "{figure} is lost from:\n{text}\n{accounted}");
        }
    }
}

#[test]
fn broken_text_gives_the_same_actions_as_clean_text() {
    let mut dice = Seeded::new(2);
    let figures = |text: &str| {
        let actions = imported(text).entries[0].sheet().unwrap().actions.clone();
        actions
            .into_iter()
            .map(std::sync::Arc::unwrap_or_clone)
            .map(|it| (it.name, it.to_hit, it.save, it.dc, it.damage, it.rider))
            .collect_vec()
    };
    for _ in 0..200 {
        let (clean, _) = generated(&mut dice);
        let text = broken(&clean, &mut dice);
        assert_eq!(figures(&text), figures(&clean), "{text}");
    }
}

#[test]
fn dice_are_checked_against_their_average() {
    let block =
        "Thing\nAC 12\nHP 30\nActions\nBite. Melee Weapon Attack: +4 to hit. Hit: 5 (11d4 + 3) piercing damage.";
    assert!(problems(&imported(block)).iter().any(|it| it.contains("5 is not the average of 11d4 + 3")));
}

#[test]
fn damage_after_an_aside_is_added() {
    let block = "Thing\nAC 12\nHP 30\nActions\nBite. Melee Attack Roll: +5, reach 5 ft. Hit: 7 (1d8 + 3) Piercing damage—or \
                 12 (2d8 + 3) Piercing damage if the target is held—plus 3 (1d6) Acid damage.";
    let import = imported(block);
    assert_eq!(import.entries[0].sheet().unwrap().actions[0].damage, "1d8+3 piercing + 1d6 acid".parse().ok());
    assert!(problems(&import).iter().any(|it| it.contains("The GM must apply 2d8")));
}
