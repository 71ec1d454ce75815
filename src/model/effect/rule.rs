//! One line of an effect: a modifier to a roll, a standing rule, or a trigger. The data files and the sheet share its
//! wording.

use std::{fmt, ops::Deref, str::FromStr};

use itertools::Itertools;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumIter, IntoEnumIterator};

use super::{Amount, BonusType, Condition, Filter, Filters, Modifier, Occurrence, Property, Title, TriggerEffect};
use crate::{
    games::Stat,
    lists::Lean,
    model::{Defence, Trait, effect::Topics},
};

/// `+1 ac; resist fire; advantage on dex saves if able to move`.
#[derive(Debug, Clone, Default, PartialEq, SerializeDisplay, DeserializeFromStr)]
pub struct RuleList(Vec<Rule>, Topics);

/// What one line of an effect does, for whom, and when.
#[derive(Debug, Clone, PartialEq)]
pub struct Rule {
    pub kind: RuleKind,
    pub filters: Filters,
    pub scope: Scope,
    pub bonus: Option<BonusType>,
}

/// For whom a rule holds, beside its owner.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumIter)]
pub enum Scope {
    /// The allies in its owner's group.
    #[strum(to_string = "aura: ")]
    Aura,
    #[strum(to_string = "allies: ")]
    Allies,
    #[strum(to_string = "")]
    Own,
}

#[derive(Debug, Clone, PartialEq)]
pub enum RuleKind {
    Modifier(Modifier),
    Property(Property),
    Defence(Defence),
    Immunity(Condition),
    /// Damage reduction, or what its blows count as.
    Stat(Stat),
    MoreUses(u8, Title),
    Trigger(Occurrence, Vec<TriggerEffect>),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum UnreadableRule {
    #[error("“{0}” is not a rule. Write one such as: +1 ac, resist fire, advantage on dex saves.")]
    Rule(String),
    #[error("“{0}” is nothing that a rule can change. Use one such as: attacks, ac, damage, dex saves.")]
    Quantity(String),
    #[error("“{0}” is nothing that a rule can depend on. Use one such as: melee, spell, prone.")]
    Filter(String),
    #[error("“{0}” is not an amount. Write 2, 1d4, N, or 2 (3 from level 9).")]
    Amount(String),
    #[error("“{0}” has dice of two sizes. Write a rule for each.")]
    MixedDice(String),
    #[error(
        "“{0}” is nothing that a trigger can do. Use one such as: heal 5, become prone, other takes 1d6 fire damage."
    )]
    TriggerEffect(String),
    #[error("“{0}” can't be a feature's name. Use from 1 to 60 characters.")]
    Name(String),
    #[error("“{0}” is not a cost. Write a number and a feature, such as 1 Ki.")]
    Spends(String),
    #[error("“{0}” is not a number of uses. Write 2 per long rest, 1 per short rest or 1 per turn.")]
    Uses(String),
    #[error("“{0}” always holds, and for its owner alone. Leave out the “if” and the “aura”.")]
    Unconditional(String),
    #[error("“{0}” can't depend on “{1}”, which is not known at that moment. Leave it out.")]
    UnknownThen(String, String),
}

impl Rule {
    pub fn modifier(&self) -> Option<&Modifier> {
        if let RuleKind::Modifier(modifier) = &self.kind { Some(modifier) } else { None }
    }

    pub fn trigger_effects(&self) -> &[TriggerEffect] {
        if let RuleKind::Trigger(_, effects) = &self.kind { effects } else { &[] }
    }
}

impl RuleList {
    pub fn topics(&self) -> Topics {
        self.1
    }
    pub(super) fn amounts_mut(&mut self) -> impl Iterator<Item = &mut Amount> {
        self.0.iter_mut().flat_map(|rule| match &mut rule.kind {
            RuleKind::Modifier(modifier) => modifier.amounts_mut(),
            RuleKind::Trigger(_, effects) => effects.iter_mut().filter_map(|effect| effect.what.amount_mut()).gather(),
            _ => Vec::new(),
        })
    }
}

impl FromStr for RuleList {
    type Err = UnreadableRule;

    fn from_str(text: &str) -> Result<RuleList, UnreadableRule> {
        let text = text.to_lowercase().replace('’', "'").replace('−', "-").replace("mêlée", "melee");
        let rules = text.split(';').map(|rule| rule.split_whitespace().joined(" ")).filter(|rule| !rule.is_empty());
        let rules: Vec<Rule> = rules.map(|rule| read_rule(&rule)).try_collect()?;
        let topics = rules.iter().collect();
        Ok(RuleList(rules, topics))
    }
}

