//! The damage of one result: its dice, and the steps from them to what the target takes.

use super::{attack, rolls};
use crate::{
    dice::{DamageType, DiceError, Expr},
    engine::{Applied, Attempt, DamageSource, DamageSteps, Dice, Outcome, Parts, Share, Verdict, parts},
    games::{
        Situation, Tag,
        classic::Riders,
        dnd35::qualities::{Bypass, Quality},
        value_of,
    },
    lists::Lean,
    model::{
        Combatant, CreatureType, Note, OnSave, Refusal, RollDetail,
        effect::{Modifier, Property, Quantity},
    },
};

pub struct Damage<'a> {
    attempt: &'a Attempt<'a>,
    listed: Option<Expr>,
    /// The listed dice are the ones that were rolled once for all.
    is_shared: bool,
    /// What is added to a weapon's own dice, and multiplied with them.
    bonuses: Vec<(String, Expr)>,
    /// What is added once, however critical the hit.
    extras: Vec<(String, Expr)>,
    steps: DamageSteps<'a>,
}

impl<'a> Damage<'a> {
    pub fn of(attempt: &'a Attempt<'a>, riders: &Riders) -> Result<Damage<'a>, DiceError> {
        let (action, own) = (attempt.action, riders.damage_to(attempt.target));
        let is_undead = attempt.target.sheet.traits.is(CreatureType::Undead);
        let turned = action.heal.as_ref().filter(|_| is_undead && action.tagged(Tag::HarmsUndead));
        let mut damage = Damage {
            attempt,
            listed: own.or(action.damage.as_ref()).or(turned).cloned(),
            is_shared: own.is_none() && (!action.rolls_each_target() || turned.is_some()),
            bonuses: Vec::new(),
            extras: Vec::new(),
            steps: steps(attempt),
        };
        if action.attack.is_some() && action.damage.is_some() {
            damage.add_attackers_own()?;
        }
        Ok(damage)
    }

    fn add_attackers_own(&mut self) -> Result<(), DiceError> {
        let attempt = self.attempt;
        let power = attack::power_attack(attempt) * if attempt.situated(Situation::TwoHanded) { 2 } else { 1 };
        self.bonuses.extend((power > 0).then(|| ("power attack".to_owned(), i64::from(power).into())));
        let Some(actor) = attempt.actor else { return Ok(()) };
        let mut added = attempt.context().modifiers(actor, &[Quantity::Damage]);
        added.retain(|_| attempt.action.is_weapon());
        let mut precise = attempt.context().modifiers(actor, &[Quantity::PrecisionDamage]);
        precise.retain(|_| is_exposed(attempt));
        for applied in added.iter().chain(&precise) {
            let Some(dice) = amount(applied)? else { continue };
            let list = if dice.constant().is_some() { &mut self.bonuses } else { &mut self.extras };
            list.push((applied.label(), dice));
        }
        Ok(())
    }

    /// The dice, after a save that was passed or not. `multiplier` is 1 for a hit that is not critical.
    pub fn dice(&self, passed: bool, multiplier: u32) -> Result<Option<Expr>, DiceError> {
        let action = self.attempt.action;
        if let Some(lesser) = self.lesser(passed) {
            return lesser.at_level(self.attempt.values.level).map(Some);
        }
        let Some(listed) = self.listed.as_ref().filter(|_| action.attack.is_some()) else {
            return Ok(self.listed.clone());
        };
        let kind = weapons_own_type(listed);
        let typed = |dice: &Expr| kind.map_or_else(|| dice.clone(), |kind| dice.or_type(kind));
        let mut own = if action.is_weapon() { listed.part(kind) } else { listed.clone() };
        let mut all = listed.clone();
        for (_, bonus) in &self.bonuses {
            (own, all) = (own.beside(&typed(bonus))?, all.beside(&typed(bonus))?);
        }
        if multiplier > 1 {
            all = all.beside(&own.times(multiplier - 1)?)?;
        }
        all = self.extras.iter().try_fold(all, |all, (_, extra)| all.beside(&typed(extra)))?;
        Ok(Some(match self.attempt.situated(Situation::Nonlethal) {
            true => all
                .or_type(DamageType::Nonlethal)
                .retyped(|it| if it.is_physical() { DamageType::Nonlethal } else { it }),
            false => all,
        }))
    }

    /// The dice that a passed save leaves in place of the listed ones.
    fn lesser(&self, passed: bool) -> Option<&Expr> {
        value_of!(self.attempt.action.tags, Tag::SaveLeaves).filter(|_| passed)
    }

    /// After a hit, a save is against the hit's own damage only for a spell that it halves, or that does nothing else.
    pub fn steps(&self, passed: bool) -> DamageSteps<'a> {
        let action = self.attempt.action;
        let is_about_damage = action.on_save == OnSave::Half || action.conditions.is_empty();
        let is_saved_touch = action.is_spell() && is_about_damage && action.rider.is_none();
        if self.lesser(passed).is_some() || action.attack.is_some() && !is_saved_touch {
            return self.steps.clone();
        }
        let (share, why) = rolls::shares(self.attempt)[usize::from(passed)];
        self.steps.clone().scaled(share, why)
    }

    /// A weapon that hits deals at least 1, whatever the penalties.
    pub fn at_least_one(&self, kind: Option<DamageType>, rolled: u32) -> u32 {
        rolled.max((self.attempt.action.is_weapon() && is_a_weapons(kind)).into())
    }

    pub fn deal(&self, multiplier: u32, dice: &mut Dice, outcome: &mut Outcome) -> Result<(), Refusal> {
        let (attempt, passed) = (self.attempt, outcome.verdict == Verdict::Passed);
        let (action, working) = (attempt.action, &mut outcome.working);
        let mut taken = Parts::new();
        if let Some(listed) = self.dice(passed, multiplier)? {
            let rolled = match attempt.shared.filter(|_| self.is_shared && self.lesser(passed).is_none()) {
                Some(roll) => parts(roll),
                None => self.roll(&listed, dice, working)?,
            };
            let rolled = rolled.into_iter().map(|(kind, amount)| (kind, self.at_least_one(kind, amount))).collect();
            taken = self.steps(passed).exact_parts(attempt, rolled, dice, working)?;
        }
        if let Some(rider) = action.rider.as_ref().filter(|_| action.attack.is_some()) {
            let steps = defences(attempt.target, attempt.source()).saved(passed, action.on_save);
            let rolled = attempt.roll(rider, dice.on("rider"), working)?;
            taken.extend(rolled.into_iter().map(|(kind, amount)| (kind, steps.taken(kind, amount))));
        }
        if !taken.is_empty() {
            outcome.damage = Some(taken.iter().map(|(_, amount)| amount).sum());
            taken.retain(|(_, amount)| *amount > 0);
            outcome.damage_types = taken.iter().filter_map(|(kind, _)| *kind).collect();
            outcome.damage_parts = if taken.len() > 1 { taken } else { Parts::new() };
        }
        Ok(())
    }

    fn roll(&self, listed: &Expr, dice: &mut Dice, working: &mut Vec<RollDetail>) -> Result<Parts, Refusal> {
        working.extend(self.attempt.action.attack.map(|_| RollDetail::actor(Note::Damage)));
        let rolled = self.attempt.roll(listed, dice.on("damage"), working)?;
        let named = self.bonuses.iter().chain(&self.extras).map(|(label, dice)| format!("{dice} {label}"));
        let named: Vec<String> = named.gather();
        working.extend((!named.is_empty()).then(|| RollDetail::actor(format!("(with {})", named.join(", ")))));
        Ok(rolled)
    }
}

