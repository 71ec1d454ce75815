//! What Discord's client lets a user do, as calls that return the bot's answer. Any number may run at once.

mod delivery;
pub mod faults;
pub mod invocation;
pub mod names;
pub mod pairs;
mod values;

use std::path::Path;

use serde_json::{Value, json};

use self::invocation::Invocation;
use super::discord::{Kind, Origin};
use super::{Answer, Button, Error, Menu, Message, Modal, Sandbox, TextInput};

/// Returns a [`Error::Mistake`] with a formatted message.
macro_rules! mistake {
    ($($message:tt)*) => {
        return Err($crate::sandbox::Error::Mistake(format!($($message)*)))
    };
}
pub(super) use mistake;

impl Sandbox {
    /// Runs a command, such as `cast spell:fireball targets:Goblin 1-3, ogre`.
    pub async fn slash(&self, user: &str, channel: &str, line: &str) -> Result<Answer, Error> {
        self.slash_with_files(user, channel, line, Path::new("")).await
    }

    /// As [`Self::slash`], but an attachment that is not in the working directory is looked for in `files`.
    pub async fn slash_with_files(&self, user: &str, channel: &str, line: &str, files: &Path) -> Result<Answer, Error> {
        let commands = self.discord().registry.offered(user, channel);
        let invocation = Invocation::parse(&commands, line)?;
        let data = values::command(self, &invocation, files)?;
        self.interact(Kind::Command, origin(user, channel, None), data, &invocation.name()).await
    }

    /// Asks the bot for suggestions for the last option in a line, such as `cast spell:fire`.
    pub async fn autocomplete(&self, user: &str, channel: &str, line: &str) -> Result<Answer, Error> {
        let commands = self.discord().registry.offered(user, channel);
        let invocation = Invocation::parse(&commands, line)?;
        let data = values::autocomplete(&invocation)?;
        let what = format!("autocomplete in {}", invocation.name());
        self.interact(Kind::Autocomplete, origin(user, channel, None), data, &what).await
    }

    /// Presses the button with this label, or the only one whose label contains it.
    pub async fn press(&self, user: &str, message: &Message, label: &str) -> Result<Answer, Error> {
        self.press_button(user, message, names::button(message, label)?).await
    }

    pub async fn press_button(&self, user: &str, message: &Message, button: &Button) -> Result<Answer, Error> {
        let label = button.caption();
        let Some(custom_id) = &button.custom_id else {
            mistake!("{label} is a link to {}", button.url.as_deref().unwrap_or_default());
        };
        if button.disabled {
            mistake!("{label} is disabled.");
        }
        self.operate(user, message, json!({ "component_type": 2, "custom_id": custom_id }), &label).await
    }

    /// Picks options by label, in the message's first menu that has them all.
    pub async fn select(&self, user: &str, message: &Message, labels: &[&str]) -> Result<Answer, Error> {
        let fitting = message.menus().find(|menu| names::options(menu, labels).is_ok());
        let Some(menu) = fitting.or(message.menus().next()) else { mistake!("That card has no menu.") };
        self.select_in(user, message, menu, labels).await
    }

    pub async fn select_in(
        &self,
        user: &str,
        message: &Message,
        menu: &Menu,
        labels: &[&str],
    ) -> Result<Answer, Error> {
        let values = names::options(menu, labels)?;
        if menu.disabled {
            mistake!("That menu is disabled.");
        } else if !menu.picks().contains(&values.len()) {
            match menu.picks().into_inner() {
                (least, most) if least == most => mistake!("Pick exactly {most} in that menu."),
                (least, most) => mistake!("Pick {least} to {most} in that menu."),
            }
        }
        let data = json!({ "component_type": menu.kind, "custom_id": menu.custom_id, "values": values });
        self.operate(user, message, data, menu.placeholder.as_deref().unwrap_or("a menu")).await
    }

    /// Submits a form as the user who opened it. Fields go by id or label, and those left out keep their defaults.
    pub async fn submit(&self, modal: &Modal, values: &[(&str, &str)]) -> Result<Answer, Error> {
        let mut texts: Vec<_> = modal.fields.iter().map(|field| field.value.as_deref().unwrap_or_default()).collect();
        for (name, value) in values {
            texts[names::field(modal, name)?] = value;
        }
        let rows: Value = modal.fields.iter().zip(texts).map(filled).collect::<Result<_, _>>()?;
        let data = json!({ "custom_id": modal.custom_id, "components": rows });
        self.interact(Kind::Submission, modal.origin.clone(), data, &modal.title).await
    }

    async fn operate(&self, user: &str, message: &Message, data: Value, what: &str) -> Result<Answer, Error> {
        if !message.visible_to(user) {
            mistake!("{user} can't see that card.");
        }
        self.interact(Kind::Component, origin(user, &message.channel, Some(message)), data, what).await
    }
}

fn origin(user: &str, channel: &str, message: Option<&Message>) -> Origin {
    Origin { user: user.to_owned(), channel: channel.to_owned(), message: message.cloned() }
}

fn filled((field, text): (&TextInput, &str)) -> Result<Value, Error> {
    let (shortest, longest) = (field.min_length.unwrap_or(0), field.max_length.unwrap_or(4000));
    if text.is_empty() && field.is_required() {
        mistake!("{} is required: add {}:…", field.label, field.custom_id);
    } else if !text.is_empty() && !(shortest..=longest).contains(&text.chars().count()) {
        mistake!("{} takes {shortest} to {longest} characters.", field.label);
    }
    Ok(json!({ "type": 1, "components": [{ "type": 4, "custom_id": field.custom_id, "value": text }] }))
}
