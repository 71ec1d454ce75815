//! Stable sorting that is compiled once.
//!
//! The standard sorts are compiled afresh for each closure, and that was a tenth of this library's code.

use std::{cmp::Ordering, vec::IntoIter};

use super::Lean;

/// Up to this length, moving each item back to its place is quickest.
const SHORT: usize = 16;

pub trait Sorting: Iterator + Sized {
    fn in_order(self) -> IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut items = self.gather();
        sort(&mut items);
        items.into_iter()
    }

    /// Each key is worked out once.
    fn in_order_of<K: Ord>(self, key: impl FnMut(&Self::Item) -> K) -> IntoIter<Self::Item> {
        let mut items = self.gather();
        sort_on(&mut items, key);
        items.into_iter()
    }
}

impl<I: Iterator> Sorting for I {}

pub fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, &T::cmp);
}

pub(super) fn sort_by<T>(items: &mut [T], compare: &dyn Fn(&T, &T) -> Ordering) {
    if items.len() > 1 {
        arrange(items.len(), &mut Compared { items, compare });
    }
}

pub fn sort_on<T, K: Ord>(items: &mut [T], mut key: impl FnMut(&T) -> K) {
    if items.len() > 1 {
        let mut keys = Vec::with_capacity(items.len());
        for item in &*items {
            keys.push(key(item));
        }
        arrange(items.len(), &mut Keyed { keys: &mut keys, items });
    }
}

/// A list whose type has been forgotten.
trait Places {
    fn compare(&self, a: usize, b: usize) -> Ordering;
    fn swap(&mut self, a: usize, b: usize);
}

struct Keyed<'a, K, T> {
    keys: &'a mut [K],
    items: &'a mut [T],
}

impl<K: Ord, T> Places for Keyed<'_, K, T> {
    fn compare(&self, a: usize, b: usize) -> Ordering {
        self.keys[a].cmp(&self.keys[b])
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.keys.swap(a, b);
        self.items.swap(a, b);
    }
}

struct Compared<'a, T> {
    items: &'a mut [T],
    compare: &'a dyn Fn(&T, &T) -> Ordering,
}

impl<T> Places for Compared<'_, T> {
    fn compare(&self, a: usize, b: usize) -> Ordering {
        (self.compare)(&self.items[a], &self.items[b])
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.items.swap(a, b);
    }
}

fn arrange(length: usize, list: &mut dyn Places) {
    if length <= SHORT {
        for mut at in 1..length {
            while at > 0 && list.compare(at - 1, at).is_gt() {
                list.swap(at - 1, at);
                at -= 1;
            }
        }
        return;
    }
    let mut sources = Vec::from_iter(0..length);
    sources.sort_by(|a, b| list.compare(*a, *b));
    // Each cycle of the permutation is followed once, and its places are marked as their own sources.
    for start in 0..length {
        let mut at = start;
        while sources[at] != start {
            let source = std::mem::replace(&mut sources[at], at);
            if source == at {
                break;
            }
            list.swap(at, source);
            at = source;
        }
        sources[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::dice::{Roller, Seeded};

    #[test]
    fn it_agrees_with_the_standard_stable_sort_at_every_length() {
        let dice = &mut Seeded::new(1);
        for length in (0..4 * SHORT).chain([1000]) {
            let items = (0..length).map(|at| (dice.die(9), at)).collect_vec();
            assert!(items.iter().in_order_of(|it| it.0).eq(items.iter().sorted_by_key(|it| it.0)), "{items:?}");
            assert!(items.iter().rev().in_order().eq(items.iter().sorted()), "{items:?}");
        }
    }
}
