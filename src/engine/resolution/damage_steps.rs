//! From rolled damage to damage taken, in the games where resistance takes off a number.

use super::outcome::{Parts, by_type};
use crate::{
    dice::DamageType,
    engine::{Attempt, Branch, DamageOdds, DamageSource, Dice, Outcome, TargetOdds, Verdict},
    model::{Combatant, DamageStep, Detail, Guard, Note, OnSave, Refusal, RollDetail, ScaledBy},
};

/// The steps that damage goes through on its way to one target: scalings in order, then its defences.
#[derive(Clone)]
pub struct DamageSteps<'a> {
    target: &'a Combatant,
    source: DamageSource,
    scalings: Vec<(Share, ScaledBy)>,
    /// Halving leaves at least this much.
    pub least: u32,
    /// Half of it is divine, which no defence against its type stops.
    pub half_divine: bool,
    /// What is taken off a blow before any other defence.
    pub reduction: Option<u32>,
    /// Beside those that the target's rules state outright.
    pub resistances: Vec<(DamageType, u32)>,
    /// It takes half as much again, whatever the type.
    pub vulnerable: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Share {
    Nothing,
    Half,
    All,
    Double,
}

impl From<OnSave> for Share {
    fn from(on_save: OnSave) -> Share {
        match on_save {
            OnSave::None => Share::Nothing,
            OnSave::Half => Share::Half,
            OnSave::Full => Share::All,
        }
    }
}

impl<'a> DamageSteps<'a> {
    pub fn on(target: &'a Combatant, source: DamageSource) -> DamageSteps<'a> {
        DamageSteps {
            target,
            source,
            scalings: Vec::new(),
            least: 0,
            half_divine: false,
            reduction: None,
            resistances: Vec::new(),
            vulnerable: false,
        }
    }

    pub fn of(attempt: &Attempt<'a>) -> DamageSteps<'a> {
        DamageSteps::on(attempt.target, attempt.source())
    }

    pub fn scaled(mut self, share: Share, why: impl Into<ScaledBy>) -> DamageSteps<'a> {
        self.scalings.extend((share != Share::All).then(|| (share, why.into())));
        self
    }

    /// What the save leaves of it.
    pub fn saved(self, passed: bool, on_save: OnSave) -> DamageSteps<'a> {
        if passed { self.scaled(on_save.into(), ScaledBy::Saved) } else { self }
    }

    pub fn taken(&self, kind: Option<DamageType>, amount: u32) -> u32 {
        self.trace(kind, amount, None)
    }

    /// The damage that an attempt deals, with what was added to it or halved since. The arithmetic goes into `working`.
    pub fn exact(
        self,
        attempt: &Attempt,
        dealt: Parts,
        dice: &mut Dice,
        working: &mut Vec<RollDetail>,
    ) -> Result<u32, Refusal> {
        Ok(self.exact_parts(attempt, dealt, dice, working)?.iter().map(|(_, taken)| taken).sum())
    }

    /// The same, by type.
    pub fn exact_parts(
        self,
        attempt: &Attempt,
        mut dealt: Parts,
        dice: &mut Dice,
        working: &mut Vec<RollDetail>,
    ) -> Result<Parts, Refusal> {
        let own = dealt.first().and_then(|(kind, _)| *kind);
        for extra in &attempt.adjustments.extra {
            working.push(RollDetail::actor(Note::Plus));
            let extra = own.map_or_else(|| extra.clone(), |kind| extra.or_type(kind));
            dealt.extend(attempt.roll(&extra, dice.on("extra"), working)?);
        }
        let pipeline = self.scaled(if attempt.adjustments.halved { Share::Half } else { Share::All }, ScaledBy::Halved);
        let mut all = Parts::new();
        for (kind, amount) in by_type(&dealt) {
            let mut steps = Vec::new();
            let taken = pipeline.trace(kind, amount, Some(&mut steps));
            if !steps.is_empty() {
                working.push(RollDetail::target(Detail::DamageSteps { rolled: amount, kind, steps, taken }));
            }
            all.push((kind, taken));
        }
        Ok(all)
    }

