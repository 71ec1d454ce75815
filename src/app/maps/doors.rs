//! `/map door`, and the buttons for the doors beside whoever has moved.

use itertools::Itertools;

use super::board::{read_square, record_board};
use crate::{
    app::{Answer, Request, Session},
    engine::{BoardMove, Move, doors_in_reach},
    grid::{Barrier, Door, Field},
    lists::Lean,
    model::{Combatant, Fight, Refusal},
    refuse,
    view::{Button, ButtonStyle, Card, Press},
};

const MOST_BUTTONS: usize = 4;

/// Without a square, the one door that is beside the user's characters.
pub struct ToggleDoor(pub Option<String>);

impl Request for ToggleDoor {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        let square = self.0.map(|at| read_square(session, &at)).transpose()?;
        let (field, near) = (session.fight().field().ok_or(Refusal::NoMap)?, own_doors(session));
        let door = match (square, &near[..]) {
            (Some(square), _) if session.is_gm() => match field.door_near(square) {
                Some(door) => door,
                None => refuse!("There is no door at or beside {square}. /map show shows the doors."),
            },
            (Some(square), _) => match Field::nearest_door(&near, square) {
                Some(door) => door,
                None => refuse!("No character of yours can reach a door at {square}. /move beside it, or ask the GM."),
            },
            (None, [door]) => *door,
            (None, []) => {
                refuse!("No character of yours is beside a door. /move beside one, or name its square with at:.")
            }
            (None, several) => {
                refuse!("Which door? Give at: one of {}.", several.iter().map(|it| it.barrier.square()).joined(", "))
            }
        };
        toggle(session, door)
    }
}

/// A button, which opens and never closes.
pub(crate) fn open(session: &mut Session, at: crate::grid::Square) -> Answer {
    let doors = if session.is_gm() {
        session.fight().field().ok_or(Refusal::NoMap)?.doors().to_vec()
    } else {
        own_doors(session)
    };
    match doors.into_iter().find(|door| door.barrier.square() == at && !door.open) {
        Some(door) => toggle(session, door),
        None => refuse!("No character of yours is beside a closed door at {at}, so nothing changed."),
    }
}

pub(crate) fn buttons<'a>(fight: &'a Fight, movers: impl Iterator<Item = &'a Combatant>) -> Vec<Button> {
    let closed = doors_beside(fight, movers.filter(|c| c.is_with_the_players())).filter(|door| !door.open);
    let button =
        |at| Button { label: format!("Open the door at {at}"), press: Press::OpenDoor(at), style: ButtonStyle::Quiet };
    closed.map(|door| door.barrier.square()).unique().take(MOST_BUTTONS).map(button).gather()
}

/// Whether the table is told when a door or a wall changes.
pub(crate) fn is_witnessed(fight: &Fight, barrier: Barrier) -> bool {
    !fight.has_fog() || fight.field().is_some_and(|field| field.shows(barrier, &fight.lookouts()))
}

fn toggle(session: &mut Session, door: Door) -> Answer {
    session.in_private = !is_witnessed(session.fight(), door.barrier);
    let opener =
        session.fight().living().find(|c| session.may_play(c) && doors_in_reach(session.fight(), c).contains(&door));
    // The GM needs nobody beside it.
    let toggle = opener.map_or(Move::Board(BoardMove::ToggleDoor(door)), |opener| Move::Door { who: opener.id, door });
    session.play(toggle)?;
    let title = format!("The door at {} {}", door.barrier.square(), if door.open { "closes" } else { "opens" });
    record_board(session, Card::new(title), false)
}

fn own_doors(session: &Session) -> Vec<Door> {
    let own = session.fight().living().filter(|c| session.fight().owns(session.call.user, c));
    doors_beside(session.fight(), own).unique_by(|door| door.barrier.square()).gather()
}

fn doors_beside<'a>(fight: &'a Fight, those: impl Iterator<Item = &'a Combatant>) -> impl Iterator<Item = Door> {
    those.flat_map(|it| doors_in_reach(fight, it))
}
