//! Players' own characters, who keep their wounds and slots from one fight to the next: `/join` and `/rest`.

use std::sync::Arc;

use itertools::Itertools;
use strum::{Display, EnumIter, EnumString};

use super::{Answer, Request, Seat, Stats, presses::Input, roster::Role};
use crate::{
    catalog::{Name, key},
    fight::{Change, Combatant, Health, Id, Life, Rank, Recruit, Refusal, Side, UserId},
    refuse,
    store::{Creature, Kind, Listing, StoreError, Write},
    view::{Card, Field, Form, Press, bold, sheet},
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
}

#[derive(Debug, Clone, Copy, PartialEq, Display, EnumString, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum RestKind {
    Short,
    Long,
}

impl Request for Join {
    async fn play(self, seat: &mut Seat) -> Answer {
        seat.need_fight()?;
        let mut found = seat.character(seat.call.user, self.name.as_deref()).await?;
        match &self.name {
            Some(name) if found.is_none() && self.stats.hp.is_none() => found = seat.find_character(name).await?,
            None if found.is_none() && self.stats.is_empty() => return Ok(seat.join_form().into()),
            _ => {}
        }
        let name = self.name.as_deref().unwrap_or(&seat.call.user_name).to_owned();
        self.with(found.unwrap_or(Listing { name, record: Creature::default() }), seat)
    }
}

impl Join {
    pub(super) fn from_form(input: &Input) -> Result<Join, Refusal> {
        fn number<T: std::str::FromStr>(input: &Input, id: &str, what: &str) -> Result<Option<T>, Refusal> {
            let parsed = input.field(id).map(|text| text.parse().map_err(|_| text)).transpose();
            parsed.or_else(|text| refuse!("{what} must be one whole number, not “{text}”. Press Join again."))
        }
        let text = |id| input.field(id).map(str::to_owned);
        let (hp, ac) = (number(input, "hp", "Hit points")?, number(input, "ac", "AC")?);
        let mut stats = Stats { hp, ac, saves: text("saves"), stats: text("stats"), ..Stats::default() };
        stats.dc = number(input, "dc", "A DC")?;
        Ok(Join { name: text("name"), stats, rank: None })
    }

    /// Brings in a character whose record has been found.
    pub(super) fn with(self, Listing { name, record }: Listing<Creature>, seat: &mut Seat) -> Answer {
        let (name, user) = (name.parse::<Name>()?, seat.call.user);
        let present = seat.fight().named(&name).filter(|c| c.player == Some(user)).map(|c| (c.id, c.main));
        let id = match present {
            Some((_, true)) if self.stats.is_empty() && seat.play.events.is_empty() && self.rank.is_none() => {
                refuse!("{name} is in the fight already. /edit changes them, and /join with a name brings another.")
            }
            Some((id, _)) => seat.edit(id, &self.stats, &Role::default()).map(|()| id)?,
            None => self.enter(name, record, seat)?,
        };
        seat.play
            .fight
            .each_mut(|c| c.player == Some(user) && c.main != (c.id == id))
            .for_each(|c| c.main = c.id == id);
        seat.named.push(id);
        self.rank.map_or(Ok(()), |rank| seat.set_rank(&[id], rank, None))?;
        seat.welcome()?;
        let hero = seat.fight().get(id)?.clone();
        seat.remember(&hero, true)?;
        seat.record(|sight, events| {
            let hint =
                hero.sheet.hp.is_none().then_some("With no hit points, damage is only reported. /edit gives them.");
            let verb = if present.is_some() { "is now their player's main character" } else { "joins the fight" };
            let card = Card::new(format!("{} {verb}", hero.name)).line(sheet::numbers(&hero));
            card.lines(hint.map(str::to_owned)).lines(sight.news(events))
        })
    }

    fn enter(&self, name: Name, mut record: Creature, seat: &mut Seat) -> Result<Id, Refusal> {
        seat.play.fight.claim_name(&name, None)?;
        self.stats.apply(Arc::make_mut(&mut record.sheet), seat.play.system())?;
        let full = Health::full(record.sheet.hp);
        let health = match record.health.filter(|_| self.stats.hp.is_none() && record.sheet.hp.is_some()) {
            Some(Health { life: Life::Dead, .. }) => {
                refuse!("{name} died in their last fight. If they have been brought back, /join with hp:.")
            }
            Some(Health { life: Life::Dying { .. }, .. }) => Health { hp: 0, temp: 0, life: Life::Stable },
            Some(health) => Health { hp: health.hp.min(full.hp), ..health },
            None => full,
        };
        let recruit = Recruit { name: name.clone(), count: 1, side: Side::Party, sheet: record.sheet };
        let numbered = seat.fight().scene.numbered.clone();
        let id = seat.play.fight.recruit(recruit)?[0];
        // A hero is never numbered, even among monsters of that name.
        seat.play.fight.scene.numbered = numbered;
        let hero = seat.play.fight.get_mut(id)?;
        (hero.name, hero.player, hero.health, hero.spent) = (name, Some(seat.call.user), health, record.spent);
        Ok(id)
    }
}

