//! The `.monster` files of Tetra-cube's stat block generator, which store no derived number.

use regex::Captures;
use serde_json::Value;

use super::Json;
use crate::{
    engine::Game,
    import::{
        abilities::{ABILITIES, short_name},
        draft::{Draft, Field},
        number,
        prose::{self, Section},
    },
    model::{Guard, Save, Size, Skill},
};

/// Each armour's class, and the most that Dexterity adds to it.
const ARMOUR: [(&str, i32, Option<i32>); 12] = [
    ("padded armor", 11, Some(99)),
    ("leather armor", 11, Some(99)),
    ("studded leather", 12, Some(99)),
    ("hide armor", 12, Some(2)),
    ("chain shirt", 13, Some(2)),
    ("scale mail", 14, Some(2)),
    ("breastplate", 14, Some(2)),
    ("half plate", 15, Some(2)),
    ("ring mail", 14, None),
    ("chain mail", 16, None),
    ("splint", 17, None),
    ("plate", 18, None),
];

pub fn wrote(record: &Value) -> bool {
    !record["dexPoints"].is_null() && record["name"].is_string()
}

pub fn read(monster: &Value, game: &dyn Game) -> Draft {
    let mut draft = Draft::monster(monster.text("name"), game);
    draft.field(Field::SizeAndKind, &format!("{} {}", monster.text("size"), monster.text("type")));
    ABILITIES.into_iter().for_each(|it| draft.score(it, &monster.written(&format!("{}Points", short_name(it)))));
    let is_custom = monster.text("cr") == "*";
    draft.field(Field::Challenge, &monster.written(if is_custom { "customCr" } else { "cr" }));
    let proficiency = if is_custom { monster.small("customProf") } else { draft.proficiency() };
    let (hp, ac) = (hit_points(monster, &draft), armour_class(monster, &draft));
    draft.field(Field::Hp, &hp.unwrap_or_default());
    draft.field(Field::Ac, &ac.unwrap_or_default());
    draft.sheet.shield |= monster.is("shieldBonus");
    if monster.is("customSpeed") {
        draft.field(Field::Speed, monster.text("speedDesc"));
    } else {
        let others = ["burrow", "climb", "fly", "swim"].map(|way| (way, monster.int(&format!("{way}Speed"))));
        draft.speeds([("walk", monster.int("speed"))].into_iter().chain(others));
    }
    ["blindsight", "truesight"].into_iter().filter(|it| monster.is(it)).for_each(|it| draft.field(Field::Senses, it));
    let trained =
        |ability: Save, times: i32, draft: &Draft| Some(draft.modifiers.get(&ability)? + times * proficiency?);
    for save in monster.list("sthrows").iter().filter_map(|save| Save::read(save.text("name")).ok()) {
        let bonus = trained(save, 1, &draft);
        let bonus = draft.worked_out("saves", bonus);
        draft.sheet.saves.extend(bonus.map(|bonus| (save, bonus)));
    }
    for listed in monster.list("skills") {
        let Ok(skill) = Skill::read(listed.text("name")) else { continue };
        let bonus = trained(skill.ability(), if listed.text("note").contains("ex") { 2 } else { 1 }, &draft);
        draft.sheet.skills.extend(bonus.map(|bonus| (skill, bonus)));
    }
    for defence in monster.list("damagetypes").iter().chain(monster.list("specialdamage")) {
        let guard = match defence.text("type") {
            "r" => Guard::Resist,
            "v" => Guard::Vulnerable,
            _ => Guard::Immune,
        };
        draft.field(Field::Defence(guard), defence.text("name"));
    }
    draft.field(Field::Defence(Guard::Immune), &monster.listed("conditions"));
    monster.list("properties").iter().for_each(|own| draft.unread(own.text("name")));
    passages(monster, proficiency, &mut draft);
    draft
}

