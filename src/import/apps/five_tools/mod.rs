//! 5etools' homebrew format.

mod copy;
mod tags;

pub use copy::Originals;
use serde_json::Value;
use tags::{entries, untagged};

use super::{Json, Outline};
use crate::{
    engine::Game,
    import::{
        Intake,
        abilities::{ABILITIES, short_name},
        clipped,
        draft::{Draft, Field},
        prose::Section,
    },
    lists::Lean,
    model::{Guard, Size},
};

const LISTS: [(&str, Section); 6] = [
    ("trait", Section::Trait),
    ("action", Section::Action),
    ("bonus", Section::Bonus),
    ("reaction", Section::Reaction),
    ("legendary", Section::Legendary),
    ("mythic", Section::Other),
];

pub fn wrote(record: &Value) -> bool {
    let has_numbers =
        record["hp"].is_object() && record["ac"].is_array() || record["size"].is_array() && !record["dex"].is_null();
    record["name"].is_string() && (has_numbers || record["_copy"].is_object())
}

pub fn report_other_lists(file: &Outline, intake: &mut Intake) {
    let has_items = |text: &str| text.strip_prefix('[').is_some_and(|items| items.trim_start() != "]");
    let lists = file.fields.iter().filter(|(_, text)| has_items(text));
    for (name, _) in lists.filter(|(name, _)| !matches!(name.as_str(), "monster" | "monsterFluff")).take(20) {
        intake.problem(format!("The “{}” list", clipped(name, 30)), "Only monsters are read from 5etools.");
    }
}

pub fn read(monster: &Value, game: &dyn Game) -> Draft {
    let mut draft = Draft::monster(monster.text("name"), game);
    copy::start_from_the_srd(monster, &mut draft);
    draft.sheet.size = size(monster.words("size").last().unwrap_or(monster.text("size"))).or(draft.sheet.size);
    for (field, paths) in [
        (Field::SizeAndKind, &["type.type.choose.0", "type.type", "type"][..]),
        (Field::Hp, &["hp.average", "hp.special"]),
        (Field::HitDice, &["hp.formula"]),
        (Field::Ac, &["ac.0.ac", "ac.0.special", "ac.0"]),
        (Field::Saves, &["save"]),
        (Field::Senses, &["senses"]),
        (Field::Challenge, &["cr.cr", "cr"]),
    ] {
        draft.field(field, &untagged(&monster.first(paths).listed("")));
    }
    draft.sheet.shield |= monster.listed("ac.0.from").contains("shield");
    if !monster.at("type.swarmSize").is_null() {
        draft.feature("swarm");
    }
    let speed = |way| monster["speed"][way].first(&["number", ""]).int("");
    draft.speeds(["walk", "burrow", "climb", "fly", "swim"].map(|way| (way, speed(way))));
    for (skill, bonus) in monster["skill"].as_object().into_iter().flatten().filter(|(_, bonus)| !bonus.is_array()) {
        draft.field(Field::Skills, &format!("{skill} {}", bonus.written("")));
    }
    ABILITIES.into_iter().for_each(|ability| draft.score(ability, &monster.written(short_name(ability))));
    if let Some(times) = monster.small("initiative.proficiency") {
        let init = draft.proficiency().map(|proficiency| draft.sheet.modifier(ABILITIES[1]) + times * proficiency);
        draft.sheet.init = draft.worked_out("initiative", init);
    }
    draft.sheet.init = monster.int("initiative").or(monster.int("initiative.initiative")).or(draft.sheet.init);
    for (guard, list) in [
        (Guard::Resist, "resist"),
        (Guard::Immune, "immune"),
        (Guard::Vulnerable, "vulnerable"),
        (Guard::Immune, "conditionImmune"),
    ] {
        monster.list(list).iter().for_each(|item| draft.field(Field::Defence(guard), &untagged(&defence(item, list))));
    }
    monster.list("spellcasting").iter().for_each(|casting| spellcasting(casting, &mut draft));
    let uses = monster.small("legendaryActions").map(|uses| format!("Uses: {uses}."));
    draft.passage_of_text(Section::Legendary, &uses.unwrap_or_else(|| untagged(&entries(&monster["legendaryHeader"]))));
    for (list, section) in LISTS {
        for power in monster.list(list) {
            draft.passage(section, &untagged(power.text("name")), &untagged(&entries(&power["entries"])));
        }
    }
    for variant in monster.list("variant") {
        draft.passage(
            Section::Other,
            &format!("Variant: {}", variant.text("name")),
            &untagged(&entries(&variant["entries"])),
        );
    }
    if monster["legendaryGroup"].is_object() {
        draft.unread("any lair actions");
    }
    let read =
        [&LISTS.map(|(list, _)| list)[..], &["hp", "spellcasting", "variant", "legendaryHeader", "_copy", "fluff"]];
    monster.report_all_but(&read.concat(), &mut draft);
    draft
}

pub fn size(letter: &str) -> Option<Size> {
    use Size::*;
    let sizes = [("T", Tiny), ("S", Small), ("M", Medium), ("L", Large), ("H", Huge), ("G", Gargantuan)];
    sizes.into_iter().find(|(own, _)| *own == letter).map(|(_, size)| size)
}

/// A defence as a stat block would print it.
fn defence(item: &Value, list: &str) -> String {
    let Value::Object(_) = item else { return item.written("") };
    let kinds = item.list(list).iter().map(|inner| defence(inner, list)).joined(", ");
    match (item.text("special"), format!("{} {}", item.text("preNote"), item.text("note")).trim()) {
        ("", "") => kinds,
        ("", note) if note.starts_with("from") => format!("{kinds} {note}"),
        ("", note) => format!("{kinds} ({note})"),
        (special, _) => special.to_owned(),
    }
}

fn spellcasting(casting: &Value, draft: &mut Draft) {
    let names = |list: &Value| list.list("").iter().map(|spell| spell.first(&["entry", ""]).text("")).joined(", ");
    let is_shown = |list: &&str| !casting.words("hidden").any(|hidden| hidden == *list);
    let mut lines = vec![entries(&casting["headerEntries"])];
    lines.extend(
        (is_shown(&"will") && casting["will"].is_array()).then(|| format!("At will: {}", names(&casting["will"]))),
    );
    let periods = [("daily", "day"), ("restLong", "day"), ("weekly", "day"), ("rest", "short rest")];
    for (list, period) in periods.into_iter().filter(|(list, _)| is_shown(list)) {
        let counts = casting[list].as_object().into_iter().flatten();
        lines.extend(counts.map(|(count, spells)| format!("{count}/{period}: {}", names(spells))));
    }
    for (level, tier) in casting["spells"].as_object().into_iter().flatten() {
        let heading = tier.int("slots").map_or("Cantrips".into(), |slots| format!("{level}th level ({slots} slots)"));
        lines.push(format!("{heading}: {}", names(&tier["spells"])));
    }
    let others =
        ["recharge", "legendary", "charges", "monthly", "yearly"].into_iter().flat_map(|it| casting.members(it));
    for spell in others.chain([&casting["ritual"]]).flat_map(|list| list.words("")) {
        draft.knows_spell(&untagged(spell));
    }
    let section = LISTS.iter().find(|(list, _)| *list == casting.text("displayAs")).map_or(Section::Trait, |it| it.1);
    let name = Some(untagged(casting.text("name"))).filter(|name| !name.is_empty()).unwrap_or("Spellcasting".into());
    draft.passage(section, &name, &untagged(&lines.join("\n")));
    draft.passage_of_text(Section::Trait, &untagged(&entries(&casting["footerEntries"])));
}
