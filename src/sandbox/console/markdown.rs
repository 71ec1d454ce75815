//! Discord's Markdown as a reader sees it: emphasis, code, escapes and mentions resolved.

use super::render::{Renderer, Style};

/// Longer marks first, so that `**` is not read as two `*`.
const EMPHASES: [(&str, Style); 5] =
    [("**", Style::Bold), ("__", Style::Underline), ("~~", Style::Struck), ("*", Style::Italic), ("_", Style::Italic)];

const HEADINGS: [(&str, Style); 4] =
    [("# ", Style::Bold), ("## ", Style::Bold), ("### ", Style::Bold), ("-# ", Style::Dim)];

/// What some markup shows as, and the text after it.
type Span<'a> = Option<(String, &'a str)>;

pub fn render(text: &str, renderer: &Renderer) -> String {
    let mut shown = String::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let before = text[..text.len() - rest.len()].chars().next_back();
        let span = escape(rest)
            .or_else(|| code(rest))
            .or_else(|| mention(rest, renderer))
            .or_else(|| heading(rest, before, renderer))
            .or_else(|| emphasis(rest, before, renderer));
        match span {
            Some((span, after)) => {
                shown += &span;
                rest = after;
            }
            None => {
                // A name can't smuggle in a terminal escape, and a zero-width space is as invisible as in Discord.
                shown.extend(Some(next).filter(|it| it.is_whitespace() || !it.is_control() && *it != '\u{200b}'));
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    shown
}

fn escape(text: &str) -> Span<'_> {
    let mut rest = text.strip_prefix('\\')?.chars();
    let escaped = rest.next().filter(|it| !it.is_alphanumeric() && !it.is_whitespace() && !it.is_control())?;
    Some((escaped.into(), rest.as_str()))
}

fn code(text: &str) -> Span<'_> {
    ["```", "``", "`"].into_iter().find_map(|fence| {
        let (mut inside, rest) = text.strip_prefix(fence)?.split_once(fence).filter(|(it, _)| !it.is_empty())?;
        if fence == "```"
            && let Some((language, block)) = inside.split_once('\n')
            && language.chars().all(char::is_alphanumeric)
        {
            inside = block;
        }
        Some((inside.trim_end_matches('\n').to_owned(), rest))
    })
}

fn mention<'a>(text: &'a str, renderer: &Renderer) -> Span<'a> {
    let (tag, rest) = text.strip_prefix('<')?.split_once('>')?;
    let name = |id: &str, unknown| Some(renderer.names.get(&id.parse().ok()?).map_or(unknown, String::as_str));
    let shown = match tag.split_at_checked(1)? {
        ("@", id) => format!("@{}", name(id.trim_start_matches('!'), "unknown-user")?),
        ("#", id) => format!("#{}", name(id, "unknown")?),
        ("/", command) => format!("/{}", command.split_once(':')?.0),
        _ => return None,
    };
    Some((renderer.paint(Style::Cyan, &shown), rest))
}

fn heading<'a>(text: &'a str, before: Option<char>, renderer: &Renderer) -> Span<'a> {
    if before.is_some_and(|before| before != '\n') {
        return None;
    }
    let (text, style) = HEADINGS.into_iter().find_map(|(mark, style)| Some((text.strip_prefix(mark)?, style)))?;
    let (line, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
    Some((renderer.paint(style, &render(line, renderer)), rest))
}

fn emphasis<'a>(text: &'a str, before: Option<char>, renderer: &Renderer) -> Span<'a> {
    EMPHASES.into_iter().find_map(|(mark, style)| {
        let text = text.strip_prefix(mark)?;
        let end = closing(text, mark)?;
        let (inside, rest) = (&text[..end], &text[end + mark.len()..]);
        let literal = match mark {
            "*" => inside.starts_with(char::is_whitespace) || inside.ends_with(char::is_whitespace),
            "_" => before.is_some_and(char::is_alphanumeric) || rest.starts_with(char::is_alphanumeric),
            _ => false,
        };
        (!literal).then(|| (renderer.paint(style, &render(inside, renderer)), rest))
    })
}

/// Where `mark` closes: not escaped, and at the end of its run, so that `***both***` nests.
fn closing(text: &str, mark: &str) -> Option<usize> {
    let mut letters = text.char_indices();
    while let Some((index, letter)) = letters.next() {
        let after = text[index..].strip_prefix(mark);
        let doubled = after.is_some_and(|after| after.starts_with(letter));
        if letter == '\\' || doubled && mark.len() == 1 {
            letters.next();
        } else if after.is_some() && !doubled && index > 0 {
            return Some(index);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, shown: &str) {
        assert_eq!(render(text, &Renderer { names: [(7, "ted".to_owned())].into(), colour: false }), shown);
    }

    #[test]
    fn marks_disappear() {
        check(
            "**Ted** casts *a **big** one*, ***twice***, __now__ _or_ never",
            "Ted casts a big one, twice, now or never",
        );
        check("## Round 1\n-# small\nnot # this", "Round 1\nsmall\nnot # this");
        check("6 5 ~~1~~", "6 5 ~1~");
    }

    #[test]
    fn lone_and_escaped_marks_stay() {
        check("2 * 3 * 4, foe_stats and max_hp", "2 * 3 * 4, foe_stats and max_hp");
        check(r"**\*Bob\*** a\_b \\ \d", r"*Bob* a_b \ \d");
    }

    #[test]
    fn code_is_literal() {
        check("`**a** \\*`\n```text\n_b_\n```", "**a** \\*\n_b_");
    }

    #[test]
    fn mentions_become_names() {
        check("<@7> <@8> </fight start:1> <b> \\<@7>", "@ted @unknown-user /fight start <b> <@7>");
    }
}
