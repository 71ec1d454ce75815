//! A character's features, actions and spells, with their uses.

use itertools::Itertools;
use serde_json::Value;

use super::{Character, Json, character::ability};
use crate::{
    dice::{Expr, Measure},
    import::{
        apps::weapon::{Weapon, item_name},
        draft::{Draft, Talent},
        form::plain_area,
    },
    lists::Lean,
    model::{
        Action, OnSave, Save, Shape, WeaponProperty,
        effect::{Cost, Refill},
        key,
    },
};

const MAX_LISTED: usize = 400;
/// In the order of the site's codes, from 1.
const DAMAGE_TYPES: &str =
    "bludgeoning piercing slashing necrotic acid cold fire lightning thunder poison psychic radiant force";

pub fn read(hero: &Character, draft: &mut Draft) {
    let record = hero.record;
    let grouped = |path| record.members(path).flat_map(|list| list.list("")).take(MAX_LISTED);
    let actions = grouped("actions").chain(record.list("customActions").iter().take(MAX_LISTED));
    let actions = actions.filter(|action| !hero.is_yet_to_come(&action["componentId"])).gather();
    for action in &actions {
        let is_the_games =
            draft.knows(action.text("name")).is_some_and(|(_, it)| !it.rules.is_empty() || it.is_button());
        let actions = if is_the_games { Vec::new() } else { rolled(hero, action, draft) };
        draft.hero.talents.push(Talent { actions, ..talent(hero, action, action) });
    }
    let named = actions.iter().map(|action| key(action.text("name"))).collect_vec();
    for feature in hero.features().filter(|it| !it.is("hideInSheet") && !named.contains(&key(it.text("name")))) {
        draft.hero.talents.push(talent(hero, feature, &Value::Null));
    }
    let known = record.list("classSpells").iter().flat_map(|class| class.list("spells")).take(MAX_LISTED);
    for spell in known.chain(grouped("spells")) {
        draft.knows_spell(spell.text("definition.name"));
        let talent = Talent { is_spell: true, ..talent(hero, &spell["definition"], spell) };
        draft.hero.talents.extend(talent.uses.is_some().then_some(talent));
    }
    for item in record.list("inventory").iter().filter(|item| !item.is("definition.isConsumable")).take(MAX_LISTED) {
        let talent = talent(hero, &item["definition"], item);
        let name = format!("{:.45} (power)", talent.name);
        draft.hero.talents.extend(talent.uses.is_some().then_some(Talent { name, ..talent }));
    }
}

/// `owned` is the record that has its uses.
fn talent(hero: &Character, definition: &Value, owned: &Value) -> Talent {
    let limit = &owned["limitedUse"];
    let combined = |count: i32, more: Option<i32>, operator: &str| match more {
        Some(more) if count != 0 && limit.int(operator) == Some(2) => count * more,
        more => count + more.unwrap_or(0),
    };
    let modifier = limit.int("statModifierUsesId").and_then(|id| hero.modifier(ability(id)?));
    let count = combined(limit.small("maxUses").unwrap_or(0).max(0), modifier, "operator");
    let count =
        combined(count, hero.proficiency().filter(|_| limit.is("useProficiencyBonus")), "proficiencyBonusOperator");
    let is_short = matches!(&*limit.written("resetType"), "1" | "Short Rest" | "ShortRest");
    let cost = match owned.first(&["activation.activationType", "activationType"]).int("") {
        Some(1) => Some(Cost::Action),
        Some(3) => Some(Cost::BonusAction),
        Some(4) => Some(Cost::Reaction),
        _ => None,
    };
    let text = ["snippet", "description"].map(|path| definition.written(path)).into_iter().find(|it| !it.is_empty());
    let text = pattern!(r"\{{\{{[^{{}}]*\}}\}}").replace_all(&text.unwrap_or_default(), "X").into_owned();
    Talent {
        name: definition.written("name"),
        text: dice(owned).map_or(text.clone(), |dice| format!("({dice}) {text}")),
        uses: (count > 0 || modifier.is_some())
            .then_some((count.max(1), if is_short { Refill::ShortRest } else { Refill::LongRest })),
        used: limit.small("numberUsed").unwrap_or(0),
        cost,
        ..Talent::default()
    }
}

fn dice(action: &Value) -> Option<Expr> {
    let typed = || {
        Some(format!(
            "{}d{}+{}",
            action.small("diceCount")?,
            action.small("diceType")?,
            action.small("fixedValue").unwrap_or(0)
        ))
    };
    action.at("dice.diceString").as_str().map(str::to_owned).or_else(typed)?.trim_end_matches("+0").parse().ok()
}

/// The attack or the save in an action, if it has either with dice.
fn rolled(hero: &Character, action: &Value, draft: &mut Draft) -> Vec<Action> {
    let Some(dice) = dice(action) else { return Vec::new() };
    let kind = action.int("damageTypeId").and_then(|id| DAMAGE_TYPES.split(' ').nth(usize::try_from(id - 1).ok()?));
    let Some(dice) = kind.and_then(|kind| kind.parse().ok()).map(|kind| dice.or_type(kind)) else { return Vec::new() };
    let stat = action.first(&["abilityModifierStatId", "statId"]).int("").and_then(ability);
    let (name, range) =
        (item_name(action.text("name")), action.get("range").filter(|it| it.is_object()).unwrap_or(action));
    if let Some(save) = action.int("saveStatId").and_then(ability) {
        let dc = action.small("fixedSaveDc").or_else(|| Some(8 + hero.proficiency()? + hero.modifier(stat?)?));
        let shapes = [(1, Shape::Cone), (2, Shape::Cube), (3, Shape::Cylinder), (4, Shape::Line), (5, Shape::Sphere)];
        let shape = shapes.into_iter().find(|(code, _)| range.int("aoeType") == Some(*code));
        let area = shape.zip(range.feet("aoeSize")).map(|((_, shape), feet)| plain_area(shape, feet.into()));
        let halves =
            ["saveSuccessDescription", "snippet", "description"].iter().any(|it| action.text(it).contains("alf "));
        return vec![Action {
            dc: draft.worked_out(&format!("{name} DC"), dc),
            name,
            save: Some(save),
            on_save: if halves { OnSave::Half } else { OnSave::None },
            damage: Some(dice),
            range: range.feet("range").map(Measure::from),
            targets: area.is_none().then(|| 1.into()),
            area,
            ..Action::default()
        }];
    }
    let Some(way) = action.first(&["attackTypeRange", "rangeId"]).int("") else { return Vec::new() };
    let usual = if action.is("isMartialArts") { hero.better_of_str_and_dex() } else { Save::Str };
    let (stat, is_unarmed) = (stat.unwrap_or(usual), action.int("attackSubtype") == Some(3));
    let modifier = hero.modifier(stat);
    let training = if action.is("isProficient") { hero.proficiency() } else { Some(0) };
    let to_hit = modifier.zip(training).map(|(it, more)| it + more + action.small("toHitBonus").unwrap_or(0));
    let added = modifier.map(|modifier| i64::from(modifier + action.small("damageBonus").unwrap_or(0)));
    let weapon = Weapon {
        name,
        to_hit: action.small("fixedToHit").or(to_hit),
        damage: added.and_then(|added| dice.plus(&added.into()).ok()),
        reach: (way != 2).then(|| range.feet("range").unwrap_or(5)),
        range: (way == 2).then(|| (range.feet("range"), range.feet("longRange"))),
        ability: Some(stat),
        properties: Vec::from_iter(is_unarmed.then_some(WeaponProperty::Unarmed)),
    };
    weapon.attacks(Action::default(), draft)
}
