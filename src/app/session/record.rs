//! Turning what a request did into an entry in the undo log, and the cards that tell of it.

use std::collections::HashSet;

use super::Session;
use crate::{
    app::{
        Answer, Reply,
        combat::{autopilot, resuming},
        roster::characters::remember_heroes,
    },
    engine::Cast,
    lists::Lean,
    model::{Change, CombatantId, Event, EventKind, Fight, Viewer},
    store::{Reverse, StepSummary, Write},
    view::{
        Card, Perspective, Press, Tone, WaitingRoll,
        cards::{autopilot::waiting, casts::result, turn},
    },
};

/// Each is a message of its own. One more card names any beyond these.
const MOST_HIDDEN_TURNS: usize = 4;

/// What a step does with the turn that is current as it begins.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TurnIs {
    Kept,
    Ended,
    Played,
}

impl Session {
    /// Records a step whose card is its events.
    pub(crate) fn record_news(&mut self, title: impl Into<String>) -> Answer {
        let title = title.into();
        self.record(|perspective, events| Card::new(&title).lines(perspective.news(events)))
    }

    /// Records a cast, with its result card.
    pub(crate) fn record_cast(&mut self, cast: Cast) -> Answer {
        self.record_cast_with(cast, |_| Vec::new())
    }

    /// The same, with more lines for the card.
    pub(crate) fn record_cast_with(&mut self, mut cast: Cast, more: impl Fn(Perspective) -> Vec<String>) -> Answer {
        autopilot::answer(self, &mut cast);
        self.casts.push((cast.clone(), None));
        let private = self.is_private();
        let mut reply = self.record(|perspective, events| {
            let card = result::card(perspective, &cast).lines(perspective.news(events)).lines(more(perspective));
            card.button_if(private, "Show the table", Press::Show(cast.id))
        })?;
        let public = || result::card(self.perspective(false), &cast);
        if private {
            // Players can't roll saves that only the GM has been told of.
            reply.more.extend(Some(public()).filter(|public| !public.pings.is_empty()));
        } else if self.is_gm() && cast.resolution().is_some_and(|resolution| resolution.unrolled) {
            // A GM who rolls real dice needs the monsters' numbers each time.
            let lines = result::card(self.perspective(true), &cast).lines;
            reply.more.extend((lines != public().lines).then(|| Card::default().lines(lines).private(true)));
        }
        Ok(reply)
    }

    /// Logs all that has changed as one undo step. `draw` makes its card for the readers, and again for the GM.
    pub(crate) fn record(&mut self, draw: impl Fn(Perspective, &[Event]) -> Card) -> Answer {
        self.record_step(TurnIs::Kept, &draw)
    }

    pub(crate) fn record_step(&mut self, turn_is: TurnIs, draw: &dyn Fn(Perspective, &[Event]) -> Card) -> Answer {
        self.engine.conclude()?;
        autopilot::take_opportunities(self)?;
        let private = self.is_private();
        let mut card = draw(self.perspective(private), self.engine.events()).private(private);
        if card.title.is_empty() && card.lines.is_empty() {
            card = card.line(if private { "Done." } else { "Done. The GM button shows what changed." });
        }
        let before = self.baseline.clone().or(self.before.clone()).unwrap_or_default();
        let change = Change::between(self.fight(), &before);
        // When the bot has played a whole round, the same combatant's new turn has a card of its own.
        if !private && card.tone != Tone::Turn && before.scene.order.round == self.fight().scene.order.round {
            let is_a_move = |event: &Event| {
                matches!(event.what, EventKind::Moved { .. } | EventKind::Ranked { .. } | EventKind::Engaged { .. })
            };
            card = turn::follow(
                card,
                &before,
                self.perspective(false),
                self.casts.is_empty() && self.engine.events().iter().any(is_a_move),
            );
        }
        let triggered = std::mem::take(self.engine.triggered());
        let mut more = self.aftermath(&card, &triggered);
        more.splice(..0, self.sightings().filter(|_| private));
        let hidden_turns = self.hidden_turns();
        if self.is_gm() {
            more.extend(self.hidden_turn_cards(&hidden_turns));
        }

        let gm = Perspective { fight: self.fight(), viewer: Viewer::Gm };
        // A GM who has a hero may be ending the turn as a player, while another runs the monsters.
        let user = self.call.user;
        let is_a_players =
            !hidden_turns.is_empty() && (!self.is_gm() || self.fight().all().any(|c| c.player == Some(user)));
        let told = self.fight().scene.gms.iter().filter(|gm| is_a_players && **gm != user);
        let notices = told.map(|user| (*user, turn::hidden_notice(gm, &hidden_turns.concat()))).gather();
        let whole = [draw(gm, self.engine.events())].into_iter().chain(triggered.iter().map(|c| result::card(gm, c)));
        let public = if private { Vec::new() } else { card.text().gather() };
        let secret = Some(whole.flat_map(|card| card.text().gather()).gather()).filter(|s| *s != public);
        let (next, played, rolled) = (turn_is != TurnIs::Kept, turn_is == TurnIs::Played, self.engine.has_rolled());
        let summary = StepSummary { by: user, rolled, next, played, public, secret, hidden_turns };

        let mut casts = Vec::new();
        for (cast, was) in std::mem::take(&mut self.casts).into_iter().chain(triggered.into_iter().map(|c| (c, None))) {
            self.writes.push(Write::card(cast.id.0, Some(&cast))?);
            casts.push((cast.id, was));
        }
        remember_heroes(self)?;
        let id = self.engine.without_rules().next_step();
        self.writes.push(Write::Step(id, summary, Box::new(Reverse::V1 { change, casts })));
        let is_gms_own = private && self.is_gm();
        let card = card.button("Undo", Press::Undo(id)).button_if(!is_gms_own, "GM", Press::Gm(id));
        Ok(Reply { more, notices, ..card.into() })
    }

