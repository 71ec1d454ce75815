//! `/fight picture`, and drawing whatever picture a request asked for once its work is safe on disk.

use super::{Answer, First, Reply, Request, Seat};
use crate::{
    fight::{CastId, Refusal},
    store::Store,
    view::{
        Card, aim,
        drawing::{Drawing, Focus},
        status,
    },
};

#[derive(Default)]
pub struct Picture {
    pub private: bool,
    /// It is the map that is wanted, and whether all of it.
    pub map: Option<bool>,
}

impl Request for Picture {
    async fn play(self, seat: &mut Seat) -> Answer {
        seat.need_any_fight()?;
        if self.map.is_some() && !seat.fight().has_map() {
            return Err(Refusal::NoMap.into());
        }
        seat.illustrate(self.private, Focus { whole: self.map == Some(true), ..Focus::default() });
        Ok(status::words(seat.sight(self.private)).private(self.private).into())
    }
}

impl Seat {
    /// Has the first card of the reply show the fight as it now is.
    pub(super) fn illustrate(&mut self, private: bool, focus: Focus) {
        self.drawing = Some(Drawing::of(self.sight(private), &self.play, focus));
    }

    /// The Picture button of an aim card: whom one of its aims hits and spares.
    pub(super) async fn see_aim(&mut self, id: CastId, offer: usize) -> Answer {
        let (cast, aiming) = self.open_aim(id).await?;
        let hit = aiming.offers.get(offer).ok_or(Refusal::Gone)?.targets();
        let sight = self.sight(true);
        let spared = self.play.spared(&cast, &hit);
        let spared =
            spared.iter().map(|(label, whos)| (label, sight.names(whos))).filter(|(_, names)| !names.is_empty());
        let card = Card::new(aim::title(sight, &cast)).line(format!("Hit: {}", sight.names_of(&hit)));
        let card = card.lines(spared.map(|(label, names)| format!("Spared in {label}: {names}")));
        let card = card.lines(status::groups(sight)).private(true);
        self.illustrate(true, Focus { title: Some(card.title.clone()), hit, ..Focus::default() });
        Ok(card.into())
    }
}

impl Reply {
    /// The card says the same in words, so it goes out even if its picture fails.
    pub(super) async fn with_picture(mut self, drawing: Option<Drawing>, store: &Store) -> Reply {
        let (Some(drawing), First::Post(card) | First::Replace(card)) = (drawing, &mut self.first) else { return self };
        let drawn = async {
            let background = match &drawing {
                Drawing::Map(map) => store.map_picture(self.fight, map.map).await?,
                Drawing::Melee(_) => None,
            };
            anyhow::Ok(tokio::task::spawn_blocking(move || drawing.draw(background.as_deref())).await??)
        };
        match drawn.await {
            Ok(file) => card.file = Some(file),
            Err(error) => {
                tracing::error!("A picture could not be drawn: {error:#}");
                card.lines.push("The picture could not be drawn.".to_owned());
            }
        }
        self
    }
}
