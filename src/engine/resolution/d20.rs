//! A d20 and a bonus against a number: the saves and attacks of every D&D.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    dice::{Expr, Roller},
    engine::{Adjustments, Applied, RollContext},
    lists::Lean,
    model::{
        Combatant, D20Sum, Detail, FeatureId, Fight, Reason, RollDetail,
        effect::{Modifier, Quantity, Value},
        is_default,
    },
};

const MOST_ADDED_DICE: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct D20Roll {
    pub bonus: i32,
    pub against: i32,
    #[serde(skip_serializing_if = "is_default")]
    #[serde(rename = "edge")]
    pub advantage: Advantage,
    /// The sides of each die to add or, if negative, to subtract.
    #[serde(skip_serializing_if = "is_default")]
    pub dice: Vec<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub one_fails: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub twenty_passes: bool,
    /// The result, where there is nothing to roll.
    #[serde(skip_serializing_if = "is_default")]
    pub certain: Option<bool>,
    /// A pass is a critical hit.
    #[serde(skip_serializing_if = "is_default")]
    #[serde(rename = "crushing")]
    pub hit_is_critical: bool,
    /// What the advantage or disadvantage or the certainty comes from.
    #[serde(skip_serializing_if = "is_default")]
    pub reasons: Vec<Reason>,
    /// What a hit adds to the damage.
    #[serde(skip_serializing_if = "is_default")]
    pub on_hit: Vec<DamageBonus>,
    /// What a critical hit adds, undoubled, and what a miss deals.
    #[serde(skip_serializing_if = "is_default")]
    pub on_critical: Vec<DamageBonus>,
    #[serde(skip_serializing_if = "is_default")]
    pub on_miss: Vec<DamageBonus>,
    /// How many faces below 20 are critical too.
    #[serde(skip_serializing_if = "is_default")]
    pub wider_critical: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub rerolls: u8,
    #[serde(skip_serializing_if = "is_default")]
    pub rerolls_ones: bool,
    /// A lower face counts as this one.
    #[serde(skip_serializing_if = "is_default")]
    pub least: u32,
    /// Which of the two it can't have.
    #[serde(skip_serializing_if = "is_default")]
    pub denied: Advantage,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DamageBonus {
    pub label: String,
    pub dice: Expr,
    /// The feature that it takes a use of.
    pub spends: Option<FeatureId>,
}

/// Any advantage cancels any disadvantage.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Advantage {
    pub advantage: bool,
    pub disadvantage: bool,
}

pub struct D20Result {
    pub natural: Option<u32>,
    pub total: i32,
    pub passed: bool,
    pub sum: D20Sum,
}

/// A d20 and the initiative bonus: the total, and its arithmetic.
pub fn d20_initiative(fight: &Fight, combatant: &Combatant, dice: &mut dyn Roller) -> (i32, Vec<RollDetail>) {
    let mut test = D20Roll { bonus: combatant.sheet.init.unwrap_or(0), ..D20Roll::default() };
    test.apply(&RollContext::plain(fight).modifiers(combatant, &[Quantity::Initiative]));
    let tested = test.roll(0, dice);
    if !dice.is_watched() {
        return (tested.total, Vec::new());
    }
    let sum = [RollDetail::target(Detail::D20Terms(tested.sum)), RollDetail::open(Detail::Total(tested.total))];
    (tested.total, sum.into_iter().chain(test.working(None)).gather())
}

impl Advantage {
    pub const ADVANTAGE: Advantage = Advantage { advantage: true, disadvantage: false };
    pub const DISADVANTAGE: Advantage = Advantage { advantage: false, disadvantage: true };

    fn without(self, other: Advantage) -> Advantage {
        Advantage {
            advantage: self.advantage && !other.advantage,
            disadvantage: self.disadvantage && !other.disadvantage,
        }
    }

    pub fn and(self, other: Advantage) -> Advantage {
        Advantage {
            advantage: self.advantage || other.advantage,
            disadvantage: self.disadvantage || other.disadvantage,
        }
    }
}

impl D20Roll {
    /// Works in modifiers from the data, and names each.
    #[inline]
    pub fn apply(&mut self, modifiers: &[Applied]) {
        if !modifiers.is_empty() {
            self.apply_each(modifiers);
        }
    }

