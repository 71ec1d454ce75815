//! The units that durations are given in.

use strum::EnumString;

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum TimeUnit {
    Round,
    /// Only in the games that count in turns.
    Turn,
    #[strum(serialize = "minute", serialize = "min")]
    Minute,
    #[strum(serialize = "hour", serialize = "hr")]
    Hour,
    Day,
}

impl TimeUnit {
    /// From a word in lower case, which may be a plural.
    pub fn named(word: &str) -> Option<TimeUnit> {
        word.trim().trim_end_matches('s').parse().ok()
    }

    /// How many rounds it has, in a game with so many to the minute.
    pub fn rounds(self, to_a_minute: u32) -> Option<u32> {
        match self {
            TimeUnit::Round => Some(1),
            TimeUnit::Turn => None,
            TimeUnit::Minute => Some(to_a_minute),
            TimeUnit::Hour => Some(60 * to_a_minute),
            TimeUnit::Day => Some(24 * 60 * to_a_minute),
        }
    }
}
