//! A whole dice expression, and the ways to derive one from another.

use std::sync::Arc;

use super::{
    die::{Die, DieChange},
    limits::{MAX_NUMBER, Size},
    pool::Pool,
    sum::{Operator, Sign, Sum, Term, Value},
};
use crate::{
    dice::{DamageType, DiceError},
    lists::{Lean, sort_on},
};

/// Dice as a player or a book writes them, such as `2d6+3 fire + 1d8 cold` or `1d4 per level (max 10d4)`.
#[derive(Clone, Debug, PartialEq, Eq, serde_with::SerializeDisplay)]
pub struct Expr {
    /// At least one, and one to a type. The untyped part is last, because in print a type covers what precedes it.
    parts: Arc<[Part]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::dice) struct Part {
    pub kind: Option<DamageType>,
    pub sum: Sum,
}

impl Expr {
    /// So many dice and a number. Negative dice are subtracted.
    pub fn plain(count: i32, sides: u32, flat: i32) -> Result<Self, DiceError> {
        if count == 0 {
            return Ok(i64::from(flat).into());
        }
        let pool = Pool { count: count.unsigned_abs(), die: Die::plain(sides), keep: None }.checked()?;
        let dice =
            Term { sign: if count < 0 { Sign::Minus } else { Sign::Plus }, value: Value::Pool(pool), scaling: None };
        let terms = if flat == 0 { vec![dice] } else { vec![dice, Term::number(flat.into())] };
        Self::from(Part { kind: None, sum: Sum { terms } }).checked()
    }

    /// Whether this needs a caster level before it can be rolled.
    pub fn scales(&self) -> bool {
        self.parts.iter().any(|part| part.sum.scales())
    }

    /// The total, if neither dice nor level affect it.
    pub fn constant(&self) -> Option<i64> {
        self.parts.iter().map(|part| part.sum.constant()).sum()
    }

    /// The damage types, each once, in the order written.
    pub fn types(&self) -> Vec<DamageType> {
        self.part_types().flatten().gather()
    }

    /// The plain dice for one caster level.
    pub fn at_level(&self, level: u32) -> Result<Self, DiceError> {
        self.rewritten(|sum| sum.at_level(level))
    }

    /// Both expressions together. Whatever is untyped in `addend` joins the first type of this one.
    pub fn plus(&self, addend: &Self) -> Result<Self, DiceError> {
        let first = self.parts.iter().find_map(|part| part.kind);
        let added = addend.parts.iter().map(|part| Part { kind: part.kind.or(first), sum: part.sum.clone() });
        Self::merged(Self::group_by_type(self.parts.iter().cloned().chain(added)))
    }

    /// Both expressions together, each part with the type that it has.
    pub fn beside(&self, other: &Self) -> Result<Self, DiceError> {
        Self::merged(Self::group_by_type(self.parts.iter().chain(other.parts()).cloned()))
    }

    /// The type of each part, in the order written.
    pub fn part_types(&self) -> impl Iterator<Item = Option<DamageType>> + Clone {
        self.parts.iter().map(|part| part.kind)
    }

    /// The part that has one type, or 0.
    pub fn part(&self, kind: Option<DamageType>) -> Self {
        self.parts.iter().find(|part| part.kind == kind).map_or(0.into(), |part| part.clone().into())
    }

    /// Each part rolled once, and then scaled.
    pub fn fraction(&self, times: u32, over: u32) -> Result<Self, DiceError> {
        let factors = [(Operator::Times, times), (Operator::Divide, over)].into_iter().filter(|(_, by)| *by != 1);
        let factors = factors.map(|(operator, by)| (operator, Value::Number(by.into()))).gather();
        self.rewritten(|sum| {
            Ok(Value::Product(Box::new(sum.clone().into_value().into_factor()), factors.clone()).into())
        })
    }

    /// The sum of that many separate rolls: `2d6+1` three times is `6d6+3`.
    pub fn times(&self, times: u32) -> Result<Self, DiceError> {
        if times == 1 && self.is_plain() { Ok(self.clone()) } else { self.rewritten(|sum| sum.repeated(times)) }
    }

    /// Twice the dice and the same numbers.
    pub fn critical(&self) -> Result<Self, DiceError> {
        self.rewritten(Sum::with_dice_doubled)
    }

