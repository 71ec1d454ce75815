//! Keeping the fog up to date: what the party has seen, and who is out of its sight.

use crate::{
    engine::Engine,
    lists::Lean,
    model::{Combatant, EventKind, Refusal},
};

impl Engine {
    /// Whoever is out of sight is hidden like any other secret, and revealed by coming into sight or by the fog's end.
    pub(super) fn settle_fog(&mut self) -> Result<(), Refusal> {
        if self.fight.between_fights || !self.fight.has_fog() && self.fight.all().all(|c| !c.fogged) {
            return Ok(());
        }
        let (field, lookouts) = (self.fight.field().filter(|_| self.fight.has_fog()).cloned(), self.fight.lookouts());
        let is_in_sight = |c: &Combatant| match field.as_ref().zip(c.space()) {
            Some((field, space)) => {
                c.is_with_the_players() || lookouts.iter().any(|it| field.line_of_effect(*it, space))
            }
            None => true,
        };
        let lost = self.ids_where(|c| !c.hidden && !c.is_dead() && !is_in_sight(c));
        lost.iter().for_each(|id| self.tell(*id, EventKind::LostFromSight));
        self.fight.each_mut(|c| lost.contains(&c.id)).for_each(|c| (c.hidden, c.fogged) = (true, true));

        let sighted = self.ids_where(|c| c.fogged && is_in_sight(c));
        self.fight.reveal(&sighted)?;
        sighted.iter().for_each(|id| self.tell(*id, EventKind::Sighted));

        let spaces = self.fight.living().filter(|c| !c.hidden).filter_map(Combatant::space).gather();
        if let Some((field, known)) =
            field.zip(self.fight.scene.board.as_mut().and_then(|board| board.explored.as_mut()))
        {
            field.explore(known, &lookouts);
            spaces.into_iter().flat_map(|space| field.squares_of(space)).for_each(|square| known.insert(square));
        }
        Ok(())
    }
}
