//! The buttons and menus of a turn's card.

use itertools::Itertools;

use super::{
    attacks::{ask_target, play_attack, weapon_choice},
    casting::{CastOptions, CastSpell, aiming::take_aim},
};
use crate::{
    app::{Answer, Reply, Session},
    engine::{Aiming, AttackMove, Move, is_legal, legal_actions, legal_redirections},
    games::Tag,
    lists::Lean,
    model::{Action, CastId, Combatant, CombatantId, FeatureId, Fight, Life, MULTIATTACK, Refusal, Viewer, name_mark},
    refuse,
    view::{
        Card,
        cards::{actions, status},
    },
};

/// Those who act when a button of `leader`'s is pressed: all in its turn who can, and are the user's to play.
fn band_of(session: &mut Session, leader: CombatantId) -> Result<Vec<CombatantId>, Refusal> {
    let fight = session.fight();
    let members = fight.scene.order.turn_of(leader).map(|turn| fight.members(turn, Viewer::Gm));
    let hidden = fight.get(leader)?.hidden;
    if hidden {
        session.need_own(&[leader])?;
    }
    let acts = |c: &&Combatant| c.hidden == hidden && c.can_take_turn() && session.may_play(c);
    let able = members.into_iter().flatten().filter(acts).map(|c| c.id).gather();
    if able.is_empty() {
        session.need_own(&[leader])?;
        fight.check_living([&leader])?;
    }
    Ok(session.naming(if able.is_empty() { vec![leader] } else { able }))
}

/// An action's button or a spell in the menu, by the mark of its name.
pub(crate) async fn use_marked(session: &mut Session, leader: CombatantId, mark: u32) -> Answer {
    let (band, name) = marked(session, leader, mark)?;
    let fight = session.fight();
    let members = || band.iter().filter_map(|id| fight.find(*id));
    let move_of = |c: &Combatant| {
        let mut moves = legal_actions(fight, c, session.authority()).into_iter();
        Some((c.id, moves.find(|chosen| actions::name_of(c, chosen) == Some(&name))?))
    };
    let (able, moves): (Vec<CombatantId>, Vec<Move>) = members().filter_map(move_of).unzip();
    match moves.first() {
        Some(Move::Activate { feature, .. }) => return activate(session, leader, feature.id),
        Some(Move::Attack(_)) => {
            return match sole_opponent(fight, &band, &name) {
                Some(target) => strike(session, band[0], mark, target).await,
                None => ask_target(session, &band, &name),
            };
        }
        Some(Move::Use(aiming))
            if !aiming.intent.action.is_aimed()
                && let Some(shapes) = &aiming.intent.action.form =>
        {
            let owner = fight.get(able[0])?;
            let forms = session.engine.targeting().forms(shapes, owner.sheet.level.unwrap_or(1), owner.true_sheet());
            if owner.sheet.has_class() && forms.len() > 1 {
                return Ok(actions::forms(owner, &name, &forms).into());
            }
        }
        None if members().any(|c| c.sheet.action(&name).is_some_and(|it| it.is_weapon())) => {
            return ask_target(session, &band, &name);
        }
        _ => {}
    }
    if let [chosen @ Move::Use(aiming)] = &moves[..]
        && !is_an_answer(session, &aiming.intent.action)
    {
        let named = Vec::from_iter(sole_victim(fight, chosen).map(|victim| victim.id));
        session.need_own(&able)?;
        session.named.extend(&named);
        return take_aim(session, Aiming { named, private: session.is_private(), ..(**aiming).clone() }, None);
    }
    // The command asks which of a band it is, finds the roll that a spell answers, or says why it is no longer legal.
    let slots = moves.iter().map(|chosen| if let Move::Use(aiming) = chosen { aiming.intent.slot } else { None });
    let options = CastOptions { slot: slots.into_iter().all_equal_value().ok().flatten(), ..CastOptions::default() };
    let casters = if able.is_empty() { vec![band[0]] } else { able };
    CastSpell { spell: name, options }.by_one_of(casters, session).await
}

