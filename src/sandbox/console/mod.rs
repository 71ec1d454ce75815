//! The terminal client: plays typed lines as one user or another, and prints what Discord would show them.

mod complete;
mod controls;
mod line;
mod markdown;
mod prompt;
mod render;

use std::{
    collections::HashMap,
    io::{self, Write},
    path::PathBuf,
    time::Duration,
};

use itertools::Itertools;

use self::{
    line::{Action, Line},
    render::Renderer,
};
use super::{
    Answer, Error, Message, Modal, Sandbox,
    client::{mistake, pairs},
    ids,
};

const FIRST_USER: &str = "gm";
const FIRST_CHANNEL: &str = "table";

const HELP: &str = "\
/cast fireball targets:ogre   run a command (Tab completes; /help is the bot's own help)
2                             press button 2 on the newest card
press Undo                    press a button by its label
pick Goblin 1, Ogre           choose in a menu; `pick b: Ogre` means menu (b)
submit name:Ann hp:30         fill in the open form
?cast spell:fire              list suggestions for the last option
ted: /cast fireball           act once as ted; `admin` has Manage Server
as ted                        be ted from now on
in #side                      move to another channel
pins                          show this channel's pinned messages
# a comment                   do nothing
quit                          leave
";

pub struct Console {
    /// How long the bot must leave its channel messages alone before `pins` shows them.
    pub settle: Duration,
    sandbox: Sandbox,
    files_dir: PathBuf,
    colour: bool,
    user: String,
    channel: String,
    /// The messages printed so far, oldest first. Those that the bot posts unprompted are here only after `pins`.
    printed: Vec<u64>,
    /// Each user's open form.
    forms: HashMap<String, Modal>,
    /// Set when a form opens, so that the prompt can ask for its fields.
    form_opened: bool,
    failed: bool,
}

impl Console {
    /// The files that the bot attaches are saved in `files_dir`.
    pub fn new(sandbox: Sandbox, files_dir: PathBuf) -> Self {
        Self {
            settle: Duration::from_millis(400),
            sandbox,
            files_dir,
            colour: false,
            user: FIRST_USER.to_owned(),
            channel: FIRST_CHANNEL.to_owned(),
            printed: Vec::new(),
            forms: HashMap::new(),
            form_opened: false,
            failed: false,
        }
    }

    /// Plays one line, and returns what to print: nothing, or whole lines.
    pub async fn run(&mut self, line: &str) -> String {
        let outcome = self.play(line).await;
        self.report(outcome)
    }

    /// Plays lines until the end or `quit`, echoing each after its prompt. Returns `true` if all went well: no line was
    /// a mistake, and the bot broke none of Discord's rules.
    pub async fn script(&mut self, text: &str, out: &mut impl Write) -> io::Result<bool> {
        self.failed = false;
        for line in text.lines().map(str::trim) {
            let (user, rest) = line::speaker(line);
            match Line::parse(line).map(|line| line.action) {
                Ok(Action::Quit) => break,
                Ok(Action::Nothing) => writeln!(out, "{line}")?,
                _ => writeln!(out, "{}{rest}", self.prompt(user.as_ref().unwrap_or(&self.user)))?,
            }
            out.write_all(self.run(line).await.as_bytes())?;
        }
        Ok(!self.failed)
    }

    fn prompt(&self, user: &str) -> String {
        match self.channel.as_str() {
            FIRST_CHANNEL => format!("{user}> "),
            channel => format!("{user} #{channel}> "),
        }
    }

    async fn play(&mut self, line: &str) -> Result<String, Error> {
        let Line { user, action } = Line::parse(line)?;
        let user = user.unwrap_or_else(|| self.user.clone());
        // The bot may mention this user from an earlier run's database before they have acted in this one.
        self.sandbox.discord().meet(ids::user_id(&self.user), &self.user);
        let answer = match action {
            Action::Slash(line) => self.sandbox.slash_with_files(&user, &self.channel, line, &self.files_dir).await?,
            Action::PressNumber(number) => self.press_number(&user, number).await?,
            Action::Press(label) => self.press(&user, label).await?,
            Action::Pick { menu, labels } => self.pick(&user, menu, labels).await?,
            Action::Submit(text) => self.submit(&user, text).await?,
            Action::Suggest(line) => {
                let choices = complete::suggestions(&self.sandbox, &user, &self.channel, line).await?;
                return Ok(render::suggestions(&choices));
            }
            Action::Pins => return Ok(self.pins().await),
            Action::Help => return Ok(HELP.to_owned()),
            Action::As(name) => return Ok(switch(&mut self.user, name)),
            Action::In(name) => return Ok(switch(&mut self.channel, name)),
            Action::Nothing | Action::Quit => return Ok(String::new()),
        };
        Ok(self.show(&user, answer))
    }