    fn apply_each(&mut self, modifiers: &[Applied]) {
        // A floor comes first, so that what is added goes on top of it.
        let is_floor = |applied: &&Applied| matches!(applied.modifier, Modifier::AtLeast(..));
        for applied in modifiers.iter().filter(is_floor).chain(modifiers.iter().filter(|it| !is_floor(it))) {
            let (reason, named) = (applied.label(), self.reasons.len());
            match (applied.modifier, applied.value()) {
                (Modifier::Add { to: Quantity::Ac, .. }, Some(Value { count: 0, flat, .. })) => {
                    self.raise_ac(true, flat, &reason)
                }
                (Modifier::AtLeast(Quantity::Ac, _), _) => {
                    self.raise_ac(true, (applied.number() - self.against).max(0), &reason)
                }
                (Modifier::AtLeast(_, _), _) => self.floor((applied.number() - self.bonus).clamp(0, 20) as u32, reason),
                // Dice on the AC are dice off the attack.
                (Modifier::Add { to, .. }, Some(value)) => {
                    self.add(value, if *to == Quantity::Ac { -1 } else { 1 }, reason)
                }
                (Modifier::Advantage(_), _) => self.add_advantage(true, Advantage::ADVANTAGE, reason),
                (Modifier::Disadvantage(_), _) => self.add_advantage(true, Advantage::DISADVANTAGE, reason),
                (Modifier::NoAdvantage(_), _) => self.deny(Advantage::ADVANTAGE),
                (Modifier::NoDisadvantage(_), _) => self.deny(Advantage::DISADVANTAGE),
                (Modifier::Critical | Modifier::OwnHitsCritical, _) => self.hit_is_critical = true,
                (Modifier::CriticalOn(face), _) => {
                    self.wider_critical = self.wider_critical.max(20u32.saturating_sub((*face).max(2).into()))
                }
                (Modifier::RerollOnes(_), _) => self.rerolls_ones = true,
                (Modifier::D20AtLeast(_, face), _) => self.floor((*face).into(), reason),
                (Modifier::Reroll(_), _) => {
                    self.rerolls += 1;
                    self.reasons.push(Reason::Words(reason));
                }
                (Modifier::Succeed(_), _) => {
                    self.certain = Some(true);
                    self.reasons.push(Reason::Words(reason));
                }
                _ => {}
            }
            if applied.modifier.quantity() == Some(Quantity::AttacksAgainst) && self.reasons.len() > named {
                let on_target = self.reasons.pop().map(|reason| Reason::OnTarget(Box::new(reason)));
                self.reasons.extend(on_target);
            }
        }
        // Nothing is rolled, so nothing else is worth naming.
        if let Some(failing) = modifiers.iter().find(|applied| matches!(applied.modifier, Modifier::Fail(_))) {
            (self.certain, self.reasons) = (Some(false), vec![Reason::Words(failing.label())]);
        }
    }

    fn add(&mut self, Value { count, sides, flat }: Value, sign: i32, cause: String) {
        if count != 0 {
            let sides = sign * count.signum() * i32::from(sides);
            let count = count.unsigned_abs().min(MOST_ADDED_DICE.saturating_sub(self.dice.len()) as u32) as u8;
            self.dice.extend(std::iter::repeat_n(sides, count.into()));
            self.reasons.push(Reason::Dice { count, sides, cause: cause.clone() });
        }
        self.adjust(true, sign * flat, &cause);
    }

    fn floor(&mut self, face: u32, reason: String) {
        if face > self.least.max(1) {
            self.least = face;
            self.reasons.push(Reason::Words(reason));
        }
    }

    fn deny(&mut self, what: Advantage) {
        self.denied = self.denied.and(what);
        self.advantage = self.advantage.without(self.denied);
        let is_denied = |reason: &Reason| match reason {
            Reason::Advantage(_) => what.advantage,
            Reason::Disadvantage(_) => what.disadvantage,
            _ => false,
        };
        self.reasons.retain(|reason| !is_denied(if let Reason::OnTarget(inner) = reason { inner } else { reason }));
    }

    pub fn is_critical(&self, natural: u32) -> bool {
        self.twenty_passes && natural + self.wider_critical >= 20
    }

    /// Adds an advantage or disadvantage if its reason holds.
    #[inline]
    pub fn add_advantage(&mut self, holds: bool, advantage: Advantage, reason: impl ToString) {
        if holds && advantage.without(self.denied) == advantage {
            self.advantage = self.advantage.and(advantage);
            self.reasons
                .push(if advantage.advantage { Reason::Advantage } else { Reason::Disadvantage }(reason.to_string()));
        }
    }

    /// Adds to the roll if the reason holds.
    pub fn adjust(&mut self, holds: bool, amount: i32, reason: &str) {
        if holds && amount != 0 {
            self.bonus += amount;
            self.reasons.push(Reason::Bonus(amount, reason.to_owned()));
        }
    }

    /// Adds to the AC if the reason holds.
    #[inline]
    pub fn raise_ac(&mut self, holds: bool, amount: i32, reason: &str) {
        if holds && amount != 0 {
            self.against += amount;
            self.reasons.push(Reason::Ac(amount, reason.to_owned()));
        }
    }

    /// Makes it as a saving throw: whether it is passed, and the arithmetic.
    pub fn save(&self, adjustments: &Adjustments, dice: &mut dyn Roller) -> (bool, Vec<RollDetail>) {
        match self.certain {
            Some(certain) => (certain, self.working(None)),
            None => {
                let tested = self.roll_with(adjustments, dice);
                (tested.passed, if dice.is_watched() { self.working(Some(&tested)) } else { Vec::new() })
            }
        }
    }

