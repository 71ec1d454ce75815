//! What sets off a trigger, what it then does, and their wording.

use std::{fmt, str::FromStr};

use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

use super::{Amount, Condition, Damage, Title, UnreadableRule, modifier::lower};
use crate::model::{FeatureId, Save, Until};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, EnumIter)]
pub enum Occurrence {
    #[strum(to_string = "at the start of its turn")]
    TurnStarts,
    #[strum(to_string = "at the end of its turn")]
    TurnEnds,
    #[strum(to_string = "at the start of its source's turn")]
    SourcesTurnStarts,
    #[strum(to_string = "when another starts a turn near it")]
    AnotherStartsNear,
    #[strum(to_string = "when it rolls initiative")]
    RollsInitiative,
    #[strum(to_string = "after a short rest")]
    ShortRest,
    #[strum(to_string = "after a long rest")]
    LongRest,
    #[strum(to_string = "when used")]
    Used,
    #[strum(to_string = "when it ends")]
    Ends,
    #[strum(to_string = "after it attacks")]
    Attacks,
    #[strum(to_string = "on a hit")]
    Hits,
    #[strum(to_string = "on a miss")]
    Misses,
    #[strum(to_string = "on a failed save")]
    OtherFailsSave,
    #[strum(to_string = "for each target")]
    Targets,
    #[strum(to_string = "after it casts")]
    Casts,
    #[strum(to_string = "after it saves")]
    Saves,
    #[strum(to_string = "after a check")]
    Checks,
    #[strum(to_string = "when it drops another")]
    DropsAnother,
    #[strum(to_string = "after it is attacked")]
    IsAttacked,
    #[strum(to_string = "when hit")]
    IsHit,
    #[strum(to_string = "when missed")]
    IsMissed,
    #[strum(to_string = "when damaged")]
    IsDamaged,
    #[strum(to_string = "when it drops")]
    Drops,
}

/// One thing that a trigger does, and to whom.
#[derive(Debug, Clone, PartialEq)]
pub struct TriggerEffect {
    pub on: Whom,
    pub what: Consequence,
}

