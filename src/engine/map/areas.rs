//! A spell's area as a template on the field: where it may go, whom it hits, and where it stays.

use itertools::Itertools;

use super::{geometry, reach::feet_of};
use crate::{
    aim::{Crowd, Stake, Tally},
    dice::{DamageType, Unit},
    engine::{Cast, Engine, Sightline, Targeting},
    games::{Tag, value_of},
    grid::{self, AimError, Conventions, Field, Placement, Segment, Space, Square, Template, TemplateCast, TypedAim},
    lists::{Lean, ListMap, ListSet, Sorting},
    model::{Action, Area, Combatant, CombatantId, Refusal, Shape, Viewer, Zone, ZoneMoment},
};

/// One area, ready to be placed.
pub struct Placer<'a> {
    targeting: Targeting<'a>,
    pub(super) action: &'a Action,
    caster: Option<&'a Combatant>,
    pub(super) field: &'a Field,
    conventions: Conventions,
    template: Template,
}

/// What a placement covers.
#[derive(Debug, Clone, PartialEq)]
pub struct Landing {
    pub placement: Placement,
    pub squares: Vec<Square>,
    /// The line of a wall that has no thickness, and so no squares.
    pub plane: Option<Segment>,
    pub hits: ListMap<CombatantId, Sightline>,
}

impl Engine {
    /// Doors, newcomers and growth change who is in an area without anyone moving into it.
    pub(in crate::engine) fn refill_zones(&mut self) {
        let insides = self.fight.scene.zones.iter().map(|zone| self.targeting().zone_inside(zone)).collect_vec();
        for (zone, inside) in self.fight.scene.zones.iter_mut().zip(insides) {
            zone.inside = inside.unwrap_or_else(|| std::mem::take(&mut zone.inside));
        }
    }

    /// Has each wall act on those who passed through it. Whoever ends in it is left to `moved`.
    pub(in crate::engine) fn crossed(&mut self, paths: &[(CombatantId, Space, Space)]) -> Result<(), Refusal> {
        let crossers = |zone: &Zone| {
            let ((placer, placement), inside) =
                (self.targeting().zone_placer(zone)?, self.targeting().zone_inside(zone)?);
            let through = paths.iter().filter(|(_, from, to)| placer.crosses(&placement, *from, *to));
            let began_and_ends_outside = |id: &CombatantId| !zone.inside.contains(id) && !inside.contains(id);
            Some((zone.cast, through.map(|(id, ..)| *id).filter(began_and_ends_outside).gather()))
        };
        for (cast, ids) in self.fight.scene.zones.iter().filter_map(crossers).gather() {
            self.resolve_zone(cast, ZoneMoment::Enter, &ids)?;
        }
        Ok(())
    }
}

