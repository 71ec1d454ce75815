//! 5e's damage: what an attack rolls, and what is left of it once the target's effects and defences have had their say.

use smallvec::SmallVec;

use super::rolls;
use crate::{
    dice::{DamageType, Expr, Roll, Roller},
    engine::{Applied, Attempt, D20Roll, DamageSource, Dice, Outcome, Parts, RollContext, by_type, parts, points},
    games::Tag,
    lists::{Lean, sort_on},
    model::{
        Combatant, Detail, FeatureId, Guard, Note, Refusal, RollDetail,
        effect::{Effect, Modifier, Quantity, Topics},
    },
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

type Portions = SmallVec<[Portion; 2]>;

/// All that an attack rolls for damage, and the actor's features that this takes a use of.
pub fn portions(
    attempt: &Attempt,
    test: &D20Roll,
    hit: bool,
    critical: bool,
) -> Result<(Portions, Vec<FeatureId>), Refusal> {
    let context = RollContext { advantage: test.advantage, critical, ..attempt.context() };
    let quantities = rolls::damage_quantities(attempt);
    let changes_dice = |it: &Modifier| {
        matches!(it, Modifier::Dice(..) | Modifier::Twice(_)) && it.is_to(quantities)
            || matches!(it, Modifier::DealsType(_) | Modifier::HalfOnMiss)
    };
    let topics = Topics::BLOWS | quantities.iter().copied().collect();
    // These are not kept with the attack roll, so an earlier blow's use of one counts.
    let as_it_stands = RollContext { despite_uses: &[], ..context };
    let changes =
        attempt.actor.map(|actor| as_it_stands.modifiers_and_answers(actor, topics, changes_dice)).unwrap_or_default();
    let grazes = attempt.action.half_on_miss || changes.iter().any(|it| *it.modifier == Modifier::HalfOnMiss);
    let (mut portions, mut used) = (Portions::new(), Vec::new());

    let mut kind = attempt.action.damage.as_ref().and_then(|own| own.part_types().flatten().next());
    if let Some(dice) = attempt.action.damage.as_ref().filter(|_| hit || grazes).cloned() {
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
            own.label = Some(own.label.into_iter().chain([change.label()]).joined(", "));
            used.extend(attempt.actor.and_then(|actor| change.spends(actor)));
        }
        own.dice = if critical { own.dice.critical()? } else { own.dice };
        portions.push(own);
    }

    // Another attack may have taken the use, or an amendment given it back.
    let is_left = |feature| attempt.actor.and_then(|actor| actor.feature(feature)).is_none_or(|it| !it.is_used_up());
    let mut add = |dice: &Expr, purpose, label, doubles: bool| {
        // Damage of no type of its own takes the weapon's.
        let dice = kind.map_or_else(|| dice.clone(), |kind| dice.or_type(kind));
        let dice = if doubles { dice.critical()? } else { dice };
        portions.push(Portion { dice, purpose, label, is_halved: false, is_rolled_twice: false });
        Ok::<_, Refusal>(())
    };
    let (mut answered, mut forgone) = (Vec::new(), Vec::new());
    if let Some(actor) = attempt.actor.filter(|_| !context.answers.is_empty()) {
        let answers = context.answered(actor, |it| it.is_to(if hit { quantities } else { &[Quantity::DamageOnMiss] }));
        for answer in &answers {
            // Dice that are taken from the feature that an answer builds on are never rolled.
            match answer.from.effect.builds_on.as_ref().zip(answer.value().filter(|it| it.count < 0)) {
                Some((base, dice)) => forgone.push((base.id, dice.count.unsigned_abs())),
                None => answered.extend(rolls::damage_bonus(answer, actor)),
            }
        }
    }
    let kept = if hit { &test.on_hit } else { &test.on_miss };
    let on_critical = if critical { &test.on_critical[..] } else { &[] };
    for (bonuses, doubles) in [(&kept[..], critical), (&answered, critical), (on_critical, false)] {
        for bonus in bonuses.iter().filter(|bonus| bonus.spends.is_none_or(is_left)) {
            used.extend(bonus.spends);
            let fewer = forgone.iter().filter(|(base, _)| Some(*base) == bonus.spends).map(|(_, count)| count).sum();
            if fewer == 0 {
                add(&bonus.dice, "bonus", Some(bonus.label.clone()), doubles)?;
            } else if let Some(left) = bonus.dice.with_fewer_dice(fewer) {
                add(&left, "bonus", Some(format!("{}, {fewer} forgone", bonus.label)), doubles)?;
            }
        }
    }
    for extra in attempt.adjustments.extra.iter().filter(|_| hit) {
        add(extra, "extra", None, critical)?;
    }
    Ok((portions, used))
}

