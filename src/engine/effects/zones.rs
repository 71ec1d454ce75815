//! Lasting areas: laying one down, and having it act at the moments that its spell names.

use itertools::Itertools;

use crate::{
    engine::{Cast, CastValues, Engine, Occasion},
    games::Tag,
    lists::Lean,
    model::{
        Action, ActiveCondition, CastId, Cause, Combatant, CombatantId, EventKind, OnSave, Refusal, Side, Timer,
        Viewer, Zone, ZoneMoment, effect::Variable,
    },
};

const MOST_ZONES: usize = 25;

impl Engine {
    pub(in crate::engine) fn lay_zone(
        &mut self,
        cast: &Cast,
        caught: &[CombatantId],
        struck: bool,
    ) -> Result<(), Refusal> {
        let caster = cast.caster_id().and_then(|id| self.fight.find(id));
        let clock = cast.caster_id().filter(|_| !cast.action.concentration);
        let placement = cast.aiming().and_then(|aiming| aiming.placed.clone());
        let mut zone = Zone {
            cast: cast.origin(),
            action: Action::clone(&cast.action),
            caster: cast.caster_id(),
            side: caster.map_or(Side::Neutral, |caster| caster.side),
            dc: cast.values.dc.unwrap_or(0),
            level: cast.values.level,
            slot: cast.values.slot,
            timer: clock.zip(cast.action.rounds).map(|(caster, rounds)| Timer::rounds(caster, rounds)),
            inside: Default::default(),
            barrier: placement.as_ref().and_then(|placement| self.targeting().barrier(cast, placement)),
            placement,
            struck: caught.iter().copied().filter(|_| struck).collect(),
            spared: Default::default(),
            room: cast.tally.map(|tally| tally.count() * tally.aims()),
        };
        let source = zone.caster.filter(|_| zone.follows_caster());
        zone.inside = self.targeting().zone_inside(&zone).unwrap_or_else(|| match source {
            Some(_) => self.fight.with_mates(caught.iter().copied().chain(source)),
            None => caught.iter().copied().collect(),
        });
        if !self.fight.has_map() {
            zone.spared = self.fight.with_mates(zone.inside.clone()).difference(&zone.inside).copied().collect();
        }
        let zones = &mut self.fight.scene.zones;
        // An aura that is used again is still one aura.
        let same_aura =
            |old: &Zone| old.follows_caster() && old.caster == zone.caster && old.action.name == zone.action.name;
        zones.retain(|old| old.cast != zone.cast && !same_aura(old));
        if zones.len() >= MOST_ZONES {
            return Err(Refusal::TooManyZones(MOST_ZONES));
        }
        zones.push(zone);
        Ok(())
    }

    /// Lets the lasting areas catch or release those who have changed groups.
    pub(crate) fn moved(&mut self, movers: &[CombatantId]) -> Result<(), Refusal> {
        let carried = self.carry_clingers(movers)?;
        let movers = if carried.is_empty() { movers } else { &[movers, &carried].concat() };
        self.break_parted_holds(movers);
        for cast in self.zone_casts() {
            let Some(zone) = self.zone(cast).filter(|_| !movers.is_empty()) else { continue };
            let inside = self.targeting().zone_inside(zone).unwrap_or_else(|| self.fight.inside_after(zone, movers));
            let touched = |id: &&CombatantId| self.fight.find(**id).is_some_and(|c| zone.affects(c));
            let entered: Vec<CombatantId> = inside.difference(&zone.inside).filter(touched).copied().gather();
            let left: Vec<CombatantId> = zone.inside.difference(&inside).filter(touched).copied().gather();
            let (name, secret) = (zone.action.name.clone(), !self.fight.shows_zone(zone, Viewer::Table));
            let carried = zone.follows_caster() && zone.caster.is_some_and(|caster| movers.contains(&caster));
            if !secret {
                entered.iter().for_each(|id| self.tell(*id, EventKind::Entered(name.clone())));
                left.iter().for_each(|id| self.tell(*id, EventKind::Left(name.clone())));
            }
            for zone in self.fight.scene.zones.iter_mut().filter(|zone| zone.cast == cast) {
                zone.inside = inside.clone();
                zone.spared.retain(|id| !movers.contains(id));
            }
            self.trigger(cast, if carried { ZoneMoment::Sweep } else { ZoneMoment::Enter }, &entered)?;
        }
        Ok(())
    }

    /// Has every lasting area act on those of `who` that are in it.
    pub(in crate::engine) fn trigger_all(&mut self, trigger: ZoneMoment, who: &[CombatantId]) -> Result<(), Refusal> {
        if self.fight.scene.zones.is_empty() {
            return Ok(());
        }
        self.zone_casts().into_iter().try_for_each(|cast| self.trigger(cast, trigger, who))
    }

