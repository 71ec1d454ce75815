//! `/initiative` and `/next`.

use itertools::Itertools;

use super::autopilot;
use crate::{
    app::{
        Answer, Request, Session,
        fight::history::bring_back,
        session::record::{TurnIs, turn_of},
    },
    engine::{InitiativeMove, Move},
    lists::{Lean, sort_on},
    model::{Combatant, CombatantId, Event, EventKind, Name, Refusal, Viewer, key},
    refuse,
    view::{Card, cards::turn},
};

const LAIR: i32 = 20;

pub struct Initiative {
    pub who: Option<String>,
    pub value: Option<i32>,
    pub fixed: bool,
    pub again: bool,
}

/// With a turn, it is refused unless that is still the current one.
pub struct Next(pub Option<(u32, CombatantId)>);

/// Skips the rest of the round.
pub struct NextRound;

impl Request for NextRound {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        session.need_gm("skip to the next round")?;
        session.play(Move::EndRound)?;
        session.engine.events_mut().retain(|event| event.what != EventKind::Passed);
        record_turn(session, TurnIs::Kept)
    }
}

impl Request for Initiative {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        if self.again || self.fixed {
            session.need_gm("fix a place in the order, or roll it all again")?;
        }
        if self.again && (self.who.is_some() || self.value.is_some()) {
            refuse!("again: rolls for everyone. Leave it out to move one turn.");
        }
        if self.fixed && self.who.is_none() && self.value.is_none() {
            refuse!("fixed: keeps one place in the order. Say whose with who:.");
        }
        let ids = match (&self.who, self.value) {
            (Some(who), _) => match session.own_list(who) {
                Err(Refusal::Unknown { .. })
                    if self.fixed || key(who).split(|c: char| !c.is_alphabetic()).any(|word| word == "lair") =>
                {
                    return add_entry(session, who.parse()?, self.value.unwrap_or(LAIR));
                }
                ids => ids?,
            },
            (None, None) if session.is_gm() => return start_order(session, self.again),
            (None, None) => {
                let lacks = |c: &&Combatant| session.may_play(c) && session.fight().scene.order.turn_of(c.id).is_none();
                session.fight().living().filter(lacks).map(|c| c.id).gather()
            }
            (None, Some(_)) => session.actors(|c| c.main)?.into_iter().exactly_one().into_iter().collect(),
        };
        if ids.is_empty() {
            refuse!("No character of yours is waiting for initiative. Name one with who:, or /join first.");
        }
        let ids = session.naming(ids);
        session.play(Move::Initiative(InitiativeMove::Place { who: ids, value: self.value, fixed: self.fixed }))?;
        session.record_news("")
    }
}

impl Request for Next {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        let now = turn_of(session.fight()).ok_or(Refusal::NoInitiative)?;
        if self.0.is_some_and(|then| then != now) {
            refuse!("That turn is over, so nothing changed. /next ends the current one.");
        }
        if !may_end_turn(session) {
            if autopilot::is_on(session) && session.fight().acting(Viewer::Table).iter().any(|c| c.runs_itself()) {
                refuse!("It is not your turn. /auto has the bot play it.");
            }
            refuse!("It is not your turn. Its player or the GM can end it.");
        }
        // Passing the turn a second time must not roll anything a second time.
        let undone = session.store.first_undone(session.fight().id).await?;
        if let Some(undone) = undone.filter(|step| step.summary.next && !step.summary.played) {
            return bring_back(session, undone).await;
        }
        if !autopilot::is_on(session) {
            session.play(Move::EndTurn)?;
        } else if let Some(played) = autopilot::play_on(session, TurnIs::Ended)? {
            return Ok(played);
        }
        record_turn(session, TurnIs::Ended)
    }
}

fn may_end_turn(session: &Session) -> bool {
    let (fight, turn) = (session.fight(), session.fight().scene.order.now());
    // The table never waits on someone who has been hidden in the middle of their turn.
    let is_unseen = turn.is_some_and(|turn| turn.entry.is_none())
        && fight.acting(Viewer::Gm).iter().map(|c| c.hidden).all_equal_value() == Ok(true);
    // Once the fight is decided the bot plays no turn, and there may be no GM at hand to pass them.
    let is_idle = |c: &Combatant| autopilot::is_on(session) && c.runs_itself() && fight.outcome().is_some();
    let is_commanded = |c: &Combatant| c.masters().filter_map(|id| fight.find(id)).any(|it| session.may_play(it));
    let mut members = turn.into_iter().flat_map(|turn| &turn.members).filter_map(|id| fight.find(*id));
    session.is_gm() || is_unseen || members.any(|c| session.may_play(c) || !c.hidden && (is_idle(c) || is_commanded(c)))
}

pub(crate) fn begin(session: &mut Session) -> Answer {
    session.need_gm("start the first round")?;
    if session.fight().scene.order.is_running() {
        refuse!("The fight is under way already, so nothing changed. /fight status shows whose turn it is.");
    }
    start_order(session, false)
}

fn add_entry(session: &mut Session, name: Name, value: i32) -> Answer {
    session.need_gm("add an entry to the order")?;
    session.play(Move::Initiative(InitiativeMove::AddEntry(name.clone(), value)))?;
    session.record_news(format!("{name} acts on initiative {value}, and loses ties"))
}

fn start_order(session: &mut Session, again: bool) -> Answer {
    session.play(Move::Initiative(if again { InitiativeMove::Reroll } else { InitiativeMove::Start }))?;
    let turns = session.fight().scene.order.turns.clone();
    sort_on(session.engine.events_mut(), |event| match event.what {
        EventKind::Initiative { .. } => turns.iter().position(|turn| turn.members.contains(&event.who.id)),
        _ => Some(usize::MAX),
    });
    if autopilot::is_on(session)
        && let Some(played) = autopilot::play_on(session, TurnIs::Played)?
    {
        return Ok(played);
    }
    record_turn(session, TurnIs::Kept)
}

fn record_turn(session: &mut Session, turn_is: TurnIs) -> Answer {
    let mut reply = session.record_step(turn_is, &turn::card)?;
    let is_secret = |event: &&Event| match event.what {
        EventKind::Passed => false,
        EventKind::Recharge { .. } => event.who.hidden || event.who.secret,
        _ => event.who.hidden,
    };
    let secrets = session.perspective(true).news(session.engine.events().iter().filter(is_secret));
    if session.is_gm() && !secrets.is_empty() {
        reply.more.push(Card::default().lines(secrets).private(true));
    }
    Ok(reply)
}
