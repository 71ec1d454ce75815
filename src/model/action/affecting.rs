//! Whom an action works on.

use super::Action;
use crate::{
    games::Tag,
    model::{Combatant, Shape, Side, effect::Property},
};

impl Action {
    /// Whether it works on this kind of creature. One of no stated kind is taken to be the right kind.
    pub fn can_affect(&self, target: &Combatant) -> bool {
        let traits = &target.sheet.traits;
        let mut kinds = traits.kinds().peekable();
        let fits = kinds.peek().is_none() && !target.is(Property::OwnType)
            || self.only.is_empty()
            || kinds.any(|kind| self.only.contains(&kind));
        let charm_proof = self.tags.iter().filter_map(Tag::works_through).any(|it| target.is_immune_to(&it));
        fits && !charm_proof && self.admits(target) && !traits.kinds().any(|kind| self.except.contains(&kind))
    }

    /// The limits that tags put on its targets. A thing is a living creature unless its traits say otherwise.
    fn admits(&self, target: &Combatant) -> bool {
        self.tags.iter().all(|tag| match tag {
            Tag::CreaturesOnly => !target.is(Property::Object),
            Tag::LivingOnly => target.is_organic(),
            Tag::ObjectsOnly => target.is(Property::Object),
            Tag::AnimalsOnly => target.is(Property::Animal),
            _ => true,
        })
    }

    pub fn follows_caster(&self) -> bool {
        self.range.is_none() && self.area.as_ref().is_some_and(|area| area.shape == Shape::Emanation)
    }

    /// Whether a caster on this side would pick someone out of an area of their choice.
    pub fn would_choose(&self, side: Side, combatant: &Combatant) -> bool {
        if self.is_harmful() { side.opposes(combatant.side) } else { side == combatant.side }
    }
}
