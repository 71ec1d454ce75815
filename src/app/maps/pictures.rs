//! `/fight picture`, and drawing whatever picture a request asked for once its work is safe on disk.

use crate::{
    app::{Answer, App, Failure, First, Reply, Request, Session, combat::casting::aiming::open_aim},
    mapfile,
    model::{CastId, FightId, GuildId, Refusal},
    view::{
        Card, File, Press,
        cards::{casts::aim, status},
        drawing::{Drawing, Focus},
        picture,
    },
    workload::Reservation,
};

#[derive(Default)]
pub struct ShowPicture {
    pub private: bool,
    /// It is the map that is wanted, and whether all of it.
    pub map: Option<bool>,
}

impl Request for ShowPicture {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_any_fight()?;
        if self.map.is_some() && !session.fight().has_map() {
            return Err(Refusal::NoMap.into());
        }
        illustrate(session, self.private, Focus { whole: self.map == Some(true), ..Focus::default() });
        let has_more = session.fight().has_fog() && !self.private;
        let card = status::words(session.perspective(self.private)).private(self.private);
        Ok(card.button_if(has_more, "GM's map", Press::Picture).into())
    }
}

/// Has the first card of the reply show the fight as it now is.
pub(crate) fn illustrate(session: &mut Session, private: bool, focus: Focus) {
    session.drawing = Some(Drawing::of(session.perspective(private), &session.engine, focus));
}

/// The Picture button of an aim card: whom one of its aims hits and spares.
pub(crate) async fn see_aim(session: &mut Session, id: CastId, offer: usize) -> Answer {
    let (cast, aiming) = open_aim(session, id).await?;
    let hit = aiming.offers.get(offer).ok_or(Refusal::Gone)?.targets();
    let perspective = session.perspective(true);
    let spared = session.engine.targeting().spared(&cast, &hit);
    let spared =
        spared.iter().map(|(label, spared)| (label, perspective.names(spared))).filter(|(_, names)| !names.is_empty());
    let card = Card::new(aim::title(perspective, &cast)).line(format!("Hit: {}", perspective.names_of(&hit)));
    let card = card.lines(spared.map(|(label, names)| format!("Spared in {label}: {names}")));
    let card = card.lines(status::groups(perspective)).private(true);
    illustrate(
        session,
        true,
        Focus { title: Some(card.title.clone()), hit, damage: cast.action.main_damage_type(), ..Focus::default() },
    );
    Ok(card.into())
}

impl App {
    /// The card says the same in words, so it goes out even if its picture fails.
    pub(crate) async fn add_picture(&self, mut reply: Reply, server: GuildId, drawing: Drawing) -> Reply {
        // Waiting for memory while holding some could wait for ever.
        reply.memory = Reservation::default();
        let (First::Post(card) | First::Replace(card)) = &mut reply.first else { return reply };
        match self.draw(server, reply.fight, drawing).await {
            Ok((file, memory)) => {
                card.file = Some(file);
                return reply.holding(memory);
            }
            Err(Failure::Refused(busy)) => card.lines.push(format!("The picture was left out. {busy}")),
            Err(error) => {
                tracing::error!("A picture could not be drawn: {error:#}");
                card.lines.push("The picture could not be drawn.".to_owned());
            }
        }
        reply
    }

    async fn draw(&self, server: GuildId, fight: FightId, drawing: Drawing) -> Answer<(File, Reservation)> {
        let map = drawing.stored_map();
        let needed = picture::MEMORY + map.map_or(0, |(_, size)| mapfile::background_memory(size));
        let memory = self.workload.reserve(server, needed).await?;
        let background = match map {
            Some((id, _)) => self.store.map_picture(fight, id).await?,
            None => None,
        };
        let file = memory.run(move || drawing.draw(background.as_deref())).await.map_err(anyhow::Error::from)?;
        Ok((file, memory))
    }
}
