//! Getting to where there is something to do: the front rank or, on a map, the nearest enemy.

pub(super) mod leaving;
pub(super) mod route;

use self::route::{Nearness, Route, Router};
use super::{
    Autopilot, Estimates, Why,
    choosing::{Plan, favour},
    estimates::worth::mean,
    repertoire::{Ability, Kind, Part, Repertoire},
    surroundings::{Seen, Surroundings},
};
use crate::{
    engine::{Destination, Move, Targeting, legal_doors},
    games::{Tag, value_of},
    grid::{Door, Feet, Space},
    lists::Lean,
    model::{
        Action, AttackKind, Combatant, CombatantId, CreatureType, Fight, Rank, Save, Speed, Tactics, Zone,
        effect::Property,
    },
};

/// How near one comes who has no weapon with a range.
const USUAL_RANGE: Feet = 30;
/// The least Intelligence that opens a door: an ogre's, and not a zombie's.
const WIT_FOR_DOORS: u8 = 5;
/// A shortbow is to a rapier, and a javelin is not to a greataxe.
const NEARLY_AS_GOOD: f64 = 0.8;
const TOUCH: Nearness = Nearness::Reach(5);

impl Autopilot<'_> {
    /// On a map, walks before it acts: to a dying friend whom it can heal, out of a harmful area, into reach of all its
    /// blows if it would rather strike, or else into range. Returns whether it moved.
    pub(super) fn approach(&mut self, id: CombatantId) -> bool {
        let Some(repertoire) = self.fight().has_map().then(|| self.repertoire(id)).flatten() else { return false };
        let Some(mut speed) = self.speed(id) else { return false };
        speed.feet = speed.feet.saturating_sub(self.fight().find(id).map_or(0, |it| it.turn.feet.into()));
        if let Some(route) = self.route_to_the_dying(id, &repertoire, speed) {
            return self.follow(id, route, Why::FriendIsDown);
        }
        if let Some(route) = self.fight().find(id).and_then(|it| route_out_of_harm(self.fight(), it, speed)) {
            return self.follow(id, route, Why::OutOfHarm);
        }
        if repertoire.of_part(Part::Action).is_empty() {
            return false;
        }
        let from_here = self.plan(id, repertoire.of_part(Part::Action), |_| true);
        let (fight, estimates) = (self.engine.fight(), &mut *self.estimates);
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
        // A walk that ends short is worth no blow and no good shot, nor any shot if it ends out of sight.
        let is_worth_it = |route: &Route| {
            let can_spare = |plan: &Plan| {
                !plan.is_melee && !is_a_good_shot(fight, actor, plan) && ends_with_a_shot(fight, actor, route)
            };
            route.arrives || from_here.as_ref().is_none_or(can_spare)
        };
        let wants_to_pass = from_here.as_ref().is_none_or(|plan| !plan.is_melee && would_rather_strike(actor));
        let is_a_shot = |plan: &Plan| !plan.is_melee && matches!(plan.ability.kind, Kind::Attacks(_));
        let to_shoot = (from_here.as_ref().is_none_or(is_a_shot) && would_rather_strike(actor))
            .then(|| shooting_range(actor))
            .flatten();
        if let Some(route) = route_to_an_enemy(fight, actor, speed) {
            return is_worth_it(&route) && self.follow(id, route, Why::ClosesIn);
        }
        if from_here.is_none()
            && let Some(route) = route_to_a_softer_enemy(fight, estimates, actor, speed)
        {
            return self.follow(id, route, Why::ClosesIn);
        }
        let to_a_shot = to_shoot.and_then(|feet| route_within(fight, actor, speed, Nearness::Range(feet)));
        wants_to_pass && self.open_a_door(id, speed)
            || to_a_shot.is_some_and(|route| self.follow(id, route, Why::ClosesIn))
    }

    /// Goes to the door that keeps it from its enemies, and opens it if it gets there. Returns whether it did either.
    fn open_a_door(&mut self, id: CombatantId, speed: Speed) -> bool {
        let Some((door, route)) = self.fight().find(id).and_then(|it| route_to_a_door(self.fight(), it, speed)) else {
            return false;
        };
        let has_walked = route.is_some_and(|route| self.follow(id, route, Why::ClosesIn));
        let is_beside = self.fight().find(id).is_some_and(|it| legal_doors(self.fight(), it).contains(&door));
        let why = Why::DoorInTheWay(door.barrier.square());
        is_beside && self.play(Move::Door { who: id, door }, id, why).is_ok() || has_walked
    }

    /// Without a map, leaves an area that would go on harming it, unless an enemy is upon it. Returns whether it moved.
    pub(super) fn step_out_of_harm(&mut self, id: CombatantId) -> bool {
        let (fight, targeting) = (self.fight(), self.engine.targeting());
        let should_leave = |it: &Combatant| {
            let holds_every_enemy = |zone: &Zone| {
                fight.standing_enemies(it).all(|enemy| zone.inside.contains(&enemy.id))
                    && !targeting.would_drop(zone, it)
            };
            // Its blow will take it out of an aura, or else straight back in.
            let stays_in = |zone: &Zone| (zone.follows_caster() || holds_every_enemy(zone)) && would_rather_strike(it);
            fight.areas_round(id).any(|zone| targeting.threatens(zone, it) && !stays_in(zone))
                && !fight.is_openly_threatened(it)
                && it.carrier().is_none()
        };
        !fight.has_map()
            && fight.find(id).is_some_and(should_leave)
            && self.speed(id).is_some()
            && self.go(id, Destination::Alone, Why::OutOfHarm)
    }

    /// Leaves the mêlée or, on a map, gets as far from its enemies as one walk takes it. Returns whether it moved.
    pub(super) fn flee(&mut self, id: CombatantId) -> bool {
        let Some((speed, actor)) = self.speed(id).zip(self.fight().find(id)) else { return false };
        let fight = self.fight();
        if !fight.has_map() {
            let is_engaged = fight.is_openly_threatened(actor) && actor.carrier().is_none();
            return is_engaged && self.go(id, Destination::Alone, Why::Flees);
        }
        let route = Router::new(fight, actor, speed).and_then(|router| router.away_from(&enemy_spaces(fight, actor)));
        route.is_some_and(|route| self.follow(id, route, Why::Flees))
    }

    /// With nobody in reach, comes forward or walks a second time. Returns whether it moved.
    pub(super) fn close_in(&mut self, id: CombatantId) -> bool {
        let is_armed = self.repertoire(id).is_some_and(|it| !it.of_part(Part::Action).is_empty());
        let Some((speed, actor)) = self.speed(id).zip(self.fight().find(id)) else { return false };
        if self.fight().has_map() {
            let to_a_door = || route_to_a_door(self.fight(), actor, speed)?.1;
            let route = route_to_an_enemy(self.fight(), actor, speed).or_else(to_a_door).filter(|_| is_armed);
            route.is_some_and(|route| self.follow(id, route, Why::Dashes))
        } else {
            actor.standing.rank != Rank::Front && self.go(id, Destination::Rank(Rank::Front, None), Why::ClosesIn)
        }
    }

    /// None if it can't move.
    fn speed(&mut self, id: CombatantId) -> Option<Speed> {
        let fight = self.engine.fight();
        let actor = fight.find(id).filter(|it| it.can_take_turn() && !it.is(Property::CantMove))?;
        Some(self.estimates.speed(fight, actor))
    }

    /// Only if one walk gets it there, and it can heal none of them from where it is.
    fn route_to_the_dying(&mut self, id: CombatantId, repertoire: &Repertoire, speed: Speed) -> Option<Route> {
        let (fight, actor) = (self.engine.fight(), self.engine.fight().find(id)?);
        let is_to_be_saved =
            |c: &&Combatant| c.is_dying() && c.side == actor.side && !c.hidden && !c.is(Property::CantHeal);
        let dying = fight.all().filter(is_to_be_saved).filter_map(Combatant::space).gather();
        if dying.is_empty() || !repertoire.all().any(Ability::heals_others) {
            return None;
        }
        let route = Router::new(fight, actor, speed)?.towards(&dying, TOUCH).filter(|route| route.arrives)?;
        let from_here = self.plan(id, repertoire.all(), Ability::heals_others);
        from_here.is_none_or(|plan| plan.why != Why::FriendIsDown).then_some(route)
    }

    /// It stops where something on the way stops it.
    fn follow(&mut self, id: CombatantId, route: Route, why: Why) -> bool {
        let mut walk = |to| self.speed(id).is_some() && self.go(id, Destination::Squares(vec![to]), why);
        route.legs.into_iter().take_while(|to| walk(*to)).count() > 0
    }

    fn go(&mut self, id: CombatantId, to: Destination, why: Why) -> bool {
        if matches!(why, Why::Flees | Why::FriendIsDown | Why::OutOfHarm) {
            self.disengage(id);
        }
        self.play(Move::Travel { who: vec![id], to }, id, why).is_ok()
    }
}

