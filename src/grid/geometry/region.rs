//! Any set of a map's squares, small in memory and when stored.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    grid::{Map, Square},
    lists::Lean,
};

/// For each row, a bit for each column. It is stored as runs of squares along the rows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Run>", into = "Vec<Run>")]
pub struct Region(BTreeMap<u16, [u64; 4]>);

/// A row, and its first and last column.
type Run = (u8, u8, u8);

impl Region {
    pub fn contains(&self, Square { column, row }: Square) -> bool {
        let word = self.0.get(&row).and_then(|words| words.get(usize::from(column / 64)));
        word.is_some_and(|word| word >> (column % 64) & 1 == 1)
    }

    /// A square that is on no map is left out.
    pub fn insert(&mut self, Square { column, row }: Square) {
        if column.max(row) < Map::MAX_SIDE {
            self.0.entry(row).or_default()[usize::from(column / 64)] |= 1 << (column % 64);
        }
    }

    /// In reading order.
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        self.0
            .iter()
            .flat_map(|(&row, words)| {
                let has = |column: &u16| words[usize::from(column / 64)] >> (column % 64) & 1 == 1;
                (0..Map::MAX_SIDE).filter(has).map(move |column| Square { column, row })
            })
            .stepwise()
    }
}

impl FromIterator<Square> for Region {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Region {
        let mut region = Region::default();
        squares.into_iter().for_each(|square| region.insert(square));
        region
    }
}

impl From<Vec<Run>> for Region {
    fn from(runs: Vec<Run>) -> Region {
        let squares =
            |(row, first, last): Run| (first..=last).map(move |column| Square::new(column.into(), row.into()));
        runs.into_iter().flat_map(squares).collect()
    }
}

impl From<Region> for Vec<Run> {
    fn from(region: Region) -> Vec<Run> {
        let singles = region.squares().map(|square| (square.row as u8, square.column as u8, square.column as u8));
        singles.coalesce(|a, b| if (a.0, a.2 + 1) == (b.0, b.1) { Ok((a.0, a.1, b.2)) } else { Err((a, b)) }).gather()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_stored_as_runs() {
        let region: Region = ["A1", "B1", "D1", "GR200"].iter().map(|name| name.parse().unwrap()).collect();
        let stored = serde_json::to_string(&region).unwrap();
        assert_eq!(stored, "[[0,0,1],[0,3,3],[199,199,199]]");
        assert_eq!(serde_json::from_str::<Region>(&stored).unwrap(), region);
    }
}
