//! `/library`: what a server and its players keep between fights.

use strum::{Display, EnumIter, EnumString};

pub use super::access::Shelf;
use super::{access::Access, encounters, export};
use crate::{
    app::{Answer, Request, Session, fight::export::Exported, lookup::spell_entry_card},
    engine::Intent,
    import::{self, Format},
    lists::Lean,
    model::key,
    refuse,
    store::{Creature, Listing, Place, StoreError, Write},
    view::{Card, bold, cards::sheet, mention},
};

pub struct ListLibrary;

pub struct ShowEntry {
    pub name: String,
    pub shelf: Option<Shelf>,
}

pub struct DeleteEntry {
    pub name: String,
    pub shelf: Option<Shelf>,
}

pub struct BlankSheet(pub Columns);

#[derive(Debug, Clone, Copy, Display, EnumString, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Columns {
    Creatures,
    Spells,
}

/// An entry that the user may see, with its record as it is stored.
struct Found {
    shelf: Shelf,
    place: Place,
    row: Listing<String>,
}

impl Request for ListLibrary {
    async fn handle(self, session: &mut Session) -> Answer {
        let (access, mut sections) = (Access::of(session), Vec::new());
        for shelf in access.shelves() {
            let heading = if shelf == Shelf::Character { "Your characters".into() } else { format!("Shared {shelf}s") };
            sections.push((heading, session.store.names(access.place(shelf)).await?));
        }
        let encounters = encounters::visible(&session.store, access, access.edits_shared).await?;
        for saved in encounters.chunk_by(|a, b| a.place == b.place) {
            let heading = match saved[0].place.owner {
                None => "Shared encounters".to_owned(),
                Some(owner) if owner == access.user => "Your encounters".to_owned(),
                Some(owner) => format!("Encounters of {}", mention(owner)),
            };
            sections.push((heading, saved.iter().map(|it| it.label.clone()).collect()));
        }
        let mut card = Card::new(format!("The library · {}", access.game().vocabulary().title)).private(true);
        for (heading, names) in sections.into_iter().filter(|(_, names)| !names.is_empty()) {
            card = card
                .line(bold(format!("{heading} ({})", names.len())))
                .lines(names.chunks(10).map(|some| some.join(", ")));
        }
        let hint = "/import adds to it, /join with a name switches character, and /library template has a spreadsheet.";
        Ok(card.line(hint).into())
    }
}

impl Request for ShowEntry {
    async fn handle(self, session: &mut Session) -> Answer {
        let found = Found::by_name(session, &self.name, self.shelf).await?;
        let card = Card::new(&found.row.name);
        let card = match found.shelf {
            Shelf::Spell => spell_entry_card(session, &Intent { action: found.parse()?, ..Intent::default() })?,
            Shelf::Feature => card.line(sheet::rules_of(&found.parse()?)),
            Shelf::Encounter => {
                let encounter: Exported = found.parse()?;
                card.line(encounter.names()).file("encounter.json", encounter.bytes()?)
            }
            _ => card.lines(sheet::whole(session.engine.game(), &found.parse::<Creature>()?.sheet)),
        };
        Ok(card.private(true).into())
    }
}

impl Request for DeleteEntry {
    async fn handle(self, session: &mut Session) -> Answer {
        let Found { shelf, place, row } = Found::by_name(session, &self.name, self.shelf).await?;
        if place.owner.is_none() {
            Access::of(session).need_to_edit_shared("delete a shared entry")?;
        }
        let mut copy = import::Export::new(Format::Json, session.engine.game());
        match shelf {
            Shelf::Encounter => copy.add_encounter(&row.name, place.owner.is_none(), &row.record),
            _ => export::add(&mut copy, shelf, &row)?,
        }
        let card = Card::new(format!("{} is deleted", row.name)).private(true);
        session.writes.push(Write::Forget(place, row.name));
        Ok(match copy.finish("deleted").pop() {
            Some((name, bytes)) => card.line("If that was a mistake, /import this file.").file(name, bytes),
            None => card.line("It was too large to send you a copy."),
        }
        .into())
    }
}

impl Request for BlankSheet {
    async fn handle(self, session: &mut Session) -> Answer {
        let text = match self.0 {
            Columns::Creatures => import::creature_template(session.engine.game()),
            Columns::Spells => import::spell_template(session.engine.game()),
        };
        let card = Card::default().line("Fill it in, leaving out any columns that you don't need, and /import it.");
        Ok(card.file(format!("{}.csv", self.0), text.into_bytes()).private(true).into())
    }
}

impl Found {
    async fn by_name(session: &mut Session, name: &str, only: Option<Shelf>) -> Answer<Found> {
        let (access, wanted, mut found) = (Access::of(session), key(name), Vec::new());
        for shelf in access.shelves() {
            let index = session.store.index(access.place(shelf)).await?;
            found.extend(
                index
                    .iter()
                    .find(|(key, _)| *key == wanted)
                    .map(|(_, name)| (shelf, access.place(shelf), name.to_owned())),
            );
        }
        let encounters = encounters::visible(&session.store, access, access.edits_shared).await?;
        found.extend(
            encounters.into_iter().find(|it| key(&it.label) == wanted).map(|it| (Shelf::Encounter, it.place, it.name)),
        );
        found.retain(|(shelf, ..)| only.is_none_or(|only| only == *shelf));
        let (shelf, place, name) = match &found[..] {
            [] => refuse!("The library has no “{name}” for you. /library list shows what it has."),
            [only] => only.clone(),
            several => {
                refuse!("“{name}” could be a {}. Say which with kind:.", several.iter().map(|it| it.0).joined(" or a "))
            }
        };
        match session.store.record(place, &key(&name)).await? {
            Some(record) => Ok(Found { shelf, place, row: Listing { name, record } }),
            None => refuse!("“{name}” has just been deleted. /library list shows what is left."),
        }
    }

    fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T, StoreError> {
        Ok(serde_json::from_str(&self.row.record)?)
    }
}

/// The names that `/library show` and `/library delete` take.
pub(crate) async fn names(session: &mut Session) -> Answer<Vec<String>> {
    let (access, mut names) = (Access::of(session), Vec::new());
    for shelf in access.shelves() {
        names.extend(session.store.names(access.place(shelf)).await?);
    }
    let encounters = encounters::visible(&session.store, access, access.edits_shared).await?;
    Ok(names.into_iter().chain(encounters.into_iter().map(|it| it.label)).gather())
}
