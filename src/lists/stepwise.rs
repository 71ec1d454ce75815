//! Iterators that are compiled once, however many places go through them.
//!
//! `any`, `find` and the like compile every adapter of a chain again for each caller's closure. Behind `stepwise` they
//! have only `next` to call.

pub trait Stepwise: Iterator + Sized {
    /// For a chain that a much-used function returns.
    fn stepwise(self) -> Steps<Self> {
        Steps(self)
    }

    /// `collect` would compile the iterator's `next` twice over, and its `size_hint` too.
    fn gather(self) -> Vec<Self::Item> {
        let mut list = Vec::new();
        for item in self {
            list.push(item);
        }
        list
    }
}

impl<I: Iterator> Stepwise for I {}

#[derive(Clone)]
pub struct Steps<I>(I);

impl<I: Iterator> Iterator for Steps<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }
}
