//! `/map`: attaching one, its fog, its walls and its options.

use std::sync::Arc;

use itertools::Itertools;

use super::{doors::is_witnessed, pictures::illustrate};
use crate::{
    app::{Answer, App, Request, Session, Upload},
    engine::{BoardMove, Move},
    games::GridOption,
    grid::{Barrier, Map, Segment, Square},
    lists::Lean,
    mapfile::{self, Limits, MapFile, Megapixels},
    model::{Board, GuildId, Refusal, key},
    refuse,
    store::Write,
    view::{Card, cards::status, drawing::Focus, tappable},
};

pub struct Attach {
    file: MapFile,
    /// Otherwise it is as it was on the last map.
    fog: Option<bool>,
}

pub struct Detach;

pub struct SetFog(pub bool);

pub struct ToggleWall {
    pub at: String,
    pub to: Option<String>,
}

pub struct SetOptions(pub String);

/// Whether the user may attach a map here, which is worth knowing before it is fetched.
pub struct MayAttach;

impl App {
    /// Fetches and decodes a map, before the fight is locked.
    pub async fn read_map(
        &self,
        server: GuildId,
        upload: impl Future<Output = Answer<Option<Upload>>>,
        size: Option<String>,
        fog: Option<bool>,
        megapixels: Megapixels,
    ) -> Answer<Attach> {
        let size = size.as_deref().map(mapfile::parse_size).transpose().map_err(refusal)?;
        let file = match (upload.await?, size) {
            (Some(upload), size) => {
                // A small file can hold a vast picture, so a map takes all that one job may have.
                let memory = self.workload.reserve(server, self.workload.largest_job()).await?;
                let limits = Limits { megapixels, memory: memory.bytes() };
                let read = move || upload.read(|name, bytes| mapfile::read(name, bytes, size, limits));
                memory.run(read).await.map_err(refusal)?
            }
            (None, Some((columns, rows))) => match Map::empty(columns as usize, rows as usize) {
                Ok(map) => map.into(),
                Err(why) => refuse!("That grid can't be made: {why}. Try size:20x15."),
            },
            (None, None) => refuse!("Attach a Universal VTT file, a text map or a picture, or give size:20x15 alone."),
        };
        Ok(Attach { file, fog })
    }
}

impl Request for MayAttach {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        session.need_gm("attach a map")?;
        Ok(Card::default().into())
    }
}

impl Request for Attach {
    fn is_slow(&self) -> bool {
        true
    }

    async fn handle(self, session: &mut Session) -> Answer {
        MayAttach.handle(session).await?;
        let MapFile { map, background, notes } = self.file;
        let size = map.size();
        let id = store_map(session, &map, background)?;
        session.play(Move::Board(BoardMove::Attach { id, map: Arc::new(map), fog: self.fog }))?;
        let title = format!("A map of {} × {} squares is attached", size.columns, size.rows);
        let hint = "Geometry now decides who is hit. /move changes squares, and /map detach goes back to groups.";
        record_board(session, Card::new(title).line(hint).lines(notes), true)
    }
}

impl Request for Detach {
    async fn handle(self, session: &mut Session) -> Answer {
        board_to_change(session, "detach the map")?;
        session.play(Move::Board(BoardMove::Detach))?;
        session.record(|perspective, _| {
            Card::new("The map is detached, and the fight goes on by groups").lines(status::groups(perspective))
        })
    }
}

impl Request for SetFog {
    async fn handle(self, session: &mut Session) -> Answer {
        if board_to_change(session, "turn the fog on or off")?.explored.is_some() == self.0 {
            refuse!("The fog is {} already, so nothing changed.", if self.0 { "on" } else { "off" });
        }
        session.play(Move::Board(BoardMove::Fog(self.0)))?;
        let card = match self.0 {
            true => Card::new("The fog is on").line(tappable(
                "Players see only what the party sees or has seen. The GM sees it all with /map show private:True.",
            )),
            false => Card::new("The fog has lifted"),
        };
        record_board(session, card, false)
    }
}

