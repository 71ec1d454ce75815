//! Putting what a file held into the library: which shelf each entry goes to, and what it replaces there.

use std::collections::HashMap;

use super::{
    access::{Access, Shelf},
    export::{add_creature, with_files},
    importing::{ReadFile, need_unchanged},
    report::{self, Report},
};
use crate::{
    app::{
        Answer, Reply, Request, Session,
        fight::export::Exported,
        roster::{characters, editing::report_edits},
    },
    engine::SheetMove,
    import::{self, Encounter, Entry, Format, Import, Problem, Wounds},
    lists::Lean,
    model::{CharacterId, Name, Sheet, key},
    refuse,
    store::{Creature, Index, Listing, Store, Write},
    view::{Card, bold, cards::sheet},
    workload::Reservation,
};

/// More creatures than this, which their file doesn't call characters, are a bestiary for the shared shelf.
const MOST_OWN: usize = 20;
/// A longer import lists only names.
const MOST_DETAILED: usize = 12;

/// An import that is ready to be written.
pub struct Stock {
    access: Access,
    memory: Reservation,
    writes: Vec<Write>,
    /// The user's characters that get a new sheet, which a hero in the fight gets too.
    updated: Vec<Creature>,
    cards: Vec<Card>,
    /// Creatures that may be monsters became the user's characters, for want of a GM.
    may_be_misplaced: bool,
}

/// What the library held before.
struct Held {
    /// Those of the user's characters that the file names, by key.
    characters: HashMap<String, Listing<Creature>>,
    creatures: Index,
    spells: Index,
    features: Index,
}

/// The writes so far, and what the card will say of them.
struct Plan {
    access: Access,
    interaction: i64,
    writes: Vec<Write>,
    updated: Vec<Creature>,
    replaced: import::Export,
    own: usize,
    shared: usize,
    shared_replaced: usize,
    problems: Vec<Problem>,
}

impl Stock {
    pub(crate) async fn plan(store: &Store, file: ReadFile, mine: Option<bool>, interaction: i64) -> Answer<Stock> {
        let (access, memory) = (file.access, file.memory.clone());
        let (place, mut characters) = (access.place(Shelf::Character), HashMap::new());
        let saved = store.index(place).await?;
        let named = memory.run(move || {
            (file.import.entries.iter().map(|entry| key(entry.name())).filter(|key| saved.has(key)).gather(), file)
        });
        let (named, file) = named.await;
        for key in named {
            characters.extend(store.entry(place, Some(&key)).await?.map(|listing| (key, listing)));
        }
        let creatures = store.index(access.place(Shelf::Creature)).await?;
        let features = store.index(access.place(Shelf::Feature)).await?;
        let held = Held { characters, creatures, features, spells: store.index(access.place(Shelf::Spell)).await? };
        memory.run(move || Stock::sort(file, held, mine, interaction)).await
    }

    fn sort(file: ReadFile, mut held: Held, mine: Option<bool>, interaction: i64) -> Answer<Stock> {
        let ReadFile { import: Import { mut entries, mut problems, own, encounters, mut wounds }, access, memory } =
            file;
        let shares = access.edits_shared && mine != Some(true);
        if !shares && entries.extract_if(.., |entry| entry.sheet().is_none()).count() > 0 {
            if entries.is_empty() && encounters.is_empty() {
                access.need_to_edit_shared("add spells, which the whole server shares")?;
                refuse!("Spells are shared by the whole server. Leave out mine:.");
            }
            problems.push(Problem::new("The spells and features", "Only a GM or a server manager can add those."));
        }
        let unclaimed = entries.iter().filter(|entry| !matches!(entry, Entry::Character(..))).count();
        if !shares && unclaimed > MOST_OWN {
            refuse!(
                "That is more than {MOST_OWN} creatures that the file doesn't call characters. To import them for the \
                 whole server, /fight start here first, or ask a GM."
            );
        }
        let summary = summary(&entries, &encounters);
        let replaced = import::Export::new(Format::Json, access.game());
        let (writes, updated) = Default::default();
        let mut plan =
            Plan { access, interaction, writes, updated, replaced, problems, own: 0, shared: 0, shared_replaced: 0 };
        for entry in entries {
            let key = key(entry.name());
            let exported = own.get(&key).filter(|_| matches!(entry, Entry::Character(..)));
            let monster = matches!(entry, Entry::Monster(..));
            match entry {
                Entry::Feature(feature) => {
                    plan.share(Shelf::Feature, &feature.name, &feature, held.features.has(&key))?
                }
                Entry::Spell(spell) => plan.share(Shelf::Spell, &spell.name, &spell, held.spells.has(&key))?,
                Entry::Character(name, sheet) | Entry::Monster(name, sheet) | Entry::Creature(name, sheet) => {
                    if shares && (exported.is_none() || mine == Some(false)) {
                        plan.share(
                            Shelf::Creature,
                            &name,
                            &Creature { monster, ..sheet.into() },
                            held.creatures.has(&key),
                        )?;
                    } else {
                        let (old, in_file) = (held.characters.remove(&key), wounds.remove(&key));
                        plan.problems.extend(report::wounds_kept(&name, in_file.as_ref(), old.as_ref()));
                        let wounds = exported.cloned().flatten().or(in_file.filter(|_| old.is_none()));
                        plan.keep(&name, sheet, wounds, old)?;
                    }
                }
            }
        }
        encounters.into_iter().try_for_each(|encounter| plan.encounter(encounter, shares))?;
        let may_be_misplaced = !shares && mine.is_none() && own.is_empty() && plan.own > 0;
        let (writes, updated) = (std::mem::take(&mut plan.writes), std::mem::take(&mut plan.updated));
        Ok(Stock { access, memory, writes, updated, cards: plan.cards(summary), may_be_misplaced })
    }
}

