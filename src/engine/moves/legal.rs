//! What a combatant may do. [`Engine::play`] accepts every move that is listed here.
//!
//! A card shows one part of the list at a time, so each part can be asked for by itself.

use std::sync::Arc;

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::{
    Authority, Move, opportunity_attack,
    travel::{check_doorway, check_free, check_joining},
};
use crate::{
    dice::Seeded,
    engine::{
        Aiming, Amendment, AttackMove, Cast, Destination, Dice, Engine, Intent, Ruling, Targeting, Targets,
        WeaponChoice,
    },
    games::Tag,
    grid::Door,
    lists::Lean,
    model::{
        Action, Combatant, CombatantId, Fight, InForce, Rank, Refusal, Spot, Viewer,
        effect::{Cost, Effect, FeatureUse},
        key,
    },
};

/// Everything that a combatant may do now.
///
/// A [`Move::Use`] that waits for its aim is followed by one of [`Targeting::legal_aims`], and a cast that has been
/// shown by [`legal_amendments`], [`legal_redirections`](super::legal_redirections) or one of [`Targeting::counterers`].
pub fn legal_moves(fight: &Fight, who: CombatantId, by: Authority) -> Vec<Move> {
    let Some(combatant) = fight.find(who).filter(|c| !c.is_dead()) else { return Vec::new() };
    let mut moves = legal_actions(fight, combatant, by);
    if combatant.can_take_turn() {
        moves.extend(legal_travel(fight, &[who], by).into_iter().map(|to| Move::Travel { who: vec![who], to }));
    }
    moves.extend(legal_doors(fight, combatant).into_iter().map(|door| Move::Door { who, door }));
    let opportunities = Targeting { fight }.open_opportunities().filter(|(attacker, _)| attacker.id == who);
    moves.extend(opportunities.map(|(_, leaver)| opportunity_attack(who, leaver.id)));
    moves.extend((!combatant.owed.is_empty()).then(|| Move::RollPending { who, adjustments: Box::default() }));
    let is_its_turn = fight.scene.order.now().is_some_and(|turn| turn.members.contains(&who));
    moves.extend((is_its_turn && fight.has_someone_to_act()).then_some(Move::EndTurn));
    moves
}

/// Its attacks on each enemy in reach, its actions and spells, and its features, in the order of its sheet.
pub fn legal_actions(fight: &Fight, actor: &Combatant, by: Authority) -> Vec<Move> {
    ready_actions(fight, actor, by)
        .into_iter()
        .flat_map(|ready| with_targets(Targeting { fight }, actor, ready, by))
        .gather()
}

/// The same, with each way to attack listed once, on nobody yet.
pub fn ready_actions(fight: &Fight, actor: &Combatant, by: Authority) -> Vec<Move> {
    let (targeting, sheet) = (Targeting { fight }, &actor.sheet);
    let mut moves = Vec::new();
    if !actor.can_take_turn() {
        return moves;
    }
    moves.extend((!sheet.multiattack.is_empty()).then(|| attack(actor, WeaponChoice::Multiattack)));
    for action in &sheet.actions {
        match action.name.parse() {
            Ok(name) if action.is_weapon() => moves.push(attack(actor, WeaponChoice::Named(name))),
            _ => moves.extend(usage(targeting, actor, action.clone(), by)),
        }
    }
    let free = actor.own_features().filter(|it| it.effect.spends.is_none()).flat_map(|it| &it.effect.casts);
    let spells = sheet.spells.iter().chain(free).unique().filter(|name| sheet.action(name).is_none());
    moves.extend(spells.filter_map(|name| usage(targeting, actor, Arc::new(targeting.spell_named(name)?.clone()), by)));
    let casts_in_answer = |it: &Effect| it.cost == Some(Cost::Reaction) && !it.casts.is_empty();
    let buttons = actor.features().filter(|it| it.effect.is_button() && !casts_in_answer(it.effect));
    for feature in buttons.filter(|it| actor.check_use(it.id().into(), by).is_ok()) {
        moves.extend(feature_move(targeting, feature, by));
    }
    moves.extend(actor.conditions.iter().any(|it| it.escape.is_some()).then_some(Move::Escape(actor.id)));
    for (condition, _) in actor.endable() {
        moves.push(Move::ShakeOff { who: vec![actor.id], condition: condition.clone() });
    }
    moves
}

/// The ways to use one feature: its attacks on each enemy in reach, its action, or the feature by itself.
#[cfg(test)]
pub fn feature_moves(targeting: Targeting, feature: InForce, by: Authority) -> Vec<Move> {
    feature_move(targeting, feature, by).map_or(Vec::new(), |ready| with_targets(targeting, feature.owner, ready, by))
}

