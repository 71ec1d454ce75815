//! What holds for one aim as a whole, beyond each target's own odds.

use itertools::Itertools;

use super::{TargetChoices, Targeting};
use crate::{
    aim::Stake,
    dice::Expr,
    engine::{Adjustments, Attempt, Cast, DamageOdds},
    lists::Lean,
    model::CombatantId,
};

/// Past this many forecasts the figure is left out, so that the card stays quick.
const MOST_FORECASTS: usize = 20_000;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct AimOdds {
    /// The friends whom it would not harm.
    pub sheltered: Vec<CombatantId>,
    /// The chance that every foe in it drops, where there are several and the viewer may know.
    pub all_drop: Option<f64>,
}

impl Targeting<'_> {
    pub fn aim_odds(self, cast: &Cast, target_choices: &TargetChoices, targets: &[CombatantId]) -> AimOdds {
        let whole = self.protection(cast).is_some_and(|protection| protection.whole);
        let foes = target_choices.crowd.candidates().filter(|c| c.stake == Stake::Foe && targets.contains(&c.id));
        let foes = foes.map(|foe| foe.id).gather();
        let may_drop =
            |id: &CombatantId| target_choices.odds_by_target.get(id).is_some_and(|odds| odds.drops > Some(0.0));
        AimOdds {
            sheltered: if whole { self.protected(cast, targets) } else { Vec::new() },
            all_drop: (foes.len() > 1 && foes.iter().all(may_drop)).then(|| self.all_drop(cast, &foes)).flatten(),
        }
    }

    /// Damage is rolled once for all, so the targets' fates are independent only once that roll is fixed.
    fn all_drop(self, cast: &Cast, foes: &[CombatantId]) -> Option<f64> {
        let shared = !cast.action.rolls_each_target() && !self.game().rolls_to_cast();
        let spread = cast.action.damage.as_ref().filter(|_| shared)?.odds_by_type().ok()?;
        let work = spread.iter().try_fold(foes.len(), |work, (_, odds)| work.checked_mul(odds.iter().count()));
        work.filter(|work| *work <= MOST_FORECASTS)?;

        let actor = cast.caster_id().and_then(|id| self.fight.find(id));
        let given = |fixed: &DamageOdds, id: &CombatantId| {
            let target = self.fight.find(*id)?;
            let adjustments = &Adjustments { sightline: self.sightline_of(cast, target), ..Adjustments::default() };
            let attempt = Attempt {
                fight: self.fight,
                action: &cast.action,
                values: &cast.values,
                actor,
                target,
                shared: None,
                adjustments,
            };
            self.game().target_odds(&attempt, fixed)?.drops
        };
        let rolls =
            spread.iter().map(|(kind, odds)| odds.iter().map(|(total, chance)| (*kind, total, chance)).collect_vec());
        let chances = rolls.multi_cartesian_product().map(|roll| {
            let fixed = roll.iter().map(|(kind, total, _)| Some((*kind, Expr::from(*total).odds().ok()?)));
            let fixed: DamageOdds = fixed.collect::<Option<_>>()?;
            let all: f64 = foes.iter().map(|id| given(&fixed, id)).product::<Option<f64>>()?;
            Some(all * roll.iter().map(|(.., chance)| chance).product::<f64>())
        });
        chances.sum()
    }
}

#[cfg(test)]
mod tests {
    use crate::{engine::test_fight::TestFight, model::Viewer};

    #[test]
    fn the_chance_that_all_drop_is_no_product() {
        let mut arena = TestFight::new().heroes("Ted", "dc = 30").foes("Ann, Bob", "hp = 28");
        let cast = arena.aim(arena.intent("Ted", "Fireball"), &[]);
        let (foes, open, secret) = (
            arena.ids("Ann, Bob"),
            arena.target_choices(&cast, Viewer::Gm),
            arena.target_choices(&cast, Viewer::Table),
        );
        let [open, secret] = arena.play(&[], |engine| {
            Ok([open, secret].map(|target_choices| engine.targeting().aim_odds(&cast, &target_choices, &foes)))
        });
        // Neither can save, so both drop exactly when 8d6 reaches 28.
        assert_eq!(open.all_drop.map(|chance| (chance * 1e4).round()), Some(5405.0));
        assert_eq!(secret.all_drop, None);
    }
}
