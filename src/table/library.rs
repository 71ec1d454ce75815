//! `/library`: what a server and its players keep between fights.

use itertools::Itertools;
use strum::{Display, EnumIter, EnumString};

use super::{Answer, Request, Seat, export::Exported};
use crate::{
    catalog::{Name, Spell, key},
    fight::{Refusal, Rules},
    import::{self, Entry},
    refuse,
    store::{Creature, Kind, Listing, Place, Write},
    systems::Intent,
    view::{Card, bold, sheet},
};

pub struct List;

pub struct Show {
    pub name: String,
    pub shelf: Option<Shelf>,
}

pub struct Delete {
    pub name: String,
    pub shelf: Option<Shelf>,
}

pub struct Export(pub Format);

pub struct Template(pub Columns);

#[derive(Debug, Clone, Copy, PartialEq, Display, EnumString, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Shelf {
    /// The user's own.
    Character,
    /// Shared, whether monster or not.
    Creature,
    Spell,
    Encounter,
}

#[derive(Debug, Clone, Copy, Default, Display, EnumString, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    #[default]
    Json,
    Csv,
}

#[derive(Debug, Clone, Copy, Display, EnumString, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Columns {
    Creatures,
    Spells,
}

impl Request for List {
    async fn play(self, seat: &mut Seat) -> Answer {
        let mut card = Card::new(format!("The library · {}", seat.play.system().words().title)).private(true);
        for shelf in seat.open_shelves() {
            let names = seat.store.names(seat.shelf(shelf)).await?;
            let heading = if shelf == Shelf::Character { "Your characters".into() } else { format!("Shared {shelf}s") };
            card = card.lines((!names.is_empty()).then(|| bold(format!("{heading} ({})", names.len()))));
            card = card.lines(names.chunks(10).map(|some| some.join(", ")));
        }
        let hint = "/import adds to it, /join with a name switches character, and /library template has a spreadsheet.";
        Ok(card.line(hint).into())
    }
}

impl Request for Show {
    async fn play(self, seat: &mut Seat) -> Answer {
        let (shelf, name) = seat.locate(&self.name, self.shelf).await?;
        let card = match seat.take_down(shelf, &name).await? {
            Kept::Entry(Entry::Spell(spell)) => seat.entry(&Intent { spell: *spell, ..Intent::default() })?,
            Kept::Entry(entry) => {
                Card::new(name).lines(entry.sheet().into_iter().flat_map(|s| sheet::whole(seat.play.system(), s)))
            }
            Kept::Encounter(encounter) => {
                Card::new(name).line(encounter.names()).file("encounter.json", encounter.bytes()?)
            }
        };
        Ok(card.private(true).into())
    }
}

impl Request for Delete {
    async fn play(self, seat: &mut Seat) -> Answer {
        let (shelf, name) = seat.locate(&self.name, self.shelf).await?;
        if shelf != Shelf::Character {
            seat.need_keeper("delete a shared entry")?;
        }
        let (command, bytes) = match seat.take_down(shelf, &name).await? {
            Kept::Entry(entry) => ("/import", import::library_json(&[entry], seat.play.system()).into_bytes()),
            Kept::Encounter(encounter) => ("/fight import", encounter.bytes()?),
        };
        seat.writes.push(Write::Forget(seat.shelf(shelf), name.clone()));
        let card = Card::new(format!("{name} is deleted")).line(format!("If that was a mistake, {command} this file."));
        Ok(card.file("deleted.json", bytes).private(true).into())
    }
}

impl Request for Export {
    async fn play(self, seat: &mut Seat) -> Answer {
        let mut entries = Vec::new();
        for shelf in seat.open_shelves() {
            let place = seat.shelf(shelf);
            match shelf {
                Shelf::Spell => entries.extend(seat.store.entries(place).await?.into_iter().map(spell_entry)),
                Shelf::Encounter => {}
                _ => entries
                    .extend(seat.store.entries(place).await?.into_iter().flat_map(|it| creature_entry(shelf, it))),
            }
        }
        if entries.is_empty() {
            refuse!("The library has nothing of yours to export. /import or /join adds to it.");
        }
        let system = seat.play.system();
        let (name, text) = match self.0 {
            Format::Json => ("library.json", import::library_json(&entries, system)),
            Format::Csv => ("library.csv", import::library_csv(&entries, system)),
        };
        if text.len() > import::MAX_BYTES {
            refuse!("That file would be over Discord's 10 MB. Try the other format:, or /library delete some entries.");
        }
        let line = format!("Entries: {}. /import reads this file. /library show gives an encounter's.", entries.len());
        Ok(Card::default().line(line).file(name, text.into_bytes()).private(true).into())
    }
}

