//! Moves that set the scene: who is in the fight, their sheets, the map and the table's settings.
//!
//! They take no part of anyone's turn, so [`legal_moves`](super::legal_moves) does not list them.

mod board;
mod roster;
mod sheets;
#[cfg(test)]
mod tests;

pub use board::BoardMove;
pub use roster::{Arrivals, Assignment, RosterMove, StartingHp};
pub use sheets::{NewMaximum, SheetMove};

use crate::{
    engine::Engine,
    model::{
        ActiveCondition, Combatant, Settings, UserId,
        effect::{Consequence, Occurrence, Rule, RuleKind, TriggerEffect},
    },
};

#[derive(Debug, Clone)]
pub enum TableMove {
    Settings(Settings),
    Gms(Vec<UserId>),
    EndFight,
}

impl Engine {
    pub(super) fn change_table(&mut self, chosen: TableMove) {
        match chosen {
            TableMove::Settings(settings) => self.fight.scene.settings = settings,
            TableMove::Gms(gms) => self.fight.scene.gms = gms,
            TableMove::EndFight => self.end_fight(),
        }
    }

    /// Most conditions are simply left behind. One whose end has a lasting price ends now, so that it is paid.
    fn end_fight(&mut self) {
        let table = self.effect_table();
        let lasts = |it: &TriggerEffect| matches!(&it.what, Consequence::Become(given, None) if table.condition(given).is_some_and(|it| it.stacks));
        let has_a_price = |active: &ActiveCondition| {
            let rules = table.condition(&active.condition).into_iter().flat_map(|effect| effect.rules.iter());
            let at_its_end = rules.filter(|rule| matches!(rule.kind, RuleKind::Trigger(Occurrence::Ends, _)));
            at_its_end.flat_map(Rule::trigger_effects).any(lasts)
        };
        for hero in self.ids_where(Combatant::is_hero) {
            self.end_conditions(hero, has_a_price);
        }
        (self.fight.scene.ended, self.fight.scene.ended_at) = (true, Some(self.fight.next_id()));
    }
}
