//! Cards, forms and suggestions as terminal text. Nothing here prints an id or a time, so transcripts are stable.

use std::collections::HashMap;

use itertools::Itertools;

use super::markdown;
use crate::sandbox::{Button, Choice, Embed, Menu, Message, Modal, TextInput, message::Control};

/// About how many characters of a menu's options are printed.
const MENU_WIDTH: usize = 90;

pub struct Renderer {
    /// Users and channels by id.
    pub names: HashMap<u64, String>,
    pub colour: bool,
}

#[derive(Clone, Copy)]
pub enum Style {
    Bold,
    Dim,
    Italic,
    Underline,
    Struck,
    Red,
    Cyan,
}

impl Renderer {
    /// `files` has a line for each attachment.
    pub fn card(&self, message: &Message, files: &[String]) -> String {
        let mut parts = vec![markdown::render(&message.content, self)];
        parts.extend(message.embeds.iter().flat_map(|embed| self.embed(embed)));
        parts.extend_from_slice(files);
        let (mut numbers, mut letters) = (1.., 'a'..);
        for row in &message.rows {
            let mut controls = row.components.iter().filter_map(|control| match control {
                Control::Button(button) => Some(self.button(numbers.next()?, button)),
                Control::Menu(menu) => Some(self.menu(letters.next()?, menu)),
            });
            parts.push(controls.join(" "));
        }
        let notes = [
            message.only_for.as_ref().map(|user| format!("(only {user} sees this)")),
            (!message.pings.is_empty()).then(|| format!("(pings {})", message.pings.join(", "))),
            message.edited.then(|| "(edited)".to_owned()),
        ];
        parts.push(self.paint(Style::Dim, &notes.into_iter().flatten().join(" ")));
        self.frame(&parts)
    }

    pub fn form(&self, form: &Modal) -> String {
        let mut parts = vec![self.paint(Style::Bold, &format!("Form: {}", form.title))];
        parts.extend(form.fields.iter().map(field));
        let required = form.fields.iter().filter(|field| field.is_required()).map(|it| format!(" {}:…", it.custom_id));
        parts.push(self.paint(Style::Dim, &format!("(answer with: submit{})", required.collect::<String>())));
        self.frame(&parts)
    }

    pub fn problem(&self, text: &str) -> String {
        self.paint(Style::Red, &format!("! {text}")) + "\n"
    }

    pub fn paint(&self, style: Style, text: &str) -> String {
        let (on, off) = match style {
            Style::Bold => (1, 22),
            Style::Dim => (2, 22),
            Style::Italic => (3, 23),
            Style::Underline => (4, 24),
            Style::Struck => (9, 29),
            Style::Red => (31, 39),
            Style::Cyan => (36, 39),
        };
        match style {
            _ if text.is_empty() => String::new(),
            _ if self.colour => text.split('\n').map(|line| format!("\x1b[{on}m{line}\x1b[{off}m")).join("\n"),
            // Struck text would mean the opposite without its mark.
            Style::Struck => format!("~{text}~"),
            _ => text.to_owned(),
        }
    }

    /// Discord shows an author and a footer as they are, without Markdown.
    fn embed(&self, embed: &Embed) -> Vec<String> {
        let heading = |text: &str| self.paint(Style::Bold, &markdown::render(text, self));
        let mut parts = Vec::from_iter(embed.author.iter().map(|author| author.name.clone()));
        parts.extend(embed.title.as_deref().map(heading));
        parts.extend(embed.description.iter().map(|text| markdown::render(text, self)));
        parts
            .extend(embed.fields.iter().flat_map(|field| [heading(&field.name), markdown::render(&field.value, self)]));
        parts.extend(embed.footer.iter().map(|footer| self.paint(Style::Dim, &footer.text)));
        parts
    }

    fn button(&self, number: usize, button: &Button) -> String {
        let caption = button.caption();
        // An aim's button carries its own number.
        let caption = caption.strip_prefix(&format!("{number}. ")).unwrap_or(&caption);
        match &button.url {
            _ if button.disabled => self.paint(Style::Dim, &format!("[{number} {caption} (disabled)]")),
            Some(url) => self.paint(Style::Cyan, &format!("[{number} {caption}: {url}]")),
            None => self.paint(Style::Cyan, &format!("[{number} {caption}]")),
        }
    }

    fn menu(&self, letter: char, menu: &Menu) -> String {
        let mut width = 0;
        let mut labels = (menu.options.iter())
            .map(|option| format!("{}{}", if option.default == Some(true) { "✓ " } else { "" }, option.label))
            .take_while_inclusive(|label| {
                width += label.chars().count() + 3;
                width < MENU_WIDTH
            })
            .collect_vec();
        if labels.len() < menu.options.len() {
            labels.push(format!("… {} more", menu.options.len() - labels.len()));
        }
        let name = format!("({letter}) {}", menu.placeholder.as_deref().unwrap_or("Choose"));
        let state = if menu.disabled { " (disabled)" } else { "" };
        format!("{}{state}: {}", self.paint(Style::Cyan, &name), labels.join(" · "))
    }

    /// Sets a card off from the prompt with a rule down its left side.
    fn frame(&self, parts: &[String]) -> String {
        let rule = self.paint(Style::Dim, "│");
        let lines = parts.iter().flat_map(|part| part.lines());
        lines.map(|line| format!("{rule} {line}").trim_end().to_owned() + "\n").collect()
    }
}

pub fn suggestions(choices: &[Choice]) -> String {
    if choices.is_empty() {
        return "No suggestions.\n".to_owned();
    }
    choices.iter().map(|choice| format!("  {}\n", choice.name)).collect()
}

fn field(field: &TextInput) -> String {
    let optional = if field.is_required() { "" } else { " (optional)" };
    let contents = match (&field.value, &field.placeholder) {
        (Some(value), _) if !value.is_empty() => format!(" = {}", value.replace('\n', "\\n")),
        (_, Some(placeholder)) => format!(" [{placeholder}]"),
        _ => String::new(),
    };
    format!("{}: {}{optional}{contents}", field.custom_id, field.label)
}
