//! Splits `fireball targets:Goblin 1-3, ogre slot:4` into its leading text and its `name:value` pairs.

use super::{mistake, names};
use crate::sandbox::Error;

/// Every text is a slice of the line with its quotes and trailing space, so the last one is a suffix of the line.
#[derive(Debug)]
pub struct Pairs<'a> {
    pub lead: &'a str,
    /// Each value, with the position of its name among those that were known.
    pub named: Vec<(usize, &'a str)>,
}

/// A value runs to the next known `name:` that is not in quotes. `what` says what a name is, for mistakes.
pub fn split<'a>(text: &'a str, known: &[&str], what: &str) -> Result<Pairs<'a>, Error> {
    let mut pairs = Pairs { lead: "", named: Vec::new() };
    let mut current = None;
    let (mut value, mut rest) = (text, text.trim_start());
    loop {
        let next = known.iter().enumerate().find_map(|(index, name)| Some((index, after_name(rest, name)?)));
        if next.is_none() && !rest.is_empty() {
            refuse_unknown_name(rest, known, what)?;
            rest = rest[word(rest).len()..].trim_start();
            continue;
        }
        let ended = value[..value.len() - rest.len()].trim_start();
        match current {
            Some(index) => pairs.named.push((index, ended)),
            None => pairs.lead = ended,
        }
        let Some((index, after)) = next else { return Ok(pairs) };
        if pairs.named.iter().any(|(earlier, _)| *earlier == index) {
            mistake!("{}: is given twice.", known[index]);
        }
        // What touches the colon is a value, whatever it looks like.
        (current, value, rest) = (Some(index), after, after[word(after).len()..].trim_start());
    }
}

/// The first word of a text. A quoted phrase is one word.
pub fn word(text: &str) -> &str {
    let quoted = text.strip_prefix('"').and_then(|inside| inside.find('"')).map_or(0, |end| end + 2);
    &text[..text[quoted..].find(char::is_whitespace).map_or(text.len(), |end| quoted + end)]
}

/// A value without its padding, or the quotes around it.
pub fn unquote(value: &str) -> &str {
    let value = value.trim();
    value.strip_prefix('"').and_then(|it| it.strip_suffix('"')).filter(|it| !it.contains('"')).unwrap_or(value)
}

fn after_name<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(name.len())?;
    rest.strip_prefix(':').filter(|_| start.eq_ignore_ascii_case(name))
}

/// Prose has a space after its colon, so `level:3` was meant as an option while `attack: sword` may not have been.
fn refuse_unknown_name(text: &str, known: &[&str], what: &str) -> Result<(), Error> {
    let Some((name, value)) = word(text).split_once(':') else { return Ok(()) };
    let like_a_name = name.len() > 1 && name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
    let meant = !value.is_empty() || names::nearest(name, known.iter().copied()).is_some();
    if like_a_name && meant && !value.starts_with("//") {
        mistake!("There is no {what} \"{name}\".{}", names::hint(name, known));
    }
    Ok(())
}
