//! Cutting a text into one passage for each creature, in the games whose stat blocks have no fixed first line.

use super::{StatBlock, vocabulary::unshouted};
use crate::{
    lists::Lean,
    model::{Name, Sheet},
};

/// A longer passage loses lines from its middle, and a longer line its end.
const MOST_LINES: usize = 400;
const LONGEST_LINE: usize = 1_000;
/// A name may have this many lines under it that look like names too.
const MOST_SUBTITLES: usize = 2;

/// How to know one game's lines.
#[derive(Clone, Copy)]
pub struct Layout {
    /// Every block has just one such line.
    pub is_anchor: fn(&str) -> bool,
    /// A stat or a heading, and so no creature's name.
    pub is_known: fn(&str) -> bool,
}

struct Line {
    number: usize,
    text: String,
    /// A blank line, or the start of the text, comes before it.
    is_apart: bool,
}

/// Each creature's block with only its name read, and its other lines without their Markdown.
pub fn passages(text: &str, layout: Layout) -> impl Iterator<Item = (StatBlock, Vec<String>)> {
    let mut lines = plain_lines(text);
    let (mut held, mut anchor, mut is_cut) = (Vec::<Line>::new(), None, false);
    std::iter::from_fn(move || {
        for line in lines.by_ref() {
            let is_anchor = (layout.is_anchor)(&line.text);
            if held.len() >= MOST_LINES {
                let from = anchor.map_or(0, |at: usize| (at + 1).max(MOST_LINES / 2));
                held.drain(from..(from + MOST_LINES / 4).min(held.len()));
                is_cut = true;
            }
            held.push(line);
            let last = held.len() - 1;
            match anchor {
                _ if !is_anchor => {}
                None => anchor = Some(last),
                Some(earlier) => {
                    let next = earlier + 1 + layout.title(&held[earlier + 1..last]).unwrap_or(last - earlier - 1);
                    let rest = held.split_off(next);
                    anchor = Some(rest.len() - 1);
                    return Some(layout.passage(
                        std::mem::replace(&mut held, rest),
                        earlier,
                        std::mem::take(&mut is_cut),
                    ));
                }
            }
        }
        anchor.take().map(|anchor| layout.passage(std::mem::take(&mut held), anchor, is_cut))
    })
}

impl Layout {
    fn passage(self, mut lines: Vec<Line>, anchor: usize, is_cut: bool) -> (StatBlock, Vec<String>) {
        let title = self.title(&lines[..anchor]).map(|at| lines.remove(at));
        let block = StatBlock {
            line: title.as_ref().or(lines.first()).map_or(1, |line| line.number),
            name: title.map(|line| unshouted(named(&line.text).unwrap_or(&line.text))).unwrap_or_default(),
            sheet: Sheet::default(),
            unread: Vec::from_iter(is_cut.then(|| format!("some of its lines, as it has over {MOST_LINES}"))),
            faults: Vec::new(),
        };
        (block, lines.into_iter().map(|line| line.text).collect())
    }

    /// Which of the lines above a creature's stats is its name.
    fn title(self, above: &[Line]) -> Option<usize> {
        above.iter().rposition(|line| named(&line.text).is_some()).or_else(|| {
            let nearest = above.iter().rposition(|line| self.is_title(&line.text))?;
            let mut run = (0..=nearest).rev().take(1 + MOST_SUBTITLES).take_while(|at| self.is_title(&above[*at].text));
            Some(run.find(|at| above[*at].is_apart).unwrap_or(nearest))
        })
    }

    fn is_title(self, text: &str) -> bool {
        let words = || text.split(' ');
        let is_in_capitals = || words().all(|word| word.len() <= 3 || !word.starts_with(char::is_lowercase));
        text.chars().count() <= Name::MAX
            && text.contains(char::is_alphabetic)
            && !text.contains([':', ',', ';'])
            && !text.ends_with('.')
            && (words().count() <= 3 || is_in_capitals())
            && !(self.is_known)(text)
    }
}

fn named(line: &str) -> Option<&str> {
    line.split_once(':').filter(|(label, _)| label.trim().eq_ignore_ascii_case("name")).map(|(_, name)| name.trim())
}

fn plain_lines(text: &str) -> impl Iterator<Item = Line> {
    let mut follows_blank = true;
    text.lines().zip(1..).filter_map(move |(line, number)| {
        let is_heading = line.starts_with('#');
        let line = line[..line.floor_char_boundary(LONGEST_LINE)].trim_start_matches(['#', '>', '-', '•', ' ', '\t']);
        let text = line.replace(['*', '_'], "").replace('|', " ").split_whitespace().joined(" ");
        let is_blank = !text.contains(char::is_alphanumeric);
        let is_apart = std::mem::replace(&mut follows_blank, is_blank) || is_heading;
        (!is_blank).then_some(Line { number, text, is_apart })
    })
}
