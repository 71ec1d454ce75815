use serde_json::{Value, json};

use super::*;

/// Classes bring traits and weapons beyond those `expected`.
#[track_caller]
fn check(file: &Value, kind: &str, expected: &str) -> Vec<String> {
    let (import, expected) = (imported(&file.to_string()), sheet(expected));
    let read = import.entries[0].sheet().unwrap();
    let figures =
        |it: &Sheet| (it.hp, it.ac, it.init, it.dc, it.attack, it.level, it.size, it.saves.clone(), it.spells.clone());
    assert_eq!((import.entries[0].kind(), figures(read)), (kind, figures(&expected)));
    for wanted in expected.traits.iter() {
        assert!(read.traits.iter().any(|it| it == wanted), "{wanted}: {}", read.traits);
    }
    for wanted in &expected.actions {
        let action: Option<std::sync::Arc<Action>> =
            read.action(&wanted.name).map(|it| Action { wielded: wanted.wielded.clone(), ..Action::clone(it) }.into());
        assert_eq!(json!(action), json!(wanted));
    }
    import.problems.into_iter().map(|problem| problem.place).collect()
}

#[test]
fn improved_initiative() {
    let block = json!({
        "Name": "Wisp", "Type": "Tiny undead", "HP": {"Value": "22"}, "AC": {"Value": 19}, "InitiativeModifier": 1,
        "Abilities": {"Str": 1, "Dex": 28, "Con": 10, "Int": 13, "Wis": 14, "Cha": 11},
        "Saves": [{"Name": "Wis", "Modifier": 4}], "DamageResistances": ["piercing", "and slashing from nonmagical attacks"],
        "Traits": [{"Name": "Legendary Resistance", "Usage": "2/Day", "Content": ""}],
    });
    let expected = "hp = 22\nac = 19\ninit = 10\nsize = 'tiny'
        saves = { str = -5, dex = 9, con = 0, int = 1, wis = 4, cha = 0 }
        traits = 'undead, resist nonmagical piercing, resist nonmagical slashing, legendary resistance 2'";
    for file in
        [json!([block]), json!({"Creatures.a": block}), json!({"ImprovedInitiative.Creatures.a": block.to_string()})]
    {
        assert_eq!(check(&file, "monster", expected), [""; 0]);
    }
}

#[test]
fn five_tools() {
    let file = json!({"_meta": {}, "item": [{}], "monster": [{
        "name": "Cinder", "size": ["S"], "type": {"type": "elemental"}, "ac": [{"ac": 12}], "hp": {"average": 9}, "cr": "5",
        "str": 8, "dex": 14, "con": 10, "int": 10, "wis": 10, "cha": 16, "save": {"cha": "+6"}, "initiative": {"proficiency": 1},
        "immune": ["fire", {"immune": ["slashing"], "note": "from nonmagical attacks"}, {"immune": ["cold"], "note": "by day"}],
        "spellcasting": [{"headerEntries": ["A 3rd-level spellcaster (spell save {@dc 14})."],
            "spells": {"1": {"slots": 4, "spells": ["{@spell burning hands|PHB}"]}}}],
        "action": [{"name": "Spark {@recharge}", "entries": ["{@atk rs} {@hit 6} to hit, range 30 ft. {@h}7 ({@damage 2d6}) fire damage."]}],
    }]});
    let expected = "hp = 9\nac = 12\ninit = 5\nsize = 'small'\ndc = 14\nlevel = 3\nspells = ['Burning Hands']
        saves = { str = -1, dex = 2, con = 0, int = 0, wis = 0, cha = 6 }
        traits = 'elemental, immune fire, immune nonmagical slashing, slots 4'
        actions = [{ name = 'Spark', attack = 'ranged', range = 30, to_hit = 6, damage = '2d6 fire', magical = true, recharge = 6 }]";
    assert_eq!(check(&file, "monster", expected), ["The “item” list", "Entry 1 (Cinder), immunities"]);
}

