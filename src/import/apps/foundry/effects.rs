//! The active effects that change an actor's stored values.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashSet},
};

use serde_json::Value;

use super::{Json, data, moved::current};
use crate::{
    import::draft::Draft,
    lists::{Lean, Sorting},
};

/// Each number looks through these, so they are bounded.
const MAX_CHANGES: usize = 300;

/// The changes of every effect that is in force and lasts.
pub struct Changes<'a> {
    /// By the path that each changes, and with the name of its effect.
    by_path: BTreeMap<String, Vec<(&'a str, &'a Value)>>,
    /// The paths that some number was worked out from, so that the rest can be reported.
    asked: RefCell<HashSet<String>>,
}

impl<'a> Changes<'a> {
    pub fn of(record: &'a Value, items: &'a [Value], draft: &mut Draft) -> Self {
        let mut changes = Vec::new();
        for (source, effect) in in_force(record, items) {
            let is_timed = ["value", "rounds", "seconds", "turns"].iter().any(|time| effect["duration"].is(time));
            let is_filtered = |it: &Value| it.is_object() && it.members("").count() > 0 || it.text("").len() > 2;
            let is_the_games = draft.knows(source).is_some();
            for change in effect.list("changes").iter().chain(effect.list("system.changes")) {
                let key = change.text("key");
                let path = current(key.trim_start_matches("system.").trim_start_matches("data."));
                let is_on_rolls = path.starts_with("rolls.") || path.contains(".roll.") || path.starts_with("flags.");
                if is_timed || is_filtered(&change["conditions"]) || is_filtered(effect.at("system.conditions")) {
                    draft.unread(&format!("the effect {}", title(effect)));
                } else if !(is_on_rolls && draft.adds_by_itself(source)) {
                    changes.push((path, (if is_the_games { "" } else { title(effect) }, change)));
                }
            }
        }
        if changes.len() > MAX_CHANGES {
            draft.fault("effects", "There are too many to read them all, so check the numbers.");
        }
        let order = |change: &Value| change.int("priority").or(change.int("mode").map(|mode| mode * 10));
        let mut by_path = BTreeMap::<_, Vec<_>>::new();
        for (path, change) in changes.into_iter().take(MAX_CHANGES).in_order_of(|(_, (_, change))| order(change)) {
            by_path.entry(path).or_default().push(change);
        }
        Changes { by_path, asked: RefCell::default() }
    }

    /// `path` is as version 6 has it.
    pub fn to(&self, path: &str) -> impl Iterator<Item = &'a Value> + use<'a, '_> {
        let changes = self.by_path.get(path);
        self.asked.borrow_mut().extend(changes.map(|_| path.to_owned()));
        changes.into_iter().flatten().map(|(_, change)| *change).stepwise()
    }

    /// Lists the effects that change something in a fight which no number was worked out from.
    pub fn report_unasked(&self, draft: &mut Draft) {
        let idle = pattern!(
            r"^(?:ATL|token|macro|tools|currency|details)|senses|languages|encumbrance|movement|armorProf|attunement"
        );
        let unasked =
            self.by_path.iter().filter(|(path, _)| !self.asked.borrow().contains(*path) && !idle.is_match(path));
        for (effect, _) in unasked.flat_map(|(_, changes)| changes).filter(|(effect, _)| !effect.is_empty()) {
            draft.unread(&format!("the effect {effect}"));
        }
    }
}

fn title(effect: &Value) -> &str {
    effect.first(&["name", "label"]).text("")
}

/// Each effect that is switched on, with the name of the item that it comes from or else its own.
fn in_force<'a>(record: &'a Value, items: &'a [Value]) -> impl Iterator<Item = (&'a str, &'a Value)> {
    let own = record.list("effects").iter().take(MAX_CHANGES).filter_map(|effect| {
        let origin = effect.text("origin").rsplit('.').next().filter(|id| !id.is_empty());
        let item = items.iter().find(|item| Some(item.text("_id")) == origin);
        item.is_none_or(is_in_use).then(|| (item.map_or(title(effect), |item| item.text("name")), effect))
    });
    // Old versions keep a copy of each item's effect on the actor.
    let copied: HashSet<_> = record.list("effects").iter().map(title).collect();
    let carried = items.iter().filter(|item| is_in_use(item));
    let carried = carried.flat_map(|item| item.list("effects").iter().map(|effect| (item.text("name"), effect)));
    let carried = carried.filter(move |(_, effect)| effect.is("transfer") && !copied.contains(title(effect)));
    own.chain(carried).filter(|(_, effect)| !effect.is("disabled") && effect.text("type") != "enchantment")
}

fn is_in_use(item: &Value) -> bool {
    data(item)["equipped"] != false && !lacks_attunement(data(item))
}

pub fn lacks_attunement(item: &Value) -> bool {
    item.int("attunement") == Some(1) || item.text("attunement") == "required" && !item.is("attuned")
}
