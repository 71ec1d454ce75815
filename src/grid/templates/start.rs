//! Where on the caster's outline a cone, a line or a cube may start.

use super::placement::Heading;
use crate::{
    grid::{
        Compass, Cones, Cubes, Lines, Map, Point, Space, TemplateCast, TemplateShape,
        geometry::plane::{HALF, Rect, SQUARE, units, whole_squares},
    },
    lists::Sorting,
};

impl TemplateCast<'_> {
    /// The points from which the area may leave the caster, the usual one first.
    pub(crate) fn starts(&self, caster: Space, heading: Option<Heading>) -> Vec<Point> {
        let (rect, centre) = (caster.rect(), caster.centre());
        let points = itertools::iproduct!(0..=caster.width() / HALF, 0..=caster.width() / HALF)
            .map(|(y, x)| rect.min + Point::new(x, y) * HALF);
        let from = |target: Point| move |point: &Point| (*point - target).length_squared();
        let way = match heading {
            None => return points.filter(|point| point.is_intersection()).in_order_of(from(centre)).collect(),
            Some(Heading::Compass(way)) => Some(way),
            Some(Heading::Toward(target)) if self.keeps_to_compass() => Compass::nearest(target.centre() - centre),
            Some(Heading::Toward(_) | Heading::Away(_)) => None,
        };
        match (way, heading) {
            (Some(way), _) => {
                let step = way.step();
                let ahead = rect.nearest_to(centre + step * caster.width());
                // Of two that tie, the right-hand one has the caster's own row to its left, where a line leans.
                let order = |point: &Point| (from(ahead)(point), -step.cross(*point - centre));
                let suits = |point: &Point| self.suits(*point, step, *point == ahead);
                points.filter(|&point| faces(rect, point, step)).filter(suits).in_order_of(order).collect()
            }
            (None, Some(Heading::Toward(target))) if target != caster => {
                let offset = target.centre() - centre;
                let facing = points.filter(|&point| offset == Point::ZERO || faces(rect, point, offset));
                let usable = facing.filter(|point| point.is_intersection() || !self.is_hairline());
                usable.in_order_of(from(target.centre())).collect()
            }
            (None, _) => Vec::new(),
        }
    }

    /// The sideways variants that the caster may choose between.
    pub(crate) fn shifts(&self, heading: Option<Heading>) -> std::ops::RangeInclusive<i16> {
        if !matches!(heading, Some(Heading::Compass(way)) if way.step().is_orthogonal()) {
            return 0..=0;
        }
        match self.template.shape {
            TemplateShape::Cube { side } | TemplateShape::Square { side }
                if self.conventions.cubes == Cubes::Snapped =>
            {
                let slack = ((whole_squares(units(side)) - 1) / 2).clamp(0, Map::MAX_SIDE.into()) as i16;
                -slack..=slack
            }
            _ if self.usual_cone() == Some(Cones::Rows) => 0..=1,
            _ if self.is_hairline() && self.conventions.lines == Lines::Crossed => 0..=1,
            _ => 0..=0,
        }
    }

    fn suits(&self, point: Point, step: Point, dead_ahead: bool) -> bool {
        if step.is_orthogonal() {
            point.is_intersection() == (self.is_hairline() || !self.runs_in_a_lane())
        } else if self.template.shape.is_block() && self.conventions.cubes == Cubes::Snapped {
            // From the corner itself, a cube would share no edge with the caster.
            point.is_intersection() && !dead_ahead
        } else {
            dead_ahead || (point.is_intersection() && (self.is_hairline() || self.is_quarter_circle(step)))
        }
    }

    /// Whether, going straight along the grid, the area is centred on a row of squares instead of on a grid line.
    pub(crate) fn runs_in_a_lane(&self) -> bool {
        let odd = |feet| whole_squares(units(feet)).max(1) % 2 == 1;
        match self.template.shape {
            TemplateShape::Cone { .. } => !self.is_quarter_circle(Compass::North.step()),
            TemplateShape::Line { .. } if self.is_hairline() => self.conventions.lines == Lines::Crossed,
            TemplateShape::Wall { thickness: 0, .. } => false,
            TemplateShape::Line { width, .. } | TemplateShape::Wall { thickness: width, .. } => odd(width),
            TemplateShape::Cube { side } | TemplateShape::Square { side } => odd(side),
            _ => true,
        }
    }

    /// Whether it is a line that the game draws with no width, from an intersection.
    pub(crate) fn is_hairline(&self) -> bool {
        matches!(self.template.shape, TemplateShape::Line { width, .. } if units(width) <= SQUARE)
            && matches!(self.conventions.lines, Lines::Touched | Lines::Crossed)
    }

    /// The game's kind of cone, unless the template is something else or has widths of its own.
    pub(crate) fn usual_cone(&self) -> Option<Cones> {
        matches!(self.template.shape, TemplateShape::Cone { start_width: 0, end_width: None, .. })
            .then_some(self.conventions.cones)
    }

    pub(crate) fn is_quarter_circle(&self, direction: Point) -> bool {
        match self.usual_cone() {
            Some(Cones::Quarter) => true,
            Some(Cones::QuarterOrSeven) => self.template.shape != TemplateShape::cone(15) || !direction.is_orthogonal(),
            _ => false,
        }
    }

    /// Whether the area can point only at the eight compass points.
    pub(crate) fn keeps_to_compass(&self) -> bool {
        matches!(self.usual_cone(), Some(Cones::Rows | Cones::Quarter | Cones::QuarterOrSeven))
            || (self.template.shape.is_block() && self.conventions.cubes == Cubes::Snapped)
    }
}

/// Whether a point is on a side of the box that looks in a direction.
fn faces(rect: Rect, point: Point, direction: Point) -> bool {
    !rect.contains(point + direction.signum())
}
