//! What a caster's own effects add to an action, before it is aimed.

use crate::{
    engine::{CastValues, RollContext, Targeting},
    model::{
        Action, Combatant, OnSave, Refusal,
        effect::{Modifier, Quantity, Topics},
    },
};

impl Targeting<'_> {
    /// Works them into the action itself, so that its odds, its roll and its card all have them.
    pub(crate) fn boost(self, caster: &Combatant, action: &mut Action, values: &mut CastValues) -> Result<(), Refusal> {
        let with_action = RollContext { action: Some(action), ..RollContext::plain(self.fight) };
        if !with_action.may_find(caster, Topics::BOOSTS) {
            return Ok(());
        }
        let listed = action.clone();
        let context = RollContext {
            action: Some(&listed),
            actor: Some(caster),
            slot: values.slot,
            magical: listed.is_magical(),
            ..RollContext::plain(self.fight)
        };
        let quantities = [Quantity::SpellDamage, Quantity::Healing, Quantity::SpellDc, Quantity::Targets];
        for applied in
            context.modifiers_about(caster, Topics::BOOSTS, |it| it.is_to(&quantities) || *it == Modifier::HalfOnPass)
        {
            let dice = match applied.modifier.quantity() {
                // An attack's damage is added as it hits.
                Some(Quantity::SpellDamage) if listed.is_spell() && listed.attack.is_none() => action.damage.as_mut(),
                Some(Quantity::Healing) => action.heal.as_mut(),
                Some(Quantity::Targets) => action.targets.as_mut(),
                _ => None,
            };
            match (applied.modifier, applied.value(), dice) {
                (Modifier::Add { damage_type, .. }, Some(value), Some(dice)) => {
                    let added = value.expr()?;
                    *dice = dice.plus(&damage_type.map_or(added.clone(), |kind| added.or_type(kind)))?;
                }
                (Modifier::Dice(_, change), _, Some(dice)) => *dice = dice.changed(*change),
                (Modifier::Add { to: Quantity::SpellDc, .. }, ..) if listed.is_spell() && listed.save.is_some() => {
                    values.dc = values.dc.map(|dc| dc + applied.number());
                }
                (Modifier::HalfOnPass, ..)
                    if listed.damage.is_some() && listed.save.is_some() && listed.on_save == OnSave::None =>
                {
                    action.on_save = OnSave::Half;
                }
                _ => continue,
            }
            values.boosts.push(applied.label());
            values.spends.extend(applied.spends(caster));
        }
        Ok(())
    }
}
