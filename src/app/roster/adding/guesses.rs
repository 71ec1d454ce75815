//! A name that brought only blanks gets buttons, each of which swaps the blanks for a creature with a name like it.

use serde::{Deserialize, Serialize};

use super::{Add, Batch, Bestiary};
use crate::{
    app::{Answer, Session, roster::editing::tell_renames},
    engine::RosterMove,
    lists::Lean,
    model::{CombatantId, is_default},
    refuse,
    store::Write,
    view::{Card, Press, QuestionId, Tone},
};

/// With four buttons each, they leave room on a card for Undo.
const MOST_ASKED_ABOUT: usize = 5;

/// Stored for the buttons of one batch of blanks.
#[derive(Serialize, Deserialize)]
pub struct Guess {
    blanks: Vec<CombatantId>,
    names: Vec<String>,
    keeps_name: bool,
    rolled: bool,
}

#[derive(Default)]
pub struct Offers {
    pub open: Questions,
    /// The server's own creatures, which a public card must not name.
    secret: Questions,
}

/// Each name that was typed, with a label and a press for each name like it.
#[derive(Default)]
pub struct Questions(Vec<(String, Vec<(String, Press)>)>);

impl Guess {
    pub fn offer<'a>(
        session: &mut Session,
        bestiary: &Bestiary,
        blanks: impl Iterator<Item = (&'a str, &'a [CombatantId])>,
        add: &Add,
    ) -> Answer<Offers> {
        let mut offers = Offers::default();
        for (typed, blanks) in blanks.take(MOST_ASKED_ABOUT) {
            let (open, secret) = (bestiary.near_built_in(typed), bestiary.near_shared(typed));
            let names = [&open[..], &secret[..]].concat();
            if names.is_empty() {
                continue;
            }
            let id: QuestionId = session.engine.without_rules().next_id();
            let mut buttons = names.iter().cloned().zip((0..).map(|at| Press::Swap(id, at)));
            offers.open.push(typed, buttons.by_ref().take(open.len()).gather());
            offers.secret.push(typed, buttons.collect());
            let guess =
                Guess { blanks: blanks.to_vec(), names, keeps_name: add.role.called.is_some(), rolled: add.rolled };
            session.writes.push(Write::card(id, Some(&guess))?);
        }
        Ok(offers)
    }

    /// The blanks keep their turn, their places and whatever has happened to them. The row stays, for after an undo.
    pub async fn swap(session: &mut Session, id: QuestionId, choice: u8) -> Answer {
        let stored: Option<Guess> = session.store.card(session.fight().id, id).await?;
        let stored = stored.filter(|_| id > session.fight().scene.epoch);
        let Some((name, guess)) = stored.and_then(|it| Some((it.names.get(usize::from(choice))?.clone(), it))) else {
            refuse!("That card is too old to use. /remove the blank, and /add the monster.")
        };
        let present = guess.blanks.iter().filter_map(|id| session.fight().find(*id));
        let ids = present.filter(|c| is_default(&*c.sheet)).map(|c| c.id).gather();
        if ids.is_empty() {
            refuse!("That blank has stats by now, or has left the fight, so nothing changed. /add brings another.");
        }
        session.need_own(&ids)?;
        let Some(found) = Bestiary::open(session, None).await?.find(session, &name).await? else {
            refuse!("{name} is no longer in the library, so nothing changed. /edit gives the blank its stats.")
        };

        let was = session.naming(ids.clone());
        let was = session.perspective(session.is_private()).names_of(&was);
        let name = (!guess.keeps_name).then(|| found.name.parse()).transpose()?;
        let (sheet, rolls_hp) = (found.record.sheet, guess.rolled);
        session.change_roster(RosterMove::Identify { who: ids.clone(), sheet, name, rolls_hp })?;
        let (aside, batch) = (tell_renames(session), Batch { ids, is_rolled: rolls_hp, ..Batch::default() });
        let mut reply = session.record(|perspective, events| {
            let title = if guess.keeps_name { format!("Stats for {was}") } else { format!("In place of {was}") };
            Card::new(title).line(batch.line(perspective)).lines(perspective.news(events))
        })?;
        reply.more.extend(aside);
        Ok(reply)
    }
}

impl Offers {
    pub fn secret_card(&self) -> Option<Card> {
        let card = Card::new("In the library").tone(Tone::Asking).private(true);
        (!self.secret.0.is_empty()).then(|| self.secret.add_to(card))
    }
}

impl Questions {
    pub fn add_to(&self, mut card: Card) -> Card {
        for (typed, buttons) in &self.0 {
            let names = buttons.iter().map(|(name, _)| name).joined(" or ");
            card = card.line(format!("For “{typed}”, did you mean {names}? Its button swaps it in."));
            for (name, press) in buttons {
                card = card.main(if self.0.len() > 1 { format!("{name} for {typed}") } else { name.clone() }, *press);
            }
        }
        card
    }

    fn push(&mut self, typed: &str, buttons: Vec<(String, Press)>) {
        if !buttons.is_empty() {
            self.0.push((typed.to_owned(), buttons));
        }
    }
}
