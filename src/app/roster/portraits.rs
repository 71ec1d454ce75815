//! `/edit portrait`, and the button that takes one away.

use crate::{
    app::{Answer, App, Session, Upload},
    mapfile::{self, Limits, Megapixels},
    model::{CombatantId, EventKind, GuildId, Portrait, Refusal, Sheet},
    refuse,
};

impl App {
    /// Decodes and shrinks a picture, before the fight is locked.
    pub async fn read_portrait(&self, server: GuildId, upload: Upload, megapixels: Megapixels) -> Answer<Portrait> {
        let memory = self.workload.reserve(server, self.workload.largest_job()).await?;
        let limits = Limits { megapixels, memory: memory.bytes() };
        let read = memory.run(move || upload.read(|name, bytes| mapfile::read_portrait(name, bytes, limits))).await;
        Ok(read.map_err(|why| Refusal::Because(why.to_string()))?)
    }
}

pub(crate) fn set(session: &mut Session, id: CombatantId, portrait: Option<Portrait>) -> Result<(), Refusal> {
    let event = EventKind::Portrait(portrait.is_some());
    let sheet = session.engine.fight.get_mut(id)?.sheet_mut();
    let own = match &mut sheet.beneath {
        Some(beneath) => Sheet::edit(&mut beneath.sheet),
        None => sheet,
    };
    own.portrait = portrait;
    session.engine.tell(id, event);
    Ok(())
}

pub(crate) fn remove(session: &mut Session, id: CombatantId) -> Answer {
    session.need_own(&[id])?;
    if session.fight().get(id)?.true_sheet().portrait.is_none() {
        refuse!("They have no portrait, so nothing changed. /edit portrait: gives one.");
    }
    session.named.push(id);
    set(session, id, None)?;
    session.record_news("")
}
