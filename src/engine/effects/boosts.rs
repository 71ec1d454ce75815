//! What a caster's own effects add to an action, before it is aimed.

use crate::{
    engine::{Applied, CastValues, RollContext, Targeting},
    model::{
        Action, Combatant, OnSave, Refusal,
        effect::{Modifier, Quantity, Topics},
    },
};

impl<'a> Targeting<'a> {
    /// Works them into the action itself, so that its odds, its roll and its card all have them.
    pub(crate) fn boost(self, caster: &Combatant, action: &mut Action, values: &mut CastValues) -> Result<(), Refusal> {
        let could_change = |it: &Applied| it.modifier.quantity() != Some(Quantity::Healing) || action.heals();
        if !self.boosts(caster, action, values.slot).iter().any(could_change) {
            return Ok(());
        }
        let listed = action.clone();
        for applied in self.boosts(caster, &listed, values.slot) {
            let dice = match applied.modifier.quantity() {
                // An attack's damage is added as it hits.
                Some(Quantity::SpellDamage) if listed.is_spell() && listed.attack.is_none() => action.damage.as_mut(),
                Some(Quantity::Healing) if listed.heals() => action.heal.as_mut(),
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

    fn boosts(self, caster: &'a Combatant, action: &'a Action, slot: Option<u8>) -> Vec<Applied<'a>> {
        let (action, magical) = (Some(action), action.is_magical());
        let context = RollContext { action, actor: Some(caster), slot, magical, ..RollContext::plain(self.fight) };
        let quantities = [Quantity::SpellDamage, Quantity::Healing, Quantity::SpellDc, Quantity::Targets];
        context.modifiers_about(caster, Topics::BOOSTS, |it| it.is_to(&quantities) || *it == Modifier::HalfOnPass)
    }
}