    async fn submit(&mut self, user: &str, text: &str) -> Result<Answer, Error> {
        let Some(form) = self.forms.get(user) else { mistake!("{user} has no form open.") };
        let fields = form.fields.iter();
        let known = fields.clone().map(|it| &*it.custom_id).chain(fields.map(|it| &*it.label)).collect_vec();
        let pairs::Pairs { lead, named } = pairs::split(text, &known, "field")?;
        let given = (!lead.is_empty()).then_some((0, lead)).into_iter().chain(named);
        let values = given.map(|(name, text)| (known[name].to_owned(), pairs::unquote(text).to_owned())).collect();
        self.send_form(user, values).await
    }

    /// A form stays open after a mistake, as it does in Discord.
    async fn send_form(&mut self, user: &str, values: Vec<(String, String)>) -> Result<Answer, Error> {
        let Some(form) = self.forms.get(user) else { mistake!("{user} has no form open.") };
        let texts = values.iter().map(|(_, text)| text.replace("\\n", "\n")).collect_vec();
        let values = values.iter().zip(&texts).map(|((name, _), text)| (name.as_str(), text.as_str())).collect_vec();
        let answer = self.sandbox.submit(form, &values).await?;
        self.forms.remove(user);
        Ok(answer)
    }

    async fn pins(&mut self) -> String {
        self.sandbox.settle(self.settle).await;
        let mut pins = self.sandbox.pins(&self.channel);
        if pins.is_empty() {
            return "Nothing is pinned.\n".to_owned();
        }
        // Whether a background edit came before or after the first posting is a matter of timing.
        for pin in &mut pins {
            pin.edited = false;
            pin.pings.clear();
        }
        self.cards(&pins)
    }

    fn show(&mut self, user: &str, answer: Answer) -> String {
        let mut output = self.cards(&answer.messages);
        if let Some(form) = answer.modal {
            output += &self.renderer().form(&form);
            self.forms.insert(user.to_owned(), form);
            self.form_opened = true;
        }
        output
    }

    fn cards(&mut self, messages: &[Message]) -> String {
        self.printed.retain(|id| messages.iter().all(|message| message.id != *id));
        self.printed.extend(messages.iter().map(|message| message.id));
        let renderer = self.renderer();
        messages.iter().map(|message| renderer.card(message, &self.save_files(message))).join("\n")
    }

    /// Returns a line about each file.
    fn save_files(&self, message: &Message) -> Vec<String> {
        let save = |file: &super::File| {
            // The name is the bot's to choose, but the directory is not.
            let path = self.files_dir.join(file.name.replace(['/', '\\', ':'], "_"));
            match std::fs::create_dir_all(&self.files_dir).and_then(|()| std::fs::write(&path, &file.bytes)) {
                Ok(()) => format!("File: {}", path.display()),
                Err(error) => format!("Can't save {}: {}", path.display(), error.kind()),
            }
        };
        message.files.iter().map(save).collect()
    }

    /// Adds to a line's output whatever went wrong, on the user's side or the bot's.
    fn report(&mut self, outcome: Result<String, Error>) -> String {
        let violations = self.sandbox.violations();
        self.failed |= outcome.is_err() || !violations.is_empty();
        let renderer = self.renderer();
        let mut output = outcome.unwrap_or_else(|error| renderer.problem(&error.to_string()));
        output.extend(violations.iter().map(|it| renderer.problem(&format!("The bot broke Discord's rules: {it}"))));
        output
    }

    fn renderer(&self) -> Renderer {
        Renderer { names: self.sandbox.discord().names.clone(), colour: self.colour }
    }
}

/// A switch prints nothing: the next prompt shows it.
fn switch(current: &mut String, name: String) -> String {
    *current = name;
    String::new()
}
