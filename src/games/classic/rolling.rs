//! The steps of rolling a plan that the editions share.

use super::{HitDice, Plan, PlannedRoll, Resistance, riders::rounds};
use crate::{
    dice::{Expr, Roller},
    engine::{D20Roll, Dice, ExtraCondition, Outcome, Verdict},
    games::{
        Tag,
        dnd35::{Fate, Tier},
        game_of,
    },
    lists::Lean,
    model::{Action, Detail, Note, Refusal, RollDetail},
};

impl Plan<'_> {
    /// One check holds for every missile of a casting.
    pub fn is_resisted(&self, dice: &mut Dice, working: &mut Vec<RollDetail>) -> bool {
        let Some(resistance) = &self.resistance else { return false };
        let resisted = self.attempt.adjustments.resisted.unwrap_or_else(|| {
            let (resisted, sum) = match *resistance {
                Resistance::Spell { level, rating } => {
                    let face = dice.on("resistance").die(20) as i32;
                    (face + level < rating, format!("SR {rating}: {face}+{level} = {}", face + level))
                }
                Resistance::Magic { percent } => {
                    let face = dice.on("resistance").die(100);
                    (face <= percent, format!("MR {percent}%: rolled {face}"))
                }
            };
            working.push(self.attempt.secret_of_both(format!("[{sum}{}]", if resisted { "" } else { ", overcome" })));
            resisted
        });
        let name = if matches!(resistance, Resistance::Spell { .. }) { "spell resistance" } else { "magic resistance" };
        working.extend(resisted.then(|| RollDetail::open(name)));
        resisted
    }

    /// Returns the test as it was made, and the face of its die.
    pub fn roll_attack(&self, attack: &PlannedRoll, dice: &mut Dice, outcome: &mut Outcome) -> (D20Roll, Option<u32>) {
        let (attempt, test) = (self.attempt, dice.keep("attack", || attack.test.clone()));
        let tested = test.certain.is_none().then(|| test.roll(attempt.adjustments.attack, dice));
        if let Some(tested) = &tested {
            outcome.working.extend([
                RollDetail::actor(Detail::D20Terms(tested.sum.clone())),
                RollDetail::open(Detail::Total(tested.total)),
            ]);
            outcome.working.extend(attack.against.iter().cloned());
        }
        outcome.working.extend(test.explanation().map(RollDetail::open));
        outcome.working.extend(attempt.ruled_hit().map(|_| RollDetail::open(Note::Ruling)));
        let hit = attempt.ruled_hit().or(test.certain).unwrap_or(tested.as_ref().is_some_and(|tested| tested.passed));
        outcome.struck(hit);
        (test, tested.and_then(|tested| tested.natural))
    }

    /// Whether it is passed; none while it waits for its player.
    pub fn roll_save(&self, save: &PlannedRoll, dice: &mut Dice, working: &mut Vec<RollDetail>) -> Option<bool> {
        let (attempt, test) = (self.attempt, dice.keep("save", || save.test.clone()));
        if let Some(passed) = attempt.ruled_save() {
            working.push(RollDetail::open(Note::Ruling));
            return Some(passed);
        }
        if attempt.adjustments.waiting && test.certain.is_none() {
            working.extend(save.against.iter().cloned());
            return None;
        }
        let (passed, figures) = test.save(attempt.adjustments, dice);
        working.extend(self.attack.as_ref().map(|_| RollDetail::target("· save")));
        working.extend(figures.into_iter().chain(save.against.iter().filter(|_| test.certain.is_none()).cloned()));
        Some(passed)
    }

    /// The conditions and durations that depend on the rolls.
    pub fn mark(&self, dice: &mut Dice, outcome: &mut Outcome) -> Result<(), Refusal> {
        if outcome.verdict == Verdict::Passed {
            outcome.marks.extend(self.riders.on_save.clone().map(|(condition, rounds)| ExtraCondition {
                condition,
                rounds,
                burns: None,
            }));
        }
        if !outcome.takes_hold {
            return Ok(());
        }
        let mut roll = |lead: &str, amount: &Expr, tail: &str| -> Result<u32, Refusal> {
            let roll = amount.roll(dice.on("duration"))?;
            outcome.working.push(RollDetail::open(format!("({lead}{roll}{tail})")));
            Ok(rounds(roll.total()))
        };

        if let Some(lasts) = self.riders.lasts.as_ref().filter(|lasts| lasts.constant().is_none()) {
            outcome.rounds = Some(roll("", lasts, " rounds")?.max(1));
        }
        if let Some(more @ 1..) = self.riders.lingers.as_ref().and_then(Expr::constant).map(rounds) {
            let action = self.attempt.action;
            outcome.marks.push(ExtraCondition {
                condition: action.name.parse()?,
                rounds: Some(more),
                burns: action.damage.clone(),
            });
        }
        let stages = self.stages();
        if !stages.is_empty() {
            let (hit_dice, level) = (HitDice::of(&self.attempt.target.sheet).dice, self.attempt.values.level);
            let mut total = 0u32;
            for Tier { most, fate } in stages {
                match fate {
                    _ if most.at_level(level)?.constant().is_none_or(|most| i64::from(hit_dice) > most) => {}
                    Fate::Dies => outcome.kills = true,
                    Fate::Becomes(condition, lasts) => {
                        let lasts =
                            lasts.as_ref().map(|it| roll(&format!("{condition} "), &it.at_level(level)?, " rounds"));
                        total = total.saturating_add(lasts.unwrap_or(Ok(1))?);
                        outcome.marks.push(ExtraCondition {
                            condition: condition.clone(),
                            rounds: Some(total),
                            burns: None,
                        });
                    }
                }
            }
            outcome.rounds = Some(total.saturating_add(1));
        }
        Ok(())
    }

    /// An action that is `worse by hit dice` and lists no stages has those of the book's spell with that tag.
    fn stages(&self) -> Vec<&Tier> {
        fn of(action: &Action) -> Vec<&Tier> {
            action.tags.iter().filter_map(|tag| if let Tag::Stage(stage) = tag { Some(stage) } else { None }).gather()
        }
        let (action, own) = (self.attempt.action, of(self.attempt.action));
        if !own.is_empty() || !action.tagged(Tag::WorseByHitDice) {
            return own;
        }
        let mut spells = game_of(self.attempt.fight.scene.rules).book().spells().iter().map(|(_, spell)| spell);
        spells.find(|spell| spell.tagged(Tag::WorseByHitDice)).map_or(own, of)
    }
}
