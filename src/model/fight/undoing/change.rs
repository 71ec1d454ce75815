//! The difference between two states of a fight: what the store writes, and what undo keeps.

use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::model::{
    Combatant, CombatantId, Sheet,
    fight::{Fight, Scene},
};

/// The parts of a fight to overwrite.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Change {
    pub scene: Option<Scene>,
    pub combatants: Vec<Combatant>,
    /// Only those that differ.
    pub sheets: Vec<(CombatantId, Arc<Sheet>)>,
    pub removed: Vec<CombatantId>,
}

impl Change {
    /// What turns `from` into `to`.
    pub fn between(from: &Fight, to: &Fight) -> Change {
        let mut change = Change { scene: (from.scene != to.scene).then(|| to.scene.clone()), ..Change::default() };
        for (old, new) in from.differences(to) {
            if let Some(new) = new {
                if old.is_none_or(|old| !Arc::ptr_eq(&old.sheet, &new.sheet) && old.sheet != new.sheet) {
                    change.sheets.push((new.id, new.sheet.clone()));
                }
                change.combatants.push(new.clone());
            } else {
                change.removed.extend(old.map(|old| old.id));
            }
        }
        change
    }

    pub fn is_empty(&self) -> bool {
        self.scene.is_none() && self.combatants.is_empty() && self.removed.is_empty()
    }

    /// Whether the order of two changes to a fight matters: both overwrite the same part, or both change its groups.
    pub fn overlaps(&self, other: &Change, fight: &Fight) -> bool {
        let regroups = |change: &Change| {
            change.combatants.iter().any(|it| fight.find(it.id).is_some_and(|now| now.group != it.group))
        };
        self.scene.is_some() && other.scene.is_some()
            || self.touched().any(|id| other.touched().contains(&id))
            || regroups(self) && regroups(other)
    }

    fn touched(&self) -> impl Iterator<Item = CombatantId> {
        self.combatants.iter().map(|combatant| combatant.id).chain(self.removed.iter().copied())
    }

    pub fn apply(self, fight: &mut Fight) {
        if let Some(scene) = self.scene {
            fight.scene = scene;
        }
        for mut combatant in self.combatants {
            let changed = self.sheets.iter().find(|(id, _)| *id == combatant.id).map(|(_, sheet)| sheet);
            combatant.sheet = changed.or(fight.find(combatant.id).map(|old| &old.sheet)).cloned().unwrap_or_default();
            fight.put(combatant.id, Some(Arc::new(combatant)));
        }
        for id in self.removed {
            fight.put(id, None);
        }
    }
}

impl Fight {
    /// Each combatant that differs, as it is here and in `other`.
    pub(crate) fn differences<'a>(
        &'a self,
        other: &'a Fight,
    ) -> impl Iterator<Item = (Option<&'a Combatant>, Option<&'a Combatant>)> {
        let pairs = self.all().merge_join_by(other.all(), |a, b| a.id.cmp(&b.id));
        let differs =
            |pair: &EitherOrBoth<&Combatant>| pair.as_ref().both().is_none_or(|(a, b)| !std::ptr::eq(*a, *b) && a != b);
        pairs.filter(differs).map(EitherOrBoth::left_and_right)
    }
}
