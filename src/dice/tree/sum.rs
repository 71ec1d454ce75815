//! The expression tree: sums of terms, each a number, a pool of dice, a bracket or a product.

use super::{pool::Pool, scaling::Scaling};
use crate::{dice::DiceError, lists::Lean};

/// Terms added together. There is always at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sum {
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub sign: Sign,
    pub value: Value,
    pub scaling: Option<Scaling>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// Never negative: the term holds the sign.
    Number(i64),
    Pool(Pool),
    Bracket(Sum),
    /// Worked from left to right. The list is flat, so that only brackets deepen the tree.
    Product(Box<Value>, Vec<(Operator, Value)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Plus,
    Minus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Times,
    Divide,
}

impl Sum {
    pub fn scales(&self) -> bool {
        self.terms.iter().any(|term| term.scaling.is_some() || term.value.scales())
    }

    pub fn constant(&self) -> Option<i64> {
        self.terms.iter().map(Term::constant).sum()
    }

    pub fn pools_mut(&mut self) -> Vec<&mut Pool> {
        self.terms.iter_mut().flat_map(|term| term.value.pools_mut()).gather()
    }

    /// This sum as one value, in brackets only if it needs them.
    pub fn into_value(self) -> Value {
        match self.terms.as_slice() {
            [Term { sign: Sign::Plus, value, scaling: None }] => value.clone(),
            _ => Value::Bracket(self),
        }
    }
}

impl From<Term> for Sum {
    fn from(term: Term) -> Self {
        Self { terms: vec![term] }
    }
}

impl From<Value> for Sum {
    fn from(value: Value) -> Self {
        Term { sign: Sign::Plus, value, scaling: None }.into()
    }
}

impl Term {
    pub fn number(number: i64) -> Self {
        let sign = if number < 0 { Sign::Minus } else { Sign::Plus };
        Self { sign, value: Value::Number(number.abs()), scaling: None }
    }

    pub fn constant(&self) -> Option<i64> {
        if self.scaling.is_some() { None } else { self.value.constant().map(|number| self.sign.apply(number)) }
    }
}

impl Value {
    pub fn scales(&self) -> bool {
        match self {
            Self::Number(_) | Self::Pool(_) => false,
            Self::Bracket(sum) => sum.scales(),
            Self::Product(first, rest) => first.scales() || rest.iter().any(|(_, factor)| factor.scales()),
        }
    }

    pub fn constant(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Pool(_) => None,
            Self::Bracket(sum) => sum.constant(),
            Self::Product(first, rest) => rest
                .iter()
                .try_fold(first.constant()?, |left, (operator, right)| operator.apply(left, right.constant()?).ok()),
        }
    }

    fn pools_mut(&mut self) -> Vec<&mut Pool> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Pool(pool) => vec![pool],
            Self::Bracket(sum) => sum.pools_mut(),
            Self::Product(first, rest) => {
                first.pools_mut().into_iter().chain(rest.iter_mut().flat_map(|(_, factor)| factor.pools_mut())).gather()
            }
        }
    }

    /// This value in a form that can stand in a product.
    pub fn into_factor(self) -> Self {
        if matches!(self, Self::Product(..)) { Self::Bracket(self.into()) } else { self }
    }
}

impl Sign {
    pub fn apply(self, number: i64) -> i64 {
        match self {
            Self::Plus => number,
            Self::Minus => -number,
        }
    }

    pub fn times(self, other: Self) -> Self {
        if self == other { Self::Plus } else { Self::Minus }
    }
}

impl Operator {
    /// Division rounds down, as the games do.
    pub fn apply(self, left: i64, right: i64) -> Result<i64, DiceError> {
        match self {
            Self::Times => Ok(left * right),
            Self::Divide if right == 0 => Err(DiceError::DivisionByZero),
            Self::Divide => Ok((left * right.signum()).div_euclid(right.abs())),
        }
    }
}
