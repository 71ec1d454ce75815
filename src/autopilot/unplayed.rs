//! What a forecast has to own up to: the abilities that could change a fight, and that the bot never uses.

use itertools::Itertools;

use super::{
    estimates::worth::sway,
    repertoire::{disengages, gain, heals_itself, is_a_try_to_hide},
    shapes::Shape,
};
use crate::{
    dice::Seeded,
    engine::{Authority, Dice, Move, Targeting, ready_actions},
    games::Tag,
    lists::Lean,
    model::{
        Action, Combatant, FeatureId, Fight, MULTIATTACK,
        effect::{Consequence, Cost},
    },
};

pub fn unplayed(fight: &Fight, owner: &Combatant) -> Vec<String> {
    let is_unarmed = owner.sheet.actions.is_empty() && owner.sheet.spells.is_empty();
    let limits = [
        (is_unarmed, "attacking, as it has no weapon or spell"),
        (Targeting { fight }.game().is_a_caster(&owner.sheet), "spells that its sheet does not list"),
        (owner.may_rise(), "getting up again once the rest of its side is down"),
    ];
    let mut names = limits.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words.to_owned()).gather();
    names.extend(
        ready_actions(fight, owner, Authority::default()).into_iter().filter_map(|it| if_unused(fight, owner, it)),
    );
    names.extend(owner.own_features().filter(|it| it.effect.by_hand).map(|it| it.effect.name.to_string()));
    let ends_with_the_gm = owner.sheet.actions.iter().filter(|it| has_a_note(owner, it) && !names.contains(&it.name));
    names.extend(ends_with_the_gm.map(|action| part_of(&action.name)).gather());
    let manual = owner.sheet.manual.keys();
    let is_played =
        |name: &str| owner.sheet.action(name).is_some() || name == MULTIATTACK && !owner.sheet.multiattack.is_empty();
    names.extend(manual.map(|name| if is_played(name) { part_of(name) } else { name.clone() }));
    names.into_iter().unique().gather()
}

fn part_of(name: &str) -> String {
    format!("part of {name}")
}

/// Whether an action, or a condition that it gives, leaves something to the GM.
fn has_a_note(owner: &Combatant, action: &Action) -> bool {
    let mut given = action.conditions.iter().filter_map(|it| owner.effect_table().condition(it));
    action.gm.is_some()
        || given.any(|it| {
            it.manual.is_some() && (it.stacks || it.rules.is_empty() || action.damage.is_none() && action.is_weapon())
        })
}

/// The name of a move that the bot would never choose.
fn if_unused(fight: &Fight, owner: &Combatant, ready: Move) -> Option<String> {
    match ready {
        Move::Use(aiming) => {
            let (game, dice) = (Targeting { fight }.game(), &mut Dice::new(Seeded::new(0)));
            let (action, _) = aiming.intent.work_out(game, Some(owner), dice).ok()?;
            let is_common =
                action.feature.and_then(|usage| owner.feature(usage.id)).is_some_and(|it| it.effect.everyone);
            let is_used = is_common || is_understood(owner, &action) && !action.tagged(Tag::ByHand);
            // A gaze may be a trait that is played, and an action for those whom the trait misses.
            let is_also_a_trait = action.feature.is_none()
                && owner.feature(FeatureId::of(&action.name)).is_some_and(|it| !it.effect.spell);
            let matters = action.has_effect() || action.level > Some(0) && action.gm.is_some();
            (matters && !is_used).then(|| if is_also_a_trait { part_of(&action.name) } else { action.name })
        }
        Move::Activate { feature, .. } => {
            let effect = owner.feature(feature.id)?.effect;
            let is_used = effect.everyone
                || heals_itself(effect)
                || disengages(owner, effect)
                || gain(owner, effect) > 0.0
                || effect.does(&Consequence::RegainAction);
            (!is_used).then(|| effect.name.to_string())
        }
        _ => None,
    }
}

fn is_understood(owner: &Combatant, action: &Action) -> bool {
    let sways = action.conditions.iter().filter_map(|it| owner.effect_table().condition(it)).any(|it| sway(it) != 0.0);
    let counts = [&action.damage, &action.heal, &action.temp].iter().any(|dice| dice.is_some());
    let is_an_answer = action.cost == Some(Cost::Reaction) || action.tagged(Tag::Counters);
    is_an_answer
        || is_a_try_to_hide(action)
        || Shape::is_offered_by(action)
        || action.form.is_none() && (sways || counts || action.summons.is_some() || action.tagged(Tag::Slays))
}
