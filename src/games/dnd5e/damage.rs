//! 5e's damage: what an attack rolls, and what is left of it once the target's effects and defences have had their say.

use super::rolls;
use itertools::Itertools;

use crate::{
    dice::{DamageType, Expr, Roll},
    engine::{Applied, Attempt, D20Roll, DamageSource, Dice, Outcome, Parts, RollContext, parts, points},
    games::Tag,
    model::{
        Combatant, Detail, FeatureId, Guard, Note, Refusal, RollDetail,
        effect::{Effect, Modifier, Quantity},
    },
    sorting::Sorting,
};

/// One roll of an attack's damage.
pub struct Portion {
    pub dice: Expr,
    /// Its row on the dice tape.
    purpose: &'static str,
    /// The effect that adds it.
    label: Option<String>,
    pub is_halved: bool,
    is_rolled_twice: bool,
}

/// All that an attack rolls for damage, and the actor's features that this takes a use of.
pub fn portions(
    attempt: &Attempt,
    test: &D20Roll,
    hit: bool,
    critical: bool,
) -> Result<(Vec<Portion>, Vec<FeatureId>), Refusal> {
    let context = RollContext { advantage: test.advantage, critical, ..attempt.context() };
    let quantities = rolls::damage_quantities(attempt);
    let changes_dice = |it: &Modifier| {
        matches!(it, Modifier::Dice(..) | Modifier::Twice(_)) && it.is_to(quantities)
            || matches!(it, Modifier::DealsType(_) | Modifier::HalfOnMiss)
    };
    let changes = attempt.actor.map(|actor| context.modifiers_and_answers(actor, changes_dice)).unwrap_or_default();
    let grazes = attempt.action.half_on_miss || changes.iter().any(|it| *it.modifier == Modifier::HalfOnMiss);
    let (mut portions, mut used) = (Vec::new(), Vec::new());

    let mut kind = attempt.action.damage.as_ref().and_then(|own| own.types().first().copied());
    if let Some(dice) = attempt.action.damage.clone().filter(|_| hit || grazes) {
        let mut own = Portion { dice, purpose: "damage", label: None, is_halved: !hit, is_rolled_twice: false };
        for change in changes.iter().filter(|it| (*it.modifier == Modifier::HalfOnMiss) != hit) {
            match *change.modifier {
                Modifier::Dice(_, how) => own.dice = own.dice.changed(how),
                Modifier::DealsType(new) => {
                    (own.dice, kind) = (own.dice.retyped(|old| if Some(old) == kind { new } else { old }), Some(new))
                }
                Modifier::Twice(_) => own.is_rolled_twice = true,
                _ => {}
            }
            own.label = Some(own.label.into_iter().chain([change.label()]).join(", "));
            used.extend(attempt.actor.and_then(|actor| change.spends(actor)));
        }
        own.dice = if critical { own.dice.critical()? } else { own.dice };
        portions.push(own);
    }

    // Another attack may have taken the use, or an amendment given it back.
    let is_left = |feature| attempt.actor.and_then(|actor| actor.feature(feature)).is_none_or(|it| !it.is_used_up());
    let answered = attempt.actor.into_iter().flat_map(|actor| {
        let answers = context.answered(actor, |it| it.is_to(if hit { quantities } else { &[Quantity::DamageOnMiss] }));
        answers.into_iter().filter_map(|it| rolls::damage_bonus(&it, actor))
    });
    let kept = if hit { &test.on_hit } else { &test.on_miss };
    let doubled = kept.iter().cloned().chain(answered).map(|bonus| (bonus, critical));
    let bonuses = doubled.chain(test.on_critical.iter().filter(|_| critical).map(|bonus| (bonus.clone(), false)));
    let bonuses = bonuses.filter(|(bonus, _)| bonus.spends.is_none_or(is_left)).collect_vec();
    used.extend(bonuses.iter().filter_map(|(bonus, _)| bonus.spends));
    let extras = attempt.adjustments.extra.iter().filter(|_| hit).map(|extra| (extra.clone(), "extra", None, critical));
    for (dice, purpose, label, doubles) in
        bonuses.into_iter().map(|(it, doubles)| (it.dice, "bonus", Some(it.label), doubles)).chain(extras)
    {
        // Damage of no type of its own takes the weapon's.
        let dice = kind.map_or(dice.clone(), |kind| dice.or_type(kind));
        portions.push(Portion {
            dice: if doubles { dice.critical()? } else { dice },
            purpose,
            label,
            is_halved: false,
            is_rolled_twice: false,
        });
    }
    Ok((portions, used))
}

pub fn roll(portions: Vec<Portion>, dice: &mut Dice, working: &mut Vec<RollDetail>) -> Result<Option<Parts>, Refusal> {
    let (mut dealt, mut penalty): (Option<Parts>, i64) = (None, 0);
    for portion in portions {
        working.push(RollDetail::actor(if dealt.is_some() { Note::Plus } else { Note::Damage }));
        let mut roll = portion.dice.roll(dice.on(portion.purpose))?;
        if portion.is_rolled_twice {
            roll = std::cmp::max_by_key(portion.dice.roll(dice.on("second"))?, roll, Roll::total);
        }
        let dealt = dealt.get_or_insert_default();
        match portion.label.is_some() && roll.total() < 0 {
            true => penalty += roll.total(),
            false => dealt
                .extend(parts(&roll).into_iter().map(|(kind, amount)| (kind, amount >> u32::from(portion.is_halved)))),
        }
        working.push(RollDetail::actor(Detail::Dice(Box::new(roll))));
        working.extend(portion.label.map(|label| RollDetail::open(Detail::From(label))));
    }
    dealt.iter_mut().for_each(|dealt| add(dealt, penalty));
    Ok(dealt)
}