/// The defences that hold against any damage: those on the sheet, and the resistances that spells give.
pub fn defences(target: &Combatant, source: DamageSource) -> DamageSteps<'_> {
    let mut steps = DamageSteps::on(target, source);
    for from in target.in_force_about(Quantity::DamageTaken.into()) {
        steps.resistances.extend(from.effect.modifiers().filter_map(|modifier| match modifier {
            Modifier::Add { amount, damage_type: Some(kind), to: Quantity::DamageTaken } => {
                Some((*kind, (-from.value(amount).number()).try_into().ok()?))
            }
            _ => None,
        }));
    }
    steps
}

/// The steps that come before any save.
pub fn steps<'a>(attempt: &Attempt<'a>) -> DamageSteps<'a> {
    let (action, target) = (attempt.action, attempt.target);
    let mut steps = defences(target, attempt.source());
    (steps.least, steps.half_divine) = (1, action.tagged(Tag::HalfDivine));
    steps.vulnerable = action.area.is_some() && target.is(Property::WeakToAreas);
    let has_an_edge = action.damage.iter().flat_map(Expr::types).any(DamageType::is_physical);
    if !action.is_spell() && (has_an_edge || action.is_weapon() && !attack::is_touch(action)) {
        steps.reduction = Bypass::reduction(target, || Quality::of_attempt(attempt));
    }
    let halves = attempt.context().modifiers_where(target, |it| *it == Modifier::Halve(Quantity::DamageTaken));
    let scalings = [
        (action.tagged(Tag::UndeadDouble) && target.sheet.traits.is(CreatureType::Undead), Share::Double, "undead"),
        (action.tagged(Tag::ChainHalves) && attempt.adjustments.place.after > 0, Share::Half, "secondary"),
        (rolls::is_neutral_to(attempt), Share::Half, "neutral"),
        (!halves.is_empty(), Share::Half, "resistant"),
    ];
    scalings.into_iter().filter(|(holds, ..)| *holds).fold(steps, |steps, (_, share, why)| steps.scaled(share, why))
}

/// Whether precision damage applies: the target has vitals, is in plain sight within 30 feet, and can't guard them.
fn is_exposed(attempt: &Attempt) -> bool {
    attack::has_vitals(attempt.target)
        && attack::miss_chance(attempt).is_none()
        && attempt.adjustments.sightline.is_none_or(|line| line.feet <= 30)
        && (attack::is_flanked(attempt) || attack::off_guard(attempt).is_some())
}

fn amount(applied: &Applied) -> Result<Option<Expr>, DiceError> {
    let is_addition = matches!(applied.modifier, Modifier::Add { .. });
    let dice = applied.value().filter(|_| is_addition).map(|value| value.expr()).transpose()?;
    let dice = dice.filter(|dice| dice.constant() != Some(0));
    Ok(dice.map(|dice| applied.modifier.damage_type().map_or(dice.clone(), |kind| dice.or_type(kind))))
}

fn is_a_weapons(kind: Option<DamageType>) -> bool {
    kind.is_none_or(DamageType::is_a_blow)
}

/// The part of a weapon's damage that is not its energy, or else the first.
fn weapons_own_type(damage: &Expr) -> Option<DamageType> {
    let mut kinds = damage.part_types();
    kinds.clone().find(|kind| is_a_weapons(*kind)).or_else(|| kinds.next()).flatten()
}
