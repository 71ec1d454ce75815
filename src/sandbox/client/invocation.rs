//! Reads a typed line against the registered commands: which command, and what text for which option.

use std::sync::Arc;

use itertools::Itertools;

use super::{mistake, names, pairs};
use crate::sandbox::{Command, CommandOption, Error};

pub struct Invocation<'a> {
    /// The commands above `command`, outermost first.
    pub parents: Vec<&'a Command>,
    pub command: &'a Command,
    /// In the order typed, and as typed: see [`pairs::Pairs`].
    pub given: Vec<(&'a CommandOption, &'a str)>,
}

impl<'a> Invocation<'a> {
    pub fn parse(commands: &'a [Arc<Command>], line: &'a str) -> Result<Self, Error> {
        let (mut parents, rest) = descend(commands, line);
        let Some(command) = parents.pop_if(|last| last.subcommands.is_empty()) else {
            let (typed, above) = (pairs::word(rest), parents.iter().map(|it| format!("{} ", it.name)).join(""));
            let below = children(commands, &parents);
            let spelt = |name: &str| format!("/{above}{name}");
            if let Some(name) = names::nearest(typed, below.iter().map(|it| it.name.as_str())) {
                mistake!("There is no {}. Did you mean {}?", spelt(typed), spelt(name));
            }
            let all = below.iter().map(|it| spelt(&it.name)).join(", ");
            match typed {
                "" => mistake!("Try one of: {all}."),
                _ => mistake!("There is no {}. Try one of: {all}.", spelt(typed)),
            }
        };
        let known = command.options.iter().map(|option| option.name.as_str()).collect_vec();
        let pairs::Pairs { lead, named } = pairs::split(rest, &known, "option")?;
        let mut invocation = Self { parents, command, given: Vec::new() };
        invocation.given.extend(named.into_iter().map(|(index, text)| (&command.options[index], text)));
        if !lead.is_empty() {
            let unused = invocation.unused().collect_vec();
            if unused.is_empty() {
                mistake!("{} has no option left for \"{}\".", invocation.name(), lead.trim());
            }
            let shares = share(lead, unused.iter().filter(|option| option.required).count());
            invocation.given.splice(..0, unused.into_iter().zip(shares));
        }
        Ok(invocation)
    }

    /// Such as `/fight start`.
    pub fn name(&self) -> String {
        format!("/{}", self.parents.iter().chain([&self.command]).map(|command| &command.name).join(" "))
    }

    pub fn unused(&self) -> impl Iterator<Item = &'a CommandOption> {
        self.command.options.iter().filter(|option| self.given.iter().all(|(used, _)| used.name != option.name))
    }

    /// The option being typed, and its text so far.
    pub fn focus(&self) -> Option<(&'a CommandOption, &'a str)> {
        self.given.last().copied().or_else(|| Some((self.command.options.first()?, "")))
    }
}

/// Follows a line's first words down the tree of commands as far as they go, and returns the rest of the line too.
pub fn descend<'a>(commands: &'a [Arc<Command>], line: &'a str) -> (Vec<&'a Command>, &'a str) {
    let mut path = Vec::new();
    let mut rest = line.trim_start().trim_start_matches('/');
    while let Some(next) =
        children(commands, &path).into_iter().find(|it| it.name.eq_ignore_ascii_case(pairs::word(rest)))
    {
        rest = rest[next.name.len()..].trim_start();
        path.push(next);
    }
    (path, rest)
}

/// The commands that may follow a path.
pub fn children<'a>(commands: &'a [Arc<Command>], path: &[&'a Command]) -> Vec<&'a Command> {
    match path.last() {
        Some(parent) => parent.subcommands.iter().collect(),
        None => commands.iter().map(Arc::as_ref).collect(),
    }
}

/// Shares unnamed text among options: a word each from the end for the later ones, and the rest for the first.
fn share(text: &str, options: usize) -> Vec<&str> {
    let mut starts = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        // A list is one value.
        if start > 0 && !text[..start].trim_end().ends_with(',') {
            starts.push(start);
        }
        let word = pairs::word(rest);
        // A signed amount takes the words after it, as in `ogre -2d6 fire`.
        if word.len() > 1 && word.starts_with(['+', '-', '=']) && starts.len() + 1 >= options {
            break;
        }
        rest = rest[word.len()..].trim_start();
    }
    let cuts = &starts[starts.len().saturating_sub(options.saturating_sub(1))..];
    [0].iter().chain(cuts).chain([&text.len()]).tuple_windows().map(|(from, to)| &text[*from..*to]).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[track_caller]
    fn check(line: &str, expected: &str) {
        let option = |name, required| json!({ "type": 3, "name": name, "required": required });
        let commands: Vec<Arc<Command>> = serde_json::from_value(json!([
            { "name": "cast", "options": [option("spell", true), option("targets", false)] },
            { "name": "hp", "options": [option("who", true), option("change", true)] },
            { "name": "save", "options": [option("who", true), option("ability", true), option("dc", true)] },
            { "name": "fight", "options": [
                { "type": 1, "name": "start", "options": [option("name", false)] },
                { "type": 1, "name": "end" },
            ] },
        ]))
        .unwrap();
        let found = Invocation::parse(&commands, line).map(|it| {
            let given = it.given.iter().map(|(option, text)| format!(" {}=<{}>", option.name, pairs::unquote(text)));
            it.name() + &given.collect::<String>()
        });
        assert_eq!(found.unwrap_or_else(|error| error.to_string()), expected);
    }

    #[test]
    fn a_value_runs_to_the_next_option() {
        check(
            "cast spell:cone of cold targets:Goblin 1-3, ogre",
            "/cast spell=<cone of cold> targets=<Goblin 1-3, ogre>",
        );
        check("/Cast Targets: Mêlée spell: Tasha's brew", "/cast targets=<Mêlée> spell=<Tasha's brew>");
        check(r#"/cast spell:"a targets: b" targets:c"#, "/cast spell=<a targets: b> targets=<c>");
        check("/fight start name:Act two: the bridge", "/fight start name=<Act two: the bridge>");
    }

    #[test]
    fn unnamed_text_fills_options_in_order() {
        check("/cast cone of cold", "/cast spell=<cone of cold>");
        check("/fight start The bridge", "/fight start name=<The bridge>");
        check("/hp Goblin 1, ogre 7", "/hp who=<Goblin 1, ogre> change=<7>");
        check("/hp Goblin 1 -2d6 fire", "/hp who=<Goblin 1> change=<-2d6 fire>");
        check(r#"/hp ogre "temp 5""#, "/hp who=<ogre> change=<temp 5>");
        check("/hp -7 who:ogre", "/hp change=<-7> who=<ogre>");
        check("/hp ogre, Ted", "/hp who=<ogre, Ted>");
        check("/save Goblin 1 dex 15", "/save who=<Goblin 1> ability=<dex> dc=<15>");
        check("/save Goblin 1 dex dc:15", "/save who=<Goblin 1> ability=<dex> dc=<15>");
    }

    #[test]
    fn mistakes_name_the_nearest() {
        check("/csat fireball", "There is no /csat. Did you mean /cast?");
        check("/fight strat", "There is no /fight strat. Did you mean /fight start?");
        check("/fight", "Try one of: /fight start, /fight end.");
        check("/cast fireball taregts: ogre", "There is no option \"taregts\". Did you mean targets?");
        check("/cast fireball dc:3", "There is no option \"dc\". Try one of: spell, targets.");
        check("/cast spell:a spell:b", "spell: is given twice.");
        check("/fight end now", "/fight end has no option left for \"now\".");
    }
}
