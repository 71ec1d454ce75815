//! Changes to a roll, or to what comes of it, and their wording.

use std::{fmt, str::FromStr};

use strum::{AsRefStr, Display, EnumIter, EnumString, IntoEnumIterator};

use super::{Amount, Damage, UnreadableRule};
use crate::{
    dice::{DamageType, DieChange},
    lists::Lean,
    model::{Save, Skill},
};

/// A change to a roll or to a number, such as `+1d4 to saves`.
#[derive(Debug, Clone, PartialEq)]
pub enum Modifier {
    Add {
        amount: Amount,
        damage_type: Option<DamageType>,
        to: Quantity,
    },
    AtLeast(Quantity, Amount),
    AtMost(Quantity, Amount),
    Advantage(Quantity),
    Disadvantage(Quantity),
    NoAdvantage(Quantity),
    NoDisadvantage(Quantity),
    Fail(Quantity),
    Succeed(Quantity),
    /// The d20 is rolled again, and the new roll stands.
    Reroll(Quantity),
    RerollOnes(Quantity),
    D20AtLeast(Quantity, u8),
    Dice(Quantity, DieChange),
    /// The better of two rolls counts.
    Twice(Quantity),
    Halve(Quantity),
    CriticalOn(u8),
    /// Hits against it are critical.
    Critical,
    OwnHitsCritical,
    Unaffected,
    HalfOnMiss,
    HalfOnPass,
    IgnoreResistance,
    CountsAsMagical,
    /// In place of the weapon's own type.
    DealsType(DamageType),
    /// On a save for half damage, passing takes none.
    NoDamageOnPass(Save),
    /// On a save for half damage, failing takes half.
    HalfDamageOnFail(Save),
    PassFailedSave,
    /// Damage that would drop it leaves it at these hit points, if it passes any save that is named.
    Endure {
        at: Amount,
        save: Option<(Save, Amount)>,
    },
    /// Whoever fails this save can't attack it.
    Ward(Save),
    /// A d20 decides, before the attack, whether a decoy is its target.
    DecoysByD20,
    /// Each decoy takes a hit on a d6 of 3 or more.
    DecoysByD6,
    Protects(Protects),
}

/// What a modifier changes. “It” is whoever has the effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, AsRefStr, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Quantity {
    Attacks,
    #[strum(serialize = "attacks against it")]
    AttacksAgainst,
    #[strum(serialize = "attack count")]
    AttackCount,
    Ac,
    Damage,
    #[strum(serialize = "damage against it")]
    DamageAgainst,
    #[strum(serialize = "damage on a miss")]
    DamageOnMiss,
    #[strum(serialize = "damage taken")]
    DamageTaken,
    #[strum(serialize = "spell damage")]
    SpellDamage,
    Healing,
    #[strum(serialize = "healing received")]
    HealingReceived,
    #[strum(serialize = "maximum hp")]
    MaximumHp,
    #[strum(serialize = "spell dc")]
    SpellDc,
    Targets,
    Saves,
    #[strum(disabled)]
    Save(Save),
    #[strum(serialize = "saves against it")]
    SavesAgainst,
    #[strum(serialize = "concentration saves")]
    Concentration,
    #[strum(serialize = "death saves")]
    DeathSaves,
    Checks,
    #[strum(disabled)]
    AbilityCheck(Save),
    #[strum(disabled)]
    SkillCheck(Skill),
    Initiative,
    #[strum(serialize = "miss chance")]
    MissChance,
    #[strum(serialize = "precision damage")]
    PrecisionDamage,
    #[strum(serialize = "spell resistance")]
    SpellResistance,
    #[strum(serialize = "spell penetration")]
    Penetration,

    // Read as a hero's sheet is worked out, and never in play.
    #[strum(serialize = "base hp")]
    BaseHp,
    #[strum(serialize = "base ac")]
    BaseAc,
    #[strum(serialize = "base saves")]
    BaseSaves,
    #[strum(disabled)]
    BaseSave(Save),
    #[strum(disabled)]
    Score(Save),
    #[strum(serialize = "attack ability")]
    AttackAbility,
    #[strum(serialize = "martial die")]
    MartialDie,

    /// The roll to cast, in games that have one.
    Spells,
    #[strum(serialize = "spells against it")]
    SpellsAgainst,
    #[strum(serialize = "general armor")]
    GeneralArmor,
    #[strum(serialize = "ballistic armor")]
    BallisticArmor,
}

