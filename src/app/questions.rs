//! A command that lacks one answer is stored, and buttons ask for it.

use serde::{Deserialize, Serialize};

use super::{
    Answer, Request, Session,
    combat::{attacks::Attack, casting::CastSpell, features::feature_named, groups::join_group},
};
use crate::{
    lists::Lean,
    model::{Combatant, CombatantId, UserId},
    refuse,
    store::Write,
    view::{Card, Choice, MENU_OPTIONS, Menu, Press, QuestionId, Tone, cards::status},
};

const MOST_BUTTONS: usize = 8;

#[derive(Serialize, Deserialize)]
pub(crate) struct OpenQuestion {
    by: UserId,
    pub question: Question,
    /// The answers on offer, likeliest first.
    options: Vec<CombatantId>,
    private: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Question {
    Caster(Box<CastSpell>),
    Attacker(Box<Attack>),
    Target(Box<Attack>),
    /// Whose group these move into.
    Destination(Vec<CombatantId>),
}

pub(crate) fn ask(session: &mut Session, question: Question, options: Vec<CombatantId>) -> Answer {
    let options = session.naming(options);
    let private = session.is_private() || matches!(question, Question::Destination(_));
    let (id, draft) =
        (session.engine.without_rules().next_id(), OpenQuestion { by: session.call.user, question, options, private });
    session.writes.push(Write::card(id, Some(&draft))?);
    Ok(question_card(session, id, &draft, 0).into())
}

pub(crate) fn question_card(session: &Session, id: QuestionId, draft: &OpenQuestion, page: u8) -> Card {
    let perspective = session.perspective(draft.private);
    let options = || draft.options.iter().filter_map(|id| perspective.living().find(|c| c.id == *id));
    let named = |card: Card| {
        let label =
            |c: &Combatant| status::helplessness(c).map_or(c.name.to_string(), |why| format!("{} ({why})", c.name));
        options().take(MOST_BUTTONS).fold(card, |card, c| card.button(label(c), Press::Choose(id, c.id)))
    };
    let (card, prompt, many) = match &draft.question {
        Question::Caster(cast) => {
            let card = named(Card::new(format!("Who casts {}?", cast.spell)));
            let is_their_own = |c: &Combatant| {
                feature_named(c, &cast.spell).is_some_and(|it| !it.effect.spell)
                    || c.sheet.action(&cast.spell).is_some()
            };
            (
                card.button_if(
                    session.is_gm() && !options().any(is_their_own),
                    "Nobody",
                    Press::Choose(id, CombatantId::default()),
                ),
                "Someone else",
                false,
            )
        }
        Question::Attacker(_) => {
            let card = Card::new("Who attacks?");
            let together = options().all(|c| perspective.fight.acting(perspective.viewer).contains(&c));
            (named(if together { card.main("All of them", Press::ChooseAll(id)) } else { card }), "Several", true)
        }
        Question::Target(attack) => {
            let with = attack.with.as_deref().unwrap_or("Attack");
            (named(Card::new(format!("{with}: on whom?"))), "Someone else, or several", true)
        }
        Question::Destination(movers) => {
            (super::combat::groups::moves(perspective, id, movers, session.authority()), "Join the group of…", false)
        }
    };
    let all_shown = options().count() <= MOST_BUTTONS && matches!(draft.question, Question::Caster(_));
    let choices = options().filter(|_| !all_shown).map(|c| Choice::new(c.id.0, status::label(perspective, c))).gather();
    let menu =
        Menu { prompt: prompt.into(), press: Press::Chosen(id), choices, most: if many { MENU_OPTIONS } else { 1 } };
    let card = card.paged(menu, page, |page| Press::Draft(id, page)).button("Cancel", Press::Drop(id));
    card.tone(Tone::Asking).private(draft.private)
}

pub(crate) async fn load_question(session: &mut Session, id: QuestionId) -> Answer<OpenQuestion> {
    match session.store.card::<OpenQuestion>(session.fight().id, id).await? {
        Some(draft) if draft.by != session.call.user && !session.is_gm() => {
            refuse!("That question is for someone else. Use the command yourself.")
        }
        Some(draft) if id > session.fight().scene.epoch => Ok(draft),
        _ => refuse!("That has been answered already, so nothing changed. Use the command again."),
    }
}

/// A question is answered once.
pub(crate) async fn take_draft(session: &mut Session, id: QuestionId) -> Answer<OpenQuestion> {
    session.writes.push(Write::Card(id, None));
    load_question(session, id).await
}

/// Plays the command with its answer: `chosen`, or else everyone on offer.
pub(crate) async fn answer_question(session: &mut Session, id: QuestionId, chosen: Option<Vec<CombatantId>>) -> Answer {
    let draft = take_draft(session, id).await?;
    let mut chosen = chosen.unwrap_or_else(|| draft.options.clone());
    chosen.retain(|id| draft.options.contains(id));
    let names = session.names_as_text(&chosen)?;
    let reply = match draft.question {
        Question::Caster(cast) => cast.by(chosen.first().copied(), session).await?,
        Question::Attacker(attack) => Attack { attacker: Some(names), ..*attack }.handle(session).await?,
        Question::Target(attack) => Attack { targets: names, ..*attack }.handle(session).await?,
        Question::Destination(movers) => join_group(session, movers, &names)?,
    };
    Ok(reply.replacing())
}
