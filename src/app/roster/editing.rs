//! `/edit` and `/remove`.

use itertools::Itertools;

use super::characters;
use crate::{
    app::{
        Answer, Request, Session, Stats,
        roster::{
            features::sheets,
            stats::{Remarks, nearest_feature},
        },
    },
    engine::{Assignment, Move, RosterMove, SheetMove},
    lists::Lean,
    model::{
        Combatant, CombatantId, Event, EventKind, FeatureId, Name, Participant, Portrait, Refusal, Side, Tactics,
        UserId, key,
    },
    refuse,
    view::{Card, cards::sheet, mention, wording::spell::dotted},
};

pub struct Edit {
    pub who: String,
    pub stats: Stats,
    pub role: Role,
    pub portrait: Option<Portrait>,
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

impl Request for Edit {
    async fn handle(mut self, session: &mut Session) -> Answer {
        session.open_between_fights(Some(&self.who)).await?;
        self.stats.look_up(session).await?;
        let mut ids = session.own_list(&self.who)?;
        let mut left_out = session.names().with_hidden().list(&self.who)?;
        if self.role.hidden.is_some() {
            ids = session.naming(std::mem::take(&mut left_out));
        }
        left_out.retain(|id| !ids.contains(id));
        if self.stats.is_empty() && self.role == Role::default() && self.portrait.is_none() {
            return Ok(sheets(session, &ids).into());
        }
        if self.role.side.is_some() || self.role.hidden.is_some() || self.role.player.is_some() {
            session.need_gm("change a side, a player or who is hidden")?;
        }
        if self.role.called.is_some() && ids.len() > 1 {
            refuse!("Only one combatant can be given a name at a time. Name one with who:.");
        }
        if let Some(Ok(Tactics::Hates(name))) = self.stats.tactics.as_deref().map(str::parse) {
            let hated = session.fight().get(session.names().one(&name)?)?;
            self.stats.tactics = Some(Tactics::Hates(hated.name.clone()).to_string());
        }
        let olds: Vec<Combatant> = ids.iter().map(|id| session.fight().get(*id).cloned()).try_collect()?;
        self.role.assign(session, &ids)?;
        let (mut remarks, mut changes) = (Remarks::default(), Vec::new());
        for old in &olds {
            let edit;
            (edit, remarks) = self.stats.edit(&old.sheet, session.engine.game())?;
            changes.push((old.id, edit));
            changes.extend(self.portrait.clone().map(|portrait| (old.id, SheetMove::Portrait(Some(portrait)))));
        }
        let mark = session.engine.events().len();
        session.play(Move::Sheets(changes))?;
        for old in &olds {
            characters::relink(session, old).await?;
        }
        report_edits(session, &olds, mark)?;
        session.change_roster(RosterMove::Welcome)?;
        if session.engine.events().is_empty()
            && olds.iter().all(|old| session.fight().find(old.id).is_some_and(|new| new.sheet == old.sheet))
        {
            refuse!("That is how it was already, so nothing changed.");
        }
        let aside = tell_renames(session);
        let mut reply = session.record(|perspective, events| {
            remarks.add_to(Card::default().lines(perspective.news(events)), perspective, &ids)
        })?;
        reply.more.extend(aside);
        if !left_out.is_empty() {
            let names = session.perspective(true).names_of(&left_out);
            let note = format!("The hidden were left out: {names}. Name them to change them too.");
            reply.more.push(Card::default().line(note).private(true));
        }
        if self.portrait.is_some() && session.in_fight() && !session.fight().between_fights {
            crate::app::maps::pictures::illustrate(session, session.is_private(), Default::default());
        }
        Ok(reply)
    }
}

impl Request for Remove {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        let fight = session.fight();
        let entry_called = |typed: &str| {
            let mut entries = fight.scene.order.turns.iter().flat_map(|turn| &turn.entry);
            entries.find(|it| it.key() == key(typed) && session.is_gm() && fight.named(it).is_none()).cloned()
        };
        let items = if entry_called(&self.0).is_some() { vec![&*self.0] } else { self.0.split(',').gather() };
        let entries = items.iter().filter_map(|item| entry_called(item)).unique_by(Name::key).gather();
        let others = items.iter().filter(|item| entry_called(item).is_none()).joined(",");
        if entries.is_empty() || !others.trim().is_empty() {
            let ids = session.naming(session.names().with_dead().list(&others)?);
            session.need_own(&ids)?;
            session.change_roster(RosterMove::Remove(ids))?;
        }
        for entry in &entries {
            session.change_roster(RosterMove::RemoveEntry(entry.clone()))?;
        }
        session.record_news(dotted(entries.iter().map(|entry| format!("{entry} is out of the order"))))
    }
}