/// The file keeps the lists that are switched off.
fn passages(monster: &Value, proficiency: Option<i32>, draft: &mut Draft) {
    for (list, section, switch) in [
        ("abilities", Section::Trait, ""),
        ("actions", Section::Action, ""),
        ("bonusActions", Section::Bonus, ""),
        ("reactions", Section::Reaction, ""),
        ("legendaries", Section::Legendary, "isLegendary"),
        ("mythics", Section::Other, "isMythic"),
        ("lairs", Section::Lair, "isLair"),
        ("regionals", Section::Other, "isRegional"),
    ] {
        if switch.is_empty() || monster.is(switch) {
            if section == Section::Legendary {
                draft.passage(section, "", monster.text("legendariesDescription"));
            }
            for power in monster.list(list).iter().take(prose::MAX_PASSAGES + 1) {
                let text = filled_in(&power.written("desc"), proficiency, draft);
                draft.passage(section, power.text("name"), &text);
            }
        }
    }
}

fn hit_points(monster: &Value, draft: &Draft) -> Option<String> {
    if monster.is("customHP") {
        return Some(monster.written("hpText"));
    }
    let sides = match draft.sheet.size? {
        Size::Gargantuan | Size::Colossal => 20,
        size => 4 + 2 * size as i32,
    };
    let count = monster.small("hitDice")?;
    Some(with_average(&format!("{count}d{sides}"), count * draft.modifiers.get(&Save::Con)?))
}

fn armour_class(monster: &Value, draft: &Draft) -> Option<String> {
    let (name, dex) = (monster.text("armorName"), *draft.modifiers.get(&Save::Dex)?);
    let body = match (name, ARMOUR.iter().find(|(own, ..)| *own == name)) {
        ("other", _) => return Some(monster.written("otherArmorDesc")),
        ("natural armor", _) => 10 + dex + monster.small("natArmorBonus")?,
        (_, Some((_, class, most))) => class + most.map_or(0, |most| dex.min(most)),
        (_, None) => 10 + dex,
    };
    Some((body + monster.small("shieldBonus").unwrap_or(0)).to_string())
}

/// `7 (1d8+3)`.
fn with_average(dice: &str, bonus: i32) -> String {
    let sum = if bonus == 0 { dice.to_owned() } else { format!("{dice}{bonus:+}") };
    number::doubled_average(&sum).map_or(sum.clone(), |twice| format!("{} ({sum})", (twice / 2).max(1)))
}

/// Text with the numbers that `[STR ATK]`, `[WIS SAVE]` and `[DEX 2D6 + 1]` stand for.
fn filled_in(text: &str, proficiency: Option<i32>, draft: &Draft) -> String {
    let value = |tag: &str| {
        let parts =
            pattern!(r"^(str|dex|con|int|wis|cha)? ?(atk|save|([0-9]{{0,3}})(d[0-9]+))? ?([+-] ?[0-9]{{1,3}})?$")
                .captures(tag)?;
        let modifier = parts.get(1).map_or(Some(0), |it| draft.modifiers.get(&it.as_str().parse().ok()?).copied())?;
        let bonus = modifier + parts.get(5).and_then(|bonus| number::whole(bonus.as_str())).unwrap_or(0);
        match (parts.get(2).map(|sort| sort.as_str()), parts.get(1)) {
            (None, Some(_)) => Some(format!("{bonus:+}")),
            (Some("atk"), Some(_)) => Some(format!("{:+}", bonus + proficiency?)),
            (Some("save"), Some(_)) => Some((8 + bonus + proficiency?).to_string()),
            _ => {
                let count = Some(parts.get(3)?.as_str()).filter(|count| !count.is_empty()).unwrap_or("1");
                Some(with_average(&format!("{count}{}", &parts[4]), bonus))
            }
        }
    };
    let shown = |found: &Captures| match found[1].trim().to_lowercase().as_str() {
        "mon" | "mons" => "monster".to_owned(),
        tag => value(tag).unwrap_or_else(|| found[0].to_owned()),
    };
    pattern!(r"\[([^\[\]]*)\]").replace_all(text, shown).replace("\n>", "\n")
}
