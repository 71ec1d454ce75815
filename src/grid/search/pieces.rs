//! Placements of several pieces, built greedily because there are too many to try them all.

use std::{cmp::Reverse, collections::HashSet};

use itertools::Itertools;

use super::FoundPlacement;
use crate::{
    grid::{
        Compass, Feet, Point, Space, Square, TemplateCast, TemplateShape,
        geometry::plane::{Rect, units},
        templates::{area::Reached, legality::Lookout, placement::Site},
    },
    lists::{Lean, Sorting},
};

/// How many of the fullest single pieces are grown.
const SEEDS: usize = 8;

impl TemplateCast<'_> {
    /// Grows each seed a piece at a time, and keeps every step that catches a set not yet seen.
    pub(crate) fn combine(&self, singles: &[FoundPlacement], spaces: &[Space]) -> Vec<FoundPlacement> {
        if self.template.most_pieces() == 1 {
            return Vec::new();
        }
        let singles_at_sites = singles.iter().filter(|single| single.placement.sites().next().is_some());
        let fullest = singles_at_sites.in_order_of(|single| Reverse(single.caught.len())).collect_vec();
        let steps = fullest.iter().take(SEEDS).flat_map(|&seed| {
            let grow = |choice: &FoundPlacement| match self.template.shape {
                _ if choice.placement.more.len() + 1 >= self.template.most_pieces() => None,
                TemplateShape::ArrangedCubes { side } => self.add_cube(choice, side, spaces),
                _ => add_piece(choice, &fullest),
            };
            std::iter::successors(Some(seed.clone()), grow)
        });
        let mut seen: HashSet<Vec<usize>> = singles.iter().map(|single| single.caught.clone()).collect();
        steps.filter(|step| seen.insert(step.caught.clone())).gather()
    }

    /// Adds the neighbouring cube that comes nearest to someone not yet caught.
    fn add_cube(&self, choice: &FoundPlacement, side: Feet, spaces: &[Space]) -> Option<FoundPlacement> {
        let lookout = Lookout::new(self);
        let cubes = choice.placement.sites().gather();
        let (first, level) = cubes.first()?.cube(side);
        let free = spaces
            .iter()
            .enumerate()
            .filter(|(index, space)| choice.caught.binary_search(index).is_err() && space.span().overlaps(level));
        // Whoever stands in a cube and is still not caught is behind a wall, and more cubes would not help.
        let free = free.map(|(_, space)| space.rect());
        let free = free.filter(|&rect| !cubes.iter().any(|site| site.cube(side).0.overlaps(rect))).gather();
        let ways = Compass::ALL.map(|way| way.step());
        let ways = ways.into_iter().filter(|way| way.is_orthogonal() || self.conventions.cubes_join_at_corners);
        let neighbours = itertools::iproduct!(&cubes, ways).filter_map(|(site, way): (&Site, Point)| {
            Some(Site { square: Square::holding(site.square.corner() + way * (first.max - first.min).x)?, ..*site })
        });
        let nearness = |site: &Site| {
            let middle = Rect::at(site.cube(side).0.centre()).grown(units(side) / 2 - 1);
            free.iter().map(|&rect| middle.gap(rect).length_squared()).min()
        };
        let usable = neighbours.filter(|site| {
            cubes.iter().all(|cube| cube.square != site.square) && lookout.in_range(site.square, site.height).is_ok()
        });
        let (_, next) =
            usable.filter_map(|site| Some((nearness(&site)?, site))).min_by_key(|&(nearness, _)| nearness)?;
        let mut placement = choice.placement.clone();
        placement.more.push(next);
        let caught = Reached::new(self, &placement)?.reach(self).caught(spaces);
        Some(FoundPlacement { placement, caught })
    }
}

/// Adds the separate piece that catches the most who are not yet caught. The singles are sorted fullest first.
fn add_piece(choice: &FoundPlacement, singles: &[&FoundPlacement]) -> Option<FoundPlacement> {
    let (mut best, mut most) = (None, 0);
    for single in singles.iter().filter(|single| single.placement.heading == choice.placement.heading) {
        if single.caught.len() <= most {
            break;
        }
        let gain = single.caught.iter().filter(|index| choice.caught.binary_search(index).is_err()).count();
        if gain > most {
            (best, most) = (Some(single), gain);
        }
    }
    let (best, mut placement) = (best?, choice.placement.clone());
    placement.more.extend(best.placement.sites());
    Some(FoundPlacement { placement, caught: choice.caught.iter().merge(&best.caught).dedup().copied().gather() })
}
