//! An actor's stored values, with its active effects and formulas worked in.

use std::collections::HashMap;

use itertools::Itertools;
use regex::Captures;
use serde_json::Value;

use super::{Json, data, effects::Changes, moved::current};
use crate::{
    dice::Expr,
    import::{
        abilities::{self, ABILITIES, short_name},
        draft::Draft,
    },
    lists::{Lean, Sorting},
    model::key,
};

/// Each number looks through these lists, so they are bounded.
const MAX_ITEMS: usize = 1_000;
const MAX_WORDS: usize = 300;
const MAX_CLASSES: usize = 20;
const MAX_FORMULA: usize = 200;

pub struct Actor<'a> {
    pub record: &'a Value,
    pub data: &'a Value,
    pub items: &'a [Value],
    /// The class that it began in is first.
    pub classes: Vec<&'a Value>,
    pub level: Option<i32>,
    pub proficiency: Option<i32>,
    pub changes: Changes<'a>,
    /// What each `@name` in a formula stands for.
    names: HashMap<String, String>,
}

/// How formulas name an item, or an entry of its table.
pub fn identifier(stated: &str, name: &str) -> String {
    if stated.is_empty() { key(&format!("{name:.60}")).replace(' ', "-") } else { format!("{stated:.60}") }
}

pub fn identifier_of(item: &Value) -> String {
    identifier(data(item).text("identifier"), item.text("name"))
}

impl<'a> Actor<'a> {
    pub fn new(record: &'a Value, draft: &mut Draft) -> Self {
        let all = record.list("items");
        let items = all.get(..MAX_ITEMS).unwrap_or(all);
        if all.len() > MAX_ITEMS {
            draft.fault("items", "There are too many to read them all, so check the numbers.");
        }
        let classes = items.iter().filter(|item| item.text("type") == "class").take(MAX_CLASSES);
        let classes = classes.in_order_of(|it| it.text("_id") != data(record).text("details.originalClass"));
        let classes = classes.gather();
        let level = classes.iter().map(|it| data(it).small("levels")).sum::<Option<i32>>().filter(|level| *level > 0);
        let challenge = abilities::challenge(&data(record).written("details.cr")).map(|rating| rating as i32);
        let (proficiency, changes) =
            (level.max(challenge).map(abilities::proficiency), Changes::of(record, items, draft));
        let mut actor =
            Actor { record, data: data(record), items, classes, level, proficiency, changes, names: HashMap::new() };
        actor.learn_names();
        actor
    }

    fn learn_names(&mut self) {
        let numbers =
            [("prof", self.proficiency), ("attributes.prof", self.proficiency), ("details.level", self.level)];
        self.names.extend(numbers.into_iter().filter_map(|(name, number)| Some((name.into(), number?.to_string()))));
        for class in &self.classes {
            self.names.insert(format!("classes.{}.levels", identifier_of(class)), data(class).written("levels"));
        }
        for ability in ABILITIES.map(short_name) {
            if let Some((score, modifier)) = self.score(ability).and_then(|it| Some((it, abilities::modifier(it)?))) {
                let dc = self.proficiency.map(|proficiency| ("dc", 8 + modifier + proficiency));
                for (name, number) in [("value", score), ("mod", modifier)].into_iter().chain(dc) {
                    self.names.insert(format!("abilities.{ability}.{name}"), number.to_string());
                }
            }
        }
        let of_class = self.classes.iter().copied().chain(self.subclasses());
        let casting = [self.data.text("attributes.spellcasting")]
            .into_iter()
            .chain(of_class.map(|class| data(class).text("spellcasting.ability")))
            .find_map(|ability| self.modifier(ability));
        for name in ["abilities.spellcasting.mod", "attributes.spell.mod", "attributes.spellmod"] {
            self.names.extend(casting.map(|modifier| (name.into(), modifier.to_string())));
        }
        for item in self.items.iter().filter(|item| data(item).members("advancement").next().is_some()) {
            let (own, of) = (identifier_of(item), data(item).text("classIdentifier"));
            let class = self.classes.iter().find(|class| [&*own, of].contains(&&*identifier_of(class)));
            let level = class.map_or(self.level, |class| data(class).small("levels")).unwrap_or(0);
            for scale in data(item).members("advancement").filter(|step| step.text("type") == "ScaleValue").take(20) {
                let name = identifier(scale.text("configuration.identifier"), scale.first(&["title", "name"]).text(""));
                let values = scale_values(scale, level).into_iter().flatten();
                self.names.extend(values.map(|(part, value)| (format!("scale.{own}.{name}{part}"), value)));
            }
        }
    }

