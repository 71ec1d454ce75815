//! Turns the text of an invocation into the typed options that Discord's client would send, or refuses it.

use std::path::Path;

use serde_json::{Value, json};

use super::{invocation::Invocation, mistake, names, pairs::unquote};
use crate::sandbox::{CommandOption, Error, File, OptionKind, Sandbox, discord::wire, ids};

/// The `data` of a command interaction.
pub fn command(sandbox: &Sandbox, invocation: &Invocation, files: &Path) -> Result<Value, Error> {
    if let Some(missing) = invocation.unused().find(|option| option.required) {
        mistake!("{} needs {}:… ({})", invocation.name(), missing.name, missing.description);
    }
    let mut resolved = json!({});
    let mut options = Vec::new();
    for &(option, text) in &invocation.given {
        let text = unquote(text);
        if text.is_empty() {
            mistake!("{}: needs a value ({})", option.name, option.description);
        }
        let value = match option.kind {
            OptionKind::User | OptionKind::Mentionable => {
                let name = text.trim_start_matches('@').to_lowercase();
                let id = ids::user_id(&name);
                sandbox.discord().meet(id, &name);
                resolved["users"][id.to_string()] = wire::user(&name);
                resolved["members"][id.to_string()] = wire::member(&name);
                id.to_string().into()
            }
            OptionKind::Attachment => {
                let file = read(Path::new(text), files)?;
                resolved["attachments"][file.id.to_string()] = sandbox.discord().host(&file);
                file.id.to_string().into()
            }
            _ => plain(option, text)?,
        };
        options.push(entry(option, value));
    }
    let mut data = nest(invocation, options);
    data["resolved"] = resolved;
    Ok(data)
}

/// The `data` of an autocomplete interaction. As in Discord, the other options may be missing or malformed.
pub fn autocomplete(invocation: &Invocation) -> Result<Value, Error> {
    let (focus, typed) = match invocation.focus() {
        Some((option, typed)) if option.autocomplete => (option, typed),
        Some((option, _)) => mistake!("{}: has no suggestions ({})", option.name, option.description),
        None => mistake!("{} has no options.", invocation.name()),
    };
    let others = invocation.given.iter().filter(|(option, _)| option.name != focus.name);
    let mut options: Vec<_> =
        others.filter_map(|(option, text)| Some(entry(option, plain(option, unquote(text)).ok()?))).collect();
    let mut focused = entry(focus, typed.trim_matches('"').into());
    focused["focused"] = true.into();
    options.push(focused);
    Ok(nest(invocation, options))
}

/// A value that refers to no user or file.
fn plain(option: &CommandOption, text: &str) -> Result<Value, Error> {
    let name = &option.name;
    if !option.choices.is_empty() {
        return Ok(names::choice(option, text)?.value.clone());
    }
    match option.kind {
        OptionKind::String => {
            let (shortest, longest) = (option.min_length.unwrap_or(1), option.max_length.unwrap_or(6000));
            if !(shortest..=longest).contains(&text.chars().count()) {
                mistake!("{name}: takes {shortest} to {longest} characters.");
            }
            Ok(text.into())
        }
        OptionKind::Boolean => match text.to_lowercase().as_str() {
            "true" | "yes" => Ok(true.into()),
            "false" | "no" => Ok(false.into()),
            _ => mistake!("{name}: takes yes or no, not \"{text}\"."),
        },
        OptionKind::Integer => match text.parse::<i64>() {
            Ok(number) => in_range(option, number as f64).map(|()| number.into()),
            Err(_) => mistake!("{name}: takes a whole number, not \"{text}\"."),
        },
        OptionKind::Number => match text.parse::<f64>() {
            Ok(number) if number.is_finite() => in_range(option, number).map(|()| number.into()),
            _ => mistake!("{name}: takes a number, not \"{text}\"."),
        },
        kind => mistake!("{name}: the sandbox can't fill an option of type {kind:?}."),
    }
}

fn in_range(option: &CommandOption, number: f64) -> Result<(), Error> {
    const LARGEST: f64 = (1_u64 << 53) as f64;
    let (least, most) = (option.min_value.unwrap_or(-LARGEST), option.max_value.unwrap_or(LARGEST));
    if number < least {
        mistake!("{}: must be at least {least}.", option.name);
    } else if number > most {
        mistake!("{}: must be at most {most}.", option.name);
    }
    Ok(())
}

fn read(path: &Path, fallback: &Path) -> Result<File, Error> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    match std::fs::read(path).or_else(|error| std::fs::read(fallback.join(path)).map_err(|_| error)) {
        Ok(bytes) => Ok(File { id: ids::fresh(), name, alt: None, bytes: bytes.into() }),
        Err(error) => mistake!("Can't read {}: {}.", path.display(), error.kind()),
    }
}

fn entry(option: &CommandOption, value: Value) -> Value {
    json!({ "name": option.name, "type": option.kind as u8, "value": value })
}

/// Wraps the options in their subcommand, group and command.
fn nest(invocation: &Invocation, options: Vec<Value>) -> Value {
    let leaf = json!({ "name": invocation.command.name, "type": OptionKind::Subcommand as u8, "options": options });
    let wrap = |inner, name| json!({ "name": name, "type": OptionKind::Group as u8, "options": [inner] });
    let mut data = invocation.parents.iter().rev().map(|parent| &parent.name).fold(leaf, wrap);
    // At the top, the type is that of the command: chat input.
    data["type"] = 1.into();
    data["id"] = ids::BOT.to_string().into();
    data
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(option: &Value, text: &str) -> Option<Value> {
        plain(&serde_json::from_value(option.clone()).unwrap(), text).ok()
    }

    #[test]
    fn choices_go_by_name_value_or_start() {
        let rules = json!({ "type": 3, "name": "rules", "choices": [
            { "name": "5e-2024", "value": "new" },
            { "name": "5e (2014)", "value": "old" },
            { "name": "mage", "value": "mage" },
            { "name": "marvel", "value": "marvel" },
        ] });
        assert_eq!(value(&rules, "5e"), Some(json!("old")));
        assert_eq!(value(&rules, "new"), Some(json!("new")));
        assert_eq!(value(&rules, "MAR"), Some(json!("marvel")));
        assert_eq!(value(&rules, "ma"), None);
    }

    #[test]
    fn numbers_and_booleans_are_checked() {
        let slot = json!({ "type": 4, "name": "slot", "min_value": 1, "max_value": 9 });
        assert_eq!(value(&slot, "+9"), Some(json!(9)));
        assert_eq!(["0", "10", "1.5"].map(|text| value(&slot, text)), [None, None, None]);
        let hidden = json!({ "type": 5, "name": "hidden" });
        assert_eq!(
            ["Yes", "false", "maybe"].map(|it| value(&hidden, it)),
            [Some(json!(true)), Some(json!(false)), None]
        );
    }
}
