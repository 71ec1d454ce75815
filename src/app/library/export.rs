//! `/library export`, which reads a few entries at a time, and without the channel's lock.

use super::{
    access::{Access, Shelf},
    encounters,
};
use crate::{
    app::{Answer, App, Call, Reply, Request, Session},
    import::{self, Entry, Format, Wounds},
    model::key,
    refuse,
    store::{Creature, Listing, StoreError},
    view::{Card, File},
    workload::{MIB, Reservation},
};

const ENTRIES_IN_PAGE: u32 = 100;
/// Besides the files: a page of entries, and the copies that are made of a file as it is sent.
const MOST_OVERHEAD: usize = 50 * MIB;

/// A finished export, which only has to be sent.
pub struct Files {
    cards: Vec<Card>,
    memory: Reservation,
}

impl App {
    pub async fn export_library(&self, call: Call, format: Format) -> Answer<Files> {
        let access = Access::look_up(self, call).await?;
        let stored = self.store.library_bytes(access.guild).await?;
        let memory = self.workload.reserve(access.guild, stored + (4 * stored).min(MOST_OVERHEAD)).await?;
        let mut export = import::Export::new(format, access.game());
        let mut elsewhere = 0;
        for shelf in access.shelves() {
            elsewhere += self.store.in_other_games(access.place(shelf)).await?;
            let mut after = String::new();
            loop {
                let page = self.store.page(access.place(shelf), &after, ENTRIES_IN_PAGE).await?;
                let Some((last, _)) = page.last() else { break };
                after.clone_from(last);
                export = memory
                    .run(move || page.iter().try_for_each(|(_, row)| add(&mut export, shelf, row)).map(|()| export))
                    .await?;
            }
        }
        let encounters = encounters::visible(&self.store, access, access.edits_shared).await?;
        let exported = if format == Format::Json { &encounters[..] } else { &[] };
        for saved in exported {
            let Some(fight) = self.store.record(saved.place, &key(&saved.name)).await? else { continue };
            let is_theirs = saved.place.owner.is_none_or(|owner| owner == access.user);
            export.add_encounter(
                if is_theirs { &saved.name } else { &saved.label },
                saved.place.owner.is_none(),
                &fight,
            );
        }

        let others = (elsewhere > 0).then(|| {
            format!("Entries for other games, left out: {elsewhere}. Export those where a fight is under their rules.")
        });
        let mut card = Card::default().line(format!("Entries: {}. /import reads each file.", export.entries));
        card = card.lines(others.clone());
        card = card.lines(access.edits_shared.then(|| "Other players' characters are theirs to export.".to_owned()));
        if format == Format::Csv {
            card = card.line("A spreadsheet has no wounds, spent slots or encounters. format:json has everything.");
        }
        if !export.too_large.is_empty() {
            card = card.line(format!("Left out, as each is over Discord's 10 MB: {}.", export.too_large.join(", ")));
        } else if export.entries == 0 && encounters.is_empty() {
            let next = others.unwrap_or("/import or /join adds to it.".to_owned());
            refuse!("This game's library has nothing of yours to export. {next}");
        }
        Ok(Files { cards: with_files(card, export.finish("library")), memory })
    }
}

impl Request for Files {
    async fn handle(mut self, session: &mut Session) -> Answer {
        session.memory = self.memory;
        let first = self.cards.remove(0);
        Ok(Reply { more: self.cards, ..first.into() })
    }
}

/// A private card with the first file, then a card for each other file.
pub(crate) fn with_files(first: Card, files: Vec<impl Into<File>>) -> Vec<Card> {
    let total = files.len();
    let mut cards = vec![first.private(true)];
    for (file, number) in files.into_iter().zip(1..) {
        let card = if number == 1 { cards.remove(0) } else { Card::default().private(true) };
        let card = card.lines((total > 1).then(|| format!("File {number} of {total}.")));
        cards.push(Card { file: Some(file.into()), ..card });
    }
    cards
}

/// Adds a row as it is stored.
pub(crate) fn add(export: &mut import::Export, shelf: Shelf, row: &Listing<String>) -> Result<(), StoreError> {
    match shelf {
        Shelf::Spell => export.add(&Entry::Spell(serde_json::from_str(&row.record)?), None),
        Shelf::Feature => export.add(&Entry::Feature(serde_json::from_str(&row.record)?), None),
        _ => add_creature(export, shelf, &row.name, serde_json::from_str(&row.record)?),
    }
    Ok(())
}

pub(crate) fn add_creature(export: &mut import::Export, shelf: Shelf, name: &str, creature: Creature) {
    // A spreadsheet has no place for what has moved a maximum.
    let sheet = if export.format() == Format::Csv { creature.plain_sheet() } else { creature.sheet.clone() };
    let Creature { health, spent, monster, .. } = creature;
    let wounds = (shelf == Shelf::Character).then_some(Wounds { health, spent });
    let play = match shelf {
        Shelf::Character => Entry::Character,
        _ if monster => Entry::Monster,
        _ => Entry::Creature,
    };
    if let Ok(name) = name.parse() {
        export.add(&play(name, std::sync::Arc::unwrap_or_clone(sheet)), wounds.as_ref());
    }
}
