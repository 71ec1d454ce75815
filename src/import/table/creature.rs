//! One row of a roster.

use super::{
    Row,
    columns::{Column, Header},
    other,
};
use crate::{
    engine::Game,
    import::{
        SpellField, SpellForm,
        abilities::{self, ABILITIES},
        clipped,
        draft::{CreatureRole, Draft, Field},
        number,
        prose::{self, Section},
    },
    lists::Lean,
    model::{Guard, Trait, Traits, key},
};

const MAX_CELL: usize = 20_000;
const MAX_TRAITS: usize = 60;

/// What the numbers under a bare `Str` or `Dex` are. A spreadsheet drops the plus of `+3`, so one cell can't tell.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Scores,
    Bonuses,
    Unclear,
}

impl Scale {
    pub fn of(header: &Header, rows: &[Row]) -> Scale {
        let (mut bonuses, mut highest) = (false, 0);
        for column in ABILITIES.map(Column::Ability).into_iter().filter(|column| header.has(*column)) {
            for row in rows.iter().filter(|row| header.fault(row).is_none()) {
                let cell = header.cell(row, column);
                match number::whole(cell) {
                    Some(number) if number <= 0 || cell.starts_with('+') => bonuses = true,
                    Some(number) => highest = highest.max(number),
                    None => {}
                }
            }
        }
        match (bonuses, highest) {
            (false, 10..) => Scale::Scores,
            (true, ..15) => Scale::Bonuses,
            _ => Scale::Unclear,
        }
    }
}

pub fn read(header: &Header, row: &Row, role: CreatureRole, scale: Scale, game: &dyn Game) -> Draft {
    let mut draft = Draft::new(header.cell(row, Column::Name), role, game);
    let armed = !number::is_blank(header.spell_cell(row, SpellField::Damage));
    for column in header.columns() {
        let text = header.cell(row, column);
        if number::is_blank(text) || column == Column::OtherRules {
            continue;
        }
        if text.len() > MAX_CELL {
            draft.fault(&clipped(text, 20), format!("That cell is over {MAX_CELL} characters, so it was not read."));
            continue;
        }
        match column {
            Column::Ability(ability) | Column::Modifier(ability) if abilities::are_used_by(game) => {
                let field = ability.to_string();
                match (draft.number(&field, text), column, scale) {
                    (None, ..) => {}
                    (Some(bonus), Column::Modifier(_), _) | (Some(bonus), _, Scale::Bonuses) => {
                        draft.modifiers.insert(ability, bonus);
                    }
                    (_, _, Scale::Scores) => draft.score(ability, text),
                    (Some(number), _, Scale::Unclear) => {
                        let why = format!("{number} could be a score or a bonus, so give it under “{field} save”.");
                        draft.fault(&field, why);
                    }
                }
            }
            Column::Attack if armed => {}
            _ => cell(column, text, &mut draft),
        }
    }

    if armed {
        weapon(header, row, game, &mut draft);
    }
    if let Some(rules) = header.other_rules(row) {
        match other::completed(&draft.sheet, rules) {
            Ok(sheet) => draft.sheet = sheet,
            Err(why) => draft.fault("other rules", why),
        }
    }
    draft
}