    /// Lets one request record a second step, which starts from where the first ended.
    pub(crate) fn begin_another_step(&mut self) {
        self.baseline = Some(std::sync::Arc::new(self.fight().clone()));
        self.engine.events_mut().clear();
    }

    /// Records that the turn has passed, if it has.
    pub(crate) fn record_turn_if_new(&mut self) -> Answer<Option<Reply>> {
        let has_passed = self.baseline.as_deref().is_some_and(|before| turn_of(before) != turn_of(self.fight()));
        has_passed.then(|| self.record_step(TurnIs::Ended, &turn::card)).transpose()
    }

    /// What the table learns of a private step: who has come into its sight, or left it.
    fn sightings(&self) -> Option<Card> {
        let was_seen = |id| self.before.as_ref().and_then(|before| before.find(id)).is_some_and(|c| !c.hidden);
        let events = self.engine.events().iter().filter(|event| match event.what {
            EventKind::Sighted => true,
            EventKind::LostFromSight => was_seen(event.who.id),
            _ => false,
        });
        Some(Card::default().lines(self.perspective(false).news(events))).filter(|card| !card.lines.is_empty())
    }

    fn hidden_turns(&self) -> Vec<Vec<CombatantId>> {
        let came: HashSet<CombatantId> = self
            .engine
            .events()
            .iter()
            .filter(|event| event.what == EventKind::Passed)
            .map(|event| event.who.id)
            .collect();
        let turns = self.fight().scene.order.turns.iter().filter(|_| !came.is_empty());
        let turns = turns.map(|turn| turn.members.iter().copied().filter(|id| came.contains(id)).gather());
        turns.filter(|members| !members.is_empty()).gather()
    }

    pub(crate) fn hidden_turn_cards(&self, turns: &[Vec<CombatantId>]) -> Vec<Card> {
        let gm = Perspective { fight: self.fight(), viewer: Viewer::Gm };
        let living = |ids: &Vec<CombatantId>| gm.living().filter(|c| ids.contains(&c.id)).gather();
        let mut turns = turns.iter().map(living).filter(|members| !members.is_empty() && self.in_fight());
        let mut cards: Vec<Card> = turns.by_ref().take(MOST_HIDDEN_TURNS).map(|it| turn::hidden(gm, it)).gather();
        let rest = turns.flatten().gather();
        cards.extend((!rest.is_empty()).then(|| turn::more_hidden(gm, rest)));
        cards
    }

    /// Cards for what followed from a step: lasting areas that struck, a new turn, and rolls now owed.
    pub(crate) fn aftermath(&self, card: &Card, casts: &[Cast]) -> Vec<Card> {
        let (perspective, before) =
            (self.perspective(false), self.baseline.clone().or(self.before.clone()).unwrap_or_default());
        let seen = casts.iter().filter(|cast| result::concerns(perspective, cast));
        let mut cards: Vec<Card> = seen.map(|cast| result::card(perspective, cast)).gather();
        let told = card.tone == Tone::Turn && !card.private;
        // The bot stopped as the fight was decided, and the table needs the button that has it play on.
        let is_open_again = autopilot::is_on(self) && before.outcome().is_some() && self.fight().outcome().is_none();
        let is_new = |now| Some(now) != turn_of(&before) || is_open_again;
        if is_open_again && turn_of(self.fight()) == turn_of(&before) && resuming::can_go_on(self) {
            cards.push(waiting(perspective, "The fight is open again."));
        } else if self.in_fight() && !told && turn_of(self.fight()).is_some_and(is_new) {
            cards.push(turn::card(perspective, &[]));
        }
        for debtor in perspective.living() {
            let owed_before = before.find(debtor.id).map_or(0, |then| then.owed.len());
            for owed in debtor.owed.iter().skip(owed_before) {
                let title = format!("{} has {} to roll", debtor.name, perspective.owed(owed));
                let card = Card { pings: debtor.player.into_iter().collect(), ..Card::new(title).tone(Tone::Asking) };
                cards.push(result::roll_buttons(perspective, card, WaitingRoll::Owed(debtor.id)));
            }
        }
        cards
    }
}

/// What tells one turn from the next: the round, and its first member or its place in the order.
pub(crate) fn turn_of(fight: &Fight) -> Option<(u32, CombatantId)> {
    let order = &fight.scene.order;
    Some((order.round, turn::mark(order.now()?)))
}