fn feature_move(targeting: Targeting, feature: InForce, by: Authority) -> Option<Move> {
    let (owner, id) = (feature.owner, feature.id());
    if !feature.effect.strikes.is_empty() {
        return Some(attack(owner, WeaponChoice::Feature(id)));
    }
    match targeting.action_of(feature, id.into(), None).ok()? {
        Some(action)
            if action.tagged(Tag::Stabilises) && !targeting.fight.seen_by(Viewer::Table).any(Combatant::is_dying) =>
        {
            None
        }
        Some(action) => usage(targeting, owner, Arc::new(action), by),
        None if targeting.is_wasted(feature, id.into()) => None,
        None => Some(Move::Activate { who: vec![owner.id], feature: id.into() }),
    }
}

impl Targeting<'_> {
    /// What using a feature aims: its own action, or one of its spells. None if it aims nothing.
    pub fn action_of(
        self,
        feature: InForce,
        usage: FeatureUse,
        spell: Option<&str>,
    ) -> Result<Option<Action>, Refusal> {
        let (effect, settled) = (feature.effect, feature.owner.settled_use(feature.effect, usage));
        let usage = FeatureUse { points: usage.points, ..settled };
        let action = match effect.casts.iter().find_or_first(|name| spell.is_some_and(|typed| key(typed) == key(name)))
        {
            _ if effect.aimed_action().is_some() => feature.action(settled.into())?,
            Some(name) => feature.owner.sheet.action(name).map(Arc::as_ref).or_else(|| self.spell_named(name)).cloned(),
            None => None,
        };
        Ok(action.map(|action| Action { feature: Some(usage), ..action }))
    }
}

fn attack(attacker: &Combatant, with: WeaponChoice) -> Move {
    Move::Attack(Box::new(AttackMove { attackers: vec![attacker.id], with, ..AttackMove::default() }))
}

/// An attack once for each enemy in reach, and any other move as it is.
fn with_targets(targeting: Targeting, attacker: &Combatant, ready: Move, by: Authority) -> Vec<Move> {
    let Move::Attack(attack) = ready else { return vec![ready] };
    let is_ready = |weapon: &&Arc<Action>| by.overrules || attacker.obstacle_to(weapon, None).is_none();
    let can_strike = |target: &&Combatant| {
        let weapons = match &attack.with {
            WeaponChoice::Named(name) => Vec::from_iter(attacker.sheet.action(name)),
            WeaponChoice::Feature(id) => attacker
                .feature(*id)
                .map_or(Vec::new(), |it| targeting.strikes_of(attacker, target, &it.effect.strikes, None)),
            WeaponChoice::Multiattack | WeaponChoice::Usual => attacker.sheet.multiattack_weapons().gather(),
        };
        targeting.can_strike(attacker, target, weapons.iter().copied())
            && weapons.iter().all(|weapon| targeting.game().check_weapon(attacker, weapon).is_ok())
            && weapons.iter().any(is_ready)
    };
    let enemies = targeting.fight.seen_by(Viewer::Table).filter(|c| !c.is_dead() && c.side != attacker.side);
    let on = |target: &Combatant| AttackMove { targets: vec![target.id], ..(*attack).clone() };
    enemies.filter(can_strike).map(|target| Move::Attack(Box::new(on(target)))).gather()
}

/// Using an action with the lowest slot that is left for it.
fn usage(targeting: Targeting, actor: &Combatant, action: Arc<Action>, by: Authority) -> Option<Move> {
    let mut intent = Intent { action, caster: Some(actor.id), ..Intent::default() };
    let (action, values) = intent.work_out(targeting.game(), Some(actor), &mut Dice::new(Seeded::new(0))).ok()?;
    let cost = values.slot.filter(|_| values.repeats.is_none() && !values.free);
    intent.slot = cost.and_then(|usual| (usual..=9).find(|level| actor.has_slot(*level)).filter(|left| *left != usual));
    let is_ready = by.overrules || actor.obstacle_to(&action, intent.slot.or(cost)).is_none();
    let chosen = is_ready.then(|| Move::Use(Box::new(Aiming { intent, private: actor.hidden, ..Aiming::default() })));
    // Only placing the creatures shows whether the fight and the map have room for them.
    chosen.filter(|chosen| action.summons.is_none() || has_room(targeting.fight, chosen.clone(), by))
}

