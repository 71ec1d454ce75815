//! Prepared encounters: the GM's side of a fight, saved to be started with one command.

use std::collections::HashSet;

use itertools::Itertools;

use super::{access::Access, export::with_files};
use crate::{
    app::{
        Answer, Reply, Request, Session,
        fight::export::{Exported, export_fight, restore},
        maps::{board::store_map, pictures::illustrate},
        roster::editing::tell_renames,
    },
    engine::RosterMove,
    games::game_of,
    import::{self, Format},
    lists::{Lean, Sorting},
    model::{Combatant, Name, key},
    refuse,
    store::{Listing, Place, Store, Write},
    view::{Card, Press, cards::status, drawing::Focus},
};

pub struct SaveEncounter {
    pub name: String,
    /// Any GM may see it, and not only whoever saves it.
    pub shared: bool,
}

pub struct StartEncounter(pub String);

/// A saved encounter, as one user is offered it.
pub(crate) struct Saved {
    pub place: Place,
    pub name: String,
    /// Its name, numbered if an earlier one has that name too.
    pub label: String,
}

/// The user's own encounters, then the shared ones if wanted, then for a manager everyone else's.
pub(crate) async fn visible(store: &Store, access: Access, with_shared: bool) -> Answer<Vec<Saved>> {
    let all = store.owned_names(access.encounters_of(Some(access.user)), access.manager).await?;
    let all = all.into_iter().filter(|(owner, _)| with_shared || owner.is_some());
    let all = all.in_order_of(|(owner, _)| (*owner != Some(access.user), *owner)).collect_vec();
    let (mut taken, mut seen): (HashSet<String>, _) = (all.iter().map(|(_, name)| key(name)).collect(), HashSet::new());
    let mut saved = Vec::new();
    for (owner, name) in all {
        let stem: Name = name.parse()?;
        let mut spare = (2..).map(|number| stem.numbered(number));
        let label = if seen.insert(stem.key()) { None } else { spare.find(|label| taken.insert(label.key())) };
        saved.push(Saved { place: access.encounters_of(owner), name, label: label.unwrap_or(stem).to_string() });
    }
    Ok(saved)
}

/// Where there is no fight, whoever starts one is its GM, and so may start a shared encounter.
async fn startable(session: &mut Session) -> Answer<Vec<Saved>> {
    let (access, with_shared) = (Access::of(session), session.is_gm() || !session.in_fight());
    visible(&session.store, access, with_shared).await
}

pub(crate) async fn startable_names(session: &mut Session) -> Answer<Vec<String>> {
    Ok(startable(session).await?.into_iter().map(|saved| saved.label).collect())
}