fn cell(column: Column, text: &str, draft: &mut Draft) {
    match column {
        Column::Hp => {
            let hp = draft.number("HP", text);
            draft.hit_points(hp);
        }
        Column::HitDice => match text.parse() {
            Ok(dice) => draft.sheet.hit_dice = Some(dice),
            Err(why) => draft.fault("HP dice", why),
        },
        Column::Level => {
            let level = draft.number("level", text);
            draft.level(level);
        }
        Column::Ac => draft.sheet.ac = draft.number("AC", text),
        Column::Init => draft.sheet.init = draft.number("initiative", text),
        Column::Dc => draft.sheet.dc = draft.number("spell DC", text),
        Column::SpellAttack | Column::Attack => {
            draft.sheet.attack = draft.sheet.attack.or(draft.number("spell attack", text))
        }
        Column::Size => match key(text).split(' ').next().unwrap_or_default().parse() {
            Ok(size) => draft.sheet.size = Some(size),
            Err(_) => draft.fault("size", format!("“{}” is not a size from tiny to gargantuan.", clipped(text, 40))),
        },
        Column::Kind => prose::size_and_kind(text, draft),
        // AD&D lists its five numbers without their names.
        Column::Saves if text.contains('/') => draft.stat("saves", text),
        Column::Saves => draft.saves(text),
        Column::Save(save) => draft.save(save, text),
        Column::Traits if text.contains(". ") => draft.passage_of_text(Section::Trait, text),
        Column::Traits | Column::Stats if text.split([',', ';', '\n']).count() > MAX_TRAITS => {
            draft.fault("traits", format!("That cell lists more than {MAX_TRAITS}, so it was not read."));
        }
        Column::Traits | Column::Stats => {
            for item in Traits::split(text) {
                match item.parse() {
                    _ if item.contains('(') && prose::named_trait(&item, draft) => {}
                    Ok(given) => draft.add(given),
                    Err(why) => draft.fault("traits", why),
                }
            }
        }
        Column::Defence(guard) => prose::defences(guard, text, draft),
        Column::ConditionImmunities => prose::defences(Guard::Immune, text, draft),
        Column::Feature(feature) if is_yes(text) => draft.add(Trait::Feature(feature)),
        Column::Feature(_) if matches!(key(text).as_str(), "no" | "n" | "false" | "0") => {}
        Column::Feature(feature) => draft.fault(&feature.to_string(), "Write yes or no."),
        Column::Stat(name) => cell(Column::Traits, &format!("{name} {text}"), draft),
        // A bare number says how many legendary actions it has.
        Column::Passages(Section::Legendary) if number::whole(text).is_some() => draft.stat("legendary actions", text),
        Column::Passages(section) => draft.passage_of_text(section, text),
        Column::Field(field) => {
            draft.field(field, text);
            if field == Field::Challenge && draft.role == CreatureRole::Either {
                draft.role = CreatureRole::Monster;
            }
        }
        Column::Multiattack => draft.sheet.multiattack = names(text),
        Column::Spells => names(text).iter().for_each(|spell| drop(draft.knows_spell(spell))),
        Column::Ability(ability) | Column::Modifier(ability) => draft.unread(&ability.to_string()),
        Column::Name | Column::Mine | Column::Of | Column::Weapon | Column::Concentration | Column::OtherRules => {}
    }
}

/// The one attack that fits beside a creature, in the columns Weapon, To hit, Damage and Range.
fn weapon(header: &Header, row: &Row, game: &dyn Game, draft: &mut Draft) {
    let given = |text: &str| (!number::is_blank(text)).then(|| text.to_owned());
    let attack = given(header.cell(row, Column::Attack));
    let (bonus, named) =
        if attack.as_deref().and_then(number::whole).is_some() { (attack, None) } else { (None, attack) };
    let range = given(header.spell_cell(row, SpellField::Range));
    let reach = match key(range.as_deref().unwrap_or("melee")).trim_end_matches('.') {
        "melee" | "5" | "5 ft" | "5ft" | "5 feet" => Some("reach 5"),
        "reach" | "10" | "10 ft" | "10ft" | "10 feet" => Some("reach 10"),
        _ => None,
    };
    let range = range.filter(|_| reach.is_none());
    let damage = header.spell_cell(row, SpellField::Damage);
    let form = SpellForm {
        name: given(header.cell(row, Column::Weapon)).or(named).or(Some("Attack".into())),
        level: Some("none".into()),
        attack: Some(if range.is_some() { "ranged" } else { "melee" }.into()),
        tags: reach.map(str::to_owned),
        range,
        to_hit: given(header.spell_cell(row, SpellField::ToHit)).or(bonus),
        damage: Some(damage.to_owned()),
        ..SpellForm::default()
    };
    match form.build(game) {
        Ok(weapon) => {
            draft.worked_out(&format!("{} to hit", weapon.name), weapon.to_hit);
            draft.action(weapon);
        }
        Err(why) => draft.fault("attack", why),
    }
}

pub fn is_yes(text: &str) -> bool {
    matches!(text.to_lowercase().as_str(), "yes" | "y" | "true" | "x" | "1" | "✓" | "✔" | "concentration")
}

/// A list of names, in which one that holds a comma is quoted.
fn names(text: &str) -> Vec<String> {
    let unquoted = |name: &str| match name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) {
        Some(quoted) => quoted.replace("\"\"", "\""),
        None => name.to_owned(),
    };
    pattern!(r#""(?:[^"]|"")*"|[^,;\s][^,;\n]*"#).find_iter(text).map(|name| unquoted(name.as_str().trim())).gather()
}