fn has_room(fight: &Fight, summons: Move, by: Authority) -> bool {
    let mut trial = Engine::without_log(fight.clone(), Dice::new(Seeded::new(0)));
    let Ok(played) = trial.play(summons, by) else { return false };
    let unaimed = played.cast.filter(|cast| cast.aiming().is_some() && cast.action.area.is_none());
    unaimed.is_none_or(|cast| trial.play(Move::Aim { cast, at: Targets::Creatures(Default::default()) }, by).is_ok())
}

/// Where these may go together: to each other combatant, apart, or to another rank. On a map, one step.
pub fn legal_travel(fight: &Fight, who: &[CombatantId], by: Authority) -> Vec<Destination> {
    if check_free(fight, who).is_err() {
        return Vec::new();
    }
    let movers = who.iter().filter_map(|id| fight.find(*id)).gather();
    let accepted = |to: &Destination| is_legal(fight, Move::Travel { who: who.to_vec(), to: to.clone() }, by);
    if fight.has_map() {
        let step = |(east, south): (i16, i16)| {
            let stepped = |mover: &&Combatant| {
                let Spot { square, height } = mover.at?;
                let (column, row) = (square.column.checked_add_signed(east)?, square.row.checked_add_signed(south)?);
                Some(Spot { square: crate::grid::Square::new(column, row), height })
            };
            movers.iter().map(stepped).collect::<Option<_>>().map(Destination::Squares)
        };
        return (-1..=1)
            .cartesian_product(-1..=1)
            .filter(|way| *way != (0, 0))
            .filter_map(step)
            .filter(accepted)
            .gather();
    }
    let viewer = if by.overrules { Viewer::Gm } else { Viewer::Table };
    let hosts = fight.seen_by(viewer).filter(|c| !c.is_dead() && !who.contains(&c.id));
    let joins = hosts.filter(|host| check_joining(fight, who, host, by).is_ok()).map(|host| Destination::With(host.id));
    let can_leave = |mover: &&Combatant| {
        fight.group_seen(mover, viewer).is_some()
            || fight.areas_round(mover.id).any(|zone| fight.shows_zone(zone, viewer))
    };
    let apart = movers.iter().any(can_leave).then_some(Destination::Alone);
    let ranks = Rank::iter().filter(|rank| movers.iter().any(|mover| mover.standing.rank != *rank));
    let others = apart.into_iter().chain((who.len() > 1).then_some(Destination::Together));
    others.chain(ranks.map(|rank| Destination::Rank(rank, None))).filter(accepted).chain(joins).gather()
}

/// The doors that someone may open or close.
pub fn legal_doors(fight: &Fight, who: &Combatant) -> Vec<Door> {
    doors_in_reach(fight, who).into_iter().filter(|door| check_doorway(fight, *door).is_ok()).gather()
}

/// The same, and those that can't be shut for someone in the doorway.
pub fn doors_in_reach(fight: &Fight, who: &Combatant) -> Vec<Door> {
    let place = fight.field().zip(who.space()).filter(|_| who.is_able());
    place.map_or(Vec::new(), |(field, space)| field.doors_beside(space).gather())
}

/// The levels of the slots that a cast could be paid with. Without a caster, all that are high enough.
pub fn legal_slots(fight: &Fight, cast: &Cast, caster: Option<&Combatant>) -> Vec<u8> {
    let lowest = cast.action.level.filter(|_| cast.cost().is_some() && Targeting { fight }.game().vocabulary().slots);
    lowest
        .into_iter()
        .flat_map(|lowest| lowest..=9)
        .filter(|level| caster.is_none_or(|it| it.has_slot(*level)))
        .gather()
}

/// The ways in which one result of a cast can still be changed. Those that take dice or a number hold a 1 for now.
pub fn legal_amendments<'a>(fight: &'a Fight, cast: &'a Cast, result: usize) -> impl Iterator<Item = Amendment> + 'a {
    let offered = cast
        .resolution()
        .and_then(|done| done.results.get(result))
        .into_iter()
        .flat_map(|it| cast.offered_features(fight, it));
    let reactions = offered.map(|feature| Amendment::React { by: Some(feature.owner.id), with: feature.id().into() });
    let common = [
        Amendment::Halve,
        Amendment::AddToSave(1),
        Amendment::AddToAttack(1),
        Amendment::Extra(1.into()),
        Amendment::Rule(Ruling::Pass),
        Amendment::Rule(Ruling::Fail),
    ];
    reactions.chain(common).filter(move |amendment| cast.check_amendment(fight, result, amendment).is_ok()).stepwise()
}

/// Whether a move would be accepted, found by playing it on a copy with dice of its own.
pub fn is_legal(fight: &Fight, chosen: Move, by: Authority) -> bool {
    Engine::without_log(fight.clone(), Dice::new(Seeded::new(0))).play(chosen, by).is_ok()
}
