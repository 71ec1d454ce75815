//! Discord's limits on messages, modals, suggestions and commands. Lengths are in code points.

use std::{hash::Hash, ops::RangeInclusive};

use itertools::Itertools;

use super::Refusal;
use crate::sandbox::{
    Button, Choice, Command, CommandOption, Embed, Menu, Message, TextInput,
    message::{Control, Row},
};

pub const FILE_BYTES: usize = 10 << 20;
pub const REQUEST_BYTES: usize = 25 << 20;

const LINK_STYLE: u8 = 5;

type Checked = Result<(), Refusal>;

pub(super) fn message(message: &Message) -> Checked {
    let Message { content, embeds, rows, files, .. } = message;
    let empty = content.trim().is_empty() && embeds.is_empty() && rows.is_empty() && files.is_empty();
    require(!empty, "the message is empty")?;
    length("the content", content, 0..=2000)?;
    count("embeds", embeds.len(), 0..=10)?;
    embeds.iter().try_for_each(embed)?;
    count("characters in embeds", embeds.iter().flat_map(Embed::texts).map(characters).sum(), 0..=6000)?;
    count("files", files.len(), 0..=10)?;
    files.iter().try_for_each(|file| count("bytes in a file", file.bytes.len(), 0..=FILE_BYTES))?;
    count("rows", rows.len(), 0..=5)?;
    for Row { components, .. } in rows {
        let has_menu = components.iter().any(|control| matches!(control, Control::Menu(_)));
        require(!has_menu || components.len() == 1, "a menu shares its row")?;
        count("buttons in a row", components.len(), 1..=5)?;
    }
    message.buttons().try_for_each(button)?;
    message.menus().try_for_each(menu)?;
    let buttons = message.buttons().filter_map(|button| button.custom_id.as_ref());
    custom_ids(buttons.chain(message.menus().map(|menu| &menu.custom_id)))
}

fn embed(embed: &Embed) -> Checked {
    require(embed.image.is_some() || embed.texts().any(|text| !text.trim().is_empty()), "an embed is empty")?;
    optional("an embed's title", &embed.title, 256)?;
    optional("an embed's description", &embed.description, 4096)?;
    embed.author.iter().try_for_each(|author| length("an embed's author", &author.name, 0..=256))?;
    embed.footer.iter().try_for_each(|footer| length("an embed's footer", &footer.text, 0..=2048))?;
    count("fields in an embed", embed.fields.len(), 0..=25)?;
    embed.fields.iter().try_for_each(|field| {
        length("a field's name", &field.name, 0..=256)?;
        length("a field's value", &field.value, 0..=1024)
    })
}

fn button(button: &Button) -> Checked {
    require(!button.caption().is_empty(), "a button has neither label nor emoji")?;
    length("a button's label", &button.label, 0..=80)?;
    let link = button.style == LINK_STYLE;
    let fits = button.url.is_some() == link && button.custom_id.is_some() != link;
    require(fits, "a link button needs just a url, and any other just a custom_id")
}

fn menu(menu: &Menu) -> Checked {
    optional("a menu's placeholder", &menu.placeholder, 150)?;
    let (least, most) = menu.picks().into_inner();
    count("picks at most in a menu", most, least.max(1)..=25)?;
    if menu.kind == Menu::OF_STRINGS {
        count("options in a menu", menu.options.len(), most..=25)?;
    }
    for option in &menu.options {
        length("a menu option's label", &option.label, 1..=100)?;
        length("a menu option's value", &option.value, 1..=100)?;
        optional("a menu option's description", &option.description, 100)?;
    }
    let preselected = menu.options.iter().filter(|option| option.default == Some(true));
    count("preselected options in a menu", preselected.count(), 0..=most)?;
    distinct("a menu option's value", menu.options.iter().map(|option| &option.value))
}

pub(super) fn modal(custom_id: &str, title: &str, rows: &[Row<TextInput>]) -> Checked {
    length("a modal's custom_id", custom_id, 1..=100)?;
    length("a modal's title", title, 1..=45)?;
    count("rows in a modal", rows.len(), 1..=5)?;
    rows.iter().try_for_each(|row| count("inputs in a row", row.components.len(), 1..=1))?;
    let inputs = rows.iter().flat_map(|row| &row.components);
    for input in inputs.clone() {
        let longest = input.max_length.unwrap_or(4000);
        count("characters at most in an input", longest, input.min_length.unwrap_or(0).max(1)..=4000)?;
        length("an input's label", &input.label, 1..=45)?;
        optional("an input's value", &input.value, longest)?;
        optional("an input's placeholder", &input.placeholder, 100)?;
    }
    custom_ids(inputs.map(|input| &input.custom_id))
}

