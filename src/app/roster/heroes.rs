//! Players' own characters, who keep their wounds and slots from one fight to the next: `/join` and `/rest`.

use std::sync::Arc;

use strum::{Display, EnumIter, EnumString};

use super::{
    adding::Bestiary,
    characters,
    editing::{report_edits, tell_renames},
};
use crate::{
    app::{Answer, Request, Session, Stats, combat::groups::set_rank, library::finding::library_place, presses::Input},
    engine::{Move, RosterMove, SheetMove},
    lists::Lean,
    model::{CharacterId, Combatant, CombatantId, EventKind, Name, Rank, Refusal, Sheet, Side, Viewer, key, nearest},
    refuse,
    store::{Creature, EntryKind, Listing, Revision, Write},
    view::{Card, Form, FormField, Press, bold, cards::sheet, wording::spell::dotted},
};

#[derive(Default)]
pub struct Join {
    pub name: Option<String>,
    pub stats: Stats,
    pub rank: Option<Rank>,
}

pub struct Rest {
    pub kind: RestKind,
    pub who: Option<String>,
    pub hit_dice: Option<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Display, EnumString, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum RestKind {
    Short,
    Long,
}

impl Request for Join {
    async fn handle(mut self, session: &mut Session) -> Answer {
        session.need_fight()?;
        self.stats.look_up(session).await?;
        let character = match &self.name {
            Some(name) => self.choose(session, name).await?,
            None => match characters::saved(session, session.call.user, None).await? {
                Some(last_played) => last_played,
                None if self.stats.is_empty() => return Ok(join_form(session).into()),
                None => unsaved(&session.call.user_name),
            },
        };
        self.with(character, None, session)
    }
}

impl Join {
    pub(crate) fn from_form(input: &Input) -> Result<Join, Refusal> {
        fn number<T: std::str::FromStr>(input: &Input, id: &str, what: &str) -> Result<Option<T>, Refusal> {
            let parsed = input.field(id).map(|text| text.parse().map_err(|_| text)).transpose();
            parsed.or_else(|text| refuse!("{what} must be one whole number, not “{text}”. Press Join again."))
        }
        let text = |id| input.field(id).map(str::to_owned);
        let (hp, ac) = (number(input, "hp", "Hit points")?, number(input, "ac", "AC")?);
        let mut stats = Stats { hp, ac, saves: text("saves"), stats: text("stats"), ..Stats::default() };
        (stats.hero.class, stats.hero.abilities) = (text("class"), text("abilities"));
        stats.dc = number(input, "dc", "A DC")?;
        Ok(Join { name: text("name"), stats, rank: None })
    }

    /// The character that a name means. One that is only like a saved character's is asked about, unless it can do no
    /// harm.
    async fn choose(&self, session: &mut Session, name: &str) -> Answer<Listing<Creature>> {
        if let Some(own) = own_character(session, name).await? {
            return Ok(own);
        }
        if self.stats.hp.is_some() || self.stats.hero.class.is_some() || own_hero(session, name).is_some() {
            return Ok(unsaved(name));
        }
        let own = session.store.names(library_place(session, EntryKind::Creature, Some(session.call.user))).await?;
        let open = Bestiary::open(session, None).await?.find(session, name).await?;
        let (start, open_key) = (format!("{} ", key(name)), open.as_ref().map(|open| key(&open.name)));
        let alike = own.iter().filter(|own| key(own).starts_with(&start) || Some(key(own)) == open_key).gather();
        let meant = match (&alike[..], open) {
            ([only], _) if self.stats.is_empty() => {
                return Ok(own_character(session, only).await?.ok_or(Refusal::Gone)?);
            }
            ([], Some(open)) => return Ok(open),
            ([], None) => match nearest(name, own.iter().map(String::as_str)).filter(|_| self.stats.is_empty()) {
                Some(near) => near.to_owned(),
                None => return Ok(unsaved(name)),
            },
            (several, _) => several.iter().take(6).joined(" or "),
        };
        refuse!(
            "Did you mean your saved {meant}? Type the whole name, or give hp: to make a new character called {name}."
        )
    }

