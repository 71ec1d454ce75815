//! The lines of a stat block, without their markup.

use std::borrow::Cow;

use regex::Captures;

use crate::{
    import::{
        ImportError,
        draft::Field,
        prose::{self, Row},
    },
    lists::Lean,
    model::{Guard, Name},
};

/// A hundred lines for each of the most entries that a file may hold.
const MAX_LINES: usize = 100 * crate::import::MAX_ENTRIES;

/// Room for a whole block on one line.
const MAX_LINE: usize = 20_000;

pub struct Line {
    pub number: usize,
    pub text: String,
    /// How many `#` it had.
    pub heading: Option<usize>,
    pub bold: bool,
    pub after_gap: bool,
    /// It was too long to keep whole.
    pub is_cut: bool,
    quoted: bool,
    /// How many of Homebrewery's `{{` are open round it.
    depth: usize,
    /// What it is labelled as, and where its value starts.
    label: Option<(Field, usize)>,
}

/// The words that label a field, where the first may be followed only by a number.
const NUMBERED: &str = "armou?r class|ac|hit points|hp|hit dice|initiative|init|level|challenge(?: rating)?|cr|speed|proficiency bonus|pb|xp";
const WORDED: &str = "saving throws|saves|(?:damage |condition )?(?:resistances?|immunit(?:y|ies)|vulnerabilit(?:y|ies))|skills|senses|languages?|gear|alignment|habitat|treasure|source";

pub fn of(text: &str) -> Result<Vec<Line>, ImportError> {
    let (mut lines, mut after_gap, mut depth) = (Vec::<Line>::new(), true, 0_usize);
    if text.lines().filter(|line| !line.trim().is_empty()).nth(MAX_LINES).is_some() {
        return Err(ImportError::TooMany);
    }
    let blank = |hidden: &Captures| "\n".repeat(hidden[0].matches('\n').count());
    let text = pattern!(r"(?s)<!--.*?-->|<style.*?</style>").replace_all(text, blank);
    for (raw, number) in text.lines().zip(1..) {
        let is_cut = raw.len() > MAX_LINE;
        let raw = raw.split_at(raw.floor_char_boundary(MAX_LINE)).0;
        let inner = raw.trim_start_matches(['>', ' ', '\t']).trim_start_matches("- ").trim_end();
        // Bold italics mark a name even without its full stop.
        let inner = &*pattern!(r"^(\*\*\*[^*]*[^*.:!? ]) ?\*\*\* ([^.:(])").replace(inner, "$1.*** $2");
        let inner = &*pattern!("\u{ad}$").replace(inner, "-");
        depth += raw.matches("{{").count();
        let text = match inner.contains(char::is_alphanumeric) {
            true => prose::unmarked(&pattern!(r"\{{\{{\S*|\}}\}}|::|\||^#+|^\\[a-z]+").replace_all(inner, " "))
                .replace('\n', " "),
            false => String::new(),
        };
        let heading = Some(inner.chars().take_while(|c| *c == '#').count()).filter(|hashes| *hashes > 0);
        let bold =
            heading.is_some() || ["**", "__", "_**", "*__", "<b>", "<strong>"].iter().any(|it| inner.starts_with(it));
        let quoted = raw.trim_start().starts_with('>');
        for text in unjoined(&text).lines() {
            match lines.last_mut().filter(|last| !after_gap && last.runs_on_into(text)) {
                Some(last) => {
                    last.text = prose::rejoined(&format!("{} {text}", last.text));
                    last.label = label(&last.text).filter(|_| last.heading.is_none());
                }
                None => {
                    let (text, label) = (text.to_owned(), label(text).filter(|_| heading.is_none()));
                    lines.push(Line { number, text, heading, bold, after_gap, is_cut, quoted, depth, label });
                }
            }
        }
        after_gap = text.is_empty();
        depth = depth.saturating_sub(raw.matches("}}").count());
    }
    Ok(lines)
}

/// A block that has lost its line breaks, with those of its head put back.
fn unjoined(text: &str) -> Cow<'_, str> {
    let vitals = pattern!(r" (?:Armou?r Class|AC):? [0-9].* (?:Hit Points|HP):? [0-9]");
    let Some(vitals) = vitals.find(text) else { return text.into() };
    let rating = pattern!(r" (?:Challenge|CR):? [0-9/]+(?: ?\([^()]*\))?(?: Proficiency Bonus \+[0-9]+)?");
    let end = rating.find_at(text, vitals.start()).map_or(vitals.end(), |rating| rating.end());
    let labels = pattern!(
        r" ((?:Tiny|Small|Medium|Large|Huge|Gargantuan) [A-Za-z ()]+,|(?:Armou?r Class|AC|Hit Points|HP|Speed|Challenge|CR):? [0-9]|STR |MOD SAVE MOD SAVE MOD|Saving Throws|Skills|Senses|Languages|(?:Damage |Condition )?(?:Resistances|Immunities|Vulnerabilities))"
    );
    let gap = if rating.is_match(&text[..end]) { "\n" } else { "" };
    format!(
        "{}{gap}{}",
        labels.replace_all(&text[..end], "\n$1"),
        text[end..].strip_prefix(' ').filter(|_| !gap.is_empty()).unwrap_or(&text[end..])
    )
    .into()
}

