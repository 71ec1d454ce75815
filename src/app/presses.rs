//! Buttons, menus and forms, each sent to what it means.

use super::{
    Answer, Reply, Request, Session,
    combat::{
        action_buttons::{activate, list_spells, shake_off, use_marked, use_multiattack, use_numbered},
        autopilot,
        casting::aiming::{AimChange, adjust_aim, aim_for_gm, cancel_aim, choose_aim},
        groups::{SetLayout, ask_destination, make_move},
        reactions::{amend_panel, react, roll_due, show_table},
        resuming,
        turns::Next,
    },
    fight::{
        history::{details, redo, undo_from},
        setup::Status,
    },
    library::importing,
    maps::{
        pictures::{ShowPicture, see_aim},
        placing::{choose_place, see_place},
    },
    questions::{answer_question, load_question, question_card, take_draft},
    roster::{adding::guesses::Guess, heroes::Join, portraits, ready_made},
};
use crate::{
    app::{
        combat::{
            action_buttons::{escape, list_legendary, redirect, strike, take_form, take_opportunity},
            entering::enter,
            reactions::{answer, counter},
        },
        roster::editing::correct_trait,
    },
    engine::{Counterer, Destination},
    lists::ListMap,
    model::{CastId, CombatantId, Refusal, effect::FeatureUse},
    refuse,
    view::{Card, Control, Press, cards::help},
};

pub struct Pressed {
    /// The custom id.
    pub control: String,
    pub input: Input,
}

pub enum Input {
    Button,
    Picked(Vec<u32>),
    Filled(ListMap<String, String>),
}

impl Input {
    /// A form's field, unless it was left blank.
    pub(crate) fn field(&self, id: &str) -> Option<&str> {
        let Input::Filled(fields) = self else { return None };
        Some(fields.get(id)?.trim()).filter(|text| !text.is_empty())
    }

    pub(crate) fn picked(&self) -> &[u32] {
        if let Input::Picked(values) = self { values } else { &[] }
    }
}