    /// The same dice, with `kind` for the terms that have no type.
    pub fn or_type(&self, kind: DamageType) -> Self {
        if self.part_types().all(|own| own.is_some()) {
            return self.clone();
        }
        Self::grouped_by_type(
            self.parts.iter().map(|part| Part { kind: part.kind.or(Some(kind)), sum: part.sum.clone() }),
        )
    }

    /// The same dice, with each damage type changed.
    pub fn retyped(&self, change: impl Fn(DamageType) -> DamageType) -> Self {
        Self::grouped_by_type(
            self.parts.iter().map(|part| Part { kind: part.kind.map(&change), sum: part.sum.clone() }),
        )
    }

    /// The same dice, each thrown differently. One that the change would leave unrollable stays as it is.
    pub fn changed(&self, change: DieChange) -> Self {
        let mut changed = self.clone();
        for pool in changed.pools_mut() {
            *pool = Pool { die: pool.die.changed(change), ..*pool }.checked().unwrap_or(*pool);
        }
        changed
    }

    /// A copy that shares no memory with this one.
    pub fn unshared(&self) -> Self {
        Self { parts: self.parts().into() }
    }

    /// The same with so many fewer of its first dice, unless that leaves none.
    pub fn with_fewer_dice(&self, fewer: u32) -> Option<Self> {
        let mut left = self.clone();
        let pool = left.pools_mut().into_iter().next()?;
        pool.count = pool.count.checked_sub(fewer).filter(|count| *count > 0)?;
        Some(left)
    }

    /// The sides of its first die.
    pub fn first_die(&self) -> Option<u32> {
        self.pools().first().map(|pool| pool.die.sides)
    }

    /// Whether it is one pool, one number, or the one and then the other. No rewriting makes those any simpler.
    pub fn is_plain(&self) -> bool {
        let is_pool = |term: &Term| matches!(term, Term { value: Value::Pool(_), scaling: None, .. });
        let is_number = |term: &Term| matches!(term, Term { value: Value::Number(1..), scaling: None, .. });
        match &*self.parts {
            [Part { sum, .. }] => match &sum.terms[..] {
                [only] => is_pool(only) || is_number(only),
                [first, second] => is_pool(first) && is_number(second),
                _ => false,
            },
            _ => false,
        }
    }

    pub(in crate::dice) fn new(parts: impl IntoIterator<Item = Part>) -> Result<Self, DiceError> {
        Self::grouped_by_type(parts).checked()
    }

    pub(in crate::dice) fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The same dice, with needless brackets opened and like terms merged.
    pub(in crate::dice) fn simplified(&self) -> Result<Self, DiceError> {
        self.rewritten(|sum| sum.clone().merged())
    }

    fn merged(parts: Vec<Part>) -> Result<Self, DiceError> {
        Self::without_zeros(
            parts
                .into_iter()
                .map(|part| Ok(Part { kind: part.kind, sum: part.sum.merged()? }))
                .collect::<Result<_, DiceError>>()?,
        )
    }

    fn grouped_by_type(loose: impl IntoIterator<Item = Part>) -> Self {
        Self { parts: Self::group_by_type(loose).into() }
    }

    fn group_by_type(loose: impl IntoIterator<Item = Part>) -> Vec<Part> {
        let mut parts: Vec<Part> = Vec::new();
        for part in loose {
            match parts.iter_mut().find(|earlier| earlier.kind == part.kind) {
                Some(earlier) => earlier.sum.terms.extend(part.sum.terms),
                None => parts.push(part),
            }
        }
        sort_on(&mut parts, |part| part.kind.is_none());
        parts
    }

    pub(in crate::dice) fn pools(&self) -> Vec<Pool> {
        self.clone().pools_mut().into_iter().map(|pool| *pool).collect()
    }

    /// Whoever changes a pool must call [`Expr::checked`] afterwards.
    pub(in crate::dice) fn pools_mut(&mut self) -> Vec<&mut Pool> {
        Arc::make_mut(&mut self.parts).iter_mut().flat_map(|part| part.sum.pools_mut()).gather()
    }

    pub(in crate::dice) fn size(&self) -> Size {
        self.parts.iter().map(|part| part.sum.size()).fold(Size::default(), Size::plus)
    }

    pub(in crate::dice) fn checked(self) -> Result<Self, DiceError> {
        self.size().check()?;
        Ok(self)
    }

