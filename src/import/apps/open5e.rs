//! Open5e's monsters, in versions 1 and 2 of its API, and the 5e SRD API's, which are much like the first.

use serde_json::Value;

use super::Json;
use crate::{
    engine::Game,
    import::{
        abilities::{ABILITIES, full_name},
        draft::{Draft, Field},
        prose::Section,
    },
    lists::{Lean, Sorting},
    model::{Guard, Skill},
};

const LISTS: [(&str, Section); 8] = [
    ("special_abilities", Section::Trait),
    ("traits", Section::Trait),
    ("actions", Section::Action),
    ("bonus_actions", Section::Bonus),
    ("reactions", Section::Reaction),
    ("legendary_desc", Section::Legendary),
    ("legendary_actions", Section::Legendary),
    ("lair_actions", Section::Lair),
];

pub const DEFENCES: [(Guard, &str); 4] = [
    (Guard::Resist, "damage_resistances"),
    (Guard::Immune, "damage_immunities"),
    (Guard::Vulnerable, "damage_vulnerabilities"),
    (Guard::Immune, "condition_immunities"),
];

pub fn wrote(record: &Value) -> bool {
    let has_scores = !record["dexterity"].is_null() || !record.at("ability_scores.dexterity").is_null();
    record["name"].is_string() && !record["hit_points"].is_null() && has_scores
}

pub fn read(monster: &Value, game: &dyn Game) -> Draft {
    let mut draft = Draft::monster(monster.text("name"), game);
    let first = |paths: &[&str]| monster.first(paths).listed("");
    for (field, paths) in [
        (Field::SizeAndKind, &["size"][..]),
        (Field::SizeAndKind, &["type"]),
        (Field::Ac, &["armor_class.0.value", "armor_class"]),
        (Field::Hp, &["hit_points"]),
        (Field::Initiative, &["initiative_bonus"]),
        (Field::Speed, &["speed"]),
        (Field::Senses, &["senses"]),
        (Field::Skills, &["skill_bonuses", "skills"]),
        (Field::Challenge, &["challenge_rating", "cr"]),
    ] {
        draft.field(field, &first(paths));
    }
    // Some give the dice without the Constitution that is added to them.
    draft.field(
        Field::HitDice,
        &Some(first(&["hit_points_roll", "hit_dice"])).filter(|it| it.contains(['+', '-'])).unwrap_or_default(),
    );
    draft.sheet.shield =
        first(&["armor_desc", "armor_detail", "armor_class.0.armor"]).to_lowercase().contains("shield");
    for sense in ["blindsight", "truesight"].into_iter().filter(|sense| monster.is(&format!("{sense}_range"))) {
        draft.field(Field::Senses, sense);
    }
    for ability in ABILITIES {
        let name = full_name(ability);
        draft.score(ability, &first(&[name, &format!("ability_scores.{name}")]));
        draft.save(ability, &first(&[&format!("{name}_save"), &format!("saving_throws.{name}")]));
    }
    for (name, bonus) in monster.as_object().into_iter().flatten() {
        draft.sheet.skills.extend(name.replace('_', " ").parse::<Skill>().ok().zip(bonus.small("")));
    }
    for trained in monster.list("proficiencies") {
        if let Some((sort, name)) = trained.text("proficiency.name").split_once(": ") {
            let field = if sort == "Skill" { Field::Skills } else { Field::Saves };
            draft.field(field, &format!("{name} {}", trained.written("value")));
        }
    }
    let defences = monster.first(&["resistances_and_immunities", ""]);
    for (guard, list) in DEFENCES {
        // Only the printed line says when one holds against nonmagical attacks alone.
        let printed = Some(defences.written(&format!("{list}_display"))).filter(|line| !line.is_empty());
        draft.field(Field::Defence(guard), &printed.unwrap_or_else(|| defences.listed(list)));
    }
    for (list, section) in LISTS {
        draft.passage_of_text(section, monster.text(list));
        for power in monster.list(list).iter().in_order_of(|power| power.int("order_in_statblock")) {
            let section = match power.text("action_type") {
                "BONUS_ACTION" => Section::Bonus,
                "REACTION" => Section::Reaction,
                "LEGENDARY_ACTION" => Section::Legendary,
                _ => section,
            };
            draft.passage(section, &limited_name(power, section), power.text("desc"));
        }
    }
    monster.report_all_but(
        &[LISTS.map(|(list, _)| list).as_slice(), &["hit_dice", "hit_points_roll"]].concat(),
        &mut draft,
    );
    draft
}

/// Its name with its limits, as a stat block prints them.
fn limited_name(power: &Value, section: Section) -> String {
    let limit = power.first(&["usage_limits", "usage"]);
    let number = limit.first(&["param", "times", "min_value"]).written("");
    let limit = match &*limit.text("type").to_lowercase().replace('_', " ") {
        "per day" => Some(format!("{number}/Day")),
        "recharge" | "recharge on roll" => Some(format!("Recharge {number}")),
        "recharge after rest" => Some("Recharges after a Short or Long Rest".into()),
        _ => None,
    };
    let price = power.small("legendary_action_cost").filter(|price| *price > 1 && section == Section::Legendary);
    let form = Some(power.written("limited_to_form")).filter(|form| !form.is_empty());
    let limits = [limit, price.map(|price| format!("Costs {price} Actions")), form].into_iter().flatten();
    [power.written("name")].into_iter().chain(limits.map(|limit| format!("({limit})"))).joined(" ")
}
