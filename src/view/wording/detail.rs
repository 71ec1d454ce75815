//! The pieces of a roll's arithmetic, in words.

use std::fmt;

use itertools::Itertools;

use crate::model::{Assumption, D20Sum, DamageStep, Detail, Note, Reason, ScaledBy};

impl fmt::Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Detail::D20(sum, total) => write!(f, "{sum} = {total}"),
            Detail::D20Terms(sum) => write!(f, "{sum} ="),
            Detail::Total(total) => write!(f, "{total}"),
            Detail::Reasons(reasons) => write!(f, "({})", reasons.iter().format(", ")),
            Detail::AgainstAc { ac, assumed } => write!(f, "vs AC {ac}{}", if *assumed { " (assumed)" } else { "" }),
            Detail::ThenSave(save, dc) => write!(f, "· {save} DC {dc}"),
            Detail::Against(save, dc) => write!(f, "{save} DC {dc}"),
            Detail::Dice(roll) => write!(f, "{roll}"),
            Detail::From(effect) => write!(f, "({effect})"),
            Detail::DamageSteps { rolled, kind, steps, taken } => {
                let kind = kind.map(|kind| format!(" {kind}")).unwrap_or_default();
                write!(f, "→ {rolled}{kind} {} = {taken}", steps.iter().format(" "))
            }
            Detail::RollOff { place, of } => write!(f, "(roll-off: place {place} of {of})"),
            Detail::SameTotal(total) => write!(f, "the same {total}"),
            Detail::Note(note) => f.write_str(match note {
                Note::Damage => "·",
                Note::Plus => "+",
                Note::Ruling => "GM's ruling",
                Note::Protected => "protected",
                Note::NotItsTarget => "not a target that it works on",
                Note::Versus => "against",
                Note::PassedBefore => "has resisted it before",
                Note::Decoy => "at a duplicate",
                Note::Entered => "rolled at the table",
                Note::NaturalOne => "(a natural 1)",
                Note::Halved => "halved",
                Note::WrongKindOfCreature => "not its kind of creature",
                Note::PoolSpent => "too little of the roll is left for it",
                Note::TooManyHitPoints => "too many hit points",
            }),
            Detail::Words(words) => f.write_str(words),
        }
    }
}

/// `14+4`, or `14 (of 14, 3)+4+2`.
impl fmt::Display for D20Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.natural, self.pair) {
            (None, _) => f.write_str("rolled at home"),
            (Some(natural), None) => write!(f, "{natural}"),
            (Some(natural), Some((first, second))) => write!(f, "{natural} (of {first}, {second})"),
        }?;
        if !self.replaced.is_empty() {
            write!(f, " (in place of {})", self.replaced.iter().format(", "))?;
        }
        self.added.iter().try_for_each(|term| write!(f, "{term:+}"))
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (reason, whose) = if let Reason::OnTarget(reason) = self { (&**reason, "target ") } else { (self, "") };
        match reason {
            Reason::Advantage(cause) => write!(f, "adv: {whose}{cause}"),
            Reason::Disadvantage(cause) => write!(f, "disadv: {whose}{cause}"),
            Reason::Bonus(amount, cause) => write!(f, "{amount:+} {whose}{cause}"),
            Reason::Dice { count, sides, cause } => {
                write!(f, "{:+}d{} {whose}{cause}", i32::from(*count) * sides.signum(), sides.abs())
            }
            Reason::Ac(amount, cause) => write!(f, "{amount:+} AC {cause}"),
            Reason::OnTarget(reason) => reason.fmt(f),
            Reason::Words(words) => f.write_str(words),
        }
    }
}

impl fmt::Display for DamageStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            DamageStep::None(why) => write!(f, "× 0 ({why})"),
            DamageStep::Half(why) => write!(f, "÷ 2 ({why})"),
            DamageStep::Double(why) => write!(f, "× 2 ({why})"),
            DamageStep::Immune => f.write_str("× 0 (immune)"),
            DamageStep::Resistance(points) => write!(f, "− {points} (resistance)"),
            DamageStep::Reduction(points) => write!(f, "− {points} (DR)"),
            DamageStep::Vulnerable => f.write_str("+ 50% (vulnerable)"),
            DamageStep::ExceptDivine(amount) => write!(f, "on all but {amount} divine"),
        }
    }
}

impl fmt::Display for ScaledBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            ScaledBy::Saved => "saved",
            ScaledBy::Halved => "halved",
            ScaledBy::Resistance => "resistance",
            ScaledBy::Words(words) => words,
        })
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Assumption::CasterLevel(level) => write!(f, "caster level {level}"),
            Assumption::Dc(dc) => write!(f, "DC {dc}"),
            Assumption::ToHit(bonus) => write!(f, "{bonus:+} to hit"),
            Assumption::Modifier(modifier) => write!(f, "a modifier of {modifier:+}"),
            Assumption::Words(words) => f.write_str(words),
        }
    }
}
