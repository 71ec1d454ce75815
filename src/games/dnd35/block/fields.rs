//! Cutting a text into stat blocks, and each block into its labelled fields and its paragraphs.

use strum::Display;

use super::split_outside;
use crate::lists::{Lean, ListMap};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display)]
pub enum Field {
    Kind,
    HitDice,
    HitPoints,
    #[strum(to_string = "initiative")]
    Initiative,
    Speed,
    #[strum(to_string = "AC")]
    ArmorClass,
    BaseAttack,
    Attack,
    #[strum(to_string = "attacks")]
    FullAttack,
    Reach,
    SpecialAttacks,
    Qualities,
    Saves,
    Abilities,
    Feats,
    Challenge,
    Alignment,
    /// What has no bearing on a fight.
    Background,
}

/// Each label, the field that it starts, and what is put before its value. The longer of two like labels comes first.
const LABELS: [(&str, Field, &str); 52] = [
    ("size/type", Field::Kind, ""),
    ("size and type", Field::Kind, ""),
    ("hit dice", Field::HitDice, ""),
    ("hd", Field::HitDice, ""),
    ("hit points", Field::HitPoints, ""),
    ("hp", Field::HitPoints, ""),
    ("initiative", Field::Initiative, ""),
    ("init", Field::Initiative, ""),
    ("speed", Field::Speed, ""),
    ("spd", Field::Speed, ""),
    ("armor class", Field::ArmorClass, ""),
    ("ac", Field::ArmorClass, ""),
    ("base attack/grapple", Field::BaseAttack, ""),
    ("base atk", Field::BaseAttack, ""),
    ("bab", Field::BaseAttack, ""),
    ("grp", Field::BaseAttack, ""),
    ("full attack", Field::FullAttack, ""),
    ("full atk", Field::FullAttack, ""),
    ("melee", Field::FullAttack, ""),
    ("ranged", Field::FullAttack, "ranged: "),
    ("attacks", Field::FullAttack, ""),
    ("attack", Field::Attack, ""),
    ("atk", Field::Attack, ""),
    ("space/reach", Field::Reach, ""),
    ("reach", Field::Reach, "/"),
    ("space", Field::Background, ""),
    ("special attacks", Field::SpecialAttacks, ""),
    ("sa", Field::SpecialAttacks, ""),
    ("special qualities", Field::Qualities, ""),
    ("sq", Field::Qualities, ""),
    ("senses", Field::Qualities, ""),
    ("dr", Field::Qualities, "dr "),
    ("sr", Field::Qualities, "sr "),
    ("immune", Field::Qualities, "immunity to "),
    ("resist", Field::Qualities, "resistance to "),
    ("saves", Field::Saves, ""),
    ("sv", Field::Saves, ""),
    ("fort", Field::Saves, "Fort "),
    ("abilities", Field::Abilities, ""),
    ("str", Field::Abilities, "Str "),
    ("feats", Field::Feats, ""),
    ("challenge rating", Field::Challenge, ""),
    ("cr", Field::Challenge, ""),
    ("alignment", Field::Alignment, ""),
    ("al", Field::Alignment, ""),
    ("skills", Field::Background, ""),
    ("environment", Field::Background, ""),
    ("organization", Field::Background, ""),
    ("treasure", Field::Background, ""),
    ("advancement", Field::Background, ""),
    ("level adjustment", Field::Background, ""),
    ("languages", Field::Background, ""),
];

/// A longer field is no stat block's.
const LONGEST: usize = 3000;
const MOST_PARAGRAPHS: usize = 60;

#[derive(Default)]
pub struct Fields {
    pub line: usize,
    pub name: String,
    values: ListMap<Field, String>,
    /// By their lowercase names: `poison (ex): …`.
    pub paragraphs: Vec<(String, String)>,
    /// What stands among the fields, and belongs to none.
    pub strays: Vec<String>,
}