fn is_an_answer(session: &Session, action: &Action) -> bool {
    action.tagged(Tag::Counters) || session.engine.effect_table().answering_spell(&action.name).is_some()
}

/// The only enemy that a hero could make an attack on.
fn sole_opponent(fight: &Fight, band: &[CombatantId], attack: &str) -> Option<CombatantId> {
    let hero = fight.find(*band.iter().exactly_one().ok()?).filter(|c| c.sheet.has_class())?;
    let target = |chosen: &Move| match chosen {
        Move::Attack(made) if actions::name_of(hero, chosen) == Some(attack) => fight.find(*made.targets.first()?),
        _ => None,
    };
    let only = legal_actions(fight, hero, Default::default()).iter().filter_map(target).exactly_one().ok()?;
    (only.side.opposes(hero.side) && only.health.life == Life::Up).then_some(only.id)
}

pub(crate) async fn take_form(session: &mut Session, who: CombatantId, feature: u32, form: u32) -> Answer {
    let (spell, monsters) = (marked(session, who, feature)?.1, session.engine.game().book().monsters());
    let (form, _) = monsters.iter().find(|(name, _)| name_mark(name) == form).ok_or(Refusal::Gone)?;
    let options = CastOptions { choice: Some(form.to_owned()), ..CastOptions::default() };
    CastSpell { spell, options }.by(Some(who), session).await.map(Reply::replacing)
}

/// The one enemy left standing, for a hero's action that has one target and takes no slot.
fn sole_victim<'a>(fight: &'a Fight, chosen: &Move) -> Option<&'a Combatant> {
    let Move::Use(aiming) = chosen else { return None };
    let (action, user) = (&aiming.intent.action, fight.find(aiming.intent.caster?)?);
    let is_simple = user.sheet.has_class()
        && action.is_harmful()
        && action.is_aimed()
        && action.area.is_none()
        && action.level.is_none_or(|level| level == 0);
    fight
        .seen_by(Viewer::Table)
        .filter(|c| is_simple && c.side.opposes(user.side) && c.health.life == Life::Up)
        .exactly_one()
        .ok()
}

/// Those who act, and the name that a mark stands for.
fn marked(session: &mut Session, leader: CombatantId, mark: u32) -> Result<(Vec<CombatantId>, String), Refusal> {
    let band = band_of(session, leader)?;
    let name_in = |c: &Combatant| {
        let of_features =
            c.features().flat_map(|it| [it.title()].into_iter().chain(it.effect.casts.iter().map(String::as_str)));
        let listed = c.sheet.actions.iter().map(|action| &action.name).chain(&c.sheet.spells).map(String::as_str);
        listed.chain(of_features).chain([MULTIATTACK]).find(|name| name_mark(name) == mark).map(str::to_owned)
    };
    match band.iter().find_map(|id| name_in(session.fight().find(*id)?)) {
        Some(name) => Ok((band, name)),
        None if !band.contains(&leader) || band.len() < session.fight().acting(Viewer::Table).len() => {
            refuse!("That is someone else's action. Use your own, or /attack, /cast or /use.")
        }
        None => refuse!("That action is no longer on the sheet. Use /attack, /cast or /use."),
    }
}

/// A weapon's button that names its target.
pub(crate) async fn strike(session: &mut Session, attacker: CombatantId, mark: u32, target: CombatantId) -> Answer {
    session.need_own(&[attacker])?;
    session.need_fight()?;
    let name = marked(session, attacker, mark)?.1;
    let with = weapon_choice(session.fight().get(attacker)?, Some(name))?;
    if !session.fight().viewer(session.call.user).sees_combatant(session.fight().get(target)?) {
        return Err(Refusal::Gone.into());
    }
    let (attackers, targets) = (session.naming(vec![attacker]), session.naming(vec![target]));
    play_attack(session, AttackMove { attackers, targets, in_order: true, with, ..AttackMove::default() }).await
}