fn label(text: &str) -> Option<(Field, usize)> {
    let text = text.chars().take(40).collect::<String>().to_ascii_lowercase();
    let found = pattern!(r"^(?:({NUMBERED})[:. ]*([0-9+½¼⅛-]|walk|fly|swim)|({WORDED})[: ]+(.))").captures(&text)?;
    let label = match found.get(1).or(found.get(3))?.as_str().trim_start_matches("damage ") {
        "armor class" | "armour class" | "ac" => Field::Ac,
        "hit points" | "hp" => Field::Hp,
        "hit dice" => Field::HitDice,
        "initiative" | "init" => Field::Initiative,
        "level" => Field::Level,
        "speed" => Field::Speed,
        "saving throws" | "saves" => Field::Saves,
        "skills" => Field::Skills,
        "senses" => Field::Senses,
        "challenge" | "challenge rating" | "cr" => Field::Challenge,
        word if word.starts_with("resist") => Field::Defence(Guard::Resist),
        word if word.starts_with("immun") || word.starts_with("condition") => Field::Defence(Guard::Immune),
        word if word.starts_with("vulner") => Field::Defence(Guard::Vulnerable),
        _ => Field::Other,
    };
    Some((label, found.get(2).or(found.get(4))?.start()))
}

impl Line {
    pub fn field(&self) -> Option<Field> {
        self.label.map(|(label, _)| label)
    }

    /// Its labels and values: several may share a line, as in `AC 15 Initiative +2`.
    pub fn fields(&self) -> Vec<(Field, String)> {
        let lower = self.text.to_ascii_lowercase();
        let next = pattern!(r" (armou?r class|ac|hit points|hp|initiative|speed|challenge|cr):? [0-9+-]");
        let cuts: Vec<usize> = next.find_iter(&lower).take(5).map(|found| found.start() + 1).gather();
        let spans = [0].into_iter().chain(cuts.clone()).zip(cuts.into_iter().chain([self.text.len()]));
        let field = |(start, end)| {
            let part: &str = self.text.get(start..end)?;
            let (label, value) = label(part)?;
            Some((label, part.get(value..)?.trim().to_owned()))
        };
        spans.filter_map(field).gather()
    }

    pub fn is_vital(&self) -> bool {
        matches!(self.field(), Some(Field::Ac | Field::Hp))
    }

    /// Whether it is like `Large monstrosity, neutral good`.
    pub fn is_size(&self) -> bool {
        self.heading.is_none()
            && pattern!(r"^(?i-u:tiny|small|medium|large|huge|gargantuan)\b[^.]*$").is_match(&self.text)
    }

    pub fn has_scores(&self) -> bool {
        pattern!(r"^(?i-u:str\w* ([0-9]|dex)|str$|mod save|stat score|ability score)").is_match(&self.text)
    }

    pub fn could_be_name(&self) -> bool {
        self.after_gap && self.text.len() <= Name::MAX && !self.text.contains(['.', ':']) && !self.is_section()
    }

    pub fn is_section(&self) -> bool {
        self.text.len() < 60 && prose::section_named(&self.text).is_some()
    }

    /// Whether it lies outside the block that `first` names.
    pub fn closes(&self, first: &Line) -> bool {
        let new_chapter =
            self.heading.zip(first.heading).is_some_and(|(own, first)| own <= first) && !self.is_section();
        new_chapter || self.depth < first.depth || first.quoted && !self.quoted && self.after_gap
    }

    pub fn row(&self) -> Row<'_> {
        Row { text: &self.text, bold: self.bold, after_gap: self.after_gap }
    }

    /// Whether it ends in half a word, or is a label whose value is on the next line.
    fn runs_on_into(&self, next: &str) -> bool {
        let is_split = self.text.ends_with('-') && next.starts_with(char::is_lowercase);
        let is_bare_label = || {
            pattern!(r"^(?:{NUMBERED}|{WORDED}):?$").is_match(&self.text.to_ascii_lowercase()) && label(next).is_none()
        };
        self.text.len() < MAX_LINE && (is_split || self.text.len() < 30 && self.heading.is_none() && is_bare_label())
    }
}