fn read_rule(text: &str) -> Result<Rule, UnreadableRule> {
    let scoped = Scope::iter().find_map(|scope| Some((scope, text.strip_prefix(&scope.to_string())?)));
    let (scope, text) = scoped.unwrap_or((Scope::Own, text));
    let (body, filters): (_, Filters) = match text.split_once(" if ") {
        Some((body, filters)) => (body, filters.parse()?),
        None => (text, Filters::default()),
    };
    let typed = BonusType::iter().filter(|_| body.starts_with('+')).find_map(|bonus| {
        let (amount, rest) = body.split_once(&format!(" {bonus} bonus "))?;
        Some((bonus, format!("{amount} {rest}")))
    });
    let (bonus, kind) = (typed.as_ref().map(|it| it.0), read_kind(typed.as_ref().map_or(body, |it| &it.1))?);
    let (may_be_shared, is_known): (bool, &dyn Fn(&Filter) -> bool) = match &kind {
        RuleKind::Modifier(_) => (true, &|_| true),
        RuleKind::Trigger(when, _) => (false, &|filter| when.has_a_roll() || !filter.needs_a_roll()),
        RuleKind::Defence(_) => (false, &|filter| matches!(filter, Filter::Own(_))),
        RuleKind::Immunity(_) => (true, &|filter| !filter.needs_a_roll() || *filter == Filter::Magical),
        RuleKind::Property(_) | RuleKind::MoreUses(..) | RuleKind::Stat(_) if filters.is_empty() => (false, &|_| true),
        RuleKind::Property(_) | RuleKind::MoreUses(..) | RuleKind::Stat(_) => {
            return Err(UnreadableRule::Unconditional(body.to_owned()));
        }
    };
    if let Some(filter) = filters.iter().find(|filter| !is_known(filter)) {
        return Err(UnreadableRule::UnknownThen(body.to_owned(), filter.to_string()));
    }
    if scope != Scope::Own && !may_be_shared {
        return Err(UnreadableRule::Unconditional(body.to_owned()));
    }
    Ok(Rule { kind, filters, scope, bonus })
}

fn read_kind(text: &str) -> Result<RuleKind, UnreadableRule> {
    let unknown = || UnreadableRule::Rule(text.to_owned());
    if let Some((occurrence, effects)) = text.split_once(": ") {
        let occurrence = occurrence.parse().map_err(|_| unknown())?;
        return Ok(RuleKind::Trigger(occurrence, effects.split(" and ").map(str::parse).try_collect()?));
    }
    if let Ok(property) = text.parse() {
        return Ok(RuleKind::Property(property));
    }
    if let Some((count, name)) = text.split_once(" more use of ").or(text.split_once(" more uses of ")) {
        return Ok(RuleKind::MoreUses(count.parse().map_err(|_| unknown())?, name.parse()?));
    }
    match (Modifier::read(text)?, text.parse()) {
        (Some(modifier), _) => Ok(RuleKind::Modifier(modifier)),
        (None, Ok(Trait::Defence(defence))) => Ok(RuleKind::Defence(defence)),
        (None, Ok(Trait::Stat(stat @ Stat::Bypass(_)))) => Ok(RuleKind::Stat(stat)),
        (None, Ok(Trait::Proof(condition))) => Ok(RuleKind::Immunity(condition)),
        _ => Err(unknown()),
    }
}

impl Deref for RuleList {
    type Target = [Rule];

    fn deref(&self) -> &[Rule] {
        &self.0
    }
}

impl fmt::Display for RuleList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.iter().format("; "))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.scope)?;
        match &self.kind {
            RuleKind::Modifier(Modifier::Add { amount, damage_type, to }) if let Some(bonus) = self.bonus => {
                write!(f, "+{} {bonus} bonus to {to}", super::Damage(amount.clone(), *damage_type))
            }
            RuleKind::Stat(stat) => write!(f, "{stat}"),
            RuleKind::Modifier(modifier) => write!(f, "{modifier}"),
            RuleKind::Property(property) => write!(f, "{property}"),
            RuleKind::Defence(defence) => write!(f, "{}", Trait::Defence(*defence)),
            RuleKind::Immunity(condition) => write!(f, "immune {condition}"),
            RuleKind::MoreUses(count, name) => {
                write!(f, "{count} more use{} of {name}", if *count == 1 { "" } else { "s" })
            }
            RuleKind::Trigger(when, effects) => write!(f, "{when}: {}", effects.iter().format(" and ")),
        }?;
        if self.filters.is_empty() { Ok(()) } else { write!(f, " if {}", self.filters) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_as_people_type_them() {
        let rules: RuleList =
            "+4 Damage;  +1 to AC; resistance to fire; advantage on Dexterity saves;".parse().unwrap();
        assert_eq!(rules.to_string(), "+4 damage; +1 ac; resist fire; advantage on dex saves");
    }

    #[test]
    fn a_typo_is_named() {
        for (typed, error) in [
            ("+1 armour", UnreadableRule::Quantity("armour".into())),
            ("+d ac", UnreadableRule::Amount("+d".into())),
            (
                "+1 (2 from level 9, 3 from level 5) ac",
                UnreadableRule::Amount("+1 (2 from level 9, 3 from level 5)".into()),
            ),
            ("+1 ac if pron", UnreadableRule::Filter("pron".into())),
            ("when damaged: become soggy", UnreadableRule::TriggerEffect("become soggy".into())),
            ("resist fier", UnreadableRule::Rule("resist fier".into())),
            ("+1d4 + 1d6 damage", UnreadableRule::MixedDice("+1d4 + 1d6".into())),
            ("resist fire if melee", UnreadableRule::UnknownThen("resist fire".into(), "melee".into())),
            ("when it ends: die if melee", UnreadableRule::UnknownThen("when it ends: die".into(), "melee".into())),
            ("can't act if prone", UnreadableRule::Unconditional("can't act".into())),
        ] {
            assert_eq!(typed.parse::<RuleList>(), Err(error));
        }
    }
}
