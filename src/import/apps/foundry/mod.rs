//! Actors of Foundry's dnd5e system, which store no derived number.

mod activity;
mod actor;
mod armour;
mod effects;
mod items;
mod legacy;
mod moved;
mod text;

use actor::Actor;
use serde_json::Value;
use strum::IntoEnumIterator;

use super::{Json, version_warning};
use crate::{
    data::GameId,
    engine::Game,
    import::{
        abilities::{self, ABILITIES, Casting, save_field, short_name},
        draft::{CreatureRole, Draft, Field},
        prose,
    },
    lists::Lean,
    model::{Guard, Size, Skill},
};

const NEWEST: [u32; 2] = [6, 0];
/// In the order of `Skill`.
const SKILLS: &str = "acr ani arc ath dec his ins itm inv med nat prc prf per rel slt ste sur";

pub fn wrote(record: &Value) -> bool {
    let system = record.first(&["_stats.systemId", "flags.exportSource.system"]).text("");
    matches!(record.text("type"), "character" | "npc")
        && matches!(system, "" | "dnd5e")
        && data(record).at("abilities.dex").is_object()
}

/// Where an actor or an item keeps its numbers, which version 2 moved.
fn data(document: &Value) -> &Value {
    document.get("system").unwrap_or(&document["data"])
}

pub fn read(record: &Value, game: &dyn Game) -> Draft {
    let role = if record.text("type") == "npc" { CreatureRole::Monster } else { CreatureRole::Character };
    let mut draft = Draft::new(record.text("name"), role, game);
    for path in ["_stats.systemVersion", "_stats.exportSource.systemVersion"] {
        let warning = version_warning("Foundry's dnd5e", record.text(path), &NEWEST);
        warning.into_iter().for_each(|warning| draft.fault("version", warning));
    }
    let actor = Actor::new(record, &mut draft);
    let hp = draft.worked_out("HP", hit_points(&actor));
    draft.hit_points(hp);
    draft.sheet.ac = draft.worked_out("AC", armour::class(&actor));
    for ability in ABILITIES {
        draft.score(ability, &actor.score(short_name(ability)).map(|it| it.to_string()).unwrap_or_default());
        let bonus = draft.worked_out(&save_field(ability), save(&actor, short_name(ability)));
        draft.sheet.saves.extend(bonus.map(|bonus| (ability, bonus)));
    }
    let init = initiative(&actor, &draft);
    draft.sheet.init = draft.worked_out("initiative", init);
    skills(&actor, &mut draft);
    traits(&actor, &mut draft);
    casting(&actor, &mut draft);
    if role == CreatureRole::Monster {
        draft.field(Field::Challenge, &actor.data.written("details.cr"));
        draft.field(Field::HitDice, actor.data.text("attributes.hp.formula"));
        draft.sheet.shield = armour::worn(&actor, &["shield"]).is_some();
        items::of_monster(&actor, &mut draft);
    } else {
        hero(&actor, &mut draft);
    }
    actor.changes.report_unasked(&mut draft);
    draft
}

fn hero(actor: &Actor, draft: &mut Draft) {
    for class in &actor.classes {
        let subclass = actor.subclass_of(class).map_or(data(class).text("subclass"), |it| it.text("name"));
        draft.hero.class(class.text("name"), data(class).small("levels"), hit_die(data(class)), subclass);
        draft.hero.hit_dice_used += data(class).first(&["hd.spent", "hitDiceUsed"]).small("").unwrap_or(0);
    }
    let species = race(actor).map_or(actor.data.text("details.race"), |race| race.text("name"));
    draft.hero.species = Some(species.to_owned());
    (draft.hero.hp_left, draft.hero.temp_hp) =
        (actor.data.int("attributes.hp.value"), actor.data.int("attributes.hp.temp"));
    if actor.is_2024() && draft.game.vocabulary().game != GameId::Dnd2024 {
        draft.fault("rules", "It was made for those of 2024. Its numbers are kept, and its features follow 2014.");
    }
    items::of_hero(actor, draft);
}

fn race<'a>(actor: &Actor<'a>) -> Option<&'a Value> {
    actor.items.iter().find(|item| item.text("type") == "race")
}

fn hit_die(class: &Value) -> Option<i32> {
    class.first(&["hd.denomination", "hitDice"]).text("").strip_prefix('d')?.parse::<u8>().ok().map(i32::from)
}

