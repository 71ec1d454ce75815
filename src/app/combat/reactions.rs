//! Changing a result after it is shown: reactions, rulings, and the saves that players roll themselves.

use itertools::Itertools;

use super::{
    amending::{casts_since, changed_casts, play_amendment, play_reaction, record_amended},
    resuming,
};
use crate::{
    app::{Answer, Reply, Session, presses::Input},
    dice::Expr,
    engine::{
        Adjustments, Advantage, Amendment, Cast, Counterable, Counterer, Move, Ruling, TargetResult, legal_amendments,
    },
    lists::Lean,
    model::{CastId, Combatant, CombatantId, Refusal, bounded, effect::FeatureUse},
    refuse,
    view::{
        Button, Card, Press, Reaction, RollMode, WaitingRoll,
        cards::casts::{amend, result},
    },
};

/// The private panel behind Amend…: the reactions to one result, or a menu of results.
pub(crate) async fn amend_panel(session: &mut Session, id: CastId, chosen: Option<usize>, page: u8) -> Answer {
    let cast = session.cast(id).await?;
    let resolution = cast.amendable()?;
    let allowed = |at: usize| {
        let own = legal_amendments(session.fight(), &cast, at)
            .filter(|amendment| may_amend(session, &resolution.results[at], amendment));
        own.flat_map(|amendment| amend::buttons(session.fight(), &cast, at, &amendment)).gather()
    };
    let perspective = session.perspective(true);
    let seen =
        resolution.results.iter().positions(|result| result.outcome.is_some() && perspective.sees(&result.target));
    let options = seen.map(|at| (at, allowed(at))).filter(|(_, reactions)| !reactions.is_empty()).gather();
    let counters = result::counters(perspective, &cast, |it| session.may_play(it)).into_iter().take(3);
    let by_word = result::seen_spells(perspective, &cast).filter_map(|spell| match spell.id == id {
        true => may_counter(session, &cast, pays_by_hand).then(|| Button::quiet("Countered", Press::Counter(id))),
        false => session
            .is_gm()
            .then(|| Button::quiet(format!("{} countered", spell.name), Press::CounterAnswer(id, spell.id, None))),
    });
    let counter = counters.chain(by_word.take(3)).gather();
    if options.is_empty() && counter.is_empty() {
        refuse!(
            "There is nothing here for you to amend. A target's player can react, and the GM can rule on any roll."
        );
    }
    let reply = Reply::from(amend::panel(perspective, &cast, &options, chosen, counter, page));
    Ok(if chosen.is_some() || page > 0 { reply.replacing() } else { reply })
}

pub(crate) async fn react(session: &mut Session, id: CastId, at: usize, reaction: Reaction, input: &Input) -> Answer {
    let cast = session.cast(id).await?;
    let result = cast.resolution().and_then(|resolution| resolution.results.get(at)).ok_or(Refusal::Gone)?;
    if !may_amend(session, result, &amendment(reaction, 0.into(), 0)) {
        refuse!("That reaction is not yours to take. Ask the GM.");
    }
    let mut note = amend::label(reaction).trim_end_matches('…').to_owned();
    let amendment = match (amend::form(id, at, reaction), input.field("dice")) {
        (Some(form), None) => return Ok(form.into()),
        (_, Some(dice)) if reaction == Reaction::Extra => amendment(reaction, Expr::parse_damage(dice)?, 0),
        (_, Some(dice)) => {
            let (bonus, shown) = roll_bonus(session, dice)?;
            note = format!("{note}: {shown}");
            amendment(reaction, 0.into(), bonus)
        }
        (None, None) => amendment(reaction, 0.into(), 0),
    };
    play_reaction(session, cast, at, amendment, &note).await
}

/// Uses an offered feature on a result.
pub(crate) async fn answer(session: &mut Session, cast: Cast, at: usize, by: CombatantId, with: FeatureUse) -> Answer {
    session.need_own(&[by])?;
    session.named.push(by);
    let note = session.fight().get(by)?.feature(with.id).map(|it| it.title().to_owned()).unwrap_or_default();
    let awaited = resuming::awaited(session.fight(), &cast);
    let reply = play_reaction(session, cast, at, Amendment::React { by: Some(by), with }, &note).await?;
    resuming::after_opportunity(session, reply, awaited).await
}

