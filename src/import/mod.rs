//! Users' files, turned into records and a list of problems.

mod form;

pub use form::{SpellField, SpellForm};