fn hit_points(actor: &Actor) -> Option<i32> {
    let each_level = actor.modifier("con")? + actor.number("attributes.hp.bonuses.level")?;
    let mut total = actor.number("attributes.hp.bonuses.overall")?;
    if !actor.data.at("attributes.hp.max").is_null() {
        return actor.number("attributes.hp.max");
    }
    for class in actor.classes.iter().map(|class| data(class)) {
        let (die, rolls) = (hit_die(class)?, class.members("advancement").find(|it| it.text("type") == "HitPoints")?);
        for level in 1..=class.small("levels")?.min(30) {
            total += each_level
                + match rolls["value"].at(&level.to_string()) {
                    roll if roll == "max" => die,
                    roll if roll == "avg" => die / 2 + 1,
                    roll => roll.small("")?,
                };
        }
    }
    (!actor.classes.is_empty()).then_some(total)
}

fn save(actor: &Actor, ability: &str) -> Option<i32> {
    let trained = actor.flag("diamondSoul") || actor.number(&format!("abilities.{ability}.proficient"))? > 0;
    let bonuses =
        actor.number(&format!("abilities.{ability}.bonuses.save"))? + actor.number("bonuses.abilities.save")?;
    Some(actor.modifier(ability)? + if trained { actor.proficiency? } else { 0 } + bonuses)
}

fn check_bonus(actor: &Actor, ability: &str) -> Option<i32> {
    Some(actor.number(&format!("abilities.{ability}.bonuses.check"))? + actor.number("bonuses.abilities.check")?)
}

fn initiative(actor: &Actor, draft: &Draft) -> Option<i32> {
    let ability = Some(actor.word("attributes.init.ability")).filter(|word| !word.is_empty()).unwrap_or("dex".into());
    let is_added = |name: &str| draft.adds_by_itself(name) && actor.items.iter().any(|it| it.text("name") == name);
    let talent = match () {
        () if actor.flag("initiativeAlert") && !is_added("Alert") => {
            if actor.is_2024() {
                actor.proficiency?
            } else {
                5
            }
        }
        () if actor.flag("jackOfAllTrades") && !actor.is_2024() && !is_added("Jack of All Trades") => {
            actor.proficiency? / 2
        }
        () => 0,
    };
    let bonus = actor.number("attributes.init.bonus")? + actor.number("attributes.init.value")?;
    Some(actor.modifier(&ability)? + bonus + check_bonus(actor, &ability)? + talent)
}

fn skills(actor: &Actor, draft: &mut Draft) {
    for (skill, code) in Skill::iter().zip(SKILLS.split(' ')) {
        let ability = Some(actor.word(&format!("skills.{code}.ability"))).filter(|word| !word.is_empty());
        let ability = ability.as_deref().unwrap_or(short_name(skill.ability()));
        // Half proficiency is a feature's, which adds it as the roll is made.
        let stored = actor.data.small(&format!("skills.{code}.value")).unwrap_or(0);
        let bonus = || {
            let times = actor.changed_from(stored, &format!("skills.{code}.value")).unwrap_or(stored).clamp(0, 2);
            let own =
                actor.number(&format!("skills.{code}.bonuses.check"))? + actor.number("bonuses.abilities.skill")?;
            Some(actor.modifier(ability)? + times * actor.proficiency.unwrap_or(2) + own + check_bonus(actor, ability)?)
        };
        let bonus = draft.worked_out("skills", bonus()).filter(|bonus| *bonus != draft.sheet.modifier(skill.ability()));
        draft.sheet.skills.extend(bonus.map(|bonus| (skill, bonus)));
    }
}

