//! Who is beyond an action, wholly or in part.

use super::attack;
use crate::{
    dice::{DamageType, Expr},
    engine::{Attempt, RollContext},
    games::{
        Tag,
        dnd35::{
            Descriptor,
            qualities::{Material, Quality},
            turning,
        },
        value_of,
    },
    model::{
        Action, Defence, Guard, OnSave, RollDetail, Save,
        effect::{Modifier, Property},
    },
};

pub enum Immunity {
    Whole(RollDetail),
    /// It takes the damage, and nothing that a save would be against.
    Partial(RollDetail),
}

pub fn of(attempt: &Attempt) -> Option<Immunity> {
    let (action, target) = (attempt.action, attempt.target);
    let whole = |why: &str| Some(Immunity::Whole(RollDetail::open(why)));
    if is_resistible(attempt) && target.is(Property::ResistsEverySpell) {
        return whole("immune to magic");
    }
    if let Some(shield) = target.cause_of(Property::BlocksMissiles).filter(|_| action.tagged(Tag::Missile)) {
        return whole(shield.label());
    }
    if meets_no_body(attempt) && !Quality::of_attempt(attempt).contains(&Quality::MAGIC) {
        return whole("incorporeal: only magic can harm it");
    }
    if value_of!(action.tags, Tag::NeedsAtMost).is_some_and(|most| target.health.current() > *most) {
        return whole("too many hit points");
    }
    if let Some(why) = turning::is_beyond(attempt) {
        return whole(why);
    }
    let why = cause(attempt, action)?;
    let damage_is_apart = action.damage.is_some()
        && (action.is_weapon() || action.on_save == OnSave::Full && !action.tagged(Tag::Slays))
        && cause(attempt, &Action { save: None, tags: Vec::new(), ..action.clone() }).is_none();
    match damage_is_apart {
        true => Some(Immunity::Partial(RollDetail::open(format!("(only the damage, as it is immune: {why})")))),
        false => whole(&format!("immune: {why}")),
    }
}

/// The name of what puts the target beyond an action.
fn cause(attempt: &Attempt, action: &Action) -> Option<String> {
    let (target, context) = (attempt.target, RollContext { action: Some(action), ..attempt.context() });
    let is_poison = action.tagged(Tag::Descriptor(Descriptor::Poison));
    let is_immunity = |(defence, _): (Defence, _)| defence.guard == Guard::Immune;
    let does_harm = action.damage.is_some() || !action.conditions.is_empty() || action.tagged(Tag::Slays);
    let needs_life = action.save == Some(Save::Fort)
        && does_harm
        && !action.tagged(Tag::Harmless)
        && !action.tagged(Tag::AffectsObjects);
    match context.modifiers_where(target, |it| *it == Modifier::Unaffected).first() {
        Some(effect) => Some(effect.label().trim_end_matches(" traits").to_owned()),
        None if is_poison && target.defences(Some(DamageType::Poison), false, false).any(is_immunity) => {
            Some("poison".to_owned())
        }
        None if needs_life && !target.is_organic() => Some("not alive".to_owned()),
        None => {
            (action.tagged(Tag::Descriptor(Descriptor::Sight)) && attack::is_blind(target)).then(|| "blind".to_owned())
        }
    }
}

/// Whether spell resistance applies. A magic weapon is no spell.
pub fn is_resistible(attempt: &Attempt) -> bool {
    let action = attempt.action;
    action.is_magical() && !action.is_weapon() && !action.tagged(Tag::NoSpellResistance) && !attempt.is_on_self()
}

/// Whether something of the material world is used to harm something incorporeal.
fn meets_no_body(attempt: &Attempt) -> bool {
    (attempt.action.damage.is_some() || attempt.action.is_weapon())
        && attempt.target.is(Property::Incorporeal)
        && attempt.actor.is_none_or(|actor| !actor.is(Property::Incorporeal))
}

/// Whether magic that can harm an incorporeal target still passes through it half the time.
pub fn may_pass_through(attempt: &Attempt) -> bool {
    let action = attempt.action;
    let is_sure = || {
        action.damage.iter().flat_map(Expr::types).any(|kind| kind == DamageType::Force)
            || action.tagged(Tag::Descriptor(Descriptor::NegativeEnergy))
            || Quality::of_attempt(attempt).contains(&Quality::Material(Material::GhostTouch))
    };
    meets_no_body(attempt) && !is_sure()
}
