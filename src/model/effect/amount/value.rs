//! A number with dice of one size: what an amount comes to for one creature.

use std::{fmt, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{
    dice::{DiceError, Expr},
    model::effect::UnreadableRule,
};

const MOST_DICE: i32 = 200;
const MOST_ADDED: i32 = 99_999;

/// `3`, `1d10+5` or `-1d4`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Value {
    /// Negative dice are subtracted.
    pub count: i32,
    pub sides: u8,
    pub flat: i32,
}

impl Value {
    pub fn dice(count: i32, sides: u8) -> Value {
        Value { count, sides, flat: 0 }.bounded()
    }

    /// What it comes to with every die on its highest face.
    pub fn number(self) -> i32 {
        self.count * i32::from(self.sides) + self.flat
    }

    /// The same, and never below zero.
    pub fn most(self) -> u32 {
        self.number().max(0).unsigned_abs()
    }

    pub fn expr(self) -> Result<Expr, DiceError> {
        Expr::plain(self.count, self.sides.into(), self.flat)
    }

    pub fn plus(self, other: Value) -> Value {
        Value { count: self.count + other.count, sides: self.sides.max(other.sides), flat: self.flat + other.flat }
            .bounded()
    }

    /// A number times dice is that many times the dice.
    pub fn times(self, other: Value) -> Value {
        let (value, by) = if other.count == 0 { (self, other.flat) } else { (other, self.number()) };
        Value { count: value.count.saturating_mul(by), flat: value.flat.saturating_mul(by), ..value }.bounded()
    }

    pub fn halved(self, up: bool) -> Value {
        let half = |number: i32| (number + i32::from(up)).div_euclid(2);
        Value { count: half(self.count), flat: half(self.flat), ..self }.bounded()
    }

    fn bounded(self) -> Value {
        let count = self.count.clamp(-MOST_DICE, MOST_DICE);
        Value { count, sides: if count == 0 { 0 } else { self.sides }, flat: self.flat.clamp(-MOST_ADDED, MOST_ADDED) }
    }
}

impl From<i32> for Value {
    fn from(flat: i32) -> Value {
        Value { flat, ..Value::default() }.bounded()
    }
}

impl FromStr for Value {
    type Err = UnreadableRule;

    fn from_str(text: &str) -> Result<Value, UnreadableRule> {
        let read = || match text.split_once('d') {
            None => Some(Value::from(text.parse::<i32>().ok()?)),
            Some((count, rest)) => {
                let (sides, flat) = rest.find(['+', '-']).map_or((rest, "0"), |at| rest.split_at(at));
                let count = if count.is_empty() { 1 } else { count.parse().ok()? };
                Some(Value { count, sides: sides.parse::<std::num::NonZeroU8>().ok()?.get(), flat: flat.parse().ok()? })
            }
        };
        let fits = |value: &Value| *value == value.bounded() && value.flat.abs() < MOST_ADDED;
        read().filter(fits).ok_or_else(|| UnreadableRule::Amount(text.to_owned()))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Value { count: 0, flat, .. } => write!(f, "{flat}"),
            Value { count, sides, flat: 0 } => write!(f, "{count}d{sides}"),
            Value { count, sides, flat } => write!(f, "{count}d{sides}{flat:+}"),
        }
    }
}