fn foundry_wizard() -> Value {
    let effect =
        |key: &str, value: &str| json!([{"transfer": true, "changes": [{"key": key, "mode": 2, "value": value}]}]);
    json!({"name": "Ilse", "type": "character",
        "system": {
            "abilities": {"str": {"value": 8}, "dex": {"value": 16}, "con": {"value": 14}, "int": {"value": 17, "proficient": 1},
                "wis": {"value": 10}, "cha": {"value": 10}},
            "attributes": {"ac": {"calc": "default"}, "hp": {"value": 2, "max": null}, "spellcasting": "int"},
            "traits": {"dr": {"value": ["cold", "slashing"], "bypasses": ["mgc"]}, "weaponProf": {"value": ["sim"]}},
        },
        "items": [
            {"type": "class", "system": {"identifier": "wizard", "levels": 3, "hitDice": "d6", "spellcasting": {"progression": "full"},
                "advancement": [{"type": "HitPoints", "value": {"1": "max", "2": "avg", "3": 2}}]}},
            {"type": "equipment", "system": {"equipped": true, "type": {"value": "medium"}, "armor": {"value": 13, "dex": 2}}},
            {"type": "equipment", "system": {"equipped": false}, "effects": effect("system.attributes.ac.bonus", "5")},
            {"type": "feat", "name": "Sculpt Spells", "effects": effect("system.attributes.hp.bonuses.overall", "@classes.wizard.levels")},
            {"type": "weapon", "name": "Knife", "system": {"type": {"value": "simpleM"}, "properties": ["fin"], "magicalBonus": 1,
                "damage": {"base": {"number": 1, "denomination": 4, "types": ["piercing"]}},
                "activities": {"a": {"type": "attack", "damage": {"includeBase": true}}}}},
            {"type": "feat", "name": "Puff", "system": {"actionType": "save", "target": {"type": "cone", "value": 15},
                "save": {"ability": "dex", "scaling": "con"}, "damage": {"parts": [["2d6 + @abilities.str.mod", "cold"]]}}},
        ],
    })
}

#[test]
fn foundry() {
    let expected = "hp = 21\nac = 15\ninit = 3\ndc = 13\nattack = 5\nlevel = 3
        saves = { str = -1, dex = 3, con = 2, int = 5, wis = 0, cha = 0 }
        traits = 'resist cold, resist nonmagical slashing, slots 4/2, sculpt spells'
        actions = [{ name = 'Knife', attack = 'melee', reach = 5, to_hit = 6, damage = '1d4+4 piercing' },
            { name = 'Puff', area = { shape = 'cone', size = 15 }, save = 'dex', dc = 12, damage = '2d6-1 cold' }]";
    assert_eq!(check(&foundry_wizard(), "character", expected), [""; 0]);
}

#[test]
fn foundry_dice_keep_their_own_meaning() {
    for (formula, dice) in [("2d6r<3", "2d6ro<3 cold"), ("2d6x + 1", "2d6!+1 cold"), ("2d6rr1", "2d6rr1 cold")] {
        let mut file = foundry_wizard();
        file["items"][5]["system"]["damage"]["parts"][0][0] = json!(formula);
        let import = imported(&file.to_string());
        assert_eq!(import.entries[0].sheet().unwrap().action("Puff").unwrap().damage, Some(dice.parse().unwrap()));
    }
}

#[test]
fn foundry_damage_that_is_never_positive_is_reported() {
    let mut file = foundry_wizard();
    file["items"][5]["system"]["damage"]["parts"][0][0] = json!("1d4 - 9");
    let import = imported(&file.to_string());
    assert!(import.entries[0].sheet().unwrap().action("Puff").is_none_or(|puff| puff.damage.is_none()));
    assert!(
        problems(&import).iter().any(|it| it.contains("Puff damage") && it.contains("1d4-9")),
        "{:?}",
        problems(&import)
    );
}

#[test]
fn a_foundry_die_with_no_faces_leaves_its_bonus() {
    let mut file = foundry_wizard();
    file["items"][4]["system"]["damage"]["base"] =
        json!({"number": 1, "denomination": 0, "bonus": "2", "types": ["acid"]});
    let import = imported(&file.to_string());
    let damage = import.entries[0].sheet().unwrap().action("Knife").unwrap().damage.clone();
    assert_eq!(damage.unwrap().constant(), Some(3));
}

#[test]
fn a_formula_that_is_not_understood_is_asked_about() {
    let mut file = foundry_wizard();
    file["system"]["attributes"]["ac"] = json!({"calc": "custom", "formula": "10 + @flags.moon"});
    let import = imported(&file.to_string());
    assert_eq!(import.entries[0].sheet().unwrap().ac, None);
    assert_eq!(problems(&import), ["Entry 1 (Ilse), AC: It can't be worked out from the file, so please give it."]);
}

