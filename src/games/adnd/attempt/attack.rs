//! The attack roll: THAC0 against AC.

use crate::{
    engine::{Attempt, D20Roll},
    games::{
        Situation, StatName, Tag,
        adnd::classes::{self, Class, TableValue},
        classic::PlannedRoll,
        value_of,
    },
    grid::Cover,
    model::{
        Action, AttackKind, Reason, RollDetail,
        effect::{Modifier, Property, Quantity},
    },
};

pub fn is_touch(action: &Action) -> bool {
    action.tagged(Tag::Touch)
        || action.is_spell() && action.attack == Some(AttackKind::Melee) && !action.tagged(Tag::Physical)
}

pub fn roll(attempt: &Attempt) -> PlannedRoll {
    let (action, target, context) = (attempt.action, attempt.target, attempt.context());
    let (touch, thac0) = (is_touch(action), thac0(attempt));
    let defences = context.modifiers(target, &[Quantity::Ac, Quantity::AttacksAgainst]);
    let given = defences.iter().filter(|it| matches!(it.modifier, Modifier::AtMost(Quantity::Ac, _)));
    let own = if touch { touch_ac(attempt) } else { target.sheet.ac.unwrap_or(10) };
    let ac = given.map(|it| it.number()).fold(own, i32::min);
    let mut test = D20Roll {
        bonus: action.to_hit.unwrap_or(0),
        against: thac0.number - ac,
        one_fails: true,
        twenty_passes: true,
        ..D20Roll::default()
    };
    test.apply(&defences);
    attempt.actor.inspect(|actor| test.apply(&context.modifiers(actor, &[Quantity::Attacks])));
    test.adjust(true, attempt.values.adjustment(), "circumstance");
    test.adjust(action.attack == Some(AttackKind::Ranged), -cover(attempt), "cover");
    let is_still =
        target.is(Property::Helpless) || attempt.situated(Situation::Held) || attempt.situated(Situation::Unresisting);
    if is_still && (touch || action.attack == Some(AttackKind::Melee)) {
        (test.certain, test.reasons) = (Some(true), vec![Reason::Words("held or unresisting, so no roll".into())]);
    }
    let armour = match (touch, target.sheet.ac) {
        (true, _) => RollDetail::target(format!("vs touch AC {ac}")),
        (false, None) if ac == own => RollDetail::open(format!("vs AC {ac} (assumed)")),
        (false, _) => RollDetail::target(format!("vs AC {ac}")),
    };
    let skill = RollDetail::actor(format!("with THAC0 {} ({})", thac0.number, thac0.source));
    PlannedRoll { against: vec![armour, skill, attempt.secret_of_both(format!("needs {}", test.against))], test }
}

/// Some spells strike with a skill of their own.
fn thac0(attempt: &Attempt) -> TableValue {
    let own = value_of!(attempt.action.tags, Tag::StrikesAsWarrior);
    match (own.and_then(|level| level.at_level(attempt.values.level).ok()?.constant()), attempt.actor) {
        (Some(level), _) => {
            let level = level.clamp(1, 99) as u32;
            TableValue { number: Class::Warrior.thac0(level), source: format!("as warrior {level}") }
        }
        (None, Some(actor)) => classes::thac0(&actor.sheet),
        (None, None) => classes::thac0(&Default::default()),
    }
}

/// Armour is no help against a touch, and agility and a shield help only someone who is trying.
fn touch_ac(attempt: &Attempt) -> i32 {
    let number = |name| attempt.target.sheet.traits.number(name).unwrap_or(0);
    let effort = if attempt.situated(Situation::Avoiding) {
        number(StatName::DexterityBonus) + number(StatName::Shield)
    } else {
        0
    };
    10 - number(StatName::Protection) - effort
}

pub fn cover(attempt: &Attempt) -> i32 {
    match attempt.cover() {
        Cover::None => 0,
        Cover::Half => 4,
        Cover::ThreeQuarters | Cover::Total => 7,
    }
}