/// Of two bonuses of one type only the greater counts, unless they are for dodging.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum BonusType {
    #[strum(to_string = "natural armor")]
    Natural,
    Alchemical,
    Armor,
    Competence,
    Deflection,
    Dodge,
    Enhancement,
    Insight,
    Luck,
    Morale,
    Profane,
    Resistance,
    Sacred,
    Shield,
    Size,
}

/// How a caster keeps friends from the worst of a spell. They pass its save without a roll.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, EnumIter)]
pub enum Protects {
    /// For free, and from all damage.
    #[strum(to_string = "spares 1 + slot level friends")]
    SparesBySlot,
    /// As many as the casting modifier, when asked to, and from all damage.
    #[strum(to_string = "can spare friends")]
    CanSpare,
    /// The same, but they take what a passed save leaves.
    #[strum(to_string = "can pass the save for friends")]
    CanPassSave,
}

const PHRASES: [(&str, Modifier); 10] = [
    ("counts as magical", Modifier::CountsAsMagical),
    ("hits against it are critical", Modifier::Critical),
    ("its hits are critical", Modifier::OwnHitsCritical),
    ("is unaffected", Modifier::Unaffected),
    ("deal half on a miss", Modifier::HalfOnMiss),
    ("deal half on a passed save", Modifier::HalfOnPass),
    ("ignore resistance", Modifier::IgnoreResistance),
    ("pass a failed save", Modifier::PassFailedSave),
    ("decoys by d20", Modifier::DecoysByD20),
    ("decoys by d6", Modifier::DecoysByD6),
];

/// The words before and after a quantity, and the modifier that they make of it.
type Frame = (&'static str, &'static str, fn(Quantity) -> Modifier);

const FRAMES: [Frame; 12] = [
    ("advantage on ", "", Modifier::Advantage),
    ("disadvantage on ", "", Modifier::Disadvantage),
    ("no advantage on ", "", Modifier::NoAdvantage),
    ("no disadvantage on ", "", Modifier::NoDisadvantage),
    ("fail ", "", Modifier::Fail),
    ("succeed on ", "", Modifier::Succeed),
    ("reroll a 1 on ", "", Modifier::RerollOnes),
    ("reroll ", "", Modifier::Reroll),
    ("maximize ", "", |quantity| Modifier::Dice(quantity, DieChange::Maximum)),
    ("explode dice on ", "", |quantity| Modifier::Dice(quantity, DieChange::Explode)),
    ("roll ", " twice", Modifier::Twice),
    ("halve ", "", Modifier::Halve),
];

impl Modifier {
    pub fn quantity(&self) -> Option<Quantity> {
        use Modifier::*;
        match self {
            Add { to: it, .. } | AtLeast(it, _) | AtMost(it, _) | D20AtLeast(it, _) | Dice(it, _) => Some(*it),
            Advantage(it) | Disadvantage(it) | NoAdvantage(it) | NoDisadvantage(it) | Fail(it) | Succeed(it) => {
                Some(*it)
            }
            Reroll(it) | RerollOnes(it) | Twice(it) | Halve(it) => Some(*it),
            Critical => Some(Quantity::AttacksAgainst),
            CriticalOn(_) | OwnHitsCritical => Some(Quantity::Attacks),
            _ => None,
        }
    }

    pub fn is_to(&self, quantities: &[Quantity]) -> bool {
        self.quantity().is_some_and(|own| quantities.contains(&own))
    }

    pub fn amount(&self) -> Option<&Amount> {
        match self {
            Modifier::Add { amount, .. }
            | Modifier::AtLeast(_, amount)
            | Modifier::AtMost(_, amount)
            | Modifier::Endure { at: amount, .. } => Some(amount),
            _ => None,
        }
    }