    pub fn working(&self, tested: Option<&D20Result>) -> Vec<RollDetail> {
        let sum = tested.map(|tested| Detail::D20(tested.sum.clone(), tested.total));
        sum.into_iter().chain(self.explanation()).map(RollDetail::target).gather()
    }

    pub fn explanation(&self) -> Option<Detail> {
        (!self.reasons.is_empty()).then(|| Detail::Reasons(self.reasons.clone()))
    }

    /// Rolls it, or takes the result that the player rolled at home.
    pub fn roll_with(&self, adjustments: &Adjustments, dice: &mut dyn Roller) -> D20Result {
        match adjustments.total {
            Some(given) => {
                let total = given + adjustments.save;
                D20Result { natural: None, total, passed: total >= self.against, sum: D20Sum::default() }
            }
            None if adjustments.advantage == Advantage::default() => self.roll(adjustments.save, dice),
            None => D20Roll { advantage: self.advantage.and(adjustments.advantage), ..self.clone() }
                .roll(adjustments.save, dice),
        }
    }

    pub fn roll(&self, extra: i32, dice: &mut dyn Roller) -> D20Result {
        let mut replaced = Vec::new();
        let mut throw = |replaced: &mut Vec<u32>| {
            let mut die = || match dice.die(20) {
                1 if self.rerolls_ones => {
                    replaced.push(1);
                    dice.die(20)
                }
                face => face,
            };
            let first = die();
            let pair = (self.advantage.advantage != self.advantage.disadvantage).then(|| (first, die()));
            (pair.map_or(first, |(a, b)| if self.advantage.advantage { a.max(b) } else { a.min(b) }), pair)
        };
        let (mut natural, mut pair) = throw(&mut replaced);
        for _ in 0..self.rerolls {
            replaced.push(natural);
            (natural, pair) = throw(&mut replaced);
        }
        replaced.extend((natural < self.least).then_some(natural));
        let natural = natural.max(self.least);
        let mut added = SmallVec::from_slice(&[self.bonus]);
        for sides in &self.dice {
            added.push(sides.signum() * dice.die(sides.unsigned_abs()) as i32);
        }
        if extra != 0 {
            added.push(extra);
        }
        let total = natural as i32 + added.iter().sum::<i32>();
        D20Result {
            natural: Some(natural),
            total,
            passed: self.passes(natural, total),
            sum: D20Sum { natural: Some(natural), pair, added, replaced },
        }
    }

    /// The chance to pass.
    pub fn chance(&self) -> f64 {
        match self.certain {
            Some(certain) => f64::from(u8::from(certain)),
            None => self.chance_among(1..=20),
        }
    }

    /// The chance that the d20 shows `natural` and the test is passed.
    pub fn chance_on(&self, natural: u32) -> f64 {
        self.chance_among(natural..=natural)
    }

    /// The chance that it shows one of some faces and the test is passed.
    fn chance_among(&self, faces: RangeInclusive<u32>) -> f64 {
        let one_at_most = |face: u32| match (f64::from(face) / 20.0, self.rerolls_ones && face > 0) {
            (plain, true) => plain - (1.0 - plain) / 20.0,
            (plain, false) => plain,
        };
        let at_most = |face: u32| match (self.advantage.advantage, self.advantage.disadvantage) {
            _ if face < self.least => 0.0,
            (true, false) => one_at_most(face).powi(2),
            (false, true) => 1.0 - (1.0 - one_at_most(face)).powi(2),
            _ => one_at_most(face),
        };
        let (lowest, chances) = self.odds_of_dice();
        let share = |natural: u32| {
            let totals = (natural as i32 + self.bonus + lowest..).zip(&chances);
            totals.filter(|(total, _)| self.passes(natural, *total)).map(|(_, chance)| chance).sum::<f64>()
        };
        faces.map(|natural| (at_most(natural) - at_most(natural - 1)) * share(natural)).sum()
    }

    /// The chance of a critical hit.
    pub fn critical_chance(&self) -> f64 {
        match (1..=20).find(|face| self.is_critical(*face)) {
            _ if self.hit_is_critical => self.chance(),
            Some(lowest) => self.chance_among(lowest..=20),
            None => 0.0,
        }
    }

    /// The lowest total of the added dice, and the chance of each total from there up.
    fn odds_of_dice(&self) -> (i32, SmallVec<[f64; 8]>) {
        let (mut lowest, mut chances) = (0, SmallVec::from_slice(&[1.0]));
        for sides in &self.dice {
            let faces = sides.unsigned_abs() as usize;
            let mut wider = SmallVec::from_elem(0.0, chances.len() + faces - 1);
            for (at, chance) in chances.iter().enumerate() {
                wider[at..at + faces].iter_mut().for_each(|sum| *sum += chance / faces as f64);
            }
            (lowest, chances) = (lowest + (*sides).min(1), wider);
        }
        (lowest, chances)
    }

    fn passes(&self, natural: u32, total: i32) -> bool {
        match natural {
            1 if self.one_fails => false,
            _ if self.is_critical(natural) => true,
            _ => total >= self.against,
        }
    }
}
