//! What the features that are aimed at nobody do for their owner.

use crate::{
    autopilot::estimates::worth::{sway, sway_of},
    model::{
        Combatant,
        effect::{Consequence, Cost, Effect, Filter, Property, Quantity, State},
    },
};

/// What switching a feature on does for its owner.
pub fn gain(owner: &Combatant, feature: &Effect) -> f64 {
    let needs_it =
        |filter: &Filter| matches!(filter, Filter::Own(State::Has(it)) if feature.gives.as_ref() == Some(it));
    let rules = owner.own_features().flat_map(|it| it.effect.rules.iter());
    let unlocked: f64 = rules.filter(|rule| rule.filters.iter().any(needs_it)).map(sway_of).sum();
    while_on(owner, feature).map_or(0.0, sway) + unlocked.max(0.0)
}

/// The effect whose rules hold while a feature is switched on.
pub fn while_on<'a>(owner: &Combatant, feature: &'a Effect) -> Option<&'a Effect> {
    match &feature.gives {
        Some(condition) => owner.effect_table().condition(condition),
        None => feature.is_switched().then_some(feature),
    }
}

/// Whether a feature lets its owner leave a mêlée unharmed, for nothing but a bonus action.
pub fn disengages(owner: &Combatant, feature: &Effect) -> bool {
    feature.cost == Some(Cost::BonusAction)
        && feature.uses.is_none()
        && feature.spends.is_none()
        && !feature.by_hand
        && while_on(owner, feature).is_some_and(|it| it.has(Property::ProvokesNothing))
}

pub(super) fn helps_its_blows(effect: &Effect) -> bool {
    use Quantity::{AttackCount, Attacks, Damage, SavesAgainst, SpellDamage};
    effect.modifiers().any(|it| it.is_to(&[Attacks, AttackCount, Damage, SpellDamage, SavesAgainst]))
}

pub fn heals_itself(feature: &Effect) -> bool {
    let mut effects = feature.rules.iter().flat_map(|rule| rule.trigger_effects());
    feature.active_condition().is_none()
        && effects.any(|it| it.is_on_owner() && matches!(it.what, Consequence::Heal(_)))
}
