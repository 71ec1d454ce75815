//! D&D Beyond's characters, whose numbers nearly all come from lists of modifiers.

mod character;
mod features;
mod gear;

use character::Character;
use itertools::Itertools;
use serde_json::Value;
use strum::IntoEnumIterator;

use super::Json;
use crate::{
    engine::Game,
    import::{
        abilities::{self, ABILITIES, Casting, full_name, save_field},
        draft::{CreatureRole, Draft},
        prose,
    },
    lists::{Lean, Sorting},
    model::{Guard, Save, Size, Skill, key},
};

/// The site's codes, in the order of `Skill`.
const SKILLS: [i32; 18] = [3, 11, 6, 2, 16, 7, 12, 17, 8, 13, 9, 14, 18, 19, 10, 4, 5, 15];

pub fn wrote(record: &Value) -> bool {
    record["stats"].is_array() && record["classes"].is_array() && record["modifiers"].is_object()
}

pub fn read(record: &Value, game: &dyn Game) -> Draft {
    let mut draft = Draft::new(record.text("name"), CreatureRole::Character, game);
    let hero = Character::new(record, &mut draft);
    let hp = draft.worked_out("HP", hit_points(&hero));
    draft.hit_points(hp);
    draft.level(hero.level);
    draft.sheet.ac = draft.worked_out("AC", gear::armour_class(&hero));
    draft.sheet.init = draft.worked_out("initiative", initiative(&hero));
    for ability in ABILITIES {
        draft.score(ability, &hero.score(ability).map(|score| score.to_string()).unwrap_or_default());
        let bonus = draft.worked_out(&save_field(ability), save(&hero, ability));
        draft.sheet.saves.extend(bonus.map(|bonus| (ability, bonus)));
    }
    draft.sheet.size = record.text("race.size").parse().ok().or(match record.int("race.sizeId") {
        Some(3) => Some(Size::Small),
        Some(4) => Some(Size::Medium),
        _ => None,
    });
    traits(&hero, &mut draft);
    casting(&hero, &mut draft);
    skills(&hero, &mut draft);
    gear::read(&hero, &mut draft);
    features::read(&hero, &mut draft);
    origin_and_wounds(&hero, &mut draft);
    hero.report_unread(&mut draft);
    draft
}

fn origin_and_wounds(hero: &Character, draft: &mut Draft) {
    let record = hero.record;
    for class in hero.classes().in_order_of(|class| !class.is("isStartingClass")) {
        let (name, subclass) = (class.text("definition.name"), class.text("subclassDefinition.name"));
        draft.hero.class(name, class.small("level"), class.small("definition.hitDice"), prose::title(subclass));
        draft.hero.hit_dice_used += class.small("hitDiceUsed").unwrap_or(0);
    }
    draft.hero.species = Some(record.written("race.fullName"));
    draft.hero.hp_left = draft.sheet.hp.map(|hp| hp as i32 - record.int("removedHitPoints").unwrap_or(0));
    draft.hero.temp_hp = record.int("temporaryHitPoints");
    for slots in record.list("spellSlots").iter().chain(record.list("pactMagic")).take(30) {
        let level =
            slots.int("level").and_then(|level| draft.hero.slots_used.get_mut(usize::try_from(level - 1).ok()?));
        level.into_iter().for_each(|used| *used += slots.small("used").unwrap_or(0));
    }
    let is_unarmoured = !record.list("inventory").iter().any(|it| it.is("equipped") && it.is("definition.armorClass"));
    let faster = hero.bonus("speed") + if is_unarmoured { hero.bonus("unarmored-movement") } else { 0 };
    let speed =
        |way| record.at("race.weightSpeeds.normal").small(way).filter(|feet| *feet > 0).map(|feet| feet + faster);
    draft.speeds(["walk", "burrow", "climb", "fly", "swim"].map(|way| (way, speed(way))));
}

/// The site's codes: 23 sets a skill, 24 and 25 add to it, 26 sets its proficiency and 27 its ability.
fn skills(hero: &Character, draft: &mut Draft) {
    for (skill, id) in Skill::iter().zip(SKILLS) {
        let (name, custom) = (key(&skill.to_string()).replace(' ', "-"), |code| hero.custom(code, Some(id)));
        let times = if hero.has("expertise", &name) { 2 } else { i32::from(hero.has("proficiency", &name)) };
        let times = custom(26).map_or(times, |level| (level - 2).clamp(0, 2));
        let ability = custom(27).and_then(character::ability).unwrap_or(skill.ability());
        let general = hero.bonus("ability-checks") + hero.bonus(&format!("{}-ability-checks", full_name(ability)));
        let added = hero.bonus(&name) + general + custom(24).unwrap_or(0) + custom(25).unwrap_or(0);
        let usual = hero.modifier(ability).zip(hero.proficiency()).map(|(it, trained)| it + times * trained + added);
        let bonus = custom(23).or(usual).filter(|bonus| Some(*bonus) != hero.modifier(skill.ability()));
        draft.sheet.skills.extend(bonus.map(|bonus| (skill, bonus)));
    }
}