    fn rewritten(&self, rewrite: impl Fn(&Sum) -> Result<Sum, DiceError>) -> Result<Self, DiceError> {
        let parts = self.parts.iter().map(|part| Ok(Part { kind: part.kind, sum: rewrite(&part.sum)? }));
        Self::without_zeros(parts.collect::<Result<_, DiceError>>()?)
    }

    /// Drops the parts that come to 0. If all do, the first stays.
    fn without_zeros(mut parts: Vec<Part>) -> Result<Self, DiceError> {
        let counts = |part: &Part| part.sum.constant() != Some(0);
        if parts.iter().any(counts) {
            parts.retain(counts)
        } else {
            parts.truncate(1)
        }
        Self { parts: parts.into() }.checked()
    }
}

impl From<Part> for Expr {
    fn from(part: Part) -> Self {
        Self { parts: Arc::new([part]) }
    }
}

impl From<i64> for Expr {
    /// Stops at a billion either way, so that the result can always be stored and read back.
    fn from(number: i64) -> Self {
        let limit = i64::from(MAX_NUMBER);
        Part { kind: None, sum: Term::number(number.clamp(-limit, limit)).into() }.into()
    }
}

#[cfg(test)]
mod tests {
    use super::{DamageType::*, *};

    fn dice(text: &str) -> Expr {
        text.parse().unwrap()
    }

    #[track_caller]
    fn check(derived: Result<Expr, DiceError>, expected: &str) {
        assert_eq!(derived.as_ref().unwrap().to_string(), expected);
        assert_eq!(derived, expected.parse());
    }

    #[test]
    fn adding() {
        check(dice("8d6 fire").plus(&dice("2d6")), "10d6 fire");
        check(dice("2d8 bludgeoning + 4d6 cold").plus(&dice("1d8")), "3d8 bludgeoning + 4d6 cold");
        check(dice("2d6+3").plus(&dice("1d4-3")), "2d6+1d4");
        check(dice("1d8+3").plus(&dice("1d6 fire")), "1d6 fire + 1d8+3");
        check(dice("1d6").plus(&dice("-1d6")), "1d6-1d6");
        check(dice("0").plus(&dice("1d6 fire")), "1d6 fire");
        check(dice("1 + 1 per level (max 5)").plus(&dice("2")), "3 + 1 per level (max 7)");
        assert_eq!(dice("600d6 fire").plus(&dice("600d6 cold")), Err(DiceError::TooManyDice));
    }

    #[test]
    fn repeating() {
        check(dice("2d6+1").times(3), "6d6+3");
        check(dice("2d6 fire + 1 cold").times(0), "0 fire");
        check(dice("4d6kh3").times(2), "4d6kh3+4d6kh3");
        check(dice("1d6/2").times(2), "1d6/2+1d6/2");
        check(dice("(1d8+2)*2").times(2), "(2d8+4)*2");
        assert_eq!(dice("2d6").times(u32::MAX), Err(DiceError::TooManyDice));
    }

    #[test]
    fn critical_hits() {
        check(dice("1d8+3 slashing + 2d6 fire").critical(), "2d8+3 slashing + 4d6 fire");
        check(dice("(1d8+2)*2").critical(), "(2d8+2)*2");
        check(dice("2d6ro<3").critical(), "4d6ro<3");
        check(dice("1d6 per level (max 5d6)").critical(), "2d6 per level (max 10d6)");
    }

    #[test]
    fn types() {
        check(Ok(dice("2d6 fire + 3").or_type(Fire)), "2d6+3 fire");
        check(Ok(dice("2d6 fire + 3").or_type(Cold)), "2d6 fire + 3 cold");
        assert_eq!(dice("1 fire + 2 cold + 3 fire + 4").types(), [Fire, Cold]);
    }

    #[test]
    fn constants() {
        assert_eq!(dice("7 piercing + (2+3)*2 fire").constant(), Some(17));
        assert_eq!(dice("(-7)/2").constant(), Some(-4));
        assert_eq!(dice("7/-2").constant(), Some(-4));
        assert_eq!(["1d6", "1 per level", "1/0"].map(|text| dice(text).constant()), [None; 3]);
        check(Ok(Expr::from(i64::MIN)), "-1000000000");
    }
}