/// What is taken off comes from each part in turn, as far as it goes.
fn add(dealt: &mut Parts, mut change: i64) {
    for (_, amount) in dealt {
        let changed = points(i64::from(*amount) + change);
        (*amount, change) = (changed, change + i64::from(*amount) - i64::from(changed));
    }
}

/// The effects on either side that halve, lessen or add to damage once it is rolled.
pub fn alterations<'a>(attempt: &Attempt<'a>, context: RollContext<'a>) -> Vec<Applied<'a>> {
    let weakens = |it: &Modifier| matches!(it, Modifier::Halve(Quantity::Damage) | Modifier::IgnoreResistance);
    let own = attempt.actor.map(|actor| context.modifiers_and_answers(actor, weakens)).unwrap_or_default();
    [own, context.modifiers_and_answers(attempt.target, |it| it.is_to(&[Quantity::DamageTaken]))].concat()
}

/// Each type is summed, meets the effects that alter it, and then meets the defences by itself.
pub fn suffer(attempt: &Attempt, dealt: &Parts, dice: &mut Dice, outcome: &mut Outcome) -> Result<u32, Refusal> {
    let mut by_type: Parts = dealt.iter().copied().into_grouping_map().sum().into_iter().in_order().collect();
    let (types, rolled) =
        (by_type.iter().filter_map(|(kind, _)| *kind).collect_vec(), by_type.iter().map(|(_, amount)| amount).sum());
    let context =
        RollContext { damage: Some(rolled), damage_types: &types, critical: outcome.critical, ..attempt.context() };
    let altering = alterations(attempt, context)
        .into_iter()
        .filter(|_| rolled > 0)
        .in_order_of(|it| it.value().is_none())
        .collect_vec();
    for applied in &altering {
        if let Some(value) = applied.value() {
            let roll = value.expr()?.roll(dice.on("taken"))?;
            add(&mut by_type, roll.total());
            outcome.working.push(RollDetail::target(Detail::Dice(Box::new(roll))));
        } else if *applied.modifier != Modifier::IgnoreResistance {
            by_type.iter_mut().for_each(|(_, amount)| *amount /= 2);
            outcome.working.push(RollDetail::open(Note::Halved));
        }
        outcome.working.push(RollDetail::open(Detail::From(applied.label())));
        outcome.target_used.extend(applied.spends(attempt.target));
    }

    let pierces = altering.iter().any(|it| *it.modifier == Modifier::IgnoreResistance);
    for (kind, amount) in &mut by_type {
        let mut defences = Defences::of(attempt.target, *kind, attempt.source());
        defences.0.retain(|(guard, _)| !pierces || *guard != Guard::Resist);
        *amount >>= u32::from(attempt.adjustments.halved);
        outcome.absorbed += if defences.has(Guard::Absorb) { *amount } else { 0 };
        *amount = defences.apply(*amount);
        outcome.damage_types.extend(kind.filter(|_| *amount > 0));
        outcome.working.extend(defences.words().map(RollDetail::target));
    }
    outcome.working.extend(attempt.adjustments.halved.then(|| RollDetail::open(Note::Halved)));
    let (total, health) = (by_type.iter().map(|(_, amount)| amount).sum::<u32>(), attempt.target.health);
    outcome.damage_parts = if by_type.len() > 1 { by_type } else { Vec::new() };
    let spares_life = attempt.action.tagged(Tag::LeavesOneHp) && attempt.target.sheet.hp.is_some();
    Ok(if spares_life { total.min((health.current() + health.temp).saturating_sub(1)) } else { total })
}

/// A target's defences against one type of damage. Several of a sort count as one.
pub struct Defences<'a>(Vec<(Guard, Option<&'a Effect>)>);

impl<'a> Defences<'a> {
    pub fn of(target: &'a Combatant, kind: Option<DamageType>, source: DamageSource) -> Defences<'a> {
        Defences(
            target
                .defences(kind, source.magical, source.from_spell)
                .map(|(defence, from)| (defence.guard, from))
                .collect(),
        )
    }

    pub fn apply(&self, amount: u32) -> u32 {
        match self.has(Guard::Immune) || self.has(Guard::Absorb) {
            true => 0,
            false => (amount >> u32::from(self.has(Guard::Resist))) << u32::from(self.has(Guard::Vulnerable)),
        }
    }

    fn has(&self, guard: Guard) -> bool {
        self.0.iter().any(|(own, _)| *own == guard)
    }

    fn words(&self) -> impl Iterator<Item = String> {
        let words = [
            (Guard::Immune, "immune"),
            (Guard::Absorb, "absorbs it"),
            (Guard::Resist, "resistant"),
            (Guard::Vulnerable, "vulnerable"),
        ];
        words.into_iter().filter_map(|(guard, word)| {
            let (_, from) = self.0.iter().find(|(own, _)| *own == guard)?;
            Some(from.map_or(word.to_owned(), |effect| format!("{word} ({})", effect.label())))
        })
    }
}