pub(super) fn choices(choices: &[Choice]) -> Checked {
    count("choices", choices.len(), 0..=25)?;
    choices.iter().try_for_each(|choice| {
        length("a choice's name", &choice.name, 1..=100)?;
        length("a choice's value", &choice.text(), 0..=100)
    })
}

pub(super) fn commands(commands: &[Command]) -> Checked {
    count("commands", commands.len(), 0..=100)?;
    distinct("a command's name", commands.iter().map(|command| &command.name))?;
    commands.iter().try_for_each(|top| command(top, 0))
}

fn command(this: &Command, depth: usize) -> Checked {
    let Command { name, description, options, subcommands, .. } = this;
    within(name, || {
        heading(name, description)?;
        count("characters in a command", size(this), 0..=8000)?;
        require(depth <= 2, "subcommands are nested too deep")?;
        require(options.is_empty() || subcommands.is_empty(), "it has both options and subcommands")?;
        count("options or subcommands", options.len() + subcommands.len(), 0..=25)?;
        distinct("a name", options.iter().map(|it| &it.name).chain(subcommands.iter().map(|it| &it.name)))?;
        require(options.is_sorted_by_key(|option| !option.required), "a required option follows an optional one")?;
        options.iter().try_for_each(|it| within(&it.name, || option(it)))?;
        subcommands.iter().try_for_each(|subcommand| command(subcommand, depth + 1))
    })
}

fn option(option: &CommandOption) -> Checked {
    heading(&option.name, &option.description)?;
    require(option.choices.is_empty() || !option.autocomplete, "it has both choices and autocomplete")?;
    let shortest = option.min_length.unwrap_or(0).max(1);
    count("characters at most in an option", option.max_length.unwrap_or(6000), shortest..=6000)?;
    choices(&option.choices)
}

fn heading(name: &str, description: &str) -> Checked {
    length("the name", name, 1..=32)?;
    let allowed = |letter: char| letter.is_alphanumeric() && !letter.is_uppercase() || "-_'".contains(letter);
    require(name.chars().all(allowed), "the name is not one word in lower case")?;
    length("the description", description, 1..=100)
}

/// The characters in all of a command's names, descriptions and choices.
fn size(command: &Command) -> usize {
    let choice = |choice: &Choice| characters(&choice.name) + characters(&choice.text());
    let option = |option: &CommandOption| {
        characters(&option.name) + characters(&option.description) + option.choices.iter().map(choice).sum::<usize>()
    };
    let parts: usize = command.options.iter().map(option).chain(command.subcommands.iter().map(size)).sum();
    characters(&command.name) + characters(&command.description) + parts
}

fn within(name: &str, check: impl FnOnce() -> Checked) -> Checked {
    check().map_err(|refusal| Refusal::invalid(format!("{name}: {}", refusal.reason)))
}

fn custom_ids<'a>(ids: impl Iterator<Item = &'a String>) -> Checked {
    let ids = ids.collect_vec();
    ids.iter().try_for_each(|id| length("a custom_id", id, 1..=100))?;
    distinct("a custom_id", ids.into_iter())
}

fn distinct(what: &str, mut items: impl Iterator<Item: Eq + Hash>) -> Checked {
    if items.all_unique() { Ok(()) } else { Err(Refusal::invalid(format!("{what} is used twice"))) }
}

fn optional(what: &str, text: &Option<String>, longest: usize) -> Checked {
    text.iter().try_for_each(|text| length(what, text, 0..=longest))
}

fn length(what: &str, text: &str, allowed: RangeInclusive<usize>) -> Checked {
    count(format_args!("characters in {what}"), characters(text), allowed)
}

fn count(what: impl std::fmt::Display, found: usize, allowed: RangeInclusive<usize>) -> Checked {
    if allowed.contains(&found) {
        return Ok(());
    }
    Err(Refusal::invalid(format!("{found} {what}, where Discord takes {} to {}", allowed.start(), allowed.end())))
}

fn require(holds: bool, otherwise: &str) -> Checked {
    if holds { Ok(()) } else { Err(Refusal::invalid(otherwise)) }
}

