//! `/auto`, Play turn, and all that `monsters:auto` does without being asked.

use itertools::Itertools;

use super::amending::{changed_casts, latest_casts};
use crate::{
    app::{
        Answer, Reply, Request, Session,
        session::record::{TurnIs, turn_of},
    },
    autopilot::{Autopilot, Charge, Estimates, Step, Stop},
    engine::{AttackMove, Cast, Destination, Move, is_legal},
    lists::Lean,
    model::{Combatant, CombatantId, Monsters, Refusal, Viewer},
    refuse,
    view::{
        Tone,
        cards::{autopilot, casts::result, turn},
    },
};

pub struct PlayTurn {
    pub who: Option<String>,
    /// With a turn, it is refused unless that is still the current one.
    pub turn: Option<(u32, CombatantId)>,
}

impl Request for PlayTurn {
    fn is_slow(&self) -> bool {
        true
    }

    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        let earlier = latest_casts(session).await?;
        let now = turn_of(session.fight()).ok_or(Refusal::NoInitiative)?;
        if self.turn.is_some_and(|then| then != now) {
            refuse!("That turn is over, so nothing changed. /auto plays the current one.");
        }
        let acting = session.fight().acting(Viewer::Table).iter().map(|c| c.id).collect_vec();
        let named = match &self.who {
            Some(who) => session.list(who)?,
            None if self.turn.is_some() => session
                .fight()
                .acting(Viewer::Table)
                .iter()
                .filter(|c| c.runs_itself() || c.conjured)
                .map(|c| c.id)
                .gather(),
            None => {
                // A player who shares a turn means their own part of it.
                let own = session.fight().acting(Viewer::Table).into_iter().filter(|c| session.may_play(c));
                Some(own.map(|c| c.id).gather()).filter(|own| !own.is_empty()).unwrap_or_else(|| acting.clone())
            }
        };
        if let Some(early) = named.iter().find(|id| !acting.contains(id)).and_then(|id| session.fight().find(*id)) {
            refuse!(
                "It is not {}'s turn, or they are hidden. /auto plays only those whose turn the table sees.",
                early.name
            );
        }
        let is_anyones = |c: &Combatant| is_on(session) && c.runs_itself();
        session.need_own(
            &named.iter().copied().filter(|id| !session.fight().find(*id).is_some_and(is_anyones)).gather(),
        )?;
        if session.fight().outcome().is_some() {
            refuse!(
                "All of one side are down, hidden, charmed or out of the fight, so there is nothing to play. /next passes the turn."
            );
        }
        let mut savers = session.fight().scene.waiting_saves.iter().filter_map(|it| session.fight().find(it.target));
        if let Some(saver) = savers.find(|c| named.contains(&c.id) && !c.runs_itself()) {
            refuse!("{0} owes a save, which comes before the turn. Press Roll for {0} first.", saver.name);
        }
        let (steps, (stop, finished)) = fly(session, named, |pilot| {
            pilot.earlier.clone_from(&earlier);
            Ok((pilot.play_on(), std::mem::take(&mut pilot.earlier)))
        })?;
        session.casts.extend(changed_casts(finished, earlier).into_iter().map(|(now, then)| (now, Some(then))));
        if steps.is_empty() {
            refuse!("There is nothing for the bot to play in this turn. /next ends it.");
        }
        record(session, TurnIs::Played, steps, stop)
    }
}

pub(crate) fn is_on(session: &Session) -> bool {
    session.fight().scene.settings.monsters == Monsters::Auto && session.in_fight()
}

/// Plays on until a person must act, from the present turn or from its end.
pub(crate) fn play_on(session: &mut Session, turn_is: TurnIs) -> Answer<Option<Reply>> {
    let (steps, stop) = fly(session, Vec::new(), |pilot| {
        if turn_is == TurnIs::Ended {
            pilot.end_turn()?;
        }
        Ok(pilot.play_on())
    })?;
    let was_open = session.before.as_deref().is_some_and(|before| before.outcome().is_none());
    if !(was_open && matches!(stop, Stop::Decided(_)))
        && steps.iter().all(|step| step.choice.is_none())
        && steps.len() <= 1 + steps.iter().filter(|it| it.cast.is_some()).count()
    {
        session.engine.triggered().extend(steps.into_iter().filter_map(|step| step.cast));
        return Ok(None);
    }
    record(session, turn_is, steps, stop).map(Some)
}

