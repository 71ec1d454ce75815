//! `/add`, `/summon`, `/edit` and `/remove`.

use std::sync::Arc;

use itertools::Itertools;

use super::{Answer, Request, Seat, Stats};
use crate::{
    catalog::{Name, nearest},
    fight::{Combatant, Event, Health, Id, MAX_COMBATANTS, Rank, Recruit, Refusal, Side, UserId, What, Who},
    refuse,
    view::{Card, Sight, bold, mention, sheet, spell::dotted, status},
};

#[derive(Default)]
pub struct Add {
    pub name: String,
    pub count: Option<u32>,
    pub stats: Stats,
    pub rank: Option<Rank>,
    pub role: Role,
}

pub struct Summon(pub Add);

pub struct Edit {
    pub who: String,
    pub stats: Stats,
    pub role: Role,
}

pub struct Remove(pub String);

/// What a combatant is to the table.
#[derive(Default, PartialEq)]
pub struct Role {
    pub side: Option<Side>,
    pub called: Option<String>,
    pub hidden: Option<bool>,
    pub player: Option<UserId>,
}

impl Request for Add {
    async fn play(self, seat: &mut Seat) -> Answer {
        seat.need_fight()?;
        seat.need_gm("add anyone (players have /join and /summon)")?;
        seat.add(self, false).await
    }
}

impl Request for Summon {
    async fn play(self, seat: &mut Seat) -> Answer {
        seat.need_fight()?;
        seat.actors(|_| true)?;
        let role = Role { side: Some(Side::Party), player: Some(seat.call.user), ..self.0.role };
        seat.add(Add { role, ..self.0 }, true).await
    }
}

impl Request for Edit {
    async fn play(self, seat: &mut Seat) -> Answer {
        let ids = seat.own_list(&self.who)?;
        if self.stats.is_empty() && self.role == Role::default() {
            let sheets = ids.iter().filter_map(|id| seat.fight().find(*id)).map(sheet::standing);
            return Ok(Card::default().lines(sheets).private(true).into());
        }
        if self.role.side.is_some() || self.role.hidden.is_some() || self.role.player.is_some() {
            seat.need_gm("change a side, a player or who is hidden")?;
        }
        if self.role.called.is_some() && ids.len() > 1 {
            refuse!("Only one combatant can be given a name at a time. Name one with who:.");
        }
        ids.iter().try_for_each(|id| seat.edit(*id, &self.stats, &self.role))?;
        if seat.play.events.is_empty() {
            refuse!("That is how it was already, so nothing changed.");
        }
        seat.record_news("")
    }
}

impl Request for Remove {
    async fn play(self, seat: &mut Seat) -> Answer {
        seat.need_fight()?;
        let entry = self.0.parse::<Name>().ok().filter(|name| seat.is_gm() && seat.fight().named(name).is_none());
        let title = match entry {
            Some(entry) if seat.play.remove_entry(&entry) => format!("{entry} is out of the order"),
            _ => {
                let ids = seat.naming(seat.roll_call().with_dead().list(&self.0)?);
                seat.need_own(&ids)?;
                ids.iter().for_each(|id| seat.play.tell(*id, What::Removed));
                ids.iter().for_each(|id| seat.play.fight.dismiss(*id));
                String::new()
            }
        };
        seat.play.settle();
        seat.play.pass_empty_turn()?;
        seat.record_news(title)
    }
}

impl Seat {
    async fn add(&mut self, add: Add, conjured: bool) -> Answer {
        let whole = !add.name.contains(',') || self.find_open_creature(&add.name).await?.is_some();
        let items = add.name.split(|c| c == ',' && !whole).map(str::trim).filter(|item| !item.is_empty()).collect_vec();
        match items.len() {
            0 => return Err(Refusal::NobodyNamed.into()),
            2.. if add.role.called.is_some() => refuse!("called: names one kind of creature. Add them one at a time."),
            many if many > MAX_COMBATANTS => return Err(Refusal::Full.into()),
            _ => {}
        }
        let mut batches = Vec::new();
        for item in items {
            let (recruit, note) = self.recruit(item, &add).await?;
            let ids = self.play.fight.recruit(recruit)?;
            for combatant in self.play.fight.each_mut(|c| ids.contains(&c.id)) {
                (combatant.hidden, combatant.player) = (add.role.hidden.unwrap_or(false), add.role.player);
                combatant.conjured = conjured;
            }
            if let [_, _, ..] = ids[..] {
                self.play.fight.scene.order.bands.push(ids.clone());
            }
            add.rank.map_or(Ok(()), |rank| self.set_rank(&ids, rank, None))?;
            batches.push((self.naming(ids), note));
        }
        self.welcome()?;
        self.record(|sight, events| {
            let lines = batches.iter().map(|(ids, note)| dotted([arrival(sight, ids), note.clone()]));
            Card::new(if conjured { "Summoned" } else { "Added" }).lines(lines).lines(sight.news(events))
        })
    }

