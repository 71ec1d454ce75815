//! Rewriting sums: merging like terms, repeating dice, doubling them, and applying a caster level.

use super::{
    pool::Pool,
    sum::{Operator, Sign, Sum, Term, Value},
};
use crate::{dice::DiceError, lists::Lean};

impl Sum {
    /// The same sum with needless brackets opened and like terms merged. Its number goes last, unless it came first.
    pub fn merged(self) -> Result<Self, DiceError> {
        self.size().check()?;
        let mut terms: Vec<Term> = Vec::new();
        let (mut number, mut number_leads) = (0, false);
        let has_brackets = self.terms.iter().any(|term| matches!(term.value, Value::Bracket(_) | Value::Number(0)));
        for term in if has_brackets { self.flattened(Sign::Plus) } else { self.terms } {
            if let Some(constant) = term.constant() {
                number += constant;
                number_leads |= terms.is_empty() && constant != 0;
            } else if !terms.iter_mut().any(|earlier| earlier.merge_with(&term)) {
                terms.push(term);
            }
        }
        if number != 0 || terms.is_empty() {
            terms.insert(if number_leads { 0 } else { terms.len() }, Term::number(number));
        }
        Ok(Self { terms })
    }

    /// The sum of `times` separate rolls of this one.
    pub fn repeated(&self, times: u32) -> Result<Self, DiceError> {
        self.rewritten(|term| Ok(Term { value: term.value.repeated(times)?, ..*term }))
    }

    pub fn with_dice_doubled(&self) -> Result<Self, DiceError> {
        self.rewritten(|term| Ok(Term { value: term.value.with_dice_doubled()?, ..*term }))
    }

    pub fn at_level(&self, level: u32) -> Result<Self, DiceError> {
        self.rewritten(|term| {
            let steps = term.scaling.map_or(1, |scaling| scaling.steps(level));
            Ok(Term { sign: term.sign, value: term.value.at_level(level)?.repeated(steps)?, scaling: None })
        })
    }

    fn rewritten(&self, rewrite: impl Fn(&Term) -> Result<Term, DiceError>) -> Result<Self, DiceError> {
        Self { terms: self.terms.iter().map(rewrite).collect::<Result<_, _>>()? }.merged()
    }

    fn flattened(self, outer: Sign) -> Vec<Term> {
        let open = |term: Term| match term {
            Term { sign, value: Value::Bracket(sum), scaling: None } => sum.flattened(outer.times(sign)),
            Term { value: Value::Number(0), .. } => Vec::new(),
            _ => vec![Term { sign: outer.times(term.sign), ..term }],
        };
        self.terms.into_iter().flat_map(open).gather()
    }
}

impl Term {
    /// Adds `other` to this term if the two are like dice, and says whether it did.
    fn merge_with(&mut self, other: &Self) -> bool {
        let (Value::Pool(mine), Value::Pool(theirs)) = (&mut self.value, &other.value) else { return false };
        let alike = (self.sign, self.scaling, mine.die) == (other.sign, other.scaling, theirs.die);
        let merges = alike && mine.keep.is_none() && theirs.keep.is_none();
        if merges {
            mine.count += theirs.count;
        }
        merges
    }
}

impl Value {
    /// This value rolled once and multiplied, as when yards become feet.
    pub fn multiplied(self, factor: u32) -> Self {
        let by = (Operator::Times, Self::Number(factor.into()));
        match self {
            _ if factor == 1 => self,
            Self::Number(number) => Self::Number(number.saturating_mul(factor.into())),
            Self::Product(first, rest) => Self::Product(first, rest.into_iter().chain([by]).gather()),
            Self::Pool(_) | Self::Bracket(_) => Self::Product(Box::new(self), vec![by]),
        }
    }

    fn repeated(&self, times: u32) -> Result<Self, DiceError> {
        self.size().multiplied(times).check()?;
        if let Some(number) = self.constant() {
            return Ok(Sum::from(Term::number(number * i64::from(times))).into_value());
        }
        let is_multiplier = |(operator, by): &(Operator, Self)| *operator == Operator::Times && by.constant().is_some();
        Ok(match self {
            _ if times == 0 => Self::Number(0),
            Self::Pool(pool) if pool.keep.is_none() => Self::Pool(Pool { count: pool.count * times, ..*pool }),
            Self::Bracket(sum) => sum.repeated(times)?.into_value(),
            Self::Product(first, rest) if rest.iter().all(is_multiplier) => {
                Self::Product(Box::new(first.repeated(times)?.into_factor()), rest.clone())
            }
            // Two of `4d6kh3` are not `8d6kh6`, and two of `1d6/2` are not `2d6/2`.
            _ => {
                self.size().copied(times).check()?;
                let copy = Term { sign: Sign::Plus, value: self.clone(), scaling: None };
                Sum { terms: vec![copy; times as usize] }.into_value()
            }
        })
    }

    fn with_dice_doubled(&self) -> Result<Self, DiceError> {
        match self {
            Self::Number(_) => Ok(self.clone()),
            Self::Pool(pool) if pool.keep.is_none() => Ok(Self::Pool(Pool { count: pool.count * 2, ..*pool })),
            Self::Pool(_) => self.repeated(2),
            Self::Bracket(sum) => Ok(sum.with_dice_doubled()?.into_value()),
            Self::Product(first, rest) => Self::product_of(first, rest, Self::with_dice_doubled),
        }
    }

    fn at_level(&self, level: u32) -> Result<Self, DiceError> {
        match self {
            Self::Number(_) | Self::Pool(_) => Ok(self.clone()),
            Self::Bracket(sum) => Ok(sum.at_level(level)?.into_value()),
            Self::Product(first, rest) => Self::product_of(first, rest, |factor| factor.at_level(level)),
        }
    }

    fn product_of(
        first: &Self,
        rest: &[(Operator, Self)],
        rewrite: impl Fn(&Self) -> Result<Self, DiceError>,
    ) -> Result<Self, DiceError> {
        let rest = rest.iter().map(|(operator, factor)| Ok((*operator, rewrite(factor)?.into_factor())));
        Ok(Self::Product(Box::new(rewrite(first)?.into_factor()), rest.collect::<Result<_, DiceError>>()?))
    }
}