impl<'a> Targeting<'a> {
    /// None without a map, or for a spell with no area.
    pub fn placer(self, cast: &'a Cast) -> Option<Placer<'a>> {
        let mut placer = self.plain_placer(&cast.action, cast.caster_id())?;
        let sonic = cast.action.damage.as_ref().is_some_and(|damage| damage.types().contains(&DamageType::Sonic));
        let stops = |zone: &&Zone| zone.action.tagged(Tag::Antimagic) || sonic && zone.action.tagged(Tag::Silence);
        placer.template.solid = self
            .fight
            .scene
            .zones
            .iter()
            .filter(stops)
            .filter_map(|z| self.zone_landing(z))
            .flat_map(|landing| landing.squares)
            .collect();
        Some(placer)
    }

    /// Who is in a lasting area, if it has a place on the map.
    pub(crate) fn zone_inside(self, zone: &Zone) -> Option<ListSet<CombatantId>> {
        Some(self.zone_landing(zone)?.hits.into_keys().collect())
    }

    /// The wall that a solid area raises.
    pub(crate) fn barrier(self, cast: &Cast, placement: &Placement) -> Option<Segment> {
        self.placer(cast).filter(|_| cast.action.tagged(Tag::Solid))?.casting().wall(placement)
    }

    pub fn zone_landing(self, zone: &Zone) -> Option<Landing> {
        let (placer, placement) = self.zone_placer(zone)?;
        placer.cover(placement, Viewer::Gm).ok()
    }

    /// An area that was placed at a point stays, whatever has become of its caster's range and line of effect.
    pub(super) fn zone_placer(self, zone: &'a Zone) -> Option<(Placer<'a>, Placement)> {
        let placer = self.plain_placer(&zone.action, zone.caster.filter(|_| zone.action.range.is_none()))?;
        let round_caster = || placer.casting().place(&TypedAim::default()).ok().filter(|_| zone.follows_caster());
        let placement = zone.placement.clone().or_else(round_caster)?;
        Some((placer, placement))
    }

    fn plain_placer(self, action: &'a Action, caster: Option<CombatantId>) -> Option<Placer<'a>> {
        let (field, area, geometry) = (self.fight.field()?, action.area.as_ref()?, geometry(self.fight, action));
        let caster = caster.and_then(|id| self.fight.find(id));
        let Tally { feet, pieces, .. } = Tally::of(area);
        let template = Template {
            range: action.range.as_ref().map(feet_of).or(caster.is_none().then_some(Action::ANY_RANGE)),
            height: area.height,
            round_corners: area.corners || geometry.conventions.keep_volume,
            pieces,
            ..Template::new(shape(action, area, feet, if action.tagged(Tag::Solid) { 0 } else { geometry.wall }))
        };
        Some(Placer { targeting: self, action, caster, field, conventions: geometry.conventions, template })
    }
}

impl Placer<'_> {
    pub fn place(&self, aim: &TypedAim) -> Result<Placement, AimError> {
        self.casting().place(aim)
    }

    /// Whom a placement hits, of those that a viewer knows of. `named` are the caster's choice, where it has one.
    pub fn land(&self, placement: Placement, viewer: Viewer, named: &[CombatantId]) -> Result<Landing, AimError> {
        let mut landing = self.cover(placement, viewer)?;
        let struck = self.struck(landing.hits.iter().in_order_of(|(_, hit)| hit.feet).map(|(id, _)| *id), named);
        landing.hits.retain(|id, _| struck.contains(id));
        Ok(landing)
    }

    /// The placements worth offering, best first.
    pub fn best(&self, crowd: &Crowd, viewer: Viewer, named: &[CombatantId]) -> Vec<Placement> {
        let (placed, spaces): (Vec<_>, Vec<_>) = self.targeting.placed(viewer).into_iter().unzip();
        let choices = self.casting().search(&spaces);
        let sets = choices.iter().map(|choice| self.struck(choice.caught.iter().map(|at| placed[*at].id), named));
        let wanted = match named {
            [] => crowd.candidates().filter(|c| c.stake == Stake::Foe).map(|c| c.id).collect(),
            named => named.iter().copied().collect(),
        };
        let best = crowd.choose(&sets.collect_vec(), wanted, !named.is_empty());
        best.into_iter().map(|at| choices[at].placement.clone()).collect()
    }

    /// Those inside whom the spell touches.
    fn struck(&self, inside: impl Iterator<Item = CombatantId>, named: &[CombatantId]) -> Vec<CombatantId> {
        let chosen = self.action.area.as_ref().is_some_and(|area| area.chosen);
        let wanted = |c: &Combatant| match named {
            _ if !chosen => true,
            [] => !c.hidden && self.action.would_choose(self.caster.map(|caster| caster.side).unwrap_or_default(), c),
            named => named.contains(&c.id),
        };
        let touched = |c: &&Combatant| wanted(c) && self.targeting.can_target(self.action, self.caster, c);
        let most = self.action.targets.as_ref().map_or(usize::MAX, |_| self.action.most_targets(None) as usize);
        inside.filter_map(|id| self.targeting.fight.find(id)).filter(touched).map(|c| c.id).take(most).gather()
    }

    pub(super) fn cover(&self, placement: Placement, viewer: Viewer) -> Result<Landing, AimError> {
        let (placed, spaces): (Vec<_>, Vec<_>) = self.targeting.placed(viewer).into_iter().unzip();
        // Cover from the hidden would show in the rolls.
        let screens = self.targeting.placed(Viewer::Table).into_iter().map(|(_, space)| space).collect_vec();
        let mut outcome = self.casting().cast_behind(&placement, &spaces, &screens)?;
        if self.action.tagged(Tag::Ring) {
            outcome.squares = rim(&outcome.squares);
            let touches =
                |space: Space| outcome.squares.iter().any(|square| space.at_height(0).overlaps((*square).into()));
            outcome.hits.retain(|hit| touches(spaces[hit.index]));
        }
        let plane = self
            .casting()
            .wall(&placement)
            .filter(|_| matches!(self.template.shape, grid::TemplateShape::Wall { thickness: 0, .. }));
        let sightline = |hit: &grid::Hit| Sightline {
            feet: hit.distance,
            cover: hit.cover,
            adjacent: false,
            enemy_adjacent: false,
        };
        let hits = outcome.hits.iter().map(|hit| (placed[hit.index].id, sightline(hit))).collect();
        Ok(Landing { placement, squares: outcome.squares, plane, hits })
    }

    pub(super) fn crosses(&self, placement: &Placement, from: Space, to: Space) -> bool {
        let is_within = |space| self.casting().cast(placement, &[space]).is_ok_and(|outcome| !outcome.hits.is_empty());
        if self.action.tagged(Tag::Ring) {
            is_within(from) != is_within(to)
        } else {
            self.casting().crosses(placement, from, to)
        }
    }

    fn casting(&self) -> TemplateCast<'_> {
        let Placer { field, conventions, template, .. } = self;
        TemplateCast { field, conventions, template, caster: self.caster.and_then(Combatant::space) }
    }
}

