//! Names, and comparing them as people type them.

use std::{fmt, ops::Deref, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};
use smol_str::{SmolStr, format_smolstr};

use super::Unreadable;
use crate::lists::Lean;

/// One line of visible text, short enough for a button.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr)]
pub struct Name(SmolStr);

impl Name {
    pub const MAX: usize = 60;

    pub fn key(&self) -> String {
        key(&self.0)
    }

    /// `Goblin 3`, with the name cut short if the number would not fit.
    pub fn numbered(&self, number: u32) -> Name {
        let suffix = format!(" {number}");
        let stem: String = self.0.chars().take(Self::MAX - suffix.len()).collect();
        Name(format_smolstr!("{}{suffix}", stem.trim_end()))
    }

    /// The reverse of [`Name::numbered`].
    pub fn split_number(&self) -> (&str, Option<u32>) {
        let plain = |(_, number): &(&str, &str)| !number.starts_with(['0', '+']);
        let split =
            self.0.rsplit_once(' ').filter(plain).and_then(|(stem, number)| Some((stem, Some(number.parse().ok()?))));
        split.unwrap_or((&self.0, None))
    }
}

impl FromStr for Name {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Self, Unreadable> {
        let words = text.split(|c: char| c.is_whitespace() || c.is_control());
        let name = words.map(|word| word.replace(is_invisible_control, "")).filter(|word| !word.is_empty()).joined(" ");
        match name.chars().count() {
            length if length > Self::MAX => Err(Unreadable::LongName(length)),
            _ if key(&name).is_empty() => Err(Unreadable::BlankName),
            _ => Ok(Name(name.into())),
        }
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Control and direction characters, which could reorder or hide the text around them. Joiners are left alone, since
/// emoji and some scripts need them.
pub fn is_invisible_control(c: char) -> bool {
    let steers = matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{206f}' | '\u{feff}');
    steers || c.is_control() && !c.is_ascii_whitespace()
}

/// What is left of a name when case, accents, apostrophes and hyphens don't matter.
pub fn key(text: &str) -> String {
    let (mut folded, mut gap) = (String::with_capacity(text.len()), false);
    let mut keep = |c: char| match c {
        '\'' | '`' => {}
        _ if c == '-' || c.is_whitespace() => gap = !folded.is_empty(),
        _ if std::mem::take(&mut gap) => folded.extend([' ', c]),
        _ => folded.push(c),
    };
    if text.is_ascii() {
        text.bytes().for_each(|byte| keep(byte.to_ascii_lowercase().into()));
        return folded;
    }
    for c in text.chars().flat_map(char::to_lowercase) {
        // Other scripts stay as they are: spelled in Latin letters, different names would collide.
        let latin = matches!(c, '\u{80}'..='\u{36f}' | '\u{1e00}'..='\u{1eff}' | '\u{2000}'..='\u{206f}' | '\u{feff}');
        match latin.then(|| deunicode::deunicode_char(c)).flatten() {
            Some(plain) => plain.chars().for_each(&mut keep),
            None => keep(c),
        }
    }
    folded
}

/// The name that `typed` is most likely a slip for. It is only ever suggested, never used.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_among(typed, &names.into_iter().gather())
}

fn nearest_among<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    let typed: String = key(typed).chars().take(Name::MAX).collect();
    let scored = names.iter().map(|name| (strsim::normalized_damerau_levenshtein(&typed, &key(name)), *name));
    scored.filter(|(score, _)| *score >= 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// A number that stands for a name in a posted button or menu, whose list may since have changed.
pub fn name_mark(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_ignore_how_a_name_was_typed() {
        for (typed, stored) in [
            ("D’Arcy", "D'Arcy"),
            ("darcy", "D'Arcy"),
            ("eowyn", "Éowyn"),
            ("E\u{301}owyn", "Éowyn"),
            (" mumm\u{a0} ra ", "Mumm-Ra"),
            ("ИВАН", "Иван"),
        ] {
            assert_eq!(key(typed), key(stored), "{typed}");
        }
        assert_ne!(key("李"), key("里"));
    }

    #[test]
    fn names_are_bounded() {
        assert_eq!(&*"Mi\u{202e}ra\u{2069}".parse::<Name>().unwrap(), "Mira");
        assert_eq!("\u{200b} ".parse::<Name>(), Err(Unreadable::BlankName));
        assert_eq!("é".repeat(61).parse::<Name>(), Err(Unreadable::LongName(61)));
        assert_eq!("é".repeat(60).parse::<Name>().unwrap().numbered(200).chars().count(), 60);
    }
}