impl Request for SaveEncounter {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_gm("save an encounter")?;
        let name: Name = self.name.parse()?;
        let mut fight = session.fight().clone();
        let heroes = fight.all().filter(|c| c.player.is_some() || c.conjured).map(|c| c.id).gather();
        let entrance = fight.all().filter(|c| c.is_hero()).find_map(|c| c.at).map(|at| at.square);
        fight.scene.board.iter_mut().for_each(|board| board.entrance = entrance.or(board.entrance));
        heroes.into_iter().for_each(|id| fight.dismiss(id));
        if fight.all().next().is_none() && !fight.has_map() {
            refuse!("There is nothing here but players' characters. /add the monsters first.");
        }
        for monster in fight.each_mut(|_| true) {
            let Combatant { id, name, side, sheet, hidden, fogged, reveals_as, standing, group, at, .. } =
                monster.clone();
            *monster =
                Combatant { hidden, fogged, reveals_as, standing, group, at, ..Combatant::new(id, name, side, sheet) };
        }
        let scene = &mut fight.scene;
        (scene.name, scene.zones, scene.order.round, scene.order.current) = (Some(name.clone()), Vec::new(), 0, 0);
        scene.order.turns.retain(|turn| turn.entry.is_some());
        scene.board.iter_mut().flat_map(|board| &mut board.explored).for_each(|known| *known = Default::default());
        let encounter = export_fight(session, &fight).await?;
        let access = Access::of(session);
        let (own, shared) = (access.encounters_of(Some(access.user)), access.encounters_of(None));
        let mut card = Card::new(format!("{name} is saved, with everyone unhurt")).line(encounter.names());
        let mut replaced = import::Export::new(Format::Json, access.game());
        // Sharing moves an encounter, and doesn't leave its saver with two.
        for place in [own].into_iter().chain(self.shared.then_some(shared)) {
            if let Some(old) = session.store.record(place, &name.key()).await? {
                replaced.add_encounter(&name, place == shared, &old);
                session.writes.push(Write::Forget(place, name.to_string()));
            }
        }
        session.writes.push(Write::entry(if self.shared { shared } else { own }, &name, &encounter, false)?);
        card = card.line(match self.shared {
            true => "/library start brings it into any channel. It is shared: anyone who starts a fight can read it.",
            false => {
                "/library start brings it into any channel. Only you and Manage Server see it; shared:True shares it."
            }
        });
        if !self.shared && session.store.index(shared).await?.has(&name.key()) {
            card = card.line("The shared encounter of that name is unchanged. shared:True replaces it.");
        }
        card = card
            .lines((replaced.entries > 0).then(|| "To have back the one that it replaces, /import this file.".into()));
        let mut cards = with_files(card, replaced.finish("replaced"));
        let first = cards.remove(0);
        Ok(Reply { more: cards, ..first.into() })
    }
}

impl Request for StartEncounter {
    async fn handle(self, session: &mut Session) -> Answer {
        if session.in_fight() {
            session.need_gm("bring an encounter into the fight")?;
        }
        let saved = startable(session).await?.into_iter().find(|it| key(&it.label) == key(&self.0));
        let found: Option<Listing<Exported>> = match saved {
            Some(saved) => session.store.entry(saved.place, Some(&key(&saved.name))).await?,
            None => None,
        };
        let Some(Listing { name, record }) = found else {
            refuse!("You have no encounter called “{}”, and none is shared. A GM saves one with /library save.", self.0)
        };
        if !session.in_fight() {
            return restore(session, record.renumbered()?);
        }
        let is_moved = stage(session, record).await?;
        let aside = tell_renames(session);
        let mut reply = session.record(|perspective, _| {
            let moved =
                is_moved.then(|| "Its map takes the place of the last one, and everyone has a new square.".into());
            Card { title: name.clone(), ..status::words(perspective) }.lines(moved).main("Join", Press::Join)
        })?;
        if session.fight().has_map() {
            illustrate(session, false, Focus::default());
        }
        reply.more.extend(aside);
        Ok(reply)
    }
}

/// Adds an encounter to the running fight, and returns whether its map has taken the place of another.
async fn stage(session: &mut Session, mut encounter: Exported) -> Answer<bool> {
    let (mut map, attached) = (encounter.take_map()?, session.fight().scene.board.as_ref().map(|board| board.map));
    // On the map that is attached already, everyone stays where they are, and so do the doors and the fog.
    if let Some(((layout, picture), id)) = map.as_ref().zip(attached)
        && session.fight().map().is_some_and(|own| **own == *layout)
        && session.store.map_picture(session.fight().id, id).await? == *picture
    {
        map = None;
    }
    let replaces_map = map.is_some() && attached.is_some();
    let (mut saved, _) = encounter.into_fight()?;
    if game_of(saved.scene.rules).vocabulary().title != session.engine.game().vocabulary().title {
        refuse!("That encounter is for {}, and this fight is not. /fight end it first.", saved.scene.rules);
    }
    if let Some(((map, picture), board)) = map.zip(saved.scene.board.as_mut()) {
        board.map = store_map(session, &map, picture)?;
        saved.lay(Some(map.into()));
    }
    session.change_roster(RosterMove::Stage(Box::new(saved)))?;
    session.change_roster(RosterMove::Welcome)?;
    Ok(replaces_map)
}
