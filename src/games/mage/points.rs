//! Spending Willpower and Mana. A sheet that doesn't count them can always pay.

use crate::{
    engine::{Attempt, CastValues},
    games::{Situation, Tag, named, value_of},
    model::{
        Action, Combatant, FeatureId, Obstacle, Refusal,
        effect::{Refill, Spends},
    },
};

pub const WILLPOWER: &str = "Willpower";
pub const MANA: &str = "Mana";

/// The dice that a point of Willpower adds to a roll.
pub const WILLPOWER_DICE: i32 = 3;

pub fn willpower_id() -> FeatureId {
    named!(FeatureId, "Willpower")
}

/// The point that a roll takes, if one was asked for.
pub fn willpower(roller: Option<&Combatant>, values: &CastValues) -> Result<Option<FeatureId>, Refusal> {
    match roller.filter(|_| values.situated(Situation::Willpower)) {
        Some(roller) if !has_willpower(roller) => {
            Err(Refusal::Obstacle(Obstacle::NoUsesLeft(roller.name.clone(), WILLPOWER.into(), Refill::Story)))
        }
        roller => Ok(roller.map(|_| willpower_id())),
    }
}

/// A target with none left goes without, since a refusal would tell the attacker so.
pub fn target_spends_willpower(attempt: &Attempt) -> bool {
    attempt.situated(Situation::TargetWillpower) && has_willpower(attempt.target)
}

fn has_willpower(it: &Combatant) -> bool {
    it.counter(willpower_id()).is_none_or(|counter| counter.left > 0)
}

/// Makes the spell's own Mana, and any that was added for this casting, part of what it costs.
pub fn charge_mana(action: &mut Action, caster: Option<&Combatant>, values: &CastValues) {
    let costs = [value_of!(action.tags, Tag::Mana), value_of!(values.situation, Situation::Mana)];
    let count = costs.into_iter().flatten().fold(0u8, |sum, cost| sum.saturating_add(*cost));
    match caster.and_then(|caster| caster.counter(named!(FeatureId, "Mana"))).and(MANA.parse().ok()) {
        _ if count == 0 => {}
        Some(of) => action.spends = Some(Box::new(Spends { count, of })),
        None => {
            action.gm = Some(action.gm.iter().fold(format!("It costs {count} Mana."), |cost, rest| cost + " " + rest))
        }
    }
}