    /// Brings in a character, saved or not, with the sheet from a file if one was given.
    pub(crate) fn with(self, character: Listing<Creature>, file: Option<Sheet>, session: &mut Session) -> Answer {
        let user = session.call.user;
        let playing = characters::playing(session.fight(), user, &character.record);
        let present = playing.or(own_hero(session, &character.name)).cloned();
        let is_linked = playing.is_some();
        if let Some(hero) = present.as_ref().filter(|hero| is_linked && hero.main)
            && self.stats.is_empty()
            && self.rank.is_none()
            && file.is_none()
        {
            refuse!("{} is in the fight already. /edit changes them, and /join with a name brings another.", hero.name)
        }
        let id = match &present {
            Some(hero) => hero.id,
            None => self.enter(&character, session)?,
        };
        let old = session.fight().get(id)?.clone();
        let is_saved = character.record.id.is_some();
        // A newcomer has it already, less whatever raised its maximum in the last fight.
        let saved_sheet = (is_saved && !is_linked && present.is_some()).then(|| character.record.plain_sheet());
        let mark = session.engine.events().len();
        let file = file.map(|sheet| Sheet { portrait: old.true_sheet().portrait.clone(), ..sheet });
        if let Some(sheet) =
            file.map(Arc::new).or(saved_sheet).filter(|sheet| *sheet != Creature::of(&old).plain_sheet())
        {
            session.change_sheet(id, SheetMove::Replace(sheet))?;
        }
        session.engine.without_rules().get_mut(id)?.saved =
            character.record.id.clone().or(Some(CharacterId::new(session.call.id, 0)));
        let (edit, remarks) = self.stats.edit(&session.fight().get(id)?.sheet, session.engine.game())?;
        session.change_sheet(id, edit)?;
        if is_saved || present.is_some() {
            report_edits(session, &[old], mark)?;
        }
        session.change_roster(RosterMove::MakeMain(id))?;
        session.named.push(id);
        self.rank.map_or(Ok(()), |rank| set_rank(session, &[id], rank, None))?;
        session.change_roster(RosterMove::Welcome)?;
        tell_renames(session);

        let hero = session.fight().get(id)?.clone();
        let reply = session.record(|perspective, events| {
            let hint =
                hero.sheet.hp.is_none().then_some("With no hit points, damage is only reported. /edit gives them.");
            let verb = if present.is_some() { "is now their player's main character" } else { "joins the fight" };
            let card = Card::new(format!("{} {verb}", hero.name)).line(sheet::numbers(&hero));
            let card = card.lines(sheet::abilities(&hero.sheet).filter(|_| !self.stats.is_empty()));
            remarks.add_to(card.lines(hint.map(str::to_owned)).lines(perspective.news(events)), perspective, &[id])
        })?;
        save(session, character, &hero, is_linked)?;
        Ok(reply)
    }

    fn enter(&self, character: &Listing<Creature>, session: &mut Session) -> Result<CombatantId, Refusal> {
        let (name, mut record) = (character.name.parse::<Name>()?, character.record.clone());
        record.health = record.health.filter(|_| self.stats.hp.is_none());
        let mut hero = Combatant::new(CombatantId::default(), name, Side::Party, Arc::default());
        hero.player = Some(session.call.user);
        characters::embody(&mut hero, record)?;
        session.change_roster(RosterMove::Enter(Box::new(hero)))?.pop().ok_or(Refusal::Gone)
    }
}

/// The user's saved character that goes by this name, in this fight or else in the library.
pub(crate) async fn own_character(session: &mut Session, name: &str) -> Answer<Option<Listing<Creature>>> {
    if let Some(hero) = own_hero(session, name).cloned()
        && let Some(linked) = characters::linked(session, &hero).await?
    {
        return Ok(Some(linked));
    }
    characters::saved(session, session.call.user, Some(name)).await
}

fn own_hero<'a>(session: &'a Session, name: &str) -> Option<&'a Combatant> {
    session.fight().named(name).filter(|c| c.player == Some(session.call.user) && !c.conjured)
}

pub(crate) fn unsaved(name: &str) -> Listing<Creature> {
    Listing { name: name.to_owned(), record: Creature::default() }
}