impl Request for ToggleWall {
    async fn handle(self, session: &mut Session) -> Answer {
        board_to_change(session, "build and break walls")?;
        let (at, to) = (read_square(session, &self.at)?, self.to.map(|to| read_square(session, &to)).transpose()?);
        let field = session.fight().field().cloned().ok_or(Refusal::NoMap)?;
        let size = field.size();
        if !size.contains(at) && to.is_none()
            || [at].into_iter().chain(to).any(|end| end.column > size.columns || end.row > size.rows)
        {
            refuse!("That is off the map, which runs from A1 to {}. Pick another square.", size.last());
        }
        let (wall, place) = match to {
            Some(to) if to == at => refuse!("A thin wall needs two different corners. Leave out to: to fill a square."),
            Some(to) => (Barrier::Segment(Segment::between(at.min(to), at.max(to))), format!("from {at} to {to}")),
            None => (Barrier::Square(at), format!("at {at}")),
        };
        let thin = field.wall_near(at).filter(|near| to.is_none() && near.square() == at);
        let standing = field.walls().contains(&wall).then_some(wall).or(thin);
        session.in_private = !is_witnessed(session.fight(), standing.unwrap_or(wall));
        session.play(Move::Board(standing.map_or(BoardMove::BuildWall(wall), BoardMove::BreakWall)))?;
        let title =
            if standing.is_some() { format!("The wall {place} is gone") } else { format!("A wall rises {place}") };
        record_board(session, Card::new(title), false)
    }
}

impl Request for SetOptions {
    async fn handle(self, session: &mut Session) -> Answer {
        let (known, game) = (session.engine.game().grid_options(), session.engine.game().vocabulary().title);
        let options =
            self.0.split(',').map(key).filter(|option| !option.is_empty() && option != "usual").unique().gather();
        if let Some(unknown) = options.iter().find(|option| !known.contains(&option.as_str())) {
            refuse!("“{unknown}” is no map option in {game}. Use: {}.", known.iter().chain(&["usual"]).joined(", "));
        }
        let options = options.iter().map(|word| GridOption::from(word.as_str())).gather();
        if let [one, other, ..] = options.iter().filter(|it| matches!(it, GridOption::Method(_))).gather()[..] {
            refuse!("“{one}” and “{other}” are two ways to lay the same shapes. Choose one.");
        }
        let title = format!(
            "Shapes on the map: {}",
            if options.is_empty() { "as usual".into() } else { options.iter().joined(", ") }
        );
        board_to_change(session, "choose how shapes lie on squares")?;
        session.play(Move::Board(BoardMove::Options(options)))?;
        session.record_news(title)
    }
}

/// Reads the board's map from the store, unless it is in memory.
pub(crate) async fn load_map(session: &mut Session) -> Answer<()> {
    let map = match session.fight().missing_map() {
        Some(id) => match session.store.map::<Map>(session.fight().id, id).await? {
            Some(map) => Some(Arc::new(map)),
            None => refuse!("That goes back to a map that is no longer kept. /map attach it again instead."),
        },
        None => None,
    };
    session.engine.without_rules().lay(map);
    Ok(())
}

pub(crate) fn store_map(session: &mut Session, map: &Map, picture: Option<Vec<u8>>) -> Answer<u32> {
    let id = session.engine.without_rules().next_id();
    // Only a few are kept, and those whose attaching was undone must not crowd out the one that an undo now needs.
    let in_use = session.before.as_ref().and_then(|before| before.scene.board.as_ref());
    session.writes.extend(in_use.map(|board| Write::EraseMapsAfter(board.map)));
    session.writes.push(Write::map(id, map, picture)?);
    Ok(id)
}

pub(crate) fn need_no_map(session: &Session) -> Result<(), Refusal> {
    if session.fight().has_map() {
        return Err(Refusal::NoGroupsOnMap);
    }
    Ok(())
}

fn board_to_change<'a>(session: &'a Session, to: &str) -> Result<&'a Board, Refusal> {
    session.need_fight()?;
    session.need_gm(to)?;
    session.fight().scene.board.as_ref().ok_or(Refusal::NoMap)
}

pub(super) fn read_square(session: &Session, text: &str) -> Result<Square, Refusal> {
    session.need_fight()?;
    session.fight().field().ok_or(Refusal::NoMap)?;
    text.trim().parse().or_else(|_| refuse!("“{text}” is not a square. Give a column letter and a row number: C4."))
}

pub(super) fn record_board(session: &mut Session, card: Card, whole: bool) -> Answer {
    let reply = session.record(|perspective, events| {
        card.clone().lines(perspective.news(events)).lines(status::groups(perspective))
    })?;
    illustrate(session, session.is_private(), Focus { whole, ..Focus::default() });
    Ok(reply)
}

impl Session {
    pub(crate) async fn with_map(mut self) -> Answer<Session> {
        load_map(&mut self).await.map(|()| self)
    }
}

fn refusal(why: impl ToString) -> Refusal {
    Refusal::Because(why.to_string())
}
