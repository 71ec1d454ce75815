//! What a character wears and wields.

use itertools::Itertools;
use serde_json::Value;

use super::{Character, Json, character::BeyondModifier};
use crate::{
    dice::Expr,
    import::{
        apps::weapon::{Weapon, item_name},
        draft::Draft,
    },
    lists::{Lean, Sorting},
    model::{Action, Save, Sheet, WeaponProperty, key},
};

const MAX_ITEMS: usize = 300;

#[derive(Clone, Copy, PartialEq)]
enum Armour {
    Light,
    Medium,
    Heavy,
    Shield,
}

pub fn armour_class(hero: &Character) -> Option<i32> {
    if let Some(overridden) = hero.custom(1, None) {
        return Some(overridden);
    }
    let dex = hero.modifier(Save::Dex)?;
    let (mut suit, mut shield) = (None, None);
    for item in carried(hero, "Armor").filter(|item| item.is("equipped")).map(|item| &item["definition"]).take(10) {
        let rating = item.small("armorClass")?;
        let most_dex = if hero.has("set", "ac-max-dex-armored-modifier") { 3 } else { 2 };
        match armour(item)? {
            Armour::Light => suit = suit.max(Some(rating + dex)),
            Armour::Medium => suit = suit.max(Some(rating + dex.min(most_dex))),
            Armour::Heavy => suit = suit.max(Some(rating)),
            Armour::Shield => shield = shield.max(Some(rating)),
        }
    }
    let free_dex = if hero.has("ignore", "unarmored-dex-ac-bonus") { 0 } else { dex };
    let natural = hero.modifiers("set", "unarmored-armor-class");
    // A class's Unarmored Defense adds an ability, and ends in armour. A hide of its own may be better than the armour.
    let keeps_hide = !hero.has("ignore", "unarmored-while-armored");
    let natural =
        natural.filter(|way| suit.is_none() || keeps_hide && way.class_level.is_none() && !way.entry.is("statId"));
    let is_monks = |way: &&BeyondModifier| way.entry.int("statId") == Some(5) && shield.is_some();
    let natural = natural.filter(|way| !is_monks(way)).map(|way| 10 + free_dex + hero.worth(way)).max();
    let (armoured, unarmoured) = (hero.bonus("armored-armor-class"), hero.bonus("unarmored-armor-class"));
    let body = match suit {
        Some(suit) => (suit + armoured).max(natural.unwrap_or(0)),
        None => natural.unwrap_or(0).max(10 + free_dex) + unarmoured,
    };
    let by_hand: i32 = [2, 3].into_iter().filter_map(|code| hero.custom(code, None)).sum();
    Some(body + shield.unwrap_or(0) + hero.bonus("armor-class") + by_hand)
}

fn armour(item: &Value) -> Option<Armour> {
    match (item.int("armorTypeId"), item.text("type"), item.text("baseArmorName")) {
        (Some(1), ..) | (None, "Light Armor", _) | (None, _, "Padded" | "Leather" | "Studded Leather") => {
            Some(Armour::Light)
        }
        (Some(2), ..) | (None, "Medium Armor", _) => Some(Armour::Medium),
        (None, _, "Hide" | "Chain Shirt" | "Scale Mail" | "Breastplate" | "Half Plate") => Some(Armour::Medium),
        (Some(3), ..) | (None, "Heavy Armor", _) | (None, _, "Ring Mail" | "Chain Mail" | "Splint" | "Plate") => {
            Some(Armour::Heavy)
        }
        (Some(4), ..) | (None, "Shield", _) | (None, _, "Shield") => Some(Armour::Shield),
        _ => None,
    }
}

fn carried<'a>(hero: &Character<'a>, sort: &str) -> impl Iterator<Item = &'a Value> {
    hero.record.list("inventory").iter().filter(move |item| item.text("definition.filterType") == sort)
}

pub fn read(hero: &Character, draft: &mut Draft) {
    let martial_artist = hero.classes().any(|class| class.text("definition.name") == "Monk");
    let is_mastered = |item: &Value| {
        let kind = key(item.text("definition.type"));
        hero.of_sort("weapon-mastery").any(|it| !kind.is_empty() && key(it.text("subType")).ends_with(&kind))
    };
    let weapons = carried(hero, "Weapon").take(MAX_ITEMS).in_order_of(|it| (!is_mastered(it), !it.is("equipped")));
    for (index, item) in weapons.unique_by(|item| name(hero, item)).enumerate() {
        draft.hero.gear.push(name(hero, item));
        match index {
            ..Sheet::MAX_ACTIONS => weapon(hero, item, martial_artist, draft),
            _ => draft.unread(&name(hero, item)),
        }
    }
    // Whatever it is called, it must count as armour of its weight.
    let worn = carried(hero, "Armor").filter(|item| item.is("equipped")).map(|item| &item["definition"]);
    let worn = worn.filter_map(|item| Some((armour(item)?, item))).unique_by(|(sort, _)| *sort == Armour::Shield);
    draft.hero.gear.extend(worn.map(|(sort, item)| match (sort, item.text("baseArmorName")) {
        (Armour::Shield, _) => "Shield".into(),
        (Armour::Light, "") => "Leather".into(),
        (Armour::Medium, "") => "Breastplate".into(),
        (Armour::Heavy, "") => "Chain Mail".into(),
        (_, base) => base.to_owned(),
    }));
    for item in hero.record.list("inventory").iter().take(MAX_ITEMS) {
        draft.hero.gear.extend(match (item.text("definition.filterType"), item.is("equipped")) {
            ("Weapon", _) => None,
            ("Armor", true) => item.is("definition.magic").then(|| format!("{} (worn)", name(hero, item))),
            ("Armor", false) => Some(format!("{} (stowed)", name(hero, item))),
            _ => Some(name(hero, item)),
        });
    }
}