    pub fn score(&self, ability: &str) -> Option<i32> {
        let path = format!("abilities.{ability}.value");
        self.data.int(&path).and(self.number(&path))
    }

    /// Takes `str`, `dex` and so on, or `spellcasting`.
    pub fn modifier(&self, ability: &str) -> Option<i32> {
        self.names.get(&format!("abilities.{ability}.mod"))?.parse().ok()
    }

    /// What the file holds at a path, or where version 6 has moved it.
    pub fn stored(&self, path: &str) -> String {
        Some(self.data.written(&current(path))).filter(|it| !it.is_empty()).unwrap_or_else(|| self.data.written(path))
    }

    /// A stored number or formula after its effects. One that is not there is 0.
    pub fn number(&self, path: &str) -> Option<i32> {
        self.changed_from(self.constant(&self.stored(path), &[])?, path)
    }

    pub fn changed_from(&self, start: i32, path: &str) -> Option<i32> {
        self.changed(path).try_fold(start, |old, change| {
            let new = self.constant(&change.written("value"), &[])?;
            let changed = match (change.int("mode"), change.text("type")) {
                (Some(1), _) | (_, "multiply") => old.checked_mul(new)?,
                (Some(2), _) | (_, "add") => old + new,
                (_, "subtract") => old - new,
                (Some(3), _) | (_, "downgrade") => old.min(new),
                (Some(4), _) | (_, "upgrade") => old.max(new),
                (Some(5), _) | (_, "override") => new,
                _ => return None,
            };
            (changed.abs() < 1_000_000).then_some(changed)
        })
    }

    /// A stored formula with those that effects add to it, for bonuses that may hold dice.
    pub fn terms(&self, path: &str) -> String {
        let terms = [self.stored(path)].into_iter().chain(self.changed(path).map(|change| change.written("value")));
        terms.filter(|term| !term.is_empty()).map(|term| format!("{:.201}", term.trim_start_matches('+'))).joined(" + ")
    }

    pub fn word(&self, path: &str) -> String {
        self.changed(path).last().map_or(self.data.text(path), |change| change.text("value")).to_owned()
    }

    pub fn words(&self, path: &str) -> Vec<String> {
        let mut words = self.data.list(path).iter().take(MAX_WORDS).map(|word| word.written("")).collect_vec();
        for word in self.changed(path).flat_map(|change| change.words("value").chain([change.text("value")])) {
            match word.strip_prefix('-') {
                Some(removed) => words.retain(|word| word != removed),
                None => words.extend((!word.is_empty() && words.len() < MAX_WORDS).then(|| word.to_owned())),
            }
        }
        words
    }

    pub fn flag(&self, name: &str) -> bool {
        let path = format!("flags.dnd5e.{name}");
        self.changed(&path).any(|change| !matches!(&*change.written("value"), "0" | "false")) || self.record.is(&path)
    }

    pub fn is_2024(&self) -> bool {
        self.classes.iter().any(|class| data(class).written("source.rules") == "2024")
    }

    pub fn subclasses(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.items.iter().filter(|item| item.text("type") == "subclass")
    }

