//! Stat blocks as the Marvel Super Heroes books print them.

use super::{
    rank::PowerRank,
    sheets::{self, leading_rating, read_abilities, read_row, usual_name},
    stats::{self, Rating, ability_name},
};
use crate::{
    games::{
        StatBlock, StatBlocks,
        passages::{Layout, passages},
    },
    lists::Lean,
    model::{MAX_HP, Name, Refusal, Save, key},
};

/// The headings under which powers are listed.
const POWERS: [&str; 6] = ["powers", "known powers", "spells", "equipment", "weapons", "magic"];
/// Those under which nothing has a rule here.
const OTHERS: [&str; 10] = [
    "talents",
    "contacts",
    "background",
    "history",
    "limitation",
    "limitations",
    "weakness",
    "weaknesses",
    "role playing notes",
    "notes",
];

pub fn read(text: &str) -> StatBlocks<'_> {
    let layout = Layout {
        is_anchor: |line| abilities(line).0.iter().any(|(ability, _)| *ability == Save::Fighting),
        is_known: |line| {
            is_heading(line) || is_faserip(line) || !abilities(line).0.is_empty() || variable().is_match(line)
        },
    };
    Box::new(passages(text, layout).map(|(block, lines)| {
        let mut reader = Reader { block, lists_powers: false };
        lines.iter().for_each(|line| reader.line(line));
        let Reader { mut block, .. } = reader;
        for (_, ability) in stats::ABILITIES.into_iter().filter(|(_, it)| stats::given(&block.sheet, *it).is_none()) {
            block.faults.push((ability_name(ability), "No rank could be read, so it counts as Typical.".to_owned()));
        }

        block
    }))
}

struct Reader {
    block: StatBlock,
    lists_powers: bool,
}

impl Reader {
    fn line(&mut self, line: &str) {
        let (ranks, rest) = abilities(line);
        ranks.iter().for_each(|(ability, rating)| self.give(&ability_name(*ability), &rating.word()));
        let (label, value) = line.split_once(':').unwrap_or((line, ""));
        match () {
            () if is_faserip(line) => {}
            () if !ranks.is_empty() => self.variables(&rest),
            () if variable().find(line).is_some_and(|found| found.start() == 0) => self.variables(line),
            () if is_heading(label) && !self.is_power(label, value) => {
                self.lists_powers = POWERS.contains(&&*key(label));
                match self.lists_powers {
                    true => self.list(value),
                    false => self.block.unread.push(label.to_owned()),
                }
            }
            () if self.lists_powers || self.is_power(label, value) => self.powers(line),
            () if value.is_empty() => {}
            () => self.block.unread.push(label.to_owned()),
        }
    }

    /// Outside the list of powers, only a line that is a name and a rank is one.
    fn is_power(&self, label: &str, value: &str) -> bool {
        !OTHERS.contains(&&*key(label)) && stats::read_rating(value).is_ok() && value.contains(char::is_alphabetic)
    }

    /// Health, Karma, Resources and Popularity.
    fn variables(&mut self, text: &str) {
        for found in variable().captures_iter(text) {
            let (name, value) = (key(&found[1]), found[2].trim());
            match (&*name, value.parse::<u32>()) {
                ("health", Ok(health @ 1..=MAX_HP)) => self.block.sheet.hp = Some(health),
                ("health", _) => self.block.faults.push(("HP".into(), format!("“{value}” is no Health."))),
                ("karma", _) => self.give("karma", value),
                _ => self.block.unread.push(format!("{} {value}", &found[1])),
            }
        }
        let rest = variable().replace_all(text, "");
        self.block.unread.extend(rest.contains(char::is_alphanumeric).then(|| rest.trim().to_owned()));
    }

    fn powers(&mut self, line: &str) {
        match line.split_once(':').filter(|(name, _)| !name.contains([',', ';'])) {
            Some((name, words)) => self.power(name, words),
            // A sentence is the rest of the description above it.
            None if line.ends_with('.') || line.starts_with(char::is_lowercase) && line.len() > Name::MAX => {}
            None => self.list(line),
        }
    }

