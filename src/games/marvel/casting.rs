//! A spell's energy, and what must hold before it is rolled.

use std::{fmt, str::FromStr};

use strum::{Display, EnumString};

use super::{
    VOCABULARY,
    attempt::karma::Karma,
    rank::{Colour, PowerRank},
    stats::spell_rank,
};
use crate::{
    dice::Expr,
    engine::CastValues,
    games::{GameRefusal, Situation, Tag, value_of},
    model::{Action, Assumption, Combatant, DamageBy, Fight, Refusal, Save, effect::Property},
    refuse,
};

/// In feet: how far it is across one of the game's areas.
const AREA: u32 = 132;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Energy {
    Personal,
    Universal,
    /// A group spell.
    Dimensional,
    Entreaty,
}

impl Energy {
    pub fn of(action: &Action) -> Energy {
        value_of!(action.tags, Tag::Energy).copied().unwrap_or(Energy::Universal)
    }

    pub fn is_dimensional(self) -> bool {
        matches!(self, Energy::Dimensional | Energy::Entreaty)
    }

    pub fn colour(self) -> Colour {
        if self.is_dimensional() { Colour::Yellow } else { Colour::Green }
    }
}

/// The ability and the colour of a FEAT that its user makes in place of casting.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OwnFeat(pub Save, pub Colour);

impl FromStr for OwnFeat {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<OwnFeat, Refusal> {
        match text.split_once(' ').and_then(|(ability, colour)| Some((ability, colour.parse().ok()?))) {
            Some((ability, colour)) => Ok(OwnFeat(VOCABULARY.read_save(ability)?, colour)),
            None => refuse!("Name the ability and the colour that it needs: feat: agility red."),
        }
    }
}

impl fmt::Display for OwnFeat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, self.1)
    }
}

pub fn own_feat(action: &Action) -> Option<OwnFeat> {
    value_of!(action.tags, Tag::Feat).copied()
}

pub fn check_spell(action: Action) -> Result<Action, Refusal> {
    let mut action = VOCABULARY.spell(action)?;

    // Spells have ranks and no levels, but a level is what makes a record a spell.
    action.level = own_feat(&action).is_none().then_some(0);
    match () {
        () if action.tags.iter().filter(|tag| matches!(tag, Tag::Energy(_))).count() > 1 => {
            refuse!("A spell has one energy. Keep one of: personal, universal, dimensional, entreaty.")
        }
        () if Energy::of(&action).is_dimensional() && action.save.is_some() => {
            refuse!("A dimensional spell allows no Psyche FEAT. Leave out save:.")
        }
        () if action.repeat_save || action.darts.is_some() || action.rider.is_some() || action.dc.is_some() => {
            refuse!("A spell in {} has no DC, darts, rider or repeated save. Leave that out.", VOCABULARY.title)
        }
        () => Ok(action),
    }
}

pub fn apply_caster(action: &mut Action, caster: Option<&Combatant>, values: &mut CastValues) -> Result<(), Refusal> {
    if !action.is_spell() {
        return Ok(());
    }
    if values.dc.is_some() {
        return Err(GameRefusal::DcOnRank.into());
    }
    if let Some(caster) = caster {
        check(action, caster, values)?;
        Karma::for_rolls(&values.situation, Some(caster), 1)?;
    }
    let rank = spell_rank(caster.map(|caster| &*caster.sheet), action, values);
    values.assumed.extend(rank.is_none().then(|| Assumption::Words(format!("{} typical", action.name.to_lowercase()))));
    if action.tagged(Tag::DamageByRank) {
        action.damage = Some(rank_damage(action, rank.unwrap_or(PowerRank::TYPICAL).number()));
        action.damage_by = Some(DamageBy::Rank);
    }
    Ok(())
}

fn check(action: &Action, caster: &Combatant, values: &CastValues) -> Result<(), GameRefusal> {
    let tried_two = values.situated(Situation::FailedTwoSpells) || caster.is(Property::NoDimensionalSpells);
    match () {
        () if tried_two && Energy::of(action).is_dimensional() => {
            Err(GameRefusal::DimensionalAfterTwo(caster.name.clone()))
        }
        () if action.tagged(Tag::CeremonyOnly) && !values.situated(Situation::Ceremony) => {
            Err(GameRefusal::OnlyAsCeremony(action.name.clone()))
        }
        () if action.tagged(Tag::Breaks) && value_of!(values.situation, Situation::Breaking).is_none() => {
            Err(GameRefusal::NoRankToBreak)
        }
        () => Ok(()),
    }
}

/// Whether they all stand with the first: in its mêlée group or, on a map, within an area of it.
pub fn check_group(fight: &Fight, action: &Action, targets: &[&Combatant]) -> Result<(), Refusal> {
    let Some((first, rest)) = targets.split_first().filter(|_| action.tagged(Tag::OneGroup)) else { return Ok(()) };
    let is_near = |other: &Combatant| match first.space().zip(other.space()) {
        Some((here, there)) => crate::engine::conventions(fight).distance(here, there) <= AREA,
        None => first.shares_a_group_with(other),
    };
    match rest.iter().find(|other| !is_near(other)) {
        Some(far) => {
            let near = if fight.has_map() { "within an area of" } else { "in mêlée with" };
            refuse!(
                "{} takes one group, and {} is not {near} {}. Leave one of them out.",
                action.name,
                far.name,
                first.name
            )
        }
        None => Ok(()),
    }
}

/// A number, of the spell's damage type if it has one.
pub fn rank_damage(action: &Action, number: u32) -> Expr {
    let amount = Expr::from(i64::from(number));
    let kind = action.damage.as_ref().and_then(|damage| damage.types().first().copied());
    kind.map_or(amount.clone(), |kind| amount.or_type(kind))
}
