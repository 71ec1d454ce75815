//! `/move`.

use itertools::Itertools;

use super::{
    board::record_board,
    doors,
    placing::{offset, read_place},
};
use crate::{
    app::{Answer, Request, Session},
    engine::Destination,
    grid::{Compass, Space, Square},
    lists::Lean,
    model::{Combatant, CombatantId, Refusal, Spot, Viewer},
    refuse,
    view::Card,
};

pub struct MoveTo {
    pub who: String,
    pub to: String,
    pub height: Option<u32>,
}

#[derive(Clone, Copy)]
enum Goal {
    Square(Square),
    Beside(CombatantId),
    Off(Compass, u32),
}

impl Request for MoveTo {
    async fn handle(self, session: &mut Session) -> Answer {
        let ids = session.list(&self.who)?;

        session.fight().field().ok_or(Refusal::NoMap)?;
        let goals = read_goals(session, &self.to)?;
        if goals.len() != ids.len() && goals.len() != 1 {
            refuse!(
                "That is {} to move and {} places. Give one place for all, or one for each.",
                ids.len(),
                goals.len()
            );
        }
        let (fight, targeting) = (session.fight(), session.engine.targeting());
        let staying = targeting.placed(Viewer::Table).into_iter().filter(|(c, _)| !ids.contains(&c.id));
        let mut held: Vec<Space> = staying.map(|(_, space)| space).gather();
        let mut spots = Vec::new();
        for (id, goal) in ids.iter().zip(goals.iter().cycle()) {
            let mover = fight.get(*id)?;
            let from = mover.at.ok_or(Refusal::NoMap)?;
            let spot = match *goal {
                Goal::Square(square) if goals.len() == ids.len() => Spot { square, ..from },
                Goal::Square(square) => targeting.around(mover, square, &held, fight.viewer(session.call.user))?,
                Goal::Beside(target) if target == *id => from,
                Goal::Beside(target) => targeting.beside(mover, fight.get(target)?, &held)?,
                Goal::Off(way, feet) => Spot { square: step_off(session, mover, from.square, way, feet)?, ..from },
            };
            let spot = Spot { height: self.height.unwrap_or(spot.height), ..spot };
            held.push(mover.space_at(spot));
            spots.push(spot);
        }
        session.travel(ids.clone(), Destination::Squares(spots))?;
        let buttons = doors::buttons(session.fight(), ids.iter().filter_map(|id| session.fight().find(*id)));
        record_board(session, Card { buttons, ..Card::default() }, false)
    }
}

fn read_goals(session: &mut Session, text: &str) -> Result<Vec<Goal>, Refusal> {
    let is_one_name = session.fight().named(text).is_some();
    let goals = text.split(|c| c == ',' && !is_one_name).map(str::trim).filter(|goal| !goal.is_empty());
    let read = |text: &str| match offset(text) {
        Some((way, feet)) if session.fight().named(text).is_none_or(|c| c.hidden) => Ok(Goal::Off(way, feet)),
        _ => read_place(session, text).map(|place| place.map_or_else(Goal::Square, |(id, _)| Goal::Beside(id))),
    };
    goals.map(read).try_collect()
}

fn step_off(session: &Session, mover: &Combatant, from: Square, way: Compass, feet: u32) -> Result<Square, Refusal> {
    let conventions = session.engine.targeting().conventions();
    // Measured where there is room, since squares end at the top and the left.
    let far = Square::new(500, 500);
    let end = conventions.step_off(far, way, feet);
    let shifted = |at: u16, end: u16, far: u16| (at + end).checked_sub(far);
    match shifted(from.column, end.column, far.column).zip(shifted(from.row, end.row, far.row)) {
        _ if end == far => refuse!("{feet} ft {way} is less than a square. Go further, or name a square."),
        Some((column, row)) => Ok(Square::new(column, row)),
        None => refuse!("{feet} ft {way} would take {} off the map. Go less far.", mover.name),
    }
}
