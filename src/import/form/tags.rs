//! The yes-or-no and rarer parts of a spell, which share one field.

use std::fmt::Display;

use super::{SpellForm, choice, whole};
use crate::{
    dice::{Expr, Measure, Unit},
    games::Vocabulary,
    lists::Lean,
    model::{Action, Area, Cantrip, CreatureType, Lasting, Refusal, Until},
    refuse,
};

impl SpellForm {
    /// An example of each tag that every game has. The game's own, from `Vocabulary::all_tags`, go in the same field.
    pub const TAGS: &[&str] = &[
        "concentration",
        "repeat save",
        "ends on damage",
        "half on miss",
        "plus modifier",
        "magical",
        "chosen",
        "corners",
        "apart",
        "pieces 4",
        "height 20",
        "reach 10",
        "long range 120",
        "recharge 5",
        "only humanoid",
        "except undead/construct",
        "cures poisoned",
        "pool 5d8",
        "repeat damage 2d6 fire",
        "lasting damage 2d6 fire",
        "lasting no save",
        "cantrip dice",
        "cantrip darts",
        "until caster start",
        "until caster end",
        "until target start",
        "until target end",
    ];
}

const UNTILS: [(&str, Until); 4] = [
    ("until caster start", Until::CasterStart),
    ("until caster end", Until::CasterEnd),
    ("until target start", Until::TargetStart),
    ("until target end", Until::TargetEnd),
];

fn switches(spell: &mut Action) -> [(&'static str, &mut bool); 6] {
    [
        ("concentration", &mut spell.concentration),
        ("repeat save", &mut spell.repeat_save),
        ("ends on damage", &mut spell.ends_on_damage),
        ("half on miss", &mut spell.half_on_miss),
        ("plus modifier", &mut spell.plus_modifier),
        ("magical", &mut spell.magical),
    ]
}

/// Works one tag into the spell. One that is not known here is kept for the game to judge.
pub fn apply(typed: &str, spell: &mut Action, words: &Vocabulary) -> Result<(), Refusal> {
    let tag = typed.to_lowercase().split_whitespace().joined(" ");
    let tag = tag.as_str();
    if let Some((_, switch)) = switches(spell).into_iter().find(|(name, _)| *name == tag) {
        *switch = true;
        return Ok(());
    }
    // A game may have its own use for a word, as Mage has for `pool 7`.
    let is_free = |lead: &str| !words.tags.iter().any(|own| own.rsplit_once(' ').is_some_and(|(own, _)| own == lead));
    let after = |lead: &str| tag.strip_prefix(lead)?.strip_prefix(' ').filter(|_| is_free(lead));
    let kinds = |text: &str| text.split('/').map(choice).collect::<Result<Vec<CreatureType>, _>>().ok();
    match tag {
        "chosen" => area(spell, tag)?.chosen = true,
        "corners" => area(spell, tag)?.corners = true,
        "apart" => area(spell, tag)?.apart = true,
        "lasting no save" => lasting(spell, tag)?.no_save = true,
        "cantrip dice" => spell.cantrip = Some(Cantrip::Dice),
        "cantrip darts" => spell.cantrip = Some(Cantrip::Darts),
        _ if let Some((_, until)) = UNTILS.iter().find(|(name, _)| *name == tag) => spell.until = Some(*until),
        _ if let Some(count) = after("pieces") => area(spell, tag)?.pieces = Some(super::count(count)?),
        _ if let Some(length) = after("height") => area(spell, tag)?.height = Some(feet(length)?),
        _ if let Some(length) = after("reach") => spell.reach = Some(feet(length)?),
        _ if let Some(length) = after("long range") => spell.long_range = Some(feet(length)?),
        _ if let Some(face) = after("recharge") => spell.recharge = Some(whole(face.trim_end_matches("-6"))?),
        _ if let Some(kinds) = after("only").and_then(kinds) => spell.only.extend(kinds),
        _ if let Some(kinds) = after("except").and_then(kinds) => spell.except.extend(kinds),
        _ if let Some(dice) = after("pool") => spell.pool = Some(Expr::parse_damage(dice)?),
        _ if let Some(dice) = after("repeat damage") => spell.repeat_damage = Some(Expr::parse_damage(dice)?),
        _ if let Some(dice) = after("lasting damage") => lasting(spell, tag)?.damage = Some(Expr::parse_damage(dice)?),
        _ if let Some(conditions) = after("cures") => {
            for condition in conditions.split('/') {
                spell.cures.push(condition.parse()?);
            }
        }
        _ => spell.tags.push(tag.into()),
    }
    Ok(())
}

/// The reverse of [`apply`].
pub fn of(spell: &Action) -> Vec<String> {
    fn valued(lead: &str, value: Option<impl Display>) -> Option<String> {
        Some(format!("{lead} {}", value?))
    }
    fn listed(lead: &str, values: &[impl Display]) -> Option<String> {
        valued(lead, (!values.is_empty()).then(|| values.iter().joined("/")))
    }
    let when = |holds: bool, tag: &str| holds.then(|| tag.to_owned());
    let (area, lasting) = (spell.area.as_ref(), spell.lasting.as_ref());
    let switched = switches(&mut spell.clone()).map(|(tag, on)| when(*on, tag));
    let rest = [
        when(area.is_some_and(|area| area.chosen), "chosen"),
        when(area.is_some_and(|area| area.corners), "corners"),
        when(area.is_some_and(|area| area.apart), "apart"),
        when(lasting.is_some_and(|lasting| lasting.no_save), "lasting no save"),
        when(spell.cantrip == Some(Cantrip::Dice), "cantrip dice"),
        when(spell.cantrip == Some(Cantrip::Darts), "cantrip darts"),
        UNTILS.iter().find_map(|(tag, until)| when(spell.until == Some(*until), tag)),
        valued("pieces", area.and_then(|area| area.pieces.as_ref())),
        valued("height", area.and_then(|area| area.height)),
        valued("reach", spell.reach.filter(|_| !super::reach::is_touch(spell))),
        valued("long range", spell.long_range),
        valued("recharge", spell.recharge),
        listed("only", &spell.only),
        listed("except", &spell.except),
        listed("cures", &spell.cures),
        valued("pool", spell.pool.as_ref()),
        valued("repeat damage", spell.repeat_damage.as_ref().map(Expr::to_damage_text)),
        valued("lasting damage", lasting.and_then(|lasting| lasting.damage.as_ref()).map(Expr::to_damage_text)),
    ];
    switched.into_iter().chain(rest).flatten().chain(spell.tags.iter().map(ToString::to_string)).gather()
}

fn area<'a>(spell: &'a mut Action, tag: &str) -> Result<&'a mut Area, Refusal> {
    spell.area.as_mut().ok_or_else(|| Refusal::Because(format!("“{tag}” describes an area. Give a shape and a size.")))
}

fn lasting<'a>(spell: &'a mut Action, tag: &str) -> Result<&'a mut Lasting, Refusal> {
    let why = || Refusal::Because(format!("“{tag}” describes an area that stays. Say in lasting when it acts."));
    spell.lasting.as_deref_mut().ok_or_else(why)
}

fn feet(text: &str) -> Result<u32, Refusal> {
    let measure: Measure = text.parse()?;
    match measure.amount.constant().and_then(|feet| feet.try_into().ok()) {
        Some(feet) if measure.unit == Unit::Feet => Ok(feet),
        _ => refuse!("“{text}” must be a fixed length, such as 20 ft."),
    }
}