    /// Deals the spell's own damage, less what the outcome's save stopped.
    pub fn settle(self, attempt: &Attempt, dice: &mut Dice, mut outcome: Outcome) -> Result<Outcome, Refusal> {
        if outcome.verdict != Verdict::Waiting
            && let Some(dealt) = attempt.damage(dice, &mut outcome.working)?
        {
            let pipeline = self.saved(outcome.verdict == Verdict::Passed, attempt.action.on_save);
            outcome.damage = Some(pipeline.exact(attempt, dealt, dice, &mut outcome.working)?);
        }
        Ok(outcome)
    }

    /// The odds of [`DamageSteps::settle`], given the chances that the attempt lands and that the save is then passed.
    pub fn target_odds(self, attempt: &Attempt, damage: &DamageOdds, lands: f64, passes: f64) -> TargetOdds {
        let saved = self.clone().saved(true, attempt.action.on_save);
        let branches = [
            Branch { chance: lands * (1.0 - passes), fails: true, damage, taken: &|kind, n| self.taken(kind, n) },
            Branch { chance: lands * passes, fails: false, damage, taken: &|kind, n| saved.taken(kind, n) },
        ];
        TargetOdds::over(self.target, &branches)
    }

    fn trace(&self, kind: Option<DamageType>, mut amount: u32, mut steps: Option<&mut Vec<DamageStep>>) -> u32 {
        for (share, why) in &self.scalings {
            let (step, scaled): (fn(ScaledBy) -> DamageStep, _) = match share {
                Share::Nothing => (DamageStep::None, 0),
                Share::Half => (DamageStep::Half, (amount / 2).max(self.least.min(amount))),
                Share::All => continue,
                Share::Double => (DamageStep::Double, amount * 2),
            };
            steps.iter_mut().for_each(|steps| steps.push(step(why.clone())));
            amount = scaled;
        }
        let mut note = |step| steps.as_mut().into_iter().zip([step]).for_each(|(steps, step)| steps.push(step));
        let divine = if self.half_divine { amount.div_ceil(2) } else { 0 };
        let defended = self.defend(kind, amount - divine, &mut note);
        if divine > 0 && defended != amount - divine {
            note(DamageStep::ExceptDivine(divine));
        }
        defended + divine
    }

    /// Of several resistances that take off a number, only the best counts. One without a number halves.
    fn defend(&self, kind: Option<DamageType>, mut amount: u32, note: &mut dyn FnMut(DamageStep)) -> u32 {
        let defences =
            || self.target.defences(kind, self.source.magical, self.source.from_spell).map(|(defence, _)| defence);
        if amount > 0 && defences().any(|defence| defence.guard == Guard::Immune) {
            note(DamageStep::Immune);
            return 0;
        }
        if let Some(points) = self.reduction.filter(|_| amount > 0 && kind.is_none_or(DamageType::is_a_blow)) {
            note(DamageStep::Reduction(points));
            amount = amount.saturating_sub(points);
        }
        let given = self.resistances.iter().filter(|(own, _)| kind.is_some_and(|kind| kind.is(*own))).map(|it| it.1);
        if let Some(points) = defences().filter_map(|defence| defence.points).chain(given).max().filter(|_| amount > 0)
        {
            note(DamageStep::Resistance(points));
            amount = amount.saturating_sub(points);
        }
        if amount > 0 && defences().any(|defence| defence.guard == Guard::Resist && defence.points.is_none()) {
            note(DamageStep::Half(ScaledBy::Resistance));
            amount /= 2;
        }
        if amount > 0 && (self.vulnerable || defences().any(|defence| defence.guard == Guard::Vulnerable)) {
            note(DamageStep::Vulnerable);
            amount += amount / 2;
        }
        amount
    }
}
