//! `/add` and `/summon`.

mod bestiary;
pub(crate) mod guesses;
mod list;

use std::sync::Arc;

use guesses::Guess;
use list::{Count, Item};

use super::{
    characters,
    editing::{Role, tell_renames},
};
use crate::{
    app::{Answer, Request, Session, Stats, combat::groups::set_rank, roster::stats::Remarks},
    engine::{Arrivals, RosterMove, StartingHp},
    games::game_of,
    lists::Lean,
    model::{Combatant, CombatantId, Name, Rank, Recruit, Refusal, Sheet, Side, UserId, singular},
    refuse,
    store::{Creature, Listing},
    view::{
        Card, Perspective, bold,
        cards::{sheet, status},
        mention,
        wording::spell::dotted,
    },
};

pub(crate) use bestiary::Bestiary;

#[derive(Default)]
pub struct Add {
    pub name: String,
    pub count: Option<u32>,
    pub stats: Stats,
    pub rank: Option<Rank>,
    pub role: Role,
    /// Each rolls its hit dice, in place of the average.
    pub rolled: bool,
}

pub struct Summon(pub Add);

/// The creatures that one item of the list brought, and what the card says of them.
#[derive(Default)]
struct Batch {
    ids: Vec<CombatantId>,
    notes: Vec<String>,
    remarks: Remarks,
    /// They were to roll their hit points.
    is_rolled: bool,
    /// The name that brought nothing but blanks.
    unknown: Option<String>,
}

impl Request for Add {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        session.need_gm("add anyone (players have /join and /summon)")?;
        self.bring(session, false).await
    }
}

impl Request for Summon {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        session.actors(|_| true)?;
        let role = Role { side: Some(Side::Party), player: Some(session.call.user), ..self.0.role };
        Add { role, ..self.0 }.bring(session, true).await
    }
}

impl Add {
    async fn bring(mut self, session: &mut Session, conjured: bool) -> Answer {
        self.stats.look_up(session).await?;
        if self.rolled && self.stats.hp.is_some() {
            refuse!("hp: sets the hit points, and rolled: rolls them. Leave one out.");
        }
        let owner = self.role.player.filter(|_| !conjured);
        let bestiary = Bestiary::open(session, owner).await?;
        let items = list::read(&self.name, &|name| bestiary.knows(name))?;
        if items.len() > 1 && self.role.called.is_some() {
            refuse!("called: names one kind of creature. Add them one at a time.");
        }
        let mut batches = Vec::new();
        for item in items {
            let batch = self.batch(session, &bestiary, item, conjured).await?;
            self.rank
                .filter(|_| !batch.ids.is_empty())
                .map_or(Ok(()), |rank| set_rank(session, &batch.ids, rank, None))?;
            session.named.extend(&batch.ids);
            batches.push(batch);
        }
        if session.named.is_empty() {
            let lines = batches.into_iter().flat_map(|batch| batch.notes);
            return Ok(Card::new("Nobody is added").lines(lines).private(self.role.hidden == Some(true)).into());
        }
        let holder = session
            .fight()
            .all()
            .find(|c| conjured && !c.conjured && c.player == Some(session.call.user) && c.concentration.is_some());
        if let Some(holder) = holder.map(|holder| holder.id) {
            session.change_roster(RosterMove::Bind { who: session.named.clone(), caster: holder })?;
        }
        session.change_roster(RosterMove::Welcome)?;
        let aside = tell_renames(session);
        let blanks = batches.iter().filter_map(|batch| Some((batch.unknown.as_deref()?, &batch.ids[..])));
        let guesses = Guess::offer(session, &bestiary, blanks, &self)?;
        let mut reply = session.record(|perspective, events| {
            let card = Card::new(if conjured { "Summoned" } else { "Added" });
            let card = card.lines(batches.iter().map(|batch| batch.line(perspective))).lines(perspective.news(events));
            guesses.open.add_to(batches[0].remarks.add_to(card, perspective, &batches[0].ids))
        })?;
        reply.more.extend(guesses.secret_card().into_iter().chain(aside));
        Ok(reply)
    }