impl Request for Pressed {
    async fn handle(self, session: &mut Session) -> Answer {
        let Some(Control(fight, press)) = Control::decode(&self.control) else {
            refuse!("This bot doesn't know that button. Use the command again.")
        };
        let input = &self.input;
        if let Press::Paste(mine) = press {
            return importing::paste(session, input.field("text").map(str::to_owned), mine).await;
        }
        if press == Press::Help {
            let topic = input.picked().first().map_or(0, |topic| *topic as usize);
            return Ok(Reply::from(help::card(session.engine.game(), topic)).replacing());
        }
        if fight != session.fight().id {
            refuse!("That card belongs to an earlier fight. Use the command again.");
        }
        let is_later = |cast: CastId| session.fight().scene.ended_at.is_some_and(|ended_at| cast.0 > ended_at);
        if press.cast().is_some_and(is_later) || matches!(press, Press::Trait(..)) {
            session.open_between_fights(None).await?;
        }
        if !press.outlasts_fight() {
            session.need_fight()?;
        }
        let (first, ids) = (input.picked().first().copied(), input.picked().iter().copied().map(CombatantId).collect());
        match press {
            Press::Join => Join::from_form(input)?.handle(session).await,
            Press::Layout => {
                SetLayout(Some(input.field("layout").unwrap_or_default().to_owned())).handle(session).await
            }
            Press::Status(page) => Status { private: session.call.on_private == Some(true), page }
                .handle(session)
                .await
                .map(Reply::replacing),
            Press::GmStatus => {
                session.need_gm("see that")?;
                Status { private: true, page: 0 }.handle(session).await
            }
            Press::Picture => ShowPicture { private: true, map: None }.handle(session).await,
            Press::Paste(_) | Press::Help => Err(Refusal::Gone.into()),
            Press::OpenDoor(at) => super::maps::doors::open(session, at),
            Press::ReadyParty => ready_made::add_party(session),
            Press::ReadyFoes => ready_made::add_foes(session).await,
            Press::Adopt(hero) => ready_made::adopt(session, hero).await,
            Press::Begin => super::combat::turns::begin(session),
            Press::RemovePortrait(who) => portraits::remove(session, who),
            Press::Swap(guess, choice) => Guess::swap(session, guess, choice).await,
            Press::Move => ask_destination(session, ids),

            Press::Aim(cast, offer) => choose_aim(session, cast, offer, false).await,
            Press::Allow(cast, offer) => choose_aim(session, cast, offer, true).await,
            Press::Place(cast, offer) => choose_place(session, cast, offer).await,
            Press::See(cast, offer) if session.fight().has_map() => see_place(session, cast, offer).await,
            Press::See(cast, offer) => see_aim(session, cast, offer).await,
            Press::Pick(cast, page) => adjust_aim(session, cast, AimChange::Targets { page, picked: ids }).await,
            Press::Page(cast, page) => adjust_aim(session, cast, AimChange::Page(page)).await,
            Press::Slot(cast) => adjust_aim(session, cast, AimChange::Slot(first.map(|slot| slot.min(9) as u8))).await,
            Press::Protect(cast) => adjust_aim(session, cast, AimChange::Protect(ids)).await,
            Press::Cancel(cast) => cancel_aim(session, cast).await,
            Press::GmAim(cast) => aim_for_gm(session, cast).await,
            Press::Show(cast) => show_table(session, cast).await,

            Press::Amend(cast, page) => amend_panel(session, cast, None, page).await,
            Press::PickResult(cast) => amend_panel(session, cast, first.map(|at| at as usize), 0).await,
            Press::React(cast, at, reaction) => react(session, cast, at, reaction, input).await,
            Press::Counter(cast) => counter(session, cast, cast, None).await,
            Press::Counterspell(cast, who) => counter(session, cast, cast, Some(Counterer::from(who))).await,
            Press::CounterAnswer(cast, spell, who) => counter(session, cast, spell, who.map(Counterer::from)).await,
            Press::Answer(cast, at, by, id, slot) => {
                let with = FeatureUse { id, slot: Some(slot).filter(|slot| *slot > 0), points: None };
                let cast = session.cast(cast).await?;
                answer(session, cast, at, by, with).await
            }
            Press::Redirect(cast, to) => redirect(session, cast, to.or(first.map(CombatantId))).await,
            Press::Enter(cast, first, entry) => enter(session, cast, first, entry, input).await,
            Press::Roll(due, how) => {
                let reply = roll_due(session, due, how, input).await?;
                resuming::after_rolls(session, reply)
            }

            Press::Next(round, mark) => Next(Some((round, mark))).handle(session).await,
            Press::Play(round, mark) => {
                autopilot::PlayTurn { who: None, turn: Some((round, mark)) }.handle(session).await
            }
            Press::AmendOne => amend_panel(session, CastId(first.unwrap_or_default()), None, 0).await,
            Press::Act(leader, mark) => use_marked(session, leader, mark).await,
            Press::Use(leader, at) => use_numbered(session, leader, at).await,
            Press::Multiattack(leader) => use_multiattack(session, leader),
            Press::AttackOn(attacker, mark, target) => strike(session, attacker, mark, target).await,
            Press::TakeForm(who, mark) => take_form(session, who, mark, first.unwrap_or_default()).await,
            Press::Escape(who) => escape(session, who),
            Press::Opportunity(attacker, leaver) => take_opportunity(session, attacker, leaver).await,
            Press::Legendary(creature) => list_legendary(session, creature),
            Press::Trait(who, feature) => correct_trait(session, who, feature).await,
            Press::More(leader) => use_marked(session, leader, first.unwrap_or_default()).await,
            Press::Spells(leader) if let Some(mark) = first => use_marked(session, leader, mark).await,
            Press::Spells(leader) => list_spells(session, leader),
            Press::Dodge(leader) => activate(session, leader, "dodge".parse()?),
            Press::Activate(leader, feature) => activate(session, leader, feature),
            Press::Stand(leader) => shake_off(session, leader, None),
            Press::ShakeOff(leader, mark) => shake_off(session, leader, Some(mark)),

            Press::Choose(draft, id) => answer_question(session, draft, Some(vec![id])).await,
            Press::Chosen(draft) => answer_question(session, draft, Some(ids)).await,
            Press::ChooseAll(draft) => answer_question(session, draft, None).await,
            Press::Draft(id, page) => {
                let draft = load_question(session, id).await?;
                Ok(Reply::from(question_card(session, id, &draft, page)).replacing())
            }
            Press::Drop(draft) => {
                take_draft(session, draft).await?;
                Ok(Reply::from(Card::default().line("Cancelled.").private(session.call.on_private == Some(true)))
                    .replacing())
            }
            Press::Alone(draft) => make_move(session, draft, Destination::Alone).await,
            Press::Together(draft) => make_move(session, draft, Destination::Together).await,
            Press::ToRank(draft, rank) => make_move(session, draft, Destination::Rank(rank, None)).await,

            Press::Undo(action) => undo_from(session, action, None).await,
            Press::UndoAll(first, last) => undo_from(session, first, Some(last)).await,
            Press::Redo(action) => redo(session, Some(action)).await,
            Press::Gm(action) => details(session, action).await,
        }
    }
}
