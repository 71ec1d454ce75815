//! The bot's own export, which loses nothing.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    ImportError, Intake,
    apps::{Outline, tree},
    clipped,
    draft::{CreatureRole, Draft},
    form,
};
use crate::{
    json::from_entry,
    model::{Action, Health, MAX_HP, Name, Sheet, Spent, effect::Effect, key},
};

pub const FORMAT: &str = "tussle-library";
pub const VERSION: u32 = 1;
/// All that a server can store, so that no export is too long to come back.
pub const MAX_EXPORTED: usize = 20_000;

/// What a character's last fight left them with.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wounds {
    pub health: Option<Health>,
    pub spent: Spent,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Encounter {
    pub name: Name,
    pub shared: bool,
    /// As `/fight export` writes it. As a tree, a map would take many times the room.
    pub fight: String,
}

#[derive(Deserialize)]
struct Heading {
    kind: Kind,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Character,
    Monster,
    Creature,
    Spell,
    Feature,
    Encounter,
}

enum Record {
    Creature(CreatureRole, Box<Named>),
    Spell(Box<Action>),
    Feature(Box<Effect>),
    Encounter(Encounter),
}

#[derive(Deserialize)]
struct SpellRecord {
    spell: Box<Action>,
}

#[derive(Deserialize)]
struct FeatureRecord {
    feature: Box<Effect>,
}

#[derive(Deserialize)]
struct EncounterRecord {
    name: Name,
    #[serde(default)]
    shared: bool,
    fight: Value,
}

#[derive(Deserialize)]
struct Named {
    name: String,
    sheet: Sheet,
    wounds: Option<Wounds>,
}

impl Record {
    fn read(text: &str) -> serde_json::Result<Record> {
        Ok(match from_entry::<Heading>(text)?.kind {
            Kind::Character => Record::Creature(CreatureRole::Character, from_entry(text)?),
            Kind::Monster => Record::Creature(CreatureRole::Monster, from_entry(text)?),
            Kind::Creature => Record::Creature(CreatureRole::Either, from_entry(text)?),
            Kind::Spell => Record::Spell(from_entry::<SpellRecord>(text)?.spell),
            Kind::Feature => Record::Feature(from_entry::<FeatureRecord>(text)?.feature),
            Kind::Encounter => {
                let EncounterRecord { name, shared, fight } = from_entry(text)?;
                Record::Encounter(Encounter { name, shared, fight: fight.to_string() })
            }
        })
    }
}

pub fn read(export: &Outline, intake: &mut Intake) -> Result<(), ImportError> {
    if export.field("version")?.as_f64() != Some(VERSION.into()) {
        return Err(ImportError::Version);
    }
    let game = intake.game.vocabulary().title;
    if let Some(file) = export.field("game")?.as_str().filter(|file| *file != game) {
        return Err(ImportError::OtherGame { file: clipped(file, 40), game });
    }
    let records = export.list("entries")?.unwrap_or_default();
    if records.len() > MAX_EXPORTED {
        return Err(ImportError::TooManyExported);
    }
    for (record, number) in records.iter().zip(1..) {
        let place = format!("Entry {number}");
        let (role, mut named) = match Record::read(&tree(record)?.to_string()) {
            Ok(Record::Creature(role, named)) => (role, *named),
            Ok(Record::Spell(spell)) => {
                intake.spell(&place, form::vetted(*spell, intake.game));
                continue;
            }
            Ok(Record::Feature(feature)) => {
                intake.feature(&place, feature);
                continue;
            }
            Ok(Record::Encounter(encounter)) => {
                intake.encounters.push(encounter);
                continue;
            }
            Err(why) => {
                intake.problem(format!("{place} was skipped"), why);
                continue;
            }
        };
        let mut draft = Draft::new(&named.name, role, intake.game);
        if role == CreatureRole::Character {
            let is_sound =
                named.wounds.as_ref().and_then(|wounds| wounds.health).is_none_or(|health| health.temp <= MAX_HP);
            if !is_sound {
                draft.fault("wounds", "They are not numbers that a fight could leave, so they were not read.");
            }
            let wounds = named.wounds.filter(|_| is_sound);
            // Whatever has moved its maximum is counted again by whoever takes up the wounds.
            named.sheet.hp = wounds.as_ref().map_or(named.sheet.hp, |it| it.spent.unshifted(named.sheet.hp));
            intake.own.entry(key(&named.name)).or_insert(wounds);
        }
        (draft.sheet, draft.complete) = (named.sheet, true);
        intake.creature(&place, draft);
    }
    Ok(())
}
