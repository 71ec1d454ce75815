//! A set that is a sorted list.

use std::{borrow::Borrow, ops::Deref};

use serde::{Deserialize, Serialize};

use super::sorting::sort;

/// It reads and stores as a `BTreeSet` does. Inserting moves all that follows, so a long one must be collected.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<T>", bound(deserialize = "T: Ord + Deserialize<'de>"))]
pub struct ListSet<T>(Vec<T>);

impl<T: Ord> ListSet<T> {
    pub const fn new() -> Self {
        ListSet(Vec::new())
    }

    pub fn contains<Q: Ord + ?Sized>(&self, item: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.place(item).is_ok()
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, item: T) -> bool {
        self.place(&item).map_err(|at| self.0.insert(at, item)).is_err()
    }

    /// Returns whether it was there.
    pub fn remove<Q: Ord + ?Sized>(&mut self, item: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.place(item).map(|at| self.0.remove(at)).is_ok()
    }

    pub fn retain(&mut self, keeps: impl FnMut(&T) -> bool) {
        self.0.retain(keeps);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn difference<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a T> {
        self.0.iter().filter(|item| !other.contains(*item))
    }

    fn place<Q: Ord + ?Sized>(&self, item: &Q) -> Result<usize, usize>
    where
        T: Borrow<Q>,
    {
        self.0.binary_search_by(|own| own.borrow().cmp(item))
    }
}

impl<T> Deref for ListSet<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> Default for ListSet<T> {
    fn default() -> Self {
        ListSet(Vec::new())
    }
}

impl<T: Ord> From<Vec<T>> for ListSet<T> {
    fn from(mut items: Vec<T>) -> Self {
        sort(&mut items);
        items.dedup();
        ListSet(items)
    }
}

impl<T: Ord> FromIterator<T> for ListSet<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T: Ord> Extend<T> for ListSet<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        items.into_iter().for_each(|item| _ = self.insert(item));
    }
}

impl<T> IntoIterator for ListSet<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a ListSet<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_each_item_once_and_in_order() {
        let mut set: ListSet<u8> = serde_json::from_str("[3, 1, 3]").unwrap();
        assert_eq!([set.insert(2), set.insert(2), set.remove(&3), set.remove(&3)], [true, false, true, false]);
        assert_eq!(serde_json::to_string(&set).unwrap(), "[1,2]");
    }
}
