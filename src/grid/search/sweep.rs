//! The search's inner loop: whom an area catches from each of many origins.

use crate::{
    grid::{
        Feet, Placement, Point, Space, Square, TemplateCast, TemplateShape,
        geometry::{
            plane::{Rect, SQUARE, units},
            square::Layer,
        },
        map::sight::Hints,
        templates::{
            area::{Reached, Travel},
            legality::Lookout,
            placement::{Anchor, Heading, Site},
        },
    },
    lists::Lean,
};

/// How many pairs of an origin and an occupied square one search may test. It is about half a second's work at worst.
const ALLOWANCE: usize = 2_000_000;

/// How many squares can be flooded in the time that one such pair may take.
const FLOODED_PER_PAIR: usize = 4;

impl TemplateCast<'_> {
    /// The area never takes a square that is this far from its origin along either axis, or farther.
    pub(crate) fn extent(&self) -> i64 {
        let (length, width) = match self.template.shape {
            TemplateShape::Cube { side } | TemplateShape::Square { side } | TemplateShape::ArrangedCubes { side } => {
                (side, side)
            }
            TemplateShape::Cone { length, start_width, end_width } => {
                (length, end_width.unwrap_or(length).max(start_width))
            }
            TemplateShape::Line { length, width } | TemplateShape::Wall { length, thickness: width } => (length, width),
            TemplateShape::Ray { length } => (length, 0),
            round => return self.volume().map_or(units(round.radius().unwrap_or(0)), |n| n.min(300) as i64 * SQUARE),
        };
        units(length) + units(width) / 2 + 2 * SQUARE
    }

    /// The legal origins from which the area might catch one of the spaces.
    pub(crate) fn sites_near<'s>(&self, spaces: impl Iterator<Item = &'s Space>, height: Feet) -> Vec<Site> {
        let intersections = self.field.size().intersections();
        let mut near = Layer::filled(intersections.patch(), false);
        for space in spaces {
            near.fill(intersections.under(space.rect().grown(self.extent())), true);
        }
        let mut lookout = Lookout::new(self);
        let squares = intersections.patch().squares().filter(|&square| near.get(square) == Some(true));
        squares.filter_map(|square| lookout.site(square, height).ok()).gather()
    }

    /// Keeps all the sites if `sweeps` like this one fit the allowance, and else those on every nth row and column.
    pub(crate) fn thin(&self, sites: &mut Vec<Site>, sweeps: usize, spaces: &[Space]) {
        let Some(&probe) = sites.first() else { return };
        let size = self.field.size();
        let occupied: usize = spaces.iter().map(|space| size.under(space.rect()).area()).sum();
        let floods_each = self.volume().is_some() || (self.fills() && self.path_radius().is_none());
        let figures =
            self.headings().into_iter().filter_map(|way| self.figure(&Placement::new(Anchor::At(probe), way)));
        let work = figures.map(|figure| {
            let footprint = size.under(Rect::at(Point::ZERO).including(figure.bounds.max - figure.bounds.min)).area();
            let footprint = footprint.min(self.volume().unwrap_or(usize::MAX));
            let flooded = if floods_each { footprint * sites.len() } else { 0 };
            footprint.min(sites.len()) * occupied + flooded / FLOODED_PER_PAIR
        });
        let stride = (work.sum::<usize>() * sweeps / ALLOWANCE).isqrt() + 1;
        sites.retain(|site| [site.square.column, site.square.row].iter().all(|&n| usize::from(n) % stride == 0));
    }

    /// Whom the area catches from each site, with one heading.
    ///
    /// It goes creature by creature, not origin by origin. So it tests only squares that are occupied, lines to one
    /// square follow each other closely enough to share hints, and one flood back from a square serves every origin.
    pub(crate) fn sweep(&self, sites: &[Site], heading: Option<Heading>, spaces: &[Space]) -> Vec<(Site, Vec<usize>)> {
        let lay = |&site: &Site| Some((site, Reached::new(self, &Placement::new(Anchor::At(site), heading))?));
        let (separate, shared): (Vec<_>, Vec<_>) = sites
            .iter()
            .filter_map(lay)
            .partition(|(_, area)| matches!(area.travel, Travel::Within | Travel::Volume(_)));

        let intersections = self.field.size().intersections();
        let Some(band) = sites.iter().map(|site| site.square.rect()).reduce(Rect::union) else { return Vec::new() };
        let mut numbers = Layer::filled(intersections.under(band), None);
        let mut footprint = Rect::at(Point::ZERO);
        for (number, (site, area)) in shared.iter().enumerate() {
            let (Rect { min, max }, origin) = (area.figure.bounds, site.square.corner());
            footprint = footprint.including(min - origin).including(max - origin);
            numbers.set(site.square, Some(number as u32));
        }

        let mut caught = vec![Vec::new(); shared.len()];
        for (index, &space) in spaces.iter().enumerate() {
            for square in self.field.squares_of(space).filter(|&square| self.field.tile(square).is_some()) {
                let origins = Rect { min: square.rect().min - footprint.max, max: square.rect().max - footprint.min };
                let (mut hints, mut flooded) = (Hints::default(), None);
                for number in intersections
                    .under(origins.clamped_to(band))
                    .squares()
                    .filter_map(|origin| numbers.get(origin).flatten())
                {
                    let ((_, area), caught) = (&shared[number as usize], &mut caught[number as usize]);
                    if caught.last() != Some(&index)
                        && area.figure.holds(square, Some(space))
                        && (self.flows_back(area, square, &mut flooded) || area.sees(self, square, &mut hints))
                    {
                        caught.push(index);
                    }
                }
            }
        }
        // A flood that depends on its origin cannot be shared.
        let separate = separate.iter().map(|(site, area)| (*site, area.reach(self).caught(spaces)));
        shared.iter().map(|(site, _)| *site).zip(caught).chain(separate).gather()
    }

    /// Whether a path from a square to the area's origin is short enough.
    fn flows_back(&self, area: &Reached, square: Square, flooded: &mut Option<Layer<bool>>) -> bool {
        let Travel::Path(_) = area.travel else { return false };
        let bounds = square.rect().grown(self.extent());
        let flooded = flooded.get_or_insert_with(|| self.flood(bounds, area.travel).run(&[square], |_| true));
        area.seeds.iter().any(|&seed| flooded.get(seed) == Some(true))
    }
}
