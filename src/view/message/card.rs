//! A message or a form, with no word of Discord in it.

use crate::{lists::Lean, model::UserId, view::Press};

/// How many options a menu shows at a time.
pub const MENU_OPTIONS: usize = 25;

/// One message, with its buttons and menus, in terms that know nothing of Discord.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Card {
    pub title: String,
    pub lines: Vec<String>,
    pub tone: Tone,
    pub buttons: Vec<Button>,
    pub menus: Vec<Menu>,
    pub file: Option<File>,
    pub pings: Vec<UserId>,
    pub private: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    /// It waits for a choice or a roll.
    Asking,
    Result,
    Turn,
    Refusal,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Button {
    pub label: String,
    pub press: Press,
    pub style: ButtonStyle,
}

impl Button {
    pub fn quiet(label: impl Into<String>, press: Press) -> Button {
        Button { label: label.into(), press, style: ButtonStyle::Quiet }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ButtonStyle {
    Main,
    Quiet,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Menu {
    pub prompt: String,
    pub press: Press,
    pub choices: Vec<Choice>,
    /// How many of its choices can be picked together.
    pub most: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    pub value: u32,
    pub label: String,
    pub chosen: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
    /// A picture's alt text. With it, the file is shown in the card.
    pub alt: Option<String>,
    /// It holds a user's own records, which may be in no other place.
    pub holds_data: bool,
}

impl From<(String, Vec<u8>)> for File {
    fn from((name, bytes): (String, Vec<u8>)) -> File {
        File { name, bytes, alt: None, holds_data: true }
    }
}

impl File {
    pub fn picture(name: impl Into<String>, bytes: Vec<u8>, alt: String) -> File {
        File { name: name.into(), bytes, alt: Some(alt), holds_data: false }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Form {
    pub title: String,
    pub press: Press,
    pub fields: Vec<FormField>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct FormField {
    pub id: &'static str,
    pub label: &'static str,
    pub example: String,
    pub value: String,
    pub required: bool,
    pub long: bool,
}

impl Card {
    pub fn new(title: impl Into<String>) -> Card {
        Card { title: title.into(), ..Card::default() }
    }

    pub fn refusal(why: impl ToString) -> Card {
        Card {
            lines: vec![crate::view::tappable(crate::view::plain(&why.to_string()))],
            tone: Tone::Refusal,
            private: true,
            ..Card::default()
        }
    }

    /// The title and the lines.
    pub fn text(&self) -> impl Iterator<Item = String> {
        (!self.title.is_empty())
            .then(|| crate::view::bold(&self.title))
            .into_iter()
            .chain(self.lines.iter().cloned())
            .stepwise()
    }

    pub fn line(mut self, line: impl Into<String>) -> Card {
        self.lines.push(line.into());
        self
    }

    pub fn lines(mut self, lines: impl IntoIterator<Item = String>) -> Card {
        self.lines.append(&mut lines.into_iter().gather());
        self
    }

    pub fn tone(self, tone: Tone) -> Card {
        Card { tone, ..self }
    }

    pub fn private(self, private: bool) -> Card {
        Card { private, ..self }
    }

    pub fn file(self, name: impl Into<String>, bytes: Vec<u8>) -> Card {
        Card { file: Some((name.into(), bytes).into()), ..self }
    }

    pub fn main(mut self, label: impl Into<String>, press: Press) -> Card {
        self.buttons.push(Button { label: label.into(), press, style: ButtonStyle::Main });
        self
    }

    pub fn button(mut self, label: impl Into<String>, press: Press) -> Card {
        self.buttons.push(Button::quiet(label, press));
        self
    }

    pub fn button_if(self, shown: bool, label: impl Into<String>, press: Press) -> Card {
        if shown { self.button(label, press) } else { self }
    }

    pub fn menu(self, prompt: impl Into<String>, press: Press, choices: Vec<Choice>, many: bool) -> Card {
        self.with_menu(Menu { prompt: prompt.into(), press, choices, most: if many { MENU_OPTIONS } else { 1 } })
    }

    /// One with no choices is left out.
    pub fn with_menu(mut self, menu: Menu) -> Card {
        self.menus.extend(Some(menu).filter(|menu| !menu.choices.is_empty()));
        self
    }

    /// One page of a long menu, with a button that turns to the next.
    pub fn paged(self, menu: Menu, page: u8, turn: impl Fn(u8) -> Press) -> Card {
        let pages = menu.choices.len().div_ceil(MENU_OPTIONS).max(1);
        let page = usize::from(page) % pages;
        let shown = menu.choices.into_iter().skip(page * MENU_OPTIONS).take(MENU_OPTIONS).collect();
        let next = turn(((page + 1) % pages) as u8);
        self.with_menu(Menu { choices: shown, ..menu }).button_if(
            pages > 1,
            format!("More names ({}/{pages})", page + 1),
            next,
        )
    }
}

impl Choice {
    pub fn new(value: u32, label: impl Into<String>) -> Choice {
        Choice { value, label: label.into(), chosen: false }
    }
}

impl FormField {
    pub fn new(id: &'static str, label: &'static str, example: impl Into<String>) -> FormField {
        FormField { id, label, example: example.into(), ..FormField::default() }
    }

    pub fn required(self) -> FormField {
        FormField { required: true, ..self }
    }

    pub fn holding(self, value: impl Into<String>) -> FormField {
        FormField { value: value.into(), ..self }
    }
}
