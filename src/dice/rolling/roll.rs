//! Rolling an expression, and the record of how its dice fell.

use std::fmt::{self, Display, Write};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::throw::ThrownPool;
use crate::dice::{
    DamageType, DiceError, Expr, Roller,
    print::Separator,
    tree::{
        pool::Pool,
        sum::{Operator, Sum, Value},
    },
};

/// The outcome of rolling an [`Expr`]. It prints its arithmetic: `4d6kh3 (6 5 3, dropped 1) + 2 = 16`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll {
    /// What stands before the `=`; empty for a bare number. It is text so that stored rolls never need parsing.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    working: String,
    parts: SmallVec<[(Option<DamageType>, i64); 1]>,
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
        let working = roller.is_watched().then(|| String::with_capacity(64));
        let (mut evaluator, mut parts) = (Evaluator { roller, working }, SmallVec::new());
        for part in self.parts() {
            let separator = if parts.is_empty() { Separator::Start } else { Separator::Spaced };
            parts.push((part.kind, evaluator.sum(&part.sum, separator)?));
            if let Some(kind) = part.kind.filter(|_| self.parts().len() > 1) {
                evaluator.show(format_args!(" {kind}"));
            }
        }
        let is_bare_number = |working: &String| working.parse::<i64>().is_ok();
        Ok(Roll { working: evaluator.working.filter(|it| !is_bare_number(it)).unwrap_or_default(), parts })
    }
}

/// A roll under way.
struct Evaluator<'a> {
    roller: &'a mut dyn Roller,
    working: Option<String>,
}

impl Evaluator<'_> {
    fn sum(&mut self, sum: &Sum, mut separator: Separator) -> Result<i64, DiceError> {
        let mut total = 0;
        for term in &sum.terms {
            self.write(separator.with(term.sign));
            total += term.sign.apply(self.value(&term.value)?);
            separator = Separator::Spaced;
        }
        Ok(total)
    }

    fn value(&mut self, value: &Value) -> Result<i64, DiceError> {
        match value {
            Value::Number(number) => {
                self.show(format_args!("{number}"));
                Ok(*number)
            }
            Value::Pool(Pool { count, die, keep: None }) if self.working.is_none() && die.is_plain() => {
                Ok((0..*count).map(|_| i64::from(self.roller.die(die.sides))).sum())
            }
            Value::Pool(pool) => {
                let thrown = ThrownPool::new(*pool, self.roller);
                self.show(format_args!("{thrown}"));
                Ok(thrown.total())
            }
            Value::Bracket(sum) => {
                self.write("(");
                let total = self.sum(sum, Separator::Start)?;
                self.write(")");
                Ok(total)
            }
            Value::Product(first, rest) => rest.iter().try_fold(self.value(first)?, |left, (operator, right)| {
                // Two asterisks on a line would turn into italics in chat.
                self.write(if *operator == Operator::Times { " × " } else { " / " });
                operator.apply(left, self.value(right)?)
            }),
        }
    }

    fn write(&mut self, text: &str) {
        if let Some(working) = &mut self.working {
            working.push_str(text);
        }
    }

    fn show(&mut self, text: fmt::Arguments) {
        if let Some(working) = &mut self.working {
            // Writing to a string cannot fail.
            let _ = working.write_fmt(text);
        }
    }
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
    fn modifiers_from_other_tools() {
        check("3d6mi2ma5", &[1, 6, 3], "3d6mi2ma5 (1→2 6→5 3) = 10");
        check("2d6rr<3", &[2, 1, 5], "2d6rr<3 (3 5, rerolled 2) = 8");
        check("2d6 e5", &[5, 6, 2], "2d6!o>=5 (5+6 2) = 13");
        check("4d10 t8 ie10 f1", &[10, 9, 1, 7, 8], "4d10!cs>=8f<=1 (10+9 1 7 8) = 2");
        check("3d10kl2>7", &[9, 7, 2], "3d10kl2cs>=7 (7 2, dropped 9) = 1");
        check("4dF+1", &[1, 2, 3, 3], "4dF (-1 0 1 1) + 1 = 2");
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
