//! The lasting areas that are worth keeping out of.

use super::{Landing, Placer};
use crate::{
    engine::{DamageSource, Targeting},
    games::Tag,
    grid::{Placement, Space, Square},
    lists::Lean,
    model::{Combatant, Shape, Viewer, Zone, ZoneMoment},
};

/// One of them, on a map.
pub struct Hazard<'a> {
    placer: Placer<'a>,
    placement: Placement,
    squares: Vec<Square>,
    /// It can't be waited out, or left behind.
    pub is_an_aura: bool,
    pub would_drop_the_mover: bool,
    pub holds_the_mover: bool,
}

impl<'a> Targeting<'a> {
    pub fn hazards_to(self, mover: &Combatant) -> Vec<Hazard<'a>> {
        let hazard = |zone: &'a Zone| {
            let (placer, placement) = self.zone_placer(zone)?;
            let Landing { placement, squares, .. } = placer.cover(placement, Viewer::Table).ok()?;
            Some(Hazard {
                placer,
                placement,
                squares,
                is_an_aura: zone.follows_caster(),
                would_drop_the_mover: self.would_drop(zone, mover),
                holds_the_mover: zone.inside.contains(&mover.id),
            })
        };
        self.fight.scene.zones.iter().filter(|zone| self.threatens(zone, mover)).filter_map(hazard).gather()
    }

    /// Whether someone knows of an area, and it could harm them for entering it or for staying.
    pub fn threatens(self, zone: &Zone, victim: &Combatant) -> bool {
        let lingers = zone.acts_on(ZoneMoment::Start) || zone.acts_on(ZoneMoment::End);
        zone.action.is_harmful()
            && zone.affects(victim)
            && (lingers || zone.acts_on(ZoneMoment::Enter) && !zone.inside.contains(&victim.id))
            && (self.damage_in(zone, victim) != Some(0.0) || !zone.action.conditions.is_empty())
            && self.fight.shows_zone(zone, Viewer::Table)
    }

    /// Whether a stay in an area that can be waited out would drop someone, on average.
    pub fn would_drop(self, zone: &Zone, victim: &Combatant) -> bool {
        let left = victim.sheet.hp.map(|_| f64::from(victim.health.current() + victim.health.temp));
        !zone.follows_caster() && self.damage_in(zone, victim).zip(left).is_some_and(|(damage, left)| damage >= left)
    }

    /// The mean of a lasting area's damage, past someone's defences. A save is taken to be passed half the time.
    fn damage_in(self, zone: &Zone, victim: &Combatant) -> Option<f64> {
        let (action, lasting) = (&zone.action, zone.action.lasting.as_ref()?);
        let dice = lasting.damage.as_ref().or(action.damage.as_ref())?;
        let source = DamageSource { magical: action.is_magical(), from_spell: action.is_spell() };
        let taken = self.game().defend(victim, dice.part_types().flatten().next(), dice.mean().ok()? as u32, source);
        Some(f64::from(taken) * if action.save.is_some() && !lasting.no_save { 0.75 } else { 1.0 })
    }
}

impl Hazard<'_> {
    /// At any height.
    pub fn covers(&self, space: Space) -> bool {
        self.placer.field.squares_of(space).any(|square| self.squares.binary_search(&square).is_ok())
    }

    /// Whether one step would enter it or, as a wall may lie between two squares, pass through it.
    pub fn bars_step(&self, from: Space, to: Space) -> bool {
        let is_a_wall = self.placer.action.area.as_ref().is_some_and(|area| area.shape == Shape::Wall);
        match is_a_wall || self.placer.action.tagged(Tag::Ring) {
            true => self.lies_between(from, to),
            false => self.covers(to) && !self.covers(from),
        }
    }

    /// Whether a straight move from outside would pass through it, or end in it.
    pub fn lies_between(&self, from: Space, to: Space) -> bool {
        !self.covers(from) && (self.covers(to) || self.placer.crosses(&self.placement, from, to))
    }
}