impl Request for Rest {
    async fn play(self, seat: &mut Seat) -> Answer {
        let (long, title) = (self.kind == RestKind::Long, format!("A {} rest", self.kind));
        let hit_dice = seat.play.system().words().slots;
        let hint = || (!long && hit_dice).then(|| "Spend hit dice with /hp, as in +1d10+2.".to_owned());
        let party = seat.fight().living().filter(|c| c.is_hero() && seat.may_play(c));
        if !seat.in_fight() {
            let last_party = party.filter(|_| seat.is_gm()).filter_map(|c| Some((c.player?, Some(c.name.to_string()))));
            let mut resting = last_party.collect_vec();
            if resting.is_empty() || self.who.is_some() {
                resting = vec![(seat.call.user, self.who)];
            }
            let lines = seat.rest_between_fights(resting, long).await?;
            return Ok(Card::new(title).lines(lines).lines(hint()).into());
        }
        let party = party.map(|c| c.id).collect_vec();
        let ids = self.who.map_or(Ok(party), |who| seat.own_list(&who))?;
        if ids.is_empty() {
            refuse!("You have no hero here to rest. Name someone with who:, or /join first.");
        }
        ids.iter().try_for_each(|id| seat.play.rest(*id, long))?;
        seat.record(|sight, events| Card::new(&title).lines(sight.news(events)).lines(hint()))
    }
}

impl Seat {
    /// A player's character of this name or, without one, the one they last played.
    pub(super) async fn character(&mut self, player: UserId, name: Option<&str>) -> Answer<Option<Listing<Creature>>> {
        Ok(self.store.entry(self.place(Kind::Creature, Some(player)), name.map(key).as_deref()).await?)
    }

    /// The one character of the user's whose name starts so, or else a creature that anyone may be.
    async fn find_character(&mut self, name: &str) -> Answer<Option<Listing<Creature>>> {
        let (user, wanted) = (self.call.user, format!("{} ", key(name)));
        let own = self.store.names(self.place(Kind::Creature, Some(user))).await?;
        match own.iter().filter(|own| key(own).starts_with(&wanted)).exactly_one().ok() {
            Some(only) => self.character(user, Some(only)).await,
            None => self.find_open_creature(name).await,
        }
    }

    /// A library entry or a built-in monster, unless taking it would tell a player the GM's secrets.
    pub(super) async fn find_open_creature(&mut self, name: &str) -> Answer<Option<Listing<Creature>>> {
        let found = self.find_creature(name).await?;
        let is_foe = |listing: &Listing<Creature>| {
            self.fight().all().any(|c| c.side != Side::Party && key(c.name.split_number().0) == key(&listing.name))
        };
        if !self.is_gm() && found.as_ref().is_some_and(|found| found.record.monster || is_foe(found)) {
            let built_in = self.play.system().book().monsters().get(name);
            return Ok(built_in.map(|(name, sheet)| Listing { name: name.to_owned(), record: sheet.clone().into() }));
        }
        Ok(found)
    }

    /// Carries every change to a hero over to their player's library, undo included.
    pub(super) fn remember_heroes(&mut self) -> Result<(), StoreError> {
        // An import's heroes are a past state, which must not overwrite the present one.
        let Some(before) = self.before.clone().filter(|before| before.scene.epoch == self.fight().scene.epoch) else {
            return Ok(());
        };
        for hero in Change::between(&before, self.fight()).combatants.iter().filter(|c| c.is_hero()) {
            let then = before.find(hero.id).filter(|then| then.player == hero.player && then.is_hero());
            if let Some((then, player)) = then.filter(|then| then.name.key() != hero.name.key()).zip(hero.player) {
                self.writes.push(Write::Forget(self.place(Kind::Creature, Some(player)), then.name.to_string()));
                self.remember(hero, hero.main)?;
            } else if then.is_none_or(|then| then.sheet != hero.sheet) {
                self.remember(hero, false)?;
            } else if let Some(player) = hero.player.filter(|_| then.map(Creature::of) != Some(Creature::of(hero))) {
                let wounds = Creature { sheet: Arc::default(), ..Creature::of(hero) };
                self.writes.push(Write::wounds(self.place(Kind::Creature, Some(player)), &hero.name, &wounds)?);
            }
        }
        Ok(())
    }

    fn remember(&mut self, hero: &Combatant, used: bool) -> Result<(), StoreError> {
        if let Some(player) = hero.player {
            let place = self.place(Kind::Creature, Some(player));
            self.writes.push(Write::hero(place, &hero.name, &Creature::of(hero), used)?);
        }
        Ok(())
    }

    async fn rest_between_fights(&mut self, resting: Vec<(UserId, Option<String>)>, long: bool) -> Answer<Vec<String>> {
        let mut lines = Vec::new();
        for (player, name) in resting {
            let Some(Listing { name, record }) = self.character(player, name.as_deref()).await? else { continue };
            let mut hero = Combatant::new(Id::default(), name.parse()?, Side::Party, record.sheet);
            (hero.player, hero.health, hero.spent) = (Some(player), record.health.unwrap_or(hero.health), record.spent);
            hero.rest(long);
            self.remember(&hero, false)?;
            lines.push(format!("{}: {}", bold(&hero.name), self.sight(false).health_of(&hero)));
        }
        if lines.is_empty() {
            refuse!("You have no such character on this server. /join a fight to make one.");
        }
        Ok(lines)
    }

    fn join_form(&self) -> Form {
        let words = self.play.system().words();
        let name =
            Field::new("name", "Name", "").required().holding(crate::view::shorten(&self.call.user_name, Name::MAX));
        let mut fields =
            vec![name, Field::new("hp", if words.health == "Health" { "Health" } else { "Hit points" }, "")];
        if !self.play.system().rolls_to_cast() {
            fields.push(Field::new("ac", "AC", ""));
        }
        if words.dc {
            let saves =
                words.saves.iter().take(3).map(|save| format!("{} +2", save.to_string().to_lowercase())).join(", ");
            fields.push(Field::new("saves", "Saves", saves));
        }
        fields.push(match words.slots {
            true => Field::new("dc", "Spell save DC, if any", "15"),
            false => Field::new("stats", "Other stats", words.stats.iter().take(3).join(", ")),
        });
        Form { title: "Your character".into(), press: Press::Join, fields }
    }
}
