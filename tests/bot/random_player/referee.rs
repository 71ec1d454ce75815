//! Makes each move, and holds the bot's answer to what it promises.

use std::{collections::BTreeSet, fmt::Display};

use itertools::Itertools;
use tussle::{
    sandbox::{Answer, Button, Menu, Message, Modal, user_id},
    view::{Control, Press},
};

use super::{EVERYONE, GM, STRANGER, leaves, secrets::Secrets, state::State};
use crate::harness::{Bot, CHANNEL, is_refusal};

pub enum Move<'a> {
    Say(&'a str),
    Complete(&'a str),
    Press(&'a Message, &'a Button),
    Pick(&'a Message, &'a Menu, Vec<&'a str>),
    Submit(&'a Modal, Vec<(&'a str, &'a str)>),
}

pub struct Referee {
    pub bot: Bot,
    pub state: State,
    pub secrets: Secrets,
    pub tally: Tally,
    /// The GM has ended the fight, as the latest refusal tells.
    pub ended: bool,
    /// The latest step was the one that ended it.
    has_just_ended: bool,
    /// The interaction that started this fight.
    began: u64,
    tracker: Option<u64>,
    title: String,
    commands: Vec<String>,
    log: Vec<String>,
    /// The promise that each broke, and how.
    faults: Vec<(&'static str, String)>,
}

#[derive(Default)]
pub struct Tally {
    /// The moves, and the exports, undos and redos that check them.
    pub interactions: usize,
    pub moves: usize,
    pub accepted: usize,
    pub undone: usize,
    pub aimed: usize,
    pub trackers: usize,
    /// Those that were accepted.
    commands: BTreeSet<String>,
}

impl Referee {
    pub async fn new(title: String) -> Referee {
        let bot = Bot::start().await;
        let commands = leaves(&bot.sandbox.commands()).into_iter().map(|(name, _)| name).collect();
        let (state, secrets, tally, ended, has_just_ended, began, tracker, log, faults) = Default::default();
        Referee { bot, state, secrets, tally, ended, has_just_ended, began, tracker, title, commands, log, faults }
    }

    pub async fn play(&mut self, user: &'static str, made: Move<'_>) -> Answer {
        let (what, answer) = self.send(user, &made).await;
        let before = self.state.clone();
        if what.starts_with("/fight start") {
            (self.began, self.tracker, self.secrets.opened) = (answer.id, None, false);
        }
        self.ended = answer.text().contains("The fight in this channel has ended");
        if !matches!(made, Move::Complete(_)) {
            self.state = self.export().await;
            self.secrets.learn(&self.state);
        }
        self.inspect(user, &what, &answer);
        self.inspect_tracker();

        self.tally.moves += 1;
        if is_refusal(&answer) {
            self.compare("a refusal changed the fight", &before, &self.state.clone());
            if !answer.ephemeral() {
                self.fault("a refusal is public", "");
            }
            if user == GM && what.starts_with("/fight import") {
                self.fault("an export can't be imported", "");
            }
            return answer;
        }
        self.tally.accepted += 1;
        if let Move::Say(line) = made {
            self.tally.commands.extend(self.commands.iter().find(|name| line.starts_with(*name)).cloned());
        }
        if offers(&answer, |press| matches!(press, Press::Undo(_))) {
            // The first step between fights starts from the saved characters, which an import or a deletion sets apart.
            let follows_the_end = std::mem::replace(&mut self.has_just_ended, answer.text().contains("· over"));
            let lags = follows_the_end
                && self.log.iter().any(|it| it.contains(": /fight import") || it.contains(": /library delete"));
            if !lags {
                // After the last roll that it waited for, the bot plays on in a step of its own.
                let presses = answer.messages.iter().flat_map(Message::buttons).map(meaning);
                let steps = presses.filter_map(|press| if let Press::Undo(step) = press { Some(step) } else { None });
                self.undo_and_redo(&before, steps.unique().count()).await;
            }
        } else if !offers(&answer, |press| matches!(press, Press::Redo(_) | Press::Join)) {
            self.compare("the fight changed with no way to undo it", &before, &self.state.clone());
        }
        answer
    }

    /// Presses an aim of a card that nothing has happened to yet, and returns the result if it cast.
    pub async fn take_aim(&mut self, user: &'static str, card: &Message, aim: &Button) -> Option<Answer> {
        self.tally.aimed += 1;
        let answer = self.play(user, Move::Press(card, aim)).await;
        let cast = offers(&answer, |press| matches!(press, Press::Undo(_)));
        if !cast {
            self.fault("a fresh aim was not accepted", "");
        }
        cast.then_some(answer)
    }

    /// The commands that have yet to be accepted.
    pub fn unused(&self) -> impl Iterator<Item = &String> {
        self.commands.iter().filter(|name| !self.tally.commands.contains(*name))
    }

    /// The first fault of each kind, if there were any, and where the whole game can be read.
    pub fn report(&self) -> Option<String> {
        let path = format!("{}/random-{}.txt", env!("CARGO_TARGET_TMPDIR"), self.title);
        std::fs::write(&path, self.log.join("\n")).unwrap();
        let first = self.faults.iter().unique_by(|(kind, _)| kind).map(|(kind, how)| format!("- {kind}: {how}"));
        (!self.faults.is_empty()).then(|| format!("{} faults in {path}\n{}", self.faults.len(), first.format("\n")))
    }

    fn fault(&mut self, kind: &'static str, detail: impl Display) {
        let latest = self.log.last().into_iter().flat_map(|entry| entry.lines().take(6)).join("\n");
        self.faults.push((kind, format!("{detail}\n{latest}")));
    }

    async fn undo_and_redo(&mut self, before: &State, steps: usize) {
        self.tally.undone += 1;
        let after = self.state.clone();
        for (line, expected, fault) in [("/undo", before, "undo is not exact"), ("/redo", &after, "redo is not exact")]
        {
            for _ in 0..steps {
                let (_, answer) = self.send(GM, &Move::Say(line)).await;
                self.inspect(GM, line, &answer);
            }
            let now = self.export().await;
            self.compare(fault, expected, &now);
        }
    }

    fn compare(&mut self, fault: &'static str, expected: &State, found: &State) {
        if let Some(difference) = expected.difference(found) {
            self.fault(fault, difference);
        }
    }

    async fn export(&mut self) -> State {
        self.tally.interactions += 1;
        State(self.bot.export().await)
    }

    async fn send(&mut self, user: &str, made: &Move<'_>) -> (String, Answer) {
        let Bot { sandbox, dir, .. } = &self.bot;
        let (what, answer) = match made {
            Move::Say(line) => (line.to_string(), sandbox.slash_with_files(user, CHANNEL, line, dir.path()).await),
            Move::Complete(line) => (format!("?{line}"), sandbox.autocomplete(user, CHANNEL, line).await),
            Move::Press(card, button) => (
                format!("press {} {:?}", button.label, meaning(button)),
                sandbox.press_button(user, card, button).await,
            ),
            Move::Pick(card, menu, labels) => {
                (format!("pick {labels:?} {}", menu.custom_id), sandbox.select_in(user, card, menu, labels).await)
            }
            Move::Submit(form, values) => (format!("submit {values:?}"), sandbox.submit(form, values).await),
        };
        self.tally.interactions += 1;
        let told = answer.iter().flat_map(|answer| &answer.messages).map(|message| {
            format!(
                "{} {}",
                if message.ephemeral() { "  (private)" } else { " " },
                message.text().replace('\n', "\n  ")
            )
        });
        self.log.push(format!("[{}] {user}: {what}\n{}", self.log.len(), told.format("\n")));
        for violation in sandbox.violations() {
            self.fault("Discord would refuse it", violation);
        }
        (what, answer.inspect_err(|error| self.fault("it was not answered", error)).unwrap_or_default())
    }

    fn inspect(&mut self, user: &'static str, typed: &str, answer: &Answer) {
        if answer.text().contains("tell whoever hosts it") {
            self.fault("an internal fault", "");
        }
        answer.messages.iter().for_each(|message| self.inspect_message(message, user, typed));
        let fields = answer.modal.iter().map(|form| format!("{} {:?}", form.title, form.fields));
        let choices = answer.choices.iter().map(|choice| format!("{} {}", choice.name, choice.text()));
        self.inspect_text(&fields.chain(choices).join("\n"), &[user], user, typed);
    }

    /// It may lag, but nothing that is secret now was public earlier in this fight.
    fn inspect_tracker(&mut self) {
        let sandbox = &self.bot.sandbox;
        let newest = || sandbox.pins(CHANNEL).pop().filter(|pin| pin.id > self.began);
        if let Some(tracker) = self.tracker.and_then(|id| sandbox.message(id)).or_else(newest) {
            self.tracker = Some(tracker.id);
            self.tally.trackers += 1;
            self.inspect_message(&tracker, "", "");
        }
    }

    fn inspect_message(&mut self, message: &Message, user: &str, typed: &str) {
        let unescaped = message.text().replace(r"\@", "");
        let shown =
            ["@everyone".to_owned(), format!("<@{}>", user_id(STRANGER))].iter().any(|it| unescaped.contains(it));
        if shown || message.mentions.iter().any(|name| name == STRANGER || !EVERYONE.contains(&name.as_str())) {
            self.fault("a name became a mention", "");
        }
        let readers = EVERYONE.into_iter().filter(|reader| message.visible_to(reader)).collect_vec();
        self.inspect_text(&all_words(message), &readers, user, typed);
    }

    fn inspect_text(&mut self, text: &str, readers: &[&'static str], user: &str, typed: &str) {
        let leak = |reader: &&'static str| self.secrets.leak(text, reader, if *reader == user { typed } else { "" });
        if let Some(secret) = readers.iter().find_map(leak) {
            let kind = if secret.starts_with("Lurk") { "a hidden name is shown" } else { "a secret number is shown" };
            self.fault(kind, text.lines().find(|line| line.contains(secret)).unwrap());
        }
    }
}

/// All that can be read on a message: its text, its controls and the files that are text.
fn all_words(message: &Message) -> String {
    let options = message.menus().flat_map(|menu| &menu.options).map(|option| option.label.clone());
    let prompts = message.menus().filter_map(|menu| menu.placeholder.clone());
    let files =
        message.files.iter().filter_map(|file| file.alt.clone().or(String::from_utf8(file.bytes.to_vec()).ok()));
    let controls = message.buttons().map(Button::caption).chain(options).chain(prompts);
    [message.text()].into_iter().chain(controls).chain(files).join("\n")
}

/// A refusal is a red card, with no controls.
pub fn meaning(button: &Button) -> Press {
    Control::decode(button.custom_id.as_deref().unwrap()).unwrap().1
}

fn offers(answer: &Answer, wanted: impl Fn(Press) -> bool) -> bool {
    answer.messages.iter().flat_map(Message::buttons).map(meaning).any(wanted)
}