/// Saves what the `/join` that has just been recorded made of a character.
fn save(session: &mut Session, old: Listing<Creature>, hero: &Combatant, was_linked: bool) -> Answer<()> {
    let place = library_place(session, EntryKind::Creature, hero.player);
    let new = Listing { name: old.name.clone(), record: Creature::of(hero) };
    let Some(id) = old.record.id.clone() else {
        session.writes.push(Write::entry(place, &hero.name, &new.record, true)?);
        return Ok(());
    };
    session.writes.push(Write::Played(place, id.clone()));
    let action =
        session.writes.iter().find_map(|write| if let Write::Step(action, ..) = write { Some(*action) } else { None });
    if let Some(action) = action.filter(|_| !was_linked && old != new) {
        session.writes.push(Write::ReviseWith(action, Box::new(Revision { place, id, old, new })));
    }
    Ok(())
}

impl Request for Rest {
    async fn handle(self, session: &mut Session) -> Answer {
        let (long, title) = (self.kind == RestKind::Long, format!("A {} rest", self.kind));
        if long && self.hit_dice.is_some() {
            refuse!("Hit dice are spent on a short rest. Leave out hit_dice:.");
        }
        session.open_between_fights(self.who.as_deref()).await?;
        if !session.in_fight() && !session.fight().between_fights {
            refuse!("You have no such character on this server. /join a fight to make one.");
        }
        let heroes = session.fight().seen_by(Viewer::Gm).filter(|c| !c.is_dead() && c.is_hero() && session.may_play(c));
        let party = heroes.map(|c| c.id).gather();
        let ids = self.who.map_or(Ok(party), |who| session.own_list(&who))?;
        if ids.is_empty() {
            refuse!("You have no hero here to rest. Name someone with who:, or /join first.");
        }
        session.play(Move::Rest { who: ids.clone(), long, hit_dice: self.hit_dice })?;
        session.record(|perspective, events| {
            let rested = ids
                .iter()
                .filter_map(|id| perspective.fight.find(*id))
                .filter(|c| perspective.viewer.sees_combatant(c))
                .gather();
            let state = |c: &&Combatant| {
                dotted(
                    [format!("{}: {}", bold(&c.name), perspective.health_of(c))]
                        .into_iter()
                        .chain(sheet::left(c).filter(|_| perspective.knows(c))),
                )
            };
            let needs_hint =
                !long && perspective.game().vocabulary().slots && rested.iter().any(|c| !c.sheet.has_class());
            let news = perspective.news(events.iter().filter(|event| event.what != EventKind::Rested));
            Card::new(&title)
                .lines(news)
                .lines(rested.iter().map(state))
                .lines(needs_hint.then(|| "Without a class, spend hit dice with /hp, as in +1d10+2.".to_owned()))
        })
    }
}

fn join_form(session: &Session) -> Form {
    let words = session.engine.game().vocabulary();
    let name =
        FormField::new("name", "Name", "").required().holding(crate::view::shorten(&session.call.user_name, Name::MAX));
    if words.slots {
        let fields = vec![
            name,
            FormField::new("class", "Class and level: all the rest is worked out", "rogue 5"),
            FormField::new("abilities", "Your own ability scores, if you like", "10 16 14 12 13 8"),
            FormField::new("hp", "Hit points, if not the usual", ""),
            FormField::new("ac", "AC, if not the usual", ""),
        ];
        return Form { title: "Your character".into(), press: Press::Join, fields };
    }
    let mut fields =
        vec![name, FormField::new("hp", if words.health == "Health" { "Health" } else { "Hit points" }, "")];
    if words.d20 {
        fields.push(FormField::new("ac", "AC", ""));
    }
    if words.dc {
        let saves =
            words.saves.iter().take(3).map(|save| format!("{} +2", save.to_string().to_lowercase())).joined(", ");
        fields.push(FormField::new("saves", "Saves", saves));
    }
    fields.push(FormField::new("stats", "Other stats", words.stats.iter().take(3).joined(", ")));
    Form { title: "Your character".into(), press: Press::Join, fields }
}
