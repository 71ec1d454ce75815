//! The fog on a map's picture. Nothing under it is drawn at all, so that no edge or blur can tell of it.

use super::viewport::Viewport;
use crate::{
    grid::{Field, Region, Space, Square},
    view::picture::{
        canvas::{Canvas, Frame, Outline},
        palette::{FOG, NIGHT},
    },
};

/// More would dim little less, and take much longer.
const MOST_LOOKOUTS: usize = 24;
/// In squares: the length of the pieces that a wall is cut into, and how far to each side of one the floor is looked
/// for.
const PIECE: f64 = 0.5;
const BESIDE: f64 = 0.02;

#[derive(Debug, Clone, Copy)]
pub struct Fog<'a> {
    pub explored: &'a Region,
    pub lookouts: &'a [Space],
}

/// A line's ends, in squares east and south of the map's corner.
type Ends = [[f64; 2]; 2];

impl Fog<'_> {
    /// Covers what has never been seen, and dims what is out of sight now.
    pub fn draw(self, canvas: &mut Canvas, view: &Viewport, field: &Field) {
        let known = view.crop.squares().filter(|square| self.explored.contains(*square));
        let in_sight = field.in_sight(known, &self.lookouts[..self.lookouts.len().min(MOST_LOOKOUTS)]);
        let cover = |test: &dyn Fn(Square) -> bool| {
            let frame =
                |(first, count): (Square, u16)| Frame { width: view.cell * f32::from(count), ..view.place(first) };
            Outline::frames(view.crop.runs(test).map(frame))
        };
        canvas.fill(&cover(&|square| !in_sight.contains(square)), NIGHT.faded(0.45));
        canvas.fill(&cover(&|square| !self.explored.contains(square)), FOG);
    }

    /// The parts of a line that have an explored square beside them.
    pub fn known_parts(self, [from, to]: Ends) -> Vec<Ends> {
        let run = [to[0] - from[0], to[1] - from[1]];
        let length = run[0].hypot(run[1]).max(BESIDE);
        let (pieces, mut parts) = ((length / PIECE).ceil(), Vec::<Ends>::new());
        let at = |piece: f64| [0, 1].map(|axis| from[axis] + run[axis] * piece / pieces);
        for piece in (0..pieces as u32).map(f64::from) {
            let [x, y] = at(piece + 0.5);
            let is_known = |side: f64| self.shows([x + side * run[1] / length, y - side * run[0] / length]);
            match parts.last_mut() {
                _ if !is_known(BESIDE) && !is_known(-BESIDE) => {}
                Some(last) if last[1] == at(piece) => last[1] = at(piece + 1.0),
                _ => parts.push([at(piece), at(piece + 1.0)]),
            }
        }
        parts
    }

    fn shows(self, [east, south]: [f64; 2]) -> bool {
        east.min(south) >= 0.0 && self.explored.contains(Square::new(east as u16, south as u16))
    }
}
