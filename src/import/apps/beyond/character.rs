//! A character's scores, and the modifiers that are in force.

use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
};

use serde_json::Value;

use super::Json;
use crate::{
    dice::DamageType,
    import::{
        abilities::{self, ABILITIES, full_name},
        clipped,
        draft::Draft,
    },
    lists::Lean,
    model::Save,
};

/// Each number looks through these lists, so they are bounded.
const MAX_MODIFIERS: usize = 1_000;
const MAX_CLASSES: usize = 20;
const MAX_FEATURES: usize = 500;

pub struct Character<'a> {
    pub record: &'a Value,
    pub level: Option<i32>,
    modifiers: Vec<BeyondModifier<'a>>,
    abilities: [Option<i32>; 6],
}

pub struct BeyondModifier<'a> {
    pub entry: &'a Value,
    /// The level in the class that grants it, if a class does.
    pub class_level: Option<i32>,
    sort: &'a str,
    subject: &'a str,
    /// It holds only in some circumstance.
    restricted: bool,
    is_an_items: bool,
    /// Some number was worked out from it, so it needs no report.
    is_read: Cell<bool>,
}

impl<'a> Character<'a> {
    pub fn new(record: &'a Value, draft: &mut Draft) -> Self {
        let mut hero = Character { record, level: None, modifiers: Vec::new(), abilities: [None; 6] };
        let level: Option<i32> = hero.classes().map(|class| class.small("level")).sum();
        hero.level = level.filter(|level| (1..100).contains(level));
        hero.modifiers = hero.in_force(draft);
        if hero.modifiers.len() > MAX_MODIFIERS {
            hero.modifiers.truncate(MAX_MODIFIERS);
            draft.fault("modifiers", "There are too many to read them all, so check the numbers.");
        }
        hero.abilities = ABILITIES.map(|ability| abilities::modifier(hero.score(ability)?));
        hero
    }

    pub fn classes(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.record.list("classes").iter().take(MAX_CLASSES)
    }