/// Without `by`, it is the table's word, and costs nobody anything.
pub(crate) async fn counter(session: &mut Session, id: CastId, spell: CastId, by: Option<Counterer>) -> Answer {
    let was = session.cast(id).await?;
    match by {
        Some(by) => session.need_own(&[by.who])?,
        None if spell != id => session.need_gm("mark that spell as countered")?,
        // Cards of the first release offered this to every target's player.
        None if may_counter(session, &was, |_| true) => {}
        None => {
            refuse!(
                "Only a target's player or the GM can mark a spell as countered. To cast Counterspell at it, use /cast counterspell."
            )
        }
    }
    let Counterable { name, caster, .. } = was.counterable(spell)?;
    let name = name.to_owned();
    let since = casts_since(session, &was).await?;
    let played = session.play(Move::Counter { cast: Box::new(was.clone()), spell, by, later: since.clone() })?;
    let cast = *played.cast.ok_or(Refusal::Gone)?;
    session.named.extend(caster.filter(|_| session.is_gm()).into_iter().chain(by.map(|by| by.who)));
    let stands = cast.counterable(spell).is_ok();
    let changed = changed_casts(played.later, since);
    if spell != id && !stands {
        return record_amended(session, was, cast, &[], &format!("no {name}"), &changed);
    }
    session.casts.push((cast.clone(), Some(was)));
    session.casts.extend(changed.into_iter().map(|(now, then)| (now, Some(then))));
    let private = session.is_private();
    session.record(|perspective, events| match stands {
        true => Card::new(format!("{name} is not countered")).lines(perspective.news(events)),
        false => result::card(perspective, &cast).lines(perspective.news(events)).button_if(
            private,
            "Show the table",
            Press::Show(cast.id),
        ),
    })
}

/// A roll that was left to a player.
pub(crate) async fn roll_due(session: &mut Session, due: WaitingRoll, how: RollMode, input: &Input) -> Answer {
    let (id, only) = match due {
        WaitingRoll::Owed(debtor) => return roll_owed(session, debtor, how, input),
        WaitingRoll::Saves(id) | WaitingRoll::AllSaves(id) => (id, None),
        WaitingRoll::SaveOf(id, target) => (id, Some(target)),
    };
    let cast = session.cast(id).await?;
    let present =
        |result: &TargetResult| session.fight().find(result.target.id).filter(|target| session.may_play(target));
    let wanted = |result: &TargetResult| only.is_none_or(|only| only == result.target.id) && present(result).is_some();
    let (waiting, results): (Vec<_>, Vec<_>) = cast.waiting_results().filter(|(_, result)| wanted(result)).unzip();
    if waiting.is_empty() {
        refuse!("You have no save waiting on that card, so nothing changed.");
    }
    let whom = results.iter().map(|result| &result.target).unique_by(|who| who.id).gather();
    // A typed total is for one creature, and a GM may mean only the absent players, so ask which.
    let is_choice = how == RollMode::Form || whom.iter().any(|who| who.player != Some(session.call.user));
    if whom.len() > 1 && is_choice && matches!(due, WaitingRoll::Saves(_)) {
        return Ok(amend::whose_save(id, &whom, how).into());
    }
    let Some((Adjustments { advantage, save: bonus, total, .. }, note)) = how_rolled(session, how, input)? else {
        return Ok(amend::roll_form(due).into());
    };
    play_amendment(session, cast, &waiting, Amendment::Roll { advantage, bonus, total }, &note)
}

fn roll_owed(session: &mut Session, debtor: CombatantId, how: RollMode, input: &Input) -> Answer {
    session.need_own(&[debtor])?;
    let Some((adjustments, note)) = how_rolled(session, how, input)? else {
        return Ok(amend::roll_form(WaitingRoll::Owed(debtor)).into());
    };
    session.named.push(debtor);
    session.play(Move::RollPending { who: debtor, adjustments: Box::new(adjustments) })?;
    session.record_news(note)
}

