//! Which shape a feature's owner would best take, and what that is worth.

use super::estimates::worth::{HORIZON, threat, threat_of_blows};
use crate::{
    engine::Targeting,
    model::{Action, Combatant, Fight, FormHp, Sheet, Speed, VisibleHealth, effect::Cost},
};

pub struct Shape {
    pub name: &'static str,
    /// In hit points: the harm that it adds to the turns to come, and for the bloodied half of any that it has itself.
    pub worth: f64,
}

impl Shape {
    /// A spell's shapes are left to the table, since many a monster may take only some of them.
    pub fn is_offered_by(action: &Action) -> bool {
        action.form.is_some() && !action.is_spell() && !action.is_aimed()
    }

    pub fn best(fight: &Fight, owner: &Combatant, action: &Action) -> Option<Shape> {
        let (shapes, targeting) = (action.form.as_ref().filter(|_| Shape::is_offered_by(action))?, Targeting { fight });
        let (own, level) = (owner.true_sheet(), shapes.level.or(owner.sheet.level).unwrap_or(1));
        // With no kind of creature named, it has just the one other shape.
        let mut forms = if shapes.only.is_empty() { Vec::new() } else { targeting.forms(shapes, level, own) };
        forms
            .extend(targeting.game().book().monsters().get(&shapes.usual).filter(|it| shapes.allows(it.1, level, own)));

        let turns = if action.cost == Some(Cost::BonusAction) { HORIZON } else { HORIZON - 1.0 };
        let needs_hit_points = owner.sheet.beneath.is_none()
            && shapes.hp != FormHp::Own
            && owner.health.vigour(owner.sheet.hp) == VisibleHealth::Bloodied;
        let as_it_is = threat(fight, owner);
        let worth = |form: &Sheet| {
            let hit_points = form.hp.filter(|_| needs_hit_points).map_or(0.0, f64::from);
            turns * (threat_of_blows(form, &|_| 1) - as_it_is) + hit_points / 2.0
        };
        let each = forms
            .into_iter()
            .filter(|(_, form)| Speed::suits_a_floor(form))
            .map(|(name, form)| Shape { name, worth: worth(form) });
        each.max_by(|a, b| a.worth.total_cmp(&b.worth))
    }
}
