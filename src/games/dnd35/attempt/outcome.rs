//! Rolling one attempt, step by step.

use super::{
    attack,
    rolls::{self, Rolls},
};
use crate::{
    dice::{Expr, Roller},
    engine::{Dice, ExtraCondition, Outcome, Verdict, points},
    games::{
        Tag,
        classic::{HitDice, PlannedRoll, rounds},
        dnd35::{
            full_attack,
            keywords::{Fate, Tier},
            turning,
        },
        value_of,
    },
    model::{Refusal, RollDetail},
};

impl Rolls<'_> {
    pub fn roll(&self, dice: &mut Dice) -> Result<Outcome, Refusal> {
        let plan = &self.plan;
        if let Some(why) = &plan.barred {
            return Ok(Outcome::unaffected(why.clone()));
        }
        if rolls::mends(plan.attempt) {
            return self.mend(dice);
        }
        let mut outcome = Outcome { takes_hold: true, ..Outcome::default() };
        if plan.is_resisted(dice, &mut outcome.working) {
            return Ok(Outcome { verdict: Verdict::Unaffected, takes_hold: false, ..outcome });
        }
        let mut multiplier = 1;
        match &plan.attack {
            Some(attack) => multiplier = self.strike(attack, dice, &mut outcome),
            None if self.goes_astray(dice, &mut outcome) => {
                return Ok(Outcome { verdict: Verdict::Unaffected, takes_hold: false, ..outcome });
            }
            None => {}
        }
        if let Some(save) = plan.save.as_ref().filter(|_| outcome.takes_hold) {
            let passed = plan.roll_save(save, dice, &mut outcome.working);
            outcome.saved(passed);
        }
        if !matches!(outcome.verdict, Verdict::Missed | Verdict::Waiting) {
            self.harm(multiplier, dice, &mut outcome)?;
        }
        Ok(outcome)
    }

    fn mend(&self, dice: &mut Dice) -> Result<Outcome, Refusal> {
        let mut outcome = Outcome::default();
        let rolled = self.plan.attempt.damage(dice, &mut outcome.working)?;
        outcome.absorbed = rolled.into_iter().flatten().map(|(_, amount)| amount).sum();
        Ok(outcome)
    }

    /// Returns what the damage is multiplied by.
    fn strike(&self, attack: &PlannedRoll, dice: &mut Dice, outcome: &mut Outcome) -> u32 {
        let attempt = self.plan.attempt;
        let (test, natural) = self.plan.roll_attack(attack, dice, outcome);
        let hurried = attempt.actor.filter(|actor| full_attack::leads_several(actor, attempt.action));
        let hurried =
            hurried.and_then(|actor| full_attack::why_only_one(attempt.fight, actor, &attempt.values.situation, false));
        outcome.working.extend(hurried.map(|why| RollDetail::open(format!("(no full attack: {why})"))));
        if outcome.takes_hold && attempt.ruled_hit().is_none() && self.goes_astray(dice, outcome) {
            outcome.struck(false);
        }
        let threat = attack::critical(attempt).filter(|it| outcome.takes_hold && natural >= Some(it.threatens_from));
        let Some(critical) = threat else { return 1 };
        let second = test.roll(attempt.adjustments.attack, dice.on("confirm"));
        outcome.working.push(RollDetail::actor(format!("· to confirm {} = {}", second.sum, second.total)));
        outcome.critical = second.passed;
        if second.passed { critical.multiplier } else { 1 }
    }

    /// Whether what would have landed meets only air.
    fn goes_astray(&self, dice: &mut Dice, outcome: &mut Outcome) -> bool {
        if self.decoys > 0 && dice.on("decoy").die(self.decoys + 1) > 1 {
            outcome.decoy = true;
            outcome.working.push(RollDetail::open(crate::model::Note::Decoy));
            return true;
        }
        self.miss_chances.iter().any(|(percent, why)| {
            let face = dice.on("miss chance").die(100);
            outcome.working.push(RollDetail::open(format!("[{why}, misses on {percent} or less: {face}]")));
            face <= *percent
        })
    }

    fn harm(&self, multiplier: u32, dice: &mut Dice, outcome: &mut Outcome) -> Result<(), Refusal> {
        let attempt = self.plan.attempt;
        let action = attempt.action;
        if outcome.takes_hold && (action.tagged(Tag::Slays) || turning::destroys(attempt)) {
            outcome.kills = true;
            return Ok(());
        }
        self.damage.deal(multiplier, dice, outcome)?;
        if action.tagged(Tag::LeavesOneHp) {
            let health = attempt.target.health;
            let most = attempt.target.sheet.hp.map_or(u32::MAX, |_| (health.current() + health.temp).saturating_sub(1));
            outcome.damage = outcome.damage.map(|damage| damage.min(most));
        }
        // Poison and the like need a wound.
        let is_turned_aside = action.is_weapon() && !attack::is_touch(action) && outcome.damage == Some(0);
        if is_turned_aside && action.save.is_some() && outcome.takes_hold {
            outcome.working.push(RollDetail::open("(no wound, so nothing more)"));
        }
        outcome.working.extend(self.spared.clone());
        if is_turned_aside || self.spared.is_some() || self.turns_healing() || rolls::is_neutral_to(attempt) {
            outcome.takes_hold = false;
            return Ok(());
        }
        self.plan.mark(dice, outcome)?;
        if outcome.takes_hold { self.afflict(dice, outcome) } else { Ok(()) }
    }

    /// The amounts that are rolled for the conditions, and what befalls those with few Hit Dice.
    fn afflict(&self, dice: &mut Dice, outcome: &mut Outcome) -> Result<(), Refusal> {
        let (action, level) = (self.plan.attempt.action, self.plan.attempt.values.level);
        let mut roll = |lead: &str, amount: &Expr, tail: &str| -> Result<i64, Refusal> {
            let roll = amount.at_level(level)?.roll(dice.on("amount"))?;
            let is_rolled = amount.at_level(level)?.constant().is_none();
            outcome.working.extend(is_rolled.then(|| RollDetail::open(format!("({lead}{roll}{tail})"))));
            Ok(roll.total())
        };
        let amount = match (value_of!(action.tags, Tag::Saps), value_of!(action.tags, Tag::Amount)) {
            (Some(saps), _) => Some(roll("Strength penalty ", saps, "")?),
            (_, Some(amount)) => Some(roll("", amount, "")?),
            _ => None,
        };
        outcome.amount = amount.map(|amount| points(amount).min(999) as i32);
        let hit_dice = i64::from(HitDice::of(&self.plan.attempt.target.sheet).dice);
        for tag in &action.tags {
            let Tag::Tier(Tier { most, fate }) = tag else { continue };
            match fate {
                _ if most.at_level(level)?.constant().is_none_or(|most| hit_dice > most) => {}
                Fate::Dies => outcome.kills = true,
                Fate::Becomes(condition, lasts) => {
                    let lasts =
                        lasts.as_ref().map(|lasts| roll(&format!("{condition} "), lasts, " rounds")).transpose()?;
                    let rounds = lasts.map(rounds).or(outcome.rounds);
                    outcome.marks.push(ExtraCondition { condition: condition.clone(), rounds, burns: None });
                }
            }
        }
        Ok(())
    }
}
