//! Getting to where there is something to do: the front rank or, on a map, the nearest enemy.

use itertools::Itertools;

use super::{Autopilot, Why, choosing::favour, repertoire::Part, survey::Survey, worth::mean};
use crate::{
    engine::{Destination, Move, Targeting},
    grid::Space,
    model::{AttackKind, Combatant, CombatantId, Fight, Rank, Spot, Tactics, Viewer, effect::Property},
};

const USUAL_SPEED: u32 = 30;
const STEP: u32 = 5;

impl Autopilot<'_> {
    /// On a map, walks before it acts: into reach if it would rather strike than shoot, or else until it has a shot.
    pub(super) fn approach(&mut self, id: CombatantId) {
        let Some(repertoire) = self.fight().has_map().then(|| self.repertoire(id)).flatten() else { return };
        let from_here =
            self.plan(id, repertoire.of_part(Part::Action), |_| true).map(|plan| (plan.is_melee, plan.worth));
        let (fight, estimates) = (&self.engine.fight, &mut *self.estimates);
        let Some(actor) = fight.find(id) else { return };
        let is_content =
            |(is_melee, worth)| is_melee || !would_rather_strike(actor) || worth > 1.5 * estimates.threat(fight, actor);
        if from_here.is_some_and(is_content) {
            return;
        }
        // A shot from here is better than a walk that ends short.
        let walk = walk(fight, actor).filter(|(_, arrives)| *arrives || from_here.is_none());
        walk.map(|(spot, _)| self.go(id, Destination::Squares(vec![spot]), Why::ClosesIn));
    }

    /// With nobody in reach, comes forward or walks a second time. Returns whether it moved.
    pub(super) fn close_in(&mut self, id: CombatantId) -> bool {
        let fight = self.fight();
        let to = fight.find(id).and_then(|actor| match fight.has_map() {
            true => walk(fight, actor).map(|(spot, _)| Destination::Squares(vec![spot])),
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

/// Its best speed, of any kind.
fn speed(it: &Combatant) -> u32 {
    let numbers = it.sheet.speed.iter().flat_map(|text| text.split(|c: char| !c.is_ascii_digit()));
    numbers.filter_map(|digits| digits.parse().ok()).max().unwrap_or(USUAL_SPEED)
}

/// Where one walk towards the enemy ends, and whether it can act from there.
fn walk(fight: &Fight, actor: &Combatant) -> Option<(Spot, bool)> {
    let (targeting, survey) = (Targeting { fight }, Survey::of(fight, actor));
    let (field, from, conventions) =
        (fight.field()?, actor.space().filter(|_| can_move(actor))?, targeting.conventions());
    let others = targeting.placed(Viewer::Table).into_iter().filter(|(c, _)| c.id != actor.id).collect_vec();
    let is_free = |space: Space| others.iter().all(|(_, at)| !at.overlaps(space));
    // Under fog it keeps to the squares that the party has seen, so that its way tells nothing of the rest.
    let is_known = |square| fight.shows_square(square, Viewer::Table);
    let blocks = |space: Space| {
        !field.squares_of(space).all(is_known)
            || others.iter().any(|(c, at)| c.side.opposes(actor.side) && c.is_able() && at.overlaps(space))
    };

    let melee = actor.sheet.multiattack_weapons().chain(actor.melee_weapon()).filter_map(|it| it.reach).min();
    let ranges =
        actor.sheet.weapons().filter(|it| it.reach.is_none()).filter_map(|it| it.range.as_ref()?.amount.constant());
    let range = ranges.max().map_or(USUAL_SPEED, |feet| feet.clamp(0, 600) as u32);
    let can_act = |here: Space, there: Space| match melee.filter(|_| would_rather_strike(actor)) {
        Some(reach) => {
            conventions.distance(here, there) <= 2 * reach && field.within_reach(&conventions, here, there, reach)
        }
        None => conventions.distance(here, there) <= range && field.line_of_effect(here, there),
    };
    let standing = survey.enemies().filter(|seen| seen.is_up()).collect_vec();
    let favoured =
        standing.iter().copied().filter(|seen| favour(&survey, actor.tactics(), seen).is_some()).collect_vec();
    let way = [favoured, standing].into_iter().filter(|goals| !goals.is_empty()).find_map(|goals| {
        let goals = goals.iter().filter_map(|seen| seen.it.space()).collect_vec();
        field.way_to(from, blocks, |here| goals.iter().any(|there| can_act(here, *there)) && is_free(here))
    })?;
    let spots =
        way.iter().take((speed(actor) / STEP) as usize).map(|square| Spot { square: *square, height: from.height() });
    // Some games count a diagonal step as more than a straight one.
    let is_near = |spot: &Spot| {
        field.walk_within(&conventions, from.square(), spot.square, is_known).is_some_and(|feet| feet <= speed(actor))
    };
    let spot = spots.rev().find(|spot| is_free(actor.space_at(*spot)) && is_near(spot))?;
    Some((spot, way.last() == Some(&spot.square)))
}
