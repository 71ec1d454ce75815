//! One sheet over another, and a maximum that effects have moved.

use std::sync::Arc;

use super::Combatant;
use crate::model::{
    Beneath, Condition, FormHp, Health, InForce, Life, MAX_HP, RollValues, Save, Shapes, Sheet, Trait, effect::Modifier,
};

impl Combatant {
    /// Its own sheet, whatever form it has taken.
    pub fn true_sheet(&self) -> &Arc<Sheet> {
        self.sheet.beneath.as_ref().map_or(&self.sheet, |beneath| &beneath.sheet)
    }

    /// The sheet that it would be left with if its form ended now. The two may share a drained maximum.
    pub fn sheet_out_of_form(&self) -> Arc<Sheet> {
        if self.sheet.beneath.is_none() {
            return self.sheet.clone();
        }
        let mut own = self.clone();
        own.drop_form();
        own.sheet
    }

    pub fn true_health(&self) -> Health {
        self.sheet.beneath.as_ref().and_then(|beneath| beneath.health).unwrap_or(self.health)
    }

    /// Takes a monster's sheet for as long as it has a condition.
    pub fn take_form(&mut self, name: &str, monster: &Sheet, shapes: &Shapes, condition: Condition) {
        self.drop_form();
        let (own, mut form) = (self.sheet.clone(), monster.clone());
        (form.cr, form.xp, form.level) = (own.cr, own.xp, own.level);
        if shapes.keeps_mind {
            keep_mind(&mut form, &own);
        } else {
            // The save against the change itself can still be turned into a pass.
            let passes = |it: &InForce| it.effect.modifiers().any(|it| *it == Modifier::PassFailedSave);
            form.features.extend(self.own_features().filter(passes).map(|it| it.filled_in(RollValues::default())));
        }
        let set_aside = (shapes.hp == FormHp::Beast).then_some(self.health);
        match shapes.hp {
            FormHp::Beast => self.health = Health { temp: self.health.temp, ..Health::full(monster.hp) },
            FormHp::Own => form.hp = own.hp,
            FormHp::Temp | FormHp::LastingTemp => (form.hp, self.health.temp) = (own.hp, monster.hp.unwrap_or(1)),
        }
        let needs_temp_hp = shapes.hp == FormHp::Temp;
        form.beneath =
            Some(Box::new(Beneath { sheet: own, health: set_aside, form: name.to_owned(), condition, needs_temp_hp }));
        self.sheet = Arc::new(form);
    }

    pub fn drop_form(&mut self) {
        let Some(beneath) = self.sheet.beneath.clone() else { return };
        let maximum = self.sheet.hp;
        self.sheet = beneath.sheet.clone();
        match beneath.health {
            Some(own) if self.health.life != Life::Dead => self.health = Health { temp: self.health.temp, ..own },
            None if self.sheet.hp != maximum => self.sheet_mut().hp = maximum,
            _ => {}
        }
        if beneath.needs_temp_hp {
            self.health.temp = 0;
        }
    }

    /// Whether whatever held its form has gone.
    pub fn has_lost_form(&self) -> bool {
        self.sheet.beneath.as_ref().is_some_and(|beneath| {
            !self.has(&beneath.condition)
                || self.health.life != Life::Up
                || beneath.needs_temp_hp && self.health.temp == 0
        })
    }

    /// Moves its maximum, and returns by how much it could.
    pub fn shift_maximum(&mut self, by: i32) -> i32 {
        let Some(old) = self.sheet.hp.filter(|_| by != 0) else { return 0 };
        let new = old.saturating_add_signed(by).clamp(1, MAX_HP);
        self.sheet_mut().hp = Some(new);
        self.health.hp = self.health.hp.min(new as i32);
        new as i32 - old as i32
    }
}

/// The mind's abilities and the features stay, and of each save and skill the better.
fn keep_mind(form: &mut Sheet, own: &Sheet) {
    for ability in [Save::Int, Save::Wis, Save::Cha] {
        form.abilities.extend(own.abilities.get(&ability).map(|score| (ability, *score)));
        form.saves.insert(ability, own.save(ability).max(form.save(ability)));
    }
    for (skill, bonus) in &own.skills {
        let in_form = bonus - own.modifier(skill.ability()) + form.modifier(skill.ability());
        let best = form.skills.get_or(*skill, in_form);
        *best = in_form.max(*best);
    }
    let kept = own.traits.iter().filter(|it| matches!(it, Trait::Feature(_) | Trait::Stat(_)));
    kept.cloned().for_each(|it| form.traits.insert(it));
    form.features.extend(own.features.iter().cloned());
    (form.dc, form.attack, form.short_rest_slots) = (own.dc, own.attack, own.short_rest_slots);
    form.build.clone_from(&own.build);
}