impl Plan {
    fn share(&mut self, shelf: Shelf, name: &str, record: &impl serde::Serialize, replaces: bool) -> Answer<()> {
        self.writes.push(Write::entry(self.access.place(shelf), name, record, false)?);
        self.shared += 1;
        self.shared_replaced += usize::from(replaces);
        Ok(())
    }

    /// A character keeps its identity and, unless the file has its own, its wounds.
    fn keep(
        &mut self,
        name: &Name,
        sheet: Sheet,
        wounds: Option<Wounds>,
        old: Option<Listing<Creature>>,
    ) -> Answer<()> {
        let was = old.as_ref().map(|old| old.record.clone()).unwrap_or_default();
        let sheet = characters::with_own_rules(&was.sheet, sheet);
        let id = was.id.clone().unwrap_or_else(|| CharacterId::new(self.interaction, self.own));
        let as_in_file = Creature { id: Some(id), ..sheet.into() };
        let mut new = Creature { conditions: was.conditions.clone(), ..as_in_file.clone() };
        match wounds {
            Some(Wounds { health, spent }) => new.set_wounds(health, spent),
            None => {
                new.set_wounds(None, was.spent.clone());
                new.health = was.health.map(|health| health.under_new_sheet(&was.sheet, &new.sheet));
            }
        }
        self.writes.push(Write::entry(self.access.place(Shelf::Character), name, &new, true)?);
        self.own += 1;
        if let Some(old) = old.filter(|old| old.record != new) {
            add_creature(&mut self.replaced, Shelf::Character, &old.name, old.record);
        }
        self.updated.extend(was.id.map(|_| as_in_file));
        Ok(())
    }

    fn encounter(&mut self, Encounter { name, shared, fight }: Encounter, may_share: bool) -> Answer<()> {
        let owner = (!shared || !may_share).then_some(self.access.user);
        match Exported::from_json(&fight).and_then(Exported::renumbered) {
            Ok(fight) => {
                self.writes.push(Write::entry(self.access.encounters_of(owner), &name, &fight, false)?);
                *(if owner.is_some() { &mut self.own } else { &mut self.shared }) += 1;
            }
            Err(why) => self.problems.push(Problem::new(format!("The encounter {name} was skipped"), why)),
        }
        Ok(())
    }

    fn cards(self, summary: Summary) -> Vec<Card> {
        let (title, next) = match (self.own, self.shared) {
            (own @ 1.., 0) if summary.has_encounters => {
                (format!("your own library: {own}"), "/library list shows them.")
            }
            (0, shared) => (format!("the server's library: {shared}"), "/add and /cast find them by name."),
            (own, 0) => (format!("your characters: {own}"), "/join with a name brings one into a fight."),
            (own, shared) => {
                (format!("the server's library: {shared}, and as your own: {own}"), "/library list shows them.")
            }
        };
        let shared =
            (self.shared_replaced > 0).then(|| format!("Shared entries that were updated: {}.", self.shared_replaced));
        let own = (self.replaced.entries > 0).then(|| {
            format!(
                "Characters of yours that were updated: {}. To have them as they were, /import this file.",
                self.replaced.entries
            )
        });
        let card = Card::new(format!("Imported into {title}")).line(format!("{next} Importing again updates them."));
        let Report { lines, file } = Report::of(&self.problems);
        let card = card.lines(shared).lines(own).lines(summary.details).lines(lines).lines(summary.names);
        with_files(card, self.replaced.finish("replaced").into_iter().map(Into::into).chain(file).gather())
    }
}

impl Request for Stock {
    async fn handle(mut self, session: &mut Session) -> Answer {
        need_unchanged(self.access, session)?;
        (session.memory, session.writes) = (self.memory, self.writes);
        let mut is_hero_changed = false;
        for character in &self.updated {
            let playing = characters::playing(session.fight(), session.call.user, character);
            let Some(old) = playing
                .filter(|hero| session.in_fight() && Creature::of(hero).plain_sheet() != character.sheet)
                .cloned()
            else {
                continue;
            };
            is_hero_changed = true;
            let mark = session.engine.events().len();
            session.change_sheet(old.id, SheetMove::Replace(character.sheet.clone()))?;
            report_edits(session, &[old], mark)?;
        }
        let mut card = self.cards.remove(0);
        if self.may_be_misplaced && !session.in_fight() {
            let aside =
                "To share monsters with the server instead, /fight start here first: its GM's imports are shared.";
            card.lines.insert(1, aside.to_owned());
        }
        // A hero who is in the fight has changed with the import, and the table must see that.
        if is_hero_changed {
            self.cards.extend(session.record_news("")?.into_cards());
        }
        Ok(Reply { more: self.cards, ..card.into() })
    }
}

/// What was imported: each with its numbers or, if there are many, only their names.
#[derive(Default)]
struct Summary {
    details: Vec<String>,
    names: Vec<String>,
    has_encounters: bool,
}

fn summary(entries: &[Entry], encounters: &[Encounter]) -> Summary {
    let empty = Summary { has_encounters: !encounters.is_empty(), ..Summary::default() };
    if entries.len() + encounters.len() > MOST_DETAILED {
        let names = entries.iter().map(Entry::name).chain(encounters.iter().map(|it| &*it.name)).gather();
        return Summary { names: names.chunks(10).map(|some| some.join(", ")).gather(), ..empty };
    }
    let entry =
        |it: &Entry| format!("{}: {}", bold(it.name()), it.sheet().map_or(format!("a {}", it.kind()), sheet::summary));
    let encounter = |it: &Encounter| format!("{}: an encounter", bold(&it.name));
    Summary { details: entries.iter().map(entry).chain(encounters.iter().map(encounter)).gather(), ..empty }
}