/// Puts a private result before the table, without what is hidden.
pub(crate) async fn show_table(session: &mut Session, id: CastId) -> Answer {
    let cast = session.cast(id).await?;
    if cast.by != session.call.user {
        session.need_gm("show that")?;
    }
    Ok(Card { pings: Vec::new(), ..result::card(session.perspective(false), &cast) }.into())
}

/// None until the form that `how` asks for has been filled.
fn how_rolled(session: &mut Session, how: RollMode, input: &Input) -> Result<Option<(Adjustments, String)>, Refusal> {
    let (mut adjustments, mut note) = (Adjustments::default(), String::new());
    match how {
        RollMode::Plain => {}
        RollMode::Advantage => adjustments.advantage = Advantage::ADVANTAGE,
        RollMode::Disadvantage => adjustments.advantage = Advantage::DISADVANTAGE,
        RollMode::Form if !matches!(input, Input::Filled(_)) => return Ok(None),
        RollMode::Form => {
            if let Some(total) = input.field("result") {
                let Ok(total) = total.parse::<i8>() else {
                    refuse!("“{total}” is not a result. Type one such as 17.")
                };
                adjustments.total = Some(total.into());
            }
            if let Some(dice) = input.field("bonus") {
                (adjustments.save, note) =
                    roll_bonus(session, dice).map(|(bonus, shown)| (bonus, format!("Bonus: {shown}")))?;
            }
        }
    }
    Ok(Some((adjustments, note)))
}

fn roll_bonus(session: &mut Session, dice: &str) -> Result<(i32, String), Refusal> {
    let roll = dice.parse::<Expr>()?.roll(session.engine.dice())?;
    bounded("A bonus", Some(roll.total()), -99, 99)?;
    Ok((roll.total() as i32, roll.to_string()))
}

fn may_amend(session: &Session, result: &TargetResult, amendment: &Amendment) -> bool {
    let own = |id: CombatantId| session.fight().find(id).is_some_and(|c| session.may_play(c));
    let (defends, attacks) = (own(result.target.id), result.actor.as_ref().is_some_and(|actor| own(actor.id)));
    match amendment {
        Amendment::React { by: Some(by), .. } => own(*by),
        Amendment::React { by: None, .. } | Amendment::Halve | Amendment::AddToSave(_) | Amendment::Roll { .. } => {
            defends
        }
        Amendment::AddToAttack(_) => defends || attacks,
        Amendment::Extra(_) => attacks || session.is_gm(),
        Amendment::Rule(_) => session.is_gm(),
        Amendment::StillHolds(answer) => own(answer.by),
    }
}

/// Whether the user is the GM, or plays a target that `is_fit`.
fn may_counter(session: &Session, cast: &Cast, is_fit: fn(&Combatant) -> bool) -> bool {
    let results = cast.resolution().into_iter().flat_map(|resolution| &resolution.results);
    let mut targets = results.filter_map(|result| session.fight().find(result.target.id));
    session.is_gm() || targets.any(|target| session.may_play(target) && is_fit(target))
}

/// One whose slots the bot doesn't count can't cast a counterspell through it, and so marks the spell as countered.
fn pays_by_hand(caster: &Combatant) -> bool {
    caster.slots().is_none() && !caster.sheet.has_class()
}

fn amendment(reaction: Reaction, extra: Expr, bonus: i32) -> Amendment {
    match reaction {
        Reaction::Feature(feature) => Amendment::React { by: None, with: feature.into() },
        Reaction::Halve => Amendment::Halve,
        Reaction::AddToSave => Amendment::AddToSave(bonus),
        Reaction::AddToAttack => Amendment::AddToAttack(bonus),
        Reaction::Extra => Amendment::Extra(extra),
        Reaction::Pass => Amendment::Rule(Ruling::Pass),
        Reaction::Fail => Amendment::Rule(Ruling::Fail),
    }
}
