//! Distance, reach, range and cover between two combatants on a map.

use smallvec::SmallVec;

use crate::{
    dice::Measure,
    engine::{Geometry, Sightline, Targeting},
    games::{Tag, value_of},
    grid::{Feet, Space},
    lists::Lean,
    model::{Action, AttackKind, Combatant, Refusal, Viewer, effect::Property},
};

pub(crate) const ARMS_LENGTH: Feet = 5;

impl<'a> Targeting<'a> {
    /// Why a target is beyond a weapon or a spell that picks its targets, if it is.
    pub(crate) fn check_distance(self, actor: &Combatant, target: &Combatant, action: &Action) -> Result<(), Refusal> {
        let (Some(field), Some(from), Some(to)) = (self.fight.field(), actor.space(), target.space()) else {
            return Ok(());
        };
        if action.area.is_some() || actor.id == target.id {
            return Ok(());
        }
        let conventions = self.conventions();
        let (name, distance) = (|| target.name.clone(), conventions.distance(from, to));
        let lengthened = action.attack == Some(AttackKind::Melee) && actor.is(Property::Reach);
        let reach = action.reach.map(|reach| if lengthened { reach.max(10) } else { reach });
        match (reach, action.long_range.or(action.range.as_ref().map(feet_of))) {
            _ if !field.line_of_effect(from, to) && !self.game().passes_obstacles(action) => {
                Err(Refusal::NoLineOfEffect { actor: actor.name.clone(), target: name() })
            }
            (Some(reach), _) if !field.within_reach(&conventions, from, to, reach) => {
                Err(Refusal::OutOfReach { target: name(), distance, weapon: action.name.clone(), reach })
            }
            (None, Some(range)) if distance > range => {
                Err(Refusal::OutOfRange { target: name(), distance, action: action.name.clone(), range })
            }
            _ => Ok(()),
        }
    }

    /// Whether no two targets are further apart than the spell allows.
    pub(crate) fn check_spread(self, action: &Action, targets: &[&Combatant]) -> Result<(), Refusal> {
        let spaces = targets.iter().filter_map(|target| target.space()).gather();
        if let (Some(limit), [first, rest @ ..]) = (value_of!(action.tags, Tag::AroundFirst).copied(), &spaces[..])
            && rest.iter().any(|other| self.conventions().distance(*first, *other) > limit)
        {
            return Err(Refusal::TooFarFromFirst(action.name.clone(), limit));
        }
        match value_of!(action.tags, Tag::Within).copied() {
            Some(limit) if !self.conventions().all_within(&spaces, limit) => {
                Err(Refusal::TooFarApart(action.name.clone(), limit))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn sightline(self, actor: &Combatant, target: &Combatant) -> Option<Sightline> {
        let (field, from, to) = (self.fight.field()?, actor.space()?, target.space()?);
        let Geometry { conventions, bodies_cover, .. } = super::plain_geometry(self.fight);
        let bodies = self.fight.seen_by(Viewer::Table).filter(|c| bodies_cover && !c.is_dead());
        let others: SmallVec<[Space; 16]> = bodies.filter_map(Combatant::space).collect();
        let beside = |other: Space| field.within_reach(&conventions, from, other, ARMS_LENGTH);
        let mut enemies = self.fight.seen_by(Viewer::Table).filter(|c| c.side.opposes(actor.side));
        Some(Sightline {
            feet: conventions.distance(from, to),
            cover: if actor.id == target.id {
                Default::default()
            } else {
                field.cover(&conventions, from, to, &others)
            },
            adjacent: beside(to),
            enemy_adjacent: enemies.any(|enemy| enemy.space().is_some_and(beside) && enemy.is_able()),
        })
    }

    /// The living on the map, as far as a viewer knows of them.
    pub(crate) fn placed(self, viewer: Viewer) -> Vec<(&'a Combatant, Space)> {
        self.fight.seen_by(viewer).filter(|c| !c.is_dead()).filter_map(|c| Some((c, c.space()?))).gather()
    }
}

/// How far a creature threatens: the longest reach of its weapons.
pub(crate) fn threat_range(combatant: &Combatant) -> Feet {
    let least = if combatant.is(Property::Reach) { 10 } else { ARMS_LENGTH };
    combatant.sheet.weapons().filter_map(|weapon| weapon.reach).fold(least, Feet::max)
}

/// For a measure whose level and dice have been worked in.
pub(crate) fn feet_of(measure: &Measure) -> Feet {
    measure.amount.constant().map_or(Action::ANY_RANGE, |feet| feet.clamp(0, Action::ANY_RANGE.into()) as Feet)
}
