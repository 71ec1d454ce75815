//! A message and its parts: embeds, buttons, menus and files.

use std::sync::LazyLock;

use axum::body::Bytes;
use itertools::Itertools;
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// A message at one moment. Later edits don't change a copy, so a test can press a button that has since gone.
#[derive(Clone, Debug, Default)]
pub struct Message {
    pub id: u64,
    pub channel: String,
    /// The one user who sees an ephemeral message.
    pub only_for: Option<String>,
    pub content: String,
    pub embeds: Vec<Embed>,
    pub files: Vec<File>,
    /// Whom the content is allowed to mention: users by name, `everyone`, `here` or `a role`.
    pub mentions: Vec<String>,
    /// Whom this version notified: its mentions, unless it is an edit or follows a deferral in place.
    pub pings: Vec<String>,
    pub edited: bool,
    pub pinned: bool,
    pub(super) rows: Vec<Row<Control>>,
    /// Whether this is still the "thinking…" placeholder of a deferred response.
    pub(super) loading: bool,
}

impl Message {
    /// The content and the text of every embed, in the bot's own Markdown.
    pub fn text(&self) -> String {
        let embeds = self.embeds.iter().flat_map(Embed::texts);
        static COMMAND: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<(/[a-z ]+):\d+>").expect("a valid pattern"));
        let text = std::iter::once(self.content.as_str()).chain(embeds).filter(|text| !text.is_empty()).join("\n");
        COMMAND.replace_all(&text, "$1").into_owned()
    }

    pub fn ephemeral(&self) -> bool {
        self.only_for.is_some()
    }

    pub fn visible_to(&self, user: &str) -> bool {
        self.only_for.as_deref().is_none_or(|viewer| viewer == user)
    }

    pub fn buttons(&self) -> impl Iterator<Item = &Button> {
        self.controls().filter_map(|control| match control {
            Control::Button(button) => Some(button),
            Control::Menu(_) => None,
        })
    }

    pub fn menus(&self) -> impl Iterator<Item = &Menu> {
        self.controls().filter_map(|control| match control {
            Control::Menu(menu) => Some(menu),
            Control::Button(_) => None,
        })
    }

    fn controls(&self) -> impl Iterator<Item = &Control> {
        self.rows.iter().flat_map(|row| &row.components)
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Embed {
    pub author: Option<Author>,
    pub title: Option<String>,
    pub description: Option<String>,
    pub fields: Vec<Field>,
    pub footer: Option<Footer>,
    pub image: Option<Image>,
    pub color: Option<u32>,
}

impl Embed {
    /// Every text that counts towards a message's 6000 characters, from top to bottom.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (self.author.iter().map(|author| &author.name))
            .chain(&self.title)
            .chain(&self.description)
            .chain(self.fields.iter().flat_map(|field| [&field.name, &field.value]))
            .chain(self.footer.iter().map(|footer| &footer.text))
            .map(String::as_str)
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Author {
    pub name: String,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Field {
    pub name: String,
    pub value: String,
    #[serde(default)]
    pub inline: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Footer {
    pub text: String,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Image {
    pub url: String,
}

#[derive(Clone, Debug)]
pub struct File {
    pub id: u64,
    pub name: String,
    pub bytes: Bytes,
    pub alt: Option<String>,
}

/// An action row: of controls in a message, of one text input in a modal.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Row<T> {
    #[serde(rename = "type")]
    kind: u8,
    pub components: Vec<T>,
}

/// Serde has no numeric tags, but the shapes differ: only a button has a style.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged)]
pub enum Control {
    Button(Button),
    Menu(Menu),
}

#[skip_serializing_none]
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Button {
    #[serde(rename = "type")]
    kind: u8,
    pub style: u8,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub label: String,
    pub emoji: Option<Emoji>,
    pub custom_id: Option<String>,
    pub url: Option<String>,
    #[serde(default)]
    pub disabled: bool,
}

impl Button {
    /// The emoji and the label, as they appear on the button.
    pub fn caption(&self) -> String {
        let emoji = self.emoji.as_ref().map_or("", |emoji| &emoji.name);
        format!("{emoji} {}", self.label).trim().to_owned()
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Emoji {
    pub name: String,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Menu {
    #[serde(rename = "type")]
    pub(super) kind: u8,
    pub custom_id: String,
    pub placeholder: Option<String>,
    #[serde(default)]
    pub options: Vec<MenuOption>,
    pub min_values: Option<usize>,
    pub max_values: Option<usize>,
    #[serde(default)]
    pub disabled: bool,
}

impl Menu {
    /// The type of a menu that lists its own options, not the server's users, roles or channels.
    pub(super) const OF_STRINGS: u8 = 3;

    /// How many options a user may pick.
    pub fn picks(&self) -> std::ops::RangeInclusive<usize> {
        self.min_values.unwrap_or(1)..=self.max_values.unwrap_or(1)
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct MenuOption {
    pub label: String,
    pub value: String,
    pub description: Option<String>,
    pub default: Option<bool>,
}

/// A field of a modal.
#[derive(Clone, Debug, Deserialize)]
pub struct TextInput {
    pub custom_id: String,
    pub label: String,
    pub value: Option<String>,
    pub placeholder: Option<String>,
    pub required: Option<bool>,
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
}

impl TextInput {
    pub fn is_required(&self) -> bool {
        self.required.unwrap_or(true)
    }
}
