//! Telling a user what an import did not read.

use crate::{
    import::{Problem, Wounds},
    lists::{Lean, Sorting},
    store::{Creature, Listing},
    view::{File, bold, count},
};

/// A report of more lines or more characters than these is summed up, and attached in full.
const MOST_LINES: usize = 8;
const MOST_TEXT: usize = 1_500;
const SHOWN_IN_A_SUMMARY: usize = 4;

const REPORT_FILE: &str = "not-read.txt";

pub(crate) struct Report {
    pub lines: Vec<String>,
    pub file: Option<File>,
}

impl Report {
    pub fn of(problems: &[Problem]) -> Report {
        let heading = (!problems.is_empty()).then(|| bold("Not read"));
        let whole = problems.iter().map(|problem| format!("{problem}\n")).joined("");
        let item = |problem: &Problem| format!("• {problem}");
        if problems.len() <= MOST_LINES && whole.len() <= MOST_TEXT {
            return Report { lines: heading.into_iter().chain(problems.iter().map(item)).gather(), file: None };
        }
        let skipped = problems.iter().filter(|problem| problem.is_a_skip()).count();
        let minor = problems.iter().filter(|problem| problem.is_minor()).count();
        let sorts = [
            (skipped, format!("{skipped} skipped")),
            (problems.len() - skipped - minor, format!("{} to check", problems.len() - skipped - minor)),
            (minor, format!("{} of features that are left to the table", count(minor, "list"))),
        ];
        let sorts = sorts.into_iter().filter(|(number, _)| *number > 0).map(|(_, words)| words).joined(", ");
        let gravest = problems.iter().in_order_of(|problem| (!problem.is_a_skip(), problem.is_minor()));
        let lines = heading.into_iter().chain([format!("{sorts}. The attached {REPORT_FILE} has them all.")]);
        let lines = lines.chain(gravest.take(SHOWN_IN_A_SUMMARY).map(item)).gather();
        Report {
            lines,
            file: Some(File { name: REPORT_FILE.into(), bytes: whole.into_bytes(), alt: None, holds_data: false }),
        }
    }
}

/// A saved character keeps the wounds that play here has given them, so a file's other ones are only mentioned.
pub(crate) fn wounds_kept(name: &str, in_file: Option<&Wounds>, saved: Option<&Listing<Creature>>) -> Option<Problem> {
    let (file, saved) = (in_file?, &saved?.record);
    let differs = file.spent != saved.spent || file.health.is_some() && file.health != saved.health;
    let why = "Its wounds and spent uses stay as they were here. /hp and /feature set change them.";
    differs.then(|| Problem::new(name, why))
}
