//! Who is beyond an action, wholly or in part.

use crate::{
    dice::DamageType,
    engine::Attempt,
    games::{Descriptor, Stat, StatName, Tag, adnd::turning, classic::HitDice, value_of},
    model::{
        Action, Combatant, Guard, RollDetail, WeaponProperty,
        effect::{Modifier, Property},
    },
};

/// From these Hit Dice on, a monster's own attacks count as +1, +2, +3 and +4.
const STRIKES_AS_MAGIC: [HitDice; 4] =
    [HitDice::new(4, 1), HitDice::new(6, 2), HitDice::new(8, 3), HitDice::new(10, 4)];

/// Why nothing at all happens to the target.
pub fn whole(attempt: &Attempt) -> Option<Vec<RollDetail>> {
    let (action, target) = (attempt.action, attempt.target);
    if let Some(plus) = plus_lacked(attempt) {
        let needs = RollDetail::target(format!("(it needs +{plus})"));
        return Some(vec![RollDetail::open("the weapon can't harm it"), needs]);
    }
    let proof = attempt.context().modifiers_where(target, |it| *it == Modifier::Unaffected);
    let shield = target.cause_of(Property::BlocksMissiles).filter(|_| action.tagged(Tag::Missile));
    let has_more_hp = |most: &u32| target.sheet.hp.is_none() || target.health.current() > *most;
    let why = match () {
        () if let Some(proof) = proof.first() => proof.label(),
        () if let Some(shield) = shield => shield.label().to_owned(),
        () if value_of!(action.tags, Tag::NeedsAtMost).is_some_and(has_more_hp) => "too many hit points".to_owned(),
        () if turning::is_beyond(action, target) => "not turned".to_owned(),
        () => partial(action, target).filter(|_| !action.is_weapon())?.to_owned(),
    };
    Some(vec![RollDetail::open(why)])
}

/// Why the target takes a hit's damage, and nothing that its save would be against.
pub fn partial(action: &Action, target: &Combatant) -> Option<&'static str> {
    let is = |descriptor| action.tagged(Tag::Descriptor(descriptor));
    let is_poison_proof = || {
        let mut defences = target.defences(Some(DamageType::Poison), action.is_magical(), action.is_spell());
        !target.is_organic() || defences.any(|(defence, _)| defence.guard == Guard::Immune)
    };
    let only_afflicts = action.rider.is_none() && (action.is_weapon() || action.damage.is_none());
    match () {
        () if is(Descriptor::Poison) && is_poison_proof() => Some("immune to poison"),
        () if is(Descriptor::Sight) && target.is(Property::CantSee) => Some("it can't see"),
        () if only_afflicts && action.conditions.first().is_some_and(|it| target.is_immune_to(it)) => Some("immune"),
        () => None,
    }
}

/// The plus that it takes to hit the target, if this weapon falls short.
fn plus_lacked(attempt: &Attempt) -> Option<i32> {
    let (weapon, traits) = (attempt.action, &attempt.target.sheet.traits);
    let needed = traits.number(StatName::NeedsPlus).filter(|_| weapon.is_weapon())?;
    let kinds = weapon.damage.as_ref().map_or(Vec::new(), |damage| damage.types());
    let is_energy = !kinds.is_empty() && !kinds.into_iter().any(DamageType::is_physical);
    let is_silver = attempt.target.is(Property::PiercedBySilver) && weapon.weapon_is(WeaponProperty::Silver);
    let names_bane =
        |stat: &Stat| matches!(stat, Stat::WeakTo(bane) if weapon.name_facts().key.split(' ').any(|it| it == bane));
    (!is_energy && !is_silver && !traits.stats().any(names_bane) && plus_of(attempt) < needed).then_some(needed)
}

fn plus_of(attempt: &Attempt) -> i32 {
    let (weapon, actor) = (attempt.action, attempt.actor);
    let is_magic = weapon.magical || actor.is_some_and(|actor| actor.is(Property::MagicalWeapons));
    let by_hit_dice = actor
        .and_then(|actor| HitDice::given(&actor.sheet))
        .map_or(0, |own| STRIKES_AS_MAGIC.iter().filter(|least| own >= **least).count() as i32);
    let as_its_own = actor.and_then(|actor| actor.sheet.traits.number(StatName::NeedsPlus)).unwrap_or(0);
    weapon.plus_by_name().unwrap_or(is_magic.into()).max(by_hit_dice).max(as_its_own)
}