/// The squares of an area that have a neighbour outside it. `squares` are sorted.
fn rim(squares: &[Square]) -> Vec<Square> {
    let is_inside = |column, row| squares.binary_search(&Square::new(column, row)).is_ok();
    let is_rim = |&Square { column, row }: &Square| {
        let around = |at: u16| at.saturating_sub(1)..=at + 1;
        around(column).cartesian_product(around(row)).any(|(column, row)| !is_inside(column, row))
    };
    squares.iter().copied().filter(is_rim).gather()
}

fn shape(action: &Action, area: &Area, feet: u32, wall: u32) -> grid::TemplateShape {
    let width = area.width.as_ref().map(feet_of);
    let arranged = area.size.unit != Unit::Feet || area.pieces.is_some() && !area.apart && area.shape == Shape::Cube;
    match area.shape {
        _ if arranged => grid::TemplateShape::ArrangedCubes { side: feet },
        Shape::Sphere | Shape::Burst => grid::TemplateShape::Sphere { radius: feet },
        Shape::Spread => grid::TemplateShape::Spread { radius: feet },
        Shape::Emanation => grid::TemplateShape::Emanation { radius: feet },
        Shape::Cylinder => grid::TemplateShape::Cylinder { radius: feet },
        Shape::Circle => grid::TemplateShape::Circle { radius: feet },
        Shape::Cube => grid::TemplateShape::Cube { side: feet },
        Shape::Square => grid::TemplateShape::Square { side: feet },
        Shape::Cone => {
            let start = value_of!(action.tags, Tag::StartsWide).copied();
            grid::TemplateShape::Cone { length: feet, start_width: start.unwrap_or(0), end_width: width }
        }
        Shape::Line => grid::TemplateShape::Line { length: feet, width: width.unwrap_or(5) },
        Shape::Ray => grid::TemplateShape::Ray { length: feet },
        Shape::Wall => grid::TemplateShape::Wall { length: feet, thickness: width.unwrap_or(wall) },
    }
}
