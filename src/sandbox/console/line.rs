//! The grammar of one line at the prompt.

use crate::sandbox::{
    Error,
    client::{mistake, names},
};

pub const VERBS: [&str; 8] = ["press", "pick", "submit", "as", "in", "pins", "help", "quit"];

#[derive(Debug, PartialEq)]
pub struct Line<'a> {
    /// Who acts, for this line only.
    pub user: Option<String>,
    pub action: Action<'a>,
}

#[derive(Debug, PartialEq)]
pub enum Action<'a> {
    Slash(&'a str),
    Suggest(&'a str),
    PressNumber(usize),
    Press(&'a str),
    Pick { menu: Option<char>, labels: &'a str },
    Submit(&'a str),
    As(String),
    In(String),
    Pins,
    Help,
    Quit,
    Nothing,
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a str) -> Result<Self, Error> {
        let (user, text) = speaker(line.trim());
        let (verb, rest) = text.split_once(char::is_whitespace).map_or((text, ""), |(verb, rest)| (verb, rest.trim()));
        let action = match (verb.to_lowercase().as_str(), rest) {
            _ if text.is_empty() || text.starts_with('#') => Action::Nothing,
            ("help" | "?", "") => Action::Help,
            _ if text.starts_with('/') => Action::Slash(&text[1..]),
            _ if text.starts_with('?') => Action::Suggest(&text[1..]),
            _ if let Ok(number) = text.parse() => Action::PressNumber(number),
            ("press", "") => mistake!("Press what? Type a button's number, or `press Undo`."),
            ("press", label) => Action::Press(label),
            ("pick", "") => mistake!("Pick what? Name a menu's options, as in `pick Goblin 1, Ogre`."),
            ("pick", labels) => match labels.as_bytes() {
                [letter, b':', ..] if letter.is_ascii_alphabetic() => {
                    Action::Pick { menu: Some(letter.to_ascii_lowercase().into()), labels: labels[2..].trim() }
                }
                _ => Action::Pick { menu: None, labels },
            },
            ("submit", values) => Action::Submit(values),
            ("as", user) if let Some(user) = name(user, '@') => Action::As(user),
            ("as", _) => mistake!("Name a user in one word, as in `as ted`."),
            ("in", channel) if let Some(channel) = channel_name(channel) => Action::In(channel),
            ("in", _) => mistake!("Name a channel in one word, as in `in #side`."),
            ("pins", "") => Action::Pins,
            ("quit" | "exit", "") => Action::Quit,
            _ => match names::nearest(verb, VERBS.into_iter()) {
                // The first letter must agree, or `cast` would pass for `as`.
                Some(nearest) if nearest != verb && verb.starts_with(&nearest[..1]) => {
                    mistake!("There is no \"{verb}\". Did you mean {nearest}?")
                }
                _ => mistake!("Commands start with a slash, as in /{verb}. Type help for the rest."),
            },
        };
        Ok(Self { user, action })
    }
}

/// Takes `ted:` off the front of a line.
pub fn speaker(line: &str) -> (Option<String>, &str) {
    match line.split_once(':') {
        Some((user, rest)) if let Some(user) = name(user, '@') => (Some(user), rest.trim_start()),
        _ => (None, line),
    }
}

/// `#side`, `#table>thread`, or `#@gm` for someone's direct messages.
fn channel_name(text: &str) -> Option<String> {
    let text = text.strip_prefix('#').unwrap_or(text);
    text.split('>').all(|part| name(part, '@').is_some()).then(|| text.to_lowercase())
}

fn name(text: &str, sigil: char) -> Option<String> {
    let name = text.strip_prefix(sigil).unwrap_or(text);
    let valid =
        name.starts_with(char::is_alphanumeric) && name.chars().all(|it| it.is_alphanumeric() || "_-./".contains(it));
    valid.then(|| name.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn action(line: &str) -> Action<'_> {
        Line::parse(line).unwrap().action
    }

    #[test]
    fn every_form_of_line() {
        assert_eq!(action(" /cast spell:fireball "), Action::Slash("cast spell:fireball"));
        assert_eq!(action("?cast spell:fire"), Action::Suggest("cast spell:fire"));
        assert_eq!(action("2"), Action::PressNumber(2));
        assert_eq!(action("press Also hit Alice"), Action::Press("Also hit Alice"));
        assert_eq!(action("pick Goblin 1, Ogre"), Action::Pick { menu: None, labels: "Goblin 1, Ogre" });
        assert_eq!(action("pick B: Ogre"), Action::Pick { menu: Some('b'), labels: "Ogre" });
        assert_eq!(action("submit name:Ann"), Action::Submit("name:Ann"));
        assert_eq!(action("as @Ted"), Action::As("ted".into()));
        assert_eq!(action("in #club/side"), Action::In("club/side".into()));
        assert_eq!(["in #@gm", "in #table>side"].map(action), ["@gm", "table>side"].map(|it| Action::In(it.into())));
        assert_eq!(action("#note: nothing"), Action::Nothing);
    }

    #[test]
    fn a_name_in_front_acts_once() {
        assert_eq!(Line::parse("Ted: 2"), Ok(Line { user: Some("ted".into()), action: Action::PressNumber(2) }));
        assert_eq!(Line::parse("/roll:x").unwrap().user, None);
    }

    #[test]
    fn mistakes_say_what_to_type() {
        let error = |line| Line::parse(line).unwrap_err().to_string();
        assert_eq!(error("pres Undo"), "There is no \"pres\". Did you mean press?");
        assert_eq!(error("cast fireball"), "Commands start with a slash, as in /cast. Type help for the rest.");
    }
}