pub(crate) async fn redirect(session: &mut Session, id: CastId, to: Option<CombatantId>) -> Answer {
    let was = session.cast(id).await?;
    let chosen = legal_redirections(session.fight(), &was).into_iter().find(|it| Some(it.to) == to);
    let (chosen, results) = (chosen.ok_or(Refusal::NoAttacksLeftOver)?, was.results_that_stand());
    let attackers =
        session.naming(chosen.results.iter().filter_map(|at| Some(results[*at].actor.as_ref()?.id)).gather());
    session.need_own(&attackers)?;
    let played = session.play(Move::Redirect(Box::new(was.clone()), chosen))?;
    session.casts.extend(played.later.into_iter().zip([Some(was)]));
    session.record_cast(*played.cast.ok_or(Refusal::Gone)?)
}

pub(crate) async fn take_opportunity(session: &mut Session, attacker: CombatantId, leaver: CombatantId) -> Answer {
    session.need_own(&[attacker])?;
    if !session.engine.targeting().is_opportunity(attacker, leaver) {
        refuse!("That opportunity has been taken, or has passed. /attack makes any other attack.");
    }
    session.named.extend([attacker, leaver]);
    play_attack(session, AttackMove::of_opportunity(attacker, leaver)).await
}

pub(crate) fn list_legendary(session: &mut Session, id: CombatantId) -> Answer {
    session.need_own(&[id])?;
    Ok(actions::legendary(session.perspective(true), session.fight().get(id)?).into())
}

pub(crate) fn escape(session: &mut Session, who: CombatantId) -> Answer {
    session.need_own(&[who])?;
    session.named.push(who);
    session.play(Move::Escape(who))?;
    session.record_news("")
}

/// A button of the first release, which named an action by its place on the sheet.
pub(crate) async fn use_numbered(session: &mut Session, leader: CombatantId, at: usize) -> Answer {
    session.need_own(&[leader])?;
    let action = session.fight().get(leader)?.sheet.actions.get(at);
    use_marked(session, leader, action.map_or(0, |action| name_mark(&action.name))).await
}

pub(crate) fn use_multiattack(session: &mut Session, leader: CombatantId) -> Answer {
    let band = band_of(session, leader)?;
    ask_target(session, &band, MULTIATTACK)
}

/// The private menu of a foe's spells, whose names the table must not see.
pub(crate) fn list_spells(session: &mut Session, leader: CombatantId) -> Answer {
    session.need_own(&[leader])?;
    band_of(session, leader)?;
    let caster = session.fight().get(leader)?;
    let moves = legal_actions(session.fight(), caster, session.authority());
    Ok(actions::spell_menu(
        Card::new(status::label(session.perspective(true), caster)),
        session.perspective(true),
        caster,
        &moves,
    )
    .private(true)
    .into())
}

pub(crate) fn activate(session: &mut Session, leader: CombatantId, feature: FeatureId) -> Answer {
    let (mut who, feature) = (band_of(session, leader)?, feature.into());
    let can =
        |id: &CombatantId| is_legal(session.fight(), Move::Activate { who: vec![*id], feature }, session.authority());
    if who.iter().any(can) {
        who.retain(can);
    }
    session.play(Move::Activate { who, feature })?;
    session.record_news("")
}

pub(crate) fn shake_off(session: &mut Session, leader: CombatantId, mark: Option<u32>) -> Answer {
    let who = band_of(session, leader)?;
    let borne = who.iter().filter_map(|id| session.fight().find(*id)).flat_map(Combatant::conditions);
    let meant = borne
        .filter(|it| it.effect.ended_by.is_some())
        .filter_map(|it| Some(&it.condition()?.condition))
        .find(|it| mark.is_none_or(|mark| mark == name_mark(it.name())))
        .cloned();
    let condition = meant.ok_or_else(|| Refusal::NoSuchCondition(session.fight().names(&who)))?;
    session.play(Move::ShakeOff { who, condition })?;
    session.record_news("")
}
