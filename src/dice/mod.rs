//! The dice language: one expression tree that is parsed, scaled by level, rolled, printed and given exact odds.
//!
//! An [`Expr`] holds one sum of terms for each damage type. Every way of making one checks it against `tree::limits`,
//! so the code that rolls it needs no guard against overflow. `docs/dice.md` describes the language.

mod command;
mod damage;
mod error;
mod explain;
mod measure;
mod odds;
mod parse;
mod print;
#[cfg(test)]
mod properties;
mod rolling;
mod stored;
mod tree;

pub use command::RollCommand;
pub use damage::DamageType;
pub use error::DiceError;
pub use measure::{Measure, Unit};
pub use odds::Distribution;
pub use parse::NUMBER_WORDS;
pub use rolling::roll::Roll;
pub use rolling::roller::{Middling, Roller, Scripted, Seeded};
pub use tree::expr::Expr;

pub use tree::die::DieChange;