pub fn roll(portions: Portions, dice: &mut Dice, working: &mut Vec<RollDetail>) -> Result<Option<Parts>, Refusal> {
    let (mut dealt, mut penalty): (Option<Parts>, i64) = (None, 0);
    for portion in portions {
        let lead = if dealt.is_some() { Note::Plus } else { Note::Damage };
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
        if dice.is_watched() {
            working.extend([RollDetail::actor(lead), RollDetail::actor(Detail::Dice(Box::new(roll)))]);
            working.extend(portion.label.map(|label| RollDetail::open(Detail::From(label))));
        }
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
    let topics = Topics::BLOWS | Quantity::Damage.into();
    let mut all = attempt.actor.map(|actor| context.modifiers_and_answers(actor, topics, weakens)).unwrap_or_default();
    let is_taken = |it: &Modifier| it.is_to(&[Quantity::DamageTaken]);
    all.append(&mut context.modifiers_and_answers(attempt.target, Quantity::DamageTaken.into(), is_taken));
    all
}

/// Each type is summed, meets the effects that alter it, and then meets the defences by itself.
pub fn suffer(attempt: &Attempt, dealt: &Parts, dice: &mut Dice, outcome: &mut Outcome) -> Result<u32, Refusal> {
    let mut by_type = by_type(dealt);
    let types: SmallVec<[_; 8]> = by_type.iter().filter_map(|(kind, _)| *kind).collect();
    let rolled = by_type.iter().map(|(_, amount)| amount).sum();
    let context =
        RollContext { damage: Some(rolled), damage_types: &types, critical: outcome.critical, ..attempt.context() };
    let mut altering = if rolled > 0 { alterations(attempt, context) } else { Vec::new() };
    sort_on(&mut altering, |it| it.value().is_none());
    for applied in &altering {
        if let Some(value) = applied.value() {
            let roll = value.expr()?.roll(dice.on("taken"))?;
            add(&mut by_type, roll.total());
            // After a save's own sum, it would read as a part of that.
            outcome.working.extend(attempt.action.attack.is_none().then(|| RollDetail::target(Note::Damage)));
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
        if pierces {
            defences.0[Guard::Resist as usize] = None;
        }
        *amount >>= u32::from(attempt.adjustments.halved);
        outcome.absorbed += if defences.has(Guard::Absorb) { *amount } else { 0 };
        *amount = defences.apply(*amount);
        outcome.damage_types.extend(kind.filter(|_| *amount > 0));
        if dice.is_watched() {
            outcome.working.extend(defences.words().map(RollDetail::target));
        }
    }
    outcome.working.extend(attempt.adjustments.halved.then(|| RollDetail::open(Note::Halved)));
    let (total, health) = (by_type.iter().map(|(_, amount)| amount).sum::<u32>(), attempt.target.health);
    outcome.damage_parts = if by_type.len() > 1 { by_type } else { Parts::new() };
    let spares_life = attempt.action.tagged(Tag::LeavesOneHp) && attempt.target.sheet.hp.is_some();
    Ok(if spares_life { total.min((health.current() + health.temp).saturating_sub(1)) } else { total })
}

/// A target's defences against one type of damage. Several of a sort count as one.
#[derive(Clone, Copy, Default)]
pub struct Defences<'a>([Option<Source<'a>>; 4]);

/// The effect that a defence comes from, if it is not the sheet's.
type Source<'a> = Option<&'a Effect>;

impl<'a> Defences<'a> {
    pub fn of(target: &'a Combatant, kind: Option<DamageType>, source: DamageSource) -> Defences<'a> {
        let mut by_guard = Defences::default();
        if target.may_have(Topics::DEFENCES) || target.sheet.traits.defences().next().is_some() {
            for (defence, from) in target.defences(kind, source.magical, source.from_spell) {
                by_guard.0[defence.guard as usize].get_or_insert(from);
            }
        }
        by_guard
    }

    pub fn apply(&self, amount: u32) -> u32 {
        match self.has(Guard::Immune) || self.has(Guard::Absorb) {
            true => 0,
            false => (amount >> u32::from(self.has(Guard::Resist))) << u32::from(self.has(Guard::Vulnerable)),
        }
    }

    fn has(&self, guard: Guard) -> bool {
        self.0[guard as usize].is_some()
    }

    fn words(&self) -> impl Iterator<Item = String> {
        let words = [
            (Guard::Immune, "immune"),
            (Guard::Absorb, "absorbs it"),
            (Guard::Resist, "resistant"),
            (Guard::Vulnerable, "vulnerable"),
        ];
        words.into_iter().filter_map(|(guard, word)| {
            let from = self.0[guard as usize]?;
            Some(from.map_or(word.to_owned(), |effect| format!("{word} ({})", effect.label())))
        })
    }
}
