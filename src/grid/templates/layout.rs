//! How a game lays each shape on the grid: from a template and a placement to a figure.

use super::{
    beam::{ACROSS_ANY_MAP, Beam, Heading, Slant, Width},
    placement::Site,
    pose::Pose,
    solid::{Round, Solid, SolidForm},
};
use crate::{
    grid::{
        Centring, Compass, Cones, Cubes, Feet, Fit, Lines, Placement, Point, Space, TemplateCast, TemplateShape,
        geometry::plane::{FOOT, HALF, Rect, SQUARE, Span, units, whole_squares},
    },
    lists::Lean,
};

impl TemplateCast<'_> {
    /// None if the placement lacks a caster or a direction that it needs.
    pub(crate) fn figure(&self, placement: &Placement) -> Option<Solid> {
        let pose = self.pose(placement)?;
        let flat = Span::rising(pose.height, 1);
        let figure = match self.template.shape {
            TemplateShape::Sphere { radius } | TemplateShape::Spread { radius } => self.sphere(pose, radius)?,
            TemplateShape::Emanation { radius } => {
                self.sphere(pose, radius)?.and(self.surrounded(pose).map(SolidForm::Outside))
            }
            TemplateShape::Cylinder { radius } => {
                // It stands on the floor, unless the origin is too high for that and it hangs from there.
                let tall = self.tall();
                self.column(pose, radius, Span::rising((pose.height - tall).max(0), tall))
            }
            TemplateShape::Circle { radius } => self.column(pose, radius, flat),
            TemplateShape::Cube { side } => self.block(pose, side, Span::rising(pose.height, units(side)))?,
            TemplateShape::Square { side } => self.block(pose, side, flat)?,
            TemplateShape::ArrangedCubes { side } => {
                Solid::blocks(placement.sites().map(|site| site.cube(side)).gather())?
            }
            TemplateShape::Cone { length, start_width, end_width } => {
                let width = Width::tapering(units(start_width), units(end_width.unwrap_or(length)), units(length));
                self.cone(pose, units(length), width)?
            }
            TemplateShape::Line { length, width } => self.line(pose, units(length), units(width))?,
            TemplateShape::Ray { length } => shot(pose, beam(pose, self.lane(pose), units(length), Width::even(0))?),
            TemplateShape::Wall { length, thickness } => self.upright(pose, units(length), units(thickness))?,
        };
        let range = self.template.range.zip(self.caster).filter(|_| self.conventions.clip_at_range);
        Some(figure.and(range.map(|(range, caster)| counted(caster.rect(), caster.span(), units(range)))))
    }

    /// The creature that a round area is measured from, if it is not measured from an intersection.
    pub(crate) fn surrounded(&self, pose: Pose) -> Option<Space> {
        pose.body.filter(|_| pose.direction == Point::ZERO && self.conventions.centring != Centring::Corner)
    }

    /// How many squares a sphere fills when it keeps its volume: four for each whole 10-foot cube.
    pub(crate) fn volume(&self) -> Option<usize> {
        let (TemplateShape::Sphere { radius } | TemplateShape::Spread { radius }) = self.template.shape else {
            return None;
        };
        let cubic_feet = (units(radius) / FOOT).pow(3) * 4 * 355 / (3 * 113);
        (self.conventions.keep_volume && self.template.flows()).then_some((cubic_feet / 1000).max(1) as usize * 4)
    }

    fn tall(&self) -> i64 {
        self.template.height.map_or(Span::ALL.high, units)
    }

    fn sphere(&self, pose: Pose, radius: Feet) -> Option<Solid> {
        let Some(squares) = self.volume() else { return Some(Solid::round(self.round(pose, radius))) };
        let reach = Rect::at(pose.point).grown(SQUARE * squares.min(300) as i64);
        Solid::blocks(vec![(reach, Span::rising(0, pose.height + units(10)))])
    }

    fn column(&self, pose: Pose, radius: Feet, span: Span) -> Solid {
        Solid::round(Round { span: Span::ALL, ..self.round(pose, radius) }).and(SolidForm::Slab(span))
    }

    fn round(&self, pose: Pose, radius: Feet) -> Round {
        let (radius, fit) = (units(radius), self.conventions.circles);
        match (self.surrounded(pose), self.conventions.centring) {
            (Some(body), Centring::Outline) => {
                Round { centre: body.rect(), span: body.span(), radius, fit: Fit::Boxed }
            }
            (Some(body), _) => {
                Round { centre: Rect::at(body.centre()), span: Span::at(pose.height + body.width() / 2), radius, fit }
            }
            (None, _) => Round { centre: Rect::at(pose.point), span: Span::at(pose.height), radius, fit },
        }
    }

    fn block(&self, pose: Pose, side: Feet, span: Span) -> Option<Solid> {
        let snapped = self.conventions.cubes == Cubes::Snapped;
        let side = if snapped { whole_squares(units(side)).max(1) * SQUARE } else { units(side) };
        let centre = match (Heading::new(pose.direction), pose.body) {
            (Some(_), _) if !snapped => {
                let tilted = beam(pose, self.lane(pose), side, Width::even(side))?;
                return Some(Solid::beam(Beam { by_centre: true, level: None, ..tilted }).and(SolidForm::Slab(span)));
            }
            (Some(_), _) if !pose.direction.is_orthogonal() => pose.point + pose.direction * (side / 2),
            (Some(bearing), _) => self.lane(pose) + bearing.offset(side / 2, pose.shift * SQUARE),
            (None, Some(_)) if snapped => return None,
            (None, Some(body)) => body.centre(),
            (None, None) if self.runs_in_a_lane() => pose.point + Point::new(HALF, HALF),
            (None, None) => pose.point,
        };
        Solid::blocks(vec![(Rect::at(centre).grown(side / 2), span)])
    }

    fn cone(&self, pose: Pose, length: i64, width: Width) -> Option<Solid> {
        let true_shape = beam(pose, pose.point, length, width)?;
        let wedge = Beam { width: Width::tapering(0, 2 * FOOT, FOOT), by_centre: true, ..true_shape };
        if self.is_quarter_circle(pose.direction) {
            return Some(shot(pose, wedge).and(within(pose, length)));
        }
        let cone = match self.usual_cone() {
            // The rows of a diagonal cone are 1/√2 of a square apart.
            Some(Cones::Rows) if !pose.direction.is_orthogonal() => Beam { end: length * 7072 / 10_000 + 1, ..wedge },
            // A quarter of a square to one side, the true shape holds the centres of 1, 2, 3… squares.
            Some(Cones::Rows) => {
                let origin = self.lane(pose) + true_shape.bearing.offset(0, pose.lean() * SQUARE / 4);
                Beam { origin, by_centre: true, ..true_shape }
            }
            Some(Cones::QuarterOrSeven) => Beam { origin: self.lane(pose), ..true_shape },
            _ => Beam { by_centre: self.conventions.cones == Cones::Centre, ..true_shape },
        };
        Some(shot(pose, cone))
    }

    fn line(&self, pose: Pose, length: i64, width: i64) -> Option<Solid> {
        let strip = beam(pose, self.lane(pose), length, Width::even(width))?;
        if self.is_hairline() {
            // Two units are enough to overlap whatever the line touches, and too few to reach what it misses.
            // Starting half a square out leaves out the squares that touch only the origin.
            let width = Width::even(if self.conventions.lines == Lines::Touched { 2 } else { 0 });
            return Some(
                shot(pose, Beam { start: HALF, end: length * 9 / 8, width, ..strip }).and(within(pose, length)),
            );
        }
        let strip = Beam { by_centre: self.conventions.lines == Lines::Centre && width >= SQUARE, ..strip };
        Some(match self.rebound(pose, strip) {
            Some(wall) => Solid::beam(Beam { start: (2 * wall - length).min(0), end: wall, ..strip }),
            None => shot(pose, strip),
        })
    }

    /// How far a level line goes before a wall turns it back.
    fn rebound(&self, pose: Pose, strip: Beam) -> Option<i64> {
        let eye = (self.conventions.rebound && pose.climb().is_none())
            .then(|| self.eye(Pose { point: strip.origin, ..pose }))?;
        let reaches = |distance| eye.sees(&self.field.blockers, eye.point + strip.bearing.offset(distance, 0));
        let (mut open, mut shut) = (0, strip.end.min(ACROSS_ANY_MAP));
        if reaches(shut) {
            return None;
        }
        while shut - open > 1 {
            let middle = open.midpoint(shut);
            *(if reaches(middle) { &mut open } else { &mut shut }) = middle;
        }
        Some(open)
    }

    /// A wall that is aimed at a square ends there.
    fn upright(&self, pose: Pose, length: i64, thickness: i64) -> Option<Solid> {
        let wall = beam(pose, self.lane(pose), length, Width::even(thickness))?;
        let ahead = |corner: Point| wall.bearing.ahead(corner - pose.point);
        let stop = pose.target.and_then(|target| match thickness {
            0 => Some(ahead(target.rect().min)),
            _ => target.rect().corners().map(ahead).into_iter().max(),
        });
        let wall = Beam { end: stop.map_or(length, |stop| stop.min(length)), level: None, ..wall };
        Some(Solid::beam(wall).and(SolidForm::Slab(Span::rising(pose.height, self.tall()))))
    }
}

