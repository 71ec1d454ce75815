//! Finding the header, and what each of its columns holds.

use std::{cell::RefCell, collections::BTreeSet};

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::{Cells, Row};
use crate::{
    engine::Game,
    import::{ImportError, SpellField, clipped, draft::Field, number, prose::Section},
    lists::{Lean, Sorting, sort_on},
    model::{Feature, Guard, Save, key},
};

/// How many rows of titles and notes may stand above the header.
pub const MAX_TITLES: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Column {
    Name,
    Kind,
    /// The creature that an action belongs to.
    Of,
    Hp,
    HitDice,
    /// Whether it is one of the importing user's own characters.
    Mine,
    Ac,
    Init,
    Dc,
    SpellAttack,
    /// A weapon's bonus if the row has damage, and otherwise a spell's.
    Attack,
    Level,
    Size,
    Saves,
    Save(Save),
    /// Scores or bonuses; the numbers tell which.
    Ability(Save),
    Modifier(Save),
    Traits,
    Stats,
    Defence(Guard),
    ConditionImmunities,
    Feature(Feature),
    Stat(&'static str),
    Weapon,
    Passages(Section),
    Field(Field),
    Multiattack,
    Spells,
    Concentration,
    OtherRules,
}

/// Where two headings mean the same, the earlier one here wins.
const HEADINGS: &[(Column, &str)] = &[
    (Column::Name, "character name|name|monster name|creature name|spell name|character|monster|creature|npc|pc|spell"),
    (Column::Kind, "kind|type|creature type|role"),
    (Column::Of, "of"),
    (
        Column::Hp,
        "max hp|hp max|maximum hp|max hit points|maximum hit points|hit point maximum|hp|hit points|hitpoints|health",
    ),
    (Column::HitDice, "hp dice|hit point dice|hp roll|hp formula"),
    (Column::Mine, "mine"),
    (Column::Ac, "ac|armor class|armour class"),
    (Column::Init, "initiative bonus|initiative modifier|initiative mod|init bonus|init mod|init|initiative"),
    (Column::Dc, "spell save dc|spell dc|save dc|dc"),
    (Column::SpellAttack, "spell attack bonus|spell attack"),
    (Column::Attack, "attack bonus|attack"),
    (Column::Level, "level|lvl|caster level"),
    (Column::Size, "size"),
    (Column::Saves, "saves|saving throws"),
    (Column::Traits, "traits|features"),
    (Column::Stats, "stats"),
    (Column::Defence(Guard::Resist), "damage resistances|resistances|resistance|resists|resist"),
    (Column::Defence(Guard::Immune), "damage immunities|immunities|immunity|immune"),
    (Column::Defence(Guard::Vulnerable), "damage vulnerabilities|vulnerabilities|vulnerability|vulnerable"),
    (Column::ConditionImmunities, "condition immunities"),
    (Column::Stat("slots"), "spell slots"),
    (Column::Weapon, "weapon"),
    (Column::Passages(Section::Trait), "special abilities|special traits"),
    (Column::Passages(Section::Action), "actions|attacks"),
    (Column::Passages(Section::Bonus), "bonus actions"),
    (Column::Passages(Section::Reaction), "reactions"),
    (Column::Passages(Section::Legendary), "legendary actions"),
    (Column::Passages(Section::Lair), "lair actions"),
    (Column::Field(Field::Challenge), "cr|challenge rating|challenge"),
    (Column::Field(Field::Speed), "speed|speeds"),
    (Column::Field(Field::Skills), "skills"),
    (Column::Field(Field::Senses), "senses"),
    (Column::Multiattack, "multiattack"),
    (Column::Spells, "spells|spells known"),
    (Column::Concentration, "concentration|conc"),
    (Column::OtherRules, "other rules"),
];

const SPELL_HEADINGS: &[(SpellField, &str)] = &[
    (SpellField::Name, "spell name|spell"),
    (SpellField::Level, "spell level|lvl"),
    (SpellField::Size, "area|area of effect|aoe"),
    (SpellField::Save, "saving throw"),
    (SpellField::Dc, "save dc"),
    (SpellField::OnSave, "on success"),
    (SpellField::Heal, "healing"),
    (SpellField::Temp, "temp hp"),
    (SpellField::Conditions, "condition"),
    (SpellField::Upcast, "at higher levels|higher levels"),
];

pub struct Header {
    pub number: usize,
    titles: Cells,
    columns: Vec<(Column, usize)>,
    fields: Vec<(SpellField, usize)>,
    /// The columns that some row was asked for, so that the rest can be reported.
    asked: RefCell<BTreeSet<usize>>,
}

impl Header {
    /// The header and the rows below it.
    pub fn find<'a>(rows: &'a [Row], game: &dyn Game) -> Result<(Header, &'a [Row]), ImportError> {
        let headers = rows.iter().take(MAX_TITLES).map(|row| Header::read(row, game)).enumerate().collect_vec();
        let nameless = headers.iter().any(|(_, header)| header.known() >= 2);
        let named = headers.into_iter().filter(|(_, header)| header.has(Column::Name) && header.known() >= 2);
        match named.rev().max_by_key(|(_, header)| header.known()) {
            Some((at, header)) => Ok((header, &rows[at + 1..])),
            None if nameless => Err(ImportError::NoNameColumn),
            None => Err(ImportError::UnknownKind),
        }
    }

    pub fn other_rules<'a>(&self, row: &'a Row) -> Option<&'a str> {
        Some(self.cell(row, Column::OtherRules)).filter(|text| !number::is_blank(text))
    }

    fn read(row: &Row, game: &dyn Game) -> Header {
        let headings = row.cells.iter().map(|(at, title)| (at, heading(title))).collect_vec();
        let meant = headings.iter().filter_map(|(at, heading)| Some((column(heading, game)?, *at)));
        let mut columns = Vec::new();
        for ((column, _), at) in meant.in_order_of(|((_, rank), _)| *rank) {
            if !columns.iter().any(|(earlier, _)| *earlier == column) {
                columns.push((column, at));
            }
        }
        sort_on(&mut columns, |(_, at)| *at);
        let fields = headings.iter().filter_map(|(at, heading)| Some((spell_field(heading)?, *at)));
        let fields = fields.unique_by(|(field, _)| *field).gather();
        Header { number: row.number, titles: row.cells.clone(), columns, fields, asked: RefCell::default() }
    }

    /// How many of its columns mean something.
    pub fn known(&self) -> usize {
        self.columns.iter().map(|(_, at)| at).chain(self.fields.iter().map(|(_, at)| at)).unique().count()
    }

    pub fn has(&self, wanted: Column) -> bool {
        self.columns.iter().any(|(column, _)| *column == wanted)
    }

    pub fn columns(&self) -> impl Iterator<Item = Column> {
        self.columns.iter().map(|(column, _)| *column)
    }

    pub fn lists_spells(&self) -> bool {
        use Column as C;
        use SpellField as F;
        let of_creatures = |column| matches!(column, C::Hp | C::Ac | C::Init | C::Save(_) | C::Ability(_) | C::Weapon);
        let of_spells = |field| !matches!(field, F::Name | F::Level | F::Size | F::Dc | F::Attack | F::Notes | F::Tags);
        !self.columns.iter().any(|(column, _)| of_creatures(*column))
            && self.fields.iter().any(|(field, _)| of_spells(*field))
    }

    pub fn cell<'a>(&self, row: &'a Row, wanted: Column) -> &'a str {
        self.ask(row, self.columns.iter().find(|(column, _)| *column == wanted).map(|(_, at)| *at))
    }

    pub fn spell_cell<'a>(&self, row: &'a Row, wanted: SpellField) -> &'a str {
        self.ask(row, self.fields.iter().find(|(field, _)| *field == wanted).map(|(_, at)| *at))
    }

    fn ask<'a>(&self, row: &'a Row, at: Option<usize>) -> &'a str {
        self.asked.borrow_mut().extend(at);
        row.cells.iter().find(|(own, _)| Some(*own) == at).map_or("", |(_, text)| text)
    }

    /// Why a row is no entry.
    pub fn fault(&self, row: &Row) -> Option<&'static str> {
        match key(self.cell(row, Column::Name)).trim_end_matches(':') {
            "" => Some("It has no name."),
            "total" | "totals" | "sum" | "average" | "grand total" if self.cell(row, Column::Kind).is_empty() => {
                Some("It looks like a row of totals.")
            }
            _ if row.cells == self.titles => Some("It repeats the header."),
            // An unquoted comma shifts every later cell into the wrong column.
            _ if row.cells.last_column() > self.titles.last_column() => {
                Some("It has more cells than the header, so give each column a heading and quote any text with commas.")
            }
            _ => None,
        }
    }

    /// The headings of the columns that hold something and were never read.
    pub fn unread(&self, rows: &[Row]) -> Vec<String> {
        let filled: BTreeSet<usize> = rows.iter().flat_map(|row| row.cells.iter()).map(|(at, _)| at).unique().collect();
        let unread = |at: &usize| filled.contains(at) && !self.asked.borrow().contains(at);
        self.titles.iter().filter(|(at, _)| unread(at)).map(|(_, title)| clipped(title, 30)).gather()
    }
}

