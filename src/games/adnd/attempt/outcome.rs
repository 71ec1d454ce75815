//! Rolling one attempt, step by step.

use super::rolls::Rolls;
use crate::{
    dice::{Expr, Roller},
    engine::{Adjustments, Dice, ExtraCondition, Outcome, Parts, Verdict, parts, points},
    games::{
        Tag,
        classic::{HitDice, rounds},
        dnd35::{Fate, Tier},
        value_of,
    },
    model::{Note, Refusal, RollDetail},
};

impl Rolls<'_> {
    pub fn roll(&self, dice: &mut Dice) -> Result<Outcome, Refusal> {
        let (plan, attempt) = (&self.plan, self.plan.attempt);
        let unaffected = |working| Outcome { verdict: Verdict::Unaffected, working, ..Outcome::default() };
        if let Some(why) = &self.barred {
            return Ok(unaffected(why.clone()));
        }
        let mut outcome = Outcome { takes_hold: true, ..Outcome::default() };
        if self.is_warded_off(dice, &mut outcome.working) || plan.is_resisted(dice, &mut outcome.working) {
            return Ok(unaffected(outcome.working));
        }
        let goes_on = self.strike(dice, &mut outcome);
        if let Some(save) = plan.save.as_ref().filter(|_| goes_on) {
            let passed = plan.roll_save(save, dice, &mut outcome.working);
            outcome.saved(passed);
        }
        if matches!(outcome.verdict, Verdict::Missed | Verdict::Waiting) {
            return Ok(outcome);
        }
        outcome.takes_hold &= goes_on;
        outcome.kills = self.slays && outcome.takes_hold;
        if !outcome.kills {
            self.hurt(goes_on, dice, &mut outcome)?;
            plan.mark(dice, &mut outcome)?;
        }
        if outcome.takes_hold && !outcome.kills {
            self.afflict(dice, &mut outcome)?;
        }
        let spared = self.spared.filter(|_| attempt.action.save.is_some() || !attempt.action.conditions.is_empty());
        outcome.working.extend(spared.map(|why| RollDetail::open(format!("({why})"))));
        Ok(outcome)
    }

    fn is_warded_off(&self, dice: &mut Dice, working: &mut Vec<RollDetail>) -> bool {
        let Some((name, save)) = &self.ward else { return false };
        let (passed, figures) = dice.keep("ward", || save.test.clone()).save(&Adjustments::default(), dice);
        working
            .push(RollDetail::open(format!("{name}: the attacker {}", if passed { "saves" } else { "fails to save" })));
        working.extend(figures.into_iter().chain(save.against.iter().cloned()).map(|it| RollDetail::actor(it.0)));
        working.extend(passed.then(|| RollDetail::open("·")));
        !passed
    }

    /// Makes any attack roll. Returns whether the save, the rider and the conditions come into it.
    fn strike(&self, dice: &mut Dice, outcome: &mut Outcome) -> bool {
        let (attempt, Some(attack)) = (self.plan.attempt, &self.plan.attack) else { return true };
        let (_, natural) = self.plan.roll_attack(attack, dice, outcome);
        if outcome.takes_hold && self.decoys > 0 && dice.on("decoy").die(self.decoys + 1) > 1 {
            outcome.decoy = true;
            outcome.working.push(RollDetail::open(Note::Decoy));
            outcome.struck(false);
        }
        let least = value_of!(attempt.action.tags, Tag::RiderOn);
        outcome.takes_hold && self.spared.is_none() && least.is_none_or(|least| natural >= Some(*least))
    }

    fn hurt(&self, with_rider: bool, dice: &mut Dice, outcome: &mut Outcome) -> Result<(), Refusal> {
        let (attempt, passed, working) = (self.plan.attempt, outcome.verdict == Verdict::Passed, &mut outcome.working);
        let (action, is_hit) = (attempt.action, self.plan.attack.is_some());
        let dealt = match (&self.own_damage, attempt.shared, &action.damage) {
            _ if !self.deals_damage() => None,
            (Some(damage), ..) | (None, None, Some(damage)) => {
                working.extend(is_hit.then(|| RollDetail::actor(Note::Damage)));
                Some(attempt.roll(damage, dice.on("damage"), working)?)
            }
            (None, Some(roll), Some(_)) => Some(parts(roll)),
            (None, _, None) => None,
        };
        working.extend(self.bonuses.iter().cloned());
        let mut taken: Option<Parts> = None;
        if let Some(dealt) = dealt {
            let dealt = dealt.into_iter().map(|(kind, amount)| (kind, amount.max(self.least()))).collect();
            // After an attack roll the hit's own damage is certain, and a save is against the rider and the conditions.
            taken = Some(self.steps_after(passed && !is_hit).exact_parts(attempt, dealt, dice, working)?);
        }
        if let Some(rider) = action.rider.as_ref().filter(|_| is_hit && with_rider) {
            working.push(if taken.is_some() { RollDetail::actor(Note::Plus) } else { RollDetail::actor(Note::Damage) });
            let (rolled, steps) = (attempt.roll(rider, dice.on("rider"), working)?, self.steps_after(passed));
            taken.get_or_insert_default().extend(rolled.into_iter().map(|(kind, it)| (kind, steps.taken(kind, it))));
        }
        if let Some(left) = value_of!(action.tags, Tag::LeavesHp).filter(|_| outcome.takes_hold) {
            let left = left.roll(dice.on("left"))?;
            working.push(RollDetail::open(format!("(leaves {left})")));
            taken =
                Some(smallvec::smallvec![(None, attempt.target.health.current().saturating_sub(points(left.total())))]);
        }
        if let Some(taken) = taken {
            outcome.damage = Some(taken.iter().map(|(_, amount)| amount).sum());
            outcome.damage_types = taken.iter().filter(|(_, amount)| *amount > 0).filter_map(|it| it.0).collect();
            outcome.damage_parts = if taken.len() > 1 { taken } else { Parts::new() };
        }
        Ok(())
    }

    /// The amount that is rolled for the conditions, and what befalls the weak. Only the first tier that fits counts.
    fn afflict(&self, dice: &mut Dice, outcome: &mut Outcome) -> Result<(), Refusal> {
        let (attempt, level) = (self.plan.attempt, self.plan.attempt.values.level);
        let mut roll = |lead: &str, amount: &Expr, tail: &str| -> Result<i64, Refusal> {
            let amount = amount.at_level(level)?;
            let roll = amount.roll(dice.on("amount"))?;
            outcome
                .working
                .extend(amount.constant().is_none().then(|| RollDetail::open(format!("({lead}{roll}{tail})"))));
            Ok(roll.total())
        };
        let amount = value_of!(attempt.action.tags, Tag::Amount).map(|amount| roll("", amount, "")).transpose()?;
        outcome.amount = amount.map(|amount| points(amount).min(999) as i32);
        let fits = |Tier { most, .. }: &Tier, own: u32| {
            most.at_level(level).ok().and_then(|most| most.constant()).is_some_and(|most| i64::from(own) <= most)
        };
        let tier = attempt.action.tags.iter().find_map(|tag| match tag {
            Tag::Tier(tier) => fits(tier, HitDice::of(&attempt.target.sheet).dice).then_some(tier),
            Tag::HpTier(tier) => fits(tier, attempt.target.health.current()).then_some(tier),
            _ => None,
        });
        match tier.map(|tier| &tier.fate) {
            Some(Fate::Dies) => outcome.kills = true,
            Some(Fate::Becomes(condition, lasts)) => {
                let lasts = lasts.as_ref().map(|lasts| roll(&format!("{condition} "), lasts, " rounds")).transpose()?;
                let rounds = lasts.map(rounds).or(outcome.rounds);
                outcome.marks.push(ExtraCondition { condition: condition.clone(), rounds, burns: None });
            }
            None => {}
        }
        Ok(())
    }
}
