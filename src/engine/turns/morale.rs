//! Monsters who lose heart. They check as their turn starts, for whatever has happened since their last.

use itertools::Itertools;

use crate::{
    engine::{Engine, Game},
    lists::Lean,
    model::{
        Combatant, CombatantId, EventKind, Fight, Health, Life, Morale, Nerve, Refusal, Shock, Side, VisibleHealth,
        effect::Property,
    },
};

impl Engine {
    pub(super) fn check_morale(&mut self, id: CombatantId) -> Result<(), Refusal> {
        let monster = self.fight.get(id)?;
        if self.fight.scene.settings.morale == Morale::Off || !can_lose_heart(self.game(), monster) {
            return Ok(());
        }
        let new = shocks(&self.fight, monster).into_iter().filter(|it| !monster.history.shocks.contains(it)).gather();
        let Some(&shock) = new.first() else { return Ok(()) };
        let (holds, working) = self.game().morale(&self.fight, monster, &mut self.dice);
        let nerve = match holds {
            true => Nerve::Holds,
            false if monster.is(Property::CantMove) || self.fight.threats(monster).nth(1).is_some() => {
                Nerve::Surrendered
            }
            false => Nerve::Fled,
        };
        let monster = self.fight.get_mut(id)?;
        monster.history.shocks.extend(new);
        monster.history.nerve = nerve;
        if !holds {
            monster.health = Health::fallen(Life::Dead);
        }
        self.tell(id, EventKind::Morale { shock, working, nerve });
        Ok(())
    }
}

fn can_lose_heart(game: &dyn Game, it: &Combatant) -> bool {
    let is_fearless = it.is(Property::Fearless) || !game.feels_fear(&it.sheet);
    it.side == Side::Foes && it.player.is_none() && !it.conjured && it.is_able() && !is_fearless
}

/// The hidden don't count, or a check that never came would tell of them.
fn shocks(fight: &Fight, monster: &Combatant) -> Vec<Shock> {
    let side = fight.all().filter(|c| c.side == monster.side && !c.conjured && c.hidden == monster.hidden).gather();
    let is_down = |c: &Combatant| c.health.life != Life::Up;
    let strongest = side.iter().max_set_by_key(|c| (c.sheet.xp, c.sheet.hp));
    let causes = [
        (Shock::Bloodied, side.len() == 1 && monster.health.vigour(monster.sheet.hp) == VisibleHealth::Bloodied),
        (Shock::HalfTheSideDown, 2 * side.iter().filter(|c| is_down(c)).count() >= side.len()),
        (Shock::StrongestDown, matches!(strongest[..], [only] if is_down(only))),
    ];
    causes.into_iter().filter_map(|(shock, holds)| holds.then_some(shock)).gather()
}
