//! The moves that a combatant has ready, sorted by what they do and by the part of a turn that they take.

mod ability;
mod switches;

pub use ability::{Ability, Aimed, Hand, Kind, Part, is_a_try_to_hide};
pub use switches::{disengages, gain, heals_itself, while_on};

use crate::{
    engine::{Aiming, Authority, Intent, Move, ready_actions},
    lists::Lean,
    model::{
        Combatant, Fight, InForce,
        effect::{Cost, Effect, FeatureUse, Scope},
    },
};

#[derive(Default)]
pub struct Repertoire {
    /// By the part of a turn that each takes.
    abilities: [Vec<Ability>; 4],
    /// What it does when it can do nothing better.
    pub guard: Option<FeatureUse>,
    /// A bonus action after which it provokes nothing.
    pub disengage: Option<FeatureUse>,
    /// Some ability of its opens its Multiattack.
    pub has_opener: bool,
}

/// The results that it has an offered feature for.
#[derive(Clone, Copy, Default)]
pub struct Answers {
    pub own: bool,
    /// Those against it, by what the feature costs.
    pub with_a_reaction: bool,
    pub without_a_reaction: bool,
    pub of_others: bool,
}

impl Repertoire {
    /// `names` holds those of the abilities that have a number already.
    pub fn of(fight: &Fight, owner: &Combatant, names: &mut Vec<String>) -> Repertoire {
        let ready = ready_actions(fight, owner, Authority::default());
        let mut switches = ready.iter().filter_map(|ready| match ready {
            Move::Activate { feature, .. } => owner.feature(feature.id).map(|it| (*feature, it.effect)),
            _ => None,
        });
        let guards = |it: &Effect| it.everyone && it.rounds.is_some() && gain(owner, it) > 0.0;
        let guard = switches.clone().find(|(_, it)| guards(it)).map(|(usage, _)| usage);
        let disengage = switches.find(|(_, it)| disengages(owner, it)).map(|(usage, _)| usage);
        let mut abilities: [Vec<Ability>; 4] = Default::default();
        let mut ability_of = |ready| Ability::of(fight, owner, ready, names);
        let usual = ready.into_iter().filter_map(&mut ability_of).gather();
        let upcast = with_a_spare_slot(owner, &usual).into_iter().filter_map(ability_of);
        for ability in usual.into_iter().chain(upcast) {
            abilities[ability.part as usize].push(ability);
        }
        let has_opener = abilities.iter().flatten().any(Ability::opens_multiattack);
        Repertoire { abilities, guard, disengage, has_opener }
    }

    pub fn of_part(&self, part: Part) -> &[Ability] {
        &self.abilities[part as usize]
    }

    pub fn all(&self) -> impl Iterator<Item = &Ability> {
        self.abilities.iter().flatten()
    }
}

/// Its harmful spells that grow with their slot, cast with the highest one that it has no other use for.
fn with_a_spare_slot(owner: &Combatant, abilities: &[Ability]) -> Vec<Move> {
    let spells = || abilities.iter().filter_map(Ability::aimed).filter_map(|it| Some((it, it.slot()?)));
    let has_a_use = |level| spells().any(|(it, slot)| slot == level && (it.is_hostile || it.action.heal.is_some()));
    let Some(spare) = (2..=9).rev().find(|level| owner.slots_at(*level) > Some(0) && !has_a_use(*level)) else {
        return Vec::new();
    };
    let growing =
        spells().filter(|(it, slot)| *slot < spare && it.is_hostile && it.aiming.intent.action.upcast.is_some());
    let raised =
        |aiming: &Aiming| Aiming { intent: Intent { slot: Some(spare), ..aiming.intent.clone() }, ..aiming.clone() };
    growing.map(|(it, _)| Move::Use(Box::new(raised(&it.aiming)))).gather()
}

impl Answers {
    pub fn of(owner: &Combatant) -> Answers {
        let specials = owner.sheet.actions.iter().filter_map(|action| owner.special_of(action));
        let offered = owner.features().chain(specials).filter(|it| may_answer_with(*it)).map(|it| it.effect).gather();

        // A reaction answers what others do. Anything else may go with either.
        Answers {
            own: offered.iter().any(|it| it.cost != Some(Cost::Reaction) || !it.strikes.is_empty()),
            with_a_reaction: offered.iter().any(|it| it.cost == Some(Cost::Reaction)),
            without_a_reaction: offered.iter().any(|it| it.cost != Some(Cost::Reaction)),
            of_others: offered.iter().flat_map(|it| it.rules.iter()).any(|rule| rule.scope != Scope::Own),
        }
    }
}

/// A creature without a class is offered every spell that answers a roll, and the bot casts only those on its sheet.
pub fn may_answer_with(feature: InForce) -> bool {
    let (owner, effect) = (feature.owner, feature.effect);
    let knows = !effect.spell || owner.sheet.spells.iter().any(|spell| **spell == *effect.name);
    effect.offered && knows && owner.usable_feature(feature.id().into()).is_ok()
}
