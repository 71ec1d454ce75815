//! A place in the text being read, and the words, numbers and symbols found there.

use super::pool::starts_like_dice;
use crate::dice::{
    error::{DiceError, excerpt},
    tree::limits::MAX_NUMBER,
};

pub const NUMBER_WORDS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

/// Phones and PDFs turn a hyphen into any of these.
pub const MINUSES: &[char] = &['-', '−', '–', '—', '‐', '‑'];

/// The text not yet read. A method that finds nothing leaves the cursor where it was.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    /// What is left, from its first visible character.
    pub fn rest(self) -> &'a str {
        self.rest.trim_start()
    }

    /// Whether more text follows with no space before it.
    pub fn touches_more(self) -> bool {
        self.touches(|c| !c.is_whitespace())
    }

    /// Whether the very next character passes `test`.
    pub fn touches(self, test: impl Fn(char) -> bool) -> bool {
        self.rest.starts_with(test)
    }

    /// Whether a comparison with a number comes next, such as `>= 15`.
    pub fn at_comparison(self) -> bool {
        let after = self.rest().trim_start_matches(['<', '>', '=']);
        after.len() < self.rest().len() && Self::new(after).digits().is_some()
    }

    /// Runs `read`, and goes back if it finds nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    pub fn symbol(&mut self, any_of: &[char]) -> Option<()> {
        self.rest = self.rest().strip_prefix(any_of)?;
        Some(())
    }

    pub fn word(&mut self) -> Option<&'a str> {
        self.run_of(char::is_alphabetic)
    }

    pub fn keyword(&mut self, any_of: &[&str]) -> Option<()> {
        self.attempt(|ahead| {
            let word = ahead.word()?;
            any_of.iter().any(|keyword| word.eq_ignore_ascii_case(keyword)).then_some(())
        })
    }

    /// A number in digits. One that is too big comes back as just too big, for the limits to refuse.
    pub fn digits(&mut self) -> Option<u32> {
        let too_big = MAX_NUMBER + 1;
        Some(self.run_of(|c| c.is_ascii_digit())?.parse().unwrap_or(too_big).min(too_big))
    }

    /// Digits with no space before them.
    pub fn touching_digits(&mut self) -> Option<u32> {
        if self.touches_more() { self.digits() } else { None }
    }

    pub fn number_word(&mut self) -> Option<u32> {
        self.attempt(|ahead| {
            let word = ahead.word()?;
            (0..).zip(NUMBER_WORDS).find_map(|(number, name)| word.eq_ignore_ascii_case(name).then_some(number))
        })
    }

    pub fn number(&mut self) -> Option<u32> {
        self.digits().or_else(|| self.number_word())
    }

    /// Refuses what is left, blaming the next word through `unknown` if there is one.
    pub fn unexpected(mut self, unknown: fn(&str) -> DiceError) -> DiceError {
        let rest = self.rest();
        let is_dice = starts_like_dice(self);
        let mut ahead = self;
        ahead.symbol(&['(', ',']);
        if ahead.keyword(&["max", "maximum"]).is_some() {
            return DiceError::StrayCap;
        }
        self.symbol(&['[']);
        match self.word() {
            Some(word) if word.eq_ignore_ascii_case("per") => DiceError::BadScaling,
            Some(word) if !is_dice => unknown(word),
            _ => DiceError::Unexpected(excerpt(rest)),
        }
    }

    fn run_of(&mut self, belongs: impl Fn(char) -> bool) -> Option<&'a str> {
        let text = self.rest();
        let (run, rest) = text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()));
        if run.is_empty() {
            return None;
        }
        self.rest = rest;
        Some(run)
    }
}