    async fn batch(&self, session: &mut Session, bestiary: &Bestiary, item: Item<'_>, conjured: bool) -> Answer<Batch> {
        let mut batch = Batch::default();
        let count = match (&item.count, self.count) {
            (Count::Unsaid | Count::Article, count) => count.unwrap_or(1).into(),
            (Count::Exactly(count), option) if option.is_none_or(|option| option == *count) => i64::from(*count),
            (Count::Rolled(dice), None) => {
                let roll = dice.roll(session.engine.dice())?;
                batch.notes.push(format!("how many {}: {roll}", item.name));
                roll.total()
            }
            (_, option) => refuse!(
                "name: says how many {} there are, and count:{} says something else. Leave one out.",
                item.name,
                option.unwrap_or_default()
            ),
        };
        let Ok(count @ 1..) = usize::try_from(count) else { return Ok(batch) };
        let side = self.role.side.unwrap_or(if self.role.player.is_some() { Side::Party } else { Side::Foes });
        let owner = self.role.player.filter(|_| !conjured);
        let character = match owner {
            Some(player) if count == 1 => characters::saved(session, player, Some(item.name)).await?,
            _ => None,
        };
        let called = self.role.called.as_deref().map(str::parse::<Name>).transpose()?;
        let found = match character.zip(owner) {
            Some((saved, player))
                if called.as_ref().is_none_or(|called| called.key() == crate::model::key(&saved.name)) =>
            {
                return self.bring_back(session, saved, player, side, batch);
            }
            Some((saved, _)) => Some(saved),
            None => bestiary.find(session, item.name).await?,
        };
        if found.is_none() {
            batch.unknown = self.stats.is_empty().then(|| item.name.to_owned());
            batch
                .notes
                .extend(blank_notes(item.name, &self.stats).into_iter().filter(|_| self.stats.hero.class.is_none()));
        }
        let name = match (called, &found) {
            (Some(called), _) => called,
            (None, Some(found)) => found.name.parse()?,
            (None, None) => blank_name(&item, count).parse()?,
        };
        if let Some(player) = owner.filter(|_| count == 1)
            && let Some(saved) = characters::saved(session, player, Some(&name)).await?
        {
            return match found.is_none() || self.role.called.is_none() {
                true => self.bring_back(session, saved, player, side, Batch::default()),
                false => Err(characters::name_is_saved(player, &saved.name)),
            };
        }

        let mut sheet: Arc<Sheet> = found.map(|found| found.record.sheet).unwrap_or_default();
        batch.remarks = self.stats.apply(Sheet::edit(&mut sheet), session.engine.game())?;
        let hp =
            if self.rolled { StartingHp::Rolled } else { self.stats.hp.map_or(StartingHp::Full, StartingHp::Given) };
        let (recruit, hidden) = (Recruit { name, count, side, sheet }, self.role.hidden == Some(true));
        let arrivals = Arrivals { recruit, hp, player: self.role.player, hidden, conjured };
        (batch.ids, batch.is_rolled) = (session.change_roster(RosterMove::Recruit(arrivals))?, self.rolled);
        batch.ids.iter().try_for_each(|id| characters::save_new(session, *id))?;
        Ok(batch)
    }

    /// Brings a player's saved character. The GM's numbers make a copy of it, since they may not know of the original.
    fn bring_back(
        &self,
        session: &mut Session,
        saved: Listing<Creature>,
        player: UserId,
        side: Side,
        mut batch: Batch,
    ) -> Answer<Batch> {
        let Listing { name, mut record } = saved;
        if let Some(present) = characters::playing(session.fight(), player, &record) {
            return Err(Refusal::NameTaken(present.name.clone()).into());
        }
        batch.notes.push(match self.stats.is_empty() {
            true => format!("{}'s saved character", mention(player)),
            false => format!("a copy of {}'s saved character, who stays as they were", mention(player)),
        });
        if self.rolled {
            batch.notes.push("a saved character's hit points are not rolled".to_owned());
        }
        if !self.stats.is_empty() {
            self.stats.apply(Sheet::edit(&mut record.sheet), session.engine.game())?;
            (record.id, record.health) = (None, record.health.filter(|_| self.stats.hp.is_none()));
        }
        let mut hero = Combatant::new(CombatantId::default(), name.parse()?, side, Arc::default());
        (hero.player, hero.hidden) = (Some(player), self.role.hidden == Some(true));
        characters::embody(&mut hero, record)?;
        batch.ids = session.change_roster(RosterMove::Enter(Box::new(hero)))?;
        Ok(batch)
    }
}

impl Batch {
    fn line(&self, perspective: Perspective) -> String {
        let Some(first) = self.ids.first().and_then(|id| perspective.fight.find(*id)) else {
            return dotted(self.notes.clone());
        };
        let side = (first.side != Side::Foes).then(|| first.side.to_string());
        let squares = self.ids.iter().filter_map(|id| perspective.fight.find(*id)?.at).map(status::spot).joined(", ");
        let hit_dice = game_of(first.game).hit_dice(&first.sheet).filter(|_| self.is_rolled);
        let rolled = self.is_rolled.then(|| match &hit_dice {
            Some(dice) if perspective.knows(first) => {
                let totals = self.ids.iter().filter_map(|id| perspective.fight.find(*id)?.sheet.hp);
                format!("HP {} ({dice} each)", totals.joined(", "))
            }
            Some(_) => "hit points rolled".to_owned(),
            None => "no hit dice, so hit points were not rolled".to_owned(),
        });
        let numbers = perspective.knows(first).then(|| match hit_dice {
            Some(_) => sheet::summary(&Sheet { hp: None, ..(*first.sheet).clone() }),
            _ if first.saved.is_some() => sheet::numbers(first),
            _ => sheet::summary(&first.sheet),
        });
        let facts = side.into_iter().chain([squares]).chain(rolled).chain(numbers).chain(self.notes.clone());
        dotted([bold(perspective.names_of(&self.ids))].into_iter().chain(facts))
    }
}

/// `Wolf` for `3 wolves` or `a wolf`. A name without a count is left as it was typed.
fn blank_name(item: &Item, count: usize) -> String {
    if item.count == Count::Unsaid && count == 1 {
        return item.name.to_owned();
    }
    let is_plural = count > 1 || matches!(item.count, Count::Rolled(_));
    let name = if is_plural { singular(item.name) } else { item.name.to_owned() };
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn blank_notes(name: &str, stats: &Stats) -> Vec<String> {
    let blank = match stats.is_empty() {
        true => "blank, as no library entry or monster has that name. /edit gives it stats.",
        false => "only the stats given",
    };
    let whole = list::has_separator(name).then_some("taken as one name; a comma would make it two");
    whole.into_iter().chain([blank]).map(str::to_owned).gather()
}
