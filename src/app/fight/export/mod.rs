//! `/fight export` and `/fight import`.

mod edited;
mod file;

pub(crate) use file::Exported;

use super::setup::open_fight;
use crate::{
    app::{
        Answer, Request, Session, Upload,
        maps::{board::store_map, pictures::illustrate},
    },
    import,
    model::{Fight, Refusal},
    refuse,
    view::{Card, Press, cards::status, drawing::Focus},
    workload::MIB,
};

/// The file, which grows by doubling, and a copy of the sheets and the map that go into it.
const EXPORT_MEMORY: usize = 48 * MIB;
/// Each object or list of a file can become a record of some hundred bytes. No export of 10 MB has this many.
const MOST_BRACKETS: usize = 250_000;

pub struct ExportFight;

pub struct ImportFight(pub Upload);

impl Request for ExportFight {
    fn memory(&self) -> usize {
        EXPORT_MEMORY
    }

    async fn handle(self, session: &mut Session) -> Answer {
        session.need_gm("export the fight, since it holds the foes' numbers")?;
        let mut fight = session.fight().clone();
        fight.dismiss_guests(fight.scene.ended_at.filter(|_| fight.scene.ended));
        let card = Card::default().line("The whole fight, secrets included. /fight import restores it in any channel.");
        Ok(card.file("fight.json", export_fight(session, &fight).await?.bytes()?).private(true).into())
    }
}

impl Request for ImportFight {
    fn memory(&self) -> usize {
        import::memory(&self.0.bytes)
    }

    async fn handle(self, session: &mut Session) -> Answer {
        if session.in_fight() {
            session.need_gm("import over a running fight")?;
        }
        let exported = read(&self.0)?;
        restore(session, exported)
    }
}

fn read(upload: &Upload) -> Result<Exported, Refusal> {
    if upload.bytes.iter().filter(|byte| matches!(byte, b'{' | b'[')).count() > MOST_BRACKETS {
        refuse!("{} holds far more than any fight does. Use a file from /fight export.", upload.name);
    }
    Exported::read(upload)
}

pub(crate) async fn export_fight(session: &mut Session, fight: &Fight) -> Answer<Exported> {
    let picture = match &fight.scene.board {
        Some(board) => session.store.map_picture(fight.id, board.map).await?,
        None => None,
    };
    Ok(Exported::of(fight, picture))
}

/// Takes the place of the running fight, which undo brings back, or else starts one.
pub(crate) fn restore(session: &mut Session, mut exported: Exported) -> Answer {
    let (replaces, map) = (session.in_fight(), exported.take_map()?);
    let (fight, last_id) = exported.into_fight()?;
    if !replaces {
        open_fight(session, fight.scene.rules)?;
    }
    session.engine.without_rules().replace_with(fight, last_id);
    let map = map.map(|(map, picture)| store_map(session, &map, picture).map(|number| (number, map.into())));
    session.engine.settle_import(map.transpose()?)?;
    if session.fight().has_map() {
        illustrate(session, false, Focus::default());
    }
    if replaces {
        return session.record(|perspective, _| status::card(perspective, 0));
    }
    Ok(status::card(session.perspective(false), 0).main("Join", Press::Join).into())
}
