//! What follows from an action's name, read once, since a roll may ask about it.

use std::sync::OnceLock;

use crate::{
    games::{NameKeywords, Tag},
    model::{Action, Condition, FeatureId, WeaponProperty, key},
};

/// A copy starts empty, since it is made in order to be changed.
#[derive(Debug, Default)]
pub struct FromName(OnceLock<Box<NameFacts>>);

#[derive(Debug)]
pub struct NameFacts {
    pub key: String,
    /// Of the whole name, and of its first words.
    pub ids: [FeatureId; 2],
    pub properties: Vec<WeaponProperty>,
    /// The label of someone who is proof against it.
    pub immunity: Option<Condition>,
    pub keywords: NameKeywords,
}

impl Action {
    pub(crate) fn name_facts(&self) -> &NameFacts {
        let facts = self.from_name.0.get_or_init(|| Box::new(NameFacts::of(self)));
        debug_assert_eq!(facts.key, key(&self.name), "{} was changed after its name was read", self.name);
        facts
    }

    /// The label of someone who has passed its save, and is proof against it from that source.
    pub fn immunity(&self) -> Option<&Condition> {
        self.tagged(Tag::ImmuneAfterPass).then(|| self.name_facts().immunity.as_ref())?
    }
}

impl NameFacts {
    fn of(action: &Action) -> NameFacts {
        let label = action.tagged(Tag::ImmuneAfterPass).then(|| format!("immune to {:.50}", action.name));
        let first_words = [" (", " +"].iter().filter_map(|end| action.name.find(end)).min();
        NameFacts {
            key: key(&action.name),
            ids: [&action.name, &action.name[..first_words.unwrap_or(action.name.len())]].map(FeatureId::of),
            keywords: NameKeywords::default(),
            properties: WeaponProperty::of(&action.name),
            immunity: label.and_then(|it| it.parse().ok()),
        }
    }
}

impl Clone for FromName {
    fn clone(&self) -> FromName {
        FromName::default()
    }
}

impl PartialEq for FromName {
    fn eq(&self, _: &FromName) -> bool {
        true
    }
}
