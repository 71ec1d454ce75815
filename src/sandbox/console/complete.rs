//! What Tab offers: verbs, commands, option names, choices and the bot's own suggestions.

use rustyline::completion::Pair;

use super::line::{self, VERBS};
use crate::sandbox::{
    Choice, Error, OptionKind, Sandbox,
    client::{
        invocation::{self, Invocation},
        names::{self, Fit},
    },
};

/// How many bytes at the end of the line to replace, and what with.
pub type Completions = (usize, Vec<Pair>);

pub async fn complete(sandbox: &Sandbox, user: &str, channel: &str, line: &str) -> Completions {
    let (speaker, line) = line::speaker(line.trim_start());
    let user = speaker.as_deref().unwrap_or(user);
    let commands = sandbox.discord().registry.offered(user, channel);
    let Some(line) = line.strip_prefix(['/', '?']) else {
        let slashed = commands.iter().map(|command| format!("/{} ", command.name));
        return starting_with(line, VERBS.iter().map(|verb| format!("{verb} ")).chain(slashed));
    };

    let (before, word) = line.rsplit_once(' ').unwrap_or(("", line));
    let (path, rest) = invocation::descend(&commands, before);
    let children = invocation::children(&commands, &path);
    if !children.is_empty() && rest.is_empty() {
        return starting_with(word, children.iter().map(|command| format!("{} ", command.name)));
    }

    let Ok(invocation) = Invocation::parse(&commands, line) else { return (0, Vec::new()) };
    let Some((option, typed)) = invocation.given.last().copied() else {
        return starting_with("", invocation.unused().map(|option| format!("{}:", option.name)));
    };
    let pair = |choice: Choice| {
        // A fixed choice's value may be a mere index.
        let replacement = if option.choices.is_empty() { choice.text() } else { choice.name.clone() };
        Pair { display: choice.name, replacement }
    };
    let values: Vec<_> = suggestions(sandbox, user, channel, line).await.into_iter().flatten().map(pair).collect();
    // The last word may continue a value or begin an option's name. A value that it continues wins.
    let unnamed = invocation.command.options.iter().map(|it| format!("{}:", it.name)).filter(|it| !line.contains(it));
    let options = starting_with(word, unnamed);
    if options.1.is_empty() || values.iter().any(|value| starts_with(&value.replacement, typed)) {
        (typed.len(), values)
    } else {
        options
    }
}

/// What Discord would list under the last option in a line: its fixed choices, or else whatever the bot suggests.
pub async fn suggestions(sandbox: &Sandbox, user: &str, channel: &str, line: &str) -> Result<Vec<Choice>, Error> {
    let commands = sandbox.discord().registry.offered(user, channel);
    let (mut choices, typed) = match Invocation::parse(&commands, line)?.focus() {
        Some((option, typed)) if !option.choices.is_empty() => (option.choices.clone(), typed),
        Some((option, typed)) if option.kind == OptionKind::Boolean => {
            ([true, false].map(|it| Choice { name: it.to_string(), value: it.into() }).into(), typed)
        }
        _ => return Ok(sandbox.autocomplete(user, channel, line).await?.choices),
    };
    choices.retain(|choice| starts_with(&choice.name, typed));
    Ok(choices)
}

fn starting_with(typed: &str, words: impl Iterator<Item = String>) -> Completions {
    let words = words.filter(|word| starts_with(word, typed));
    (typed.len(), words.map(|word| Pair { display: word.trim_end().to_owned(), replacement: word }).collect())
}

fn starts_with(name: &str, typed: &str) -> bool {
    names::fit(name, typed).is_some_and(|fit| fit != Fit::Part)
}
