//! How often a feature or an action can be used, and what using it costs.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay, skip_serializing_none};
use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

use super::{Amount, FeatureId, Title, UnreadableRule};

/// `2 per long rest`.
#[derive(Debug, Clone, PartialEq, SerializeDisplay, DeserializeFromStr)]
pub struct Uses {
    pub count: Amount,
    pub refill: Refill,
}

/// When uses come back. Each also brings back those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, EnumString)]
pub enum Refill {
    #[strum(to_string = "turn")]
    Turn,
    /// As its owner's turn starts.
    #[strum(to_string = "round")]
    Round,
    #[strum(to_string = "short rest", serialize = "short or long rest", serialize = "rest")]
    ShortRest,
    #[strum(to_string = "long rest", serialize = "day")]
    LongRest,
    /// No rest brings it back.
    #[strum(to_string = "story")]
    Story,
}

/// `2 Ki`: uses of another feature.
#[derive(Debug, Clone, PartialEq, SerializeDisplay, DeserializeFromStr)]
pub struct Spends {
    pub count: u8,
    pub of: Title,
}

/// The part of a turn that something takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Cost {
    Action,
    #[serde(rename = "bonus action")]
    #[strum(to_string = "bonus action")]
    BonusAction,
    Reaction,
}

/// Some parts of a turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Cost>", into = "Vec<Cost>")]
pub struct Costs([bool; 3]);

/// One use of a feature, with what its user chose to put into it.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeatureUse {
    pub id: FeatureId,
    pub slot: Option<u8>,
    pub points: Option<u8>,
}

impl Costs {
    pub fn has(self, cost: Cost) -> bool {
        self.0[cost as usize]
    }

    pub fn set(&mut self, cost: Cost, has: bool) {
        self.0[cost as usize] = has;
    }

    pub fn iter(self) -> impl Iterator<Item = Cost> {
        Cost::iter().filter(move |cost| self.has(*cost))
    }
}

impl From<Vec<Cost>> for Costs {
    fn from(listed: Vec<Cost>) -> Costs {
        let mut costs = Costs::default();
        listed.into_iter().for_each(|cost| costs.set(cost, true));
        costs
    }
}

impl From<Costs> for Vec<Cost> {
    fn from(costs: Costs) -> Vec<Cost> {
        costs.iter().collect()
    }
}

impl From<FeatureId> for FeatureUse {
    fn from(id: FeatureId) -> FeatureUse {
        FeatureUse { id, slot: None, points: None }
    }
}

impl FromStr for Uses {
    type Err = UnreadableRule;

    fn from_str(text: &str) -> Result<Uses, UnreadableRule> {
        let (lower, unreadable) = (text.to_lowercase(), || UnreadableRule::Uses(text.to_owned()));
        let (count, refill) = lower.rsplit_once(" per ").or(lower.rsplit_once('/')).ok_or_else(unreadable)?;
        Ok(Uses { count: count.parse()?, refill: refill.trim().parse().map_err(|_| unreadable())? })
    }
}

impl FromStr for Spends {
    type Err = UnreadableRule;

    fn from_str(text: &str) -> Result<Spends, UnreadableRule> {
        let read = text.trim().split_once(' ').and_then(|(count, name)| Some((count.parse().ok()?, name)));
        let (count, name) = read.ok_or_else(|| UnreadableRule::Spends(text.to_owned()))?;
        Ok(Spends { count, of: name.parse()? })
    }
}

impl fmt::Display for Uses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} per {}", self.count, self.refill)
    }
}

impl fmt::Display for Spends {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.count, self.of)
    }
}
