//! The numbers in a rule: `2`, `1d10 + level`, `N`, or `2 (3 from level 9, 4 from level 16)`.

mod grammar;
pub mod value;

use std::{fmt, str::FromStr};

use itertools::Itertools;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{AsRefStr, EnumIter};

use super::{UnreadableRule, Value};
use crate::{dice::DamageType, lists::Lean, model::Save};

#[derive(Debug, Clone, PartialEq, SerializeDisplay, DeserializeFromStr)]
pub struct Amount {
    terms: Vec<Term>,
    least: Option<Value>,
    most: Option<Value>,
}

/// An amount of damage: `2d8 + level radiant`. Without a type it takes the weapon's.
#[derive(Debug, Clone, PartialEq, SerializeDisplay, DeserializeFromStr)]
pub struct Damage(pub Amount, pub Option<DamageType>);

#[derive(Debug, Clone, PartialEq)]
struct Term {
    negative: bool,
    factors: Vec<Factor>,
    halved: Option<Rounding>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Rounding {
    Down,
    Up,
}

#[derive(Debug, Clone, PartialEq)]
enum Factor {
    /// A value, and those that replace it from higher levels, in order of level.
    Listed(Value, Vec<(u32, Value)>),
    Variable(Variable),
}

/// A figure that depends on whose rule it is, or on the roll.
#[derive(Debug, Clone, Copy, PartialEq, Eq, AsRefStr, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Variable {
    #[strum(serialize = "N")]
    Given,
    Level,
    #[strum(serialize = "character level")]
    CharacterLevel,
    Prof,
    Modifier,
    Dc,
    #[strum(disabled)]
    AbilityModifier(Save),
    /// The modifier that the weapon uses.
    Ability,
    Die,
    Slot,
    Points,
    Used,
    Damage,
    #[strum(disabled)]
    DamageOf(DamageType),
}

impl Amount {
    /// What it comes to. A figure that is not known counts as 0.
    pub fn value(&self, figure: impl Fn(Variable) -> Option<Value>) -> Value {
        let term = |term: &Term| {
            let factors = term.factors.iter().map(|factor| factor.value(&figure).unwrap_or_default());
            let product = factors.reduce(Value::times).unwrap_or_default();
            let value = term.halved.map_or(product, |rounding| product.halved(rounding == Rounding::Up));
            if term.negative { value.times((-1).into()) } else { value }
        };
        let sum = self.terms.iter().map(term).fold(Value::default(), Value::plus);
        let sum = self.least.filter(|least| least.number() > sum.number()).unwrap_or(sum);
        self.most.filter(|most| most.number() < sum.number()).unwrap_or(sum)
    }

    /// Puts in the figures that are known.
    pub fn fill_in(&mut self, figure: impl Fn(Variable) -> Option<Value>) {
        if self.terms.iter().flat_map(|term| &term.factors).all(|factor| factor.value(&figure).is_some()) {
            *self = self.value(figure).into();
            return;
        }
        for factor in self.terms.iter_mut().flat_map(|term| &mut term.factors) {
            if let Some(value) = factor.value(&figure) {
                *factor = Factor::Listed(value, Vec::new());
            }
        }
    }

    pub fn depends_on(&self, variable: Variable) -> bool {
        self.terms.iter().any(|term| term.factors.contains(&Factor::Variable(variable)))
    }
}

impl Factor {
    fn value(&self, figure: impl Fn(Variable) -> Option<Value>) -> Option<Value> {
        match self {
            Factor::Variable(variable) => figure(*variable),
            Factor::Listed(only, later) if later.is_empty() => Some(*only),
            Factor::Listed(first, later) => {
                let level = figure(Variable::Level)?.most();
                Some(later.iter().rfind(|(from, _)| *from <= level).map_or(*first, |step| step.1))
            }
        }
    }
}

impl From<Value> for Amount {
    fn from(value: Value) -> Amount {
        let term = Term { negative: false, factors: vec![Factor::Listed(value, Vec::new())], halved: None };
        Amount { terms: vec![term], least: None, most: None }
    }
}

impl FromStr for Amount {
    type Err = UnreadableRule;

    fn from_str(typed: &str) -> Result<Amount, UnreadableRule> {
        let amount = grammar::read(&typed.to_lowercase()).ok_or_else(|| UnreadableRule::Amount(typed.to_owned()))?;
        let sides = amount.terms.iter().flat_map(|term| &term.factors).filter_map(|factor| match factor {
            Factor::Listed(value, _) if value.count != 0 => Some(Some(value.sides)),
            Factor::Variable(Variable::Die) => Some(None),
            _ => None,
        });
        if sides.unique().count() > 1 {
            return Err(UnreadableRule::MixedDice(typed.to_owned()));
        }
        Ok(amount)
    }
}

impl FromStr for Damage {
    type Err = UnreadableRule;

    fn from_str(text: &str) -> Result<Damage, UnreadableRule> {
        let typed = text.rsplit_once(' ').and_then(|(amount, kind)| Some((amount, Some(DamageType::named(kind)?))));
        let (amount, kind) = typed.unwrap_or((text, None));
        Ok(Damage(amount.parse()?, kind))
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)?;
        self.1.map_or(Ok(()), |kind| write!(f, " {kind}"))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.terms.iter().joined(" + ").replace("+ -", "- ").replace("- -", "+ "))?;
        self.least.map_or(Ok(()), |least| write!(f, " (at least {least})"))?;
        self.most.map_or(Ok(()), |most| write!(f, " (at most {most})"))
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let half = self.halved.map_or("", |rounding| if rounding == Rounding::Up { " / 2 up" } else { " / 2" });
        write!(f, "{}{}{half}", if self.negative { "-" } else { "" }, self.factors.iter().format(" × "))
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Factor::Variable(Variable::AbilityModifier(ability)) => f.write_str(&ability.to_string().to_lowercase()),
            Factor::Variable(Variable::DamageOf(kind)) => write!(f, "{kind} damage"),
            Factor::Variable(variable) => f.write_str(variable.as_ref()),
            Factor::Listed(only, later) if later.is_empty() => write!(f, "{only}"),
            Factor::Listed(first, later) => {
                write!(
                    f,
                    "{first} ({})",
                    later.iter().map(|(level, value)| format!("{value} from level {level}")).joined(", ")
                )
            }
        }
    }
}
