//! The Health track: boxes that fill with bashing, lethal and aggravated wounds.

use std::borrow::Cow;

use super::{attempts::successes, pool::D10Pool, stats};
use crate::{
    dice::DamageType,
    engine::{Dice, Happening},
    lists::{Lean, Sorting},
    model::{Combatant, Health, Life, RollDetail, Save, SevereWounds, effect::Property},
};

/// How many boxes there are, and how many hold each kind of wound.
#[derive(Clone, Copy)]
struct Track {
    boxes: u32,
    bashing: u32,
    lethal: u32,
    aggravated: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wound {
    Bashing,
    Lethal,
    Aggravated,
}

impl Wound {
    fn of(kind: Option<DamageType>) -> Wound {
        match kind {
            Some(DamageType::Bashing | DamageType::Bludgeoning) => Wound::Bashing,
            Some(DamageType::Aggravated) => Wound::Aggravated,
            _ => Wound::Lethal,
        }
    }
}

impl Track {
    fn of(health: Health, boxes: u32) -> Track {
        let SevereWounds { lethal, aggravated } = health.tidied(Some(boxes)).severe.unwrap_or_default();
        let bashing = boxes.saturating_sub(health.current()).saturating_sub(lethal + aggravated);
        Track { boxes, bashing, lethal, aggravated }
    }

    fn empty(self) -> u32 {
        self.boxes - self.bashing - self.lethal - self.aggravated
    }

    /// Once every box is filled, each further point makes the lightest wound worse.
    fn mark(&mut self, wound: Wound, points: u32) {
        let fresh = points.min(self.empty());
        match wound {
            Wound::Bashing => self.bashing += fresh,
            Wound::Lethal => self.lethal += fresh,
            Wound::Aggravated => self.aggravated += fresh,
        }
        let over_bashing = (points - fresh).min(self.bashing);
        self.bashing -= over_bashing;
        *if wound == Wound::Aggravated { &mut self.aggravated } else { &mut self.lethal } += over_bashing;
        let over_lethal = (points - fresh - over_bashing).min(self.lethal);
        (self.lethal, self.aggravated) = (self.lethal - over_lethal, self.aggravated + over_lethal);
    }

    /// The points of one kind that would leave no box with less than a lethal wound.
    fn to_fell(self, wound: Wound) -> u32 {
        self.bashing + self.empty() * if wound == Wound::Bashing { 2 } else { 1 }
    }
}

/// The target's health has lost the points already. This says what kind of wounds they are.
pub fn wound(target: &Combatant, before: Health, through: u32, blow: &Happening) -> Option<Health> {
    let mut track = Track::of(before, target.sheet.hp.filter(|_| through > 0)?);
    let whole = [(blow.damage_types.first().copied(), through)];
    let parts = if blow.damage_parts.is_empty() { &whole[..] } else { blow.damage_parts };
    // Temporary points stop the lightest wounds first.
    let mut stopped = parts.iter().map(|(_, points)| points).sum::<u32>().saturating_sub(through);
    for (wound, points) in parts.iter().map(|(kind, points)| (Wound::of(*kind), *points)).in_order() {
        track.mark(wound, points.saturating_sub(stopped));
        stopped = stopped.saturating_sub(points);
    }
    let is_tended = target.is_hero() || target.is(Property::SurvivesAtZero);
    let life = match before.life {
        _ if track.aggravated == track.boxes => Life::Dead,
        Life::Up if track.to_fell(Wound::Lethal) == 0 && is_tended => Life::Stable,
        Life::Up if track.to_fell(Wound::Lethal) == 0 => Life::Dead,
        life => life,
    };
    let severe = Some(SevereWounds { lethal: track.lethal, aggravated: track.aggravated });
    Some(Health { life, severe, ..target.health })
}

/// The target as the odds should see it: with as many hit points as this kind of damage needs to fell it.
pub fn as_felled_by(target: &Combatant, kind: Option<DamageType>) -> Cow<'_, Combatant> {
    let standing = target.sheet.hp.filter(|_| target.health.life == Life::Up);
    let needed = standing.map(|boxes| Track::of(target.health, boxes).to_fell(Wound::of(kind)));
    let mut seen = Cow::Borrowed(target);
    if let Some(needed) = needed.filter(|needed| *needed != target.health.current()) {
        seen.to_mut().health.hp = needed.cast_signed();
    }
    seen
}

/// The dice lost to wounds in the last three boxes.
pub fn penalty(health: Health, boxes: Option<u32>) -> i32 {
    let left = health.current();
    if boxes.is_some_and(|boxes| left < boxes) { 3u32.saturating_sub(left).cast_signed() } else { 0 }
}

/// With every box filled, it takes a Stamina roll each turn, which wounds don't hinder.
pub fn stay_conscious(it: &Combatant, dice: &mut Dice) -> Option<(bool, Vec<RollDetail>)> {
    let boxes = it.sheet.hp.filter(|_| it.health.life == Life::Up && it.health.current() == 0)?;
    let (name, stamina) = match stats::resistance(&it.sheet, Save::Stamina) {
        0 => ("Health − Size", (boxes.cast_signed() - stats::size(&it.sheet)).max(1)),
        given => ("Stamina", given),
    };
    let pool = D10Pool::of(stamina);
    let thrown = pool.roll(dice.on("conscious"));
    let working = format!("{name}: {pool} {} → {}", thrown.faces(), successes(thrown.successes));
    Some((thrown.successes > 0, vec![RollDetail::target(working)]))
}

/// `2/7 (3 lethal, 2 bashing), −1 die`.
pub fn describe(health: Health, boxes: u32) -> Option<String> {
    let track = health.severe.map(|_| Track::of(health, boxes))?;
    let kinds = [(track.aggravated, "aggravated"), (track.lethal, "lethal"), (track.bashing, "bashing")];
    let wounds =
        kinds.iter().filter(|(count, _)| *count > 0).map(|(count, kind)| format!("{count} {kind}")).joined(", ");
    Some(match (health.life, penalty(health, Some(boxes))) {
        _ if track.aggravated == boxes => "dead".to_owned(),
        (Life::Up, 0) => format!("{}/{boxes} ({wounds})", health.current()),
        (Life::Up, dice) => format!("{}/{boxes} ({wounds}; −{dice} to pools)", health.current()),
        _ if track.to_fell(Wound::Lethal) == 0 => format!("bleeding out ({wounds})"),
        _ => format!("unconscious ({wounds})"),
    })
}