/// What its best weapon of a kind deals in a round.
fn best_damage(it: &Combatant, kind: AttackKind) -> f64 {
    let in_a_round = |weapon: &Action| {
        mean(&weapon.damage) * value_of!(weapon.tags, Tag::Rate).map_or(1.0, |rate| rate.in_an_average_round())
    };
    it.sheet.weapons().filter(|it| it.attack == Some(kind)).map(|it| in_a_round(it)).fold(0.0, f64::max)
}

/// Whether a plan is a shot within normal range, by one whose shots do nearly as much as its blows.
fn is_a_good_shot(fight: &Fight, actor: &Combatant, plan: &Plan) -> bool {
    let sightline = plan.at.ids().first().and_then(|id| Targeting { fight }.sightline(actor, fight.find(*id)?));
    matches!(plan.ability.kind, Kind::Attacks(_))
        && sightline.zip(shooting_range(actor)).is_some_and(|(sightline, range)| sightline.feet <= range)
        && actor.sheet.multiattack.is_empty()
        && best_damage(actor, AttackKind::Ranged) >= NEARLY_AS_GOOD * best_damage(actor, AttackKind::Melee)
}

fn would_rather_strike(it: &Combatant) -> bool {
    let is_unarmed = it.sheet.weapons().all(|weapon| weapon.tagged(Tag::BareHands));
    let is_a_caster = it.sheet.spells.len() > if is_unarmed { 0 } else { 3 }
        && it.sheet.multiattack.is_empty()
        && it.sheet.armor.is_none();
    *it.tactics() != Tactics::Skirmisher
        && !is_a_caster
        && best_damage(it, AttackKind::Melee) >= best_damage(it, AttackKind::Ranged)
}