impl Request for Template {
    async fn play(self, seat: &mut Seat) -> Answer {
        let text = match self.0 {
            Columns::Creatures => import::creature_template(seat.play.system()),
            Columns::Spells => import::spell_template(seat.play.system()),
        };
        let card = Card::default().line("Fill it in, leaving out any columns that you don't need, and /import it.");
        Ok(card.file(format!("{}.csv", self.0), text.into_bytes()).private(true).into())
    }
}

enum Kept {
    Entry(Entry),
    Encounter(Box<Exported>),
}

impl Seat {
    /// Whether the user looks after the shared entries: this channel's GM, or a server's manager.
    pub(super) fn is_keeper(&self) -> bool {
        self.is_gm() || self.call.manager
    }

    pub(super) fn need_keeper(&self, to: &str) -> Result<(), Refusal> {
        if !self.is_keeper() {
            refuse!("Only the GM of this channel's fight, or a member with Manage Server, can {to}. Ask one of them.");
        }
        Ok(())
    }

    pub(super) fn shelf(&self, shelf: Shelf) -> Place {
        match shelf {
            Shelf::Character => self.place(Kind::Creature, Some(self.call.user)),
            Shelf::Creature => self.place(Kind::Creature, None),
            Shelf::Spell => self.place(Kind::Spell, None),
            // An encounter brings its own rules, so all games share a shelf.
            Shelf::Encounter => Place { rules: Rules::default(), ..self.place(Kind::Encounter, None) },
        }
    }

    /// Monsters and encounters are not for players' eyes.
    pub(super) fn open_shelves(&self) -> Vec<Shelf> {
        let secret = self.is_keeper().then_some([Shelf::Creature, Shelf::Encounter]);
        [Shelf::Character, Shelf::Spell].into_iter().chain(secret.into_iter().flatten()).collect()
    }

    async fn locate(&mut self, name: &str, only: Option<Shelf>) -> Answer<(Shelf, String)> {
        let (wanted, mut found) = (key(name), Vec::new());
        for shelf in self.open_shelves().into_iter().filter(|shelf| only.is_none_or(|only| only == *shelf)) {
            let names = self.store.names(self.shelf(shelf)).await?;
            found.extend(names.into_iter().find(|name| key(name) == wanted).map(|name| (shelf, name)));
        }
        match &found[..] {
            [] => refuse!("The library has no “{name}” for you. /library list shows what it has."),
            [only] => Ok(only.clone()),
            several => {
                refuse!("“{name}” could be a {}. Say which with kind:.", several.iter().map(|it| it.0).join(" or a "))
            }
        }
    }

    async fn take_down(&mut self, shelf: Shelf, name: &str) -> Answer<Kept> {
        let (place, key) = (self.shelf(shelf), key(name));
        let kept = match shelf {
            Shelf::Spell => self.store.entry(place, Some(&key)).await?.map(spell_entry).map(Kept::Entry),
            Shelf::Encounter => self.store.entry(place, Some(&key)).await?.map(|it| Kept::Encounter(it.record)),
            _ => self.store.entry(place, Some(&key)).await?.and_then(|it| creature_entry(shelf, it)).map(Kept::Entry),
        };
        kept.map_or_else(|| refuse!("“{name}” has just been deleted. /library list shows what is left."), Ok)
    }
}

fn spell_entry(listing: Listing<Spell>) -> Entry {
    Entry::Spell(Box::new(listing.record))
}

fn creature_entry(shelf: Shelf, Listing { name, record }: Listing<Creature>) -> Option<Entry> {
    let make = match shelf {
        Shelf::Character => Entry::Character,
        _ if record.monster => Entry::Monster,
        _ => Entry::Creature,
    };
    Some(make(name.parse::<Name>().ok()?, (*record.sheet).clone()))
}