impl Role {
    fn assign(&self, session: &mut Session, ids: &[CombatantId]) -> Result<(), Refusal> {
        let to = Assignment {
            side: self.side,
            name: self.called.as_deref().map(str::parse).transpose()?,
            hidden: self.hidden,
            // Naming a GM hands a character back to them.
            player: self.player.map(|player| Some(player).filter(|player| !session.fight().is_gm(*player))),
        };
        session.change_roster(RosterMove::Assign { who: ids.to_vec(), to }).map(drop)
    }
}

/// The button under an unknown trait: the feature that it is most like takes its place.
pub(crate) async fn correct_trait(session: &mut Session, who: CombatantId, feature: FeatureId) -> Answer {
    let game = session.engine.game();
    let notes =
        session.fight().get(who)?.sheet.notes.iter().filter(|note| nearest_feature(note, game) == Some(feature));
    let traits = Some(notes.map(|note| format!("no {note}")).chain([feature.to_string()]).joined(", "));
    Edit {
        who: session.names_as_text(&[who])?,
        stats: Stats { traits, ..Stats::default() },
        role: Role::default(),
        portrait: None,
    }
    .handle(session)
    .await
}

/// Tells the GM of hidden combatants that gave up their names: behind the GM button and, if it is they who ask, at
/// once.
pub(crate) fn tell_renames(session: &mut Session) -> Option<Card> {
    let before = session.before.clone()?;
    let bystanders = session.fight().all().filter(|c| c.hidden && !session.named.contains(&c.id));
    let renamed = bystanders.filter_map(|c| {
        let old = &before.find(c.id).filter(|then| then.name != c.name)?.name;
        let what =
            EventKind::Edited { field: "name".into(), old: old.to_string(), new: c.name.to_string(), numeric: false };
        session.fight().event(c.id, what)
    });
    let events = renamed.gather();
    let card = Card::new("The hidden have new names, so that the numbers in sight have no gaps");
    let card = card.lines(session.perspective(true).news(&events)).private(true);
    let is_wanted = session.is_gm() && !session.is_private() && !events.is_empty();
    session.engine.events_mut().extend(events);
    is_wanted.then_some(card)
}

/// Tells of each field in which combatants now differ from `olds`, ahead of the events from `mark` on that it caused.
pub(crate) fn report_edits(session: &mut Session, olds: &[Combatant], mark: usize) -> Result<(), Refusal> {
    let consequences = session.engine.events_mut().split_off(mark);
    for old in olds {
        let new = session.fight().get(old.id)?;
        let changes = editable(old).into_iter().zip(editable(new)).filter(|(old, new)| old != new).gather();
        let who = session.fight().who(new);
        for ((field, was, numeric), (_, now, _)) in changes {
            // The table hears of a reveal, but not of what was there before it.
            let who = Participant { hidden: who.hidden || old.hidden && field != "hidden", ..who.clone() };
            let what = EventKind::Edited { field: field.to_owned(), old: was, new: now, numeric };
            session.engine.events_mut().push(Event { who, what });
        }
    }
    session.engine.events_mut().extend(consequences);
    Ok(())
}

/// Each field that an edit reports, its value, and whether that is one of a foe's secrets.
fn editable(combatant: &Combatant) -> Vec<(&'static str, String, bool)> {
    let role = [
        ("name", combatant.name.to_string()),
        ("side", combatant.side.to_string()),
        ("player", combatant.player.map_or("the GM".to_owned(), mention)),
        (
            "hidden",
            if combatant.fogged {
                "by the fog"
            } else if combatant.hidden {
                "yes"
            } else {
                "no"
            }
            .to_owned(),
        ),
    ];
    let numbers = sheet::fields(&combatant.sheet).map(|(field, value)| match (field, value) {
        ("HP", Some(max)) => (field, format!("{}/{max}", combatant.health.current()), true),
        (field, value) => (field, value.unwrap_or("none".to_owned()), true),
    });
    role.into_iter().map(|(field, value)| (field, value, false)).chain(numbers).gather()
}
