//! Getting to where there is something to do: the front rank or, on a map, the nearest enemy.

use itertools::Itertools;

use super::{
    Autopilot, Why,
    choosing::{Plan, favour},
    repertoire::{Kind, Part},
    surroundings::Surroundings,
    worth::mean,
};
use crate::{
    engine::{Destination, Move, Targeting},
    grid::{Feet, Space},
    lists::Lean,
    model::{AttackKind, Combatant, CombatantId, Fight, Rank, Sheet, Spot, Tactics, Viewer, effect::Property},
};

const USUAL_SPEED: u32 = 30;
const STEP: u32 = 5;
/// The speeds that are of no use on a floor.
const OFF_THE_FLOOR: [&str; 3] = ["swim", "burrow", "climb"];

/// One walk towards the enemy.
struct Walk {
    to: Spot,
    /// It can act from there as it would like to.
    arrives: bool,
    has_a_shot: bool,
}

impl Autopilot<'_> {
    /// On a map, walks before it acts: into reach of all its blows if it would rather strike, or else into range.
    /// Returns whether it moved.
    pub(super) fn approach(&mut self, id: CombatantId) -> bool {
        let Some(repertoire) = self.fight().has_map().then(|| self.repertoire(id)).flatten() else { return false };
        let from_here = self.plan(id, repertoire.of_part(Part::Action), |_| true);
        let (fight, estimates) = (&self.engine.fight, &mut *self.estimates);
        let Some(actor) = fight.find(id) else { return false };
        let is_content = |plan: &Plan| match (plan.is_melee, would_rather_strike(actor)) {
            (true, strikes) => !strikes || plan.ability.is_multiattack() || actor.sheet.multiattack.is_empty(),
            (false, true) => {
                matches!(&plan.ability.kind, Kind::Aimed(aimed) if !aimed.is_hostile)
                    || plan.worth > 1.5 * estimates.threat(fight, actor)
            }
            (false, false) => !matches!(plan.ability.kind, Kind::Attacks(_)),
        };
        if from_here.as_ref().is_some_and(is_content) {
            return false;
        }
        // It gives up no blow for a walk that ends short, and no shot for one that ends out of sight.
        let is_worth_it =
            |walk: &Walk| walk.arrives || from_here.as_ref().is_none_or(|it| !it.is_melee && walk.has_a_shot);
        walk(fight, actor, estimates.speed(fight, actor))
            .filter(is_worth_it)
            .is_some_and(|walk| self.go(id, Destination::Squares(vec![walk.to]), Why::ClosesIn))
    }

    /// With nobody in reach, comes forward or walks a second time. Returns whether it moved.
    pub(super) fn close_in(&mut self, id: CombatantId) -> bool {
        let (fight, estimates) = (&self.engine.fight, &mut *self.estimates);
        let to = fight.find(id).and_then(|actor| match fight.has_map() {
            true => walk(fight, actor, estimates.speed(fight, actor)).map(|walk| Destination::Squares(vec![walk.to])),
            false => {
                (actor.standing.rank != Rank::Front && can_move(actor)).then_some(Destination::Rank(Rank::Front, None))
            }
        });
        let why = if fight.has_map() { Why::Dashes } else { Why::ClosesIn };
        to.is_some_and(|to| self.go(id, to, why))
    }

    fn go(&mut self, id: CombatantId, to: Destination, why: Why) -> bool {
        self.play(Move::Travel { who: vec![id], to }, id, why).is_ok()
    }
}

fn can_move(it: &Combatant) -> bool {
    it.can_take_turn() && !it.is(Property::CantMove)
}

fn would_rather_strike(it: &Combatant) -> bool {
    let best =
        |kind| it.sheet.weapons().filter(|it| it.attack == Some(kind)).map(|it| mean(&it.damage)).fold(0.0, f64::max);
    let is_a_caster = it.sheet.spells.len() > 3 && it.sheet.multiattack.is_empty() && it.sheet.armor.is_none();
    *it.tactics() != Tactics::Skirmisher && !is_a_caster && best(AttackKind::Melee) >= best(AttackKind::Ranged)
}