impl Fields {
    pub fn get(&self, field: Field) -> &str {
        self.values.get(&field).map_or("", |value| value.trim())
    }

    pub fn paragraph(&self, name: &str) -> Option<&str> {
        self.paragraphs.iter().find(|(own, _)| own == name).map(|(_, text)| text.as_str())
    }

    fn has(&self, field: Field) -> bool {
        self.values.contains_key(&field)
    }

    /// Other games' blocks have some of the same labels, but not these saves or this kind of Armor Class.
    fn is_a_block(&self) -> bool {
        let has_health = self.has(Field::HitDice) || self.has(Field::HitPoints);
        let is_ours = pattern!(r"(?i)\b(fort|ref|will)").is_match(self.get(Field::Saves))
            || self.get(Field::ArmorClass).contains("touch");
        has_health && is_ours
    }

    fn append(&mut self, field: Field, joint: &str, value: &str) {
        let whole = self.values.get_or_default(field);
        if whole.len() + value.len() <= LONGEST {
            *whole += if whole.is_empty() { "" } else { joint };
            *whole += value;
        } else if self.strays.len() < MOST_PARAGRAPHS {
            self.strays.push(value.chars().take(40).collect());
        }
    }
}

/// What the next line may be the rest of.
#[derive(Clone, Copy, Default)]
enum Open {
    #[default]
    Nothing,
    Field(Field),
    Paragraph,
}

#[derive(Default)]
struct Cutter {
    current: Fields,
    open: Open,
    /// The latest line that could be a name, and its number.
    heading: Option<(usize, String)>,
}

pub fn blocks(text: &str) -> impl Iterator<Item = Fields> {
    let (mut cutter, mut lines) = (Cutter::default(), (1..).zip(text.lines()));
    let cut = std::iter::from_fn(move || {
        let finished = lines.by_ref().find_map(|(number, line)| cutter.take(number, line));
        finished.or_else(|| Some(std::mem::take(&mut cutter.current)).filter(|last| !last.values.is_empty()))
    });
    cut.filter(Fields::is_a_block)
}

impl Cutter {
    /// Returns the block that this line comes after, if it starts another.
    fn take(&mut self, number: usize, line: &str) -> Option<Fields> {
        let line = line
            .replace(['–', '−', '‑'], "-")
            .replace('×', "x")
            .replace('½', "1/2")
            .replace('¼', "1/4")
            .replace('’', "'")
            .replace(['*', '_', '|'], "");
        let line = line.trim_start_matches(['#', '>', ' ']).split_whitespace().joined(" ");
        if line.is_empty() {
            self.open = Open::Nothing;
            return None;
        }
        if let Some(found) =
            pattern!(r"(?i)^([\w' -]{{3,40}}?) ?(?:\((?:ex|su|sp)\):?|:) (.*)|^(.{{0,40}}spells (?:known|prepared).*)")
                .captures(&line)
            && (labelled(&line).is_none() || pattern!(r"(?i)^[^:]*\((ex|su|sp)\)").is_match(&line))
            && self.current.is_a_block()
            && !pattern!(r"\bCR \d.*; ").is_match(&line)
        {
            let name = found.get(1).map_or("spells known".to_owned(), |name| name.as_str().to_lowercase());
            let text = found.get(2).or(found.get(3)).map_or("", |text| text.as_str());
            let has_room = self.current.paragraphs.len() < MOST_PARAGRAPHS;
            self.current.paragraphs.extend(has_room.then(|| (name, text.chars().take(LONGEST).collect())));
            self.open = if has_room { Open::Paragraph } else { Open::Nothing };
            return None;
        }
        // An adventure puts the name and the rating on one line.
        let (line, mut finished) = match pattern!(r"^([^:;]{{2,60}}?):? (CR \d.*)").captures(&line) {
            Some(found) if labelled(&line).is_none() => {
                self.heading = Some((number, found[1].to_owned()));
                (found[2].to_owned(), self.begin(number))
            }
            _ => (line, None),
        };
        for (at, piece) in split_outside(&line, pattern!(";")).into_iter().enumerate() {
            finished = self.take_piece(number, piece, at == 0).or(finished);
        }
        finished
    }