/// A heading without its case, punctuation or unit.
fn heading(title: &str) -> String {
    let title = number::plain(&clipped(title, 60)).to_lowercase().replace("(max)", " max").replace("(save)", " save");
    let title = title.split(['(', '[']).next().unwrap_or_default();
    key(&title.replace(['.', ':', '*', '#', '?'], "").replace('_', " "))
}

fn column(heading: &str, game: &dyn Game) -> Option<(Column, usize)> {
    let is_5e = crate::import::abilities::are_used_by(game);
    let fits = |(column, _): &&(Column, &str)| is_5e || !matches!(column, Column::Field(_));
    let listed = |(column, names): &(Column, &str)| Some((*column, names.split('|').position(|name| name == heading)?));
    let (first, rest) = heading.split_once(' ').unwrap_or((heading, ""));
    let words = game.vocabulary();
    let of_ability = || match (first.parse::<Save>(), rest) {
        (Ok(save @ Save::Spell), "save") if !words.saves.contains(&save) => Some(Column::Dc),
        (Ok(save), "save" | "saving throw" | "save bonus" | "sv") => Some(Column::Save(save)),
        (Ok(save), "mod" | "modifier") => Some(Column::Modifier(save)),
        (Ok(save), "" | "score") if crate::import::abilities::ABILITIES.contains(&save) => Some(Column::Ability(save)),
        (Ok(save), "") if words.saves.contains(&save) => Some(Column::Save(save)),
        _ if first == "save" => rest.parse().ok().map(Column::Save),
        _ => heading.strip_suffix("save")?.trim().parse().ok().map(Column::Save),
    };
    let stat = || words.stats.iter().filter_map(|example| example.rsplit_once(' ')).find(|(name, _)| *name == heading);
    let feature = || heading.parse().ok().filter(|feature| words.has_feature(*feature) && heading != "reach");
    let other = || stat().map(|(name, _)| Column::Stat(name)).or(of_ability()).or(feature().map(Column::Feature));
    // A game's own `caster level` is not its `level`.
    let own = stat().filter(|(name, _)| *name == "caster level").map(|(name, _)| (Column::Stat(name), 0));
    own.or(HEADINGS.iter().filter(fits).find_map(listed)).or_else(|| Some((other()?, 0)))
}

fn spell_field(heading: &str) -> Option<SpellField> {
    let other = SPELL_HEADINGS.iter().find(|(_, names)| names.split('|').contains(&heading)).map(|(field, _)| *field);
    other.or_else(|| SpellField::iter().find(|field| field.to_string().replace('_', " ") == heading))
}