fn shooting_range(it: &Combatant) -> Option<Feet> {
    let ranges =
        it.sheet.weapons().filter(|it| it.reach.is_none()).filter_map(|it| it.range.as_ref()?.amount.constant());
    ranges.max().map(|feet| feet.clamp(0, 600) as Feet)
}

/// To a square from which it can fight on or, if that does any good, to the nearest that is safe.
fn route_out_of_harm(fight: &Fight, actor: &Combatant, speed: Speed) -> Option<Route> {
    let router = (!fight.scene.zones.is_empty()).then(|| Router::new(fight, actor, speed))??;
    let can_be_left = router.stands_in_harm()?;
    let to_an_enemy = route_to_an_enemy(fight, actor, speed);
    // It would only have to come straight back in.
    let fights_inside = would_rather_strike(actor)
        && !router.stands_in_deadly_harm()
        && (fight.is_openly_threatened(actor) || to_an_enemy.as_ref().is_some_and(|it| it.arrives));
    let fighting_on = to_an_enemy.filter(|it| router.ends_safely(it) && (it.arrives || can_be_left && !fights_inside));
    fighting_on.or_else(|| (can_be_left && !fights_inside).then(|| router.out_of_harm())?)
}

fn route_to_an_enemy(fight: &Fight, actor: &Combatant, speed: Speed) -> Option<Route> {
    route_within(fight, actor, speed, fighting_distance(actor))
}

/// Past those whom its weapons can't harm. A caster who has nothing to cast from where it is comes into reach.
fn route_to_a_softer_enemy(fight: &Fight, estimates: &mut Estimates, actor: &Combatant, speed: Speed) -> Option<Route> {
    let surroundings = Surroundings::of(fight, actor);
    let goals = surroundings.enemies().filter(|seen| seen.is_up && estimates.could_harm(fight, actor, seen.it));
    let (router, goals) = (Router::new(fight, actor, speed)?, goals.filter_map(|seen| seen.it.space()).gather());
    let into_reach = || router.towards(&goals, Nearness::Reach(actor.melee_weapon()?.reach?));
    router.towards(&goals, fighting_distance(actor)).or_else(into_reach)
}

fn fighting_distance(actor: &Combatant) -> Nearness {
    let reach = actor.sheet.multiattack_weapons().chain(actor.melee_weapon()).filter_map(|it| it.reach).min();
    let range = Nearness::Range(shooting_range(actor).unwrap_or(USUAL_RANGE));
    reach.filter(|_| would_rather_strike(actor)).map_or(range, Nearness::Reach)
}

/// To whomever its tactics favour, if there is a way, and else to any enemy who stands.
fn route_within(fight: &Fight, actor: &Combatant, speed: Speed, nearness: Nearness) -> Option<Route> {
    let (router, surroundings) = (Router::new(fight, actor, speed)?, Surroundings::of(fight, actor));
    let towards = |is_a_goal: &dyn Fn(&Seen) -> bool| {
        let goals = surroundings.enemies().filter(|seen| seen.is_up && is_a_goal(seen));
        router.towards(&goals.filter_map(|seen| seen.it.space()).gather(), nearness)
    };
    towards(&|seen| favour(&surroundings, actor.tactics(), seen).is_some()).or_else(|| towards(&|_| true))
}

fn enemy_spaces(fight: &Fight, actor: &Combatant) -> Vec<Space> {
    Surroundings::of(fight, actor).enemies().filter(|seen| seen.is_up).filter_map(|seen| seen.it.space()).gather()
}

/// The route is none if it is at the door already, or can't get nearer.
fn route_to_a_door(fight: &Fight, actor: &Combatant, speed: Speed) -> Option<(Door, Option<Route>)> {
    let is_witless = actor.sheet.abilities.get(&Save::Int).is_some_and(|score| *score < WIT_FOR_DOORS);
    if is_witless || actor.sheet.traits.is(CreatureType::Beast) {
        return None;
    }
    let router = Router::new(fight, actor, speed)?;
    let door = router.door_towards(&enemy_spaces(fight, actor))?;
    Some((door, router.towards(&[door.barrier.square().into()], Nearness::Door(door))))
}

fn ends_with_a_shot(fight: &Fight, actor: &Combatant, route: &Route) -> bool {
    let Some((field, end)) = fight.field().zip(route.legs.last()) else { return false };
    let is_in_sight = |seen: &Seen| seen.it.space().is_some_and(|at| field.line_of_effect(actor.space_at(*end), at));
    Surroundings::of(fight, actor).enemies().any(|seen| seen.is_up && is_in_sight(seen))
}
