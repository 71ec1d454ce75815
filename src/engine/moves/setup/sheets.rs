//! Changing a combatant's sheet in mid-fight, and what that does to its health.

use std::sync::Arc;

use crate::{
    engine::Engine,
    model::{
        Action, Combatant, CombatantId, EventKind, FeatureId, Health, Life, Portrait, Refusal, Sheet, effect::Effect,
    },
};

/// As many as four pages of a menu hold.
const MOST_SPELLS: usize = 100;

#[derive(Debug, Clone)]
pub enum SheetMove {
    /// Its own sheet, with some numbers changed.
    Edit(Arc<Sheet>, NewMaximum),
    /// Another sheet altogether, as from a file. Nothing has raised or drained its maximum.
    Replace(Arc<Sheet>),
    Define(Box<Effect>),
    Forget(FeatureId),
    Learn(Arc<Action>),
    /// Puts a spell first among those that it is offered.
    NoteSpell(String),
    Portrait(Option<Portrait>),
}

/// Where an edited sheet's maximum hit points come from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NewMaximum {
    /// The edit left it alone, or changed it only by the way. The wounds stay as they are.
    Incidental,
    /// It was worked out anew from a class, so it lacks whatever has raised or drained it.
    Rebuilt,
    /// It was typed, and heals nobody.
    Given,
    /// It was typed, and so were these hit points.
    GivenWithHp(u32),
}

impl Engine {
    pub(in crate::engine) fn change_sheet(&mut self, id: CombatantId, chosen: SheetMove) -> Result<(), Refusal> {
        let owner = self.fight.get_mut(id)?;
        match chosen {
            SheetMove::Edit(sheet, maximum) => {
                edit(owner, sheet, maximum);
                self.fit_maximum(id);
            }
            SheetMove::Replace(plain) => {
                let maximum = owner.spent.shifted(plain.hp);
                let sheet = Sheet::with_maximum(plain, maximum);
                (owner.health, owner.sheet) = (owner.health.under_new_sheet(&owner.sheet, &sheet), sheet)
            }
            SheetMove::Define(feature) => {
                if let Some(pool) = feature.spends.as_ref().filter(|spends| owner.counter(spends.of.id).is_none()) {
                    return Err(Refusal::NoSuchFeature(owner.name.clone(), pool.of.to_string()));
                }
                own_sheet(owner)?.define(*feature);
                owner.sheet.check()?;
            }
            SheetMove::Forget(feature) => {
                let gone = own_sheet(owner)?.features.extract_if(.., |own| own.name.id == feature).last();
                let gone = gone.ok_or_else(|| Refusal::NoSuchFeature(owner.name.clone(), feature.name().to_owned()))?;
                owner.spent.uses.remove(&feature);
                self.end_conditions(id, |active| Some(&active.condition) == gone.active_condition());
            }
            SheetMove::Learn(action) => own_sheet(owner)?.learn(action),
            SheetMove::NoteSpell(name) => {
                let spells = &mut own_sheet(owner)?.spells;
                spells.insert(0, name);
                spells.truncate(MOST_SPELLS);
            }
            SheetMove::Portrait(portrait) => {
                let (event, sheet) = (EventKind::Portrait(portrait.is_some()), owner.sheet_mut());
                let own = match &mut sheet.beneath {
                    Some(beneath) => Sheet::edit(&mut beneath.sheet),
                    None => sheet,
                };
                own.portrait = portrait;
                self.tell(id, event);
            }
        }
        Ok(())
    }
}

fn edit(owner: &mut Combatant, sheet: Arc<Sheet>, maximum: NewMaximum) {
    let old_max = std::mem::replace(&mut owner.sheet, sheet).hp;
    match maximum {
        NewMaximum::Incidental => {}
        NewMaximum::Rebuilt => owner.sheet_mut().hp = owner.spent.shifted(owner.sheet.hp),
        NewMaximum::Given | NewMaximum::GivenWithHp(_) => (owner.spent.raised, owner.spent.drained) = (0, 0),
    }
    let (full, health) = (Health::full(owner.sheet.hp), &mut owner.health);
    match (maximum, old_max) {
        (NewMaximum::GivenWithHp(hp), _) => *health = Health::full(Some(hp)),
        (_, None) if full.hp > 0 => health.hp = (full.hp + health.hp).max(1),
        (NewMaximum::Incidental | NewMaximum::Rebuilt, Some(old)) if health.life == Life::Up => {
            health.hp = (health.hp + full.hp - old as i32).max(health.hp.min(1))
        }
        _ => health.hp = health.hp.min(full.hp),
    }
}

/// Refuses while it is in another form, since a change would be lost when that ends.
fn own_sheet(owner: &mut Combatant) -> Result<&mut Sheet, Refusal> {
    match &owner.sheet.beneath {
        Some(beneath) => Err(Refusal::InAnotherForm(owner.name.clone(), beneath.form.clone())),
        None => Ok(owner.sheet_mut()),
    }
}
