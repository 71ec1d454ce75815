//! One game's conditions and features, found by number.

use std::sync::OnceLock;

use serde::{Deserialize, de::IgnoredAny};

use super::{Condition, Effect, Feature, FeatureId, names::ConditionId};
use crate::{
    data::{DataFile, GameId},
    lists::{Lean, ListMap},
    model::{CreatureType, effect::Topics},
};

#[derive(Debug, Default)]
pub struct EffectTable {
    conditions: Vec<Option<Effect>>,
    /// What each of those is about, side by side, since every roll asks.
    condition_topics: Vec<Topics>,
    features: Vec<Option<Effect>>,
    /// The features that a combatant can have without their being on its sheet.
    unlisted: Vec<FeatureId>,
    /// The features that come with being a creature of some type.
    pub types: Vec<(CreatureType, FeatureId)>,
    /// The condition that lasts while a combatant is down but not dead.
    pub while_down: Option<Condition>,
    /// The condition that it gains as it goes down.
    pub on_falling: Option<Condition>,
    /// The condition that ties a creature to the spell that brought it.
    pub while_summoned: Option<Condition>,
    /// Leaving a mêlée provokes nothing in this game.
    pub no_opportunity_attacks: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct EffectFile {
    class: Option<ClassHeading>,
    // The hero tables read these.
    #[serde(rename = "species")]
    _species: IgnoredAny,
    #[serde(rename = "weapons")]
    _weapons: IgnoredAny,
    #[serde(rename = "armor")]
    _armor: IgnoredAny,
    while_down: Option<Condition>,
    on_falling: Option<Condition>,
    while_summoned: Option<Condition>,
    no_opportunity_attacks: bool,
    types: ListMap<String, FeatureId>,
    conditions: ListMap<String, Effect>,
    features: ListMap<String, Effect>,
}

#[derive(Deserialize)]
struct ClassHeading {
    name: String,
}

static TABLES: [OnceLock<EffectTable>; 6] = [const { OnceLock::new() }; 6];

impl EffectTable {
    #[inline]
    pub fn of(game: GameId) -> &'static EffectTable {
        TABLES[game as usize].get_or_init(|| EffectTable::read(game))
    }

    /// None for a label, and for a condition of another game.
    #[inline]
    pub fn condition(&self, condition: &Condition) -> Option<&Effect> {
        let Condition::Known(id) = condition else { return None };
        self.conditions.get(usize::from(id.0))?.as_ref()
    }

    #[inline]
    pub fn topics_of(&self, condition: &Condition) -> Topics {
        let Condition::Known(id) = condition else { return Topics::default() };
        self.condition_topics.get(usize::from(id.0)).copied().unwrap_or_default()
    }

    pub fn feature(&self, id: FeatureId) -> Option<&Effect> {
        let FeatureId::Known(id) = id else { return None };
        self.features.get(usize::from(id))?.as_ref()
    }

    /// The spell of this name, if it is cast in answer to a roll.
    pub fn answering_spell(&self, name: &str) -> Option<&Effect> {
        self.feature(FeatureId::of(name)).filter(|it| it.spell && it.offered)
    }

    /// The features that come with a spell, or that everyone has.
    pub fn unlisted(&self) -> impl Iterator<Item = &Effect> {
        self.unlisted.iter().filter_map(|id| self.feature(*id))
    }

    pub fn conditions(&self) -> impl Iterator<Item = (Condition, &Effect)> {
        (0..)
            .zip(&self.conditions)
            .filter_map(|(id, effect)| Some((Condition::Known(ConditionId(id)), effect.as_ref()?)))
            .stepwise()
    }

    /// Each with a typical number, if it takes one.
    pub fn features(&self) -> impl Iterator<Item = (Feature, &Effect)> {
        let listed =
            (0..).zip(&self.features).filter_map(|(id, effect)| Some((FeatureId::Known(id), effect.as_ref()?)));
        listed.map(|(id, effect)| (Feature { id, number: effect.example }, effect)).stepwise()
    }

    /// The features that can be put on a sheet.
    pub fn traits(&self) -> impl Iterator<Item = Feature> {
        self.features().filter(|(_, effect)| !effect.everyone).map(|(feature, _)| feature)
    }

    /// An entry in a later file replaces the one of the same name in an earlier file.
    fn read(game: GameId) -> EffectTable {
        let mut table = EffectTable::default();
        for file in game.effect_files().map(DataFile::parse::<EffectFile>) {
            let class = file.class.map(|class| class.name);
            let named = |name: &str, effect| Effect {
                name: name.parse().expect("a test reads every effects file"),
                class: class.clone(),
                ..effect
            };
            table.types.extend(
                file.types.iter().map(|(kind, id)| (kind.parse().expect("a test reads every effects file"), *id)),
            );
            table.while_down = file.while_down.or(table.while_down);
            table.while_summoned = file.while_summoned.or(table.while_summoned);
            table.on_falling = file.on_falling.or(table.on_falling);
            table.no_opportunity_attacks |= file.no_opportunity_attacks;
            for (name, effect) in file.conditions {
                if let Some(Condition::Known(id)) = Condition::known(&name) {
                    put(&mut table.conditions, id.0, named(&name, effect));
                }
            }
            for (name, effect) in file.features {
                if let Ok(FeatureId::Known(id)) = name.parse() {
                    put(&mut table.features, id, named(&name, effect));
                }
            }
        }
        let topics = |effect: &Option<Effect>| effect.as_ref().map(|it| it.rules.topics()).unwrap_or_default();
        table.condition_topics = table.conditions.iter().map(topics).gather();
        table.unlisted = table.features().filter(|(_, it)| it.everyone || it.spell).map(|(it, _)| it.id).gather();
        table
    }
}

fn put(entries: &mut Vec<Option<Effect>>, id: u16, effect: Effect) {
    entries.resize_with(entries.len().max(usize::from(id) + 1), || None);
    entries[usize::from(id)] = Some(effect);
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;
    use crate::model::effect::{Consequence, Rule};

    #[test]
    fn every_entry_reads_back_as_it_prints() {
        for table in GameId::iter().map(EffectTable::of) {
            for effect in table.conditions().map(|it| it.1).chain(table.features().map(|it| it.1)) {
                let stored = serde_json::to_string(effect).unwrap();
                assert_eq!(serde_json::from_str::<Effect>(&stored).unwrap(), Effect { class: None, ..effect.clone() });
            }
        }
    }

    #[test]
    fn every_condition_that_an_entry_gives_has_an_entry_in_its_game() {
        for game in GameId::iter() {
            let table = EffectTable::of(game);
            let effects = || table.conditions().map(|it| it.1).chain(table.features().map(|it| it.1));
            let of_triggers = effects().flat_map(|effect| effect.rules.iter()).flat_map(Rule::trigger_effects);
            let triggered = of_triggers
                .filter_map(|effect| if let Consequence::Become(it, _) = &effect.what { Some(it) } else { None });
            let given = effects().flat_map(|effect| &effect.gives).chain(&table.while_down).chain(&table.on_falling);
            for condition in triggered.chain(given) {
                assert!(table.condition(condition).is_some(), "{game}: {condition}");
            }
        }
    }
}
