//! Rolling an expression, and the record of how its dice fell.

use std::cmp::Reverse;
use std::fmt::{self, Display, Write};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::limits::MAX_EXPLOSIONS;
use super::pool::{Die, End, Pool};
use super::print::Joint;
use super::sum::{Operator, Sum, Value};
use super::{DamageType, DiceError, Expr, Roller};

/// A pool with more dice than this shows only its total.
const MAX_FACES_SHOWN: u32 = 40;

/// The outcome of rolling an [`Expr`]. It prints its arithmetic: `4d6kh3 (6 5 3, dropped 1) + 2 = 16`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll {
    /// What stands before the `=`; empty for a bare number. As text, it outlives any change to the tree.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    working: String,
    parts: Vec<(Option<DamageType>, i64)>,
}

impl Roll {
    pub fn total(&self) -> i64 {
        self.parts.iter().fold(0, |total, &(_, amount)| total.saturating_add(amount))
    }

    /// The amount of each damage type, with anything untyped last.
    pub fn parts(&self) -> &[(Option<DamageType>, i64)] {
        &self.parts
    }
}

impl Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.working.is_empty() {
            write!(f, "{} = ", self.working)?;
        }
        match self.parts[..] {
            [(Some(kind), amount)] => write!(f, "{amount} {kind}"),
            _ => write!(f, "{}", self.total()),
        }
    }
}

impl Expr {
    /// Throws the dice from left to right, finishing each die's reroll and explosions before the next.
    pub fn roll(&self, roller: &mut dyn Roller) -> Result<Roll, DiceError> {
        if self.scales() {
            return Err(DiceError::NeedsLevel);
        }
        let mut rolling = Rolling { roller, working: String::with_capacity(64) };
        let mut parts = Vec::with_capacity(self.parts().len());
        for part in self.parts() {
            let joint = if parts.is_empty() { Joint::Start } else { Joint::Spaced };
            parts.push((part.kind, rolling.sum(&part.sum, joint)?));
            if let Some(kind) = part.kind.filter(|_| self.parts().len() > 1) {
                rolling.note(format_args!(" {kind}"));
            }
        }
        let is_bare_number = rolling.working.parse::<i64>().is_ok();
        Ok(Roll { working: if is_bare_number { String::new() } else { rolling.working }, parts })
    }
}

/// A roll under way.
struct Rolling<'a> {
    roller: &'a mut dyn Roller,
    working: String,
}

/// How one die fell.
struct Throw {
    total: u32,
    rerolled: Option<u32>,
    dropped: bool,
}

impl Rolling<'_> {
    fn sum(&mut self, sum: &Sum, mut joint: Joint) -> Result<i64, DiceError> {
        let mut total = 0;
        for term in &sum.terms {
            self.working.push_str(joint.with(term.sign));
            total += term.sign.apply(self.value(&term.value)?);
            joint = Joint::Spaced;
        }
        Ok(total)
    }

    fn value(&mut self, value: &Value) -> Result<i64, DiceError> {
        match value {
            Value::Number(number) => {
                self.note(format_args!("{number}"));
                Ok(*number)
            }
            Value::Pool(pool) => Ok(self.pool(*pool)),
            Value::Bracket(sum) => {
                self.working.push('(');
                let total = self.sum(sum, Joint::Start)?;
                self.working.push(')');
                Ok(total)
            }
            Value::Product(first, rest) => rest.iter().try_fold(self.value(first)?, |left, (operator, right)| {
                // Two asterisks on a line would turn into italics in chat.
                self.working.push_str(if *operator == Operator::Times { " × " } else { " / " });
                operator.apply(left, self.value(right)?)
            }),
        }
    }

    fn pool(&mut self, pool: Pool) -> i64 {
        let mut throws = (0..pool.count).map(|_| self.throw(pool.die)).collect_vec();
        drop_unkept(&mut throws, pool);
        let kept = throws.iter().filter(|throw| !throw.dropped);
        let total = kept.clone().map(|throw| i64::from(throw.total)).sum();
        if pool.count > MAX_FACES_SHOWN {
            self.note(format_args!("{pool} (… {total})"));
            return total;
        }
        let sides = pool.die.sides;
        self.note(format_args!("{pool}"));
        self.faces(" (", kept.map(|throw| throw.total), sides);
        self.faces(", dropped ", throws.iter().filter(|throw| throw.dropped).map(|throw| throw.total), sides);
        self.faces(", rerolled ", throws.iter().filter_map(|throw| throw.rerolled), sides);
        self.working.push(')');
        total
    }

    fn throw(&mut self, die: Die) -> Throw {
        let first = self.roller.die(die.sides);
        let rerolled = die.rerolls(first).then_some(first);
        let mut face = if rerolled.is_some() { self.roller.die(die.sides) } else { first };
        let mut total = face;
        for _ in 0..MAX_EXPLOSIONS {
            if !die.explodes || face < die.sides {
                break;
            }
            face = self.roller.die(die.sides);
            total += face;
        }
        Throw { total, rerolled, dropped: false }
    }

    /// Lists dice under `heading`, if there are any. One that exploded is spelt out as `6+6+2`.
    fn faces(&mut self, heading: &str, totals: impl Iterator<Item = u32>, sides: u32) {
        for (index, mut left) in totals.enumerate() {
            self.working.push_str(if index == 0 { heading } else { " " });
            while left > sides {
                self.note(format_args!("{sides}+"));
                left -= sides;
            }
            // Most faces are one digit, and formatting one costs more than rolling it.
            match char::from_digit(left, 10) {
                Some(digit) => self.working.push(digit),
                None => self.note(format_args!("{left}")),
            }
        }
    }

    fn note(&mut self, text: fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = self.working.write_fmt(text);
    }
}

