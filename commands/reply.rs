//! A card as Discord's embeds and components, within Discord's limits.

use itertools::Itertools;
use poise::serenity_prelude::{self as serenity, CreateActionRow, CreateAttachment};
use tussle::{
    model::FightId,
    view::{Button, ButtonStyle, Card, Control, Form, Menu, Tone, label, markdown, plain, shorten},
};

use crate::command_ids;

const DESCRIPTION: usize = 4096;
const ROWS: usize = 5;
const BUTTONS_IN_ROW: usize = 5;
const OVERFLOW: &str = "… The rest is in the attached file.";
const FILE_LOST: &str = "⚠ Discord didn't take this card's file. Ask for it again in a moment.";

/// The parts that all of serenity's message builders take.
pub struct Message {
    content: String,
    embed: serenity::CreateEmbed,
    rows: Vec<CreateActionRow>,
    files: Vec<CreateAttachment>,
    mentions: serenity::CreateAllowedMentions,
    private: bool,
}

/// The builders share their method names, but no trait.
macro_rules! fill {
    ($builder:ty, $message:expr) => {
        <$builder>::new()
            .content($message.content)
            .embed($message.embed)
            .components($message.rows)
            .allowed_mentions($message.mentions)
    };
}

impl Message {
    pub fn of(card: &Card, fight: FightId) -> Message {
        let (description, whole) = describe(card);
        let mut embed = serenity::CreateEmbed::new().description(description).colour(colour(card.tone));
        let mut files = Vec::new();
        if let Some(file) = &card.file {
            let mut attachment = CreateAttachment::bytes(file.bytes.clone(), &file.name);
            if let Some(alt) = &file.alt {
                attachment = attachment.description(shorten(alt, 1024));
                embed = embed.attachment(&file.name);
            }
            files.push(attachment);
        }
        files.extend(whole.map(|text| CreateAttachment::bytes(text, "card.txt")));
        let pings = || card.pings.iter().take(80).map(|user| serenity::UserId::new(user.0.unsigned_abs().max(1)));
        Message {
            content: pings().map(|user| format!("<@{user}>")).join(" "),
            embed,
            rows: rows(card, fight),
            files,
            mentions: serenity::CreateAllowedMentions::new().users(pings()),
            private: card.private,
        }
    }

    /// For when Discord won't take the files.
    pub fn without_files(card: &Card, fight: FightId) -> Message {
        let mut card = Card { file: None, ..card.clone() };
        // At the top, where a long card can't cut it off.
        card.lines.insert(0, FILE_LOST.to_owned());
        Message::of(&card, fight).text_only()
    }

    pub fn text_only(self) -> Message {
        Message { files: Vec::new(), ..self }
    }

    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn response(self) -> serenity::CreateInteractionResponseMessage {
        fill!(serenity::CreateInteractionResponseMessage, self).files(self.files).ephemeral(self.private)
    }

    pub fn update(self) -> serenity::CreateInteractionResponseMessage {
        fill!(serenity::CreateInteractionResponseMessage, self).files(self.files)
    }

    pub fn follow_up(self) -> serenity::CreateInteractionResponseFollowup {
        fill!(serenity::CreateInteractionResponseFollowup, self).files(self.files).ephemeral(self.private)
    }

    /// Without files, it leaves the message's own as they are.
    pub fn edit_response(self) -> serenity::EditInteractionResponse {
        let edit = fill!(serenity::EditInteractionResponse, self);
        self.files.into_iter().fold(edit, serenity::EditInteractionResponse::new_attachment)
    }

    /// An edit that takes away the message's old files, even if it brings no new ones.
    pub fn replace_response(self) -> serenity::EditInteractionResponse {
        if self.has_files() { self.edit_response() } else { self.edit_response().clear_attachments() }
    }

    pub fn post(self) -> serenity::CreateMessage {
        fill!(serenity::CreateMessage, self).files(self.files)
    }

    /// Its text and controls alone.
    pub fn edit(self) -> serenity::EditMessage {
        fill!(serenity::EditMessage, self)
    }
}

pub fn form(form: &Form, fight: FightId) -> serenity::CreateModal {
    let inputs = form.fields.iter().map(|field| {
        let style = if field.long { serenity::InputTextStyle::Paragraph } else { serenity::InputTextStyle::Short };
        let mut input = serenity::CreateInputText::new(style, field.label, field.id).required(field.required);
        if !field.example.is_empty() {
            input = input.placeholder(shorten(&field.example, 100));
        }
        CreateActionRow::InputText(if field.value.is_empty() { input } else { input.value(&field.value) })
    });
    serenity::CreateModal::new(Control(fight, form.press).encode(), shorten(&form.title, 45))
        .components(inputs.collect())
}

/// The lines that fit, and the whole text if any did not.
fn describe(card: &Card) -> (String, Option<String>) {
    let length = |text: &str| text.encode_utf16().count();
    let lines = card.text().map(|line| markdown(&line, command_ids::find)).collect_vec();
    let mut room = DESCRIPTION - length(OVERFLOW);
    let fitting = lines.iter().take_while(|line| room.checked_sub(length(line) + 1).map(|left| room = left).is_some());
    match fitting.count() {
        all if all == lines.len() => (lines.join("\n"), None),
        some => {
            // Escapes at most double a line.
            let cut = card
                .text()
                .nth(some)
                .map(|line| markdown(&shorten(&line, room / 2), command_ids::find))
                .filter(|_| room > 9);
            let shown = lines[..some].iter().cloned().chain(cut).chain([OVERFLOW.to_owned()]).join("\n");
            (shown, Some(card.text().map(|line| plain(&line)).join("\n")))
        }
    }
}

/// The buttons come first, since the aims are the first buttons of their card.
fn rows(card: &Card, fight: FightId) -> Vec<CreateActionRow> {
    let buttons = card.buttons.iter().unique_by(|button| Control(fight, button.press).encode());
    let buttons = buttons.map(|own| button(own, fight)).chunks(BUTTONS_IN_ROW);
    let buttons = buttons.into_iter().map(|row| CreateActionRow::Buttons(row.collect()));
    buttons.chain(card.menus.iter().map(|own| menu(own, fight))).take(ROWS).collect()
}

fn button(button: &Button, fight: FightId) -> serenity::CreateButton {
    let style = match button.style {
        ButtonStyle::Main => serenity::ButtonStyle::Primary,
        ButtonStyle::Quiet => serenity::ButtonStyle::Secondary,
    };
    serenity::CreateButton::new(Control(fight, button.press).encode()).label(label(&button.label)).style(style)
}

fn menu(menu: &Menu, fight: FightId) -> CreateActionRow {
    let options = menu.choices.iter().map(|choice| {
        let option = serenity::CreateSelectMenuOption::new(shorten(&choice.label, 100), choice.value.to_string());
        option.default_selection(choice.chosen)
    });
    let kind = serenity::CreateSelectMenuKind::String { options: options.collect() };
    let select = serenity::CreateSelectMenu::new(Control(fight, menu.press).encode(), kind).placeholder(&menu.prompt);
    // What starts out chosen can be unchosen.
    let least = u8::from(!menu.choices.iter().any(|choice| choice.chosen));
    CreateActionRow::SelectMenu(
        select.min_values(least).max_values(menu.most.clamp(1, menu.choices.len().max(1)) as u8),
    )
}

fn colour(tone: Tone) -> u32 {
    match tone {
        Tone::Plain => 0x8a_8f98,
        Tone::Asking => 0xe6_b450,
        Tone::Result => 0xe8_7a3c,
        Tone::Turn => 0x4f_9de6,
        Tone::Refusal => 0xd9_4f5c,
    }
}