/// Near is in the same mêlée group.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumIter)]
pub enum Whom {
    #[strum(to_string = "others near ")]
    OthersNear,
    #[strum(to_string = "enemies near ")]
    EnemiesNear,
    #[strum(to_string = "allies near ")]
    AlliesNear,
    #[strum(to_string = "those near other ")]
    NearOther,
    #[strum(to_string = "those it holds ")]
    Held,
    #[strum(to_string = "its holder ")]
    Holder,
    /// Itself among them.
    #[strum(to_string = "allies ")]
    Allies,
    #[strum(to_string = "other ")]
    Other,
    #[strum(to_string = "source ")]
    Source,
    #[strum(to_string = "")]
    Owner,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Consequence {
    Heal(Amount),
    /// Only nonlethal damage is healed.
    Recover(Amount),
    TempHp(Amount),
    Take(Damage),
    LoseMaximum(Amount),
    Die,
    Drop,
    Stabilise,
    Vanish,
    Become(Condition, Option<Lasts>),
    StopBeing(Condition),
    /// The condition that has the trigger ends, or the feature is switched off.
    End,
    SaveToEnd(Save),
    LoseConcentration,
    Regain(Amount, Title),
    /// What is left rises to this.
    RegainUpTo(Amount, Title),
    RegainSlots(Amount),
    RegainShortRestSlots,
    RegainAction,
    /// The effect's own action is rolled against it.
    SufferAction,
    /// The feature's attacks are made on the other creature.
    Strike,
    StrikeAnother,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lasts {
    Until(Until),
    Rounds(u32),
}

const PHRASES: [(&str, Consequence); 11] = [
    ("drop to 0 hp", Consequence::Drop),
    ("die", Consequence::Die),
    ("stabilise", Consequence::Stabilise),
    ("vanish", Consequence::Vanish),
    ("ends", Consequence::End),
    ("lose concentration", Consequence::LoseConcentration),
    ("regain pact slots", Consequence::RegainShortRestSlots),
    ("regain its action", Consequence::RegainAction),
    ("suffer its action", Consequence::SufferAction),
    ("strike", Consequence::Strike),
    ("strike another", Consequence::StrikeAnother),
];

const UNTILS: [(&str, Until); 5] = [
    (" this turn", Until::TurnEnd),
    (" until its next turn", Until::CasterStart),
    (" until the end of its next turn", Until::CasterEnd),
    (" until their next turn", Until::TargetStart),
    (" until the end of their next turn", Until::TargetEnd),
];

impl Occurrence {
    /// Whether it comes as some turn starts or ends.
    pub fn is_of_a_turn(self) -> bool {
        use Occurrence::*;
        matches!(self, TurnStarts | TurnEnds | SourcesTurnStarts | AnotherStartsNear)
    }

    /// Whether an action or a roll is behind it, for filters to ask about.
    pub(super) fn has_a_roll(self) -> bool {
        use Occurrence::*;
        !matches!(self, TurnStarts | TurnEnds | SourcesTurnStarts | RollsInitiative | ShortRest | LongRest | Ends)
    }
}

impl TriggerEffect {
    pub fn is_on_owner(&self) -> bool {
        self.on == Whom::Owner
    }
}

impl Whom {
    pub fn is_a_group(self) -> bool {
        matches!(
            self,
            Whom::OthersNear | Whom::EnemiesNear | Whom::AlliesNear | Whom::NearOther | Whom::Held | Whom::Allies
        )
    }
}

impl Consequence {
    pub fn amount_mut(&mut self) -> Option<&mut Amount> {
        use Consequence::*;
        match self {
            Heal(amount) | Recover(amount) | TempHp(amount) | Take(Damage(amount, _)) | LoseMaximum(amount) => {
                Some(amount)
            }
            Regain(amount, _) | RegainUpTo(amount, _) | RegainSlots(amount) => Some(amount),
            _ => None,
        }
    }

    fn read(text: &str) -> Result<Option<Consequence>, UnreadableRule> {
        let between = |lead: &str, tail: &str| text.strip_prefix(lead)?.strip_suffix(tail);
        Ok(Some(match text {
            _ if let Some((_, fixed)) = PHRASES.iter().find(|(phrase, _)| *phrase == text) => fixed.clone(),
            _ if let Some(amount) = between("heal ", "") => Consequence::Heal(amount.parse()?),
            _ if let Some(amount) = between("recover ", " nonlethal damage") => Consequence::Recover(amount.parse()?),
            _ if let Some(amount) = between("gain ", " temp hp") => Consequence::TempHp(amount.parse()?),
            _ if let Some(damage) = between("take ", " damage") => Consequence::Take(damage.parse()?),
            _ if let Some(amount) = between("lose ", " maximum hp") => Consequence::LoseMaximum(amount.parse()?),
            _ if let Some(condition) = between("stop being ", "").and_then(Condition::known) => {
                Consequence::StopBeing(condition)
            }
            _ if let Some(Ok(save)) = between("save ", " to end it").map(str::parse) => Consequence::SaveToEnd(save),
            _ if let Some(amount) = between("regain slots worth ", "") => Consequence::RegainSlots(amount.parse()?),
            _ if let Some((amount, name)) = between("regain up to ", "").and_then(|rest| rest.split_once(" of ")) => {
                Consequence::RegainUpTo(amount.parse()?, name.parse()?)
            }
            _ if let Some((amount, name)) = between("regain ", "").and_then(|rest| rest.split_once(" of ")) => {
                Consequence::Regain(amount.parse()?, name.parse()?)
            }
            _ if let Some(rest) = between("become ", "") => {
                let until = UNTILS
                    .iter()
                    .find_map(|(tail, until)| Some((rest.strip_suffix(tail)?, Some(Lasts::Until(*until)))));
                let rounds = || {
                    let (condition, rounds) =
                        rest.trim_end_matches('s').strip_suffix(" round")?.rsplit_once(" for ")?;
                    Some((condition, Some(Lasts::Rounds(rounds.parse().ok()?))))
                };
                let (condition, lasts) = until.or_else(rounds).unwrap_or((rest, None));
                return Ok(Condition::known(condition).map(|condition| Consequence::Become(condition, lasts)));
            }
            _ => return Ok(None),
        }))
    }
}

impl FromStr for TriggerEffect {
    type Err = UnreadableRule;

    fn from_str(text: &str) -> Result<TriggerEffect, UnreadableRule> {
        let subject = Whom::iter().find_map(|whom| Some((whom, text.strip_prefix(&whom.to_string())?)));
        let (on, rest) = subject.unwrap_or((Whom::Owner, text));
        let (verb, object) = rest.split_at(rest.find(' ').unwrap_or(rest.len()));
        let plain = match verb {
            "ends" => verb,
            "vanishes" => "vanish",
            _ => verb.strip_suffix('s').unwrap_or(verb),
        };
        let what = Consequence::read(&format!("{plain}{object}"))?;
        Ok(TriggerEffect { on, what: what.ok_or_else(|| UnreadableRule::TriggerEffect(text.to_owned()))? })
    }
}

impl fmt::Display for TriggerEffect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = self.what.to_string();
        let (verb, object) = what.split_at(what.find(' ').unwrap_or(what.len()));
        let ending = match (self.on, verb) {
            (Whom::Other | Whom::Source | Whom::Holder, "vanish") => "es",
            (Whom::Other | Whom::Source | Whom::Holder, _) if verb != "ends" => "s",
            _ => "",
        };
        write!(f, "{}{verb}{ending}{object}", self.on)
    }
}

impl fmt::Display for Consequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Consequence::Heal(amount) => write!(f, "heal {amount}"),
            Consequence::Recover(amount) => write!(f, "recover {amount} nonlethal damage"),
            Consequence::TempHp(amount) => write!(f, "gain {amount} temp hp"),
            Consequence::Take(damage) => write!(f, "take {damage} damage"),
            Consequence::LoseMaximum(amount) => write!(f, "lose {amount} maximum hp"),
            Consequence::Become(condition, None) => write!(f, "become {condition}"),
            Consequence::Become(condition, Some(Lasts::Rounds(rounds))) => {
                write!(f, "become {condition} for {rounds} rounds")
            }
            Consequence::Become(condition, Some(Lasts::Until(until))) => {
                write!(f, "become {condition}{}", UNTILS.iter().find(|(_, own)| own == until).ok_or(fmt::Error)?.0)
            }
            Consequence::StopBeing(condition) => write!(f, "stop being {condition}"),
            Consequence::SaveToEnd(save) => write!(f, "save {} to end it", lower(save)),
            Consequence::Regain(amount, name) => write!(f, "regain {amount} of {name}"),
            Consequence::RegainUpTo(amount, name) => write!(f, "regain up to {amount} of {name}"),
            Consequence::RegainSlots(amount) => write!(f, "regain slots worth {amount}"),
            _ => f.write_str(PHRASES.iter().find(|(_, fixed)| fixed == self).ok_or(fmt::Error)?.0),
        }
    }
}

impl TriggerEffect {
    /// Whether it gives back uses of this feature.
    pub fn regains(&self, feature: FeatureId) -> bool {
        matches!(&self.what, Consequence::Regain(_, of) | Consequence::RegainUpTo(_, of) if of.id == feature)
    }
}
