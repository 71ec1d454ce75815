//! The interactive prompt: line editing, history, Tab, and forms asked field by field.

use std::io::{self, IsTerminal, Write};

use rustyline::{
    CompletionType, Config, Context, Editor, Helper,
    completion::{Completer, Pair},
    error::ReadlineError,
    history::DefaultHistory,
};
use tokio::runtime::Handle;

use super::{
    Console, complete,
    line::{Action, Line},
};
use crate::sandbox::{Modal, Sandbox};

impl Console {
    /// Reads and plays lines until `quit` or the end of input.
    pub async fn interact(&mut self) -> io::Result<()> {
        let at_terminal = io::stdin().is_terminal();
        self.colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
        let mut terminal = Terminal::new()?;
        loop {
            let tab = Tab {
                runtime: Handle::current(),
                sandbox: self.sandbox.clone(),
                user: self.user.clone(),
                channel: self.channel.clone(),
            };
            let line = match terminal.read(self.prompt(&self.user), String::new(), Some(tab)).await? {
                Input::Line(line) => line,
                Input::Cancelled => continue,
                Input::Ended => return Ok(()),
            };
            let (user, action) = Line::parse(&line).map_or((None, None), |line| (line.user, Some(line.action)));
            let user = user.unwrap_or_else(|| self.user.clone());
            let asks = match action {
                Some(Action::Quit) => return Ok(()),
                Some(Action::Submit("")) if at_terminal && self.forms.contains_key(&user) => true,
                _ => {
                    self.form_opened = false;
                    io::stdout().write_all(self.run(&line).await.as_bytes())?;
                    at_terminal && self.form_opened
                }
            };
            if asks
                && let Some(form) = self.forms.get(&user)
                && let Some(values) = terminal.fill(form).await?
            {
                let outcome = self.send_form(&user, values).await.map(|answer| self.show(&user, answer));
                io::stdout().write_all(self.report(outcome).as_bytes())?;
            }
        }
    }
}

/// The line editor. It blocks, so each read lends it to another thread and the sandbox keeps serving.
struct Terminal(Option<Editor<Tab, DefaultHistory>>);

enum Input {
    Line(String),
    Cancelled,
    Ended,
}

impl Terminal {
    fn new() -> io::Result<Self> {
        let config = Config::builder().completion_type(CompletionType::List).build();
        Ok(Self(Some(Editor::with_config(config).map_err(io::Error::other)?)))
    }

    /// Asks for each field in turn, unless the user cancels.
    async fn fill(&mut self, form: &Modal) -> io::Result<Option<Vec<(String, String)>>> {
        let mut values = Vec::new();
        for field in &form.fields {
            let default = field.value.as_deref().unwrap_or_default().replace('\n', "\\n");
            let Input::Line(text) = self.read(format!("  {}: ", field.label), default, None).await? else {
                return Ok(None);
            };
            values.push((field.custom_id.clone(), text.trim().to_owned()));
        }
        Ok(Some(values))
    }

    /// Only a line that has completion goes into the history, which keeps a form's answers out of it.
    async fn read(&mut self, prompt: String, initial: String, tab: Option<Tab>) -> io::Result<Input> {
        let Some(mut editor) = self.0.take() else { return Ok(Input::Ended) };
        let remembered = tab.is_some();
        editor.set_helper(tab);
        let read = move || (editor.readline_with_initial(&prompt, (&initial, "")), editor);
        let (line, editor) = tokio::task::spawn_blocking(read).await?;
        let editor = self.0.insert(editor);
        match line {
            Ok(line) => {
                if remembered {
                    editor.add_history_entry(&line).map_err(io::Error::other)?;
                }
                Ok(Input::Line(line))
            }
            Err(ReadlineError::Interrupted) => Ok(Input::Cancelled),
            Err(ReadlineError::Eof) => Ok(Input::Ended),
            Err(error) => Err(io::Error::other(error)),
        }
    }
}

/// What completion needs to know, on the editor's thread.
struct Tab {
    runtime: Handle,
    sandbox: Sandbox,
    user: String,
    channel: String,
}

impl Completer for Tab {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let completions = complete::complete(&self.sandbox, &self.user, &self.channel, &line[..cursor]);
        let (replaced, candidates) = self.runtime.block_on(completions);
        Ok((cursor - replaced, candidates))
    }
}

impl Helper for Tab {}
impl rustyline::highlight::Highlighter for Tab {}
impl rustyline::validate::Validator for Tab {}
impl rustyline::hint::Hinter for Tab {
    type Hint = String;
}