/// Its best speed on foot or on the wing. One that has neither is taken to be in its element.
pub fn speed(sheet: &Sheet) -> Feet {
    let best = |counts: fn(&&str) -> bool| {
        let speeds = sheet.speed.iter().flat_map(|text| text.split([',', ';'])).filter(counts);
        speeds.flat_map(|text| text.split(|c: char| !c.is_ascii_digit())).filter_map(|digits| digits.parse().ok()).max()
    };
    let on_the_floor = best(|text| OFF_THE_FLOOR.iter().all(|kind| !text.to_lowercase().contains(kind)));
    on_the_floor.filter(|feet| *feet > 0).or_else(|| best(|_| true)).unwrap_or(USUAL_SPEED)
}

fn walk(fight: &Fight, actor: &Combatant, speed: Feet) -> Option<Walk> {
    let (targeting, surroundings) = (Targeting { fight }, Surroundings::of(fight, actor));
    let (field, from, conventions) = (
        fight.field()?,
        actor.space().filter(|_| can_move(actor) && actor.carrier().is_none())?,
        targeting.conventions(),
    );
    let others =
        targeting.placed(Viewer::Table).into_iter().filter(|(c, _)| c.id != actor.id && c.carrier().is_none()).gather();
    let shunned = others.iter().filter(|(c, _)| actor.shuns().contains(&c.id)).map(|(_, at)| *at).gather();
    let is_free = |space: Space| others.iter().all(|(_, at)| !at.overlaps(space));
    // Under fog it keeps to the squares that the party has seen, so that its way tells nothing of the rest.
    let is_known = |square| fight.shows_square(square, Viewer::Table);
    let blocks = |space: Space| {
        !field.squares_of(space).all(is_known)
            || shunned.iter().any(|at| conventions.distance(space, *at) < conventions.distance(from, *at))
            || others.iter().any(|(c, at)| c.side.opposes(actor.side) && c.is_able() && at.overlaps(space))
    };

    let melee = actor.sheet.multiattack_weapons().chain(actor.melee_weapon()).filter_map(|it| it.reach).min();
    let ranges =
        actor.sheet.weapons().filter(|it| it.reach.is_none()).filter_map(|it| it.range.as_ref()?.amount.constant());
    let range = ranges.max().map_or(USUAL_SPEED, |feet| feet.clamp(0, 600) as u32);
    let wanted_reach = melee.filter(|_| would_rather_strike(actor));
    let can_act = |here: Space, there: Space| match wanted_reach {
        Some(reach) => {
            conventions.distance(here, there) <= 2 * reach && field.within_reach(&conventions, here, there, reach)
        }
        None => conventions.distance(here, there) <= range && field.line_of_effect(here, there),
    };
    let standing = surroundings.enemies().filter(|seen| seen.is_up()).gather();
    let favoured =
        standing.iter().copied().filter(|seen| favour(&surroundings, actor.tactics(), seen).is_some()).gather();
    let way = [&favoured, &standing].into_iter().filter(|goals| !goals.is_empty()).find_map(|goals| {
        let goals = goals.iter().filter_map(|seen| seen.it.space()).gather();
        field.way_to(from, blocks, |here| goals.iter().any(|there| can_act(here, *there)) && is_free(here))
    })?;
    let spots = way.iter().take((speed / STEP) as usize).map(|square| Spot { square: *square, height: from.height() });
    // Some games count a diagonal step as more than a straight one.
    let is_near = |spot: &Spot| {
        field.walk_within(&conventions, from.square(), spot.square, is_known).is_some_and(|feet| feet <= speed)
    };
    let spot = spots.rev().find(|spot| is_free(actor.space_at(*spot)) && is_near(spot))?;
    let has_a_shot =
        standing.iter().filter_map(|seen| seen.it.space()).any(|at| field.line_of_effect(actor.space_at(spot), at));
    Some(Walk { to: spot, arrives: way.last() == Some(&spot.square), has_a_shot })
}