impl Site {
    /// The arranged cube of which this is the top-left corner.
    pub(crate) fn cube(self, side: Feet) -> (Rect, Span) {
        let side = whole_squares(units(side)).max(1) * SQUARE;
        (Rect::square(self.square.corner(), side), Span::rising(units(self.height), side))
    }
}

fn beam(pose: Pose, origin: Point, end: i64, width: Width) -> Option<Beam> {
    // Straight up or down has no bearing, and needs none.
    let bearing = Heading::new(pose.direction).or_else(|| pose.climb().and(Heading::new(Compass::North.step())))?;
    Some(Beam { origin, bearing, start: 0, end, width, by_centre: false, level: Some(pose.level()) })
}

/// A beam that is tipped toward its target if need be, and never hits whoever it starts from.
fn shot(pose: Pose, beam: Beam) -> Solid {
    let slant = pose.climb().map(|target| Slant::new((pose.point, pose.level()), target, beam.end, beam.width));
    let figure = slant.map_or_else(|| Solid::beam(beam), |slant| Solid::new(slant.bounds(), SolidForm::Slant(slant)));
    figure.and(pose.body.map(SolidForm::Outside))
}

fn within(pose: Pose, length: i64) -> SolidForm {
    counted(Rect::at(pose.point), Span::rising(pose.height, SQUARE), length)
}

/// The squares whose far corners are within a distance, counting 5-10-5.
fn counted(centre: Rect, span: Span, radius: i64) -> SolidForm {
    SolidForm::Round(Round { centre, span, radius, fit: Fit::FarCorner })
}