    /// `Body Armor Good, Flight (Ex)`.
    fn list(&mut self, text: &str) {
        for item in text.split([',', ';']).map(str::trim).filter(|item| !["", "none"].contains(&&*key(item))) {
            self.power(item, "");
        }
    }

    /// The rank ends the name, or else it is the first in the description.
    fn power(&mut self, name: &str, description: &str) {
        let words = name.split([' ', ':']).filter(|word| !["", "-", "–", "—"].contains(word)).gather();
        let rated = (1..words.len()).find_map(|at| {
            let tail = words[at..].join(" ");
            let rating = stats::read_rating(tail.strip_prefix('(').map_or(&tail, |it| it.trim_end_matches(')')));
            Some((words[..at].join(" "), rating.ok()?))
        });
        let Some((name, rating)) = rated.or_else(|| Some((name.to_owned(), rank_in(description)?))) else {
            return self.block.unread.push(name.to_owned());
        };
        let usual = usual_name(&name);
        match sheets::power_value(&usual, rating) {
            Some(value) => self.give(&usual, &value),
            None => {
                self.give(&usual, &Rating { number: rating.rank.number(), ..rating }.word());
                self.block.unread.push(format!("the rank number {} of {name}", rating.number));
            }
        }
    }

    fn give(&mut self, name: &str, value: &str) {
        match format!("{} {value}", key(name)).parse().map_err(Refusal::from).and_then(stats::check_trait) {
            Ok(given) => self.block.sheet.traits.insert(given),
            Err(why) => self.block.faults.push((name.to_owned(), why.to_string())),
        }
    }
}

/// The abilities that a line begins with, and the rest of it.
fn abilities(line: &str) -> (Vec<(Save, Rating)>, String) {
    let words = line.split([' ', ':', ',', ';', '=']).filter(|word| !word.is_empty()).gather();
    let words = &words[usize::from(words.first().is_some_and(|first| is_faserip(first)))..];
    let (read, rest) = read_row(words).map_or_else(|| read_abilities(words), |row| (row, &[][..]));
    // “A good man” is no Agility.
    let rest = rest.join(" ");
    let is_prose =
        read.len() == 1 && words[0].len() == 1 && rest.contains(char::is_alphabetic) && !variable().is_match(&rest);
    if is_prose { (Vec::new(), line.to_owned()) } else { (read, rest) }
}

/// A short name counts only at the start or with its number, since “in” and “am” are words too.
fn rank_in(description: &str) -> Option<Rating> {
    let words = description.split(' ').map(|word| word.trim_matches([',', '.', ';'])).filter(|word| !word.is_empty());
    let words = words.gather();
    (0..words.len()).find_map(|at| {
        let (rating, rest) = leading_rating(&words[at..])?;
        let (word, length) = (words[at], words.len() - at - rest.len());
        let is_spelt_out = word.len() > 3 && word.parse::<PowerRank>().is_ok();
        let has_number = length > 1 || word.contains(|c: char| c.is_ascii_digit());
        let stands_alone = at == 0 && rest.first().is_none_or(|next| !["the", "a", "an", "his", "her"].contains(next));
        (word.starts_with(char::is_uppercase) && (is_spelt_out || has_number || stands_alone) || words.len() == length)
            .then_some(rating)
    })
}

fn variable() -> &'static regex::Regex {
    pattern!(r"(?i)\b(health|karma|resources|popularity|pop)\b ?[:=]? ?(-?\d+|\p{{L}}+ ?(?:\(\d+\)|\d+)?)[,;]?")
}

fn is_heading(label: &str) -> bool {
    let label = key(label.trim_end_matches(':'));
    [&POWERS[..], &OTHERS[..]].concat().contains(&&*label)
}

/// The head of a row of ranks, or a heading that says no more.
fn is_faserip(line: &str) -> bool {
    ["faserip", "statistics", "stats", "abilities"].contains(&&*key(line).replace([' ', ':'], ""))
}
