//! What a filter can ask about one creature.

use std::{fmt, str::FromStr};

use strum::{AsRefStr, EnumIter, IntoEnumIterator};

use super::{Condition, Property, Title};
use crate::model::{ArmorWeight, Combatant, CreatureType, Life, Save, Size, VisibleHealth};

#[derive(Debug, Clone, PartialEq, AsRefStr, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum State {
    #[strum(serialize = "able to act")]
    AbleToAct,
    #[strum(serialize = "able to move")]
    AbleToMove,
    Conscious,
    #[strum(serialize = "at 0 hp")]
    AtZero,
    Wounded,
    Bloodied,
    Armored,
    #[strum(serialize = "heavily armored")]
    HeavilyArmored,
    #[strum(serialize = "holding a shield")]
    HoldingShield,
    Charging,
    Concentrating,
    #[strum(disabled)]
    CrAtMost(f32),
    #[strum(disabled)]
    HpAtMost(u32),
    #[strum(disabled)]
    ScoreAtMost(Save, u8),
    #[strum(disabled)]
    SizeAtMost(Size),
    #[strum(disabled)]
    SizeAtLeast(Size),
    #[strum(disabled)]
    Kind(CreatureType),
    #[strum(disabled)]
    Has(Condition),
    #[strum(disabled)]
    WithFeature(Title),
}

impl State {
    pub fn holds(&self, creature: &Combatant) -> bool {
        let (sheet, health) = (&creature.sheet, creature.health);
        match self {
            State::AbleToAct => creature.is_able(),
            State::AbleToMove => !creature.is(Property::CantMove),
            State::Conscious => health.life == Life::Up && !creature.is(Property::Senseless),
            State::AtZero => health.life != Life::Up,
            State::Wounded => creature.is_wounded(),
            State::Bloodied => matches!(health.vigour(sheet.hp), VisibleHealth::Bloodied | VisibleHealth::Down),
            State::Armored => sheet.armor.is_some(),
            State::HeavilyArmored => sheet.armor == Some(ArmorWeight::Heavy),
            State::HoldingShield => sheet.shield,
            State::Charging => creature.turn.charged,
            State::Concentrating => creature.concentration.is_some(),
            State::CrAtMost(most) => sheet.cr.is_some_and(|cr| cr <= *most),
            State::HpAtMost(most) => sheet.hp.is_some() && health.current() <= *most,
            State::ScoreAtMost(ability, most) => sheet.abilities.get(ability).is_some_and(|score| score <= most),
            State::SizeAtMost(size) => sheet.size() <= *size,
            State::SizeAtLeast(size) => sheet.size() >= *size,
            State::Kind(kind) => sheet.traits.is(*kind),
            State::Has(condition) => creature.has(condition),
            State::WithFeature(name) => creature.own_features().any(|it| it.id() == name.id),
        }
    }
}

impl FromStr for State {
    type Err = ();

    fn from_str(text: &str) -> Result<State, ()> {
        let after = |lead: &str| text.strip_prefix(lead);
        State::iter()
            .find(|state| state.as_ref() == text)
            .or_else(|| after("at most ")?.strip_suffix(" hp")?.parse().ok().map(State::HpAtMost))
            .or_else(|| after("at most ")?.parse().ok().map(State::SizeAtMost))
            .or_else(|| {
                let (most, ability) = after("at most ")?.split_once(' ')?;
                Some(State::ScoreAtMost(ability.parse().ok()?, most.parse().ok()?))
            })
            .or_else(|| after("at most cr ")?.parse().ok().filter(|cr: &f32| cr.is_finite()).map(State::CrAtMost))
            .or_else(|| after("at least ")?.parse().ok().map(State::SizeAtLeast))
            .or_else(|| after("with the feature ")?.parse().ok().map(State::WithFeature))
            .or_else(|| text.parse().ok().map(State::Kind))
            .or_else(|| Condition::known(text).map(State::Has))
            .ok_or(())
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            State::HpAtMost(most) => write!(f, "at most {most} hp"),
            State::ScoreAtMost(ability, most) => write!(f, "at most {most} {}", ability.to_string().to_lowercase()),
            State::CrAtMost(most) => write!(f, "at most cr {most}"),
            State::SizeAtMost(size) => write!(f, "at most {size}"),
            State::SizeAtLeast(size) => write!(f, "at least {size}"),
            State::Kind(kind) => write!(f, "{kind}"),
            State::Has(condition) => write!(f, "{condition}"),
            State::WithFeature(name) => write!(f, "with the feature {name}"),
            plain => f.write_str(plain.as_ref()),
        }
    }
}
