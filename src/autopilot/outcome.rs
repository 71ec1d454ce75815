//! When a fight is decided.

use crate::model::{Cause, Combatant, Fight, InForce, Side, Viewer, effect::Property};

/// A charm with more rounds than this to run outlasts a fight.
const LONG_CHARM: u32 = 10;

impl Fight {
    /// Whether one side has nobody in sight who can fight on, and if so whether the other has.
    pub fn outcome(&self) -> Option<Option<Side>> {
        let (has_charms, mut left) = (self.may_have(Property::SparesSource.into()), None);
        for it in self.seen_by(Viewer::Table) {
            let is_another_side = it.side != Side::Neutral && left != Some(it.side);
            if is_another_side
                && it.stands()
                && !(has_charms && self.is_won_over(it))
                && left.replace(it.side).is_some()
            {
                return None;
            }
        }
        Some(left)
    }

    /// Whether every enemy who stands has charmed it, and no end of that is in sight.
    pub fn is_won_over(&self, it: &Combatant) -> bool {
        let lasts = |charm: &InForce| {
            charm.condition().is_some_and(|own| {
                own.repeat.is_none()
                    && !matches!(own.cause, Cause::Concentration(_))
                    && own.timer.is_none_or(|timer| timer.turns > LONG_CHARM)
            })
        };
        let charmers =
            || it.in_force_about(Property::SparesSource.into()).filter(lasts).filter_map(|it| it.condition()?.source);
        let mut enemies = self.standing_enemies(it).peekable();
        enemies.peek().is_some() && enemies.all(|enemy| charmers().any(|charmer| charmer == enemy.id))
    }
}
