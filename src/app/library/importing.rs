//! `/import` and `/join file:`. A file is read before the channel is locked, and off the async threads.

use super::{
    access::Access,
    export::with_files,
    report::{self, Report},
    stocking::Stock,
};
use crate::{
    app::{
        Answer, App, Call, Request, Session, Upload,
        roster::{
            characters,
            heroes::{self, Join},
        },
    },
    import::{self, Import},
    lists::Lean,
    model::{Name, Refusal, key},
    refuse,
    view::{Card, Form, FormField, Press},
    workload::Reservation,
};

/// A bare `/import`, and whether it is for the user's own character.
pub struct AskForText(pub bool);

/// A [`Join`] with the sheet from a file.
pub struct JoinWith {
    join: Join,
    file: ReadFile,
}

pub(crate) struct ReadFile {
    pub import: Import,
    /// As it was when the file was read.
    pub access: Access,
    pub memory: Reservation,
}

impl App {
    /// `mine` sends all of its creatures to the user's own shelf, or none of them.
    pub async fn read_import(&self, call: Call, upload: Upload, mine: Option<bool>) -> Answer<Stock> {
        let interaction = call.id;
        Stock::plan(&self.store, self.read_file(call, upload).await?, mine, interaction).await
    }

    pub async fn read_sheet(&self, call: Call, upload: Upload, join: Join) -> Answer<JoinWith> {
        Ok(JoinWith { join, file: self.read_file(call, upload).await? })
    }

    async fn read_file(&self, call: Call, upload: Upload) -> Answer<ReadFile> {
        let access = Access::look_up(self, call).await?;
        let memory = self.workload.reserve(access.guild, import::memory(&upload.bytes)).await?;
        let read = move || {
            upload.read(|name, bytes| import::read(name, bytes, access.game()).map_err(|why| format!("{name}: {why}")))
        };
        Ok(ReadFile { import: memory.run(read).await.map_err(Refusal::Because)?, access, memory })
    }
}

impl Request for AskForText {
    async fn handle(self, _: &mut Session) -> Answer {
        let field = FormField::new("text", "A stat block, as text or Markdown", "Goblin Boss\nArmor Class 17\n…");
        let fields = vec![FormField { long: true, ..field.required() }];
        Ok(Form { title: "Import a stat block".into(), press: Press::Paste(self.0), fields }.into())
    }
}

/// The form's answer. Discord keeps it short, so it needs no reservation.
pub(crate) async fn paste(session: &mut Session, text: Option<String>, mine: bool) -> Answer {
    let Some(text) = text else { return AskForText(mine).handle(session).await };
    let (access, memory) = (Access::of(session), session.memory.clone());
    let read = memory.run(move || import::read_text(&text, access.game())).await;
    let file = ReadFile { import: read.map_err(|why| Refusal::Because(why.to_string()))?, access, memory };
    let store = session.store.clone();
    Stock::plan(&store, file, mine.then_some(true), session.call.id).await?.handle(session).await
}

pub(crate) fn need_unchanged(access: Access, session: &Session) -> Result<(), Refusal> {
    if access != Access::of(session) {
        refuse!("This channel's game or GM changed while the file was being read, so nothing changed. Send it again.");
    }
    Ok(())
}

impl Request for JoinWith {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        let JoinWith { join, file: ReadFile { mut import, access, memory: _held } } = self;
        need_unchanged(access, session)?;
        let creatures = import.entries.iter().filter_map(|entry| Some((entry.name(), entry.sheet()?))).gather();
        let wanted = join.name.as_deref().map(key);
        let (in_file, sheet) = match (creatures.iter().find(|(name, _)| wanted == Some(key(name))), &creatures[..]) {
            (Some(chosen), _) | (None, [chosen]) => *chosen,
            (None, []) => refuse!("That file holds no character. Spells go in with /import."),
            (None, [(first, _), ..]) => refuse!("That file holds several characters. Pick one, as in name:{first}."),
        };
        let name: Name = join.name.as_deref().unwrap_or(in_file).parse()?;
        let (saved, wounds) = (heroes::own_character(session, &name).await?, import.wounds.get(&key(in_file)));
        import.problems.extend(report::wounds_kept(&name, wounds, saved.as_ref()));
        let character = saved.unwrap_or_else(|| {
            let mut new = heroes::unsaved(&name);
            new.record.sheet = sheet.clone().into();
            if let Some(wounds) = import.own.get(&key(in_file)).and_then(Option::as_ref).or(wounds) {
                new.record.set_wounds(wounds.health, wounds.spent.clone());
            }
            new
        });
        let sheet = characters::with_own_rules(&character.record.sheet, sheet.clone());
        let mut reply = join.with(character, Some(sheet), session)?;
        let Report { lines, file } = Report::of(&import.problems);
        if !lines.is_empty() {
            reply.more.extend(with_files(Card::default().lines(lines), Vec::from_iter(file)));
        }
        Ok(reply)
    }
}