fn hit_points(hero: &Character) -> Option<i32> {
    if !hero.record["overrideHitPoints"].is_null() {
        return hero.record.int("overrideHitPoints");
    }
    let mut total = hero.record.int("baseHitPoints")? + hero.record.int("bonusHitPoints").unwrap_or(0);
    total += hero.level? * hero.modifier(Save::Con)? + hero.bonus("hit-points");
    for modifier in hero.modifiers("bonus", "hit-points-per-level") {
        // A class's own bonus counts only that class's levels.
        total += modifier.entry.small("value")? * modifier.class_level.or(hero.level)?;
    }
    Some(total)
}

fn save(hero: &Character, ability: Save) -> Option<i32> {
    let own = format!("{}-saving-throws", full_name(ability));
    let trained = hero.has("proficiency", &own) || hero.has("proficiency", "saving-throws");
    let custom = |sort| hero.custom(sort, Some(ability as i32 + 1));
    let trained = custom(41).map_or(trained, |level| level > 1);
    let bonuses = hero.bonus("saving-throws") + hero.bonus(&own) + custom(39).unwrap_or(0) + custom(40).unwrap_or(0);
    custom(38).or(Some(hero.modifier(ability)? + if trained { hero.proficiency()? } else { 0 } + bonuses))
}

fn initiative(hero: &Character) -> Option<i32> {
    let training = match () {
        () if hero.has("proficiency", "initiative") => hero.proficiency()?,
        () if hero.has("half-proficiency", "initiative") => hero.proficiency()? / 2,
        () => 0,
    };
    Some(hero.modifier(Save::Dex)? + hero.bonus("initiative") + hero.bonus("ability-checks") + training)
}

fn traits(hero: &Character, draft: &mut Draft) {
    for (sort, guard) in
        [("resistance", Guard::Resist), ("immunity", Guard::Immune), ("vulnerability", Guard::Vulnerable)]
    {
        for modifier in hero.of_sort(sort) {
            let against = modifier.text("subType").replace('-', " ");
            match modifier.text("restriction") {
                "" => prose::defences(guard, &against, draft),
                only => prose::defences(guard, &format!("{against} ({only})"), draft),
            }
        }
    }
    let record = hero.record;

    if !record.list("customDefenseAdjustments").is_empty() {
        draft.fault("defences", "Those added by hand on the site were not read, so please give them.");
    }
    // This is the site's code for a base armour.
    if hero.custom(4, None).is_some() {
        draft.fault("AC", "The base armour that was set by hand on the site was not read.");
    }
}

fn casting(hero: &Character, draft: &mut Draft) {
    let casters = hero.classes().filter_map(|class| {
        let parts = [&class["definition"], &class["subclassDefinition"]];
        let caster = parts.into_iter().find(|part| part.is("canCastSpells"))?;
        Some((class, caster.int("spellCastingAbilityId")))
    });
    let casters = casters.gather();
    let progression = |class: &Value| {
        let rules = class.at("definition.spellRules");
        let casting = match class.text("definition.name") {
            "Warlock" => Casting::Pact,
            _ => Casting::Slots {
                divisor: rules.int("multiClassSpellSlotDivisor")?,
                rounds_up: rules.int("multiClassSpellSlotRounding") == Some(2),
            },
        };
        Some((casting, class.small("level")?))
    };
    let classes: Option<Vec<_>> = casters.iter().map(|(class, _)| progression(class)).collect();
    // Without the site's rules for them, a class of the SRD has its slots from the tables here.
    let has_tables =
        |class: &Value| draft.game.hero_words().classes.iter().any(|it| it == class.text("definition.name"));
    if let Some(classes) = classes {
        let slots = abilities::class_slots(&classes, draft);
        draft.slots(slots);
    } else if !casters.iter().all(|(class, _)| has_tables(class) && class.is("definition.canCastSpells")) {
        draft.worked_out::<()>("slots", None);
    }
    let Some((class, ability)) = casters.iter().rev().max_by_key(|(class, _)| class.int("level")) else { return };
    let name = class.text("definition.name").to_lowercase();
    if !casters.iter().map(|(_, ability)| ability).all_equal() {
        draft.fault("spell DC", format!("Its classes differ, and the sheet keeps that of the {name:.30}."));
    }
    let modifier = ability.and_then(|id| hero.modifier(character::ability(id)?));
    let base = modifier.zip(hero.proficiency()).map(|(modifier, proficiency)| modifier + proficiency);
    let with = |bonus: &str| Some(base? + hero.bonus(bonus) + hero.bonus(&format!("{name}-{bonus}")));
    draft.sheet.dc = draft.worked_out("spell DC", with("spell-save-dc").map(|bonus| 8 + bonus));
    draft.sheet.attack = with("spell-attacks");
    if let Some(modifier @ 0..) = modifier {
        draft.stat("modifier", modifier);
    }
}
