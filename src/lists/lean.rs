//! Ways through an iterator that compile to less than the standard ones, which are built anew for each closure.

use std::fmt::{Display, Write};

pub trait Lean: Iterator + Sized {
    /// `collect` into a `Vec`, for an iterator that can't tell its length. That would compile its `next` twice over,
    /// and its `size_hint` too.
    fn gather(self) -> Vec<Self::Item> {
        let mut list = Vec::new();
        for item in self {
            list.push(item);
        }
        list
    }

    /// The items as text, with a separator between each two.
    fn joined(self, separator: &str) -> String
    where
        Self::Item: Display,
    {
        let (mut text, mut lead) = (String::new(), "");
        for item in self {
            append(&mut text, std::mem::replace(&mut lead, separator), &item);
        }
        text
    }

    /// For a chain that a much-used function returns. Its callers' `any` or `find` then compile none of its adapters.
    fn stepwise(self) -> Steps<Self> {
        Steps(self)
    }
}

impl<I: Iterator> Lean for I {}

fn append(text: &mut String, lead: &str, item: &dyn Display) {
    // Writing to a string can't fail.
    _ = write!(text, "{lead}{item}");
}

#[derive(Clone)]
pub struct Steps<I>(I);

impl<I: Iterator> Iterator for Steps<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }
}

#[cfg(test)]
mod tests {
    use super::Lean;

    #[test]
    fn an_empty_item_keeps_its_place() {
        assert_eq!(["", "a", "", "b"].iter().joined(","), ",a,,b");
        assert_eq!((0..0).joined(","), "");
    }
}
