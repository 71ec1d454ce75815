//! Lasting areas, and who is in them as groups change.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::Fight;
use crate::{
    games::Tag,
    grid::{Placement, Segment},
    lists::{Lean, ListSet},
    model::{Action, CastId, Combatant, CombatantId, Side, Timer, Viewer, ZoneMoment, is_default},
};

/// An area that lasts after its cast, and acts on those who are in it.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    pub cast: CastId,
    /// As it was cast.
    #[serde(rename = "spell")]
    pub action: Action,
    pub caster: Option<CombatantId>,
    pub side: Side,
    pub dc: i32,
    pub level: u32,
    pub slot: Option<u8>,
    pub timer: Option<Timer>,
    pub inside: ListSet<CombatantId>,
    /// Only on a map, as is the wall that a solid area raises.
    pub placement: Option<Placement>,
    pub barrier: Option<Segment>,
    /// Those it has acted on this turn, whom moving in again does not hurt twice.
    #[serde(default, skip_serializing_if = "is_default")]
    pub struck: ListSet<CombatantId>,
    /// Without a map: those of its groups whom it does not cover, and how many it can hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spared: ListSet<CombatantId>,
    pub room: Option<u32>,
}

impl Zone {
    pub fn follows_caster(&self) -> bool {
        self.action.follows_caster()
    }

    pub fn acts_on(&self, trigger: ZoneMoment) -> bool {
        self.action.lasting.as_ref().is_some_and(|lasting| lasting.on.contains(&trigger))
    }

    /// Whether it would touch this creature at all.
    pub fn affects(&self, combatant: &Combatant) -> bool {
        let chosen = self.action.area.as_ref().is_some_and(|area| area.chosen);
        let wanted = self.action.would_choose(self.side, combatant);
        let is_source =
            self.follows_caster() && self.caster == Some(combatant.id) && !self.action.tagged(Tag::IncludesCaster);
        !combatant.is_dead() && !is_source && (!chosen || wanted)
    }
}

impl Fight {
    /// A hidden caster's area would give them away if it follows them, or covers nobody in sight. One under the fog is
    /// unknown.
    pub fn shows_zone(&self, zone: &Zone, viewer: Viewer) -> bool {
        let is_felt = || zone.inside.iter().filter_map(|id| self.find(*id)).any(|c| viewer.sees_combatant(c));
        let source = zone
            .caster
            .filter(|_| zone.follows_caster() || zone.placement.is_none() && !is_felt())
            .and_then(|id| self.find(id));
        let mut origins = zone.placement.iter().flat_map(|placement| placement.origins(None));
        source.is_none_or(|caster| viewer.sees_combatant(caster)) && origins.all(|it| self.shows_point(it, viewer))
    }

    /// Those caught, with everyone in their groups.
    pub fn with_mates(&self, caught: impl IntoIterator<Item = CombatantId>) -> ListSet<CombatantId> {
        let caught: ListSet<CombatantId> = caught.into_iter().collect();
        let groups: ListSet<_> = caught.iter().filter_map(|id| self.find(*id)?.group).collect();
        let mates = self.all().filter(|c| c.group.is_some_and(|label| groups.contains(&label))).map(|c| c.id);
        mates.chain(caught).collect()
    }

    /// The lasting areas that someone is in, and could leave behind.
    pub fn areas_round(&self, id: CombatantId) -> impl Iterator<Item = &Zone> {
        let goes_along = move |zone: &Zone| zone.follows_caster() && zone.caster == Some(id);
        self.scene.zones.iter().filter(move |zone| zone.inside.contains(&id) && !goes_along(zone))
    }

    /// Who is in a lasting area once `movers` have changed groups.
    pub fn inside_after(&self, zone: &Zone, movers: &[CombatantId]) -> ListSet<CombatantId> {
        let source = zone.caster.filter(|_| zone.follows_caster());
        if source.is_some_and(|caster| movers.contains(&caster)) {
            return self.with_mates(source);
        }
        // The area stays where it is: a mover is still in it only if all of their new group moved together.
        let stays = |id: &CombatantId| {
            let together = |c: &Combatant| c.group.is_some() && self.mates(c).all(|mate| movers.contains(&mate.id));
            !movers.contains(id) || source.is_none() && self.find(*id).is_some_and(together)
        };
        let mut inside: ListSet<CombatantId> = zone.inside.iter().copied().filter(stays).collect();
        if source.is_some() {
            return self.with_mates(inside.into_iter().chain(source));
        }
        // Whoever was spared stays spared, and a newcomer is caught only while the count has room.
        let room = zone.room.map_or(usize::MAX, |room| room as usize);
        let taken = inside.iter().filter(|id| self.find(**id).is_some_and(|c| !c.is_dead())).count();
        let newcomers =
            self.with_mates(inside.clone()).into_iter().filter(|id| !inside.contains(id) && !zone.spared.contains(id));
        let newcomers: Vec<CombatantId> = newcomers.filter(|id| movers.contains(id) || zone.room.is_none()).gather();
        inside.extend(newcomers.into_iter().take(room.saturating_sub(taken)));
        inside
    }
}
