//! The canonical spelling of an expression, which parses back to the same tree.

use std::fmt::{Display, Formatter, Result};

use super::Expr;
use super::pool::{Keep, Pool, Reroll};
use super::scaling::{Cap, Scaling};
use super::sum::{Operator, Sign, Sum, Term, Value};

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for (index, part) in self.parts().iter().enumerate() {
            write_sum(f, &part.sum, if index == 0 { Joint::Start } else { Joint::Spaced })?;
            if let Some(kind) = part.kind {
                write!(f, " {kind}")?;
            }
        }
        Ok(())
    }
}

/// How a term is joined to what comes before it.
#[derive(Clone, Copy)]
pub enum Joint {
    Start,
    Tight,
    Spaced,
}

impl Joint {
    pub fn with(self, sign: Sign) -> &'static str {
        match (self, sign) {
            (Self::Start, Sign::Plus) => "",
            (Self::Tight, Sign::Plus) => "+",
            (Self::Start | Self::Tight, Sign::Minus) => "-",
            (Self::Spaced, Sign::Plus) => " + ",
            (Self::Spaced, Sign::Minus) => " - ",
        }
    }
}

impl Display for Sum {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write_sum(f, self, Joint::Start)
    }
}

fn write_sum(f: &mut Formatter, sum: &Sum, first: Joint) -> Result {
    // `1d6+1 per level` would look as though the die scaled too.
    let later = if sum.scales() { Joint::Spaced } else { Joint::Tight };
    for (index, term) in sum.terms.iter().enumerate() {
        let joint = if index == 0 { first } else { later };
        write!(f, "{}{}", joint.with(term.sign), term.value)?;
        write_scaling(f, term, &sum.terms[..index], "")?;
    }
    Ok(())
}

/// Writes how `term` scales, if it does, with `unit` after its maximum.
pub fn write_scaling(f: &mut Formatter, term: &Term, earlier: &[Term], unit: &str) -> Result {
    let Some(Scaling { every, after, .. }) = term.scaling else { return Ok(()) };
    match every {
        1 => write!(f, " per level")?,
        _ => write!(f, " per {every} levels")?,
    }
    if after > 0 {
        write!(f, " after {after}{}", ordinal_suffix(after))?;
    }
    match Cap::of(term, earlier) {
        None => Ok(()),
        Some(Cap::Total(most)) => write!(f, " (max {most}{unit})"),
        Some(Cap::Added(most)) => write!(f, " (max +{most}{unit})"),
        Some(Cap::Level(level)) => write!(f, " (max level {level})"),
    }
}

fn ordinal_suffix(number: u32) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Pool(pool) => write!(f, "{pool}"),
            Self::Bracket(sum) => write!(f, "({sum})"),
            Self::Product(first, rest) => {
                write!(f, "{first}")?;
                rest.iter().try_for_each(|(operator, factor)| match operator {
                    Operator::Times => write!(f, "*{factor}"),
                    Operator::Over => write!(f, "/{factor}"),
                })
            }
        }
    }
}

impl Display for Pool {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}d{}", self.count, self.die.sides)?;
        match self.die.reroll {
            None => {}
            Some(Reroll::Exactly(face)) => write!(f, "ro{face}")?,
            Some(Reroll::Below(face)) => write!(f, "ro<{face}")?,
            Some(Reroll::Above(face)) => write!(f, "ro>{face}")?,
        }
        if self.die.explodes {
            write!(f, "!")?;
        }
        match self.keep {
            None => Ok(()),
            Some(Keep::Highest(count)) => write!(f, "kh{count}"),
            Some(Keep::Lowest(count)) => write!(f, "kl{count}"),
            Some(Keep::AllButHighest(count)) => write!(f, "dh{count}"),
            Some(Keep::AllButLowest(count)) => write!(f, "dl{count}"),
        }
    }
}