fn drop_unkept(throws: &mut [Throw], pool: Pool) {
    let (kept, end) = pool.kept();
    if kept == pool.count {
        return;
    }
    let mut best_first = throws.iter_mut().collect_vec();
    match end {
        End::High => best_first.sort_by_key(|throw| Reverse(throw.total)),
        End::Low => best_first.sort_by_key(|throw| throw.total),
    }
    best_first.into_iter().skip(kept as usize).for_each(|throw| throw.dropped = true);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Scripted;

    #[track_caller]
    fn check(text: &str, faces: &[u32], expected: &str) -> Roll {
        let mut dice = Scripted::new(faces.iter().copied());
        let roll = text.parse::<Expr>().unwrap().roll(&mut dice).unwrap();
        assert_eq!((roll.to_string().as_str(), dice.left()), (expected, 0));
        assert_eq!(serde_json::from_value::<Roll>(serde_json::to_value(&roll).unwrap()).unwrap(), roll);
        roll
    }

    #[test]
    fn arithmetic() {
        check("8d6 fire", &[6, 5, 5, 4, 3, 3, 2, 1], "8d6 (6 5 5 4 3 3 2 1) = 29 fire");
        check("(1d8+2)*2", &[5], "(1d8 (5) + 2) × 2 = 14");
        check("1d6/2", &[5], "1d6 (5) / 2 = 2");
        check("-1d4-1", &[3], "-1d4 (3) - 1 = -4");
        check("27 fire", &[], "27 fire");
        check("-7", &[], "-7");
        check("41d6", &[2; 41], "41d6 (… 82) = 82");
    }

    #[test]
    fn modifiers() {
        check("4d6kh3+2", &[6, 1, 5, 3], "4d6kh3 (6 5 3, dropped 1) + 2 = 16");
        check("2d20kl1", &[17, 4], "2d20kl1 (4, dropped 17) = 4");
        check("3d6dl1", &[2, 2, 5], "3d6dl1 (2 5, dropped 2) = 7");
        check("3d6dh2", &[2, 1, 5], "3d6dh2 (1, dropped 2 5) = 1");
        check("2d6ro<3", &[2, 1, 3], "2d6ro<3 (1 3, rerolled 2) = 4");
        check("2d6!", &[6, 6, 2, 3], "2d6! (6+6+2 3) = 17");
        check("1d2!", &[2; 21], &format!("1d2! ({}) = 42", ["2"; 21].join("+")));
    }

    #[test]
    fn each_type_has_its_own_amount() {
        let shown = "2d8 (3 4) bludgeoning + 4d6 (1 2 3 4) cold = 17";
        let roll = check("2d8 bludgeoning + 4d6 cold", &[3, 4, 1, 2, 3, 4], shown);
        assert_eq!(roll.parts(), [(Some(DamageType::Bludgeoning), 7), (Some(DamageType::Cold), 10)]);
        check("7 piercing + 5 fire", &[], "7 piercing + 5 fire = 12");
    }

    #[test]
    fn refusals() {
        let roll = |text: &str| text.parse::<Expr>().unwrap().roll(&mut Scripted::new([1]));
        assert_eq!(roll("1d6 per level"), Err(DiceError::NeedsLevel));
        assert_eq!(roll("6/(1d2-1)"), Err(DiceError::DivisionByZero));
    }
}