fn traits(actor: &Actor, draft: &mut Draft) {
    draft.sheet.size = match actor.word("traits.size").as_str() {
        "sm" => Some(Size::Small),
        "med" => Some(Size::Medium),
        "lg" => Some(Size::Large),
        "grg" => Some(Size::Gargantuan),
        word => word.parse().ok(),
    };
    let race = race(actor).map_or(&Value::Null, data);
    let kind = race.get("type").unwrap_or(actor.data.at("details.type"));
    draft.field(Field::SizeAndKind, kind.first(&["value", ""]).text(""));
    if !kind.text("swarm").is_empty() {
        draft.feature("swarm");
    }
    draft.speeds(["walk", "burrow", "climb", "fly", "swim"].map(|way| {
        let path = format!("attributes.movement.{way}");
        let of_race = race.first(&[&format!("movement.speeds.{way}"), &format!("movement.{way}")]).small("");
        let feet = actor.constant(&actor.stored(&path), &[]).filter(|feet| *feet > 0).or(of_race).unwrap_or(0);
        let feet = actor.changed_from(feet, &path).filter(|feet| *feet > 0);
        (way, feet.map(|feet| feet + actor.number("attributes.movement.bonus").unwrap_or(0)))
    }));
    for sense in ["blindsight", "truesight"] {
        if actor.number(&format!("attributes.senses.{sense}")) > Some(0) {
            draft.field(Field::Senses, sense);
        }
    }
    for (guard, list) in
        [(Guard::Resist, "dr"), (Guard::Immune, "di"), (Guard::Vulnerable, "dv"), (Guard::Immune, "ci")]
    {
        let ways = actor.words(&format!("traits.{list}.bypasses"));
        let gets_past = |way: &str| ways.iter().any(|own| own == way);
        for kind in actor.words(&format!("traits.{list}.value")).iter().filter(|kind| *kind != "custom") {
            let phrase = match kind.as_str() {
                "physical" => "nonmagical bludgeoning, piercing, slashing".into(),
                _ if gets_past("mgc") => format!("nonmagical {kind}"),
                _ => kind.clone(),
            };
            prose::defences(guard, &phrase, draft);
        }
        for (way, weakness) in [("sil", "weak to silver"), ("ada", "weak to adamantine")] {
            if gets_past("mgc") && gets_past(way) {
                draft.feature(weakness);
            }
        }
        prose::defences(guard, &actor.word(&format!("traits.{list}.custom")), draft);
    }
    if actor.data.members("traits.dm.amount").any(|amount| !amount.written("").is_empty()) {
        draft.unread("damage modifications");
    }
    if let Some(uses @ 1..) = actor.data.int("resources.legres.max") {
        draft.stat("legendary resistance", uses);
    }
}

fn spell_dc(actor: &Actor) -> Option<i32> {
    Some(8 + actor.modifier("spellcasting")? + actor.proficiency? + actor.number("bonuses.spell.dc")?)
}

fn spell_attack(actor: &Actor) -> Option<i32> {
    let bonus = actor.number("bonuses.rsak.attack")?.max(actor.number("bonuses.msak.attack")?);
    Some(actor.modifier("spellcasting")? + actor.proficiency? + bonus + actor.number("rolls.attack.bonus")?)
}

fn casting(actor: &Actor, draft: &mut Draft) {
    let monster_level = ["attributes.spell.level", "details.spellLevel"].iter().find_map(|path| actor.data.small(path));
    let monster_level = monster_level.filter(|level| *level > 0 && actor.classes.is_empty());
    draft.level(actor.level.or(monster_level));
    let progression = |class: &Value| {
        let slots = |divisor, rounds_up| Casting::Slots { divisor, rounds_up };
        let casting = match data(class).first(&["spellcasting.progression", "spellcasting"]).text("") {
            "full" => slots(1, false),
            "half" => slots(2, actor.is_2024()),
            "artificer" => slots(2, true),
            "third" => slots(3, false),
            "pact" => Casting::Pact,
            _ => return None,
        };
        Some(casting)
    };
    let of_class = |class: &&Value| {
        Some((actor.subclass_of(class).and_then(progression).or(progression(class))?, data(class).small("levels")?))
    };
    let innate = monster_level.map(|level| (Casting::Slots { divisor: 1, rounds_up: false }, level));
    let mut slots = abilities::class_slots(&actor.classes.iter().filter_map(of_class).chain(innate).gather(), draft);
    for (slot, level) in slots.iter_mut().zip(1_u8..) {
        let of_pact =
            draft.sheet.short_rest_slots.filter(|(own, _)| *own == level).map_or(0, |(_, count)| count.into());
        let own = actor.data.small(&format!("spells.spell{level}.override")).unwrap_or(*slot - of_pact);
        let used = |path: &str, most: i32| actor.data.small(path).map_or(0, |left| (most - left).max(0));
        *slot = own + of_pact;
        if draft.role == CreatureRole::Character {
            draft.hero.slots_used[usize::from(level) - 1] =
                used(&format!("spells.spell{level}.value"), own) + used("spells.pact.value", of_pact);
        }
    }
    draft.slots(slots);

    // Every actor has a casting ability, whether or not it casts.
    if slots == [0; 9] && !actor.items.iter().any(|item| item.text("type") == "spell") {
        return;
    }
    draft.sheet.dc = draft.worked_out("spell DC", spell_dc(actor));
    draft.sheet.attack = spell_attack(actor);
    if let Some(modifier @ 0..) = actor.modifier("spellcasting").filter(|_| draft.role == CreatureRole::Character) {
        draft.stat("modifier", modifier);
    }
}
