//! The ways in which a user's own feature can be well worded, and still not do what it seems to say.

use strum::{EnumIter, IntoEnumIterator};

use super::{Consequence, Effect, Modifier, Occurrence, Property, Quantity, Rule, RuleKind, Whom};

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter)]
pub enum Pitfall {
    /// It is a button, but has rules that no use switches on.
    AlwaysOn,
    UsesNeverSpent,
    OfferedDefence,
    /// It has a rule that is read only as a class's sheet is worked out.
    NotReadInPlay,
    UsedOnNobody,
    NothingToEnd,
    NoSaveOfItsOwn,
}

impl Effect {
    pub fn pitfalls(&self) -> impl Iterator<Item = Pitfall> {
        Pitfall::iter().filter(|pitfall| self.rules.iter().any(|rule| self.falls_into(*pitfall, rule)))
    }

    fn falls_into(&self, pitfall: Pitfall, rule: &Rule) -> bool {
        use Quantity::*;
        let quantity = rule.modifier().and_then(Modifier::quantity);
        let fires = |at: Occurrence| matches!(rule.kind, RuleKind::Trigger(own, _) if own == at);
        let is_a_defence = matches!(rule.kind, RuleKind::Defence(_) | RuleKind::Immunity(_));
        let mut effects = rule.trigger_effects().iter();
        match pitfall {
            Pitfall::AlwaysOn => self.is_button() && !self.is_switched() && (is_a_defence || rule.modifier().is_some()),
            Pitfall::UsesNeverSpent => {
                let is_a_d20 = matches!(
                    quantity,
                    Some(
                        Attacks
                            | AttacksAgainst
                            | Ac
                            | Initiative
                            | Saves
                            | Save(_)
                            | Concentration
                            | DeathSaves
                            | Checks
                            | AbilityCheck(_)
                            | SkillCheck(_)
                    )
                );
                self.pays_as_it_goes() && (is_a_d20 || is_a_defence)
            }
            Pitfall::OfferedDefence => {
                self.offered
                    && (is_a_defence || matches!(rule.kind, RuleKind::Property(it) if it != Property::BlocksMissiles))
            }
            Pitfall::NotReadInPlay => {
                matches!(
                    quantity,
                    Some(BaseHp | BaseAc | BaseSaves | BaseSave(_) | Score(_) | AttackAbility | MartialDie)
                )
            }
            Pitfall::UsedOnNobody => {
                fires(Occurrence::Used) && effects.any(|it| matches!(it.on, Whom::Other | Whom::NearOther))
            }
            Pitfall::NothingToEnd => !self.is_switched() && effects.any(|it| it.what == Consequence::End),
            Pitfall::NoSaveOfItsOwn => {
                let follows_a_blow =
                    fires(Occurrence::OtherFailsSave) && self.modifiers().any(|it| it.is_to(&[Damage]));
                let is_for_a_duration = |on: Whom| on == Whom::Owner && self.is_switched();
                follows_a_blow
                    || effects.any(|it| matches!(it.what, Consequence::SaveToEnd(_)) && !is_for_a_duration(it.on))
            }
        }
    }
}
