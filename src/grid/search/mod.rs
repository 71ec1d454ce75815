//! The placement search: every set of creatures that an area can catch, and one way to catch each.

pub mod pieces;
pub mod sweep;

use std::collections::HashMap;

use itertools::Itertools;

use super::{
    Compass, Feet, Placement, Space, TemplateCast,
    templates::{
        area::Reached,
        legality::Lookout,
        placement::{Anchor, Heading},
    },
};
use crate::lists::{Lean, Sorting};

/// A legal placement, and exactly whom casting it catches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoundPlacement {
    pub placement: Placement,
    /// Indices into the spaces searched, ascending. Never empty.
    pub caught: Vec<usize>,
}

/// How many heights above the floor are tried as origins.
const FLYING_HEIGHTS: usize = 3;

/// How many origins are swept together.
const BAND: usize = 1000;

impl TemplateCast<'_> {
    /// One placement for each distinct set of creatures that can be caught, in a repeatable order.
    ///
    /// It tries every legal intersection with every compass point, on the floor and at the commonest heights of the
    /// fliers; and from the caster, every start with every compass point and toward every creature. For a template of
    /// several pieces that covers single pieces, and some larger placements are then built greedily.
    ///
    /// Only a vast area, on a large and crowded map, is tried at fewer than all the intersections.
    pub fn search(&self, spaces: &[Space]) -> Vec<FoundPlacement> {
        let mut found = Found::default();
        for placement in self.caster_placements(spaces) {
            let caught = Reached::new(self, &placement).map(|area| area.reach(self).caught(spaces));
            found.offer(placement, caught.unwrap_or_default(), spaces);
        }
        let heights = self.heights(spaces);
        for &height in &heights {
            let mut sites = self.sites_near(spaces.iter().filter(|space| height == 0 || space.height() > 0), height);
            self.thin(&mut sites, heights.len(), spaces);
            // Bands keep a sweep in the processor's cache, but each would have to repeat the floods.
            let bands = sites.chunks(if self.fills() { usize::MAX } else { BAND });
            for (heading, band) in itertools::iproduct!(self.headings(), bands) {
                for (site, caught) in self.sweep(band, heading, spaces) {
                    found.offer(Placement::new(Anchor::At(site), heading), caught, spaces);
                }
            }
        }
        let mut choices = found.into_choices();
        let combined = self.combine(&choices, spaces);
        choices.extend(combined);
        choices
    }

    /// The same single-piece sets the plain way: lay the area at every intersection, and test each of its squares
    /// against every wall. It is the tests' oracle and the benchmark's baseline.
    pub fn search_plainly(&self, spaces: &[Space]) -> Vec<FoundPlacement> {
        let field = self.field.without_index();
        let plain = TemplateCast { field: &field, ..*self };
        let mut lookout = Lookout::new(&plain);
        let sites = itertools::iproduct!(self.heights(spaces), field.size().intersections().patch().squares())
            .filter_map(|(height, square)| lookout.site(square, height).ok());
        let ranged = sites.cartesian_product(self.headings()).map(|(site, way)| Placement::new(Anchor::At(site), way));
        let mut found = Found::default();
        for placement in self.caster_placements(spaces).into_iter().chain(ranged) {
            let Some(area) = Reached::new(&plain, &placement) else { continue };
            let reach = area.reach(&plain);
            std::hint::black_box(reach.squares().count());
            found.offer(placement, reach.caught(spaces), spaces);
        }
        found.into_choices()
    }

    fn caster_placements(&self, spaces: &[Space]) -> Vec<Placement> {
        let shape = self.template.shape;
        let Some(caster) = self.caster.filter(|_| self.is_tied() || shape.is_shot()) else { return Vec::new() };
        let targets = spaces.iter().filter(|target| shape.radius().is_none() && target.is_within(self.field.size()));
        let in_reach = targets.filter(|target| caster.rect().grown(self.extent()).overlaps(target.rect()));
        let compass = self.headings().into_iter().filter(|heading| !matches!(heading, Some(Heading::Away(_))));
        let headings = compass.chain(in_reach.map(|&target| Some(Heading::Toward(target))));
        let placements = headings.flat_map(|heading| {
            let shifts = self.shifts(heading).in_order_of(|shift| shift.abs());
            shifts.cartesian_product(self.starts(caster, heading)).map(move |(shift, start)| Placement {
                shift,
                ..Placement::new(Anchor::Caster(start - caster.rect().min), heading)
            })
        });
        placements.collect()
    }

    pub(crate) fn headings(&self) -> Vec<Option<Heading>> {
        let shape = self.template.shape;
        let compass = Compass::ALL.map(|way| Some(Heading::Compass(way)));
        let compass = compass.into_iter().filter(|_| shape.needs_direction() || shape.is_block());
        let away = self.caster.filter(|_| shape.is_shot()).map(|caster| Some(Heading::Away(caster)));
        (!shape.needs_direction()).then_some(None).into_iter().chain(away).chain(compass).gather()
    }

    /// The heights at which to try every intersection.
    fn heights(&self, spaces: &[Space]) -> Vec<Feet> {
        let flying = spaces.iter().map(|space| space.height()).filter(|&height| height > 0).counts();
        let commonest = flying.into_iter().in_order_of(|&(height, count)| (std::cmp::Reverse(count), height));
        let heights = std::iter::once(0).chain(commonest.map(|(height, _)| height).take(FLYING_HEIGHTS));
        heights.filter(|_| !self.is_tied()).gather()
    }
}

/// The best placement so far for each set, with its rank and the order in which the set was first seen.
#[derive(Default)]
struct Found(HashMap<Vec<usize>, (usize, Rank, Placement)>);

/// Lower is plainer: from the caster, then low, then with no heading, then close to those it catches.
type Rank = Option<(Feet, bool, i64)>;

impl Found {
    fn offer(&mut self, placement: Placement, caught: Vec<usize>, spaces: &[Space]) {
        let members = caught.iter().map(|&index| spaces[index]);
        let site = placement.sites().next();
        // An origin is raised only to catch a flier.
        if !members.clone().any(|space| space.height() > 0 || site.is_none_or(|site| site.height == 0)) {
            return;
        }
        let rank = site.map(|site| {
            let spread = members.map(|space| (space.centre() - site.square.corner()).length_squared()).sum();
            (site.height, placement.heading.is_some(), spread)
        });
        let order = self.0.len();
        let (_, best, kept) = self.0.entry(caught).or_insert_with(|| (order, rank, placement.clone()));
        if rank < *best {
            (*best, *kept) = (rank, placement);
        }
    }

    fn into_choices(self) -> Vec<FoundPlacement> {
        let in_order = self.0.into_iter().sorted_unstable_by_key(|(_, (order, ..))| *order);
        in_order.map(|(caught, (.., placement))| FoundPlacement { placement, caught }).gather()
    }
}
