//! Undoing what web pages, Markdown and PDFs do to text.

use regex::Captures;

use crate::{import::number, lists::Lean};

/// Text without Markdown or HTML, and with single spaces.
pub fn unmarked(text: &str) -> String {
    let text = pattern!(r"</p>|</li>|</tr>|</h[1-6]>|<br ?/?>").replace_all(text, "\n");
    let text = pattern!(r"\[([^\[\]]*)\]\([^()]*\)").replace_all(&text, "$1");
    let text = pattern!(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]").replace_all(&text, "$1");
    let text = pattern!(r"</?[a-z][^<>]*>|[*_`]").replace_all(&text, "");
    let entity = |found: &Captures| {
        let code = found[1].strip_prefix('#').and_then(|code| char::from_u32(code.parse().ok()?));
        code.unwrap_or(match &found[1] {
            "amp" => '&',
            "ndash" | "mdash" | "minus" => '-',
            "rsquo" | "lsquo" | "apos" => '\'',
            "quot" | "ldquo" | "rdquo" => '"',
            _ => ' ',
        })
        .to_string()
    };
    let text = number::plain(&pattern!(r"&(#[0-9]+|[a-z]{{2,6}});").replace_all(&text, entity));
    let text = text.replace('ﬁ', "fi").replace('ﬂ', "fl").replace('ﬀ', "ff").replace('ﬃ', "ffi");
    text.lines().map(|line| line.split_whitespace().joined(" ")).filter(|line| !line.is_empty()).joined("\n")
}

/// Text without the hyphens that cut its words at the ends of lines.
pub fn rejoined(text: &str) -> String {
    let joined = |found: &Captures| match (&found[1], &found[2]) {
        (_, "and" | "or") => found[0].to_owned(),
        (first @ ("foot" | "level" | "half"), second) => format!("{first}-{second}"),
        (first, second) if first.ends_with(|c: char| c.is_ascii_digit()) => format!("{first}-{second}"),
        (first, second) => format!("{first}{second}"),
    };
    pattern!(r"([A-Za-z0-9]+)-[ \n]([a-z]+)").replace_all(text, joined).into_owned()
}

/// A passage with its words whole, its dice in one spelling, and no full stop in `ft.` unless it ends a sentence.
pub fn tidied(text: &str) -> String {
    let dice = |found: &Captures| {
        let count = found.get(2).map_or("1".into(), |count| count.as_str().replace(['l', 'I'], "1"));
        format!("{}{count}d{}", &found[1], found[3].replace('l', "1"))
    };
    let text = rejoined(text);
    let text = pattern!(r"(^|[^A-Za-z0-9'])(?:([0-9]+|[lI]) ?)?[dD] ?(l[02]|[0-9]+)").replace_all(&text, dice);
    pattern!(r"ft\.([ \n][^A-Z]|[,;/)])").replace_all(&text, "ft$1").into_owned()
}