    /// The definitions of the features, traits, feats and options that it has by now.
    pub fn features(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        let (record, level) = (self.record, self.level);
        let reached = |list: &'a [Value], level: Option<i32>| {
            list.iter().map(|it| &it["definition"]).filter(move |it| it.int("requiredLevel") <= level.max(Some(1)))
        };
        let of_classes = self.classes().flat_map(move |class| reached(class.list("classFeatures"), class.int("level")));
        let options = record.members("options").map(|list| list.list(""));
        let others = [record.list("race.racialTraits"), record.list("feats")].into_iter().chain(options);
        of_classes.chain(others.flat_map(move |list| reached(list, level))).take(MAX_FEATURES).stepwise()
    }

    /// Whether this is the id of a class feature of a later level.
    pub fn is_yet_to_come(&self, id: &Value) -> bool {
        self.classes().any(|class| {
            let mut features = class.list("classFeatures").iter().take(MAX_FEATURES).map(|it| &it["definition"]);
            features.any(|it| !id.is_null() && it["id"] == *id && it.int("requiredLevel") > class.int("level"))
        })
    }

    /// The file also lists those of stowed items, of levels yet to come, and of a second class's saves.
    fn in_force(&self, draft: &Draft) -> Vec<BeyondModifier<'a>> {
        let by_the_game = self.features().filter(|feature| draft.adds_by_itself(feature.text("name")));
        let by_the_game: HashSet<_> = by_the_game.filter_map(|feature| feature["id"].as_i64()).collect();
        let id = |value: &Value| value.as_i64();
        let used = self.record.list("inventory").iter().filter(|item| is_in_use(item));
        let used: HashSet<_> = used.map(|item| id(item.at("definition.id"))).collect();
        let features = self.classes().flat_map(|class| {
            class
                .list("classFeatures")
                .iter()
                .map(move |feature| (id(feature.at("definition.id")), (class, &feature["definition"])))
        });
        let features: HashMap<_, _> = features.collect();
        let mut modifiers = Vec::new();
        for source in ["race", "class", "background", "item", "feat"] {
            for entry in self.record["modifiers"].list(source) {
                let (sort, subject, from) = (entry.text("type"), entry.text("subType"), id(&entry["componentId"]));
                let granted = features.get(&from).filter(|_| source == "class");
                let withheld = granted.is_some_and(|(class, feature)| {
                    let first_class_only = sort == "proficiency"
                        && subject.ends_with("-saving-throws")
                        && feature.int("requiredLevel") <= Some(1);
                    feature.int("requiredLevel") > class.int("level")
                        || first_class_only && class["isStartingClass"] == false
                });
                let is_added = source != "item"
                    && (sort == "bonus" && !subject.ends_with("-score")
                        || sort.starts_with("half-")
                        || subject == "initiative")
                    && from.is_some_and(|id| by_the_game.contains(&id));
                if !withheld && !is_added && (source != "item" || used.contains(&from)) {
                    let class_level =
                        granted.and_then(|(class, _)| class.small("level")).filter(|level| (0..100).contains(level));
                    let restricted = !entry.text("restriction").is_empty();
                    let (is_an_items, is_read) = (source == "item", Cell::new(false));
                    modifiers.push(BeyondModifier {
                        entry,
                        class_level,
                        sort,
                        subject,
                        restricted,
                        is_an_items,
                        is_read,
                    });
                }
            }
        }
        modifiers
    }

    pub fn score(&self, ability: Save) -> Option<i32> {
        let listed = |list| {
            self.record.list(list).iter().find(|stat| stat.int("id") == Some(ability as i32 + 1))?.small("value")
        };
        if let Some(score @ 1..) = listed("overrideStats") {
            return Some(score);
        }
        let subject = format!("{}-score", full_name(ability));
        let (base, raised) = (listed("stats")?, self.bonus(&subject));
        let higher = self
            .modifiers("bonus", "ability-score-maximum")
            .filter(|more| more.entry.int("statId") == Some(ability as i32 + 1));
        let most = 20 + higher.filter_map(|more| more.entry.small("value")).sum::<i32>();
        let score = (base + raised).min(most.max(base)) + listed("bonusStats").unwrap_or(0);
        Some(self.modifiers("set", &subject).filter_map(|set| set.entry.small("value")).fold(score, i32::max))
    }

    pub fn modifier(&self, ability: Save) -> Option<i32> {
        self.abilities.get(ability as usize).copied().flatten()
    }

    pub fn proficiency(&self) -> Option<i32> {
        self.level.map(abilities::proficiency)
    }

    /// Those that always hold.
    pub fn modifiers(&self, sort: &str, subject: &str) -> impl Iterator<Item = &BeyondModifier<'a>> {
        let found =
            self.modifiers.iter().filter(move |own| own.sort == sort && own.subject == subject && !own.restricted);
        found.inspect(|own| own.is_read.set(true))
    }

    /// Reports the bonuses that hold only sometimes, and whatever items give that no number was worked out from.
    pub fn report_unread(&self, draft: &mut Draft) {
        let idle = ["language", "proficiency", "resistance", "immunity", "vulnerability", "set-base", "sense"];
        for own in self.modifiers.iter().filter(|own| !own.is_read.get() && !idle.contains(&own.sort)) {
            let subject = own.subject.replace('-', " ");
            if own.restricted && own.sort == "bonus" {
                let (worth, when) = (self.worth(own), clipped(own.entry.text("restriction"), 100));
                draft.fault(&subject, format!("{worth:+} was not added, since it has the note “{when}”."));
            } else if own.is_an_items
                && own.subject != "magic"
                && DamageType::named(own.subject).is_none_or(|_| own.sort != "damage")
            {
                draft.unread(&format!("an item's {} ({subject})", own.sort.replace('-', " ")));
            }
        }
    }

    pub fn better_of_str_and_dex(&self) -> Save {
        if self.modifier(Save::Dex) > self.modifier(Save::Str) { Save::Dex } else { Save::Str }
    }

    pub fn of_sort(&self, sort: &str) -> impl Iterator<Item = &'a Value> {
        self.modifiers.iter().filter(move |own| own.sort == sort).map(|own| own.entry)
    }

    pub fn has(&self, sort: &str, subject: &str) -> bool {
        self.modifiers(sort, subject).next().is_some()
    }

    pub fn bonus(&self, subject: &str) -> i32 {
        self.modifiers("bonus", subject).map(|modifier| self.worth(modifier)).sum()
    }

    /// A modifier may add a number, an ability's modifier, the proficiency bonus, or several.
    pub fn worth(&self, modifier: &BeyondModifier) -> i32 {
        let entry = modifier.entry;
        let of_ability = entry.int("statId").and_then(|id| self.modifier(ability(id)?));
        let trained = self.proficiency().filter(|_| entry.list("bonusTypes").iter().any(|sort| *sort == 1));
        [entry.small("value"), of_ability, trained].into_iter().flatten().sum()
    }

    /// A number typed into the site's Customize panel, by the site's code for it.
    pub fn custom(&self, code: i32, of: Option<i32>) -> Option<i32> {
        self.customised(code, of.map(|id| id.to_string()).as_deref()).small("")
    }

    /// Any value from that panel. `of` is the id of what it is about.
    pub fn customised(&self, code: i32, of: Option<&str>) -> &'a Value {
        let fits = |it: &&Value| it.int("typeId") == Some(code) && of.is_none_or(|of| it.written("valueId") == of);
        self.record
            .list("characterValues")
            .iter()
            .take(MAX_MODIFIERS)
            .find(fits)
            .map_or(&Value::Null, |it| &it["value"])
    }
}

pub fn is_in_use(item: &Value) -> bool {
    item.is("equipped") && (item.is("isAttuned") || !item.is("definition.canAttune"))
}

pub fn ability(id: i32) -> Option<Save> {
    ABILITIES.get(usize::try_from(id - 1).ok()?).copied()
}
