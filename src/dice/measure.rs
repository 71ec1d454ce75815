//! Ranges and sizes: an expression with a unit.

use std::fmt::{self, Display};

use super::{
    DiceError, Expr,
    parse::NUMBER_WORDS,
    print::{Separator, write_scaling},
    tree::sum::{Sum, Value},
};
use crate::lists::Lean;

/// A length, volume or number of cubes, such as `25 ft + 5 ft per 2 levels`.
#[derive(Clone, Debug, PartialEq, Eq, serde_with::SerializeDisplay)]
pub struct Measure {
    /// How many of the unit. Yards and miles have already been turned to feet.
    pub amount: Expr,
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Feet,
    CubicFeet,
    /// Separate cubes, each `side` feet along an edge.
    Cubes {
        side: u32,
    },
}

impl Measure {
    /// Whether this depends on caster level.
    pub fn scales(&self) -> bool {
        self.amount.scales()
    }

    pub fn at_level(&self, level: u32) -> Result<Self, DiceError> {
        Ok(Self { amount: self.amount.at_level(level)?, unit: self.unit })
    }

    fn write_amount(&self, f: &mut fmt::Formatter, value: &Value) -> fmt::Result {
        let Unit::Cubes { side } = self.unit else { return write!(f, "{value}{}", self.unit.suffix()) };
        // A word keeps the count apart from the side, as `2 10-ft cubes` does not.
        match NUMBER_WORDS.iter().zip(0..).find(|&(_, count)| *value == Value::Number(count)) {
            Some((word, 1)) => write!(f, "{word} {side}-ft cube"),
            Some((word, _)) => write!(f, "{word} {side}-ft cubes"),
            None => write!(f, "{value} {side}-ft cubes"),
        }
    }
}

impl Unit {
    fn suffix(self) -> &'static str {
        match self {
            Self::Feet => " ft",
            Self::CubicFeet => " cubic feet",
            Self::Cubes { .. } => " cubes",
        }
    }
}

impl From<u32> for Measure {
    fn from(feet: u32) -> Self {
        Self { amount: i64::from(feet).into(), unit: Unit::Feet }
    }
}

impl Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sum = Sum { terms: self.amount.parts().iter().flat_map(|part| part.sum.terms.clone()).gather() };
        if !sum.scales() && !matches!(self.unit, Unit::Cubes { .. }) {
            return write!(f, "{sum}{}", self.unit.suffix());
        }
        for (index, term) in sum.terms.iter().enumerate() {
            f.write_str(if index == 0 { Separator::Start } else { Separator::Spaced }.with(term.sign))?;
            self.write_amount(f, &term.value)?;
            write_scaling(f, term, &sum.terms[..index], self.unit.suffix())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Compares the measure at levels 9 and 18.
    #[track_caller]
    fn check(text: &str, expected: [&str; 2]) {
        let measure: Measure = text.parse().unwrap();
        assert_eq!([9, 18].map(|level| measure.at_level(level).unwrap().to_string()), expected);
        assert_eq!(expected[0].parse(), measure.at_level(9));
        assert_eq!(measure.to_string().parse(), Ok(measure));
    }

    #[test]
    fn the_adnd_table() {
        check("radius 10 ft per level", ["90 ft", "180 ft"]);
        check("side 10 ft per level", ["90 ft", "180 ft"]);
        check("one 10-ft cube per level", ["nine 10-ft cubes", "eighteen 10-ft cubes"]);
        check("100 cu ft + 10 per level", ["190 cubic feet", "280 cubic feet"]);
        check("10 ft high", ["10 ft"; 2]);
        check("1d6 + 10 ft per level long", ["1d6+90 ft", "1d6+180 ft"]);
    }

    #[test]
    fn lengths() {
        for text in ["20", "20 ft", "20ft.", "20'", "20’", "20-foot", "twenty feet", "20-foot radius"] {
            check(text, ["20 ft"; 2]);
        }
        check("1 mile", ["5280 ft"; 2]);
        check("1d4 yards", ["1d4*3 ft"; 2]);
        check("25 ft. + 5 ft./2 levels", ["45 ft", "70 ft"]);
        check("60 + 10 yards per level", ["450 ft", "720 ft"]);
        check("10 yd + 10 per level", ["300 ft", "570 ft"]);
        check("10 ft + 1 yard per level", ["37 ft", "64 ft"]);
        check("10 yards per level (max 100)", ["270 ft", "300 ft"]);
        check("10 yards per level (max 300 ft)", ["270 ft", "300 ft"]);
    }

    #[test]
    fn volumes_and_cubes() {
        check("100 cubic feet + 10 per level", ["190 cubic feet", "280 cubic feet"]);
        check("1 cubic yard", ["27 cubic feet"; 2]);
        check("two 10-ft cubes per level", ["eighteen 10-ft cubes", "36 10-ft cubes"]);
        check("5' cube/level (max 10 cubes)", ["nine 5-ft cubes", "ten 5-ft cubes"]);
    }

    #[test]
    fn refusals() {
        let refusal = |text: &str| text.parse::<Measure>().unwrap_err();
        assert_eq!(refusal("6 metres"), DiceError::UnknownUnit("metres".into()));
        assert_eq!(refusal("20 fire"), DiceError::UnknownUnit("fire".into()));
        assert_eq!(refusal("10 ft + 5 cubic feet"), DiceError::MixedUnits);
        assert_eq!(refusal("-5 ft"), DiceError::NegativeMeasure);
        assert_eq!(refusal("999999999 miles"), DiceError::TooBig);
    }
}