    fn trigger(&mut self, origin: CastId, trigger: ZoneMoment, who: &[CombatantId]) -> Result<(), Refusal> {
        let is_inside = |id: &CombatantId| self.zone(origin).is_some_and(|zone| zone.inside.contains(id));
        self.resolve_zone(origin, trigger, &who.iter().copied().filter(is_inside).gather())
    }

    pub(in crate::engine) fn resolve_zone(
        &mut self,
        origin: CastId,
        trigger: ZoneMoment,
        who: &[CombatantId],
    ) -> Result<(), Refusal> {
        let Some(zone) = self.zone(origin).filter(|zone| zone.acts_on(trigger)) else { return Ok(()) };
        // Two castings of one spell don't add up on whoever stays where they overlap.
        let counts = |other: &&Zone| {
            other.cast == origin || trigger != ZoneMoment::Enter && other.action.name == zone.action.name
        };
        let was_struck = |id| self.fight.scene.zones.iter().filter(counts).any(|it| it.struck.contains(id));
        let fresh = |id| !was_struck(id) || !self.fight.scene.order.is_running();
        let caught = |id: &CombatantId| self.fight.find(*id).is_some_and(|c| zone.affects(c));
        let targets: Vec<CombatantId> = who.iter().filter(|id| caught(id) && fresh(*id)).copied().gather();

        let mut action = Action { gm: None, feature: None, ..zone.action.clone() };
        action.tags.retain(|tag| !matches!(tag, Tag::Choose(_)));
        if let Some(lasting) = action.lasting.take() {
            action.damage = lasting.damage.or(action.damage);
            action.conditions.retain(|_| !lasting.while_inside);
            if lasting.no_save {
                (action.save, action.on_save) = (None, OnSave::None);
            }
        }
        if targets.is_empty() || !action.has_effect() {
            return Ok(());
        }
        let values = CastValues {
            dc: Some(zone.dc),
            level: zone.level,
            slot: zone.slot,
            repeats: Some(origin),
            ..CastValues::default()
        };
        let cast = self.unbidden(Occasion::Zone, zone.caster, action, values);
        for zone in self.fight.scene.zones.iter_mut().filter(|zone| zone.cast == origin) {
            zone.struck.extend(targets.iter().copied());
        }
        self.resolve_apart(cast, &targets)
    }

    /// Gives the conditions of an area to whoever is inside it, and takes them from whoever is not.
    pub(in crate::engine) fn settle_zone_conditions(&mut self) {
        let is_lent = |c: &Combatant| c.conditions.iter().any(|active| matches!(active.cause, Cause::Zone(_)));

        let lends = |zone: &&Zone| zone.action.lasting.as_ref().is_some_and(|lasting| lasting.while_inside);
        let mut due = Vec::new();
        for zone in self.fight.scene.zones.iter().filter(lends) {
            let caster = zone.caster.and_then(|id| self.fight.find(id));
            let figure = |variable| {
                if variable == Variable::Slot {
                    Some(i32::from(zone.slot?).into())
                } else {
                    caster?.figure(variable, None)
                }
            };
            let amount = zone.action.amount.as_ref().map(|amount| amount.value(figure));
            let covered = zone
                .inside
                .iter()
                .filter_map(|id| self.fight.find(*id))
                .filter(|c| zone.affects(c) && zone.action.can_affect(c));
            for (bearer, condition) in covered.cartesian_product(&zone.action.conditions) {
                let active = ActiveCondition {
                    source: zone.caster,
                    amount,
                    dc: Some(zone.dc),
                    ..ActiveCondition::new(condition.clone(), Cause::Zone(zone.cast))
                };
                due.extend((!self.is_proof_against(bearer, &active)).then_some((bearer.id, active)));
            }
        }
        for id in self.ids_where(is_lent) {
            self.end_conditions(id, |active| {
                matches!(active.cause, Cause::Zone(_)) && !due.iter().any(|(bearer, it)| *bearer == id && it.is(active))
            });
        }
        for (id, active) in due {
            if let Some(bearer) = self.fight.get_mut_if(id, |c| !c.conditions.iter().any(|own| own.is(&active))) {
                bearer.conditions.push(active.clone());
                self.tell(id, EventKind::Gained(active.condition));
            }
        }
    }

    fn zone(&self, cast: CastId) -> Option<&Zone> {
        self.fight.scene.zones.iter().find(|zone| zone.cast == cast)
    }

    /// By id, since one area's damage may end another.
    fn zone_casts(&self) -> Vec<CastId> {
        self.fight.scene.zones.iter().map(|zone| zone.cast).collect()
    }
}