    pub fn damage_type(&self) -> Option<DamageType> {
        if let Modifier::Add { damage_type, .. } = self { *damage_type } else { None }
    }

    pub(super) fn amounts_mut(&mut self) -> Vec<&mut Amount> {
        match self {
            Modifier::Add { amount, .. } | Modifier::AtLeast(_, amount) | Modifier::AtMost(_, amount) => vec![amount],
            Modifier::Endure { at, save } => [at].into_iter().chain(save.as_mut().map(|(_, dc)| dc)).gather(),
            _ => Vec::new(),
        }
    }

    /// None if the text doesn't begin as any modifier does.
    pub(super) fn read(text: &str) -> Result<Option<Modifier>, UnreadableRule> {
        let between = |lead: &str, tail: &str| text.strip_prefix(lead)?.strip_suffix(tail);
        let numbered = |lead: &str| {
            let (number, quantity) = text.strip_prefix(lead)?.split_once(" on ")?;
            Some((number.parse::<u8>().ok()?, quantity))
        };
        let save = |lead: &str| between(lead, " save")?.parse::<Save>().ok();
        Ok(Some(match text {
            _ if let Some((_, fixed)) = PHRASES.iter().find(|(phrase, _)| *phrase == text) => fixed.clone(),
            _ if let Ok(protects) = text.parse() => Modifier::Protects(protects),
            _ if text.starts_with(['+', '-']) => read_addition(text)?,
            _ if let Some(rest) = text.strip_prefix("stay at ") => return read_endurance(rest),
            _ if let Some((face, rest)) = numbered("reroll dice up to ") => {
                Modifier::Dice(rest.parse()?, DieChange::RerollUpTo(face))
            }
            _ if let Some((face, rest)) = numbered("count dice as at least ") => {
                Modifier::Dice(rest.parse()?, DieChange::AtLeast(face))
            }
            _ if let Some((face, rest)) = numbered("count the d20 as at least ") => {
                Modifier::D20AtLeast(rest.parse()?, face.min(20))
            }
            _ if let Some(Ok(face)) = text.strip_prefix("critical on ").map(str::parse) => Modifier::CriticalOn(face),
            _ if let Some(save) = save("no damage on a passed ") => Modifier::NoDamageOnPass(save),
            _ if let Some(save) = save("half damage on a failed ") => Modifier::HalfDamageOnFail(save),
            _ if let Some(save) = save("attackers must pass a ") => Modifier::Ward(save),
            _ if let Some((rest, make)) =
                FRAMES.iter().find_map(|(lead, tail, make)| Some((between(lead, tail)?, make))) =>
            {
                make(rest.parse()?)
            }
            _ if let Some(kind) = between("deal ", " damage").and_then(DamageType::named) => Modifier::DealsType(kind),
            _ if let Some((what, most)) = text.split_once(" at most ")
                && let Ok(what) = what.parse() =>
            {
                Modifier::AtMost(what, most.parse()?)
            }
            _ if let Some((what, least)) = text.split_once(" at least ") => {
                Modifier::AtLeast(what.parse()?, least.parse()?)
            }
            _ => return Ok(None),
        }))
    }
}

/// `+1d4 to saves` or `+1d6 necrotic damage`. The quantity is the longest tail that names one.
fn read_addition(text: &str) -> Result<Modifier, UnreadableRule> {
    let mut cuts = text.match_indices(' ').map(|(at, _)| (&text[..at], &text[at + 1..]));
    let Some((amount, to)) = cuts.find_map(|(amount, rest)| Some((amount, rest.parse().ok()?))) else {
        let unknown = text.split_once(' ').map_or("", |(_, rest)| rest.trim_start_matches("to "));
        return Err(UnreadableRule::Quantity(unknown.to_owned()));
    };
    let Damage(amount, damage_type) = amount.trim_end_matches(" to").parse()?;
    Ok(Modifier::Add { amount, damage_type, to })
}