    /// Reads one item, such as `6 goblins`. The note says so if it brings no stats.
    async fn recruit(&mut self, item: &str, add: &Add) -> Answer<(Recruit, String)> {
        let (count, kind, found) = match (self.find_open_creature(item).await?, counted(item)) {
            (None, Some((count, kind))) => (Some(count), kind, self.find_open_creature(kind).await?),
            (found, _) => (None, item, found),
        };
        let blank = if count > Some(1) { kind.strip_suffix('s').unwrap_or(kind) } else { kind };
        let monsters = self.play.system().book().monsters();
        let note = match found {
            Some(_) => String::new(),
            None if !add.stats.is_empty() => "only the stats given".to_owned(),
            None => {
                let begun = monsters.matching(blank).into_iter().map(|(name, _)| name).take(4).join(" or ");
                let near = Some(begun)
                    .filter(|begun| !begun.is_empty())
                    .or(nearest(kind, monsters.names()).map(str::to_owned));
                let hint = near.map_or("/edit gives it stats.".to_owned(), |near| format!("Did you mean {near}?"));
                format!("blank, as no library entry or monster has that name. {hint}")
            }
        };
        let name = add.role.called.as_deref().or(found.as_ref().map(|found| &*found.name)).unwrap_or(blank).parse()?;
        let mut sheet = found.map(|found| found.record.sheet).unwrap_or_default();
        add.stats.apply(Arc::make_mut(&mut sheet), self.play.system())?;
        let side = add.role.side.unwrap_or(if add.role.player.is_some() { Side::Party } else { Side::Foes });
        Ok((Recruit { name, count: count.or(add.count).unwrap_or(1) as usize, side, sheet }, note))
    }

    /// Gives latecomers their place in the order, and every player a main character.
    pub(super) fn welcome(&mut self) -> Result<(), Refusal> {
        for player in self.fight().all().filter_map(|c| c.player).unique().collect_vec() {
            if !self.fight().all().any(|c| c.main && c.player == Some(player)) {
                let first = self.play.fight.each_mut(|c| c.player == Some(player) && !c.conjured).next();
                first.into_iter().for_each(|first| first.main = true);
            }
        }
        if self.fight().scene.order.is_running() { self.play.roll_for_latecomers() } else { Ok(()) }
    }

    pub(super) fn edit(&mut self, id: Id, stats: &Stats, role: &Role) -> Result<(), Refusal> {
        let (old, system) = (self.fight().get(id)?.clone(), self.play.system());
        let called = role.called.as_deref().map(str::parse::<Name>).transpose()?;
        called.iter().try_for_each(|name| self.play.fight.claim_name(name, Some(id)))?;
        // Naming a GM hands a character back to them.
        let player = role.player.map_or(old.player, |player| Some(player).filter(|p| !self.play.fight.is_gm(*p)));
        let new = self.play.fight.get_mut(id)?;
        stats.apply(new.sheet_mut(), system)?;
        if stats.hp.is_some() {
            new.health = Health::full(stats.hp);
        }
        new.name = called.unwrap_or_else(|| old.name.clone());
        (new.side, new.hidden) = (role.side.unwrap_or(old.side), role.hidden.unwrap_or(old.hidden));
        (new.main, new.player) = (old.main && player == old.player, player);

        self.report_edit(&old)?;
        self.welcome()
    }

    /// Tells of each field in which a combatant now differs from `old`.
    pub(super) fn report_edit(&mut self, old: &Combatant) -> Result<(), Refusal> {
        let new = self.fight().get(old.id)?;
        let changes = editable(old).into_iter().zip(editable(new)).filter(|(old, new)| old != new).collect_vec();
        let who = self.fight().who(new);
        for ((field, was, numeric), (_, now, _)) in changes {
            // The table hears of a reveal, but not of what was there before it.
            let who = Who { hidden: who.hidden || old.hidden && field != "hidden", ..who.clone() };
            let what = What::Edited { field: field.to_owned(), old: was, new: now, numeric };
            self.play.events.push(Event { who, what });
        }
        Ok(())
    }
}

/// Each field that an edit reports, its value, and whether that is one of a foe's secrets.
fn editable(combatant: &Combatant) -> Vec<(&'static str, String, bool)> {
    let role = [
        ("name", combatant.name.to_string()),
        ("side", combatant.side.to_string()),
        ("player", combatant.player.map_or("the GM".to_owned(), mention)),
        ("hidden", if combatant.hidden { "yes" } else { "no" }.to_owned()),
    ];
    let numbers = sheet::fields(&combatant.sheet).map(|(field, value)| match (field, value) {
        ("HP", Some(max)) => (field, format!("{}/{max}", combatant.health.current()), true),
        (field, value) => (field, value.unwrap_or("none".to_owned()), true),
    });
    role.into_iter().map(|(field, value)| (field, value, false)).chain(numbers).collect()
}

fn arrival(sight: Sight, ids: &[Id]) -> String {
    let first = ids.first().and_then(|id| sight.fight.find(*id));
    let side = first.filter(|c| c.side != Side::Foes).map(|c| c.side.to_string());
    let squares = ids.iter().filter_map(|id| sight.fight.find(*id)?.at).map(status::spot).join(", ");
    let numbers = first.filter(|c| sight.knows(c)).map(|c| sheet::summary(&c.sheet));
    dotted([bold(sight.names_of(ids))].into_iter().chain(side).chain([squares]).chain(numbers))
}

/// `6 goblins`, `6x goblin` or `goblin x6`.
fn counted(item: &str) -> Option<(u32, &str)> {
    let (first, rest) = item.split_once(' ')?;
    let (head, last) = item.rsplit_once(' ')?;
    let leading = first.trim_end_matches(['x', '×']).parse().ok().map(|count| (count, rest.trim_start_matches("x ")));
    let counted = leading.or_else(|| Some((last.strip_prefix(['x', '×'])?.parse().ok()?, head)));
    counted.filter(|(count, _)| *count > 0).map(|(count, kind)| (count, kind.trim()))
}
