//! Prepared encounters: the GM's side of a fight, saved to be started with one command.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Answer, Request, Seat, export::Exported, library::Shelf};
use crate::{
    catalog::{Name, key},
    fight::{Board, Combatant, Id, Recruit, Viewer},
    refuse,
    store::{Listing, Write},
    systems::system,
    view::{Card, Press, drawing::Focus, status},
};

pub struct Save(pub String);

pub struct Start(pub String);

impl Request for Save {
    async fn play(self, seat: &mut Seat) -> Answer {
        seat.need_gm("save an encounter")?;
        let name: Name = self.0.parse()?;
        let mut fight = seat.fight().clone();
        let heroes = fight.all().filter(|c| c.player.is_some() || c.conjured).map(|c| c.id).collect_vec();
        heroes.into_iter().for_each(|id| fight.dismiss(id));
        if fight.all().next().is_none() && !fight.has_map() {
            refuse!("There is nothing here but players' characters. /add the monsters first.");
        }
        for monster in fight.each_mut(|_| true) {
            let Combatant { id, name, side, sheet, hidden, standing, group, at, .. } = monster.clone();
            *monster = Combatant { hidden, standing, group, at, ..Combatant::new(id, name, side, sheet) };
        }
        let scene = &mut fight.scene;
        (scene.name, scene.zones, scene.order.round, scene.order.current) = (Some(name.clone()), Vec::new(), 0, 0);
        scene.order.turns.retain(|turn| turn.entry.is_some());
        let encounter = seat.exported(&fight).await?;
        seat.writes.push(Write::entry(seat.shelf(Shelf::Encounter), &name, &encounter, false)?);
        let card = Card::new(format!("{name} is saved, with everyone unhurt")).line(encounter.names());
        Ok(card.line("/library start brings it into any channel.").private(true).into())
    }
}

impl Request for Start {
    async fn play(self, seat: &mut Seat) -> Answer {
        let found: Option<Listing<Exported>> =
            seat.store.entry(seat.shelf(Shelf::Encounter), Some(&key(&self.0))).await?;
        let Some(Listing { name, record }) = found else {
            refuse!("There is no encounter called “{}”. A GM saves one with /library save.", self.0)
        };
        if !seat.in_fight() {
            return seat.restore(record);
        }
        seat.need_gm("bring an encounter into the fight")?;
        seat.stage(record)?;
        let reply =
            seat.record(|sight, _| Card { title: name.clone(), ..status::words(sight) }.main("Join", Press::Join))?;
        if seat.fight().has_map() {
            seat.illustrate(false, Focus::default());
        }
        Ok(reply)
    }
}

impl Seat {
    /// Adds an encounter to the running fight. Its map, if it has one, takes the place of any other.
    fn stage(&mut self, mut encounter: Exported) -> Answer<()> {
        let map = encounter.take_map()?;
        let (saved, _) = encounter.into_fight()?;
        if system(saved.scene.rules).words().title != self.play.system().words().title {
            refuse!("That encounter is for {}, and this fight is not. /fight end it first.", saved.scene.rules);
        }
        if let Some(((map, picture), board)) = map.zip(saved.scene.board.clone()) {
            let id = self.store_map(&map, picture)?;
            self.play.detach();
            self.play.fight.scene.board = Some(Board { map: id, ..board });
            self.play.fight.lay(Some(map.into()));
        }
        let mut ids = BTreeMap::new();
        for monster in saved.all() {
            let (stem, number) = monster.name.split_number();
            // Its own name if that is free, and else the next number of its kind.
            let taken = self.fight().named(&monster.name).is_some() && number.is_some();
            let name = if taken { stem.parse()? } else { monster.name.clone() };
            let id = self.play.fight.recruit(Recruit {
                name,
                count: 1,
                side: monster.side,
                sheet: monster.sheet.clone(),
            })?[0];
            let new = self.play.fight.get_mut(id)?;
            (new.hidden, new.standing, new.at) = (monster.hidden, monster.standing, monster.at);
            ids.insert(monster.id, id);
        }
        let renamed = |members: &[Id]| members.iter().filter_map(|id| ids.get(id).copied()).collect_vec();
        for (label, members) in saved.groups(Viewer::Gm) {
            let members = renamed(&members.iter().map(|c| c.id).collect_vec());
            self.play.fight.engage(&members, members[0], &mut Vec::new())?;
            let named = self.fight().get(members[0])?.group.zip(saved.scene.group_names.get(&label).cloned());
            self.play.fight.scene.group_names.extend(named);
        }
        self.play.fight.scene.order.bands.extend(saved.scene.order.bands.iter().map(|band| renamed(band)));
        for turn in &saved.scene.order.turns {
            turn.entry.iter().for_each(|entry| self.play.place_entry(entry.clone(), turn.value));
        }
        Ok(self.welcome()?)
    }
}
