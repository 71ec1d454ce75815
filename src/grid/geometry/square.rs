//! Squares and their names, a map's size, and rectangular patches of squares.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::plane::{HALF, Rect, SQUARE, whole_squares};
use crate::{grid::Point, lists::Lean};

/// One square, written `C4` or `AA12`. Both fields count from zero at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Square {
    pub row: u16,
    pub column: u16,
}

impl Square {
    pub const fn new(column: u16, row: u16) -> Self {
        Self { row, column }
    }

    /// The column's name: `A` to `Z`, then `AA`.
    pub fn letters(self) -> String {
        let places = std::iter::successors(Some(self.column), |rest| (rest / 26).checked_sub(1));
        let backwards: Vec<char> = places.map(|place| char::from(b'A' + (place % 26) as u8)).gather();
        backwards.iter().rev().collect()
    }

    /// The square that holds a point. On a grid line it is the one to the south or east.
    pub(crate) fn holding(point: Point) -> Option<Self> {
        Some(Self::new(point.x.div_euclid(SQUARE).try_into().ok()?, point.y.div_euclid(SQUARE).try_into().ok()?))
    }

    /// The top-left corner.
    pub(crate) fn corner(self) -> Point {
        Point::new(self.column.into(), self.row.into()) * SQUARE
    }

    pub(crate) fn centre(self) -> Point {
        self.corner() + Point::new(HALF, HALF)
    }

    pub(crate) fn rect(self) -> Rect {
        Rect::square(self.corner(), SQUARE)
    }

    /// A step off the top or the left wraps round, and so lands off any map.
    pub(crate) fn step(self, by: Point) -> Self {
        Self::new(self.column.wrapping_add_signed(by.x as i16), self.row.wrapping_add_signed(by.y as i16))
    }
}

impl Point {
    /// One square, or on a grid line those on both sides. Some may come twice.
    pub fn squares_touched(self) -> impl Iterator<Item = Square> {
        Rect::at(self).grown(1).corners().into_iter().filter_map(Square::holding)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.letters(), u32::from(self.row) + 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a square: give a column letter and a row number, such as C4")]
pub struct ParseSquareError(String);

impl FromStr for Square {
    type Err = ParseSquareError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let parse = || {
            let (letters, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
            let column = letters.bytes().try_fold(0_u16, |column, letter| {
                let place = letter.is_ascii_alphabetic().then(|| letter.to_ascii_uppercase() - b'A' + 1)?;
                column.checked_mul(26)?.checked_add(place.into())
            })?;
            Some(Self::new(column.checked_sub(1)?, digits.parse::<u16>().ok()?.checked_sub(1)?))
        };
        parse().ok_or_else(|| ParseSquareError(text.to_owned()))
    }
}

impl TryFrom<String> for Square {
    type Error = ParseSquareError;
    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Square> for String {
    fn from(square: Square) -> Self {
        square.to_string()
    }
}

/// A map's extent in squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapSize {
    pub columns: u16,
    pub rows: u16,
}

impl MapSize {
    pub fn contains(self, square: Square) -> bool {
        self.patch().index(square).is_some()
    }

    /// The bottom-right square.
    pub fn last(self) -> Square {
        Square::new(self.columns.saturating_sub(1), self.rows.saturating_sub(1))
    }

    pub(crate) fn rect(self) -> Rect {
        Rect::at(Point::ZERO).including(Square::new(self.columns, self.rows).corner())
    }

    pub(crate) fn patch(self) -> Patch {
        Patch { first: Square::new(0, 0), size: self }
    }

    /// The intersections, each named by the square whose top-left corner it is.
    pub(crate) fn intersections(self) -> Self {
        Self { columns: self.columns + 1, rows: self.rows + 1 }
    }

    /// The squares of the map that a box overlaps.
    pub(crate) fn under(self, rect: Rect) -> Patch {
        let Rect { min, max } = rect.clamped_to(self.rect());
        let min = min / SQUARE;
        let size = Self { columns: (whole_squares(max.x) - min.x) as u16, rows: (whole_squares(max.y) - min.y) as u16 };
        Patch { first: Square::new(min.x as u16, min.y as u16), size }
    }
}

impl fmt::Display for MapSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {}", self.columns, self.rows)
    }
}

/// A rectangle of squares, numbered in reading order so that a `Vec` can hold a value for each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    first: Square,
    size: MapSize,
}

impl Patch {
    pub fn area(self) -> usize {
        usize::from(self.size.columns) * usize::from(self.size.rows)
    }

    pub fn index(self, square: Square) -> Option<usize> {
        let (column, row) = (square.column.wrapping_sub(self.first.column), square.row.wrapping_sub(self.first.row));
        (column < self.size.columns && row < self.size.rows)
            .then(|| usize::from(row) * usize::from(self.size.columns) + usize::from(column))
    }

    pub fn squares(self) -> impl Iterator<Item = Square> + Clone {
        let Self { first, size } = self;
        (first.row..first.row + size.rows)
            .flat_map(move |row| (first.column..first.column + size.columns).map(move |column| Square { row, column }))
            .stepwise()
    }
}

/// A value for each square of a patch.
#[derive(Clone, Debug)]
pub(crate) struct Layer<T> {
    patch: Patch,
    values: Vec<T>,
}

impl<T: Copy> Layer<T> {
    pub fn filled(patch: Patch, value: T) -> Self {
        Self { patch, values: vec![value; patch.area()] }
    }

    pub fn from_fn(patch: Patch, value: impl FnMut(Square) -> T) -> Self {
        Self { patch, values: patch.squares().map(value).gather() }
    }

    pub fn get(&self, square: Square) -> Option<T> {
        self.patch.index(square).map(|index| self.values[index])
    }

    pub fn fill(&mut self, part: Patch, value: T) {
        for row in part.first.row..part.first.row + part.size.rows {
            if let Some(start) = self.patch.index(Square { row, ..part.first }) {
                self.values[start..][..part.size.columns.into()].fill(value);
            }
        }
    }

    /// Does nothing outside the patch.
    pub fn set(&mut self, square: Square, value: T) {
        if let Some(index) = self.patch.index(square) {
            self.values[index] = value;
        }
    }
}
