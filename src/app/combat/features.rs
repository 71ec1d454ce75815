//! `/use`, and the features that `/cast` and the turn card are asked for.

use super::casting::unused::{
    self,
    CastOption::{Slot, Targets},
};
use crate::{
    app::{
        Answer, Request, Session,
        combat::{
            amending::latest_casts,
            attacks::{Attack, ask_target},
            casting::{CastOptions, begin_cast},
            reactions::answer,
        },
    },
    engine::{Amendment, Cast, Counterable, Move, TargetResult},
    lists::Lean,
    model::{
        CastId, Combatant, CombatantId, EffectOrigin, FeatureId, InForce, Refusal, Rolls,
        effect::{FeatureUse, Variable},
        key,
    },
    refuse,
    view::Card,
};

/// A combatant's feature of this name. One that only casts spells is asked for by the spell's name.
pub(crate) fn feature_named<'a>(owner: &'a Combatant, name: &str) -> Option<InForce<'a>> {
    let is_used_by_name = |it: &InForce| it.effect.is_button() || it.effect.offered || it.effect.casts.is_empty();
    owner
        .feature(FeatureId::of(name))
        .filter(is_used_by_name)
        .filter(|it| owner.sheet.action(name).is_none() && !matches!(it.origin, EffectOrigin::Action(_)))
}

pub(crate) async fn use_feature(
    session: &mut Session,
    id: CombatantId,
    feature: FeatureId,
    options: &CastOptions,
) -> Answer {
    session.need_own(&[id])?;
    session.named.push(id);
    let usage = FeatureUse { id: feature, slot: options.slot.filter(|slot| *slot > 0), points: options.amount };
    let owner = session.fight().get(id)?.clone();
    let feature = owner.feature(feature).ok_or(Refusal::Gone)?;
    let (effect, name) = (feature.effect, feature.title());
    if options.amount.is_some() && !effect.points && (effect.is_button() || effect.offered) {
        refuse!("{name} takes no amount. Leave out amount:.");
    }
    let used: &[_] = if effect.costs_slot || effect.depends_on(Variable::Slot) { &[Targets, Slot] } else { &[Targets] };
    let note = options.note_all_but(used, name);
    if effect.offered {
        owner.usable_feature(usage)?;
        if let Some((cast, at)) = latest_answered(session, id, usage, options).await? {
            return Ok(answer(session, cast, at, id, usage).await?.followed_by(note));
        } else if session.fight().scene.settings.rolls != Rolls::Table {
            refuse!(
                "{name} answers a roll, and none in this turn fits it. It is a button on the card of any that does."
            );
        }
    } else if !effect.strikes.is_empty() {
        let Some(targets) = options.targets.clone() else { return ask_target(session, &[id], name) };
        let attacker = Some(session.names_as_text(&[id])?);
        let attack = Attack { targets, attacker, with: Some(name.to_owned()), ..Attack::default() };
        return Ok(attack.handle(session).await?.followed_by(note));
    } else if let Some(action) = session.engine.targeting().action_of(feature, usage, options.choice.as_deref())? {
        owner.check_use(usage, session.authority())?;
        let choice = options.choice.clone().filter(|typed| key(typed) != key(&action.name));
        let slot = options.slot.filter(|_| action.is_spell());
        let note =
            (options.slot > Some(0) && slot.is_none() && !used.contains(&Slot)).then(|| unused::note(name, "slot:"));
        let options = CastOptions { choice, slot, amount: None, ..options.clone() };
        return Ok(begin_cast(session, action, Some(id), &options)?.followed_by(note));
    } else if !effect.is_button() && !effect.is_a_counter() {
        let rules = match &effect.manual {
            Some(manual) if effect.rules.is_empty() => format!("It is left to the table: {manual}"),
            _ => format!("It applies by itself: {}", feature.filled_in(usage.into()).rules),
        };
        refuse!("{name} is nothing to use. {}. /sheet shows all that {} has.", rules.trim_end_matches('.'), owner.name);
    }
    if options.choice.is_some()
        || options.targets.as_deref().is_some_and(|named| !effect.offered && session.names().one(named) != Ok(id))
    {
        refuse!("{name} is for {} alone. Leave out targets: and as:.", owner.name);
    }
    session.play(Move::Activate { who: vec![id], feature: usage })?;
    Ok(session.record_news("")?.followed_by(note).followed_by(ways_to_spend(&owner, feature)))
}

/// A bare use of a pool such as Ki only counts it down, which may not be what its owner meant.
fn ways_to_spend(owner: &Combatant, pool: InForce) -> Option<Card> {
    let draws_on_it =
        |it: &InForce| it.effect.is_button() && it.effect.spends.as_ref().is_some_and(|it| it.of.id == pool.id());
    let ways = owner.features().filter(draws_on_it).map(|it| it.title().to_owned()).joined(", ");
    let hint = format!("That only spent a use. To have the bot play it, press Undo, and /use one of: {ways}.");
    (!pool.effect.is_button() && !ways.is_empty()).then(|| Card::default().line(hint).private(true))
}

/// The latest result that a feature could change, on a target or by an actor that was named if any was.
pub(crate) async fn latest_answered(
    session: &mut Session,
    by: CombatantId,
    with: FeatureUse,
    options: &CastOptions,
) -> Answer<Option<(Cast, usize)>> {
    let named = options.targets.as_deref().map(|named| session.list(named)).transpose()?;
    let amendment = Amendment::React { by: Some(by), with };
    for cast in latest_casts(session).await? {
        let concerns = |result: &TargetResult| {
            let parties = [Some(result.target.id), result.actor.as_ref().map(|actor| actor.id)];
            named.as_ref().is_none_or(|named| parties.iter().flatten().any(|id| named.contains(id)))
        };
        let mut results = cast.resolution().into_iter().flat_map(|done| &done.results).enumerate();
        let fitting = results
            .find(|(at, result)| concerns(result) && cast.check_amendment(session.fight(), *at, &amendment).is_ok());
        if let Some(at) = fitting.map(|(at, _)| at) {
            return Ok(Some((cast, at)));
        }
    }
    Ok(None)
}

/// The latest spell of this turn, by a caster that was named if any was: its cast, and its own id.
pub(crate) async fn latest_spell(
    session: &mut Session,
    by: CombatantId,
    options: &CastOptions,
) -> Answer<Option<(CastId, CastId)>> {
    let named = options.targets.as_deref().map(|named| session.list(named)).transpose()?;
    let casts = latest_casts(session).await?;
    let (fight, viewer) = (session.fight(), session.perspective(true).viewer);
    let side = fight.get(by)?.side;
    let is_meant = |cast: &Cast, spell: &Counterable| {
        let Some(caster) = spell.caster.and_then(|id| fight.find(id)) else { return false };
        let is_theirs = match &named {
            Some(named) => named.contains(&caster.id),
            // A friend's Shield is not what anyone means.
            None => spell.id == cast.id || caster.side != side,
        };
        is_theirs && caster.id != by && viewer.sees_combatant(caster)
    };
    let latest = |cast: &Cast| {
        let spells = cast.counterables().into_iter().filter(|spell| is_meant(cast, spell));
        spells.map(|spell| spell.id).max().map(|spell| (cast.id, spell))
    };
    let found = casts.iter().find_map(latest);
    if casts.first().and_then(Cast::resolution).is_some_and(|done| done.countered)
        && (named.is_none() || found.is_none())
    {
        refuse!(
            "The latest spell is countered already, and the bot can't counter a Counterspell, so nothing was spent. If \
             the GM allows it, spend your slot with /feature set, and have the spell cast again with slot:0."
        );
    }
    Ok(found)
}