    fn take_piece(&mut self, number: usize, piece: &str, starts_line: bool) -> Option<Fields> {
        let is_kind = pattern!(r"^(?:[LNC][GNE]? )?(?i:fine|diminutive|tiny|small|medium|large|huge|gargantuan|colossal) (?i:{})( \(.*\))?$", super::qualities::TYPES).is_match(piece);
        let is_prose = matches!(self.open, Open::Paragraph) && !is_kind && !piece.contains(':');
        let found = labelled(piece).filter(|_| !is_prose).or(is_kind.then(|| (Field::Kind, piece.to_owned())));
        let Some((field, value)) = found else {
            self.go_on(number, piece, starts_line);
            return None;
        };
        let is_again = matches!(field, Field::Kind | Field::HitDice | Field::HitPoints) && self.current.has(field);
        let is_named = self.heading.is_some() && starts_line && field < Field::Initiative && self.current.is_a_block();
        let finished = if is_again || is_named || self.current.values.is_empty() && self.current.name.is_empty() {
            self.begin(number)
        } else {
            None
        };
        self.current
            .strays
            .extend(self.heading.take().map(|(_, line)| line).filter(|_| self.current.values.len() < 20));
        self.current.append(field, if field == Field::FullAttack { " or " } else { ", " }, &value);
        self.open = Open::Field(field);
        finished
    }

    fn begin(&mut self, number: usize) -> Option<Fields> {
        let (line, name) = self.heading.take().unwrap_or((number, String::new()));
        let next = Fields { line, name, ..Fields::default() };
        Some(std::mem::replace(&mut self.current, next)).filter(|last| !last.values.is_empty())
    }

    /// Text without a label is the rest of a field that was wrapped, or else prose or the next name.
    fn go_on(&mut self, number: usize, piece: &str, starts_line: bool) {
        let joint = if starts_line { " " } else { "; " };
        let follows_on = !starts_line || !piece.starts_with(char::is_uppercase);
        let is_unfinished = |text: &str| {
            pattern!(r"(,| and| or| plus| to)$").is_match(text) || text.matches('(').count() > text.matches(')').count()
        };
        let is_cut = matches!(self.open, Open::Field(field) if is_unfinished(self.current.get(field)));
        match (self.open, self.current.paragraphs.last_mut()) {
            (Open::Paragraph, Some((_, text))) if follows_on || !text.ends_with('.') || piece.len() > 60 => {
                *text += joint;
                text.extend(piece.chars().take(LONGEST.saturating_sub(text.len())));
            }
            (Open::Field(Field::HitPoints), _) if !starts_line => self.current.append(Field::Qualities, ", ", piece),
            (Open::Field(field), _) if follows_on || is_cut => {
                self.current.append(field, joint, piece);
            }
            _ => {
                let could_be_name = piece.chars().count() <= 60 && !piece.ends_with('.');
                self.heading = could_be_name.then(|| (number, piece.to_owned())).or(self.heading.take());
                self.open = Open::Nothing;
            }
        }
    }
}

/// The field that a piece of text starts, and its value.
fn labelled(piece: &str) -> Option<(Field, String)> {
    LABELS.iter().find_map(|(label, field, lead)| {
        let (start, rest) =
            piece.split_at_checked(label.len()).filter(|(start, _)| start.eq_ignore_ascii_case(label))?;
        // A lowercase word is the rest of a wrapped line, such as “melee (1d6)”.
        let is_label =
            rest.starts_with(':') || rest.starts_with(' ') && (start == "hp" || start.starts_with(char::is_uppercase));
        is_label.then(|| (*field, format!("{lead}{}", rest.trim_start_matches([':', ' ']))))
    })
}
