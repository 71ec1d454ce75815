//! Which part of a map is shown, and where its squares fall on the picture.

use std::ops::Range;

use itertools::Itertools;

use crate::{
    grid::{MapSize, Space, Square},
    lists::{Lean, Sorting},
    view::picture::{
        MapScene, Token,
        canvas::{Frame, Pixel},
    },
};

/// More squares than this across a phone, and the letters on a token can't be read.
const LEGIBLE: u16 = 20;
/// Fewer than this, and nobody can tell where on the map they are.
const CONTEXT: MapSize = MapSize { columns: 14, rows: 11 };

/// A rectangle of squares.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Crop {
    pub columns: Range<u16>,
    pub rows: Range<u16>,
}

impl Crop {
    /// All of the aim, or else whoever is acting, and then as much of the rest as stays legible, nearest first.
    pub fn of(scene: &MapScene) -> Crop {
        let size = scene.field.size();
        let spaces = |wanted: fn(&Token) -> bool| {
            scene.tokens.iter().filter(move |(token, _)| wanted(token)).map(|(_, space)| Crop::from(*space))
        };
        let square = |square: &Square| Crop::from(Space::from(*square));
        let aim = scene.aimed.iter().map(square).chain(spaces(|token| token.mark.is_hit())).reduce(Crop::union);
        let heart = aim.or_else(|| spaces(|token| token.acting).chain(spaces(|_| true)).next());
        let Some(heart) = heart.filter(|_| !scene.whole && size.columns.max(size.rows) > CONTEXT.columns + 2) else {
            let explored = scene.fog.and_then(|fog| fog.explored.squares().map(|it| square(&it)).reduce(Crop::union));
            return explored
                .map_or(Crop { columns: 0..size.columns, rows: 0..size.rows }, |known| known.in_context(size));
        };
        let nearest_first =
            |crops: Vec<Crop>| crops.into_iter().in_order_of(|it| it.clone().union(heart.clone()).span());
        let lasting = scene.lasting.iter().flat_map(|area| &area.squares).map(square);
        let rest = spaces(|token| token.acting)
            .chain(nearest_first(spaces(|_| true).gather()))
            .chain(nearest_first(lasting.gather()));
        let most = heart.span().max(LEGIBLE - 2);
        let action = rest.fold(heart.clone(), |crop, next| {
            Some(crop.clone().union(next)).filter(|wider| wider.span() <= most).unwrap_or(crop)
        });
        action.in_context(size)
    }

    fn in_context(self, size: MapSize) -> Crop {
        Crop {
            columns: widen(self.columns, CONTEXT.columns, size.columns),
            rows: widen(self.rows, CONTEXT.rows, size.rows),
        }
    }

    pub fn squares(&self) -> impl Iterator<Item = Square> {
        self.rows.clone().cartesian_product(self.columns.clone()).map(|(row, column)| Square { row, column })
    }

    /// Each stretch of a row whose squares pass a test, as its first square and its length.
    pub fn runs(&self, test: impl Fn(Square) -> bool) -> impl Iterator<Item = (Square, u16)> {
        self.squares().filter(move |square| test(*square)).map(|square| (square, 1)).coalesce(|a, b| {
            if b.0 == Square::new(a.0.column + a.1, a.0.row) { Ok((a.0, a.1 + 1)) } else { Err((a, b)) }
        })
    }

    pub fn shows(&self, space: Space) -> bool {
        let meet = |a: &Range<u16>, b: &Range<u16>| a.start < b.end && b.start < a.end;
        let other = Crop::from(space);
        meet(&self.columns, &other.columns) && meet(&self.rows, &other.rows)
    }

    fn span(&self) -> u16 {
        self.columns.len().max(self.rows.len()) as u16
    }

    fn union(self, other: Crop) -> Crop {
        let join = |a: Range<u16>, b: Range<u16>| a.start.min(b.start)..a.end.max(b.end);
        Crop { columns: join(self.columns, other.columns), rows: join(self.rows, other.rows) }
    }
}

impl From<Space> for Crop {
    fn from(space: Space) -> Crop {
        let from = |start: u16| start..start.saturating_add(space.side().into());
        Crop { columns: from(space.square().column), rows: from(space.square().row) }
    }
}

/// Adds a square at each end, and more to reach a length, sliding along to stay on the map.
fn widen(range: Range<u16>, least: u16, limit: u16) -> Range<u16> {
    let length = (range.len() as u16).saturating_add(2).max(least).min(limit);
    let start = range.start.midpoint(range.end).saturating_sub(length / 2).min(limit - length);
    start..start + length
}

/// A crop, laid on the picture.
pub struct Viewport {
    pub crop: Crop,
    pub frame: Frame,
    /// The side of a square.
    pub cell: f32,
}

impl Viewport {
    /// As large as fits, at the top of the room and midway across it.
    pub fn new(crop: Crop, room: Frame) -> Viewport {
        let (columns, rows) = (crop.columns.len() as f32, crop.rows.len() as f32);
        let cell = (room.width / columns).min(room.height / rows).min(48.0);
        let frame = Frame::new([room.x + (room.width - cell * columns) / 2.0, room.y], cell * columns, cell * rows);
        Viewport { crop, frame, cell }
    }

    /// From squares east and south of the map's corner.
    pub fn spot(&self, [east, south]: [f64; 2]) -> Pixel {
        let along = |squares: f64, shown: &Range<u16>| (squares as f32 - f32::from(shown.start)) * self.cell;
        [self.frame.x + along(east, &self.crop.columns), self.frame.y + along(south, &self.crop.rows)]
    }

    /// False only for a line that lies well to one side of the frame.
    pub fn may_show(&self, [from, to]: [Pixel; 2]) -> bool {
        let [low, _, high, _] = self.frame.corners();
        (0..2).all(|axis| {
            from[axis].max(to[axis]) > low[axis] - self.cell && from[axis].min(to[axis]) < high[axis] + self.cell
        })
    }

    pub fn place(&self, space: impl Into<Space>) -> Frame {
        let space = space.into();
        let side = f32::from(space.side()) * self.cell;
        Frame::new(self.spot([space.square().column.into(), space.square().row.into()]), side, side)
    }
}