/// Lets the monsters react to what a person did.
pub(crate) fn answer(session: &mut Session, cast: &mut Cast) {
    if is_on(session) {
        Autopilot::new(&mut session.engine, &mut Estimates::default(), Charge::Only(Vec::new())).answer(cast);
    }
}

/// Lets them counter a spell with which a person answered a cast.
pub(crate) fn counter_answers(session: &mut Session, cast: &mut Cast) {
    if is_on(session) {
        Autopilot::new(&mut session.engine, &mut Estimates::default(), Charge::Only(Vec::new())).counter_answers(cast);
    }
}

/// Lets them strike at whoever has left their reach, each on a card of its own.
pub(crate) fn take_opportunities(session: &mut Session) -> Answer<()> {
    if is_on(session) && !session.fight().scene.provoked.is_empty() {
        let (steps, ()) = fly(session, Vec::new(), |pilot| {
            pilot.take_opportunities();
            Ok(())
        })?;
        session.engine.triggered().extend(steps.into_iter().filter_map(|step| step.cast));
    }
    Ok(())
}

/// Without a map a blow takes its attacker to the target's group. If the monsters would strike as it leaves, it goes
/// there now, so that they strike first. Returns whether they have stopped it.
pub(crate) fn strike_first(session: &mut Session, attack: &AttackMove) -> Answer<bool> {
    let (fight, targeting, by) = (session.fight(), session.engine.targeting(), session.authority());
    let [id] = attack.attackers[..] else { return Ok(false) };
    let attacker = fight.get(id)?;
    if !is_on(session) || fight.has_map() || !attacker.is_able() || !fight.threats(attacker).any(Combatant::runs_itself)
    {
        return Ok(false);
    }
    let singles = attack.singles(targeting, by)?;
    let Some(first) = singles.first() else { return Ok(false) };
    let travel = Move::Travel { who: fight.with_captives(attacker).to_vec(), to: Destination::With(first.target) };
    let stays = !targeting.must_close_in(attacker, fight.get(first.target)?, &first.weapon)
        || targeting.is_opportunity(id, first.target);
    if stays || !targeting.can_attack(attack, by) || !is_legal(fight, travel.clone(), by) {
        return Ok(false);
    }
    session.play(travel)?;
    take_opportunities(session)?;
    Ok(!session.fight().get(id)?.is_able())
}

fn fly<T>(
    session: &mut Session,
    named: Vec<CombatantId>,
    act: impl FnOnce(&mut Autopilot) -> Result<T, Refusal>,
) -> Answer<(Vec<Step>, T)> {
    let mut estimates = Estimates::default();
    let mut pilot = Autopilot::new(&mut session.engine, &mut estimates, Charge::Only(named));
    let done = act(&mut pilot)?;
    pilot.refusals.iter().for_each(|refusal| tracing::warn!("The autopilot chose a move that was refused: {refusal}"));
    Ok((pilot.steps, done))
}

fn record(session: &mut Session, turn_is: TurnIs, steps: Vec<Step>, stop: Stop) -> Answer {
    let casts = || steps.iter().filter_map(|step| step.cast.as_ref());
    session.casts.extend(casts().map(|cast| (cast.clone(), None)));
    session.named.clear();
    let mut reply =
        session.record_step(turn_is, &|perspective, events| autopilot::card(perspective, &steps, events, stop))?;
    let perspective = session.perspective(false);
    let asking = casts().map(|cast| result::card(perspective, cast)).filter(|card| !card.pings.is_empty());
    reply.more.splice(..0, asking);
    if !matches!(stop, Stop::Turn | Stop::Fallen) {
        reply.more.retain(|card| card.tone != Tone::Turn || card.private);
    } else if reply.more.iter().all(|card| card.tone != Tone::Turn || card.private) {
        reply.more.push(turn::card(perspective, &[]));
    }
    Ok(reply)
}