fn beyond_rogue() -> Value {
    let feature = |id, name, level| json!({"definition": {"id": id, "name": name, "requiredLevel": level}});
    let modifier =
        |sort, subject, value, from| json!({"type": sort, "subType": subject, "value": value, "componentId": from});
    let stats = [10, 16, 12, 10, 10, 14].iter().zip(1..).map(|(value, id)| json!({"id": id, "value": value}));
    json!({"name": "Vex", "baseHitPoints": 48, "stats": stats.collect::<Vec<_>>(), "race": {"sizeId": 3},
        "classes": [
            {"level": 7, "isStartingClass": true, "definition": {"name": "Rogue"},
                "classFeatures": [feature(1, "Proficiencies", 1), feature(2, "Evasion", 7), feature(3, "Magic Resistance", 15)]},
            {"level": 2, "isStartingClass": false, "classFeatures": [feature(4, "Proficiencies", 1)],
                "definition": {"name": "Warlock", "canCastSpells": true, "spellCastingAbilityId": 6}},
        ],
        "modifiers": {
            "race": [modifier("bonus", "dexterity-score", 2, 0), modifier("resistance", "fire", 0, 0)],
            "class": [modifier("proficiency", "dexterity-saving-throws", 0, 1), modifier("proficiency", "simple-weapons", 0, 1),
                modifier("proficiency", "wisdom-saving-throws", 0, 4), modifier("bonus", "hit-points-per-level", 1, 4)],
            "item": [modifier("bonus", "saving-throws", 1, 7), modifier("bonus", "armor-class", 1, 8)],
        },
        "inventory": [
            {"equipped": true, "isAttuned": true, "definition": {"id": 7, "canAttune": true}},
            {"equipped": true, "isAttuned": false, "definition": {"id": 8, "canAttune": true}},
            {"equipped": true, "definition": {"filterType": "Armor", "armorClass": 12, "baseArmorName": "Studded Leather"}},
            {"definition": {"filterType": "Weapon", "name": "Sling", "categoryId": 1, "attackType": 2, "range": 30, "longRange": 120,
                "damage": {"diceString": "1d4"}, "damageType": "Bludgeoning"}},
        ],
    })
}

#[test]
fn dnd_beyond() {
    let expected = "hp = 59\nac = 16\ninit = 4\ndc = 14\nattack = 6\nlevel = 9\nsize = 'small'
        saves = { str = 1, dex = 9, con = 2, int = 1, wis = 1, cha = 3 }
        traits = 'resist fire, evasion, pact magic, slots 2'
        actions = [{ name = 'Sling', attack = 'ranged', range = 30, long_range = 120, to_hit = 8, damage = '1d4+4 bludgeoning' }]";
    for file in [json!({"data": beyond_rogue()}), json!({"character": beyond_rogue()}), beyond_rogue()] {
        assert_eq!(check(&file, "character", expected), [""; 0]);
    }
}

#[test]
fn an_odd_value_anywhere_gives_a_sound_sheet_or_a_refusal() {
    fn paths(value: &Value, path: String) -> Vec<String> {
        let inner: Vec<_> = match value {
            Value::Array(list) => list.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
            Value::Object(object) => object.iter().map(|(key, item)| (key.clone(), item)).collect(),
            _ => return vec![path],
        };
        inner.into_iter().flat_map(|(step, item)| paths(item, format!("{path}/{step}"))).collect()
    }
    for file in [foundry_wizard(), beyond_rogue()] {
        for path in paths(&file, String::new()) {
            for odd in [json!(null), json!(-999), json!(999_999), json!(i64::MIN), json!("é"), json!([])] {
                let mut file = file.clone();
                *file.pointer_mut(&path).unwrap() = odd;
                match read_text(&file.to_string(), game()) {
                    Ok(import) => assert_eq!(import.entries[0].sheet().unwrap().check(), Ok(()), "{path}"),
                    Err(why) => assert!(matches!(why, ImportError::UnknownKind | ImportError::Nothing(_)), "{path}"),
                }
            }
        }
    }
}

#[test]
fn a_file_too_large_for_one_tree_is_read_record_by_record() {
    let clutter = r#"{"a": 0},"#.repeat(10_000);
    let monster = |number| format!(r#"{{"name": "Imp {number}", "hp": {{}}, "ac": [9], "art": [{clutter} 0]}}"#);
    let file = format!(r#"{{"monster": [{}]}}"#, (0..12).map(monster).collect::<Vec<_>>().join(","));
    assert!(super::super::apps::tree(&file).is_err());
    assert_eq!(imported(&file).entries.len(), 12);
}

#[test]
fn json_that_would_swell_is_refused_before_it_does() {
    assert_eq!(refusal(&format!(r#"{{"items": [{} 0]}}"#, r#"{"a": 0},"#.repeat(120_000))), ImportError::EntryTooBig);
    assert_eq!(refusal(&format!("[{} 0]", "[],".repeat(120_000))), ImportError::TooMany);
}
