//! `/fight export` and `/fight import`.

mod file;

pub(super) use file::Exported;

use super::{Answer, Request, Seat};
use crate::view::{Card, status};

pub struct Export;

pub struct Import(pub super::Upload);

impl Request for Export {
    async fn play(self, seat: &mut Seat) -> Answer {
        seat.need_gm("export the fight, since it holds the foes' numbers")?;
        let bytes = serde_json::to_vec_pretty(&Exported::of(seat.fight())).map_err(anyhow::Error::from)?;
        let card = Card::default().line("The whole fight, secrets included. /fight import restores it in any channel.");
        Ok(card.file("fight.json", bytes).private(true).into())
    }
}

impl Request for Import {
    async fn play(self, seat: &mut Seat) -> Answer {
        if seat.in_fight() {
            seat.need_gm("import over a running fight")?;
        }
        seat.restore(Exported::read(&self.0)?)
    }
}

impl Seat {
    /// Takes the place of the running fight, which undo brings back, or else starts one.
    pub(super) fn restore(&mut self, exported: Exported) -> Answer {
        let replaces = self.in_fight();
        let (fight, last_id) = exported.into_fight()?;
        if !replaces {
            self.open(fight.scene.rules)?;
        }
        self.play.fight.replace_with(fight, last_id);
        self.play.settle();
        if replaces {
            return self.record(|sight, _| status::card(sight, 0));
        }
        Ok(status::card(self.sight(false), 0).main("Join", crate::view::Press::Join).into())
    }
}
