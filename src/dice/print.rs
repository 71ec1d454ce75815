//! The canonical spelling of an expression, which parses back to the same tree.

use std::fmt::{Display, Formatter, Result};

use super::{
    Expr,
    tree::{
        die::{Die, Faces, Scoring},
        pool::{Keep, Pool},
        scaling::{Cap, Scaling},
        sum::{Operator, Sign, Sum, Term, Value},
    },
};

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for (index, part) in self.parts().iter().enumerate() {
            write_sum(f, &part.sum, if index == 0 { Separator::Start } else { Separator::Spaced })?;
            if let Some(kind) = part.kind {
                write!(f, " {kind}")?;
            }
        }
        Ok(())
    }
}

/// How a term is joined to what comes before it.
#[derive(Clone, Copy)]
pub enum Separator {
    Start,
    Tight,
    Spaced,
}

impl Separator {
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
        write_sum(f, self, Separator::Start)
    }
}

fn write_sum(f: &mut Formatter, sum: &Sum, first: Separator) -> Result {
    // `1d6+1 per level` would look as though the die scaled too.
    let later = if sum.scales() { Separator::Spaced } else { Separator::Tight };
    for (index, term) in sum.terms.iter().enumerate() {
        let separator = if index == 0 { first } else { later };
        write!(f, "{}{}", separator.with(term.sign), term.value)?;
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
                    Operator::Divide => write!(f, "/{factor}"),
                })
            }
        }
    }
}

impl Display for Pool {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match (self.die.scoring, self.keep) {
            (Scoring::Fate, None) => write!(f, "{}dF", self.count)?,
            // Without the space, `dFkh` would be read as one word.
            (Scoring::Fate, Some(_)) => write!(f, "{}dF ", self.count)?,
            _ => write!(f, "{}d{}", self.count, self.die.sides)?,
        }
        write_die_rules(f, self.die)?;
        match self.keep {
            None => {}
            Some(Keep::Highest(count)) => write!(f, "kh{count}")?,
            Some(Keep::Lowest(count)) => write!(f, "kl{count}")?,
            Some(Keep::DropHighest(count)) => write!(f, "dh{count}")?,
            Some(Keep::DropLowest(count)) => write!(f, "dl{count}")?,
        }
        let Scoring::Successes { success, failure } = self.die.scoring else { return Ok(()) };
        write!(f, "cs{success}")?;
        failure.map_or(Ok(()), |failure| write!(f, "f{failure}"))
    }
}

fn write_die_rules(f: &mut Formatter, die: Die) -> Result {
    if let Some(reroll) = die.reroll {
        f.write_str(if reroll.once { "ro" } else { "rr" })?;
        match reroll.on {
            Faces::Exactly(face) => write!(f, "{face}")?,
            Faces::AtMost(face) => write!(f, "<{}", face + 1)?,
            Faces::AtLeast(face) => write!(f, ">{}", face.saturating_sub(1))?,
        }
    }
    match die.explode {
        None => {}

        Some(explode) if die.penetrates => write!(f, "!p{}", explode.on)?,
        Some(explode) if explode == die.usual_explosion() => write!(f, "!")?,
        Some(explode) => write!(f, "!{}{}", if explode.once { "o" } else { "" }, explode.on)?,
    }
    die.min.map_or(Ok(()), |face| write!(f, "mi{face}"))?;
    die.max.map_or(Ok(()), |face| write!(f, "ma{face}"))
}

/// With `=` in it, a comparison means the same in every tool.
impl Display for Faces {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Exactly(face) => write!(f, "={face}"),
            Self::AtMost(face) => write!(f, "<={face}"),
            Self::AtLeast(face) => write!(f, ">={face}"),
        }
    }
}
