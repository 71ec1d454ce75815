//! Dropping repeats from a short list, which is quicker without a hash table.

use smallvec::SmallVec;

pub trait Distinct: Iterator<Item: Copy + PartialEq> + Sized {
    /// Each item the first time that it comes. The cost grows with the square of their number.
    fn distinct(self) -> impl Iterator<Item = Self::Item> {
        let mut seen = SmallVec::<[Self::Item; 8]>::new();
        self.filter(move |item| {
            let is_new = !seen.contains(item);
            if is_new {
                seen.push(*item);
            }
            is_new
        })
    }
}

impl<I: Iterator<Item: Copy + PartialEq>> Distinct for I {}