fn characters(text: &str) -> usize {
    text.chars().count()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;

    /// Asserts that `limit` is the last size that passes.
    #[track_caller]
    fn stops_at(limit: usize, check: impl Fn(usize) -> Checked) {
        check(limit).unwrap();
        assert!(check(limit + 1).unwrap_err().violation);
    }

    fn text(length: usize) -> String {
        "ê".repeat(length)
    }

    fn many(count: usize, item: impl Fn(String) -> Value) -> Value {
        (0..count).map(|index| item(format!("n{index}"))).collect()
    }

    fn embeds(embeds: Value) -> Checked {
        message(&Message { embeds: from_value(embeds).unwrap(), ..Message::default() })
    }

    fn rows(rows: Value) -> Checked {
        message(&Message { rows: from_value(rows).unwrap(), ..Message::default() })
    }

    fn row(components: Value) -> Value {
        json!({ "type": 1, "components": components })
    }

    fn button(id: String, label: &str) -> Value {
        json!({ "type": 2, "style": 1, "custom_id": id, "label": label })
    }

    fn menu(options: usize, picks: usize) -> Value {
        let options = many(options, |name| json!({ "label": name, "value": name }));
        json!({ "type": 3, "custom_id": "menu", "options": options, "max_values": picks })
    }

    fn registered(name: &str, options: Value) -> Checked {
        commands(&[from_value(json!({ "name": name, "description": "d", "options": options })).unwrap()])
    }

    #[test]
    fn text_and_embeds() {
        assert!(message(&Message::default()).is_err());
        stops_at(2000, |n| message(&Message { content: text(n), ..Message::default() }));
        stops_at(10, |n| embeds(many(n, |name| json!({ "title": name }))));
        stops_at(256, |n| embeds(json!([{ "title": text(n) }])));
        stops_at(4096, |n| embeds(json!([{ "description": text(n) }])));
        stops_at(1024, |n| embeds(json!([{ "fields": [{ "name": "a", "value": text(n) }] }])));
        stops_at(25, |n| embeds(json!([{ "fields": many(n, |name| json!({ "name": name, "value": "a" })) }])));
        stops_at(2000, |n| embeds(json!([{ "description": text(4000) }, { "footer": { "text": text(n) } }])));
    }

    #[test]
    fn buttons_and_menus() {
        stops_at(5, |n| rows(many(n, |id| row(json!([button(id, "Go")])))));
        stops_at(5, |n| rows(json!([row(many(n, |id| button(id, "Go")))])));
        stops_at(1, |n| rows(json!([row(many(n, |_| button("same".into(), "Go")))])));
        stops_at(80, |n| rows(json!([row(json!([button("go".into(), &text(n))]))])));
        stops_at(100, |n| rows(json!([row(json!([button(text(n), "Go")]))])));
        stops_at(25, |n| rows(json!([row(json!([menu(n, 1)]))])));
        stops_at(3, |n| rows(json!([row(json!([menu(3, n)]))])));
        assert!(rows(json!([row(json!([menu(3, 1), button("go".into(), "Go")]))])).is_err());
    }

    #[test]
    fn modals_and_suggestions() {
        let inputs =
            |n| -> Vec<_> { from_value(many(n, |id| row(json!([{ "custom_id": id, "label": "a" }])))).unwrap() };
        stops_at(5, |n| modal("form", "Join", &inputs(n)));
        stops_at(45, |n| modal("form", &text(n), &inputs(1)));
        stops_at(25, |n| choices(&vec![Choice { name: "a".into(), value: json!(1) }; n]));
        stops_at(100, |n| choices(&[Choice { name: "a".into(), value: json!(text(n)) }]));
    }

    #[test]
    fn registration() {
        let option = |name, required| json!({ "type": 3, "name": name, "description": "d", "required": required });
        stops_at(32, |n| registered(&text(n), json!([])));
        stops_at(25, |n| registered("cast", many(n, |name| option(name, false))));
        assert!(registered("Cast", json!([])).is_err());
        let refusal = registered("cast", json!([option("a".into(), false), option("b".into(), true)])).unwrap_err();
        assert_eq!(refusal.reason, "cast: a required option follows an optional one");

        let choices = many(25, |name| json!({ "name": text(100), "value": name }));
        let wordy = |name| json!({ "type": 3, "name": name, "description": "d", "choices": choices });
        stops_at(3, |n| registered("cast", many(n, wordy)));
    }
}