    pub fn subclass_of(&self, class: &Value) -> Option<&'a Value> {
        let class = identifier_of(class);
        self.subclasses().find(|subclass| data(subclass).text("classIdentifier") == class)
    }

    /// A formula as dice, unless it uses a name or a function that is not known here.
    pub fn dice(&self, formula: &str, local: &[(&str, i32)]) -> Option<Expr> {
        if formula.len() > MAX_FORMULA {
            return None;
        }
        let value = |found: &Captures| {
            let local = local.iter().find(|(name, _)| *name == &found[2]).map(|(_, number)| number.to_string());
            // `1@die` is a count before a die. Before another count it would make 11d4.
            let fits = |value: &String| found[1].is_empty() || value.starts_with('d');
            let value = local.or(self.names.get(&found[2]).cloned()).filter(fits);
            value.map_or("@".into(), |value| format!("{}{value:.40}", &found[1]))
        };
        let plain = pattern!(r"([0-9]*)@([A-Za-z0-9_]+(?:[.-][A-Za-z_][A-Za-z0-9_]*)*)").replace_all(formula, value);
        let plain = pattern!(r"\+ *-").replace_all(&plain, "-");
        let plain = pattern!(r"- *-").replace_all(&plain, "+");
        // Foundry's `r` rerolls once and its `x` explodes, where ours would reroll again and again and multiply.
        let plain = pattern!(r"(d[0-9]+)r([0-9<>=])").replace_all(&plain, "${1}ro$2");
        let plain = pattern!(r"(d[0-9]+)x([0-9 +-]|$)").replace_all(&plain, "$1!$2");
        let plain = (0..4).fold(plain.into_owned(), |text, _| innermost_worked_out(&text));
        plain.trim_start_matches(['+', ' ']).parse().ok()
    }

    pub fn constant(&self, formula: &str, local: &[(&str, i32)]) -> Option<i32> {
        let number = if formula.is_empty() { 0 } else { self.dice(formula, local)?.constant()? };
        (number.abs() < 1_000_000).then_some(number as i32)
    }

    fn changed(&self, path: &str) -> impl Iterator<Item = &'a Value> + use<'a, '_> {
        self.changes.to(&current(path))
    }
}

/// A formula with each innermost `max(1, 3)`, `ceil(5 / 2)` or `(2 + 1)` replaced by its value.
fn innermost_worked_out(formula: &str) -> String {
    let number = |text: &str| text.parse::<Expr>().ok()?.constant();
    let value = |function: &str, inside: &str| match (function, inside.rsplit_once('/')) {
        ("max" | "min", _) => {
            let numbers = inside.split(',').map(number).collect::<Option<Vec<_>>>()?.into_iter();
            if function == "max" { numbers.max() } else { numbers.min() }
        }
        ("ceil", Some((top, by))) if !top.contains(['+', '-']) => {
            (number(top)? + number(by)? - 1).checked_div(number(by)?)
        }
        ("floor", _) | (_, None) => number(inside),
        _ => None,
    };
    let shown = |found: &Captures| value(&found[1], &found[2]).map_or(found[0].to_owned(), |value| value.to_string());
    pattern!(r"(max|min|floor|ceil|)\(([^()]*)\)").replace_all(formula, shown).into_owned()
}

/// The entry of a class's or a race's table that holds at this level, and the parts of it that a formula may name.
fn scale_values(scale: &Value, level: i32) -> Option<Vec<(&'static str, String)>> {
    let steps = scale.at("configuration.scale").as_object()?.iter();
    let reached =
        steps.filter_map(|(from, step)| Some((from.parse::<i32>().ok().filter(|from| *from <= level)?, step)));
    let reached = reached.in_order_of(|(from, _)| -from).map(|(_, step)| step).collect_vec();
    // A step may give only what changes.
    let latest = |names: &[&str]| reached.iter().map(|step| step.first(names).written("")).find(|it| !it.is_empty());
    let count = latest(&["number", "n"]).unwrap_or_default();
    Some(match latest(&["faces", "die"]) {
        Some(faces) => {
            let die = format!("d{faces}");
            vec![
                ("", format!("{count}{die}")),
                (".die", die.clone()),
                (".denom", die),
                (".faces", faces),
                (".number", count),
            ]
        }
        None => vec![("", latest(&["value"])?), (".value", latest(&["value"])?)],
    })
}
