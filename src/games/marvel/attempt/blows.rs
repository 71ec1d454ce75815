//! What a blow does beyond its damage: slams, stuns and kills.

use strum::{Display, EnumString};

use super::{armour::is_energy, shifts::Shifted};
use crate::{
    dice::{DamageType, Roller},
    engine::{Attempt, CastValues, Dice, ExtraCondition, Outcome},
    games::{Situation, Tag, marvel::rank::Colour, named, value_of},
    model::{Action, AttackKind, RollDetail, Save, effect::Quantity},
};

/// A column of the Effects Table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum AttackForm {
    Blunt,
    Edged,
    Shooting,
    Energy,
    Force,
}

/// What the target must make an Endurance FEAT against.
#[derive(Clone, Copy, Display)]
enum Threat {
    Slam,
    Stun,
    Kill,
}

impl AttackForm {
    /// As it was said for this attack, or as it is tagged. A spell has no form but those.
    pub fn of(action: &Action, values: &CastValues) -> Option<AttackForm> {
        let given = value_of!(values.situation, Situation::Form).or(value_of!(action.tags, Tag::Form)).copied();
        let kind = || action.damage.as_ref()?.types().first().copied();
        given.or_else(|| {
            action.is_weapon().then(|| match (kind(), action.attack) {
                (Some(kind), _) if is_energy(kind) => AttackForm::Energy,
                (Some(DamageType::Force), _) => AttackForm::Force,
                (Some(DamageType::Slashing), _) | (Some(DamageType::Piercing), Some(AttackKind::Melee)) => {
                    AttackForm::Edged
                }
                (Some(DamageType::Bludgeoning), _) | (_, Some(AttackKind::Melee)) => AttackForm::Blunt,
                _ => AttackForm::Shooting,
            })
        })
    }

    fn threat(self, colour: Colour, is_melee: bool) -> Option<Threat> {
        match (self, colour) {
            (AttackForm::Blunt, Colour::Yellow) if is_melee => Some(Threat::Slam),
            (AttackForm::Edged, Colour::Yellow) | (AttackForm::Blunt | AttackForm::Force, Colour::Red) => {
                Some(Threat::Stun)
            }
            (AttackForm::Edged | AttackForm::Shooting | AttackForm::Energy, Colour::Red) => Some(Threat::Kill),
            _ => None,
        }
    }
}

/// Rolls the Endurance FEAT that a hit of this colour calls for, if it calls for one.
pub fn follow_up(attempt: &Attempt, colour: Colour, dice: &mut Dice, outcome: &mut Outcome) {
    let is_melee = attempt.action.attack == Some(AttackKind::Melee);
    let form = AttackForm::of(attempt.action, attempt.values).filter(|_| !attempt.situated(Situation::Pulled));
    let Some((form, threat)) = form.and_then(|form| Some((form, form.threat(colour, is_melee)?))) else {
        return;
    };
    let column = Shifted::ability(attempt, attempt.target, Save::Endurance, Quantity::Saves);
    let roll = dice.on("endurance").die(100);
    let endured = column.rank().colour(roll);
    let cuts_deep = form == AttackForm::Shooting || form == AttackForm::Edged && is_melee;
    let stunned = || ("stunned".to_owned(), Some((named!(Condition, "stunned for a round"), None)));
    let dying = || ("dying".to_owned(), Some((named!(Condition, "losing endurance"), None)));
    let (result, condition) = match (threat, endured) {
        (Threat::Slam, Colour::White) => ("a grand slam".to_owned(), None),
        (Threat::Slam, Colour::Green) => ("slammed 1 area".to_owned(), None),
        (Threat::Slam, Colour::Yellow) => ("staggered back".to_owned(), None),
        (Threat::Stun, Colour::White) => match dice.on("stun").die(10) {
            1 => stunned(),
            rounds => (format!("out for {rounds} rounds"), Some((named!(Condition, "knocked out"), Some(rounds)))),
        },
        (Threat::Stun, Colour::Green) => stunned(),
        (Threat::Kill, Colour::White) => dying(),
        (Threat::Kill, Colour::Green) if cuts_deep => dying(),
        _ => ("no effect".to_owned(), None),
    };
    outcome.repels = matches!(threat, Threat::Slam) && endured < Colour::Red;
    if let Some((condition, rounds)) = condition {
        outcome.marks.push(ExtraCondition { condition, rounds, burns: None });
    }
    outcome.working.extend([
        RollDetail::open(format!("· {threat}?")),
        RollDetail::target(format!("{}: {roll} is {endured}", column.working())),
        RollDetail::open(format!("→ {result}")),
    ]);
}