/// What follows “stay at”.
fn read_endurance(text: &str) -> Result<Option<Modifier>, UnreadableRule> {
    let Some((at, rest)) = text.split_once(" hp") else { return Ok(None) };
    let save = match rest.strip_prefix(" on a ").and_then(|rest| rest.split_once(" save against ")) {
        Some((save, dc)) if let Ok(save) = save.parse() => Some((save, dc.parse()?)),
        None if rest.is_empty() => None,
        _ => return Ok(None),
    };
    Ok(Some(Modifier::Endure { at: at.parse()?, save }))
}

impl FromStr for Quantity {
    type Err = UnreadableRule;

    fn from_str(text: &str) -> Result<Quantity, UnreadableRule> {
        let before = |tail: &str| text.strip_suffix(tail);
        Quantity::iter()
            .find(|quantity| quantity.as_ref() == text)
            .or_else(|| before(" base saves")?.parse().ok().map(Quantity::BaseSave))
            .or_else(|| before(" score")?.parse().ok().map(Quantity::Score))
            .or_else(|| before(" saves")?.parse().ok().map(Quantity::Save))
            .or_else(|| before(" checks")?.parse().ok().map(Quantity::AbilityCheck))
            .or_else(|| before(" checks")?.parse().ok().map(Quantity::SkillCheck))
            .ok_or_else(|| UnreadableRule::Quantity(text.to_owned()))
    }
}

pub(super) fn lower(name: impl fmt::Display) -> String {
    name.to_string().to_lowercase()
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Quantity::Save(save) => write!(f, "{} saves", lower(save)),
            Quantity::Score(ability) => write!(f, "{} score", lower(ability)),
            Quantity::BaseSave(save) => write!(f, "{} base saves", lower(save)),
            Quantity::AbilityCheck(ability) => write!(f, "{} checks", lower(ability)),
            Quantity::SkillCheck(skill) => write!(f, "{} checks", lower(skill)),
            plain => f.write_str(plain.as_ref()),
        }
    }
}

impl fmt::Display for Modifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Modifier::Add { amount, damage_type, to } => {
                let (amount, to) = (Damage(amount.clone(), *damage_type).to_string(), to.to_string());
                let is_a_roll =
                    ["attacks", "saves", "checks", "initiative", "spells"].iter().any(|roll| to.contains(roll));
                write!(
                    f,
                    "{}{amount} {}{to}",
                    if amount.starts_with('-') { "" } else { "+" },
                    if is_a_roll { "to " } else { "" }
                )
            }
            Modifier::AtLeast(quantity, amount) => write!(f, "{quantity} at least {amount}"),
            Modifier::D20AtLeast(quantity, face) => write!(f, "count the d20 as at least {face} on {quantity}"),
            Modifier::Dice(quantity, DieChange::RerollUpTo(face)) => {
                write!(f, "reroll dice up to {face} on {quantity}")
            }
            Modifier::Dice(quantity, DieChange::AtLeast(face)) => {
                write!(f, "count dice as at least {face} on {quantity}")
            }
            Modifier::AtMost(quantity, amount) => write!(f, "{quantity} at most {amount}"),
            Modifier::DealsType(kind) => write!(f, "deal {kind} damage"),
            Modifier::CriticalOn(face) => write!(f, "critical on {face}"),
            Modifier::NoDamageOnPass(save) => write!(f, "no damage on a passed {} save", lower(save)),
            Modifier::HalfDamageOnFail(save) => write!(f, "half damage on a failed {} save", lower(save)),
            Modifier::Ward(save) => write!(f, "attackers must pass a {} save", lower(save)),
            Modifier::Endure { at, save: None } => write!(f, "stay at {at} hp"),
            Modifier::Endure { at, save: Some((save, dc)) } => {
                write!(f, "stay at {at} hp on a {} save against {dc}", lower(save))
            }
            Modifier::Protects(protects) => write!(f, "{protects}"),
            _ if let Some((phrase, _)) = PHRASES.iter().find(|(_, fixed)| fixed == self) => f.write_str(phrase),
            _ => {
                let quantity = self.quantity().ok_or(fmt::Error)?;
                let (lead, tail, _) = FRAMES.iter().find(|(.., make)| make(quantity) == *self).ok_or(fmt::Error)?;
                write!(f, "{lead}{quantity}{tail}")
            }
        }
    }
}