fn name(hero: &Character, carried: &Value) -> String {
    item_name(hero.customised(8, Some(&carried.written("id"))).as_str().unwrap_or(carried.text("definition.name")))
}

fn weapon(hero: &Character, carried: &Value, martial_artist: bool, draft: &mut Draft) {
    let (item, name) = (&carried["definition"], name(hero, carried));
    // The site's codes: 10 and 12 add to the damage and to hit, 13 sets the latter, and 29 marks a hex weapon.
    let custom = |code| hero.customised(code, Some(&carried.written("id")));
    let has = |property: &str| item.list("properties").iter().any(|own| own.text("name") == property);
    let shoots = item.int("attackType") == Some(2);
    let ability = match () {
        () if has("Finesse") || martial_artist && item.is("isMonkWeapon") => hero.better_of_str_and_dex(),
        () if shoots => Save::Dex,
        () => Save::Str,
    };
    let is_hexed = custom(29).is("") && hero.modifier(Save::Cha) > hero.modifier(ability);
    let ability = if is_hexed { Save::Cha } else { ability };
    let modifier = hero.modifier(ability);
    let category = if item.int("categoryId") == Some(1) { "simple-weapons" } else { "martial-weapons" };
    let trained = hero.has("proficiency", category)
        || hero.has("proficiency", &key(item.text("type")).replace(',', "").replace(' ', "-"));
    let granted = item.list("grantedModifiers").iter().filter(|_| carried.is("isAttuned") || !item.is("canAttune"));
    let (pluses, others): (Vec<_>, Vec<_>) = granted.partition(|granted| granted.text("subType") == "magic");
    let magic = pluses.iter().filter_map(|plus| plus.small("value")).max().unwrap_or(0);
    let style = hero.bonus(if shoots { "ranged-weapon-attacks" } else { "melee-weapon-attacks" })
        + hero.bonus("weapon-attacks");
    let training = if trained { hero.proficiency() } else { Some(0) };
    let dice = Expr::parse_weapon_damage(item.text("damage.diceString"))
        .ok()
        .or(item.small("fixedDamage").map(|flat| i64::from(flat).into()));
    let mut damage = dice.zip(modifier).and_then(|(dice, modifier)| {
        let sum = dice.plus(&i64::from(modifier + magic + custom(10).small("").unwrap_or(0)).into()).ok()?;
        Some(item.text("damageType").parse().map_or(sum.clone(), |kind| sum.or_type(kind)))
    });
    for extra in others.iter().filter(|granted| granted.text("type") == "damage").take(8) {
        let amount = extra.first(&["dice.diceString", "die.diceString", "value"]).written("");
        let dice =
            format!("{amount} {}", extra.text("subType")).parse().ok().filter(|_| extra.text("restriction").is_empty());
        match dice.and_then(|dice| damage.as_ref()?.plus(&dice).ok()) {
            Some(sum) => damage = Some(sum),
            None => draft.unread(&format!("the extra {amount:.20} of {name}")),
        }
    }
    let to_hit = modifier.zip(training).map(|(modifier, training)| modifier + training + magic + style);
    let properties = {
        use WeaponProperty::*;
        [("Finesse", Finesse), ("Light", Light), ("Heavy", Heavy), ("Two-Handed", TwoHanded), ("Reach", Reach)]
    };
    let weapon = Weapon {
        to_hit: custom(13).small("").or(to_hit.map(|bonus| bonus + custom(12).small("").unwrap_or(0))),
        damage: if item["damage"].is_null() { damage } else { draft.worked_out(&format!("{name} damage"), damage) },
        name,
        reach: (!shoots).then_some(if has("Reach") { 10 } else { 5 }),
        range: (shoots || has("Thrown")).then(|| (item.feet("range"), item.feet("longRange"))),
        ability: Some(ability),
        properties: properties.into_iter().filter(|(word, _)| has(word)).map(|(_, property)| property).gather(),
    };
    for attack in weapon.attacks(Action { magical: item.is("magic"), ..Action::default() }, draft) {
        draft.action(attack);
    }
}
