//! `/edit portrait`, and the button that takes one away.

use crate::{
    app::{Answer, App, Session, Upload},
    engine::SheetMove,
    mapfile::{self, Limits, Megapixels},
    model::{CombatantId, GuildId, Portrait, Refusal},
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

pub(crate) fn remove(session: &mut Session, id: CombatantId) -> Answer {
    session.need_own(&[id])?;
    if session.fight().get(id)?.true_sheet().portrait.is_none() {
        refuse!("They have no portrait, so nothing changed. /edit portrait: gives one.");
    }
    session.named.push(id);
    session.change_sheet(id, SheetMove::Portrait(None))?;
    session.record_news("")
}
